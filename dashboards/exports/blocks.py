"""One group in a report: its best results, the row in bold, and the gain of that over each of the others."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from sqlalchemy import ColumnElement, func, select

from ...jobs.api.answers import Job
from ...jobs.literature.published import Published
from ...jobs.metrics.registry import METRICS
from ...service.results import rankings
from ...service.results.broken import Broken
from ...service.results.rankings import Group
from ...service.results.tables import MEASURED_HERE, ResultRow
from ..labels import COLUMNS, columns_for, remarks_on, setting_of, title_of
from ..selection import Selection

REFERENCE = "A reference result that ships with montbench. It was not measured here."
# Whose results may be the bold row unless one is chosen, in the order of preference. Another lab's never are.
_OWNERS = (MEASURED_HERE & ResultRow.design.is_not(None), MEASURED_HERE, ResultRow.reference.is_(True))


@dataclass(frozen=True)
class Gain:
    percent: float
    # A sentence that names the measure and the bold row.
    meaning: str

    @property
    def text(self) -> str:
        return f"{self.percent:z.1f}"


@dataclass(frozen=True)
class Block:
    group: Group
    jobs: list[Job]
    # One of `jobs`: the base of the gains.
    bold: Job | None = None
    # Tells the group from the others of its report.
    name: str = ""
    # The metric by which `jobs` were chosen, and, if they are not the whole group, a sentence that says so.
    ranked_by: str = rankings.BY_LATENCY
    extent: str = ""
    columns: Sequence[str] = COLUMNS
    # Run-time cores that are shown beside a fixed prime's, and are not ranked with them.
    beside: list[Job] = field(default_factory=list)
    broken: list[Broken] = field(default_factory=list)

    def gain(self, figure: float | None, measure: str) -> Gain | None:
        """By how many per cent the bold row's figure is lower than this one."""
        if not (self.bold and figure and (own := getattr(self.bold.metrics, measure))):
            return None
        base = f"{label_of(self.bold)}, in bold among the {self.name or self.group.title}"
        return Gain(
            100 * (1 - own / figure), f"The base is {base}. A gain is how much lower its {title_of(measure)} is."
        )

    def gain_over(self, job: Job) -> Gain | None:
        measure = self.group.measure
        return None if job is self.bold else self.gain(getattr(job.metrics, measure), measure)

    @property
    def gain_meaning(self) -> str | None:
        """None if no row has a gain."""
        return next((gain.meaning for job in self.jobs if (gain := self.gain_over(job))), None)

    def computes_as(self, row: Published) -> bool:
        return row.goes_beside(self.group.best.n_bits, self.group.best.operation, self.group.prime)


def label_of(job: Job) -> str:
    return " ".join(filter(None, [job.spec.name, setting_of(job), job.lab and f"from {job.lab}"]))


def notes_on(job: Job) -> list[tuple[str, str]]:
    """A job's remarks for a reader who has only the file, and cannot run anything."""
    return [(word, REFERENCE if word == "reference" else text) for word, text in remarks_on(job)]


def owner_of(job: Job) -> int:
    """0 for the user's own design, 1 for their run of a built-in core, 2 for a reference and 3 for another lab's."""
    if job.lab:
        return 3
    if job.reference:
        return 2
    return 0 if job.spec.design else 1


def best_of(selection: Selection, group: Group, *choices: ColumnElement[bool]) -> ResultRow | None:
    """The group's best result among those of the first choice that it has."""
    found = (rankings.ranked(selection.session, [*selection.within(group), one], group.measure, 1) for one in choices)
    return next((rows[0] for rows in found if rows), None)


def default_bold(selection: Selection, group: Group, top: int) -> ResultRow | None:
    """The best of the user's own. It comes from below the cut only if none of theirs is above it."""
    listed = ResultRow.serial.in_([row.serial for row in best_rows(selection, group, top)])
    return best_of(selection, group, *(choice for owner in _OWNERS for choice in (owner & listed, owner)))


def best_rows(
    selection: Selection, group: Group, top: int, *conditions: ColumnElement[bool], also: ResultRow | None = None
) -> Sequence[ResultRow]:
    """In the selection's order. One such as by name says nothing of merit, so the group's measure chooses the rows."""
    session, sort = selection.session, selection.sort(group)
    by_merit = sort if sort.removeprefix("-") in METRICS else group.measure
    best = rankings.ranked(session, [*selection.within(group), *conditions], by_merit, top)
    serials = {row.serial for row in (*best, also) if row}
    return rankings.ranked(session, [ResultRow.serial.in_(serials)], sort, len(serials))


def block_of(selection: Selection, group: Group, top: int, bold: ResultRow | None, name: str, run_time: bool) -> Block:
    session, sort = selection.session, selection.sort(group)
    ranked_by = sort.removeprefix("-") if sort.removeprefix("-") in METRICS else group.measure
    best = best_rows(selection, group, top)
    extra = bold if bold not in best else None
    rows = best_rows(selection, group, top, also=extra) if extra else best
    jobs = rankings.jobs_of(session, rows)
    bold_job = next((job for row, job in zip(rows, jobs, strict=True) if bold and row.serial == bold.serial), None)
    extent = ""
    if len(jobs) < group.count:
        extent = _extent(best, group.count, ranked_by, worst=sort == f"-{ranked_by}")
        if extra and bold_job:
            extent += f", and {label_of(bold_job)}{_place(selection, group, extra, ranked_by)}"
        extent += "."
    beside = rankings.jobs_of(session, selection.beside(group) if run_time else [])
    columns = columns_for(sort, group.measure)
    return Block(group, jobs, bold_job, name, ranked_by, extent, columns, beside, selection.broken(group))


def _extent(rows: Sequence[ResultRow], count: int, metric: str, worst: bool) -> str:
    known = sum(metric in row.metrics for row in rows)
    end = "worst" if worst else "best"
    if not known:
        return f"{len(rows)} of {count} results, none of which has a figure for {title_of(metric)}"
    some = f"{known} {end}" if known > 1 else end
    chosen = f"The {some} of {count} results by {title_of(metric)}"
    return chosen + (f", and {len(rows) - known} without that figure" if known < len(rows) else "")


def _place(selection: Selection, group: Group, row: ResultRow, metric: str) -> str:
    if (own := row.metrics.get(metric)) is None:
        return ", which lacks that figure"
    column = ResultRow.column(metric)
    better = column > own if METRICS[metric].more_is_better else column < own
    ahead = selection.session.scalar(select(func.count(ResultRow.serial)).where(*selection.within(group), better))
    return f", which has rank {(ahead or 0) + 1}"
