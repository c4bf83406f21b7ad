"""The timing wrapper: a register before each input and after each output, so that every port path is timed.

It is made of flip-flop primitives alone, and joins the core only after synthesis, so it cannot change the core's logic.
It takes one pin for each clock and one for data, however many ports the core has.
"""

from itertools import count
from typing import Any

from ....jobs.designs.top import CORE_TOP, Edge, Top
from ....jobs.stages.orders import CELL_PREFIX, INSTANCE, WRAPPER
from .families import Family
from .remains import driven_bits

_SERIAL = "serial_i"
# For a design that has no clock.
OWN_CLOCK = f"{CELL_PREFIX}clock"
_TRISTATE = "$_TBUF_"


def timed_clocks(top: Top) -> tuple[str, ...]:
    """The design's clocks. One that has none is timed between the wrapper's registers, on a clock of theirs."""
    return top.clocks or (OWN_CLOCK,)


def wire_names(top: Top) -> dict[str, str]:
    """The wrapper's wire for each port. A user's names could clash with its own, or be words of Verilog."""
    return {
        port.name: port.name if top == CORE_TOP else f"{CELL_PREFIX}port_{index}"
        for index, port in enumerate(top.ports)
    }


def timing_wrapper(top: Top, family: Family, depth: int = 1) -> str:
    """Verilog with `depth` registers per port bit. The inputs of each clock edge form one shift register."""
    names = wire_names(top)
    clocks = [names[clock] for clock in top.clocks] or [OWN_CLOCK]
    wires: list[str] = []
    cells: list[str] = []

    def registered(signal: str, edge: Edge) -> str:
        flip_flop = family.falling_flip_flop if edge.falling else family.flip_flop
        for _ in range(depth):
            name = f"{CELL_PREFIX}{len(cells)}"
            wires.append(f"wire {name}_q;")
            cells.append("(* keep *) " + flip_flop.format(name=name, clock=edge.clock, d=signal, q=f"{name}_q"))
            signal = f"{name}_q"
        return signal

    connections = {clock: names[clock] for clock in top.clocks}
    chains: dict[Edge, str] = {}
    for port in (port for port in top.ports if port.name not in top.clocks):
        edge = Edge(names[port.clock] if port.clock else clocks[0], port.falling)
        if port.direction == "input":
            bits: list[str] = []
            for _ in range(port.width):
                chains[edge] = registered(chains.get(edge, _SERIAL), edge)
                bits.append(chains[edge])
            connections[port.name] = f"{{{', '.join(reversed(bits))}}}"
        else:
            wires.append(f"wire [{port.width - 1}:0] {names[port.name]};")
            connections[port.name] = names[port.name]
            for bit in range(port.width):
                registered(f"{names[port.name]}[{bit}]", edge)
    instance = f"{top.module} {INSTANCE} ({', '.join(f'.{_escaped(port)}({to})' for port, to in connections.items())});"
    body = "\n  ".join([*wires, *cells, instance])
    pins = ", ".join(f"input wire {pin}" for pin in (*clocks, _SERIAL))
    return f"module {WRAPPER} ({pins});\n  {body}\nendmodule\n"


def _escaped(name: str) -> str:
    return f"\\{name} "


def split_tristates(module: dict[str, Any], top: Top, family: Family) -> None:
    """Gives a pad's data, enable and input a register each, in the wrapped netlist.

    So far each bit of an inout has only the register that reads it, as an output's has.
    """
    cells: dict[str, Any] = module["cells"]
    nets = module["netnames"]
    buffers = {cell["connections"]["Y"][0]: name for name, cell in cells.items() if cell["type"] == _TRISTATE}
    inouts = (nets[f"{INSTANCE}.{port.name}"] for port in top.ports if port.direction == "inout")
    pads = {bit for net in inouts for bit in net["bits"] if isinstance(bit, int)} - driven_bits(module) | set(buffers)
    fresh = count(1 + max(bit for net in nets.values() for bit in net["bits"] if isinstance(bit, int)))

    def rewired(register: dict[str, Any], d: int | str, q: int) -> dict[str, Any]:
        return register | {"connections": register["connections"] | {family.data_pin: [d], "Q": [q]}}

    for name, register in [(name, cell) for name, cell in cells.items() if name.startswith(CELL_PREFIX)]:
        (pad,) = register["connections"][family.data_pin]
        if pad not in pads:
            continue
        pads.remove(pad)
        cells[f"{name}_input"] = rewired(register, module["ports"][_SERIAL]["bits"][0], pad)
        if pad in buffers:
            buffer = cells.pop(buffers[pad])["connections"]
            cells[name] = rewired(register, buffer["A"][0], register["connections"]["Q"][0])
            cells[f"{name}_enable"] = rewired(register, buffer["E"][0], next(fresh))
