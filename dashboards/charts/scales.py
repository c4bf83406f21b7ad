"""The range and the ticks of an axis of figures."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ...jobs.metrics.registry import METRICS, REAL_METRICS

# Figures that differ by more than this factor get a logarithmic axis.
_WIDE = 20


@dataclass(frozen=True)
class Scale:
    low: float
    high: float
    logarithmic: bool = True
    whole: bool = False

    @classmethod
    def around(cls, values: Sequence[float]) -> "Scale":
        """A logarithmic scale with a margin."""
        margin = max(1.25, (max(values) / min(values)) ** 0.1)
        return cls(min(values) / margin, max(values) * margin)

    @classmethod
    def of(cls, metric: str, values: Sequence[float]) -> "Scale":
        """From 0, unless the values span too much for that."""
        if min(values) > 0 and max(values) > _WIDE * min(values):
            return cls.around(values)
        top = max(values) or 1
        # Points at 0 stand clear of the axis.
        low = -0.06 * top if min(values) < 0.03 * top else 0
        return cls(low, 1.1 * top, False, metric in METRICS and metric not in REAL_METRICS)

    def share(self, value: float) -> float:
        """How far along the axis a value lies, from 0 to 1."""
        if self.logarithmic:
            return math.log(value / self.low, self.high / self.low)
        return (value - self.low) / (self.high - self.low)

    def encoding(self, field: str, title: str) -> dict[str, Any]:
        scale: dict[str, Any] = {"domain": [self.low, self.high], "nice": False}
        axis: dict[str, Any] = {"format": "~r", "labelOverlap": True, "labelSeparation": 4, "labelFlush": True}
        if self.logarithmic:
            scale["type"], axis["values"] = "log", round_numbers(self.low, self.high, 8)
        elif self.whole and self.high < 6:
            scale["zero"], axis["values"] = False, list(range(math.ceil(self.high)))
        else:
            scale["zero"], axis["tickCount"] = False, 5
        return {"field": field, "type": "quantitative", "title": title, "scale": scale, "axis": axis}


def round_numbers(low: float, high: float, most: int) -> list[float]:
    decades = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    found: list[float] = []
    for digits in ((1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8), (1, 1.5, 2, 3, 5, 7), (1, 2, 5), (1, 3), (1,)):
        numbers = (float(f"{digit}e{decade}") for decade in decades for digit in digits)
        found = [number for number in numbers if low < number < high]
        if len(found) <= most:
            break
    return found
