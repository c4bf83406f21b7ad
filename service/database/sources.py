"""Reads the sources of designs, which the database keeps by their SHA-256."""

from sqlalchemy import bindparam, select

from ...jobs.basics.digests import content_digest
from ..errors import GoneError
from .connection import Database
from .tables import SourceRow

_CONTENT = select(SourceRow.content).where(SourceRow.digest == bindparam("digest"))


def source_content(database: Database, digest: str) -> bytes | None:
    row = database.one_row(_CONTENT, {"digest": digest})
    if row and content_digest(row.content) != digest:
        raise GoneError(f"The stored source {digest} is damaged. Run `montbench fsck --repair`, and submit it again.")
    return row.content if row else None
