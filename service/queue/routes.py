"""The worker protocol: announce, claim, heartbeat, files by SHA-256, finish."""

import time
from tempfile import SpooledTemporaryFile
from typing import IO, Annotated

from anyio import to_thread
from fastapi import APIRouter, Path, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import StreamingResponse

from ...jobs.api.protocol import Claim, Heartbeat, Offer, Outcome, Presence, WorkerInfo
from ...jobs.basics.names import Digest, Word
from ..access.roles import WORKER, WorkerToken
from ..context import Service, ServiceDep
from ..database.sources import source_content
from ..errors import GoneError, NotFoundError
from ..fleet import registry
from ..storage.blobs import Blob
from . import attempts, leases
from .lost_files import read_artifact

router = APIRouter(tags=["worker protocol"])

TaskId = Annotated[int, Path(ge=1, lt=2**63)]

BYTES = {"content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}}
_POLL_S = 1
_IN_MEMORY = 2**20


@router.put("/workers/{worker_id}")
def announce_worker(service: ServiceDep, caller: WorkerToken, worker_id: Word, info: WorkerInfo) -> Presence:
    """Says that a worker is alive, and what it has. One of another protocol or method gets 409."""
    with service.database.write() as session:
        return registry.announce(session, caller, worker_id, info, service.settings)


@router.delete("/workers/{worker_id}", status_code=204)
def sign_off_worker(
    service: ServiceDep,
    caller: WorkerToken,
    worker_id: Word,
    hand_back: Annotated[bool, Query(description="Also queue every task that it still holds.")] = False,
) -> None:
    """Says that a worker is stopping. This ends its long polls."""
    with service.database.write() as session:
        worker = registry.find_worker(session, worker_id)
        registry.check_owner(caller, worker.token, f"The worker {worker_id}")
        worker.signed_off = True
    if hand_back:
        attempts.hand_back_all(service, worker_id)
    service.wakeups.ring()


@router.post("/workers/{worker_id}/claims")
async def claim_task(
    service: ServiceDep, caller: WorkerToken, request: Request, worker_id: Word, claim: Claim
) -> Offer:
    """Takes the best queued task that this worker can run, waiting up to `wait_s` for one."""
    deadline = time.monotonic() + claim.wait_s
    while True:
        offer = await to_thread.run_sync(
            leases.claim, service, caller, worker_id, claim, limiter=request.app.state.claim_turns
        )
        if offer.lease or offer.drain or (left := deadline - time.monotonic()) <= 0:
            return offer
        await service.wakeups.wait(min(left, _POLL_S))
        if service.wakeups.closed or await request.is_disconnected():
            return offer


@router.post("/tasks/{task_id}/heartbeat", status_code=204)
def send_heartbeat(service: ServiceDep, caller: WorkerToken, task_id: TaskId, beat: Heartbeat) -> None:
    """Renews the lease and appends to the live log. 409 means that the task was cancelled or given to another."""
    attempts.heartbeat(service, caller, task_id, beat)


@router.post("/tasks/{task_id}/finish", status_code=204)
async def finish_task(
    service: ServiceDep, caller: WorkerToken, request: Request, task_id: TaskId, outcome: Outcome
) -> None:
    """Records how an attempt ended. Its artifacts must have been uploaded. Sending it again changes nothing."""
    await to_thread.run_sync(attempts.finish, service, caller, task_id, outcome, limiter=request.app.state.finish_turns)


@router.put("/files/{digest}", status_code=204, dependencies=[WORKER], openapi_extra={"requestBody": BYTES})
async def upload_file(service: ServiceDep, request: Request, digest: Digest) -> None:
    """Stores an artifact under its SHA-256."""
    with SpooledTemporaryFile(_IN_MEMORY, dir=str(service.settings.home)) as file:
        async for piece in request.stream():
            file.write(piece)
        await run_in_threadpool(_store, service, digest, file)


def _store(service: Service, digest: str, file: IO[bytes]) -> None:
    size = file.tell()
    file.seek(0)
    service.binding.before_adding()
    service.blobs.put(digest, file, size)


@router.get("/files/{digest}", dependencies=[WORKER], response_class=Response, responses={200: BYTES})
def download_file(service: ServiceDep, digest: Digest) -> Response:
    """A source or an artifact, by its SHA-256. If an artifact is lost, the jobs that wait for it start again."""
    if (content := source_content(service.database, digest)) is not None:
        return Response(content, media_type="application/octet-stream")
    try:
        return blob_response(read_artifact(service, digest), "application/octet-stream")
    except GoneError as error:
        raise NotFoundError(str(error)) from None


def blob_response(blob: Blob, media_type: str) -> Response:
    if blob.size <= _IN_MEMORY:
        return Response(b"".join(blob.pieces), media_type=media_type)
    return StreamingResponse(blob.pieces, media_type=media_type, headers={"Content-Length": str(blob.size)})
