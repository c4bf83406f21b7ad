"""Aims operands at the bits that no sample has moved, such as a carry that a proof could not rule out."""

from collections.abc import Iterator, Sequence
from itertools import islice

from ....hdl.operations import operation_of
from ..trusted.bitvectors import Window
from ..trusted.circuit import ONE, Bit, Word, constant
from ..trusted.solving import solution
from ..trusted.trial import Case
from .descent import Search

_MOST_BITS = 8
_MOST_NODES = 3000
_SOLVER_STEPS = 3_000_000


def aimed_cases(search: Search, result: Word, stuck: Sequence[Bit]) -> Iterator[Case]:
    """The bits at which the proof failed come first, and then the earliest, which the fewest nodes lead to."""
    samples, contract = search.samples, search.operands.contract
    tops = (node.word[-1] for node in search.circuit.cone(result) if node.terms)
    still = (bit for bit in tops if samples.level(bit) is not None and search.facts.bit(bit) > 1)
    p = samples.cases[0][0] if contract.modulus else max(p for p, _, _ in samples.cases[:32:2])
    top_y = operation_of(contract).largest(contract, p)[1]
    for bit in dict.fromkeys([*stuck[:1], *islice(still, _MOST_BITS)]):
        for y in (None, top_y, 1):
            if case := _moving(search, bit, p, y):
                yield case
                break


def _moving(search: Search, bit: Bit, p: int, y: int | None) -> Case | None:
    operands, nodes = search.operands, search.circuit.cone([bit])
    if len(nodes) > _MOST_NODES:
        return None
    window, contract = Window(search.facts, nodes), operands.contract
    given = [(operands.p, p), (operands.loaded, contract.constant_for(p) or 0), ((bit,), not search.samples.level(bit))]
    given += [] if y is None else [(operands.y, y)]
    conditions = [
        window.is_zero([(1, word, ONE), (-1, constant(value, len(word)), ONE)]) for word, value in given if word
    ]
    words = (operands.x, operands.y)
    for word, largest in zip(words, operation_of(contract).largest(contract, p), strict=True):
        conditions.append(window.is_negative([(1, word, ONE), (-largest - 1, ONE, ONE)]))
    if (values := solution(window.question(*conditions), _SOLVER_STEPS)) is None:
        return None
    found_x, found_y = (values.get(window.name(search.circuit.owner[word[0] >> 1]), 0) for word in words)
    return p, found_x, found_y
