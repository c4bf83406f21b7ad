"""Charts as SVG, PNG and PDF, as wide as one column of a paper."""

import json
import textwrap

from ..charts.results import Chart

# 3.5 inches, in points.
COLUMN = 252
_DPI = 600
_SUBTITLE_LETTERS = 85
_TEXT = {"labelFontSize": 7, "titleFontSize": 8, "titleFontWeight": "normal"}
_PRINT = {
    "background": "white",
    "font": "Liberation Sans, Helvetica, Arial, sans-serif",
    "view": {"stroke": None},
    "axis": {**_TEXT, "gridColor": "#e6e6e6", "gridWidth": 0.5, "tickSize": 3},
    "legend": {
        **_TEXT,
        "orient": "bottom",
        "columns": 4,
        "symbolSize": 30,
        "columnPadding": 6,
        "offset": 6,
        "layout": {"bottom": {"direction": "vertical", "margin": 3}},
    },
    "title": {"fontSize": 8, "fontWeight": "normal", "subtitleFontSize": 6, "subtitleColor": "#555", "anchor": "start"},
}
_SCALED = ("fontSize", "dx", "dy", "strokeWidth")


def figure(chart: Chart, title: list[str], format: str, width: int = COLUMN) -> bytes:
    """Draws a chart for print. The title says what was measured and how, and the caveats follow it."""
    import vl_convert

    scale = 0.62 if width == COLUMN else 1
    caveats = [line for text in chart["usermeta"]["caveats"] for line in textwrap.wrap(text, _SUBTITLE_LETTERS)]
    spec = chart | {
        "layer": [_printed(layer, scale) for layer in chart["layer"]],
        "title": {"text": title[0], "subtitle": [*title[1:], *caveats]},
        "width": width,
        "height": round(width * (0.95 if width == COLUMN else 0.55)) + 8 * len(caveats),
        "padding": 2,
        "autosize": {"type": "fit", "contains": "padding"},
        "config": _PRINT if width == COLUMN else _larger(_PRINT),
    }
    text = json.dumps(spec)
    if format == "svg":
        return vl_convert.vegalite_to_svg(text, allowed_base_urls=[]).encode()
    if format == "png":
        return vl_convert.vegalite_to_png(text, ppi=_DPI, allowed_base_urls=[])
    return vl_convert.vegalite_to_pdf(text, allowed_base_urls=[])


def _printed(layer: Chart, scale: float) -> Chart:
    """A layer at this scale, and without links, which lead nowhere outside the service."""
    mark = {name: value * scale if name in _SCALED else value for name, value in layer["mark"].items()}
    mark |= {"size": mark["size"] * scale**2} if "size" in mark else {}
    encoding = {name: value for name, value in layer["encoding"].items() if name not in ("href", "tooltip")}
    return layer | {"mark": mark, "encoding": encoding}


def _larger(config: Chart) -> Chart:
    """The style of a column, for a whole page."""
    nested = {name: _larger(value) for name, value in config.items() if isinstance(value, dict)}
    sizes = {name: value * 1.55 for name, value in config.items() if name.endswith("Size")}
    return config | nested | sizes | ({"columns": 7} if "columns" in config else {})
