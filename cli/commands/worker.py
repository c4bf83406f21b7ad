"""`montbench worker`."""

import contextlib
import logging
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from ...client import UnavailableError
from ...client.connection import Connection
from ...workers.runtime.options import DEFAULT_DISK_MB, HELP, WorkerOptions, read_options
from ...workers.runtime.worker import Worker
from ...workers.stages.board.bench import Bench
from ...workers.toolkit import Toolkit
from ..logs import configure_logs
from ..options import Keep
from ..wiring import kept_folder, load_settings

_log = logging.getLogger(__name__)


def worker(
    server: Annotated[str, typer.Option(envvar="MONTBENCH_SERVER", metavar="URL", help="The service to work for.")],
    name: Annotated[str | None, typer.Option(help=HELP["name"])] = None,
    slots: Annotated[int | None, typer.Option(min=1, max=1024, help="Tasks at once; by default one per core.")] = None,
    memory_mb: Annotated[int | None, typer.Option(min=1, max=2**30, help=HELP["memory_mb"])] = None,
    disk_mb: Annotated[int, typer.Option(min=1, max=2**30, help=HELP["disk_mb"])] = DEFAULT_DISK_MB,
    label: Annotated[list[str] | None, typer.Option(metavar="NAME=VALUE", help=HELP["label"])] = None,
    part: Annotated[list[str] | None, typer.Option(metavar="DEVICE", help=HELP["part"])] = None,
    boards: Annotated[Path | None, typer.Option(metavar="FILE", help=HELP["boards"])] = None,
    keep: Keep = False,
) -> None:
    """Work for a service, by long polling. It needs MONTBENCH_TOKEN, and no broker."""
    options = read_options(name, slots, memory_mb, disk_mb, label, part)
    work(server, replace(options, keep_in=kept_folder() if keep else None), Toolkit(Bench(boards)))


def work(server: str, options: WorkerOptions, toolkit: Toolkit) -> None:
    """Runs a worker until it has been drained or told to stop."""
    configure_logs(load_settings().log_format)
    if not toolkit.identities:
        raise UnavailableError(" ".join(toolkit.missing))
    for reason in toolkit.missing:
        _log.warning(reason)
    running = Worker(Connection(server), options, toolkit)
    with contextlib.suppress(KeyboardInterrupt), contextlib.ExitStack() as stack:
        running.join(stack)
        toolkit.prepare(_log.info)
        running.start()
        _log.info("working", extra={"worker": running.id, "server": server, "slots": running.info.slots})
        running.wait()
        _log.info("drained")
