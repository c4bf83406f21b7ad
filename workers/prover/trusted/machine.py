"""Runs a module of a netlist clock by clock, on bits that may be variables."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial
from graphlib import CycleError, TopologicalSorter
from itertools import accumulate, pairwise
from operator import itemgetter
from typing import Any

from ....hdl.ports import CLOCK
from .cells import KINDS, Shape
from .circuit import UNKNOWN, Bit, Circuit, Word, resized
from .errors import UndecidedError
from .memory import Memory

Json = Mapping[str, Any]
# Yosys's numbers of nets, or constants as text.
Nets = Sequence[int | str]

_LEVELS = {"0": 0, "1": 1}
# What a cell with so few input bits gives is remembered, since control repeats itself.
_REMEMBERED_BITS = 24


@dataclass(slots=True, eq=False)
class _Step:
    """A cell without a clock."""

    function: Callable[..., Iterable[Bit]]
    inputs: list[Nets]
    outputs: slice
    # Whether its outputs follow from its inputs alone.
    pure: bool = True


class Machine:
    def __init__(self, circuit: Circuit, module: Json, multipliers: Collection[str], power_up: Bit = UNKNOWN) -> None:
        """Instances of `multipliers` are taken as products. `power_up` is in every register that has no first value."""
        self._circuit, self._module, self._power_up = circuit, module, power_up
        # Every net that has a driver has a place in `_values`. Any other, like the clock, reads the third: UNKNOWN.
        self._values: list[Bit] = [0, 1, UNKNOWN]
        self._places: dict[int | str, int] = {"0": 0, "1": 1}
        ports = {name: port for name, port in module["ports"].items() if name != CLOCK.name}
        self._inputs = {name: self._drive(p["bits"]) for name, p in ports.items() if p["direction"] == "input"}
        self._steps: list[_Step] = []
        self._memories: list[tuple[Memory, list[list[Nets]]]] = []
        registers = [cell for cell in module["cells"].values() if cell["type"] == "$dff"]
        self._registers = self._add_registers(registers)
        for cell in module["cells"].values():
            if cell["type"] == "$mem_v2":
                self._add_memory(cell)
            elif cell["type"] != "$dff":
                self._add_cell(cell, multipliers)
        self._next = self._reader([net for cell in registers for net in cell["connections"]["D"]])
        self._outputs = {name: self._reader(port["bits"]) for name, port in ports.items()}
        self._writes = [(memory, [list(map(self._reader, port)) for port in ports]) for memory, ports in self._memories]
        self._program = [self._compiled(step) for step in self._in_order()]
        self._seen: list[Word | None] = [None] * len(self._program)

    def settle(self, inputs: Mapping[str, Word]) -> None:
        """An input that is not given is unknown."""
        values, seen = self._values, self._seen
        for name, places in self._inputs.items():
            width = places.stop - places.start
            values[places] = resized(inputs[name], width) if name in inputs else (UNKNOWN,) * width
        for index, (read, compute, outputs, pure) in enumerate(self._program):
            bits = read(values)
            if bits != seen[index] or not pure:
                seen[index] = bits
                values[outputs] = compute(bits)

    def output(self, name: str) -> Word:
        return self._outputs[name](self._values)

    def rising_edge(self) -> None:
        for memory, ports in self._writes:
            memory.write([[read(self._values) for read in port] for port in ports])
        self._values[self._registers] = self._next(self._values)

    def state(self) -> list[Bit]:
        stored = (bit for memory, _ in self._memories for word in memory.words.values() for bit in word)
        return [*self._values[self._registers], *stored]

    def restore(self, state: Sequence[Bit]) -> None:
        bits = iter(state)
        self._values[self._registers] = [next(bits) for _ in self._values[self._registers]]
        for memory, _ in self._memories:
            memory.words = {index: tuple(next(bits) for _ in word) for index, word in memory.words.items()}

    def _drive(self, nets: Nets) -> slice:
        start = len(self._values)
        for net in nets:
            if net in self._places or isinstance(net, str):
                raise UndecidedError("A net of the design has two drivers.")
            self._places[net] = len(self._values)
            self._values.append(UNKNOWN)
        return slice(start, len(self._values))

    def _reader(self, nets: Nets) -> Callable[[list[Bit]], Word]:
        places = [self._places.get(net, UNKNOWN) for net in nets]
        if len(places) == 1:
            return lambda values: (values[places[0]],)
        return itemgetter(*places) if places else lambda _: ()

    def _check_clock(self, nets: Nets, polarity: str) -> None:
        if nets != self._module["ports"].get(CLOCK.name, {}).get("bits") or int(polarity, 2) != 1:
            raise UndecidedError("A register or a memory does not work on the rising edge of the one clock.")

    def _add_registers(self, cells: Sequence[Json]) -> slice:
        for cell in cells:
            self._check_clock(cell["connections"]["CLK"], cell["parameters"]["CLK_POLARITY"])
        first: dict[int | str, Bit] = {}
        for wire in self._module["netnames"].values():
            levels = zip(wire["bits"], reversed(wire["attributes"].get("init", "")), strict=False)
            first |= {net: _LEVELS[level] for net, level in levels if level in _LEVELS}
        nets = [net for cell in cells for net in cell["connections"]["Q"]]
        places = self._drive(nets)
        self._values[places] = [first.get(net, self._power_up) for net in nets]
        return places

    def _add_memory(self, cell: Json) -> None:
        settings, pins = cell["parameters"], cell["connections"]
        width, size, offset, address_bits, reads, writes = (
            int(settings[name], 2) for name in ("WIDTH", "SIZE", "OFFSET", "ABITS", "RD_PORTS", "WR_PORTS")
        )
        if "1" in settings["RD_CLK_ENABLE"] or (writes and "0" in settings["WR_CLK_ENABLE"]):
            raise UndecidedError("A memory has ports of a kind that the prover does not know.")
        # What a table leaves open is undefined, since synthesis may fill it with anything.
        unset = self._power_up if writes else UNKNOWN
        first = resized(tuple(_LEVELS.get(level, unset) for level in reversed(settings["INIT"])), size * width, unset)
        words = {offset + index: first[index * width : (index + 1) * width] for index in range(size)}
        memory = Memory(self._circuit, words, width)

        def part(pin: str, port: int, bits: int) -> Nets:
            return pins[pin][port * bits : (port + 1) * bits]

        ports = []
        for port in range(writes):
            self._check_clock(part("WR_CLK", port, 1), settings["WR_CLK_POLARITY"][-1 - port])
            ports.append(
                [part("WR_ADDR", port, address_bits), part("WR_EN", port, width), part("WR_DATA", port, width)]
            )
        self._memories.append((memory, ports))
        writing = [nets for port in ports for nets in port[:2]] if "no_rw_check" in cell["attributes"] else []
        for port in range(reads):
            outputs = self._drive(part("RD_DATA", port, width))
            self._steps.append(_Step(memory.read, [part("RD_ADDR", port, address_bits), *writing], outputs, pure=False))

    def _add_cell(self, cell: Json, multipliers: Collection[str]) -> None:
        name, pins, settings = cell["type"], cell["connections"], cell["parameters"]
        if name in multipliers:
            name, pins, settings = "$mul", {"A": pins["a_i"], "B": pins["b_i"], "Y": pins["p_o"]}, {}
        if name not in KINDS:
            raise UndecidedError(f"The design has a cell that the prover does not know: {name}.")
        kind = KINDS[name]
        signed = ("1" in settings.get(f"{pin}_SIGNED", "") for pin in "AB")
        function = partial(kind.function, Shape(self._circuit, len(pins["Y"]), *signed))
        outputs = self._drive([net for pin in kind.outputs for net in pins[pin]])
        self._steps.append(_Step(function, [pins[pin] for pin in kind.inputs], outputs))

    def _in_order(self) -> list[_Step]:
        driver = {place: step for step in self._steps for place in range(step.outputs.start, step.outputs.stop)}
        reads = {step: [self._places.get(net) for nets in step.inputs for net in nets] for step in self._steps}
        graph = {step: [driver[place] for place in places if place in driver] for step, places in reads.items()}
        try:
            return list(TopologicalSorter(graph).static_order())
        except CycleError:
            raise UndecidedError("A word of the design depends on itself without a register between.") from None

    def _compiled(self, step: _Step) -> tuple[Callable[[list[Bit]], Word], Callable[[Word], Word], slice, bool]:
        nets = [net for nets in step.inputs for net in nets]
        parts = [slice(*ends) for ends in pairwise(accumulate(map(len, step.inputs), initial=0))]
        function, width = step.function, step.outputs.stop - step.outputs.start

        def compute(bits: Word) -> Word:
            return resized(tuple(function(*[bits[part] for part in parts])), width)

        remembered = step.pure and len(nets) <= _REMEMBERED_BITS
        return self._reader(nets), cache(compute) if remembered else compute, step.outputs, step.pure
