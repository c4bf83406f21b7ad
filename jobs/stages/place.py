"""Places and routes the netlist, once for each seed."""

from typing import Literal

from pydantic import Field

from ..basics.names import RelativePath
from ..catalogue.devices import Device
from ..catalogue.toolchains import DEFAULT_STRATEGY
from ..designs.design import FOLDER
from ..designs.top import CORE_TOP, Top
from .base import Fields, Order, Share
from .elaborate import elaborated_top
from .placements import RunStage
from .state import JobState, Task
from .synthesise import SYNTHESISE


class PlacementOrder(Order):
    stage: Literal["place"] = "place"
    device: Device
    seed: int
    target_mhz: float | None
    top: Top = CORE_TOP
    strategy: str = DEFAULT_STRATEGY
    constraints: tuple[RelativePath, ...] = Field(default=(), description="Those of `files` that are constraints.")


class Place(RunStage):
    name, position = "place", 40
    starts_early = True
    order = PlacementOrder

    def applies(self, job: JobState) -> bool:
        return job.spec.capabilities.places

    def fields(self, job: JobState, task: Task) -> Fields:
        design = job.spec.design
        constraints = {f"{FOLDER}/{path}": job.sources[path] for path in (design.constraints if design else ())}
        files = job.products_of(SYNTHESISE.name) | constraints
        return {"files": files, "top": elaborated_top(job), "seed": task.seed, "constraints": list(constraints)}

    def shares(self, job: JobState) -> list[Share]:
        return [] if job.tasks_of(self.name) else [Share(seed) for seed in job.spec.seed_numbers]


STAGE = PLACE = Place()
