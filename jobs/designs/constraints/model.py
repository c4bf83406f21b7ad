"""What constraint files say, in terms of no one format or tool."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from fnmatch import fnmatchcase

from ..top import Top
from ..waveform import Waveform
from .source import ConstraintError, Place

MOST_CLOCKS = 256
AMOUNT = r"(?:\d++\.?\d*+|\.\d++)(?:e[+-]?\d++)?"
UNIT = r"(?:[pnum]?s|micro|[kmg]?hz)"
TIME = rf"{AMOUNT}\s*+(?:{UNIT}\b)?"

_NANOSECONDS = {"ps": 1e-3, "ns": 1, "us": 1e3, "micro": 1e3, "ms": 1e6, "s": 1e9}
_MEGAHERTZ = {"hz": 1e-6, "khz": 1e-3, "mhz": 1, "ghz": 1e3}
_SHORTEST_NS, _LONGEST_NS = 0.1, 1e6
_LONGEST_NAME = 200


class Effect(Enum):
    """What a statement does that is neither a clock on a clock port nor a relation between such clocks."""

    # Pins, I/O standards and the like, on which no figure depends.
    NONE = auto()
    # Tcl beyond `set`, `list` and `expr`, which was followed.
    CONTROL = auto()
    # Tcl that could not be followed.
    UNREAD = auto()
    # Timing at the ports, which lie behind the wrapper's registers.
    PORTS = auto()
    # Some paths get more than a period, or are not timed.
    EXCEPTION = auto()
    # Anything else that bears on timing or on the circuit.
    SETTING = auto()
    # A clock on a port that is no clock of the design.
    NO_CLOCK = auto()
    # A clock that gives way to another on its port.
    REPLACED = auto()


@dataclass(frozen=True)
class Remark:
    effect: Effect
    # The command, property or keyword.
    what: str
    place: Place
    # The patterns by which it names cells, pins or nets from the top module down.
    cells: tuple[str, ...] = ()

    def __str__(self) -> str:
        return f"{self.what} at {self.place}"


@dataclass(frozen=True, eq=False)
class Clock:
    """A clock that is declared on clock ports of the design."""

    # Empty where the format gives it none.
    name: str
    ports: tuple[str, ...]
    # None if its period could not be worked out.
    waveform: Waveform | None
    # The text that gives its period: a whole Tcl command, or a part of a statement.
    place: Place
    # Clocks with one time base have a known phase to each other. All those of SDC and XDC files share one.
    time_base: str
    # The port of the clock that it is generated from.
    master: str | None = None
    as_frequency: bool = False


@dataclass
class Timing:
    """What a design's constraint files say. The readers of the formats fill it in."""

    top: Top
    by_port: dict[str, Clock] = field(default_factory=dict)
    # Also those that gave way to another.
    declared: list[Clock] = field(default_factory=list)
    # Pairs of clock ports, from and to, whose paths are declared not to be timed.
    untimed: set[tuple[str, str]] = field(default_factory=set)
    # The names of virtual clocks, and of clocks on anything but a clock port.
    other_clocks: set[str] = field(default_factory=set)
    remarks: list[Remark] = field(default_factory=list)

    def waveforms(self, ranking_ns: float | None = None) -> dict[str, Waveform]:
        """Each port's waveform. `ranking_ns` scales the clock that ranks, and the clocks generated from it."""
        found = {port: clock.waveform for port, clock in self.by_port.items() if clock.waveform}
        if ranking_ns is None or not self.top.clocks or (ranking := self.top.clocks[0]) not in found:
            return found
        factor = ranking_ns / found[ranking].period_ns
        scaled = {port: wave.at(wave.period_ns * factor) for port, wave in found.items() if self.follows(port, ranking)}
        return found | scaled | {ranking: found[ranking].at(ranking_ns)}

    def follows(self, port: str, master: str) -> bool:
        """Whether the clock of a port is generated from that of another, at any remove."""
        seen: set[str | None] = set()
        source = self.by_port[port].master
        while source != master and source in self.by_port and source not in seen:
            seen.add(source)
            source = self.by_port[source].master
        return source == master

    def related(self, first: str, second: str) -> bool:
        """Whether the files fix the phase between the clocks of two ports."""
        declared = first in self.by_port and second in self.by_port
        return declared and self.by_port[first].time_base == self.by_port[second].time_base

    def clock_ports(self, pattern: str, any_case: bool = False) -> list[str]:
        return matching(pattern, self.top.clocks, any_case or self.top.vhdl_standard is not None)

    def declare(self, clock: Clock, added: bool = False) -> None:
        """Puts a clock on its ports, in place of an earlier one. If it is `added` to that, the faster is kept."""
        if len(self.declared) == MOST_CLOCKS:
            raise ConstraintError(clock.place, f"the files declare more than {MOST_CLOCKS} clocks, which is the limit")
        self.declared.append(clock)
        for port in clock.ports:
            earlier = self.by_port.get(port)
            # Files of different kinds are for different tools, so neither adds to the other's clocks.
            beside = added and earlier and earlier.place.suffix == clock.place.suffix
            stays = earlier and beside and _period_ns(earlier) <= _period_ns(clock)
            if earlier and not _alike(earlier, clock):
                self.remark(Effect.REPLACED, f"the clock on {port}", clock.place if stays else earlier.place)
            if not stays:
                self.by_port[port] = clock

    def leave_untimed(self, sources: Collection[str], targets: Collection[str]) -> None:
        self.untimed.update((source, target) for source in sources for target in targets if source != target)

    def remark(self, effect: Effect, what: str, place: Place, cells: tuple[str, ...] = ()) -> None:
        shown = what[:80] if what.isprintable() else ascii(what[:80])
        self.remarks.append(Remark(effect, shown, place, cells))

    def with_effect(self, *effects: Effect) -> Iterator[Remark]:
        return (remark for remark in self.remarks if remark.effect in effects)


def _period_ns(clock: Clock) -> float:
    return clock.waveform.period_ns if clock.waveform else _LONGEST_NS


def _alike(first: Clock, second: Clock) -> bool:
    """Whether two clocks agree to the picosecond, as those in files for different tools may."""
    if not first.waveform or not second.waveform:
        return False
    times = zip(vars(first.waveform).values(), vars(second.waveform).values(), strict=True)
    return all(abs(one - other) < 0.001 for one, other in times)


def matching(pattern: str, names: Collection[str], any_case: bool = False) -> list[str]:
    """The names that fit a pattern. Only * and ? are wild. Square brackets are a bus's."""
    if len(pattern) > _LONGEST_NAME:
        return []
    fold = str.lower if any_case else str
    if "*" not in pattern and "?" not in pattern:
        return [name for name in names if fold(name) == fold(pattern)]
    return [name for name in names if fnmatchcase(fold(name), fold(pattern).replace("[", "[[]"))]


def nanoseconds(text: str, unit: str = "ns") -> float | None:
    """A time, or the period of a frequency. `unit` is for a number without one. None for any other text."""
    if len(text) > _LONGEST_NAME:
        return None
    if not (found := re.fullmatch(rf"([+-]?{AMOUNT})\s*({UNIT})?", text.strip().lower(), re.ASCII)):
        return None
    number, unit = float(found[1]), found[2] or unit
    if unit in _MEGAHERTZ:
        return 1000 / (number * _MEGAHERTZ[unit]) if number * _MEGAHERTZ[unit] else 0
    return number * _NANOSECONDS[unit]


def waveform(place: Place, period_ns: float, edges_ns: tuple[float, float] | None = None) -> Waveform:
    """The waveform with this period and these edges. Raises `ConstraintError` if no clock can have them."""
    if not _SHORTEST_NS <= period_ns <= _LONGEST_NS:
        raise ConstraintError(place, "a clock needs a period or frequency between 1 kHz and 10 GHz")
    if edges_ns is None:
        return Waveform.even(period_ns)
    rise_ns, fall_ns = edges_ns
    if not 0 < fall_ns - rise_ns < period_ns:
        reason = f"a clock must fall after it rises, and within its period of {period_ns:g} ns"
        raise ConstraintError(place, f"{reason}; this one rises at {rise_ns:g} ns and falls at {fall_ns:g} ns")
    return Waveform(period_ns, rise_ns % period_ns, rise_ns % period_ns + fall_ns - rise_ns)
