"""The text of the sweep file that `montbench init` writes."""

import json
import re
import textwrap
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress

import yaml

from ..hdl.description import Value
from ..jobs.basics.problems import InvalidInputError
from ..jobs.designs.outline import Unit
from ..jobs.designs.reading import parameter_value
from ..jobs.designs.top import Top
from ..workers.stages.elaborate.adapter import guess_interface
from .discovery import Discovery

_MOST_NAMED = 8


def starter_sweep(
    found: Discovery, top: Top | None, device: str, remarks: list[str], path: Callable[[str], str]
) -> str:
    """The file's text. `top` is None if the design could not be read. `path` gives a file from the sweep's folder."""
    design = found.design
    defaults = _defaults(found.top)
    interface = guess_interface(top, defaults) if top else None
    complete = interface is not None and not any("FILL-IN" in line for line in interface)
    code = "\n".join(line.partition("#")[0] for line in interface or ())
    needed = {name for name in defaults if complete and re.search(rf"\b{name}\b", code)}
    block = [
        f"top: {_word(found.top.name)}" + _remark("other modules that could be it", found.other_tops),
        *_clock(top),
        *_list("sources", "in the order to read them; patterns such as rtl/*.v work too", map(path, design.sources)),
        *_list("include_dirs", "where includes and memory files are looked for", map(path, design.include_dirs)),
        *_list("data", "memory files", map(path, design.data)),
        *(() if found.top.vhdl else ["# defines: {NAME: 1}"]),
        *(f"# constraints: [{_word(path(name))}]" for name in found.constraints[:3]),
    ]
    if interface and complete:
        block += interface
    elif interface:
        block += ["# If this is a modular multiplier, fill in this block to have it verified and ranked:"]
        block += [f"# {line}" for line in interface]
    else:
        block += ["# Without an `interface:`, a design gets its area and fmax. With one, a multiplier is ranked too."]
    lines = [
        "# A sweep for `montbench run`. Paths start from this file's folder.",
        *(f"# {line}" for remark in remarks for line in textwrap.wrap(f"To check: {remark}", 116)),
        f"name: {_word(design.name)}",
        "design:",
        *(f"  {line}" for line in block),
        f"device: {_word(device)}  # or a list of them",
        "seeds: 3  # placements; fmax is their median",
        *_parameters(found.top, defaults, needed),
    ]
    return "\n".join(lines) + "\n"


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


def _defaults(top: Unit) -> dict[str, Value]:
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
