"""Which signal each register of an ECP5 multiplier really follows, once nextpnr has placed it.

Four multipliers and two adders share four clocks, four enables and four resets. nextpnr deals those twelve inputs out
anew after placement (`remap_dsp_blocks`), so a cell's connections in the netlist say little about the chip.
"""

import re
from collections import defaultdict
from collections.abc import Mapping

from ..netlists import Bit, Json, net_names

DSP_CELLS = ("MULT18X18D", "ALU54B")
CONTROLS = tuple(f"{kind}{index}" for kind in ("CLK", "CE", "RST") for index in range(4))
# Every choice among four that Project Trellis knows reads as the last while its bits are blank. It does not know the
# bits of some, and those are taken to read the same. That was not tried on a chip.
BLANK_CHOICE = {"CE": "CE3", "RST": "RST3"}

_CONSTANTS = {"$PACKER_GND_NET": "0", "$PACKER_VCC_NET": "1"}


def idle(control: str) -> Bit:
    """What an input without a signal is taken to be: an enable lets its register load, and a reset does nothing."""
    return "1" if control.startswith("CE") else "0"


def location(cell: Json) -> tuple[int, int, str]:
    """The column, the row and the name of a routed cell's site."""
    column, row, site = cell["attributes"]["NEXTPNR_BEL"].split("/")
    return int(column[1:]), int(row[1:]), site


def shared_controls(netlist: Json, routed: Json) -> dict[str, Mapping[str, Bit]]:
    """For each DSP cell, by name, the netlist's signal at each of `CONTROLS` on the chip."""
    cells = {name: cell for name, cell in routed["cells"].items() if cell["type"] in DSP_CELLS}
    if not cells:
        return {}
    routed_names, signals = net_names(routed), _signals_by_name(netlist)
    blocks: dict[tuple[int, int], dict[str, Bit]] = defaultdict(lambda: {name: idle(name) for name in CONTROLS})
    for cell in cells.values():
        # A cell lists only the signals that were dealt out up to its own turn.
        for control in CONTROLS:
            for net in cell["connections"].get(control, ()):
                blocks[_block_of(cell)][control] = _signal(routed_names[net], signals)
    return {name: blocks[_block_of(cell)] for name, cell in cells.items()}


def _block_of(cell: Json) -> tuple[int, int]:
    """The number in a site's name, as in MULT18_4, is its distance from the block's first column."""
    column, row, site = location(cell)
    return column - int(site.rpartition("_")[2]), row


def _signals_by_name(netlist: Json) -> dict[str, Bit]:
    """Every bit of the netlist, under each name that nextpnr may know it by."""
    signals: dict[str, Bit] = dict(_CONSTANTS)
    for name, wire in netlist["netnames"].items():
        bits, offset = wire["bits"], wire.get("offset", 0)
        if len(bits) == 1:
            signals[name] = bits[0]
        for index, bit in enumerate(reversed(bits) if wire.get("upto") else bits, offset):
            signals.setdefault(f"{name}[{index}]", bit)
    return signals


def _signal(routed_name: str, signals: Mapping[str, Bit]) -> Bit:
    """nextpnr renames the nets behind the buffers that it adds. One that it has made up has no driver: it is "x"."""
    return signals.get(re.sub(r"^(\$glbnet\$)+|\$TRELLIS_IO_(IN|OUT)$", "", routed_name), "x")
