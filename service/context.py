"""What every part of a running service shares."""

import secrets
import shutil
from typing import Annotated

from fastapi import Depends, Request
from sqlalchemy import exc

from .database.connection import Database
from .database.migrate import migrate
from .database.room import Room
from .errors import DiskFullError, ServiceError, first_line
from .references import installing as references
from .results.summaries import derive_again
from .settings import Settings
from .storage.binding import Binding
from .storage.blobs import BlobStore
from .storage.stores import Bucket, Folder
from .wakeups import Wakeups

_NO_WORK = "No work is taken or started until there is room; `montbench prune` drops old artifacts and logs."


class Service:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.database = Database(settings)
        self.room = Room(self.database)
        self.wakeups = Wakeups()
        # An admin token for the workers and the command that run in this process. It is never stored.
        self.own_token = secrets.token_urlsafe(32)
        try:
            settings.home.mkdir(parents=True, exist_ok=True)
            store = Bucket(settings.artifact_url) if settings.artifact_url else Folder(settings.home / "artifacts")
        except OSError as error:
            raise ServiceError(f"MONTBENCH_HOME is {settings.home}, which cannot be used: {error.strerror}.") from None
        self.blobs = BlobStore(store)
        self.binding = Binding(self.blobs, self.database, chosen=settings.database_url is not None)

    def open(self, new_store: bool = False) -> None:
        if self.database.is_sqlite:
            self.room.spend_reserve()
        try:
            with self.database.write() as session:
                migrate(session)
                owner = self.binding.owner_for(session, new_store=new_store)
                references.install(session, self.settings.references)
                derive_again(session)
        except exc.DBAPIError as error:
            raise ServiceError(
                f"The database {self.database.description} cannot be opened: {first_line(error)}"
            ) from None
        self.binding.bind(owner)

    def free_mb(self) -> float:
        """On the disk of the artifacts, or with a bucket on that of the home."""
        folder = self.settings.home if self.settings.artifact_url else self.blobs.store.place
        return shutil.disk_usage(folder).free / 2**20

    def check_disk(self) -> None:
        """Stops new work a little before the disk is full, so that what is running can still be stored."""
        if (free_mb := self.free_mb()) < self.settings.min_free_mb:
            raise DiskFullError(
                f"The service's disk is nearly full: {free_mb:.0f} MB are free, and MONTBENCH_MIN_FREE_MB is "
                f"{self.settings.min_free_mb}. {_NO_WORK}"
            )
        if self.room.postgresql_is_full:
            raise DiskFullError(f"The database's disk is full. {_NO_WORK}")


async def _service(request: Request) -> Service:
    return request.app.state.service


ServiceDep = Annotated[Service, Depends(_service)]
