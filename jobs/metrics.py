"""The figures of a job, derived from the raw counts of its stages. `docs/measurement.md` defines each."""

from collections.abc import Sequence
from statistics import median
from typing import Any

from pydantic import BaseModel, ConfigDict, Field

from .devices import Device
from .figures import Placement, Simulation

Number = int | float

_COUNTS = ("luts", "ffs", "slices", "dsps", "brams")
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


def derive(simulation: Simulation, placements: Sequence[Placement], device: Device, n_bits: int) -> Metrics:
    """From the median of each count and of fmax over the placements."""
    counts = {name: _whole(median(getattr(placement, name) for placement in placements)) for name in _COUNTS}
    sec = _whole(counts["slices"] + device.w_dsp * counts["dsps"] + device.w_bram * counts["brams"])
    cycles = simulation.model_dump(include={"cycles", "interval", "load_cycles", "unload_cycles"})
    timed = [placement.fmax_mhz for placement in placements if placement.fmax_mhz]
    if len(timed) < len(placements):
        return Metrics.model_validate({**counts, **cycles, "sec": sec})
    fmax_mhz = median(timed)
    latency_us = simulation.cycles / fmax_mhz
    timing = {
        "fmax_mhz": fmax_mhz,
        "latency_us": latency_us,
        "throughput_mbps": n_bits * fmax_mhz / simulation.interval,
        "atp": sec * latency_us / 1000,
    }
    return Metrics.model_validate({**counts, **cycles, "sec": sec, **{n: float(f"{v:.6g}") for n, v in timing.items()}})


def unknown_timing(placements: Sequence[Placement]) -> dict[str, str]:
    untimed = next((placement for placement in placements if placement.fmax_mhz is None), None)
    return dict.fromkeys(_NEED_FMAX, untimed.fmax_note or "The tool gave no fmax.") if untimed else {}


def ranges(seeds: Sequence[Metrics]) -> dict[str, tuple[Number, Number]]:
    """The lowest and highest of each figure that placement moves."""
    columns = {name: [getattr(seed, name) for seed in seeds] for name in ("slices", "sec", *_NEED_FMAX)}
    return {name: (min(column), max(column)) for name, column in columns.items() if None not in column}


def _whole(value: Number) -> Number:
    return int(value) if value == int(value) else value
