"""Runs a virtual board for as long as a check needs it."""

import os
import sys
import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from .....jobs.stages.check import BoardOrder
from ....runtime.confinement import Reach
from ....runtime.tools import compiler
from ....runtime.workspace import StageError, StoppedError, Tool, Workspace, error_lines
from ...resimulate.circuit import INTERPRETER
from ..link import Line, board_fault
from .netlist import from_bitstream, from_netlist, why_not_bitstream

_SOURCES = (Path(__file__).with_name("chip.cc"), INTERPRETER)
_PORT = "port"
# Generous, since the simulation shares the machine with other tasks.
_REPLY_S, _TRIES, _SLOWEST_HZ = 0.5, 8, 200
_POLL_S = 0.02


def check_possible() -> None:
    if os.name != "posix":
        raise board_fault("A virtual board needs a pseudo-terminal, which this system does not have.")
    compiler()


@contextmanager
def virtual_board(workspace: Workspace, order: BoardOrder, baud: int) -> Iterator[tuple[Line, str, str]]:
    """The line to a board that runs the order's build, what it runs of that, and a remark for the result."""
    reason = why_not_bitstream(order)
    remark = f"The virtual board ran the netlist, and not the bitstream: {reason}." if reason else ""
    workspace.log(remark and remark + "\n")
    workspace.write({"circuit.txt": (from_netlist if reason else from_bitstream)(workspace, order)})
    compile_chip(workspace)
    with powered(workspace, baud) as line:
        yield line, "netlist" if reason else "bitstream", remark


def compile_chip(workspace: Workspace) -> None:
    workspace.write({path.name: path.read_text(encoding="utf-8") for path in _SOURCES})
    if workspace.run(compiler(), ["-std=c++17", "-w", "-O2", "chip.cc", "-o", "chip"], "compile.log"):
        raise StageError("tool", f"The virtual board does not compile: {error_lines(workspace.read('compile.log'))}")


@contextmanager
def powered(workspace: Workspace, baud: int) -> Iterator[Line]:
    """Runs `chip` on `circuit.txt`, under the guard like any tool, so that it cannot outlive the worker."""
    port = workspace.folder / _PORT
    port.unlink(missing_ok=True)
    beside = replace(workspace, stop=threading.Event(), time_limit_s=float("inf"))
    tool = Tool("./chip", (str(workspace.folder / "chip"),), reach=Reach(writable=("/dev/ptmx", "/dev/pts")))
    with ThreadPoolExecutor(1) as pool:
        chip = pool.submit(beside.run, tool, ["circuit.txt", _PORT, str(baud)], "chip-console.log")
        try:
            while not port.is_symlink():
                if wait([chip], _POLL_S).done:
                    chip.result()
                    raise board_fault(f"The virtual board did not start: {workspace.read('chip-console.log').strip()}")
                if workspace.stop.is_set():
                    raise StoppedError
            # Other systems' pseudo-terminals refuse high rates. At 300 baud the board keeps to the one it was given.
            yield Line(str(port), baud if sys.platform == "linux" else 300, _REPLY_S, _TRIES, _SLOWEST_HZ)
        finally:
            beside.stop.set()
