"""Vega-Lite charts of results. Their colours of text and lines come from whoever draws them."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from ...hdl.catalogue import algorithms
from ...hdl.operations.product import PRODUCT
from ...jobs.api.tables import figure_text
from ...jobs.basics.caveats import labels
from ...jobs.catalogue.devices import known_device
from ...jobs.metrics.floor import atp_floor, floor_limit
from ...jobs.metrics.registry import METRICS, REAL_METRICS
from ...service.literature.claim_tests import figure
from ...service.results.rankings import BY_INTERVAL
from ...service.results.tables import ResultRow
from ..labels import DAGGER, caveats_in, row_label, title_of
from ..palette import mark_of

Chart = dict[str, Any]

AXES = ("k", "version", "n_bits")
GUIDE = "#8a929c"
_FLOOR = "#9A6FB0"

_DASHES = [[1, 0], [6, 3], [2, 2], [9, 3, 2, 3], [1, 4], [12, 4]]
_MOST_LABELS = 20
_OWN_COLOUR = {"field": "colour", "scale": None}


def area_against_time(
    rows: Sequence[ResultRow], front: Sequence[ResultRow], measure: str, width_px: int = 900
) -> Chart | None:
    """The Pareto chart, with the time of `measure`. `width_px` is about how wide it will be drawn, for its labels."""
    drawn = {row.serial: row for row in (*rows, *front) if row.sec and row.metrics.get(measure)}
    if not drawn:
        return None
    for_a_prime = any(row.fixed_modulus for row in drawn.values())
    best_first = sorted(drawn.values(), key=lambda row: row.metrics[measure])
    points = [_in_the_plane(row, measure, for_a_prime and not row.fixed_modulus) for row in best_first]
    time = "interval" if measure == BY_INTERVAL else "latency"
    time_title = f"{time.capitalize()} (µs)"
    across, up = (_padded([point[name] for point in points]) for name in ("time", "sec"))
    first = next(iter(drawn.values()))
    if floor := None if for_a_prime else _floor(first):
        # The lower left corner moves out until the floor cuts it off.
        room = max(1, math.sqrt(across[0] * up[0] / 1000 / (floor / 1.8)))
        across, up = (across[0] / room, across[1]), (up[0] / room, up[1])
    x = {"field": "time", "type": "quantitative", "title": time_title, **_logarithmic(across)}
    y = {"field": "sec", "type": "quantitative", "title": "Area (SEC)", **_logarithmic(up)}
    lowest, highest = max(across[0] * up[0] / 1000, floor or 0) * 1.3, across[1] * up[1] / 1000 / 1.5
    guides = [_equal_atp(atp, across, up, f"ATP {atp:g}") for atp in _round_numbers(lowest, highest, 7)]
    bottom = _equal_atp(floor, across, up, _floor_text(first)) if floor else []
    steps = [_in_the_plane(row, measure) for row in front if row.serial in drawn]
    text = {"type": "text", "fontSize": 11, "clip": True}
    return {
        "description": f"Area against {time}, with the Pareto front and lines of equal {title_of(measure)}",
        "usermeta": {"caveats": caveats_in(drawn.values())},
        "data": {"values": points},
        "encoding": {"x": x, "y": y},
        "layer": [
            _layer(
                [end for line in guides for end in line],
                {
                    "type": "line",
                    "color": GUIDE,
                    "opacity": 0.5,
                    "strokeWidth": 0.7,
                    "strokeDash": [3, 3],
                    "aria": False,
                },
                detail={"field": "text"},
            ),
            _layer(
                [line[0] for line in guides],
                text | {"align": "left", "baseline": "top", "dx": 14, "dy": 1, "color": GUIDE, "fontSize": 10},
                text={"field": "text"},
            ),
            _layer(bottom, {"type": "line", "color": _FLOOR, "strokeWidth": 1.5, "aria": False}),
            _layer(
                bottom[1:],
                text | {"align": "left", "baseline": "bottom", "dx": 6, "dy": -3, "color": _FLOOR},
                text={"field": "text"},
            ),
            _layer(
                steps, {"type": "line", "interpolate": "step-after", "color": GUIDE, "strokeWidth": 2, "aria": False}
            ),
            _seed_bars("x", x),
            _points(points, 90, [(time_title, "time_text"), ("SEC", "sec"), (title_of(measure), "atp_text")]),
            *(
                _layer(
                    named, text | {"align": "left" if dx > 0 else "right", "dx": dx, "dy": dy}, text={"field": "marked"}
                )
                for (dx, dy), named in _labels(points, across, up, width_px).items()
            ),
        ],
    }


def against(rows: Sequence[ResultRow], metric: str, axis: str) -> Chart | None:
    """A metric over an axis, where it is known. A line joins results that differ in nothing but the axis."""
    style = "k" if axis == "version" else "version"
    points = list(_along(rows, metric, axis, style))
    if not points:
        return None
    values = [point["value"] for point in points]
    floors = _floors_along(rows, axis) if metric == "atp" else []
    values += [floor["value"] for floor in floors]
    wide = min(values) > 0 and max(values) > 30 * min(values)
    whole = {"tickMinStep": 1, "format": "~r"} if metric in METRICS and metric not in REAL_METRICS else {}
    scale = _logarithmic(_padded(values)) if wide else {"axis": {"tickCount": 5, **whole}}
    y = {"field": "value", "type": "quantitative", "title": title_of(metric), **scale}
    styles = sorted({point["style"] for point in points})
    joined = len({point["line"] for point in points}) < len(points)
    named = [one for one in styles if one]
    label = f"'{'v' if style == 'version' else 'k='}' + datum.label"
    legend = {"values": named, "title": None, "labelExpr": label, "orient": "bottom", "columns": 4, "symbolSize": 400}
    # Each version keeps its line from chart to chart, with 4 solid.
    patterns = [_DASHES[4 - one if style == "version" else index % len(_DASHES)] for index, one in enumerate(styles)]
    dashes = {
        "field": "style",
        "type": "nominal",
        "scale": {"domain": styles, "range": patterns},
        "legend": legend if joined and len(named) > 1 else None,
    }
    # Side by side, so that designs with equal figures do not hide each other.
    apart = {"xOffset": {"field": "name", "scale": {"domain": sorted({point["name"] for point in points})}}}
    marks = [
        _layer(
            None,
            {"type": "line", "strokeWidth": 1.5, "aria": False},
            detail={"field": "line"},
            strokeDash=dashes,
            stroke=_OWN_COLOUR,
        ),
        _seed_bars("y", y),
        _points(points, 50, [(title_of(metric), "text")]),
    ]
    return {
        "description": f"{title_of(metric)} against {title_of(axis)}",
        "usermeta": {"caveats": caveats_in(rows)},
        "data": {"values": points},
        "encoding": {
            "x": {
                "field": "at",
                "type": "ordinal",
                "title": title_of(axis),
                "axis": {"labelAngle": 0},
                "scale": {"paddingInner": 0.35},
            },
            "y": y,
        },
        "layer": [*_floor_layers(floors), *(layer | {"encoding": layer["encoding"] | apart} for layer in marks)],
    }


def _floor(row: ResultRow) -> float | None:
    """A core for one prime needs fewer products than the floor counts."""
    device = None if row.fixed_modulus else known_device(row.device)
    return atp_floor(device, row.n_bits) if device and row.n_bits and row.operation == PRODUCT.name else None


def _floor_text(row: ResultRow) -> str:
    device = known_device(row.device)
    limit = device and floor_limit(device)
    return f"Floor: ATP {figure_text('atp', _floor(row))}" + (", estimated" if limit and limit.estimate else "")


def _floors_along(rows: Sequence[ResultRow], axis: str) -> list[dict[str, Any]]:
    floored = {at: row for row in rows if row.atp and (at := getattr(row, axis)) and _floor(row)}
    return [{"at": at, "value": _floor(floored[at]), "text": _floor_text(floored[at])} for at in sorted(floored)]


def _floor_layers(floors: list[dict[str, Any]]) -> list[Chart]:
    tick = {"type": "tick", "orient": "horizontal", "color": _FLOOR, "thickness": 2, "opacity": 1}
    label = {"type": "text", "text": "Floor", "baseline": "top", "dy": 2, "fontSize": 10, "color": _FLOOR}
    return [_layer(floors, tick, tooltip={"field": "text"}), _layer(floors[-1:], label)] if floors else []


def _along(rows: Sequence[ResultRow], metric: str, axis: str, style: str) -> Iterator[dict[str, Any]]:
    varying = _varying(rows)
    fields = [name for name in (*AXES, "name", "branch", "dirty", "strategy", "target_mhz") if name != axis]
    lines: dict[str, int] = {}
    for row in rows:
        if (value := figure(row, metric)) is None or getattr(row, axis) is None:
            continue
        # A parameter that only some versions have must not cut the line through them.
        settings = [item for item in row.settings.items() if (row.name, item[0]) in varying]
        line = lines.setdefault(repr([[getattr(row, name) for name in fields], settings]), len(lines))
        lowest, highest = row.ranges.get(metric, (value, value))
        place = {"at": getattr(row, axis), "style": getattr(row, style) or 0, "line": line}
        text = figure_text(metric, value)
        yield _point(row) | place | {"value": value, "lowest": lowest, "highest": highest, "text": text}


def _varying(rows: Sequence[ResultRow]) -> set[tuple[str, str]]:
    """The parameters that may have several values, each with its design. A later one does not store its default."""
    seen = Counter((name, key) for name, key, _ in {(r.name, *item) for r in rows for item in r.settings.items()})
    later = {(name, one.name) for name, core in algorithms().items() for one in core.parameters if one.added_later}
    return {pair for pair, count in seen.items() if count > 1 or pair in later}


def _point(row: ResultRow) -> dict[str, Any]:
    return {
        "name": row.name,
        "marked": row.name + (DAGGER if row.caveats else ""),
        "label": row_label(row),
        "caveats": ", ".join(labels(row.caveat_list)) or "none",
        "url": f"/jobs/{row.id}",
        "colour": mark_of(row.name)[0],
    }


def _in_the_plane(row: ResultRow, measure: str, run_time: bool = False) -> dict[str, Any]:
    if measure == BY_INTERVAL:
        time = 1 / row.metrics["mops"]
        highest, lowest = (1 / rate for rate in row.ranges.get("mops", [row.metrics["mops"]] * 2))
    else:
        time = row.metrics["latency_us"]
        lowest, highest = row.ranges.get("latency_us", (time, time))
    point = _point(row)
    if run_time:
        point |= {name: f"{point[name]} (run-time p)" for name in ("marked", "label")}
    texts = {"time_text": figure_text("latency_us", time), "atp_text": figure_text(measure, row.metrics[measure])}
    return point | texts | {"sec": row.sec, "time": time, "lowest": lowest, "highest": highest}


def _layer(values: list[dict[str, Any]] | None, mark: dict[str, Any], **encoding: Any) -> Chart:
    """One layer of a chart. Without values it draws the chart's own points."""
    return {"mark": mark, "encoding": encoding} | ({} if values is None else {"data": {"values": values}})


def _seed_bars(channel: str, axis: dict[str, Any]) -> Chart:
    """A bar through each point, over the range of its seeds."""
    ends = {channel: axis | {"field": "lowest"}, f"{channel}2": {"field": "highest"}}
    return _layer(None, {"type": "rule", "aria": False}, **ends, stroke=_OWN_COLOUR)


def _by_name(points: list[dict[str, Any]], part: int) -> dict[str, Any]:
    names = sorted({point["name"] for point in points})
    return {
        "field": "name",
        "type": "nominal",
        "title": None,
        "scale": {"domain": names, "range": [mark_of(name)[part] for name in names]},
    }


def _points(points: list[dict[str, Any]], size: int, tips: list[tuple[str, str]]) -> Chart:
    tooltip = [
        {"field": field, "title": title} for title, field in [("Design", "label"), *tips, ("Caveats", "caveats")]
    ]
    mark = {"type": "point", "filled": True, "size": size, "opacity": 1}
    return _layer(
        None, mark, fill=_by_name(points, 0), shape=_by_name(points, 1), href={"field": "url"}, tooltip=tooltip
    )


def _padded(values: list[float]) -> tuple[float, float]:
    margin = max(1.25, (max(values) / min(values)) ** 0.1)
    return min(values) / margin, max(values) * margin


def _round_numbers(low: float, high: float, most: int) -> list[float]:
    decades = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    found: list[float] = []
    for digits in ((1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8), (1, 1.5, 2, 3, 5, 7), (1, 2, 5), (1, 3), (1,)):
        numbers = (float(f"{digit}e{decade}") for decade in decades for digit in digits)
        found = [number for number in numbers if low < number < high]
        if len(found) <= most:
            break
    return found


def _logarithmic(domain: tuple[float, float]) -> dict[str, Any]:
    axis = {"values": _round_numbers(*domain, 8), "format": "~r", "labelOverlap": True}
    return {"scale": {"type": "log", "domain": domain, "nice": False}, "axis": axis}


def _equal_atp(atp: float, across: tuple[float, float], up: tuple[float, float], text: str) -> list[dict[str, Any]]:
    """The two ends of the line, the upper left first."""
    times = max(across[0], atp * 1000 / up[1]), min(across[1], atp * 1000 / up[0])
    return [{"time": time, "sec": atp * 1000 / time, "text": text} for time in times]


def _labels(
    points: list[dict[str, Any]], across: tuple[float, float], up: tuple[float, float], width_px: int
) -> dict[tuple[int, int], list[dict[str, Any]]]:
    """The best point of each name, by the offset of its label. One that would cover another is left out."""

    def pixels(point: dict[str, Any]) -> tuple[float, float]:
        x = math.log(point["time"] / across[0], across[1] / across[0])
        return x * width_px, -math.log(point["sec"] / up[0], up[1] / up[0]) * min(380, 0.7 * width_px)

    taken = [(x - 4, x + 4, y) for x, y in map(pixels, points)]
    placed: dict[tuple[int, int], list[dict[str, Any]]] = defaultdict(list)
    best = {point["name"]: point for point in reversed(points)}
    for point in [point for point in points if best[point["name"]] is point][:_MOST_LABELS]:
        (x, y), length = pixels(point), 6.2 * len(point["marked"])
        for dx, dy in ((6, -9), (-6, 11), (6, 11), (-6, -9)):
            start = x + dx - (length if dx < 0 else 0)
            clear = all(abs(y + dy - at) > 10 or start > end or start + length < begin for begin, end, at in taken)
            if clear and 0 < start < width_px - length:
                taken.append((start, start + length, y + dy))
                placed[dx, dy].append(point)
                break
    return placed
