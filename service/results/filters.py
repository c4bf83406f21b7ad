"""Filters on jobs, from a URL's query. A misspelt one is refused, since ignoring it would show the wrong rows."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from sqlalchemy import ColumnElement, func, or_, select, true

from ...hdl.catalogue import algorithms
from ...jobs.api.answers import STATUSES
from ...jobs.basics import values
from ...jobs.basics.problems import unknown_name
from ...jobs.designs.reading import parameter_value
from ...jobs.spec import fields
from ...jobs.spec.job import PARAMS
from ..database.tables import JobRow, searchable
from .tables import ResultRow

Filters = list[ColumnElement[bool]]

_UNFILTERED = ("tools", "labels", "first_seed", "search_runs")
_COLUMNS = {"sweep": "sweep_id", "group": "group_key", "flow": "flow_key"}
# Jobs that differ only in these have one result, so a filter on them may ask for one that has been replaced.
_OF_ONE_RUN = ("id", "sweep", "commit", "submitter", "seeds", "board", "modulus", "status")
LIMITS = (*(f"max_{name}" for name in ("luts", "ffs", "slices", "dsps", "brams", "latency_us")), "min_fmax_mhz")


def _parsers() -> dict[str, Callable[[Any], Any]]:
    names = tuple(algorithms())
    spec = {name: parse for name, parse in fields.parsers(()).items() if name not in _UNFILTERED}
    texts = {name: partial(values.text, name) for name in ("design", "branch", "commit", "sweep", "submitter")}
    params = {
        PARAMS + name: partial(values.like, PARAMS + name, choices=choices)
        for name, choices in fields.parameter_choices(names).items()
    }
    named = {"status": STATUSES, "origin": ("measured", "estimated", "imported")}
    return {**spec, **texts, **{n: partial(values.name, n, choices=known) for n, known in named.items()}, **params}


def _result_parsers() -> dict[str, Callable[[Any], Any]]:
    limits = {name: partial(values.number, name, lowest=0, highest=1e12) for name in LIMITS}
    return limits | {
        **{name: partial(values.text, name) for name in ("name", "group", "flow", "id")},
        "output_bound": partial(values.integer, "output_bound", choices=range(1, 9)),
        "chains": partial(values.boolean, "chains"),
    }


def filter_names(results: bool = False) -> list[str]:
    return [*_parsers(), *(_result_parsers() if results else ())]


def job_filters(query: Iterable[tuple[str, str]], others: Iterable[str] = ()) -> Filters:
    """A field that is given several times matches any of its values. `others` are query names that are not filters."""
    return [_matches(JobRow, name, choices) for name, choices in _wanted(query, _parsers(), others).items()]


def result_filters(query: Iterable[tuple[str, str]], others: Iterable[str] = (), any_params: bool = False) -> Filters:
    """On the table of results: the latest for each configuration, branch and tool version, of the jobs asked for."""
    wanted = _wanted(query, _parsers() | _result_parsers(), others, any_params)
    conditions = {name: _matches(ResultRow, name, choices) for name, choices in wanted.items()}
    if not (among := [condition for name, condition in conditions.items() if name in _OF_ONE_RUN]):
        return [ResultRow.latest == true(), *conditions.values()]
    latest = select(func.max(ResultRow.serial)).where(*among).group_by(ResultRow.result_key)
    return [ResultRow.serial.in_(latest.correlate(None)), *conditions.values()]


def _wanted(
    query: Iterable[tuple[str, str]],
    parsers: dict[str, Callable[[Any], Any]],
    others: Iterable[str],
    any_params: bool = False,
) -> dict[str, list[Any]]:
    query = list(query)
    if any_params or any(name in ("design", "name", "group") and value for name, value in query):
        parsers |= {name: partial(parameter_value, name) for name, _ in query if name.startswith(PARAMS)}
    wanted: dict[str, list[Any]] = {}
    for name, value in query:
        if name not in parsers and name not in others:
            raise unknown_name(name, name, value, [*parsers, *others])
        if name in parsers and value:
            wanted.setdefault(name, []).append(parsers[name](value))
    return wanted


def _matches(table: type[JobRow | ResultRow], name: str, choices: list[Any]) -> ColumnElement[bool]:
    if name.startswith(PARAMS):
        texts = [searchable({name.removeprefix(PARAMS): choice}) for choice in choices]
        return or_(*(table.params.contains(text, autoescape=True) for text in texts))
    if name in LIMITS:
        column = getattr(table, name[4:])
        return column <= min(choices) if name.startswith("max_") else column >= max(choices)
    return getattr(table, _COLUMNS.get(name, name)).in_(choices)
