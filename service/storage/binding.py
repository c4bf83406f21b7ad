"""Binds a store of artifacts and a database to each other.

Pruning deletes each file that the database does not name, and a file that the store lacks leaves the cache. So neither
may be opened with a stranger, as happens when a command is run without the server's settings.
"""

from pathlib import Path
from uuid import uuid4

from pydantic import BaseModel, Field, ValidationError
from sqlalchemy import func, select, text
from sqlalchemy.orm import Session

from ..database.connection import Database, serialise
from ..database.tables import ArtifactRow, IdentityRow, JobRow
from ..errors import ServiceError
from .blobs import BlobStore
from .stores import Folder, StoredFile

MARKER = "database.json"

# A file is uploaded before the finish that names it, so one that nothing names may simply be new.
UPLOAD_GRACE_S = 3600

_POSTGRESQL_INSTANCE = text(
    "SELECT system_identifier || '/' || oid FROM pg_control_system(), pg_database WHERE datname = current_database()"
)


class ForeignFolderError(ServiceError):
    """The store is another database's, or the database has another store."""


class Owner(BaseModel):
    """The database that a store belongs to. It is kept in the store."""

    id: str
    database: str = Field(description="Its URL without the password, for messages.")
    instance: str | None = Field(default=None, description="What a copy of the database does not share with it.")
    store: str | None = Field(default=None, description="Given with its first file, and then kept by the database too.")
    inherited: list[str] = Field(
        default=[], description="Files that were there before, and that it did not name. It never deletes them."
    )


class Binding:
    def __init__(self, blobs: BlobStore, database: Database, chosen: bool) -> None:
        """`chosen` says that a setting names the database, so that it is not the default one by accident."""
        self._blobs, self._database, self._chosen = blobs, database, chosen
        self._id: tuple[str, str | None] | None = None
        self._store: str | None = None

    def owner_for(self, session: Session, restoring: bool = False, new_store: bool = False) -> Owner:
        """What the store's owner is to be, if this database may have it. `bind` must follow the commit.

        With `new_store`, the database gives up the store that it had.
        """
        own, marked = session.scalars(select(IdentityRow)).one(), self._marked()
        instance, place = self._places(session)
        here = {"database": self._database.description, "instance": instance}
        moved = own.store_place not in (None, place)
        if marked and marked.id == own.id:
            same_file = self._database.is_sqlite and marked.database == self._database.description
            if marked.instance not in (None, instance) and not same_file:
                raise self._is_a_copy(marked)
            if own.store and marked.store == own.store and not moved:
                return marked.model_copy(update=here)
        named = set(session.scalars(select(ArtifactRow.digest).distinct()))
        files = dict(self._blobs.files())
        if marked and marked.id == own.id:
            owner = marked.model_copy(update=here)
        else:
            owner = self._taking_over(session, own.id, marked, files, named, restoring).model_copy(update=here)
        # At another place, it may be a copy that has fallen behind.
        lacking = not named <= files.keys() if moved else named.isdisjoint(files)
        if named and lacking and not (restoring or new_store):
            raise self._not_its_store()
        own.store_place = place
        if named or new_store:
            # With this database's files in it, it is that store, moved or copied.
            own.store = None
        return owner

    def bind(self, owner: Owner) -> None:
        if owner != self._marked():
            self._mark(owner)
        self._id = owner.id, owner.instance

    def confirm(self) -> Owner:
        """Checks that no other database has taken the store since the start."""
        marked = self._marked()
        if marked is None or (marked.id, marked.instance) != self._id:
            raise self._refusal(marked)
        return marked

    def before_adding(self) -> None:
        """Checks the binding. With the first file, the database takes this store for its only one."""
        if self.confirm().store == self._store and self._store:
            return
        with self._database.write() as session:
            serialise(session, "binding")
            own, marked = session.scalars(select(IdentityRow)).one(), self.confirm()
            if own.store != marked.store and own.store and session.scalar(select(ArtifactRow.digest).limit(1)):
                raise self._not_its_store()
            own.store, own.store_place = marked.store or uuid4().hex, self._places(session)[1]
            if marked.store is None:
                self._mark(marked.model_copy(update={"store": own.store}))
        self._store = own.store

    def before_dropping(self) -> Owner:
        """Checks the binding, before a file is deleted or is given up for lost."""
        marked = self.confirm()
        with self._database.read() as session:
            store = session.scalar(select(IdentityRow.store))
            if store and store != marked.store and session.scalar(select(ArtifactRow.digest).limit(1)):
                raise self._not_its_store()
        return marked

    def _places(self, session: Session) -> tuple[str, str]:
        """Where the database and the store are. A home that is moved or copied as a whole keeps both."""
        store = self._blobs.store
        place = str(Path(store.place).resolve()) if isinstance(store, Folder) else store.place
        if not self._database.is_sqlite:
            return session.execute(_POSTGRESQL_INSTANCE).scalar_one(), place
        file = Path(self._database.engine.url.database or "").resolve()
        beside = isinstance(store, Folder) and Path(store.place).parent.resolve() == file.parent
        return (file.name, Path(store.place).name) if beside else (str(file), place)

    def _taking_over(
        self,
        session: Session,
        own_id: str,
        marked: Owner | None,
        files: dict[str, StoredFile],
        named: set[str],
        restoring: bool,
    ) -> Owner:
        unnamed = {digest: file for digest, file in files.items() if digest not in named}
        same_place = marked is not None and marked.database == self._database.description
        if marked and not restoring:
            allowed = not files and (self._chosen or same_place)
        else:
            allowed = same_place or 2 * _written_by_another(session, list(unnamed.values())) <= len(files)
        if not allowed:
            raise self._refusal(marked)
        return Owner(id=own_id, database=self._database.description, inherited=list(unnamed))

    def _mark(self, owner: Owner) -> None:
        with self._blobs.store.creating(MARKER) as file:
            file.write(owner.model_dump_json().encode())

    def _marked(self) -> Owner | None:
        try:
            with self._blobs.store.open(MARKER) as file:
                return Owner.model_validate_json(file.read())
        except FileNotFoundError:
            return None
        except ValidationError:
            raise ForeignFolderError(
                f"{self._blobs.store.place}/{MARKER} is damaged. Delete it, and start with the database that these "
                "artifacts belong to."
            ) from None

    def _is_a_copy(self, marked: Owner) -> ForeignFolderError:
        root = self._blobs.store.place
        return ForeignFolderError(
            f"The database {self._database.description} is a copy of the one that the artifacts in {root} belong to, "
            f"which was at {marked.database}. Nothing was changed. If it replaces that one, delete {root}/{MARKER}. "
            "If both go on, it needs a copy of the artifacts without that file."
        )

    def _not_its_store(self) -> ForeignFolderError:
        return ForeignFolderError(
            f"The artifacts of the database {self._database.description} are not in {self._blobs.store.place}, or not "
            "all of them. Nothing was changed. Set MONTBENCH_HOME or MONTBENCH_ARTIFACT_URL to where they are, or use "
            "--server. If they are lost, run `montbench fsck --repair --new-store`."
        )

    def _refusal(self, marked: Owner | None) -> ForeignFolderError:
        root, here = self._blobs.store.place, self._database.description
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


def _written_by_another(session: Session, unnamed: list[StoredFile]) -> int:
    """How many of these files are too new to be leftovers of this database's own jobs."""
    last_job = session.scalar(select(func.max(func.coalesce(JobRow.finished_at, JobRow.started_at, JobRow.created_at))))
    if last_job is None:
        return len(unnamed)
    return sum(file.written_at > last_job + UPLOAD_GRACE_S for file in unnamed)
