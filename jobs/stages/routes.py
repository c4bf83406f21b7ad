"""What a task demands of the worker that takes it."""

from functools import cached_property

from pydantic import BaseModel

from ..basics.digests import json_digest
from ..catalogue.boards import ANY, VIRTUAL

# The runner of a worker that has boards.
BOARD_HOST = "board"


class BoardDemand(BaseModel, frozen=True):
    # A kind of board, `any` physical one that carries the device, or `virtual`.
    name: str
    device: str | None = None
    # Of the description that the bitstream was built from. A board that is described otherwise may have other pins.
    digest: str | None = None
    # A self-test runs on this board alone, even if it is set aside.
    only: str | None = None
    # Boards on which this check has met a fault.
    tried: tuple[str, ...] = ()

    @property
    def text(self) -> str:
        if self.only:
            return f"the board {self.only}"
        if self.name == VIRTUAL:
            return "a virtual board"
        return f"a board with {self.device}" if self.name == ANY else f"a board {self.name} with {self.device}"


class Route(BaseModel, frozen=True):
    """What a task demands of a worker."""

    toolchain: str
    family: str | None = None
    device: str | None = None
    tools: dict[str, str] = {}
    # Programs that only some builds of the toolchain have.
    programs: tuple[str, ...] = ()
    labels: dict[str, str] = {}
    # For a check, the board to hold. For a build, one that must be online somewhere, to say what to build for.
    board: BoardDemand | None = None
    # The toolchain that made the netlist, which must place every seed too.
    identity: str | None = None
    # A worker with only this much per task has already run out of memory on it.
    above_memory_mb: int = 0
    # The ids of the workers on which it has met a fault. It prefers any other.
    failed_on: tuple[str, ...] = ()

    @property
    def holds_board(self) -> bool:
        return self.toolchain == BOARD_HOST

    @cached_property
    def key(self) -> str:
        return json_digest(self.model_dump())[:32]

    def but(self, **changes: object) -> "Route":
        return Route.model_validate(self.model_dump() | changes)
