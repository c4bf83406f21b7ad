"""Vega-Lite charts of results."""

from collections.abc import Iterable, Sequence

from ...jobs.metrics.registry import METRICS
from ...service.results.tables import ResultRow
from ..labels import title_of
from .axes import AXES, value_on
from .layers import GUIDE, Chart
from .lines import along
from .plane import area_against_time, scatter
from .series import looks_of, subject_of

__all__ = ["AXES", "GUIDE", "Chart", "against", "area_against_time", "each_against"]


def against(rows: Sequence[ResultRow], metric: str, axis: str) -> Chart | None:
    """A metric against a field, a parameter or another metric. None if no result has both."""
    return each_against(rows, [metric], axis)[metric]


def each_against(rows: Sequence[ResultRow], metrics: Iterable[str], axis: str) -> dict[str, Chart | None]:
    """A chart for each metric. A result looks the same in all, whichever of the others lack a figure."""
    draw, joined_by = (scatter, None) if axis in METRICS else (along, axis)
    placed = [row for row in rows if value_on(row, axis) is not None]
    looks, subject = looks_of(placed, joined_by), subject_of(placed, joined_by)
    charts: dict[str, Chart | None] = dict.fromkeys(metrics)
    for metric in charts:
        if known := [pair for pair in zip(placed, looks, strict=True) if value_on(pair[0], metric) is not None]:
            chart = charts[metric] = draw(known, metric, axis, subject)
            lacking = {axis: len(rows) - len(placed), metric: len(placed) - len(known)} if axis != metric else {}
            chart["usermeta"]["notes"] += [_left_out(count, name) for name, count in lacking.items() if count]
    return charts


def _left_out(count: int, name: str) -> str:
    subject = "1 result is" if count == 1 else f"{count} results are"
    return f"{subject} not drawn, for lack of a value for {title_of(name)}."
