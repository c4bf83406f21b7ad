"""Uploading the files of a design."""

from typing import Annotated

from fastapi import APIRouter, Body, Request
from fastapi.concurrency import run_in_threadpool

from ...jobs.basics.digests import content_digest
from ...jobs.basics.names import Digest
from ...jobs.basics.problems import invalid
from ...jobs.designs.reading import MOST_FILES
from ..access.roles import SUBMIT, Submitter
from ..bodies import DocumentRoute
from ..context import Service, ServiceDep
from ..queue.routes import BYTES
from .uploads import missing_of, store_uploads

router = APIRouter(tags=["sources"], dependencies=[SUBMIT], route_class=DocumentRoute)


@router.post("/sources/missing")
def find_missing_sources(
    service: ServiceDep, digests: Annotated[list[Digest], Body(max_length=MOST_FILES)]
) -> list[Digest]:
    """Those of these SHA-256 digests that the service does not have, and that must be uploaded."""
    with service.database.write() as session:
        return missing_of(session, digests)


@router.put("/sources/{digest}", status_code=204, openapi_extra={"requestBody": BYTES})
async def upload_source(service: ServiceDep, caller: Submitter, request: Request, digest: Digest) -> None:
    """Stores one file of a design under its SHA-256, by which `design.files` then names it."""
    await run_in_threadpool(_store, service, caller.name, digest, await request.body())


def _store(service: Service, token: str, digest: str, content: bytes) -> None:
    if content_digest(content) != digest:
        raise invalid("digest", digest, "is not the SHA-256 of the content", content_digest(content))
    service.check_disk()
    with service.database.write() as session:
        store_uploads(session, token, {digest: content})
