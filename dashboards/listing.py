"""Reads the query of a list's page. A mistake in it is shown beside the form, and then no rows are."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from fastapi import Request

from ..hdl.catalogue import algorithms
from ..jobs.basics import values
from ..jobs.basics.problems import InvalidInputError, Problem, echo, nearest
from ..service.browsing.searching import Condition
from ..service.paging import Paging
from ..service.results.filters import filter_names, job_filters

_MOST_FILTERS = 50
_CURSORS = range(10**18)
_LIMITS = range(1, 1001)

# Makes the conditions for one filter, from its name and its values.
Read = Callable[[str, list[str]], Sequence[Condition]]


@dataclass(frozen=True)
class Control:
    """A field of the form: a choice among `options`, which have their words, or else text."""

    name: str
    label: str
    options: Mapping[str, str] | None = None
    hint: str = ""


ALGORITHM = Control("algorithm", "Algorithm", {name: name for name in algorithms()})


@dataclass
class Listing:
    controls: Sequence[Control]
    # What the form's fields show, and the filters of the URL that have no field.
    shown: dict[str, str] = field(default_factory=dict)
    others: dict[str, list[str]] = field(default_factory=dict)
    # What is wrong, by the filter's name.
    mistakes: dict[str, str] = field(default_factory=dict)
    # Those of the filters that the page reads itself, and those of the filters on jobs.
    conditions: list[Condition] = field(default_factory=list)
    on_jobs: list[Condition] = field(default_factory=list)
    numbers: dict[str, int] = field(default_factory=dict)
    # Whether the rows that checks have added are asked for.
    added: bool = False

    @property
    def filtered(self) -> bool:
        return bool(self.shown or self.others)

    @property
    def status(self) -> int:
        return 422 if self.mistakes else 200

    def paging(self, limit: int) -> Paging:
        return Paging(self.numbers.get("cursor"), self.numbers.get("limit", limit))


def read_listing(request: Request, controls: Sequence[Control], own: Mapping[str, Read]) -> Listing:
    """`own` has the filters that the page reads itself. Any other is a filter on jobs, as in the API."""
    listing, asked = Listing(controls), dict[str, list[str]]()
    given = [(name, value.strip()) for name, value in request.query_params.multi_items() if value.strip()]
    for name, value in dict.fromkeys(given[:_MOST_FILTERS]):
        asked.setdefault(name, []).append(value)
    if len(given) > _MOST_FILTERS:
        listing.mistakes[""] = f"There are more than {_MOST_FILTERS} filters."
    # A design's parameters are filters only beside its name.
    design = [("design", "any")] if "design" in asked else []
    for name, texts in asked.items():
        try:
            if name in ("cursor", "open", "page", "limit"):
                listing.numbers[name] = _number(name, texts[-1])
            elif name == "added":
                listing.added = values.boolean(name, texts[-1])
            else:
                _note(listing, name, texts)
                if name in own:
                    listing.conditions += own[name](name, texts)
                elif name in filter_names() or (design and name.startswith("params.")):
                    beside = design if name.startswith("params.") else []
                    listing.on_jobs.append(job_filters([*beside, *((name, text) for text in texts)])[-1])
                else:
                    listing.mistakes[name] = _no_such_filter(name, [*own, *filter_names()])
        except InvalidInputError as error:
            listing.mistakes[name] = _in_words(error.problems[0], listing.shown)
    return listing


def _number(name: str, text: str) -> int:
    return values.integer(name, text, _LIMITS if name == "limit" else _CURSORS)


def _note(listing: Listing, name: str, texts: list[str]) -> None:
    if len(texts) == 1 and any(control.name == name for control in listing.controls):
        listing.shown[name] = texts[0]
    else:
        listing.others[name] = texts


def _no_such_filter(name: str, known: Sequence[str]) -> str:
    meant = nearest(name, known)
    return f"There is no filter {echo(name)}." + (f" Did you mean {echo(meant)}?" if meant else "")


def _in_words(problem: Problem, with_a_field: Mapping[str, str]) -> str:
    """Under a field, its label names it, and a list of its choices would only repeat them."""
    if problem.field not in with_a_field:
        return problem.message
    message = problem.message.removeprefix(f"{problem.field}: ")
    return message.replace(f" Allowed: {problem.allowed}.", "") if problem.suggestion else message
