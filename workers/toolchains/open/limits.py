"""Which of the silicon's limits on the clock apply to a placed design. nextpnr applies none of them itself."""

from collections.abc import Iterable, Mapping
from typing import Any

from ....jobs.catalogue import limits
from ....jobs.catalogue.devices import Device
from ....jobs.catalogue.limits import Limit

# The registers of an SB_MAC16 that lie inside its multiplication.
_ICE40_PIPELINE_REGISTERS = ("TOP_8x8_MULT_REG", "BOT_8x8_MULT_REG", "PIPELINE_16x16_MULT_REG1")


def limits_in_use(device: Device, cells: Iterable[Mapping[str, Any]]) -> list[Limit]:
    """The limits of the clock network and of the blocks among nextpnr's routed cells, the lowest first."""
    used = {limits.CLOCK_TREE}
    for cell in cells:
        used.update(_limited_blocks(cell["type"], cell["parameters"]))
    return sorted((limit for limit in device.limits if limit.block in used), key=lambda limit: limit.mhz)


def _limited_blocks(kind: str, parameters: Mapping[str, str]) -> list[str]:
    """What one cell counts as, in the mode that its parameters set."""
    match kind:
        case "MULT18X18D":
            # Leaving out its registers cannot make it faster, although nextpnr's delays for a 5G part would say so.
            return [limits.MULTIPLIER]
        case "DP16KD" | "PDPW16KD":
            modes = {parameters.get(f"WRITEMODE_{port}", "NORMAL").strip() for port in "AB"}
            return [limits.BLOCK_RAM, limits.READ_BEFORE_WRITE] if "READBEFOREWRITE" in modes else [limits.BLOCK_RAM]
        case "ICESTORM_DSP":
            pipelined = all("1" in parameters.get(name, "0") for name in _ICE40_PIPELINE_REGISTERS)
            return [] if pipelined else [limits.UNPIPELINED_MULTIPLIER]
        case "ICESTORM_RAM":
            return [limits.BLOCK_RAM]
        case "ICESTORM_SPRAM":
            return [limits.SINGLE_PORT_RAM]
        case _:
            return []
