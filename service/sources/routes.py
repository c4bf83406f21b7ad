"""Uploading the files of a design."""

from typing import Annotated

from fastapi import APIRouter, Body, Request
from fastapi.concurrency import run_in_threadpool
from sqlalchemy import select, update

from ...jobs.basics.digests import content_digest
from ...jobs.basics.names import Digest
from ...jobs.basics.problems import invalid
from ...jobs.designs.reading import MOST_FILES
from ..access.quotas import check_upload
from ..access.roles import SUBMIT, Submitter
from ..bodies import DocumentRoute
from ..context import Service, ServiceDep
from ..database.connection import insert_missing, now, serialise
from ..database.tables import SourceRow
from ..queue.routes import BYTES

router = APIRouter(tags=["sources"], dependencies=[SUBMIT], route_class=DocumentRoute)


@router.post("/sources/missing")
def find_missing_sources(
    service: ServiceDep, digests: Annotated[list[Digest], Body(max_length=MOST_FILES)]
) -> list[Digest]:
    """Those of these SHA-256 digests that the service does not have, and that must be uploaded."""
    # They are about to be used, so pruning must spare them.
    wanted = update(SourceRow).where(SourceRow.digest.in_(digests)).returning(SourceRow.digest)
    with service.database.write() as session:
        serialise(session, "sources")
        return sorted(set(digests) - set(session.scalars(wanted.values(uploaded_at=now(session)))))


@router.put("/sources/{digest}", status_code=204, openapi_extra={"requestBody": BYTES})
async def upload_source(service: ServiceDep, caller: Submitter, request: Request, digest: Digest) -> None:
    """Stores one file of a design under its SHA-256, by which `design.files` then names it."""
    await run_in_threadpool(_store, service, caller.name, digest, await request.body())


def _store(service: Service, token: str, digest: str, content: bytes) -> None:
    if content_digest(content) != digest:
        raise invalid("digest", digest, "is not the SHA-256 of the content", content_digest(content))
    service.check_disk()
    with service.database.write() as session:
        if not session.scalar(select(SourceRow.digest).where(SourceRow.digest == digest)):
            check_upload(session, token, len(content))
            upload = {"digest": digest, "content": content, "uploader": token, "uploaded_at": now(session)}
            insert_missing(session, SourceRow, [upload])
