"""Listing and draining workers."""

from fastapi import APIRouter

from ...jobs.api.answers import Page, Worker
from ...jobs.basics.names import Word
from ..access.roles import ADMIN, READ
from ..context import ServiceDep
from ..paging import PagingDep
from . import registry

router = APIRouter()


@router.get("/workers", tags=["workers"], dependencies=[READ])
def list_workers(service: ServiceDep, paging: PagingDep) -> Page[Worker]:
    """Each worker with its toolchains, parts, boards and labels."""
    with service.database.read() as session:
        return paging.of(registry.listed_workers(session, service.settings))


@router.post("/workers/{worker_id}/drain", tags=["workers"], dependencies=[ADMIN])
def drain_worker(service: ServiceDep, worker_id: Word) -> Worker:
    """The worker takes no more work, finishes what it has, and exits."""
    with service.database.write() as session:
        worker = registry.find_worker(session, worker_id)
        worker.draining = True
        (view,) = registry.worker_views(session, [worker], service.settings)
    service.wakeups.ring()
    return view
