"""Finds the routes that have queued tasks, and those that a worker can serve.

A route never changes and is never deleted, so each process matches a route with a worker only once. A claim then costs
the same however many routes there are for other workers.
"""

import threading
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from weakref import WeakKeyDictionary

from sqlalchemy import ColumnElement, bindparam, func, literal_column, select
from sqlalchemy.orm import Session

from ...jobs.api.protocol import Identity, WorkerInfo
from ...jobs.stages.routes import Route
from ...jobs.stages.state import QUEUED
from ..context import Service
from ..database.connection import batches
from ..database.tables import RouteRow, TaskRow
from .routing import identity_for

CLAIM_ORDER = (TaskRow.rank, TaskRow.turn, TaskRow.id)
ROUTE_COUNT = select(func.count()).select_from(RouteRow)
_MOST_WORKERS = 2000


def is_queued() -> ColumnElement[bool]:
    # As a literal, or neither database sees that the partial index serves the query.
    return TaskRow.status == literal_column(f"'{QUEUED}'")


_BEST = select(TaskRow.id).where(TaskRow.route_key == RouteRow.key, is_queued()).order_by(*CLAIM_ORDER).limit(1)
_HEADS = select(*(_BEST.with_only_columns(column).scalar_subquery() for column in CLAIM_ORDER), RouteRow.key).where(
    RouteRow.key.in_(bindparam("keys", expanding=True))
)
_WAITING = select(RouteRow.key).where(_BEST.order_by(None).exists())


@dataclass
class Matches:
    """The routes that one worker can serve, among the first `seen` of the index."""

    info: WorkerInfo
    seen: int = 0
    identities: dict[str, Identity] = field(default_factory=dict)


class RouteIndex:
    def __init__(self) -> None:
        self.routes: dict[str, Route] = {}
        self._keys: list[str] = []
        self._lock = threading.Lock()
        # By the JSON that a worker has announced.
        self.matches_of = lru_cache(_MOST_WORKERS)(lambda info: Matches(WorkerInfo.model_validate_json(info)))

    def waiting(self, session: Session) -> dict[str, Route]:
        """The routes with queued tasks."""
        keys = session.scalars(_WAITING).all()
        self._learn(session, keys)
        return {key: self.routes[key] for key in keys}

    def toolchains(self, session: Session) -> set[str]:
        self._catch_up(session, session.execute(ROUTE_COUNT).scalar_one())
        return {self.routes[key].toolchain for key in self._keys[:]}

    def best_first(self, session: Session, matches: Matches, count: int, toolchain: str | None) -> list[str]:
        """The worker's routes with queued tasks, that of the best task first. `count` is `ROUTE_COUNT`."""
        self._catch_up(session, count)
        with self._lock:
            for key in self._keys[matches.seen :]:
                if identity := identity_for(self.routes[key], matches.info):
                    matches.identities[key] = identity
            matches.seen = len(self._keys)
            keys = [key for key in matches.identities if toolchain in (None, self.routes[key].toolchain)]
        heads = [head for batch in batches(keys) for head in session.connection().execute(_HEADS, {"keys": batch})]
        return [head.key for head in sorted(head for head in heads if head[0] is not None)]

    def _catch_up(self, session: Session, count: int) -> None:
        if count > len(self._keys):
            self._learn(session, session.scalars(select(RouteRow.key)).all())

    def _learn(self, session: Session, keys: Sequence[str]) -> None:
        for batch in batches([key for key in keys if key not in self.routes]):
            rows = session.execute(select(RouteRow.key, RouteRow.demands).where(RouteRow.key.in_(batch))).all()
            with self._lock:
                for key, demands in rows:
                    if key not in self.routes:
                        self.routes[key] = Route.model_validate(demands)
                        self._keys.append(key)


_INDEXES: WeakKeyDictionary[Service, RouteIndex] = WeakKeyDictionary()


def index_of(service: Service) -> RouteIndex:
    """Use it only in a transaction that has added no route, since that one might be rolled back."""
    return _INDEXES.get(service) or _INDEXES.setdefault(service, RouteIndex())
