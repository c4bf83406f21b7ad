"""`montbench init` on multipliers: what it finds by experiment, and what it only guesses."""

import pytest
import yaml

from montbench.jobs.designs.interface import read_interface
from montbench.workers.probing.guessing import guess_interface
from montbench.workers.probing.readings import hidden_modulus
from support.command import montbench
from support.designs import write_files
from support.multipliers import MULTIPLIERS, top_of

# No name tells a role. It needs its reset, which is active low, and R is not 2^16.
NAMELESS = """module odd (input c, k0, k1, input [15:0] i0, i1, i2, output reg o0, output reg [15:0] o1);
  reg [16:0] sum; reg [4:0] left; reg [15:0] rest; reg armed;
  wire [17:0] added = sum + (rest[0] ? i2 : 16'd0), even = added + (added[0] ? i0 : 16'd0);
  always @(posedge c) begin
    if (left > 1) {sum, rest} <= {even[17:1], rest >> 1};
    if (left > 0) left <= left - 1;
    if (left == 1) {o0, o1} <= {1'b0, sum >= i0 ? sum[15:0] - i0 : sum[15:0]};
    if (k1 && armed) {left, sum, o0, rest} <= {5'd20, 17'd0, 1'b1, i1};
    if (!k0) {left, o0, armed} <= 1;
  end
endmodule"""
verify = pytest.mark.verify


def found(folder, *options):
    done = montbench("init", folder, "-o", "-", *options)
    return yaml.safe_load(done.stdout), done


def test_roles_polarities_and_r_are_found_whatever_the_names(tmp_path):
    write_files(tmp_path, {"odd.v": NAMELESS})

    sweep, done = found(tmp_path)

    assert sweep["design"]["interface"] == {
        **{"n_bits": 16, "r_exponent": 19, "x": "i1", "y": "i2", "p": "i0", "z": "o1"},
        **{"reset": "not k0", "start": "k1", "done": "not o0"},
    }
    assert "It is right on 2200 products" in done.stderr


def test_a_fixed_modulus_a_latency_and_a_part_with_the_primitive(tmp_path):
    write_files(tmp_path, {"m.v": (MULTIPLIERS / "dsp48/m.v").read_text()})

    sweep, _ = found(tmp_path)

    interface = {"modulus": "0xfff1", "r_exponent": 0, "x": "a", "y": "b", "z": "z", "latency": 2}
    assert (sweep["design"]["interface"], sweep["device"], sweep["toolchain"]) == (interface, "xc7a200t", "yosys")


@verify
@pytest.mark.parametrize(
    ("folder", "top", "expected"),
    [
        ("lost_top", "m", {"n_bits": "N - 1", "r_exponent": "N", "start": "enable"}),
        ("protocols", "once", {"reset": "rst", "reset_each": 1}),
        ("styles", "pipeline", {"latency": 3, "tie": {"enable": 1}, "constants": {"inverse": "1/p"}}),
        ("stream", "mont_stream", {"serial": ["p", "y", "x", "z"], "output_bound": 2}),
    ],
)
def test_other_findings(folder, top, expected):
    sweep, done = found(MULTIPLIERS / folder, "--top", top)

    assert sweep["design"]["interface"].items() >= expected.items()
    assert "It is right on" in done.stderr


def test_a_guess_that_could_not_be_confirmed_is_marked_and_left_out(tmp_path):
    ports = "input clk, rst_n, start, input [15:0] a, b, p, output reg [15:0] z, output reg done"
    write_files(
        tmp_path, {"m.v": f"module m ({ports}); always @(posedge clk) {{z, done}} <= {{a ^ b, start}}; endmodule"}
    )

    sweep, done = found(tmp_path)

    assert "FILL-IN" in done.stdout and "interface" not in sweep["design"]


def test_the_part_has_the_designs_primitives(tmp_path):
    write_files(tmp_path, {"t.v": "module t (input c, d, output q); SB_DFF u (.C(c), .D(d), .Q(q)); endmodule"})

    assert found(tmp_path)[0]["device"] == "ice40-hx8k"
    assert "ecp5-25k has no SB_DFF. ice40-hx8k has." in found(tmp_path, "--device", "ecp5-25k")[1].stderr


@pytest.mark.parametrize("p", [3329, 8380417, 2**64 - 2**32 + 1])
def test_a_modulus_follows_from_a_table_of_products_whatever_r_is(p):
    table = [[x * y * pow(2, -37, p) % p for y in (1021, 1499, 2003)] for x in (1201, 1777, 1933)]
    assert hidden_modulus(table) == p


def guessed(top, params):
    return read_interface("design.interface", guess_interface(top, params).fields)


def test_guesses():
    inputs = {"aresetn": 1, "s_a": 32, "s_b": 32, "s_p": 32, "n_prime": 32, "s_valid": 1, "m_ready": 1, "ce": 1}
    stream = guessed(top_of(inputs, {"s_ready": 1, "m_data": 32, "m_valid": 1}), {"N": 256, "W": 32})
    assert stream.model_dump(exclude_defaults=True) == {
        **{"n_bits": 256, "r_exponent": 256, "x": "s_a", "y": "s_b", "p": "s_p", "z": "m_data"},
        **{"constants": {"n_prime": "-1/p"}, "tie": {"ce": 1}, "serial": ("x", "y", "p", "z"), "reset": "not aresetn"},
        **{"in_valid": "s_valid", "in_ready": "s_ready", "out_valid": "m_valid", "out_ready": "m_ready"},
    }
    busy = guessed(top_of({"go": 1, "x_i": 16, "y_i": 16, "n_i": 16}, {"z_o": 16, "busy_o": 1}), {})
    assert (busy.n_bits, busy.start, busy.done) == (16, "go", "not busy_o")
    assert guess_interface(top_of({"write": 1, "data": 8}, {"full": 1, "q": 8}), {}) is None


@pytest.mark.parametrize(("name", "reset"), [("in_reset", "in_reset"), ("nreset", "not nreset")])
def test_the_polarity_of_a_reset_is_guessed_from_its_name(name, reset):
    assert guess_interface(top_of({name: 1, "a": 16, "b": 16, "m": 16}, {"z": 16}), {}).fields["reset"] == reset
