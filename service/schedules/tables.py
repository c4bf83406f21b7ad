"""The schedules, and what each slot came to."""

from sqlalchemy import ForeignKey, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from ...jobs.stages.state import Document
from ..database.tables import Base


class ScheduleRow(Base):
    __tablename__ = "schedules"

    name: Mapped[str] = mapped_column(primary_key=True)
    cron: Mapped[str]
    timezone: Mapped[str]
    # One of the two. A suite is read at each slot, so that it follows upgrades.
    suite: Mapped[str | None]
    sweep: Mapped[Document | None]
    branch: Mapped[str | None]
    start_within_minutes: Mapped[int]
    created_by: Mapped[str]
    created_at: Mapped[float]
    # The token that last replaced it. Its runs count for that token's limits, or else for its maker's.
    changed_by: Mapped[str | None]

    # New after every change and every slot. Jobs that were prepared under another stamp are thrown away.
    stamp: Mapped[str]
    # The first slot that has not fired, or null while paused.
    next_at: Mapped[float | None]
    # When that was worked out. If this is in the future, the clock has been set back.
    planned_at: Mapped[float]
    # While that slot cannot be submitted: why not, since when, and when it was last tried.
    problem: Mapped[str | None]
    failing_since: Mapped[float | None]
    tried_at: Mapped[float | None]


class RunRow(Base):
    __tablename__ = "schedule_runs"
    # Whatever the clock and the schedulers do, a slot cannot fire twice.
    __table_args__ = (UniqueConstraint("schedule", "slot"),)

    serial: Mapped[int] = mapped_column(primary_key=True)
    schedule: Mapped[str] = mapped_column(ForeignKey("schedules.name", ondelete="CASCADE"))
    # Null for a run that someone asked for.
    slot: Mapped[float | None]
    # Either its sweep, or why there is none.
    sweep_id: Mapped[str | None] = mapped_column(ForeignKey("sweeps.id"))
    problem: Mapped[str | None]
    commit: Mapped[str | None]
    created_at: Mapped[float]
    # True until its end has been seen, and reported if it failed.
    followed: Mapped[bool] = mapped_column(index=True)
    stall_reported: Mapped[bool]
