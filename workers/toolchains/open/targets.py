"""How Yosys maps each AMD and Intel family, and what each of its cells takes of the part."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from ....jobs.catalogue.devices import Device, family_options, has_four_input_luts


@dataclass(frozen=True)
class Target:
    synthesis: str
    # By the pattern of a cell's type: the resource, and how much of it.
    cells: Mapping[str, tuple[str, float]]
    afterwards: tuple[str, ...] = ()
    # Cells that store or compute, and that are none of those resources.
    unweighted: re.Pattern[str] | None = None
    # Blocks that the step `map_dsp` of `synth_xilinx` must not see where the design instantiates them.
    hidden_dsps: tuple[str, ...] = ()

    def script(self, top: str) -> list[str]:
        synthesis = f"{self.synthesis} -top {top}"
        if not self.hidden_dsps:
            return [synthesis, *self.afterwards]
        # That step also makes the inferred blocks, so every block that exists before it is the design's own.
        return [
            f"{synthesis} -run :map_dsp",
            *(f"chtype -map {block} mb_hidden_{block}" for block in self.hidden_dsps),
            f"{synthesis} -run map_dsp:coarse",
            *(f"chtype -map mb_hidden_{block} {block}" for block in self.hidden_dsps),
            f"{synthesis} -run coarse:",
            *self.afterwards,
        ]

    def resource_of(self, kind: str) -> tuple[str, float] | None:
        return next((resource for pattern, resource in self.cells.items() if re.fullmatch(pattern, kind)), None)


_AMD_CELLS = {
    r"LUT[1-6](_2)?|INV|SRLC?(16|32)E?|CFGLUT5|ROM(16|32)X1": ("luts", 1),
    r"FD[CPRS]+E(_1)?|LD[CP]+E": ("ffs", 1),
    r"DSP48\w*|MULT18X18\w*": ("dsps", 1),
    r"(RAMB|FIFO)(16|32|36)\w*": ("brams", 1),
    r"(RAMB|FIFO)(8|18)\w*": ("brams", 0.5),
}
# Memories, processors and other hard logic. A memory that the tables here count is not among them.
_AMD_UNWEIGHTED = re.compile(r"(U?RAM|ROM|HBM|PPC|PCIE|T?EMAC|CMAC|ILKN)\w*|(IN|OUT)_FIFO|PS[78]|CRC(32|64)|MCB|VCU|FE")
# The blocks that `xilinx_dsp` packs. It takes each for one that Yosys has just inferred: it pulls a register into a
# stage that is in use, or an adder in front of the P register. The circuit is then another, and its counts are too low.
_AMD_PACKED_DSPS = ("DSP48A", "DSP48A1", "DSP48E1")
# A LUT holds 16 bits or 64, and a second port doubles the LUTs.
_LUT4_RAM = {"RAM16X1S": 1, "RAM32X1S|RAM16X1D": 2, "RAM64X1S|RAM32X1D": 4, "RAM128X1S|RAM64X1D": 8}
_LUT6_RAM = {
    "RAM(16|32|64)X1S": 1,
    "RAM(16|32|64)X1D|RAM128X1S": 2,
    "RAM(32|64)M|RAM128X1D|RAM256X1S": 4,
    "RAM32M16|RAM64M8|RAM256X1D|RAM512X1S|RAM32X16DR8|RAM64X8SW": 8,
}


def _amd(family: str, lut_ram: Mapping[str, int]) -> Target:
    cells = _AMD_CELLS | {pattern: ("luts", luts) for pattern, luts in lut_ram.items()}
    synthesis = f"synth_xilinx -family {family} -flatten -noiopad -noclkbuf -nowidelut"
    return Target(synthesis, cells, unweighted=_AMD_UNWEIGHTED, hidden_dsps=_AMD_PACKED_DSPS)


_LOGIC_ELEMENTS = Target(
    "synth_intel -family max10",
    {
        r"\w+_lcell_comb|\$not": ("luts", 1),
        "dffeas": ("ffs", 1),
        r"\w+_mac_mult": ("dsps", 2),
        "narrow_multiplier": ("dsps", 1),
        "altsyncram": ("brams", 1),
    },
    afterwards=("chtype -set narrow_multiplier t:*_mac_mult r:dataa_width<=9 %i r:datab_width<=9 %i",),
)
_ALMS = Target(
    "synth_intel_alm -family cyclonev -noiopad -noclkbuf",
    {
        # Not MISTRAL_NOT: an ALM inverts its inputs at no cost.
        r"MISTRAL_ALUT(\d|_ARITH)|MISTRAL_MLAB": ("luts", 1),
        "MISTRAL_FF": ("ffs", 1),
        "MISTRAL_MUL27X27": ("dsps", 1),
        "MISTRAL_MUL18X18": ("dsps", 1 / 2),
        "MISTRAL_MUL9X9": ("dsps", 1 / 3),
        "MISTRAL_M10K": ("brams", 1),
    },
)

SPECIMEN_TARGETS = (_amd("xc7", _LUT6_RAM), _LOGIC_ELEMENTS, _ALMS)


def target_for(device: Device) -> Target | None:
    """None for a family of the open flow, which is mapped as for placement."""
    if (name := family_options(device.family).get("yosys")) is None:
        return None
    intel = {"max10": _LOGIC_ELEMENTS, "cyclonev": _ALMS}
    return intel.get(name) or _amd(name, _LUT4_RAM if has_four_input_luts(device) else _LUT6_RAM)
