"""Drops old artifacts and logs. Figures, commands, critical paths and sources stay, so no result is ever lost."""

import logging
import time
from contextlib import suppress
from dataclasses import dataclass

from sqlalchemy import delete, func, select, update

from ..binding import UPLOAD_GRACE_S
from ..context import Service
from ..database.connection import batches, now
from ..database.tables import ArtifactRow, JobRow, LogRow, TaskRow, WorkerRow
from ..notifications.tables import DeliveryRow

_log = logging.getLogger(__name__)

_DAY_S = 86_400
_WORKER_DAYS = 7
_NOTICE_DAYS = 90


@dataclass(frozen=True)
class Pruned:
    files: int
    size: int


def prune(service: Service, days: float | None) -> Pruned:
    """Drops what no job has made or reused for `days`, if that is given, and files that nothing names."""
    inherited = service.binding.confirm().inherited
    if days is not None:
        _forget(service, days)
    with service.database.write() as session:
        session.execute(delete(WorkerRow).where(WorkerRow.last_seen < now(session) - _WORKER_DAYS * _DAY_S))
        session.execute(delete(DeliveryRow).where(DeliveryRow.finished_at < now(session) - _NOTICE_DAYS * _DAY_S))
    with service.database.read() as session:
        kept = {*inherited, *session.scalars(select(ArtifactRow.digest).distinct())}
    sizes: list[int] = []
    for path in (*service.blobs.files(), *service.blobs.incoming.iterdir()):
        with suppress(FileNotFoundError):
            status = path.stat()
            if path.name not in kept and status.st_mtime < time.time() - UPLOAD_GRACE_S:
                path.unlink()
                sizes.append(status.st_size)
    return Pruned(len(sizes), sum(sizes))


def prune_old_artifacts(service: Service) -> None:
    pruned = prune(service, service.settings.artifact_days)
    _log.info("pruned", extra={"files": pruned.files, "bytes": pruned.size})


def _forget(service: Service, days: float) -> None:
    origin = func.coalesce(TaskRow.cached_from, TaskRow.id)

    def unused(among: list[int] | None = None) -> list[int]:
        recent = JobRow.finished_at.is_(None) | (JobRow.finished_at > now(session) - days * _DAY_S)
        used = set(session.scalars(select(origin).join(TaskRow.job).where(recent)))
        if among is None:
            among = list(session.scalars(select(ArtifactRow.task_id).union(select(LogRow.task_id))))
        return [task_id for task_id in among if task_id not in used]

    # A synthesis without its netlist cannot serve new seeds, so it leaves the cache first. A job may have taken it
    # from there meanwhile, which is why the second transaction looks again.
    with service.database.write() as session:
        old = unused()
        for batch in batches(old):
            needs_files = TaskRow.products.is_not(None) | TaskRow.failure.is_not(None)
            session.execute(update(TaskRow).where(TaskRow.id.in_(batch), needs_files).values(cache_key=None))
    with service.database.write() as session:
        for batch in batches(unused(old)):
            session.execute(delete(ArtifactRow).where(ArtifactRow.task_id.in_(batch)))
            session.execute(delete(LogRow).where(LogRow.task_id.in_(batch)))
