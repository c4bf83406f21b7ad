"""Makes the stored job of a spec."""

import re
from dataclasses import asdict

from ...hdl.description import Core
from ...hdl.sources import sources
from ...jobs.basics.digests import content_digest, json_digest
from ...jobs.catalogue.boards import VIRTUAL, boards, virtual_board
from ...jobs.catalogue.capacity import least_needed, shortfall
from ...jobs.catalogue.devices import find_device
from ...jobs.spec.effort import MOST_VECTORS, vector_count
from ...jobs.spec.job import JobSpec
from ...jobs.spec.sweep import SweepPlan
from ...jobs.stages.outcomes import METHOD, Failure
from ...jobs.stages.state import QUEUED, Document
from ..database.tables import JobRow, searchable
from ..results.keys import FILTERED_FIELDS, series_key


def job_row(job_id: str, spec: JobSpec, plan: SweepPlan, submitter: str, contents: dict[str, bytes]) -> JobRow:
    """The row of a job, whose design must have been gathered. A built-in core's sources are added to `contents`."""
    rtl = _design(spec) if spec.design else _core(spec, contents)
    git = spec.design and spec.design.git
    on_a_branch = git and not re.fullmatch("[0-9a-f]{7,64}|HEAD|refs/tags/.*", git.ref)
    row = JobRow(
        **spec.model_dump(include=FILTERED_FIELDS),
        **rtl,
        id=job_id,
        status=QUEUED,
        spec=spec.model_dump(mode="json"),
        params=searchable(spec.params),
        source_hash=json_digest(rtl["sources"]),
        branch=plan.branch or (git.ref.removeprefix("refs/heads/") if git and on_a_branch else None),
        commit=git.commit if git else plan.commit,
        dirty=plan.dirty and not git,
        board_kind=_board_kind(spec),
        imported=False,
        method=METHOD,
        fresh=plan.fresh,
        auxiliary=plan.auxiliary,
        submitter=submitter,
        priority=plan.priority,
        round=0,
        tasks=[],
    )
    assign_series(row, spec, "estimated" if spec.capabilities.estimates else "measured", spec.fmax_method)
    return row


def assign_series(row: JobRow, spec: JobSpec, origin: str, fmax_method: str | None) -> None:
    row.origin, row.fmax_method = origin, fmax_method
    row.series_key = series_key(spec, origin, fmax_method)


def _design(spec: JobSpec) -> Document:
    assert spec.design
    contract = spec.contract()
    return {
        "design": spec.design.name,
        "sources": spec.design.files,
        "contract": contract and asdict(contract),
        "vectors": MOST_VECTORS if contract else 0,
    }


def _core(spec: JobSpec, contents: dict[str, bytes]) -> Document:
    core = spec.core()
    files = {name: text.encode() for name, text in sources(core).items()}
    digests = {name: content_digest(content) for name, content in files.items()}
    contents.update((digests[name], content) for name, content in files.items())
    misfit = _misfit(spec, core)
    return {
        "sources": digests,
        "contract": asdict(core.contract),
        "vectors": vector_count(core, spec.hard_multipliers),
        "failure": misfit and misfit.model_dump(),
    }


def _misfit(spec: JobSpec, core: Core) -> Failure | None:
    device = find_device(spec.device)
    needed = least_needed(core.demand, spec.hard_multipliers, device)
    if message := shortfall(needed, device, at_least=True):
        needs = {name: count for name, count in needed if count}
        has = dict(device.capacity or {})
        return Failure(kind="does_not_fit", message=message, details={"needs": needs, "has": has})
    return None


def _board_kind(spec: JobSpec) -> Document | None:
    """The kind of board to build for. For `any` or a user's own, it is unknown until a worker says."""
    kind = virtual_board(find_device(spec.device)) if spec.board == VIRTUAL else boards().get(spec.board or "")
    return kind and kind.model_dump(mode="json")
