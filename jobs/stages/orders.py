"""What each stage is told to do. An order holds all that decides the outcome, so it is also the cache key."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field

from ...hdl.description import Contract, Value
from ..basics.names import Digest, Identifier, RelativePath
from ..catalogue.boards import Board
from ..catalogue.devices import Device
from ..catalogue.toolchains import DEFAULT_STRATEGY
from ..designs.design import Design
from ..designs.interface import Interface
from ..designs.top import CORE_TOP, Top
from .figures import Bitstream, Simulation

# What stages hand on. A user's design is one RTLIL file after elaboration, with its parameters applied, its memories
# filled and its top module renamed. For a multiplier, the adapter puts that module on the common port list.
ELABORATED, ELABORATED_TOP = "design.il", "mb_design"
ADAPTER = "mb_core.v"
NETLIST = "netlist.json"
# The netlist is one flat module, the timing wrapper. The core's ports are the wires `INSTANCE.port` there, and every
# cell that is not the core's starts with the prefix.
WRAPPER, INSTANCE, CELL_PREFIX = "mb_timing", "u_core", "wrapper_"


class _Order(BaseModel):
    files: dict[RelativePath, Digest] = Field(description="What the worker fetches into the stage's folder first.")


class ElaborationOrder(_Order):
    stage: Literal["elaborate"] = "elaborate"
    design: Design
    params: dict[Identifier, Value]
    contract: Contract | None
    for_vendor: bool = Field(description="A vendor tool will read the original sources, with its own primitives.")


class SimulationOrder(_Order):
    stage: Literal["simulate"] = "simulate"
    contract: Contract
    vectors: int
    modulus: str | None
    interface: Interface | None = Field(default=None, description="Of a user's multiplier.")


class SynthesisOrder(_Order):
    stage: Literal["synthesise"] = "synthesise"
    device: Device
    hard_multipliers: bool = Field(description="Whether DSPs are allowed.")
    top: Top = CORE_TOP
    strategy: str = DEFAULT_STRATEGY
    area_by_module: bool = False


class NetlistOrder(_Order):
    """`files` has the netlist that is placed, and for a user's multiplier its adapter."""

    stage: Literal["resimulate"] = "resimulate"
    family: str
    top: Top = CORE_TOP
    contract: Contract
    modulus: str | None
    sample_cycles: tuple[int, ...] = Field(description="For each product to check, the clocks that the RTL took.")


class PlacementOrder(_Order):
    stage: Literal["place"] = "place"
    device: Device
    seed: int
    target_mhz: float | None
    top: Top = CORE_TOP
    strategy: str = DEFAULT_STRATEGY
    constraints: tuple[RelativePath, ...] = Field(default=(), description="Those of `files` that are constraints.")


class ImplementationOrder(_Order):
    """One whole run of a vendor tool."""

    stage: Literal["implement"] = "implement"
    design: Design
    params: dict[Identifier, Value] = {}
    top: Top = CORE_TOP
    device: Device
    hard_multipliers: bool
    seed: int
    period_ns: float = Field(description="Of the clock that ranks, and of those that the design's files leave open.")
    strategy: str = DEFAULT_STRATEGY


class BitstreamOrder(_Order):
    """`files` has a core on the common port list. A vendor tool, and a `board_test`, get a design's own files too."""

    stage: Literal["build"] = "build"
    design: Design | None
    params: dict[Identifier, Value] = {}
    top: Top = CORE_TOP
    contract: Contract | None
    device: Device
    board: Board
    virtual: bool
    strategy: str = DEFAULT_STRATEGY
    target_mhz: float | None
    routed_mhz: float | None = Field(default=None, description="The slowest seed's fmax; null if there is a target.")


class BoardOrder(_Order):
    """`files` has what the build handed on, and for a `board_test` the design's own."""

    stage: Literal["check"] = "check"
    design: Design | None
    contract: Contract | None
    modulus: str | None
    vectors: int
    simulation: Simulation | None
    bitstream: Bitstream
    device: Device
    board: Board


Order = Annotated[
    ElaborationOrder
    | SimulationOrder
    | SynthesisOrder
    | NetlistOrder
    | PlacementOrder
    | ImplementationOrder
    | BitstreamOrder
    | BoardOrder,
    Field(discriminator="stage"),
]
