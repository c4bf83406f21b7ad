"""Which boards suit which work. These are pure functions."""

from dataclasses import dataclass

from ...jobs.api.protocol import WorkerInfo
from ...jobs.basics.digests import json_digest
from ...jobs.catalogue.boards import ANY, VIRTUAL, Board
from ...jobs.stages.routes import BoardDemand


@dataclass(frozen=True)
class Candidate:
    key: str
    # None for a virtual board.
    kind: Board | None


def attached(worker: WorkerInfo) -> list[Candidate]:
    """A worker's boards. Their keys outlast a restart, so that a bad board is still set aside afterwards."""
    return [Candidate(f"{worker.name}:{board.id}", board.board) for board in worker.boards]


def suitable(demand: BoardDemand, worker: WorkerInfo) -> list[Candidate]:
    return [board for board in attached(worker) if demand.only in (None, board.key) and _suits(demand, board.kind)]


def _suits(demand: BoardDemand, kind: Board | None) -> bool:
    if kind is None or demand.name == VIRTUAL:
        return kind is None and demand.name == VIRTUAL
    described_alike = demand.digest in (None, json_digest(kind.model_dump(mode="json")))
    return demand.name in (ANY, kind.name) and kind.device == demand.device and described_alike
