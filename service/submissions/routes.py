"""Submitting, cancelling and retrying."""

from typing import Annotated

from fastapi import APIRouter, Depends, Request, Response

from ...jobs.api.answers import Job, Sweep, SweepPreview
from ...jobs.api.protocol import API
from ...jobs.basics.documents import load_document
from ...jobs.spec.sweep import expand_job, expand_sweep
from ...jobs.stages.state import CANCELLED
from ..access.roles import SUBMIT, Submitter
from ..browsing.queries import get_job, get_sweep
from ..browsing.routes import WithJobs
from ..context import ServiceDep
from ..database.tables import JobRow
from ..errors import ConflictError
from . import control, intake, schemas
from .keys import Key
from .preview import preview

router = APIRouter()


async def _body(request: Request) -> bytes:
    return await request.body()


# JSON or YAML, whatever the Content-Type says, since curl sends a form's by default.
Body = Annotated[bytes, Depends(_body)]


@router.post("/jobs", status_code=202, tags=["jobs"], openapi_extra=schemas.job_body())
def submit_job(service: ServiceDep, caller: Submitter, body: Body, response: Response, key: Key = None) -> Job:
    """Queues one job. It comes back finished if every stage is cached, or if it plainly does not fit."""
    job_id = intake.submit(service, intake.prepare(service, expand_job(load_document(body)), caller.name), False, key)
    response.headers["Location"] = f"{API}/jobs/{job_id}"
    return get_job(service, job_id)


@router.post("/sweeps", status_code=202, tags=["sweeps"], openapi_extra=schemas.sweep_body())
def submit_sweep(
    service: ServiceDep, caller: Submitter, body: Body, response: Response, key: Key = None, jobs: WithJobs = True
) -> Sweep:
    """Queues a job for each combination of the listed values. If any value is refused, nothing is queued."""
    plan = expand_sweep(load_document(body), service.settings.max_sweep_points)
    sweep_id = intake.submit(service, intake.prepare(service, plan, caller.name), True, key)
    response.headers["Location"] = f"{API}/sweeps/{sweep_id}"
    return get_sweep(service, sweep_id, jobs)


@router.post("/sweeps/preview", tags=["sweeps"], openapi_extra=schemas.sweep_body())
def preview_sweep(service: ServiceDep, caller: Submitter, body: Body) -> SweepPreview:
    """Counts the jobs of a sweep, and those that are cached. Nothing is queued."""
    return preview(service, expand_sweep(load_document(body), service.settings.max_sweep_points), caller.name)


@router.post("/jobs/{job_id}/cancel", tags=["jobs"], dependencies=[SUBMIT])
def cancel_job(service: ServiceDep, job_id: str) -> Job:
    """Stops a job and kills its tools. One that has already succeeded or failed gets 409."""
    control.cancel(service, JobRow.id == job_id)
    job = get_job(service, job_id)
    if job.status != CANCELLED:
        raise ConflictError(f"Job {job_id} has already {job.status}.")
    return job


@router.post("/jobs/{job_id}/retry", tags=["jobs"], dependencies=[SUBMIT])
def retry_job(service: ServiceDep, job_id: str) -> Job:
    """Queues a failed or cancelled job again. One that has its answer gets 409."""
    job = get_job(service, job_id)
    if job.withdrawn and not job.failure and job.status != CANCELLED:
        raise ConflictError(f"Job {job_id} is withdrawn by job {job.withdrawn.job}. If that was mistaken, retry it.")
    if job.answered:
        raise ConflictError(f"Job {job_id} has its answer. To measure it again, submit it with `fresh: true`.")
    control.retry(service, JobRow.id == job_id)
    return get_job(service, job_id)


@router.post("/sweeps/{sweep_id}/cancel", tags=["sweeps"], dependencies=[SUBMIT])
def cancel_sweep(service: ServiceDep, sweep_id: str, jobs: WithJobs = True) -> Sweep:
    """Cancels every unfinished job of a sweep."""
    control.cancel(service, JobRow.sweep_id == sweep_id)
    return get_sweep(service, sweep_id, jobs)


@router.post("/sweeps/{sweep_id}/retry", tags=["sweeps"], dependencies=[SUBMIT])
def retry_sweep(service: ServiceDep, sweep_id: str, jobs: WithJobs = True) -> Sweep:
    """Queues every failed or cancelled job of a sweep again, except those that do not fit."""
    control.retry(service, JobRow.sweep_id == sweep_id)
    return get_sweep(service, sweep_id, jobs)
