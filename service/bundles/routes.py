"""`/bundle` makes one, and `/bundles` has those of other labs."""

from typing import Annotated, Any

from fastapi import APIRouter, Depends, Query, Request, Response

from ...jobs.api.answers import Page
from ...jobs.api.bundles import OpenedBundle
from ...jobs.bundles.files import write_bundle
from ..access.roles import READ, SUBMIT, Submitter
from ..browsing.routes import filter_parameters
from ..context import ServiceDep
from ..errors import NotFoundError
from ..imports.routes import unpacking_turn
from ..paging import PagingDep
from ..queue.routes import BYTES
from ..results import shared
from ..results.filters import own_unless_asked, result_filters
from ..submissions.routes import Body
from .making import bundle_of
from .opening import open_bundle, opened_bundles

router = APIRouter(tags=["bundles"])

Lab = Annotated[str, Query(min_length=1, description="Whose bundle it is, as pages and exports are to name them.")]
_ZIP: dict[int | str, dict[str, Any]] = {200: {"content": {"application/zip": {}}}}
_IN_TURN = Depends(unpacking_turn)


@router.get(
    "/bundle",
    dependencies=[READ, _IN_TURN],
    response_class=Response,
    responses=_ZIP,
    openapi_extra=filter_parameters(True),
)
def get_bundle(service: ServiceDep, request: Request) -> Response:
    """The results that pass the filters, with their sources, settings and tool versions, as a ZIP file."""
    query = request.query_params.multi_items()
    filters = result_filters(query, any_params=bool(request.query_params.get("group")))
    content = write_bundle(bundle_of(service, [*filters, *own_unless_asked(query)]))
    headers = {"Content-Disposition": 'attachment; filename="montbench-bundle.zip"'}
    return Response(content, 200, headers, "application/zip")


@router.get("/bundles", dependencies=[READ])
def list_bundles(service: ServiceDep, paging: PagingDep) -> Page[OpenedBundle]:
    """The bundles of other labs that are shown here."""
    with service.database.read() as session:
        return paging.of(opened_bundles(session))


@router.post("/bundles", status_code=201, openapi_extra={"requestBody": BYTES})
def add_bundle(
    service: ServiceDep, caller: Submitter, lab: Lab, _: Annotated[None, _IN_TURN], body: Body
) -> OpenedBundle:
    """Shows a bundle's results as this lab's, in the place of the bundle that it had. Nothing is measured."""
    return open_bundle(service, body, lab, caller.name)


@router.delete("/bundles", status_code=204, dependencies=[SUBMIT])
def remove_bundle(service: ServiceDep, lab: Lab) -> None:
    """Removes a lab's results."""
    with service.database.write() as session:
        if not shared.remove(session, lab.strip()):
            raise NotFoundError(f"No bundle of {lab} is open.")
