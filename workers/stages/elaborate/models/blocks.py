"""Cells whose models have other ports and parameters than they do, since one model serves several of them."""

import re
from collections.abc import Callable, Mapping

from ...resimulate.models import gather
from ..netlist import Json
from ..primitives import CLOCK_BUFFERS
from .modes import NotCoveredError, settings
from .shell import Variant

_XILINX_PINS = {
    r"CLK([AB])\w+": r"CLK\1",
    r"EN([AB])(RD|WR)EN": r"EN\1",
    r"(REGCE|RSTRAM|RSTREG)([AB])\w*": r"\1\2",
    r"ADDR([AB])\w+": r"ADDR\1",
    r"WE([AB])\w*": r"WE\1",
    r"DIN?(P?[AB])DI\w*": r"DI\1",
    r"DO(?:UT)?(P?[AB])DO\w*": r"DO\1",
}
# Inputs that do nothing in the modes that are covered.
_XILINX_IDLE = r"ADDREN[AB]|CAS(DIN|IN|CADEIN|\w+MUX)\w*|INJECT\w+|ECCPIPECE"
_ECP5_PINS = {
    "DP16KD": r"((CLK|CE|OCE|WE|RST)[AB]|(AD|DI|DO)[AB]\d+)",
    "MULT18X18D": r"((CLK|CE|RST|A|B|P)\d+|SIGNED[AB])",
}


def gathered(cell: Json) -> tuple[Variant, Json]:
    """The model of one of `BLOCKS`, and the cell's connections to its ports."""
    model, parameters, connections = BLOCKS[cell["type"]](cell["type"], settings(Variant.of(cell)), cell["connections"])
    return Variant.of({"type": model, "parameters": parameters}), connections


def _xilinx_ram(name: str, given: dict[str, str], connections: Json) -> tuple[str, Json, Json]:
    row_bytes = 4 if "18" in name else 8
    is_wide = str(9 * row_bytes) in (given.get("READ_WIDTH_A"), given.get("WRITE_WIDTH_B"))
    if name.endswith("E2"):
        given = {"DOA_REG": "1", "DOB_REG": "1", "WRITE_MODE_A": "NO_CHANGE", "WRITE_MODE_B": "NO_CHANGE"} | given
    elif is_wide != (given.get("RAM_MODE") == "SDP"):
        raise NotCoveredError(f"these widths with RAM_MODE = {given.get('RAM_MODE', 'TDP')}")
    parameters = {"BYTES": f"{row_bytes:032b}", "INIT": _xilinx_rows(given, row_bytes)}
    parameters["SERIES_7"] = "1" if name.endswith("E1") else "0"
    for key, value in given.items():
        if re.fullmatch(r"(INIT|SRVAL)_[AB]", key):
            parameters[key] = _bits(value, 9 * row_bytes // 2)
        elif inverted := re.fullmatch(r"IS_(CLK|EN|RSTRAM|RSTREG)([AB])\w*_INVERTED", key):
            parameters[f"INVERT_{inverted[1]}{inverted[2]}"] = value
        elif re.fullmatch(r"\w+_WIDTH_[AB]|DO[AB]_REG", key):
            parameters[key] = _bits(value, 32)
        elif re.fullmatch("(WRITE_MODE|RSTREG_PRIORITY)_[AB]", key):
            parameters[key] = value
    return "mb_block_ram", parameters, _renamed(connections, _XILINX_PINS, _XILINX_IDLE)


def _xilinx_rows(given: dict[str, str], row_bytes: int) -> str:
    """The bits of all 512 rows, the last first, each with its parity bits above its data."""
    data = "".join(_bits(given.get(f"INIT_{part:02X}", "0"), 256) for part in reversed(range(16 * row_bytes)))
    parity = "".join(_bits(given.get(f"INITP_{part:02X}", "0"), 256) for part in reversed(range(2 * row_bytes)))
    starts = range(0, 512 * row_bytes, row_bytes)
    return "".join(parity[at : at + row_bytes] + data[8 * at : 8 * (at + row_bytes)] for at in starts)


def _ecp5_block(name: str, given: dict[str, str], connections: Json) -> tuple[str, Json, Json]:
    parameters = {
        key: _bits(value, 320) if key.startswith("INITVAL") else _bits(value, 32) if value.isdigit() else value
        for key, value in given.items()
    }
    if given.get("DATA_WIDTH_A") == "36" and given.get("REGMODE_A", "NOREG") != given.get("REGMODE_B", "NOREG"):
        raise NotCoveredError("36 bits with REGMODE_A unlike REGMODE_B")
    pins = _renamed(connections, {_ECP5_PINS[name]: r"\1"}, r"(C|SRI[AB])\d+")
    cell = {"type": name, "parameters": parameters, "connections": pins}
    gather(cell)
    # The pins above the last that is connected are open, and no sign is extended over them.
    return cell["type"], cell["parameters"], {port: [*bits, "0"] for port, bits in cell["connections"].items()}


def _ecp5_wide_ram(_: str, given: dict[str, str], connections: Json) -> tuple[str, Json, Json]:
    """PDPW16KD is a DP16KD that writes through port A and reads through B. Its outputs have their halves swapped."""
    pins = {"CLKW": "CLKA", "CEW": "CEA", "CLKR": "CLKB", "CER": "CEB", "OCER": "OCEB", "RST": "RSTB"}
    pins |= {r"BE(\d)": r"ADA\1", r"ADR(\d+)": r"ADB\1"} | {f"ADW{bit}": f"ADA{bit + 5}" for bit in range(9)}
    for bit in range(18):
        pins |= {f"DI{bit}": f"DIA{bit}", f"DI{bit + 18}": f"DIB{bit}"}
        pins |= {f"DO{bit}": f"DOB{bit}", f"DO{bit + 18}": f"DOA{bit}"}
    given = given | {
        "DATA_WIDTH_A": "36",
        "DATA_WIDTH_B": given.get("DATA_WIDTH_R", "36"),
        "REGMODE_A": given.get("REGMODE", "NOREG"),
        "REGMODE_B": given.get("REGMODE", "NOREG"),
        "CLKAMUX": given.get("CLKWMUX", "CLKA"),
        "CLKBMUX": given.get("CLKRMUX", "CLKB"),
    }
    return _ecp5_block("DP16KD", given, _renamed(connections, pins) | {"WEA": ["1"]})


def _clock_buffer(name: str, _: dict[str, str], connections: Json) -> tuple[str, Json, Json]:
    if connections.get("CE", ["0" if name.endswith("CE") else "1"]) != ["1"]:
        raise NotCoveredError("a CE that is not tied to 1")
    return "mb_buffer", {}, _renamed(connections, dict(zip(CLOCK_BUFFERS[name], "IO", strict=True)), "CE|IB")


def _renamed(connections: Json, pins: Mapping[str, str], idle: str = "") -> Json:
    """`pins` has the new name for each pattern. Any other pin must be one of the idle ones, or tied to 0."""
    renamed = {}
    for pin, bits in connections.items():
        matches = (match.expand(new) for old, new in pins.items() if (match := re.fullmatch(old, pin.upper())))
        if name := next(matches, None):
            renamed[name] = bits
        elif not re.fullmatch(idle, pin.upper()) and set(bits) != {"0"}:
            raise NotCoveredError(f"the port {pin}")
    return renamed


def _bits(number: str, width: int) -> str:
    return f"{int(number, 16 if number.startswith('0x') else 10) % 2**width:0{width}b}"


BLOCKS: dict[str, Callable[[str, dict[str, str], Json], tuple[str, Json, Json]]] = {
    **dict.fromkeys(("RAMB18E1", "RAMB36E1", "RAMB18E2", "RAMB36E2"), _xilinx_ram),
    **dict.fromkeys(_ECP5_PINS, _ecp5_block),
    "PDPW16KD": _ecp5_wide_ram,
    **dict.fromkeys(("BUFGP", "BUFH", "BUFGCE", "BUFHCE", "IBUFDS", "IBUFGDS", "DCCA"), _clock_buffer),
}
