"""`montbench worker`."""

import contextlib
import logging
import time
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from ...client import UnavailableError
from ...client.connection import Connection
from ...jobs.basics import values
from ...jobs.catalogue.devices import find_device
from ...workers.runtime.celery_app import listen
from ...workers.runtime.machine import host_name
from ...workers.runtime.worker import Worker, WorkerOptions
from ...workers.stages.board.bench import Bench
from ...workers.toolkit import Toolkit
from ..logs import configure_logs
from ..options import Keep, name_values
from ..wiring import kept_folder, load_settings

_log = logging.getLogger(__name__)

# A worker may well start before its service does.
_START_PATIENCE_S = 20


def worker(
    server: Annotated[str, typer.Option(envvar="MONTBENCH_SERVER", metavar="URL", help="The service to work for.")],
    name: Annotated[str | None, typer.Option(help="By default the host's name.")] = None,
    slots: Annotated[int | None, typer.Option(min=1, max=1024, help="Tasks at once; by default one per core.")] = None,
    memory_mb: Annotated[
        int | None, typer.Option(min=1, max=2**30, help="For all slots; by default 80% of it.")
    ] = None,
    label: Annotated[
        list[str] | None, typer.Option(metavar="NAME=VALUE", help="A label that jobs can ask for.")
    ] = None,
    part: Annotated[list[str] | None, typer.Option(metavar="DEVICE", help="Build only for these devices.")] = None,
    boards: Annotated[Path | None, typer.Option(metavar="FILE", help="The boards that are attached here.")] = None,
    keep: Keep = False,
) -> None:
    """Work for a service, under Celery if MONTBENCH_BROKER_URL is set, else by long polling. Needs MONTBENCH_TOKEN."""
    options = WorkerOptions(
        name=values.word("--name", name or host_name()),
        slots=slots,
        memory_mb=memory_mb,
        labels=dict(values.pairs("--label", name_values("--label", label))),
        parts=tuple(find_device(device).name for device in part or []),
        keep_in=kept_folder() if keep else None,
    )
    work(server, options, Toolkit(Bench(boards)))


def work(server: str, options: WorkerOptions, toolkit: Toolkit) -> None:
    """Runs a worker until it has been drained or told to stop."""
    settings = load_settings()
    configure_logs(settings.log_format)
    if not toolkit.identities:
        raise UnavailableError(" ".join(toolkit.missing))
    for reason in toolkit.missing:
        _log.warning(reason)
    running = Worker(Connection(server), replace(options, long_polling=not settings.broker_url), toolkit)
    if settings.broker_url:
        listen(settings.broker_url.get_secret_value(), running.id, running.wake)
    with contextlib.suppress(KeyboardInterrupt), contextlib.ExitStack() as stack:
        _join(running, stack)
        toolkit.prepare(_log.info)
        running.start()
        _log.info("working", extra={"worker": running.id, "server": server, "slots": running.info.slots})
        running.wait()
        _log.info("drained")


def _join(running: Worker, stack: contextlib.ExitStack) -> None:
    deadline = time.monotonic() + _START_PATIENCE_S
    warned = False
    while True:
        try:
            stack.enter_context(running)
            return
        except UnavailableError as error:
            if time.monotonic() > deadline:
                raise
            if not warned:
                _log.warning("Waiting for the service: %s", error)
            warned = True
            time.sleep(0.5)
