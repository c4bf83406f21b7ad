"""A trusted design's own test command, in place of the harness's exam."""

import os
import re
import stat
from pathlib import Path

from ....jobs.catalogue.boards import COMMAND_CANNOT_RUN
from ....jobs.designs.design import FOLDER
from ....jobs.stages.check import BoardOrder
from ...runtime.workspace import StageError, Tool, Workspace, error_lines
from .harness import IDENTITY
from .link import Line, board_fault

_LOG = "board-test.log"
# EX_TEMPFAIL of sysexits.h.
_BOARD_AT_FAULT = 75
# What a shell exits with if a program is not executable, or is not there.
_NO_PROGRAM = (126, 127)
# The most of a test's output that is searched for the cause of its failure, from the end, and of each line.
_SEARCHED_LINES, _SEARCHED_COLUMNS = 200, 500

# Python exits with 1 whatever stopped it, so its last line has to tell. A test may print these and then go on.
_PYTHON_CANNOT_RUN = re.compile(
    r"(ModuleNotFound|Import|Syntax|Indentation|Tab|Name|FileNotFound|Permission)Error: "
    r"|AttributeError: module "
    r"|\S+: (No module named|can't open file) "
)
_PORT_FAILS = re.compile(r"[\w.]*SerialException: ")
# These count wherever they stand: of sh and bash, Perl, Tcl, pytest and unittest.
_LACKS_SOMETHING = re.compile(
    r"\S+: (line )?\d+: (\S+: (command )?not found$|[Ss]yntax error)"
    r"|Can't locate \S+ in @INC|Execution of \S+ aborted due to compilation errors"
    r"|can't find package |couldn't execute "
    r"|E +(ModuleNotFound|Import)Error: |ImportError: Failed to import test module"
)


def run_own_test(workspace: Workspace, order: BoardOrder, line: Line, virtual: bool) -> None:
    design = order.design
    assert design and design.board_test
    if not design.trusted:
        raise StageError("source", "A `board_test` is run only for a design from a repository that the operator lists.")
    program, *arguments = design.board_test.command
    path = program
    # Files travel without their modes.
    if (own := os.path.normpath(program)) in design.files:
        (script := workspace.folder / FOLDER / own).chmod(stat.S_IRWXU)
        path = str(script)
    environment = {
        "MONTBENCH_PORT": line.port,
        "MONTBENCH_BOARD": order.board.name,
        "MONTBENCH_VIRTUAL": str(int(virtual)),
        IDENTITY: order.bitstream.identity,
    }
    workspace.keep(_LOG)
    try:
        status = workspace.run(Tool(program, (path,), environment), arguments, _LOG, inside=FOLDER)
    except StageError as error:
        if error.failure.kind != "infrastructure":
            raise
        raise _cannot_run(str(error), **error.failure.details) from None
    if status:
        raise _failure(status, workspace.read(_LOG), line)


def _failure(status: int, log: str, line: Line) -> StageError:
    """Only a test that ran can show the design wrong."""
    said = error_lines(log) or "It printed nothing."
    lines = [text[:_SEARCHED_COLUMNS] for text in log.strip().splitlines()[-_SEARCHED_LINES:]]
    last = lines[-1] if lines else ""
    if status == _BOARD_AT_FAULT or not Path(line.port).exists() or _PORT_FAILS.match(last):
        return board_fault(f"The design's own test could not use the board: {said}")
    if not last.startswith("AssertionError"):
        if _PYTHON_CANNOT_RUN.match(last):
            return _cannot_run(last)
        if cause := next(filter(_LACKS_SOMETHING.match, lines), None):
            return _cannot_run(cause)
    if status in _NO_PROGRAM:
        return _cannot_run(said)
    return StageError("wrong_result", f"The design's own test failed, with status {status}: {said}")


def _cannot_run(cause: str, **details: object) -> StageError:
    """It would fail on any board of this worker, so it must not have this one set aside."""
    message = f"The design's own test cannot run on this worker: {cause}"
    return StageError("infrastructure", message, **details, **{COMMAND_CANNOT_RUN: True})
