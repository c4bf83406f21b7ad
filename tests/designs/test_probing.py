"""`montbench init` on multipliers and reducers: what it finds by experiment, and what it only guesses."""

import pytest
import yaml

from montbench.jobs.designs.interface import read_interface
from montbench.workers.probing.forms import Form, forms_of, hidden_moduli
from montbench.workers.probing.guessing import guess_interface
from montbench.workers.probing.shapes import may_multiply, may_reduce
from support.command import montbench
from support.designs import write_files
from support.multipliers import MULTIPLIERS, sweep_of, top_of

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


def found_in_reducers(tmp_path, top):
    write_files(tmp_path, {"reducers.v": (MULTIPLIERS / "kyber/reducers.v").read_text()})
    sweep, done = found(tmp_path, "--top", top)
    return sweep["design"].get("interface"), done.stderr


def test_a_signed_reducer_gets_the_widest_input_that_keeps_its_bound(tmp_path):
    interface, said = found_in_reducers(tmp_path, "montgomery")

    assert interface == {
        **{"modulus": "kyber", "operation": "reduction", "input_bits": 27, "r_exponent": 16, "signed": True},
        **{"x": "a", "z": "z", "latency": 1},
    }
    assert "input_bits is 27: its port has 32 bits" in said
    assert "It is right on 2200 reductions" in said


REDUCTION = {"operation": "reduction"}
KRED = {"modulus": "falcon", "negated": True, "signed": "result", "output_bound": 3}


@verify
@pytest.mark.parametrize(
    ("top", "arithmetic"),
    [
        ("centred", REDUCTION | {"modulus": "kyber", "input_bits": 16, "r_exponent": 0, "signed": True}),
        ("kred", REDUCTION | KRED | {"r_exponent": "M"}),
        ("remainder", REDUCTION | {"n_bits": 8, "r_exponent": 0}),
        ("kred_product", KRED | {"r_exponent": 12}),
        ("signed_product", {"modulus": "kyber", "r_exponent": 16, "signed": True}),
        # -1 / 2^10 is 1 / 2^4 modulo 13.
        ("plantard13", {"modulus": "0xd", "r_exponent": 4}),
        ("narrow", {"n_bits": "N", "r_exponent": "N"}),
    ],
)
def test_reducers_signs_and_small_widths(tmp_path, top, arithmetic):
    interface, said = found_in_reducers(tmp_path, top)

    assert {name: interface[name] for name in interface.keys() - {"x", "y", "p", "z", "latency"}} == arithmetic
    assert "It is right on 2200" in said


@verify
def test_a_faulty_reducer_is_not_passed_with_a_narrower_input(tmp_path):
    interface, said = found_in_reducers(tmp_path, "faulty")

    assert "input_bits" not in interface
    assert "Most reductions are right, but not all" in said


@verify
def test_results_beyond_the_largest_bound_are_not_called_wrong(tmp_path):
    interface, said = found_in_reducers(tmp_path, "kred_kyber")

    assert interface is None
    assert "output_bound: 13" in said and "wrong" not in said


@verify
@pytest.mark.parametrize("top", ["halves_adder", "halves_subtracter", "modular_adder", "low_half"])
def test_what_only_keeps_a_residue_is_no_reducer(tmp_path, top):
    assert found_in_reducers(tmp_path, top)[0] is None


def test_only_what_may_be_a_reducer_or_a_multiplier_is_compiled():
    register = top_of({"write": 1, "data": 32}, {"full": 1, "q": 32})
    assert not may_multiply(register) and not may_reduce(register, "  cell $add $1\n")
    assert may_reduce(register, "  cell $mul $1\n")
    assert may_reduce(register.model_copy(update={"module": "k2red"}), "")
    assert not may_reduce(register.model_copy(update={"module": "shared_fifo"}), "")
    assert may_reduce(top_of({"c": 16}, {"z": 12}), "")
    assert not may_reduce(top_of({"u": 16, "v": 16}, {"z": 12}), "")
    assert may_multiply(top_of({"u": 12, "v": 12}, {"z": 16}, clocks=()))


def test_a_word_is_explained_by_its_r_and_its_signs():
    assert forms_of((3329, 1000, 1), 13 * 1000 % 3329, 12) == {Form(8, negated=True, signed=False)}
    negative = 1000 * 77 * pow(2, -16, 3329) % 3329 - 3329
    assert forms_of((3329, 1000, 77), negative % 2**16, 16) == {Form(16, negated=False, signed=True)}


@pytest.mark.verify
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
    assert next(hidden_moduli(table)) == p


def test_a_reducers_modulus_follows_from_its_results_and_a_registers_does_not():
    inputs = [5_000_011, 6_123_457, 7_654_321, 4_444_447, 8_000_009]
    assert next(hidden_moduli([inputs, [13 * (x % 256) - x // 256 for x in inputs]])) == 3329
    assert not list(hidden_moduli([inputs, inputs]))
    assert not list(hidden_moduli([inputs, [x % 4096 for x in inputs]]))


def guessed(top, params):
    return read_interface("design.interface", guess_interface(top, params).fields)


def test_guesses():
    wide = top_of({"rst_n": 1, "start": 1, "a": 64, "b": 64, "m": 64}, {"result": 64, "done": 1})
    written = sweep_of("wide", n_bits=64, r_exponent=64)["design"]["interface"]
    assert guessed(wide, {"WIDTH": 64}) == read_interface("design.interface", written)
    inputs = {"aresetn": 1, "s_a": 32, "s_b": 32, "s_p": 32, "n_prime": 32, "s_valid": 1, "m_ready": 1, "ce": 1}
    stream = guessed(top_of(inputs, {"s_ready": 1, "m_data": 32, "m_valid": 1}), {"N": 256, "W": 32})
    assert stream.model_dump(exclude_defaults=True) == {
        **{"n_bits": 256, "r_exponent": 256, "x": "s_a", "y": "s_b", "p": "s_p", "z": "m_data"},
        **{"constants": {"n_prime": "-1/p"}, "tie": {"ce": 1}, "serial": ("x", "y", "p", "z"), "reset": "not aresetn"},
        **{"in_valid": "s_valid", "in_ready": "s_ready", "out_valid": "m_valid", "out_ready": "m_ready"},
    }
    inputs = {"rst": 1, "p_inv": 16, "s_data": 16, "s_valid": 1, "m_ready": 1}
    shared = guessed(top_of(inputs, {"s_ready": 1, "m_data": 16, "m_valid": 1}), {"N": 64, "W": 16})
    assert (shared.x, shared.y, shared.p, shared.serial) == ("s_data", "s_data", "s_data", ("p", "y", "x", "z"))
    busy = guessed(top_of({"go": 1, "x_i": 16, "y_i": 16, "n_i": 16}, {"z_o": 16, "busy_o": 1}), {})
    assert (busy.n_bits, busy.start, busy.done) == (16, "go", "not busy_o")
    assert guessed(top_of({"a": 16, "b": 16, "m": 16}, {"z": 16}, clocks=()), {}).latency == 0
    assert guess_interface(top_of({"write": 1, "data": 8}, {"full": 1, "q": 8}), {}) is None


@pytest.mark.parametrize(("name", "reset"), [("in_reset", "in_reset"), ("nreset", "not nreset")])
def test_the_polarity_of_a_reset_is_guessed_from_its_name(name, reset):
    assert guess_interface(top_of({name: 1, "a": 16, "b": 16, "m": 16}, {"z": 16}), {}).fields["reset"] == reset
