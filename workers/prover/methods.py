"""Chooses among the methods. It says "proved" only where a function of `trusted` has."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from ...hdl.description import Contract
from ...hdl.sources import TOP
from .files import Method, Outcome
from .search.aiming import aimed_cases
from .search.counterexamples import suspects
from .search.descent import Search
from .search.lut_multipliers import prove_pipelined_product, prove_product
from .search.montgomery import StuckError, derive
from .search.reducers import prove_reducer
from .search.samples import Samples
from .trusted import algebra, integers, trial
from .trusted.circuit import UNKNOWN, Circuit, Word
from .trusted.errors import UndecidedError
from .trusted.facts import Facts
from .trusted.host import unroll
from .trusted.machine import Json, Machine
from .trusted.multipliers import proved_multipliers
from .trusted.operands import operands_in
from .trusted.pipelined import proved_pipelines, with_products
from .trusted.trial import Case

# So many cases are tried before any other method, and so many if the others fail.
FEW_CASES, MOST_CASES = 2**24, 2**30
# In steps of Z3: a short attempt, and with the rest of the budget ever longer ones.
_SOLVER_STEPS = tuple(300_000 * 4**turn for turn in range(7))
_TAIL_STEPS = 2_000_000_000
_MOST_SOLVER_NODES = 20_000
_SUSPECT_ROUNDS = 60


class _WrongError(Exception):
    def __init__(self, case: Case) -> None:
        self.case = case


def decide(netlist: Json, contract: Contract, report: Callable[[Outcome], None] = lambda _: None) -> Outcome:
    """`report` gets what is known so far, for a caller that may run out of time."""
    known = Outcome()

    def note(reason: str) -> None:
        report(replace(known, reason=reason))

    try:
        circuit, modules = Circuit(), netlist["modules"]
        operands = operands_in(circuit, contract)
        multipliers = proved_multipliers(modules, prove_product)
        pipelines = proved_pipelines(modules, multipliers, prove_pipelined_product)
        top = with_products(modules[TOP], pipelines)
        unrolled = unroll(Machine(circuit, top, multipliers, 0 if contract.adapted else UNKNOWN), operands)
        report(known := Outcome(constant_time=True, pause=unrolled.pause))
        if any(UNKNOWN in result for result in unrolled.results):
            raise UndecidedError(
                "Its result may depend on an earlier product, on an operand after it has left its port, or on a "
                "register that nothing has set."
            )
        search = Search(Facts(circuit, operands), Samples(circuit, operands), wraps=bool(pipelines))
        methods: list[Method] = [_prove(search, result, note) for result in unrolled.results]
        return replace(known, method=methods[0], cases=trial.case_count(contract) if methods[0] == "trial" else None)
    except UndecidedError as error:
        return replace(known, reason=str(error))
    except _WrongError as error:
        return replace(known, wrong_case=error.case)


def _prove(search: Search, result: Word, note: Callable[[str], None]) -> Method:
    contract = search.operands.contract
    if case := search.samples.wrong_case(result):
        raise _WrongError(case)
    cases = trial.case_count(contract)
    if cases and cases <= FEW_CASES:
        return _by_trial(search, result)
    fixed = contract.modulus and not contract.raw
    # It gets facts of its own, since what it finds would hide from the others how the product is made.
    if fixed and prove_reducer(Search(Facts(search.circuit, search.operands), search.samples), result):
        return "algebra"
    try:
        return by_algebra(search, result)
    except UndecidedError as error:
        failure = error
    linear = fixed and len(search.circuit.cone(result)) <= _MOST_SOLVER_NODES
    can_try = cases and cases <= MOST_CASES
    if linear and _by_solver(search, result, _SOLVER_STEPS[:2] if can_try else _SOLVER_STEPS):
        return "solver"
    if can_try:
        return _by_trial(search, result)
    if linear:
        failure = UndecidedError("The solver found neither a proof nor operands that go wrong.")
    note(str(failure))
    if algebra.covers(contract):
        _try_cases(search, result, aimed_cases(search, result, failure.bits if isinstance(failure, StuckError) else ()))
    raise failure


def by_algebra(search: Search, result: Word) -> Method:
    if not algebra.covers(search.operands.contract):
        raise UndecidedError("The algebra for Montgomery's method takes only products without a sign.")
    if not algebra.meets_contract(search.facts, result, *derive(search, result), _TAIL_STEPS):
        raise UndecidedError("It could not be shown that the last steps leave the result right and within its bound.")
    return "algebra"


def _by_trial(search: Search, result: Word) -> Method:
    if case := trial.first_wrong_case(search.circuit, search.operands, result):
        raise _WrongError(case)
    return "trial"


def _by_solver(search: Search, result: Word, efforts: Iterable[int]) -> bool:
    model = integers.IntegerModel(search.facts, result)
    for effort in efforts:
        if integers.is_right(model, effort):
            return True
        _try_cases(search, result, suspects(search, model, result, effort, _SUSPECT_ROUNDS))
    return False


def _try_cases(search: Search, result: Word, cases: Iterable[Case]) -> None:
    for case in cases:
        if Samples(search.circuit, search.operands, [case]).wrong_case(result):
            raise _WrongError(case)
