"""Drops old artifacts and logs. Figures, commands, critical paths and sources stay, so no result is ever lost."""

import logging
import time
from functools import partial

from sqlalchemy import delete, func, select, update
from sqlalchemy.orm import Session

from ..context import Service
from ..database.connection import batches, now
from ..database.room import unless_full
from ..database.tables import ArtifactRow, JobRow, LogRow, TaskRow, WorkerRow
from ..notifications.tables import DeliveryRow
from ..storage.binding import UPLOAD_GRACE_S
from ..storage.blobs import digest_in
from .files import Pruned, delete_files, digests_of, drop_if_unnamed, with_room

_log = logging.getLogger(__name__)

_DAY_S = 86_400
_WORKER_DAYS = 7
_NOTICE_DAYS = 90


def prune(service: Service, days: float | None) -> Pruned:
    """Drops what no job has made or reused for `days`, if that is given, and files that nothing names."""
    pruned = _drop_unnamed(service)
    if days is not None:
        pruned += _forget(service, days)
    with service.database.write() as session:
        session.execute(delete(WorkerRow).where(WorkerRow.last_seen < now(session) - _WORKER_DAYS * _DAY_S))
        session.execute(delete(DeliveryRow).where(DeliveryRow.finished_at < now(session) - _NOTICE_DAYS * _DAY_S))
    return pruned


def prune_old_artifacts(service: Service) -> None:
    pruned = prune(service, service.settings.artifact_days)
    _log.info("pruned", extra={"files": pruned.files, "bytes": pruned.size})


def _drop_unnamed(service: Service) -> Pruned:
    """Uploads whose task never finished, and what a killed process left half written."""
    inherited = service.binding.before_dropping().inherited
    with service.database.read() as session:
        kept = {*inherited, *session.scalars(select(ArtifactRow.digest).distinct())}
    old = (file for file in service.blobs.store.files() if file.written_at < time.time() - UPLOAD_GRACE_S)
    ours = (file for file in old if digest_in(file) or file.key.startswith("incoming/"))
    return delete_files(service, [file for file in ours if digest_in(file) not in kept])


def _forget(service: Service, days: float) -> Pruned:
    with service.database.read() as session:
        with_files = session.scalars(select(ArtifactRow.task_id).union(select(LogRow.task_id)))
        old = set(with_files) - _used(session, days)
    digests = digests_of(service, old)
    pruned = with_room(service, partial(_drop_rows, service, old, days), old)
    service.room.reclaim("logs", "artifacts")
    _uncache_failures(service, old)
    pruned += drop_if_unnamed(service, digests)
    service.room.keep_reserve()
    return pruned


def _used(session: Session, days: float) -> set[int]:
    recent = JobRow.finished_at.is_(None) | (JobRow.finished_at > now(session) - days * _DAY_S)
    origin = func.coalesce(TaskRow.cached_from, TaskRow.id)
    return set(session.scalars(select(origin).join(TaskRow.job).where(recent)))


def _drop_rows(service: Service, old: set[int], days: float) -> None:
    """It only deletes, which PostgreSQL can do on a full disk."""
    with service.database.write() as session:
        # A job may have taken one from the cache meanwhile.
        for batch in batches(sorted(old - _used(session, days))):
            session.execute(delete(ArtifactRow).where(ArtifactRow.task_id.in_(batch)))
            session.execute(delete(LogRow).where(LogRow.task_id.in_(batch)))


def _uncache_failures(service: Service, old: set[int]) -> None:
    """Whoever meets such a failure again wants its log and its waveform, so it runs again. That is not essential."""
    failures = update(TaskRow).where(TaskRow.failure.is_not(None), TaskRow.cache_key.is_not(None))
    with unless_full(), service.database.write() as session:
        for batch in batches(sorted(old)):
            session.execute(failures.where(TaskRow.id.in_(batch)).values(cache_key=None))
