"""What every chart of results is made of. The colours of its text and its axes come from whoever draws it.

A chart has two parameters: `layout` picks one of `placing.SIZES`, and `zoom` scales what is measured in pixels.
Its `usermeta` has the legend and the notes, which a page writes as text and a figure draws.
"""

from collections.abc import Sequence
from typing import Any

from ...jobs.basics.caveats import labels
from ...service.results.tables import ResultRow
from ..labels import DAGGER, assurance_in, bearing_on, caveats_in, row_label, source_of, sources_in
from ..palette import vega_shape
from .placing import FONT, FONT_PX, SIZES, Spot, text_width
from .series import Look

Chart = dict[str, Any]
Point = dict[str, Any]

GUIDE = "#8a929c"
# A browser measures this, and shrinks the labels if its font is wider than they were placed for.
_SAMPLE = "interleaved k=16 v4 stages=2"
OWN_COLOUR = {"field": "colour", "type": "nominal", "scale": None}


def layer(values: list[Point] | None, mark: dict[str, Any], **encoding: Any) -> Chart:
    """One layer of a chart. Without values it draws the chart's own points."""
    return {"mark": mark, "encoding": encoding} | ({} if values is None else {"data": {"values": values}})


def points_of(rows: Sequence[ResultRow], looks: Sequence[Look], metrics: Sequence[str]) -> list[Point]:
    """What each result's mark needs, but for its place. `metrics` are those that the chart shows."""
    hollow = _hollow(rows)
    return [
        {
            "name": row.name,
            "label": row_label(row),
            "url": f"/jobs/{row.id}",
            "assurance": row.assurance or "unverified",
            "source": source_of(row),
            "caveats": ", ".join(labels(row.caveat_list)) or "none",
            "qualified": bool(bearing_on(row.caveat_list, metrics)),
            "colour": look.colour,
            "shape": vega_shape(look.shape),
            "fill": 0 if is_hollow else 1,
            "line": look.line,
        }
        for row, look, is_hollow in zip(rows, looks, hollow, strict=True)
    ]


def _hollow(rows: Sequence[ResultRow]) -> list[bool]:
    """Results from elsewhere are hollow, unless all have one source, which a note then names."""
    mixed = len({source_of(row) for row in rows}) > 1
    return [mixed and not row.measured_here for row in rows]


def marks(tips: Sequence[tuple[str, str]], shift: dict[str, Any]) -> list[Chart]:
    """The daggers and the points. They come last, so that nothing lies between a point and the pointer."""
    titled = [("Design", "label"), *tips, ("Assurance", "assurance"), ("Caveats", "caveats"), ("Source", "source")]
    dagger = {"type": "text", "text": DAGGER, "fontSize": 10, "dx": -7, "dy": -7, "aria": False, "xOffset": shift}
    return [
        layer(None, dagger) | {"transform": [{"filter": "datum.qualified"}]},
        layer(
            None,
            {"type": "point", "size": 58, "strokeWidth": 1.5, "opacity": 1, "xOffset": shift},
            fill=OWN_COLOUR,
            stroke=OWN_COLOUR,
            fillOpacity={"field": "fill", "type": "quantitative", "scale": None},
            shape={"field": "shape", "type": "nominal", "scale": None},
            href={"field": "url"},
            tooltip=[{"field": field, "title": title} for title, field in titled],
        ),
    ]


def seed_bars(channel: str, shift: dict[str, Any] | None = None) -> Chart:
    """A bar through each point, over the range of its seeds."""
    ends = {channel: {"field": f"lowest_{channel}"}, f"{channel}2": {"field": f"highest_{channel}"}}
    mark = {"type": "rule", "strokeWidth": 1, "aria": False} | ({"xOffset": shift} if shift else {})
    return layer(None, mark, **ends, stroke=OWN_COLOUR)


def label_at(place: Point, text: str, colour: str, spot: Spot, layout: int) -> Point:
    return place | spot._asdict() | {"text": text, "colour": colour, "layout": layout}


def label_layer(placed: list[Point], shift: dict[str, Any] | None = None, **style: Any) -> Chart:
    """Draws those of the labels that were placed for the present layout."""
    spot = {name: {"expr": f"datum.{name} * zoom"} for name in ("dx", "dy")} | {"align": {"expr": "datum.align"}}
    mark = {"type": "text", "font": FONT, "fontSize": FONT_PX, "aria": False, **spot, **style}
    drawn = layer(placed, mark | ({"xOffset": shift} if shift else {}), text={"field": "text"}, fill=OWN_COLOUR)
    return drawn | {"transform": [{"filter": "datum.layout == layout"}]}


def frame(
    rows: Sequence[ResultRow], looks: Sequence[Look], metrics: Sequence[str], subject: str, **params: Any
) -> Chart:
    """A chart's parameters, and what its reader must be told about these results."""
    entries = {look.key: look for look in sorted(looks, key=lambda look: look.order)}
    legend = [{"text": key, "colour": look.colour, "shape": look.shape} for key, look in entries.items()]
    given = {"layout": len(SIZES) - 1, "zoom": 1} | params
    return {
        "params": [{"name": name, "value": value} for name, value in given.items()],
        "usermeta": {
            "sizes": SIZES,
            "sample": {"text": _SAMPLE, "font": f"600 {FONT_PX}px {FONT}", "width": text_width(_SAMPLE)},
            "subject": subject,
            "legend": legend,
            "notes": [*sources_in(rows, any(_hollow(rows))), *assurance_in(rows)],
            "caveats": caveats_in(rows, metrics),
        },
    }
