"""Reading jobs, sweeps and results."""

from collections.abc import Callable
from functools import partial
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Depends, Query, Request, Response
from fastapi.responses import PlainTextResponse, StreamingResponse

from ...jobs.api.answers import Artifact, Job, LogChunk, Page, Stage, Sweep
from ..access.roles import READ
from ..context import ServiceDep
from ..database.tables import JobRow
from ..paging import Paging, PagingDep
from ..queue.routes import blob_response
from ..results.filters import Filters, filter_names, job_filters, own_unless_asked, result_filters
from ..results.tables import ResultRow
from . import queries, records, streams

router = APIRouter(dependencies=[READ])

_NOT_FILTERS = ("cursor", "limit", "format")


async def _filters(request: Request) -> Filters:
    return job_filters(request.query_params.multi_items(), _NOT_FILTERS)


FiltersDep = Annotated[Filters, Depends(_filters)]
Format = Annotated[Literal["json", "csv"], Query(description="`csv` gives every matching row, without paging.")]
WithJobs = Annotated[bool, Query(description="With `false` the answer has only the counts, which is quicker.")]


def filter_parameters(results: bool = False) -> dict[str, Any]:
    """For the OpenAPI document."""
    about = {"in": "query", "description": "A filter; repeat it for any of several.", "schema": {"type": "string"}}
    return {"parameters": [{"name": name, **about} for name in filter_names(results)]}


FILTERS = filter_parameters()
CSV: dict[int | str, dict[str, Any]] = {200: {"content": {"text/csv": {"schema": {"type": "string"}}}}}
_TEXT: dict[int | str, dict[str, Any]] = {200: {"content": {"text/plain": {"schema": {"type": "string"}}}}}


def _csv(read: Callable[[Paging], Page[Job]], parameters: set[str], name: str) -> Response:
    headers = {"Content-Disposition": f'attachment; filename="{name}.csv"'}
    return StreamingResponse(streams.as_csv(streams.every_page(read), parameters), 200, headers, "text/csv")


@router.get(
    "/results", tags=["results"], response_model=Page[Job], responses=CSV, openapi_extra=filter_parameters(True)
)
def list_results(
    service: ServiceDep, request: Request, paging: PagingDep, format: Format = "json"
) -> Page[Job] | Response:
    """The result that stands for each configuration, branch and tool version, over all the seeds of its sources.

    Reference results are given only under `reference=true`, and those of another lab under `lab`.
    """
    query = request.query_params.multi_items()
    filters = [*result_filters(query, _NOT_FILTERS), *own_unless_asked(query)]
    read = partial(queries.list_results, service, filters)
    if format == "json":
        return read(paging)
    return _csv(read, queries.parameter_columns(service, ResultRow, filters), "results")


@router.get("/jobs", tags=["jobs"], response_model=Page[Job], responses=CSV, openapi_extra=FILTERS)
def list_jobs(
    service: ServiceDep, filters: FiltersDep, paging: PagingDep, format: Format = "json"
) -> Page[Job] | Response:
    """Every job, newest first."""
    read = partial(queries.list_jobs, service, filters)
    if format == "json":
        return read(paging)
    return _csv(read, queries.parameter_columns(service, JobRow, filters), "jobs")


@router.get("/jobs/{job_id}", tags=["jobs"])
def get_job(service: ServiceDep, job_id: str) -> Job:
    """One job, with its figures once it has succeeded."""
    return queries.get_job(service, job_id)


@router.get("/jobs/{job_id}/stages", tags=["jobs"])
def list_stages(service: ServiceDep, job_id: str, paging: PagingDep) -> Page[Stage]:
    """Each stage so far, with its worker, tools and commands."""
    with service.database.read() as session:
        return paging.of(records.stages(session, queries.find_job(session, job_id)))


@router.get("/jobs/{job_id}/logs", tags=["jobs"], response_model=Page[LogChunk], responses=_TEXT)
def get_logs(
    service: ServiceDep, job_id: str, paging: PagingDep, format: Literal["json", "text"] = "json"
) -> Page[LogChunk] | Response:
    """The tools' output, while they run too. To follow it, ask again with the `cursor` of the last chunk."""
    with service.database.read() as session:
        job = queries.find_job(session, job_id)
        if format == "json":
            return records.log_chunks(session, job, paging)
        return PlainTextResponse(
            "".join(f"== {name}\n{log}\n" for name, log in records.stage_logs(session, job).items())
        )


@router.get("/jobs/{job_id}/artifacts", tags=["jobs"])
def list_artifacts(service: ServiceDep, job_id: str, paging: PagingDep) -> Page[Artifact]:
    """Sources, scripts, logs, reports, critical paths, and the waveform of a wrong result."""
    with service.database.read() as session:
        return paging.of(records.artifacts(session, queries.find_job(session, job_id)))


@router.get("/jobs/{job_id}/artifacts/{name:path}", tags=["jobs"], response_class=Response, responses=_TEXT)
def get_artifact(service: ServiceDep, job_id: str, name: str) -> Response:
    """One artifact. It is always sent as plain text, so that a browser never runs it."""
    with service.database.read() as session:
        content = records.artifact_content(service, session, queries.find_job(session, job_id), name)
    return blob_response(content, "text/plain")


@router.get("/sweeps", tags=["sweeps"])
def list_sweeps(service: ServiceDep, paging: PagingDep) -> Page[Sweep]:
    """Every sweep, newest first, without its jobs."""
    return queries.list_sweeps(service, paging)


@router.get("/sweeps/{sweep_id}", tags=["sweeps"])
def get_sweep(service: ServiceDep, sweep_id: str, jobs: WithJobs = True) -> Sweep:
    """One sweep, with its jobs and the combinations that were skipped."""
    return queries.get_sweep(service, sweep_id, jobs)
