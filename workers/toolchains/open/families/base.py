"""What differs between the families of the open flow: commands, primitives, and how placed cells are counted."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from .....jobs.catalogue.devices import Device
from ....stages.board.pins import BoardFormat

Cell = Mapping[str, Any]
# For a cell type after synthesis: the resource that it takes, and how many.
ResourceOf = Callable[[str], tuple[str, float] | None]


@dataclass(frozen=True)
class Packing:
    """How nextpnr is given a board's pins and writes its placement, and the program that makes a bitstream of that."""

    constraints_option: str
    placed_option: str
    program: str
    options: tuple[str, ...] = ()


@dataclass(frozen=True)
class Family:
    name: str
    # Parts whose scripts stand for the family's in the identity of the toolchain: one for each branch in them.
    specimen_parts: tuple[str, ...]
    # The commands that map a design, from the options that each `synth_*` among them gets.
    synthesis: Callable[[Device, str], list[str]]
    # A flip-flop primitive without enable or reset, with {name}, {clock}, {d} and {q} to fill in.
    flip_flop: str
    falling_flip_flop: str
    data_pin: str
    # The type of a global buffer after placement, with its input and its output.
    clock_buffer: tuple[str, str, str]
    # Primitives that must sit on a pin.
    pads: re.Pattern[str]
    # Primitives that store or compute, and that are none of the resources which are counted.
    unweighted: re.Pattern[str]
    device_options: Callable[[Device], list[str]]
    resource_of: ResourceOf
    # The lines of nextpnr's utilisation table that limit each resource.
    utilisation: Mapping[str, str]
    # For a placed cell: whether it is a LUT, whether it holds a flip-flop, and its slice, if it is in one.
    is_lut: Callable[[str, Cell], bool]
    is_flip_flop: Callable[[Cell], bool]
    slice_of: Callable[[Cell], str | None]
    dsp: str
    bram: str
    # The placed cells that nextpnr has true delays for, or that lie on no data path.
    timed: frozenset[str]
    # The blocks with a limit on the clock that a placed cell counts as, from its type and its parameters.
    limited_blocks: Callable[[str, Mapping[str, str]], list[str]]
    board_format: BoardFormat
    packing: Packing
    # For a virtual board: gives a netlist's blocks the settings that they have in the packer's input.
    configure: Callable[[Any, Any, str], None] | None = None
    # Whether the rows of tiles are numbered from the bottom of the die.
    rows_rise: bool = False


def bel(cell: Cell) -> str:
    return cell["attributes"]["NEXTPNR_BEL"]
