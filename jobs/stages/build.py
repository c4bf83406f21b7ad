"""Makes a bitstream for a board."""

from typing import Literal

from pydantic import Field

from ...hdl.description import Contract, Value
from ..basics.names import Identifier
from ..catalogue.boards import VIRTUAL, Board
from ..catalogue.devices import Device
from ..catalogue.toolchains import DEFAULT_STRATEGY
from ..designs.design import Design
from ..designs.top import CORE_TOP, Top
from .base import Fields, Order, Role, Stage
from .elaborate import on_common_ports, own_top, why_untimed
from .outcomes import Figures, Megahertz
from .placements import counted_runs, fmax_of
from .routes import Route
from .state import JobState, Task


class BitstreamOrder(Order):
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


class Bitstream(Figures):
    stage: Literal["build"] = "build"
    identity: str = Field(description="What the harness answers when it is asked for its build, in hex.")
    clock_mhz: Megahertz = Field(description="The clock of the core on the board.")
    note: str | None = Field(default=None, description="For the check to pass on.")


class Build(Stage):
    name, position, role = "build", 80, Role.CONFIRMS
    order, figures = BitstreamOrder, Bitstream

    def applies(self, job: JobState) -> bool:
        return job.spec.board is not None

    def fields(self, job: JobState, task: Task) -> Fields:
        spec = job.spec
        needs_originals = spec.design and (spec.design.board_test or spec.capabilities.implements)
        routed = [mhz for run in counted_runs(job) if (mhz := fmax_of(run))]
        return {
            "files": on_common_ports(job) | (job.in_folder if needs_originals else {}),
            "params": spec.design.project_params | spec.params if spec.design else {},
            "top": own_top(job),
            "board": job.board_kind,
            "virtual": spec.board == VIRTUAL,
            "routed_mhz": None if spec.target_mhz or why_untimed(job) else min(routed, default=None),
        }

    def route(self, job: JobState) -> Route:
        spec = job.spec
        reads_vhdl = spec.design and spec.design.board_test and spec.has_vhdl and not spec.capabilities.implements
        programs = ("ghdl",) if reads_vhdl else ()
        board = None if job.board_kind else job.board_demand
        return super().route(job).but(toolchain=spec.capabilities.bitstreams, programs=programs, board=board)

    def is_cached(self, job: JobState) -> bool:
        # It has no key until it is known which board it is for.
        return job.board_kind is not None


STAGE = BUILD = Build()
