"""The three ways to a new fact. Each checks what it is given, and says whether the fact now stands."""

from collections.abc import Iterable
from itertools import product

from .bitvectors import Window
from .circuit import ONE, Node, Word
from .derivation import Derivation
from .facts import Facts
from .solving import is_impossible


def zero_by_bound(derivation: Derivation) -> bool:
    """A word is zero if a positive multiple of it is below that factor."""
    match derivation.target:
        case [(scale, word, (1,))] if not derivation.modulus and scale > 0 and derivation.upper_bound() < scale:
            derivation.facts._record(word, (0,) * len(word))
            return True
    return False


def equal_by_congruence(derivation: Derivation) -> bool:
    """Two words of k bits are equal if their difference is a multiple of 2^k."""
    match derivation.target:
        case [(1, old, (1,)), (-1, new, (1,))] if len(old) == len(new) and derivation.modulus == 2 ** len(old):
            if derivation.is_only_multiples_of():
                derivation.facts._record(old, new)
                return True
    return False


def equal_by_window(facts: Facts, old: Word, new: Word, nodes: Iterable[Node], effort: int, apart: Word = ()) -> bool:
    """Two words are equal if no inputs of these nodes make them differ. Each value of `apart` gets its own question."""
    window = Window(facts, nodes)
    differ = f"(not {window.is_zero([(1, old, ONE), (-1, new, ONE)])})"
    levels = [[f"(= {window.sum([(1, (bit,), ONE)], 1)} #b{level})" for level in (0, 1)] for bit in apart]
    questions = (window.question(differ, *case) for case in product(*levels))
    if len(old) != len(new) or not all(is_impossible(question, effort) for question in questions):
        return False
    facts._record(old, new)
    return True
