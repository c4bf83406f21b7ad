"""What this machine has for checks on boards, and how to get the rest."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from ....jobs.basics.problems import InvalidInputError
from ...runtime.workspace import StageError
from .attached import SETTING, Attached, Plugged, read_attached
from .link import board_fault
from .physical import LOADER, loader
from .usb import find_port, ports_of, usb_ports
from .virtual.board import check_possible
from .virtual.netlist import UNPACKERS, has_unpackers

# FTDI, Silicon Labs, Prolific and WCH make the serial chips of nearly all boards and adapters.
_MAKERS = (0x0403, 0x10C4, 0x067B, 0x1A86)


def doctor_rows(file: Path | None = None) -> list[dict[str, str]]:
    """Each has `item`, `status` and `detail`. What nothing asks for is `optional` if absent, and else `missing`."""
    try:
        attached = read_attached(file)
    except (InvalidInputError, OSError) as error:
        return [{"item": "boards", "status": "missing", "detail": str(error)}]
    rows = [
        _row("virtual board", _virtual, needed=bool(attached.virtual)),
        _row("IceStorm", _unpackers, needed=False),
        _row(LOADER, lambda: loader().command[0], needed=bool(attached.physical)),
        *(_row(f"board {board.id}", partial(_plugged_in, board), needed=True) for board in attached.physical),
    ]
    if not attached.physical:
        detail = f"None is listed. `montbench boards` finds them, and {SETTING} names the file that lists them."
        rows.append({"item": "physical boards", "status": "optional", "detail": detail})
    return rows


def unlisted(attached: Attached) -> list[str]:
    """For each USB device that may be a board and is not in the file: the line that would list it."""
    listed = {port.device for board in attached.physical for port in ports_of(board)}
    lines: dict[str, str] = {}
    for port in usb_ports():
        if port.vid in _MAKERS and port.device not in listed:
            where = f'serial: "{port.serial_number}"' if port.serial_number else f"port: {port.device}"
            lines.setdefault(where, f"- {{board: KIND, {where}}}  # {port.product or port.description}")
    return list(lines.values())


def _row(item: str, find: Callable[[], str], needed: bool) -> dict[str, str]:
    try:
        return {"item": item, "status": "ok", "detail": find()}
    except StageError as error:
        return {"item": item, "status": "missing" if needed else "optional", "detail": str(error)}


def _virtual() -> str:
    check_possible()
    return "for `board: virtual` on iCE40 and ECP5"


def _unpackers() -> str:
    if has_unpackers():
        return f"{' and '.join(UNPACKERS)}; on ice40-hx8k a virtual board runs the bitstream"
    raise board_fault("Without it a virtual board runs the netlist. Install fpga-icestorm (apt) or icestorm.")


def _plugged_in(board: Plugged) -> str:
    if port := find_port(board):
        return f"{board.kind.name} on {port}"
    raise board_fault(f"The {board.kind.name} is not plugged in, or has no serial port.")
