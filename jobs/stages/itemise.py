"""Finds the area of each instance, by a second synthesis that keeps the hierarchy.

It is apart from `synthesise`, so that jobs with and without it share that stage, and no placement waits for it.
"""

import math

from ..basics.caveats import Caveat
from .base import Fields, Role, Stage
from .routes import Route
from .state import JobState, Task
from .synthesise import SYNTHESISE, Synthesis, SynthesisOrder


class Itemise(Stage):
    name, position, role = "itemise", 40, Role.OPTIONAL
    # Every worker of protocol 1 can run these. One that does not know `modules_only_s` also makes the netlist again.
    order, figures = SynthesisOrder, Synthesis

    def applies(self, job: JobState) -> bool:
        """It is left out unless somebody is changing the RTL, or asks."""
        spec = job.spec
        return spec.capabilities.places and not job.imported and bool(spec.area_by_module or spec.design or job.branch)

    def fields(self, job: JobState, task: Task) -> Fields:
        (synthesis,) = job.tasks_of(SYNTHESISE.name)
        # In whole minutes, since it is part of the cache key.
        minutes = 2 + math.ceil(4 * (synthesis.seconds or 1) / 60)
        return SYNTHESISE.fields(job, task) | {"area_by_module": True, "modules_only_s": 60 * minutes}

    def route(self, job: JobState) -> Route:
        """Areas from another build of the tools would not belong to this netlist."""
        (synthesis,) = job.tasks_of(SYNTHESISE.name)
        return super().route(job).but(identity=synthesis.identity and synthesis.identity["digest"])

    def caveats(self, job: JobState) -> list[Caveat]:
        """No figure depends on it."""
        return []


STAGE = ITEMISE = Itemise()
