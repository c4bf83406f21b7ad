"""Shows that a module is a multiplier with registers inside, so that an instance can be one product and its delays."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from itertools import count

from ....hdl.sources import TOP
from .cells import PRODUCT_OF_SUMS
from .circuit import UNKNOWN, Circuit
from .errors import UndecidedError
from .facts import Facts
from .machine import Json, Machine, Nets
from .multipliers import Attempt
from .operands import NO_OPERANDS

_PORTS = {"clk_i": "input", "a_i": "input", "b_i": "input", "low_o": "output", "high_o": "output"}
# The parts of the product, lowest first.
_OUTPUTS = ("low_o", "high_o")
_MOST_CLOCKS = 16

# For each output, the clocks by which it follows the factors.
Latencies = Mapping[str, int]


def proved_pipelines(modules: Mapping[str, Json], combinational: Collection[str], attempt: Attempt) -> dict[str, Latencies]:
    """The modules below the top that have the ports of `mb_mul_piped`. Raises `UndecidedError` if one is no multiplier."""
    return {
        name: _latencies(module, combinational, attempt)
        for name, module in modules.items()
        if name != TOP and {port: wire["direction"] for port, wire in module["ports"].items()} == _PORTS
    }


def _latencies(module: Json, combinational: Collection[str], attempt: Attempt) -> Latencies:
    """The factors are given for one clock. The registers, and all other factors, are unknown, so they cannot matter."""
    circuit = Circuit()
    a, b = (circuit.input(2 ** len(module["ports"][port]["bits"]) - 1) for port in ("a_i", "b_i"))
    machine = Machine(circuit, module, combinational)
    machine.restore([UNKNOWN] * len(machine.state()))
    latencies, words = {}, {}
    for clock in range(_MOST_CLOCKS):
        machine.settle({} if clock else {"a_i": a, "b_i": b})
        for name in _OUTPUTS:
            if name not in words and UNKNOWN not in machine.output(name):
                latencies[name], words[name] = clock, machine.output(name)
        machine.rising_edge()
    if len(words) == len(_OUTPUTS):
        output, facts = sum((words[name] for name in _OUTPUTS), ()), Facts(circuit, replace(NO_OPERANDS, x=a, y=b))
        product = circuit.arithmetic([(1, a, b)], len(output))
        attempt(facts, output, product)
        if facts.word(output) == facts.word(product):
            return latencies
    raise UndecidedError(f"A pipelined multiplier of {len(a)} by {len(b)} bits could not be shown to be one.")


def with_products(module: Json, pipelines: Mapping[str, Latencies]) -> Json:
    """The module with a product, and registers behind it, in place of each instance of these multipliers."""
    # Yosys numbers its nets upwards from 2.
    new_nets = count(-1, -1)
    cells = {}
    for name, cell in module["cells"].items():
        if cell["type"] in pipelines:
            parts = _product_and_delays(cell["connections"], pipelines[cell["type"]], new_nets)
            cells |= {(name, number): part for number, part in enumerate(parts)}
        else:
            cells[name] = cell
    return {**module, "cells": cells}


def _product_and_delays(pins: Mapping[str, Nets], latencies: Latencies, new_nets: Iterator[int]) -> Iterator[Json]:
    product: list[int | str] = []
    for name in _OUTPUTS:
        nets = pins[name]
        for _ in range(latencies[name]):
            before = [next(new_nets) for _ in nets]
            connections = {"CLK": pins["clk_i"], "D": before, "Q": nets}
            yield {"type": "$dff", "parameters": {"CLK_POLARITY": "1"}, "connections": connections}
            nets = before
        product += nets
    yield {"type": PRODUCT_OF_SUMS, "parameters": {}, "connections": {"A": pins["a_i"], "B": pins["b_i"], "Y": product}}
