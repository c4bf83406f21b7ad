"""Puts a flat module on a board: its serial line, its oscillator and its PLLs, in the file that `chip.cc` reads."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from ....runtime.workspace import StageError
from ...netlists import Json
from ...resimulate.circuit import Circuit, UnsupportedError, nets, parameter, section

# An iCE40 PLL goes under this type, so that Yosys does not replace it with an empty model.
ICE40_PLL = "mb_ice40_pll"


@dataclass(frozen=True)
class Wiring:
    """The nets at the board's pins. Any other input is held low."""

    oscillator: int
    rx: int
    tx: int
    oscillator_mhz: float


def circuit_text(module: Json, wiring: Wiring) -> str:
    circuit = Circuit(net_count=1 + max(wiring.oscillator, wiring.rx, wiring.tx))
    circuit.ones.append(wiring.rx)
    clocks_mhz = {wiring.oscillator: wiring.oscillator_mhz}
    for cell in module["cells"].values():
        if cell["type"] in ("EHXPLLL", ICE40_PLL):
            clocks_mhz |= _pll_clocks(cell, wiring)
            circuit.ones += nets(cell["connections"].get("LOCK", []))
        else:
            circuit.add(cell)
    circuit.add_wires(module)
    used = {net for cell in circuit.cells for net in cell.a} | {net for net, _ in circuit.domains}
    clocks = {net: mhz for net, mhz in clocks_mhz.items() if net in used} or clocks_mhz
    return circuit.text([[wiring.rx, wiring.tx], *section((net, round(mhz * 1e6)) for net, mhz in clocks.items())])


def _pll_clocks(cell: Json, wiring: Wiring) -> dict[int, float]:
    """The MHz of each net that a PLL drives. It locks at once, and runs at the rate that its dividers give."""
    pins = {name: nets(bits) for name, bits in cell["connections"].items()}
    if not any(pins.get(name) == [wiring.oscillator] for name in ("CLKI", "REFERENCECLK", "PACKAGEPIN")):
        raise unsupported("models a PLL only if the board's oscillator feeds it")
    ratios = _ice40_ratios(cell) if cell["type"] == ICE40_PLL else _ecp5_ratios(cell)
    return {net: wiring.oscillator_mhz * ratio for name, ratio in ratios.items() for net in pins.get(name, [])}


def _ice40_ratios(cell: Json) -> dict[str, float]:
    if cell["parameters"].get("FEEDBACK_PATH", "SIMPLE") != "SIMPLE":
        raise unsupported("models an iCE40 PLL only with the feedback path SIMPLE")
    ratio = (parameter(cell, "DIVF") + 1) / (parameter(cell, "DIVR") + 1) / 2 ** parameter(cell, "DIVQ")
    return dict.fromkeys(("PLLOUTCORE", "PLLOUTGLOBAL"), ratio)


def _ecp5_ratios(cell: Json) -> dict[str, float]:
    dividers = {name: parameter(cell, f"{name}_DIV", 8) for name in ("CLKOP", "CLKOS", "CLKOS2", "CLKOS3")}
    feedback = cell["parameters"].get("FEEDBK_PATH", "CLKOP").replace("INT_", "CLK")
    vco = parameter(cell, "CLKFB_DIV", 1) * dividers.get(feedback, dividers["CLKOP"]) / parameter(cell, "CLKI_DIV", 1)
    ratios: dict[str, float] = {}
    for letter, (name, divider) in zip("ABCD", dividers.items(), strict=True):
        if cell["parameters"].get(f"{name}_ENABLE") != "DISABLED":
            bypassed = cell["parameters"].get(f"OUTDIVIDER_MUX{letter}") == "REFCLK"
            ratios[name] = 1 if bypassed else vco / divider
    return ratios


def unsupported(reason: str) -> StageError:
    return StageError("tool", f"The virtual board {reason}. Check this design on a physical board.")


@contextmanager
def in_the_boards_words() -> Iterator[None]:
    """Reports what the simulator of netlists cannot do as a limit of the virtual board."""
    try:
        yield
    except UnsupportedError as error:
        raise unsupported(error.reason) from None
