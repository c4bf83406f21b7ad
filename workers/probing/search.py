"""Tries one wiring after another, until the design gives right products."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from random import Random

from .readings import Case, Reading, Trace, exponents, hidden_modulus, readings
from .rig import Rig
from .wirings import HOLD, PULSE, Wiring, wirings

# How many wirings are tried, and for how many clocks. Few designs are slow, and those are tried in fewer ways.
_ROUNDS = ((16, 1200), (400, 1200), (48, 20_000), (8, 600_000))
_CASES = 12
_TABLE_SIZE = 3


@dataclass(frozen=True)
class Hit:
    """A way in which the design is right for most operands."""

    wiring: Wiring
    reading: Reading
    r_exponent: int
    # The one that it was tried with, which is its only one if the wiring has no `p`.
    modulus: int
    # Enough for a product.
    clocks: int


def odd_number(bits: int, random: Random) -> int:
    """It is not near a power of two, so that neither it nor a sum below it is special."""
    return random.randrange(9 * 2**bits // 16, 15 * 2**bits // 16) | 1


def traces_of(rig: Rig, jobs: Sequence[tuple[Wiring, Case]], clocks: int) -> Sequence[Trace]:
    return rig.run([wiring.reset(case[0]) + wiring.product(*case, clocks) for wiring, case in jobs])


def find_hits(rig: Rig) -> Iterator[Hit]:
    """Those of the first round that has any."""
    result_bits = max(port.width for port in rig.outputs)
    for count, clocks in _ROUNDS:
        tried = list(islice(wirings(rig.inputs, result_bits), count))
        hits = filter(None, (confirmed(rig, wiring, p, clocks) for wiring, p in _suspects(rig, tried, clocks)))
        if first := next(hits, None):
            yield first
            yield from hits
            return


def _readings(rig: Rig, wiring: Wiring) -> Iterator[Reading]:
    """Where nothing starts a product, no flag can be said to end it."""
    return (one for one in readings(rig.outputs, wiring.width) if wiring.pins_of(PULSE, HOLD) or not one.done)


def confirmed(rig: Rig, wiring: Wiring, p: int, clocks: int) -> Hit | None:
    """The reading under which most of some products are right, if over half are. A faulty design still gets one."""
    random = Random(p)
    cases = [(p, random.randrange(1, p), random.randrange(1, p)) for _ in range(_CASES)]
    # Half run for longer, so that no value is taken for the result that only passes by.
    jobs = [(wiring, case) for case in cases]
    traces = [*traces_of(rig, jobs[: _CASES // 2], clocks), *traces_of(rig, jobs[_CASES // 2 :], clocks + 7)]
    right = Counter[tuple[Reading, int]]()
    for reading in _readings(rig, wiring):
        for case, trace in zip(cases, traces, strict=True):
            # R is most often 1, or close above the modulus.
            found = sorted(exponents(case, reading.value(trace)), key=lambda r: r and 1 + abs(r - wiring.width))
            right.update((reading, exponent) for exponent in found)
    for (reading, exponent), count in right.most_common(1):
        if 2 * count > _CASES:
            longest = max(reading.clocks(trace) for trace in traces if reading.value(trace) is not None)
            return Hit(wiring, reading, exponent, p, min(clocks, 3 * longest + 64))
    return None


def _suspects(rig: Rig, tried: Sequence[Wiring], clocks: int) -> Iterator[tuple[Wiring, int]]:
    """The wirings, each with a modulus, under which a few products look right."""
    jobs = [(wiring, cases) for wiring in tried for cases in _first_cases(wiring)]
    traces = iter(traces_of(rig, [(wiring, case) for wiring, cases in jobs for case in cases], clocks))
    for wiring, cases in jobs:
        own = list(islice(traces, len(cases)))
        moduli = []
        for reading in _readings(rig, wiring):
            values = [value for trace in own if (value := reading.value(trace)) is not None]
            if len(values) < len(cases):
                continue
            if not wiring.pins_of("p"):
                moduli.append(hidden_modulus([values[row::_TABLE_SIZE] for row in range(_TABLE_SIZE)]))
            elif frozenset.intersection(*map(exponents, cases, values)):
                moduli.append(cases[0][0])
        yield from ((wiring, p) for p in dict.fromkeys(moduli) if p and p.bit_length() <= wiring.width)


def _first_cases(wiring: Wiring) -> Iterator[list[Case]]:
    """For a modulus that fills its port, and for shorter ones. Without such a port, a table of small operands."""
    width = wiring.width
    random = Random(width)
    if wiring.pins_of("p"):
        for bits in dict.fromkeys((max(width - 3, 4), width, max(width * 5 // 8, 4))):
            p = odd_number(bits, random)
            yield [(p, random.randrange(1, p), random.randrange(1, p)) for _ in range(1 if bits > 24 else 3)]
        return
    for bits in dict.fromkeys(max(bits, 3) for bits in (width - 2, min(width - 2, 11))):
        xs, ys = ([random.randrange(2 ** (bits - 1), 2**bits) for _ in range(_TABLE_SIZE)] for _ in "xy")
        yield [(3, x, y) for x in xs for y in ys]
