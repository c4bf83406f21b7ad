"""Looks for a product among what a design's outputs did: on which port, with which R, and at which moment."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations, pairwise
from math import gcd

from ...jobs.designs.top import Port
from ..stages.elaborate.adapter.pins import Pins
from .names import CONTROLS, is_called
from .rig import Seen

# p, x and y.
Case = tuple[int, int, int]
Trace = Sequence[Seen]

MOST_BOUND = 8


@dataclass(frozen=True)
class Reading:
    z: Pins
    # The flag whose rise marks the result. Without one, z is what the port shows in the end.
    done: Pins | None

    def value(self, trace: Trace) -> int | None:
        if self.done is None:
            return trace[-1].at(self.z) if trace else None
        done = self.done
        return next((now.at(self.z) for before, now in pairwise(trace) if now.at(done) > before.at(done)), None)

    def clocks(self, trace: Trace) -> int:
        """From the start to the result, which the trace must have."""
        if done := self.done:
            return next(now.clock for before, now in pairwise(trace) if now.at(done) > before.at(done))
        return next(seen.clock for seen in trace if seen.at(self.z) == trace[-1].at(self.z))


def readings(outputs: Sequence[Port], width: int) -> Iterator[Reading]:
    """The likeliest first. A port that is wider than the operands may have spare bits that mean nothing."""
    results = [Pins(port.name, 0, port.width) for port in outputs if port.width > max(width // 2, 1)]
    results += [Pins(pins.port, 0, width) for pins in results if pins.width > width]
    flags = [Pins(port.name, 0, 1, inverted) for inverted in (False, True) for port in outputs if port.width == 1]
    flags.sort(key=lambda pins: not is_called(pins.port, CONTROLS["done"] + CONTROLS["out_valid"]) or pins.inverted)
    return (Reading(z, done) for z in results for done in (*flags, None))


def exponents(case: Case, z: int | None) -> frozenset[int]:
    """Every r for which z is x*y / 2^r modulo p, within the largest bound."""
    p = case[0]
    return frozenset() if z is None or z >= MOST_BOUND * p else _products(case).get(z % p, frozenset())


@lru_cache(maxsize=256)
def _products(case: Case) -> dict[int, frozenset[int]]:
    p, x, y = case
    found: dict[int, frozenset[int]] = {}
    product = x * y % p
    for exponent in range(3 * p.bit_length() + 128):
        found[product] = found.get(product, frozenset()) | {exponent}
        product = (product + p * (product & 1)) // 2
    return found


def hidden_modulus(table: Sequence[Sequence[int]]) -> int | None:
    """The table has the result for each of some X and each of some Y.

    Modulo p it is a column times a row, whatever R is. So p divides every minor of two rows and two columns.
    """
    minors = (a[i] * b[j] - a[j] * b[i] for a, b in combinations(table, 2) for i, j in combinations(range(len(a)), 2))
    p = gcd(*minors)
    p >>= (p & -p).bit_length() - 1 if p else 0
    return p if p > 3 and max(map(max, table)) < MOST_BOUND * p else None
