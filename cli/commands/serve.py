"""`montbench serve`."""

import contextlib
import time
from typing import Annotated

import typer

from ..logs import configure_logs
from ..options import Port, Workers
from ..output import note
from ..wiring import Session, embedded, load_settings


def serve(
    host: Annotated[str, typer.Option(help="The address to listen on. Any but loopback needs tokens.")] = "127.0.0.1",
    port: Port = 8000,
    workers: Workers = None,
) -> None:
    """Run the API, the pages and embedded workers. Unfinished jobs go on at the next start."""
    configure_logs(load_settings().log_format)
    with contextlib.suppress(KeyboardInterrupt), embedded(workers, (host, port)) as session:
        serve_until_stopped(session, start_worker=True)


def serve_until_stopped(session: Session, start_worker: bool = False) -> None:
    with contextlib.suppress(KeyboardInterrupt):
        note(f"The dashboard is at {session.client.url}/ (Ctrl-C stops it).")
        if start_worker:
            session.start_worker()
        while True:
            time.sleep(3600)
