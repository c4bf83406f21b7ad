"""Tells workers that there may be work. A wake-up carries nothing, and one that is lost costs only time."""

import asyncio
import contextlib
import logging
import threading

from ..jobs.api.broker import celery_app
from ..jobs.api.protocol import WAKE_QUEUE, WAKE_TASK

_log = logging.getLogger(__name__)

# However fast work arrives, idle workers are woken at most this often.
_PAUSE_S = 0.1
_PROBE_S = 120


class Wakeups:
    def __init__(self, broker_url: str | None) -> None:
        self.broker_reachable: bool | None = None
        self.closed = False
        self._celery = celery_app(broker_url) if broker_url else None
        self._waiting: set[tuple[asyncio.AbstractEventLoop, asyncio.Event]] = set()
        self._rung = threading.Event()

    def ring(self) -> None:
        """Wakes the workers. Call it, from any thread, after the transaction that queued the work has committed."""
        self._rung.set()
        for loop, event in list(self._waiting):
            loop.call_soon_threadsafe(event.set)

    async def wait(self, seconds: float) -> None:
        """Holds a long poll until a ring. Work that another API process queues is found when the time is up."""
        waiter = asyncio.get_running_loop(), asyncio.Event()
        self._waiting.add(waiter)
        try:
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(waiter[1].wait(), seconds)
        finally:
            self._waiting.discard(waiter)

    def close(self) -> None:
        """Ends the long polls, so that the server can stop."""
        self.closed = True
        self.ring()

    def broadcast(self, stop: threading.Event) -> None:
        """Passes each ring on through Celery. It has a thread of its own, so that no request waits for Redis."""
        while self._celery and not stop.wait(_PAUSE_S):
            from kombu.entity import Exchange

            # One goes out now and then without a ring too, so that the health check knows about the broker.
            if self.broker_reachable:
                self._rung.wait(_PROBE_S)
            self._rung.clear()
            try:
                # Unless the exchange is declared, the Redis transport takes it for a direct one, and nobody hears.
                exchange = Exchange(WAKE_QUEUE, type="fanout")
                self._celery.send_task(WAKE_TASK, queue=WAKE_QUEUE, declare=[exchange], retry=False)
            except Exception as error:
                if self.broker_reachable is not False:
                    _log.warning("The broker is unreachable, so workers find work only by polling: %s", error)
                self.broker_reachable = False
                stop.wait(1)
            else:
                self.broker_reachable = True
