"""Health and Prometheus metrics."""

import asyncio

from fastapi import APIRouter, Request, Response
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from pydantic import BaseModel, Field

from ..access.roles import READ
from ..context import Service, ServiceDep
from ..database.migrate import check_known, revision_of
from .metrics import QueueCollector

router = APIRouter(tags=["operations"])


class Health(BaseModel):
    status: str = Field(
        description="`ok`, or `degraded` while the broker is unreachable: Celery's workers then get no work."
    )
    database: str = Field(examples=["postgresql"])
    broker: str = Field(description="`none`, `ok` or `unreachable`.")


@router.get("/healthz")
async def check_health(service: ServiceDep) -> Health:
    """Needs no token. 503 means that the database or the store is down or wrong, and 507 that a disk is full."""
    # Not in the routes' threads, which may all be busy.
    return await asyncio.to_thread(_health, service)


def _health(service: Service) -> Health:
    with service.database.read() as session:
        check_known(revision_of(session))
    service.binding.confirm()
    service.check_disk()
    broker = "none"
    if service.settings.broker_url:
        broker = "ok" if service.wakeups.broker_reachable else "unreachable"
    status = "degraded" if broker == "unreachable" else "ok"
    return Health(status=status, database=service.database.engine.dialect.name, broker=broker)


@router.get("/metrics", dependencies=[READ], response_class=Response, responses={200: {"content": {"text/plain": {}}}})
def get_metrics(service: ServiceDep, request: Request) -> Response:
    """In Prometheus's text format. Those of requests are this process's own, and the others the whole site's."""
    text = generate_latest(QueueCollector(service)) + generate_latest(request.app.state.traffic.registry)
    return Response(text, media_type=CONTENT_TYPE_LATEST)
