"""Wakes a worker through Celery.

The task only rings the worker's bell. The work itself is claimed from the service and runs outside Celery, so a
message that is lost, late or delivered twice can neither lose a run nor start one again.
"""

import logging
import threading
from collections.abc import Callable
from typing import Any

from ...jobs.api.broker import celery_app
from ...jobs.api.protocol import WAKE_TASK

_log = logging.getLogger(__name__)


def listen(broker_url: str, name: str, wake: Callable[[], None]) -> None:
    """Consumes wake-ups in the background for as long as the process lives, across restarts of the broker."""
    app: Any = celery_app(broker_url)

    @app.task(name=WAKE_TASK, shared=False)
    def ring() -> None:
        wake()

    def ready(_consumer: object) -> None:
        _log.info("listening for wake-ups")
        wake()

    # Celery looks a task up in the current app, which in another thread is the default one.
    app.set_default()
    controller = app.WorkController(
        hostname=f"montbench@{name}",
        pool="solo",
        concurrency=1,
        ready_callback=ready,
        without_heartbeat=True,
        without_mingle=True,
        without_gossip=True,
    )
    threading.Thread(target=controller.start, daemon=True).start()
