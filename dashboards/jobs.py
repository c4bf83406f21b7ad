"""The list of jobs, and the page of one job."""

import shlex
from urllib.parse import urlencode

from fastapi import Request, Response

from ..jobs.devices import find_device
from ..jobs.views import UNFINISHED, Job
from ..service.context import ServiceDep
from ..service.paging import PagingDep
from ..service.queue.waiting import WaitingReasons
from ..service.results import records
from ..service.results.filters import job_filters
from ..service.results.queries import find_job, list_jobs
from ..service.results.views import job_view
from .rendering import page_router, render

router = page_router()

# The page shows the end of each log, and links to the whole.
_LOG_TAIL = 6000


@router.get("/jobs")
def jobs_page(service: ServiceDep, request: Request, paging: PagingDep) -> Response:
    query = request.query_params.multi_items()
    page = list_jobs(service, job_filters(query, others=("cursor", "limit")), paging)
    older = page.next and "?" + urlencode([*((n, v) for n, v in query if n != "cursor"), ("cursor", page.next)])
    busy = any(job.status in UNFINISHED for job in page.items)
    return render(request, "jobs.html", jobs=page.items, older=older, busy=busy)


@router.get("/jobs/{job_id}")
def job_page(service: ServiceDep, request: Request, job_id: str) -> Response:
    with service.database.read() as session:
        row = find_job(session, job_id)
        job = job_view(row, WaitingReasons(session, service))
        seed = _median_seed(job)
        return render(
            request,
            "job.html",
            job=job,
            device=find_device(job.spec.device),
            stages=records.stages(session, row),
            logs={name: log[-_LOG_TAIL:] for name, log in records.stage_logs(session, row).items()},
            artifacts=records.artifacts(session, row),
            seed=seed,
            steps=records.critical_path(session, row, seed) if seed else [],
            repeat=f"echo {shlex.quote(job.spec.model_dump_json(exclude_defaults=True))} | montbench run - --fresh",
            busy=job.status in UNFINISHED,
        )


def _median_seed(job: Job) -> int | None:
    timed = sorted((run.metrics.fmax_mhz, run.seed) for run in job.runs if run.metrics and run.metrics.fmax_mhz)
    return timed[(len(timed) - 1) // 2][1] if timed else None
