"""Workers announce themselves, and count as online while they keep doing so."""

from collections.abc import Collection, Sequence

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from ...jobs.api.answers import Worker
from ...jobs.api.protocol import PROTOCOL, Presence, WorkerInfo
from ...jobs.stages.outcomes import METHOD
from ...jobs.stages.state import RUNNING
from ..access.tokens import Caller
from ..database.connection import now, serialise
from ..database.tables import TaskRow, WorkerRow, moment
from ..errors import ConflictError, ForbiddenError, existing
from ..settings import Settings
from .health import problem_of


def check_compatible(info: WorkerInfo) -> None:
    if (info.protocol, info.method) != (PROTOCOL, METHOD):
        raise ConflictError(
            f"This worker has protocol {info.protocol} and method {info.method}, and the service has protocol "
            f"{PROTOCOL} and method {METHOD}, so their figures would not compare. Install the same montbench on both."
        )


def check_owner(caller: Caller, token: str | None, what: str) -> None:
    """Refuses a worker's token that acts for another's worker. `token` is unknown for one from an earlier release."""
    if token not in (None, caller.name) and caller.role != "admin":
        raise ForbiddenError(f"{what} belongs to another token than {caller.name}.")


def announce(session: Session, caller: Caller, worker_id: str, info: WorkerInfo, settings: Settings) -> Presence:
    check_compatible(info)
    serialise(session, f"worker {worker_id}")
    worker = session.get(WorkerRow, worker_id) or WorkerRow(id=worker_id, draining=False, signed_off=False)
    check_owner(caller, worker.token, f"The worker {worker_id}")
    worker.token = worker.token or caller.name
    worker.info, worker.last_seen = info.model_dump(), now(session)
    session.add(worker)
    return Presence(drain=worker.draining, lease_s=settings.lease_s)


def find_worker(session: Session, worker_id: str) -> WorkerRow:
    return existing(session.get(WorkerRow, worker_id), f"worker {worker_id}")


def present_workers(session: Session, settings: Settings) -> Sequence[WorkerRow]:
    """Those that ask for new work, whether or not they are failing."""
    lately = WorkerRow.last_seen > now(session) - settings.lease_s
    return session.scalars(select(WorkerRow).where(lately, ~WorkerRow.draining, ~WorkerRow.signed_off)).all()


def online_workers(session: Session, settings: Settings, but: Collection[str] = ()) -> list[WorkerInfo]:
    """The workers that would get new work, apart from those with these ids."""
    rows = (row for row in present_workers(session, settings) if row.id not in but and not problem_of(row))
    return [WorkerInfo.model_validate(row.info) for row in rows]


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
        if row.draining:
            return "draining"
        return "failing" if problem_of(row) else "online"

    def view(row: WorkerRow) -> Worker:
        own = {"id": row.id, "token": row.token, "faults": row.faults, "last_seen": moment(row.last_seen)}
        state = {"status": status(row), "problem": problem_of(row), "running": running.get(row.id, 0)}
        return Worker.model_validate(row.info | own | state)

    return list(map(view, rows))
