"""A best-first search: the point that may still turn out best is measured one step further, until none can win."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ...jobs.basics.problems import invalid
from ...jobs.metrics.registry import METRICS, Metrics, rests_on
from ...jobs.spec.budgets import is_met
from ...jobs.spec.job import JobSpec
from .clocks import ClockModel
from .points import Point, Step

# A point that cannot beat the leader by this share is not worth a run.
_WORTHWHILE = 0.01


@dataclass(frozen=True)
class Goal:
    objective: str
    limits: Mapping[str, float]

    def cost(self, figures: Metrics) -> float | None:
        """The objective, with lower being better. It is None where that is unknown, or a limit is missed."""
        value = getattr(figures, self.objective)
        if value is None or self.missed(figures):
            return None
        return -value if METRICS[self.objective].more_is_better else value

    def missed(self, figures: Metrics) -> list[str]:
        return [name for name, limit in self.limits.items() if not is_met(name, limit, getattr(figures, name))]


class Search:
    """The search among points that may be ranked together."""

    def __init__(self, specs: Sequence[JobSpec], goal: Goal) -> None:
        self.points, self.goal = [Point(spec) for spec in specs], goal
        self._clocks = ClockModel(specs)
        hopes = self.hopes().values()
        for name in (goal.objective, *goal.limits):
            if all(getattr(figures, name) is None for figures in hopes):
                reason = f"needs a simulation, and {specs[0].name} has no `interface`"
                if rests_on(name) & {"cycle_energy_pj", "static_mw"}:
                    reason = "cannot be estimated before a run, so run a sweep and sort by it"
                field = "objective" if name == goal.objective else "limit"
                raise invalid(field, name, reason, "a count or fmax_mhz")

    @property
    def winner(self) -> Point | None:
        """The point that has kept the limits on fresh seeds, which had no part in choosing it."""
        confirmed = ((point, point.jobs[Step.FRESH_SEEDS]) for point in self.points if point.step is Step.FRESH_SEEDS)
        kept = (point for point, job in confirmed if not job.failure and self.goal.cost(job.metrics) is not None)
        return next(kept, None)

    def due(self, room: int) -> list[Point]:
        """Up to `room` points that should take their next step. There are none once the search is over."""
        if self.winner:
            return []
        costs = {
            point: cost
            for point, figures in self.hopes().items()
            if point.step is not Step.FRESH_SEEDS and (cost := self.goal.cost(figures)) is not None
        }
        ranked = sorted(costs, key=costs.__getitem__)
        leader = next((point for point in ranked if point.step is Step.ALL_SEEDS), None)
        if leader is None:
            return ranked[:room]
        bar = costs[leader] - abs(costs[leader]) * _WORTHWHILE
        return [point for point in ranked if costs[point] < bar][:room] or [leader]

    def hopes(self) -> dict[Point, Metrics]:
        clocks = {index: point.job and point.job.metrics.fmax_mhz for index, point in enumerate(self.points)}
        hoped = self._clocks.hopes({index: mhz for index, mhz in clocks.items() if mhz})
        return {point: point.hope(mhz) for point, mhz in zip(self.points, hoped, strict=True)}


def searches(specs: Sequence[JobSpec], goal: Goal, each_core: bool = False) -> list[Search]:
    """A search for each part, flow, width, operation and fixed modulus, since only like is ranked with like.

    With `each_core`, every algorithm and design has searches of its own.
    """
    groups: dict[object, list[JobSpec]] = {}
    for spec in specs:
        contract = spec.contract()
        flow = (spec.device, spec.toolchain, spec.fmax_method, tuple(spec.tools.items()))
        work = (spec.n_bits, contract and (contract.operation, contract.modulus))
        groups.setdefault((*flow, *work, spec.name if each_core else None), []).append(spec)
    return [Search(group, goal) for group in groups.values()]
