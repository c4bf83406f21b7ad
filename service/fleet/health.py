"""Tells a worker that keeps failing from a task that does.

A fault is held against the worker while another worker could still try the task. Once every worker has failed a task,
the task is to blame, and they are all cleared. So a bad design cannot take the fleet out of service.
"""

import logging
from collections.abc import Collection

from sqlalchemy import bindparam, update
from sqlalchemy.orm import Session

from ..database.connection import now
from ..database.logs import storable
from ..database.tables import WorkerRow

_log = logging.getLogger(__name__)

FAULTS_IN_A_ROW = 3
LONGEST_REST_LEASES = 16

_CLEAR = (
    update(WorkerRow)
    .where(WorkerRow.id == bindparam("worker"), WorkerRow.faults_in_a_row > 0)
    .values(faults_in_a_row=0, resting_until=None)
)


def is_failing(worker: WorkerRow) -> bool:
    return worker.faults_in_a_row >= FAULTS_IN_A_ROW


def problem_of(worker: WorkerRow) -> str | None:
    """Why it gets no work: what it says itself, or else its record."""
    if own := worker.info.get("problem"):
        return own
    return f"{worker.faults_in_a_row} faults in a row; the last: {worker.last_fault}" if is_failing(worker) else None


def count_fault(session: Session, worker_id: str | None, message: str) -> None:
    counted = {"faults": WorkerRow.faults + 1, "last_fault": storable(message)[:800]}
    session.execute(update(WorkerRow).where(WorkerRow.id == worker_id).values(**counted))


def blame(session: Session, worker: WorkerRow, lease_s: float) -> None:
    """With too many faults in a row it rests, each time for twice as long, and then gets one task to prove itself."""
    worker.faults_in_a_row += 1
    if is_failing(worker):
        leases = min(2 ** (worker.faults_in_a_row - FAULTS_IN_A_ROW), LONGEST_REST_LEASES)
        worker.resting_until = now(session) + leases * lease_s
        _log.warning("worker failing", extra={"worker": worker.info["name"], "reason": worker.last_fault})


def clear(session: Session, worker_ids: Collection[str]) -> None:
    if worker_ids:
        session.connection().execute(_CLEAR, [{"worker": worker_id} for worker_id in sorted(worker_ids)])
