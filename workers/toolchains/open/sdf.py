"""Reads the delays of a routed design from the SDF file that nextpnr writes. Each is that of the worst corner."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

_ENTRY = re.compile(r"^ *\((INSTANCE|INTERCONNECT|IOPATH|SETUPHOLD) (.*)\)$", re.MULTILINE)
# The last of the three values in `(least:typical:most)`, in picoseconds.
_MOST = re.compile(r":([^:()]+)\)")
_CHECK = re.compile(r"\(posedge (\S+)\) \((posedge|negedge) (\S+)\) (\S+)")


class Pin(NamedTuple):
    cell: str
    port: str


class Arc(NamedTuple):
    """A way to a pin from another."""

    source: Pin
    delay_ns: float


class Setup(NamedTuple):
    """How long before an edge at the clock pin the data must arrive."""

    data: Pin
    clock: Pin
    falling: bool
    time_ns: float


@dataclass
class Delays:
    # The route to each input of a cell.
    routes: dict[Pin, Arc] = field(default_factory=dict)
    # The ways through a cell to each of its outputs, from a data input or from a clock.
    through: dict[Pin, list[Arc]] = field(default_factory=lambda: defaultdict(list))
    setups: list[Setup] = field(default_factory=list)


def has_both_edges(sdf: str) -> bool:
    """Whether some registers take a rising edge and some a falling one. In a check, the clock follows the data pin."""
    return ") (posedge " in sdf and ") (negedge " in sdf


def read_delays(sdf: str) -> Delays:
    delays = Delays()
    cell = ""
    for keyword, rest in _ENTRY.findall(re.sub(r"\\(.)", r"\1", sdf)):
        if keyword == "INSTANCE":
            cell = rest
        elif keyword == "SETUPHOLD":
            # Each check is there twice, for rising and for falling data, with the same times.
            if check := _CHECK.match(rest):
                data, edge, clock, setup = check.groups()
                delays.setups.append(Setup(Pin(cell, data), Pin(cell, clock), edge == "negedge", _worst_ns(setup)))
        else:
            start, end, times = rest.split(" ", 2)
            if keyword == "IOPATH":
                delays.through[Pin(cell, end)].append(Arc(Pin(cell, start), _worst_ns(times)))
            else:
                delays.routes[Pin(*end.rsplit("/", 1))] = Arc(Pin(*start.rsplit("/", 1)), _worst_ns(times))
    return delays


def _worst_ns(times: str) -> float:
    return max(map(float, _MOST.findall(times))) / 1000
