"""Runs a vendor's whole flow: once for each seed at a target, and else in waves that search for fmax."""

from typing import Literal

from pydantic import Field

from ...hdl.description import Value
from ..basics.names import Identifier
from ..catalogue.devices import Device, find_device
from ..catalogue.toolchains import DEFAULT_STRATEGY
from ..designs.design import Design
from ..designs.top import CORE_TOP, Top
from .base import Fields, Order, Share
from .elaborate import own_top
from .fmax_search import Trial, next_targets, period_for
from .placements import RunStage, fmax_of
from .state import JobState, Task


class ImplementationOrder(Order):
    """One whole run of a vendor tool."""

    stage: Literal["implement"] = "implement"
    design: Design
    params: dict[Identifier, Value] = {}
    top: Top = CORE_TOP
    device: Device
    hard_multipliers: bool
    seed: int
    period_ns: float = Field(description="Of the clock that ranks, and of those that the design's files leave open.")
    strategy: str = DEFAULT_STRATEGY


class Implement(RunStage):
    name, position = "implement", 40
    order = ImplementationOrder

    def applies(self, job: JobState) -> bool:
        return job.spec.capabilities.implements

    def fields(self, job: JobState, task: Task) -> Fields:
        design, params = job.spec.as_design(job.sources)
        run = {"seed": task.seed, "period_ns": task.period_ns}
        return {"files": job.in_folder, "design": design, "params": params, "top": own_top(job), **run}

    def shares(self, job: JobState) -> list[Share]:
        spec = job.spec
        if job.tasks_of(self.name) and (job.imported or spec.target_mhz):
            return []
        if spec.target_mhz:
            return [Share(seed, 0, period_for(spec.target_mhz, seed, spec.toolchain)) for seed in spec.seed_numbers]
        return [share for seed in spec.seed_numbers for share in self._next_wave(job, seed)]

    def _next_wave(self, job: JobState, seed: int) -> list[Share]:
        spec, runs = job.spec, job.tasks_of(self.name)
        trials = [Trial(run.period_ns, fmax_of(run)) for run in runs if run.seed == seed and run.period_ns]
        targets = next_targets(trials, spec.search_runs or 1, find_device(spec.device).typical_mhz)
        steps = enumerate(targets, len(trials) + 1)
        return [Share(seed, step, period_for(mhz, seed, spec.toolchain)) for step, mhz in steps]


STAGE = IMPLEMENT = Implement()
