"""Deletes the artifacts that no row names any more."""

import math
import time
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass

from sqlalchemy import exc, select

from ...jobs.stages.state import RUNNING
from ..context import Service
from ..database.connection import batches
from ..database.tables import ArtifactRow, TaskRow
from ..errors import is_disk_full
from ..storage.binding import UPLOAD_GRACE_S
from ..storage.blobs import keys_of
from ..storage.stores import StoredFile


@dataclass(frozen=True)
class Pruned:
    files: int = 0
    size: int = 0

    def __add__(self, other: "Pruned") -> "Pruned":
        return Pruned(self.files + other.files, self.size + other.size)


def delete_files(service: Service, files: Iterable[StoredFile]) -> Pruned:
    pruned = Pruned()
    for file in files:
        service.blobs.store.delete(file.key)
        pruned += Pruned(1, file.size)
    return pruned


def files_only_of(service: Service, digests: Collection[str], task_ids: Collection[int] = ()) -> list[StoredFile]:
    """The files of those digests that no other task names, and that the store did not inherit."""
    kept = set(service.binding.before_dropping().inherited)
    with service.database.read() as session:
        for batch in batches(sorted(digests)):
            rows = session.execute(select(ArtifactRow.digest, ArtifactRow.task_id).where(ArtifactRow.digest.in_(batch)))
            kept.update(digest for digest, task_id in rows if task_id not in task_ids)
    keys = (key for digest in digests if digest not in kept for key in keys_of(digest))
    return list(filter(None, map(service.blobs.store.find, keys)))


def drop_if_unnamed(service: Service, digests: Collection[str]) -> Pruned:
    """A running task may just have sent the same file again. Such a one is left to the hourly pruning."""
    with service.database.read() as session:
        busy = session.scalar(select(TaskRow.id).where(TaskRow.due_at.is_not(None), TaskRow.status == RUNNING).limit(1))
    before = time.time() - UPLOAD_GRACE_S if busy else math.inf
    return delete_files(service, [file for file in files_only_of(service, digests) if file.written_at < before])


def digests_of(service: Service, task_ids: Collection[int]) -> set[str]:
    with service.database.read() as session:
        named = (
            select(ArtifactRow.digest).where(ArtifactRow.task_id.in_(batch)) for batch in batches(sorted(task_ids))
        )
        return {digest for query in named for digest in session.scalars(query)}


def with_room(service: Service, drop_rows: Callable[[], None], task_ids: Collection[int]) -> Pruned:
    """Deleting rows takes room too. If there is none, the files of these tasks go first, and are returned."""
    try:
        drop_rows()
        return Pruned()
    except exc.DBAPIError as error:
        if not is_disk_full(error):
            raise
    freed = delete_files(service, files_only_of(service, digests_of(service, task_ids), task_ids))
    service.room.spend_reserve()
    drop_rows()
    return freed
