"""Lattice iCE40: LP, HX and UltraPlus."""

import re
from collections.abc import Mapping

from .....jobs.catalogue import limits
from .....jobs.catalogue.boards import Board
from .....jobs.catalogue.devices import Device
from ....stages.board.pins import CLOCK, BoardFormat, lines, pinned_ports
from .base import Cell, Family, Packing, bel

# The registers of an SB_MAC16 that lie inside its multiplication.
_PIPELINE_REGISTERS = ("TOP_8x8_MULT_REG", "BOT_8x8_MULT_REG", "PIPELINE_16x16_MULT_REG1")


def _synthesis(device: Device, options: str) -> list[str]:
    if not device.dsp_bits:
        return [f"synth_ice40 -device {device.die[:2].lower()} {options}"]
    # Not `-dsp`: where that packs a product's register into the DSP, it deletes whatever else the register holds.
    limits = "-D DSP_A_MAXWIDTH=16 -D DSP_B_MAXWIDTH=16 -D DSP_A_MINWIDTH=2 -D DSP_B_MINWIDTH=2"
    return [
        f"synth_ice40 -device u {options} -run :coarse",
        "opt -nodffe -nosdff",
        "wreduce",
        "opt_clean",
        f"techmap -map +/mul2dsp.v -map +/ice40/dsp_map.v {limits} -D DSP_NAME=$__MUL16X16",
        "chtype -set $mul t:$__soft_mul",
        f"synth_ice40 -device u {options} -run coarse:",
    ]


def _resource(kind: str) -> tuple[str, int] | None:
    prefixes = {"SB_LUT4": "luts", "SB_DFF": "ffs", "SB_MAC16": "dsps", "SB_RAM40_4K": "brams"}
    return next(((resource, 1) for prefix, resource in prefixes.items() if kind.startswith(prefix)), None)


def _is_lut(name: str, cell: Cell) -> bool:
    # A flip-flop on its own gets a logic cell whose LUT only passes the data on.
    return cell["type"] == "ICESTORM_LC" and not name.endswith("_DFFLC")


def _pcf(board: Board) -> dict[str, str]:
    places = (f"set_io {port} {pin}" for port, pin, _ in pinned_ports(board, ""))
    return {"board.pcf": lines(*places, f"set_frequency {CLOCK} {board.clock.mhz}")}


def _limited_blocks(kind: str, parameters: Mapping[str, str]) -> list[str]:
    if kind == "ICESTORM_DSP":
        pipelined = all("1" in parameters.get(name, "0") for name in _PIPELINE_REGISTERS)
        return [] if pipelined else [limits.UNPIPELINED_MULTIPLIER]
    return {"ICESTORM_RAM": [limits.BLOCK_RAM], "ICESTORM_SPRAM": [limits.SINGLE_PORT_RAM]}.get(kind, [])


FAMILY = Family(
    name="ice40",
    synthesis=_synthesis,
    flip_flop="SB_DFF {name} (.C({clock}), .D({d}), .Q({q}));",
    falling_flip_flop="SB_DFFN {name} (.C({clock}), .D({d}), .Q({q}));",
    data_pin="D",
    clock_buffer=("SB_GB", "USER_SIGNAL_TO_GLOBAL_BUFFER", "GLOBAL_BUFFER_OUTPUT"),
    pads=re.compile(r"SB_(GB_IO|IO(_OD|_I3C)?|RGBA?_DRV)"),
    unweighted=re.compile(r"SB_(SPRAM256KA|I2C|SPI|LEDDA_IP)"),
    device_options=lambda device: [f"--{device.die.lower()}", "--package", device.package.lower()],
    resource_of=_resource,
    utilisation={"ICESTORM_LC": "luts", "ICESTORM_DSP": "dsps", "ICESTORM_RAM": "brams"},
    is_lut=_is_lut,
    is_flip_flop=lambda cell: cell["type"] == "ICESTORM_LC" and "1" in cell["parameters"]["DFF_ENABLE"],
    slice_of=lambda cell: bel(cell) if cell["type"] == "ICESTORM_LC" else None,
    dsp="ICESTORM_DSP",
    bram="ICESTORM_RAM",
    # Not the DSP: nextpnr takes each of its ports for a register with a delay of 0.1 ns.
    timed=frozenset(("ICESTORM_LC", "ICESTORM_RAM", "SB_IO", "SB_GB")),
    rows_rise=True,
    specimen_parts=("ice40-up5k", "ice40-hx8k"),
    board_format=BoardFormat(_pcf, "bin"),
    packing=Packing("--pcf", "--asc", "icepack"),
    limited_blocks=_limited_blocks,
)
