"""Health and Prometheus metrics."""

from fastapi import APIRouter, Response
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from pydantic import BaseModel, Field

from ..access.roles import READ
from ..context import ServiceDep
from ..database.migrate import check_known, revision_of
from .metrics import QueueCollector

router = APIRouter(tags=["operations"])


class Health(BaseModel):
    status: str = Field(description="`ok`, or `degraded` while the broker is unreachable: work then starts late.")
    database: str = Field(examples=["postgresql"])
    broker: str = Field(description="`none`, `ok` or `unreachable`.")


@router.get("/healthz")
def check_health(service: ServiceDep) -> Health:
    """Needs no token. 503 means that the database is down or too new, and 507 that the disk is full."""
    with service.database.read() as session:
        check_known(revision_of(session))
    service.check_disk()
    broker = "none"
    if service.settings.broker_url:
        broker = "ok" if service.wakeups.broker_reachable else "unreachable"
    status = "degraded" if broker == "unreachable" else "ok"
    return Health(status=status, database=service.database.engine.dialect.name, broker=broker)


@router.get("/metrics", dependencies=[READ], response_class=Response, responses={200: {"content": {"text/plain": {}}}})
def get_metrics(service: ServiceDep) -> Response:
    """In Prometheus's text format. They are read from the database, so every API process gives the same."""
    return Response(generate_latest(QueueCollector(service)), media_type=CONTENT_TYPE_LATEST)
