"""The fastest clock that a point may plausibly reach, judged by the points that have been placed.

It is a Gaussian process on log fmax, in which points are the more alike, the more settings they share.
"""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ...jobs.catalogue.devices import find_device
from ...jobs.spec.job import PARAMS, JobSpec

# Standard deviations of log fmax: of all the points together, and for a change of structure or of any other setting.
_COMMON, _STRUCTURE, _SETTING = 0.5, 0.35, 0.15
# What is a point's own, from the way that its settings work together and from its seed.
_OWN = 0.07
# A number counts as another setting altogether once it is about this many times as large.
_UNLIKE = 2.5
_DEVIATIONS = 2
_STRUCTURAL = ("subject", "version", "fits_one_multiplier")


class ClockModel:
    """Predicts the clocks of the points of one part."""

    def __init__(self, specs: Sequence[JobSpec]) -> None:
        self._typical = math.log(find_device(specs[0].device).typical_mhz)
        settings = [_settings(spec) for spec in specs]
        names = dict.fromkeys(name for point in settings for name in point)
        columns = {name: [point.get(name) for point in settings] for name in names}
        self._axes = [
            (_STRUCTURE if name in _STRUCTURAL else _SETTING, _coordinates(column, name == "version"))
            for name, column in columns.items()
            if len(set(column)) > 1
        ]
        self._count = len(specs)

    def hopes(self, placed: dict[int, float]) -> list[float]:
        """The highest plausible fmax of each point in MHz, from the fmax of those that are placed, by index."""
        known = np.array(list(placed), dtype=int)
        across = np.full((len(known), self._count), _COMMON**2)
        for deviation, places in self._axes:
            across += deviation**2 * np.exp(-0.5 * (places[known, None] - places) ** 2)
        weights = np.linalg.solve(across[:, known] + _OWN**2 * np.eye(len(known)), across)
        mean = self._typical + (np.log(list(placed.values())) - self._typical) @ weights
        prior = _COMMON**2 + _OWN**2 + sum(deviation**2 for deviation, _ in self._axes)
        return np.exp(mean + _DEVIATIONS * np.sqrt(prior - (weights * across).sum(axis=0))).tolist()


def _settings(spec: JobSpec) -> dict[str, object]:
    own = {f"{spec.name}.{PARAMS}{name}": value for name, value in spec.params.items()}
    subject: dict[str, object] = {
        "subject": spec.design.key if spec.design else spec.algorithm,
        f"{spec.name}.k": spec.k,
    }
    # One more bit can put adders behind every product, so close values of k are unlike across that edge.
    block = find_device(spec.device).dsp_bits
    subject["fits_one_multiplier"] = bool(block and spec.k and spec.hard_multipliers and spec.k <= min(block))
    return own | subject | spec.model_dump(include={"version", "strategy", "target_mhz"})


def _coordinates(column: list[object], unordered: bool) -> NDArray[np.float64]:
    """Positive numbers lie on a logarithmic scale, and any other value far from the rest."""

    def place(index: int, value: object) -> float:
        if unordered or isinstance(value, bool) or not isinstance(value, int | float) or value <= 0:
            return -100.0 * (index + 1)
        return math.log(value, _UNLIKE)

    places = {value: place(index, value) for index, value in enumerate(dict.fromkeys(column))}
    return np.array([places[value] for value in column])
