import subprocess

import pytest

from montbench.jobs.designs.interface import read_interface
from montbench.workers.runtime.workspace import StageError
from montbench.workers.stages.elaborate.adapter import write_adapter
from support.multipliers import MULTIPLIERS, simulated, sweep_of, top_of
from support.protocols import protocol_sweep

SMALL = {"n_bits": 16, "x": "a", "y": "b", "p": "m", "z": "z", "constants": {"inverse": "-1/p"}}
STYLES = {
    "pipeline": SMALL
    | {"x": "both[15:0]", "y": "both[31:16]", "constants": {"inverse": "1/p"}, "tie": {"enable": 1}}
    | {"latency": 3, "interval": 1},
    "acknowledger": SMALL | {"reset": "rst", "in_valid": "valid", "in_ready": "ready", "out_valid": "ready"},
    "mapped": SMALL
    | {"r_exponent": 0, "constants": {"inverse": "-1/p", "r2": "2^32 mod p"}, "reset": "rst"}
    | {"serial": ["x", "y", "z"], "high_word_first": True, "in_valid": "write", "in_address": "address"}
    | {"start": "request", "hold_start": True, "done": "finished", "out_valid": "valid"},
}


def style(top, **changes):
    return {"design": {"top": top, "sources": ["styles.v"], "interface": STYLES[top] | changes}}


def counts(figures):
    return figures.fewest_cycles, figures.cycles, figures.interval, figures.load_cycles, figures.unload_cycles


def failure(*arguments):
    with pytest.raises(StageError) as caught:
        simulated(*arguments)
    return caught.value.failure


def test_wide_ports_with_start_and_done(tmp_path):
    figures = simulated(tmp_path, "wide", sweep_of("wide"))
    # 64 steps and the subtraction. The next start may come in the clock in which done is high.
    assert counts(figures) == (65, 65, 66, 0, 0)
    assert figures.held_outside == ["p"]
    assert figures.vectors == 2200
    assert figures.caveats == []


def test_a_stream_is_counted_from_its_first_word_to_its_last(tmp_path):
    figures = simulated(tmp_path, "stream", sweep_of("stream"))
    # The last word is offered after 4 words of p, 4 of b, 3 clocks for each of a, and the 4 before it.
    assert counts(figures) == (24, 24, 25, 0, 0)
    assert figures.held_outside == ["constants"]
    assert figures.includes_loading


@pytest.mark.verify
def test_a_fixed_modulus_in_vhdl(tmp_path):
    figures = simulated(tmp_path, "fixed", sweep_of("fixed"))
    # B goes through an adder, but not in the clock of the start.
    assert counts(figures) == (384, 384, 385, 0, 0)
    assert figures.held_outside == ["y"]


@pytest.mark.parametrize(
    ("top", "expected", "outside"),
    [
        # The first of its three clocks only stores the operands.
        ("pipeline", (2, 2, 1, 0, 0), []),
        ("acknowledger", (5, 6, 7, 0, 0), []),
        # It waits 10 clocks, and all its logic is behind its registers.
        ("mapped", (11, 11, 18, 2, 3), ["p", "constants"]),
    ],
)
def test_other_styles(tmp_path, top, expected, outside):
    figures = simulated(tmp_path, "styles", style(top))
    assert counts(figures) == expected
    assert figures.held_outside == outside


def test_a_latency_that_is_too_short_cannot_profit_from_operands_that_were_there_early(tmp_path):
    found = failure(tmp_path, "styles", style("pipeline", latency=2, interval=None))
    assert found.kind == "wrong_result"
    assert "is `latency` exactly" in found.message


def test_a_carry_that_random_operands_never_reach_is_caught(tmp_path):
    # The borrow is lost only when it has to pass through 40 bits.
    cut = "{1'b0, sum_q} - {2'b0, m} + ({65'd0, sum_q[47:8] == m[47:8] && sum_q[7:0] < m[7:0]} << 48);"
    found = failure(tmp_path, "wide", sweep_of("wide"), ("mont_wide.v", "{1'b0, sum_q} - {2'b0, m};", cut))
    assert found.kind == "wrong_result"
    p, x, y, expected, got = (int(found.details[name], 16) for name in ("p", "x", "y", "expected", "got"))
    assert expected == x * y * pow(2, -64, p) % p != got
    assert "results are wrong" in found.message
    assert (tmp_path / "waveform.vcd").stat().st_size


def test_a_bit_of_the_result_above_the_word_bus_is_not_passed_over(tmp_path):
    spare = "output wire [WIDTH:0] wider,\n  output reg  [WIDTH-1:0] result,"
    text = (MULTIPLIERS / "wide/mont_wide.v").read_text()
    edited = text.replace("output reg  [WIDTH-1:0] result,", spare)
    edited = edited.replace("endmodule", "assign wider = {&result[1:0], result};\nendmodule")

    found = failure(tmp_path, "wide", sweep_of("wide", z="wider"), ("mont_wide.v", text, edited))

    assert found.kind == "wrong_result" and "has a bit set above its lowest 64" in found.message


def test_results_that_are_off_by_a_power_of_two_name_the_right_r(tmp_path):
    found = failure(tmp_path, "styles", style("acknowledger", r_exponent=18))
    assert "With `r_exponent: 16`, all 200 products that we tried are right." in found.message


def test_advice_is_tried_before_it_is_given(tmp_path):
    found = failure(tmp_path, "lost_top", sweep_of("lost_top"))
    assert "lost their top bit" in found.message and "output_bound" not in found.message
    assert "With `n_bits: 63` and `r_exponent: 64`, all 200 products that we tried are right." in found.message


@pytest.mark.verify
def test_no_bound_is_advised_that_the_port_cannot_carry(tmp_path):
    edit = ("protocols.v", "sum >= m ?", "sum[16] ?")
    found = failure(tmp_path, "protocols", protocol_sweep("once", full_width=True), edit)
    assert "not below p" in found.message and "output_bound" not in found.message


def test_a_design_that_never_raises_done(tmp_path):
    found = failure(tmp_path, "wide", sweep_of("wide", reset="rst_n"))
    assert found.kind == "wrong_result"
    assert "never raised `done: done` for its first product" in found.message
    assert "polarity of `reset`" in found.message


@pytest.mark.verify
def test_results_above_their_bound_name_the_right_one(tmp_path):
    found = failure(tmp_path, "stream", sweep_of("stream", output_bound=1, result_words=5))
    assert "set `output_bound: 2`" in found.message


@pytest.mark.verify
def test_a_stream_that_ignores_back_pressure_is_caught(tmp_path):
    found = failure(tmp_path, "stream", sweep_of("stream"), ("mont_stream.sv", "if (m_ready)", "if (1)"))
    assert "while `out_ready` was low" in found.message


WIDE = top_of({"rst_n": 1, "start": 1, "a": 64, "b": 64, "m": 64}, {"result": 64, "done": 1})
STREAM = top_of(
    {"rst": 1, "p_inv": 16, "s_data": 16, "s_valid": 1, "m_ready": 1}, {"s_ready": 1, "m_data": 16, "m_valid": 1}
)
PIPELINE = top_of({"enable": 1, "both": 32, "m": 16, "inverse": 16}, {"z": 16})
PARAMS = {"WIDTH": 64, "N": 64}


def adapter(block, top):
    interface = read_interface("design.interface", block)
    return write_adapter(interface, interface.contract(PARAMS), PARAMS, top)


@pytest.mark.parametrize("defines", [[], ["-DMB_PROBE"]])
@pytest.mark.parametrize(
    ("block", "top"),
    [
        (sweep_of("wide")["design"]["interface"], WIDE),
        (sweep_of("stream")["design"]["interface"], STREAM),
        (STYLES["pipeline"], PIPELINE),
    ],
)
def test_the_adapter_is_clean_verilog(tmp_path, block, top, defines):
    ports = ", ".join(f"{port.direction} wire [{port.width - 1}:0] {port.name}" for port in top.ports)
    box = f"/* verilator lint_off UNUSED */ /* verilator lint_off UNDRIVEN */ module mb_design ({ports}); endmodule\n"
    (tmp_path / "all.v").write_text(adapter(block, top) + box)
    lint = ["verilator", "--lint-only", "-Wall", "-Wno-DECLFILENAME", "--default-language", "1364-2005"]
    done = subprocess.run(
        [*lint, *defines, "--top-module", "mb_core", "all.v"], cwd=tmp_path, capture_output=True, text=True, check=False
    )
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"done": "dne"}, "is not an output of the design. Allowed: result, done. Did you mean 'done'?"),
        ({"x": "result"}, "is not an input of the design. Allowed: rst_n, start, a, b, m."),
        ({"reset": None}, "Nothing drives rst_n. Give each input a role, or a fixed value as in `tie: {rst_n: 0}`"),
        ({"y": "a", "tie": {"b": 0}}, "a is named for both x and y; operands that share a port must be listed"),
        ({"n_bits": 128}, "has 64 bits, and x needs 128. If it goes word by word, list it in `serial`"),
        ({"output_bound": 2}, "has 64 bits, and z needs 65"),
        ({"serial": ["x"], "n_bits": 64, "x": "a[7:0]", "words": 4}, "4 words of 8 bits cannot hold the 64 of x"),
        ({"start": "a"}, "has 64 bits, and a control has one"),
        ({"x": "a[64:1]"}, "Allowed: 0 to 63"),
        ({"reset": None, "tie": {"rst_n": 2}}, "does not fit in 1 bits"),
    ],
)
def test_an_interface_that_does_not_match_the_ports(changes, message):
    with pytest.raises(StageError) as caught:
        adapter(sweep_of("wide", **changes)["design"]["interface"], WIDE)
    assert caught.value.failure.kind == "source"
    assert message in caught.value.failure.message
