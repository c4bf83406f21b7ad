"""Reads a user's glue around a black box, so that what is verified inside it is the very circuit that is measured."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, replace

from ....hdl.description import Value
from ....jobs.basics.caveats import Caveat
from ....jobs.basics.digests import content_digest
from ....jobs.designs.design import FOLDER, Glue
from ....jobs.designs.outline import Unit, find_module
from ....jobs.designs.top import Port, Top
from ....jobs.stages.elaborate import ELABORATED_TOP
from ...runtime.workspace import Workspace, error_lines
from ..netlists import FLATTEN
from .clocks import CLOCK_NAME
from .netlist import UNSET, Json, cleaned, place_of
from .reading import read_design, top_unit
from .sources import OURS, Sources, source_error

MODULE = "mb_glue"
_BOX = "mb_black_box.v"
_ARITHMETIC = ("$add", "$sub", "$mul", "$div", "$mod", "$neg")
# Narrower than this, they are taken for counters.
_ARITHMETIC_BITS = 12


@dataclass(frozen=True)
class Glued:
    # The Verilog of `MODULE`, which has one instance of the design.
    text: str
    top: Top
    caveats: list[Caveat]


def read_glue(workspace: Workspace, design: Sources, glue: Glue, params: Mapping[str, Value], top: Top) -> Glued:
    """The glue gets those of the job's parameters that it declares too."""
    inner = top_unit(design)
    box = _black_box(inner, top).encode()
    workspace = replace(workspace, folder=workspace.folder / "glue")
    workspace.write({f"{FOLDER}/{path}": content for path, content in (design.originals | {_BOX: box}).items()})
    files = {path: digest for path, digest in design.design.files.items() if path != inner.path}
    wrapped = design.design.but(
        top=glue.top, port_params={}, sources=(_BOX, *glue.sources), files=files | {_BOX: content_digest(box)}
    )
    if inner.path in glue.sources:
        raise source_error(f"design.glue.sources: leave out {inner.path}. The glue gets {inner.name} from the design.")
    sources = Sources(workspace, wrapped)
    if not (own := find_module(sources.units, glue.top)):
        raise source_error(f"design.glue.top: {glue.top} is in none of the glue's sources.")
    declared = {name.lower() for name in own.parameters}
    netlist = read_design(sources, {name: params[name] for name in params if name.lower() in declared}, False)
    for cell in netlist.boxes():
        if cell["type"].startswith("$paramod"):
            # Yosys's own reader makes a module of each set of values.
            given = netlist.modules[cell["type"]]["parameter_default_values"]
            cell.update(type=cell["type"].split("\\")[1], parameters=given)
        if cell["type"] != inner.name:
            raise source_error(f"{place_of(cell)}the module {cell['type']} is in none of the glue's sources.")
        _check_parameters(cell, inner, params)
        cell.update(type=ELABORATED_TOP, parameters={})
    module, text = _flattened(sources, cleaned(netlist, MODULE))
    return Glued(text, _ports(module, glue.top, top), [*sources.repairs.caveats(), _caveat(module, glue.top)])


def _black_box(unit: Unit, top: Top) -> str:
    ports = ", ".join(f"{port.direction} [{port.width - 1}:0] \\{port.name} " for port in top.ports)
    parameters = "".join(f"parameter \\{name} = 1'b{UNSET}; " for name in unit.parameters)
    return f"(* blackbox *) module {unit.name} ({ports}); {parameters}endmodule\n"


def _check_parameters(cell: Json, unit: Unit, params: Mapping[str, Value]) -> None:
    """What the glue gives the design has no effect, so it must not seem to ask for another one."""
    measured = {name: int(one.default) for name, one in unit.parameters.items() if one.default.isdigit()} | dict(params)
    for name, bits in cell["parameters"].items():
        if set(bits) <= {"0", "1"} and type(measured.get(name)) is int and int(bits or "0", 2) != measured[name]:
            raise source_error(
                f"{place_of(cell)}the glue gives {unit.name} {name} = {int(bits, 2)}, but it is measured with "
                f"{measured[name]}. Set it under `params`."
            )


def _flattened(sources: Sources, modules: Json) -> tuple[Json, str]:
    workspace = sources.workspace
    workspace.write({f"{OURS}clean.json": json.dumps({"modules": modules})})
    script = [f"read_json {OURS}clean.json", f"hierarchy -top {MODULE}", *FLATTEN, "opt_clean", "memory_collect"]
    done, log = sources.yosys([*script, f"write_json {OURS}flat.json", f"write_verilog -noattr {OURS}glue.v"])
    if not done:
        raise source_error(f"Yosys cannot link the glue: {error_lines(log)}")
    return json.loads(workspace.read(f"{OURS}flat.json"))["modules"][MODULE], workspace.read(f"{OURS}glue.v")


def _ports(module: Json, name: str, inner: Top) -> Top:
    instances = [cell for cell in module["cells"].values() if cell["type"] == ELABORATED_TOP]
    if len(instances) != 1:
        raise source_error(f"design.glue: {name} must have one instance of {inner.module}, and has {len(instances)}.")
    pins = {pin.lower(): bits for pin, bits in instances[0]["connections"].items()}
    inputs = {key: port["bits"] for key, port in module["ports"].items() if port["direction"] == "input"}
    if inner.clocks:
        clocks = [key for key, bits in inputs.items() if all(pins.get(one.lower()) == bits for one in inner.clocks)]
        if not clocks:
            raise source_error(f"design.glue: {name} must give {inner.clocks[0]} one of its own ports as the clock.")
    else:
        clocks = [key for key, bits in inputs.items() if len(bits) == 1 and CLOCK_NAME.match(key)][:1]
    ports = (
        Port(name=key, direction=port["direction"], width=len(port["bits"])) for key, port in module["ports"].items()
    )
    return Top(module=name, ports=tuple(ports), clocks=tuple(clocks))


def _caveat(module: Json, name: str) -> Caveat:
    cells = module["cells"].values()
    flip_flops = sum(len(cell["connections"]["Q"]) for cell in cells if "dff" in cell["type"])
    wide = sum(cell["type"] in _ARITHMETIC and _varying_bits(cell) >= _ARITHMETIC_BITS for cell in cells)
    computes = (
        f" It has {wide} wide additions or products, so the design alone may not be a multiplier." if wide else ""
    )
    message = (
        f"The design is driven through {name}, with {flip_flops} flip-flops, which is outside the area and the timing. "
        f"The cycles are counted at the ports of that glue.{computes}"
    )
    return Caveat(kind="glue", message=message)


def _varying_bits(cell: Json) -> int:
    return max(len({bit for bit in cell["connections"].get(pin, ()) if isinstance(bit, int)}) for pin in "AB")
