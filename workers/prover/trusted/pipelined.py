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
from .multipliers import Attempt, check_instances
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
    pipelines = {}
    for name, module in modules.items():
        if name != TOP and {port: wire["direction"] for port, wire in module["ports"].items()} == _PORTS:
            check_instances(modules, name)
            pipelines[name] = _proved(module, combinational, attempt)
    return pipelines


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
            facts = Facts(circuit, replace(NO_OPERANDS, x=a, y=b))
            product = circuit.arithmetic([(1, a, b)], len(output))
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
    """The product is made in the clock of `b_i`.

    An output is unknown until the factors of the first clock have reached it. Before that it comes from the module's
    state at power-up, which need not be one that any factors lead to.
    """
    cells: list[Json] = []

    def add(kind: str, **connections: Nets) -> None:
        cells.append({"type": kind, "parameters": {"CLK_POLARITY": "1"}, "connections": connections})

    def delayed(nets: Nets, clocks: int) -> Nets:
        for _ in range(clocks):
            before, nets = nets, [next(new_nets) for _ in nets]
            add("$dff", CLK=pins["clk_i"], D=before, Q=nets)
        return nets

    product: list[int] = []
    for name in _OUTPUTS:
        part = [next(new_nets) for _ in pins[name]]
        late, filled = delayed(part, latencies[name] - latencies["b_i"]), delayed(["1"], latencies[name])
        add("$mux", A=["x"] * len(part), B=late, S=filled, Y=pins[name])
        product += part
    add(PRODUCT_OF_SUMS, A=delayed(pins["a_i"], latencies["b_i"]), B=pins["b_i"], Y=product)
    return cells
