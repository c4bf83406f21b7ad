"""What a table holds, whatever its format: the groups, the published rows beside them, and what is left out."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from sqlalchemy import ColumnElement, or_
from sqlalchemy.orm import Session

from ...hdl.operations.product import PRODUCT
from ...jobs.basics.problems import invalid, nearest
from ...jobs.literature.published import Published
from ...service.literature.routes import all_published
from ...service.results.rankings import Group
from ...service.results.tables import MEASURED_HERE, ResultRow
from ..selection import Selection
from .blocks import Block, best_of, block_of, default_bold, owner_of
from .groups import bold_choice, groups_for
from .options import NAMES, OF_A_PAGE, Options
from .quoted import Quoted, is_comparable, quote

_MOST_QUOTED = 300
_MOST_FILTERS = 8
# A group's title says these.
_IN_A_TITLE = ("group", "flow", "device", "n_bits", "operation", "origin", "toolchain", "page", "pick")


@dataclass(frozen=True)
class Report:
    blocks: list[Block]
    quoted: list[Quoted] = field(default_factory=list)
    # Sentences on which results these are, for its readers; and on what is missing and why, for its maker.
    scope: list[str] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)

    @property
    def heading(self) -> str:
        """They are called Montgomery's only if each divides by an R, and takes its modulus at run time."""
        cores = [job.core for block in self.blocks for job in (*block.jobs, *block.beside)]
        if not all(cores):
            return "Designs on FPGAs"
        if any(core and core.operation != PRODUCT.name for core in cores):
            return "Modular arithmetic on FPGAs"
        # A published row does not say whether it is Montgomery's.
        montgomery = not self.quoted and all(core and core.r_exponent and not core.modulus for core in cores)
        return f"{'Montgomery' if montgomery else 'Modular'} multipliers on FPGAs"

    @cached_property
    def gain_meanings(self) -> list[str]:
        gains = [*(block.gain_over(job) for block in self.blocks for job in block.jobs), *(q.gain for q in self.quoted)]
        return list(dict.fromkeys(gain.meaning for gain in gains if gain))


def report_of(selection: Selection, options: Options) -> Report:
    choices = [bold_choice(selection, text) for text in options.bold if selection.groups]
    chosen = groups_for(selection, choices)
    titles = Counter(group.title for group in chosen.groups)
    blocks: list[Block] = []
    for group in chosen.groups:
        bold = _chosen_bold(selection, group, choices) if choices else default_bold(selection, group, options.rows)
        name = group.title if titles[group.title] == 1 else f"{group.title} ({group.flow})"
        blocks.append(block_of(selection, group, options.rows, bold, name, options.run_time))
    published, unlisted = _published(selection, blocks, options.sources) if options.literature else ([], [])
    if options.format in ("md", "html") and not (choices or published):
        blocks = [block if _stands_out(block) else replace(block, bold=None) for block in blocks]
    if options.run_time and not any(block.beside for block in blocks):
        unlisted.append("No run-time core goes beside these results. They go only beside cores for one prime.")
    quoted = [quote(row, blocks) for row in published]
    return Report(blocks, quoted, [*chosen.scope, *filters_in_words(selection)], [*chosen.left_out, *unlisted])


def _chosen_bold(selection: Selection, group: Group, choices: Sequence[ColumnElement[bool]]) -> ResultRow | None:
    """Another lab's design may have the name of one's own."""
    meant = or_(*choices)
    return best_of(selection, group, meant & MEASURED_HERE, meant & ResultRow.lab.is_(None), meant)


def _stands_out(block: Block) -> bool:
    """A plain listing needs no bold row: only one in which the user's work stands among that of others does."""
    return block.bold is not None and any(owner_of(job) != owner_of(block.bold) for job in block.jobs)


def check_sources(session: Session, sources: list[str]) -> None:
    known = list(dict.fromkeys(row.source for row in all_published(session))) if sources else []
    for source in sources:
        if source not in known:
            hint = "those that `montbench literature list` shows"
            raise invalid("source", source, "is not a source of the literature", hint, nearest(source, known))


def _published(selection: Selection, blocks: list[Block], sources: list[str]) -> tuple[list[Published], list[str]]:
    """The rows that go beside the blocks, and sentences on those that do not."""
    every = all_published(selection.session)
    alike = [
        row for row in every if row.source in (sources or [row.source]) and any(b.computes_as(row) for b in blocks)
    ]
    rows = [row for row in alike if is_comparable(row)]
    absent = [source for source in sources if all(row.source != source for row in alike)]
    notes = [f"{source} has no row of these widths or primes." for source in absent]
    if not (alike or sources):
        notes.append("The literature has no row of these widths or primes.")
    if len(alike) > len(rows):
        notes.append(f"Published rows that lack an area or a time, and are left out: {len(alike) - len(rows)}.")
    if len(rows) > _MOST_QUOTED:
        notes.append(f"Only the first {_MOST_QUOTED} of {len(rows)} published rows are listed. Name a source.")
    return rows[:_MOST_QUOTED], notes


def filters_of(selection: Selection) -> list[tuple[str, str]]:
    return [(name, value) for name, value in selection.query if value and name not in (*NAMES, *OF_A_PAGE)]


def filters_in_words(selection: Selection, without: Collection[str] = ()) -> list[str]:
    """The best of those that pass a filter are not the best of all."""
    wanted: dict[str, list[str]] = {}
    for name, value in filters_of(selection):
        if name not in (*_IN_A_TITLE, *without):
            wanted.setdefault(name, []).append(value)
    words = [
        f"{name}={' or '.join(choices)}" if len(choices) <= _MOST_FILTERS else f"one of {len(choices)} values of {name}"
        for name, choices in wanted.items()
    ]
    return [f"Only results with {', '.join(words)} are counted."] if words else []
