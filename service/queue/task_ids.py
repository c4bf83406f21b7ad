"""Keeps SQLite from giving a deleted task's id to a new one, which a late report would then be taken for."""

from itertools import count, repeat

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from ..database.connection import on_sqlite
from ..database.tables import IdentityRow, TaskRow

_HIGHEST = select(func.coalesce(func.max(TaskRow.id), 0))
_SPENT = select(IdentityRow.last_deleted_task).where(IdentityRow.last_deleted_task > _HIGHEST.scalar_subquery())


def retire_ids(session: Session) -> None:
    """To be called before tasks are deleted."""
    if on_sqlite(session):
        own = session.scalars(select(IdentityRow)).one()
        own.last_deleted_task = max(own.last_deleted_task or 0, session.scalars(_HIGHEST).one())


def unused_id(session: Session) -> int | None:
    """The id for a new task, or None where the database's own choice is safe."""
    if "task ids" not in session.info:
        spent = session.connection().scalar(_SPENT) if on_sqlite(session) else None
        session.info["task ids"] = count(spent + 1) if spent else repeat(None)
    return next(session.info["task ids"])
