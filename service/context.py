"""What every part of a running service shares."""

import secrets
from typing import Annotated

from fastapi import Depends, Request
from sqlalchemy import exc

from .binding import Binding
from .blobs import BlobStore
from .database.connection import Database
from .database.migrate import migrate
from .errors import DiskFullError, ServiceError, first_line
from .results.summaries import derive_again
from .settings import Settings
from .wakeups import Wakeups


class Service:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.database = Database(settings)
        self.wakeups = Wakeups(settings.broker_url.get_secret_value() if settings.broker_url else None)
        # An admin token for the workers and the command that run in this process. It is never stored.
        self.own_token = secrets.token_urlsafe(32)
        try:
            self.blobs = BlobStore(settings.home / "artifacts")
        except OSError as error:
            raise ServiceError(f"MONTBENCH_HOME is {settings.home}, which cannot be used: {error.strerror}.") from None
        self.binding = Binding(self.blobs, self.database, chosen=settings.database_url is not None)

    def open(self) -> None:
        try:
            with self.database.write() as session:
                migrate(session)
                owner = self.binding.owner_for(session)
                derive_again(session)
        except exc.DBAPIError as error:
            raise ServiceError(
                f"The database {self.database.description} cannot be opened: {first_line(error)}"
            ) from None
        self.binding.bind(owner)

    def check_disk(self) -> None:
        """Stops new work a little before the disk is full, so that what is running can still be stored."""
        if (free_mb := self.blobs.free_mb()) < self.settings.min_free_mb:
            raise DiskFullError(
                f"The service's disk is nearly full: {free_mb:.0f} MB are free, and MONTBENCH_MIN_FREE_MB is "
                f"{self.settings.min_free_mb}. No work is taken or started until there is room; "
                "`montbench prune` drops old artifacts."
            )


async def _service(request: Request) -> Service:
    return request.app.state.service


ServiceDep = Annotated[Service, Depends(_service)]
