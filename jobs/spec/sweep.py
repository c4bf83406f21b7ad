"""Expands a sweep into its jobs. `docs/sweeps.md` gives the rules."""

import math
from collections.abc import Iterator
from itertools import product
from typing import Annotated, Any

from pydantic import BaseModel, Field

from ...hdl.catalogue import algorithms
from ..basics import values
from ..basics.assurance import Assurance
from ..basics.blocks import Typed, read_fields, whole
from ..basics.problems import InvalidInputError, Problem, describe, invalid, refused, unknown_name
from ..catalogue.moduli import modulus_value
from ..designs.reading import identifier, parameter_value
from . import fields
from .budgets import read_budgets
from .job import PARAMS, JobSpec
from .resolution import applicable, resolve

MOST_POINTS = 20_000
# Of all its jobs written out, since each job stores its own design block with the list of its files.
MOST_MB = 32
MOST_PIPELINES = 1000
PRIORITIES = range(-100, 101)

_MOST_PROBLEMS = 20

Axes = dict[str, list[Any]]


class Skipped(BaseModel):
    spec: dict[str, Any] = Field(description="The fields of the combination, as far as they were given.")
    reason: str


class SweepOptions(BaseModel, frozen=True):
    """What a document says beside the fields of its jobs."""

    name: str | None = None
    branch: str | None = None
    commit: str | None = None
    dirty: bool = Field(default=False, description="The files differ from those of `commit`.")
    fresh: bool = Field(default=False, description="Bypass the cache.")
    auxiliary: bool = Field(default=False, description="Leave the jobs out of the results.")
    budgets: Annotated[dict[str, int | float] | None, Typed(read_budgets, schema={"type": "object"})] = Field(
        default=None, description="Limits on the figures, for `montbench check`."
    )
    min_assurance: Assurance | None = Field(default=None, description="What `montbench check` asks of every job.")
    priority: Annotated[int, whole(PRIORITIES)] = 0


class SweepPlan(SweepOptions, frozen=True):
    jobs: list[JobSpec] = []
    skipped: list[Skipped] = []
    # Fields that were given, and that mean nothing to any of the combinations.
    unused: list[str] = []

    def with_jobs(self, jobs: list[JobSpec]) -> "SweepPlan":
        return self.model_copy(update={"jobs": jobs})


def expand_sweep(document: object, most_points: int = MOST_POINTS, smallest_width: int | None = None) -> SweepPlan:
    if document is None:
        raise refused("document", "The document is empty. It needs an `algorithm` or a `design`.")
    top = values.mapping("", document, [*JobSpec.model_fields, *SweepOptions.model_fields, "matrix"])
    # An empty one is what a script gives for a variable that is not set.
    given = {name: value for name in SweepOptions.model_fields if (value := top.pop(name, "")) != ""}
    options = read_fields(SweepOptions, "", given)
    matrix = _listed("matrix", top.pop("matrix", {}))
    blocks: list[Axes] = []
    points = size = 0
    for block in matrix:
        blocks.append(_axes(top, values.mapping("matrix", block, JobSpec.model_fields)))
        points += math.prod(len(axis) for axis in blocks[-1].values())
        if points > most_points:
            raise _too_many(points, most_points, blocks[-1])
        size += _written_size(blocks[-1])
        check_size(size)
    parsed = _parsed(blocks)
    _check_generated(parsed)
    jobs, skipped, unused = _combine(parsed, smallest_width)
    return SweepPlan(jobs=jobs, skipped=skipped, unused=unused, **options)


def expand_job(document: object, smallest_width: int | None = None) -> SweepPlan:
    """A sweep of exactly one job."""
    plan = expand_sweep(document, smallest_width=smallest_width)
    if (count := len(plan.jobs) + len(plan.skipped)) > 1:
        raise invalid("document", count, "jobs are described, where one is wanted", "one value per field, or a sweep")
    return plan


def check_size(characters: int) -> None:
    """Refuses a sweep whose jobs, written out one by one, would take this many characters."""
    if characters > MOST_MB * 2**20:
        message = f"sweep: its jobs come to more than {MOST_MB} MB, as each lists its design's files. Split it."
        raise refused("sweep", message, allowed=f"at most {MOST_MB} MB")


def _check_generated(blocks: list[Axes]) -> None:
    """Each pipeline is generated when it is submitted, in a time that grows with the square of its width."""
    size = 0
    for block in blocks:
        generators = sum(algorithms()[name].generated for name in block.get("algorithm", ()))
        shapes = (axis for field, axis in block.items() if field in ("k", "version") or field.startswith(PARAMS))
        widths = (modulus_value(modulus).bit_length() for modulus in block.get("modulus", ()))
        size += generators * math.prod(map(len, shapes)) * sum(max(1, (bits / 64) ** 2) for bits in widths)
    if size > MOST_PIPELINES:
        reason = "pipelines are too many for one sweep, where one of N > 64 bits counts as (N/64)^2; split it"
        raise invalid("sweep", round(size), reason, f"at most {MOST_PIPELINES}")


def _written_size(block: Axes) -> int:
    points = math.prod(len(axis) for axis in block.values())
    return sum(points * len(field) + points // len(axis) * len(repr(axis)) for field, axis in block.items())


def _listed(field: str, value: object) -> list[Any]:
    if isinstance(value, list | tuple | range):
        if not value:
            raise invalid(field, [], "is an empty list, which gives no jobs", "one value or more")
        return list(value)
    return [value]


def _axes(defaults: dict[str, Any], block: dict[str, Any]) -> Axes:
    """The values of each field in a block. Its algorithm or design replaces whichever of the two the sweep names."""
    subjects = ("algorithm", "design")
    replaced = subjects if any(subject in block for subject in subjects) else ()
    flat = {field: value for field, value in defaults.items() if field not in replaced} | block
    if all(subject in flat for subject in subjects):
        raise invalid("design", flat["design"], "is given beside `algorithm`; put each in its own block of `matrix`")
    flat.pop("params", None)
    for given in (defaults, block):
        params = values.mapping("params", given.get("params", {}), keep_case="design" in flat)
        flat |= {PARAMS + name: value for name, value in params.items()}
    return {field: _listed(field, value) for field, value in flat.items()}


def _too_many(points: int, most_points: int, block: Axes) -> InvalidInputError:
    sizes = ", ".join(f"{len(axis)} of {field}" for field, axis in block.items() if len(axis) > 1)
    reason = f"points are too many for one sweep{f' ({sizes})' if sizes else ''}; split it"
    return invalid("sweep", points, reason, f"at most {most_points} points")


def _parsed(blocks: list[Axes]) -> list[Axes]:
    """The blocks with typed values. Every bad value is reported, not only the first."""
    if not all("algorithm" in block or "design" in block for block in blocks):
        allowed = describe(list(algorithms()))
        message = f"algorithm: this field is required, unless there is a `design`. Allowed: {allowed}."
        raise refused("algorithm", message, allowed=allowed)
    named = (name for block in blocks for name in block.get("algorithm", ()))
    names = tuple(dict.fromkeys(values.name("algorithm", name, list(algorithms())) for name in named))
    readers = fields.readers(names)
    problems: list[Problem] = []

    def typed(block: Axes, field: str) -> Iterator[Any]:
        for value in block[field]:
            try:
                if "design" in block and field.startswith(PARAMS):
                    identifier("params", field.removeprefix(PARAMS))
                    yield parameter_value(field, value)
                elif field in readers:
                    yield readers[field](field, value)
                else:
                    raise unknown_name(field, field.removeprefix(PARAMS), value, fields.parameter_choices(names))
            except InvalidInputError as error:
                problems.extend(error.problems)
                if len(problems) >= _MOST_PROBLEMS:
                    raise InvalidInputError(*problems) from None

    parsed = [{field: list(dict.fromkeys(typed(block, field))) for field in block} for block in blocks]
    if problems:
        raise InvalidInputError(*problems)
    return parsed


def _combine(blocks: list[Axes], smallest_width: int | None) -> tuple[list[JobSpec], list[Skipped], list[str]]:
    """The jobs, the combinations that cannot be built, and the fields that apply to none of either."""
    jobs: dict[str, JobSpec] = {}
    skipped: dict[str, Skipped] = {}
    fitting: set[tuple[str, Any]] = set()
    blamed: dict[tuple[str, Any], Problem] = {}
    # A board is dropped only where it is `none`, which is then what was asked for.
    used = {"board"}
    order = list(JobSpec.model_fields)
    for block in blocks:
        # A fixed order of the fields, so that the order of the jobs does not depend on how the file is written.
        names = sorted(block, key=lambda field: (order.index(field) if field in order else len(order), field))
        refusals: list[Problem] = []
        for row in product(*(block[name] for name in names)):
            point = applicable(dict(zip(names, row, strict=True)))
            used.update(point)
            try:
                spec = resolve(point, smallest_width)
            except InvalidInputError as error:
                problem = error.problems[0]
                refusals.append(problem)
                skipped.setdefault(repr(_nested(point)), Skipped(spec=_nested(point), reason=problem.message))
                if problem.field in point:
                    blamed.setdefault((problem.field, point[problem.field]), problem)
            else:
                jobs.setdefault(spec.model_dump_json(), spec)
                fitting.update(point.items())
        if len(refusals) == math.prod(len(axis) for axis in block.values()):
            raise InvalidInputError(*refusals[:_MOST_PROBLEMS])
    if unfit := [problem for value, problem in blamed.items() if value not in fitting]:
        raise InvalidInputError(*unfit[:_MOST_PROBLEMS])
    return list(jobs.values()), list(skipped.values()), sorted({name for block in blocks for name in block} - used)


def _nested(point: dict[str, Any]) -> dict[str, Any]:
    plain = {field: dict(value) if isinstance(value, tuple) else value for field, value in point.items()}
    if "design" in plain:
        plain["design"] = {"name": point["design"].name}
    params = {field.removeprefix(PARAMS): plain.pop(field) for field in point if field.startswith(PARAMS)}
    return plain | {"params": params}
