"""What a job's stages left: commands, logs, critical paths, artifacts and sources."""

from collections.abc import Sequence

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from ...jobs.api.answers import Artifact, LogChunk, Page, Stage
from ...jobs.catalogue.devices import Resources
from ...jobs.stages.itemise import ITEMISE
from ...jobs.stages.placements import PathStep, counted_runs
from ...jobs.stages.synthesise import SYNTHESISE
from ..context import Service
from ..database.logs import text_of
from ..database.sources import source_content
from ..database.tables import ArtifactRow, JobRow, LogRow, SourceRow, TaskRow
from ..errors import NotFoundError, existing
from ..paging import Paging
from ..queue.lost_files import read_artifact
from ..results.job_view import failure_of, shown_status
from ..storage.blobs import Blob

_SOURCES = "sources/"
# What the routed design has more or less than its instances on their own.
ACROSS = "(across modules)"


def stages(session: Session, job: JobRow) -> list[Stage]:
    return [
        Stage(
            name=task.name,
            status=shown_status(task.shown),
            cached=task.cached_from is not None,
            attempts=task.attempt,
            worker=task.worker_name,
            seconds=task.seconds,
            tools=task.identity["tools"] if task.identity else {},
            commands=session.get_one(TaskRow, task.origin_id).commands or [],
            failure=failure_of(task.shown),
        )
        for task in job.current_tasks
    ]


def critical_path(session: Session, job: JobRow, seed: int) -> list[PathStep]:
    return [PathStep.model_validate(step) for step in _counted_run(session, job, seed).critical_path or []]


def modules(session: Session, job: JobRow, seed: int) -> dict[str, Resources]:
    """A seed's area by instance. The open flow's is from a synthesis apart, so it needs an entry to add up."""
    run = _counted_run(session, job, seed)
    # A job from before the stage `itemise` has them from its synthesis.
    synthesis = job.task_of(ITEMISE.name) or job.task_of(SYNTHESISE.name)
    apart = synthesis and session.get_one(TaskRow, synthesis.origin_id).modules
    areas = {path: Resources(**area) for path, area in (apart or run.modules or {}).items()}
    if apart and run.figures:
        total = run.figures
        rest = Resources(**{name: total[name] - sum(area[name] for area in apart.values()) for name, _ in Resources()})
        areas |= {ACROSS: rest} if rest != Resources() else {}
    return areas


def _counted_run(session: Session, job: JobRow, seed: int) -> TaskRow:
    return session.get_one(TaskRow, next(task for task in counted_runs(job.state) if task.seed == seed).origin_id)


def log_chunks(session: Session, job: JobRow, paging: Paging) -> Page[LogChunk]:
    """A job's logs, in the order of writing. A cached stage shows the log of the run that it came from."""
    names = {task.origin_id: task.name for task in job.tasks}
    rows, cursor = paging.rows(session, select(LogRow).where(LogRow.task_id.in_(names)), LogRow.id, newest_first=False)
    chunks = [
        LogChunk(cursor=str(row.id), stage=names[row.task_id], attempt=row.attempt, text=text_of(row)) for row in rows
    ]
    return Page(items=chunks, next=cursor)


def stage_logs(session: Session, job: JobRow) -> dict[str, str]:
    """The whole log of each stage, with all its attempts."""
    query = select(LogRow).order_by(LogRow.id)
    return {
        task.name: "".join(map(text_of, session.scalars(query.where(LogRow.task_id == task.origin_id))))
        for task in job.current_tasks
    }


def artifacts(session: Session, job: JobRow) -> list[Artifact]:
    measured = select(SourceRow.digest, func.length(SourceRow.content)).where(
        SourceRow.digest.in_(job.sources.values())
    )
    sizes = dict(session.execute(measured).all())
    sources = [
        Artifact(name=_SOURCES + name, size=sizes[digest], sha256=digest)
        for name, digest in job.sources.items()
        if digest in sizes
    ]
    return sources + [
        Artifact(name=f"{task.name}/{row.name}", size=row.size, sha256=row.digest)
        for task in job.current_tasks
        for row in _artifact_rows(session, task)
    ]


def artifact_content(service: Service, session: Session, job: JobRow, name: str) -> Blob:
    digest = next((artifact.sha256 for artifact in artifacts(session, job) if artifact.name == name), None)
    if digest is None:
        raise NotFoundError(f"Job {job.id} has no artifact {name}. Old ones may have been pruned.")
    if name.startswith(_SOURCES):
        content = existing(source_content(service.database, digest), f"source {name}")
        return Blob(len(content), iter([content]))
    return read_artifact(service, digest)


def _artifact_rows(session: Session, task: TaskRow) -> Sequence[ArtifactRow]:
    query = select(ArtifactRow).where(ArtifactRow.task_id == task.origin_id).order_by(ArtifactRow.name)
    return session.scalars(query).all()
