"""Shows that what the weighing has left over is zero: bit by bit, or in small groups that cancel."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from math import gcd

from ..trusted.circuit import ONE, Bit, Node
from ..trusted.derivation import CONSTANT, Derivation
from .constants import QUICK, THOROUGH, Effort, prove_constant
from .descent import Search

_MOST_STUCK = 2
_LONG_RUN = 8
# Variables with their weights in `linear`, which should add up to a constant.
Group = list[int]


def clear_leftovers(search: Search, derivation: Derivation) -> list[Bit]:
    """Works from the earliest, since each fact may serve the next. Gives the bits at which it had to stop."""
    stuck: list[Group] = []

    def cleared(effort: Effort) -> bool:
        """A bit that is seldom set looks constant, and may belong to the groups beside it."""
        for count in range(1, len(stuck) + 1):
            chosen = slice(-count, None) if effort is QUICK else slice(count)
            if _clear(search, derivation, [variable for group in stuck[chosen] for variable in group], effort):
                del stuck[chosen]
                return True
        return False

    for group in _leftovers(search, derivation):
        stuck.append(group)
        if not cleared(QUICK) and len(stuck) > _MOST_STUCK and not cleared(THOROUGH):
            break
    else:
        while stuck and cleared(THOROUGH):
            pass
    derivation.refresh(list(derivation.linear))
    return [2 * variable for group in stuck[:1] for variable in group if variable not in search.facts.equal]


def _leftovers(search: Search, derivation: Derivation) -> list[Group]:
    owner = search.circuit.owner
    constants: defaultdict[Node, Group] = defaultdict(list)
    varying: defaultdict[Node, Group] = defaultdict(list)
    left = {variable for variable, weight in derivation.linear.items() if not derivation.vanishes(weight)}
    for variable in sorted(left - {CONSTANT}, key=lambda v: (search.rank(owner[v]), v)):
        # A carry above one that varies is more likely rare than constant.
        varies = search.samples.level(2 * variable) is None or owner[variable] in varying
        (varying if varies else constants)[owner[variable]].append(variable)
    pairs = list(_pairs(search, derivation, varying.values()))
    paired = {variable for pair in pairs for variable in pair}
    others = [rest for group in varying.values() if (rest := [v for v in group if v not in paired])]
    groups = [*constants.values(), *pairs]
    for run in _runs(search, derivation, others):
        # In a pipeline the groups of several digits are mixed in time, and their weights tell them apart.
        by_weight = sorted(run, key=lambda group: abs(derivation.linear[group[0]]))
        parts = _runs(search, derivation, by_weight) if len(run) > _LONG_RUN else [run]
        groups += [sorted(variable for group in part for variable in group) for part in parts]
    return sorted(groups, key=lambda group: search.rank(owner[group[-1]]))


def _clear(search: Search, derivation: Derivation, group: Group, effort: Effort) -> bool:
    node = search.circuit.owner[group[0]]
    if all(variable in node.variables and search.samples.level(2 * variable) is not None for variable in group):
        return prove_constant(search, node, group, effort)
    return _cancel(search, derivation, [variable for variable in group if variable not in search.facts.equal], effort)


def _pairs(search: Search, derivation: Derivation, by_node: Iterable[Group]) -> Iterator[Group]:
    """Bits that are equal in every sample, and have opposite weights."""
    seen: dict[tuple[int, int], int] = {}
    for variable in (variable for group in by_node if len(group) <= 2 for variable in group):
        lanes, weight = search.samples.of(2 * variable), derivation.linear[variable]
        if lanes and (lanes, -weight) in seen:
            yield [seen.pop((lanes, -weight)), variable]
        else:
            seen[lanes, weight] = variable


def _runs(search: Search, derivation: Derivation, by_node: Iterable[Group]) -> Iterator[list[Group]]:
    """Joins the nodes into runs whose sum is the same in every sample. The last may be none such."""
    run, change = [], 0
    for group in by_node:
        for variable in group:
            lanes = search.samples.of(2 * variable)
            change += derivation.linear[variable] * (lanes - (lanes & 1) * search.samples.ones)
        run.append(group)
        if not change:
            yield run
            run = []
    if run:
        yield run


def _cancel(search: Search, derivation: Derivation, group: Group, effort: Effort) -> bool:
    """Makes a node of the group's sum, and proves that constant."""
    if len(group) < 2:
        return not group
    weights = [derivation.linear[variable] for variable in group]
    factor = gcd(*weights)
    terms = [(weight // factor, (2 * variable,), ONE) for weight, variable in zip(weights, group, strict=True)]
    low, high = search.circuit.bounds(terms)
    word = search.circuit.arithmetic([*terms, (-low, ONE, ONE)], (high - low).bit_length())
    if len(set(search.samples.numbers(word))) > 1:
        return False
    node = search.circuit.owner[word[0] >> 1]
    if prove_constant(search, node, node.variables, effort):
        derivation.substitute(node, -factor)
        return True
    return False
