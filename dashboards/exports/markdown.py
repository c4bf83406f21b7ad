"""A report in Markdown."""

import re
from collections.abc import Iterable, Iterator, Sequence

from ...jobs.api.answers import Job
from ...jobs.api.tables import figure_text
from ...jobs.literature.references import reference_text
from ..arithmetic import CYCLES, RUN_TIME, prime_rule, r_text, result_text
from ..labels import atp_rule, setting_of, title_of
from .blocks import Block, Gain, notes_on
from .quoted import PRINTED_TITLES, WORKED_OUT, Quoted, printed_columns
from .report import Report


class _Notes(dict[str, int]):
    """The notes of one table. A row has a word and a number for each, and the text stands once below."""

    def cell(self, remarks: Iterable[tuple[str, str]]) -> str:
        marks = (f"{word} ({self.setdefault(text, len(self) + 1)})" for word, text in remarks)
        return ", ".join(dict.fromkeys(marks))

    def lines(self) -> list[str]:
        return [*(f"{number}. {_text(text)}" for text, number in self.items()), ""] if self else []


def markdown(report: Report) -> str:
    lines = [line for block in report.blocks for line in _block(block)]
    closing = [line for text in (*report.scope, *report.left_out) for line in (_text(text), "")]
    return "\n".join([*lines, *_published(report.quoted), *closing])


def _block(block: Block) -> Iterator[str]:
    group, notes = block.group, _Notes()
    flow = _text(group.flow[:1].upper() + group.flow[1:])
    about = [f"{flow}.", prime_rule(group), atp_rule(group.best.device), CYCLES]
    yield from (f"## {_text(group.title)}", "", " ".join(filter(None, about)), "")
    gains = block.gain_meaning
    rows = [_cells(job, block, notes, bool(gains)) for job in block.jobs]
    rows += [_cells(job, block, notes, bool(gains), run_time=True) for job in block.beside]
    figures = [*map(title_of, block.columns), *(["Gain (%)"] if gains else [])]
    yield from _table(["Design", "Setting", "R", "Result"], figures, rows)
    sentences = [block.extent, gains, *(head.sentence for head in block.broken)]
    yield from (line for text in sentences if text for line in (_text(text), ""))
    yield from notes.lines()


def _cells(job: Job, block: Block, notes: _Notes, with_gain: bool, run_time: bool = False) -> list[str]:
    unknown = [("unknown figures", job.unknown[name]) for name in block.columns if name in job.unknown]
    name = _text(f"{job.spec.name} (run-time p, {job.spec.n_bits} bits)" if run_time else job.spec.name)
    gain = "" if job is block.bold else _gain(None if run_time else block.gain_over(job))
    cells = [
        *(setting_of(job), r_text(job.core), result_text(job.core)),
        *(figure_text(name, getattr(job.metrics, name)) for name in block.columns),
        *([gain] if with_gain else []),
        notes.cell([*([("not ranked", RUN_TIME)] if run_time else []), *notes_on(job), *unknown]),
    ]
    return [f"**{name}**" if job is block.bold else name, *map(_text, cells)]


def _published(rows: Sequence[Quoted]) -> Iterator[str]:
    if not rows:
        return
    yield from ("## Published figures", "", "As printed, and with other tools. They are not ranked with the above.", "")
    columns, notes, with_gain = printed_columns(rows), _Notes(), any(one.gain for one in rows)
    table: list[list[str]] = []
    for one in rows:
        row = one.row
        derived = ", ".join(PRINTED_TITLES[name].partition(" (")[0] for name in columns if name in one.worked_out)
        remarks = [
            ("source", f"From {reference_text(row.source)}."),
            *([(f"{derived} worked out", WORKED_OUT)] if derived else []),
            *([("gain", one.gain.meaning)] if one.gain else []),
            *(("note", text) for text in (*row.caveats(), *one.warnings)),
        ]
        cells = [
            ": ".join(filter(None, [row.key, " ".join(filter(None, (row.algorithm, row.setting)))])),
            f"{row.subject} on {row.device or 'no named part'}",
            *(one.text(name) or "-" for name in columns),
            *([_gain(one.gain)] if with_gain else []),
            notes.cell(remarks),
        ]
        table.append(list(map(_text, cells)))
    figures = [*(PRINTED_TITLES[name] for name in columns), *(["Gain (%)"] if with_gain else [])]
    yield from _table(["Work", "Setting"], figures, table)
    yield from notes.lines()


def _gain(gain: Gain | None) -> str:
    return gain.text if gain else "-"


def _table(first: Sequence[str], figures: Sequence[str], rows: Iterable[list[str]]) -> Iterator[str]:
    yield "| " + " | ".join([*first, *figures, "Remarks"]) + " |"
    yield "|" + "---|" * len(first) + "--:|" * len(figures) + "---|"
    yield from ("| " + " | ".join(row) + " |" for row in rows)
    yield ""


def _text(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>|&~$#@])", r"\\\1", " ".join(text.split()))
