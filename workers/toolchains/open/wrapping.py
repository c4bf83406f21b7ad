"""The open flow's timing wrapper.

It is made of flip-flop primitives alone, and joins the core only after synthesis, so it cannot change the core's logic.
It takes one pin for each clock and one for data, however many ports the core has.
"""

from itertools import count
from typing import Any

from ....jobs.designs.top import CORE_TOP, Edge, Port, Top
from ....jobs.stages.synthesise import CELL_PREFIX, INSTANCE
from ..wrapper import TimingWrapper
from .families.base import Family
from .remains import driven_bits

_SERIAL = "serial_i"
# For a design that has no clock.
OWN_CLOCK = f"{CELL_PREFIX}clock"
_TRISTATE = "$_TBUF_"


def wire_names(top: Top) -> dict[str, str]:
    """The wrapper's wire for each port. A user's names could clash with its own, or be words of Verilog."""
    return {
        port.name: port.name if top == CORE_TOP else f"{CELL_PREFIX}port_{index}"
        for index, port in enumerate(top.ports)
    }


class OpenWrapper(TimingWrapper):
    """It has `depth` registers for each port bit. The inputs of each clock edge form one shift register."""

    own_clock = OWN_CLOCK

    def __init__(self, top: Top, family: Family, depth: int = 1) -> None:
        super().__init__(top)
        self._family, self._depth, self._wires = family, depth, wire_names(top)
        self._chains: dict[Edge, str] = {}
        self._numbers = count()

    def clock(self, name: str) -> str:
        net = self._wires.get(name, name)
        self.ports.append(f"input wire {net}")
        return net

    def register(self, port: Port, edge: Edge) -> str:
        if port.direction == "input":
            bits: list[str] = []
            for _ in range(port.width):
                self._chains[edge] = self._delayed(self._chains.get(edge, _SERIAL), edge)
                bits.append(self._chains[edge])
            return f"{{{', '.join(reversed(bits))}}}"
        wire = self._wires[port.name]
        self.body.append(f"wire [{port.width - 1}:0] {wire};")
        for bit in range(port.width):
            self._delayed(f"{wire}[{bit}]", edge)
        return wire

    def finish(self) -> None:
        self.ports.append(f"input wire {_SERIAL}")

    def _delayed(self, signal: str, edge: Edge) -> str:
        flip_flop = self._family.falling_flip_flop if edge.falling else self._family.flip_flop
        for _ in range(self._depth):
            name = f"{CELL_PREFIX}{next(self._numbers)}"
            cell = flip_flop.format(name=name, clock=edge.clock, d=signal, q=f"{name}_q")
            self.body += [f"wire {name}_q;", f"(* keep *) {cell}"]
            signal = f"{name}_q"
        return signal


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
