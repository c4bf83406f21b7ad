"""Tells long polls and the broker's thread that there may be work. A wake-up that is lost costs only time."""

import asyncio
import contextlib
import threading


class Wakeups:
    def __init__(self) -> None:
        self.closed = False
        # For the thread that keeps Celery's queues filled, which also says whether it can.
        self.rung = threading.Event()
        self.broker_reachable: bool | None = None
        self._waiting: set[tuple[asyncio.AbstractEventLoop, asyncio.Event]] = set()

    def ring(self) -> None:
        """Wakes the workers. Call it, from any thread, after the transaction that queued the work has committed."""
        self.rung.set()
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
