"""Holds each token to its limits."""

from sqlalchemy import ColumnElement, column, func, select, table
from sqlalchemy.orm import Session

from ..database.connection import now
from ..database.tables import JobRow, SourceRow
from ..errors import ForbiddenError, QuotaError
from .tokens import limits_of

# A schedule submits under its own name, and its jobs count for the token that made it.
SCHEDULE = "schedule:"
_SCHEDULES = table("schedules", column("name"), column("created_by"))
_DAY_S = 86_400


def check_quota(session: Session, token: str, priority: int, jobs: int, new: bool = True) -> None:
    """Refuses these jobs if they would pass a limit. Those that are not `new` are being retried."""
    limits = limits_of(session, token)
    if limits.top_priority is not None and priority > limits.top_priority:
        raise ForbiddenError(
            f"The priority is {priority}, and the token {token} may use at most {limits.top_priority}."
        )
    if limits.max_unfinished is not None:
        _check_count(session, token, jobs, limits.max_unfinished, JobRow.finished_at.is_(None), "unfinished jobs")
    if limits.max_per_day is not None and new:
        lately = JobRow.created_at > now(session) - _DAY_S
        _check_count(session, token, jobs, limits.max_per_day, lately, "jobs from the last 24 hours")


def check_upload(session: Session, token: str, size: int) -> None:
    if (most_mb := limits_of(session, token).max_upload_mb) is None:
        return
    used = session.scalar(select(func.sum(func.length(SourceRow.content))).where(SourceRow.uploader == token)) or 0
    if used + size > most_mb * 2**20:
        raise QuotaError(
            f"The token {token} may have {most_mb} MB of uploads. It has {used / 2**20:.1f} MB, and this file has "
            f"{size / 2**20:.1f} MB. An operator can drop unused ones with `montbench prune --uploads`."
        )


def _check_count(session: Session, token: str, more: int, most: int, which: ColumnElement[bool], what: str) -> None:
    schedules = session.scalars(select(_SCHEDULES.c.name).where(_SCHEDULES.c.created_by == token))
    own = JobRow.submitter.in_([token, *(SCHEDULE + name for name in schedules)])
    count = session.execute(select(func.count()).select_from(JobRow).where(own, which)).scalar_one()
    if count + more > most:
        raise QuotaError(f"The token {token} may have {most} {what}. It has {count}, and this would add {more}.")
