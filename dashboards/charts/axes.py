"""What a metric can be drawn against: a field of a result, one of its parameters, or another metric."""

import re

from ...hdl.description import Value
from ...jobs.basics import values
from ...jobs.metrics.registry import METRICS
from ...jobs.spec.job import PARAMS
from ...service.literature.claim_tests import figure
from ...service.results.filters import settings_of
from ...service.results.primes import short_name
from ...service.results.tables import ResultRow
from ..labels import FIELD_TITLES

# The usual axes, which the comparison page offers as tabs.
AXES = ("k", "version", "n_bits")
# The fields that all results of a group share. A chart against one takes the groups that differ only in these facts.
ACROSS_GROUPS = {
    "n_bits": {"n_bits"},
    "modulus": {"modulus", "n_bits"},
    "device": {"device", "toolchain", "tools", "fmax_method"},
    "toolchain": {"toolchain", "tools", "fmax_method"},
    "tools": {"toolchain", "tools", "fmax_method"},
}
_PARAMETER = re.compile(r"[\w$.]{1,200}")


def axis_named(text: str) -> str:
    """The axis that a user means. A design's own parameters keep their case."""
    text = text.strip()
    if text.lower().startswith(PARAMS) and _PARAMETER.fullmatch(name := text[len(PARAMS) :]):
        return PARAMS + name
    return values.name("against", text, (*FIELD_TITLES, *METRICS, f"{PARAMS}NAME"))


def value_on(row: ResultRow, axis: str) -> Value | float | None:
    """Where the result lies on the axis, or None if it has no such value."""
    if axis.startswith(PARAMS):
        name, settings = axis.removeprefix(PARAMS), settings_of(row.algorithm, row.version, row.settings)
        value = settings.get(name, settings.get(name.lower(), settings.get(name.upper())))
        # A chart's numbers are doubles, and a parameter may be a whole modulus.
        return hex(value) if isinstance(value, int) and value.bit_length() > 53 else value
    if axis in METRICS:
        return row.metrics.get(axis)
    if axis == "modulus" and row.fixed_modulus:
        return short_name(int(row.fixed_modulus, 16))
    if axis == "lab":
        return row.lab or ("reference" if row.reference else "here")
    if axis == "commit":
        return row.commit and row.commit[:10]
    return getattr(row, axis) if axis in FIELD_TITLES else figure(row, axis)


def value_text(value: object) -> str:
    """A value as a filter takes it."""
    if isinstance(value, bool):
        return str(value).lower()
    return f"{value:.10g}" if isinstance(value, float) else str(value)
