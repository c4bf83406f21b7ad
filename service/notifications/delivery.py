"""Empties the outbox. Every API process runs this; a notice is sent at least once, and seldom twice."""

import logging
import threading

from sqlalchemy import select

from ...jobs.api.notices import DELIVERED, GIVEN_UP, PENDING
from ..context import Service
from ..database.connection import now
from .sending import TIMEOUT_S, NotDeliveredError, send
from .tables import ChannelRow, DeliveryRow

_log = logging.getLogger(__name__)

# With pauses that double from 30 s, the last comes after 17 hours.
MOST_ATTEMPTS = 12
CLAIM_S = 20 * TIMEOUT_S


def deliver_due(service: Service, stop: threading.Event) -> None:
    with service.database.read() as session:
        due = session.scalars(select(DeliveryRow.serial).where(DeliveryRow.due_at <= now(session))).all()
    for serial in sorted(due):
        if stop.is_set():
            return
        with service.database.write() as session:
            notice = session.get(DeliveryRow, serial, with_for_update=True)
            if notice is None or notice.due_at is None or notice.due_at > now(session):
                continue
            notice.attempts, notice.due_at = notice.attempts + 1, now(session) + CLAIM_S
            channel = session.get_one(ChannelRow, notice.channel)
        attempt(service, channel, notice)


def attempt(service: Service, channel: ChannelRow, claimed: DeliveryRow, most: int = MOST_ATTEMPTS) -> DeliveryRow:
    fault = None
    try:
        send(channel, claimed)
    except NotDeliveredError as error:
        fault = error
        _log.warning("A notice was not delivered.", extra={"channel": channel.name, "reason": str(error)})
    with service.database.write() as session:
        notice = session.get(DeliveryRow, claimed.serial, with_for_update=True)
        if notice is None or notice.status != PENDING or (fault and notice.attempts != claimed.attempts):
            return notice or claimed
        notice.error = fault and str(fault)
        if fault and notice.attempts < most:
            notice.recipients = fault.recipients or notice.recipients
            notice.due_at = now(session) + service.settings.retry_s * 2 ** (notice.attempts - 1)
        else:
            notice.status, notice.due_at, notice.finished_at = GIVEN_UP if fault else DELIVERED, None, now(session)
        return notice
