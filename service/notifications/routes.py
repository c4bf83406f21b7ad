"""Webhooks and e-mail."""

from fastapi import APIRouter, Request
from sqlalchemy import select

from ...jobs.api.answers import Page
from ...jobs.api.notices import Channel, Delivery
from ...jobs.basics.names import Word
from ..access import audit
from ..access.roles import ADMIN
from ..bodies import DocumentRoute
from ..context import ServiceDep
from ..database.connection import now
from ..paging import PagingDep
from . import channels, delivery, outbox
from .tables import ChannelRow, DeliveryRow

router = APIRouter(tags=["notifications"], dependencies=[ADMIN], route_class=DocumentRoute)


@router.post("/channels", status_code=201)
def create_channel(service: ServiceDep, request: Request, wanted: channels.ChannelRequest) -> Channel:
    """The key that signs a webhook's notices is in this answer and in no other."""
    audit.about(request, wanted.name)
    with service.database.write() as session:
        return channels.create(session, wanted)


@router.get("/channels")
def list_channels(service: ServiceDep, paging: PagingDep) -> Page[Channel]:
    """Every channel, without its secrets."""
    with service.database.read() as session:
        rows = session.scalars(select(ChannelRow).order_by(ChannelRow.name))
        return paging.of([channels.channel_view(row) for row in rows])


@router.delete("/channels/{name}", status_code=204)
def delete_channel(service: ServiceDep, name: Word) -> None:
    """Notices that it has not had yet are dropped."""
    with service.database.write() as session:
        session.delete(channels.find(session, name))


@router.post("/channels/{name}/test")
def test_channel(service: ServiceDep, name: Word) -> Delivery:
    """Sends a notice now, once, and says how that went."""
    with service.database.write() as session:
        channel = channels.find(session, name)
        notice = outbox.enqueue(session, channel, "test", "A test", [f"The channel {name} works."], {})
        notice.attempts, notice.due_at = 1, now(session) + delivery.CLAIM_S
    return channels.delivery_view(delivery.attempt(service, channel, notice, most=1))


@router.get("/channels/{name}/deliveries")
def list_deliveries(service: ServiceDep, name: Word, paging: PagingDep) -> Page[Delivery]:
    """The notices of the last 90 days, the newest first."""
    with service.database.read() as session:
        query = select(DeliveryRow).where(DeliveryRow.channel == channels.find(session, name).name)
        rows, cursor = paging.rows(session, query, DeliveryRow.serial)
        return Page(items=[channels.delivery_view(row) for row in rows], next=cursor)
