"""Fair shares. Jobs of one priority are claimed by turn, and each submitter's jobs take one turn after another.

A newcomer's turns start at the one being served now, so they alternate with a long sweep and do not wait behind it.
"""

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from ...jobs.stages.state import RUNNING
from ..database.tables import JobRow, TaskRow


def next_turn(session: Session, submitter: str, priority: int) -> int:
    own = select(func.max(JobRow.turn)).where(
        JobRow.finished_at.is_(None), JobRow.submitter == submitter, JobRow.priority == priority
    )
    return max(_current_turn(session, priority), session.scalar(own) or 0) + 1


def _current_turn(session: Session, priority: int) -> int:
    running = select(func.min(TaskRow.turn)).where(
        TaskRow.due_at.is_not(None), TaskRow.status == RUNNING, TaskRow.rank == -priority
    )
    latest = (
        select(JobRow.turn)
        .where(JobRow.started_at.is_not(None), JobRow.priority == priority)
        .order_by(JobRow.started_at.desc())
        .limit(1)
    )
    return session.scalar(running) or session.scalar(latest) or 0
