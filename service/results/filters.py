"""Filters on jobs, from a URL's query. A misspelt one is refused, since ignoring it would show the wrong rows."""

from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any

from sqlalchemy import ColumnElement, false, func, or_, select, true

from ...hdl.catalogue import algorithms
from ...hdl.description import Value
from ...hdl.operations import operations
from ...jobs.basics import values
from ...jobs.basics.assurance import MEANINGS
from ...jobs.basics.blocks import Reader, between, one_of, whole
from ...jobs.basics.problems import unknown_name
from ...jobs.catalogue.moduli import modulus_value
from ...jobs.designs.reading import parameter_value
from ...jobs.metrics.registry import METRICS
from ...jobs.spec import fields
from ...jobs.spec.job import PARAMS
from ...jobs.stages.state import STATUSES
from ..database.tables import JobRow, searchable
from .shared import NOT_REPLACED
from .tables import MEASURED_HERE, ResultRow

Filters = list[ColumnElement[bool]]

_UNFILTERED = ("tools", "labels", "first_seed", "search_runs", "proof_budget_s")
_COLUMNS = {"sweep": "sweep_id", "group": "group_key", "flow": "flow_key"}
# Jobs that differ only in these have one result, so a filter on them may ask for one that has been replaced.
_OF_THE_PAST = ("id", "sweep", "commit")
_OF_ONE_RUN = (*_OF_THE_PAST, "submitter", "seeds", "board", "modulus", "status")
_OF_A_DESIGN = ("name", "algorithm", "design", "branch", "device", "n_bits", "modulus", "operation", "group")
# For each metric, the filter that leaves out what is worse than a value.
LIMITS = {f"{'min' if metric.more_is_better else 'max'}_{name}": name for name, metric in METRICS.items()}
# As the value of a parameter, it matches the versions of a core that lack a parameter which its other versions have.
NOT_APPLICABLE = "(none)"
# The filters that say whose results are meant.
SOURCES = ("reference", "lab", "own")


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
    **dict.fromkeys(("name", "group", "flow", "id", "lab"), values.text),
    "output_bound": whole(range(1, 9)).read,
    **dict.fromkeys(("chains", "dirty", "reference", "own"), values.boolean),
    "operation": one_of(list(operations())).read,
    "assurance": one_of(list(MEANINGS)).read,
}


def filter_names(results: bool = False) -> list[str]:
    return [*_job_readers(), *(_RESULT_READERS if results else ())]


def job_filters(query: Iterable[tuple[str, str]], others: Iterable[str] = ()) -> Filters:
    """Conditions on jobs. A repeated field matches any of its values. `others` are names that are no filters."""
    return [_matches(JobRow, name, choices) for name, choices in _wanted(query, _job_readers(), others).items()]


def result_filters(query: Iterable[tuple[str, str]], others: Iterable[str] = (), any_params: bool = False) -> Filters:
    """Conditions on results: those that stand, or would if there were only the jobs asked for."""
    wanted = _wanted(query, _job_readers() | _RESULT_READERS, others, any_params)
    conditions = {name: _matches(ResultRow, name, choices) for name, choices in wanted.items()}
    of_the_past = any(name in wanted for name in _OF_THE_PAST)
    if "branch" in wanted and "dirty" not in wanted and "id" not in wanted and "sweep" not in wanted:
        conditions["dirty"] = ResultRow.dirty == false()
    if not (among := [condition for name, condition in conditions.items() if name in _OF_ONE_RUN]):
        return [ResultRow.latest == true(), NOT_REPLACED, *conditions.values()]
    if not of_the_past:
        among += [ResultRow.broken_by.is_(None), NOT_REPLACED]
    newest_first = (ResultRow.latest.desc(), ResultRow.place.desc(), ResultRow.serial.desc())
    rivals = (ResultRow.result_key, ResultRow.dirty, ResultRow.fixed_modulus)
    rank = func.row_number().over(partition_by=rivals, order_by=newest_first).label("rank")
    ranked = select(ResultRow.serial, rank).where(*among).correlate(None).subquery()
    first = ResultRow.serial.in_(select(ranked.c.serial).where(ranked.c.rank == 1).correlate(None))
    if not of_the_past:
        # A fixed modulus picks circuits and not runs, and uncommitted work is not looked for behind later commits.
        first &= ResultRow.latest | (ResultRow.fixed_modulus.is_(None) & ~ResultRow.dirty)
    return [first, ResultRow.withdrawn_by.is_(None), *conditions.values()]


def own_unless_asked(query: Iterable[tuple[str, str]]) -> Filters:
    """For answers that programs read: they have what was measured elsewhere only under `reference=true` or `lab`."""
    wanted = _wanted([pair for pair in query if pair[0] in SOURCES], _RESULT_READERS, ())
    if True in wanted.get("reference", ()):
        return []
    return [ResultRow.reference == false()] if "lab" in wanted or False in wanted.get("own", ()) else [MEASURED_HERE]


def design_filters(query: Iterable[tuple[str, str]]) -> Filters:
    """Conditions by those of the query's filters that say which design is meant, whether or not it stands."""
    wanted = _wanted([pair for pair in query if pair[0] in _OF_A_DESIGN], _job_readers() | _RESULT_READERS, ())
    return [_matches(ResultRow, name, choices) for name, choices in wanted.items()]


def with_other_versions(query: Iterable[tuple[str, str]]) -> list[tuple[str, str]]:
    """The query, so changed that a filter on a parameter keeps the versions to which that does not apply."""
    query = list(query)
    asked = dict.fromkeys(name for name, value in query if name.startswith(PARAMS) and value)
    added = [(name, NOT_APPLICABLE) for name in asked if _versions_without(name.removeprefix(PARAMS))]
    return [*query, *(pair for pair in added if pair not in query)]


def settings_of(algorithm: str | None, version: int | None, stored: Mapping[str, Value]) -> dict[str, Value]:
    """A result's parameters, with those that are not stored while they have their default."""
    core = algorithms().get(algorithm or "")
    parameters = core.parameters_of(version) if core and version else ()
    return {**stored, **{one.name: one.default for one in parameters if one.added_later and one.name not in stored}}


def _versions_without(name: str) -> list[tuple[str, set[int]]]:
    """Each algorithm that has this parameter in only some of its versions, with the others."""
    return [
        (algorithm.name, others)
        for algorithm in algorithms().values()
        for parameter in algorithm.parameters
        if parameter.name == name and (others := set(algorithm.versions) - set(parameter.versions))
    ]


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
        if name in readers and name.startswith(PARAMS) and value == NOT_APPLICABLE:
            wanted.setdefault(name, []).append(value)
        elif name in readers and value:
            wanted.setdefault(name, []).append(readers[name](name, value))
    return wanted


def _matches(table: type[JobRow | ResultRow], name: str, choices: list[Any]) -> ColumnElement[bool]:
    if name.startswith(PARAMS):
        return _has_parameter(table, name.removeprefix(PARAMS), choices)
    if name in LIMITS:
        column = ResultRow.column(LIMITS[name])
        return column <= min(choices) if name.startswith("max_") else column >= max(choices)
    if name == "own":
        return or_(*(MEASURED_HERE if choice else ~MEASURED_HERE for choice in choices))
    if name == "modulus":
        # What was stored in hex may have got a name since.
        numbers = [hex(modulus_value(choice)) for choice in choices]
        return table.fixed_modulus.in_(numbers) | table.modulus.in_([*choices, *numbers])
    return getattr(table, _COLUMNS.get(name, name)).in_(choices)


def _has_parameter(table: type[JobRow | ResultRow], name: str, choices: list[Any]) -> ColumnElement[bool]:
    """A parameter that was added to a core later is not stored while it has its default."""
    stored = (table.params.contains(searchable({name: choice}), autoescape=True) for choice in choices)
    absent = ~table.params.contains(f",{name}=", autoescape=True)
    by_default = (
        absent & (table.algorithm == algorithm.name) & table.version.in_(parameter.versions)
        for algorithm in algorithms().values()
        for parameter in algorithm.parameters
        if parameter.added_later and parameter.name == name and parameter.default in choices
    )
    lacking = (
        (table.algorithm == algorithm) & table.version.in_(sorted(versions))
        for algorithm, versions in (_versions_without(name) if NOT_APPLICABLE in choices else ())
    )
    return or_(*stored, *by_default, *lacking)
