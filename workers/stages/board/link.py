"""The host's end of the harness's protocol. It is the same for a physical board and a virtual one."""

import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import serial

from ...runtime.workspace import StageError, Workspace

HELLO, WRITE, RUN = 0x04, 0x08, 0x0C
_DONE, _BUSY, _UNGREETED = range(3)
_WAITED_FOR = {4: "in_ready_o", 5: "ready_o", 6: "done_o", 7: "out_valid_o"}

_END, _ESCAPE = b"\xc0", b"\xdb"
_CRC_BYTES = 4
_LONGEST_FRAME = 8192
_POLL_S = 0.05


@dataclass(frozen=True)
class Line:
    """A serial port, and how long the board behind it may take."""

    port: str
    baud: int
    # The first wait for a reply. Each of the `tries` doubles it.
    reply_s: float
    tries: int
    # The board's clock, as the host's clock sees it at worst.
    slowest_hz: float


class CoreStuckError(Exception):
    """The harness answers, and the core does not. The text names the port that never rose."""


def board_fault(message: str) -> StageError:
    return StageError("infrastructure", message)


def framed(message: bytes) -> bytes:
    """With its CRC, in SLIP (RFC 1055). The first END clears whatever noise came before."""
    body = message + zlib.crc32(message).to_bytes(_CRC_BYTES, "little")
    return _END + body.replace(_ESCAPE, _ESCAPE + b"\xdd").replace(_END, _ESCAPE + b"\xdc") + _END


def unframed(frame: bytes) -> bytes | None:
    """The message between two ENDs, or None if it is damaged."""
    body = frame.replace(_ESCAPE + b"\xdc", _END).replace(_ESCAPE + b"\xdd", _ESCAPE)
    message, crc = body[:-_CRC_BYTES], int.from_bytes(body[-_CRC_BYTES:], "little")
    return message if len(message) >= 2 and zlib.crc32(message) == crc else None


class Link:
    def __init__(self, workspace: Workspace, line: Line, port: serial.Serial) -> None:
        self._workspace, self._line, self._port = workspace, line, port
        self._number = 0
        self._unread = b""
        self._heard = 0
        self.repeats = 0

    def request(self, command: int, payload: bytes, reply_bytes: int, most_clocks: int) -> bytes:
        """Has the harness carry out a command exactly once, whatever the line loses, and returns the payload."""
        self._number = (self._number + 1) % 256
        frame = framed(bytes([self._number, command]) + payload)
        try:
            status, answer = self._exchange(frame, reply_bytes, most_clocks)
        except OSError as error:
            raise board_fault(f"The board vanished from {self._line.port}: {error}.") from None
        if status in _WAITED_FOR:
            raise CoreStuckError(_WAITED_FOR[status])
        if status == _UNGREETED:
            raise board_fault("The board restarted during the check: it lost power or its clock, or was programmed.")
        if status != _DONE or len(answer) != reply_bytes:
            raise board_fault(f"The board's reply makes no sense: status {status}, with {len(answer)} bytes.")
        return answer

    def _exchange(self, frame: bytes, reply_bytes: int, most_clocks: int) -> tuple[int, bytes]:
        line, misses, self._heard = self._line, 0, 0
        wait_s = line.reply_s + 10 * (len(frame) + 2 * reply_bytes) / line.baud
        deadline = time.monotonic() + 2 * most_clocks / line.slowest_hz + wait_s * 2**line.tries
        while misses < line.tries:
            self._port.write(frame)
            misses += 1
            for status, answer in self._replies(wait_s * 2 ** (misses - 1)):
                if status != _BUSY:
                    return status, answer
                misses, self._heard = 0, 0
            if not misses and time.monotonic() > deadline:
                raise board_fault("The board says that it is busy, for longer than any command can take.")
            self.repeats += bool(misses)
        if self._heard:
            raise board_fault(f"The board's replies on {line.port} are garbled, in {line.tries} tries.")
        raise board_fault(f"The board is silent on {line.port}, in {line.tries} tries.")

    def _replies(self, wait_s: float) -> Iterator[tuple[int, bytes]]:
        """Those to the present request. Replies to the repeats of an earlier one may still come."""
        until = time.monotonic() + wait_s
        while time.monotonic() < until:
            self._workspace.check_running("The check")
            data = self._port.read(self._port.in_waiting or 1)
            self._heard += len(data)
            *frames, self._unread = (self._unread[-_LONGEST_FRAME:] + data).split(_END)
            for message in map(unframed, frames):
                if message and message[0] == self._number:
                    yield message[1], message[2:]


@contextmanager
def open_link(workspace: Workspace, line: Line) -> Iterator[Link]:
    try:
        port = serial.Serial(
            line.port, line.baud, timeout=_POLL_S, write_timeout=line.reply_s * 2**line.tries, exclusive=True
        )
    except (OSError, ValueError) as error:
        raise board_fault(f"The board's serial port cannot be opened: {error}.") from None
    with port:
        yield Link(workspace, line, port)
