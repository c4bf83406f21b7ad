"""Bits that have been shown to be equal, or constant, for all operands that the contract allows."""

from .circuit import Bit, Circuit, Word
from .operands import NO_OPERANDS, Operands


class Facts:
    def __init__(self, circuit: Circuit, operands: Operands = NO_OPERANDS) -> None:
        self.circuit, self.operands = circuit, operands
        # For a variable, the bit that stands for it from now on.
        self.equal: dict[int, Bit] = {}

    def bit(self, bit: Bit) -> Bit:
        while bit >> 1 in self.equal:
            bit = self.equal[bit >> 1] ^ bit & 1
        return bit

    def word(self, word: Word) -> Word:
        return tuple(map(self.bit, word))

    def _record(self, old: Word, new: Word) -> None:
        """Only for `rules`, once it has shown the two to be equal."""
        for a, b in zip(old, new, strict=True):
            a, b = self.bit(a), self.bit(b)
            if a > 1 and a >> 1 != b >> 1:
                self.equal[a >> 1] = b ^ a & 1
