"""Charts as SVG, PNG and PDF, as wide as one column of a paper."""

import threading
from collections.abc import Sequence
from typing import Any

from ...service.errors import ServiceError
from ..charts.layers import OWN_COLOUR, Chart, Point, layer
from ..charts.placing import FONT, text_width, wrapped
from ..palette import vega_shape
from .drawing import Call, DrawingError, run_calls

# 3.5 inches, in points.
COLUMN = 252
_DPI = 600
_COLUMN_ZOOM = 0.62
# In pixels before the zoom: the margins that the axes need, and the sizes of the fonts.
_LEFT, _RIGHT, _BELOW, _EDGE = 64, 10, 40, 3
_HEADING_PX, _TEXT_PX, _NOTE_PX = 13, 11.3, 9.7
_LEADING = 1.25
_DRAWERS = threading.Semaphore(4)
_SCALED = ("fontSize", "dx", "dy", "strokeWidth")


def drawn(calls: Sequence[Call]) -> list[bytes]:
    """The files of these figures, which one process draws."""
    if not _DRAWERS.acquire(blocking=False):
        raise ServiceError("The service is busy drawing other figures. Try again shortly.")
    try:
        return run_calls(calls) if calls else []
    except DrawingError as error:
        raise ServiceError(f"The figure could not be drawn: {error}.") from None
    finally:
        _DRAWERS.release()


def figure(chart: Chart, title: list[str], format: str, width: int = COLUMN) -> Call:
    """How to draw a chart for print. The title's first line heads it, and the others join the notes below it."""
    zoom = _COLUMN_ZOOM if width == COLUMN else 1
    about = chart["usermeta"]
    # A chart across groups says itself what it shows, since no one group's title is true of it.
    title = about.get("title") or title
    room, plot_width = width / zoom - 2 * _EDGE, width / zoom - _LEFT - _RIGHT
    layout = max((index for index, (least, _) in enumerate(about["sizes"]) if least <= plot_width), default=0)
    plot_height = about["sizes"][layout][1]

    sheet = _Sheet(room)
    sheet.write(f"{about['subject']}: {title[0]}" if about["subject"] else title[0], _HEADING_PX)
    top = sheet.y + 8
    sheet.y = top + plot_height + _BELOW + (0.71 * about["slanted"][layout] if "slanted" in about else 0)
    if len(about["legend"]) > 1:
        sheet.legend(about["legend"])
    for note in (*about["caveats"], *about["notes"], *about.get("moved", [])[layout : layout + 1], *title[1:]):
        sheet.write(note, _NOTE_PX, "#555")

    given = {"layout": layout, "zoom": zoom}
    plot = {
        "data": chart["data"],
        "encoding": chart["encoding"],
        "layer": [_printed(one, zoom) for one in chart["layer"]],
    }
    margins = {"left": _LEFT, "right": _RIGHT, "top": top, "bottom": sheet.y + _EDGE - top - plot_height}
    padding = {side: round(size * zoom) for side, size in margins.items()}
    spec = {
        "description": chart["description"],
        "params": [param | {"value": given.get(param["name"], param["value"])} for param in chart["params"]],
        "layer": [plot, *(_printed(one, zoom) for one in sheet.layers(_EDGE - _LEFT, -top))],
        "width": width - padding["left"] - padding["right"],
        "height": round(plot_height * zoom),
        "padding": padding,
        "autosize": "none",
        "config": _style(zoom),
    }
    resolution = {"ppi": _DPI} if format == "png" else {}
    return f"vegalite_to_{format}", {"vl_spec": spec, "allowed_base_urls": [], **resolution}


class _Sheet:
    """The words around a figure, set from the top down. Vega's own titles and legends cut what is too long."""

    def __init__(self, width: float) -> None:
        self.width, self.y = width, float(_EDGE)
        self._texts: list[Point] = []
        self._symbols: list[Point] = []

    def write(self, text: str, font_px: float, colour: str = "#000", x: float = 0) -> None:
        for line in wrapped(text, self.width - x, font_px):
            self._texts.append({"text": line, "left": x, "top": self.y + font_px, "font": font_px, "colour": colour})
            self.y += font_px * _LEADING

    def legend(self, entries: list[dict[str, str]]) -> None:
        """As many entries to a line as fit, and several lines for one that is longer."""
        x, top = 0.0, self.y
        for entry in entries:
            length = 15 + text_width(entry["text"], _TEXT_PX)
            if x and x + length > self.width:
                x, top = 0, self.y
            self.y = top
            self._symbols.append(entry | {"shape": vega_shape(entry["shape"]), "left": x + 6, "top": top + 7.5})
            self.write(entry["text"], _TEXT_PX, x=x + 15)
            x += length + 10
        self.y += 4

    def layers(self, left: float, top: float) -> list[Chart]:
        """With the sheet's corner at this place from the plot's."""
        place = {"x": {"expr": f"(datum.left + {left}) * zoom"}, "y": {"expr": f"(datum.top + {top}) * zoom"}}
        text = {"type": "text", "align": "left", "baseline": "alphabetic", "fontSize": {"expr": "datum.font * zoom"}}
        symbol = {"type": "point", "size": 70, "opacity": 1, "filled": True, "aria": False}
        shape = {"field": "shape", "type": "nominal", "scale": None}
        return [
            layer(self._texts, text | place | {"aria": False}, text={"field": "text"}, fill=OWN_COLOUR),
            layer(self._symbols, symbol | place, fill=OWN_COLOUR, shape=shape),
        ]


def _printed(one: Chart, zoom: float) -> Chart:
    """A layer at this scale, and without links, which lead nowhere outside the service."""
    mark = dict(one["mark"])
    mark |= {name: mark[name] * zoom for name in _SCALED if isinstance(mark.get(name), int | float)}
    mark |= {"size": mark["size"] * zoom**2} if "size" in mark else {}
    encoding = {name: value for name, value in one["encoding"].items() if name not in ("href", "tooltip")}
    return one | {"mark": mark, "encoding": encoding}


def _style(zoom: float) -> dict[str, Any]:
    fonts = {"labelFontSize": _TEXT_PX * zoom, "titleFontSize": _HEADING_PX * zoom, "titleFontWeight": "normal"}
    return {
        "background": "white",
        "font": FONT,
        "view": {"stroke": None},
        "axis": {**fonts, "gridColor": "#e6e6e6", "gridWidth": 0.5, "tickSize": 3, "titlePadding": 4 * zoom},
    }
