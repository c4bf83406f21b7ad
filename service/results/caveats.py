"""Gathers a job's caveats: those that its stages reported, and those that follow from its seeds and its method."""

from collections import Counter
from collections.abc import Iterator, Sequence

from ...jobs.basics.caveats import Caveat, distinct
from ...jobs.catalogue.devices import known_device
from ...jobs.catalogue.toolchains import ESTIMATOR
from ...jobs.metrics.derivation import unweighted_reason
from ...jobs.spec.advice import setting_caveats
from ...jobs.spec.job import JobSpec
from ...jobs.stages.figures import METHOD, Placement
from ..database.tables import JobRow
from ..queue.stages import RUN_STAGES, counted_runs
from .checks import netlist_caveats
from .first_method import first_method_caveats


def caveats_of(row: JobRow, spec: JobSpec, placements: Sequence[Placement]) -> list[Caveat]:
    """For a job that has figures, which are those of `placements`. What is known to be wrong comes first."""
    found = [
        *(first_method_caveats(row, spec, placements) if row.method < METHOD else ()),
        *_of_runs(placements),
        *stage_caveats(row),
        *_missing_seeds(row, spec),
        *netlist_caveats(row),
    ]
    if device := known_device(spec.device):
        found += setting_caveats(spec, device)
    if reason := unweighted_reason(placements):
        found.append(Caveat(kind="unweighted_blocks", message=reason))
    return distinct(found)


def stage_caveats(row: JobRow) -> list[Caveat]:
    """Those of the stages that a job has once, whatever its seeds."""
    tasks = (task for task in row.current_tasks if task.stage not in RUN_STAGES)
    return [Caveat.model_validate(caveat) for task in tasks for caveat in (task.figures or {}).get("caveats", ())]


def _of_runs(placements: Sequence[Placement]) -> Iterator[Caveat]:
    """A caveat that only some seeds have says so, since the median may be from another."""
    counts = Counter(caveat for placement in placements for caveat in distinct(placement.caveats))
    for caveat, count in counts.items():
        share = "" if count == len(placements) else f" This holds for {count} of {len(placements)} seeds."
        yield Caveat(kind=caveat.kind, message=caveat.message + share)


def _missing_seeds(row: JobRow, spec: JobSpec) -> Iterator[Caveat]:
    placed = {task.seed for task in counted_runs(row)}
    if row.toolchain == ESTIMATOR or len(placed) >= spec.seeds:
        return
    lost = (task for task in row.tasks_of(*RUN_STAGES) if task.seed not in placed)
    kinds = sorted({task.failure["kind"] for task in lost if task.failure})
    why = f"failed ({', '.join(kinds)})" if kinds else "were not run"
    message = f"The figures are from {len(placed)} of {spec.seeds} seeds. The rest {why}, and may have been worse."
    yield Caveat(kind="missing_seeds", message=message)
