"""Vega-Lite charts of results."""

from collections.abc import Sequence

from ...jobs.metrics.registry import METRICS
from ...service.results.tables import ResultRow
from .axes import AXES
from .layers import GUIDE, Chart
from .lines import along
from .plane import area_against_time, scatter

__all__ = ["AXES", "GUIDE", "Chart", "against", "area_against_time"]


def against(rows: Sequence[ResultRow], metric: str, axis: str) -> Chart | None:
    """A metric against a field, a parameter or another metric. None if no result has both."""
    return (scatter if axis in METRICS else along)(rows, metric, axis)
