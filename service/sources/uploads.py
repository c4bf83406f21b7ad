"""Stores the files that a token brings."""

from collections.abc import Mapping, Sequence

from sqlalchemy import update
from sqlalchemy.orm import Session

from ..access.quotas import check_upload
from ..database.connection import batches, insert_missing, now, serialise
from ..database.tables import SourceRow


def missing_of(session: Session, digests: Sequence[str]) -> list[str]:
    """The others are about to be used, so pruning spares them from now on, as it does new uploads."""
    serialise(session, "sources")
    renewal = update(SourceRow).values(uploaded_at=now(session)).returning(SourceRow.digest)
    found = (session.scalars(renewal.where(SourceRow.digest.in_(batch))) for batch in batches(digests))
    return sorted(set(digests).difference(*found))


def store_uploads(session: Session, token: str, contents: Mapping[str, bytes]) -> None:
    """`contents` is by digest. Only the files that are new count for the token's limit."""
    if new := missing_of(session, list(contents)):
        check_upload(session, token, sum(len(contents[digest]) for digest in new))
        brought = {"uploader": token, "uploaded_at": now(session)}
        insert_missing(session, SourceRow, [{"digest": d, "content": contents[d]} | brought for d in new])
