"""Runs the bitstream on a board, and checks its results."""

from typing import Literal

from pydantic import Field

from ...hdl.description import Contract
from ..catalogue.boards import VIRTUAL, Board
from ..catalogue.devices import Device
from ..designs.design import Design
from .base import Fields, Order, Role, Stage
from .build import BUILD, Bitstream
from .outcomes import Check, Count, Figures
from .routes import BOARD_HOST, Route
from .simulate import SIMULATE, Simulation
from .state import JobState, Task


class BoardOrder(Order):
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


class BoardCheck(Figures):
    stage: Literal["check"] = "check"
    vectors: Count | None = Field(description="Products checked; null for a design's own test command.")
    cycles: Count | None = Field(description="The longest product, by the counter on the chip.")
    ran: str = Field(description="`bitstream`, or `netlist` on a virtual board that could not run that.")
    note: str | None = None


class CheckOnBoard(Stage):
    name, position, role = "check", 90, Role.CONFIRMS
    order, figures = BoardOrder, BoardCheck
    runner, level = BOARD_HOST, "board"

    def applies(self, job: JobState) -> bool:
        return job.spec.board is not None

    def fields(self, job: JobState, task: Task) -> Fields:
        design = job.spec.design
        return {
            "files": job.products_of(BUILD.name) | (job.in_folder if design and design.board_test else {}),
            "board": job.board_kind,
            "bitstream": job.figures_of(BUILD.name),
            "simulation": job.figures_of(SIMULATE.name) or None,
            "vectors": job.vectors,
        }

    def route(self, job: JobState) -> Route:
        return Route(toolchain=BOARD_HOST, board=job.board_demand)

    def is_cached(self, job: JobState) -> bool:
        return False

    def checks(self, job: JobState, task: Task) -> list[Check]:
        verdict = {"level": self.level, "passed": bool(task.figures), "virtual": job.spec.board == VIRTUAL}
        place = {"board": task.board_key, "clock_mhz": job.figures_of(BUILD.name)["clock_mhz"]}
        return [Check.model_validate(verdict | place | (task.figures or {}))]


STAGE = CHECK = CheckOnBoard()
