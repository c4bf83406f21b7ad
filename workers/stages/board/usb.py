"""Finds boards among the machine's USB serial ports."""

import re
from pathlib import Path

from serial.tools import list_ports
from serial.tools.list_ports_common import ListPortInfo

from .attached import Plugged


def usb_ports() -> list[ListPortInfo]:
    return sorted(port for port in list_ports.comports() if port.vid is not None)


def find_port(board: Plugged) -> str | None:
    """The board's serial line, if it is there now. Its name may change whenever the board is programmed."""
    if board.port:
        return board.port if Path(board.port).exists() else None
    own = [port for port in usb_ports() if port.serial_number == (board.uart_serial or board.serial)]
    wanted = board.kind.uart.interface
    # Only Linux tells the interface. There, the one that has programmed the board may have lost its port.
    numbered = {int(match[1]): port for port in own if (match := re.search(r":\d+\.(\d+)$", port.location or ""))}
    port = (numbered or dict(enumerate(own))).get(wanted)
    return port.device if port else None


def ports_of(board: Plugged) -> list[ListPortInfo]:
    """Every port of the USB devices that the worker's file gives for this board."""
    ports = usb_ports()
    named = {_plug(port) for port in ports if board.port and Path(port.device) == Path(board.port).resolve()}
    serials = {board.serial, board.uart_serial} - {None}
    return [port for port in ports if port.serial_number in serials or _plug(port) in named]


def usb_address(board: Plugged) -> str | None:
    """BUS:DEVICE of the chip that programs the board. Only Linux tells it."""
    for port in ports_of(board):
        folder = getattr(port, "usb_device_path", None)
        if folder and board.serial in (None, port.serial_number):
            return ":".join(str(int((Path(folder) / name).read_text())) for name in ("busnum", "devnum"))
    return None


def _plug(port: ListPortInfo) -> str:
    """What the ports of one chip have in common."""
    return (port.location or port.device).partition(":")[0]
