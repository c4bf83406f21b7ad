"""Looks for a proof by algebra that a result is X*Y/R modulo p."""

from ....hdl.operations.product import raw_product
from ..trusted.circuit import Bit, Node, Word, trimmed
from ..trusted.derivation import Derivation
from ..trusted.errors import UndecidedError
from .descent import Search
from .leftovers import clear_leftovers
from .samples import sliced
from .weights import weigh


class StuckError(UndecidedError):
    """The proof failed at these bits."""

    def __init__(self, reason: str, bits: list[Bit]) -> None:
        super().__init__(reason)
        self.bits = bits


def derive(search: Search, result: Word) -> tuple[Derivation, list[Node]]:
    """A derivation of R*T with nothing left over, and the nodes from T to the result. Raises `UndecidedError`."""
    result = trimmed(result)
    word = _before_subtraction(search, result)
    derivation = weigh(search, word)
    if stuck := clear_leftovers(search, derivation):
        if all(search.samples.level(bit) is not None for bit in stuck):
            raise StuckError(
                "The circuit drops a carry or a low word, and it could not be shown that this is zero.", stuck
            )
        raise StuckError("Its additions do not add up to X*Y + Q*p in a way that the algebra follows.", [])
    return derivation, _tail(search, word, result)


def _before_subtraction(search: Search, result: Word) -> Word:
    """The bits that are (X*Y + Q*p) / R in every sample, if the circuit has them. Else the result itself."""
    samples, contract = search.samples, search.operands.contract
    raw = [raw_product(p, x, y, contract.r_exponent) for p, x, y in samples.cases]
    if samples.numbers(result) == raw:
        return result
    wanted = sliced(raw, max(raw).bit_length())
    found: dict[int, list[Bit]] = {lanes: [] for lanes in wanted}
    for node in search.circuit.cone(result):
        for bit in node.word:
            for literal in (bit, bit ^ 1):
                if samples.of(literal) in found:
                    found[samples.of(literal)].append(literal)
    word: list[Bit] = []
    for lanes in wanted:
        if not found[lanes]:
            return result
        follows = word and word[-1] + 2 in found[lanes]
        word.append(word[-1] + 2 if follows else found[lanes][0])
    return tuple(word)


def _tail(search: Search, word: Word, result: Word) -> list[Node]:
    made = {variable for bit in word for variable in search.circuit.owner[bit >> 1].variables}
    return search.circuit.cone(result, known=made)
