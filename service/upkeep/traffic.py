"""Counts and times this process's requests, for `/metrics`."""

import time

from prometheus_client import CollectorRegistry, Counter, Histogram
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_SECONDS = (0.005, 0.025, 0.1, 0.5, 2, 10, 60)


class Traffic:
    def __init__(self) -> None:
        self.registry = CollectorRegistry()
        self.requests = Counter(
            "montbench_requests", "Requests by route and status.", ["route", "status"], registry=self.registry
        )
        self.seconds = Histogram(
            "montbench_request_seconds", "The time to answer.", ["route"], registry=self.registry, buckets=_SECONDS
        )


class Counting:
    def __init__(self, app: ASGIApp, traffic: Traffic) -> None:
        self._app, self._traffic = app, traffic

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        # An unexpected error is answered further out.
        status, started = 500, time.perf_counter()

        async def noting(message: Message) -> None:
            nonlocal status
            status = message.get("status", status)
            await send(message)

        try:
            return await self._app(scope, receive, noting)
        finally:
            route = getattr(scope.get("route"), "name", "none")
            self._traffic.requests.labels(route, status).inc()
            self._traffic.seconds.labels(route).observe(time.perf_counter() - started)
