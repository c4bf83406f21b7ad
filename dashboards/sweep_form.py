"""The choices of the form for a new sweep, from the catalogue and the fleet."""

from dataclasses import dataclass
from typing import Any

from sqlalchemy.orm import Session

from ..hdl.catalogue import algorithms
from ..hdl.description import Algorithm, Parameter, Value
from ..jobs.basics.problems import describe
from ..jobs.catalogue.boards import boards
from ..jobs.catalogue.devices import DEFAULT_DEVICE, Device, devices
from ..jobs.catalogue.moduli import NAMED_MODULI
from ..jobs.catalogue.toolchains import toolchains
from ..service.submissions.board_names import announced_boards

# A parameter with more choices than these is typed.
_MOST_BOXES = 5


@dataclass(frozen=True)
class ParameterField:
    name: str
    summary: str
    allowed: str
    # One box for each, or none if it is typed.
    boxes: tuple[str, ...]
    # None where the summary says how it follows from the other fields.
    default: str | None
    # Empty if it applies to every version.
    versions: tuple[int, ...]


def form_choices(session: Session) -> dict[str, Any]:
    families: dict[str, list[Device]] = {}
    for device in devices().values():
        families.setdefault(device.family_name, []).append(device)
    return {
        "algorithms": algorithms(),
        "limits": {name: _limits(algorithm) for name, algorithm in algorithms().items()},
        "parameter_sets": _parameter_sets(),
        "families": families,
        "default_device": DEFAULT_DEVICE,
        "moduli": {name: prime.bit_length() for name, prime in NAMED_MODULI.items()},
        "toolchains": toolchains(),
        "strategies": list(dict.fromkeys(name for able in toolchains().values() for name in able.strategies)),
        "boards": boards() | announced_boards(session),
    }


def _limits(algorithm: Algorithm) -> dict[str, str]:
    """What the fields that all algorithms share may be for this one."""
    return {
        "n_bits": "the width of its modulus" if algorithm.fixed else describe(algorithm.n_bits),
        "k": f"{describe(algorithm.k)}, by default {algorithm.default_k}" if len(algorithm.k) > 1 else "has none",
        "version": ("" if len(algorithm.versions) > 1 else "always ") + describe(algorithm.versions),
    }


def _parameter_sets() -> list[tuple[list[str], tuple[ParameterField, ...]]]:
    """Algorithms with the very same parameters share one set of fields."""
    names: dict[tuple[ParameterField, ...], list[str]] = {}
    for name, algorithm in algorithms().items():
        fields = tuple(_field(algorithm, parameter) for parameter in algorithm.parameters)
        names.setdefault(fields, []).append(name)
    return [(own, fields) for fields, own in names.items() if fields]


def _field(algorithm: Algorithm, parameter: Parameter) -> ParameterField:
    versions = tuple(version for version in algorithm.versions if version in parameter.versions)
    return ParameterField(
        name=parameter.name,
        summary=parameter.summary,
        allowed=describe(parameter.choices),
        boxes=tuple(map(_word, parameter.choices)) if len(parameter.choices) <= _MOST_BOXES else (),
        default=None if parameter.default_for else _word(parameter.default),
        versions=() if versions == algorithm.versions else versions,
    )


def _word(value: Value) -> str:
    return str(value).lower()
