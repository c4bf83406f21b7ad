"""What a worker writes while it holds a task. The attempt number fences every write, so work is recorded once."""

import logging

from sqlalchemy import select
from sqlalchemy.orm import Session

from ...jobs.api.protocol import Heartbeat, Outcome
from ...jobs.basics.problems import invalid
from ...jobs.stages.check import CHECK
from ...jobs.stages.outcomes import Failure, Figures
from ...jobs.stages.registry import STAGES
from ...jobs.stages.routes import Route
from ...jobs.stages.state import FAILED, QUEUED, RUNNING, SUCCEEDED
from ..context import Service
from ..database.connection import now
from ..database.tables import DELAYED, ArtifactRow, JobRow, LogRow, RouteRow, TaskRow
from ..errors import ConflictError, existing
from ..fleet import board_leases
from ..fleet.registry import online_workers
from ..settings import Settings
from .orders import cache_key, is_cached, order_for
from .pipeline import advance, store_routes
from .routing import why_unserved

_log = logging.getLogger(__name__)

# These follow from the inputs. Any other failure may not happen again, so it is never cached.
_CACHED_FAILURES = ("wrong_result", "does_not_fit", "source")


def lock_task(session: Session, task_id: int) -> TaskRow:
    owner = select(TaskRow.job_serial).where(TaskRow.id == task_id).scalar_subquery()
    job = session.scalar(select(JobRow).where(JobRow.serial == owner).with_for_update(key_share=True))
    return next(task for task in existing(job, f"task {task_id}").tasks if task.id == task_id)


def heartbeat(service: Service, task_id: int, beat: Heartbeat) -> None:
    with service.database.write() as session:
        task = lock_task(session, task_id)
        _check_held(task, beat.attempt)
        task.due_at = now(session) + service.settings.lease_s
        _append_log(session, task, beat, service.settings)


def finish(service: Service, task_id: int, outcome: Outcome) -> None:
    with service.database.write() as session:
        task = lock_task(session, task_id)
        if task.attempt == outcome.attempt and task.status in (SUCCEEDED, FAILED):
            return
        _check_held(task, outcome.attempt)
        _check_outcome(task, outcome)
        _append_log(session, task, outcome, service.settings)
        if task.board_key and (outcome.figures or outcome.failure):
            board_leases.note_outcome(session, task, outcome.failure)
        if outcome.licence_busy:
            _requeue(session, task, "Waiting for a licence.", service.settings.licence_wait_s)
        elif outcome.failure and outcome.failure.kind == "infrastructure" and not _is_self_test(task):
            fault(session, task, outcome.failure, service.settings)
        elif outcome.figures or outcome.failure:
            _record(session, service, task, outcome)
        else:
            _requeue(session, task, "The worker stopped, and handed the task back.", 0)
    service.wakeups.ring()


def fault(session: Session, task: TaskRow, failure: Failure, settings: Settings) -> None:
    """A fault of infrastructure: the task runs again after a pause that doubles, a bounded number of times."""
    task.faults += 1
    _log.warning("fault", extra={"job": task.job.id, "stage": task.name, "reason": failure.message})
    if task.faults >= settings.max_faults:
        failure = failure.model_copy(update={"message": f"{failure.message} Gave up after {task.faults} faults."})
    elif _reroute_for_memory(session, task, failure, settings):
        _prefer_another_board(session, task)
        pause_s = settings.lease_s / 30 * 2**task.faults
        _requeue(session, task, f"Trying again after a fault: {failure.message}", pause_s)
        return
    _close(session, task, failure)


def _reroute_for_memory(session: Session, task: TaskRow, failure: Failure, settings: Settings) -> bool:
    """Whether another try can help. After running out of memory, it can only on a worker with more."""
    memory_mb = failure.details.get("memory_mb")
    if not isinstance(memory_mb, int):
        return True
    route = Route.model_validate(task.route.demands).but(above_memory_mb=memory_mb)
    if why_unserved(route, online_workers(session, settings)):
        return False
    _set_route(session, task, route)
    return True


def _prefer_another_board(session: Session, task: TaskRow) -> None:
    route = Route.model_validate(session.get_one(RouteRow, task.route_key).demands)
    if task.board_key and route.board:
        tried = tuple(sorted({*route.board.tried, task.board_key}))
        _set_route(session, task, route.but(board=route.board.model_copy(update={"tried": tried})))


def _set_route(session: Session, task: TaskRow, route: Route) -> None:
    store_routes(session, [route])
    task.route_key = route.key


def _is_self_test(task: TaskRow) -> bool:
    """Whether this is a board's self-test. That asks if the board works now, so one fault is its answer."""
    return task.stage == CHECK.name and task.job.tested_board is not None


def _check_held(task: TaskRow, attempt: int) -> None:
    if task.status != RUNNING or task.attempt != attempt:
        raise ConflictError(
            f"Attempt {attempt} no longer holds task {task.id}: it is {task.status}. Stop working on it."
        )


def _check_outcome(task: TaskRow, outcome: Outcome) -> None:
    if outcome.figures is None:
        return
    stage = STAGES[task.stage]
    if outcome.failure or not isinstance(outcome.figures, stage.figures):
        given = dict(outcome.figures)["stage"]
        raise invalid("figures", given, "is not allowed", f"those of {task.stage}, and no failure")
    for name in (*stage.products(task.job.state), *outcome.products):
        if name not in outcome.artifacts or name not in outcome.products:
            raise invalid("artifacts", name, "is missing, and a later stage needs it")


def store_figures(task: TaskRow, figures: Figures) -> None:
    fields = figures.model_dump(mode="json")
    task.critical_path, task.modules = fields.pop("critical_path", None), fields.pop("modules", None)
    task.figures = fields


def _record(session: Session, service: Service, task: TaskRow, outcome: Outcome) -> None:
    for name, digest in outcome.artifacts.items():
        if (size := service.blobs.size(digest)) is None:
            raise invalid(f"artifacts.{name}", digest, "has not been uploaded")
        session.add(ArtifactRow(task_id=task.id, name=name, digest=digest, size=size))
    if outcome.figures:
        store_figures(task, outcome.figures)
        task.products = {name: outcome.artifacts[name] for name in outcome.products} or None
    task.commands, task.seconds = outcome.commands, outcome.seconds
    repeatable = outcome.failure is None or outcome.failure.kind in _CACHED_FAILURES
    if task.identity and repeatable and is_cached(task):
        task.cache_key = cache_key(order_for(task), task.identity["digest"])
    _close(session, task, outcome.failure)


def _close(session: Session, task: TaskRow, failure: Failure | None) -> None:
    task.status, task.failure = (FAILED, failure.model_dump()) if failure else (SUCCEEDED, None)
    task.finished_at, task.due_at, task.claim_key = now(session), None, None
    _log.info(task.status, extra={"job": task.job.id, "stage": task.name, "attempt": task.attempt})
    # Reading the whole fleet for each task would be dear. The next claim looks in the cache for its own worker.
    advance(session, [task.job], [])


def _requeue(session: Session, task: TaskRow, note: str, delay_s: float) -> None:
    session.add(LogRow(task_id=task.id, attempt=task.attempt, text=_storable(f"\n[montbench] {note}\n")))
    task.claim_key = None
    if delay_s:
        task.status, task.due_at, task.note = DELAYED, now(session) + delay_s, _storable(note)
    else:
        task.status, task.due_at = QUEUED, None


def _append_log(session: Session, task: TaskRow, beat: Heartbeat, settings: Settings) -> None:
    """Stores what is new of a piece of log, so that one which is sent again is kept once."""
    text = beat.log[max(0, task.log_length - beat.log_offset) :]
    room = int(settings.max_log_mb * 2**20) - task.log_length
    task.log_length = max(task.log_length, beat.log_offset + len(beat.log))
    if text and room >= 0:
        cut = f"\n[montbench] The live log is cut at {settings.max_log_mb:g} MB. The artifacts have all of it.\n"
        text = text[:room] + cut if len(text) > room else text
        session.add(LogRow(task_id=task.id, attempt=task.attempt, text=_storable(text)))


def _storable(text: str) -> str:
    return text.replace("\0", "\ufffd").encode(errors="replace").decode()
