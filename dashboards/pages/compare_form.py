"""The comparison page's form: what its query may hold, and the choices that a group's results offer."""

from collections import defaultdict
from dataclasses import dataclass

from ...jobs.basics import values
from ...jobs.basics.problems import InvalidInputError, echo, nearest, refused
from ...jobs.metrics.registry import METRICS
from ...jobs.spec.job import PARAMS
from ...service.results import rankings
from ...service.results.filters import NOT_APPLICABLE, SOURCES, filter_names, result_filters, settings_of
from ...service.results.rankings import SORTS, Group
from ..charts.axes import AXES, axis_named, value_text
from ..labels import FIELD_TITLES, TITLES
from ..selection import PARETO, Query, Selection

# The names in the page's query that are no filters.
VIEW = ("sort", "against", "chart", "page", "pick", "base", "bold")
_MOST_FIELDS, _MOST_CHOICES, _MOST_PARAMETERS = 300, 40, 40
_FACETS = {
    **{"name": "Design", "k": "k", "version": "Version", "output_bound": "Result", "chains": "Chains"},
    **{"assurance": "Assurance", "strategy": "Strategy", "target_mhz": "Target MHz", "branch": "Branch"},
    **{"dirty": "Uncommitted", "lab": "Lab"},
}


@dataclass(frozen=True)
class Mistake:
    """A field of the query that could not be read."""

    message: str
    # The field that was probably meant.
    meant: tuple[str, str] | None = None


@dataclass(frozen=True)
class Facet:
    """A field or a parameter in which results differ, with the values that they have."""

    name: str
    title: str
    choices: list[str]


def checked(query: Query) -> tuple[list[tuple[str, str]], list[Mistake]]:
    """The fields of the query that can be read, and what is wrong with the others."""
    if len(query) > _MOST_FIELDS:
        raise refused("query", f"The address has {len(query)} fields, and this page takes {_MOST_FIELDS}.")
    kept: list[tuple[str, str]] = []
    mistakes: list[Mistake] = []
    # Only then may the query name the parameters of a user's design.
    names_one = any(name in ("design", "name", "group") and value for name, value in query)
    known = [*filter_names(results=True), *VIEW]
    for name, value in dict.fromkeys(query):
        if name not in known and not (names_one and name.startswith(PARAMS)):
            meant = nearest(name, known)
            mistakes.append(Mistake(f"{echo(name)} is not a filter.", meant and (meant, value)))
        elif value:
            try:
                kept.append((name, _read(name, value)))
            except InvalidInputError as error:
                suggestion = error.problems[0].suggestion
                message = str(error).partition(" Did you mean")[0]
                mistakes.append(Mistake(message, None if suggestion is None else (name, value_text(suggestion))))
    return kept, mistakes


def _read(name: str, value: str) -> str:
    """The value as the form spells it."""
    if name == "page":
        return str(values.integer(name, value, range(1, 10**9)))
    if name == "against":
        return axis_named(value)
    if name == "chart":
        return values.name(name, value, (PARETO, *METRICS))
    if name == "sort":
        return "-" * value.startswith("-") + values.name(name, value.removeprefix("-"), SORTS)
    if name in VIEW:
        return values.text(name, value)
    result_filters([(name, value)], any_params=True)
    return value


def facets(selection: Selection, group: Group) -> list[Facet]:
    """The fields in which the group's results differ, and the parameters of the designs that are chosen."""
    whose = [pair for pair in selection.query if pair[0] in SOURCES and pair[0] != "lab"]
    whole = result_filters([("group", group.key), *whose])
    # Every branch may repeat every setting, so the two are read apart.
    rows = rankings.combinations(selection.session, whole, [*sorted(set(_FACETS) - {"branch"}), "algorithm", "params"])
    branches = rankings.combinations(selection.session, whole, ["branch"])
    held = {name: {getattr(row, name) for row in (branches if name == "branch" else rows)} for name in _FACETS}
    texts = {name: [value_text(value) for value in sorted(own - {None})] for name, own in held.items()}
    cores = {(row.name, row.algorithm, row.version, row.params) for row in rows}
    chosen = {*selection.given("name"), *selection.given("algorithm"), *selection.given("design")}
    found: dict[str, set[str]] = defaultdict(set)
    for _, algorithm, version, params in (core for core in cores if not chosen or core[0] in chosen):
        stored = {name: value for name, _, value in (pair.partition("=") for pair in params.split(",")) if name}
        for name, value in settings_of(algorithm, version, stored).items():
            found[PARAMS + name].add(value_text(value))
    # The user's own designs come first, so that no limit cuts them off.
    own_designs = {name for name, algorithm, *_ in cores if not algorithm}
    texts["name"].sort(key=lambda name: name not in own_designs)
    differing = sorted(name for name, choices in found.items() if len(choices) > 1)[:_MOST_PARAMETERS]
    texts |= {name: sorted(found[name], key=_by_size) for name in differing}
    return [
        Facet(
            name,
            _FACETS.get(name) or name.removeprefix(PARAMS),
            [one for one in dict.fromkeys([*choices[:_MOST_CHOICES], *selection.given(name)]) if one != NOT_APPLICABLE],
        )
        for name, choices in texts.items()
        if len(choices) > 1 or (choices and name in ("branch", "lab"))
    ]


def _by_size(text: str) -> tuple[bool, int, str]:
    return not text.isdigit(), len(text) if text.isdigit() else 0, text


def axis_choices(offered: list[Facet], group: Group, axis: str) -> dict[str, dict[str, str]]:
    """What a metric can usefully be drawn against, in sections. Each has the titles by name."""
    varying = [facet.name for facet in offered]
    names: list[str] = [*AXES, *varying, "device", "toolchain", *(["modulus"] if group.prime else []), axis]
    return {
        "Fields": {name: FIELD_TITLES[name] for name in names if name in FIELD_TITLES},
        "Parameters": {name: name.removeprefix(PARAMS) for name in names if name.startswith(PARAMS)},
        "Metrics": TITLES,
    }
