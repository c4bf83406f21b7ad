"""Closes connections that send nothing, or next to nothing, so that they cannot use up the process's files."""

import asyncio
import math
import sys
from typing import Any, ClassVar

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

LONGEST_HEAD = 2**16
SLOWEST_BYTES_PER_S = 500
# The most connections that are accepted in one go.
BACKLOG = 128
_OTHER_FILES = BACKLOG + 200


def watched_protocol(idle_s: float) -> type[HttpToolsProtocol]:
    if sys.platform == "win32":
        most = sys.maxsize
    else:
        import resource

        files, _ = resource.getrlimit(resource.RLIMIT_NOFILE)
        most = sys.maxsize if files == resource.RLIM_INFINITY else max(files // 4, files - _OTHER_FILES)
    return type("Protocol", (_WatchedProtocol,), {"idle_s": idle_s, "most_connections": most})


class _WatchedProtocol(HttpToolsProtocol):
    """While a request is awaited or arrives, its connection has a deadline, which each byte moves on a little."""

    idle_s: ClassVar[float]
    most_connections: ClassVar[int]

    def connection_made(self, transport: Any) -> None:
        super().connection_made(transport)
        self.deadline = self.loop.time() + self.idle_s
        self._head_bytes: int | None = 0
        self._timer: asyncio.TimerHandle = self.loop.call_later(self.idle_s / 4, self._look)
        if len(self.connections) > self.most_connections:
            others = (other for other in self.connections if isinstance(other, _WatchedProtocol))
            min(others, key=lambda other: other.deadline)._close()

    def connection_lost(self, exc: Exception | None) -> None:
        self._timer.cancel()
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        if self.deadline < math.inf:
            self.deadline = min(self.loop.time() + self.idle_s, self.deadline + len(data) / SLOWEST_BYTES_PER_S)
        if self._head_bytes is not None:
            self._head_bytes += len(data)
        super().data_received(data)
        if (self._head_bytes or 0) > LONGEST_HEAD and not self.transport.is_closing():
            self.send_400_response(f"The request's head is longer than {LONGEST_HEAD} bytes.")

    def on_headers_complete(self) -> None:
        self._head_bytes = None
        super().on_headers_complete()

    def on_message_complete(self) -> None:
        self._head_bytes = 0
        if self.cycle and not self.cycle.response_complete:
            self.deadline = math.inf
        super().on_message_complete()

    def on_response_complete(self) -> None:
        self.deadline = self.loop.time() + self.idle_s
        super().on_response_complete()

    def _look(self) -> None:
        # While we do not read, the client is not to blame.
        if self.flow.read_paused and self.deadline < math.inf:
            self.deadline = self.loop.time() + self.idle_s
        if self.loop.time() > self.deadline:
            self._close()
        else:
            self._timer = self.loop.call_later(self.idle_s / 4, self._look)

    def _close(self) -> None:
        self.connections.discard(self)
        # What is left of an answer is still sent. The listener's time-out ends a client that does not take it.
        self.transport.close()
