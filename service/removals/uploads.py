"""Deletes the sources that no job and no schedule uses."""

import json
import re

from sqlalchemy import delete, func, select
from sqlalchemy.orm import Session

from ..access.tokens import Caller
from ..context import Service
from ..database.connection import batches, now, serialise
from ..database.tables import JobRow, SourceRow
from ..errors import ConflictError, ForbiddenError, existing
from ..schedules.tables import ScheduleRow
from ..storage.binding import UPLOAD_GRACE_S
from .files import Pruned


def prune_uploads(service: Service) -> Pruned:
    """Spares those of the last hour, whose submission may be on its way."""
    with service.database.write() as session:
        serialise(session, "sources")
        old = func.coalesce(SourceRow.uploaded_at, 0) < now(session) - UPLOAD_GRACE_S
        sizes = dict(session.execute(select(SourceRow.digest, func.length(SourceRow.content)).where(old)).all())
        unused = sorted(sizes.keys() - _in_use(session))
        for batch in batches(unused):
            session.execute(delete(SourceRow).where(SourceRow.digest.in_(batch)))
    service.room.reclaim("sources")
    return Pruned(len(unused), sum(sizes[digest] for digest in unused))


def delete_upload(service: Service, caller: Caller, digest: str) -> None:
    with service.database.write() as session:
        serialise(session, "sources")
        source = existing(session.get(SourceRow, digest), f"source with the digest {digest}")
        if caller.role != "admin" and source.uploader != caller.name:
            raise ForbiddenError("Only the token that uploaded a file may delete it, or an admin.")
        if digest in _in_use(session):
            raise ConflictError(f"A job or a schedule uses the source {digest}. Delete that first.")
        session.delete(source)


def _in_use(session: Session) -> set[str]:
    one_of_each = JobRow.serial.in_(select(func.min(JobRow.serial)).group_by(JobRow.source_hash))
    used = {digest for files in session.scalars(select(JobRow.sources).where(one_of_each)) for digest in files.values()}
    return used | set(re.findall("[0-9a-f]{64}", json.dumps(session.scalars(select(ScheduleRow.sweep)).all())))
