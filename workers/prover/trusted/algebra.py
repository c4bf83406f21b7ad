"""The last step of a proof by algebra: from R*T = X*Y + Q*p to the contract."""

from collections.abc import Iterable

from ....hdl.description import Contract
from .bitvectors import Window
from .circuit import ONE, Node, Term, Word, trimmed
from .derivation import Derivation, lower_bound, terms_of, upper_bound
from .facts import Facts
from .operands import Operands
from .solving import is_impossible

# How many multiples of p a final correction may take away.
MOST_MULTIPLES = 8


def covers(contract: Contract) -> bool:
    return contract.operation == "product" and not contract.signed and not contract.negated


def meets_contract(facts: Facts, result: Word, derivation: Derivation, tail: Iterable[Node], effort: int) -> bool:
    """The derivation is of S*R*T. T is the result, or a word from which the nodes of `tail` make the result.

    S is any power of two. It keeps all weights whole, and changes nothing since p is odd. The derivation may hold
    only modulo a number that both of its sides are below.
    """
    operands, contract = facts.operands, facts.operands.contract
    radix = 2**contract.r_exponent
    match derivation.target:
        case [(factor, word, (1,))] if factor >= radix and factor.bit_count() == 1:
            scale, quotient = factor // radix, derivation.multiples[operands.p]
        case _:
            return False
    if derivation.facts is not facts or not covers(contract) or not _is_product(operands, derivation, scale):
        return False
    if (contract.raw or derivation.modulus) and not 0 <= lower_bound(quotient) <= upper_bound(quotient) < factor:
        return False
    if (bound := _multiple_above(operands, upper_bound(quotient) // scale)) is None:
        return False
    if derivation.modulus and not (
        derivation.modulus == factor << len(word) and bound * operands.moduli[-1] <= 2 ** len(word)
    ):
        return False
    if trimmed(facts.word(word)) == trimmed(facts.word(result)):
        return bound <= contract.output_bound
    if contract.raw:
        return False
    window = Window(facts, tail)

    def less(multiple: int, value: Word) -> list[Term]:
        return [(1, value, ONE), (-multiple, operands.p, ONE)]

    given = window.is_negative(less(bound, word))
    congruent = " ".join(window.is_zero([*less(taken, word), (-1, result, ONE)]) for taken in range(bound))
    wanted = f"(and (or false {congruent}) {window.is_negative(less(contract.output_bound, result))})"
    return is_impossible(window.question(given, f"(not {wanted})"), effort)


def _is_product(operands: Operands, derivation: Derivation, scale: int) -> bool:
    """Whether it is scale*X*Y, and multiples of p."""
    terms = [*terms_of(derivation.multiples[operands.x]), (-scale, operands.y, ONE)]
    rest = Derivation(derivation.facts, terms, derivation.modulus)
    return derivation.is_only_multiples_of(operands.x, operands.p) and rest.is_only_multiples_of()


def _multiple_above(operands: Operands, largest_quotient: int) -> int | None:
    """The least b for which T < b*p with every modulus. The excess is convex in p, so the two ends decide."""
    contract = operands.contract
    for bound in range(1, MOST_MULTIPLES + 1):
        if all(
            (contract.input_bound * p - 1) ** 2 + largest_quotient * p < bound * p << contract.r_exponent
            for p in (operands.moduli[0], operands.moduli[-1])
        ):
            return bound
    return None
