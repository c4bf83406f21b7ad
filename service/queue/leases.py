"""Gives a worker the best queued task that it can run, under a lease."""

import logging
from collections.abc import Mapping

from sqlalchemy import ColumnElement, func, literal_column, select
from sqlalchemy.orm import Session, contains_eager

from ...jobs.api.protocol import Identity, Lease, Offer, WorkerInfo
from ...jobs.stages.routes import Route
from ...jobs.stages.state import QUEUED, RUNNING
from ..context import Service
from ..database.connection import now, serialise
from ..database.tables import RouteRow, TaskRow
from ..fleet import board_leases
from ..fleet.registry import check_compatible, find_worker
from ..settings import Settings
from .orders import cache_key, order_for
from .pipeline import advance, cached_tasks, may_be_cached, reuse
from .routing import identity_for

_log = logging.getLogger(__name__)

_CLAIM_ORDER = (TaskRow.rank, TaskRow.turn, TaskRow.id)


def claim(service: Service, worker_id: str, key: str) -> Offer:
    while True:
        with service.database.write() as session:
            offer = _try_claim(session, service, worker_id, key)
        if offer is not None:
            return offer
        service.wakeups.ring()


def is_queued() -> ColumnElement[bool]:
    # As a literal, or neither database sees that the partial index serves the query.
    return TaskRow.status == literal_column(f"'{QUEUED}'")


def waiting_routes(session: Session) -> dict[str, Route]:
    """The routes with queued tasks, that of the best task first. It costs three index probes for each route."""
    best = select(TaskRow.id).where(TaskRow.route_key == RouteRow.key, is_queued()).order_by(*_CLAIM_ORDER).limit(1)
    place = [best.with_only_columns(column).scalar_subquery() for column in _CLAIM_ORDER]
    rows = [row for row in session.execute(select(*place, RouteRow.key, RouteRow.demands)) if row[0] is not None]
    return {row.key: Route.model_validate(row.demands) for row in sorted(rows, key=lambda row: row[: len(place)])}


def running_by_toolchain(session: Session) -> Mapping[str, int]:
    query = (
        select(RouteRow.toolchain, func.count())
        .join(TaskRow, TaskRow.route_key == RouteRow.key)
        .where(TaskRow.due_at.is_not(None), TaskRow.status == RUNNING)
        .group_by(RouteRow.toolchain)
    )
    return dict(session.execute(query).all())


def _try_claim(session: Session, service: Service, worker_id: str, key: str) -> Offer | None:
    """One try at a claim. None says that the cache answered the best task, and that another try must follow."""
    settings = service.settings
    worker = find_worker(session, worker_id)
    info = WorkerInfo.model_validate(worker.info)
    # The service may have been upgraded since this worker announced itself.
    check_compatible(info)
    claim_key = f"{worker_id}/{key}"
    # A claim that is sent again may overtake the first, which must not leave it a second task.
    serialise(session, claim_key)
    if repeated := session.scalar(select(TaskRow).where(TaskRow.claim_key == claim_key)):
        return Offer(lease=_lease(repeated, settings))
    if worker.draining or worker.signed_off:
        return Offer(drain=True)
    service.check_disk()

    for route_key, route in waiting_routes(session).items():
        identity = identity_for(route, info)
        if not identity or not _below_limit(session, route.toolchain, settings):
            continue
        board = route.board and board_leases.board_for(session, settings, route.board, info, route.holds_board)
        if (route.board and not board) or not (task := _lock_best(session, route_key)):
            continue
        if board and route.holds_board:
            task.board_key = board.key
        elif board and board.kind:
            task.job.board_kind = board.kind.model_dump(mode="json")
        if _from_cache(session, task, identity):
            advance(session, [task.job], [info])
            return None
        task.status, task.attempt, task.log_length, task.note = RUNNING, task.attempt + 1, 0, None
        task.worker_id, task.worker_name, task.claim_key = worker_id, info.name, claim_key
        task.identity, task.due_at = identity.model_dump(), now(session) + settings.lease_s
        task.job.status, task.job.started_at = RUNNING, task.job.started_at or now(session)
        _log.info(
            "claimed", extra={"job": task.job.id, "stage": task.name, "attempt": task.attempt, "worker": info.name}
        )
        return Offer(lease=_lease(task, settings))
    return Offer()


def _below_limit(session: Session, toolchain: str, settings: Settings) -> bool:
    if toolchain not in settings.tool_limits:
        return True
    serialise(session, "tool limits")
    return running_by_toolchain(session).get(toolchain, 0) < settings.tool_limits[toolchain]


def _lock_best(session: Session, route_key: str) -> TaskRow | None:
    """Locks the task and its job together, and never waits for either."""
    query = (
        select(TaskRow)
        .join(TaskRow.job)
        .options(contains_eager(TaskRow.job))
        .where(TaskRow.route_key == route_key, is_queued())
        .order_by(*_CLAIM_ORDER)
        .limit(1)
        .with_for_update(skip_locked=True, key_share=True)
    )
    return session.scalar(query)


def _from_cache(session: Session, task: TaskRow, identity: Identity) -> bool:
    """Takes the outcome of an equal task that has finished since this one was queued, if there is one."""
    hits = cached_tasks(session, [cache_key(order_for(task), identity.digest)]) if may_be_cached(task) else {}
    for origin in hits.values():
        reuse(session, task, origin)
    return bool(hits)


def _lease(task: TaskRow, settings: Settings) -> Lease:
    assert task.identity
    return Lease(
        task=task.id,
        attempt=task.attempt,
        title=f"{task.name}: {task.job.job_spec.title()}",
        toolchain=task.identity["toolchain"],
        order=order_for(task),
        board=task.board_key and task.board_key.removeprefix(f"{task.worker_name}:"),
        lease_s=settings.lease_s,
        time_limit_s=settings.time_limit_s,
    )
