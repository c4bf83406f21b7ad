"""What each stage measures. These raw counts are what is stored; `metrics` derives the rest."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field

from ..basics.caveats import Caveat
from ..catalogue.devices import Resources
from ..designs.top import Top

# Raised whenever a script, parser or counting rule of ours changes the figures. It is part of every cache key.
METHOD = 2
COUNTS = ("luts", "ffs", "slices", "dsps", "brams")

FailureKind = Literal["wrong_result", "does_not_fit", "source", "timeout", "licence", "tool", "infrastructure"]
Count = Annotated[int, Field(ge=0, lt=2**53)]
# An 18 Kb block counts as half of a 36 Kb one.
Blocks = Count | Annotated[float, Field(ge=0, lt=2**53, multiple_of=0.5)]
Megahertz = Annotated[float, Field(gt=0, lt=1e6, allow_inf_nan=False)]
Nanoseconds = Annotated[float, Field(allow_inf_nan=False)]
Unweighted = Annotated[
    dict[str, Count], Field(description="Blocks that store or compute, and that `sec` has no weight for, by name.")
]


class Failure(BaseModel):
    kind: str = Field(
        description="`wrong_result`, `does_not_fit`, `source`, `timeout`, `licence`, `tool` or `infrastructure`."
    )
    message: str
    details: dict[str, str | int | dict[str, int | float]] = Field(
        default={},
        description="`wrong_result`: `p`, `x`, `y`, `expected` and `got`, in hex. `does_not_fit`: `needs` and `has`.",
    )


class Elaboration(BaseModel):
    stage: Literal["elaborate"] = "elaborate"
    top: Top = Field(description="Under the user's own module name.")
    untimed: str | None = Field(default=None, description="Why no fmax may be given for this design, by any tool.")
    caveats: list[Caveat] = []


class Simulation(BaseModel):
    stage: Literal["simulate"] = "simulate"
    vectors: Count
    cycles: Count = Field(ge=1)
    fewest_cycles: Count
    interval: Count = Field(ge=1)
    interval_unknown: str | None = Field(
        default=None, description="Why the shortest interval is not known. `interval` is then only one that works."
    )
    load_cycles: Count
    unload_cycles: Count
    held_outside: list[str] = Field(default=[], description="What must stay at its ports while a product runs.")
    includes_loading: bool = Field(default=False, description="`cycles` has the clocks in which operands go in.")
    uncounted: int = Field(
        default=0, description="How many clocks more than its cycles a product takes on the ports of its adapter."
    )
    sample_cycles: list[Count] = Field(
        default=[], description="From start to done, for each of the few products that a netlist is checked on."
    )
    caveats: list[Caveat] = []


class Synthesis(BaseModel):
    stage: Literal["synthesise"] = "synthesise"
    cells: Resources
    unknown: dict[str, str] = Field(default={}, description="Counts in `cells` that are no estimate, with the reason.")
    modules: dict[str, Resources] = Field(default={}, description="From a second synthesis, which keeps the hierarchy.")
    unweighted: Unweighted = {}
    caveats: list[Caveat] = []


class NetlistCheck(BaseModel):
    stage: Literal["resimulate"] = "resimulate"
    vectors: Count = Field(ge=1, description="Products that the netlist got right, each in the clocks of the RTL.")


class PathStep(BaseModel):
    kind: str = Field(description="`clock-to-output`, `logic`, `routing` or `setup`.")
    delay_ns: Nanoseconds
    name: str = Field(description="The cell, or for routing the net.")


class ClockTiming(BaseModel):
    """One clock at its worst corner. What the tool does not report is null."""

    name: str
    period_ns: Nanoseconds | None = Field(default=None, description="The constraint.")
    fmax_mhz: Megahertz | None = None
    wns_ns: Nanoseconds | None = None
    tns_ns: Nanoseconds | None = None
    hold_slack_ns: Nanoseconds | None = None


class Placement(BaseModel):
    stage: Literal["place"] = "place"
    luts: Count | None
    ffs: Count | None
    slices: Count | None
    dsps: Count | None
    brams: Blocks | None
    unknown: dict[str, str] = Field(default={}, description="The reason for each count that is null.")
    fmax_mhz: Megahertz | None = Field(description="Of the clock that ranks.")
    fmax_note: str | None = Field(default=None, description="Why fmax is null, or this run's own uncapped figure.")
    other_paths_fail: bool = Field(
        default=False, description="A timed path that does not enter `fmax_mhz` misses its constraint."
    )
    unweighted: Unweighted = {}
    caveats: list[Caveat] = []
    clocks: list[ClockTiming] = []
    critical_path: list[PathStep] = []
    modules: dict[str, Resources] = Field(default={}, description="By instance path, each without its children.")


class Bitstream(BaseModel):
    stage: Literal["build"] = "build"
    identity: str = Field(description="What the harness answers when it is asked for its build, in hex.")
    clock_mhz: Megahertz = Field(description="The clock of the core on the board.")
    note: str | None = Field(default=None, description="For the check to pass on.")


class BoardCheck(BaseModel):
    stage: Literal["check"] = "check"
    vectors: Count | None = Field(description="Products checked; null for a design's own test command.")
    cycles: Count | None = Field(description="The longest product, by the counter on the chip.")
    ran: str = Field(description="`bitstream`, or `netlist` on a virtual board that could not run that.")
    note: str | None = None


Figures = Annotated[
    Elaboration | Simulation | Synthesis | NetlistCheck | Placement | Bitstream | BoardCheck,
    Field(discriminator="stage"),
]
