"""Results in the groups within which they may be ranked."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from ...hdl.operations.product import PRODUCT
from ...jobs.api.answers import Job
from ...jobs.metrics.registry import METRICS
from ..database.connection import batches
from ..database.tables import JOBS, JobRow
from . import shared
from .filters import Filters
from .job_view import job_view
from .pools import Pools
from .primes import short_name
from .tables import MEASURED_HERE, ResultRow

SORTS = (*METRICS, "name", "k", "version")
BY_LATENCY, BY_INTERVAL = "atp", "atp_interval"
# A built-in core takes a modulus below its width. A user's design may take only moduli of its full width.
TAKES_NARROWER = ResultRow.algorithm.is_not(None)


@dataclass(frozen=True)
class Group:
    """Results of one part, width, operation, fixed modulus, origin, version of the tools, and way of finding fmax."""

    key: str
    count: int
    # How many of them were measured here.
    own: int
    # Its best by `measure`, or any of them where that is unknown. All the group's facts are this row's.
    best: ResultRow

    @property
    def kind(self) -> tuple[str, str | None, int | None]:
        """Equal for groups that differ only in their width."""
        return self.best.flow_key, self.best.operation, self.prime

    @property
    def prime(self) -> int | None:
        """The modulus that its cores are built for. None if they take it at run time."""
        return int(self.best.fixed_modulus, 16) if self.best.fixed_modulus else None

    @property
    def measure(self) -> str:
        """The metric that it is ranked by. Cores for one prime are mostly pipelines, whose latency says little."""
        if self.prime is None or (self.best.atp is not None and BY_INTERVAL not in self.best.metrics):
            return BY_LATENCY
        return BY_INTERVAL

    @property
    def subject(self) -> str:
        """What its results compute."""
        row = self.best
        subject = f"{row.n_bits}-bit {row.operation}s" if row.operation else "Unverified designs"
        return f"{subject} modulo {short_name(self.prime)}" if self.prime else subject

    @property
    def title(self) -> str:
        return f"{self.subject} on {self.best.device}"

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
    counted = (func.count(), func.count().filter(MEASURED_HERE))
    facts = (ResultRow.group_key, *counted, func.min(ResultRow.atp), func.max(ResultRow.serial))
    found = select(*facts).where(*filters).group_by(ResultRow.group_key).subquery()
    key, count, own, atp, last = found.c
    lowest = select(func.max(ResultRow.serial)).where(ResultRow.group_key == key, ResultRow.atp == atp, *filters)
    leader = func.coalesce(lowest.correlate(found).scalar_subquery(), last)
    best = {serial: sizes for serial, *sizes in session.execute(select(leader, count, own))}
    rows = session.scalars(select(ResultRow).where(ResultRow.serial.in_(best))).all()
    counts = {row.group_key: best[row.serial] for row in rows}
    leaders = {row.group_key: row for row in rows}
    for batch in batches([row.group_key for row in rows if row.fixed_modulus]):
        leaders |= {row.group_key: row for row in _best_by_interval(session, filters, batch)}
    return sorted((Group(key, counts[key][0], counts[key][1], row) for key, row in leaders.items()), key=_listing_order)


def _best_by_interval(session: Session, filters: Filters, keys: Sequence[str]) -> Sequence[ResultRow]:
    order = (ResultRow.column(BY_INTERVAL).nulls_last(), ResultRow.atp.nulls_last(), ResultRow.serial)
    rank = func.row_number().over(partition_by=ResultRow.group_key, order_by=order).label("rank")
    ranks = select(ResultRow.serial, rank).where(*filters, ResultRow.group_key.in_(keys)).subquery()
    return session.scalars(
        select(ResultRow).join(ranks, ranks.c.serial == ResultRow.serial).where(ranks.c.rank == 1)
    ).all()


def _listing_order(group: Group) -> tuple[str, bool, int, int, int]:
    row = group.best
    return row.device, row.operation != PRODUCT.name, row.n_bits or 0, -(group.prime or 0), -row.serial


def run_time_beside(session: Session, group: Group, filters: Filters, limit: int) -> Sequence[ResultRow]:
    """The best cores that could do the work of a fixed prime's group, and take p at run time.

    They have its part, tools and operation, and the least of the `run_time_widths` at which there is any.
    """
    if group.prime is None:
        return []
    widths, row = run_time_widths(group.prime), group.best
    alike = [*filters, ResultRow.flow_key == row.flow_key, ResultRow.operation == row.operation]
    holds_it = (ResultRow.n_bits == widths[0]) | (TAKES_NARROWER & ResultRow.n_bits.between(widths[0], widths[-1]))
    alike += [ResultRow.fixed_modulus.is_(None), holds_it]
    width = session.scalar(select(func.min(ResultRow.n_bits)).where(*alike))
    return ranked(session, [*alike, ResultRow.n_bits == width], group.measure, limit) if width else []


def run_time_widths(prime: int) -> range:
    """The widths at which a run-time core is a fair choice for a prime: from its own up to twice that or 32 bits."""
    return range(prime.bit_length(), max(32, 2 * prime.bit_length()) + 1)


def ranked(session: Session, filters: Filters, sort: str, limit: int, offset: int = 0) -> Sequence[ResultRow]:
    """Results by one of `SORTS`: the best first, or with a leading minus the worst. Unknown figures come last."""
    name = sort.removeprefix("-")
    column, highest_first = ResultRow.column(name), name in METRICS and METRICS[name].more_is_better
    order = column.desc() if highest_first != sort.startswith("-") else column.asc()
    query = select(ResultRow).where(*filters).order_by(order.nulls_last(), ResultRow.atp.nulls_last(), ResultRow.serial)
    return session.scalars(query.limit(limit).offset(offset)).all()


def best_of_each_name(session: Session, filters: Filters, metric: str, limit: int) -> Sequence[ResultRow]:
    """The best result of each design or algorithm that has the metric. Users' designs come first."""
    column = ResultRow.column(metric)
    order = (column.desc() if METRICS[metric].more_is_better else column.asc(), ResultRow.serial)
    rank = func.row_number().over(partition_by=ResultRow.name, order_by=order).label("rank")
    ranks = select(ResultRow.serial, rank).where(*filters, column.is_not(None)).subquery()
    best = select(ResultRow).join(ranks, ranks.c.serial == ResultRow.serial).where(ranks.c.rank == 1)
    return session.scalars(best.order_by(ResultRow.design.is_(None), *order).limit(limit)).all()


def best_first(metric: str) -> Callable[[ResultRow], float]:
    """The key that sorts results which have this metric."""
    return lambda row: -row.metrics[metric] if METRICS[metric].more_is_better else row.metrics[metric]


class Ranks:
    """The places by one metric among the results that pass some filters. Equal figures share a place."""

    def __init__(self, session: Session, filters: Filters, metric: str) -> None:
        self.metric, self._sign = metric, -1 if METRICS[metric].more_is_better else 1
        known = session.connection().scalars(select(ResultRow.column(metric)).where(*filters)).all()
        self._figures = sorted(self._sign * figure for figure in known if figure is not None)

    @property
    def count(self) -> int:
        """How many of the results have the metric."""
        return len(self._figures)

    def of(self, figure: float | None) -> int | None:
        return None if figure is None else bisect_left(self._figures, self._sign * figure) + 1


def pareto_front(session: Session, filters: Filters, measure: str = BY_LATENCY) -> Sequence[ResultRow]:
    """The results that no other beats in both area and the measure's time, from the smallest to the fastest."""
    time = -ResultRow.column("mops") if measure == BY_INTERVAL else ResultRow.latency_us
    points = select(ResultRow.sec, time, ResultRow.serial).where(*filters, ResultRow.column(measure).is_not(None))
    front: list[int] = []
    fastest = float("inf")
    for _, own, serial in session.connection().execute(points.order_by(ResultRow.sec, time, ResultRow.serial)).all():
        if own is not None and own < fastest:
            fastest = own
            front.append(serial)
    return session.scalars(select(ResultRow).where(ResultRow.serial.in_(front)).order_by(ResultRow.sec)).all()


def combinations(session: Session, filters: Filters, names: Sequence[str]) -> Sequence[Any]:
    """The values that these columns have together, as named tuples."""
    query = select(*(getattr(ResultRow, name) for name in names)).where(*filters).distinct()
    return session.connection().execute(query).all()


def jobs_of(session: Session, rows: Sequence[ResultRow]) -> list[Job]:
    """The jobs of these results, each over all the seeds of its pool."""
    found = {job.serial: job for job in session.scalars(JOBS.where(JobRow.serial.in_([row.serial for row in rows])))}
    jobs = list(found.values())
    pools = Pools(session, [job.pool_key for job in jobs]).of_results(jobs)
    views = {job.serial: job_view(job, pool=pool) for job, pool in zip(jobs, pools, strict=True)}
    views |= shared.jobs_by_serial(session, [row.serial for row in rows])
    return [views[row.serial] for row in rows]
