"""Holds the prover's verdicts on mutants against a simulation of every operand. Run as a module, it prints the counts.

Yosys's `mutate` chooses the faults. The search is shown only operands that a mutant gets right, so that nothing but
the trusted rules stands between a wrong mutant and a proof.
"""

import json
import re
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import numpy as np

from montbench.hdl.ports import Select
from montbench.hdl.sources import TOP
from montbench.jobs.spec.effort import MOST_VECTORS
from montbench.workers.prover.methods import by_algebra
from montbench.workers.prover.search.booth import random_factors, replace_rows
from montbench.workers.prover.search.descent import Search
from montbench.workers.prover.search.lut_multipliers import prove_product
from montbench.workers.prover.search.reducers import prove_reducer
from montbench.workers.prover.search.samples import Samples
from montbench.workers.prover.trusted import integers, trial
from montbench.workers.prover.trusted.circuit import UNKNOWN, Circuit
from montbench.workers.prover.trusted.errors import UndecidedError
from montbench.workers.prover.trusted.facts import Facts
from montbench.workers.prover.trusted.host import unroll
from montbench.workers.prover.trusted.machine import Machine
from montbench.workers.prover.trusted.operands import moduli_of, operands_in
from montbench.workers.prover.trusted.pipelined import proved_pipelines, with_products
from montbench.workers.prover.trusted.reading import NETLIST, reading_script
from montbench.workers.runtime.tools import yowasp
from montbench.workers.stages.simulate.vectors import verification_script

from . import gates
from .multipliers import elaborated
from .proofs import core_for, core_of, core_order, pipeline

CORES = {
    "iddmm, architecture 1": core_of("iddmm", 6, 2, 4, arch=1),
    "iddmm, architecture 2": core_of("iddmm", 6, 3, 2, arch=2),
    "swift": core_of("swift", 5, 8, 4),
    "cios": core_of("cios", 6, 2, 2),
    "chrp": core_of("chrp", 6, 2, 4, w=2),
    "csa": core_of("csa", 6, 2, 1),
    "r2mm": core_of("r2mm", 6),
    "barrett modulo 53": core_for("barrett", 53),
}
# Their multiplier stays a module, as in a job. Beside each core are the cells that may get a fault.
PAIRED = {
    "paired swift": (core_of("swift", 5, 8, 4, multipliers=1), ""),
    "paired swift, its sums": (core_of("swift", 5, 8, 4, multipliers=1), f"{TOP}/c:*u_sum*"),
    "paired swift, Booth's multiplier": (core_of("swift", 5, 8, 3, multipliers=1), "A:hdlname=*mb_mul_piped"),
}
DESIGNS = {
    "Barrett modulo 251": pipeline("barrett251", "small.v", 251, latency=2),
    "Montgomery modulo 193": pipeline("montgomery193", "small.v", 193, 8, latency=2),
}
SEEDS, EACH = range(1, 4), 100
# `mutate` never ends if it is asked for more faults than a circuit has room for.
EACH_OF_A_DESIGN = 30

_LANES = 4096
_PATIENCE = 150


def judge(folder, subject, seed, count=None):
    """Counts the mutants by what they are and what the prover said. Number 0, the circuit itself, must be proved."""
    count = count or (EACH_OF_A_DESIGN if subject in DESIGNS else EACH)
    if subject in DESIGNS:
        workspace, order = elaborated(folder, "rare", DESIGNS[subject])
    else:
        workspace, order = core_order(folder, PAIRED[subject][0] if subject in PAIRED else CORES[subject])
    contract = replace(order.contract, expected_cycles=_PATIENCE)
    reading = reading_script(list(order.files), {}, built_in=subject in PAIRED)
    where = "c:*u_design*" if contract.adapted else ""
    if subject in PAIRED:
        where = PAIRED[subject][1]
    _yosys(workspace, *reading, f"mutate -list {2 * count} -seed {seed} -o all.ys {where}")
    # All share one netlist, which would be refused if a clock, or an unused pin of a memory, were changed.
    refused = re.compile("CLK|-port clk_i|RD_(EN|.RST)")
    faults = [line for line in workspace.read("all.ys").splitlines() if not refused.search(line)][:count]
    _yosys(
        workspace,
        *reading,
        *(f"{fault} -ctrl mutant 16 {number}" for number, fault in enumerate(faults, 1)),
        f"write_json {NETLIST}",
        "setattr -mod -unset keep_hierarchy",
        "flatten",
        *(line.format(first_values="-zero" if contract.adapted else "-random 7") for line in gates.LOWERING),
    )
    modules, oracle = json.loads(workspace.read(NETLIST))["modules"], _Oracle(gates.Gates(folder), contract)
    counts = Counter()
    for mutant in range(len(faults) + 1):
        fails_vectors = not oracle.is_right(mutant, oracle.vectors).all()
        wrong = fails_vectors or not all(oracle.is_right(mutant, cases).all() for cases in oracle.every_case)
        selected = {name: _selected(module, mutant) for name, module in modules.items()}
        proved = _methods_that_prove(selected, mutant, contract, oracle)
        if not mutant:
            method = "solver" if subject in DESIGNS else "cuts" if contract.modulus else "algebra"
            assert not wrong and proved >= {"trial", method}, proved
            continue
        counts.update({"mutants": 1, "wrong": wrong, "missed by vectors": wrong and not fails_vectors})
        counts.update(
            {"wrong and proved": wrong and bool(proved), "right and proved": not wrong and proved > {"trial"}}
        )
    return counts


def _yosys(workspace, *lines):
    workspace.write({"run.ys": "\n".join(lines)})
    assert not yowasp("yosys").run(workspace, ["-q", "run.ys"], "run.log"), workspace.read("run.log")


def _selected(module, mutant):
    """The module with this number in place of its port `mutant`."""
    ports = dict(module["ports"])
    levels = {net: str(mutant >> place & 1) for place, net in enumerate(ports.pop("mutant", {"bits": []})["bits"])}
    cells = {}
    for name, cell in module["cells"].items():
        pins = {pin: [levels.get(net, net) for net in nets] for pin, nets in cell["connections"].items()}
        pins.pop("mutant", None)
        cells[name] = cell | {"connections": pins}
    return module | {"ports": ports, "cells": cells}


def prove_flattered_product(facts, output, product):
    """As `prove_pipelined_product`, but the rows are looked for with factors that the module gets right."""
    cases = random_factors(facts.operands)
    answers = Samples(facts.circuit, facts.operands, cases).numbers(output)
    if right := [(p, x, y) for (p, x, y), answer in zip(cases, answers, strict=True) if answer == x * y]:
        replace_rows(facts, output, right)
    prove_product(facts, output, product)


def _methods_that_prove(modules, mutant, contract, oracle):
    circuit = Circuit()
    operands = operands_in(circuit, contract)
    try:
        pipelines = proved_pipelines(modules, (), prove_flattered_product)
        machine = Machine(circuit, with_products(modules[TOP], pipelines), (), 0 if contract.adapted else UNKNOWN)
        results = unroll(machine, operands).results
    except UndecidedError:
        return set()
    if any(UNKNOWN in result for result in results):
        return set()
    tried = oracle.shuffled[:512]
    flattering = [tuple(map(int, case)) for case in tried[oracle.is_right(mutant, tried)][:256]]
    search = Search(Facts(circuit, operands), Samples(circuit, operands, flattering), wraps=bool(pipelines))
    proved = set()
    if contract.modulus and all(
        prove_reducer(Search(Facts(circuit, operands), search.samples), result) for result in results
    ):
        proved.add("cuts")
    with suppress(UndecidedError):
        for result in results:
            by_algebra(search, result)
        proved.add("algebra")
    models = (integers.IntegerModel(search.facts, result) for result in results)
    if contract.modulus and all(integers.is_right(model, 2_000_000) for model in models):
        proved.add("solver")
    congruent = replace(operands, contract=replace(contract, raw=False))
    if not any(trial.first_wrong_case(circuit, congruent, result) for result in results):
        # A trial does not ask for the very number that the contract may fix.
        proved |= {"trial"} if proved or not contract.raw else set()
    return proved


class _Oracle:
    def __init__(self, circuit, contract):
        self._gates, self._contract = circuit, contract
        limits = {p: range(contract.input_bound * p) for p in moduli_of(contract)}
        every = [(p, x, y) for p, operands in limits.items() for x in operands for y in operands]
        Random(1).shuffle(every)
        self.shuffled = np.array(every)
        self.every_case = np.array_split(self.shuffled, -(-len(every) // _LANES))
        products = verification_script(contract, MOST_VECTORS).products
        self.vectors = np.array([(product.p, product.x, product.y) for product in products])
        self._constants = np.array([contract.constant_for(p | 1) or 0 for p in range(2**contract.n_bits)])

    def is_right(self, mutant, cases):
        """For each case, whether it is right as the first product, and as the second after another case."""
        self._gates.power_up(len(cases))
        self._gates.set(mutant=mutant)
        self._clock(rst_i=1)
        try:
            return self._product(cases) & np.roll(self._product(np.roll(cases, 1, axis=0)), -1)
        except TimeoutError:
            return np.zeros(len(cases), dtype=bool)

    def _product(self, cases):
        contract, (p, x, y) = self._contract, cases.T
        loads = {Select.P: p, Select.CONSTANT: self._constants[p], Select.X: x, Select.Y: y}
        for select, values in loads.items():
            if select != Select.CONSTANT or contract.constant:
                self._until("in_ready_o", in_valid_i=1, in_sel_i=int(select), in_data_i=values)
        self._until("ready_o", start_i=1, feedback_i=0)
        self._until("done_o")
        z = self._until("out_valid_o", out_ready_i=1)
        excess = (z << contract.r_exponent) - x * y
        exact = (excess >= 0) & (excess < p << contract.r_exponent) if contract.raw else True
        return (excess % p == 0) & (z < contract.output_bound * p) & exact

    def _clock(self, **inputs):
        self._gates.set(**{"rst_i": 0, "in_valid_i": 0, "start_i": 0, "out_ready_i": 0} | inputs)
        self._gates.settle()
        self._gates.rising_edge()

    def _until(self, signal, **inputs):
        """A handshake that differs between operands counts as a fault."""
        self._gates.set(**{"rst_i": 0, "in_valid_i": 0, "start_i": 0, "out_ready_i": 0} | inputs)
        for _ in range(_PATIENCE):
            self._gates.settle()
            levels = self._gates.get(signal)
            word = self._gates.get("out_data_o", 32) if signal == "out_valid_o" and levels.all() else None
            self._gates.rising_edge()
            if levels.all():
                return word
            if levels.any():
                break
        raise TimeoutError


def _judged(subject):
    total = Counter()
    for seed in SEEDS:
        with TemporaryDirectory() as folder:
            total.update(judge(Path(folder), subject, seed))
    return total


def main():
    subjects, total = [*CORES, *PAIRED, *DESIGNS], Counter()
    with ProcessPoolExecutor() as pool:
        for subject, counts in zip(subjects, pool.map(_judged, subjects), strict=True):
            print(subject, dict(counts), flush=True)
            total.update(counts)
    print("all", dict(total))


if __name__ == "__main__":
    main()
