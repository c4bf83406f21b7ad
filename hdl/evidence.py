"""What an algorithm's folder offers as proof: the points to test it at, and the errata of its source.

A folder exports this as `EVIDENCE` from its `evidence.py`. The shared tests and the docs read it.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import product

from .description import Config, Value


@dataclass(frozen=True)
class Edit:
    """Puts a fault into the RTL, by replacing the one occurrence of `old` in `file`."""

    file: str
    old: str
    new: str


@dataclass(frozen=True)
class Counterexample:
    """Operands on which the faulty form gives `faulty`."""

    config: Config
    p: int
    x: int
    y: int
    faulty: int


@dataclass(frozen=True)
class Fault:
    """The faulty form of an algorithm, which the vectors of a job at `caught_at` must reject.

    It is either edits to our RTL or, where the printed listing has no counterpart in the RTL, a model of the listing
    that maps (configuration, p, x, y) to its result.
    """

    caught_at: Config
    example: Counterexample
    edits: tuple[Edit, ...] = ()
    model: Callable[[Config, int, int, int], int] | None = None


@dataclass(frozen=True)
class Erratum:
    """An error in the source. One that gives wrong results carries its fault."""

    error: str
    correction: str
    fault: Fault | None = None


@dataclass(frozen=True)
class Evidence:
    # Small points, of which CI takes every other and `make verify` the rest. The first also runs in Icarus.
    quick: Sequence[Config]
    # Points small enough (4 or 5 bits) to try every modulus and pair of operands.
    exhaustive: Sequence[Config]
    # Every size of the source, and 255, 381 and 521 bits: `make verify` covers these.
    full: Sequence[Config]
    # The cycles that the source gives for a point (None where it gives none), and how far ours may be from them.
    source_cycles: Callable[[Config], int | None] = lambda _: None
    source_interval: Callable[[Config], int | None] = lambda _: None
    tolerance: Callable[[int], float] = lambda _: 4
    errata: tuple[Erratum, ...] = ()


def grid(
    n_bits: Sequence[int], k: Sequence[int], version: Sequence[int] = (1,), **params: Sequence[Value]
) -> list[Config]:
    """Every combination of the given values."""
    choices: list[Mapping[str, Value]] = [dict(zip(params, row, strict=True)) for row in product(*params.values())]
    return [Config(*point) for point in product(n_bits, k, version, choices)]
