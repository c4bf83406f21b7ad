"""The fields of a job, each with the check that a value must pass whatever the other fields are."""

import re
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

from ...hdl.catalogue import algorithms
from ...hdl.description import VERSIONS, Value
from ..basics import values
from ..basics.names import WORD_PATTERN
from ..basics.problems import invalid
from ..catalogue.devices import find_device
from ..catalogue.moduli import MAX_MODULUS_BITS, canonical_modulus
from ..catalogue.toolchains import STRATEGIES
from ..designs.reading import read_design

MOST_SEEDS = 100
LAST_FIRST_SEED = 1000
MOST_SEARCH_RUNS = 50


def _joined(choices: list[Sequence[Any]]) -> Sequence[Any]:
    """All the choices of several algorithms, as a range where they form one."""
    every = sorted({choice for group in choices for choice in group})
    numbers = bool(every) and type(every[0]) is int
    return range(every[0], every[-1] + 1) if numbers and len(every) == every[-1] - every[0] + 1 else every


@cache
def digit_widths(names: tuple[str, ...]) -> Sequence[int]:
    """What k may be for these algorithms; where it means nothing to any of them, whatever it may be for others."""
    chosen = [algorithms()[name].k for name in names if len(algorithms()[name].k) > 1]
    return _joined(chosen or [algorithm.k for algorithm in algorithms().values()])


@cache
def parameter_choices(names: tuple[str, ...]) -> dict[str, Sequence[Value]]:
    parameters = [parameter for name in names for parameter in algorithms()[name].parameters]
    return {
        name: _joined([parameter.choices for parameter in parameters if parameter.name == name])
        for name in dict.fromkeys(parameter.name for parameter in parameters)
    }


def word(field: str, value: object) -> str:
    text = values.text(field, value)
    if not re.fullmatch(WORD_PATTERN, text):
        raise invalid(field, text, "is not allowed", "up to 100 letters, digits and _.:+@-")
    return text


def pairs(field: str, value: object) -> tuple[tuple[str, str], ...]:
    """Names with a value each, such as labels."""
    entries = values.mapping(field, value).items()
    return tuple(sorted((word(field, name), word(f"{field}.{name}", item)) for name, item in entries))


def algorithm_name(value: object) -> str:
    return values.name("algorithm", value, list(algorithms()))


def parsers(names: tuple[str, ...], smallest_width: int = 16) -> dict[str, Callable[[Any], Any]]:
    """For a sweep over these algorithms: each field but `params`, with what turns one value into its type."""
    strategies = list(dict.fromkeys(strategy for known in STRATEGIES.values() for strategy in known))
    return {
        "algorithm": algorithm_name,
        "design": read_design,
        "device": lambda value: find_device(values.text("device", value)).name,
        "toolchain": lambda value: values.name("toolchain", value, list(STRATEGIES)),
        "n_bits": lambda value: values.integer("n_bits", value, range(smallest_width, MAX_MODULUS_BITS + 1)),
        "k": lambda value: values.integer("k", value, digit_widths(names)),
        "version": lambda value: values.integer("version", value, VERSIONS),
        "modulus": canonical_modulus,
        "target_mhz": lambda value: values.number("target_mhz", value, 1, 2000),
        "seeds": lambda value: values.integer("seeds", value, range(1, MOST_SEEDS + 1)),
        "first_seed": lambda value: values.integer("first_seed", value, range(1, LAST_FIRST_SEED + 1)),
        "search_runs": lambda value: values.integer("search_runs", value, range(1, MOST_SEARCH_RUNS + 1)),
        "strategy": lambda value: values.name("strategy", value, strategies),
        "area_by_module": lambda value: values.boolean("area_by_module", value),
        "board": lambda value: word("board", value).lower(),
        "tools": lambda value: pairs("tools", value),
        "labels": lambda value: pairs("labels", value),
    }
