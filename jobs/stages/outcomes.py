"""What a task can end with: figures or a failure, and the verdict on the circuit that follows from them."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field

# Raised whenever a script, parser or counting rule of ours changes the figures. It is part of every cache key.
METHOD = 2

FailureKind = Literal["wrong_result", "does_not_fit", "source", "timeout", "licence", "tool", "infrastructure"]
Count = Annotated[int, Field(ge=0, lt=2**53)]
Megahertz = Annotated[float, Field(gt=0, lt=1e6, allow_inf_nan=False)]
Unweighted = Annotated[
    dict[str, Count], Field(description="Blocks that store or compute, and that `sec` has no weight for, by name.")
]


class Figures(BaseModel):
    """What a stage measures. These raw counts are what is stored, and the metrics are derived from them."""


class Failure(BaseModel):
    kind: str = Field(
        description="`wrong_result`, `does_not_fit`, `source`, `timeout`, `licence`, `tool` or `infrastructure`."
    )
    message: str
    details: dict[str, str | int | dict[str, int | float]] = Field(
        default={},
        description="`wrong_result`: `p`, `x`, `y`, `expected` and `got`, in hex. `does_not_fit`: `needs` and `has`.",
    )


def _of_a_board(description: str) -> Any:
    return Field(default=None, description=f"Only for a board. {description}", exclude_if=lambda value: value is None)


class Check(BaseModel):
    level: str = Field(description="`rtl`, `netlist`, `proof`, `exhaustive`, `constant_time` or `board`.")
    passed: bool
    vectors: int | None = None
    virtual: bool | None = _of_a_board("Whether the board was simulated.")
    board: str | None = _of_a_board("Its `id` in `/boards`.")
    ran: str | None = _of_a_board("`bitstream`, or `netlist` on some virtual boards.")
    clock_mhz: float | None = _of_a_board("The core's clock.")
    cycles: int | None = _of_a_board("By the counter on the chip.")
    note: str | None = _of_a_board("What else the check has to say.")
