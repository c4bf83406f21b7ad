"""Looks for the proof that a module of tables and adders multiplies."""

from ....hdl.description import Contract
from ..trusted.circuit import Word
from ..trusted.facts import Facts
from ..trusted.operands import Operands
from ..trusted.rules import equal_by_window
from .congruence import prove_congruent
from .descent import Search
from .samples import Samples

_TABLE_BITS = 6
_SOLVER_STEPS = 10_000_000


def prove_product(facts: Facts, a: Word, b: Word, output: Word, product: Word) -> bool:
    if len(a) + len(b) <= _TABLE_BITS:
        return equal_by_window(facts, output, product, facts.circuit.cone(output + product), _SOLVER_STEPS)
    contract = Contract(n_bits=len(output), r_exponent=0, expected_cycles=0, chain_bits=0)
    operands = Operands(contract, x=a, y=b, p=(), inverse=(), loaded=())
    return prove_congruent(Search(facts, operands, Samples(facts.circuit, operands, [(1, 0, 0)])), output, product)
