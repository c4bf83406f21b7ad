"""Brings a bitstream or a netlist to one flat module of the cells that `circuit.py` knows."""

import json
import re
import shutil

from .....jobs.catalogue.boards import Board
from .....jobs.catalogue.devices import family_options
from .....jobs.designs.design import FOLDER
from .....jobs.stages.check import BoardOrder
from ....runtime.workspace import StageError, Tool, Workspace, error_lines
from ...netlists import Json
from ...resimulate.circuit import nets
from ...resimulate.models import gather, lowered
from ..link import board_fault
from ..pins import CLOCK, RX, TX, bitstream_in
from .circuit import ICE40_PLL, Wiring, circuit_text, in_the_boards_words

# The top module of the netlist that was placed, which a build for a virtual board hands on. On an ECP5 its cells
# have the settings of the bitstream.
BOARD_NETLIST = "board-netlist.json"
UNPACKERS = ("iceunpack", "icebox_vlog")

_TOP = "chip"
# A port and its pin, in a PCF or an LPF.
_PLACES = re.compile(
    r'^\s*(?:set_io(?:\s+-pullup\S*\s+\S+|\s+-\S+)*|LOCATE\s+COMP)\s+(\S+)\s+(?:SITE\s+)?"?(\w+)', re.MULTILINE
)


def why_not_bitstream(order: BoardOrder) -> str | None:
    if not family_options(order.device.family).get("icestorm"):
        return f"no tool turns a bitstream of {order.device.family_name} back into a circuit"
    if order.device.dsp_bits:
        return f"icebox_vlog leaves out the multipliers of {order.device.family_name}"
    return None if has_unpackers() else f"this worker lacks {' or '.join(UNPACKERS)}, of Project IceStorm"


def has_unpackers() -> bool:
    return all(map(shutil.which, UNPACKERS))


def from_bitstream(workspace: Workspace, order: BoardOrder) -> str:
    """The circuit of what the bitstream holds, at the board's pins."""
    unpack, to_verilog = (Tool(name, (shutil.which(name) or name,)) for name in UNPACKERS)
    if workspace.run(unpack, [bitstream_in(order.files), "chip.asc"], "unpack.log"):
        raise board_fault(f"The virtual board refuses the bitstream: {error_lines(workspace.read('unpack.log'))}")
    ports = harness_ports(order.board)
    workspace.write({"chip.pcf": "".join(f"set_io {port} {pin}\n" for pin, port in ports.items())})
    arguments = ["-s", "-n", _TOP, "-d", order.device.package.lower(), "-p", "chip.pcf", "chip.asc"]
    if workspace.run(to_verilog, arguments, "unpack.log", data="chip.v"):
        raise board_fault(f"{to_verilog.name} cannot read the bitstream: {error_lines(workspace.read('unpack.log'))}")
    return circuit_of(workspace, order, "read_verilog chip.v", ports)


@in_the_boards_words()
def from_netlist(workspace: Workspace, order: BoardOrder) -> str:
    module = json.loads(workspace.read(BOARD_NETLIST))
    for cell in module["cells"].values():
        gather(cell)
    workspace.write({"chip.json": json.dumps({"modules": {_TOP: module}})})
    ports = harness_ports(order.board)
    if own := order.design and order.design.board_test:
        ports = {pin: port.strip('"') for port, pin in _PLACES.findall(workspace.read(f"{FOLDER}/{own.pins}"))}
    return circuit_of(workspace, order, "read_json chip.json", ports)


def harness_ports(board: Board) -> dict[str, str]:
    return {board.clock.pin: CLOCK, board.uart.rx: RX, board.uart.tx: TX}


@in_the_boards_words()
def circuit_of(workspace: Workspace, order: BoardOrder, read: str, ports: dict[str, str]) -> str:
    """`read` gives Yosys the module `chip`, and `ports` says which of its ports is on which pin."""
    script = [read, *(f"chtype -map SB_PLL40_{kind} {ICE40_PLL}" for kind in ("CORE", "PAD"))]
    module = lowered(workspace, order.device.family, script, _TOP)[_TOP]
    return circuit_text(module, _wiring(module, order.board, ports))


def _wiring(module: Json, board: Board, ports: dict[str, str]) -> Wiring:
    found: list[int] = []
    for role, pin in (("clock", board.clock.pin), ("serial input", board.uart.rx), ("serial output", board.uart.tx)):
        name, _, index = ports.get(pin, "").removesuffix("]").partition("[")
        if name not in module["ports"]:
            raise StageError("source", f"Nothing in the design is on pin {pin}, the {role} of {board.name}.")
        port = module["ports"][name]
        bits = nets(port["bits"])[:: -1 if port.get("upto") else 1]
        found.append(bits[int(index) - port.get("offset", 0) if index else 0])
    oscillator, rx, tx = found
    return Wiring(oscillator, rx, tx, board.clock.mhz)
