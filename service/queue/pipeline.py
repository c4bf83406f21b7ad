"""Moves jobs from stage to stage, in the order of the registry. The caller holds each job's lock."""

from collections.abc import Mapping, Sequence

from sqlalchemy import ColumnElement, bindparam, exists, select
from sqlalchemy.orm import Session, selectinload

from ...jobs.api.protocol import WorkerInfo
from ...jobs.stages.base import Role, Share, Stage
from ...jobs.stages.implement import IMPLEMENT
from ...jobs.stages.outcomes import METHOD
from ...jobs.stages.progress import shown_wrong, steps_of
from ...jobs.stages.registry import STAGES
from ...jobs.stages.routes import Route
from ...jobs.stages.state import CANCELLED, FAILED, QUEUED, RUNNING, SUCCEEDED, UNFINISHED, Document, JobState, Task
from ..database.connection import batches, insert_missing, now
from ..database.tables import ArtifactRow, JobRow, RouteRow, TaskRow
from ..results.keys import key_figures
from ..results.summaries import touch
from .orders import cache_key, is_cached, order_for
from .routing import identity_for
from .task_ids import unused_id

# Under this name a session may have the keys of routes that are known to be stored.
STORED_ROUTES = "stored routes"
# A task whose products were pruned cannot serve a later stage. The lock keeps its job from being deleted meanwhile.
_CACHED = (
    select(TaskRow)
    .where(TaskRow.cache_key.in_(bindparam("keys", expanding=True)))
    .where(TaskRow.products.is_(None) | exists().where(ArtifactRow.task_id == TaskRow.id))
    .order_by(TaskRow.id)
    .with_for_update(read=True, key_share=True, skip_locked=True)
)


def advance(session: Session, jobs: Sequence[JobRow], workers: Sequence[WorkerInfo]) -> None:
    """Queues each job's next stage, or finishes it. What these workers' tools have done before is taken from the cache.

    It works in waves over all the jobs, so that a large sweep costs a few queries and not a few per job.
    """
    with session.no_autoflush:
        while wave := [pair for job in jobs for pair in _next_tasks(session, job)]:
            routes = {route.key: route for _, route in wave}
            store_routes(session, list(routes.values()))
            identities = {key: _digests(route, workers) for key, route in routes.items()}
            keys = {
                task: [cache_key(order_for(task), digest) for digest in identities[route.key]]
                for task, route in wave
                if may_be_cached(task)
            }
            cache = cached_tasks(session, [key for candidates in keys.values() for key in candidates])
            for task, candidates in keys.items():
                if hits := [cache[key] for key in candidates if key in cache]:
                    reuse(session, task, max(hits, key=lambda hit: hit.id))


def may_be_cached(task: TaskRow) -> bool:
    return not task.job.fresh and is_cached(task)


def cached_tasks(session: Session, keys: Sequence[str]) -> Mapping[str | None, TaskRow]:
    return {task.cache_key: task for batch in batches(keys) for task in session.scalars(_CACHED, {"keys": batch})}


def reuse(session: Session, task: TaskRow, origin: TaskRow) -> None:
    for column in ("status", "identity", "figures", "failure", "products", "seconds", "worker_name", "reporter"):
        setattr(task, column, getattr(origin, column))
    task.cached_from, task.finished_at, task.note = origin.id, now(session), None


def store_routes(session: Session, routes: Sequence[Route]) -> None:
    # In one order everywhere, so that two transactions cannot wait for each other.
    stored = session.info.get(STORED_ROUTES, ())
    ordered = sorted((route for route in routes if route.key not in stored), key=lambda route: route.key)
    insert_missing(
        session, RouteRow, [{"key": r.key, "toolchain": r.toolchain, "demands": r.model_dump()} for r in ordered]
    )


def finish_job(session: Session, job: JobRow, status: str, failure: Document | None = None) -> None:
    job.status, job.finished_at = status, now(session)
    job.failure, job.failure_kind = failure, failure["kind"] if failure else None
    if status != CANCELLED:
        key_figures(job)
        touch(session, job)


def cancel_tasks(session: Session, job: JobRow) -> None:
    """Ends the job's unfinished tasks. A worker learns of it from the refusal of its next heartbeat."""
    for task in job.current_tasks:
        if task.finished_at is None:
            task.status, task.finished_at = CANCELLED, now(session)
            task.due_at = task.claim_key = task.note = None


def restart(session: Session, job: JobRow) -> None:
    """Begins a new round. `advance` must follow."""
    cancel_tasks(session, job)
    if job.imported:
        # Its runs cannot be made again here, and their figures stay as its method read them.
        for task in job.tasks_of(IMPLEMENT.name):
            task.round += 1
    else:
        job.method = METHOD
    job.round += 1
    job.status = QUEUED
    if job.finished_at is not None:
        touch(session, job)
    job.failure = job.failure_kind = job.finished_at = job.result_key = job.pool_key = job.sample_key = None


def locked_jobs(session: Session, which: ColumnElement[bool]) -> Sequence[JobRow]:
    query = select(JobRow).where(which).order_by(JobRow.serial).options(selectinload(JobRow.tasks))
    return session.scalars(query.with_for_update(key_share=True)).all()


def _digests(route: Route, workers: Sequence[WorkerInfo]) -> set[str]:
    if route.identity:
        return {route.identity}
    return {identity.digest for worker in workers if (identity := identity_for(route, worker))}


def _next_tasks(session: Session, job: JobRow) -> list[tuple[TaskRow, Route]]:
    """The tasks that are due, which it adds to the job. If no more are to come, it finishes the job."""
    if job.status not in UNFINISHED:
        return []
    state = job.state
    if failure := shown_wrong(state):
        cancel_tasks(session, job)
        finish_job(session, job, FAILED, failure)
        return []
    # Whether a stage that verifies has been passed over, since it is running.
    verifying = False
    for step in steps_of(state):
        busy = {stage: tasks for stage in step if (tasks := _unfinished(state, stage))}
        free = [stage for stage in step if stage not in busy and (stage.starts_early or not verifying)]
        if due := [(stage, share) for stage in free for share in stage.shares(state)]:
            routes = {stage: stage.route(state) for stage in dict(due)}
            return [(new_task(session, job, stage.name, share, routes[stage]), routes[stage]) for stage, share in due]
        if busy:
            if not all(is_verifying(task) for tasks in busy.values() for task in tasks):
                return []
            verifying = True
        elif lacking := next((stage for stage in step if _lacks(state, stage)), None):
            # The job waits for the verdict, so that how it ends does not depend on which stage was quicker.
            if not verifying:
                _fail(session, job, lacking)
            return []
    if not verifying:
        finish_job(session, job, SUCCEEDED)
    return []


def is_verifying(task: Task) -> bool:
    """Whether it lets the stages that start early go ahead. One that no worker takes must not, or they run in vain."""
    return task.status == RUNNING and STAGES[task.stage].role is Role.VERIFIES


def _unfinished(job: JobState, stage: Stage) -> list[Task]:
    return [task for task in job.tasks_of(stage.name) if task.finished_at is None]


def _lacks(job: JobState, stage: Stage) -> bool:
    """Whether the job cannot go on for want of this stage. One seed that finishes is enough for figures."""
    return stage.role is not Role.OPTIONAL and not any(task.status == SUCCEEDED for task in job.tasks_of(stage.name))


def _fail(session: Session, job: JobRow, stage: Stage) -> None:
    """Ends the job with the stage's failure, as if nothing after that stage had been started."""
    cancel_tasks(session, job)
    for task in job.current_tasks:
        if STAGES[task.stage].starts_early and STAGES[task.stage].position > stage.position:
            # No job has a negative round, so such a task is only a log and an entry of the cache.
            task.round = -1 - job.round
    finish_job(session, job, FAILED, job.tasks_of(stage.name)[0].failure)


def new_task(session: Session, job: JobRow, stage: str, share: Share, route: Route) -> TaskRow:
    task = TaskRow(
        id=unused_id(session),
        job=job,
        round=job.round,
        stage=stage,
        **vars(share),
        status=QUEUED,
        route_key=route.key,
        rank=-job.priority,
        turn=job.turn,
        attempt=0,
        faults=0,
        log_length=0,
    )
    session.add(task)
    return task
