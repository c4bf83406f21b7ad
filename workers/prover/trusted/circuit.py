"""A circuit without a clock, in which every node is one exact equation between integers.

A bit is a number: 0 and 1 are the constants, `UNKNOWN` may be either, and any other is twice the number of a variable,
plus one if it is inverted. A word is a tuple of bits, lowest first.
"""

from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass

from .errors import UndecidedError

Bit = int
Word = tuple[Bit, ...]
# A coefficient times two words.
Term = tuple[int, Word, Word]

# No node has it as an input. Two unknown bits need not be equal.
UNKNOWN: Bit = 2
ONE: Word = (1,)
MOST_NODES = 4_000_000


@dataclass(frozen=True, eq=False, slots=True)
class Node:
    """Its result is the sum of its terms, which lies between 0 and `largest`. An input has no terms."""

    terms: tuple[Term, ...]
    variables: range
    largest: int

    @property
    def word(self) -> Word:
        return tuple(range(2 * self.variables.start, 2 * self.variables.stop, 2))

    @property
    def inputs(self) -> list[Bit]:
        return [bit for _, a, b in self.terms for bit in a + b if bit > 1]


def constant(value: int, width: int) -> Word:
    return tuple(value >> place & 1 for place in range(width))


def value_of(word: Word) -> int | None:
    """None unless every bit is a constant."""
    return None if max(word, default=0) > 1 else sum(bit << place for place, bit in enumerate(word))


def invert(bit: Bit) -> Bit:
    return bit if bit == UNKNOWN else bit ^ 1


def resized(word: Word, width: int, fill: Bit = 0) -> Word:
    return word[:width] + (fill,) * (width - len(word))


def number(word: Word, signed: bool, factor: int = 1) -> list[Term]:
    """The terms of a word's value, times the factor."""
    if not signed or not word:
        return [(factor, word, ONE)]
    while len(word) > 1 and word[-1] == word[-2] != UNKNOWN:
        word = word[:-1]
    return [(factor, word[:-1], ONE), (-factor << len(word) - 1, word[-1:], ONE)]


def product(a: Word, b: Word, signed: bool) -> list[Term]:
    return [(i * j, x, y) for i, x, _ in number(a, signed) for j, y, _ in number(b, signed)]


def trimmed(word: Word) -> Word:
    end = len(word)
    while end and not word[end - 1]:
        end -= 1
    return word[:end]


class Circuit:
    """Nodes are only ever added, and equal terms give the same node. So a node's number is above those it reads."""

    def __init__(self) -> None:
        nothing = Node((), range(2), 0)
        # For each variable, its node. The first two numbers stand for the constants and for `UNKNOWN`.
        self.owner: list[Node] = [nothing, nothing]
        self._nodes: dict[tuple[Term, ...], Node] = {}

    def input(self, largest: int) -> Word:
        return self._add((), largest).word

    def arithmetic(self, terms: Iterable[Term], width: int) -> Word:
        """The low bits of the sum of the terms, in two's complement."""
        terms, offset = _simplified(terms)
        low, high = self.bounds(terms)
        low, high = low + offset, high + offset
        if low == high:
            return constant(low, width)
        if unknown := [word.index(UNKNOWN) for _, *words in terms for word in words if UNKNOWN in word]:
            # A bit of a sum or a product depends on no higher bit of its operands.
            known = min(unknown)
            word = self.arithmetic([(offset, ONE, ONE), *((c, a[:known], b[:known]) for c, a, b in terms)], known)
            return resized(resized(word, high.bit_length() if low >= 0 else width, UNKNOWN), width)
        if low < 0:
            sign = max(-low - 1, high).bit_length()
            word = self.arithmetic([(offset + 2**sign, ONE, ONE), *terms], sign + 1)
            return resized(word[:sign], width, invert(word[sign]))
        coefficient, a, b = terms[0]
        if len(terms) == 1 and not offset and b == ONE and coefficient > 0 and coefficient.bit_count() == 1:
            return resized((0,) * (coefficient.bit_length() - 1) + a, width)
        return resized(self._node((*terms, (offset, ONE, ONE)) if offset else tuple(terms), high).word, width)

    def and_(self, a: Bit, b: Bit) -> Bit:
        a, b = min(a, b), max(a, b)
        if a <= UNKNOWN:
            return b if a == 1 else a
        if a >> 1 == b >> 1:
            return a if a == b else 0
        return 2 * self._node(((1, (b,), (a,)),), 1).variables[0]

    def or_(self, a: Bit, b: Bit) -> Bit:
        return invert(self.and_(invert(a), invert(b)))

    def xor(self, a: Bit, b: Bit) -> Bit:
        a, b = min(a, b), max(a, b)
        if a <= UNKNOWN:
            return (b, invert(b), UNKNOWN)[a]
        if a >> 1 == b >> 1:
            return a ^ b
        return self.count(a & ~1, b & ~1)[0] ^ (a ^ b) & 1

    def mux(self, select: Bit, if_0: Bit, if_1: Bit) -> Bit:
        if select < UNKNOWN or if_0 == if_1:
            return if_1 if select == 1 else if_0
        if if_0 < UNKNOWN:
            return self.or_(invert(select), if_1) if if_0 else self.and_(select, if_1)
        if if_1 < UNKNOWN:
            return self.or_(select, if_0) if if_1 else self.and_(invert(select), if_0)
        if UNKNOWN in (select, if_0, if_1):
            return UNKNOWN
        # One of the two terms is always zero.
        return 2 * self._node(((1, (select,), (if_1,)), (1, (select ^ 1,), (if_0,))), 1).variables[0]

    def count(self, *bits: Bit) -> Word:
        """How many of two or three bits are set: a half or a full adder."""
        return self.arithmetic([(1, (bit,), ONE) for bit in sorted(bits)], 2)

    def addends(self, word: Word) -> list[tuple[int, Word]]:
        """Coefficients and words that add up to the word: the terms of a sum if it is all of one, and else itself."""
        word = trimmed(word)
        node = self.owner[word[0] >> 1] if word else None
        if node and node.terms and node.word == word and all(b == ONE for _, _, b in node.terms):
            return [(coefficient, a) for coefficient, a, _ in node.terms]
        return [(1, word)]

    def bounds(self, terms: Iterable[Term]) -> tuple[int, int]:
        low = high = 0
        for coefficient, a, b in terms:
            (low_a, high_a), (low_b, high_b) = self.word_bounds(a), self.word_bounds(b)
            ends = (coefficient * low_a * low_b, coefficient * high_a * high_b)
            low, high = low + min(ends), high + max(ends)
        return low, high

    def word_bounds(self, word: Word) -> tuple[int, int]:
        low = high = 0
        for place, bit, length in self.runs(word):
            most = 2**length - 1
            if bit == 1:
                low += 1 << place
            elif bit > UNKNOWN and not bit & 1:
                node = self.owner[bit >> 1]
                most = min(most, node.largest >> (bit >> 1) - node.variables.start)
            high += most << place
        return low, high

    def runs(self, word: Word) -> Iterator[tuple[int, Bit, int]]:
        """Cuts a word into slices of nodes and single other bits: the place, first bit and length of all but zeros."""
        place = 0
        while place < len(word):
            bit, length = word[place], 1
            if bit > UNKNOWN:
                room = min(len(word) - place, self.owner[bit >> 1].variables.stop - (bit >> 1))
                while length < room and word[place + length] == bit + 2 * length:
                    length += 1
            if bit:
                yield place, bit, length
            place += length

    def cone(self, bits: Iterable[Bit], known: Container[int] = ()) -> list[Node]:
        """Every node that these bits depend on, each after those that it reads. It ends at `known` variables."""
        found: set[Node] = set()
        new = {self.owner[bit >> 1] for bit in bits if bit > UNKNOWN and bit >> 1 not in known}
        while new:
            found |= new
            new = {self.owner[bit >> 1] for node in new for bit in node.inputs if bit >> 1 not in known} - found
        return sorted(found, key=lambda node: node.variables.start)

    def _node(self, terms: tuple[Term, ...], largest: int) -> Node:
        if terms not in self._nodes:
            if len(self._nodes) >= MOST_NODES:
                raise UndecidedError(f"One product takes more than {MOST_NODES:,} operations.")
            self._nodes[terms] = self._add(terms, largest)
        return self._nodes[terms]

    def _add(self, terms: tuple[Term, ...], largest: int) -> Node:
        first = len(self.owner)
        node = Node(terms, range(first, first + largest.bit_length()), largest)
        self.owner += [node] * len(node.variables)
        return node


def _simplified(terms: Iterable[Term]) -> tuple[Sequence[Term], int]:
    """The terms with constant words moved into their coefficients, and the sum of those that are wholly constant."""
    kept, offset = [], 0
    for coefficient, *words in terms:
        varying = []
        for word in words:
            if (value := value_of(word)) is None:
                varying.append(trimmed(word))
            else:
                coefficient *= value
        if not varying:
            offset += coefficient
        elif coefficient:
            kept.append((coefficient, varying[0], varying[1] if len(varying) > 1 else ONE))
    return kept, offset
