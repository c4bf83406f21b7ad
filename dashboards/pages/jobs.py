"""The list of jobs, and the page of one job."""

import json
import shlex

from fastapi import Request, Response
from pydantic import BaseModel, ValidationError
from sqlalchemy import select
from sqlalchemy.orm import Session

from ...jobs.api.answers import Job
from ...jobs.catalogue.devices import known_device
from ...jobs.stages.place import PLACE
from ...jobs.stages.state import UNFINISHED
from ...service.browsing import records
from ...service.browsing.queries import find_job, job_views
from ...service.context import Service, ServiceDep
from ...service.database.tables import JobRow
from ...service.errors import ServiceError
from ...service.results import shared
from ...service.results.primes import in_full
from ...service.results.tables import ResultRow
from ..rendering import page_router, render
from .run_lists import list_of_jobs

router = page_router()

# The page shows the end of each log, and links to the whole.
_LOG_TAIL = 6000
_MOST_MODULES = 200
_AREA = ("luts", "ffs", "dsps", "brams")


class Floorplan(BaseModel):
    width: int
    height: int
    # x, y, the kind of cell, and how many.
    tiles: list[tuple[int, int, str, int]]
    path: list[tuple[int, int]]


@router.get("/jobs")
def jobs_page(service: ServiceDep, request: Request) -> Response:
    return list_of_jobs(service, request)


@router.get("/jobs/{job_id}")
def job_page(service: ServiceDep, request: Request, job_id: str, seed: int | None = None) -> Response:
    with service.database.read() as session:
        if found := shared.find(session, job_id):
            return _shared_page(request, session, *found)
        row = find_job(session, job_id)
        (job,), result = job_views(session, service, [row]), session.get(ResultRow, row.serial)
        (pooled,) = job_views(session, service, [row], pooled=True) if result else [job]
        seeds = _seeds_by_fmax(job)
        if seed not in seeds:
            seed = seeds[(len(seeds) - 1) // 2] if seeds else None
        modules = records.modules(session, row, seed) if seed else {}
        totals = {name: sum(getattr(area, name) for area in modules.values()) for name in _AREA}
        # The row that makes the others add up is no instance.
        across = modules.pop(records.ACROSS, None)
        largest = sorted(modules.items(), key=lambda item: -item[1].luts - item[1].ffs)
        return render(
            request,
            "job.html",
            job=job,
            result=result,
            pooled=pooled if pooled.pooled_from and not job.withdrawn else None,
            prime=row.fixed_modulus and in_full(int(row.fixed_modulus, 16)),
            device=known_device(job.spec.device),
            stages=records.stages(session, row),
            logs={name: log[-_LOG_TAIL:] for name, log in records.stage_logs(session, row).items()},
            artifacts=records.artifacts(session, row),
            seed=seed,
            steps=records.critical_path(session, row, seed) if seed and job.metrics.fmax_mhz else [],
            modules=largest[:_MOST_MODULES],
            across=across,
            totals=totals,
            more_modules=len(largest[_MOST_MODULES:]),
            with_modules=_with_modules(job) if seed and not modules else None,
            floorplan=_floorplan(service, session, row, seed) if seed else None,
            repeat=_repeat(request, job, row.auxiliary) if row.sources else None,
            busy=job.status in UNFINISHED,
        )


def _shared_page(request: Request, session: Session, job: Job, result: ResultRow) -> Response:
    """A result that was measured elsewhere has its figures, seeds and checks here, and no stages or files."""
    same_point = select(JobRow).where(JobRow.series_key == result.series_key, ~JobRow.auxiliary)
    own = session.scalar(same_point.order_by(JobRow.serial.desc()).limit(1)) if job.reference else None
    return render(
        request,
        "job.html",
        job=job,
        result=result,
        prime=result.fixed_modulus and in_full(int(result.fixed_modulus, 16)),
        device=known_device(job.spec.device),
        repeat=_repeat(request, job) if job.reference else None,
        to_measure=job.spec.model_dump_json(exclude_defaults=True) if job.reference else None,
        own=own,
        **dict.fromkeys(("pooled", "stages", "seed", "steps", "modules", "with_modules", "floorplan", "busy"), None),
        artifacts=[],
    )


def _repeat(request: Request, job: Job, auxiliary: bool = False) -> str:
    """The command that measures it again on this service, which alone has a design's uploads and may fetch from git.

    It names the commit, so that the new job takes the old one's place.
    """
    source = job.source.model_dump(include={"branch", "commit", "dirty"}, exclude_defaults=True)
    # Without a commit, old sources would pass for the branch's newest.
    fields = job.spec.model_dump(mode="json", exclude_defaults=True) | (source if job.source.commit else {})
    text = json.dumps(fields | ({"auxiliary": True} if auxiliary else {}), ensure_ascii=False, separators=(",", ":"))
    server = str(request.base_url).rstrip("/")
    # Some shells' echo would read the backslashes in it.
    return f"printf %s {shlex.quote(text)} | montbench run - --fresh --server {shlex.quote(server)}"


def _with_modules(job: Job) -> str | None:
    """The same job with its area by module, unless it has tried for that already."""
    if not job.spec.capabilities.places or job.spec.area_by_module or job.spec.design or job.source.branch:
        return None
    return job.spec.model_copy(update={"area_by_module": True, "board": None}).model_dump_json(exclude_defaults=True)


def _seeds_by_fmax(job: Job) -> list[int]:
    return [seed for _, seed in sorted((r.metrics.fmax_mhz or 0, r.seed) for r in job.runs if r.metrics and r.counted)]


def _floorplan(service: Service, session: Session, row: JobRow, seed: int) -> Floorplan | None:
    """A seed's floorplan. Only the open flow leaves one, and it is pruned with the other artifacts."""
    try:
        content = records.artifact_content(service, session, row, f"{PLACE.name}-{seed}/floorplan.json")
        plan = Floorplan.model_validate_json(b"".join(content.pieces))
    except (ServiceError, ValidationError):
        return None
    return plan if plan.tiles else None
