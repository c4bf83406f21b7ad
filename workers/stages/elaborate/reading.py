"""Reads a design in all its languages into one netlist."""

import re
from collections.abc import Mapping

from ....hdl.description import Value
from ....jobs.basics.problems import describe, nearest
from ....jobs.designs.outline import Unit, code_of, find_module
from ...runtime.workspace import StageError
from . import primitives
from .interface_ports import with_port_params
from .netlist import UNSET, Json, Netlist, place_of
from .sources import Sources, source_error
from .verilog import literal, no_module, read_verilog
from .vhdl import MISSING_LIBRARY, read_ports, read_vhdl

_MOST_ENTITIES = 200


def read_design(sources: Sources, params: Mapping[str, Value], for_vendor: bool) -> Netlist:
    top = top_unit(sources)
    _check_parameters(top, params)
    if not for_vendor and not sources.vhdl:
        _check_memory_files(sources)
    if not top.vhdl:
        given = {name: literal(sources, setting) for name, setting in sources.settings(top, params).items()}
        netlist = read_verilog(sources, top.name, given, for_vendor=for_vendor)
        if sources.design.port_params:
            netlist = with_port_params(sources, top, given, params, netlist)
    elif sources.design.port_params:
        raise source_error(f"design.port_params: this is for SystemVerilog's interfaces, and {top.name} is VHDL.")
    else:
        try:
            name, text = read_vhdl(sources, top, params)
        except StageError as error:
            if not for_vendor or not re.search(
                f"cannot find resource library|{MISSING_LIBRARY}|fault of its own", str(error)
            ):
                raise
            sources.remark(f"{error}\nThat leaves only a vendor's toolchain. Clocks are then told by their names.")
            name, text = read_ports(sources, top, params)
        netlist = read_verilog(sources, name, {}, text, for_vendor)
    if netlist.is_box(netlist.top):
        raise source_error(f"The top module {top.name} is empty or a black box, so there is nothing to measure.")
    _link_entities(sources, netlist, for_vendor)
    return netlist


def require_sources(sources: Sources, netlist: Netlist, for_vendor: bool) -> None:
    """A module without a body would count as no area, and cut every path through it."""
    boxes = list(netlist.boxes())
    known = primitives.known({cell["type"] for cell in boxes})
    for cell in boxes:
        name = cell["type"]
        if for_vendor or name in known:
            continue
        if name in netlist.modules:
            reason = f"the module {name} is empty or a black box. Only a vendor's toolchain can fill it in."
        else:
            reason = no_module(sources, name)
        raise source_error(place_of(cell) + reason)


def top_unit(sources: Sources) -> Unit:
    name = sources.design.top or ""
    if unit := find_module(sources.units, name):
        return unit
    known = sorted({unit.name for unit in sources.units if unit.kind == "module"})
    if any(name.encode() in content and b"`define" in content for content in sources.contents.values()) and any(
        b"module `" in content for content in sources.contents.values()
    ):
        # A macro may give the module its name.
        return Unit(name, "module", "")
    raise source_error(f"design.top: {name} is in none of the sources. {_choices('modules', name, known)}")


def _check_parameters(top: Unit, params: Mapping[str, Value]) -> None:
    """Where a macro may declare more of them, the reader decides."""
    if not top.path or any(word.startswith("`") for word in top.words):
        return
    known = {name.lower() if top.vhdl else name for name in top.parameters}
    for name in params:
        if (name.lower() if top.vhdl else name) not in known:
            choices = _choices("parameters", name, list(top.parameters))
            raise source_error(f"params: {top.name} has no parameter {name}. {choices}")


def _check_memory_files(sources: Sources) -> None:
    """Yosys makes something of any text, such as Intel HEX or the pointer that Git LFS leaves in place of a file."""
    if not any("$readmemh" in unit.words or "$readmemb" in unit.words for unit in sources.units):
        return
    for path in (path for path in sources.contents if path.lower().endswith((".hex", ".mem", ".vmem"))):
        code = code_of(path, sources.contents[path])
        if odd := re.search(r"[^\s\da-fA-FxXzZ_@?]", code):
            line = code.count("\n", 0, odd.start()) + 1
            raise source_error(f"{path}:{line}: $readmem takes words of digits, and not {odd[0]!r}.")
        if not code.strip():
            raise source_error(f"{path}:1: this memory file has no word in it.")


def _choices(what: str, name: str, known: list[str]) -> str:
    near = nearest(name, known)
    return f"The {what} are: {describe(known[:60])}." + (f" Did you mean {near}?" if near else "")


def _link_entities(sources: Sources, netlist: Netlist, for_vendor: bool) -> None:
    """Gives the instances of VHDL entities in Verilog their bodies, one for each set of generics."""
    entities = [unit for unit in sources.units if unit.vhdl]
    made: dict[str, str] = {}
    while cells := [(cell, unit) for cell in netlist.boxes() if (unit := find_module(entities, cell["type"]))]:
        for cell, entity in cells:
            generics = _generics_of(cell, entity)
            if (key := f"{entity.name} {generics}") not in made:
                if len(made) == _MOST_ENTITIES:
                    raise source_error(f"The Verilog has over {_MOST_ENTITIES} different instances of VHDL entities.")
                name, text = read_vhdl(sources, entity, generics)
                made[key] = netlist.add(read_verilog(sources, name, {}, text, for_vendor), f"linked{len(made)}_")
            cell["type"] = made[key]
            if any(
                len(port["bits"]) > primitives.STAND_IN_BITS for port in netlist.modules[made[key]]["ports"].values()
            ):
                raise source_error(
                    f"A port of {entity.name} is over the {primitives.STAND_IN_BITS} bits that Verilog may connect to."
                )


def _generics_of(cell: Json, entity: Unit) -> dict[str, Value]:
    names = list(entity.parameters)
    types = {name.lower(): parameter.type.lower() for name, parameter in entity.parameters.items()}
    generics: dict[str, Value] = {}
    for key, bits in cell["parameters"].items():
        name = names[int(key[1:]) - 1] if key.startswith("$") and int(key[1:]) <= len(names) else key
        if bits == UNSET:
            continue
        if not re.fullmatch("[01]+", bits):
            generics[name] = bits.removesuffix(" ")
        elif re.search("vector|signed", types.get(name.lower(), "")) and len(bits) != 32:
            generics[name] = f"{len(bits)}'b{bits}"
        else:
            negative = len(bits) == 32 and bits[0] == "1" and types.get(name.lower(), "").startswith("integer")
            generics[name] = int(bits, 2) - (negative << 32)
    _check_parameters(entity, generics)
    return generics
