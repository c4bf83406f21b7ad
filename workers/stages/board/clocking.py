"""The clock of a check, and the speed of its serial line. These are pure functions."""

import math
from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import partial

from ....jobs.catalogue.boards import BAUD_RATES, Board
from ....jobs.catalogue.devices import Device, family_options
from ...runtime.workspace import StageError

# Without a target, a check stays this far below the routed fmax, since the harness gives another placement.
_MARGIN = 0.7
_UNTIMED_MHZ = 25
_MOST_HALVINGS = 6
_FEWEST_CLOCKS_PER_BIT = 8
# The two ends of a line may differ by about 4%, and the adapter takes some of that.
_BAUD_TOLERANCE = 0.015


@dataclass(frozen=True)
class Setting:
    """A PLL that gives the oscillator's rate times `multiply`, divided by `divide` and by `output`."""

    divide: int
    multiply: int
    output: int


@dataclass(frozen=True)
class Pll:
    """Ranges are in MHz. `instance` gives Verilog that drives `fast` and `locked` from `oscillator`."""

    detector: tuple[float, float]
    vco: tuple[float, float]
    divides: range
    multiplies: range
    outputs: tuple[int, ...]
    instance: Callable[[Setting, Board], str]


@dataclass(frozen=True)
class Clocking:
    mhz: float
    setting: Setting | None = None
    # Flip-flops that each divide by two, for a clock that is too slow for the PLL.
    halvings: int = 0
    pll: Pll | None = None


def _ice40(setting: Setting, board: Board) -> str:
    band = 1 + sum(board.clock.mhz / setting.divide >= edge for edge in (17, 26, 44, 66, 101))
    cell, source = ("SB_PLL40_PAD", "PACKAGEPIN") if board.clock.pll_pad else ("SB_PLL40_CORE", "REFERENCECLK")
    return f"""{cell} #(
    .FEEDBACK_PATH("SIMPLE"), .FILTER_RANGE(3'd{band}),
    .DIVR(4'd{setting.divide - 1}), .DIVF(7'd{setting.multiply - 1}), .DIVQ(3'd{setting.output.bit_length() - 1})
  ) u_pll (.{source}(oscillator), .PLLOUTCORE(fast), .LOCK(locked), .RESETB(1'b1), .BYPASS(1'b0));"""


def _ecp5(setting: Setting, board: Board) -> str:
    # CLKOP only closes the loop, which leaves the divider of CLKOS free.
    return f"""wire feedback;
  (* ICP_CURRENT = "12", LPF_RESISTOR = "8", MFG_ENABLE_FILTEROPAMP = "1", MFG_GMCREF_SEL = "2" *)
  EHXPLLL #(
    .CLKI_DIV({setting.divide}), .CLKFB_DIV(1), .FEEDBK_PATH("CLKOP"),
    .CLKOP_ENABLE("ENABLED"), .CLKOP_DIV({setting.multiply}), .CLKOP_CPHASE({setting.multiply - 1}),
    .CLKOS_ENABLE("ENABLED"), .CLKOS_DIV({setting.output}), .CLKOS_CPHASE({setting.output - 1})
  ) u_pll (
    .CLKI(oscillator), .CLKFB(feedback), .CLKOP(feedback), .CLKOS(fast), .LOCK(locked), .RST(1'b0), .STDBY(1'b0),
    .PHASESEL0(1'b0), .PHASESEL1(1'b0), .PHASEDIR(1'b1), .PHASESTEP(1'b1), .PHASELOADREG(1'b1),
    .PLLWAKESYNC(1'b0), .ENCLKOP(1'b0), .ENCLKOS(1'b0)
  );"""


def _mmcm(cell: str, setting: Setting, board: Board) -> str:
    return f"""wire feedback, unbuffered;
  {cell} #(
    .CLKIN1_PERIOD({1000 / board.clock.mhz:.3f}), .DIVCLK_DIVIDE({setting.divide}),
    .CLKFBOUT_MULT_F({setting.multiply}.0), .CLKOUT0_DIVIDE_F({setting.output}.0)
  ) u_pll (
    .CLKIN1(oscillator), .CLKFBIN(feedback), .CLKFBOUT(feedback), .CLKOUT0(unbuffered), .LOCKED(locked),
    .RST(1'b0), .PWRDWN(1'b0)
  );
  BUFG u_buffer (.I(unbuffered), .O(fast));"""


def _altpll(setting: Setting, board: Board) -> str:
    ratio = Fraction(setting.multiply, setting.divide * setting.output)
    return f"""wire [4:0] clocks;
  altpll #(
    .operation_mode("NORMAL"), .compensate_clock("CLK0"), .width_clock(5), .port_clk0("PORT_USED"),
    .port_inclk0("PORT_USED"), .port_inclk1("PORT_UNUSED"), .port_locked("PORT_USED"),
    .inclk0_input_frequency({round(1e6 / board.clock.mhz)}), .clk0_duty_cycle(50),
    .clk0_multiply_by({ratio.numerator}), .clk0_divide_by({ratio.denominator})
  ) u_pll (.inclk({{1'b0, oscillator}}), .clk(clocks), .locked(locked));
  assign fast = clocks[0];"""


def _amd(cell: str, vco: tuple[float, float]) -> Pll:
    return Pll((10, 450), vco, range(1, 107), range(2, 65), tuple(range(1, 129)), partial(_mmcm, cell))


# By the `pll` option of a family. The limits are those of its slowest speed grade.
PLLS = {
    "SB_PLL40": Pll((10, 133), (533, 1066), range(1, 17), range(1, 129), (2, 4, 8, 16, 32), _ice40),
    "EHXPLLL": Pll((10, 400), (400, 800), range(1, 129), range(1, 129), tuple(range(2, 129)), _ecp5),
    "MMCME2": _amd("MMCME2_BASE", (600, 1200)),
    "MMCME3": _amd("MMCME3_BASE", (600, 1200)),
    "MMCME4": _amd("MMCME4_BASE", (800, 1600)),
    "altpll": Pll((5, 325), (600, 1300), range(1, 65), range(1, 257), tuple(range(2, 513)), _altpll),
}


def plan_clock(board: Board, device: Device, target_mhz: float | None, routed_mhz: float | None) -> Clocking:
    """The fastest clock that is not above the target. Without one, the oscillator, unless the core is too slow."""
    limit = target_mhz or max(1, math.floor(_MARGIN * routed_mhz) if routed_mhz else _UNTIMED_MHZ)
    oscillator, pll = board.clock.mhz, PLLS.get(family_options(device.family).get("pll", ""))
    for halvings in range(_MOST_HALVINGS + 1 if device.has_open_flow else 1):
        wanted = limit * 2**halvings
        if oscillator == wanted or (oscillator < wanted and not target_mhz):
            return Clocking(oscillator / 2**halvings, None, halvings)
        if pll and (best := _fastest(pll, oscillator, min(wanted, device.max_mhz or math.inf))):
            return Clocking(best[0] / 2**halvings, best[1], halvings, pll)
    cause = "its PLL cannot" if pll else f"montbench knows no PLL for {device.family_name}, and so cannot"
    raise StageError(
        "tool",
        f"{board.name} has an oscillator of {oscillator:g} MHz, and {cause} make {limit:g} MHz from that. "
        f"With `target_mhz: {oscillator:g}` no PLL is needed.",
    )


def _fastest(pll: Pll, oscillator: float, limit: float) -> tuple[float, Setting] | None:
    found = [
        (round(vco / output, 6), Setting(divide, multiply, output))
        for divide in pll.divides
        if pll.detector[0] <= oscillator / divide <= pll.detector[1]
        for multiply in pll.multiplies
        if pll.vco[0] <= (vco := oscillator * multiply / divide) <= pll.vco[1]
        for output in pll.outputs[bisect_left(pll.outputs, round(vco / limit, 9)) :][:1]
    ]
    # Of equals the first has the fastest detector, and so the least jitter.
    return max(found, key=lambda item: item[0], default=None)


def line_speed(board: Board, clock_mhz: float) -> tuple[int, int]:
    """The highest baud rate that the board and this clock can make, and its clocks per bit."""
    for baud in reversed(BAUD_RATES):
        exact = clock_mhz * 1e6 / baud
        fits = round(exact) >= _FEWEST_CLOCKS_PER_BIT and abs(round(exact) / exact - 1) <= _BAUD_TOLERANCE
        if fits and baud <= board.uart.baud:
            return baud, round(exact)
    raise StageError("tool", f"A clock of {clock_mhz:g} MHz is too slow for a serial line.")
