"""Workers announce themselves, and count as online while they keep doing so."""

from collections.abc import Sequence

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from ...jobs.api.answers import Worker
from ...jobs.api.protocol import PROTOCOL, Presence, WorkerInfo
from ...jobs.stages.outcomes import METHOD
from ...jobs.stages.state import RUNNING
from ..database.connection import now, serialise
from ..database.tables import TaskRow, WorkerRow, moment
from ..errors import ConflictError, existing
from ..settings import Settings


def check_compatible(info: WorkerInfo) -> None:
    if (info.protocol, info.method) != (PROTOCOL, METHOD):
        raise ConflictError(
            f"This worker has protocol {info.protocol} and method {info.method}, and the service has protocol "
            f"{PROTOCOL} and method {METHOD}, so their figures would not compare. Install the same montbench on both."
        )


def announce(session: Session, worker_id: str, info: WorkerInfo, settings: Settings) -> Presence:
    check_compatible(info)
    serialise(session, f"worker {worker_id}")
    worker = session.get(WorkerRow, worker_id) or WorkerRow(id=worker_id, draining=False, signed_off=False)
    worker.info, worker.last_seen = info.model_dump(), now(session)
    session.add(worker)
    return Presence(drain=worker.draining, lease_s=settings.lease_s)


def find_worker(session: Session, worker_id: str) -> WorkerRow:
    return existing(session.get(WorkerRow, worker_id), f"worker {worker_id}")


def online_workers(session: Session, settings: Settings) -> list[WorkerInfo]:
    """The workers that would take new work."""
    query = select(WorkerRow.info).where(
        WorkerRow.last_seen > now(session) - settings.lease_s, ~WorkerRow.draining, ~WorkerRow.signed_off
    )
    return [WorkerInfo.model_validate(info) for info in session.scalars(query)]


def listed_workers(session: Session, settings: Settings) -> list[Worker]:
    """All workers but those that signed off. One that vanished stays, as offline, so that it is missed."""
    rows = session.scalars(select(WorkerRow).where(~WorkerRow.signed_off)).all()
    return sorted(worker_views(session, rows, settings), key=lambda worker: (worker.name, worker.id))


def worker_views(session: Session, rows: Sequence[WorkerRow], settings: Settings) -> list[Worker]:
    busy = select(TaskRow.worker_id, func.count()).where(TaskRow.due_at.is_not(None), TaskRow.status == RUNNING)
    running = dict(session.execute(busy.group_by(TaskRow.worker_id)).all())

    def status(row: WorkerRow) -> str:
        if row.signed_off or row.last_seen <= now(session) - settings.lease_s:
            return "offline"
        return "draining" if row.draining else "online"

    return [
        Worker(
            **row.info, id=row.id, status=status(row), running=running.get(row.id, 0), last_seen=moment(row.last_seen)
        )
        for row in rows
    ]
