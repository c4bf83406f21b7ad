"""Queries for jobs, sweeps and results, which the API and the pages share."""

from collections import Counter
from collections.abc import Sequence

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from ...jobs.api.answers import Job, Page, Sweep
from ...jobs.spec.job import PARAMS
from ...jobs.stages.state import CANCELLED, FAILED, QUEUED, RUNNING, STATUSES, SUCCEEDED, UNFINISHED
from ..context import Service
from ..database.tables import JOBS, JobRow, SweepRow, moment
from ..errors import NotFoundError, existing
from ..paging import Paging
from ..queue.waiting import WaitingReasons
from ..results import shared
from ..results.filters import Filters
from ..results.job_view import job_view
from ..results.pools import Pools
from ..results.tables import ResultRow
from .searching import DOES_NOT_FIT, Condition
from .unmet_needs import fleet_warnings, needs_of
from .verdicts import job_verdicts, run_verdict


def find_job(session: Session, job_id: str) -> JobRow:
    row = session.scalar(JOBS.where(JobRow.id == job_id))
    if row is None and shared.find(session, job_id):
        raise NotFoundError(f"The result {job_id} was measured elsewhere, so it has no stages, logs or files here.")
    return existing(row, f"job {job_id}")


def get_job(service: Service, job_id: str) -> Job:
    with service.database.read() as session:
        if row := session.scalar(JOBS.where(JobRow.id == job_id)):
            return job_views(session, service, [row])[0]
        return existing(shared.find(session, job_id), f"job {job_id}")[0]


def list_jobs(service: Service, filters: Filters, paging: Paging) -> Page[Job]:
    with service.database.read() as session:
        rows, cursor = paging.rows(session, JOBS.where(*filters), JobRow.serial)
        return Page(items=job_views(session, service, rows), next=cursor)


def list_results(service: Service, filters: Filters, paging: Paging) -> Page[Job]:
    """Each has the figures of a result: those over all the seeds of its sources and tools."""
    with service.database.read() as session:
        rows, cursor = paging.rows(session, select(ResultRow).where(*filters), ResultRow.serial)
        return Page(items=result_views(session, service, [row.serial for row in rows]), next=cursor)


def result_views(session: Session, service: Service, serials: Sequence[int]) -> list[Job]:
    rows = session.scalars(JOBS.where(JobRow.serial.in_(serials))).all()
    views = dict(zip((row.serial for row in rows), job_views(session, service, rows, pooled=True), strict=True))
    views |= shared.jobs_by_serial(session, serials)
    return [views[serial] for serial in serials]


def parameter_columns(service: Service, table: type[JobRow | ResultRow], filters: Filters) -> set[str]:
    """The CSV columns of the parameters that these jobs or results have."""
    with service.database.read() as session:
        texts = session.scalars(select(table.params).where(*filters).execution_options(yield_per=1000))
        return {PARAMS + pair.partition("=")[0] for text in texts for pair in text.split(",") if pair}


def get_sweep(service: Service, sweep_id: str, with_jobs: bool) -> Sweep:
    with service.database.read() as session:
        row = existing(session.scalar(select(SweepRow).where(SweepRow.id == sweep_id)), f"sweep {sweep_id}")
        query = JOBS.where(JobRow.sweep_id == sweep_id).order_by(JobRow.serial)
        jobs = job_views(session, service, session.scalars(query).all()) if with_jobs else []
        sweep = _sweep_view(session, row, jobs)
        if sweep.status in UNFINISHED:
            sweep.warnings = fleet_warnings(session, service, needs_of(session, sweep_id))
        return sweep


def list_sweeps(service: Service, paging: Paging, filters: Sequence[Condition] = ()) -> Page[Sweep]:
    with service.database.read() as session:
        rows, cursor = paging.rows(session, select(SweepRow).where(*filters), SweepRow.serial)
        return Page(items=[_sweep_view(session, row, []) for row in rows], next=cursor)


def job_views(session: Session, service: Service, rows: Sequence[JobRow], pooled: bool = False) -> list[Job]:
    why_waiting = WaitingReasons(session, service)
    pools = Pools(session, [row.pool_key for row in rows if pooled]).of_results(rows)
    verdicts = job_verdicts(session, [row.serial for row in rows])
    jobs = [job_view(row, why_waiting(row), pool) for row, pool in zip(rows, pools, strict=True)]
    for row, job in zip(rows, jobs, strict=True):
        job.verdict = verdicts.get(row.serial)
    return jobs


def _sweep_view(session: Session, row: SweepRow, jobs: list[Job]) -> Sweep:
    groups = (JobRow.status, JobRow.failure_kind)
    found = session.execute(select(*groups, func.count()).where(JobRow.sweep_id == row.id).group_by(*groups)).all()
    counts = Counter[str]()
    for status, _, count in found:
        counts[status] += count
    too_large = sum(count for status, kind, count in found if status == FAILED and kind == DOES_NOT_FIT)
    if counts[QUEUED] or counts[RUNNING]:
        status = QUEUED if counts[QUEUED] == counts.total() else RUNNING
    elif counts[CANCELLED]:
        status = CANCELLED
    else:
        status = FAILED if counts[FAILED] > too_large else SUCCEEDED
    return Sweep(
        id=row.id,
        name=row.name,
        status=status,
        counts={name: counts[name] for name in STATUSES},
        does_not_fit=too_large,
        jobs=jobs,
        skipped=row.skipped,
        verdict=run_verdict(session, row.id),
        submitter=row.submitter,
        created_at=moment(row.created_at),
    )
