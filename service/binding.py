"""Binds the folder of artifacts to one database.

Pruning deletes each file that the database does not name. So a folder must never be opened with another database, as
happens when a command is run on a server's home without the server's MONTBENCH_DATABASE_URL.
"""

from pathlib import Path
from uuid import uuid4

from pydantic import BaseModel, Field, ValidationError
from sqlalchemy import func, select
from sqlalchemy.orm import Session

from .blobs import BlobStore
from .database.connection import Database
from .database.tables import ArtifactRow, IdentityRow, JobRow
from .errors import ServiceError

MARKER = "database.json"

# A file is uploaded before the finish that names it, so one that nothing names may simply be new.
UPLOAD_GRACE_S = 3600


class ForeignFolderError(ServiceError):
    """The artifacts are those of another database."""


class Owner(BaseModel):
    """The database that a folder of artifacts belongs to. It is kept in the folder."""

    id: str
    database: str = Field(description="Its URL without the password, for messages.")
    inherited: list[str] = Field(
        default=[], description="Files that were there before, and that it did not name. It never deletes them."
    )


class Binding:
    def __init__(self, blobs: BlobStore, database: Database, chosen: bool) -> None:
        """`chosen` says that a setting names the database, so that it is not the default one by accident."""
        self._blobs, self._database, self._chosen = blobs, database, chosen
        self._path = blobs.root / MARKER
        self._id: str | None = None

    def owner_for(self, session: Session, restoring: bool = False) -> Owner:
        """What the folder's owner is to be, if this database may have it. `bind` must follow the commit."""
        own_id, marked = session.scalars(select(IdentityRow.id)).one(), self._marked()
        if marked and marked.id == own_id:
            return marked.model_copy(update={"database": self._database.description})
        files = list(self._blobs.files())
        named = set(session.scalars(select(ArtifactRow.digest).distinct()))
        unnamed = [path for path in files if path.name not in named]
        same_place = marked is not None and marked.database == self._database.description
        if marked and not restoring:
            allowed = not files and (self._chosen or same_place)
        else:
            allowed = same_place or 2 * _written_by_another(session, unnamed) <= len(files)
        if not allowed:
            raise self._refusal(marked)
        return Owner(id=own_id, database=self._database.description, inherited=[path.name for path in unnamed])

    def bind(self, owner: Owner) -> None:
        if owner != self._marked():
            partial = self._blobs.incoming / uuid4().hex
            partial.write_text(owner.model_dump_json(), encoding="utf-8")
            partial.replace(self._path)
        self._id = owner.id

    def confirm(self) -> Owner:
        """Checks, before a file is added or deleted, that no other database has taken the folder since the start."""
        marked = self._marked()
        if marked is None or marked.id != self._id:
            raise self._refusal(marked)
        return marked

    def _marked(self) -> Owner | None:
        try:
            return Owner.model_validate_json(self._path.read_bytes())
        except FileNotFoundError:
            return None
        except ValidationError:
            raise ForeignFolderError(
                f"{self._path} is damaged. Delete it, and start with the database that these artifacts belong to."
            ) from None

    def _refusal(self, marked: Owner | None) -> ForeignFolderError:
        root, here = self._blobs.root, self._database.description
        if marked is None:
            problem = f"The artifacts in {root} are not those of the database {here}"
        elif marked.database == here:
            problem = (
                f"The artifacts in {root} belong to a database that was at {here} before the one that is there now"
            )
        else:
            problem = f"The artifacts in {root} belong to the database {marked.database}, and not to {here}"
        return ForeignFolderError(
            f"{problem}. Nothing was changed. Set MONTBENCH_DATABASE_URL to their database, or use another "
            "MONTBENCH_HOME. To start afresh, move that folder away."
        )


def _written_by_another(session: Session, unnamed: list[Path]) -> int:
    """How many of these files are too new to be leftovers of this database's own jobs."""
    last_job = session.scalar(select(func.max(func.coalesce(JobRow.finished_at, JobRow.started_at, JobRow.created_at))))
    if last_job is None:
        return len(unnamed)
    return sum(path.stat().st_mtime > last_job + UPLOAD_GRACE_S for path in unnamed)
