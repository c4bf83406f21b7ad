"""Shows that a module is a multiplier, so that each of its instances can be one product."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from graphlib import TopologicalSorter

from ....hdl.sources import TOP
from .circuit import UNKNOWN, Circuit, Word
from .errors import UndecidedError
from .facts import Facts
from .machine import Json, Machine
from .operands import NO_OPERANDS

# Given the facts, a module's output and the product of its inputs, it tries to show those two equal.
Attempt = Callable[[Facts, Word, Word], object]

_PORTS = {"a_i": "input", "b_i": "input", "p_o": "output"}


def proved_multipliers(modules: Mapping[str, Json], attempt: Attempt) -> set[str]:
    """Those below the top, each after the ones that it is made of. Any other module there is an unknown cell."""
    below = {name: {cell["type"] for cell in m["cells"].values()} & modules.keys() for name, m in modules.items()}
    proved: set[str] = set()
    for name in TopologicalSorter(below).static_order():
        ports = modules[name]["ports"]
        if name == TOP or {port: wire["direction"] for port, wire in ports.items()} != _PORTS:
            continue
        circuit = Circuit()
        a, b = (circuit.input(2 ** len(ports[port]["bits"]) - 1) for port in ("a_i", "b_i"))
        machine = Machine(circuit, modules[name], proved)
        machine.settle({"a_i": a, "b_i": b})
        output, facts = machine.output("p_o"), Facts(circuit, replace(NO_OPERANDS, x=a, y=b))
        product = circuit.arithmetic([(1, a, b)], len(output))
        if UNKNOWN not in output and not machine.state():
            attempt(facts, output, product)
        if machine.state() or facts.word(output) != facts.word(product):
            raise UndecidedError(f"A multiplier of {len(a)} by {len(b)} bits in LUTs could not be shown to be one.")
        check_instances(modules, name)
        proved.add(name)
    return proved


def check_instances(modules: Mapping[str, Json], name: str) -> None:
    """Each must have a net for every bit of every port. An open input would be read as zero."""
    widths = {port: len(wire["bits"]) for port, wire in modules[name]["ports"].items()}
    for cell in (cell for module in modules.values() for cell in module["cells"].values() if cell["type"] == name):
        if {port: len(nets) for port, nets in cell["connections"].items()} != widths:
            raise UndecidedError("An instance of a multiplier leaves a port unconnected.")
