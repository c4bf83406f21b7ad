"""Holds each token to its limits."""

from sqlalchemy import Select, delete, func, select
from sqlalchemy.orm import Session

from ..database.connection import now
from ..database.tables import ChargeRow, JobRow, SourceRow
from ..errors import ForbiddenError, QuotaError
from .tokens import limits_of

_DAY_S = 86_400


def check_quota(session: Session, token: str, priority: int, jobs: int, new: bool = True, stored: int = 0) -> None:
    """Refuses these jobs if they would pass a limit. Those that are not `new` are being retried.

    Of an import's jobs, `stored` are in the database by now, and so are counted as unfinished already.
    """
    limits = limits_of(session, token)
    if limits.top_priority is not None and priority > limits.top_priority:
        raise ForbiddenError(
            f"The priority is {priority}, and the token {token} may use at most {limits.top_priority}."
        )
    if limits.max_unfinished is not None:
        own = func.coalesce(JobRow.charged_to, JobRow.submitter) == token
        unfinished = select(func.count()).where(own, JobRow.finished_at.is_(None))
        _check_count(session, token, jobs - stored, limits.max_unfinished, unfinished, "unfinished jobs")
    if limits.max_per_day is not None and new:
        lately = select(func.sum(ChargeRow.jobs)).where(ChargeRow.token == token, ChargeRow.at > now(session) - _DAY_S)
        _check_count(session, token, jobs, limits.max_per_day, lately, "jobs from the last 24 hours")


def charge(session: Session, token: str, jobs: int) -> None:
    """Counts new jobs against the token's daily limit, if it has one."""
    if limits_of(session, token).max_per_day is not None:
        session.execute(delete(ChargeRow).where(ChargeRow.token == token, ChargeRow.at <= now(session) - _DAY_S))
        session.add(ChargeRow(token=token, at=now(session), jobs=jobs))


def check_upload(session: Session, token: str, size: int) -> None:
    if (most_mb := limits_of(session, token).max_upload_mb) is None:
        return
    used = session.scalar(select(func.sum(func.length(SourceRow.content))).where(SourceRow.uploader == token)) or 0
    if used + size > most_mb * 2**20:
        raise QuotaError(
            f"The token {token} may have {most_mb} MB of uploads. It has {used / 2**20:.1f} MB, and this would add "
            f"{size / 2**20:.1f} MB. An operator can drop unused ones with `montbench prune --uploads`."
        )


def _check_count(session: Session, token: str, more: int, most: int, counted: Select[int], what: str) -> None:
    count = session.scalar(counted) or 0
    if count + more > most:
        raise QuotaError(f"The token {token} may have {most} {what}. It has {count}, and this would add {more}.")
