"""Finds the modes of hard blocks that a design asks for and that nextpnr accepts, but does not write to the bitstream.

The tables are from `ecp5/bitstream.cc`, `ecp5/pack.cc` and `ice40/bitstream.cc` of nextpnr. It writes every setting of
flip-flops, of LUT RAM and of iCE40 block RAM, and SPRAM has none.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from ....jobs.basics.caveats import Caveat, distinct, listed
from ...stages.netlists import Bit, Json
from ...stages.resimulate.dsp_controls import BLANK_CHOICE, idle, location, shared_controls

# Parameters that are never written, as patterns, each with a pattern of the values that ask for nothing.
_NEVER_WRITTEN = {
    "MULT18X18D": {"HIGHSPEED_CLK": "NONE", "CAS_MATCH_REG": "FALSE", "MULT_BYPASS": "DISABLED"},
    "ALU54B": {"REG_INPUTCFB_CLK": "NONE", "MULT9_MODE": "DISABLED"},
    "DP16KD": {r"(AD|DI|DO)[AB]\d+MUX": r"(AD|DI|DO)[AB]\d+|0+|0*1"},
    "PDPW16KD": {"DATA_WIDTH_W": f"0*{36:b}"},
    "SB_MAC16": {"NEG_TRIGGER": "0+"},
}
# More of them, for a DP16KD whose port A has 36 bits.
_NEVER_WRITTEN_AT_36_BITS = {"WRITEMODE_[AB]": "NORMAL", "WE[AB]MUX": "WE[AB]"}

# The registers of the DSP cells that get the enable and the reset which they name.
_WRITTEN_REGISTERS = ("INPUTA", "INPUTB", "PIPELINE", "OPCODEOP0_0", "OPCODEOP0_1", "OPCODEIN_0", "OPCODEIN_1")
# Those that get neither, but for the reset of the output at two of a block's four sites.
_UNWRITTEN_REGISTERS = ("INPUTC", "OUTPUT", "INPUTC0", "INPUTC1", "OUTPUT0", "OUTPUT1", "FLAG")
_SITES_WITH_OUTPUT_RESET = ("MULT18_0", "MULT18_4")

_CONSEQUENCE = "The bitstream would not be the circuit of the sources."


@dataclass(frozen=True)
class _Control:
    """The enable or the reset of one register of a DSP cell."""

    cell: str
    cell_type: str
    parameter: str
    # "CE" or "RST".
    kind: str
    written: bool
    asked: Bit
    given: Bit

    @property
    def in_use(self) -> bool:
        return self.asked != idle(self.kind)


def unwritten_modes(netlist: Json, routed: Json) -> list[Caveat]:
    """For the module that nextpnr was given, and the one that it wrote back."""
    messages = (*_lost_parameters(netlist), *_wrong_controls(netlist, routed))
    return distinct(Caveat(kind="unwritten_mode", message=f"{message} {_CONSEQUENCE}") for message in messages)


def _lost_parameters(netlist: Json) -> Iterator[str]:
    cells: dict[tuple[str, str], list[str]] = defaultdict(list)
    for name, cell in netlist["cells"].items():
        patterns = _NEVER_WRITTEN.get(cell["type"], {})
        if cell["type"] == "DP16KD" and cell["parameters"].get("DATA_WIDTH_A", "").lstrip("0") == f"{36:b}":
            patterns = patterns | _NEVER_WRITTEN_AT_36_BITS
        for pattern, harmless in patterns.items():
            for parameter, value in cell["parameters"].items():
                if re.fullmatch(pattern, parameter) and not re.fullmatch(harmless, value.strip()):
                    cells[cell["type"], parameter].append(name)
    for (cell_type, parameter), names in sorted(cells.items()):
        yield f"nextpnr accepts {parameter} of {cell_type}, and never writes it ({listed(sorted(names))})."


def _wrong_controls(netlist: Json, routed: Json) -> Iterator[str]:
    """Which cells are hit depends on the placement, so a message names all that could be, or none."""
    controls = [
        control
        for name, inputs in sorted(shared_controls(netlist, routed).items())
        for control in _controls_of(name, netlist["cells"][name], routed["cells"][name], inputs)
    ]
    users: dict[tuple[str, str], list[str]] = defaultdict(list)
    for control in controls:
        if control.in_use:
            users[control.cell_type, control.parameter].append(control.cell)
    for control in controls:
        if control.given != control.asked:
            yield _explanation(control, users[control.cell_type, control.parameter])


def _controls_of(name: str, cell: Json, placed: Json, inputs: Mapping[str, Bit]) -> Iterator[_Control]:
    for register in (*_WRITTEN_REGISTERS, *_UNWRITTEN_REGISTERS):
        if cell["parameters"].get(f"REG_{register}_CLK", "NONE") == "NONE":
            continue
        for kind, blank in BLANK_CHOICE.items():
            parameter, default = f"REG_{register}_{kind}", f"{kind}0"
            written = register in _WRITTEN_REGISTERS or (
                parameter == "REG_OUTPUT_RST" and location(placed)[2] in _SITES_WITH_OUTPUT_RESET
            )
            asked = cell["connections"].get(cell["parameters"].get(parameter, default)) or ["x"]
            given = inputs.get(placed["parameters"].get(parameter, default) if written else blank, "x")
            yield _Control(
                name, cell["type"], parameter, kind, written, _or_idle(asked[0], kind), _or_idle(given, kind)
            )


def _or_idle(signal: Bit, kind: str) -> Bit:
    return idle(kind) if signal in ("x", "z") else signal


def _explanation(control: _Control, users: list[str]) -> str:
    setting, blank = f"{control.parameter} of {control.cell_type}", BLANK_CHOICE[control.kind]
    role = "enable" if control.kind == "CE" else "reset"
    if control.written:
        return (
            f"nextpnr dealt out the {role}s of neighbouring DSP cells anew, and {setting} now picks another signal. "
            "It updates only a parameter that is set, and that names a connected input."
        )
    if control.in_use:
        where = " at half of the sites" if control.parameter == "REG_OUTPUT_RST" else ""
        return f"nextpnr does not write {setting}{where}, so that register loses its {role} ({listed(users)})."
    return (
        f"nextpnr put another register's {role} on {blank} of a DSP block. It does not write {setting}, and that "
        f"register most likely follows {blank}. Tie {blank}, and no other input, to {idle(control.kind)} on every cell."
    )
