"""Gives the cells of an ECP5 netlist the settings that nextpnr wrote for the bitstream, in place of their parameters.

nextpnr accepts parameters that it never writes. Its `--textcfg` file is all that `ecppack` gets, so a cell with the
settings in there behaves as the chip would. The wiring, the LUTs and the first contents of LUT RAM stay the netlist's.
"""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from ...netlists import Bit, Json
from ...resimulate.dsp_controls import BLANK_CHOICE, location, shared_controls
from .circuit import unsupported

Settings = Mapping[str, str]
Cell = dict[str, Any]

_TILE = re.compile(r"R(\d+)C(\d+):")
_MULTIPLIER_REGISTERS = ("INPUTA", "INPUTB", "PIPELINE", "OUTPUT")
# nextpnr ties these inputs of a block RAM high where they are constant, and inverts those that must be low.
_RAM_CONTROLS = tuple(f"{name}{port}" for name in ("CLK", "CE", "OCE", "WE", "RST") for port in "AB")
_RAM_BYTES_IN_A_ROW = 32


@dataclass
class Configuration:
    """A `--textcfg` file."""

    # By column and row: each setting's value, and the source of each wire.
    tiles: dict[tuple[int, int], dict[str, str]] = field(default_factory=lambda: defaultdict(dict))
    # By a block RAM's number: its contents, in bytes of nine bits.
    contents: dict[int, list[int]] = field(default_factory=dict)

    @classmethod
    def read(cls, text: str) -> "Configuration":
        config = cls()
        for section in text.split("\n."):
            heading, _, body = section.partition("\n")
            if heading.startswith("bram_init "):
                config.contents[int(heading.split()[1])] = [int(byte, 16) for byte in body.split()]
            settings = dict(re.findall(r"^(?:enum|word|arc): (\S+) (\S+)", body, re.MULTILINE))
            for row, column in _TILE.findall(heading):
                config.tiles[int(column), int(row)].update(settings)
        return config

    def at(self, placed: Json, prefix: str = "") -> Settings:
        """The settings in a routed cell's tile that start with the prefix, without it."""
        column, row, _ = location(placed)
        tile = self.tiles[column, row]
        return {name.removeprefix(prefix): value for name, value in tile.items() if name.startswith(prefix)}


def configure(netlist: Json, routed: Json, textcfg: str) -> None:
    """Changes the cells of `netlist`, the module that nextpnr was given and wrote back as `routed`."""
    config, controls = Configuration.read(textcfg), shared_controls(netlist, routed)
    for name, cell in netlist["cells"].items():
        # A LUT RAM is split up, and its first part has the settings. A flip-flop may have gone into an I/O cell.
        placed = routed["cells"].get(f"{name}$DPRAM_COMB0" if cell["type"] == "TRELLIS_DPR16X4" else name)
        if placed is None:
            continue
        match cell["type"]:
            case "MULT18X18D":
                _multiplier(cell, config.at(placed, f"{location(placed)[2]}."), controls[name])
            case "DP16KD":
                _block_ram(cell, placed, config)
            case "TRELLIS_FF":
                _flip_flop(cell, placed, config)
            case "TRELLIS_DPR16X4":
                _lut_ram(cell, config.at(placed))
            case "EHXPLLL":
                _pll(cell, placed, config)
            case _:
                pass


def _multiplier(cell: Cell, settings: Settings, controls: Mapping[str, Bit]) -> None:
    if inverted := [name for name in controls if settings.get(f"{name}MUX") != name]:
        raise unsupported(f"has no model of a multiplier whose {inverted[0]} is inverted")
    blank = {f"REG_{name}_{kind}": choice for name in _MULTIPLIER_REGISTERS for kind, choice in BLANK_CHOICE.items()}
    cell["parameters"] = blank | dict(settings)
    cell["connections"].update({name: [signal] for name, signal in controls.items()})


def _block_ram(cell: Cell, placed: Json, config: Configuration) -> None:
    written = config.at(placed, f"{location(placed)[2]}.")
    settings = {name.rpartition(".")[2]: value for name, value in written.items()}
    pins = cell["connections"]
    pins.update({name: ["1"] for name in _RAM_CONTROLS if not placed["connections"].get(name)})
    if settings["MODE"] == "PDPW16KD":
        # In this mode one port only writes, and the other only reads.
        settings.update(DATA_WIDTH_A="36", DATA_WIDTH_B=settings["DATA_WIDTH_R"])
        pins.update(WEA=["1"], WEB=["0"])
    for port in "AB":
        settings[f"DATA_WIDTH_{port}"] = f"{int(settings[f'DATA_WIDTH_{port}']):032b}"
        # Chip selects are tied high too, where the model's are low.
        settings[f"CSDECODE_{port}"] = f"0b{int(settings[f'CSDECODE_{port}'], 2) ^ 0b111:03b}"
    # The number is written lowest bit first.
    cell["parameters"] = settings | _first_contents(config.contents[int(settings["WID"][::-1], 2)])


def _first_contents(ram_bytes: list[int]) -> dict[str, str]:
    """As parameters, which have two bytes in each 20 bits, and the highest first."""
    parameters: dict[str, str] = {}
    for row, start in enumerate(range(0, len(ram_bytes), _RAM_BYTES_IN_A_ROW)):
        pairs = reversed(range(start, start + _RAM_BYTES_IN_A_ROW, 2))
        parameters[f"INITVAL_{row:02X}"] = "".join(f"00{ram_bytes[at + 1]:09b}{ram_bytes[at]:09b}" for at in pairs)
    return parameters


def _flip_flop(cell: Cell, placed: Json, config: Configuration) -> None:
    """Its slice takes one of the tile's two clocks and one of its two resets, which have the polarity and the mode."""
    tile = config.at(placed)
    slice_name, _, index = location(placed)[2].partition(".FF")
    number = "ABCD".index(slice_name[-1])
    clock, reset = tile.get(f"MUXCLK{number}"), tile.get(f"MUXLSR{number}")
    cell["parameters"] = {
        # The space tells Yosys that "0" or "1" is text.
        "CEMUX": re.sub(r"^[01]$", r"\g<0> ", tile[f"{slice_name}.CEMUX"]),
        "REGSET": tile[f"{slice_name}.REG{index}.REGSET"],
        "LSRMODE": tile[f"{slice_name}.REG{index}.LSRMODE"],
        "CLKMUX": tile.get(f"{clock}.CLKMUX", "CLK"),
        "LSRMUX": tile.get(f"{reset}.LSRMUX", "LSR"),
        "SRMODE": tile.get(f"{reset}.SRMODE", "LSR_OVER_CE"),
    }
    if reset is None:
        cell["connections"]["LSR"] = ["0"]


def _lut_ram(cell: Cell, tile: Settings) -> None:
    cell["parameters"]["WCKMUX"] = "INV" if tile["CLK1.CLKMUX"] == "INV" else "WCK"
    cell["parameters"]["WREMUX"] = re.sub(r"^[01]$", r"\g<0> ", tile["SLICEA.WREMUX"])


def _pll(cell: Cell, placed: Json, config: Configuration) -> None:
    """Its settings are in a tile beside it. Each divider is written as one less."""
    column, row, _ = location(placed)
    beside = (config.tiles[column + across, row + down] for across in (-1, 0, 1) for down in (0, 1))
    settings = next(tile for tile in beside if tile.get("MODE") == "EHXPLLL")
    cell["parameters"] = {
        name: f"{int(value, 2) + 1:b}" if name.endswith("_DIV") else value for name, value in settings.items()
    }
