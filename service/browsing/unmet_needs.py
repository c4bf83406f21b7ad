"""Warns of the parts and boards that a sweep will wait for, since no online worker has them."""

from collections.abc import Iterator, Sequence

from sqlalchemy import select
from sqlalchemy.orm import Session

from ...jobs.api.protocol import WorkerInfo
from ...jobs.basics.problems import Problem
from ...jobs.catalogue.devices import known_device
from ...jobs.stages.routes import BOARD_HOST, BoardDemand, Route
from ..context import Service
from ..database.tables import JobRow
from ..fleet.registry import online_workers
from ..queue.routing import why_unserved

# The part, the toolchain and the board of an unfinished job.
Need = tuple[str, str, str | None]

_MOST = 20


def needs_of(session: Session, sweep_id: str) -> list[Need]:
    unfinished = (JobRow.sweep_id == sweep_id, JobRow.finished_at.is_(None), ~JobRow.imported)
    found = session.execute(select(JobRow.device, JobRow.toolchain, JobRow.board).where(*unfinished).distinct())
    return [(device, toolchain, board) for device, toolchain, board in found]


def fleet_warnings(session: Session, service: Service, needs: Sequence[Need]) -> list[Problem]:
    """One for each part and each board that no online worker has. The jobs are queued all the same."""
    if not needs:
        return []
    if not (workers := online_workers(session, service.settings)):
        return [Problem(field="sweep", message="sweep: No worker is online, so its jobs wait until one is.")]
    found = {problem.message: problem for need in set(needs) for problem in _unmet(need, workers)}
    return [found[message] for message in sorted(found)][:_MOST]


def _unmet(need: Need, workers: Sequence[WorkerInfo]) -> Iterator[Problem]:
    name, toolchain, board = need
    device = known_device(name)
    if device and (reason := why_unserved(Route(toolchain=toolchain, family=device.family, device=name), workers)):
        message = f"device: Jobs for {name} wait until a worker can build them. {reason}"
        yield Problem(field="device", value=name, message=message)
    demand = BoardDemand(name=board, device=name) if board else None
    if demand and (reason := why_unserved(Route(toolchain=BOARD_HOST, board=demand), workers)):
        message = f"board: {reason} Jobs are measured, and then wait until one has."
        yield Problem(field="board", value=board, message=message)
