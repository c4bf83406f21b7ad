"""The checks that a job's circuit has passed or failed: of its RTL, on a board, and of its netlist."""

from ...jobs.api.answers import Check
from ...jobs.basics.caveats import Caveat
from ...jobs.catalogue.boards import VIRTUAL
from ..database.tables import JobRow, TaskRow
from ..queue.stages import NETLIST_STAGE


def checks_of(row: JobRow) -> list[Check]:
    """The netlist's check is last, so that the others keep the places that they had in release 0.1.0."""
    return [*_simulated(row, "simulate", "rtl"), *_on_board(row), *_simulated(row, NETLIST_STAGE, "netlist")]


def netlist_caveats(row: JobRow) -> list[Caveat]:
    """Says why the netlist could not be simulated, if it could not. The job keeps its figures then."""
    task = row.task_of(NETLIST_STAGE)
    if task is None or task.failure is None or _gave_verdict(task):
        return []
    message = f"The RTL is verified, but the netlist that was placed is not: {task.failure['message']}"
    return [Caveat(kind="netlist_unchecked", message=message)]


def _gave_verdict(task: TaskRow) -> bool:
    """A fault of a tool or of a board is no verdict on the circuit, so it gives no check."""
    return bool(task.figures) or (task.failure is not None and task.failure["kind"] == "wrong_result")


def _simulated(row: JobRow, stage: str, level: str) -> list[Check]:
    task = row.task_of(stage)
    if task is None or not _gave_verdict(task):
        return []
    if task.figures:
        return [Check(level=level, passed=True, vectors=task.figures["vectors"])]
    return [Check(level=level, passed=False, vectors=row.vectors if level == "rtl" else None)]


def _on_board(row: JobRow) -> list[Check]:
    task, build = row.task_of("check"), row.task_of("build")
    if task is None or not _gave_verdict(task):
        return []
    assert build and build.figures
    where = {"virtual": row.board == VIRTUAL, "board": task.board_key, "clock_mhz": build.figures["clock_mhz"]}
    return [Check.model_validate({"level": "board", "passed": bool(task.figures)} | where | (task.figures or {}))]
