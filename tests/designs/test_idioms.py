"""Idioms that our readers do not take as they are. Each is read as the same circuit, or refused at its line."""

import pytest

from support.designs import EXAMPLES, elaborated, refusal, simulated

IDIOMS = EXAMPLES / "idioms"
MODULE = "module top (input clk, rst, input [7:0] a, b, output reg [7:0] q);\n{}\nendmodule\n"
ENTITY = """library ieee; use ieee.std_logic_1164.all; use ieee.numeric_std.all;
entity top is port (clk : in std_logic; a, b : in unsigned(7 downto 0); q : out unsigned(7 downto 0)); end;
architecture rtl of top is begin
{}
end;"""
WHILE = """process (a) variable t : unsigned(7 downto 0); begin t := a;
while t > 3 loop t := t - 3; end loop; q <= t; end process;"""
STREAM = """interface stream #(parameter BITS = 4); logic [BITS-1:0] data; modport sink(input data); endinterface
module top (input clk, stream.sink one, two, output logic [31:0] q);
  always_ff @(posedge clk) q <= {one.data, two.data};
endmodule"""


def outputs(rtlil, pins, steps):
    """The value of `q` after each step, which sets `d` and gives a clock."""
    body = "".join(f'd = {value}; #1 clk = 1; #1 clk = 0; #1 $display("%0d", q); ' for value in steps)
    bench = f"""module bench; reg clk = 0; reg [15:0] d; wire [7:0] q; mb_design dut ({pins}, .q(q));
        initial begin {body} end endmodule"""
    return simulated(rtlil, bench)


@pytest.mark.parametrize(
    ("name", "pins", "line", "last"),
    [
        # Five registers, so the first value has just come out.
        ("static-init", ".clk(clk), .d(d[7:0])", 3, "11"),
        ("mixed-assign", ".clk(clk), .rst(1'b0), .d(d[7:0])", 4, "15"),
        ("modport-import", ".clk(clk), .d(d[7:0])", 3, "15"),
        ("dead-arm-select", ".clk(clk), .a({d[7:0], d[7:0]})", 3, "15"),
    ],
)
def test_an_idiom_is_rewritten_with_a_caveat(name, pins, line, last):
    figures, rtlil = elaborated(IDIOMS, top="m", sources=[f"{name}.sv"])

    assert outputs(rtlil, pins, range(11, 16))[-1] == last
    [caveat] = [caveat for caveat in figures.caveats if caveat.kind == "rewritten_source"]
    assert f"{name}.sv:{line}:" in caveat.message


def test_a_mix_of_assignments_means_what_it_does_in_a_simulator_or_is_reported(tmp_path):
    mendable = "reg [7:0] t;\nalways @(posedge clk) if (rst) t = b; else begin t <= a; q <= t; end"
    unclear = "reg [7:0] t;\nalways @(posedge clk) begin if (rst) t = b; else t <= a; q <= t; end"

    rtlil = elaborated(tmp_path, {"top.v": MODULE.format(mendable)})[1]
    [caveat] = elaborated(tmp_path, {"top.v": MODULE.format(unclear)})[0].caveats

    assert outputs(rtlil, ".clk(clk), .rst(d[8]), .a(d[7:0]), .b(8'd9)", [0x100, 1, 2])[1:] == ["9", "1"]
    assert caveat.message.startswith("At top.v:3, a variable has both")


def test_an_array_of_single_bits():
    rtlil = elaborated(IDIOMS, top="m", sources=["bit-array-crash.sv"])[1]
    bench = """module bench; reg clk = 0, d = 1; wire q; mb_design dut (.clk(clk), .d(d), .s(1'b1), .q(q));
        initial repeat (3) begin #1 clk = 1; #1 clk = 0; d = 0; $display(q); end endmodule"""
    assert simulated(rtlil, bench)[1:] == ["1", "0"]


def test_an_alias_of_resize_keeps_the_sign():
    rtlil = elaborated(IDIOMS, top="t", sources=["alias.vhd"])[1]
    bench = """module bench; wire [3:0] y, z; mb_design dut (.a(8'h80), .y(y), .z(z));
        initial #1 $display("%b %b", y, z); endmodule"""
    assert simulated(rtlil, bench) == ["1000 1000"]


def test_a_latch_in_vhdl_is_a_latch_and_no_loop(tmp_path):
    body = "process (a, b) begin if b = 1 then q <= a; elsif b = 2 then q <= not a; end if; end process;"

    figures, rtlil = elaborated(tmp_path, {"top.vhd": ENTITY.format(body)})

    assert "is a latch" in figures.untimed
    steps = [0x105, 0x207, 0x007, 0x009]
    assert outputs(rtlil, ".clk(clk), .a(d[7:0]), .b(d[15:8])", steps) == ["5", "248", "248", "248"]


def test_a_logger_without_outputs_is_left_out(tmp_path):
    logger = """module logger (input clk, input [7:0] seen); int file; initial file = $fopen("log", "w");
        always_ff $fwrite(file, "%d", seen); endmodule"""
    files = {"top.sv": MODULE.format("logger u (clk, a); always @(posedge clk) q <= a;"), "logger.sv": logger}

    figures, rtlil = elaborated(tmp_path, files)

    assert outputs(rtlil, ".clk(clk), .a(d[7:0])", [3]) == ["3"]
    assert any("a module that has only inputs" in caveat.message for caveat in figures.caveats)


def test_the_parameters_of_an_interface_port_can_be_set(tmp_path):
    figures, rtlil = elaborated(tmp_path, {"top.sv": STREAM}, port_params={"two": {"BITS": "2 * 3"}})

    assert {port.name: port.width for port in figures.top.ports} == {"clk": 1, "one_data": 4, "two_data": 6, "q": 32}
    assert outputs(rtlil, ".clk(clk), .one_data(4'd1), .two_data(d[5:0])", [33]) == ["97"]
    assert [one.message[:30] for one in figures.caveats if one.kind == "default_interface"] == [
        "The interfaces of one have the"
    ]


@pytest.mark.parametrize(
    ("given", "message"),
    [({"on": {"BITS": 1}}, "Did you mean 'one'?"), ({"one": {"WIDTH": 1}}, "is no parameter of stream")],
)
def test_wrong_parameters_of_an_interface_port(tmp_path, given, message):
    assert message in refusal(tmp_path, {"top.sv": STREAM}, port_params=given)


@pytest.mark.parametrize(
    ("name", "body", "line", "way_round"),
    [
        (
            "top.v",
            "reg t; always @(posedge clk, posedge rst) begin if (rst) t <= 0; else t <= a;\nq <= t; end",
            3,
            "`if",
        ),
        ("top.v", "\nalways @(posedge clk or negedge clk) q <= a;", 3, "one clock edge"),
        ("top.vhd", WHILE, 5, "a constant count"),
        ("top.v", "always @(posedge clk) q <= a;\nalways @(posedge clk) q <= b;", 2, "one block only"),
        ("top.sv", "\n\n$static_assert(1); assign q = a;", 4, "`ifndef SYNTHESIS"),
        ("top.vhd", "q <= a when rising_edge(clk) else b when falling_edge(clk);", 3, "one plain edge"),
        ("top.vhd", "q <= unsigned(a * b)(7 downto 0);", 4, "Slice first"),
    ],
)
def test_a_refusal_names_a_line_and_a_way_round(tmp_path, name, body, line, way_round):
    message = refusal(tmp_path, {name: (ENTITY if name.endswith(".vhd") else MODULE).format(body)})

    assert message.startswith(f"{name}:{line}: ") and way_round in message
    assert "/workspace" not in message
