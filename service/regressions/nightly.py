"""Has the sweep of a schedule judged against its own branch's history."""

from typing import Any

from sqlalchemy.orm import Session

from ...jobs.stages.state import RUNNING
from ..database.connection import now
from ..submissions.intake import new_id
from .tables import CheckRow


def watch(session: Session, sweep_id: str, schedule: str) -> None:
    """In the transaction that stores the sweep, after it. Each new regression is then stored and notified once."""
    add_check(session, sweep_id, schedule=schedule)


def add_check(session: Session, sweep_id: str, **fields: Any) -> CheckRow:
    empty = {"bases": {}, "commits": [], "rules": {}, "budgets": {}, "added_sweeps": [], "asked": {}}
    row = CheckRow(id=new_id(), status=RUNNING, sweep_id=sweep_id, created_at=now(session), **empty | fields)
    session.add(row)
    return row
