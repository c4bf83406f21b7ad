"""Moves jobs from stage to stage, in the order that `stages` gives. The caller holds each job's lock."""

from collections.abc import Mapping, Sequence

from sqlalchemy import select
from sqlalchemy.orm import Session

from ...jobs.api.answers import CANCELLED, FAILED, QUEUED, SUCCEEDED, UNFINISHED
from ...jobs.api.protocol import WorkerInfo
from ...jobs.basics.digests import json_digest
from ...jobs.stages.figures import METHOD
from ..database.connection import batches, insert_missing, now
from ..database.tables import Document, JobRow, RouteRow, TaskRow
from ..results.summaries import touch
from .orders import cache_key, order_for
from .routing import Route, identity_for
from .stages import (
    BOARD_STAGES,
    Share,
    has_figures,
    measuring_tools,
    netlist_fault,
    route_for,
    shares_due,
    stages_beside,
    stages_of,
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
    """A check on a board never is, and a build has no key until it is known which board it is for."""
    on_board = task.stage == "check" or (task.stage in BOARD_STAGES and task.job.board_kind is None)
    return not task.job.fresh and not on_board


def cached_tasks(session: Session, keys: Sequence[str]) -> Mapping[str | None, TaskRow]:
    query = select(TaskRow).order_by(TaskRow.id)
    return {
        task.cache_key: task
        for batch in batches(keys)
        for task in session.scalars(query.where(TaskRow.cache_key.in_(batch)))
    }


def reuse(session: Session, task: TaskRow, origin: TaskRow) -> None:
    for column in ("status", "identity", "figures", "failure", "products", "seconds", "worker_name"):
        setattr(task, column, getattr(origin, column))
    task.cached_from, task.finished_at, task.note = origin.id, now(session), None


def store_routes(session: Session, routes: Sequence[Route]) -> None:
    # In one order everywhere, so that two transactions cannot wait for each other.
    ordered = sorted(routes, key=lambda route: route.key)
    insert_missing(
        session, RouteRow, [{"key": r.key, "toolchain": r.toolchain, "demands": r.model_dump()} for r in ordered]
    )


def finish_job(session: Session, job: JobRow, status: str, failure: Document | None = None) -> None:
    job.status, job.finished_at = status, now(session)
    job.failure, job.failure_kind = failure, failure["kind"] if failure else None
    if status != CANCELLED and not job.auxiliary and has_figures(job):
        job.result_key = json_digest([job.series_key, job.branch, job.method, measuring_tools(job)])
        touch(session, job)


def cancel_tasks(session: Session, job: JobRow) -> None:
    """A worker learns of it from the refusal of its next heartbeat."""
    for task in job.current_tasks:
        if task.finished_at is None:
            task.status, task.finished_at = CANCELLED, now(session)
            task.due_at = task.claim_key = task.note = None


def restart(session: Session, job: JobRow) -> None:
    """Begins a new round. `advance` must follow."""
    cancel_tasks(session, job)
    for task in job.tasks_of("implement") if job.imported else ():
        task.round += 1
    job.round += 1
    job.status = QUEUED
    # The figures of an imported run stay as its method read them.
    if not job.imported:
        job.method = METHOD
    if job.result_key:
        touch(session, job)
    job.failure = job.failure_kind = job.finished_at = job.result_key = None


def _digests(route: Route, workers: Sequence[WorkerInfo]) -> set[str]:
    if route.identity:
        return {route.identity}
    return {identity.digest for worker in workers if (identity := identity_for(route, worker))}


def _next_tasks(session: Session, job: JobRow) -> list[tuple[TaskRow, Route]]:
    if job.status not in UNFINISHED:
        return []
    if failure := netlist_fault(job):
        cancel_tasks(session, job)
        finish_job(session, job, FAILED, failure)
        return []
    if any(task.finished_at is None for task in job.current_tasks):
        return []
    for stage in stages_of(job):
        together = (*stages_beside(job, stage), stage)
        if tasks := [pair for each in together for pair in _queue_stage(session, job, each)]:
            return tasks
        # One seed that finishes is enough for figures.
        if not any(task.status == SUCCEEDED for task in job.tasks_of(stage)):
            finish_job(session, job, FAILED, job.tasks_of(stage)[0].failure)
            return []
    finish_job(session, job, SUCCEEDED)
    return []


def _queue_stage(session: Session, job: JobRow, stage: str) -> list[tuple[TaskRow, Route]]:
    due = shares_due(job, stage)
    if not due:
        return []
    route = route_for(job, stage)
    return [(new_task(session, job, stage, share, route), route) for share in due]


def new_task(session: Session, job: JobRow, stage: str, share: Share, route: Route) -> TaskRow:
    task = TaskRow(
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
