"""A small algebra on measured points, in which the claims are written."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import pairwise
from math import log2
from typing import Any

Place = dict[str, Any]


@dataclass(frozen=True)
class Figure:
    """One metric of one result."""

    at: Place
    metric: str
    value: float
    job: str


@dataclass(frozen=True)
class Point:
    # The algorithm, n_bits, k, version and parameters, as far as they still apply.
    at: Place
    value: float
    # What its value is worked out from; and, where that includes a number which was not measured, words for that.
    figures: tuple[Figure, ...]
    beside: str = ""


class Points(list[Point]):
    def where(self, test: Callable[[Place], object] = lambda _: True, /, **wanted: Any) -> "Points":
        return Points(point for point in self if _lies_at(point, wanted) and test(point.at))

    def over(self, number: Callable[[Place], float], words: str) -> "Points":
        """Each point over a number that was not measured. `words` have a place for it."""
        return Points(Point(p.at, p.value / number(p.at), p.figures, words.format(number(p.at))) for p in self)

    def per(self, others: "Points") -> "Points":
        """Each point over that of another metric at the same place."""
        return _finite(_over(point, other, {}) for point in self for other in others if other.at == point.at)

    def ratio(self, name: str, top: Any, bottom: Any) -> "Points":
        """The ratio of each two points that differ only in this coordinate."""
        pairs = ({point.at[name]: point for point in series} for series in self._series([name]))
        return _finite(_over(pair[top], pair[bottom], {name: None}) for pair in pairs if top in pair and bottom in pair)

    def steps(self, axis: str, per_doubling: bool = False) -> "Points":
        """Each point over the one before it."""
        found = Points()
        for before, after in (pair for series in self._series([axis]) for pair in pairwise(series)):
            step = _over(after, before, {axis: f"{before.at[axis]} to {after.at[axis]}"})
            doublings = log2(after.at[axis] / before.at[axis]) if per_doubling else 1
            found.append(Point(step.at, step.value ** (1 / doublings), step.figures))
        return _finite(found)

    def span(self, axis: str, at_least: float = 4) -> "Points":
        """The last point over the first, where the axis grows by this factor."""
        return _finite(_over(series[-1], series[0], _range(axis, series)) for series in self._wide(axis, at_least))

    def spread(self, axis: str, at_least: float = 4) -> "Points":
        """The highest point over the lowest, where the axis grows by this factor."""
        return _finite(
            _over(max(reversed(series), key=_value), min(series, key=_value), _range(axis, series))
            for series in self._wide(axis, at_least)
        )

    def against(self, pick: Callable[..., Point], rivals: int = 1, **winner: Any) -> "Points":
        """The winner over the `min` or `max` of those that differ from it only in these coordinates."""
        found = Points()
        for series in self._series(winner):
            own, others = [p for p in series if _lies_at(p, winner)], [p for p in series if not _lies_at(p, winner)]
            varied = all(len({point.at[name] for point in series}) > 1 for name in winner)
            if own and varied and len(others) >= rivals:
                rival = pick(others, key=_value)
                found.append(_over(own[0], rival, dict.fromkeys(winner)))
        return _finite(found)

    def _series(self, varying: Iterable[str]) -> list[list[Point]]:
        names = list(varying)
        series: dict[str, list[Point]] = defaultdict(list)
        for point in self:
            series[repr(sorted(item for item in point.at.items() if item[0] not in names))].append(point)
        return [sorted(points, key=lambda point: [point.at[name] for name in names]) for points in series.values()]

    def _wide(self, axis: str, factor: float) -> list[list[Point]]:
        return [series for series in self._series([axis]) if series[-1].at[axis] >= factor * series[0].at[axis]]


def _finite(points: Iterable[Point]) -> Points:
    """Leaves out the ratios over zero."""
    return Points(point for point in points if point.value < float("inf"))


def _lies_at(point: Point, wanted: Place) -> bool:
    return all(point.at.get(name) == value for name, value in wanted.items())


def _value(point: Point) -> float:
    return point.value


def _range(axis: str, series: list[Point]) -> Place:
    return {axis: f"{series[0].at[axis]} to {series[-1].at[axis]}"}


def _over(top: Point, bottom: Point, changes: Place) -> Point:
    at = {name: value for name, value in (top.at | changes).items() if value is not None}
    return Point(at, top.value / bottom.value if bottom.value else float("inf"), (*top.figures, *bottom.figures))
