"""How many products a job checks, on its RTL and on its netlist."""

from ...hdl.description import Contract, Core

MOST_VECTORS = 200
FEWEST_VECTORS = 16

# In clocks of a small core, of which CXXRTL makes a few million per second.
_BUDGET = 40_000_000

_MOST_NETLIST_VECTORS = 16
# In clocks, whatever the core's size: synthesis and a clock of the netlist both take time in proportion to its cells.
_NETLIST_BUDGET = 20_000


def vector_count(core: Core, hard: bool) -> int:
    """How many vectors check the RTL: all, unless a core is so slow or so wide that they would take minutes."""
    bits_per_operation = 1024 if hard else 64
    multipliers = sum(group.count * group.a_bits * group.b_bits for group in core.demand.multipliers)
    weight = 1 + core.demand.flip_flops / 256 + multipliers / bits_per_operation / 4
    affordable = int(_BUDGET / (core.contract.expected_cycles * weight))
    return max(FEWEST_VECTORS, min(MOST_VECTORS, affordable))


def netlist_vector_count(contract: Contract, cycles: int) -> int:
    """How many check the netlist: as many as take a small part of the time that synthesis did, and at least one."""
    clocks = cycles + 3 * contract.operand_words + contract.constant_words + contract.result_words
    return max(1, min(_MOST_NETLIST_VECTORS, _NETLIST_BUDGET // clocks))
