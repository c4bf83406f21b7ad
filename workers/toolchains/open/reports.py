"""Reads the core's own figures out of what nextpnr writes."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from ....jobs.basics.caveats import Caveat, distinct
from ....jobs.designs.top import Edge
from ....jobs.stages.place import PlacementOrder
from ....jobs.stages.placements import Placement
from ....jobs.stages.synthesise import CELL_PREFIX
from ...stages.netlists import Json
from .analysis import Analysis, TimedPath
from .blocks import block_caveats, clocked_elsewhere
from .clocking import Clocking
from .families import FAMILIES
from .families.base import Family
from .floorplan import floorplan
from .limits import limits_in_use
from .paths import Names, named_path
from .routed import RoutedNetlist
from .sdf import has_both_edges, read_delays
from .steps import unweighted
from .timing import Timing

_NO_CLOCK = "<async>"
_HOLD_VIOLATION = re.compile(r"Hold/min time violation for .*?ns routing", re.DOTALL)
_WRAPPER_CELL = re.compile(rf"(Source|Sink) {CELL_PREFIX}")


@dataclass(frozen=True)
class Routed:
    """One run of nextpnr: the wrapped module before and after it, and what it says of the timing."""

    clocking: Clocking
    netlist: Json
    routed: Json
    report: Json
    log: str
    # Every delay, if nextpnr was asked for them.
    sdf: str | None
    has_loop: bool

    def figures(self) -> Placement:
        family, core, timing = self._family, self._placed.core, self._timing
        wrapper_ffs = sum(name.startswith(CELL_PREFIX) for name in self.netlist["cells"])
        kinds = Counter(cell["type"] for cell in self.netlist["cells"].values())
        clocks = timing.clocks
        return Placement(
            luts=sum(family.is_lut(name, cell) for name, cell in core.items()),
            # By difference, since iCE40 packs a flip-flop of the wrapper into the cell of the LUT that drives it.
            ffs=sum(map(family.is_flip_flop, self.routed["cells"].values())) - wrapper_ffs,
            dsps=sum(cell["type"] == family.dsp for cell in core.values()),
            brams=sum(cell["type"] == family.bram for cell in core.values()),
            slices=len({family.slice_of(cell) for cell in core.values()} - {None}),
            unweighted=unweighted(kinds, family.unweighted, family.resource_of),
            fmax_mhz=clocks[0].fmax_mhz if clocks else None,
            fmax_note=self._untimed or timing.note,
            other_paths_fail=timing.other_paths_fail,
            caveats=distinct(self._caveats()),
            clocks=clocks,
            critical_path=named_path(self._critical_steps, self._names),
        )

    def floorplan(self) -> dict[str, Any]:
        names = dict.fromkeys(step["to"]["cell"] for step in self._critical_steps)
        return floorplan(self._order.device, self._placed.core.values(), [self.routed["cells"][name] for name in names])

    def _caveats(self) -> Iterator[Caveat]:
        if not self._untimed:
            yield from self._timing.caveats
            yield from block_caveats(self._placed, self._critical_steps)
        yield from self.clocking.constraints.caveats

    @property
    def _order(self) -> PlacementOrder:
        return self.clocking.order

    @property
    def _family(self) -> Family:
        return FAMILIES[self._order.device.family]

    @cached_property
    def _placed(self) -> RoutedNetlist:
        return RoutedNetlist(self.routed, self._order.top, self._family)

    @cached_property
    def _names(self) -> Names:
        return Names(self.netlist, self.routed)

    @property
    def _critical_steps(self) -> list[Json]:
        path = None if self._untimed else self._timing.critical_path
        return path.steps if path else []

    @cached_property
    def _clock_nets(self) -> set[str]:
        """Those at either end of a path that nextpnr reports."""
        ends = {_net(path[end]) for path in self.report["critical_paths"] for end in ("from", "to")}
        return ends - {_NO_CLOCK}

    @cached_property
    def _untimed(self) -> str | None:
        """Why nextpnr's timing of this design cannot be believed."""
        if self.has_loop:
            return "The design has a combinational loop or a latch, and nextpnr cannot time a path through one."
        if kinds := {cell["type"] for cell in self._placed.core.values()} - self._family.timed:
            blocks = ", ".join(sorted("hard multipliers" if kind == self._family.dsp else kind for kind in kinds))
            return f"nextpnr does not time paths through the {blocks} of {self._order.device.name}."
        if clocked_elsewhere(self._placed):
            return "A multiplier's register has another clock than that at CLK0, and nextpnr times it against CLK0."
        if others := {net for net in self._clock_nets if not self._placed.clock_port(net)}:
            named = ", ".join(sorted(filter(None, map(self._names.signal, others)))[:5]) or "in logic"
            return f"The design makes a clock of its own ({named}), and nextpnr does not time paths to and from it."
        return None

    @cached_property
    def _timing(self) -> Timing:
        if self._untimed:
            return Timing(self.clocking, paths=[], caps={})
        caps = {
            clock: limits[0]
            for clock in self.clocking.clocks
            if (limits := limits_in_use(self._order.device, self._placed.blocks_on(clock)))
        }
        return Timing(self.clocking, self._slowest_paths(), caps, breaks_hold(self.log))

    def _slowest_paths(self) -> list[TimedPath]:
        """From nextpnr's report where that is enough: for one clock edge, and a path that is the design's own."""
        reported = list(self._reported_paths())
        if self.sdf is None:
            return reported
        if len(self._clock_nets) > 1 or has_both_edges(self.sdf) or any(path.only_wrapper for path in reported):
            return Analysis(read_delays(self.sdf), self._placed, self._family).slowest_paths()
        return reported

    def _reported_paths(self) -> Iterator[TimedPath]:
        """The one that sets each clock's fmax in the report, unless it joins two different edges."""
        for path in self.report["critical_paths"]:
            net = _net(path["from"])
            if path["from"] == path["to"] and (clock := self._placed.clock_port(net)):
                edge = Edge(clock, falling=path["from"].startswith("negedge "))
                yield TimedPath(edge, edge, 1000 / self.report["fmax"][net]["achieved"], path["path"])


def breaks_hold(log: str) -> bool:
    """Whether nextpnr's log has a hold violation between two of the design's own cells. Its report has none."""
    return any(not _WRAPPER_CELL.search(path) for path in _HOLD_VIOLATION.findall(log))


def _net(event: str) -> str:
    return event.removeprefix("posedge ").removeprefix("negedge ")
