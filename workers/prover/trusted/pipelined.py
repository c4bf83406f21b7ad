"""Shows that a module is a multiplier with registers inside, so that an instance can be one product and its delays."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import count

from ....hdl.sources import TOP
from .cells import PRODUCT_OF_SUMS
from .circuit import UNKNOWN, Circuit, Word
from .errors import UndecidedError
from .facts import Facts
from .machine import Json, Machine, Nets
from .multipliers import Attempt
from .operands import NO_OPERANDS

_PORTS = {"clk_i": "input", "a_i": "input", "b_i": "input", "low_o": "output", "high_o": "output"}
# The parts of the product, lowest first.
_OUTPUTS = ("low_o", "high_o")
_MOST_CLOCKS = 16

# For each port but the clock, the clocks by which it follows `a_i`.
Latencies = Mapping[str, int]


def proved_pipelines(
    modules: Mapping[str, Json], combinational: Collection[str], attempt: Attempt
) -> dict[str, Latencies]:
    """The modules that have the ports of `mb_mul_piped`. Raises `UndecidedError` if one is no multiplier."""
    return {
        name: _proved(module, combinational, attempt)
        for name, module in modules.items()
        if name != TOP and {port: wire["direction"] for port, wire in module["ports"].items()} == _PORTS
    }


def _proved(module: Json, combinational: Collection[str], attempt: Attempt) -> Latencies:
    for b_clock in (0, 1):
        circuit = Circuit()
        # Each bit of a is an input of its own, so that like rows put the same question to the solver.
        a = sum((circuit.input(1) for _ in module["ports"]["a_i"]["bits"]), ())
        b = circuit.input(2 ** len(module["ports"]["b_i"]["bits"]) - 1)
        inputs = [{"a_i": a}, {"b_i": b}] if b_clock else [{"a_i": a, "b_i": b}]
        answers = _first_answers(Machine(circuit, module, combinational), inputs)
        if len(answers) == len(_OUTPUTS):
            output = sum((answers[name][1] for name in _OUTPUTS), ())
            facts, product = (
                Facts(circuit, replace(NO_OPERANDS, x=a, y=b)),
                circuit.arithmetic([(1, a, b)], len(output)),
            )
            attempt(facts, output, product)
            if facts.word(output) == facts.word(product):
                return {"a_i": 0, "b_i": b_clock} | {name: clock for name, (clock, _) in answers.items()}
    sizes = " by ".join(str(len(module["ports"][port]["bits"])) for port in ("a_i", "b_i"))
    raise UndecidedError(f"A pipelined multiplier of {sizes} bits could not be shown to be one.")


def _first_answers(machine: Machine, inputs: Sequence[Mapping[str, Word]]) -> dict[str, tuple[int, Word]]:
    """The first clock in which each output is known, and its word then.

    The registers start unknown, and so is each factor outside its one clock. So a known word depends on neither.
    """
    machine.restore([UNKNOWN] * len(machine.state()))
    answers: dict[str, tuple[int, Word]] = {}
    for clock in range(_MOST_CLOCKS):
        machine.settle(inputs[clock] if clock < len(inputs) else {})
        for name in _OUTPUTS:
            if clock >= len(inputs) - 1 and UNKNOWN not in machine.output(name):
                answers.setdefault(name, (clock, machine.output(name)))
        machine.rising_edge()
    return answers


def with_products(module: Json, pipelines: Mapping[str, Latencies]) -> Json:
    """The module with a product between registers in place of each instance of these multipliers."""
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


def _product_and_delays(pins: Mapping[str, Nets], latencies: Latencies, new_nets: Iterator[int]) -> list[Json]:
    """The product is made in the clock of `b_i`."""
    cells: list[Json] = []

    def register(before: Nets, after: Nets) -> None:
        connections = {"CLK": pins["clk_i"], "D": before, "Q": after}
        cells.append({"type": "$dff", "parameters": {"CLK_POLARITY": "1"}, "connections": connections})

    a, product = pins["a_i"], list[int | str]()
    for _ in range(latencies["b_i"]):
        after = [next(new_nets) for _ in a]
        register(a, after)
        a = after
    for name in _OUTPUTS:
        nets = pins[name]
        for _ in range(latencies[name] - latencies["b_i"]):
            before = [next(new_nets) for _ in nets]
            register(before, nets)
            nets = before
        product += nets
    return [
        *cells,
        {"type": PRODUCT_OF_SUMS, "parameters": {}, "connections": {"A": a, "B": pins["b_i"], "Y": product}},
    ]
