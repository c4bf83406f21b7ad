"""One point of a search: the steps by which it is measured, and the best figures that it can still have."""

from dataclasses import dataclass, field
from enum import Enum
from typing import Any

from ...hdl.catalogue import algorithms
from ...jobs.api.answers import Job
from ...jobs.catalogue.capacity import least_needed
from ...jobs.catalogue.devices import Resources, find_device
from ...jobs.catalogue.toolchains import DEFAULT_STRATEGY
from ...jobs.metrics.derivation import derive, weights_of
from ...jobs.metrics.registry import Metrics
from ...jobs.spec.job import JobSpec
from ...jobs.stages.placements import COUNTS
from ...jobs.stages.state import SUCCEEDED

# How much better than one seed the median may be, in fmax and again in slices.
_SEED_LUCK = 1.04
# Placement may drop a few of the cells that synthesis counted.
_KEPT = 0.97


class Step(Enum):
    """How far a point is measured. The value says what a point has cost that went no further."""

    NONE = "needed no tool"
    SYNTHESIS = "needed no placement"
    ONE_SEED = "got one seed"
    ALL_SEEDS = "got every seed"
    FRESH_SEEDS = "got fresh seeds as well"


@dataclass(eq=False)
class Point:
    spec: JobSpec
    # The job of each step so far.
    jobs: dict[Step, Job] = field(default_factory=dict)

    def __post_init__(self) -> None:
        spec = self.spec
        self._device = find_device(spec.device)
        wanted = {
            # Yosys's counts say nothing certain of another tool's, or of another strategy's.
            Step.SYNTHESIS: spec.capabilities.estimator is not None and spec.strategy == DEFAULT_STRATEGY,
            Step.ONE_SEED: spec.seeds > 1,
            Step.ALL_SEEDS: True,
            Step.FRESH_SEEDS: True,
        }
        self._steps = [step for step, applies in wanted.items() if applies]
        if spec.design:
            self._least, self._cycles = Resources(), 1 if spec.design.interface else None
        else:
            core = spec.core()
            self._least = least_needed(core.demand, spec.hard_multipliers, self._device)
            self._cycles = core.contract.expected_cycles

    @property
    def step(self) -> Step:
        return next(reversed(self.jobs), Step.NONE)

    @property
    def next_step(self) -> Step:
        return self._steps[len(self.jobs)]

    @property
    def job(self) -> Job | None:
        return self.jobs.get(self.step)

    def fields(self, step: Step) -> dict[str, Any]:
        """The fields of the step's job, but for the design. Only the last step goes on a board."""
        spec = self.spec
        own = spec.model_dump(exclude={"design", "board"}, exclude_none=True)
        if spec.algorithm and len(algorithms()[spec.algorithm].k) == 1:
            # A sweep holds every k to the limits of those of its algorithms that have a choice.
            del own["k"]
        if step is Step.SYNTHESIS:
            pins = {tool: version for tool, version in spec.tools.items() if tool != spec.toolchain}
            # Most points end at this step, and a proof can take longer than a synthesis.
            return own | {"toolchain": spec.capabilities.estimator, "tools": pins, "proof_budget_s": 0}
        if step is Step.FRESH_SEEDS:
            return own | {"first_seed": spec.first_seed + spec.seeds} | ({"board": spec.board} if spec.board else {})
        return own | ({"seeds": 1} if step is Step.ONE_SEED else {})

    def hope(self, fmax_mhz: float) -> Metrics:
        """The best figures that it can still have, at this clock if it has none yet. One that it never will is null."""
        job = self.job
        if job and job.status != SUCCEEDED and job.metrics.luts is None:
            # It may have its cycles, but it cannot win by them.
            return Metrics()
        if job and (job.status != SUCCEEDED or self.step in (Step.ALL_SEEDS, Step.FRESH_SEEDS)):
            return job.metrics
        known = job.metrics if job else Metrics()
        counts: dict[str, Any]
        if self.step is Step.ONE_SEED:
            counts = known.model_dump(include=set(COUNTS)) | {"slices": known.slices and known.slices / _SEED_LUCK}
            clock = known.fmax_mhz and known.fmax_mhz * _SEED_LUCK
        else:
            counts = {name: getattr(known, name) or least for name, least in self._least}
            counts |= {name: int(counts[name] * _KEPT) for name in ("luts", "ffs")}
            counts["slices"] = max(counts["luts"], counts["ffs"]) / self._device.slice_lut4s
            clock = fmax_mhz
        if clock and counts.get("dsps") and self._device.dsp_mhz:
            clock = min(clock, self._device.dsp_mhz)
        hoped = {name: value for name, value in (counts | {"fmax_mhz": clock}).items() if value is not None}
        return derive({**hoped, **self._fewest_clocks(known), **weights_of(self._device)})[0]

    def _fewest_clocks(self, known: Metrics) -> dict[str, int]:
        """The counts of clocks that a simulation has found, and else the least that it could."""
        if not self._cycles:
            return {}
        least = {"cycles": self._cycles, "interval": 1, "load_cycles": 0, "unload_cycles": 0}
        return least | known.model_dump(include=set(least), exclude_none=True) | {"n_bits": self.spec.n_bits or 0}
