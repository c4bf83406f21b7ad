"""The netlist that nextpnr writes: which cells are the design's own, and which port each clock net comes from."""

import re
from collections import defaultdict
from collections.abc import Mapping
from functools import cached_property

from ....jobs.designs.top import Top
from ....jobs.stages.synthesise import CELL_PREFIX
from ...stages.netlists import Json, net_names
from .families.base import Cell, Family
from .wrapping import OWN_CLOCK, wire_names

# nextpnr adds one LUT for each constant, whatever the design is. Their nets are named after them.
_CONSTANTS = ("$PACKER_GND", "$PACKER_VCC")
_BLOCK_CLOCK_PIN = re.compile(r"[RW]?CLK[AB0-3]?")


class RoutedNetlist:
    def __init__(self, module: Json, top: Top, family: Family) -> None:
        self.cells: Mapping[str, Cell] = module["cells"]
        self.core = {name: cell for name, cell in self.cells.items() if not name.startswith((CELL_PREFIX, *_CONSTANTS))}
        self._family = family
        self._nets = net_names(module)
        wires = wire_names(top)
        self._clock_pins = {wires[clock]: clock for clock in top.clocks} or {OWN_CLOCK: OWN_CLOCK}

    def net(self, cell: str, port: str) -> str | None:
        """The name of the net at a pin; None if the pin is open or constant."""
        bits = self.cells[cell]["connections"].get(port)
        name = self._nets.get(bits[0]) if bits else None
        return None if name is None or name.startswith(_CONSTANTS) else name

    def clock_port(self, net: str | None) -> str | None:
        """The clock port that reaches this net directly or through one global buffer.

        Behind several buffers a clock is late enough to break hold times, which nextpnr does not check rightly there.
        """
        net = self._buffered.get(net, net)
        # nextpnr names a pin's net after the pin, with `$` and the name of its I/O cell after that.
        return self._clock_pins.get(net.partition("$")[0]) if net else None

    def blocks_on(self, clock: str) -> list[Cell]:
        """The multipliers and block RAMs that a clock port drives, or whose products its registers take in."""
        blocks = {
            name: cell for name, cell in self.core.items() if cell["type"] in (self._family.dsp, self._family.bram)
        }
        unclocked = self._unclocked_multipliers if clock in self._clocks_after_multipliers else ()
        return [cell for name, cell in blocks.items() if name in unclocked or clock in self._clocks_of(name)]

    def _clocks_of(self, name: str) -> set[str]:
        pins = filter(_BLOCK_CLOCK_PIN.fullmatch, self.cells[name]["connections"])
        return {clock for pin in pins if (clock := self.clock_port(self.net(name, pin)))}

    @cached_property
    def _unclocked_multipliers(self) -> set[str]:
        multipliers = (name for name, cell in self.core.items() if cell["type"] == self._family.dsp)
        return {name for name in multipliers if not self._clocks_of(name)}

    @cached_property
    def _clocks_after_multipliers(self) -> set[str]:
        """The clocks of the first registers that the products of multipliers without a clock reach."""
        if not self._unclocked_multipliers:
            return set()
        readers: dict[int, list[str]] = defaultdict(list)
        for name, cell in self.cells.items():
            for bit in _bits(cell, "input"):
                readers[bit].append(name)
        clocks: set[str] = set()
        seen, waiting = set(self._unclocked_multipliers), list(self._unclocked_multipliers)
        while waiting:
            name = waiting.pop()
            if own := self._clocks_of(name):
                clocks |= own
                continue
            reached = {reader for bit in _bits(self.cells[name], "output") for reader in readers[bit]} - seen
            seen |= reached
            waiting += reached
        return clocks

    @cached_property
    def _buffered(self) -> dict[str | None, str | None]:
        """The net before each global buffer, by the net after it. A buffer with a live enable gates its clock."""
        kind, before, after = self._family.clock_buffer
        buffers = (name for name, cell in self.cells.items() if cell["type"] == kind and not self.net(name, "CE"))
        return {self.net(name, after): self.net(name, before) for name in buffers}


def _bits(cell: Cell, direction: str) -> list[int]:
    pins = (pin for pin, way in cell["port_directions"].items() if way == direction)
    return [bit for pin in pins for bit in cell["connections"].get(pin, ())]
