"""Gives each board to one task at a time, and sets aside those that keep failing.

A running task holds its board, so the board is free again exactly when the task's lease ends.
"""

import logging
from collections.abc import Sequence

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from ...jobs.api.answers import ALL_SET_ASIDE, BoardState
from ...jobs.api.protocol import WorkerInfo
from ...jobs.catalogue.boards import COMMAND_CANNOT_RUN, VIRTUAL
from ...jobs.stages.outcomes import Failure
from ...jobs.stages.routes import BoardDemand
from ...jobs.stages.state import RUNNING
from ..database.connection import serialise
from ..database.tables import BoardRow, JobRow, TaskRow
from ..settings import Settings
from .board_matching import Candidate, attached, suitable
from .registry import listed_workers, online_workers

_log = logging.getLogger(__name__)

FAULTS_IN_A_ROW = 3


def board_for(
    session: Session, settings: Settings, demand: BoardDemand, worker: WorkerInfo, hold: bool
) -> Candidate | None:
    """A board for this demand: to `hold`, a free one of this worker, and else any, to learn what to build for."""
    usable = _usable(session, demand, [worker, *online_workers(session, settings)])
    if not hold:
        return next(iter(usable), None)
    serialise(session, "boards")
    untried = [board for board in usable if board.key not in demand.tried]
    own, busy = suitable(demand, worker), _holders(session)
    return next((board for board in untried or usable if board in own and board.key not in busy), None)


def why_none_usable(session: Session, demand: BoardDemand, workers: Sequence[WorkerInfo]) -> str | None:
    if _usable(session, demand, workers):
        return None
    keys = ", ".join(board.key for worker in workers for board in suitable(demand, worker))
    return f"{ALL_SET_ASIDE} ({keys}). `montbench boards --test` brings one back."


def note_outcome(session: Session, task: TaskRow, failure: Failure | None) -> None:
    """Counts a board's faults. A wrong answer is the design's, unless it is the self-test's, which is right."""
    serialise(session, "boards")
    self_test = task.job.tested_board is not None
    if failure and failure.details.get(COMMAND_CANNOT_RUN):
        return
    if failure is None or not (self_test or failure.kind == "infrastructure"):
        session.execute(delete(BoardRow).where(BoardRow.key == task.board_key))
        return
    row = session.get(BoardRow, task.board_key) or BoardRow(key=task.board_key, faults=0)
    row.faults, row.last_fault = row.faults + 1, failure.message.replace("\0", "")
    row.set_aside = self_test or row.faults >= FAULTS_IN_A_ROW
    session.add(row)
    if row.set_aside:
        _log.warning("board set aside", extra={"board": row.key, "reason": row.last_fault})


def board_states(session: Session, settings: Settings) -> list[BoardState]:
    records = {row.key: row for row in session.scalars(select(BoardRow))}
    holders = _holders(session)
    states: dict[str, BoardState] = {}
    # A worker that restarted is listed twice for a while, and the one that is online counts.
    for worker in sorted(listed_workers(session, settings), key=lambda worker: worker.status != "offline"):
        for board in attached(worker):
            record = records.get(board.key)
            if record and record.set_aside:
                status = "set_aside"
            elif worker.status == "offline":
                status = "offline"
            else:
                status = "busy" if board.key in holders else "free"
            states[board.key] = BoardState(
                id=board.key,
                name=board.kind.name if board.kind else VIRTUAL,
                device=board.kind.device if board.kind else None,
                virtual=board.kind is None,
                worker=worker.name,
                status=status,
                job=holders.get(board.key),
                faults=record.faults if record else 0,
                last_fault=record.last_fault if record else None,
            )
    return sorted(states.values(), key=lambda state: (state.virtual, state.id))


def _usable(session: Session, demand: BoardDemand, workers: Sequence[WorkerInfo]) -> list[Candidate]:
    aside = () if demand.only else set(session.scalars(select(BoardRow.key).where(BoardRow.set_aside)))
    return [board for worker in workers for board in suitable(demand, worker) if board.key not in aside]


def _holders(session: Session) -> dict[str | None, str]:
    held = (TaskRow.due_at.is_not(None), TaskRow.status == RUNNING, TaskRow.board_key.is_not(None))
    return dict(session.execute(select(TaskRow.board_key, JobRow.id).join(TaskRow.job).where(*held)).all())
