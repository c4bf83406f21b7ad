"""Rewrites a sum of products by steps that cannot change its value. Which steps to take is the caller's choice."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from .circuit import ONE, Node, Term, Word
from .facts import Facts

# For each variable its weight, and under `CONSTANT` a number that is added.
Form = defaultdict[int, int]
CONSTANT = 0


def terms_of(form: Form) -> list[Term]:
    return [(weight, (2 * variable,) if variable else ONE, ONE) for variable, weight in form.items() if weight]


class Derivation:
    """At all times, for all operands, and modulo `modulus` unless that is 0:

    target = the sum of word * form over `rows`, and over `multiples`

    The row of the word `ONE` is `linear`. No step but `cancel_inverse` looks at `multiples` again.
    """

    def __init__(self, facts: Facts, target: Sequence[Term], modulus: int = 0) -> None:
        self.facts, self.target, self.modulus = facts, tuple(target), modulus
        self.linear: Form = defaultdict(int)
        self.rows: defaultdict[Word, Form] = defaultdict(lambda: defaultdict(int), {ONE: self.linear})
        self.multiples: defaultdict[Word, Form] = defaultdict(lambda: defaultdict(int))
        # The rows that have grown. The caller may empty this.
        self.grown: set[Word] = set()
        # Of the two words of a product, the one with bits of the earliest of these goes into the form.
        inner = (facts.operands.p, facts.operands.inverse, facts.operands.x)
        self._inner = [facts.circuit.owner[max(word) >> 1] for word in inner if max(word, default=0) > 1]
        for term in target:
            self._add_term(*term)

    def substitute(self, node: Node, factor: int, row: Word = ONE) -> None:
        """Adds factor * row * (the node's terms - its result), which is zero."""
        if not node.terms:
            raise ValueError("An input has no equation.")
        for coefficient, a, b in node.terms:
            if row == ONE:
                self._add_term(factor * coefficient, a, b)
            elif b == ONE:
                self._add_row(factor * coefficient, row, a)
            else:
                [gate], [select] = row, a
                # For an inverted select, gate * (1 - s) = gate - gate * s.
                if select & 1:
                    self._add_row(factor * coefficient, row, b)
                    coefficient = -coefficient
                self._add_row(factor * coefficient, (self.facts.circuit.and_(gate, select & ~1),), b)
        self._add_row(-factor, row, node.word)

    def take_out(self, row: Word, factor: int, word: Word) -> None:
        """Moves factor * row * word to the multiples of that word."""
        self._add(self.multiples[word], factor, row)
        self._add(self.rows[row], -factor, word)

    def spread(self, row: Word) -> None:
        """Turns a row into products of two bits, each in the row of the later one."""
        form = self.rows.pop(row) if row != ONE else {}
        for variable, weight in form.items():
            if variable == CONSTANT:
                self._add(self.linear, weight, row)
            elif not self.vanishes(weight):
                for place, bit in enumerate(self.facts.word(row)):
                    earlier, later = sorted((bit, self.facts.bit(2 * variable)))
                    if earlier <= 1 or earlier == later:
                        self._add(self.linear, (weight << place) * min(earlier, 1), (later,))
                    else:
                        self._add_row(weight << place, (later,), (earlier,))

    def as_carries(self, row: Word) -> None:
        """Replaces each product in the row of one bit by the carry of a half adder, which is that product."""
        [gate] = row
        for variable, weight in (self.rows.pop(row) if row != ONE else {}).items():
            if variable in (CONSTANT, gate >> 1) and not gate & 1:
                self._add(self.linear, weight, row)
            elif weight:
                self._add(self.linear, weight, self.facts.circuit.count(gate, 2 * variable or 1)[1:])

    def refresh(self, variables: Iterable[int]) -> None:
        """Applies the facts that have been found since these variables came into `linear`."""
        for variable in variables:
            if variable != CONSTANT and variable in self.linear:
                self._add(self.linear, self.linear.pop(variable), (2 * variable,))

    def cancel_inverse(self, quotient: "Derivation") -> bool:
        """If the multiples of p are p * F, and F is G times -1/p, then they are -G."""
        p, inverse = self.facts.operands.p, self.facts.operands.inverse
        if not (
            quotient.facts is self.facts
            and quotient.modulus == self.modulus > 0
            and 2 ** len(inverse) % self.modulus == 0
            and quotient.target == tuple(terms_of(self.multiples[p]))
            and quotient.is_only_multiples_of(inverse)
        ):
            return False
        del self.multiples[p]
        for weight, word, _ in terms_of(quotient.multiples[inverse]):
            self._add(self.linear, -weight, word)
        return True

    def vanishes(self, weight: int) -> bool:
        return not (weight % self.modulus if self.modulus else weight)

    def is_only_multiples_of(self, *words: Word) -> bool:
        others = [form for word, form in self.multiples.items() if word not in words]
        return all(self.vanishes(weight) for form in (*self.rows.values(), *others) for weight in form.values())

    def upper_bound(self) -> int:
        """Of the target, if there is no modulus."""
        total = 0
        for word, form in (*self.rows.items(), *self.multiples.items()):
            most = upper_bound(form)
            total += max(end * most for end in self.facts.circuit.word_bounds(word))
        return total

    def _add_term(self, coefficient: int, a: Word, b: Word) -> None:
        if b == ONE or self._order(a) < self._order(b):
            a, b = b, a
        self._add_row(coefficient, a, b)

    def _order(self, word: Word) -> int:
        node = self.facts.circuit.owner[max(word, default=0) >> 1]
        return self._inner.index(node) if node in self._inner else len(self._inner)

    def _add_row(self, coefficient: int, row: Word, word: Word) -> None:
        if len(row) == 1 and row[0] > 1 and row[0] & 1:
            self._add(self.linear, coefficient, word)
            coefficient, row = -coefficient, (row[0] ^ 1,)
        self._add(self.rows[row], coefficient, word)
        self.grown.add(row)

    def _add(self, form: Form, weight: int, word: Word) -> None:
        equal = self.facts.equal
        for bit in word:
            if bit >> 1 in equal:
                bit = self.facts.bit(bit)
            if bit & 1:
                form[CONSTANT] += weight
            if bit > 1:
                form[bit >> 1] += -weight if bit & 1 else weight
                if not form[bit >> 1]:
                    del form[bit >> 1]
            weight <<= 1


def upper_bound(form: Form) -> int:
    return sum(weight for variable, weight in form.items() if weight > 0 or variable == CONSTANT)


def lower_bound(form: Form) -> int:
    return sum(weight for variable, weight in form.items() if weight < 0 or variable == CONSTANT)
