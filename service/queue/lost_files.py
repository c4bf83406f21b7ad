"""Reads artifacts, and makes up for one that is missing or damaged: it leaves the cache, and its stage runs again."""

import logging
from collections.abc import Collection

from sqlalchemy import select
from sqlalchemy.orm import Session

from ...jobs.stages.outcomes import Failure
from ...jobs.stages.state import FAILED
from ..context import Service
from ..database.connection import batches
from ..database.tables import ArtifactRow, JobRow, TaskRow
from ..errors import GoneError
from ..storage.blobs import Blob, LostFileError
from .pipeline import advance, cancel_tasks, finish_job, locked_jobs, restart

_log = logging.getLogger(__name__)


def read_artifact(service: Service, digest: str) -> Blob:
    try:
        return service.blobs.read(digest)
    except LostFileError as error:
        service.binding.before_dropping()
        with service.database.write() as session:
            if give_up(session, service, {digest}):
                _log.warning("file lost", extra={"digest": digest, "state": error.state})
        service.wakeups.ring()
        raise GoneError(f"{error} A stage that needs it is run again; `montbench fsck` checks the others.") from None


def give_up(session: Session, service: Service, digests: Collection[str]) -> bool:
    """Takes the tasks that hand these files on out of the cache, and restarts the jobs that wait for them.

    It returns whether anything named them.
    """
    handing_on = (TaskRow.round == JobRow.round, JobRow.finished_at.is_(None), TaskRow.products.is_not(None))
    in_use = session.execute(select(JobRow.serial, TaskRow.products).join(TaskRow.job).where(*handing_on))
    serials = sorted({serial for serial, products in in_use if _any_of(products, digests)})
    jobs = [job for batch in batches(serials) for job in locked_jobs(session, JobRow.serial.in_(batch))]
    makers = [
        task
        for batch in batches(sorted(digests))
        for task in session.scalars(select(TaskRow).join(ArtifactRow).where(ArtifactRow.digest.in_(batch)))
    ]
    for task in makers:
        if _any_of(task.products, digests):
            task.cache_key = None
    session.flush()
    # One that another transaction has just restarted no longer waits for the file.
    waiting = [job for job in jobs if job.finished_at is None and _made(job.current_tasks, digests)]
    for job in waiting:
        if _made([task for task in job.tasks if not task.cached_from], digests) < service.settings.max_faults:
            restart(session, job)
        else:
            message = "The service keeps losing a file that a stage hands on. Run `montbench fsck`, and check its disk."
            cancel_tasks(session, job)
            finish_job(session, job, FAILED, Failure(kind="infrastructure", message=message).model_dump())
    advance(session, waiting, [])
    return bool(makers or waiting)


def _made(tasks: Collection[TaskRow], digests: Collection[str]) -> int:
    return sum(_any_of(task.products, digests) for task in tasks)


def _any_of(products: dict[str, str] | None, digests: Collection[str]) -> bool:
    return any(digest in digests for digest in (products or {}).values())
