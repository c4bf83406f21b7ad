"""History, checks and their verdicts."""

from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Query, Request, Response
from pydantic import BaseModel, ConfigDict, Field

from ...jobs.api.answers import Page
from ...jobs.api.protocol import API
from ...jobs.api.verdicts import HistoryPoint, Regression, Series, SweepCheck
from ...jobs.basics import values
from ...jobs.stages.state import CANCELLED
from ..access.roles import READ, SUBMIT, Submitter
from ..bodies import DocumentRoute
from ..browsing.routes import FILTERS
from ..context import ServiceDep
from ..errors import ConflictError
from ..paging import PagingDep
from ..results.filters import Filters, job_filters
from ..submissions.routes import Key
from . import history, intake, queries
from .intake import CheckRequest
from .rounds import end_check
from .tables import CheckRow, RegressionRow

router = APIRouter(tags=["regressions"], route_class=DocumentRoute)


class Acceptance(BaseModel):
    model_config = ConfigDict(extra="forbid")

    reason: str = Field(examples=["The wider adder is needed for P-521."])


async def _filters(request: Request) -> Filters:
    return job_filters(request.query_params.multi_items(), others=("cursor", "limit"))


@router.post("/checks", status_code=202)
def submit_check(
    service: ServiceDep, caller: Submitter, wanted: CheckRequest, response: Response, key: Key = None
) -> SweepCheck:
    """Queues a sweep, and compares it with its baseline once it has run. The service adds the seeds that this takes."""
    check_id = intake.submit_check(service, wanted, caller.name, key)
    response.headers["Location"] = f"{API}/checks/{check_id}"
    return queries.get_check(service, check_id)


@router.get("/checks", dependencies=[READ])
def list_checks(service: ServiceDep, paging: PagingDep, schedule: str = "", sweep: str = "") -> Page[SweepCheck]:
    """Every check, those of schedules too, newest first and without their verdicts."""
    given = ((CheckRow.schedule, schedule), (CheckRow.sweep_id, sweep))
    return queries.list_checks(service, [column == value for column, value in given if value], paging)


@router.get("/checks/{check_id}", dependencies=[READ])
def get_check(service: ServiceDep, check_id: str) -> SweepCheck:
    """One check, with a verdict for each series once it has succeeded."""
    return queries.get_check(service, check_id)


@router.post("/checks/{check_id}/cancel", dependencies=[SUBMIT])
def cancel_check(service: ServiceDep, check_id: str) -> SweepCheck:
    """Stops a check and all its sweeps. One that has succeeded or failed gets 409."""
    with service.database.read() as session:
        serial = queries.find_check(session, check_id).serial
    end_check(service, serial, CANCELLED)
    if (check := queries.get_check(service, check_id)).status != CANCELLED:
        raise ConflictError(f"Check {check_id} has already {check.status}.")
    return check


@router.get("/regressions", dependencies=[READ])
def list_regressions(
    service: ServiceDep,
    paging: PagingDep,
    status: Literal["open", "accepted", "fixed", ""] = "",
    branch: str = "",
    series: str = "",
) -> Page[Regression]:
    """Newest first."""
    given = ((RegressionRow.status, status), (RegressionRow.branch, branch), (RegressionRow.series_key, series))
    return queries.list_regressions(service, [column == value for column, value in given if value], paging)


@router.get("/regressions/{regression_id}", dependencies=[READ])
def get_regression(service: ServiceDep, regression_id: str) -> Regression:
    """One regression, with the commits in between, and the critical path and the modules on both sides."""
    with service.database.read() as session:
        return queries.regression_view(session, queries.find_regression(session, regression_id))


@router.post("/regressions/{regression_id}/accept")
def accept_regression(service: ServiceDep, caller: Submitter, regression_id: str, given: Acceptance) -> Regression:
    """Makes its figure the accepted level, so that it fails no further check. One that is not open gets 409."""
    return queries.accept(service, regression_id, caller.name, values.text("reason", given.reason))


@router.get("/series", dependencies=[READ], openapi_extra=FILTERS)
def list_series(service: ServiceDep, filters: Annotated[Filters, Depends(_filters)], paging: PagingDep) -> Page[Series]:
    """Each configuration on each branch that has results, with the filters of `/jobs`."""
    return history.list_series(service, filters, paging)


@router.get("/series/{series}/history", dependencies=[READ])
def get_history(
    service: ServiceDep,
    series: str,
    paging: PagingDep,
    branch: Annotated[str, Query(description="Without it, the results that have no branch.")] = "",
) -> Page[HistoryPoint]:
    """A series by commit, newest first."""
    return history.history(service, series, branch or None, paging)
