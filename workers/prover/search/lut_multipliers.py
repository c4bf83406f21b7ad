"""Looks for the proof that a module of tables and adders multiplies."""

from ..trusted.circuit import Word
from ..trusted.facts import Facts
from ..trusted.rules import equal_by_window
from .booth import random_factors, replace_rows
from .congruence import prove_congruent
from .descent import Search
from .samples import Samples

_TABLE_BITS = 6
_SOLVER_STEPS = 10_000_000


def prove_product(facts: Facts, output: Word, product: Word) -> bool:
    if len(facts.operands.x + facts.operands.y) <= _TABLE_BITS:
        return equal_by_window(facts, output, product, facts.circuit.cone(output + product), _SOLVER_STEPS)
    return prove_congruent(Search(facts, Samples(facts.circuit, facts.operands, [(1, 0, 0)])), output, product)


def prove_pipelined_product(facts: Facts, output: Word, product: Word) -> bool:
    replace_rows(facts, output, random_factors(facts.operands))
    return prove_product(facts, output, product)
