"""Sorts a folder's reports into runs, so that the files of two runs are never read together.

Reports go together if they are of one design and release, and nothing in them says otherwise. Those that do not agree
are parted by their folders and then by their files' names, and never by a guess from their dates.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from itertools import pairwise

from ..basics.problems import InvalidInputError
from .common.model import VendorRun
from .common.reader import Reader
from .common.text import DifferentRunsError, Report, own_words
from .reading import by_reader

_Key = Callable[[Report], Hashable]


@dataclass(frozen=True)
class Group:
    """Reports that go together, and what they say or why they cannot be read."""

    reader: Reader
    reports: Sequence[Report]
    run: VendorRun | None = None
    written: datetime | None = None
    error: InvalidInputError | None = None
    # These are timing reports that do not go with the rest of their run, for the reason in `error`.
    left_over: bool = False


def groups_of(texts: Sequence[Report]) -> list[Group]:
    return [
        group
        for reader, reports in by_reader(texts).items()
        for of_design in reader.by_design(reports)
        for group in _parted(reader, of_design, (_place, reader.label, _folder, partial(_is_early, reader)))
    ]


def _place(report: Report) -> tuple[str, ...]:
    """The words of its folder that name a run: the same for `k16/place` and `k16/route`."""
    return own_words(str(report.folder))


def _folder(report: Report) -> Hashable:
    return report.folder


def _is_early(reader: Reader, report: Report) -> bool:
    """Whether it is from a synthesis that the tool ran by itself, and that may have been run again since."""
    return not reader.on_request and reader.before_placement([report])


def _read(reader: Reader, reports: Sequence[Report]) -> Group:
    try:
        return Group(reader, reports, *reader.read(reports))
    except InvalidInputError as error:
        return Group(reader, reports, error=error)


def _parted(reader: Reader, reports: Sequence[Report], keys: Sequence[_Key]) -> Iterator[Group]:
    """The reports as one group, or else parted by the first key that does so and then by those after it."""
    whole = _read(reader, reports)
    for index, key in enumerate(keys):
        pieces: dict[Hashable, list[Report]] = defaultdict(list)
        for report in reports:
            pieces[key(report)].append(report)
        if len(pieces) > 1 and _must_part(whole, list(pieces.values()), by_place=key is _place):
            for piece in pieces.values():
                yield from _parted(reader, piece, keys[index + 1 :])
            return
    yield from _without_old_timing(whole) if isinstance(whole.error, DifferentRunsError) else [whole]


def _without_old_timing(whole: Group) -> list[Group]:
    """Sets apart the old timing report that a design keeps when it is fitted again and not yet timed."""
    timing = [report for report in whole.reports if whole.reader.is_timing(report)]
    others = [report for report in whole.reports if not whole.reader.is_timing(report)]
    rest = _read(whole.reader, others) if timing and others else whole
    if rest.run is None:
        return [whole]
    if rest.run.status == "failed":
        return [rest]
    return [rest, Group(whole.reader, timing, error=whole.error, left_over=True)]


def _must_part(whole: Group, pieces: Sequence[Sequence[Report]], *, by_place: bool) -> bool:
    if isinstance(whole.error, DifferentRunsError):
        return True
    # Where a report is damaged, parting it from the others in its folder would only hide that.
    if whole.run is None and not by_place:
        return False
    alone = [run for piece in pieces if (run := _read(whole.reader, piece).run)]
    if whole.run is None:
        return bool(alone)
    if _disagree([run for run in alone if (run.stage == "synthesized") == (whole.run.stage == "synthesized")]):
        return True
    # The counts in `a/` and the timing in `b/` have nothing to show that they are of one run.
    needs_several = whole.run.timed and not any(run.timed for run in alone)
    places = sorted(_place(piece[0]) for piece in pieces)
    return by_place and needs_several and any(inner[: len(outer)] != outer for outer, inner in pairwise(places))


def _disagree(runs: Sequence[VendorRun]) -> bool:
    """Whether their counts show them to be several. One run's may change after placement, but keep its timing."""
    counts = {(run.luts, run.ffs) for run in runs if run.luts is not None and run.slices is not None}
    slacks = {tuple((clock.name, clock.wns_ns) for clock in run.clocks) for run in runs}
    return len(counts) > 1 and (len(slacks) > 1 or slacks == {()})
