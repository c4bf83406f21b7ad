"""Kinds of board, from `boards.yaml` or a user's own file, and the boards that a worker has attached."""

from functools import cache
from pathlib import Path
from typing import Annotated, Literal

import yaml
from pydantic import BaseModel, Field

from ..basics.blocks import between, inside, read_block, required, spelt, whole
from ..basics.names import WORD_RULE, Word
from ..basics.problems import describe, invalid
from .devices import DEVICE, Device, find_device
from .toolchains import toolchains

ANY, VIRTUAL, NO_BOARD = "any", "virtual", "none"
# A detail of a failure: a design's own test could not run on the worker, which says nothing of the board.
COMMAND_CANNOT_RUN = "command_cannot_run"
# The rates that every system's serial driver and pseudo-terminal has a name for, or nearly.
BAUD_RATES = (9600, 19200, 38400, 57600, 115200, 230400, 460800, 921600, 1000000, 2000000, 3000000)

# These go into constraint files and command lines, where none of their characters means anything.
Pin = Annotated[
    str,
    Field(pattern=r"^[A-Z]{0,2}[0-9]{1,3}$"),
    spelt(lambda text: text.upper().removeprefix("PIN_"), "a pin of the package, such as J3 or 35"),
]
Standard = Annotated[
    str,
    Field(pattern=r"^[A-Z0-9][A-Z0-9_. -]{0,39}$"),
    spelt(str.upper, "an I/O standard, such as LVCMOS33 or 3.3-V LVTTL"),
]
LoaderName = Annotated[
    str,
    Field(pattern=r"^[A-Za-z0-9][\w.-]{0,59}$"),
    spelt(str, "a name from `openFPGALoader --list-boards` or `--list-cables`"),
]


class Oscillator(BaseModel, frozen=True):
    pin: Pin
    mhz: Annotated[float, between(1, 800)] = Field(ge=1, le=800)
    negative_pin: Pin | None = Field(default=None, description="Of a differential clock.")
    standard: Standard | None = Field(default=None, description="As the toolchain names it; by default 3.3 V.")
    pll_pad: bool = Field(default=False, description="On iCE40: the pin is the PLL's own pad.")


class Uart(BaseModel, frozen=True):
    rx: Pin = Field(description="Where the FPGA receives.")
    tx: Pin
    baud: Annotated[int, whole(BAUD_RATES)] = Field(
        default=115200, ge=BAUD_RATES[0], description="The most that the line can do."
    )
    standard: Standard | None = None
    interface: Annotated[int, whole(range(8))] = Field(
        default=0, ge=0, description="Which port it is, of a USB chip that has several."
    )


class Programmer(BaseModel, frozen=True):
    """How openFPGALoader reaches the board."""

    board: LoaderName | None = None
    cable: LoaderName | None = None
    flash: bool = Field(default=False, description="The board cannot be programmed to SRAM.")
    # For iCE40, openFPGALoader takes a serial number and ignores it; for a USB-Blaster it refuses one.
    select: Literal["serial", "address", "none"] = Field(default="serial", description="How one cable is picked.")


class Board(BaseModel, frozen=True):
    """A kind of board. It travels whole, so any worker can build for one that only its owner's file describes."""

    name: Annotated[Word, spelt(str.lower, WORD_RULE)]
    device: Annotated[Word, DEVICE] = Field(description="As `find_device` names it.")
    clock: Oscillator
    uart: Uart
    programmer: Programmer


class AttachedBoard(BaseModel, frozen=True):
    id: Word = Field(description="Unique on its worker: the USB serial number of a physical board.")
    board: Board | None = Field(description="Null for a virtual board, which runs what was built for any kind.")


@cache
def boards() -> dict[str, Board]:
    entries = yaml.load(Path(__file__).with_name("boards.yaml").read_text(encoding="utf-8"), yaml.CSafeLoader)
    return {name: read_board("", {"name": name} | entry) for name, entry in entries.items()}


def virtual_board(device: Device) -> Board:
    """The kind of board that a virtual one stands for. Raises `InvalidInputError` for a part that cannot be had."""
    parts = {board: find_device(board.device) for board in boards().values()}
    simulated = {board: part for board, part in parts.items() if part.has_open_flow}
    for board, part in simulated.items():
        if (part.family, part.die, part.package) == (device.family, device.die, device.package):
            return board.model_copy(update={"device": device.name})
    allowed = "the devices " + describe([part.name for part in simulated.values()])
    raise invalid("board", VIRTUAL, f"is not available for {device.name}", allowed)


def read_board(field: str, value: object) -> Board:
    """A board as a user describes it. `field` is empty if that is a whole document."""
    board = read_block(Board, field, value)
    device = find_device(board.device)
    if not any(toolchains()[name].bitstreams for name in device.toolchains):
        raise invalid(inside(field, "device"), device.name, "is a part for which montbench makes no bitstream")
    if board.name in (ANY, VIRTUAL, NO_BOARD):
        raise invalid(inside(field, "name"), board.name, "means something else in a job")
    if not (board.programmer.board or board.programmer.cable):
        raise required(inside(field, "programmer.board"), "this field or `cable`")
    if board.clock.negative_pin and (device.has_open_flow or not board.clock.standard):
        reason = "needs a `standard`, and a part that Vivado or Quartus builds for"
        raise invalid(inside(field, "clock.negative_pin"), board.clock.negative_pin, reason)
    pins = [board.clock.pin, board.clock.negative_pin, board.uart.rx, board.uart.tx]
    if twice := next((pin for pin in pins if pin and pins.count(pin) > 1), None):
        raise invalid(inside(field, "uart"), twice, "is the pin of two signals")
    return board
