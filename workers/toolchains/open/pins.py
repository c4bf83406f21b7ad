"""Cells that expect a pin of the package. Behind the timing wrapper a design has none."""

from collections.abc import Iterable
from typing import Any

from ...runtime.workspace import StageError
from .families.base import Family

# The same PLL with its reference from the fabric. The last one has the two outputs that it needs, but not their
# frequencies; a design with a PLL gets no fmax.
_FABRIC_PLLS = {
    "SB_PLL40_PAD": "SB_PLL40_CORE",
    "SB_PLL40_2F_PAD": "SB_PLL40_2F_CORE",
    "SB_PLL40_2_PAD": "SB_PLL40_2F_CORE",
}
# With this attribute nextpnr insists on packing a flip-flop into an I/O cell.
_IO_REGISTER = "syn_useioff"


def refuse_pads(kinds: Iterable[str], family: Family) -> None:
    """Raises for a design with cells that only work on a pin."""
    if pads := ", ".join(sorted(kind for kind in kinds if family.pads.fullmatch(kind))):
        reason = "which must sit on pins, and every port is measured behind a register. Name the module inside them"
        raise StageError("source", f"The design has I/O cells ({pads}), {reason} as `top`.")


def move_off_pins(module: dict[str, Any]) -> None:
    """Turns PLLs and flip-flops that are meant for a pin into their twins in the fabric."""
    for cell in module["cells"].values():
        cell["attributes"].pop(_IO_REGISTER, None)
        if cell["type"] in _FABRIC_PLLS:
            cell["type"] = _FABRIC_PLLS[cell["type"]]
            for pins in (cell["connections"], cell["port_directions"]):
                if "PACKAGEPIN" in pins:
                    pins["REFERENCECLK"] = pins.pop("PACKAGEPIN")
