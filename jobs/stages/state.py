"""A job as its stages see it: what was submitted, and what its tasks have left so far."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from ..basics.digests import json_digest
from ..catalogue.boards import VIRTUAL
from ..designs.design import FOLDER
from ..spec.job import JobSpec
from .routes import BoardDemand

QUEUED, RUNNING, SUCCEEDED, FAILED, CANCELLED = STATUSES = ("queued", "running", "succeeded", "failed", "cancelled")
UNFINISHED = (QUEUED, RUNNING)

Document = dict[str, Any]
# Digests by path.
Files = dict[str, str]


class Task(Protocol):
    """One share of one stage."""

    stage: str
    seed: int
    period_ns: float | None
    status: str
    finished_at: float | None
    seconds: float | None
    identity: Document | None
    figures: Document | None
    failure: Document | None
    products: Files | None
    board_key: str | None
    # The task that has the log and the artifacts: this one, or the one whose outcome it took from the cache.
    origin_id: int


@dataclass(frozen=True)
class JobState:
    spec: JobSpec
    status: str
    failure_kind: str | None
    method: int
    sources: Files
    contract: Document | None
    vectors: int
    branch: str | None
    imported: bool
    board_kind: Document | None
    tested_board: str | None
    # Those of its present round.
    tasks: Sequence[Task]

    def tasks_of(self, *stages: str) -> list[Task]:
        return [task for task in self.tasks if task.stage in stages]

    def task_of(self, stage: str) -> Task | None:
        return next(iter(self.tasks_of(stage)), None)

    def figures_of(self, stage: str) -> Document:
        task = self.task_of(stage)
        return task.figures if task and task.figures else {}

    def products_of(self, stage: str) -> Files:
        task = self.task_of(stage)
        return task.products if task and task.products else {}

    @property
    def in_folder(self) -> Files:
        """The sources, where a stage finds a design's own files."""
        return {f"{FOLDER}/{path}": digest for path, digest in self.sources.items()}

    @property
    def board_demand(self) -> BoardDemand:
        assert self.spec.board
        if self.spec.board == VIRTUAL:
            return BoardDemand(name=VIRTUAL, only=self.tested_board)
        kind = self.board_kind
        name, digest = (kind["name"], json_digest(kind)) if kind else (self.spec.board, None)
        return BoardDemand(name=name, device=self.spec.device, digest=digest, only=self.tested_board)
