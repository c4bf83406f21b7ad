"""Vendor runs that were made elsewhere."""

import io
from collections.abc import AsyncIterator
from typing import Annotated

from fastapi import APIRouter, Depends, Query, Request

from ...jobs.basics import values
from ...jobs.basics.problems import refused
from ...jobs.spec.sweep import SweepPlan
from ...jobs.vendors.archives import unpack
from ...jobs.vendors.common.text import refusal
from ...jobs.vendors.imports import Imported, read_import
from ..access import audit
from ..access.roles import Submitter
from ..browsing.queries import get_job
from ..context import ServiceDep
from ..queue.routes import BYTES
from ..settings import Percent
from ..submissions.routes import Body
from .checking import WantedCheck
from .storing import store_jobs

router = APIRouter(tags=["imports"])


async def unpacking_turn(request: Request) -> AsyncIterator[None]:
    """Imports and bundles are unpacked in memory, so only a few are handled at a time."""
    async with request.app.state.import_turns:
        yield


@router.post("/imports", status_code=202, openapi_extra={"requestBody": BYTES})
def import_runs(
    service: ServiceDep,
    caller: Submitter,
    _: Annotated[None, Depends(unpacking_turn)],
    request: Request,
    body: Body,
    name: Annotated[str, Query(description="The design's name; by default that of its top module.")] = "",
    clock: Annotated[str, Query(description="The clock that ranks; needed where several have paths.")] = "",
    instance: Annotated[str, Query(description="Take the area of this instance, such as `u_core`.")] = "",
    device: Annotated[str, Query(description="The full part, where the reports give only its die.")] = "",
    run: Annotated[str, Query(description="Which of several runs or revisions, as the refusal lists them.")] = "",
    branch: str = "",
    commit: str = "",
    check: Annotated[bool, Query(description="Judge it too. `/checks?sweep=` then has its check.")] = False,
    baseline: Annotated[str, Query(description="With `check`, the branch to compare with; by default its own.")] = "",
    smallest_change: Annotated[Percent | None, Query(description="With `check`, in percent.")] = None,
) -> Imported:
    """Takes a zip or tar archive of a project's folder, or of an export. If any run is refused, nothing is stored."""
    texts = {"name": name, "instance": instance, "device": device, "branch": branch, "commit": commit}
    given = {field: values.text(field, text) for field, text in texts.items() if text}
    plan = SweepPlan(name="import", branch=given.pop("branch", None), commit=given.pop("commit", None))
    wanted = _wanted_check(plan, check, baseline, smallest_change)
    files = unpack(io.BytesIO(body))
    if files is None:
        raise refusal("The body is not a zip or tar archive. With curl, send it as `--data-binary @FILE`.")
    finished, notes = read_import(files, run=run or None, clock=clock or None, **given)
    sweep, ids, remarks = store_jobs(service, finished, plan, caller.name, wanted)
    audit.about(request, sweep)
    jobs = [get_job(service, job_id) for job_id in ids]
    notes += [f"{job.spec.title()} was imported before, as job {job.id}." for job in jobs if job.sweep != sweep]
    return Imported(jobs=jobs, sweep=sweep, notes=notes + remarks)


def _wanted_check(plan: SweepPlan, check: bool, baseline: str, smallest_change: float | None) -> WantedCheck | None:
    if not check:
        if baseline or smallest_change:
            raise refused("check", "`baseline` and `smallest_change` apply only with `check`.")
        return None
    for field in ("branch", "commit"):
        if not getattr(plan, field):
            raise refused(field, f"{field}: a run needs one to be checked, since its history is kept by it.")
    return WantedCheck(values.text("baseline", baseline) if baseline else None, smallest_change)
