"""Listing boards, and testing one."""

from dataclasses import replace

from fastapi import APIRouter

from ...jobs.api.answers import BoardState, Job, Page
from ...jobs.catalogue.devices import find_device
from ...jobs.spec.sweep import PRIORITIES, expand_job
from ..access.roles import READ, Submitter
from ..browsing.queries import get_job
from ..context import ServiceDep
from ..errors import existing
from ..fleet.board_leases import board_states
from ..paging import PagingDep
from ..submissions import intake
from ..submissions.keys import Key

router = APIRouter(tags=["boards"])

# Small enough for any part, and quick to build.
_SELF_TEST = {"algorithm": "iddmm", "n_bits": 32, "k": 8, "version": 3, "seeds": 1, "search_runs": 1}
_VIRTUAL_DEVICE = "ecp5-25k"


@router.get("/boards", dependencies=[READ])
def list_boards(service: ServiceDep, paging: PagingDep) -> Page[BoardState]:
    """Each worker's boards, with the job that holds each, or the fault for which it is set aside."""
    with service.database.read() as session:
        return paging.of(board_states(session, service.settings))


@router.post("/boards/{board_id}/test", status_code=202)
def test_board(service: ServiceDep, caller: Submitter, board_id: str, key: Key = None) -> Job:
    """Queues a small job that is known to be right, on this very board. Passing brings back one that is set aside."""
    with service.database.read() as session:
        states = {state.id: state for state in board_states(session, service.settings)}
    board = existing(states.get(board_id), f"board {board_id}")
    where = {"device": find_device(board.device or _VIRTUAL_DEVICE).name, "board": board.name}
    plan = expand_job(_SELF_TEST | where | {"auxiliary": True, "priority": PRIORITIES[-1]})
    submission = intake.prepare(service, plan, caller.name)
    submission.jobs[0].tested_board = board.id
    return get_job(service, intake.submit(service, replace(submission, limited=False), as_sweep=False, key=key))
