"""What a verdict rests on, in words for the job's page."""

from ....jobs.stages.elaborate import MODELLED
from ....jobs.stages.prove import ProofOrder

_SERIES = (
    "After a reset, any number of products follow each other. For each, the modulus, the constants and the operands "
    "are given anew, and the whole result is taken."
)
_LEFT_TO_VECTORS = (
    "Other timing is tested on vectors only: other pauses, stalls, operands that are kept or fed back, products that "
    "follow more closely or overlap, and a reset in mid-product."
)
_RTL = "It is about the RTL as Yosys reads it, and not about the netlist that synthesis makes of it."
_MODELS = "Its primitives are taken to do what their models do."
_NAMES = {"x": "X", "y": "Y", "p": "The modulus", "constants": "Each constant"}


def of_proof(order: ProofOrder, pause: int) -> list[str]:
    pauses = ["Some pauses are as long as it takes for the design's counters to come round."] if pause else []
    if not order.contract.adapted:
        return [_SERIES, *pauses, "Registers and memories may hold anything at power-up.", _LEFT_TO_VECTORS, _RTL]
    return [
        f"{_SERIES} The design is idle for a few clocks between two of them.",
        *pauses,
        "Registers and memories start at their initial values, and else at zero. The reset lasts 16 clocks, and 8 idle "
        "ones follow.",
        *(
            f"{_NAMES[name]} is on its port while it is offered{f', and for {clocks} clocks more' if clocks else ''}."
            for name, clocks in order.stays.items()
        ),
        f"Every {'other ' if order.stays else ''}parallel input stays on its port until the product ends.",
        _LEFT_TO_VECTORS,
        *_circuit(order),
    ]


def of_trial(order: ProofOrder) -> list[str]:
    return ["Each case was simulated once, in one fixed order.", _LEFT_TO_VECTORS, *_circuit(order)]


def _circuit(order: ProofOrder) -> list[str]:
    return [_RTL, _MODELS] if MODELLED in order.files else [_RTL]
