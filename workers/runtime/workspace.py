"""The fresh folder in which a stage runs its tools: under the guard, within limits, and with a live log."""

import codecs
import os
import re
import shlex
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Any

from ...jobs.stages.outcomes import Failure, FailureKind
from . import confinement, guard, reach
from .confinement import Reach

# A tool sees only these, so that neither a worker's token nor a stray setting reaches it.
_INHERITED = ("PATH", "HOME", "LD_LIBRARY_PATH", "SYSTEMROOT", "USERPROFILE", "LOCALAPPDATA", "SDKROOT")
_POLL_S = 0.25
# Wasmtime's own stack, and the one in the module's memory, which wraps around below address 0.
_OUT_OF_STACK = re.compile(r"call stack exhausted|memory fault at wasm address 0xfff[0-9a-f]{5} ")


class StageError(Exception):
    """A stage ended without figures."""

    def __init__(self, kind: FailureKind, message: str, **details: Any) -> None:
        super().__init__(message)
        self.failure = Failure(kind=kind, message=message, details=details)


class LicenceBusyError(Exception):
    """Every licence of the tool is in use. The stage will be tried again, and this does not count as a fault."""


class StoppedError(Exception):
    """The stage was told to stop, and its tool has been killed."""


@dataclass(frozen=True)
class Tool:
    """A program, be it native or WebAssembly. `name` is what a person would type to run it."""

    name: str
    command: tuple[str, ...]
    environment: Mapping[str, str] = field(default_factory=dict)
    # What it needs beside its folder and its installation. None for one that is contained in another way.
    reach: Reach | None = Reach()  # noqa: RUF009


@dataclass
class Workspace:
    folder: Path
    time_limit_s: float = float("inf")
    memory_mb: int = 0
    disk_mb: int = 0
    # Anybody may have uploaded the design, so native tools are confined.
    untrusted: bool = False
    stop: threading.Event = field(default_factory=threading.Event)
    log: Callable[[str], None] = lambda _: None
    # The `id` of the attached board that the task holds.
    board: str | None = None
    commands: list[str] = field(default_factory=list)
    kept: list[str] = field(default_factory=list)
    products: list[str] = field(default_factory=list)
    started: float = field(default_factory=time.monotonic)

    def write(self, files: Mapping[str, str | bytes]) -> None:
        for name in files:
            self.own_file(name)
        write_files(self.folder, files)

    def read(self, name: str) -> str:
        path = self.own_file(name)
        # Parsed, a netlist takes several times its size, and this process is under no guard.
        if self.memory_mb and (size_mb := path.stat().st_size / 2**20) > self.memory_mb / 4:
            message = (
                f"{name} has {size_mb:.0f} MB, too much for the {self.memory_mb} MB that the worker allows one task."
            )
            raise StageError("infrastructure", message, memory_mb=self.memory_mb)
        return path.read_text(encoding="utf-8", errors="replace")

    def own_file(self, name: str) -> Path:
        """The path of a file that a tool has left. A confined tool must not get us to follow a link for it."""
        path = self.folder / name
        if self.untrusted and not path.resolve().is_relative_to(self.folder.resolve()):
            raise StageError("tool", f"{name} is a link that leads out of the task's folder.")
        # Opening a pipe would wait for ever.
        if self.untrusted and path.exists() and not (path.is_file() or path.is_dir()):
            raise StageError("tool", f"{name} is not a plain file.")
        return path

    @property
    def confines(self) -> bool:
        return self.untrusted and not confinement.why_not()

    def keep(self, *names: str) -> None:
        """Marks files as artifacts. Those that exist when the stage ends are stored, also after a failure."""
        self.kept += [name for name in names if name not in self.kept]

    def hand_on(self, *names: str) -> None:
        """Marks files, which must lie in the folder itself, as artifacts that the later stages take."""
        self.keep(*names)
        self.products += [name for name in names if name not in self.products]

    def run(self, tool: Tool, arguments: Sequence[str], output: str, inside: str = ".", data: str | None = None) -> int:
        """Runs a tool, `inside` a subfolder if given, with its console in the file `output`, and returns its status.

        For a tool that prints its product, `data` names a file that gets its standard output and none of its warnings.
        """
        self.commands.append(shlex.join([tool.name, *arguments]))
        self.log(f"$ {self.commands[-1]}\n")
        with self.own_file(data).open("wb") if data else nullcontext() as product:
            status = self._run_guarded(tool, arguments, self.own_file(output), self.folder / inside, product)
        if status == guard.NOT_STARTED:
            raise StageError("infrastructure", f"{tool.name} could not be started: {self.read(output).strip()}")
        if status == guard.OUT_OF_MEMORY:
            message = f"{tool.name} needed more than the {self.memory_mb} MB that the worker allows one task."
            raise StageError("infrastructure", message, memory_mb=self.memory_mb)
        if status == guard.OUT_OF_DISK:
            message = f"{tool.name} wrote more than the {self.disk_mb} MB of disk that the worker allows one task."
            raise StageError("infrastructure", message, disk_mb=self.disk_mb)
        if status == guard.KILLED or status < 0:
            raise StageError("infrastructure", f"{tool.name} was ended by a signal, perhaps for lack of memory.")
        if status and "No space left on device" in self.read(output):
            raise StageError("infrastructure", f"{tool.name} stopped because the worker's disk is full.")
        return status

    def check_running(self, what: str) -> None:
        """Raises if the stage has been told to stop, or is out of time."""
        if self.stop.is_set():
            raise StoppedError
        if time.monotonic() - self.started > self.time_limit_s:
            raise StageError("timeout", f"{what} did not finish within {self.time_limit_s:g} s.")

    def _run_guarded(
        self, tool: Tool, arguments: Sequence[str], output: Path, folder: Path, product: IO[bytes] | None
    ) -> int:
        environment = {name: os.environ[name] for name in _INHERITED if name in os.environ}
        environment |= {"LC_ALL": "C", "TMPDIR": str(self.folder), **tool.environment}
        program = tool.command
        if tool.reach is not None and self.confines:
            program = confinement.command(reach.in_folder(self.folder, program[0], tool.reach), program, self.folder)
        limits = (str(self.memory_mb), str(self.disk_mb), str(self.folder.absolute()))
        command = [sys.executable, "-P", "-S", guard.__file__, *limits, *program, *arguments]
        decoder = codecs.getincrementaldecoder("utf-8")(errors="replace")
        # The guard has its own session, or a Ctrl-C would reach the tool first and look like a crash. Leaving this
        # block closes the guard's pipe and waits for it.
        with (
            output.open("wb") as sink,
            output.open("rb") as tail,
            subprocess.Popen(
                command,
                cwd=folder,
                env=environment,
                stdin=subprocess.PIPE,
                stdout=product or sink,
                stderr=sink,
                start_new_session=True,
            ) as process,
        ):
            # With a time-out, `process.wait` would poll, and so notice the end up to 50 ms late.
            waiter = threading.Thread(target=process.wait, daemon=True)
            waiter.start()
            while True:
                waiter.join(_POLL_S)
                status = process.returncode
                if text := decoder.decode(tail.read()):
                    self.log(text)
                if status is not None:
                    return status
                self.check_running(tool.name)


def write_files(folder: Path, files: Mapping[str, str | bytes]) -> None:
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)


@contextmanager
def fresh_workspace(parent: Path | None = None, **settings: Any) -> Iterator[Workspace]:
    with TemporaryDirectory(prefix="montbench-", dir=parent, ignore_cleanup_errors=True) as folder:
        yield Workspace(Path(folder), **settings)


def answer_of(tool: Tool, arguments: Sequence[str], time_limit_s: float = 120) -> str:
    """What a tool prints when it is asked something, such as its version."""
    with fresh_workspace(time_limit_s=time_limit_s) as workspace:
        workspace.run(tool, arguments, "answer.log")
        return workspace.read("answer.log")


def error_lines(log: str) -> str:
    """The lines of a tool's log that name an error, or else its last ones."""
    if _OUT_OF_STACK.search(log[-2000:]):
        return (
            "The WebAssembly build ran out of stack. This happens with very deep logic, such as a 1024-bit adder. "
            "Split that path with registers, or use a native build of the tool (see docs/commands.md)."
        )
    lines = [line.strip() for line in log.splitlines() if line.strip()]
    errors = [line for line in lines if "ERROR" in line or "error:" in line]
    return " ".join(dict.fromkeys(errors[:3] or lines[-3:]))[:1000]
