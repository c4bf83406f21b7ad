"""What the netlist of a user's multiplier, as its adapter is wired to it, says about how its cycles must be counted."""

import json
from dataclasses import dataclass

from ....hdl.sources import TOP
from .depth import Paths

STRUCTURE = "structure.json"
_ADAPTER = "u_adapter"
# Yosys commands that write that file, and leave the design as it was. With the adapter as a black box, every register
# is the multiplier's own. Logic that a tied input turns off, or that only an unused output needs, is removed.
WRITE_STRUCTURE = (
    "design -push-copy",
    f"blackbox {TOP}/{_ADAPTER} %M",
    f"hierarchy -top {TOP}",
    "flatten",
    "opt_expr -keepdc -mux_bool",
    "opt_clean -purge",
    f"write_json {STRUCTURE}",
    "design -pop",
)


@dataclass(frozen=True)
class Structure:
    # Those of "x" and "y" that pass through logic before their first register.
    logic_before: tuple[str, ...]
    # The result passes through logic behind the last register.
    logic_behind: bool
    # The first or the last register works on a falling edge.
    falling_edge: bool
    # The words that the longest serial input carries, and those of the result; 1 where there is none.
    words_in: int
    words_out: int
    # In all the words of the result.
    result_bits: int
    # The words are written first, and `start` follows.
    separate_start: bool
    # The one that the interface states, with its parameters applied; else 1.
    interval: int


def read_structure(text: str) -> Structure:
    modules = json.loads(text)["modules"]
    adapter = modules[TOP]["cells"][_ADAPTER]
    settings = {name: int(bits, 2) for name, bits in modules[adapter["type"]]["parameter_default_values"].items()}
    x, y, z = (adapter["connections"][pin] for pin in ("user_x_o", "user_y_o", "user_z_i"))
    paths = Paths(modules[TOP], [*x, *y])
    return Structure(
        logic_before=tuple(name for name, nets in (("x", x), ("y", y)) if paths.has_logic_before(nets)),
        logic_behind=paths.has_logic_behind(z),
        falling_edge=paths.meets_falling_edge([*x, *y], z),
        words_in=settings["BEATS"] - settings["SEPARATE_START"],
        words_out=settings["Z_WORDS"],
        result_bits=settings["Z_WORDS"] * settings["Z_BITS"],
        separate_start=bool(settings["SEPARATE_START"]),
        interval=settings["INTERVAL"],
    )
