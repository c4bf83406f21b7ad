"""Filters on jobs, from a URL's query. A misspelt one is refused, since ignoring it would show the wrong rows."""

from collections.abc import Iterable
from functools import cache
from typing import Any

from sqlalchemy import ColumnElement, func, or_, select, true

from ...hdl.catalogue import algorithms
from ...jobs.basics import values
from ...jobs.basics.assurance import MEANINGS
from ...jobs.basics.blocks import Reader, between, one_of, whole
from ...jobs.basics.problems import unknown_name
from ...jobs.designs.reading import parameter_value
from ...jobs.metrics.registry import METRICS
from ...jobs.spec import fields
from ...jobs.spec.job import PARAMS
from ...jobs.stages.state import STATUSES
from ..database.tables import JobRow, searchable
from .tables import ResultRow

Filters = list[ColumnElement[bool]]

_UNFILTERED = ("tools", "labels", "first_seed", "search_runs", "proof_budget_s")
_COLUMNS = {"sweep": "sweep_id", "group": "group_key", "flow": "flow_key"}
# Jobs that differ only in these have one result, so a filter on them may ask for one that has been replaced.
_OF_ONE_RUN = ("id", "sweep", "commit", "submitter", "seeds", "board", "modulus", "status")
# For each metric, the filter that leaves out what is worse than a value.
LIMITS = {f"{'min' if metric.more_is_better else 'max'}_{name}": name for name, metric in METRICS.items()}


@cache
def _job_readers() -> dict[str, Reader]:
    spec = fields.readers(tuple(algorithms()))
    return {
        **{name: read for name, read in spec.items() if name not in _UNFILTERED},
        **dict.fromkeys(("design", "branch", "commit", "sweep", "submitter"), values.text),
        "status": one_of(STATUSES).read,
        "origin": one_of(("measured", "estimated", "imported")).read,
    }


_RESULT_READERS: dict[str, Reader] = {
    **dict.fromkeys(LIMITS, between(0, 1e12).read),
    **dict.fromkeys(("name", "group", "flow", "id"), values.text),
    "output_bound": whole(range(1, 9)).read,
    "chains": values.boolean,
    "assurance": one_of(list(MEANINGS)).read,
}


def filter_names(results: bool = False) -> list[str]:
    return [*_job_readers(), *(_RESULT_READERS if results else ())]


def job_filters(query: Iterable[tuple[str, str]], others: Iterable[str] = ()) -> Filters:
    """Conditions on jobs. A repeated field matches any of its values. `others` are names that are no filters."""
    return [_matches(JobRow, name, choices) for name, choices in _wanted(query, _job_readers(), others).items()]


def result_filters(query: Iterable[tuple[str, str]], others: Iterable[str] = (), any_params: bool = False) -> Filters:
    """Conditions on results: the latest for each configuration, branch and tool version, of the jobs asked for."""
    wanted = _wanted(query, _job_readers() | _RESULT_READERS, others, any_params)
    conditions = {name: _matches(ResultRow, name, choices) for name, choices in wanted.items()}
    if not (among := [condition for name, condition in conditions.items() if name in _OF_ONE_RUN]):
        return [ResultRow.latest == true(), *conditions.values()]
    latest = select(func.max(ResultRow.serial)).where(*among).group_by(ResultRow.result_key)
    return [ResultRow.serial.in_(latest.correlate(None)), *conditions.values()]


def _wanted(
    query: Iterable[tuple[str, str]],
    readers: dict[str, Reader],
    others: Iterable[str],
    any_params: bool = False,
) -> dict[str, list[Any]]:
    query = list(query)
    if any_params or any(name in ("design", "name", "group") and value for name, value in query):
        readers = readers | {name: parameter_value for name, _ in query if name.startswith(PARAMS)}
    wanted: dict[str, list[Any]] = {}
    for name, value in query:
        if name not in readers and name not in others:
            raise unknown_name(name, name, value, [*readers, *others])
        if name in readers and value:
            wanted.setdefault(name, []).append(readers[name](name, value))
    return wanted


def _matches(table: type[JobRow | ResultRow], name: str, choices: list[Any]) -> ColumnElement[bool]:
    if name.startswith(PARAMS):
        texts = [searchable({name.removeprefix(PARAMS): choice}) for choice in choices]
        return or_(*(table.params.contains(text, autoescape=True) for text in texts))
    if name in LIMITS:
        column = ResultRow.column(LIMITS[name])
        return column <= min(choices) if name.startswith("max_") else column >= max(choices)
    return getattr(table, _COLUMNS.get(name, name)).in_(choices)
