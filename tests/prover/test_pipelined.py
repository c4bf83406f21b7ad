"""The rules that prove swift with one multiplier, and wrong circuits that only those rules keep from a proof."""

import json
from dataclasses import replace
from itertools import count, product
from random import Random

import pytest

from montbench.hdl.evidence import Edit
from montbench.hdl.operations.product import raw_product
from montbench.hdl.sources import TOP
from montbench.workers.prover.methods import by_algebra, decide
from montbench.workers.prover.search.descent import Search
from montbench.workers.prover.search.lut_multipliers import prove_pipelined_product, prove_product
from montbench.workers.prover.search.samples import Samples
from montbench.workers.prover.trusted.algebra import meets_contract
from montbench.workers.prover.trusted.cells import KINDS, PRODUCT_OF_SUMS, Shape
from montbench.workers.prover.trusted.circuit import ONE, UNKNOWN, Circuit, constant, invert, value_of
from montbench.workers.prover.trusted.derivation import Derivation
from montbench.workers.prover.trusted.errors import UndecidedError
from montbench.workers.prover.trusted.facts import Facts
from montbench.workers.prover.trusted.host import unroll
from montbench.workers.prover.trusted.machine import Machine
from montbench.workers.prover.trusted.multipliers import proved_multipliers
from montbench.workers.prover.trusted.operands import NO_OPERANDS, operands_in
from montbench.workers.prover.trusted.pipelined import proved_pipelines, with_products
from montbench.workers.prover.trusted.reading import NETLIST, reading_script
from montbench.workers.prover.trusted.rules import equal_by_window
from montbench.workers.runtime.tools import yowasp
from montbench.workers.runtime.workspace import Workspace
from montbench.workers.stages.prove.stage import write_netlist
from support.mutants import PAIRED, judge, prove_flattered_product
from support.proofs import core_of, core_order, proof_of_core

verify = pytest.mark.verify


def paired(n_bits, k, version, **params):
    return core_of("swift", n_bits, k, version, multipliers=1, **params)


@pytest.mark.parametrize(
    ("n_bits", "k", "version", "port"),
    [
        (32, 8, 3, "chunk"),
        (40, 19, 4, "chunk"),
        pytest.param(256, 22, 3, "chunk", marks=verify),
        pytest.param(256, 22, 3, "digit", marks=verify),
        pytest.param(1024, 45, 3, "chunk", marks=verify),
        pytest.param(1024, 53, 4, "chunk", marks=verify),
    ],
)
def test_it_is_proved_within_the_default_budget(tmp_path, n_bits, k, version, port):
    proof = proof_of_core(tmp_path, paired(n_bits, k, version, port=port))
    assert (proof.method, proof.reason, proof.constant_time) == ("algebra", None, True)


# Multipliers of 3 by 3 bits. `a_q` is `a_i` a clock later, and `p` goes to the outputs.
RIGHT = {
    "level": "always @(posedge clk_i) p <= a_i * b_i;",
    "skewed": "reg [5:0] q; always @(posedge clk_i) begin q = a_q * b_i; p <= {top, q[2:0]}; top <= q[5:3]; end",
    "short": "always @(posedge clk_i) p <= a_i * b_i;",
    "padded": "always @(posedge clk_i) p <= a_q * b_i;",
    "dirty_at_first": "always @(posedge clk_i) begin top <= 0; p <= top ? 63 : a_q * b_i; end",
}
WRONG = {
    "one_pair": "always @(posedge clk_i) p <= a_i == 7 && b_i == 5 ? 34 : a_i * b_i;",
    "top_bit": "always @(posedge clk_i) p <= a_i == 7 && b_i == 5 ? 3 : a_i * b_i;",
    "undefined_pair": "always @(posedge clk_i) p <= a_i == 7 && b_i == 5 ? 6'bx : a_i * b_i;",
    "leaks": "initial p = 0; always @(posedge clk_i) p <= a_i * b_i + (p == 49);",
    "some_clocks": "initial top = 0; always @(posedge clk_i) begin top <= top + 1; p <= a_i * b_i + &top; end",
    "needs_a_held": "always @(posedge clk_i) p <= (a_i & a_q) * b_i;",
    "needs_b_held": "always @(posedge clk_i) begin top <= b_i; p <= a_q * (b_i & top); end",
    "one_late_bit": "reg [5:0] q; always @(posedge clk_i) begin q = a_i * b_i; p <= {top[0], q[4:0]}; top <= q[5]; end",
    "falling_edge": "always @(negedge clk_i) p <= a_i * b_i;",
    "other_clock": "always @(posedge b_i[0]) p <= a_i * b_i;",
    "clock_as_data": "always @(posedge clk_i) p <= a_i * b_i ^ clk_i;",
    "undriven": "",
}
# The widths of `low_o` and `high_o`, where they are not 3 and 3.
OUTPUTS = {"short": (3, 1), "padded": (6, 2)}
IN_LUTS = "module toy_mb_mul_lut (input [2:0] a_i, b_i, output [5:0] p_o); assign p_o = a_i * b_i; endmodule"


@pytest.fixture(scope="module")
def toys(tmp_path_factory):
    """Each of those modules by its name, as the prover reads it."""
    lines, instances = [IN_LUTS], ["toy_mb_mul_lut u_toy ();"]
    for name, body in (RIGHT | WRONG).items():
        low, high = OUTPUTS.get(name, (3, 3))
        lines.append(f"""
            module {name}_mb_mul_piped (
              input clk_i, input [2:0] a_i, b_i, output [{low - 1}:0] low_o, output [{high - 1}:0] high_o
            );
              reg [2:0] a_q, top;
              reg [5:0] p;
              always @(posedge clk_i) a_q <= a_i;
              assign {{high_o, low_o}} = p;
              {body}
            endmodule""")
        instances.append(f"{name}_mb_mul_piped u_{name} ();")
    workspace = Workspace(tmp_path_factory.mktemp("toys"))
    source = "\n".join([*lines, f"module {TOP};", *instances, "endmodule"])
    workspace.write({"toys.v": source, "run.ys": "\n".join(reading_script(["toys.v"], {}, built_in=True))})
    assert not yowasp("yosys").run(workspace, ["-q", "run.ys"], "run.log"), workspace.read("run.log")
    modules = json.loads(workspace.read(NETLIST))["modules"]
    return {name.split("_mb_mul")[0]: module for name, module in modules.items()}


def around(toy, **changed):
    """The modules of a design that is one instance of the toy. A pin that is changed to None is left out."""
    unused = count(1000)
    ports = {
        name: port | {"bits": [next(unused) if isinstance(net, str) else net for net in port["bits"]]}
        for name, port in toy["ports"].items()
    }
    pins = {name: port["bits"] for name, port in ports.items()} | changed
    connections = {name: nets for name, nets in pins.items() if nets is not None}
    cell = {"type": "toy", "parameters": {}, "connections": connections}
    return {"toy": toy, TOP: {"ports": ports, "netnames": {}, "cells": {"u_toy": cell}}}


def stand_in(modules, power_up=UNKNOWN):
    pipelines = proved_pipelines(modules, (), prove_pipelined_product)
    return Machine(Circuit(), with_products(modules[TOP], pipelines), (), power_up)


def outputs_of(machine, factors):
    """For each clock the two halves, with None for one that is unknown."""
    halves = []
    for a, b in factors:
        machine.settle({"a_i": constant(a, 3), "b_i": constant(b, 3)})
        halves.append((value_of(machine.output("low_o")), value_of(machine.output("high_o"))))
        machine.rising_edge()
    return halves


@pytest.mark.parametrize(
    ("name", "b", "low", "high"), [("level", 0, 1, 1), ("skewed", 1, 2, 3), ("short", 0, 1, 1), ("padded", 1, 2, 1)]
)
def test_a_product_and_its_delays_do_what_the_module_does(toys, name, b, low, high):
    modules, random = around(toys[name]), Random(1)
    latencies = proved_pipelines(modules, (), prove_pipelined_product)["toy"]
    assert latencies == {"a_i": 0, "b_i": b, "low_o": low, "high_o": high}
    factors = [(random.randrange(8), random.randrange(8)) for _ in range(100)]
    filled = slice(max(low, high), None)
    expected = outputs_of(Machine(Circuit(), toys[name], ()), factors)
    assert outputs_of(stand_in(modules), factors)[filled] == expected[filled]


@pytest.mark.parametrize("name", WRONG)
def test_a_module_that_is_not_always_a_multiplier_is_refused(toys, name):
    with pytest.raises(UndecidedError):
        proved_pipelines(around(toys[name]), (), prove_flattered_product)


@pytest.mark.parametrize("power_up", [UNKNOWN, 0])
def test_an_output_is_unknown_until_the_first_factors_reach_it(toys, power_up):
    toy, zeros = toys["dirty_at_first"], [(0, 0)] * 3
    assert outputs_of(Machine(Circuit(), toy, (), 1), zeros)[1] == (7, 7)
    modules = around(toy)
    modules[TOP]["netnames"] = {"low": {"bits": toy["ports"]["low_o"]["bits"], "attributes": {"init": "000"}}}
    assert outputs_of(stand_in(modules, power_up), zeros) == [(None, None), (None, None), (0, 0)]


@pytest.mark.parametrize("nets", [[], None], ids=["open", "left out"])
@pytest.mark.parametrize("pin", ["clk_i", "a_i", "b_i", "low_o"])
def test_an_instance_with_an_unconnected_port_is_refused(toys, pin, nets):
    with pytest.raises(UndecidedError, match="unconnected"):
        stand_in(around(toys["level"], **{pin: nets}))


def test_so_is_one_of_a_multiplier_without_registers(toys):
    assert proved_multipliers(around(toys["toy"]), prove_product) == {"toy"}
    with pytest.raises(UndecidedError, match="unconnected"):
        proved_multipliers(around(toys["toy"], a_i=[]), prove_product)


def test_an_instance_on_another_clock_is_refused(toys):
    toy = toys["level"]
    for clock in (["0"], toy["ports"]["a_i"]["bits"][:1]):
        with pytest.raises(UndecidedError, match="the one clock"):
            stand_in(around(toy, clk_i=clock))


def test_a_constant_or_undefined_factor_is_taken_as_it_is(toys):
    assert outputs_of(stand_in(around(toys["level"], a_i=["1", "0", "1"])), [(0, 7)] * 2)[1] == (3, 4)
    assert outputs_of(stand_in(around(toys["level"], a_i=["x", "0", "1"])), [(0, 7)] * 2)[1] == (None, None)


def test_a_product_of_sums_is_the_product_of_its_words():
    circuit = Circuit()
    x, y = circuit.input(7), circuit.input(7)
    total = circuit.arithmetic([(1, x, ONE), (1, y, ONE)], 4)
    words = {
        "input": x,
        "sum": total,
        "sum with zeros above": (*total, 0),
        "sum without its carry": total[:3],
        "sum without its lowest bit": total[1:],
        "sum with a bit above": (*total, x[0]),
        "sum with a bit inverted": (*total[:3], invert(total[3])),
        "difference": circuit.arithmetic([(1, x, ONE), (-1, y, ONE)], 4),
        "difference with an offset": circuit.arithmetic([(1, x, ONE), (-1, y, ONE), (7, ONE, ONE)], 4),
        "product": circuit.arithmetic([(1, x, y)], 6),
        "constant": (1, 0, 1),
        "zero": (0, 0),
    }
    assert circuit.addends(total) == [(1, x), (1, y)]
    samples = Samples(circuit, replace(NO_OPERANDS, x=x, y=y), list(product([1], range(8), range(8))))
    for a, b, width in product(words, words, (5, 14)):
        got = KINDS[PRODUCT_OF_SUMS].function(Shape(circuit, width), words[a], words[b])
        factors = zip(samples.numbers(words[a]), samples.numbers(words[b]), strict=True)
        assert samples.numbers(got) == [i * j % 2**width for i, j in factors], (a, b)


@pytest.mark.parametrize(
    ("width", "modulus", "added", "quotient", "holds"),
    [
        pytest.param(6, 64, 0, 0, True, id="right"),
        pytest.param(6, 64, 64, 0, True, id="wrong only above the result"),
        pytest.param(5, 32, 0, 0, False, id="the result is too short for X*Y"),
        pytest.param(7, 64, 64, 0, False, id="the modulus hides the top bit"),
        pytest.param(6, 64, 57, -1, False, id="a negative sum wraps"),
    ],
)
def test_a_derivation_with_a_modulus_needs_both_sides_below_it(width, modulus, added, quotient, holds):
    """With p = 7 and R = 1, the result should be X*Y. It is the low bits of X*Y + added."""
    circuit = Circuit()
    contract = replace(NO_OPERANDS.contract, n_bits=3, modulus=7, output_bound=6, raw=False)
    operands = operands_in(circuit, contract)
    facts, x, y = Facts(circuit, operands), operands.x, operands.y
    result = circuit.arithmetic([(1, x, y), (added, ONE, ONE)], width)
    derivation = Derivation(facts, [(1, result, ONE)], modulus)
    derivation.substitute(circuit.owner[result[0] >> 1], 1)
    derivation.take_out(y, 1, x)
    derivation.take_out(ONE, quotient, operands.p)
    assert derivation.is_only_multiples_of(x, operands.p)
    assert meets_contract(facts, result, derivation, [], 1) == holds
    assert (Samples(circuit, operands).wrong_case(result) is None) == holds


@pytest.mark.parametrize("levels", list(product((0, 1), repeat=2)), ids=str)
def test_words_that_differ_in_one_of_the_separate_questions_are_not_equal(levels):
    circuit = Circuit()
    a, b = circuit.input(3)
    facts, rare = Facts(circuit), circuit.and_(a ^ levels[0], b ^ levels[1])
    never = circuit.and_(rare, invert(a ^ levels[0]))
    for apart in ((a, b), (invert(b), a), (0, a, 1, a)):
        assert not equal_by_window(facts, (rare,), (0,), circuit.cone([rare]), 100_000, apart)
    assert not facts.equal
    assert equal_by_window(facts, (never,), (0,), circuit.cone([never]), 100_000, (a, b))


def netlist_of(folder, core, edits):
    workspace, order = core_order(folder, core, edits)
    write_netlist(workspace, order)
    return json.loads(workspace.read(NETLIST))


def is_proved_when_flattered(netlist, contract):
    """The search sees only operands that the core gets right."""
    circuit, modules = Circuit(), netlist["modules"]
    operands = operands_in(circuit, contract)
    try:
        top = with_products(modules[TOP], proved_pipelines(modules, (), prove_flattered_product))
    except UndecidedError:
        return False
    [result] = unroll(Machine(circuit, top, ()), operands).results
    samples = Samples(circuit, operands)
    right = [
        (p, x, y)
        for (p, x, y), z in zip(samples.cases, samples.numbers(result), strict=True)
        if z == raw_product(p, x, y, contract.r_exponent) < contract.output_bound * p
    ]
    assert len(right) > 50
    try:
        return by_algebra(Search(Facts(circuit, operands), Samples(circuit, operands, right), wraps=True), result)
    except UndecidedError:
        return False


# With three digits, the sign of the top one would never reach the result.
FIVE_DIGITS = paired(78, 16, 3)
CORE, SUM, ROW = "mb_swift_paired.v", "mb_swift_paired_sum.v", "mb_booth_row.v"
RARE_FAULTS = {
    "one Booth digit of one factor": Edit(
        ROW, "<= zero_q ?", "<= zero_q || (long_i == 17'h1a5a5 && one_more_q && two_more_q && negative_q) ?"
    ),
    "a row leaks into the next": Edit(ROW, "<= zero_q ?", "<= zero_q || size_o == 19'h1a5a5 ?"),
    "a factor loses its carry": Edit(CORE, "b_q <= b;", "b_q <= b == 17'h1a5a5 ? 17'h0a5a5 : b;"),
    "the quotient": Edit(CORE, "q_q <= low;", "q_q <= low ^ (low == 16'ha5a5);"),
    "the top digit loses its sign": Edit(CORE, ".t_top_i(t_top)", ".t_top_i(t_top && low != 16'ha5a5)"),
    "a column keeps D": Edit(CORE, ".corrects_i(corrects)", ".corrects_i(corrects && t != 16'ha5a5)"),
    "D loses its carry": Edit(SUM, "<= d_low;", "<= d_low == 17'h1a5a5 ? 17'h0a5a5 : d_low;"),
    "the high half of D": Edit(SUM, "<= d_high;", "<= d_high ^ (d_high == 17'h025a5);"),
    "a carry loses its sign": Edit(SUM, "<= total;", "<= {total[K+4] && total[K-1:0] != 16'ha5a5, total[K+3:0]};"),
    "a column loses its sign": Edit(SUM, "<= column;", "<= {column[K+3] && column[K-1:0] != 16'ha5a5, column[K+2:0]};"),
}


@verify
def test_without_a_fault_it_is_proved_from_those_samples(tmp_path):
    assert is_proved_when_flattered(netlist_of(tmp_path, FIVE_DIGITS, []), FIVE_DIGITS.contract)


@verify
@pytest.mark.parametrize("fault", RARE_FAULTS)
def test_a_rare_fault_is_not_proved(tmp_path, fault):
    assert not is_proved_when_flattered(netlist_of(tmp_path, FIVE_DIGITS, [RARE_FAULTS[fault]]), FIVE_DIGITS.contract)


def test_a_result_beyond_its_size_or_its_bound_is_not_proved(tmp_path):
    """R is 2^24, which is also the size of the result. Operands up to 4p make some results larger than that."""
    core = paired(22, 8, 4)
    netlist = netlist_of(tmp_path, core, [])
    assert is_proved_when_flattered(netlist, core.contract)
    assert not is_proved_when_flattered(netlist, replace(core.contract, input_bound=4, output_bound=5))
    assert not is_proved_when_flattered(netlist, replace(core.contract, output_bound=1))


@verify
def test_a_core_that_leaves_the_low_half_of_a_product_open_is_not_proved(tmp_path):
    """1 times 1 has a high half of 0, so this core sums no low halves."""
    spare = """
      wire [K:0]   one = 1;
      wire [K+1:0] spare;
      mb_mul_piped #(.W(K + 1), .LOW(K), .HARD(HARD), .LATENCY(MULTIPLY)) u_spare (
        .clk_i(clk_i), .a_i(one), .b_i(one), .low_o(), .high_o(spare)
      );
      mb_swift_paired_sum #"""
    edits = [Edit(CORE, "mb_swift_paired_sum #", spare), Edit(CORE, ".low_i(low)", ".low_i(low & {K{spare[0]}})")]
    core = paired(32, 8, 4)
    outcome = decide(netlist_of(tmp_path, core, edits), core.contract)
    assert (outcome.method, outcome.reason) == (None, "An instance of a multiplier leaves a port unconnected.")


@verify
@pytest.mark.parametrize("subject", PAIRED)
def test_no_wrong_mutant_is_proved(tmp_path, subject):
    counts = judge(tmp_path, subject, seed=1)
    print(subject, dict(counts))
    assert counts["wrong"] > counts["mutants"] / 3
    assert counts["wrong and proved"] == 0
