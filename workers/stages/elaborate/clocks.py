"""Finds the clocks of a flattened design, the clock of each port, and whatever keeps it from being timed."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass

from ....jobs.designs.top import Edge, Port
from ..netlists import Bit, reached
from .netlist import Json
from .primitives import CLOCK_BUFFERS, LATCHES, takes_falling_edge

CLOCK_NAME = re.compile(r"(?!.*(en|ena|enable|sel|div|rst|reset|ce)(_?[in]+)?\d*$).*(clk|clock)", re.IGNORECASE)

_OUTPUTS = ("Y", "Q")
_BITWISE = ("$not", "$pos", "$buf", "$and", "$or", "$xor", "$xnor", "$mux")


@dataclass(frozen=True)
class _Register:
    """Whatever takes or gives data at the edge of a clock."""

    clock: Bit
    inputs: list[Bit]
    outputs: list[Bit]
    falling: bool
    # A maker's cell with several clocks, of which it is not known which pins go with this one.
    guessed: bool = False


class Circuit:
    def __init__(self, module: Json) -> None:
        self._module = module
        self._ports: Json = module["ports"]
        self._port_of = {
            bit: name for name, p in self._ports.items() if p["direction"] != "output" for bit in p["bits"]
        }
        self._forward: dict[Bit, list[Bit]] = defaultdict(list)
        self._backward: dict[Bit, list[Bit]] = defaultdict(list)
        self._buffered: dict[Bit, Bit] = {}
        self._inverted: set[Bit] = set()
        self._registers: list[_Register] = []
        self._perhaps_clocks: list[Bit] = []
        self._faults: list[str] = []
        self.has_unknown_cells = False
        for number, cell in enumerate(module["cells"].values()):
            (self._add_logic if cell["type"].startswith("$") else self._add_box)(cell, -1 - number)
        self._domains: dict[Edge, list[_Register]] = defaultdict(list)
        by_net: dict[Bit, list[_Register]] = defaultdict(list)
        for register in self._registers:
            by_net[self._source(register.clock)].append(register)
        for net, registers in by_net.items():
            for port in self._clock_ports(net, registers[0]):
                for register in registers:
                    falling = register.falling != self._is_inverted(register.clock)
                    self._domains[Edge(port, falling)].append(register)
        for net in map(self._source, self._perhaps_clocks):
            if self._port_of.get(net) in self.single_inputs and self._port_of[net] not in self.clocks:
                self._domains[Edge(self._port_of[net])] = []

    @property
    def clocks(self) -> list[str]:
        return [name for name in self._ports if self._edges([name])]

    @property
    def single_inputs(self) -> list[str]:
        return [name for name, port in self._ports.items() if port["direction"] == "input" and len(port["bits"]) == 1]

    @property
    def untimed(self) -> str | None:
        return self._faults[0] if self._faults else None

    def is_used(self, port: str) -> bool:
        bits = set(self._ports[port]["bits"])
        return any(bit in self._forward for bit in bits) or any(bits.intersection(r.inputs) for r in self._registers)

    def ports(self, clocks: list[str], idle: Collection[str] = ()) -> tuple[Port, ...]:
        """Each port goes with the first clock edge whose registers it reaches, or failing that with the first edge."""
        edges = self._edges(clocks)
        found: dict[str, Edge] = {}
        if len(edges) > 1 or len(clocks) > 1:
            for edge in edges:
                self._claim(found, edge, *self._cones(self._domains[edge]))
            # Ports that only logic joins to a port of some edge.
            for edge in edges:
                bits = [bit for name, own in found.items() if own == edge for bit in self._ports[name]["bits"]]
                self._claim(found, edge, _reached(bits, self._backward), _reached(bits, self._forward))
        ports: list[Port] = []
        for name, port in self._ports.items():
            clock, falling = None, False
            if clocks and name not in clocks:
                clock, falling = found.get(name) or next(iter(self._edges(clocks[:1])), Edge(clocks[0]))
            shape = {"name": name, "direction": port["direction"], "width": len(port["bits"])}
            ports.append(Port(**shape, clock=clock, falling=falling, idle=name in idle))
        return tuple(ports)

    def shared_ports(self, by_bit: bool) -> dict[str, list[Edge]]:
        """The ports that reach registers on several clock edges, with those. `by_bit`: one of their bits must do so."""
        if len(self._domains) < 2:
            return {}
        cones = {
            edge: self._cones([register for register in registers if not register.guessed])
            for edge, registers in self._domains.items()
        }
        shared: dict[str, list[Edge]] = {}
        clocks = self.clocks
        for name in (name for name in self._ports if name not in clocks):
            near = {edge: bits for edge, cone in cones.items() if (bits := self._bits_in(name, *cone))}
            overlap = sum(map(len, near.values())) > len(set().union(*near.values()))
            if len(near) > 1 and (overlap or not by_bit):
                shared[name] = list(near)
        return shared

    def clocks_used_as_data(self, clocks: Iterable[str]) -> list[str]:
        """Those that reach a register's data, or an output through logic. One that is only passed on does not count."""
        ends = {bit for register in self._registers for bit in register.inputs}
        outputs = (bit for port in self._ports.values() if port["direction"] != "input" for bit in port["bits"])
        ends.update(bit for bit in outputs if self._source(bit) not in self._port_of)
        return [name for name in clocks if not ends.isdisjoint(_reached(self._ports[name]["bits"], self._forward))]

    def _edges(self, clocks: Iterable[str]) -> list[Edge]:
        """Those in use, in the order of the clocks, and the rising one first."""
        return [edge for clock in clocks for edge in (Edge(clock), Edge(clock, falling=True)) if edge in self._domains]

    def _cones(self, registers: list[_Register]) -> tuple[set[Bit], set[Bit]]:
        """The nets that feed these registers through logic, and those that they feed."""
        feeding = _reached((bit for register in registers for bit in register.inputs), self._backward)
        return feeding, _reached((bit for register in registers for bit in register.outputs), self._forward)

    def _bits_in(self, name: str, feeding: set[Bit], fed: set[Bit]) -> set[Bit]:
        port = self._ports[name]
        cones = {"input": [feeding], "output": [fed], "inout": [feeding, fed]}[port["direction"]]
        return {bit for cone in cones for bit in cone.intersection(port["bits"])}

    def _claim(self, found: dict[str, Edge], edge: Edge, feeding: set[Bit], fed: set[Bit]) -> None:
        for name in self._ports:
            if self._bits_in(name, feeding, fed):
                found.setdefault(name, edge)

    def _join(self, inputs: Iterable[Bit], outputs: Iterable[Bit], through: Bit) -> None:
        for start, end in (*((bit, through) for bit in inputs), *((through, bit) for bit in outputs)):
            if isinstance(start, int) and isinstance(end, int):
                self._forward[start].append(end)
                self._backward[end].append(start)

    def _add_logic(self, cell: Json, node: int) -> None:
        kind, pins = cell["type"], cell["connections"]
        names = ("DATA",) if kind.startswith("$memrd") else _OUTPUTS
        outputs = [bit for name in names for bit in pins.get(name, ())]
        inputs = [bit for name, bits in pins.items() if name not in (*names, "CLK") for bit in bits]
        if "CLK" in pins and int(cell["parameters"].get("CLK_ENABLE", "1"), 2):
            falling = not int(cell["parameters"]["CLK_POLARITY"], 2)
            self._registers.append(_Register(pins["CLK"][0], inputs, outputs, falling))
            return
        if "dlatch" in kind or kind == "$sr":
            self._add_latch(outputs[0])
        if kind in ("$not", "$pos", "$buf") or (kind == "$logic_not" and len(inputs) == 1):
            self._buffered.update(zip(outputs, inputs, strict=False))
            if kind.endswith("not"):
                self._inverted.update(outputs)
        if kind in _BITWISE and all(len(pins[name]) == len(outputs) for name in pins if name != "S"):
            for index, output in enumerate(outputs):
                self._join([pins[name][0 if name == "S" else index] for name in pins if name != "Y"], [], output)
        else:
            self._join(inputs, outputs, node)

    def _add_box(self, cell: Json, node: int) -> None:
        """Nothing says which pins of a maker's cell are clocks, but for their names."""
        pins = {name: bits for name, bits in cell["connections"].items() if bits}
        directions = cell.get("port_directions", {})
        buffer = CLOCK_BUFFERS.get(cell["type"].upper())
        by_name = {name.upper(): bits for name, bits in pins.items()}
        if buffer and all(name in by_name for name in buffer):
            self._buffered[by_name[buffer[1]][0]] = by_name[buffer[0]][0]
            self._join(by_name[buffer[0]], by_name[buffer[1]], node)
            return
        self.has_unknown_cells |= not directions
        if LATCHES.fullmatch(cell["type"]) and "Q" in pins:
            self._add_latch(pins["Q"][0])
        clocks = [name for name in pins if CLOCK_NAME.match(name) or re.fullmatch(r"[RW]?CK", name)]
        # The clock enables of an iCE40 block RAM.
        clocks = [name for name in clocks if name not in ("RCLKE", "WCLKE")]
        clocks += ["C"] if "C" in pins and "Q" in pins else []
        clocks = [name for name in clocks if directions.get(name) != "output" and isinstance(pins[name][0], int)]
        inputs, outputs = (
            [bit for name, bits in pins.items() if name not in clocks and directions.get(name) != other for bit in bits]
            for other in ("output", "input")
        )
        several = len({(pins[name][0], takes_falling_edge(cell, name)) for name in clocks}) > 1
        for name in clocks:
            self._perhaps_clocks.append(pins[name][0])
            if directions or self._source(pins[name][0]) in self._port_of:
                self._registers.append(
                    _Register(pins[name][0], inputs, outputs, takes_falling_edge(cell, name), several)
                )
        if not clocks and directions:
            self._join(inputs, outputs, node)

    def _add_latch(self, output: Bit) -> None:
        self._faults.append(f"{self._name_of(output)} is a latch, and paths through a latch are not timed.")

    def _upstream(self, bit: Bit) -> list[Bit]:
        """This net and those before it, back through buffers and inverters."""
        nets = {bit: None}
        while bit in self._buffered and self._buffered[bit] not in nets:
            bit = self._buffered[bit]
            nets[bit] = None
        return list(nets)

    def _source(self, bit: Bit) -> Bit:
        return self._upstream(bit)[-1]

    def _is_inverted(self, bit: Bit) -> bool:
        return len(self._inverted.intersection(self._upstream(bit))) % 2 == 1

    def _clock_ports(self, net: Bit, register: _Register) -> Iterator[str]:
        """The port that this clock is. One that is made inside the design goes with the clocks that it is made of."""
        port = self._port_of.get(net)
        if port in self.single_inputs:
            yield port
        elif port:
            self._faults.append(f"A bit of the port {port} is a clock. Only a one-bit input can be timed as a clock.")
        elif isinstance(net, int):
            what = self._name_of(register.outputs[0]) if register.outputs else "a memory"
            self._faults.append(
                f"The clock of {what} is {self._name_of(net)}, which is gated, divided or made inside the design, so"
                " its paths are not timed against a port. Use a clock enable, or bring that clock in through a port."
            )
            made_of = {self._port_of.get(bit) for bit in _reached([net], self._backward)}
            yield from (name for name in self.single_inputs if name in made_of and CLOCK_NAME.match(name))

    def _name_of(self, bit: Bit) -> str:
        names = (name for name, net in self._module["netnames"].items() if "$" not in name and bit in net["bits"])
        return min(names, key=lambda name: (name.count("."), name), default="a signal without a name")


def _reached(starts: Iterable[Bit], edges: dict[Bit, list[Bit]]) -> set[Bit]:
    """The nets to which the edges lead from these. A constant joins nothing."""
    return reached((bit for bit in starts if isinstance(bit, int)), edges)
