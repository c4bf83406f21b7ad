"""The netlist that GHDL dumps."""

import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field

from .sources import source_error

EDGES = ("$posedge", "$negedge")
# The gates that stand for a signal, a variable or a port.
HOLDERS = ("$signal", "$isignal", "$output", "$ioutput")

# From a file, a line and a column.
TextAt = Callable[[str, int, int], str]

_NET = re.compile(r"\{n(\d+)w(\d+)\}")


@dataclass(frozen=True)
class Net:
    number: int
    width: int


@dataclass
class Gate:
    name: str
    kind: str
    attributes: list[str]
    # The VHDL that it was made of, from its start to the end of that line.
    text: str
    parameters: list[int] = field(default_factory=list)
    inputs: list[Net | None] = field(default_factory=list)
    outputs: list[Net] = field(default_factory=list)


@dataclass
class Module:
    name: str
    inputs: list[str] = field(default_factory=list)
    outputs: list[str] = field(default_factory=list)
    # The first stands for the module itself. A component that is bound to no entity has none.
    gates: list[Gate] = field(default_factory=list)


def parse(dump: str, text_at: TextAt) -> dict[str, Module]:
    modules: dict[str, Module] = {}
    module, attributes, text = None, list[str](), ""
    for line in dump.splitlines():
        word, _, rest = line.strip().partition(" ")
        nets = [Net(int(number), int(width)) for number, width in _NET.findall(rest)]
        if line.startswith("  module "):
            name = rest.partition(" ")[2]
            module = None if name.startswith("$") else modules.setdefault(name, Module(name))
        elif module is None or not line.startswith("    "):
            continue
        elif word == "attribute" and (match := re.fullmatch(r'(\w+) of .* := ("[\w ,-]*");', rest)):
            attributes.append(f"(* {match[1]} = {match[2]} *) ")
        elif word == "#" and (match := re.fullmatch(r"(.*):(\d+):(\d+)", rest)):
            text = text_at(match[1], int(match[2]), int(match[3]))
        elif word == "instance":
            name, _, kind = re.split(r"\{i\d+\}(: )", rest, maxsplit=1)
            module.gates.append(Gate(name, kind, attributes, text))
            attributes, text = [], ""
        elif not module.gates:
            if word in ("input", "output", "inout"):
                (module.inputs if word == "input" else module.outputs).append(plain(re.sub(r"(\[.*\])?;$", "", rest)))
        elif word == "parameters":
            module.gates[-1].parameters = [int(value) for value in re.findall(r"(?:^|[ =])(\d+)", rest)]
        elif word == "input":
            module.gates[-1].inputs.append(nets[0] if nets else None)
        elif word == "outputs":
            module.gates[-1].outputs = nets
    return modules


def plain(name: str) -> str:
    return re.sub(r"\W", "_", re.sub(r"[\\%$]", "", name), flags=re.ASCII)


def lost_registers(module: Module) -> dict[Net, list[Net | None]]:
    """For the output of each signal that lacks its register, the edge that should clock each of its bits.

    GHDL takes an assignment to a computed index for a memory's write port, with the edge as a part of its enable.
    Where the signal then is no memory, version 2 leaves it so. The edge is read as true, and the register put back.
    """
    gates = module.gates[1:]
    readers: dict[Net | None, list[Gate]] = defaultdict(list)
    for gate in gates:
        for net in gate.inputs:
            readers[net].append(gate)
    edges: dict[Net | None, list[Net | None]] = {g.outputs[0]: [g.outputs[0]] for g in gates if g.kind in EDGES}
    lost: dict[Net, list[Net | None]] = {}
    queue = list(edges)
    while queue:
        for gate in readers[queue.pop()]:
            if gate.kind.endswith("dff") or gate.kind.startswith(("$mem_", "$assert")):
                continue
            inputs = [edges.get(net) or list[Net | None]([None] * net.width) for net in gate.inputs if net]
            found = {edge for bits in inputs for edge in bits if edge}
            if gate.kind in HOLDERS:
                lost[gate.outputs[0]] = inputs[0]
                continue
            if not gate.kind.startswith("$") or (len(found) > 1 and not gate.kind.startswith(("$concat", "$extract"))):
                raise source_error(f"The entity {plain(module.name)} uses a clock's edge in a way that is no register.")
            output = gate.outputs[0]
            if gate.kind == "$extract":
                bits = inputs[0][gate.parameters[0] :][: output.width]
            elif gate.kind.startswith("$concat"):
                bits = [edge for part in reversed(inputs) for edge in part]
            else:
                bits = list[Net | None](found) * output.width
            if any(bits) and edges.get(output) != bits:
                edges[output] = bits
                queue.append(output)
    if any(net in edges for net in module.gates[0].inputs):
        raise source_error(f"The entity {plain(module.name)} gives a clock's edge to a port, which is no register.")
    return lost


def lost_latches(module: Module) -> dict[Net, list[Gate]]:
    """For each net that can be chosen as its own value, the multiplexers that choose, the last one first.

    Version 2 leaves a latch as such a loop. It closes at the net that a multiplexer reads before it is made.
    """
    muxes: dict[Net | None, Gate] = {gate.outputs[0]: gate for gate in module.gates if gate.kind in ("$mux2", "$pmux")}
    read = [(net, mux.outputs[0]) for mux in muxes.values() for net in mux.inputs[1:] if net]
    starts: dict[Net, Net | None] = {net: net for net, reader in read if net in muxes and net.number >= reader.number}
    starts |= {gate.outputs[0]: gate.inputs[0] for gate in module.gates if gate.kind in HOLDERS}
    latches = {}
    for own, start in starts.items():
        tree, queue = dict[Net | None, Gate](), [start]
        while queue:
            if (net := queue.pop()) in muxes and net not in tree:
                tree[net] = muxes[net]
                queue += muxes[net].inputs[1:]
        if any(own in mux.inputs[1:] for mux in tree.values()):
            latches[own] = list(tree.values())
    return latches
