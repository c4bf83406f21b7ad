"""What a verdict rests on, in words for the job's page."""

from ....jobs.stages.prove import ProofOrder

_LEFT_TO_VECTORS = (
    "Stalls, results that are fed back, products that overlap and a reset in mid-product are tested on vectors only."
)
_RTL = "It is about the RTL as Yosys reads it, and not about the netlist that synthesis makes of it."


def of_proof(order: ProofOrder, pause: int) -> list[str]:
    gaps = f"with up to {pause} idle clocks between them" if pause else "without a pause"
    series = (
        f"After one reset, any number of products follow each other {gaps}. For each, the modulus, the constants and "
        "the operands are given anew, and the whole result is taken."
    )
    if not order.contract.adapted:
        return [series, "Registers and memories may hold anything at power-up.", _LEFT_TO_VECTORS, _RTL]
    power_up = "Registers and memories start at their initial values, and else at zero, as on an FPGA."
    return [series, power_up, *(_port(order, name) for name in ("x", "y")), _LEFT_TO_VECTORS, _RTL]


def of_trial() -> list[str]:
    return ["Each case was simulated once, in one fixed order.", _LEFT_TO_VECTORS, _RTL]


def _port(order: ProofOrder, name: str) -> str:
    clocks = next((clocks for operand, clocks in order.stays.items() if operand == name), None)
    if clocks is None:
        return f"{name.upper()} stays on its port until the product ends, unless it goes word by word."
    longer = f", and for {clocks} more" if clocks else ""
    return f"{name.upper()} is on its port in the clock in which it is taken{longer}. At other times anything may be."
