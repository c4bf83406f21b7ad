"""What differs between the families of the open flow: commands, primitives, and how placed cells are counted."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from ....jobs.catalogue.devices import Device

Cell = Mapping[str, Any]
# For a cell type after synthesis: the resource that it takes, and how many.
ResourceOf = Callable[[str], tuple[str, float] | None]


@dataclass(frozen=True)
class Family:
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
    # Whether the rows of tiles are numbered from the bottom of the die.
    rows_rise: bool = False


def _bel(cell: Cell) -> str:
    return cell["attributes"]["NEXTPNR_BEL"]


def _ecp5_options(device: Device) -> list[str]:
    variant, size = device.die.lower().removeprefix("lfe5").removesuffix("f").split("-")
    return [
        f"--{size}k" if variant == "u" else f"--{variant}-{size}k",
        "--package",
        device.package,
        "--speed",
        str(device.speed),
    ]


def _ice40_synthesis(device: Device, options: str) -> list[str]:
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


def _ice40_resource(kind: str) -> tuple[str, int] | None:
    prefixes = {"SB_LUT4": "luts", "SB_DFF": "ffs", "SB_MAC16": "dsps", "SB_RAM40_4K": "brams"}
    return next(((resource, 1) for prefix, resource in prefixes.items() if kind.startswith(prefix)), None)


def _ice40_is_lut(name: str, cell: Cell) -> bool:
    # A flip-flop on its own gets a logic cell whose LUT only passes the data on.
    return cell["type"] == "ICESTORM_LC" and not name.endswith("_DFFLC")


FAMILIES = {
    "ecp5": Family(
        # Without wide LUTs, LUT multipliers are about a quarter smaller and build twice as fast.
        synthesis=lambda _, options: [f"synth_ecp5 -nowidelut {options}"],
        flip_flop='TRELLIS_FF #(.CEMUX("1")) {name} (.CLK({clock}), .LSR(1\'b0), .DI({d}), .Q({q}));',
        falling_flip_flop=(
            'TRELLIS_FF #(.CEMUX("1"), .CLKMUX("INV")) {name} (.CLK({clock}), .LSR(1\'b0), .DI({d}), .Q({q}));'
        ),
        data_pin="DI",
        clock_buffer=("DCCA", "CLKI", "CLKO"),
        pads=re.compile(
            r"TRELLIS_IO|(BB|IB|OBZ)(P[UD])?|OB(CO)?|[IO]LVDS|[IO]DDR\w+|[OT]SHX2\w+|DELAY[FG]|DQSBUFM|DCUA|EXTREFB"
        ),
        unweighted=re.compile("ALU54B"),
        device_options=_ecp5_options,
        resource_of={
            "LUT4": ("luts", 1),
            "CCU2C": ("luts", 2),
            "TRELLIS_DPR16X4": ("luts", 6),
            "TRELLIS_FF": ("ffs", 1),
            "MULT18X18D": ("dsps", 1),
            "DP16KD": ("brams", 1),
            "PDPW16KD": ("brams", 1),
        }.get,
        utilisation={"TRELLIS_COMB": "luts", "TRELLIS_FF": "ffs", "MULT18X18D": "dsps", "DP16KD": "brams"},
        is_lut=lambda _, cell: cell["type"] == "TRELLIS_COMB",
        is_flip_flop=lambda cell: cell["type"] == "TRELLIS_FF",
        slice_of=lambda cell: _bel(cell).partition(".")[0] if "/SLICE" in _bel(cell) else None,
        dsp="MULT18X18D",
        bram="DP16KD",
        timed=frozenset(
            ("TRELLIS_COMB", "TRELLIS_FF", "TRELLIS_RAMW", "MULT18X18D", "DP16KD", "TRELLIS_IO", "DCCA", "GSR")
        ),
    ),
    "ice40": Family(
        synthesis=_ice40_synthesis,
        flip_flop="SB_DFF {name} (.C({clock}), .D({d}), .Q({q}));",
        falling_flip_flop="SB_DFFN {name} (.C({clock}), .D({d}), .Q({q}));",
        data_pin="D",
        clock_buffer=("SB_GB", "USER_SIGNAL_TO_GLOBAL_BUFFER", "GLOBAL_BUFFER_OUTPUT"),
        pads=re.compile(r"SB_(GB_IO|IO(_OD|_I3C)?|RGBA?_DRV)"),
        unweighted=re.compile(r"SB_(SPRAM256KA|I2C|SPI|LEDDA_IP)"),
        device_options=lambda device: [f"--{device.die.lower()}", "--package", device.package.lower()],
        resource_of=_ice40_resource,
        utilisation={"ICESTORM_LC": "luts", "ICESTORM_DSP": "dsps", "ICESTORM_RAM": "brams"},
        is_lut=_ice40_is_lut,
        is_flip_flop=lambda cell: cell["type"] == "ICESTORM_LC" and "1" in cell["parameters"]["DFF_ENABLE"],
        slice_of=lambda cell: _bel(cell) if cell["type"] == "ICESTORM_LC" else None,
        dsp="ICESTORM_DSP",
        bram="ICESTORM_RAM",
        # Not the DSP: nextpnr takes each of its ports for a register with a delay of 0.1 ns.
        timed=frozenset(("ICESTORM_LC", "ICESTORM_RAM", "SB_IO", "SB_GB")),
        rows_rise=True,
    ),
}
