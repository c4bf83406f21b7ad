"""The first page: what is best now, where the user's own results stand, what regressed, and what is running."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from fastapi import Request, Response
from sqlalchemy import select
from sqlalchemy.orm import Session

from ...jobs.api.answers import Job
from ...jobs.api.verdicts import OPEN
from ...service.browsing.queries import get_sweep
from ...service.context import ServiceDep
from ...service.database.tables import JobRow
from ...service.paging import Paging
from ...service.regressions.queries import count_regressions, list_regressions
from ...service.regressions.tables import RegressionRow
from ...service.results import rankings
from ...service.results.broken import broken_heads
from ...service.results.filters import Filters, result_filters
from ...service.results.rankings import Group, Ranks
from ...service.results.tables import MEASURED_HERE, ResultRow
from ..links import Link
from ..rendering import page_router, render
from ..selection import prominence
from .primes import prime_names
from .standings import Placed, Sources, own_rows, placed

router = page_router()

_MOST_GROUPS, _MOST_LISTED, _LEADERS = 80, 6, 6


@dataclass(frozen=True)
class _Line:
    """A group in the table of all."""

    group: Group
    best: Job
    # That of the user's best result, where it is ranked with others'.
    own_rank: int | None


@router.get("/")
def overview_page(service: ServiceDep, request: Request) -> Response:
    with service.database.read() as session:
        sources = Sources.of(session, request.query_params.multi_items())
        filters = result_filters(sources.link.query)
        groups = rankings.groups(session, filters)
        prominent = sorted(groups, key=prominence, reverse=True)[:_MOST_GROUPS]
        lines = _lines(session, filters, [group for group in groups if group in prominent])
        main = prominent[0] if prominent and prominent[0].best.atp else None
        leaders = _leaders(session, filters, main) if main else []
        broken = broken_heads(session, [])
        busy = Counter(session.scalars(select(JobRow.sweep_id).where(JobRow.finished_at.is_(None))))
        measured = any(group.own for group in groups) or session.scalar(
            select(ResultRow.serial).where(MEASURED_HERE).limit(1)
        )
    regressions = list_regressions(service, [RegressionRow.status == OPEN], Paging(limit=_MOST_LISTED))
    return render(
        request,
        "overview.html",
        sources=sources,
        here=Link(sources.link.query),
        run_time=_by_flow([line for line in lines if not line.group.prime]),
        fixed=_by_flow([line for line in lines if line.group.prime]),
        primes=prime_names(groups),
        more_groups=len(groups) - len(lines),
        main=main,
        leaders=leaders,
        broken=broken,
        new=not (measured or busy or broken or regressions.items),
        open_count=count_regressions(service, [RegressionRow.status == OPEN]),
        regressions=regressions,
        sweeps=[get_sweep(service, sweep, with_jobs=False) for sweep in list(filter(None, busy))[:_MOST_LISTED]],
        unfinished=busy.total(),
    )


def _leaders(session: Session, filters: Filters, group: Group) -> list[Placed]:
    """The best few, and below them those of the user's own that are not among them."""
    within, measure = [*filters, ResultRow.group_key == group.key], group.measure
    best = [row for row in rankings.ranked(session, within, measure, _LEADERS) if row.metrics.get(measure)]
    rows = list(dict.fromkeys([*best, *own_rows(session, group, within, measure)]))
    return placed(session, rows, Ranks(session, within, measure))


def _lines(session: Session, filters: Filters, groups: list[Group]) -> list[_Line]:
    def own_rank(group: Group) -> int | None:
        if not 0 < group.own < group.count:
            return None
        within = [*filters, ResultRow.group_key == group.key]
        own = rankings.ranked(session, [*within, MEASURED_HERE], group.measure, 1)
        return Ranks(session, within, group.measure).of(own[0].metrics.get(group.measure)) if own else None

    jobs = rankings.jobs_of(session, [group.best for group in groups])
    return [_Line(group, job, own_rank(group)) for group, job in zip(groups, jobs, strict=True)]


def _by_flow(lines: list[_Line]) -> list[list[_Line]]:
    """The groups of each part and its tools. Those with the user's results come first, and then the fullest."""
    flows: dict[str, list[_Line]] = defaultdict(list)
    for line in lines:
        flows[line.group.best.flow_key].append(line)
    return sorted(flows.values(), key=lambda own: max(prominence(line.group) for line in own), reverse=True)
