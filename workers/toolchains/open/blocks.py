"""Where nextpnr's timing of a hard block is not that of the block as the design uses it."""

import re
from collections.abc import Iterator, Sequence

from ....jobs.basics.caveats import Caveat, listed
from ...stages.netlists import Json
from .routed import RoutedNetlist

_MULTIPLIER = "MULT18X18D"
# The inputs of a multiplier from which nextpnr has no path, with and without its registers.
_ALWAYS_UNTIMED = re.compile(r"SOURCE[AB]|SRI[AB]\d+")
_UNTIMED_WITHOUT_CLOCK = re.compile(r"SIGNED[AB]")


def clocked_elsewhere(netlist: RoutedNetlist) -> bool:
    """Whether a register of an ECP5 multiplier has another clock than that at CLK0, to which nextpnr times them all."""
    return any(
        netlist.net(name, pin) != netlist.net(name, "CLK0")
        for name, registers in _multipliers(netlist)
        for pin in registers.values()
    )


def block_caveats(netlist: RoutedNetlist, critical_steps: Sequence[Json]) -> Iterator[Caveat]:
    on_path = {step["to"]["cell"] for step in critical_steps}
    untimed: set[str] = set()
    for name, registers in _multipliers(netlist):
        inputs = registers.keys() & {"INPUTA", "INPUTB"}
        clocked = len(inputs) == 2 or "OUTPUT" in registers
        for pin in netlist.cells[name]["connections"]:
            ignored = _ALWAYS_UNTIMED.fullmatch(pin) or (not clocked and _UNTIMED_WITHOUT_CLOCK.fullmatch(pin))
            if ignored and netlist.net(name, pin):
                untimed.add(pin.rstrip("0123456789"))
        if name in on_path and (len(inputs) == 1 or "PIPELINE" in registers):
            yield Caveat(
                kind="lower_bound",
                message="The slowest path meets a multiplier with a middle register, or a register on one input only."
                " nextpnr times the block as if it lacked that register.",
            )
    if untimed:
        message = f"nextpnr does not time the paths through these inputs of a multiplier: {listed(sorted(untimed))}."
        yield Caveat(kind="untimed_paths", message=message)
    if any(cell["type"] == "GSR" and netlist.net(name, "GSR") for name, cell in netlist.core.items()):
        yield Caveat(kind="untimed_paths", message="nextpnr does not time the paths through the global reset, GSR.")


def _multipliers(netlist: RoutedNetlist) -> Iterator[tuple[str, dict[str, str]]]:
    """Each ECP5 multiplier's name, with the clock pin of each register that it uses."""
    for name, cell in netlist.core.items():
        if cell["type"] == _MULTIPLIER:
            registers = ("INPUTA", "INPUTB", "PIPELINE", "OUTPUT")
            pins = {register: cell["parameters"].get(f"REG_{register}_CLK", "NONE").strip() for register in registers}
            yield name, {register: pin for register, pin in pins.items() if pin != "NONE"}
