"""The ASGI application: the routes of every feature, and the threads that tend the queue."""

import asyncio
import threading
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from functools import partial
from importlib.metadata import version
from typing import Any

from anyio import CapacityLimiter
from fastapi import APIRouter, FastAPI

from ..jobs.api.answers import ProblemDocument
from ..jobs.api.protocol import API
from . import catalogue
from .access import routes as access
from .access.audit import Auditor
from .access.gate import Gate
from .boards import routes as boards
from .browsing import routes as browsing
from .bundles import routes as bundles
from .chores import repeat
from .context import Service
from .errors import PROBLEM_JSON, answer_errors
from .fleet import routes as fleet
from .imports import routes as imports
from .literature import claim_routes as claims
from .literature import routes as literature
from .notifications import routes as notifications
from .notifications.delivery import deliver_due
from .protection import guard_branches
from .queue import dispatch
from .queue import routes as queue
from .queue.reconciler import Reconciler
from .regressions import rounds
from .regressions import routes as regressions
from .removals import routes as removals
from .removals.retention import prune_old_artifacts
from .schedules import routes as schedules
from .schedules.scheduler import tend_schedules
from .sources import routes as sources
from .submissions import routes as submissions
from .upkeep import routes as upkeep
from .upkeep.traffic import Counting, Traffic

# A request is matched against the routes in this order, and most requests are workers'.
_FEATURES = (
    *(
        queue,
        submissions,
        sources,
        imports,
        browsing,
        literature,
        claims,
        catalogue,
        regressions,
        schedules,
        notifications,
    ),
    *(fleet, boards, access, removals, bundles),
)
_IMPORTS_AT_ONCE = 2
_SUMMARY = (
    "Verified, routed benchmarks of FPGA Montgomery multipliers. Clients must tolerate new fields and new values."
)


class _Application(FastAPI):
    def openapi(self) -> dict[str, Any]:
        """FastAPI files every declared model under the route's own media type, which errors do not have."""
        document = super().openapi()
        for path in document["paths"].values():
            for operation in path.values():
                schema = {"$ref": f"#/components/schemas/{ProblemDocument.__name__}"}
                operation["responses"]["default"]["content"] = {PROBLEM_JSON: {"schema": schema}}
        return document


def create_app(service: Service, pages: Sequence[APIRouter] = ()) -> FastAPI:
    """The application with every feature, and with these pages. The service must have been opened."""
    app = _Application(
        title="montbench",
        version=version("montbench"),
        description=_SUMMARY,
        lifespan=_tending,
        # The stock pages load scripts from other hosts.
        docs_url=None,
        redoc_url=None,
        responses={"default": {"model": ProblemDocument, "description": "An RFC 9457 problem document."}},
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.service = service
    # It reads the tables of features that themselves depend on `access`, which therefore cannot import it.
    app.state.guard_branches = guard_branches
    app.state.import_turns = asyncio.Semaphore(_IMPORTS_AT_ONCE)
    # More threads would only fight over the interpreter, which costs a third more. Heartbeats never wait for these.
    app.state.claim_turns, app.state.finish_turns = CapacityLimiter(2), CapacityLimiter(4)
    app.state.traffic = Traffic()
    app.add_middleware(Auditor, service=service)
    app.add_middleware(Gate, settings=service.settings)
    app.add_middleware(Counting, traffic=app.state.traffic)
    answer_errors(app)
    for feature in _FEATURES:
        app.include_router(feature.router, prefix=API)
    app.include_router(upkeep.router)
    for router in pages:
        app.include_router(router, include_in_schema=router.prefix == API)
    return app


@asynccontextmanager
async def _tending(app: FastAPI) -> AsyncIterator[None]:
    service: Service = app.state.service
    stop = threading.Event()
    settings = service.settings
    repeat("Tending the queue", Reconciler(service).tick, stop, min(1, settings.lease_s / 6))
    repeat("Judging checks", partial(rounds.judge_checks, service), stop, rounds.PAUSE_S)
    repeat("Delivering notices", partial(deliver_due, service, stop), stop, settings.tick_s)
    repeat("Pruning", partial(prune_old_artifacts, service), stop, 3600, after_s=60)
    if settings.schedules:
        repeat("Tending the schedules", partial(tend_schedules, service), stop, settings.tick_s)
    repeat("Setting room aside", service.room.keep_reserve, stop, 3600)
    repeat("Probing the database's disk", service.room.probe, stop, settings.tick_s)
    if settings.broker_url:
        dispatcher = dispatch.Dispatcher(service, settings.broker_url.get_secret_value())
        repeat("Filling Celery's queues", dispatcher.tick, stop, dispatch.PAUSE_S)
    try:
        yield
    finally:
        stop.set()
