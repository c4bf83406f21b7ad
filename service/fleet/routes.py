"""Workers: listing and draining them, and their own comings and goings."""

from fastapi import APIRouter

from ...jobs.api.answers import Page, Worker
from ...jobs.api.protocol import Presence, WorkerInfo
from ...jobs.basics.names import Word
from ..access.roles import ADMIN, READ, WORKER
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


@router.put("/workers/{worker_id}", tags=["worker protocol"], dependencies=[WORKER])
def announce_worker(service: ServiceDep, worker_id: Word, info: WorkerInfo) -> Presence:
    """Says that a worker is alive, and what it has. One of another protocol or method gets 409."""
    with service.database.write() as session:
        return registry.announce(session, worker_id, info, service.settings)


@router.delete("/workers/{worker_id}", status_code=204, tags=["worker protocol"], dependencies=[WORKER])
def sign_off_worker(service: ServiceDep, worker_id: Word) -> None:
    """Says that a worker is stopping. This ends its long polls."""
    with service.database.write() as session:
        registry.find_worker(session, worker_id).signed_off = True
    service.wakeups.ring()
