"""A metric against a field or a parameter. A line joins results that differ in nothing but the axis."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from ...service.results.tables import ResultRow
from ..labels import title_of
from . import floors
from .axes import value_on, value_text
from .layers import OWN_COLOUR, Chart, Point, frame, label_at, label_layer, layer, marks, points_of, seed_bars
from .placing import AROUND, SIZES, Plot, Spot, shortened, stacked, text_width
from .plane import figure_on
from .scales import Scale
from .series import Look, natural_order

_DASHES = [[1, 0], [6, 3], [2, 2], [9, 3, 2, 3], [1, 4], [12, 4]]
_MOST_LABELS, _LABEL_LETTERS, _TICK_LETTERS = 24, 34, 26
# Points that lie nearer than this stand side by side, at most so far apart.
_NEAR_PX, _LANE_PX = 9, 11
_WIDEST_GUTTER_PX, _FARTHEST_PX = 84, 34
# A place on the axis is measured in lanes. This is the usual distance between two values.
_STEP = 5
_UNJOINED = ("name", "algorithm", "design")


@dataclass(frozen=True)
class _Axis:
    """Where each value stands. Numbers keep their proportions as far as the points beside them leave room."""

    places: dict[str, float]
    length: float
    # The pixels to the right of it, for the labels of the lines.
    gutter: float

    def x(self, point: Point, width: int) -> float:
        lane = (width - self.gutter) / self.length
        return point["x"] * lane + point["lane"] * min(_LANE_PX, lane)

    @property
    def shift(self) -> dict[str, str]:
        return {"expr": f"datum.lane * min({_LANE_PX} * zoom, (width - {self.gutter} * zoom) / {self.length})"}


def along(results: Sequence[tuple[ResultRow, Look]], metric: str, axis: str, subject: str) -> Chart:
    """The chart of results that all have both the metric and a place on the axis."""
    pairs = sorted(results, key=lambda pair: pair[1].order)
    drawn, looks = [row for row, _ in pairs], [look for _, look in pairs]
    points = points_of(drawn, looks, [metric])
    for row, look, point in zip(drawn, looks, points, strict=True):
        at = value_on(row, axis)
        # Primes stand in the order of their sizes, not of their names.
        point["order"] = natural_order(row.n_bits if axis == "modulus" else at), value_text(at)
        point |= figure_on("y", row, metric) | {"at": at, "at_text": value_text(at), "dash": _dash(look)}
    floored = {
        p["at_text"]: row for p, row in zip(points, drawn, strict=True) if metric == "atp" and floors.floor_of(row)
    }
    heights = {at: floors.floor_of(row) or 0 for at, row in floored.items()}
    up = Scale.of(metric, [*(point[end] for point in points for end in ("lowest_y", "highest_y")), *heights.values()])
    lines: dict[int, list[Point]] = defaultdict(list)
    for point in sorted(points, key=lambda point: point["order"]):
        lines[point["line"]].append(point)
    texts = {look.line: shortened(look.label, _LABEL_LETTERS) for look in looks}
    _part_ties(points, up, lines)
    across = _spaced(points, [(line[-1], texts[key]) for key, line in lines.items() if len(line) > 1])
    for point in points:
        point["x"] = across.places[point["at_text"]]
    # The user's own come first where some are hollow, and then the longest lines.
    labelled = sorted(lines.items(), key=lambda item: (-item[1][-1]["fill"], -len(item[1]), item[0]))
    labels = _labels([(line, texts[key]) for key, line in labelled], across, up)
    ticks = [shortened(text, _TICK_LETTERS) for text in across.places]
    longest = max(map(text_width, ticks)) if any(isinstance(point["at"], str) for point in points) else 0
    slanted = [longest if longest * len(ticks) > 0.85 * (width - across.gutter) else 0 for width, _ in SIZES]
    stroke = {"type": "line", "strokeWidth": 1.6, "aria": False, "xOffset": across.shift}
    stroke |= {"yOffset": {"expr": "datum.lift * zoom"}, "strokeDash": {"expr": "datum.dash"}}
    chart = frame(drawn, looks, [metric], subject, places=list(across.places.values()), ticks=ticks)
    chart["usermeta"] |= {"floor": bool(heights), "slanted": slanted}
    return chart | {
        "description": f"{title_of(metric)} against {title_of(axis)}",
        "data": {"values": points},
        "encoding": {"x": _encoding(across, title_of(axis), slanted), "y": up.encoding("y", title_of(metric))},
        "layer": [
            *_floor_layers(heights, {at: floors.floor_text(row) for at, row in floored.items()}, across),
            *([] if axis in _UNJOINED else [layer(None, stroke, detail={"field": "line"}, stroke=OWN_COLOUR)]),
            seed_bars("y", across.shift),
            label_layer(labels, across.shift, fontWeight=600),
            *marks(
                [(title_of(axis) if axis != "name" else "Name", "at_text"), (title_of(metric), "y_text")], across.shift
            ),
        ],
    }


def _dash(look: Look) -> list[int]:
    return _DASHES[look.variant and 1 + (look.variant - 1) % (len(_DASHES) - 1)]


def _part_ties(points: list[Point], up: Scale, lines: dict[int, list[Point]]) -> None:
    """Gives each point a lane beside those that it would cover, and lifts each line off those that it would cover."""
    columns: dict[str, list[Point]] = defaultdict(list)
    for point in points:
        columns[point["at_text"]].append(point)
    for column in columns.values():
        heights = [up.share(point["y"]) * SIZES[0][1] for point in column]
        by_height = sorted(range(len(column)), key=heights.__getitem__)
        heaps = [[by_height[0]]]
        for below, index in pairwise(by_height):
            if heights[index] - heights[below] >= _NEAR_PX:
                heaps.append([])
            heaps[-1].append(index)
        for heap in heaps:
            lanes: dict[int, int] = {}
            for index in sorted(heap):
                taken = {lane for other, lane in lanes.items() if abs(heights[other] - heights[index]) < _NEAR_PX}
                lanes[index] = min(set(range(len(taken) + 1)) - taken)
            middle = max(lanes.values()) / 2
            joined = [index for index in lanes if len(lines[column[index]["line"]]) > 1]
            for index, lane in lanes.items():
                equal = [other for other in joined if column[other]["y"] == column[index]["y"]]
                lift = (equal.index(index) - (len(equal) - 1) / 2) * min(2.2, 8 / len(equal)) if index in equal else 0
                column[index] |= {"lane": lane - middle, "lift": lift, "lanes_right": 2 * middle - lane}


def _spaced(points: list[Point], ends: list[tuple[Point, str]]) -> _Axis:
    """`ends` has the last point of each line, with its label."""
    values = {point["at_text"]: point["at"] for point in sorted(points, key=lambda point: point["order"])}
    reach: dict[str, float] = defaultdict(float)
    for point in points:
        reach[point["at_text"]] = max(reach[point["at_text"]], abs(point["lane"]))
    names, numbers = list(values), list(values.values())
    gaps = [1.0] * (len(names) - 1)
    if all(isinstance(number, int | float) for number in numbers):
        doubling = numbers[0] > 0 and numbers[-1] > 4 * numbers[0]
        gaps = [math.log(b / a) if doubling else b - a for a, b in pairwise(numbers)]
    places = {names[0]: reach[names[0]] + (1.5 if len(names) > 3 else _STEP / 2)}
    for (before, name), gap in zip(pairwise(names), gaps, strict=True):
        wanted = _STEP * len(gaps) * gap / (sum(gaps) or 1)
        places[name] = round(places[before] + max(wanted, reach[before] + reach[name] + 2.5), 3)
    length = places[names[-1]] + reach[names[-1]] + (0.5 if len(names) > 3 else _STEP / 2)
    # What a label needs beyond the end of the axis, on the narrowest plot.
    needs = [text_width(text) + 16 - (length - places[end["at_text"]]) / length * 180 for end, text in ends]
    return _Axis(places, length, round(min(_WIDEST_GUTTER_PX, max([8, *needs]))))


def _encoding(across: _Axis, title: str, slanted: list[float]) -> dict[str, Any]:
    """`slanted` has the length of the ticks' words in each layout that has no room for them side by side."""
    angles = [-45 if length else 0 for length in slanted]
    axis = {
        "values": list(across.places.values()),
        "labelExpr": "ticks[indexof(places, datum.value)]",
        "grid": False,
        "labelFlush": False,
        "labelLimit": 0,
        "labelAngle": {"expr": f"{angles}[layout]"},
        "labelAlign": {"expr": f"{angles}[layout] ? 'right' : 'center'"},
        "labelBaseline": "top",
        "labelOverlap": "greedy" if not any(slanted) or len(across.places) > 30 else False,
        "labelSeparation": 3,
    }
    scale = {"domain": [0, across.length], "nice": False, "range": [0, {"expr": f"width - {across.gutter} * zoom"}]}
    return {"field": "x", "type": "quantitative", "title": title, "scale": scale, "axis": axis}


def _floor_layers(heights: dict[str, float], texts: dict[str, str], across: _Axis) -> list[Chart]:
    if not heights:
        return []
    steps = [
        {"x": min(across.places[at] + side, across.length), "y": heights[at], "text": texts[at]}
        for at in across.places
        if at in heights
        for side in (-1, 1)
    ]
    line = {"type": "line", "color": floors.COLOUR, "strokeWidth": 1.5, "aria": False}
    label = {"type": "text", "text": "Floor", "align": "left", "dy": -7, "fontSize": 10, "color": floors.COLOUR}
    return [layer(steps, line, detail={"field": "y"}, tooltip={"field": "text"}), layer(steps[:1], label)]


def _labels(lines: list[tuple[list[Point], str]], across: _Axis, up: Scale) -> list[Point]:
    """Each line's label, at its end if there is room, or else at another of its points."""
    labels: list[Point] = []
    for layout, (width, height) in enumerate(SIZES):
        plot = Plot(width, height)
        paths = [[(across.x(p, width), (1 - up.share(p["y"])) * height) for p in line] for line, _ in lines]
        for path in paths:
            for x, y in path:
                plot.add_point(x, y)
            for start, end in pairwise(path):
                plot.add_line(start, end)
        named = [(line, text, path) for (line, text), path in zip(lines, paths, strict=True) if text][:_MOST_LABELS]
        stacks = _stacks([(line[-1], path[-1]) for line, _, path in named if len(line) > 1], height)
        for line, text, path in named:
            end = line[-1]
            tries = [(-1, [*stacks.get(end["line"], []), *_spots(end)])]
            tries += [(index, _spots(line[index])) for index in reversed(range(len(line) - 1))]
            for index, spots in tries:
                if spot := plot.add_label(text, *path[index], spots):
                    place = {name: line[index][name] for name in ("x", "y", "lane")}
                    labels.append(label_at(place, text, end["colour"], spot, layout))
                    break
    return labels


def _stacks(ends: list[tuple[Point, tuple[float, float]]], height: int) -> dict[int, list[Spot]]:
    """By line, its spot among the labels of the lines that end with it. They stand in the order of their lines."""
    columns: dict[float, list[tuple[Point, tuple[float, float]]]] = defaultdict(list)
    for end in sorted(ends, key=lambda end: (end[1][1], end[0]["lane"])):
        columns[end[0]["x"]].append(end)
    spots: dict[int, list[Spot]] = {}
    for column in columns.values():
        heights = stacked([y for _, (_, y) in column])
        inwards = max(0, 5 - heights[0]) - max(0, heights[-1] - height + 6)
        beyond = 10 + max(x + end["lanes_right"] * _LANE_PX for end, (x, _) in column)
        for (end, (x, y)), wanted in zip(column, heights, strict=True):
            if abs(rise := wanted + inwards - y) <= _FARTHEST_PX:
                spots[end["line"]] = [Spot(round(beyond - x, 1), round(rise, 1))]
    return spots


def _spots(point: Point) -> Sequence[Spot]:
    """A point in a row of ties is labelled only from its own end of the row, lest the label seem to be another's."""
    if point["lane"] == point["lanes_right"] == 0:
        return AROUND
    side = "left" if point["lanes_right"] == 0 else "right" if point["lanes_right"] == -2 * point["lane"] else None
    return [spot for spot in AROUND if spot.align == side]
