"""Tells arithmetic from mere wiring and selection, on the paths that lead into and out of a circuit's registers.

Data is whatever depends on the operands, however many registers later; the rest is control. The *width* of a net is
how many bits of data its logic combines since the last register. Control adds nothing to it, and a multiplexer has
only the width of its widest choice and that of its select. So a wire, a gate that `done` opens and the choice of one
word among many all have a width of 1, while an adder or a comparison has that of its operands.
"""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter

from ..netlists import Json, reached

# A bit as Yosys numbers it, a constant, or a name of ours for something within a cell.
Net = Hashable

# What the smallest LUT does alone is a trivial gate. Anything wider is logic.
_WIDEST_GATE = 4
_LOGIC = _WIDEST_GATE + 1

_BITWISE = ("$not", "$pos", "$buf", "$and", "$or", "$xor", "$xnor", "$bwmux")
# Each bit of their output is some bit of A.
_SELECTORS = ("$shl", "$shr", "$sshl", "$sshr", "$shift", "$shiftx", "$bmux", "$demux", "$slice")


@dataclass(frozen=True)
class _Gate:
    """It passes on one of `choices`, and combines that with all of `terms`."""

    choices: Sequence[Net] = ()
    terms: Sequence[Net] = ()

    @property
    def inputs(self) -> list[Net]:
        return [*self.choices, *self.terms]


class Paths:
    """The logic of a flat module in Yosys's JSON, whose operands come in on these nets."""

    def __init__(self, module: Json, operands: Collection[Net]) -> None:
        self._gates: dict[Net, _Gate] = {}
        # The inputs of each register bit and of each memory, and those of them that work on a falling edge.
        self._stored: dict[Net, list[Net]] = defaultdict(list)
        self._falling: set[Net] = set()
        for name, cell in module["cells"].items():
            self._add(name, cell)
        self._gates = _in_order(self._gates)
        self._data = _reached(operands, self._gates, self._stored)
        self._widths = {net: 1 for net in self._data if net not in self._gates}
        for net, gate in self._gates.items():
            if net in self._data:
                self._widths[net] = self._width_of(gate)

    def has_logic_behind(self, outputs: Iterable[Net]) -> bool:
        """Whether there is logic between the last registers and these nets."""
        return any(self._width(net) == _LOGIC for net in outputs)

    def has_logic_before(self, inputs: Collection[Net]) -> bool:
        """Whether these nets pass through logic on their way to a register. Other choices of a multiplexer do not."""
        widths = dict.fromkeys(inputs, 1)
        for net, gate in self._gates.items():
            if any(term in widths for term in gate.terms):
                widths[net] = self._width(net)
            elif passed_on := [widths[choice] for choice in gate.choices if choice in widths]:
                widths[net] = max(passed_on)
        return any(widths.get(net) == _LOGIC for nets in self._stored.values() for net in nets)

    def meets_falling_edge(self, inputs: Collection[Net], outputs: Iterable[Net]) -> bool:
        """Whether a register that these inputs reach first, or that these outputs come from, takes a falling edge."""
        if not self._falling:
            return False
        fed = _reached(inputs, self._gates, {})
        first = any(net in fed for register in self._falling for net in self._stored[register])
        return first or not _reached(self._falling & self._data, self._gates, {}).isdisjoint(outputs)

    def _width(self, net: Net) -> int:
        # Data that has no width yet is on a loop between whole words, and that goes through logic.
        return self._widths.get(net, _LOGIC if net in self._data else 0)

    def _width_of(self, gate: _Gate) -> int:
        return min(_LOGIC, max(map(self._width, gate.choices), default=0) + sum(map(self._width, set(gate.terms))))

    def _add(self, name: str, cell: Json) -> None:
        kind, pins = cell["type"], cell["connections"]
        memory = ("memory", cell["parameters"].get("MEMID"))
        if kind.startswith("$memwr"):
            self._add_register(cell, memory, [*pins["ADDR"], *pins["DATA"], *pins["EN"]])
        elif kind.startswith("$memrd") and int(cell["parameters"]["CLK_ENABLE"], 2):
            for output in pins["DATA"]:
                self._add_register(cell, output, [name, *pins["EN"]])
            self._gates[name] = _Gate([memory], pins["ADDR"])
        elif kind.startswith("$memrd"):
            self._add_word(name, _Gate([memory], pins["ADDR"]), pins["DATA"])
        elif "Q" in pins:
            for index, output in enumerate(pins["Q"]):
                inputs = [_bit(bits, index) for pin, bits in pins.items() if pin not in ("Q", "CLK")]
                self._add_register(cell, output, inputs)
        elif kind in ("$mux", "$pmux"):
            # Of a parallel multiplexer's selects, only one is high.
            self._gates[name] = _Gate(choices=pins["S"])
            for index, output in enumerate(pins["Y"]):
                self._gates[output] = _Gate([pins["A"][index], *pins["B"][index :: len(pins["Y"])]], [name])
        elif kind in _BITWISE:
            for index, output in enumerate(pins["Y"]):
                self._gates[output] = _Gate(terms=[_bit(bits, index) for pin, bits in pins.items() if pin != "Y"])
        elif kind in _SELECTORS:
            self._add_word(name, _Gate(pins["A"], pins.get("B", pins.get("S", ()))), pins["Y"])
        elif "Y" in pins:
            terms = [bit for pin, bits in pins.items() if pin != "Y" for bit in bits]
            self._add_word(name, _Gate(terms=terms), pins["Y"])

    def _add_register(self, cell: Json, register: Net, inputs: list[Net]) -> None:
        self._stored[register] += inputs
        if not int(cell["parameters"].get("CLK_POLARITY", "1"), 2):
            self._falling.add(register)

    def _add_word(self, name: str, gate: _Gate, outputs: Iterable[Net]) -> None:
        """One gate stands for all the bits of a cell, so that the graph grows only as the design does."""
        self._gates[name] = gate
        self._gates |= dict.fromkeys(outputs, _Gate(choices=[name]))


def _bit(bits: Sequence[Net], index: int) -> Net:
    """A pin that is narrower than the output is taken to repeat its top bit."""
    return bits[min(index, len(bits) - 1)] if bits else "0"


def _in_order(gates: dict[Net, _Gate]) -> dict[Net, _Gate]:
    """Each gate after those that feed it. Any that are on or behind a loop come last."""
    sorter = TopologicalSorter({net: gate.inputs for net, gate in gates.items()})
    with suppress(CycleError):
        sorter.prepare()
    ordered: dict[Net, _Gate] = {}
    while ready := sorter.get_ready():
        ordered |= {net: gates[net] for net in ready if net in gates}
        sorter.done(*ready)
    return ordered | gates


def _reached(starts: Iterable[Net], gates: dict[Net, _Gate], registers: dict[Net, list[Net]]) -> set[Net]:
    """The nets that depend on `starts`, through these gates and registers."""
    readers: dict[Net, list[Net]] = defaultdict(list)
    for output, inputs in (*((net, gate.inputs) for net, gate in gates.items()), *registers.items()):
        for net in inputs:
            readers[net].append(output)
    return reached(starts, readers)
