"""Queues a notice for every channel that wants it."""

import json
import unicodedata
from typing import Any
from uuid import uuid4

from pydantic_core import to_jsonable_python
from sqlalchemy import select
from sqlalchemy.orm import Session

from ...jobs.api.notices import PENDING
from ..database.connection import now
from .tables import ChannelRow, DeliveryRow

_LONGEST_SUBJECT = 200
# Control characters, line and paragraph separators, and halves of surrogate pairs.
_NOT_TEXT = ("Cc", "Zl", "Zp", "Cs")


def notify(session: Session, event: str, subject: str, lines: list[str], data: dict[str, Any]) -> None:
    """Queues a notice of plain text in the caller's transaction, and so exactly when its cause is stored."""
    # The lock keeps a channel from being removed under us, which would fail the caller's transaction.
    channels = session.scalars(select(ChannelRow).with_for_update(read=True, key_share=True)).all()
    for channel in channels:
        if not channel.events or event in channel.events:
            enqueue(session, channel, event, subject, lines, data)


def enqueue(
    session: Session, channel: ChannelRow, event: str, subject: str, lines: list[str], data: dict[str, Any]
) -> DeliveryRow:
    row = DeliveryRow(
        id=uuid4().hex,
        channel=channel.name,
        event=event,
        subject=one_line(subject)[:_LONGEST_SUBJECT],
        lines=[one_line(part) for line in lines for part in line.splitlines() or [""]],
        # JSON has neither NaN nor infinity.
        data=json.loads(json.dumps(data, default=to_jsonable_python), parse_constant=lambda _: None),
        recipients=channel.recipients,
        status=PENDING,
        attempts=0,
        due_at=now(session),
        created_at=now(session),
    )
    session.add(row)
    return row


def one_line(text: str) -> str:
    return "".join(" " if unicodedata.category(character) in _NOT_TEXT else character for character in text)
