"""The text of the sweep file that `montbench init` writes."""

import json
import re
import textwrap
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

import yaml

from ..hdl.description import Value
from ..jobs.basics.problems import InvalidInputError
from ..jobs.catalogue.devices import find_device
from ..jobs.catalogue.toolchains import toolchains
from ..jobs.designs.outline import Unit
from ..jobs.designs.reading import parameter_value
from ..jobs.designs.top import Top
from ..workers.probing.finding import Probed
from .discovery import Discovery
from .starter_interface import interface_lines

_MOST_NAMED = 8


@dataclass(frozen=True)
class Findings:
    """What `init` has learnt from reading and simulating a design."""

    device: str
    # None if the design could not be read.
    top: Top | None = None
    probed: Probed | None = None
    remarks: Sequence[str] = ()


def starter_sweep(found: Discovery, findings: Findings, path: Callable[[str], str]) -> str:
    """The file's text. `path` gives a file from the sweep's folder."""
    design, top, remarks = found.design, findings.top, findings.remarks
    defaults = defaults_of(found.top) | found.params
    interface, needed = interface_lines(findings.probed, defaults) if findings.probed else ([], set())
    block = [
        f"top: {_word(found.top.name)}" + _remark("other modules that could be it", found.other_tops),
        *_clock(top),
        *_list("sources", "in the order to read them; patterns such as rtl/*.v work too", map(path, design.sources)),
        *_list("include_dirs", "where includes and memory files are looked for", map(path, design.include_dirs)),
        *_list("data", "memory files", map(path, design.data)),
        *([f"defines: {json.dumps(design.defines)}"] if design.defines else []),
        *(() if found.top.vhdl or design.defines else ["# defines: {NAME: 1}"]),
        *(f"# constraints: [{_word(path(name))}]" for name in found.constraints[:3]),
    ]
    block += interface or [
        "# Without an `interface:`, a design gets its area and fmax. With one, a multiplier is ranked too."
    ]
    lines = [
        "# A sweep for `montbench run`. Paths start from this file's folder.",
        *(f"# {line}" for remark in remarks for line in textwrap.wrap(f"To check: {remark}", 116)),
        f"name: {_word(design.name)}",
        "design:",
        *(f"  {line}" for line in block),
        f"device: {_word(findings.device)}  # or a list of them",
        *_flow(findings.device),
        *_parameters(found.top, defaults, needed | set(found.params)),
    ]
    return "\n".join(lines) + "\n"


def _flow(name: str) -> list[str]:
    device = find_device(name)
    estimators = [toolchain for toolchain in device.toolchains if toolchains()[toolchain].estimates]
    if device.has_open_flow or not estimators:
        return ["seeds: 3  # placements; fmax is their median"]
    return [f"toolchain: {estimators[0]}  # counts alone; {device.toolchains[0]} gives fmax too, where it is installed"]


def _word(value: Value) -> str:
    plain = isinstance(value, str) and re.fullmatch(r"[\w./][\w./'+-]*", value) and yaml.safe_load(value) == value
    return str(value) if plain else json.dumps(value, ensure_ascii=False)


def _remark(what: str, names: list[str]) -> str:
    more = " and more" if len(names) > _MOST_NAMED else ""
    return f"  # {what}: {', '.join(names[:_MOST_NAMED])}{more}" if names else ""


def _clock(top: Top | None) -> Iterator[str]:
    if top is None or not top.clocks:
        yield "# clock: clk  # needed if there are several"
    else:
        yield f"clock: {_word(top.clocks[0])}" + _remark("this one ranks; also reported", [*top.clocks[1:]])


def _list(field: str, remark: str, paths: Iterable[str]) -> list[str]:
    items = [f"  - {_word(path)}" for path in paths]
    return [f"{field}:  # {remark}", *items] if items else []


def defaults_of(top: Unit) -> dict[str, Value]:
    """The defaults of the top's parameters, where a sweep could give them in the same words."""
    defaults: dict[str, Value] = {}
    for name, parameter in top.parameters.items():
        text = parameter.default
        if re.fullmatch(r"-?[\d_]+|\d*'[sS]?[bodhBODH][\da-fA-F_]+|\"[^\"]+\"|(?i:true|false)", text):
            with suppress(InvalidInputError):
                value = parameter_value(name, text.strip('"') if '"' in text else text.replace("_", ""))
                # A string that reads as a number keeps its quotes.
                defaults[name] = text if '"' in text and type(value) is int else value
    return defaults


def _parameters(top: Unit, defaults: dict[str, Value], needed: set[str]) -> Iterator[str]:
    if not top.parameters:
        return
    yield "# The top's parameters, with their defaults. A list, such as [16, 32], gives a job for each value."
    yield "params:" if needed else "# params:"
    for name, parameter in top.parameters.items():
        if name in defaults:
            line = f"{_word(name)}: {_word(defaults[name])}"
        else:
            line = f"{_word(name)}:  # by default {parameter.default[:80] or 'it has no value'}"
        if name in needed:
            yield f"  {line}"
        else:
            yield f"  # {line}" if needed else f"#   {line}"
