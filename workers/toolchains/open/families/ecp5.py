"""Lattice ECP5."""

import re
from collections.abc import Mapping

from .....jobs.catalogue import limits
from .....jobs.catalogue.boards import Board
from .....jobs.catalogue.devices import Device
from ....stages.board.pins import CLOCK, BoardFormat, lines, pinned_ports
from ....stages.board.virtual import ecp5_config
from .base import Family, Packing, bel


def _options(device: Device) -> list[str]:
    variant, size = device.die.lower().removeprefix("lfe5").removesuffix("f").split("-")
    die = f"--{size}k" if variant == "u" else f"--{variant}-{size}k"
    return [die, "--package", device.package, "--speed", str(device.speed)]


def _lpf(board: Board) -> dict[str, str]:
    places = (
        f'LOCATE COMP "{port}" SITE "{pin}";\nIOBUF PORT "{port}" IO_TYPE={standard};'
        for port, pin, standard in pinned_ports(board, "LVCMOS33")
    )
    return {"board.lpf": lines(*places, f'FREQUENCY PORT "{CLOCK}" {board.clock.mhz} MHZ;')}


def _limited_blocks(kind: str, parameters: Mapping[str, str]) -> list[str]:
    if kind == "MULT18X18D":
        # Leaving out its registers cannot make it faster, although nextpnr's delays for a 5G part would say so.
        return [limits.MULTIPLIER]
    if kind not in ("DP16KD", "PDPW16KD"):
        return []
    modes = {parameters.get(f"WRITEMODE_{port}", "NORMAL").strip() for port in "AB"}
    return [limits.BLOCK_RAM, limits.READ_BEFORE_WRITE] if "READBEFOREWRITE" in modes else [limits.BLOCK_RAM]


FAMILY = Family(
    name="ecp5",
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
    device_options=_options,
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
    slice_of=lambda cell: bel(cell).partition(".")[0] if "/SLICE" in bel(cell) else None,
    dsp="MULT18X18D",
    bram="DP16KD",
    timed=frozenset(
        ("TRELLIS_COMB", "TRELLIS_FF", "TRELLIS_RAMW", "MULT18X18D", "DP16KD", "TRELLIS_IO", "DCCA", "GSR")
    ),
    specimen_parts=("ecp5-85k", "LFE5UM5G-85F-8BG381"),
    board_format=BoardFormat(_lpf, "bit"),
    packing=Packing("--lpf", "--textcfg", "ecppack", ("--compress",)),
    limited_blocks=_limited_blocks,
    configure=ecp5_config.configure,
)
