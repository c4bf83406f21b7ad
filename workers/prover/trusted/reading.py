"""The Yosys commands that turn a core into the netlist which the prover reads."""

from collections.abc import Mapping, Sequence

from ....hdl.sources import TOP

NETLIST = "proof.json"
# The modules that stay whole. Each must be shown to be a multiplier before it is used as one.
_MULTIPLIERS = "A:hdlname=*mb_mul_lut* A:hdlname=*mb_mul_piped"


def reading_script(files: Sequence[str], defines: Mapping[str, int], built_in: bool) -> list[str]:
    verilog = [name for name in files if not name.endswith(".il")]
    options = "".join(f" -D{name}={value}" for name, value in defines.items())
    return [
        *(f"read_rtlil {name}" for name in files if name not in verilog),
        f"read_verilog -defer{options} {' '.join(verilog)}",
        f"hierarchy -check -top {TOP}",
        "proc -norom",
        "setattr -mod -unset keep_hierarchy",
        "setattr -unset keep_hierarchy",
        *([f"setattr -mod -set keep_hierarchy 1 {_MULTIPLIERS}"] if built_in else []),
        "flatten",
        "chformal -remove",
        "delete t:$print t:$scopeinfo",
        *LOWERING,
        f"write_json {NETLIST}",
    ]


# They leave plain registers, memories that are read without a clock, and full adders where there were gates.
LOWERING = (
    "opt_clean -purge",
    "memory_collect",
    # The passes would give values to undefined bits, so those are inputs until the end, and then have no driver.
    "setundef -undriven -anyseq",
    # A branch of an `if` is undefined where it is not taken. This removes such dead arms.
    "opt_muxtree",
    "memory_nordff",
    "async2sync",
    "dffunmap",
    "bmuxmap",
    "demuxmap",
    "bwmuxmap",
    "simplemap t:$and t:$or t:$xor t:$xnor t:$not",
    "opt_expr -keepdc",
    # Unused gates are still there, so an adder is found also where only its carry is used.
    "extract_fa",
    "opt_clean -purge",
    "delete t:$anyseq",
)
