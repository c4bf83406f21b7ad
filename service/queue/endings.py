"""The ways in which an attempt ends without figures: it is handed back, or meets a fault of infrastructure."""

import logging

from sqlalchemy.orm import Session

from ...jobs.stages.outcomes import Failure
from ...jobs.stages.routes import Route
from ...jobs.stages.state import FAILED, QUEUED, SUCCEEDED
from ..database.connection import now, serialise
from ..database.logs import log_row, storable
from ..database.tables import DELAYED, TaskRow, WorkerRow
from ..fleet import health
from ..fleet.registry import online_workers
from ..settings import Settings
from .leases import others_can_take
from .pipeline import advance, store_routes
from .routing import why_unserved

_log = logging.getLogger(__name__)


def close(session: Session, task: TaskRow, failure: Failure | None) -> None:
    task.status, task.failure = (FAILED, failure.model_dump()) if failure else (SUCCEEDED, None)
    task.finished_at, task.due_at, task.claim_key = now(session), None, None
    _log.info(task.status, extra={"job": task.job.id, "stage": task.name, "attempt": task.attempt})
    # Reading the whole fleet for each task would be dear. The next claim looks in the cache for its own worker.
    advance(session, [task.job], [])


def requeue(session: Session, task: TaskRow, note: str, delay_s: float = 0) -> None:
    session.add(log_row(task, f"\n[montbench] {note}\n"))
    task.claim_key = None
    if delay_s:
        task.status, task.due_at, task.note = DELAYED, now(session) + delay_s, storable(note)
    else:
        task.status, task.due_at = QUEUED, None


def fault(session: Session, task: TaskRow, failure: Failure, settings: Settings, reported: bool) -> None:
    """The task runs again after a pause that doubles, a bounded number of times, unless its worker takes the blame.

    A fault is `reported` by a worker that goes on, and is otherwise a lease that has run out.
    """
    _log.warning("fault", extra={"job": task.job.id, "stage": task.name, "reason": failure.message})
    route = Route.model_validate(task.route.demands)
    # Boards have a record of their own, and a task that outgrows a limit says nothing of its worker.
    if reported and not (task.board_key or failure.details.keys() & {"memory_mb", "disk_mb"}):
        route = route.but(failed_on=sorted({*route.failed_on, task.worker_id or ""}))
        if _blames_worker(session, task, route, failure, settings):
            _set_route(session, task, route)
            requeue(session, task, f"Trying another worker after a fault on {task.worker_name}: {failure.message}")
            return
    else:
        health.count_fault(session, task.worker_id, failure.message)
    task.faults += 1
    if task.faults >= settings.max_faults:
        gave_up = f"{failure.message} Gave up after {task.faults} faults."
        close(session, task, failure.model_copy(update={"message": gave_up}))
    elif next_route := _next_route(session, task, route, failure, settings):
        _set_route(session, task, next_route)
        pause_s = settings.lease_s / 30 * 2**task.faults
        requeue(session, task, f"Trying again after a fault: {failure.message}", pause_s)
    else:
        close(session, task, failure)


def _blames_worker(session: Session, task: TaskRow, route: Route, failure: Failure, settings: Settings) -> bool:
    """Whether the fault is held against the worker, and so costs the task nothing."""
    # Two faults at once would lock the same workers in different orders.
    serialise(session, "faults")
    health.count_fault(session, task.worker_id, failure.message)
    worker = session.get(WorkerRow, task.worker_id)
    untried = len(route.failed_on) <= settings.max_faults and others_can_take(session, settings, route)
    first_time = task.worker_id not in task.route.demands.get("failed_on", ())
    if worker and (untried or (first_time and health.is_failing(worker))):
        health.blame(session, worker, settings.lease_s)
        return True
    health.clear(session, route.failed_on)
    return False


def _next_route(session: Session, task: TaskRow, route: Route, failure: Failure, settings: Settings) -> Route | None:
    """None if another try cannot help. After running out of memory, it can only on a worker with more."""
    if task.board_key and route.board:
        tried = tuple(sorted({*route.board.tried, task.board_key}))
        route = route.but(board=route.board.model_copy(update={"tried": tried}))
    if isinstance(memory_mb := failure.details.get("memory_mb"), int):
        route = route.but(above_memory_mb=memory_mb)
        return None if why_unserved(route, online_workers(session, settings)) else route
    return None if "disk_mb" in failure.details else route


def _set_route(session: Session, task: TaskRow, route: Route) -> None:
    store_routes(session, [route])
    task.route_key = route.key
