"""The clocks that a placement is held to, and the time that they leave a path between two of their edges."""

from dataclasses import dataclass
from functools import cached_property
from itertools import count
from math import isclose

from ....jobs.designs.top import Edge
from ....jobs.designs.waveform import Waveform
from ....jobs.stages.place import PlacementOrder
from .constraints import Constraints
from .wrapping import OpenWrapper

# Periods are written to a picosecond, so 3.333 ns is meant as a third of 10 ns.
_ROUNDING_NS = 0.0005


@dataclass(frozen=True)
class Clocking:
    order: PlacementOrder
    constraints: Constraints

    @property
    def clocks(self) -> tuple[str, ...]:
        return OpenWrapper.clocks_of(self.order.top)

    @cached_property
    def waveforms(self) -> dict[str, Waveform]:
        """Those of the files, with the job's target for the clock that ranks and for any that they leave open."""
        if not self.order.target_mhz:
            return self.constraints.clocks
        period_ns = 1000 / self.order.target_mhz
        left_open = dict.fromkeys(self.clocks, Waveform.even(period_ns))
        return left_open | self.constraints.timing.waveforms(period_ns)

    def share(self, launch: Edge, capture: Edge) -> float:
        """The part of a period between two edges of one clock."""
        if launch == capture:
            return 1
        high = self.waveforms[launch.clock].duty if launch.clock in self.waveforms else 0.5
        return high if capture.falling else 1 - high

    def spacing_ns(self, launch: Edge, capture: Edge) -> float | None:
        """The least time from an edge of one clock to the next of another; None unless the files relate them.

        Related clocks keep their ratio, so a target that changes the period of one changes this time in proportion.
        """
        declared = self.constraints.clocks
        if not self.constraints.timing.related(launch.clock, capture.clock):
            return None
        source, target = declared[launch.clock], declared[capture.clock]
        step_ns = _common_step(source.period_ns, target.period_ns)
        launched_ns = source.fall_ns if launch.falling else source.rise_ns
        captured_ns = target.fall_ns if capture.falling else target.rise_ns
        offset_ns = (captured_ns - launched_ns) % step_ns
        # Edges that coincide leave the path the time until the next one.
        spacing_ns = offset_ns if offset_ns > 4 * _ROUNDING_NS else step_ns
        for clock in (launch.clock, capture.clock):
            if self.waveforms[clock] != declared[clock]:
                return spacing_ns * self.waveforms[clock].period_ns / declared[clock].period_ns
        return spacing_ns

    def keep_their_ratio(self, *clocks: str) -> bool:
        """Whether the target has changed the periods of both of these declared clocks, or of neither."""
        return isclose(
            *(self.waveforms[clock].period_ns / self.constraints.clocks[clock].period_ns for clock in clocks)
        )


def _common_step(*periods_ns: float) -> float:
    """The longest time of which both periods are multiples."""
    short, long = sorted(periods_ns)
    return next(
        # From the longer period, whose rounding counts for less.
        long / shorts
        for longs in count(1)
        if abs(longs * long - (shorts := round(longs * long / short)) * short) <= (longs + shorts) * _ROUNDING_NS
    )
