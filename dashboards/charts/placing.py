"""Finds room in a chart for its labels, in pixels from the plot's upper left corner."""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from statistics import fmean
from typing import NamedTuple

# The least width, and the height, of a plot on a phone, in a column, and across a page. A chart is laid out for each.
SIZES = ((264, 235), (330, 235), (680, 360))
# Labels have a font whose widths are known, whatever the page has.
FONT, FONT_PX = "Liberation Sans, Arial, Helvetica, sans-serif", 11

_CELL_PX, _LINE_PX = 4, 13
_NARROW, _WIDE = frozenset("fijlrtI.,:;'!|()[]/- "), frozenset("mwMW@%…")


class Spot(NamedTuple):
    """Where a label starts or ends, from its point."""

    dx: float
    dy: float
    align: str = "left"


AROUND = (
    *(Spot(9, 0), Spot(7, -11), Spot(7, 11), Spot(0, -14, "center"), Spot(0, 15, "center")),
    *(Spot(-9, 0, "right"), Spot(-7, -11, "right"), Spot(-7, 11, "right")),
)


def text_width(text: str, font_px: float = FONT_PX) -> float:
    """About what `FONT` needs in bold."""

    def ems(letter: str) -> float:
        if letter in _NARROW:
            return 0.35
        if letter in _WIDE or ord(letter) > 0x2E7F:
            return 1
        return 0.75 if letter.isupper() else 0.6

    return font_px * sum(map(ems, text))


def shortened(text: str, letters: int) -> str:
    """Without its middle if it is too long, since both ends of a name tell it from others."""
    return text if len(text) <= letters else f"{text[: letters // 2]}…{text[1 - letters // 2 :]}"


def wrapped(text: str, width: float, font_px: float) -> list[str]:
    """Lines of at most this width. Only a word that is longer than a line is broken."""
    lines = [""]
    for word in text.split():
        if text_width(joined := f"{lines[-1]} {word}".lstrip(), font_px) <= width:
            lines[-1] = joined
            continue
        lines.append("")
        for letter in word:
            if text_width(lines[-1] + letter, font_px) > width:
                lines.append("")
            lines[-1] += letter
    return [line for line in lines if line]


def stacked(heights: Sequence[float]) -> list[float]:
    """Labels that want these heights, in rising order, moved as little as it takes to keep them apart."""
    runs: list[list[float]] = []
    for index, height in enumerate(heights):
        runs.append([height - index * _LINE_PX])
        while len(runs) > 1 and fmean(runs[-2]) > fmean(runs[-1]):
            runs[-2:] = [runs[-2] + runs[-1]]
    return [start + index * _LINE_PX for index, start in enumerate(fmean(run) for run in runs for _ in run)]


class Plot:
    """Remembers what is covered. A label never covers a point or a label, and covers a line only if it must."""

    def __init__(self, width: int, height: int) -> None:
        self.width, self.height = width, height
        self._solid: set[tuple[float, float]] = set()
        self._crossed: set[tuple[float, float]] = set()

    def add_point(self, x: float, y: float) -> None:
        self._solid.update(_cells(x - 4, x + 4, y - 3, y + 3))

    def add_line(self, start: tuple[float, float], end: tuple[float, float]) -> None:
        steps = max(1, round(math.dist(start, end) / _CELL_PX))
        (x, y), dx, dy = start, (end[0] - start[0]) / steps, (end[1] - start[1]) / steps
        self._crossed.update([((x + dx * step) // _CELL_PX, (y + dy * step) // _CELL_PX) for step in range(steps + 1)])

    def add_label(self, text: str, x: float, y: float, spots: Iterable[Spot] = AROUND) -> Spot | None:
        """Takes the first of the spots that is free, if any is."""
        length, free = text_width(text), []
        for spot in spots:
            left, middle = x + spot.dx - length * {"left": 0, "center": 0.5, "right": 1}[spot.align], y + spot.dy
            if left < 0 or left + length > self.width or not 4 <= middle <= self.height - 5:
                continue
            cells = set(_cells(left - 1, left + length + 2, middle - 4.4, middle + 4.4))
            if cells.isdisjoint(self._solid):
                free.append((spot, cells))
                if cells.isdisjoint(self._crossed):
                    break
        if not free:
            return None
        spot, cells = min(free, key=lambda one: len(one[1] & self._crossed))
        self._solid |= cells
        return spot


def _cells(left: float, right: float, top: float, bottom: float) -> Iterator[tuple[int, int]]:
    columns = range(int(left // _CELL_PX), int(right // _CELL_PX) + 1)
    return product(columns, range(int(top // _CELL_PX), int(bottom // _CELL_PX) + 1))
