"""Makes a circuit of the netlist that is placed: its core, on the common port list.

Yosys lowers only one cell of each kind, of which there are a few dozen, and those are copied here. Giving it the whole
netlist would take about as long as synthesis did.
"""

import json
from collections.abc import Hashable
from itertools import count
from typing import Any

from ....hdl.ports import PORTS
from ....hdl.sources import TOP
from ....jobs.designs.top import Top
from ....jobs.stages.elaborate import ADAPTER, ELABORATED_TOP
from ....jobs.stages.resimulate import NetlistOrder
from ....jobs.stages.synthesise import CELL_PREFIX, INSTANCE, NETLIST, WRAPPER
from ...runtime.workspace import Workspace
from ..netlists import Json
from .circuit import Circuit, Model, Pins, UnsupportedError, counted, nets, parameter
from .models import gather, lowered

# For each family's LUT: the parameter with its table, its inputs from the lowest, and its output.
_LUTS = {"LUT4": ("INIT", ("A", "B", "C", "D"), "Z"), "SB_LUT4": ("LUT_INIT", ("I0", "I1", "I2", "I3"), "O")}
_LIBRARY = "mb_library"


def core_circuit(workspace: Workspace, order: NetlistOrder) -> str:
    """The file for `model.cc`."""
    module = json.loads(workspace.read(NETLIST))["modules"][WRAPPER]
    wires = {name: nets(wire["bits"]) for name, wire in module["netnames"].items()}
    ports = {port.name: wires[f"{INSTANCE}.{port.name}"] for port in order.top.ports}
    circuit = Circuit(net_count=1 + max(max(bits, default=1) for bits in wires.values()))

    kinds: dict[Hashable, list[Json]] = {}
    for name, cell in module["cells"].items():
        if name.startswith(CELL_PREFIX) or cell["type"] == "$scopeinfo":
            continue
        if cell["type"] in _LUTS:
            _add_lut(circuit, cell)
        else:
            kinds.setdefault(_kind(cell), []).append(cell)
    cells = {f"mb_kind_{index}": alike for index, alike in enumerate(kinds.values())}

    library = _library(workspace, order, {name: _module_of(alike[0]) for name, alike in cells.items()})
    for name, alike in cells.items():
        model = Model(library[name])
        for cell in alike:
            circuit.insert(model, {pin: nets(bits) for pin, bits in cell["connections"].items()})
    if order.contract.adapted:
        ports = _add_adapter(circuit, library[TOP], order.top, ports)
    return circuit.text(counted(ports[port.name]) for port in PORTS)


def _add_lut(circuit: Circuit, cell: Json) -> None:
    """LUTs need no model, and would be of hundreds of kinds."""
    table, inputs, output = _LUTS[cell["type"]]
    pins = cell["connections"]
    bits = [bit for name in inputs for bit in pins.get(name) or ["0"]]
    circuit.add_lut(nets(bits), nets(pins[output]), parameter(cell, table))


def _kind(cell: Json) -> Hashable:
    """Equal for cells that differ only in their nets. Pins that are tied count, since they make a model smaller."""
    ties = [(pin, *(isinstance(bit, str) and bit for bit in bits)) for pin, bits in cell["connections"].items()]
    return cell["type"], *cell["parameters"].items(), *ties


def _module_of(cell: Json) -> Json:
    """A module that has only this cell, and the same ports. It ties the pins that the cell has tied."""
    if "port_directions" not in cell:
        raise UnsupportedError(f"has no model of the cell {cell['type']}")
    fresh = count(2)
    ports: dict[str, Any] = {}
    connections: dict[str, list[int | str]] = {}
    for pin, bits in cell["connections"].items():
        own = [next(fresh) for _ in bits]
        connections[pin] = [bit if isinstance(bit, str) else net for bit, net in zip(bits, own, strict=True)]
        if bits:
            ports[pin] = {"direction": cell["port_directions"][pin], "bits": own}
    inner = {"type": cell["type"], "parameters": cell["parameters"], "connections": connections}
    gather(inner)
    return {"attributes": {"keep_hierarchy": 1}, "ports": ports, "cells": {"u_cell": inner}}


def _library(workspace: Workspace, order: NetlistOrder, modules: dict[str, Json]) -> Json:
    """These modules as Yosys has lowered them, and for a user's multiplier its adapter too."""
    wanted, reading = list(modules), ["read_json library.json"]
    if order.contract.adapted:
        ports = {port.name: {"direction": port.direction, "bits": ["x"] * port.width} for port in order.top.ports}
        modules = modules | {ELABORATED_TOP: {"attributes": {"blackbox": 1}, "ports": ports}}
        wanted.append(TOP)
        reading += [f"read_verilog {ADAPTER}", f"setattr -mod -set keep_hierarchy 1 {TOP}"]
    # Yosys drops a module that has no instance.
    instances = {f"u_{name}": {"type": name, "attributes": {"keep": 1}, "connections": {}} for name in wanted}
    workspace.write({"library.json": json.dumps({"modules": modules | {_LIBRARY: {"cells": instances}}})})
    return lowered(workspace, order.family, reading, _LIBRARY)


def _add_adapter(circuit: Circuit, adapter: Json, top: Top, design: Pins) -> Pins:
    """Joins the adapter to the nets at the design's ports, and returns the nets of the common port list."""
    cells = {name: cell for name, cell in adapter["cells"].items() if cell["type"] != ELABORATED_TOP}
    (instance,) = (cell for cell in adapter["cells"].values() if cell["type"] == ELABORATED_TOP)
    ports = dict(adapter["ports"])
    pins = {port.name: [circuit.new_net() for _ in range(port.width)] for port in PORTS}
    for port in top.ports:
        name = f"{ELABORATED_TOP}.{port.name}"
        direction = "output" if port.direction == "input" else "input"
        ports[name] = {"direction": direction, "bits": instance["connections"][port.name]}
        pins[name] = list(design[port.name])
    circuit.insert(Model({**adapter, "cells": cells, "ports": ports}), pins)
    return pins
