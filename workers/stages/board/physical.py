"""A physical board: taken for one check, programmed with openFPGALoader, and found again on its serial port."""

import os
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from filelock import FileLock, Timeout

from ...runtime.tools import cache_folder, digest_of, setting_for
from ...runtime.workspace import StageError, StoppedError, Tool, Workspace
from .attached import Plugged
from .link import Line, board_fault
from .usb import find_port, usb_address

LOADER = "openFPGALoader"

# A programmer has this long, and more for a large bitstream, at the rate of the slowest cable.
_PROGRAM_S, _BYTES_PER_S = 60, 50_000
# A USB chip that has programmed the board takes a moment to be a serial port again.
_RETURN_S = 10
_REPLY_S, _TRIES = 0.1, 6
_POLL_S = 0.1


def loader() -> Tool:
    selected = os.environ.get(setting_for(LOADER))
    if path := shutil.which(selected or LOADER):
        return Tool(LOADER, (str(Path(path).absolute()),), reach=None)
    if selected:
        raise board_fault(f"{setting_for(LOADER)} names {selected!r}, which is not a program.")
    raise board_fault(f"Physical boards need {LOADER}. Install the package openfpgaloader (apt, brew or conda-forge).")


def loader_arguments(board: Plugged, bitstream: str) -> list[str]:
    programmer = board.kind.programmer
    options = {
        "--board": programmer.board,
        "--cable": programmer.cable,
        "--ftdi-serial": programmer.select == "serial" and board.serial,
        # Without a serial number, the address of the board's port is all that tells two cables apart.
        "--busdev-num": (programmer.select == "address" or (programmer.select == "serial" and not board.serial))
        and usb_address(board),
    }
    words = [word for option, value in options.items() if value for word in (option, value)]
    return [*words, "--write-flash" if programmer.flash else "--write-sram", bitstream]


@contextmanager
def physical_board(workspace: Workspace, board: Plugged, bitstream: str, baud: int, mhz: float) -> Iterator[Line]:
    with _alone(workspace, board):
        # Before programming, or the programmer might take another board's cable for this one's.
        _await_port(workspace, board, "is not plugged in")
        _program(workspace, board, bitstream)
        port = _await_port(workspace, board, "did not come back after it was programmed")
        yield Line(port, baud, _REPLY_S, _TRIES, mhz * 1e6)


@contextmanager
def _alone(workspace: Workspace, board: Plugged) -> Iterator[None]:
    """The service's lease knows nothing of a check that has lost its own, nor of another service on this machine."""
    folder = cache_folder() / "boards"
    folder.mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder / f"{digest_of([board.serial or board.uart_serial or board.port or ''])[:16]}.lock")
    while not lock.is_locked:
        with suppress(Timeout):
            lock.acquire(timeout=_POLL_S)
        if not lock.is_locked:
            _pause(workspace, f"Another check on this machine still has the board {board.id}.", workspace.time_limit_s)
    try:
        yield
    finally:
        lock.release()


def _await_port(workspace: Workspace, board: Plugged, otherwise: str) -> str:
    missing = board.port or f"USB serial port with the serial number {board.uart_serial or board.serial}"
    limit_s = time.monotonic() - workspace.started + _RETURN_S
    while not (port := find_port(board)):
        _pause(workspace, f"The board {board.id} {otherwise}: there is no {missing}.", limit_s)
    return port


def _pause(workspace: Workspace, fault: str, limit_s: float) -> None:
    if time.monotonic() - workspace.started > limit_s:
        raise board_fault(fault)
    if workspace.stop.wait(_POLL_S):
        raise StoppedError


def _program(workspace: Workspace, board: Plugged, bitstream: str) -> None:
    limit_s = _PROGRAM_S + (workspace.folder / bitstream).stat().st_size // _BYTES_PER_S
    hurried = replace(workspace, time_limit_s=limit_s, started=time.monotonic())
    workspace.keep("programmer.log")
    try:
        status = hurried.run(loader(), loader_arguments(board, bitstream), "programmer.log")
    except StageError as error:
        raise board_fault(f"The board {board.id} could not be programmed: {error}") from None
    if status:
        said = " ".join(workspace.read("programmer.log").strip().splitlines()[-3:])[:500]
        raise board_fault(f"The board {board.id} could not be programmed. {LOADER} says: {said or 'nothing'}")
