"""Finds the rows of a multiplier by Booth's method, and puts a plain sum in the place of each.

A row is picked and inverted by gates, which the algebra does not follow. It depends on so few bits of the one factor
that Z3 can show it equal to that sum.
"""

from collections import defaultdict
from collections.abc import Sequence
from random import Random

from ..trusted.circuit import ONE, Bit, Term, Word, resized
from ..trusted.facts import Facts
from ..trusted.operands import Operands
from ..trusted.rules import equal_by_window
from ..trusted.trial import Case
from .samples import Samples

_DIGIT_BITS = 3
_SAMPLES = 2048
_SOLVER_STEPS = 50_000_000


def random_factors(operands: Operands) -> list[Case]:
    random = Random(1)
    return [(1, random.getrandbits(len(operands.x)), random.getrandbits(len(operands.y))) for _ in range(_SAMPLES)]


def replace_rows(facts: Facts, output: Word, cases: Sequence[Case]) -> None:
    """The output is a product of the operands X, which has the digits, and Y. The cases show which gates are a row."""
    circuit, x, y = facts.circuit, facts.operands.x, facts.operands.y
    samples, by_samples = Samples(circuit, facts.operands, cases), defaultdict[int, list[Bit]](list)
    samples.evaluate(output)
    for node in circuit.cone(output):
        # The output of a gate, which is the lowest bit of a half adder for an exclusive or.
        if len(node.variables) <= 2:
            for bit in (node.word[0], node.word[0] ^ 1):
                by_samples[samples.of(bit)].append(bit)

    width = len(y) + _DIGIT_BITS - 1
    for place in range(0, len(x) + 1, _DIGIT_BITS):
        digit = resized((0, *x)[place:], _DIGIT_BITS + 1)
        wide = circuit.arithmetic(_row(digit, y, width), width + _DIGIT_BITS + 1)
        plain, above = wide[:width], wide[width:]
        found = [(gate, bit) for bit in plain if bit > 1 for gate in by_samples[samples.of(bit)]]
        if 2 * len(found) > width:
            old, new = (*(gate for gate, _ in found), *above), (*(bit for _, bit in found), *(0 for _ in above))
            equal_by_window(facts, old, new, circuit.cone(old + new), _SOLVER_STEPS, apart=digit)


def _row(bits: Word, y: Word, width: int) -> list[Term]:
    """The digit times Y, in `width` bits. A negative one is 1 too low, since it is only inverted."""
    below, *middle, sign = bits
    weights = [(1, below), *((2**place, bit) for place, bit in enumerate(middle)), (-(2 ** len(middle)), sign)]
    return [*((weight, (bit,), y) for weight, bit in weights), (2**width, (sign,), ONE), (-1, (sign,), ONE)]
