"""Turns Yosys's JSON of a flat module into the list of numbers that `circuit.h` reads."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

from ...runtime.workspace import StageError
from ..netlists import Json

# The nets at each port of a cell or a module.
Pins = Mapping[str, Sequence[int]]
INTERPRETER = Path(__file__).with_name("circuit.h")

_LUT, _FLOP, _READ, _WRITE, _MULTIPLY = range(5)
_ZERO, _ONE = 0, 1
# The table of a LUT that passes its one input on.
_BUFFER = 0b10


class UnsupportedError(StageError):
    """The netlist cannot be simulated. `reason` goes on from the subject of a sentence, as in "has no model of"."""

    def __init__(self, reason: str) -> None:
        super().__init__("tool", f"The simulator of netlists {reason}.")
        self.reason = reason


@dataclass(frozen=True)
class _Cell:
    kind: int
    a: Sequence[int]
    out: Sequence[int] = ()
    b: Sequence[int] = ()
    enable: Sequence[int] = ()
    table: int = 0
    domain: int = 0
    memory: int = 0

    def numbers(self) -> list[int]:
        lists = (number for nets in (self.a, self.b, self.enable, self.out) for number in counted(nets))
        return [self.kind, self.domain, self.memory, self.table, *lists]


@dataclass
class Circuit:
    net_count: int = 2
    # The nets that start high.
    ones: list[int] = field(default_factory=lambda: [_ONE])
    domains: dict[tuple[int, int], int] = field(default_factory=dict)
    memories: list[list[int]] = field(default_factory=list)
    cells: list[_Cell] = field(default_factory=list)

    def add(self, cell: Json) -> None:
        pins = {name: nets(bits) for name, bits in cell["connections"].items()}
        match kind := cell["type"]:
            case "$lut":
                self.add_lut(pins["A"], pins["Y"], parameter(cell, "LUT"))
            case "$_DFF_P_" | "$_DFF_N_":
                domain = self._domain(pins["C"][0], kind == "$_DFF_P_")
                self.cells.append(_Cell(_FLOP, pins["D"], pins["Q"], domain=domain))
            case "$mul" if len(pins["Y"]) <= 64:
                a, b = (_extended(pins[name], len(pins["Y"]), parameter(cell, f"{name}_SIGNED")) for name in "AB")
                self.cells.append(_Cell(_MULTIPLY, a, pins["Y"], b))
            case "$mem_v2" | "mb_memory":
                self._add_memory(cell, pins)
            case "$scopeinfo":
                pass
            case _:
                raise UnsupportedError(f"has no model of the cell {kind}")

    def add_lut(self, inputs: Sequence[int], output: Sequence[int], table: int) -> None:
        self.cells.append(_Cell(_LUT, inputs, output, table=table))

    def new_net(self) -> int:
        self.net_count += 1
        return self.net_count - 1

    def insert(self, model: "Model", pins: Pins) -> None:
        """Adds a copy of the model, with its ports on these nets."""
        inner = model.circuit
        outer = {_ZERO: _ZERO, _ONE: _ONE}
        for name, own in model.inputs.items():
            outer.update(zip(own, pins[name], strict=True))
        for name, own in model.outputs.items():
            for net, wanted in zip(own, pins[name], strict=True):
                # A net that is also an input, a constant or another output has its place already.
                if wanted > _ONE and outer.setdefault(net, wanted) != wanted:
                    self.add_lut([outer[net]], [wanted], _BUFFER)
        place = [outer[net] if net in outer else self.new_net() for net in range(inner.net_count)]
        domains = [self._domain(place[clock], bool(rising)) for clock, rising in inner.domains]
        for cell in inner.cells:
            a, out, b, enable = ([place[net] for net in own] for own in (cell.a, cell.out, cell.b, cell.enable))
            domain = domains[cell.domain] if cell.kind in (_FLOP, _WRITE) else 0
            self.cells.append(_Cell(cell.kind, a, out, b, enable, cell.table, domain, len(self.memories) + cell.memory))
        self.memories += inner.memories
        self.ones += [place[net] for net in inner.ones if net != _ONE]

    def add_wires(self, module: Json) -> None:
        for wire in module["netnames"].values():
            self.net_count = max(self.net_count, 1 + max(bits := nets(wire["bits"]), default=0))
            initial = reversed(wire["attributes"].get("init", ""))
            self.ones += [net for net, bit in zip(bits, initial, strict=False) if bit == "1" and net != _ZERO]

    def text(self, after: Iterable[Sequence[int]]) -> str:
        """The file for `circuit.h`. `after` follows it, for the program that drives the circuit."""
        lines = [
            [self.net_count, *counted(self.ones)],
            *section(self.domains),
            *section(self.memories),
            *section(cell.numbers() for cell in _in_order(self.cells)),
            *after,
        ]
        return "".join(" ".join(map(str, line)) + "\n" for line in lines)

    def _domain(self, clock: int, rising: bool) -> int:
        return self.domains.setdefault((clock, int(rising)), len(self.domains))

    def _add_memory(self, cell: Json, pins: Mapping[str, list[int]]) -> None:
        """Its read ports are asynchronous, since Yosys was not asked to merge their registers."""
        width, address_bits, index = parameter(cell, "WIDTH"), parameter(cell, "ABITS"), len(self.memories)
        bits = [int(bit == "1") for bit in reversed(cell["parameters"]["INIT"])]
        self.memories.append([width, parameter(cell, "SIZE"), *counted(bits)])

        def part(name: str, port: int, size: int) -> list[int]:
            return pins[name][port * size : (port + 1) * size]

        for port in range(parameter(cell, "RD_PORTS")):
            address, data = part("RD_ADDR", port, address_bits), part("RD_DATA", port, width)
            self.cells.append(_Cell(_READ, address, data, memory=index))
        for port in range(parameter(cell, "WR_PORTS")):
            domain = self._domain(pins["WR_CLK"][port], bool(parameter(cell, "WR_CLK_POLARITY") >> port & 1))
            data, enable = part("WR_DATA", port, width), part("WR_EN", port, width)
            self.cells.append(_Cell(_WRITE, part("WR_ADDR", port, address_bits), (), data, enable, 0, domain, index))


class Model:
    """A flat module, ready to be copied into a circuit."""

    def __init__(self, module: Json) -> None:
        self.circuit = Circuit()
        self.circuit.add_wires(module)
        for cell in module["cells"].values():
            self.circuit.add(cell)
        self.inputs, self.outputs = (
            {name: nets(port["bits"]) for name, port in module["ports"].items() if port["direction"] == direction}
            for direction in ("input", "output")
        )


def nets(bits: Iterable[int | str]) -> list[int]:
    """Yosys numbers nets from 2, and writes constants as text."""
    return [bit if isinstance(bit, int) else int(bit == "1") for bit in bits]


def _in_order(cells: Sequence[_Cell]) -> list[_Cell]:
    drivers = {net: index for index, cell in enumerate(cells) if cell.kind != _FLOP for net in cell.out}
    graph = {
        index: {drivers[net] for net in (*cell.a, *cell.b, *cell.enable) if net in drivers}
        for index, cell in enumerate(cells)
    }
    try:
        return [cells[index] for index in TopologicalSorter(graph).static_order()]
    except CycleError:
        raise UnsupportedError("cannot run a combinational loop") from None


def parameter(cell: Json, name: str, default: int = 0) -> int:
    bits = cell["parameters"].get(name)
    return default if bits is None else int(bits.replace("x", "0") or "0", 2)


def _extended(bits: list[int], width: int, signed: int) -> list[int]:
    return [*bits, *[bits[-1] if signed else _ZERO] * width][:width]


def counted(items: Sequence[int]) -> list[int]:
    return [len(items), *items]


def section(rows: Iterable[Sequence[int]]) -> list[Sequence[int]]:
    listed = list(rows)
    return [[len(listed)], *listed]
