"""A design as Yosys's JSON, and the copy of it that later stages may trust.

Simulation turns the design into C++, in which Yosys repeats names and attributes. So the copy is built from nothing,
of known kinds of cell, plain names and plain attributes. It has no file name or line number either, so an edit that
leaves the circuit alone leaves it alone.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from ....jobs.stages.elaborate import ELABORATED_TOP
from .sources import source_error

Json = dict[str, Any]

# What Yosys calls the cells and wires that have no name of their own, before a number.
ANONYMOUS = "mb_anonymous_"
# The value of a black box's parameter that the instance leaves at its default.
UNSET = "x"

_CIRCUIT = re.compile(
    r"\$(not|pos|neg|buf|and|or|xor|xnor|reduce_(and|or|xor|xnor|bool)|logic_(not|and|or)|s?sh[lr]|shiftx?|[lg][te]|"
    r"eqx?|nex?|add|sub|mul|(div|mod)(floor)?|pow|(p|b|bw|de)?mux|bweqx|slice|concat|tribuf|sr|(a|al|s)?dffe?|sdffce|"
    r"dffsre?|a?dlatch|dlatchsr|mem(rd|wr|init)(_v2)?)"
)
_NO_CIRCUIT = re.compile(r"\$(print|check|assert|assume|cover|live|fair|scopeinfo|specify[23]|specrule|input_port)")
_ATTRIBUTES = re.compile(
    r"init|keep|keep_hierarchy|no_rw_check|fsm_encoding|use_dsp|logic_block|syn_keep|syn_preserve|"
    r"(syn_)?r[ao]m_?(style|block)"
)
_PLAIN_TEXT = re.compile(r"[\w ,.+-]*", re.ASCII)
_PLACE = re.compile(r"\$[^$]*:\d+(\$\d+)?")


@dataclass
class Netlist:
    modules: Json
    top: str

    def is_box(self, name: str) -> bool:
        """Whether the netlist does not say what a cell of this type does."""
        if name not in self.modules:
            return not name.startswith("$")
        return any(int(self.modules[name]["attributes"].get(key, "0"), 2) for key in ("blackbox", "whitebox"))

    def used(self) -> list[str]:
        """The top, and the modules under it."""
        names = {self.top: None}
        for name in (queue := [self.top]):
            for cell in self.modules[name]["cells"].values():
                if cell["type"] in self.modules and cell["type"] not in names and not self.is_box(cell["type"]):
                    names[cell["type"]] = None
                    queue.append(cell["type"])
        return list(names)

    def boxes(self) -> Iterator[Json]:
        return (
            cell for name in self.used() for cell in self.modules[name]["cells"].values() if self.is_box(cell["type"])
        )

    def add(self, other: "Netlist", prefix: str) -> str:
        """Takes in the modules of another netlist, and returns the name that its top now has."""
        inner = set(other.used())
        for name, module in other.modules.items():
            for cell in module["cells"].values():
                cell["type"] = prefix + cell["type"] if cell["type"] in inner else cell["type"]
            self.modules.setdefault(prefix + name if name in inner else name, module)
        return prefix + other.top


class _Names:
    """Gives each name a plain one that no other has."""

    def __init__(self) -> None:
        self._given: dict[str, str] = {}
        self._taken: set[str] = set()

    def __call__(self, name: str, allowed: str = r"\w.\[\]") -> str:
        if name not in self._given:
            if name.startswith(("$", ANONYMOUS)):
                plain = f"${len(self._given)}"
            else:
                plain = re.sub(rf"[^{allowed}]|^(?=\d)|^$", "_", _PLACE.sub("", name), flags=re.ASCII)[:190]
            self._given[name] = plain if plain not in self._taken else f"{plain}_{len(self._given)}_"
            while self._given[name] in self._taken:
                self._given[name] += "_"
            self._taken.add(self._given[name])
        return self._given[name]


def cleaned(netlist: Netlist, top: str = ELABORATED_TOP) -> Json:
    """Its modules, under names that can clash with neither ours nor a maker's."""
    used = netlist.used()
    names = {name: _Names() for name in used}
    titles = {name: f"{top}_{number}_{_title(name)}" if number else top for number, name in enumerate(used)}
    for name in used:
        for port in netlist.modules[name]["ports"]:
            names[name](port, allowed=r"\w")

    def cell_copy(cell: Json, local: _Names) -> Json:
        kind = cell["type"]
        port: Callable[[str], str] = _plain_word
        if kind in names:
            port = _port_namer(kind, netlist.modules[kind], names[kind])
        elif not netlist.is_box(kind) and not _CIRCUIT.fullmatch(kind):
            raise source_error(f"{place_of(cell)}the design has a {kind} cell, which is not part of any circuit.")
        given = {} if kind in names else cell["parameters"]
        # On one of Yosys's own cells, the same text is a bit without a value.
        parameters = {key: value for key, value in given.items() if value != UNSET or not netlist.is_box(kind)}
        return {
            "type": titles.get(kind) or (_plain_word(kind) if netlist.is_box(kind) else kind),
            "parameters": {_plain_word(key): _parameter(key, value, local) for key, value in parameters.items()},
            "attributes": _attributes(cell),
            "connections": {port(key): bits for key, bits in cell["connections"].items()},
        }

    def module_copy(module: Json, local: _Names) -> Json:
        return {
            "attributes": {key: value for key, value in _attributes(module).items() if key != "keep"},
            "ports": {
                local(key): _only(port, "direction", "bits", "offset", "upto")
                for key, port in module["ports"].items()
                if port["bits"]
            },
            "netnames": {
                local(key): _only(net, "bits", "offset", "upto") | {"attributes": _attributes(net)}
                for key, net in _in_order(module["netnames"])
                if net["bits"]
            },
            "memories": {
                local(key): _only(memory, "width", "start_offset", "size") | {"attributes": _attributes(memory)}
                for key, memory in module.get("memories", {}).items()
            },
            "cells": {
                local(key): cell_copy(cell, local)
                for key, cell in _in_order(module["cells"])
                if not _NO_CIRCUIT.fullmatch(cell["type"])
            },
        }

    return {titles[name]: module_copy(netlist.modules[name], names[name]) for name in used}


def place_of(item: Json) -> str:
    """Where a cell or wire stands in the sources, as the start of a message."""
    place = re.match(r"[^:|~]+:\d+", str(item.get("attributes", {}).get("src", "")))
    return f"{place[0]}: " if place else ""


def _title(module: str) -> str:
    """Without the parameters and the instance path that the readers add."""
    name = module.split("\\")[1] if "$paramod" in module else module
    return re.sub(r"\W", "_", name.partition("$")[0], flags=re.ASCII)[:100]


def _port_namer(kind: str, module: Json, names: _Names) -> Callable[[str], str]:
    ports = list(module["ports"])

    def name_of(port: str) -> str:
        if re.fullmatch(r"\$\d+", port) and 0 < int(port[1:]) <= len(ports):
            return names(ports[int(port[1:]) - 1])
        match = port if port in ports else next((name for name in ports if name.lower() == port.lower()), None)
        if match is None:
            raise source_error(f"The module {_title(kind)} has no port {port}. It has: {', '.join(ports)}.")
        return names(match)

    return name_of


def _in_order(items: Json) -> list[tuple[str, Json]]:
    return sorted(items.items(), key=lambda item: (len(key := _PLACE.sub("", item[0])), key))


def _only(item: Json, *keys: str) -> Json:
    return {key: item[key] for key in keys if key in item}


def _plain_word(word: str) -> str:
    return word if re.fullmatch(r"\$\d+", word) else re.sub(r"\W", "_", word, flags=re.ASCII)


def _parameter(key: str, value: str, local: _Names) -> str:
    if key != "MEMID":
        return value if _PLAIN_TEXT.fullmatch(value) else re.sub(r"[^\w ,.+/-]", "_", value, flags=re.ASCII)
    name = local(value.removeprefix("\\"))
    return name if name.startswith("$") else f"\\{name}"


def _attributes(item: Json) -> Json:
    attributes = item.get("attributes", {}).items()
    return {key: value for key, value in attributes if _ATTRIBUTES.fullmatch(key) and _PLAIN_TEXT.fullmatch(value)}
