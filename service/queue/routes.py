"""The worker protocol: claim, heartbeat, files by SHA-256, finish."""

import time
from typing import Annotated

from fastapi import APIRouter, Path, Request, Response
from fastapi.concurrency import contextmanager_in_threadpool, run_in_threadpool
from fastapi.responses import FileResponse

from ...jobs.api.protocol import Claim, Heartbeat, Offer, Outcome
from ...jobs.basics.names import Digest, Word
from ..access.roles import WORKER
from ..context import ServiceDep
from ..database.tables import SourceRow
from ..errors import existing
from . import attempts, leases

router = APIRouter(tags=["worker protocol"], dependencies=[WORKER])

TaskId = Annotated[int, Path(ge=1, lt=2**63)]

BYTES = {"content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}}
_POLL_S = 1


@router.post("/workers/{worker_id}/claims")
async def claim_task(service: ServiceDep, request: Request, worker_id: Word, claim: Claim) -> Offer:
    """Takes the best queued task that this worker can run, waiting up to `wait_s` for one."""
    deadline = time.monotonic() + claim.wait_s
    while True:
        offer = await run_in_threadpool(leases.claim, service, worker_id, claim.key)
        if offer.lease or offer.drain or (left := deadline - time.monotonic()) <= 0:
            return offer
        await service.wakeups.wait(min(left, _POLL_S))
        if service.wakeups.closed or await request.is_disconnected():
            return offer


@router.post("/tasks/{task_id}/heartbeat", status_code=204)
def send_heartbeat(service: ServiceDep, task_id: TaskId, beat: Heartbeat) -> None:
    """Renews the lease and appends to the live log. 409 means that the task was cancelled or given to another."""
    attempts.heartbeat(service, task_id, beat)


@router.post("/tasks/{task_id}/finish", status_code=204)
def finish_task(service: ServiceDep, task_id: TaskId, outcome: Outcome) -> None:
    """Records how an attempt ended. Its artifacts must have been uploaded. Sending it again changes nothing."""
    attempts.finish(service, task_id, outcome)


@router.put("/files/{digest}", status_code=204, openapi_extra={"requestBody": BYTES})
async def upload_file(service: ServiceDep, request: Request, digest: Digest) -> None:
    """Stores an artifact under its SHA-256."""
    service.binding.confirm()
    async with contextmanager_in_threadpool(service.blobs.writer(digest)) as write:
        async for piece in request.stream():
            write(piece)


@router.get("/files/{digest}", response_class=Response, responses={200: BYTES})
def download_file(service: ServiceDep, digest: Digest) -> Response:
    """A source or an artifact, by its SHA-256."""
    if service.blobs.size(digest) is not None:
        return FileResponse(service.blobs.path(digest), media_type="application/octet-stream")
    with service.database.read() as session:
        source = existing(session.get(SourceRow, digest), f"file with the digest {digest}")
        return Response(source.content, media_type="application/octet-stream")
