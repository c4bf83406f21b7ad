"""Results in the groups within which they may be ranked."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from ...hdl.operations.product import PRODUCT
from ...jobs.api.answers import Job
from ...jobs.metrics.registry import METRICS
from ..database.tables import JOBS, JobRow
from .filters import Filters
from .job_view import job_view
from .tables import ResultRow

SORTS = (*METRICS, "name", "k", "version")


@dataclass(frozen=True)
class Group:
    """Results of one part, width, operation, origin, version of the tools, and way of finding fmax."""

    key: str
    count: int
    # Its best by ATP, or any of them where there is no ATP. All the group's facts are this row's.
    best: ResultRow

    @property
    def kind(self) -> tuple[str, str | None]:
        """Equal for groups that differ only in their width."""
        return self.best.flow_key, self.best.operation

    @property
    def title(self) -> str:
        row = self.best
        subject = f"{row.n_bits}-bit {row.operation}s" if row.operation else "Unverified designs"
        return f"{subject} on {row.device}"

    @property
    def flow(self) -> str:
        row = self.best
        ways = {
            "seed_median": "median over seeds",
            "search_best": "best of a search",
            "fixed_target": "at a fixed target",
        }
        fmax = f"; fmax {ways.get(row.fmax_method, row.fmax_method)}" if row.fmax_method else ""
        superseded = ", superseded" if row.superseded else ""
        return f"{row.origin}, {row.tools or row.toolchain}{fmax}; method {row.method}{superseded}"


def groups(session: Session, filters: Filters) -> list[Group]:
    """The groups of the results that pass the filters, in the order of their parts and widths."""
    facts = (ResultRow.group_key, func.count(), func.min(ResultRow.atp), func.max(ResultRow.serial))
    found = select(*facts).where(*filters).group_by(ResultRow.group_key).subquery()
    key, count, atp, last = found.c
    lowest = select(func.max(ResultRow.serial)).where(ResultRow.group_key == key, ResultRow.atp == atp, *filters)
    best = dict(session.execute(select(func.coalesce(lowest.correlate(found).scalar_subquery(), last), count)).all())
    rows = session.scalars(select(ResultRow).where(ResultRow.serial.in_(best))).all()
    ordered = sorted(rows, key=lambda row: (row.device, row.operation != PRODUCT.name, row.n_bits or 0, -row.serial))
    return [Group(row.group_key, best[row.serial], row) for row in ordered]


def ranked(session: Session, filters: Filters, sort: str, limit: int, offset: int = 0) -> Sequence[ResultRow]:
    """Results by one of `SORTS`: the best first, or with a leading minus the worst. Unknown figures come last."""
    name = sort.removeprefix("-")
    column, highest_first = ResultRow.column(name), name in METRICS and METRICS[name].more_is_better
    order = column.desc() if highest_first != sort.startswith("-") else column.asc()
    query = select(ResultRow).where(*filters).order_by(order.nulls_last(), ResultRow.atp.nulls_last(), ResultRow.serial)
    return session.scalars(query.limit(limit).offset(offset)).all()


def pareto_front(session: Session, filters: Filters) -> Sequence[ResultRow]:
    """The results that no other beats in both area and latency, from the smallest to the fastest."""
    points = select(ResultRow.sec, ResultRow.latency_us, ResultRow.serial).where(*filters, ResultRow.atp.is_not(None))
    front: list[int] = []
    fastest = float("inf")
    for _, latency_us, serial in session.connection().execute(points.order_by(*points.selected_columns)).all():
        if latency_us is not None and latency_us < fastest:
            fastest = latency_us
            front.append(serial)
    return session.scalars(select(ResultRow).where(ResultRow.serial.in_(front)).order_by(ResultRow.sec)).all()


def choices(session: Session, filters: Filters, names: Sequence[str]) -> dict[str, list[Any]]:
    """The values that each of these columns has."""
    query = select(*(getattr(ResultRow, name) for name in names)).where(*filters).distinct()
    rows = session.connection().execute(query).all()
    return {name: sorted({row[index] for row in rows} - {None}) for index, name in enumerate(names)}


def jobs_of(session: Session, rows: Sequence[ResultRow]) -> list[Job]:
    jobs = {job.serial: job for job in session.scalars(JOBS.where(JobRow.serial.in_([row.serial for row in rows])))}
    return [job_view(jobs[row.serial]) for row in rows]
