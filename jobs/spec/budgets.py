"""Absolute limits on the figures of a sweep's jobs, which `montbench check` and `montbench tune` hold them to."""

from collections.abc import Mapping

from ..basics import values
from ..basics.problems import invalid
from ..metrics.derivation import whole_if_possible
from ..metrics.registry import METRICS

_WORDS = {True: ("at_least", "min"), False: ("at_most", "max")}


def read_budgets(field: str, value: object) -> dict[str, float]:
    limits = values.mapping(field, value, METRICS)
    return {name: _limit(f"{field}.{name}", limit, METRICS[name].more_is_better) for name, limit in limits.items()}


def is_met(metric: str, limit: float, value: float | None) -> bool:
    return value is not None and (value >= limit if METRICS[metric].more_is_better else value <= limit)


def _limit(field: str, value: object, at_least: bool) -> float:
    """A number, or one with its direction spelt out, as in `{at_least: 100}`."""
    if isinstance(value, Mapping):
        given = values.mapping(field, value, [*_WORDS[True], *_WORDS[False]])
        if len(given) != 1 or not given.keys() <= set(_WORDS[at_least]):
            kind = "lower" if at_least else "upper"
            raise invalid(field, value, f"is not one {kind} limit", f"a number, or {{{_WORDS[at_least][0]}: NUMBER}}")
        (value,) = given.values()
    return whole_if_possible(values.number(field, value, 0, 1e12))
