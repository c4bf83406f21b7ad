"""`toolchain: yosys` leaves an instantiated DSP as it is written, and still packs the ones that it infers."""

import json

import pytest

from montbench.jobs.catalogue.devices import find_device
from montbench.jobs.stages.elaborate import ELABORATED, ELABORATED_TOP
from montbench.jobs.stages.synthesise import NETLIST, SynthesisOrder
from montbench.workers.toolchains.open.estimator import Estimator
from support.open_designs import DIGEST, elaborated

PORTS = "input clk, input [15:0] a, b, c, d, output [47:0] z, output reg [31:0] inferred"
# All 64 bits of these registers fit into the DSP that Yosys infers.
INFERRED = "reg [15:0] c_q, d_q; always @(posedge clk) begin c_q <= c; d_q <= d; inferred <= c_q * d_q; end"


def dsp48e1(a="a", p="z", opmode="7'b0000101", c="48'd0", areg=1):
    """A multiplier that uses its own registers on A, B and P."""
    return f"""
      DSP48E1 #(.AREG({areg}), .ACASCREG({areg}), .ADREG(0), .DREG(0), .BREG(1), .CREG(0), .MREG(0), .PREG(1),
                .USE_MULT("MULTIPLY"), .USE_DPORT("FALSE")) block (
        .CLK(clk), .A({{14'd0, {a}}}), .B({{2'd0, b}}), .C({c}), .D(25'd0), .P({p}), .OPMODE({opmode}), .ALUMODE(4'd0),
        .INMODE(5'd0), .CARRYIN(1'b0), .CARRYINSEL(3'd0), .CEA1(1'b1), .CEA2(1'b1), .CEB2(1'b1), .CEP(1'b1));"""


def dsp48a1(p):
    """A multiplier that uses its own registers on A, B and P."""
    return f"""
      DSP48A1 #(.A0REG(1), .A1REG(1), .B0REG(0), .B1REG(1), .MREG(0), .PREG(1), .CREG(0), .DREG(0)) block (
        .CLK(clk), .A({{2'd0, a}}), .B({{2'd0, b}}), .C(48'd0), .D(18'd0), .P({p}), .OPMODE(8'b00000001),
        .CEA(1'b1), .CEB(1'b1), .CEP(1'b1));"""


REGISTER = "reg [15:0] a_q; always @(posedge clk) a_q <= a;"
ADDER = "wire [47:0] p; assign z = {16'd0, p[31:0] + {a, b}};"
# The Verilog, and its LUTs and flip-flops outside the blocks: one for each bit of the adder or the register.
DESIGNS = {
    "e1_register": (REGISTER + dsp48e1(a="a_q", areg=2), 0, 16),
    "e1_adder": (ADDER + dsp48e1(p="p"), 32, 0),
    "a1_adder": (ADDER + dsp48a1(p="p"), 32, 0),
}


def estimated(folder, body, part):
    """The counts, and the block named `block` before and after synthesis."""
    workspace, top = elaborated(folder, f"module top ({PORTS}); {body} endmodule")
    order = SynthesisOrder(files={ELABORATED: DIGEST}, device=find_device(part), hard_multipliers=True, top=top)
    cells = Estimator().run(workspace, order).cells
    written, mapped = (json.loads(workspace.read(name))["modules"][ELABORATED_TOP] for name in ("ports.json", NETLIST))
    return cells, written["cells"]["block"], mapped["cells"]["block"]


@pytest.mark.verify
@pytest.mark.parametrize(
    ("design", "part"),
    [
        ("e1_register", "xc7a35t"),
        ("e1_register", "xc6vlx240t-ff1156-1"),
        ("e1_adder", "xc7a35t"),
        ("a1_adder", "xc6slx75"),
    ],
)
def test_the_logic_around_a_block_is_counted_and_an_inferred_block_is_packed(design, part, tmp_path):
    body, luts, ffs = DESIGNS[design]

    cells, written, mapped = estimated(tmp_path, body + INFERRED, part)

    assert (cells.luts, cells.ffs, cells.dsps) == (luts, ffs, 2)
    assert (mapped["type"], mapped["parameters"]) == (written["type"], written["parameters"])
    assert mapped["connections"]["OPMODE"] == written["connections"]["OPMODE"]


@pytest.mark.verify
def test_bits_of_p_that_only_the_block_reads_stay_connected(tmp_path):
    block = dsp48e1(p="p", opmode="7'b0110101", c="{32'd0, p[31:16]}")

    _, _, mapped = estimated(tmp_path, f"wire [47:0] p; assign z = p[15:0]; {block} {INFERRED}", "xc7a35t")

    assert mapped["connections"]["C"][:16] == mapped["connections"]["P"][16:32]
