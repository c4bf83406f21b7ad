"""Asks Z3 about a few nodes, bit by bit. Every bit that they do not compute may have any value."""

from collections.abc import Iterable, Sequence

from .circuit import ONE, Node, Term, Word
from .facts import Facts
from .solving import Question


class Window:
    """Writes the question in SMT-LIB, with names in the order of their use, so that like windows get one text."""

    def __init__(self, facts: Facts, nodes: Iterable[Node]) -> None:
        self._facts = facts
        self._names: dict[Node, str] = {}
        self._lines: list[str] = []
        for node in nodes:
            if node.terms:
                total = self.sum(node.terms, len(node.variables))
                self._lines.append(f"(assert (= {self._word(node.word, len(node.variables))} {total}))")

    def name(self, node: Node) -> str:
        if node not in self._names:
            self._names[node] = f"n{len(self._names)}"
            self._lines.append(f"(declare-const {self._names[node]} (_ BitVec {len(node.variables)}))")
        return self._names[node]

    def sum(self, terms: Sequence[Term], width: int) -> str:
        """Modulo 2^width."""
        total = f"(_ bv0 {width})"
        for coefficient, a, b in terms:
            size = abs(coefficient) % 2**width
            factors = [self._word(word, width) for word in (a, b) if word != ONE]
            if size != 1 or not factors:
                factors.append(f"(_ bv{size} {width})")
            product = f"(bvmul {' '.join(factors)})" if len(factors) > 1 else factors[0]
            total = f"({'bvsub' if coefficient < 0 else 'bvadd'} {total} {product})"
        return total

    def is_zero(self, terms: Sequence[Term]) -> str:
        width = _exact_width(terms)
        return f"(= {self.sum(terms, width)} (_ bv0 {width}))"

    def is_negative(self, terms: Sequence[Term]) -> str:
        width = _exact_width(terms)
        return f"(bvslt {self.sum(terms, width)} (_ bv0 {width}))"

    def question(self, *conditions: str) -> Question:
        """Whether all these can hold at once."""
        return Question("QF_BV", "\n".join(self._lines)).and_(*conditions)

    def _word(self, word: Word, width: int) -> str:
        circuit, parts, reached = self._facts.circuit, [], 0
        for place, bit, length in circuit.runs(self._facts.word(word[:width])):
            if place > reached:
                parts.append(f"(_ bv0 {place - reached})")
            if bit == 1:
                parts.append("#b1")
            else:
                node = circuit.owner[bit >> 1]
                low = (bit >> 1) - node.variables.start
                part = f"((_ extract {low + length - 1} {low}) {self.name(node)})"
                parts.append(f"(bvnot {part})" if bit & 1 else part)
            reached = place + length
        if reached < width:
            parts.append(f"(_ bv0 {width - reached})")
        return f"(concat {' '.join(reversed(parts))})" if len(parts) > 1 else parts[0]


def _exact_width(terms: Sequence[Term]) -> int:
    """Enough for the sum with its sign, whatever the bits are."""
    return sum(abs(c) * (2 ** len(a) - 1) * (2 ** len(b) - 1) for c, a, b in terms).bit_length() + 1
