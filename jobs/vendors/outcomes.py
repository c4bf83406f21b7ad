"""What a vendor tool's run of our own scripts gives: the core's figures, or a failure."""

from ..catalogue.devices import Resources
from ..stages.outcomes import Failure
from ..stages.placements import Placement
from ..stages.synthesise import INSTANCE
from . import LogFailure, VendorRun, placement, same_part
from .common.text import refusal

# Reports give periods to the picosecond.
_ROUNDING_NS = 0.0006


def failure_from(failure: LogFailure) -> Failure:
    code = f" [{failure.code}]" if failure.code else ""
    message = f"{failure.tool}{code}: {failure.message}"
    if failure.kind == "unknown_part":
        return Failure(kind="tool", message=f"{message} This release or installation of the tool lacks the part.")
    return Failure(kind=failure.kind, message=message)


def need_own_run(run: VendorRun, top: str, part: str) -> None:
    """Raises `InvalidInputError` unless the reports are of this top module, routed on this part."""
    if run.design != top:
        raise refusal(f"The reports are stale: they are of the design {run.design}, and this job's is {top}.")
    if not same_part(run.full_part or "?", part):
        raise refusal(f"The reports are stale: they are for the part {run.full_part}, and this job is for {part}.")
    if not run.routed or not run.timed:
        raise refusal(f"The run did not finish: {', '.join(run.files)} do not show a routed and timed design.")


def core_outcome(
    run: VendorRun, *, top: str, part: str, clock: str, period_ns: float, hard_multipliers: bool
) -> Placement | Failure:
    """The core's figures, or why the run failed. Raises `InvalidInputError` for unfinished or stale reports."""
    if run.failure:
        return failure_from(run.failure)
    need_own_run(run, top, part)
    periods = {one.name: one.period_ns for one in run.clocks}
    if abs((periods.get(clock) or 0) - period_ns) > _ROUNDING_NS:
        found = ", ".join(f"{name} at {period} ns" for name, period in periods.items()) or "no clock"
        raise refusal(
            f"The run was to constrain {clock} to {period_ns:g} ns, and its reports have {found}. "
            "They are stale, or a constraint or script of the design redefines that clock."
        )
    figures = placement(run, clock, INSTANCE, wrapped=True)
    if not hard_multipliers and figures.dsps is None:
        return Failure(kind="tool", message="This version must use no DSP, and the reports do not count them.")
    if not hard_multipliers and figures.dsps:
        return Failure(kind="source", message=f"This version must use no DSP, but {run.tool} gave it {figures.dsps}.")
    return figures.model_copy(update={"modules": _modules(run)})


def _modules(run: VendorRun) -> dict[str, Resources]:
    """Each instance's area less its children's, which reports include. A LUT that two share is counted in both."""
    own: dict[str, dict[str, float]] = {}
    for path, area in sorted(run.instances.items()):
        if path.partition("/")[0] != INSTANCE:
            continue
        counts = area.model_dump(include=set(Resources.model_fields))
        if None in counts.values():
            return {}
        own[path] = counts
        if parent := own.get(path.rpartition("/")[0]):
            parent |= {name: max(0, parent[name] - count) for name, count in counts.items()}
    return {path: Resources.model_validate(counts) for path, counts in own.items()}
