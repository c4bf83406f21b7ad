"""Simulates the netlist that is placed, since synthesis can turn right RTL into a wrong circuit."""

from typing import Literal

from pydantic import Field

from ...hdl.description import Contract
from ..basics.caveats import Caveat
from ..catalogue.devices import find_device
from ..designs.top import CORE_TOP, Top
from .base import Fields, Order, Role, Stage
from .elaborate import ADAPTER, ELABORATE, elaborated_top
from .outcomes import Count, Figures
from .simulate import SIMULATE
from .state import JobState, Task
from .synthesise import NETLIST, SYNTHESISE

NETLIST_SIMULATOR = "netlist"


class NetlistOrder(Order):
    """`files` has the netlist that is placed, and for a user's multiplier its adapter."""

    stage: Literal["resimulate"] = "resimulate"
    family: str
    top: Top = CORE_TOP
    contract: Contract
    modulus: str | None
    sample_cycles: tuple[int, ...] = Field(description="For each product to check, the clocks that the RTL took.")


class NetlistCheck(Figures):
    stage: Literal["resimulate"] = "resimulate"
    vectors: Count = Field(ge=1, description="Products that the netlist got right, each in the clocks of the RTL.")


class Resimulate(Stage):
    name, position, role = "resimulate", 40, Role.OPTIONAL
    order, figures = NetlistOrder, NetlistCheck
    runner, level = NETLIST_SIMULATOR, "netlist"

    def applies(self, job: JobState) -> bool:
        # Method 1 did not check the netlist.
        return job.spec.capabilities.places and job.contract is not None and job.method > 1

    def fields(self, job: JobState, task: Task) -> Fields:
        handed_on = job.products_of(SYNTHESISE.name) | job.products_of(ELABORATE.name)
        return {
            "files": {name: digest for name, digest in handed_on.items() if name in (NETLIST, ADAPTER)},
            "family": find_device(job.spec.device).family,
            "top": elaborated_top(job),
            "sample_cycles": job.figures_of(SIMULATE.name).get("sample_cycles", ()),
        }

    def failure_caveat(self, message: str) -> Caveat:
        text = f"The RTL is verified, but the netlist that was placed is not: {message}"
        return Caveat(kind="netlist_unchecked", message=text)


STAGE = Resimulate()
