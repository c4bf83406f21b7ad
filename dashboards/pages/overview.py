"""The first page: what is best now, what regressed, and what is running."""

from collections import Counter

from fastapi import Request, Response
from sqlalchemy import select

from ...jobs.api.verdicts import OPEN
from ...service.browsing.queries import get_sweep
from ...service.context import ServiceDep
from ...service.database.tables import JobRow
from ...service.paging import Paging
from ...service.regressions.queries import list_regressions
from ...service.regressions.tables import RegressionRow
from ...service.results import rankings
from ...service.results.filters import result_filters
from ..rendering import page_router, render
from ..selection import prominence

router = page_router()

_MOST_GROUPS, _MOST_LISTED, _LEADERS = 40, 6, 6


@router.get("/")
def overview_page(service: ServiceDep, request: Request) -> Response:
    with service.database.read() as session:
        latest = result_filters([])
        groups = rankings.groups(session, latest)
        recent = sorted(groups, key=prominence, reverse=True)[:_MOST_GROUPS]
        shown = [group for group in groups if group in recent]
        best = rankings.jobs_of(session, [group.best for group in shown])
        main = recent[0] if recent and recent[0].best.atp else None
        leaders = rankings.ranked(session, result_filters([("group", main.key)]), "atp", _LEADERS) if main else []
        leading = rankings.jobs_of(session, [row for row in leaders if row.atp])
        busy = Counter(session.scalars(select(JobRow.sweep_id).where(JobRow.finished_at.is_(None))))
    return render(
        request,
        "overview.html",
        groups=list(zip(shown, best, strict=True)),
        more_groups=len(groups) - len(shown),
        main=main,
        leaders=leading,
        regressions=list_regressions(service, [RegressionRow.status == OPEN], Paging(limit=_MOST_LISTED)),
        sweeps=[get_sweep(service, sweep, with_jobs=False) for sweep in list(filter(None, busy))[:_MOST_LISTED]],
        unfinished=busy.total(),
    )
