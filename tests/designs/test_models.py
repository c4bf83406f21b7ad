"""The models of makers' primitives, read with the real Yosys and run in Icarus."""

import copy
import json
import subprocess
from pathlib import Path

import pytest

from montbench.jobs.designs.design import FOLDER, Design
from montbench.workers.runtime.workspace import StageError, Workspace
from montbench.workers.stages.elaborate import models
from montbench.workers.stages.elaborate.models import has_model, model_texts, modelled
from montbench.workers.stages.elaborate.netlist import cleaned
from montbench.workers.stages.elaborate.reading import read_design
from montbench.workers.stages.elaborate.sources import Sources
from support.designs import simulated, write_files

SLOW = pytest.mark.verify
BOTH_READERS = pytest.mark.parametrize("suffix", ["v", pytest.param("sv", marks=SLOW)])
SLANG_FIRST = pytest.mark.parametrize("suffix", ["sv", pytest.param("v", marks=SLOW)])


def with_models(folder, files, own=None):
    """The RTLIL of the design `top` with its models. `own` are the files of the user's models."""
    own = own or {}
    write_files(folder / FOLDER, files | own)
    design = Design(name="top", top="top", sources=tuple(files), files=dict.fromkeys(files, "0" * 64))
    netlist = read_design(Sources(Workspace(folder), design), {}, for_vendor=bool(own))
    before = copy.deepcopy(netlist)
    sources = Sources(Workspace(folder), design.but(files=dict.fromkeys(files | own, "0" * 64)))

    linked = modelled(sources, netlist, list(own))

    assert netlist == before
    assert not list(linked.boxes())
    sources.workspace.write({"clean.json": json.dumps({"modules": cleaned(linked)})})
    done, log = sources.yosys(
        ["read_json clean.json", "hierarchy -top mb_design", "opt_clean", "write_rtlil design.il"]
    )
    assert done, log
    return sources.workspace.read("design.il")


def outputs(folder, suffix, body, inputs, own=None):
    """The output `q` after each clock edge, with one of `inputs` on `d` at each."""
    top = f"module top (input clk, input [63:0] d, output [63:0] q);\n{body}\nendmodule\n"
    steps = "".join(f'd = 64\'h{value:x}; #1 clk = 1; #1 $display("%h", q); clk = 0; ' for value in inputs)
    bench = f"""module bench; reg clk = 0; reg [63:0] d = 0; wire [63:0] q;
        mb_design dut (.clk(clk), .d(d), .q(q)); initial begin #1 {steps} end endmodule"""
    lines = simulated(with_models(folder, {f"top.{suffix}": top}, own), bench)
    return [None if "x" in line.lower() else int(line, 16) for line in lines]


def refusal(folder, suffix, body, own=None):
    with pytest.raises(StageError) as caught:
        outputs(folder, suffix, body, [], own)
    assert caught.value.failure.kind == "source"
    return caught.value.failure.message


@BOTH_READERS
def test_two_cascaded_dsp48e2_make_a_wider_product(tmp_path, suffix):
    bypassed = ", ".join(f".{name}REG(0)" for name in ("A", "B", "ACASC", "BCASC", "M", "OPMODE"))
    body = f"""wire [47:0] low, high, cascade;
        DSP48E2 #({bypassed}, .PREG(0)) u_low (
            .A(d[23:0]), .B({{1'b0, d[40:24]}}), .OPMODE(9'h005), .P(low), .PCOUT(cascade), .D());
        DSP48E2 #({bypassed}, .USE_MULT("MULTIPLY")) u_high (
            .CLK(clk), .CEP(1'b1), .A(d[23:0]), .B({{1'b0, d[57:41]}}), .OPMODE(9'h055), .PCIN(cascade), .P(high));
        assign q = {{high[46:0], low[16:0]}};"""
    pairs = [(0xFFFFFF, 2**34 - 1), (0x123456, 0x2_89AB_CDEF)]

    assert outputs(tmp_path, suffix, body, [b << 24 | a for a, b in pairs]) == [a * b for a, b in pairs]


@SLANG_FIRST
def test_an_open_input_takes_its_default(tmp_path, suffix):
    body = """SB_DFFE u_held (.C(clk), .D(d[0]), .Q(q[0]));
        SB_LUT4 #(.LUT_INIT(16'h0002)) u_lut (.I0(d[1]), .I1(), .O(q[1])); assign q[63:2] = 0;"""

    assert outputs(tmp_path, suffix, body, [1, 2, 3]) == [1, 2, 3]


@SLOW
def test_a_dsp48e1_wraps_its_pre_adder_at_25_bits_and_accumulates(tmp_path):
    bypassed = ", ".join(f".{name}REG(0)" for name in ("A", "B", "ACASC", "BCASC", "D", "AD", "M", "OPMODE", "INMODE"))
    body = f"""DSP48E1 #({bypassed}, .USE_DPORT("TRUE")) u (.CLK(clk), .CEP(1'b1), .A(30'd1), .B(18'd3), .D(d[24:0]),
        .INMODE(5'b00100), .OPMODE(7'h25), .P(q[47:0])); assign q[63:48] = 0;"""

    assert outputs(tmp_path, "v", body, [9, 2**24 - 1]) == [30, (30 - 3 * 2**24) % 2**48]


@SLOW
def test_luts_a_carry_chain_and_a_shift_register_add_and_delay(tmp_path):
    body = """wire [3:0] differ, sum, carry; wire slow;
        BUFGCE u_clock (.I(clk), .CE(1'b1), .O(slow));
        for (genvar i = 0; i < 4; i++) begin
            LUT2 #(.INIT(4'h6)) u_lut (.I0(d[i]), .I1(d[4+i]), .O(differ[i]));
            FDRE u_sum (.C(slow), .CE(1'b1), .D(sum[i]), .Q(q[i]));
        end
        CARRY4 u_add (.S(differ), .DI(d[3:0]), .O(sum), .CO(carry));
        SRLC32E u_delay (.CLK(slow), .CE(1'b1), .A(5'd1), .D(carry[3]), .Q(q[4])); assign q[63:5] = 0;"""

    assert outputs(tmp_path, "sv", body, [0x9A, 0x34, 0x11]) == [3, 16 + 7, 2]


@SLANG_FIRST
def test_a_xilinx_ram_has_its_contents_byte_enables_and_two_widths(tmp_path, suffix):
    body = """RAMB18E1 #(.WRITE_WIDTH_A(18), .READ_WIDTH_B(9), .INIT_01(256'h3231), .INITP_00(256'h1_0000_0000)) u (
        .CLKARDCLK(clk), .ENARDEN(1'b1), .ADDRARDADDR(14'h100), .WEA(d[17:16]), .DIADI(16'hbeef),
        .CLKBWRCLK(clk), .ENBWREN(1'b1), .ADDRBWRADDR(d[13:0]), .DOBDO(data), .DOPBDOP(parity));
        assign q = {parity[0], data[7:0]};"""
    inputs = [0x100, 0x108, 2 << 16 | 0x100, 0x108, 1 << 16 | 0x100]

    found = outputs(tmp_path, suffix, "wire [15:0] data; wire [1:0] parity;" + body, inputs)

    # The last read collides with a write.
    assert found == [0x131, 0x32, 0x131, 0xBE, None]


def pins(name, signal, count, pin=0, bit=0):
    return "".join(f".{name}{pin + index}({signal}[{bit + index}]), " for index in range(count))


@BOTH_READERS
def test_an_ecp5_multiplier_takes_its_factor_from_a_rom(tmp_path, suffix):
    body = f"""wire [17:0] word;
        DP16KD #(.INITVAL_00("0x2000100007"), .CSDECODE_A("0b000")) u_rom (
            {pins("ADA", "d", 1, pin=4, bit=8)} {pins("DOA", "word", 18)} .CLKA(clk), .CEA(1'b1), .CSA0(1'b0));
        MULT18X18D #(.REG_OUTPUT_CLK("CLK0")) u_product (
            {pins("A", "word", 18)} {pins("B", "d", 8)} {pins("P", "q", 32)} .CLK0(clk), .CE0(1'b1), .SROA0());
        assign q[63:32] = 0;"""

    assert outputs(tmp_path, suffix, body, [0, 0x103, 0xFF]) == [0, 7 * 3, 0x20001 * 0xFF]


@SLOW
def test_a_pdpw16kd_returns_a_word_with_its_halves_swapped(tmp_path):
    body = f"""wire [3:0] ones = 15; assign q[63:36] = 0;
        PDPW16KD u ({pins("DI", "d", 36)} {pins("DO", "q", 36)} {pins("BE", "ones", 4)}
            .ADW1(1'b1), .ADR6(1'b1), .CLKW(clk), .CEW(d[36]), .CLKR(clk), .CER(!d[36]));"""

    assert outputs(tmp_path, "v", body, [1 << 36 | 5 << 18 | 9, 0]) == [0, 9 << 18 | 5]


@SLOW
def test_a_design_in_vhdl_gets_its_models(tmp_path):
    top = """library ieee; use ieee.std_logic_1164.all;
        entity top is port (a, b : in std_logic; y : out std_logic); end;
        architecture rtl of top is
          component LUT2 generic (INIT : bit_vector(3 downto 0)); port (I0, I1 : in std_logic; O : out std_logic);
          end component;
        begin u : LUT2 generic map (INIT => x"2") port map (I0 => a, I1 => b, O => y); end;"""
    bench = """module bench; wire y, n; mb_design yes (.a(1'b1), .b(1'b0), .y(y)), no (.a(1'b0), .b(1'b1), .y(n));
        initial #1 $display("%b%b", y, n); endmodule"""

    assert simulated(with_models(tmp_path, {"top.vhd": top}), bench) == ["10"]


OWN_MODELS = {
    "model.v": """module scale #(parameter BY = 1) (input [7:0] a, output [7:0] y); assign y = a * BY; endmodule""",
    "model.sv": """module scale #(int BY = 1) (input logic [7:0] a, input logic on = 1, output logic [7:0] y);
        assign y = on ? 8'(a * BY) : 0; endmodule""",
    "model.vhd": """library ieee; use ieee.std_logic_1164.all; use ieee.numeric_std.all;
        entity scale is generic (BY : integer := 1); port (a : in unsigned(7 downto 0); y : out unsigned(7 downto 0));
        end; architecture rtl of scale is begin y <= resize(a * BY, 8); end;""",
}


@pytest.mark.parametrize(
    ("suffix", "name"),
    [("v", "model.sv"), pytest.param("v", "model.vhd", marks=SLOW), pytest.param("sv", "model.v", marks=SLOW)],
)
def test_the_users_models_may_be_in_any_language(tmp_path, suffix, name):
    body = """scale #(.BY(3)) u_three (.a(d[7:0]), .y(q[7:0])); scale #(.BY(5)) u_five (.a(d[7:0]), .y(q[15:8]));
        assign q[63:16] = 0;"""

    assert outputs(tmp_path, suffix, body, [7], {name: OWN_MODELS[name]}) == [35 << 8 | 21]


@SLOW
def test_the_users_model_wins_and_may_use_primitives(tmp_path):
    own = {"model.v": "module XORCY (input CI, LI, output O); LUT2 #(.INIT(8)) u (.I0(CI), .I1(LI), .O(O)); endmodule"}
    body = "XORCY u (.CI(d[0]), .LI(d[1]), .O(q[0])); assign q[63:1] = 0;"

    assert outputs(tmp_path, "v", body, [1, 2, 3], own) == [0, 0, 1]


@pytest.mark.parametrize(
    ("suffix", "body", "reason"),
    [
        ("v", "URAM288 u (.CLK(clk), .DOUT_A(q));", "montbench has no model of URAM288"),
        ("sv", 'DSP48E2 #(.USE_SIMD("THREE16")) u (.P(q[47:0]));', "does not cover USE_SIMD = THREE16"),
        *(
            pytest.param("v", body, reason, marks=SLOW)
            for body, reason in [
                ('RAMB36E1 #(.EN_ECC_READ("TRUE")) u (.DOADO(q[31:0]));', "EN_ECC_READ = TRUE"),
                ("RAMB18E2 u (.SLEEP(d[0]), .DOUTADOUT(q[15:0]));", "the port SLEEP"),
                ("MULT18X18D u (.A0(d[0]), .SROA0(q[0]));", "the port SROA0"),
                ('MULT18X18D #(.MULT_BYPASS("ENABLED")) u (.P0(q[0]));', "MULT_BYPASS = ENABLED"),
                ("BUFGCE u (.I(clk), .CE(d[0]), .O(q[0]));", "a CE that is not tied to 1"),
                ('SB_RAM40_4K #(.INIT_FILE("rom")) u (.RDATA(q[15:0]));', "INIT_FILE = rom"),
            ]
        ),
    ],
)
def test_what_no_model_covers_is_refused_at_its_line(tmp_path, suffix, body, reason):
    message = refusal(tmp_path, suffix, body)

    assert message.startswith(f"top.{suffix}:2: ")
    assert reason in message
    assert "`design.models`" in message


@SLOW
@pytest.mark.parametrize(
    ("instance", "reason"),
    [
        ("scale #(.TIMES(3)) u (.a(d[7:0]), .y(q[7:0]));", "your model of scale has no parameter TIMES"),
        ("scale #(.BY(-3)) u (.a(d[7:0]), .y(q[7:0]));", "BY may be negative"),
        ("scale u (.a(d[3:0]), .y(q[7:0]));", "the port a of scale has 8 bits, and is given 4"),
        ("scale u (.b(d[7:0]), .y(q[7:0]));", "the model of scale has no port b"),
    ],
)
def test_an_instance_that_the_users_model_does_not_fit_is_refused(tmp_path, instance, reason):
    message = refusal(tmp_path, "v", instance, {"model.v": OWN_MODELS["model.v"]})

    assert message.startswith("top.v:2: ")
    assert reason in message


@pytest.mark.parametrize("top", ["DSP48E1", "DSP48E2", "mb_block_ram"])
def test_our_verilog_passes_lint(tmp_path, top):
    folder = Path(models.__file__).parent
    # The body of this module is a cell of Yosys's, which Verilator does not know.
    header = (folder / "mb_memory.v").read_text().partition("\n);")[0]
    waivers = "".join(f"/* verilator lint_off {name} */\n" for name in ("UNUSED", "UNDRIVEN"))
    (tmp_path / "mb_memory.v").write_text(f"{waivers}{header}); endmodule\n")
    command = ["verilator", "--lint-only", "-Wall", "-y", tmp_path, "-y", folder, folder / f"{top}.v"]

    run = subprocess.run(command, capture_output=True, text=True, check=False)

    assert (run.returncode, run.stderr) == (0, "")


def test_the_library_knows_its_models():
    assert all(
        map(has_model, ("DSP48E1", "DSP48E2", "CARRY8", "SRLC32E", "RAMB36E2", "DP16KD", "SB_MAC16", "SB_DFFNESR"))
    )
    assert not any(map(has_model, ("URAM288", "EHXPLLL", "SB_PLL40_CORE", "mb_dsp_register")))
    assert any("module DSP48E2" in text for text in model_texts())
