"""Finds the wires that nothing drives and the ports that have no use, in a flattened design as it was written."""

import re

from ....jobs.basics.caveats import Caveat, listed
from .netlist import Json

# How many wires are named. The rest are left out.
_MOST_NAMES = 10
_UNDEFINED = "x"
# Where an undefined value is not a way to say that any value will do: in these cells, and at a multiplexer's select.
_OPERATORS = re.compile(r"\$(add|sub|mul|neg|not|and|x?or|xnor|logic_\w+|reduce_\w+|[lg][te]|eq|ne)")
_SELECT = "S"


def undriven_wires(module: Json) -> tuple[str, ...]:
    """The wires without a driver that a cell or an output reads. Cells that reach no output must be gone."""
    driven: set[int | str] = set()
    read: set[int | str] = set()
    for port in module["ports"].values():
        (read if port["direction"] == "output" else driven).update(port["bits"])
    for cell in module["cells"].values():
        for pin, bits in cell["connections"].items():
            # A pin of unknown direction may be a driver.
            (read if cell.get("port_directions", {}).get(pin) == "input" else driven).update(bits)
    left = {bit for bit in read - driven if isinstance(bit, int)}
    names: list[str] = []
    for name in sorted(module["netnames"], key=lambda name: (name.count("."), name not in module["ports"], name)):
        bits = module["netnames"][name]["bits"]
        if "$" not in name and not left.isdisjoint(bits):
            names.append(name)
            left.difference_update(bits)
    return (*names, *_unassigned_variables(module))[:_MOST_NAMES]


def _unassigned_variables(module: Json) -> list[str]:
    """slang makes a variable that nothing assigns undefined. These are all of those, if the circuit depends on one."""
    depends = any(
        _UNDEFINED in bits
        for cell in module["cells"].values()
        for pin, bits in cell["connections"].items()
        if _OPERATORS.fullmatch(cell["type"]) or (pin == _SELECT and cell["type"].endswith("mux"))
    )
    names = (name for name, net in module["netnames"].items() if "$" not in name and set(net["bits"]) == {_UNDEFINED})
    return sorted(names, key=lambda name: (name.count("."), name)) if depends else []


def undriven_caveats(wires: tuple[str, ...]) -> list[Caveat]:
    message = f"Nothing drives {listed(wires)}, so synthesis is free to remove the logic that depends on that."
    return [Caveat(kind="optimised_away", message=message)] if wires else []


def idle_ports(module: Json) -> set[str]:
    """The outputs to which the source assigns nothing but constants, and the one-bit inputs that reach no output.

    Such an input is a spare clock, reset or enable. A wider one is data, whose logic the readers may have removed.
    """
    ports = module["ports"]
    used = {bit for cell in module["cells"].values() for bits in cell["connections"].values() for bit in bits}
    used.update(bit for port in ports.values() if port["direction"] != "input" for bit in port["bits"])
    tied = {name for name, port in ports.items() if all(isinstance(bit, str) for bit in port["bits"])}
    return tied | {name for name, port in ports.items() if len(port["bits"]) == 1 and port["bits"][0] not in used}
