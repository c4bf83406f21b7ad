"""Evaluates a circuit for many operands at once. The value of a variable is an integer with one bit for each."""

from collections.abc import Iterable, Sequence

from .circuit import Bit, Node, Word


class Lanes:
    def __init__(self, count: int) -> None:
        self.count = count
        self.ones = 2**count - 1
        self.values: dict[int, int] = {0: 0}

    def of(self, bit: Bit) -> int:
        value = self.values[bit >> 1]
        return value ^ self.ones if bit & 1 else value

    def assign(self, word: Word, values: Iterable[int]) -> None:
        """Sets the variables of an input."""
        self.values |= {bit >> 1: value for bit, value in zip(word, values, strict=True) if bit > 1}

    def evaluate(self, nodes: Iterable[Node]) -> None:
        """Each node must come after those that it reads."""
        for node in nodes:
            if node.terms:
                self.values.update(zip(node.variables, self._sum(node), strict=True))

    def _sum(self, node: Node) -> list[int]:
        # The sum fits its node, so it may be formed modulo the node's width.
        total = [0] * len(node.variables)
        for coefficient, a, b in node.terms:
            if len(a) < len(b):
                a, b = b, a
            word, size = [self.of(bit) for bit in a], abs(coefficient)
            for place, bit in enumerate(b):
                gate = self.of(bit)
                row = word if bit == 1 else [value & gate for value in word]
                for shift in range(size.bit_length()):
                    if size >> shift & 1:
                        _add(total, row, place + shift, self.ones if coefficient < 0 else 0)
        return total


def _add(total: list[int], row: Sequence[int], place: int, minus: int) -> None:
    """Adds the row from this place up, or subtracts it if `minus` is all ones."""
    carry = 0
    for index in range(place, len(total)):
        if index - place < len(row):
            value = row[index - place]
        elif carry:
            value = 0
        else:
            return
        old, either = total[index], value ^ carry
        total[index] = old ^ either
        carry = value & carry | (old ^ minus) & either
