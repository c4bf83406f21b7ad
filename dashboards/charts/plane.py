"""Charts with a metric on both axes: area against time with its Pareto front, and any metric against another."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from ...jobs.api.tables import figure_text
from ...service.results.rankings import BY_INTERVAL
from ...service.results.tables import ResultRow
from ..labels import title_of
from . import floors
from .axes import value_on
from .layers import GUIDE, OWN_COLOUR, Chart, Point, frame, label_at, label_layer, layer, marks, points_of, seed_bars
from .placing import SIZES, Plot, Spot, shortened
from .scales import Scale, round_numbers
from .series import Look, looks_of, subject_of

_MOST_LABELS, _LABEL_LETTERS = 24, 34
_APART_PX = 8
_SHIFTS = (0, *(side * step * 9 for step in range(1, 9) for side in (1, -1)))
_SHIFT = {"expr": "datum.shift[layout] * zoom"}
_MOVED = "A point that would cover another stands beside it, on a stalk from its true place."


@dataclass(frozen=True)
class _Guide:
    """A straight line with its words. The upper left end comes first."""

    ends: list[Point]
    text: str
    colour: str = GUIDE


def area_against_time(rows: Sequence[ResultRow], front: Sequence[ResultRow], measure: str) -> Chart | None:
    """The Pareto chart, with the time of `measure`."""
    known = {row.serial: row for row in (*rows, *front) if row.sec and row.metrics.get(measure)}
    if not known:
        return None
    drawn = sorted(known.values(), key=lambda row: row.metrics[measure])
    for_a_prime = any(row.fixed_modulus for row in drawn)
    looks = looks_of(drawn)
    points = points_of(drawn, looks, [measure])
    texts = _texts(drawn, looks)
    for index, (row, point) in enumerate(zip(drawn, points, strict=True)):
        point |= _in_area_and_time(row, measure)
        if for_a_prime and not row.fixed_modulus:
            point["label"] += " (run-time p)"
            texts[index] = f"{row.name} (run-time p)"
    across, up = (Scale.around([point[name] for point in points]) for name in "xy")
    floor = None if for_a_prime else floors.floor_of(drawn[0])
    if floor:
        # The lower left corner moves out until the floor cuts it off.
        room = max(1, math.sqrt(across.low * up.low / 1000 / (floor / 1.8)))
        across, up = Scale(across.low / room, across.high), Scale(up.low / room, up.high)
    lowest, highest = max(across.low * up.low / 1000, floor or 0) * 1.3, across.high * up.high / 1000 / 1.5
    guides = [_Guide(_equal_atp(atp, across, up), f"ATP {atp:g}") for atp in round_numbers(lowest, highest, 7)]
    bottom = [_Guide(_equal_atp(floor, across, up), floors.floor_text(drawn[0]), floors.COLOUR)] if floor else []
    steps = [_in_area_and_time(row, measure) for row in front if row.serial in known]
    time = "interval" if measure == BY_INTERVAL else "latency"
    time_title = f"{time.capitalize()} (µs)"
    dashed = {"type": "line", "color": GUIDE, "opacity": 0.5, "strokeWidth": 0.7, "strokeDash": [3, 3], "aria": False}
    stepped = {"type": "line", "interpolate": "step-after", "color": GUIDE, "strokeWidth": 2, "aria": False}
    labels, guide_labels = _lay_out(points, texts, across, up, [*bottom, *guides], steps)
    chart = frame(drawn, looks, [measure], subject_of(drawn))
    chart["usermeta"] |= {"floor": bool(floor), "moved": _moved(points)}
    return chart | {
        "description": f"Area against {time}, with the Pareto front and lines of equal {title_of(measure)}",
        "data": {"values": points},
        "encoding": {"x": across.encoding("x", time_title), "y": up.encoding("y", "Area (SEC)")},
        "layer": [
            layer([end | {"text": one.text} for one in guides for end in one.ends], dashed, detail={"field": "text"}),
            layer(
                [end for one in bottom for end in one.ends],
                {"type": "line", "color": floors.COLOUR, "strokeWidth": 1.5, "aria": False},
            ),
            layer(steps, stepped),
            label_layer(guide_labels, fontSize=10),
            seed_bars("x"),
            *_stalks_and_labels(labels),
            *marks([(time_title, "x_text"), ("SEC", "y_text"), (title_of(measure), "measure_text")], _SHIFT),
        ],
    }


def scatter(pairs: Sequence[tuple[ResultRow, Look]], metric: str, axis: str, subject: str) -> Chart:
    """One metric against another, for results that all have both."""
    drawn, looks = [row for row, _ in pairs], [look for _, look in pairs]
    points = points_of(drawn, looks, [metric, axis])
    for row, point in zip(drawn, points, strict=True):
        point |= figure_on("x", row, axis) | figure_on("y", row, metric)
    across, up = (
        Scale.of(name, [point[f"{end}_{channel}"] for point in points for end in ("lowest", "highest")])
        for channel, name in (("x", axis), ("y", metric))
    )
    labels, _ = _lay_out(points, _texts(drawn, looks), across, up, [], [])
    chart = frame(drawn, looks, [metric, axis], subject)
    chart["usermeta"]["moved"] = _moved(points)
    return chart | {
        "description": f"{title_of(metric)} against {title_of(axis)}",
        "data": {"values": points},
        "encoding": {"x": across.encoding("x", title_of(axis)), "y": up.encoding("y", title_of(metric))},
        "layer": [
            *(seed_bars("x"), seed_bars("y")),
            *_stalks_and_labels(labels),
            *marks([(title_of(metric), "y_text"), *([(title_of(axis), "x_text")] if axis != metric else [])], _SHIFT),
        ],
    }


def figure_on(channel: str, row: ResultRow, metric: str) -> Point:
    """A known figure of a result, with its range over the seeds, as the fields of the channel `x` or `y`."""
    value = float(value_on(row, metric) or 0)
    lowest, highest = row.ranges.get(metric, (value, value))
    text = figure_text(metric, value)
    return {channel: value, f"lowest_{channel}": lowest, f"highest_{channel}": highest, f"{channel}_text": text}


def _in_area_and_time(row: ResultRow, measure: str) -> Point:
    if measure == BY_INTERVAL:
        interval = 1 / row.metrics["mops"]
        highest, lowest = (1 / rate for rate in row.ranges.get("mops", [row.metrics["mops"]] * 2))
        time = {"x": interval, "lowest_x": lowest, "highest_x": highest, "x_text": figure_text("latency_us", interval)}
    else:
        time = figure_on("x", row, "latency_us")
    return time | figure_on("y", row, "sec") | {"measure_text": figure_text(measure, row.metrics[measure])}


def _equal_atp(atp: float, across: Scale, up: Scale) -> list[Point]:
    times = max(across.low, atp * 1000 / up.high), min(across.high, atp * 1000 / up.low)
    return [{"x": time, "y": atp * 1000 / time} for time in times]


def _texts(rows: Sequence[ResultRow], looks: Sequence[Look]) -> list[str]:
    """The label of each point. Among many designs only the first of each has one, and it is only the name."""
    if len({row.name for row in rows}) <= 3:
        return [look.label for look in looks]
    first = {(row.name, row.measured_here): row for row in reversed(rows)}
    return [row.name if first[row.name, row.measured_here] is row else "" for row in rows]


def _moved(points: list[Point]) -> list[str]:
    """For each layout, the note that it needs if it moves any point."""
    return [_MOVED if any(point["shift"][layout] for point in points) else "" for layout in range(len(SIZES))]


def _stalks_and_labels(labels: list[Point]) -> list[Chart]:
    stalk = {"type": "rule", "strokeWidth": 0.7, "aria": False, "x2Offset": _SHIFT}
    return [layer(None, stalk, x2={"field": "x"}, stroke=OWN_COLOUR), label_layer(labels, _SHIFT, fontWeight=600)]


def _lay_out(
    points: list[Point], texts: list[str], across: Scale, up: Scale, guides: list[_Guide], steps: list[Point]
) -> tuple[list[Point], list[Point]]:
    """Gives each point its shift in each layout, and returns the labels of the points and those of the guides."""
    labels: list[Point] = []
    guide_labels: list[Point] = []
    # Where some are hollow, the user's own are labelled first.
    named = sorted((pair for pair in zip(points, texts, strict=True) if pair[1]), key=lambda pair: -pair[0]["fill"])
    for layout, (width, height) in enumerate(SIZES):
        plot = Plot(width, height)

        def pixels(point: Point, plot: Plot = plot) -> tuple[float, float]:
            return across.share(point["x"]) * plot.width, (1 - up.share(point["y"])) * plot.height

        # The columns of pixels that each row has no room in.
        covered: dict[int, set[int]] = defaultdict(set)
        for point in points:
            x, y = map(round, pixels(point))
            shift = next((shift for shift in _SHIFTS if 0 <= x + shift <= width and x + shift not in covered[y]), 0)
            point.setdefault("shift", []).append(shift)
            for row in range(y - _APART_PX + 1, y + _APART_PX):
                covered[row].update(range(x + shift - _APART_PX + 1, x + shift + _APART_PX))
            plot.add_point(x + shift, y)
            plot.add_line(*(pixels(point | {"x": point[end]}) for end in ("lowest_x", "highest_x")))
        for one, other in pairwise(sorted(map(pixels, steps))):
            plot.add_line(one, (other[0], one[1]))
            plot.add_line((other[0], one[1]), other)
        for point, whole in named[:_MOST_LABELS]:
            x, y = pixels(point)
            # Settings are not cut short, since the part that is missing may be the one that matters.
            for letters in (_LABEL_LETTERS, _LABEL_LETTERS // 2) if whole == point["name"] else (_LABEL_LETTERS,):
                if spot := plot.add_label(text := shortened(whole, letters), x + point["shift"][layout], y):
                    place = {name: point[name] for name in ("x", "y", "shift")}
                    labels.append(label_at(place, text, point["colour"], spot, layout))
                    break
        for guide in guides:
            first, last = guide.ends
            choices = [(first, Spot(14, 7)), (last, Spot(-14, -7, "right"))]
            if guide.colour == floors.COLOUR:
                choices = [(last, Spot(6, -8)), (last, Spot(-14, -8, "right")), (first, Spot(6, -8)), *choices]
            for end, wanted in choices:
                if spot := plot.add_label(guide.text, *pixels(end), [wanted]):
                    guide_labels.append(label_at(end, guide.text, guide.colour, spot, layout))
                    break
    return labels, guide_labels
