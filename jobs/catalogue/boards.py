"""Kinds of board, from `boards.yaml` or a user's own file, and the boards that a worker has attached."""

import re
from collections.abc import Callable, Mapping
from functools import cache, partial
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

import yaml
from pydantic import BaseModel, ConfigDict, Field

from ..basics import values
from ..basics.names import WORD_PATTERN, Word
from ..basics.problems import InvalidInputError, Problem, describe, invalid
from .devices import Device, find_device
from .toolchains import OPEN_FLOW

ANY, VIRTUAL = "any", "virtual"
# A detail of a failure: a design's own test could not run on the worker, which says nothing of the board.
COMMAND_CANNOT_RUN = "command_cannot_run"
BITSTREAM_TOOLCHAINS = (OPEN_FLOW, "vivado", "quartus")
# The rates that every system's serial driver and pseudo-terminal has a name for, or nearly.
BAUD_RATES = (9600, 19200, 38400, 57600, 115200, 230400, 460800, 921600, 1000000, 2000000, 3000000)

# These go into constraint files and command lines, where none of their characters means anything.
_PIN, _STANDARD, _LOADER_NAME = r"^[A-Z]{0,2}[0-9]{1,3}$", r"^[A-Z0-9][A-Z0-9_. -]{0,39}$", r"^[A-Za-z0-9][\w.-]{0,59}$"
Pin = Annotated[str, Field(pattern=_PIN)]
Standard = Annotated[str, Field(pattern=_STANDARD)]
LoaderName = Annotated[str, Field(pattern=_LOADER_NAME)]

Model = TypeVar("Model", bound=BaseModel)
Reader = Callable[[str, Any], Any]


class Oscillator(BaseModel):
    model_config = ConfigDict(frozen=True)

    pin: Pin
    mhz: float = Field(ge=1, le=800)
    negative_pin: Pin | None = Field(default=None, description="Of a differential clock.")
    standard: Standard | None = Field(default=None, description="As the toolchain names it; by default 3.3 V.")
    pll_pad: bool = Field(default=False, description="On iCE40: the pin is the PLL's own pad.")


class Uart(BaseModel):
    model_config = ConfigDict(frozen=True)

    rx: Pin = Field(description="Where the FPGA receives.")
    tx: Pin
    baud: int = Field(default=115200, ge=BAUD_RATES[0], description="The most that the line can do.")
    standard: Standard | None = None
    interface: int = Field(default=0, ge=0, description="Which port it is, of a USB chip that has several.")


class Programmer(BaseModel):
    """How openFPGALoader reaches the board."""

    model_config = ConfigDict(frozen=True)

    board: LoaderName | None = None
    cable: LoaderName | None = None
    flash: bool = Field(default=False, description="The board cannot be programmed to SRAM.")
    # For iCE40, openFPGALoader takes a serial number and ignores it; for a USB-Blaster it refuses one.
    select: Literal["serial", "address", "none"] = Field(default="serial", description="How one cable is picked.")


class Board(BaseModel):
    """A kind of board. It travels whole, so any worker can build for one that only its owner's file describes."""

    model_config = ConfigDict(frozen=True)

    name: Word
    device: Word = Field(description="As `find_device` names it.")
    clock: Oscillator
    uart: Uart
    programmer: Programmer


class AttachedBoard(BaseModel):
    model_config = ConfigDict(frozen=True)

    id: Word = Field(description="Unique on its worker: the USB serial number of a physical board.")
    board: Board | None = Field(description="Null for a virtual board, which runs what was built for any kind.")


@cache
def boards() -> dict[str, Board]:
    entries = yaml.safe_load(Path(__file__).with_name("boards.yaml").read_text(encoding="utf-8"))
    return {name: read_board("", {"name": name} | entry) for name, entry in entries.items()}


def virtual_board(device: Device) -> Board:
    """The kind of board that a virtual one stands for. Raises `InvalidInputError` for a part that cannot be had."""
    parts = {board: find_device(board.device) for board in boards().values()}
    simulated = {board: part for board, part in parts.items() if OPEN_FLOW in part.toolchains}
    for board, part in simulated.items():
        if (part.family, part.die, part.package) == (device.family, device.die, device.package):
            return board.model_copy(update={"device": device.name})
    allowed = "the devices " + describe([part.name for part in simulated.values()])
    raise invalid("board", VIRTUAL, f"is not available for {device.name}", allowed)


def read_board(field: str, value: object) -> Board:
    """A board as a user describes it. `field` is empty if that is a whole document."""
    board = _block(Board, _BOARD, field, value)
    device, prefix = find_device(board.device), f"{field}." if field else ""
    if not set(device.toolchains) & set(BITSTREAM_TOOLCHAINS):
        raise invalid(f"{prefix}device", device.name, "is a part for which montbench makes no bitstream")
    if board.name in (ANY, VIRTUAL):
        raise invalid(f"{prefix}name", board.name, "means something else in a job")
    if not (board.programmer.board or board.programmer.cable):
        raise _required(f"{prefix}programmer.board", "this field or `cable`")
    if board.clock.negative_pin and (OPEN_FLOW in device.toolchains or not board.clock.standard):
        reason = "needs a `standard`, and a part that Vivado or Quartus builds for"
        raise invalid(f"{prefix}clock.negative_pin", board.clock.negative_pin, reason)
    pins = [board.clock.pin, board.clock.negative_pin, board.uart.rx, board.uart.tx]
    if twice := next((pin for pin in pins if pin and pins.count(pin) > 1), None):
        raise invalid(f"{prefix}uart", twice, "is the pin of two signals")
    return board


def _required(field: str, what: str = "this field") -> InvalidInputError:
    return InvalidInputError(Problem(field=field, message=f"{field}: {what} is required."))


def _block(model: type[Model], readers: Mapping[str, Reader], field: str, value: object) -> Model:
    given, prefix = values.mapping(field, value, readers), f"{field}." if field else ""
    for name, declared in model.model_fields.items():
        if declared.is_required() and name not in given:
            raise _required(prefix + name)
    return model(**{name: readers[name](prefix + name, item) for name, item in given.items()})


def _matching(pattern: str, allowed: str, spell: Callable[[str], str] = str) -> Reader:
    def read(field: str, value: object) -> str:
        if not re.fullmatch(pattern, text := spell(values.text(field, value))):
            raise invalid(field, value, "is not allowed", allowed)
        return text

    return read


_pin = _matching(_PIN, "a pin of the package, such as J3 or 35", lambda text: text.upper().removeprefix("PIN_"))
_standard = _matching(_STANDARD, "an I/O standard, such as LVCMOS33 or 3.3-V LVTTL", str.upper)
_loader_name = _matching(_LOADER_NAME, "a name from `openFPGALoader --list-boards` or `--list-cables`")
_CLOCK: dict[str, Reader] = {
    "pin": _pin,
    "mhz": lambda field, value: values.number(field, value, 1, 800),
    "negative_pin": _pin,
    "standard": _standard,
    "pll_pad": values.boolean,
}
_UART: dict[str, Reader] = {
    "rx": _pin,
    "tx": _pin,
    "baud": lambda field, value: values.integer(field, value, BAUD_RATES),
    "standard": _standard,
    "interface": lambda field, value: values.integer(field, value, range(8)),
}
_PROGRAMMER: dict[str, Reader] = {
    "board": _loader_name,
    "cable": _loader_name,
    "flash": values.boolean,
    "select": lambda field, value: values.name(field, value, ("serial", "address", "none")),
}
_BOARD: dict[str, Reader] = {
    "name": _matching(WORD_PATTERN, "up to 100 letters, digits and _.:+@-", str.lower),
    "device": lambda field, value: find_device(values.text(field, value)).name,
    "clock": partial(_block, Oscillator, _CLOCK),
    "uart": partial(_block, Uart, _UART),
    "programmer": partial(_block, Programmer, _PROGRAMMER),
}
