"""The papers' claims."""

from typing import Annotated

from fastapi import APIRouter, Query

from ...jobs.api.answers import Page
from ...jobs.api.claims import ClaimCheck
from ...jobs.catalogue.devices import find_device
from ..access.roles import READ
from ..context import ServiceDep
from ..paging import PagingDep
from .claim_runs import Part
from .claim_tests import check_claims, flows, results_of

router = APIRouter(tags=["literature"], dependencies=[READ])


@router.get("/claims")
def list_claims(
    service: ServiceDep,
    paging: PagingDep,
    device: Annotated[str, Query(description="By default the part with the most results of the papers' cores.")] = "",
) -> Page[ClaimCheck]:
    """Each claim, checked on the results of one part, with the tools that have the most of them.

    Reference results count, and those of other labs do not.
    """
    name = device and find_device(device).name
    with service.database.read() as session:
        flow = next((row.flow_key for row in flows(session) if name in ("", row.device)), "")
        return paging.of(check_claims(session, results_of(session, flow), part=Part(name) if name else None))
