"""Gives each bit its weight in R*T, from the result back to the operands. What does not fit is left over."""

from ..trusted.circuit import ONE, Node, Term, Word
from ..trusted.derivation import Derivation, terms_of
from ..trusted.errors import UndecidedError
from .congruence import prove_congruent, without_quotient
from .descent import Descent, Search

_MOST_LEFT_PRODUCTS = 20_000


def weigh(search: Search, word: Word) -> Derivation:
    return _Weighing(search, word).run()


class _Weighing:
    def __init__(self, search: Search, word: Word) -> None:
        self._search, self._operands = search, search.operands
        widest = max((len(node.variables) for node in search.circuit.cone(word)), default=0)
        factor = 2 ** (search.operands.contract.r_exponent + widest)
        self._descent = Descent(search, [(factor, word, ONE)], factor << len(word) if search.wraps else 0)
        self._derivation = self._descent.derivation
        self._fixed = search.operands.contract.modulus
        self._left_products = 0
        # Of each carry that has been dropped: its samples, and the weight that it lacks.
        self._dropped: set[tuple[int, int]] = set()

    def run(self) -> Derivation:
        for node in self._descent:
            while rows := self._descent.rows_of(node):
                for row in rows:
                    self._settle(row)
            if self._search.wraps and (factor := self._descent.exact_factor(node)):
                self._descent.substitute(node, factor)
            elif node.terms:
                self._pass_on(node)
        self._descent.take_out(ONE, self._operands.p)
        for weight, bit, _ in terms_of(self._derivation.linear) if self._fixed else ():
            if self._fits(weight):
                self._derivation.take_out(bit, weight // (self._fixed or 1), self._operands.p)
                self._derivation.spread(bit)
        return self._derivation

    def _settle(self, row: Word) -> None:
        """Takes Q*p and X*Y out of a row. Any other product is left over, as the carry of a half adder."""
        derivation = self._derivation
        if len(row) == 1:
            self._expand_gated(row)
        for word in (self._operands.p, self._operands.x):
            self._descent.take_out(row, word)
        form = [variable for variable, weight in derivation.rows[row].items() if not derivation.vanishes(weight)]
        self._left_products += len(row) * (len(form) - (0 in form))
        if self._left_products > _MOST_LEFT_PRODUCTS:
            raise UndecidedError("Its products do not add up to X*Y + Q*p in a way that the algebra follows.")
        self._descent.reach(2 * variable for variable in form)
        if len(row) == 1:
            derivation.as_carries(row)
        else:
            derivation.spread(row)

    def _expand_gated(self, row: Word) -> None:
        """Follows a word that one bit selects, as in `q ? t + p : t`, back to what that bit really adds."""
        search, form, done = self._search, self._derivation.rows[row], set[Node]()
        while len(form) > 4 and (nodes := {n for n in search.nodes_of(2 * v for v in form) if n.terms} - done):
            for node in sorted(nodes, key=search.rank, reverse=True):
                done.add(node)
                weights = [pair for pair in search.weights(node, form) if pair[1]]
                gates = all(len(a) == 1 or b == ONE for _, a, b in node.terms)
                if gates and weights and 2 * len(weights) > len(node.variables):
                    place, weight = weights[-1]
                    self._descent.substitute(node, weight >> place, row)
                    if len(node.variables) > 1:
                        break

    def _pass_on(self, node: Node) -> None:
        """Hands the weights of a node's bits to its inputs, as far as they are s, 2s, 4s and so on."""
        search = self._search
        weights = search.weights(node, self._derivation.linear)
        weighted = [(place, weight) for place, weight in weights if not self._fits(weight)]
        varying = [pair for pair in weighted if search.varies(node, pair[0]) or search.is_borrow(node, pair[0])]
        if not varying:
            return
        top, weight = varying[-1]
        factor, digit = weight >> top, search.digit_bits
        dropped = [place for place, _ in weights if place > top and search.varies(node, place)]
        unfit = [place for place, weight in weighted if place < top and not self._fits(weight - (factor << place))]
        shared = len(unfit) > 1 and varying[0][0] <= unfit[-1]
        # The top digit of one row may lie where the next row's quotient leaves zeros.
        hides_digit = unfit[-1] < digit if len(unfit) > 1 else len(dropped) > 2 and top < digit <= dropped[0]
        if hides_digit and self._split(node, digit, without_quotient(search, node.word[:digit])):
            self._pass_on(node)
            return
        # A carry that is found by other means is left over, to cancel the one that its adder drops.
        recovered = (self._lanes(node, top), weight) in self._dropped
        if ((recovered or dropped) and len(weighted) <= 2) or weight % 2**top:
            return
        if shared:
            width = unfit[-1] + 1
            self._split(node, width, [(c % 2**width, a[:width], b[:width]) for c, a, b in node.terms])
        self._dropped |= {(self._lanes(node, place), factor << place) for place in dropped}
        self._descent.substitute(node, factor)

    def _lanes(self, node: Node, place: int) -> int:
        return self._search.samples.of(2 * node.variables[place])

    def _fits(self, excess: int) -> bool:
        return not excess % self._fixed if self._fixed else self._derivation.vanishes(excess)

    def _split(self, node: Node, width: int, terms: list[Term] | None) -> bool:
        """Two numbers share this adder. Its low bits are given a node of their own, which has these terms."""
        if terms is None or width >= len(node.variables):
            return False
        search = self._search
        own = search.circuit.arithmetic(terms, width)
        for part in search.nodes_of(own) - search.nodes_of(bit for _, a, b in terms for bit in a + b):
            search.ranks[part] = min(search.rank(part), search.rank(node) - 2**-20)
        if node in search.nodes_of(own) or not prove_congruent(search, node.word[:width], own):
            return False
        self._derivation.refresh(node.variables)
        self._descent.reach(own)
        return True
