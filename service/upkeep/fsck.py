"""Checks every stored file against the digest that the database has for it."""

from collections.abc import Collection
from dataclasses import dataclass

from sqlalchemy import delete, select, text
from sqlalchemy.orm import Session

from ...jobs.basics.digests import content_digest
from ..context import Service
from ..database.connection import batches
from ..database.tables import ArtifactRow, JobRow, SourceRow, TaskRow
from ..queue.lost_files import give_up
from ..storage.blobs import keys_of


@dataclass(frozen=True)
class Fault:
    # `missing` or `damaged`.
    state: str
    # An artifact or a source, as its job names it, or the database.
    name: str
    job: str | None = None
    sha256: str | None = None


@dataclass(frozen=True)
class Findings:
    checked: int
    faults: list[Fault]
    # Faults of the database's own file, which only a backup mends.
    beyond_repair: list[Fault]


def check_files(service: Service, repair: bool = False) -> Findings:
    """The service may be running. Repairing forgets the bad files, so that they are made or uploaded again."""
    service.binding.before_dropping()
    with service.database.read() as session:
        digests = session.scalars(select(ArtifactRow.digest).distinct()).all()
        sources = session.execute(select(SourceRow.digest, SourceRow.content).execution_options(yield_per=20))
        whole = {digest: content_digest(content) == digest for digest, content in sources}
        remarks = session.scalars(text("PRAGMA quick_check(5)")).all() if service.database.is_sqlite else []
    lost = {digest: state for digest in digests if (state := service.blobs.state_of(digest))}
    bad_sources = [digest for digest, is_whole in whole.items() if not is_whole]
    # A new view, since a file that was pruned meanwhile is no fault.
    with service.database.read() as session:
        faults = _named(session, lost) + [Fault("damaged", "a source", sha256=digest) for digest in bad_sources]
    if repair:
        service.binding.before_dropping()
        with service.database.write() as session:
            forget(session, service, lost)
            for batch in batches(bad_sources):
                session.execute(delete(SourceRow).where(SourceRow.digest.in_(batch)))
        for key in (key for digest in lost if service.blobs.state_of(digest) == "damaged" for key in keys_of(digest)):
            service.blobs.store.delete(key)
    of_database = [Fault("damaged", f"the database: {remark}") for remark in remarks if remark != "ok"]
    return Findings(len(digests) + len(whole), faults, of_database)


def forget(session: Session, service: Service, digests: Collection[str]) -> None:
    """Drops these artifacts from the cache and from their jobs."""
    if digests:
        give_up(session, service, digests)
    for batch in batches(sorted(digests)):
        session.execute(delete(ArtifactRow).where(ArtifactRow.digest.in_(batch)))


def _named(session: Session, lost: dict[str, str]) -> list[Fault]:
    query = select(ArtifactRow, TaskRow, JobRow.id).join(TaskRow, TaskRow.id == ArtifactRow.task_id).join(TaskRow.job)
    return [
        Fault(lost[artifact.digest], f"{task.name}/{artifact.name}", job_id, artifact.digest)
        for batch in batches(sorted(lost))
        for artifact, task, job_id in session.execute(query.where(ArtifactRow.digest.in_(batch)).order_by(TaskRow.id))
    ]
