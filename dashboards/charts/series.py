"""Sorts results into lines, and gives each the colour, the shape and the words that tell it from the others.

Colour and shape follow the design. Where there is one design, they follow the first thing in which its results differ.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ...hdl.catalogue import algorithms
from ...jobs.catalogue.toolchains import DEFAULT_STRATEGY
from ...jobs.spec.job import PARAMS
from ...service.results.filters import settings_of
from ...service.results.tables import ResultRow
from ..palette import SPARE_SHAPES, VERSION_MARKS, mark_of, nth_mark
from .axes import ACROSS_GROUPS, value_on, value_text

Traits = dict[str, Any]

# The value of each field that needs no mention.
_PLAIN: Traits = {"branch": "", "dirty": False, "strategy": DEFAULT_STRATEGY, "target_mhz": "", "lab": ""}
_WORDS = {
    **{"version": "v{}", "k": "k={}", "n_bits": "{} bits", "branch": "@{}", "dirty": "uncommitted"},
    **{"target_mhz": "for {} MHz", "lab": "from {}", "strategy": "strategy={}", "tools": "{}"},
}
_PLAIN_WORDS = {"branch": "no branch", "dirty": "committed", "target_mhz": "no target", "lab": "here"}
# With more lines than these, a legend that named each would be longer than the chart.
_MOST_NAMED_LINES = 12


@dataclass(frozen=True)
class Look:
    # Its entry in the legend, and where that stands.
    key: str
    order: tuple[Any, ...]
    colour: str
    shape: str
    # The words beside it in the chart.
    label: str
    # Equal for results that differ in nothing but the axis.
    line: int
    # 0 on the line with the usual settings, and counting up on the others of its colour.
    variant: int


def looks_of(rows: Sequence[ResultRow], axis: str | None = None) -> list[Look]:
    """The look of each result. Without an axis no results are joined, and all of one colour have one shape."""
    traits = _distinguishing(rows, axis)
    one_design = len({row.name for row in rows}) == 1
    hue = next((name for own in sorted(traits, key=len, reverse=True) for name in own), None) if one_design else None
    filled = _with_usual_values(rows, traits)
    members = _lines(rows, filled, axis)

    def words_of(line: list[int]) -> str:
        stated = {name: value for index in line for name, value in traits[index].items()}
        plain = _plain_values(rows[line[0]])
        return " ".join(_word(name, v) for name, v in stated.items() if name == hue or v != plain.get(name))

    words = [words_of(line) for line in members]
    shades: list[Any] = [filled[line[0]].get(hue) if hue else rows[line[0]].name for line in members]
    in_order = sorted(set(shades), key=natural_order)
    usual_first = sorted(range(len(members)), key=lambda line: (words[line].count("="), -len(members[line]), line))
    looks: dict[int, Look] = {}
    variants: Counter[Any] = Counter()
    for line in usual_first:
        shade, name = shades[line], rows[members[line][0]].name
        variant, place = variants[shade], in_order.index(shade)
        variants[shade] += 1
        if hue:
            colour, shape = (hue == "version" and VERSION_MARKS.get(shade)) or nth_mark(place)
            key, label = _word(hue, shade), words[line] or _word(hue, shade)
            if axis and len(members) <= _MOST_NAMED_LINES:
                key, shape = label, SPARE_SHAPES[(variant - 1) % len(SPARE_SHAPES)] if variant else shape
        else:
            colour, shape = mark_of(name)
            key, label = name, words[line] if axis == "name" else f"{name} {words[line]}".strip()
        looks |= dict.fromkeys(members[line], Look(key, (place, variant), colour, shape, label, line, variant))
    return [looks[index] for index in range(len(rows))]


def subject_of(rows: Sequence[ResultRow], axis: str | None = None) -> str:
    """The design and the settings that all these results share, if they are of one design."""
    if len({row.name for row in rows}) != 1:
        return ""
    seen, plain = _values_by_design(rows, [_traits(row) for row in rows]), _plain_values(rows[0])
    shared = {name: next(iter(counts)) for (_, name), counts in seen.items() if len(counts) == 1}
    told = {name: value for name, value in shared.items() if name not in (axis, "n_bits", "tools")}
    return " ".join([rows[0].name, *(_word(name, value) for name, value in told.items() if value != plain.get(name))])


def natural_order(value: object) -> tuple[bool, float, str]:
    """Numbers by size, and then text."""
    return (False, value, "") if isinstance(value, int | float) else (True, 0, str(value))


def _traits(row: ResultRow) -> Traits:
    """All that sets a result apart within its design. What does not apply to it is left out."""
    settings = settings_of(row.algorithm, row.version, row.settings)
    return {
        **{name: value for name in ("version", "k") if (value := getattr(row, name))},
        **{PARAMS + name: value for name, value in settings.items()},
        **{name: getattr(row, name) or plain for name, plain in _PLAIN.items()},
        **{name: value for name in ("n_bits", "tools") if (value := getattr(row, name))},
    }


def _plain_values(row: ResultRow) -> Traits:
    algorithm = algorithms().get(row.algorithm or "")
    parameters = algorithm.parameters if algorithm else ()
    return _PLAIN | {PARAMS + one.name: one.default for one in parameters if not one.default_for}


def _values_by_design(rows: Sequence[ResultRow], traits: list[Traits]) -> dict[tuple[str, str], Counter[Any]]:
    seen: dict[tuple[str, str], Counter[Any]] = defaultdict(Counter)
    for row, own in zip(rows, traits, strict=True):
        for name, value in own.items():
            seen[row.name, name][value] += 1
    return seen


def _distinguishing(rows: Sequence[ResultRow], axis: str | None) -> list[Traits]:
    """Of each result, the traits in which it differs from another of its design, other than by the axis."""
    traits = [_traits(row) for row in rows]
    # A user's design that is given no value for a parameter has that of its source, which may be any.
    for design, name in _values_by_design(rows, traits):
        if name.startswith(PARAMS):
            for row, own in zip(rows, traits, strict=True):
                if row.name == design and not row.algorithm:
                    own.setdefault(name, "")
    seen = _values_by_design(rows, traits)
    along = {name.lower() for name in ACROSS_GROUPS.get(axis or "", {axis or ""})}
    labs = len({row.lab for row in rows}) > 1
    return [
        {
            name: value
            for name, value in own.items()
            if name.lower() not in along and (len(seen[row.name, name]) > 1 or (name == "lab" and labs))
        }
        for row, own in zip(rows, traits, strict=True)
    ]


def _with_usual_values(rows: Sequence[ResultRow], traits: list[Traits]) -> list[Traits]:
    """A version that lacks a parameter belongs on the line that has its default, or else its most common value."""
    usual: dict[str, Traits] = defaultdict(dict)
    plain = {row.name: _plain_values(row) for row in rows}
    for (design, name), counts in _values_by_design(rows, traits).items():
        default = plain[design].get(name)
        usual[design][name] = default if default in counts else counts.most_common(1)[0][0]
    return [usual[row.name] | own for row, own in zip(rows, traits, strict=True)]


def _lines(rows: Sequence[ResultRow], traits: list[Traits], axis: str | None) -> list[list[int]]:
    """The indexes of the results on each line. A line has one result at each place of the axis."""
    lines: dict[tuple[str, int], list[int]] = defaultdict(list)
    taken: Counter[tuple[str, object]] = Counter()
    for index, (row, own) in enumerate(zip(rows, traits, strict=True)):
        alike, place = repr([row.name, own]), axis and value_on(row, axis)
        lines[alike, taken[alike, place]].append(index)
        taken[alike, place] += 1
    return list(lines.values())


def _word(name: str, value: object) -> str:
    if name.startswith(PARAMS):
        return f"{name.removeprefix(PARAMS)}={'default' if value == '' else value_text(value)}"
    if name in _PLAIN_WORDS and value == _PLAIN[name]:
        return _PLAIN_WORDS[name]
    return _WORDS[name].format(value_text(value))
