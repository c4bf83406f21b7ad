"""Derives a job's metrics from what its stages measured."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ..catalogue.devices import Device
from .metric import Metric, Number
from .registry import METRICS, REAL_METRICS, SEEDED_METRICS, Metrics


@dataclass(frozen=True)
class Unknown:
    reason: str


# Measured metrics by name, and the other inputs of the formulas.
Readings = Mapping[str, Number | Unknown]

_NOT_MEASURED = Unknown("No stage of this job measures it.")


def derive(
    once: Readings, seeds: Sequence[Readings] = (), absent: Unknown = _NOT_MEASURED
) -> tuple[Metrics, dict[str, str]]:
    """The metrics, and the reason for each that is null.

    `once` is what holds for the whole job, and `seeds` has each placement's own. What none of them has is `absent`.
    """
    values = dict(once)
    for name, metric in METRICS.items():
        if metric.formula:
            inputs = [values.get(needed, absent) for needed in metric.inputs]
            values[name] = _first_unknown(inputs) or metric.formula(*inputs)
        elif name not in values:
            values[name] = _aggregated(metric, [seed.get(name, absent) for seed in seeds] or [absent])
    metrics = {name: values[name] for name in METRICS}
    known = {name: _rounded(name, value) for name, value in metrics.items() if not isinstance(value, Unknown)}
    unknown = {name: value.reason for name, value in metrics.items() if isinstance(value, Unknown)}
    return Metrics.model_validate(known), unknown


def weights_of(device: Device | None) -> Readings:
    """What a DSP and a block RAM count for in `sec`."""
    if device is None:
        return dict.fromkeys(("w_dsp", "w_bram"), Unknown("The part's family has no slice-equivalent weights."))
    return {"w_dsp": device.w_dsp, "w_bram": device.w_bram}


def ranges(seeds: Sequence[Metrics]) -> dict[str, tuple[Number, Number]]:
    """The lowest and highest of each figure that placement moves."""
    columns = {name: [getattr(seed, name) for seed in seeds] for name in SEEDED_METRICS}
    return {name: (min(column), max(column)) for name, column in columns.items() if column and None not in column}


def whole_if_possible(value: Number) -> Number:
    return int(value) if value == int(value) else value


def _first_unknown(values: Sequence[Number | Unknown]) -> Unknown | None:
    return next((value for value in values if isinstance(value, Unknown)), None)


def _aggregated(metric: Metric, values: Sequence[Number | Unknown]) -> Number | Unknown:
    return _first_unknown(values) or metric.aggregate([value for value in values if not isinstance(value, Unknown)])


def _rounded(name: str, value: Number) -> Number:
    return float(f"{value:.6g}") if name in REAL_METRICS else whole_if_possible(value)
