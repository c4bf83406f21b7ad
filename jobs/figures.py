"""What each stage measures. These raw counts are what is stored; `metrics` derives the rest."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field

from .devices import Resources

# Raised whenever a script, parser or counting rule of ours changes the figures. It is part of every cache key.
METHOD = 1

FailureKind = Literal["wrong_result", "does_not_fit", "source", "timeout", "licence", "tool", "infrastructure"]
Count = Annotated[int, Field(ge=0, lt=2**53)]
Megahertz = Annotated[float, Field(gt=0, lt=1e6, allow_inf_nan=False)]


class Failure(BaseModel):
    kind: str = Field(
        description="`wrong_result`, `does_not_fit`, `source`, `timeout`, `licence`, `tool` or `infrastructure`."
    )
    message: str
    details: dict[str, str | int | dict[str, int]] = Field(
        default={},
        description="`wrong_result`: `p`, `x`, `y`, `expected` and `got`, in hex. `does_not_fit`: `needs` and `has`.",
    )


class Simulation(BaseModel):
    stage: Literal["simulate"] = "simulate"
    vectors: Count
    cycles: Count = Field(ge=1)
    fewest_cycles: Count
    interval: Count = Field(ge=1)
    load_cycles: Count
    unload_cycles: Count


class Synthesis(BaseModel):
    stage: Literal["synthesise"] = "synthesise"
    cells: Resources


class PathStep(BaseModel):
    kind: str = Field(description="`clock-to-output`, `logic`, `routing` or `setup`.")
    delay_ns: float = Field(allow_inf_nan=False)
    name: str = Field(description="The cell, or for routing the net.")


class Placement(BaseModel):
    stage: Literal["place"] = "place"
    luts: Count
    ffs: Count
    slices: Count
    dsps: Count
    brams: Count
    fmax_mhz: Megahertz | None
    fmax_note: str | None = Field(default=None, description="Why fmax is null, or what capped it.")
    critical_path: list[PathStep] = []


Figures = Annotated[Simulation | Synthesis | Placement, Field(discriminator="stage")]
