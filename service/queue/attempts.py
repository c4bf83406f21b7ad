"""What a worker writes while it holds a task. The attempt number fences every write, so work is recorded once."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from ...jobs.api.protocol import Heartbeat, Outcome
from ...jobs.basics.problems import invalid
from ...jobs.stages.check import CHECK
from ...jobs.stages.outcomes import Figures
from ...jobs.stages.registry import STAGES
from ...jobs.stages.state import FAILED, RUNNING, SUCCEEDED
from ..access.tokens import Caller
from ..context import Service
from ..database.connection import now
from ..database.logs import log_row
from ..database.tables import ArtifactRow, TaskRow
from ..errors import ConflictError
from ..fleet import board_leases, health
from ..fleet.registry import check_owner
from ..settings import Settings
from .endings import close, fault, requeue
from .locking import lock_task
from .orders import cache_key, is_cached, order_for
from .pipeline import STORED_ROUTES
from .route_index import index_of

# These follow from the inputs. Any other failure may not happen again, so it is never cached.
_CACHED_FAILURES = ("wrong_result", "does_not_fit", "source")
_HANDED_BACK = "The worker handed the task back."


def heartbeat(service: Service, caller: Caller, task_id: int, beat: Heartbeat) -> None:
    with service.database.write() as session:
        task = lock_task(session, task_id)
        _check_held(caller, task, beat)
        task.due_at = now(session) + service.settings.lease_s
        _append_log(session, task, beat, service.settings)


def finish(service: Service, caller: Caller, task_id: int, outcome: Outcome) -> None:
    # A bucket may be slow, so it is asked before anything is locked.
    sizes = {digest: service.blobs.size(digest) for digest in outcome.artifacts.values()}
    with service.database.write() as session, session.no_autoflush:
        session.info[STORED_ROUTES] = index_of(service).routes
        task = lock_task(session, task_id)
        if task.attempt == outcome.attempt and task.status in (SUCCEEDED, FAILED):
            check_owner(caller, task.reporter, f"Task {task.id}")
            return
        _check_held(caller, task, outcome)
        _check_outcome(task, outcome)
        _append_log(session, task, outcome, service.settings)
        if task.board_key and (outcome.figures or outcome.failure):
            board_leases.note_outcome(session, task, outcome.failure)
        if outcome.licence_busy:
            requeue(session, task, "Waiting for a licence.", service.settings.licence_wait_s)
        elif outcome.failure and outcome.failure.kind == "infrastructure" and not _is_self_test(task):
            fault(session, task, outcome.failure, service.settings, reported=True)
        elif outcome.figures or outcome.failure:
            _record(session, task, outcome, sizes)
        else:
            requeue(session, task, _HANDED_BACK)
    service.wakeups.ring()


def hand_back_all(service: Service, worker_id: str) -> None:
    """Queues the tasks of a worker that has ended without a word on them."""
    held = (TaskRow.due_at.is_not(None), TaskRow.status == RUNNING, TaskRow.worker_id == worker_id)
    with service.database.read() as session:
        task_ids = session.scalars(select(TaskRow.id).where(*held)).all()
    for task_id in task_ids:
        with service.database.write() as session:
            task = lock_task(session, task_id)
            if (task.status, task.worker_id) == (RUNNING, worker_id):
                requeue(session, task, _HANDED_BACK)


def _is_self_test(task: TaskRow) -> bool:
    """Whether this is a board's self-test. That asks if the board works now, so one fault is its answer."""
    return task.stage == CHECK.name and task.job.tested_board is not None


def _check_held(caller: Caller, task: TaskRow, beat: Heartbeat) -> None:
    if task.status != RUNNING or task.attempt != beat.attempt or beat.claim not in (None, task.claim_key):
        raise ConflictError(
            f"Attempt {beat.attempt} no longer holds task {task.id}: it is {task.status}. Stop working on it."
        )
    check_owner(caller, task.reporter, f"Task {task.id}")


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


def _record(session: Session, task: TaskRow, outcome: Outcome, sizes: dict[str, int | None]) -> None:
    for name, digest in outcome.artifacts.items():
        if (size := sizes[digest]) is None:
            raise invalid(f"artifacts.{name}", digest, "has not been uploaded")
        session.add(ArtifactRow(task_id=task.id, name=name, digest=digest, size=size))
    if outcome.figures:
        store_figures(task, outcome.figures)
        task.products = {name: outcome.artifacts[name] for name in outcome.products} or None
    task.commands, task.seconds = outcome.commands, outcome.seconds
    repeatable = outcome.failure is None or outcome.failure.kind in _CACHED_FAILURES
    if task.identity and repeatable and is_cached(task):
        task.cache_key = cache_key(order_for(task), task.identity["digest"])
    health.clear(session, [task.worker_id or ""])
    close(session, task, outcome.failure)


def _append_log(session: Session, task: TaskRow, beat: Heartbeat, settings: Settings) -> None:
    """Stores what is new of a piece of log, so that one which is sent again is kept once."""
    text = beat.log[max(0, task.log_length - beat.log_offset) :]
    room = int(settings.max_log_mb * 2**20) - task.log_length
    task.log_length = max(task.log_length, beat.log_offset + len(beat.log))
    if text and room >= 0:
        cut = f"\n[montbench] The live log is cut at {settings.max_log_mb:g} MB. The artifacts have all of it.\n"
        text = text[:room] + cut if len(text) > room else text
        session.add(log_row(task, text))
