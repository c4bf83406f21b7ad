"""Maps the design to the part's cells, once for all its seeds."""

from typing import Literal

from pydantic import Field

from ..basics.blocks import optional
from ..basics.caveats import Caveat
from ..catalogue.devices import Device, Resources
from ..catalogue.toolchains import DEFAULT_STRATEGY
from ..designs.top import CORE_TOP, Top
from .base import Fields, Order, Role, Stage
from .elaborate import ELABORATED, elaborated_top, on_common_ports
from .outcomes import Figures, Unweighted
from .state import JobState, Task

# It is one flat module, the timing wrapper. The core's ports are the wires `INSTANCE.port` there, and every cell that
# is not the core's starts with the prefix.
NETLIST = "netlist.json"
WRAPPER, INSTANCE, CELL_PREFIX = "mb_timing", "u_core", "wrapper_"


class SynthesisOrder(Order):
    stage: Literal["synthesise"] = "synthesise"
    device: Device
    hard_multipliers: bool = Field(description="Whether DSPs are allowed.")
    top: Top = CORE_TOP
    strategy: str = DEFAULT_STRATEGY
    area_by_module: bool = False
    modules_only_s: int | None = optional(None, "Only the area by module is wanted, and within so many seconds.")


class Synthesis(Figures):
    stage: Literal["synthesise"] = "synthesise"
    cells: Resources
    unknown: dict[str, str] = Field(default={}, description="Counts in `cells` that are no estimate, with the reason.")
    modules: dict[str, Resources] = Field(default={}, description="From a second synthesis, which keeps the hierarchy.")
    unweighted: Unweighted = {}
    caveats: list[Caveat] = []


class Synthesise(Stage):
    name, position, role = "synthesise", 30, Role.MEASURES
    starts_early = True
    order, figures = SynthesisOrder, Synthesis

    def applies(self, job: JobState) -> bool:
        return not job.spec.capabilities.implements

    def fields(self, job: JobState, task: Task) -> Fields:
        files = {ELABORATED: on_common_ports(job)[ELABORATED]} if job.spec.design else job.sources
        # That is left to the stage `itemise`, whatever the spec says.
        return {"files": files, "top": elaborated_top(job), "area_by_module": False}

    def products(self, job: JobState) -> tuple[str, ...]:
        return (NETLIST,) if job.spec.capabilities.places else ()


STAGE = SYNTHESISE = Synthesise()
