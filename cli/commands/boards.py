"""`montbench boards`."""

import os
import time
from pathlib import Path
from typing import Annotated, Any

import typer

from ...client import Client, UnavailableError
from ...jobs.api.answers import NO_WORKER, BoardState, Job
from ...jobs.basics.problems import invalid, not_one_of
from ...jobs.catalogue.boards import boards as catalogue
from ...jobs.catalogue.devices import find_device
from ...jobs.stages.state import SUCCEEDED, UNFINISHED
from ...workers.stages.board.attached import SETTING, Attached, read_attached
from ...workers.stages.board.survey import unlisted
from ...workers.stages.board.usb import find_port
from .. import exits
from ..options import Format, FormatOption, Server
from ..output import note, print_rows
from ..wiring import Session, connected

_POLL_S = 0.5


def boards(
    ids: Annotated[list[str] | None, typer.Argument(metavar="[BOARD]...", help="Only these, by id or kind.")] = None,
    test: Annotated[bool, typer.Option("--test", help="Test them. One that was set aside and passes is back.")] = False,
    kinds: Annotated[bool, typer.Option("--kinds", help="List the kinds of board that need no file.")] = False,
    file: Annotated[
        Path | None, typer.Option("--boards", metavar="FILE", help=f"The attached boards; by default {SETTING}.")
    ] = None,
    server: Server = None,
    format: FormatOption = Format.TABLE,
) -> None:
    """List boards with their state, find those that are plugged in here, and test them."""
    if kinds:
        if test or ids:
            raise invalid("--kinds", "--test" if test else " ".join(ids or []), "does not go with it")
        return _print_kinds(format)
    attached = read_attached(file)
    if file:
        # For the embedded worker.
        os.environ[SETTING] = str(file)
    with connected(server, workers=1) as session:
        states = _chosen(session.client.boards(), ids)
        if test:
            return _test(session, states if ids else _worth_testing(states), format)
        own = session.worker.info.name if session.worker else None
    rows = [state.model_dump() | _port(state, own, attached) for state in states]
    print_rows([*BoardState.model_fields, *(["port"] if own else [])], rows, format)
    if found := unlisted(attached):
        note(f"Plugged in here, and not in the file that {SETTING} names (--kinds lists the kinds):")
        note("\n".join(["boards:", *(f"  {line}" for line in found)]))
    elif not server and not attached.physical:
        note("No physical board was found on this machine's USB ports.")
    return None


def _print_kinds(format: Format) -> None:
    rows = [
        {"board": board.name, "device": board.device, "toolchain": find_device(board.device).toolchains[0]}
        | {"oscillator_mhz": board.clock.mhz, "programs": "flash" if board.programmer.flash else "SRAM"}
        for board in catalogue().values()
    ]
    print_rows(list(rows[0]), rows, format)


def _chosen(states: list[BoardState], ids: list[str] | None) -> list[BoardState]:
    def names(state: BoardState) -> tuple[str, ...]:
        return state.id, state.id.removeprefix(f"{state.worker}:"), state.name

    for wanted in ids or []:
        if not any(wanted in names(state) for state in states):
            raise not_one_of("BOARD", wanted, [state.id for state in states], "is not a board of any worker")
    return [state for state in states if not ids or set(ids) & set(names(state))]


def _worth_testing(states: list[BoardState]) -> list[BoardState]:
    """The boards to test. Virtual ones are all alike, so one counts only if set aside, or if there is no other."""
    online = [state for state in states if state.status != "offline"]
    if not online:
        raise UnavailableError(f"{NO_WORKER} a board.")
    return [state for state in online if not state.virtual or state.status == "set_aside"] or online[:1]


def _port(state: BoardState, own: str | None, attached: Attached) -> dict[str, str | None]:
    if own is None:
        return {}
    board = next((board for board in attached.physical if state.id == f"{own}:{board.id}"), None)
    return {"port": board and (find_port(board) or "not plugged in")}


def _test(session: Session, states: list[BoardState], format: Format) -> None:
    session.start_worker(note)
    jobs = {state.id: session.client.test_board(state.id) for state in states}
    try:
        rows = [_verdict(session.client, board_id, job) for board_id, job in jobs.items()]
    finally:
        for job in jobs.values():
            if session.client.job(job.id).status in UNFINISHED:
                session.client.cancel_job(job.id)
    print_rows(list(rows[0]), rows, format)
    if not all(row["passed"] for row in rows):
        raise typer.Exit(exits.FAILED)


def _verdict(client: Client, board_id: str, job: Job) -> dict[str, Any]:
    note(f"Testing {board_id} with job {job.id}.")
    # It is not worth waiting for a board whose worker has gone, or for a tool that nobody has.
    while job.status in UNFINISHED and not (job.waiting or "").lower().startswith(("no worker", NO_WORKER.lower())):
        time.sleep(_POLL_S)
        job = client.job(job.id)
    check = next((check for check in job.checks if check.level == "board"), None)
    detail = job.failure.message if job.failure else job.waiting or (check.note if check else job.status)
    facts = {name: getattr(check, name, None) for name in ("vectors", "clock_mhz", "ran")}
    return {"id": board_id, "passed": job.status == SUCCEEDED, **facts, "job": job.id, "detail": detail}
