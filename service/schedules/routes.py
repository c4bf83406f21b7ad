"""Sweeps that run by the clock."""

from fastapi import APIRouter, Request
from sqlalchemy import select

from ...jobs.api.answers import Page
from ...jobs.api.schedules import Schedule, ScheduledRun
from ...jobs.basics.names import Word
from ..access import audit
from ..access.roles import READ, SUBMIT, Submitter
from ..bodies import DocumentRoute
from ..context import ServiceDep
from ..paging import PagingDep
from ..submissions.keys import Key
from . import registry
from .tables import RunRow

router = APIRouter(tags=["schedules"], route_class=DocumentRoute)


@router.post("/schedules", status_code=201)
def create_schedule(
    service: ServiceDep, caller: Submitter, request: Request, wanted: registry.ScheduleRequest
) -> Schedule:
    """The sweep is checked, and its branch resolved, before anything is stored."""
    audit.about(request, wanted.name)
    registry.save(service, wanted, caller.name)
    return get_schedule(service, wanted.name)


@router.get("/schedules", dependencies=[READ])
def list_schedules(service: ServiceDep, paging: PagingDep) -> Page[Schedule]:
    """Every schedule, with its next slot and its latest run."""
    with service.database.read() as session:
        return paging.of(registry.schedule_views(service, session))


@router.get("/schedules/{name}", dependencies=[READ])
def get_schedule(service: ServiceDep, name: Word) -> Schedule:
    """One schedule."""
    with service.database.read() as session:
        return registry.schedule_view(service, session, registry.find(session, name))


@router.delete("/schedules/{name}", status_code=204, dependencies=[SUBMIT])
def delete_schedule(service: ServiceDep, name: Word) -> None:
    """Its sweeps, results and regressions stay."""
    with service.database.write() as session:
        session.delete(registry.find(session, name, lock=True))


@router.post("/schedules/{name}/pause", dependencies=[SUBMIT])
def pause_schedule(service: ServiceDep, name: Word) -> Schedule:
    """No slot fires until it is resumed."""
    registry.set_paused(service, name, True)
    return get_schedule(service, name)


@router.post("/schedules/{name}/resume", dependencies=[SUBMIT])
def resume_schedule(service: ServiceDep, name: Word) -> Schedule:
    """Slots that passed during the pause are not made up for."""
    registry.set_paused(service, name, False)
    return get_schedule(service, name)


@router.post("/schedules/{name}/runs", status_code=202)
def run_schedule(service: ServiceDep, caller: Submitter, name: Word, key: Key = None) -> ScheduledRun:
    """Runs it now, to be judged and reported like any of its runs. The next slot still fires."""
    return registry.run_now(service, name, caller.name, key)


@router.get("/schedules/{name}/runs", dependencies=[READ])
def list_scheduled_runs(service: ServiceDep, name: Word, paging: PagingDep) -> Page[ScheduledRun]:
    """The newest first."""
    with service.database.read() as session:
        query = select(RunRow).where(RunRow.schedule == registry.find(session, name).name)
        rows, cursor = paging.rows(session, query, RunRow.serial)
    return Page(items=[registry.run_view(service, row) for row in rows], next=cursor)
