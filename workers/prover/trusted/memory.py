"""A memory that is written at the clock's edge, and read without a clock."""

from collections.abc import Mapping, Sequence

from .cells import CELLS, Shape, choose, mux
from .circuit import UNKNOWN, Bit, Circuit, Word, constant, value_of


class Memory:
    def __init__(self, circuit: Circuit, words: Mapping[int, Word], width: int) -> None:
        self.words = dict(words)
        self._circuit = circuit
        self._undefined = (UNKNOWN,) * width

    def read(self, address: Word, *writing: Word) -> Word:
        """The word is undefined while it is written by a port of `writing`, which has addresses and enables in turn."""
        if self._may_write(list(zip(writing[::2], writing[1::2], strict=True)), address):
            return self._undefined
        return choose(self._circuit, address, lambda index: self.words.get(index, self._undefined))

    def write(self, ports: Sequence[Sequence[Word]]) -> None:
        """Each port has an address, an enable for each bit, and data. Two that meet at a word leave it undefined."""
        for number, (address, enables, data) in enumerate(ports):
            if any(enables):
                self._write(address, enables, self._undefined if self._may_write(ports[:number], address) else data)

    def _write(self, address: Word, enables: Word, data: Word) -> None:
        value = value_of(address)
        for index in self.words if value is None else self.words.keys() & {value}:
            if index >> len(address) == 0:
                written = tuple(map(self._circuit.mux, enables, self.words[index], data))
                here = self._same(address, constant(index, len(address)))
                self.words[index] = mux(self._circuit, self.words[index], written, here)

    def _may_write(self, ports: Sequence[Sequence[Word]], address: Word) -> bool:
        return any(any(enables) and self._same(other, address) for other, enables, *_ in ports)

    def _same(self, a: Word, b: Word) -> Bit:
        [same] = CELLS["$eq"].function(Shape(self._circuit, 1), a, b)
        return same
