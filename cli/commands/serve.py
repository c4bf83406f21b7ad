"""`montbench serve`."""

import contextlib
import logging
import time
from typing import Annotated

import typer

from ..logs import configure_logs
from ..options import Port, Workers
from ..wiring import embedded, load_settings

_log = logging.getLogger(__name__)


def serve(
    host: Annotated[str, typer.Option(help="The address to listen on. Any but loopback needs tokens.")] = "127.0.0.1",
    port: Port = 8000,
    workers: Workers = None,
) -> None:
    """Run the API, the pages and embedded workers. Unfinished jobs go on at the next start."""
    configure_logs(load_settings().log_format)
    with contextlib.suppress(KeyboardInterrupt), embedded(workers, (host, port)) as session:
        _log.info("serving", extra={"url": session.client.url})
        session.start_worker(_log.info)
        wait_for_ctrl_c()


def wait_for_ctrl_c() -> None:
    with contextlib.suppress(KeyboardInterrupt):
        while True:
            time.sleep(3600)
