"""The few products that a netlist is checked on. The RTL runs them first, so that a difference is synthesis's doing."""

from itertools import cycle
from random import Random

from ....hdl.description import Contract
from ....hdl.ports import Feedback
from ....jobs.spec.effort import netlist_vector_count
from . import vectors
from .script import Script
from .simulator import Simulator

# With fewer products than this, all go to the arithmetic and none to the protocol.
_ROOM_FOR_PROTOCOL = 8


def sample_cycles(simulator: Simulator, contract: Contract, longest: int, modulus: int | None) -> list[int]:
    """Checks the RTL on the sample, and returns the clocks of each product. `longest` decides how many there are."""
    trace = simulator.run(sample_script(contract, netlist_vector_count(contract, longest), modulus), "sample-")
    if fault := trace.fault():
        raise simulator.failure(fault)
    return trace.cycles


def sample_script(contract: Contract, count: int, modulus: int | None) -> Script:
    """A script of `count` products, the most revealing first. The same arguments give the same script."""
    random = Random(vectors.SEED)
    script = Script(contract)
    moduli = sorted(vectors.moduli(contract, modulus, random), key=vectors.density, reverse=True)
    dense = moduli[0]
    script.product(dense, *vectors.operands(contract, dense, random))
    if count >= _ROOM_FOR_PROTOCOL:
        _protocol(script, dense, random)
    # Random operands reach every multiplier, and runs of ones and zeros reach the ends of the carry chains.
    carries = vectors.carry_cases(contract, moduli, random)
    in_turn = cycle(sorted(moduli, reverse=True))
    while len(script.products) < count:
        p = next(in_turn)
        script.product(p, *vectors.operands(contract, p, random))
        if len(script.products) < count:
            script.product(*next(carries))
    return script


def _protocol(script: Script, p: int, random: Random) -> None:
    """At most six products, which use the reset, the stalls and the feedback."""
    contract = script.contract
    # A user's multiplier does not promise to survive a reset in the middle of a product.
    if not contract.adapted:
        script.interrupted(p, *vectors.operands(contract, p, random), contract.expected_cycles // 2)
    script.stall(40, 40)
    script.product(p, *vectors.operands(contract, p, random))
    script.stall(0, 0)
    if contract.overlaps:
        script.stream(p, [vectors.operands(contract, p, random) for _ in range(3)])
    if (excess := p.bit_length() - contract.chain_bits) > 0:
        p = p >> excess | 1
    script.chain(p, *vectors.operands(contract, p, random), Feedback.BOTH, 2, read_all=False)
