"""Puts a service, its pages and its embedded workers together, or connects to one that runs elsewhere."""

import gc
import logging
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from pydantic import ValidationError

from ..client import Client, UnavailableError
from ..client.connection import Connection
from ..jobs.basics.problems import InvalidInputError, Problem
from ..service.settings import Settings
from ..workers.runtime.options import WorkerOptions
from ..workers.runtime.tools import Progress
from ..workers.runtime.worker import Worker
from ..workers.toolkit import Toolkit
from .logs import configure_logs

if TYPE_CHECKING:
    from ..service.context import Service

Address = tuple[str, int]


@dataclass(frozen=True)
class Session:
    """A client, and the embedded worker if there is one. It is announced, but idle until `start_worker`."""

    client: Client
    worker: Worker | None = None
    toolkit: Toolkit | None = None

    def start_worker(self, progress: Progress) -> None:
        if self.worker and self.toolkit and not self.worker.started:
            self.toolkit.prepare(progress)
            self.worker.start()


def load_settings() -> Settings:
    try:
        return Settings()
    except ValidationError as error:
        # Values are not repeated, since some are secrets.
        named = [(f"MONTBENCH_{str(item['loc'][0]).upper()}", item["msg"]) for item in error.errors()]
        raise InvalidInputError(*(Problem(field=name, message=f"{name}: {text}.") for name, text in named)) from None


@contextmanager
def embedded(
    workers: int | None, address: Address | None = None, pages: bool = False, keep: bool = False
) -> Iterator[Session]:
    """Runs a service here. With an address it is for everyone and has pages; without, only for this process."""
    from ..service.server import running_service

    settings = load_settings()
    routers = []
    if address or pages:
        from ..dashboards import ROUTERS

        routers = ROUTERS
    with ExitStack() as stack:
        if address:
            service, url = stack.enter_context(running_service(settings, *address, routers))
            # A page makes many short-lived objects, and each collection that they cause would walk all of start-up's.
            gc.freeze()
        else:
            # It may be gone in a second, and may have no worker, so it leaves the schedules to a real service.
            private = settings.model_copy(update={"require_tokens": True, "anonymous_read": False, "schedules": False})
            service, url = stack.enter_context(running_service(private, "127.0.0.1", 0, routers))
        client = stack.enter_context(Client(url, service.own_token))
        if workers == 0:
            yield Session(client)
            return
        toolkit = Toolkit()
        if toolkit.missing:
            raise UnavailableError(" ".join(toolkit.missing))
        options = WorkerOptions(slots=workers, keep_in=kept_folder() if keep else None)
        worker = Worker(Connection(url, service.own_token), options, toolkit)
        yield Session(client, stack.enter_context(worker), toolkit)


def kept_folder() -> Path:
    return load_settings().home / "kept"


@contextmanager
def connected(
    server: str | None, workers: int | None = 0, address: Address | None = None, pages: bool = False, keep: bool = False
) -> Iterator[Session]:
    configure_logs(load_settings().log_format, logging.WARNING)
    if server:
        with Client(server) as client:
            yield Session(client)
    else:
        with embedded(workers, address, pages, keep) as session:
            yield session


@contextmanager
def stored(migrated: bool = True) -> Iterator["Service"]:
    """The data alone, without a server."""
    from ..service.context import Service

    service = Service(load_settings())
    try:
        if migrated:
            service.open()
        yield service
    finally:
        service.database.close()
