"""Other labs' bundles: which are shown here, and a form to add one."""

from fastapi import Request, Response

from ...service.bundles.opening import LONGEST_LAB, opened_bundles
from ...service.context import ServiceDep
from ...service.results import rankings
from ...service.results.filters import result_filters
from ..rendering import page_router, render

router = page_router()


@router.get("/bundles")
def bundles_page(service: ServiceDep, request: Request) -> Response:
    with service.database.read() as session:
        bundles = [
            (one, rankings.groups(session, result_filters([("lab", one.lab)]))) for one in opened_bundles(session)
        ]
    return render(request, "bundles.html", bundles=bundles, longest_lab=LONGEST_LAB)
