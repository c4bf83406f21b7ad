"""Has Yosys replace a family's cells with their models, and bring those to the few cells that `circuit.py` knows."""

import json
import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ....jobs.catalogue.devices import family_options
from ...runtime.tools import yowasp
from ...runtime.workspace import Workspace, error_lines
from ..netlists import Json
from .circuit import UnsupportedError

_OUR_CELLS = Path(__file__).with_name("cells.v")
_LOWERING = (
    "proc -noopt",
    "flatten -wb -noscopeinfo",
    "opt_clean -purge",
    "memory_collect",
    "async2sync",
    "dffunmap",
    "techmap t:* t:$mul %d t:$lut %d",
    "setundef -zero",
    # Gates become LUTs, since fewer cells are quicker to evaluate.
    "abc -lut 6 -script +strash;if",
    "opt_clean -purge",
)
# For each block that `cells.v` models: the ports that it has, and the parameters that it takes.
_BLOCKS = {
    "DP16KD": (
        "(CLK|CE|OCE|WE|RST|AD|DI|DO)[AB]",
        "(DATA_WIDTH|WRITEMODE|REGMODE)_[AB]|(CLK|CE|OCE|WE|RST)[AB]MUX|RESETMODE",
    ),
    "MULT18X18D": ("CLK|CE|RST|A|B|P|SIGNED[AB]", "REG_(INPUT[AB]|PIPELINE|OUTPUT)_(CLK|CE|RST)|RESETMODE"),
}


def block_models() -> str:
    """The Verilog of the modules that `gather` names, without the LUTs before them."""
    text = _OUR_CELLS.read_text(encoding="utf-8")
    return text[text.index("module mb_") :]


def gather(cell: dict[str, Any]) -> None:
    """Lattice's blocks have a port for each bit, and their contents in 64 parameters, of 20 bits for each 18."""
    if cell["type"] not in _BLOCKS:
        return
    ports, parameters = _BLOCKS[cell["type"]]
    vectors: dict[str, dict[int, Any]] = defaultdict(dict)
    for name, bits in cell["connections"].items():
        if bits and (match := re.fullmatch(f"(?P<port>{ports})(?P<bit>\\d*)", name)):
            vectors[match["port"]][int(match["bit"] or 0)] = bits[0]
        elif re.match("CS[AB]|SOURCE[AB]", name) and bits not in ([], ["0"]):
            raise UnsupportedError(f"has no model of the port {name} of {cell['type']}")
    given = cell["parameters"]
    if any(given.get(f"CSDECODE_{port}", "0b000") != "0b000" for port in "AB"):
        raise UnsupportedError(f"has no model of the chip selects of {cell['type']}")
    kept = {name: value for name, value in given.items() if re.fullmatch(parameters, name)}
    if cell["type"] == "DP16KD":
        rows = [_row(given.get(f"INITVAL_{row:02X}", "0")) for row in reversed(range(64))]
        kept["INIT"] = "".join(row[start + 2 : start + 20] for row in rows for start in range(0, 320, 20))
    cell.pop("port_directions", None)
    cell.update(type=f"mb_{cell['type']}", parameters=kept)
    cell["connections"] = {
        name: [bits.get(index, "0") for index in range(max(bits) + 1)] for name, bits in vectors.items()
    }


def _row(value: str) -> str:
    return f"{int(value, 16) if value.startswith('0x') else int(value.replace('x', '0'), 2):0320b}"


def lowering_script(family: str, top: str) -> list[str]:
    return [
        f"read_verilog -defer {family_options(family)['yosys_models']}",
        f"read_verilog -defer -overwrite -icells -sv {_OUR_CELLS.name}",
        f"hierarchy -top {top}",
        *_LOWERING,
        "write_json flat.json",
    ]


def lowered(workspace: Workspace, family: str, reading: Sequence[str], top: str) -> Json:
    """The flat modules, by name, of the design that the Yosys commands in `reading` give."""
    script = [*reading, *lowering_script(family, top)]
    workspace.write({"chip.ys": "\n".join(script) + "\n", _OUR_CELLS.name: _OUR_CELLS.read_text(encoding="utf-8")})
    if yowasp("yosys").run(workspace, ["-q", "-w", "tri-state", "-l", "chip.log", "chip.ys"], "console.log"):
        raise UnsupportedError(f"cannot be made of this design ({error_lines(workspace.read('console.log'))})")
    return json.loads(workspace.read("flat.json"))["modules"]
