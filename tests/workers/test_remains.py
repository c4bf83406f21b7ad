"""Designs that synthesis empties, and those with blocks that have no weight or that expect a pin."""

from pathlib import Path

import pytest

from montbench.workers.runtime.workspace import StageError
from montbench.workers.toolchains.open.estimator import Estimator
from support.command import montbench
from support.designs import elaborated
from support.timing import ECP5, UP5K, built, said

CASES = Path(__file__).parents[1] / "data/timing"
verify = pytest.mark.verify


def test_a_design_of_which_nothing_is_left_fails_its_check(tmp_path):
    run = montbench("check", CASES / "optimised-to-nothing/sweep.yaml", "--allow-new", home=tmp_path, status=1)

    assert "Nothing drives enable" in " ".join(run.stdout.split())


@pytest.mark.parametrize("device", ["ep4ce115", *(pytest.param(name, marks=verify) for name in ("xc7a35t", ECP5))])
def test_nor_does_it_get_an_estimate(device, tmp_path):
    verilog = (CASES / "optimised-to-nothing/nothing.v").read_text()

    with pytest.raises(StageError, match=r"every output \(s\) is constant. Nothing drives enable") as caught:
        built(tmp_path, verilog, device, Estimator(), top="nothing")

    assert caught.value.failure.kind == "source"


def product(body):
    return f"""module top (input clk, spare, go, input [3:0] a, b, output reg [7:0] p = 0, output reg done, output off);
        assign off = 0; always @(posedge clk) done <= go; {body} endmodule"""


def test_a_product_that_is_never_enabled_is_said_to_be_gone(tmp_path):
    design = built(tmp_path, product("reg on = 0; always @(posedge clk) begin on <= on & go; if (on) p <= a * b; end"))

    assert "outputs constant (p)" in said("optimised_away", design.synthesis)
    assert "inputs (a, b)" in said("optimised_away", design.synthesis)


def test_so_is_one_that_reaches_no_output(tmp_path):
    design = built(tmp_path, product("reg [7:0] lost; always @(posedge clk) begin lost <= a * b; p <= a; end"))

    (caveat,) = design.synthesis.caveats
    assert "inputs (b)" in caveat.message


def test_a_spare_input_and_an_output_that_is_tied_off_are_no_loss(tmp_path):
    design = built(tmp_path, product("always @(posedge clk) p <= a * b;"))

    assert design.elaboration.caveats + design.synthesis.caveats == []


@pytest.mark.parametrize(
    ("name", "kind"), [("top.v", "wire"), ("top.v", "reg"), ("top.sv", "wire"), ("top.sv", "logic")]
)
def test_an_undriven_select_is_named_although_every_port_keeps_its_logic(name, kind, tmp_path):
    verilog = product(f"{kind} mode; always @(posedge clk) p <= mode ? a * b : a + b;")

    assert "Nothing drives mode," in said("optimised_away", elaborated(tmp_path, {name: verilog})[0])


def test_a_value_that_does_not_matter_is_not_an_undriven_one(tmp_path):
    verilog = product("logic unused; always_ff @(posedge clk) case (a) 0: p <= b; default: p <= 'x; endcase")

    assert elaborated(tmp_path, {"top.sv": verilog})[0].caveats == []


def test_a_makers_latch_is_a_latch(tmp_path):
    verilog = "module top (input a, b, output q); LDCE l (.D(a), .G(b), .GE(1'b1), .CLR(1'b0), .Q(q)); endmodule"

    assert "q is a latch" in elaborated(tmp_path, {"top.v": verilog}, for_vendor=True)[0].untimed


def test_a_pll_on_a_pin_leaves_an_area_and_no_fmax(tmp_path):
    design = built(tmp_path, (CASES / "ice40-pll/blink.v").read_text(), UP5K, top="blink")

    figures = design.placed()

    assert (figures.ffs, figures.fmax_mhz, figures.unweighted) == (8, None, {})
    assert "PLL" in figures.fmax_note
    assert "The clock of n is fast" in design.elaboration.untimed


SETTINGS = '.FEEDBACK_PATH("SIMPLE"), .DIVR(0), .DIVF(63), .DIVQ(4), .FILTER_RANGE(1)'
MADE_CLOCKS = [
    (ECP5, 'EHXPLLL #(.CLKFB_DIV(4), .FEEDBK_PATH("CLKOP")) source (.CLKI(clk), .CLKFB(made), .CLKOP(made));'),
    (ECP5, "OSCG source (.OSC(made));"),
    (ECP5, "DCCA source (.CLKI(clk), .CE(n[0]), .CLKO(made));"),
    (UP5K, "SB_HFOSC source (.CLKHFPU(1'b1), .CLKHFEN(1'b1), .CLKHF(made));"),
    (UP5K, f"SB_PLL40_CORE #({SETTINGS}) source (.REFERENCECLK(clk), .PLLOUTGLOBAL(made), .RESETB(1'b1));"),
    (UP5K, f"SB_PLL40_2_PAD #({SETTINGS}) source (.PACKAGEPIN(clk), .PLLOUTGLOBALB(made), .RESETB(1'b1));"),
]


@verify
@pytest.mark.parametrize(("device", "source"), MADE_CLOCKS, ids=[source.split()[0] for _, source in MADE_CLOCKS])
def test_so_does_every_other_source_of_a_clock(device, source, tmp_path):
    verilog = (
        f"module top (input clk, output reg [7:0] n); wire made; {source} always @(posedge made) n <= n + 1; endmodule"
    )

    figures = built(tmp_path, verilog, device).placed()

    assert (figures.ffs, figures.fmax_mhz) == (8, None)
    assert "does not time paths" in figures.fmax_note


@pytest.mark.parametrize(
    ("device", "cell"),
    [
        (ECP5, "ODDRX1F pad (.SCLK(clk), .D0(a), .D1(b), .Q(q));"),
        pytest.param(ECP5, "OBZ pad (.I(a), .T(b), .O(q));", marks=verify),
        pytest.param(UP5K, "SB_RGBA_DRV pad (.CURREN(a), .RGB0PWM(b), .RGB0(q));", marks=verify),
    ],
)
def test_cells_that_only_work_on_a_pin_are_refused_as_the_sources_fault(device, cell, tmp_path):
    with pytest.raises(StageError, match="I/O cells") as caught:
        built(tmp_path, f"module top (input clk, a, b, output q); {cell} endmodule", device)

    assert caught.value.failure.kind == "source"


@verify
def test_a_flip_flop_for_a_pin_is_measured_in_the_fabric(tmp_path):
    cell = "OFS1P3DX last (.SCLK(clk), .CD(1'b0), .SP(1'b1), .D(a ^ b), .Q(q));"

    figures = built(tmp_path, f"module top (input clk, a, b, output q); {cell} endmodule", ECP5).placed()

    assert (figures.luts, figures.ffs) == (1, 1)


def test_a_single_port_ram_has_no_weight(tmp_path):
    verilog = """module top (input clk, we, input [13:0] a, input [15:0] d, output [15:0] q);
        SB_SPRAM256KA words (.ADDRESS(a), .DATAIN(d), .MASKWREN(4'hf), .WREN(we), .CHIPSELECT(1'b1), .CLOCK(clk),
                             .STANDBY(1'b0), .SLEEP(1'b0), .POWEROFF(1'b1), .DATAOUT(q)); endmodule"""
    design = built(tmp_path, verilog, UP5K)

    assert design.placed().unweighted == design.synthesis.unweighted == {"SB_SPRAM256KA": 1}


ULTRA_RAM = """module top (input clk, we, input [11:0] a, input [63:0] d, output reg [63:0] q);
    (* ram_style = "ultra" *) reg [63:0] words [0:4095];
    always @(posedge clk) if (we) words[a] <= d; else q <= words[a]; endmodule"""
ALU = "module top (input a, b, output r); ALU54B sum (.A0(a), .B0(b), .R0(r)); endmodule"


@pytest.mark.parametrize(
    ("device", "verilog", "block"),
    [(ECP5, ALU, "ALU54B"), pytest.param("xcvu9p", ULTRA_RAM, "URAM288", marks=verify)],
    ids=["ALU54B", "URAM288"],
)
def test_an_estimate_names_the_blocks_that_it_does_not_count(device, verilog, block, tmp_path):
    assert built(tmp_path, verilog, device, Estimator()).synthesis.unweighted == {block: 1}
