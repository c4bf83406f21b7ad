"""Deleting jobs, sweeps and uploads, and withdrawing a worker's reports."""

from typing import Annotated

from fastapi import APIRouter, Query, Request

from ...jobs.api.answers import Deleted, Withdrawn
from ...jobs.basics.names import Digest
from ..access import audit
from ..access.roles import ADMIN, Submitter
from ..bodies import DocumentRoute
from ..context import ServiceDep
from ..queue.withdrawal import Withdrawal, withdraw
from . import deletion, uploads

router = APIRouter(route_class=DocumentRoute)

Force = Annotated[bool, Query(description="For an admin: also if a regression or a series' level rests on it.")]


@router.delete("/jobs/{job_id}", tags=["jobs"])
def delete_job(service: ServiceDep, caller: Submitter, job_id: str, force: Force = False) -> Deleted:
    """Deletes a finished job for good, with its result, logs and artifacts. Only its submitter or an admin may."""
    return deletion.delete_job(service, caller, job_id, force)


@router.delete("/sweeps/{sweep_id}", tags=["sweeps"])
def delete_sweep(service: ServiceDep, caller: Submitter, sweep_id: str, force: Force = False) -> Deleted:
    """Deletes a finished sweep with all its jobs and its check, or nothing."""
    return deletion.delete_sweep(service, caller, sweep_id, force)


@router.delete("/sources/{digest}", status_code=204, tags=["sources"])
def delete_source(service: ServiceDep, caller: Submitter, digest: Digest) -> None:
    """Deletes an upload that no job or schedule uses."""
    uploads.delete_upload(service, caller, digest)


@router.post("/withdrawals", tags=["workers"], dependencies=[ADMIN])
def withdraw_reports(service: ServiceDep, request: Request, wanted: Withdrawal) -> Withdrawn:
    """Takes back what a worker has reported. Every job that rests on it loses its figures, and runs again."""
    audit.about(request, wanted.model_dump_json(exclude_none=True))
    return withdraw(service, wanted)
