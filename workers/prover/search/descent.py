"""Walks backwards through the nodes of a derivation, latest first."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from heapq import heappop, heappush

from ..trusted.circuit import ONE, Bit, Circuit, Node, Term, Word
from ..trusted.derivation import Derivation, Form
from ..trusted.facts import Facts
from ..trusted.operands import Operands
from .samples import Samples


@dataclass
class Search:
    """What all parts of one search for a proof share."""

    facts: Facts
    samples: Samples
    # A node that stands in for part of another comes just before that one, although it was made later.
    ranks: dict[Node, float] = field(default_factory=dict)
    # Its sums may be negative, and the digits above its result are dropped unseen. So it is followed only modulo the
    # size of that result.
    wraps: bool = False

    @property
    def circuit(self) -> Circuit:
        return self.facts.circuit

    @property
    def operands(self) -> Operands:
        return self.facts.operands

    @property
    def digit_bits(self) -> int:
        """How many bits one quotient clears, or 0. With a fixed modulus the inverse is a constant, and has no word."""
        contract = self.operands.contract
        return contract.constant.bits if contract.constant and contract.modulus else len(self.operands.inverse)

    def rank(self, node: Node) -> float:
        return self.ranks.get(node, node.variables.start)

    def nodes_of(self, bits: Iterable[Bit]) -> set[Node]:
        owner, equal = self.facts.circuit.owner, self.facts.equal
        bits = (self.facts.bit(bit) if bit >> 1 in equal else bit for bit in bits)
        return {owner[bit >> 1] for bit in bits if bit > 1}

    def weights(self, node: Node, form: Form) -> list[tuple[int, int]]:
        """The place and the weight of each bit of a node that no fact has replaced."""
        equal = self.facts.equal
        return [(place, form.get(v, 0)) for place, v in enumerate(node.variables) if v not in equal]

    def is_borrow(self, node: Node, place: int) -> bool:
        """It may be, where a fixed modulus has negative terms. Many a borrow is too rare for any sample to show it."""
        return bool(self.operands.contract.modulus) and 0 < place == self.digit_bits == len(node.variables) - 1

    def varies(self, node: Node, place: int) -> bool:
        return self.samples.level(2 * node.variables[place]) is None


class Descent:
    def __init__(self, search: Search, target: Sequence[Term], modulus: int = 0) -> None:
        self.search = search
        self.derivation = Derivation(search.facts, target, modulus)
        self._heap: list[tuple[float, int, Node]] = []
        self._waiting: set[Node] = set()
        self._rows: defaultdict[Node, set[Word]] = defaultdict(set)
        self.reach(bit for _, a, b in target for bit in a + b)

    def __iter__(self) -> Iterator[Node]:
        while self._heap:
            node = heappop(self._heap)[-1]
            self._waiting.remove(node)
            yield node

    def reach(self, bits: Iterable[Bit]) -> None:
        for node in self.search.nodes_of(bits) - self._waiting:
            self._waiting.add(node)
            heappush(self._heap, (-self.search.rank(node), node.variables.start, node))

    def substitute(self, node: Node, factor: int, row: Word = ONE) -> None:
        self.derivation.substitute(node, factor, row)
        replaced = [2 * v for v in node.variables if v in self.search.facts.equal]
        self.reach(node.inputs + replaced)

    def exact_factor(self, node: Node) -> int:
        """The factor with which the node's equation takes away the weights of all its bits, or 0."""
        vanishes, weights = self.derivation.vanishes, self.search.weights(node, self.derivation.linear)
        first = next(((place, weight) for place, weight in weights if not vanishes(weight)), None)
        if not node.terms or first is None or first[1] % 2 ** first[0]:
            return 0
        factor = first[1] >> first[0]
        return factor if all(vanishes(weight - (factor << place)) for place, weight in weights) else 0

    def rows_of(self, node: Node) -> list[Word]:
        """The rows whose latest bit is of this node. Nothing more can come into them."""
        for row in self.derivation.grown - {ONE}:
            if nodes := self.search.nodes_of(row):
                self._rows[max(nodes, key=self.search.rank)].add(row)
            else:
                self._rows[node].add(row)
        self.derivation.grown.clear()
        return sorted(row for row in self._rows.pop(node, ()) if row in self.derivation.rows)

    def take_out(self, row: Word, word: Word) -> bool:
        """Takes the multiple of an input out of a row, going by the weight of one of the input's bits.

        A row may lack the low bits, where only a high half is used, and modulo a power of two the high ones.
        """
        places = [place for place, bit in enumerate(word) if bit > 1]
        if not places:
            return False
        place = places[0 if self.derivation.modulus else len(places) // 2]
        if factor := self.derivation.rows[row].get(word[place] >> 1, 0) >> place:
            self.derivation.take_out(row, factor, word)
        return bool(factor)
