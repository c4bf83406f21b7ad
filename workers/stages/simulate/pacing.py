"""Finds the interval of a user's multiplier, by trying bursts of products at one pace after another."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from random import Random

from ....hdl.description import ceil_div
from ....jobs.designs.interface import Interface
from ...runtime.workspace import StageError
from . import vectors
from .diagnosis import fault_of
from .probes import LONGEST_BURST
from .script import Script
from .simulator import Simulator
from .trace import Trace

# In clocks times bits: for the bursts that confirm a pace, and for the short ones that sift the paces.
_BUDGET, _SIFTING_BUDGET = 100_000_000, 500_000_000
# The rate of a burst is that of its slowest stretch of this many products, which every usual batch size divides.
_WINDOW, _SHORT_WINDOW = 60, 4
# A pace is confirmed on this many moduli, and on this many products in all, if the design is quick enough.
_MODULI, _FEW_MODULI, _PRODUCTS = 6, 2, 2000
# The most paces that are sifted, the most products in each such burst, and about how many latencies it lasts.
_SIFTED_PACES, _SIFTING_PRODUCTS, _SIFTING_LATENCIES = 1024, 24, 5
# So many of the paces that pass are confirmed one by one.
_CANDIDATES = 6
# The clocks that a design may need for itself after a product.
_RESTS = (1, 2, 4, 8, 16, 64, 256)
# A design that takes its next product only this much before the end of the last has finished its work on that one.
_LAST_CLOCKS = 2
# In clocks: for the adapter's reset, and for a design to get ready after it.
_START_UP = 300


@dataclass(frozen=True)
class Interval:
    clocks: int
    # Why that is not known to be the shortest.
    unknown: str | None = None


class Pacing:
    """Tries paces on a multiplier that has passed the `verified` products, one at a time."""

    def __init__(self, simulator: Simulator, interface: Interface, verified: Trace, moduli: Sequence[int]) -> None:
        self._simulator = simulator
        self._interface = interface
        self._contract = verified.script.contract
        self._random = Random(vectors.SEED)
        slowest = max(verified.products, key=lambda seen: seen.cycles)
        self._slowest, self._longest = slowest.product, slowest.cycles
        self._constant_time = all(seen.cycles == slowest.cycles for seen in verified.products)
        # From the first word of a product to its last.
        self._span = self._longest + sum(verified.tally)
        self._affordable = _BUDGET // (self._span * self._contract.n_bits)
        quick = self._affordable >= 2 * _WINDOW
        self._window = _WINDOW if quick else _SHORT_WINDOW
        self._moduli = list(dict.fromkeys([self._slowest.p, *moduli]))[: _MODULI if quick else _FEW_MODULI]
        self._verified: dict[int, list[tuple[int, int]]] = defaultdict(list)
        for seen in verified.products:
            self._verified[seen.product.p].append((seen.product.x, seen.product.y))

    def checked(self, pace: int) -> Interval:
        """For a pace that the interface promises. Raises `wrong_result` if the design does not keep it."""
        traces = self._simulator.attempt(self._bursts(pace))
        if failed := next((trace for trace in traces if not trace.passed), None):
            raise self._failure(failed)
        return Interval(max(self._interval_in(trace, pace) for trace in traces))

    def found(self) -> Interval:
        """The shortest interval at which every product is right."""
        alone = self._without_overlap()
        if self._interface.hold_start or not (shortest := self._shortest_below(alone)):
            return Interval(alone)
        pace, clocks = shortest
        hint = f"Trials at an interval of {clocks} were right. If the design promises that, state `interval`."
        if doubt := self._doubt(pace):
            return Interval(alone, f"{doubt} {hint}")
        return Interval(min(clocks, alone))

    def _doubt(self, pace: int) -> str | None:
        """Why bursts that were right do not show that the design keeps this pace for ever."""
        if self._interface.has_handshake:
            return None
        if self._under_way(pace) > LONGEST_BURST // 2:
            return f"The pipeline would hold over {LONGEST_BURST // 2} products, which is more than a trial can test."
        if not self._constant_time and pace < self._longest - _LAST_CLOCKS:
            return "Products overlap, their time depends on the operands, and no handshake holds the next one off."
        return None

    def _without_overlap(self) -> int:
        """The interval when each product follows the end of the last: at once, or else after a rest."""
        (trace,) = self._simulator.attempt([self._burst(self._slowest.p, 2 * self._window + 1, pace=None)])
        if trace.passed:
            return self._interval_in(trace, pace=None)
        if not (self._interface.has_handshake or self._interface.hold_start):
            for rest in _RESTS:
                if clocks := self._confirmed(self._span + rest):
                    return clocks
        raise self._failure(trace)

    def _shortest_below(self, limit: int) -> tuple[int, int] | None:
        """The shortest pace that works, and the interval that it gives. A design may take one and not a longer one."""
        affordable = _SIFTING_BUDGET // (_SIFTING_LATENCIES * self._span * self._contract.n_bits)
        sifted = range(1, min(limit, 1 + min(affordable, _SIFTED_PACES)))
        # Most pipelines take a product in every clock, and need no other try.
        if self._sifted(sifted[:1]) and (clocks := self._confirmed(1)):
            return 1, clocks
        candidates = self._sifted(sifted[1:])
        for pace in candidates[:_CANDIDATES]:
            if clocks := self._confirmed(pace):
                return pace, clocks
        untried = range(min(candidates[_CANDIDATES:], default=max(1, sifted.stop)), limit)
        return _lowest(untried, self._confirmed)

    def _sifted(self, paces: Sequence[int]) -> list[int]:
        """Those at which a few products are right."""
        scripts = [
            self._burst(self._slowest.p, min(self._under_way(pace) + 2, _SIFTING_PRODUCTS), pace, impatient=True)
            for pace in paces
        ]
        traces = self._simulator.attempt(scripts) if scripts else []
        return [pace for pace, trace in zip(paces, traces, strict=True) if trace.passed]

    def _confirmed(self, pace: int) -> int | None:
        """The interval that this pace gives, if every product of its long bursts is right."""
        traces = self._simulator.attempt(self._bursts(pace, impatient=True))
        return (
            max(self._interval_in(trace, pace) for trace in traces) if all(trace.passed for trace in traces) else None
        )

    def _under_way(self, pace: int) -> int:
        return ceil_div(self._span, pace)

    def _bursts(self, pace: int, impatient: bool = False) -> list[Script]:
        """One for each modulus. Each goes on after the design is full, when its first products meet its last."""
        share = min(self._affordable, _PRODUCTS) // len(self._moduli)
        count = min(max(share, self._under_way(pace) + 2 * self._window), LONGEST_BURST)
        return [self._burst(p, count, pace, impatient) for p in self._moduli]

    def _burst(self, p: int, count: int, pace: int | None, impatient: bool = False) -> Script:
        """Random operands take turns with those that were verified, which have the edge cases and long carries."""
        pairs = [vectors.operands(self._contract, p, self._random) for _ in range(count)]
        for index, pair in zip(range(2, count, 2), self._verified[p], strict=False):
            pairs[index] = pair
        if p == self._slowest.p:
            pairs[1] = pairs[count // 2] = self._slowest.x, self._slowest.y
        # A design that is given products too fast may never answer, so it does not get long.
        patience = self._span + (pace or 0) + count * self._contract.result_words + _START_UP
        script = Script(self._contract, patience if impatient else None)
        script.burst(p, pairs, pace)
        return script

    def _interval_in(self, trace: Trace, pace: int | None) -> int:
        """The clocks between the ends of products. A design with a queue starts its first ones faster than that."""
        ends = [seen.start + seen.cycles for seen in trace.products]
        if self._constant_time:
            stretches = zip(ends, ends[self._window :], strict=False)
            return ceil_div(max(after - before for before, after in stretches), self._window)
        # At a steady pace without a backlog, a slow product after a quick one ends late, but delays no other.
        if pace and not self._interface.has_handshake and all(seen.cycles <= self._longest for seen in trace.products):
            return max(after.start - before.start for before, after in pairwise(trace.products))
        return max(after - before for before, after in pairwise(ends))

    def _failure(self, trace: Trace) -> StageError:
        """The burst is run again by itself, so that its script, its trace and a waveform are kept."""
        when = "when products followed each other as fast as the interface allows"
        fault = fault_of(self._simulator.run(trace.script), self._interface, when)
        assert fault
        return self._simulator.failure(fault)


def _lowest(paces: range, interval_at: Callable[[int], int | None]) -> tuple[int, int] | None:
    """The lowest pace that works, and its interval, taking it that every longer one works too.

    Few designs overlap their products by more than a clock or two, so the search goes down in growing steps.
    """
    intervals: dict[int, int | None] = {}

    def works(pace: int) -> bool:
        intervals[pace] = interval_at(pace)
        return intervals[pace] is not None

    step = 1
    while len(paces) >= step and works(paces[-step]):
        paces, step = paces[:-step], 2 * step
    bisect_left(paces[len(paces) - step + 1 :] if len(paces) >= step else paces, True, key=works)
    return min(((pace, clocks) for pace, clocks in intervals.items() if clocks), default=None)
