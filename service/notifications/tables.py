"""The channels, and the outbox."""

from typing import Any

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from ...jobs.stages.state import Document
from ..database.tables import Base


class ChannelRow(Base):
    __tablename__ = "channels"

    name: Mapped[str] = mapped_column(primary_key=True)
    kind: Mapped[str]
    # Both are needed as they are, to send. Neither is ever shown or logged.
    url: Mapped[str]
    secret: Mapped[str | None]
    events: Mapped[list[Any]]
    sender: Mapped[str | None]
    recipients: Mapped[list[Any]]
    created_at: Mapped[float]


class DeliveryRow(Base):
    """One notice for one channel."""

    __tablename__ = "deliveries"

    serial: Mapped[int] = mapped_column(primary_key=True)
    id: Mapped[str] = mapped_column(unique=True)
    channel: Mapped[str] = mapped_column(ForeignKey("channels.name", ondelete="CASCADE"), index=True)
    event: Mapped[str]
    subject: Mapped[str]
    lines: Mapped[list[Any]]
    data: Mapped[Document]
    # Those of a mail's recipients who do not have it yet.
    recipients: Mapped[list[Any]]

    status: Mapped[str]
    # Raised by each claim, so that a process whose claim has run out cannot record a failure.
    attempts: Mapped[int]
    # When a pending notice is tried next, which during an attempt is when the claim runs out.
    due_at: Mapped[float | None] = mapped_column(index=True)
    error: Mapped[str | None]
    created_at: Mapped[float]
    finished_at: Mapped[float | None]
