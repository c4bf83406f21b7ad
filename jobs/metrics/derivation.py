"""The figures of a job, derived from the raw counts of its stages. `docs/measurement.md` defines each."""

from collections.abc import Callable, Sequence
from operator import mul, truediv
from statistics import median
from typing import Any

from pydantic import BaseModel, ConfigDict, Field

from ..catalogue.devices import Device
from ..stages.figures import COUNTS, Placement, Simulation, Synthesis

Number = int | float

# What a ranking or a search may go by.
OBJECTIVES = (
    "atp",
    "latency_us",
    "sec",
    "slices",
    "luts",
    "ffs",
    "dsps",
    "brams",
    "cycles",
    "fmax_mhz",
    "throughput_mbps",
)
MORE_IS_BETTER = ("fmax_mhz", "throughput_mbps")

_CYCLES = ("cycles", "interval", "load_cycles", "unload_cycles")
_NEED_FMAX = ("fmax_mhz", "latency_us", "throughput_mbps", "atp")
_EXAMPLE: dict[str, Any] = {
    **{
        "luts": 300,
        "ffs": 190,
        "slices": 240,
        "dsps": 3,
        "brams": 4,
        "fmax_mhz": 76.25,
        "cycles": 305,
        "interval": 306,
    },
    **{
        "load_cycles": 34,
        "unload_cycles": 19,
        "latency_us": 4.0,
        "throughput_mbps": 63.7908,
        "sec": 2186,
        "atp": 8.744,
    },
}


class Metrics(BaseModel):
    """Each is null where it is unknown, and the job's `unknown` then says why."""

    model_config = ConfigDict(json_schema_extra={"examples": [_EXAMPLE]})

    luts: Number | None = None
    ffs: Number | None = None
    slices: Number | None = None
    dsps: Number | None = None
    brams: Number | None = None
    fmax_mhz: float | None = None
    cycles: int | None = None
    interval: int | None = None
    load_cycles: int | None = Field(default=None, description="To write X and Y.")
    unload_cycles: int | None = Field(default=None, description="From done to the last word of the result.")
    latency_us: float | None = None
    throughput_mbps: float | None = Field(default=None, description="Excluding I/O.")
    sec: Number | None = Field(default=None, description="Slice-equivalent cost.")
    atp: float | None = Field(default=None, description="Area-time product: `sec` times the latency in milliseconds.")


def derive(
    simulation: Simulation | str, placements: Sequence[Placement], device: Device | None, n_bits: int | None
) -> tuple[Metrics, dict[str, str]]:
    """From the medians over the placements, with the reason for each null. A text says why there is no simulation."""
    known: dict[str, Any] = {}
    unknown: dict[str, str] = {}
    for name in (*COUNTS, "fmax_mhz"):
        if lacking := next((placement for placement in placements if getattr(placement, name) is None), None):
            reason = lacking.fmax_note if name == "fmax_mhz" else lacking.unknown.get(name)
            unknown[name] = reason or "The tool does not report it."
        else:
            known[name] = _whole(median(getattr(placement, name) for placement in placements))
    if isinstance(simulation, str):
        unknown |= dict.fromkeys(_CYCLES, simulation)
    else:
        known, unknown = known | _counted(simulation), unknown | _uncounted(simulation)

    def compute(name: str, formula: Callable[..., Number], *inputs: str) -> None:
        if reason := next((unknown[needed] for needed in inputs if needed in unknown), None):
            unknown[name] = reason
        else:
            known[name] = formula(*(known[needed] for needed in inputs))

    if unweighted := unweighted_reason(placements):
        unknown["sec"] = unweighted
    elif device:
        weights = (1, device.w_dsp, device.w_bram)
        compute("sec", lambda *counts: _whole(sum(map(mul, weights, counts))), "slices", "dsps", "brams")
    else:
        unknown["sec"] = "The part's family has no slice-equivalent weights."
    compute("latency_us", truediv, "cycles", "fmax_mhz")
    compute("throughput_mbps", lambda interval, mhz: n_bits * mhz / interval, "interval", "fmax_mhz")
    compute("atp", lambda latency_us, sec: sec * latency_us / 1000, "latency_us", "sec")
    rounded = {name: float(f"{known[name]:.6g}") for name in _NEED_FMAX if name in known}
    return Metrics.model_validate(known | rounded), unknown


def unweighted_reason(placements: Sequence[Placement]) -> str | None:
    """Why there is no `sec`, if the design uses blocks that have no weight: it would look smaller than it is."""
    blocks = {name: count for placement in placements for name, count in placement.unweighted.items()}
    if not blocks:
        return None
    listed = ", ".join(f"{count} {name}" for name, count in sorted(blocks.items()))
    return f"The design also uses blocks that have no weight in slices ({listed}), so it has no SEC and no ATP."


def cycles_alone(simulation: Simulation | None, reason: str) -> tuple[Metrics, dict[str, str]]:
    """For a job that has no placement: whatever simulation counted, and this reason for the rest."""
    known = Metrics.model_validate(_counted(simulation) if simulation else {})
    unknown = {name: reason for name, value in known if value is None}
    return known, unknown | (_uncounted(simulation) if simulation else {})


def _counted(simulation: Simulation) -> dict[str, int]:
    return simulation.model_dump(include=set(_CYCLES), exclude=set(_uncounted(simulation)))


def _uncounted(simulation: Simulation) -> dict[str, str]:
    """The reason for each count of clocks that simulation could not find."""
    return {"interval": simulation.interval_unknown} if simulation.interval_unknown else {}


def estimate(synthesis: Synthesis) -> Placement:
    """The counts of a synthesis that nothing will place."""
    unknown = {"slices": "Slices are known only after placement, and Yosys does not place."} | synthesis.unknown
    counts = synthesis.cells.model_dump() | dict.fromkeys(unknown)
    note = "Yosys does not place and route, so nothing was timed."
    untimed = {"fmax_mhz": None, "fmax_note": note}
    return Placement.model_validate(counts | untimed | {"unknown": unknown, "unweighted": synthesis.unweighted})


def ranges(seeds: Sequence[Metrics]) -> dict[str, tuple[Number, Number]]:
    """The lowest and highest of each figure that placement moves."""
    columns = {name: [getattr(seed, name) for seed in seeds] for name in ("slices", "sec", *_NEED_FMAX)}
    return {name: (min(column), max(column)) for name, column in columns.items() if None not in column}


def _whole(value: Number) -> Number:
    return int(value) if value == int(value) else value
