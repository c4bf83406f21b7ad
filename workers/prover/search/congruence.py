"""Simplifies the low bits of a word, modulo a power of two. This is where q*p cancels the digit that q was made of."""

from collections.abc import Sequence

from ..trusted.circuit import ONE, Term, Word
from ..trusted.derivation import Derivation, terms_of
from ..trusted.rules import equal_by_congruence
from .descent import Descent, Search

# In products of two bits. What does not cancel before that many are written out will hardly cancel after.
_MOST_PRODUCTS = 300_000


def prove_congruent(search: Search, old: Word, new: Word) -> bool:
    derivation, _ = _simplified(search, [(1, old, ONE), (-1, new, ONE)], 2 ** len(old))
    return equal_by_congruence(derivation)


def without_quotient(search: Search, word: Word) -> list[Term] | None:
    """What is left of a word after a quotient has cancelled in it, if one does."""
    modulus = 2 ** len(word)
    derivation, cancelled = _simplified(search, [(1, word, ONE)], modulus)
    products = (weight for row, form in derivation.rows.items() if row != ONE for weight in form.values())
    # With a fixed modulus it cancels by its weights alone.
    if not (cancelled or search.operands.contract.modulus) or not all(map(derivation.vanishes, products)):
        return None
    # A borrow has the weight -1.
    terms = (((weight + 1) % modulus - 1, bit, ONE) for weight, bit, _ in terms_of(derivation.linear))
    return sorted(term for term in terms if term[0])


def _simplified(
    search: Search, target: Sequence[Term], modulus: int, of_quotient: bool = False
) -> tuple[Derivation, bool]:
    descent = Descent(search, target, modulus)
    derivation, operands = descent.derivation, search.operands
    cancelled, products = False, 0
    for node in descent:
        rows = descent.rows_of(node)
        if of_quotient:
            for row in rows:
                descent.take_out(row, operands.inverse)
        elif operands.inverse and any([descent.take_out(row, operands.p) for row in rows]):  # noqa: C419
            cancelled |= _cancel_quotient(descent, rows)
        for row in rows:
            products += len(row) * sum(not derivation.vanishes(weight) for weight in derivation.rows[row].values())
            if products > _MOST_PRODUCTS:
                return derivation, False
            derivation.spread(row)
        if factor := descent.exact_factor(node):
            descent.substitute(node, factor)
    return derivation, cancelled


def _cancel_quotient(descent: Descent, rows: Sequence[Word]) -> bool:
    derivation, operands = descent.derivation, descent.search.operands
    # A wide quotient comes in tiles, of which these rows are only the latest.
    others = [row for row in derivation.rows if row != ONE and row not in rows]
    for row in others:
        if descent.take_out(row, operands.p):
            derivation.spread(row)
    target = terms_of(derivation.multiples[operands.p])
    quotient, _ = _simplified(descent.search, target, derivation.modulus, of_quotient=True)
    descent.reach(2 * variable for variable in quotient.multiples[operands.inverse])
    return derivation.cancel_inverse(quotient)
