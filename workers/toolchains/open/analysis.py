"""Finds the slowest path of a design for every pair of clock edges, from nextpnr's own delays.

nextpnr's report has only one path for each clock, which it picks for an even duty cycle, and which may be the
wrapper's. Here a path that only joins two of the wrapper's registers is left out, and a wrapper's register counts as
being on the clock edge at the other end of each of its paths. So the wrapper's clocks decide nothing.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from graphlib import TopologicalSorter
from typing import NamedTuple

from ....jobs.designs.top import Edge
from ....jobs.stages.synthesise import CELL_PREFIX
from ...stages.netlists import Json
from .families.base import Family
from .routed import RoutedNetlist
from .sdf import Arc, Delays, Pin, Setup


@dataclass(frozen=True)
class TimedPath:
    launch: Edge
    capture: Edge
    # From the edge that launches to the earliest edge that could capture.
    delay_ns: float
    # In the form of the steps in nextpnr's report.
    steps: list[Json]

    @property
    def only_wrapper(self) -> bool:
        """Whether it meets no cell of the design."""
        return all(step["to"]["cell"].startswith(CELL_PREFIX) for step in self.steps)


class _Domain(NamedTuple):
    """Registers whose paths are all timed alike."""

    edge: Edge
    net: str | None
    wrapper: bool


class _Arrival(NamedTuple):
    """The latest time at which a change from one domain reaches a pin."""

    time_ns: float
    # The clock pin at which the path starts, and its last step.
    start: Pin
    arc: Arc


class _End(NamedTuple):
    delay_ns: float
    skew_ns: float
    source: _Domain
    setup: Setup


class Analysis:
    def __init__(self, delays: Delays, netlist: RoutedNetlist, family: Family) -> None:
        self._delays, self._netlist, self._family = delays, netlist, family
        self._loaded = {route.source for route in delays.routes.values()}
        self._falling = {setup.clock: setup.falling for setup in delays.setups}

    def slowest_paths(self) -> list[TimedPath]:
        """One for each pair of edges that a path joins."""
        slowest: dict[tuple[Edge, Edge], _End] = {}
        for edges, end in self._ends():
            if edges not in slowest or end.delay_ns > slowest[edges].delay_ns:
                slowest[edges] = end
        return [TimedPath(*edges, end.delay_ns, self._steps(end)) for edges, end in slowest.items()]

    def _ends(self) -> Iterator[tuple[tuple[Edge, Edge], _End]]:
        """The slowest path from each domain to each input of a register, with the edges that it is timed between."""
        for setup in self._delays.setups:
            if not (target := self._domain(setup.clock)):
                continue
            for source, arrival in self._arrivals.get(setup.data, {}).items():
                launch = target.edge if source.wrapper else source.edge
                capture = launch if target.wrapper else target.edge
                # Nothing is known of the skew between two clock ports, and a wrapper's own clock net must not count.
                one_tree = source.edge.clock == target.edge.clock and not (source.wrapper or target.wrapper)
                started_ns = self._latency(arrival.start)
                skew_ns = started_ns - self._latency(setup.clock) if one_tree or source.net == target.net else 0
                delay_ns = arrival.time_ns - started_ns + skew_ns + setup.time_ns
                yield (launch, capture), _End(delay_ns, skew_ns, source, setup)

    @cached_property
    def _arrivals(self) -> dict[Pin, dict[_Domain, _Arrival]]:
        arcs = dict(self._delays.through)
        for pin, route in self._delays.routes.items():
            within_wrapper = pin.cell.startswith(CELL_PREFIX) and route.source.cell.startswith(CELL_PREFIX)
            if pin not in self._falling and not within_wrapper:
                arcs[pin] = [route]
        arrivals: dict[Pin, dict[_Domain, _Arrival]] = {}
        for pin in TopologicalSorter({pin: [arc.source for arc in into] for pin, into in arcs.items()}).static_order():
            latest = arrivals[pin] = {}
            for arc in arcs.get(pin, ()):
                before = arrivals[arc.source]
                if domain := self._domain(arc.source):
                    before = {domain: _Arrival(self._latency(arc.source), arc.source, arc)}
                for domain, arrival in before.items():
                    time_ns = arrival.time_ns + arc.delay_ns
                    if domain not in latest or time_ns > latest[domain].time_ns:
                        latest[domain] = _Arrival(time_ns, arrival.start, arc)
        return arrivals

    def _domain(self, pin: Pin) -> _Domain | None:
        """That of a clock pin which a clock port drives."""
        if pin not in self._falling:
            return None
        net = self._netlist.net(*pin)
        port = self._netlist.clock_port(net)
        return _Domain(Edge(port, self._falling[pin]), net, self._is_wrapper(pin.cell)) if port else None

    def _is_wrapper(self, cell: str) -> bool:
        """iCE40 packs an output's register into the design's last LUT. Nothing reads that flip-flop."""
        unread = self._loaded.isdisjoint((Pin(cell, "O"), Pin(cell, "Q")))
        return cell.startswith(CELL_PREFIX) or (unread and self._family.is_flip_flop(self._netlist.cells[cell]))

    def _latency(self, clock: Pin) -> float:
        """The time that a clock takes from its port, through its buffer, to this pin."""
        route = self._delays.routes[clock]
        buffer = self._delays.through.get(route.source, ())
        return route.delay_ns + sum(arc.delay_ns + self._latency(arc.source) for arc in buffer)

    def _steps(self, end: _End) -> list[Json]:
        def step(kind: str, delay_ns: float, to: Pin) -> Json:
            return {"type": kind, "delay": delay_ns, "to": {"cell": to.cell}, "net": self._netlist.net(*to)}

        pin = end.setup.data
        steps = [step("setup", end.setup.time_ns, pin)]
        while pin not in self._falling:
            arc = self._arrivals[pin][end.source].arc
            kind = "routing" if pin in self._delays.routes else "clk-to-q" if arc.source in self._falling else "logic"
            steps.append(step(kind, arc.delay_ns, pin))
            pin = arc.source
        if round(end.skew_ns, 3):
            steps.append(step("clk-skew", end.skew_ns, end.setup.data))
        return steps[::-1]
