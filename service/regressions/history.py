"""Series and their histories, for the API and the pages."""

from collections.abc import Mapping, Sequence

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from ...jobs.api.answers import Page
from ...jobs.api.verdicts import CONDITIONS, FMAX, OPEN, HistoryPoint, Series
from ...jobs.stages.progress import measuring_tools
from ..context import Service
from ..database.tables import JOBS, JobRow, moment
from ..errors import NotFoundError
from ..paging import Paging
from ..results.filters import Filters
from ..results.job_view import job_view, source_of
from .judging.decision import typical
from .judging.state import tool_change
from .points import ANSWERED, history_serials, point_of, setup_of, subject
from .tables import RegressionRow, VerdictRow


def list_series(service: Service, filters: Filters, paging: Paging) -> Page[Series]:
    """The series that have results, the one that ran last first."""
    latest = select(func.max(JobRow.serial)).where(ANSWERED, *filters).group_by(JobRow.series_key, JobRow.branch)
    where = (RegressionRow.series_key, RegressionRow.branch)
    unmended = select(*where, func.count()).where(RegressionRow.status == OPEN).group_by(*where)
    with service.database.read() as session:
        query = select(JobRow).where(JobRow.serial.in_(latest.correlate(None)))
        rows, cursor = paging.rows(session, query, JobRow.serial)
        counts = {(series, branch): count for series, branch, count in session.execute(unmended)}
        return Page(items=[_series(row, counts.get((row.series_key, row.branch), 0)) for row in rows], next=cursor)


def _series(job: JobRow, open_regressions: int) -> Series:
    spec = job.job_spec
    return Series(
        series=job.series_key,
        branch=job.branch,
        title=spec.title(),
        spec=spec,
        open_regressions=open_regressions,
        last_run=moment(job.created_at),
    )


def history(service: Service, series: str, branch: str | None, paging: Paging) -> Page[HistoryPoint]:
    """A series' points, newest first, in the order in which the commits were first measured."""
    with service.database.read() as session:
        query = JOBS.where(JobRow.serial.in_(history_serials(series, branch)))
        rows, cursor = paging.rows(session, query, JobRow.serial)
        if not rows and paging.cursor is None:
            where = f"on the branch {branch}" if branch else "without a branch"
            raise NotFoundError(f"The series {series} has no results {where}. `/series` lists those that have.")
        older = query.where(JobRow.serial < rows[-1].serial).order_by(JobRow.serial.desc()).limit(1) if cursor else None
        earlier = [*rows[1:], None if older is None else session.scalar(older)]
        samples: dict[object, Mapping[str, Sequence[float]]] = {}
        items: list[HistoryPoint] = []
        for job, before in zip(rows, earlier, strict=False):
            key = subject(job), job.result_key, job.failure_kind
            if key not in samples:
                point = point_of(session, job, job)
                samples[key] = point.samples if point else {}
            items.append(_history_point(session, job, before, samples[key]))
        return Page(items=items, next=cursor)


def _history_point(
    session: Session, job: JobRow, before: JobRow | None, samples: Mapping[str, Sequence[float]]
) -> HistoryPoint:
    # The commit may have been measured first by a plain run, and judged later.
    same = {name: getattr(job, name) for name in ("series_key", "branch", "source_hash", "result_key")}
    same_commit = JobRow.commit == job.commit if job.commit else JobRow.serial == job.serial
    repeats = select(JobRow).filter_by(**same).where(same_commit, ~JobRow.auxiliary)
    verdicts = select(VerdictRow.document).where(VerdictRow.job_serial.in_(repeats.with_only_columns(JobRow.serial)))
    verdict = session.scalar(verdicts.order_by(VerdictRow.job_serial).limit(1))
    reported = select(RegressionRow.id).where(
        RegressionRow.series_key == job.series_key, RegressionRow.after_job.in_(repeats.with_only_columns(JobRow.id))
    )
    return HistoryPoint(
        job=job.id,
        source=source_of(job),
        tools=measuring_tools(job.state),
        method=job.method,
        tool_change=before and tool_change(setup_of(before), setup_of(job)),
        figures={name: typical(values) for name, values in samples.items() if name not in CONDITIONS},
        fmax_samples=list(samples.get(FMAX, [])),
        caveats=job_view(job).caveats,
        failure=None if job.result_key else job.failure_kind,
        verdict=verdict["verdict"] if verdict else None,
        regressions=list(session.scalars(reported.order_by(RegressionRow.serial))),
        created_at=moment(job.created_at),
    )
