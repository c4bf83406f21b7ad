"""What every stage declares. A module of this package that exports `STAGE` is one."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any, ClassVar

from pydantic import BaseModel, Field

from ..basics.caveats import Caveat
from ..basics.names import Digest, RelativePath
from ..catalogue.devices import find_device
from ..metrics.derivation import Readings
from .outcomes import Check, Figures
from .routes import Route
from .state import JobState, Task

Fields = dict[str, Any]


class Role(Enum):
    """What a stage is to the job's figures. A `wrong_result` of any stage fails the job, and takes them away."""

    # There are no figures until these three have succeeded.
    PREPARES = auto()
    VERIFIES = auto()
    MEASURES = auto()
    # The figures wait for it to end. If it fails, the job still succeeds, with a caveat.
    OPTIONAL = auto()
    # It follows the figures. If it fails, the job fails, and keeps them.
    CONFIRMS = auto()


class Order(BaseModel):
    """What a task is told to do. It holds all that decides the outcome, so it is also the cache key."""

    files: dict[RelativePath, Digest] = Field(description="What the worker fetches into the stage's folder first.")


@dataclass(frozen=True)
class Share:
    """The part of a stage that one task does."""

    seed: int = 0
    step: int = 0
    period_ns: float | None = None


class Stage(ABC):
    name: ClassVar[str]
    # Stages run from the lowest position up, and those with the same one side by side.
    position: ClassVar[int]
    role: ClassVar[Role]
    # It may start while an earlier stage that verifies is still running. If that fails, it is withdrawn from the job.
    starts_early: ClassVar[bool] = False
    # Each has a field `stage`, whose only value tells it from the others.
    order: ClassVar[type[Order]]
    figures: ClassVar[type[Figures]]
    # The name by which a worker offers it. Without one, it is for the job's own toolchain.
    runner: ClassVar[str | None] = None
    # The `level` in the job's `checks`, for a stage that gives a verdict on the circuit.
    level: ClassVar[str | None] = None

    @abstractmethod
    def applies(self, job: JobState) -> bool: ...

    @abstractmethod
    def fields(self, job: JobState, task: Task) -> Fields:
        """The fields of the task's order, beside those that it shares with the job's spec."""

    def order_for(self, job: JobState, task: Task) -> Order:
        spec = job.spec
        known = dict(spec) | {"contract": job.contract, "hard_multipliers": spec.hard_multipliers}
        if "device" in self.order.model_fields:
            known["device"] = find_device(spec.device)
        return self.order.model_validate(known | self.fields(job, task))

    def shares(self, job: JobState) -> list[Share]:
        """The tasks to queue next, once all that it has so far have ended."""
        return [] if job.tasks_of(self.name) else [Share()]

    def route(self, job: JobState) -> Route:
        spec = job.spec
        if self.runner:
            return Route(toolchain=self.runner, labels=spec.labels)
        route = Route(toolchain=spec.toolchain, tools=spec.tools, labels=spec.labels)
        # An imported run may be for a part that the catalogue does not have.
        return route if job.imported else route.but(family=find_device(spec.device).family, device=spec.device)

    def is_cached(self, job: JobState) -> bool:
        return True

    def products(self, job: JobState) -> tuple[str, ...]:
        """The files that it must hand on, since a later stage needs them."""
        return ()

    def readings(self, job: JobState) -> Readings:
        """The metrics that it measures once for the whole job. Asked also of a stage that does not apply."""
        return {}

    def caveats(self, job: JobState) -> list[Caveat]:
        task = job.task_of(self.name)
        if task and task.failure and self.role is Role.OPTIONAL and not gave_verdict(task):
            return [self.failure_caveat(task.failure["message"])]
        return [Caveat.model_validate(caveat) for caveat in job.figures_of(self.name).get("caveats", ())]

    def failure_caveat(self, message: str) -> Caveat:
        """What the figures say of an optional stage that failed."""
        return Caveat(kind="tool_warning", message=f"The stage {self.name} failed: {message}")

    def checks(self, job: JobState, task: Task) -> list[Check]:
        """The verdicts of a task that gave any."""
        assert self.level
        return [Check(level=self.level, passed=bool(task.figures), vectors=(task.figures or {}).get("vectors"))]


def gave_verdict(task: Task) -> bool:
    """Whether it showed the circuit right or wrong. A fault of a tool or of a board does neither."""
    return bool(task.figures) or showed_wrong(task)


def showed_wrong(task: Task) -> bool:
    return task.failure is not None and task.failure["kind"] == "wrong_result"
