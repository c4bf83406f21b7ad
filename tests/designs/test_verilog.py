"""Reading Verilog and SystemVerilog, with the real Yosys."""

import re

import pytest

from support.designs import EXAMPLES, elaborated, output_of, refusal, simulated


def top(value, body="", parameters=""):
    return f"""module top {f"#({parameters})" if parameters else ""} (input clk, output reg [31:0] q);
  {body}
  always @(posedge clk) q <= {value};
endmodule
"""


BOTH_READERS = pytest.mark.parametrize("suffix", ["v", "sv"])


def test_a_processor_runs_the_program_of_its_memory_file():
    block = {"top": "cpu", "sources": ["rtl/*.v"], "include_dirs": ["include", "firmware"]}
    rtlil = elaborated(EXAMPLES / "cpu", **block)[1]
    bench = """module bench; reg clk = 0, rst = 1; wire [31:0] out; wire halted;
        mb_design dut (.clk(clk), .rst(rst), .in_i(32'd30), .out_o(out), .halted_o(halted));
        initial begin #4 rst = 0; #2000 $display("%0d %b", out, halted); $finish; end always #1 clk = !clk; endmodule"""

    assert simulated(rtlil, bench) == ["832040 1"]


@BOTH_READERS
def test_parameters_take_every_kind_of_value(tmp_path, suffix):
    params = {"N": -7, "ON": True, "MODE": "fast", "P": 2**380 + 5, "MASK": "8'hf0"}
    declared = 'parameter N = 1, parameter ON = 0, parameter MODE = "slow", parameter P = 0, parameter MASK = 0'
    value = '(N < 0) + 2 * ON + 4 * (MODE == "fast") + 8 * (P >> 380 == 1 && P[3:0] == 5) + MASK'

    assert output_of(elaborated(tmp_path, {f"top.{suffix}": top(value, parameters=declared)}, params)[1]) == 0xFF


@BOTH_READERS
def test_includes_defines_and_memory_files_are_found_from_any_folder(tmp_path, suffix):
    def rom(name, file):
        return f"""module {name} #(parameter FILE = "{file}") (output [31:0] q);
            reg [31:0] words [0:1]; initial $readmemh(FILE, words); assign q = words[1]; endmodule"""

    body = 'wire [31:0] a, b, c; one u1 (a); two u2 (b); two #(.FILE(F)) u3 (c);\n`include "deep.vh"\n'
    files = {
        f"my rtl [1]/top.{suffix}": "\ufeff" + top("a + b + c + DEEP + `GIVEN", body, 'parameter F = ""'),
        f"one/one.{suffix}": rom("one", "rom.hex").replace("\n", "\r\n"),
        f"two/two.{suffix}": rom("two", "../share/rom.hex"),
        "one/rom.hex": "0 1",
        "share/rom.hex": "0 20",
        "other.hex": "0 300",
        "in c/deep.vh": b"// \xe9\nlocalparam DEEP = 'h4000;",
    }

    rtlil = elaborated(tmp_path, files, {"F": "other.hex"}, include_dirs=["in c"], defines={"GIVEN": "'h50000"})[1]

    assert output_of(rtlil) == 0x54321


def test_systemverilog_with_packages_and_interfaces_may_stand_beside_old_verilog(tmp_path):
    files = {
        "a_top.sv": """module top import kinds::*; (input logic clk, output logic [31:0] q);
            link #(.T(pair_t)) wires (); source u (.out(wires)); wire [15:0] low; old v (low);
            always_ff @(posedge clk) begin q <= {wires.data.high, low}; assert (q != 1); end endmodule
            module source (link.sender out); assign out.data = '{high: 16'(kinds::LAST), low: '0}; endmodule""",
        "link.sv": "interface link #(type T = logic); T data; modport sender (output data); endinterface",
        "old.v": "module old (output [15:0] bit); assign #1 bit = 16'h77; endmodule",
        "z_kinds.sv": """package kinds; typedef enum {FIRST = 4, LAST} order_e;
            typedef struct packed {logic [15:0] high, low;} pair_t; endpackage""",
    }

    assert output_of(elaborated(tmp_path, files)[1]) == 0x5_0077


def test_systemverilog_in_a_v_file_and_a_hierarchical_reference_are_read(tmp_path):
    inner = "module inner (input clk); wire [31:0] value = 9; endmodule\n"

    assert output_of(elaborated(tmp_path, {"top.v": top("n", "int n; always_comb n = $bits(q);")})[1]) == 32
    assert output_of(elaborated(tmp_path, {"top.v": inner + top("u.value", "inner u (clk);")})[1]) == 9


def test_a_top_may_have_an_interface_for_a_port(tmp_path):
    text = """interface link; logic [7:0] d, q; modport unit (input d, output q); endinterface
        module top #(parameter MODE = "", parameter P = 0) (input clk, link.unit bus,
        output [MODE == "wide" ? P : 0:0] z);
        always_ff @(posedge clk) bus.q <= bus.d; assign z = 0; endmodule"""

    ports = elaborated(tmp_path, {"top.sv": text}, {"MODE": "wide", "P": "4'hb"})[0].top.ports

    assert {port.name: port.width for port in ports} == {"clk": 1, "bus_d": 8, "bus_q": 8, "z": 12}


def test_an_edit_that_leaves_the_circuit_alone_leaves_the_netlist_alone(tmp_path):
    text = (EXAMPLES / "cpu/rtl/alu.v").read_text().replace('`include "opcodes.vh"', "")
    body = """function [31:0] twice(input [31:0] x); twice = x + x; endfunction
        wire [31:0] y; alu u (q[3:0], q, twice(q), y); reg [31:0] m [0:15]; always @(posedge clk) m[q[3:0]] <= y;"""
    text = re.sub(r"\b(ADD|SUB|AND|OR|XOR|SHL|SHR):", lambda m: f"{m.start() % 16}:", text) + top("m[y[3:0]]", body)

    first = elaborated(tmp_path, {"top.v": text})[1]

    assert elaborated(tmp_path, {"rtl/moved.v": "// a comment\n" * 85 + text})[1] == first


def test_modules_cannot_clash_with_ours(tmp_path):
    text = "module mb_core (output [31:0] y); assign y = 3; endmodule\n" + top("y", "wire [31:0] y; mb_core u (y);")

    figures, rtlil = elaborated(tmp_path, {"top.v": text})

    assert figures.top.module == "top"
    assert sorted(re.findall(r"^module \\(\S+)", rtlil, re.MULTILINE)) == ["mb_design", "mb_design_1_mb_core"]


@BOTH_READERS
@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("wire x = ;", r"^rtl/top\.s?v:2: "),
        ('`include "broken.vh"', r"^rtl/broken\.vh:3: "),
        ('`include "gone.vh"', r"(?s)gone\.vh.*include_dirs"),
        ('reg [7:0] m [0:1]; initial $readmemh("gone.hex", m);', r"(?s)^rtl/top\.s?v:2: .*gone\.hex.*`data`"),
        ("countr u (.clk(clk));", r"^rtl/top\.s?v:2: the module countr is in none .*: counter, top\."),
        ("counter u (.clk(clk));", r"^rtl/top\.s?v:2: the module counter is empty"),
        ("always @(negedge clk) q <= q + 2;", r"q.*(more than one driver|multiple)|multiple.*q"),
    ],
)
def test_a_fault_is_named_with_its_place(tmp_path, suffix, body, message):
    files = {
        f"rtl/top.{suffix}": top("q + 1", body) + "module counter (input clk, output y); endmodule\n",
        "rtl/broken.vh": "\n\nwire wire;\n",
    }

    assert re.search(message, refusal(tmp_path, files))


def test_a_memory_file_must_hold_words(tmp_path):
    files = {"top.v": top("m[1]", 'reg [31:0] m [0:1]; initial $readmemh("rom.hex", m);')}

    assert refusal(tmp_path, files | {"rom.hex": "// nothing\n"}) == "rom.hex:1: this memory file has no word in it."
    assert refusal(tmp_path, files | {"rom.hex": "\n:00000001FF\n"}).startswith("rom.hex:2: $readmem takes")
    assert output_of(elaborated(tmp_path, files | {"rom.hex": "// words\r@1 A_b\r"})[1]) == 0xAB


def test_a_wrong_top_or_parameter_names_what_exists(tmp_path):
    files = {"top.v": top("WIDTH", "localparam HIDDEN = 1;", "parameter WIDTH = 1, DEPTH = 2")}
    with_macro = top("WIDTH + `X", parameters="parameter WIDTH = 1")

    assert "The modules are: top. Did you mean top?" in refusal(tmp_path, files, top="tops")
    assert "are: WIDTH, DEPTH. Did you mean WIDTH?" in refusal(tmp_path, files, params={"WIDHT": 2})
    assert "no parameter HIDDEN" in refusal(tmp_path, files, params={"HIDDEN": 2})
    for name in ("top.v", "top.sv"):
        assert "are: WIDTH" in refusal(tmp_path, {name: with_macro}, params={"W": 2}, defines=["X"])


@BOTH_READERS
def test_a_file_that_ends_too_early_is_named(tmp_path, suffix):
    message = refusal(tmp_path, {f"top.{suffix}": top("q + 1").replace("endmodule", "")})

    assert re.match(rf"top\.{suffix}:\d: ", message)


@BOTH_READERS
def test_a_design_that_refuses_its_parameters_is_not_measured(tmp_path, suffix):
    files = {f"top.{suffix}": top("N", 'generate if (N > 4) $error("N is too large"); endgenerate', "parameter N = 1")}

    assert "N is too large" in refusal(tmp_path, files, params={"N": 5})


@BOTH_READERS
def test_a_makers_primitive_needs_no_source(tmp_path, suffix):
    body = "wire [15:0] word; SB_RAM40_4K #(.READ_MODE(1)) u (.RCLK(other), .RADDR(address), .RDATA(word));"
    text = top("q + 1", body + " assign data = word;").replace(
        "clk,", "clk, other, input [10:0] address, output [15:0] data,", 1
    )

    figures, rtlil = elaborated(tmp_path, {f"top.{suffix}": text}, clock="clk")

    assert {port.name: port.clock for port in figures.top.ports if port.width > 1} == {
        "address": "other",
        "data": "other",
        "q": "clk",
    }
    assert "cell \\SB_RAM40_4K" in rtlil
    assert "module \\SB_" not in rtlil
    assert re.findall(r"parameter (?:signed )?\\(\w+_MODE) (\S+)", rtlil) == [("READ_MODE", "1")]


@BOTH_READERS
def test_a_port_keeps_the_numbers_of_its_bits(tmp_path, suffix):
    text = "module top (input [0:3] a, output [4:1] q); assign q = ~a; endmodule"

    rtlil = elaborated(tmp_path, {f"top.{suffix}": text})[1]

    assert re.search(r"wire width 4 upto input \d \\a\n", rtlil)
    assert re.search(r"wire width 4 offset 1 output \d \\q\n", rtlil)


@BOTH_READERS
def test_a_vendors_ip_is_a_black_box_for_its_tool_alone(tmp_path, suffix):
    text = """module top (input sys, input [7:0] a, output reg [7:0] q); wire buffered; wire [7:0] y;
        BUFG buffer (.I(sys), .O(buffered)); mult_gen_0 #(.LATENCY(2)) ip (.CLK(buffered), .A(a), .P(y));
        always @(posedge buffered) q <= y; endmodule"""
    files = {f"top.{suffix}": text}

    figures = elaborated(tmp_path, files, for_vendor=True)[0]

    assert (figures.top.clocks, figures.untimed) == (("sys",), None)
    assert "mult_gen_0 is in none of the sources" in refusal(tmp_path, files)


def test_a_case_that_becomes_a_memory_of_one_bit(tmp_path):
    arms = " ".join(f"4'd{index}: odd = {index.bit_count() % 2};" for index in range(16))
    body = f"reg odd; reg [3:0] at = 0; always @(posedge clk) at <= 7; always @* case (at) {arms} endcase"

    assert output_of(elaborated(tmp_path, {"top.v": top("odd", body)})[1]) == 1
