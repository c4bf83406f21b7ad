"""A memory with at most one write port, which is read without a clock."""

from collections.abc import Mapping

from .cells import CELLS, Shape, choose, mux
from .circuit import UNKNOWN, Circuit, Word, constant, value_of


class Memory:
    def __init__(self, circuit: Circuit, words: Mapping[int, Word], width: int, collides: bool) -> None:
        """With `collides`, a word is undefined in the clock in which it is written."""
        self.words = dict(words)
        self._circuit = circuit
        self._undefined = (UNKNOWN,) * width
        self._collides = collides

    def read(self, address: Word, write_address: Word, enables: Word) -> Word:
        if self._collides and any(enables) and self._same(address, write_address):
            return self._undefined
        return choose(self._circuit, address, lambda index: self.words.get(index, self._undefined))

    def write(self, address: Word, enables: Word, data: Word) -> None:
        if not any(enables):
            return
        value = value_of(address)
        for index in self.words if value is None else self.words.keys() & {value}:
            if index >> len(address) == 0:
                written = tuple(map(self._circuit.mux, enables, self.words[index], data))
                here = self._same(address, constant(index, len(address)))
                self.words[index] = mux(self._circuit, self.words[index], written, here)

    def _same(self, a: Word, b: Word) -> int:
        [same] = CELLS["$eq"].function(Shape(self._circuit, 1), a, b)
        return same
