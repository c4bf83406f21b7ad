"""The models of makers' primitives, read with the real Yosys and run in Icarus."""

import copy
import json

import pytest

from montbench.jobs.designs.design import FOLDER, Design
from montbench.workers.runtime.workspace import StageError, Workspace
from montbench.workers.stages.elaborate.models import has_model, model_texts, modelled
from montbench.workers.stages.elaborate.netlist import cleaned
from montbench.workers.stages.elaborate.reading import read_design
from montbench.workers.stages.elaborate.sources import Sources
from support.designs import simulated, write_files

BOTH_READERS = pytest.mark.parametrize("suffix", ["v", "sv"])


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


@BOTH_READERS
def test_an_open_input_takes_its_default(tmp_path, suffix):
    body = """SB_DFFE u_held (.C(clk), .D(d[0]), .Q(q[0]));
        SB_LUT4 #(.LUT_INIT(16'h0002)) u_lut (.I0(d[1]), .I1(), .O(q[1])); assign q[63:2] = 0;"""

    assert outputs(tmp_path, suffix, body, [1, 2, 3]) == [1, 2, 3]


OWN_MODELS = {
    "model.v": """module scale #(parameter BY = 1) (input [7:0] a, output [7:0] y); assign y = a * BY; endmodule""",
    "model.sv": """module scale #(int BY = 1) (input logic [7:0] a, input logic on = 1, output logic [7:0] y);
        assign y = on ? 8'(a * BY) : 0; endmodule""",
    "model.vhd": """library ieee; use ieee.std_logic_1164.all; use ieee.numeric_std.all;
        entity scale is generic (BY : integer := 1); port (a : in unsigned(7 downto 0); y : out unsigned(7 downto 0));
        end; architecture rtl of scale is begin y <= resize(a * BY, 8); end;""",
}


@pytest.mark.parametrize(("suffix", "name"), [("v", "model.vhd"), ("v", "model.sv"), ("sv", "model.v")])
def test_the_users_models_may_be_in_any_language(tmp_path, suffix, name):
    body = """scale #(.BY(3)) u_three (.a(d[7:0]), .y(q[7:0])); scale #(.BY(5)) u_five (.a(d[7:0]), .y(q[15:8]));
        assign q[63:16] = 0;"""

    assert outputs(tmp_path, suffix, body, [7], {name: OWN_MODELS[name]}) == [35 << 8 | 21]


def test_the_users_model_wins_and_may_use_primitives(tmp_path):
    own = {"model.v": "module XORCY (input CI, LI, output O); LUT2 #(.INIT(8)) u (.I0(CI), .I1(LI), .O(O)); endmodule"}
    body = "XORCY u (.CI(d[0]), .LI(d[1]), .O(q[0])); assign q[63:1] = 0;"

    assert outputs(tmp_path, "v", body, [1, 2, 3], own) == [0, 0, 1]


@pytest.mark.parametrize(
    ("suffix", "body", "reason"),
    [
        ("v", "URAM288 u (.CLK(clk), .DOUT_A(q));", "montbench has no model of URAM288"),
        ("sv", 'DSP48E2 #(.USE_SIMD("THREE16")) u (.P(q[47:0]));', "does not cover USE_SIMD = THREE16"),
    ],
)
def test_what_no_model_covers_is_refused_at_its_line(tmp_path, suffix, body, reason):
    message = refusal(tmp_path, suffix, body)

    assert message.startswith(f"top.{suffix}:2: ")
    assert reason in message
    assert "`design.models`" in message


def test_the_library_knows_its_models():
    assert all(map(has_model, ("DSP48E1", "DSP48E2", "CARRY8", "SRLC32E", "CCU2C", "SB_MAC16", "SB_DFFNESR")))
    assert not any(map(has_model, ("URAM288", "EHXPLLL", "SB_PLL40_CORE", "mb_dsp_register")))
    assert any("module DSP48E2" in text for text in model_texts())
