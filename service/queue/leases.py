"""Gives a worker the best queued task that it can run, under a lease."""

import logging
from collections.abc import Mapping

from sqlalchemy import Text, bindparam, cast, exc, func, select, update
from sqlalchemy.orm import Session, contains_eager

from ...jobs.api.protocol import Claim, Identity, Lease, Offer
from ...jobs.stages.base import Order
from ...jobs.stages.routes import Route
from ...jobs.stages.state import RUNNING
from ..access.tokens import Caller
from ..context import Service
from ..database.connection import Clock, now, serialise
from ..database.tables import RouteRow, TaskRow, WorkerRow
from ..errors import existing
from ..fleet import board_leases
from ..fleet.health import FAULTS_IN_A_ROW
from ..fleet.registry import check_compatible, check_owner, online_workers
from ..settings import Settings
from .locking import load_tasks
from .orders import cache_key, order_for
from .pipeline import STORED_ROUTES, advance, cached_tasks, is_verifying, may_be_cached, reuse
from .route_index import CLAIM_ORDER, ROUTE_COUNT, index_of, is_queued
from .routing import why_unserved

_log = logging.getLogger(__name__)

# A session has this name when its claim has let other stages start.
_QUEUED_MORE = "queued more"

# All that a claim must know before it looks for a task, in one query.
_CLAIMANT = select(
    *(WorkerRow.id, WorkerRow.token, WorkerRow.resting_until, cast(WorkerRow.info, Text).label("info")),
    (WorkerRow.draining | WorkerRow.signed_off).label("leaving"),
    (WorkerRow.faults_in_a_row >= FAULTS_IN_A_ROW).label("failing"),
    select(TaskRow.id).where(TaskRow.claim_key == bindparam("claim")).scalar_subquery().label("repeated"),
    ROUTE_COUNT.scalar_subquery().label("routes"),
    Clock().label("now"),
).where(WorkerRow.id == bindparam("worker"))
# It locks the task and its job together, and never waits for either.
_BEST_TASK = (
    select(TaskRow)
    .join(TaskRow.job)
    .options(contains_eager(TaskRow.job))
    .where(TaskRow.route_key == bindparam("route"), is_queued())
    .order_by(*CLAIM_ORDER)
    .limit(1)
    .with_for_update(skip_locked=True, key_share=True)
)


def claim(service: Service, caller: Caller, worker_id: str, wanted: Claim) -> Offer:
    try:
        return _claim(service, caller, worker_id, wanted)
    except exc.IntegrityError:
        # A claim that was sent again has raced the first, whose lease is now there to be found.
        return _claim(service, caller, worker_id, wanted)


def running_by_toolchain(session: Session) -> Mapping[str, int]:
    query = (
        select(RouteRow.toolchain, func.count())
        .join(TaskRow, TaskRow.route_key == RouteRow.key)
        .where(TaskRow.due_at.is_not(None), TaskRow.status == RUNNING)
        .group_by(RouteRow.toolchain)
    )
    return dict(session.execute(query).all())


def others_can_take(session: Session, settings: Settings, route: Route) -> bool:
    """Whether a worker is online for it on which it has not failed."""
    return why_unserved(route, online_workers(session, settings, but=route.failed_on)) is None


def _claim(service: Service, caller: Caller, worker_id: str, wanted: Claim) -> Offer:
    while True:
        with service.database.write() as session:
            offer = _try_claim(session, service, caller, worker_id, wanted)
        if offer is None or _QUEUED_MORE in session.info:
            service.wakeups.ring()
        if offer is not None:
            return offer


def _try_claim(session: Session, service: Service, caller: Caller, worker_id: str, wanted: Claim) -> Offer | None:
    """One try at a claim. None says that the cache answered the best task, and that another try must follow."""
    settings, index, claim_key = service.settings, index_of(service), f"{worker_id}/{wanted.key}"
    found = session.connection().execute(_CLAIMANT, {"worker": worker_id, "claim": claim_key}).first()
    worker = existing(found, f"worker {worker_id}")
    session.info["now"] = worker.now
    check_owner(caller, worker.token, f"The worker {worker_id}")
    matches = index.matches_of(worker.info)
    info = matches.info
    # The service may have been upgraded since this worker announced itself.
    check_compatible(info)
    if worker.repeated:
        task = session.get_one(TaskRow, worker.repeated)
        return Offer(lease=_lease(task, order_for(task), settings)) if task.claim_key == claim_key else None
    if worker.leaving:
        return Offer(drain=True)
    service.check_disk()
    if info.problem or (worker.resting_until or 0) > worker.now:
        return Offer()

    for route_key in index.best_first(session, matches, worker.routes, wanted.toolchain):
        route, identity = index.routes[route_key], matches.identities[route_key]
        if not _may_take(session, settings, worker_id, route):
            continue
        board = route.board and board_leases.board_for(session, settings, route.board, info, route.holds_board)
        if (route.board and not board) or not (task := session.scalar(_BEST_TASK, {"route": route_key})):
            continue
        load_tasks(session, task.job)
        if board and route.holds_board:
            task.board_key = board.key
        elif board and board.kind:
            task.job.board_kind = board.kind.model_dump(mode="json")
        order = order_for(task)
        if _from_cache(session, task, order, identity):
            advance(session, [task.job], [info])
            return None
        task.status, task.attempt, task.log_length, task.note = RUNNING, task.attempt + 1, 0, None
        task.worker_id, task.worker_name, task.reporter, task.claim_key = worker_id, info.name, caller.name, claim_key
        task.identity, task.due_at = identity.model_dump(), now(session) + settings.lease_s
        task.job.status, task.job.started_at = RUNNING, task.job.started_at or now(session)
        if worker.failing:
            session.execute(update(WorkerRow).where(WorkerRow.id == worker_id).values(resting_until=task.due_at))
        if is_verifying(task.shown):
            session.info[STORED_ROUTES] = index.routes
            advance(session, [task.job], [])
            session.info[_QUEUED_MORE] = True
        _log.info(
            "claimed", extra={"job": task.job.id, "stage": task.name, "attempt": task.attempt, "worker": info.name}
        )
        return Offer(lease=_lease(task, order, settings))
    return Offer()


def _may_take(session: Session, settings: Settings, worker_id: str, route: Route) -> bool:
    if worker_id in route.failed_on and others_can_take(session, settings, route):
        return False
    if route.toolchain not in settings.tool_limits:
        return True
    serialise(session, "tool limits")
    return running_by_toolchain(session).get(route.toolchain, 0) < settings.tool_limits[route.toolchain]


def _from_cache(session: Session, task: TaskRow, order: Order, identity: Identity) -> bool:
    """Takes the outcome of an equal task that has finished since this one was queued, if there is one."""
    hits = cached_tasks(session, [cache_key(order, identity.digest)]) if may_be_cached(task) else {}
    for origin in hits.values():
        reuse(session, task, origin)
    return bool(hits)


def _lease(task: TaskRow, order: Order, settings: Settings) -> Lease:
    assert task.identity
    spec = task.job.job_spec
    return Lease(
        task=task.id,
        attempt=task.attempt,
        claim=task.claim_key,
        title=f"{task.name}: {spec.title()}",
        toolchain=task.identity["toolchain"],
        order=order,
        board=task.board_key and task.board_key.removeprefix(f"{task.worker_name}:"),
        untrusted=spec.design is not None and not spec.design.trusted,
        lease_s=settings.lease_s,
        time_limit_s=settings.time_limit_s,
    )
