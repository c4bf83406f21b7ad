"""Users' designs on the open flow, with the real Yosys and nextpnr."""

import json

import pytest

from montbench.hdl.catalogue import algorithms
from montbench.hdl.description import Config
from montbench.hdl.sources import sources
from montbench.jobs.catalogue.devices import find_device
from montbench.jobs.catalogue.toolchains import toolchains
from montbench.jobs.stages.elaborate import ELABORATED
from montbench.jobs.stages.place import PlacementOrder
from montbench.jobs.stages.synthesise import SynthesisOrder
from montbench.workers.runtime.workspace import StageError, Workspace
from montbench.workers.toolchains.open.flow import OpenFlow
from support.open_designs import DIGEST, elaborated
from support.timing import said

BOTH = pytest.mark.parametrize("device", ["ice40-hx8k", pytest.param("ecp5-25k", marks=pytest.mark.verify)])
TWO_CLOCKS = """
module top (input quick, slow, input [3:0] a, input [7:0] b, output reg [3:0] x, output reg [15:0] y, output reg z);
  always @(posedge quick) x <= x + a;
  always @(posedge slow) begin y <= y[7:0] * y[15:8] * b + b; z <= x[0]; end
endmodule"""
DOMAINS = {"a": "quick", "x": "quick", "b": "slow", "y": "slow", "z": "slow"}


def synthesised(workspace, top, device, strategy="default"):
    common = {"device": find_device(device), "top": top, "strategy": strategy}
    OpenFlow().run(workspace, SynthesisOrder(files={ELABORATED: DIGEST}, hard_multipliers=True, **common))
    return PlacementOrder(files={}, seed=1, target_mhz=None, **common)


def measured(folder, verilog, device="ice40-hx8k", **clocking):
    workspace, top = elaborated(folder, verilog, **clocking)
    return OpenFlow().run(workspace, synthesised(workspace, top, device))


@BOTH
def test_more_ports_than_pins_under_any_names_keep_all_their_logic(device, tmp_path):
    verilog = r"""
    module top (input clk, input [149:0] serial_i, \wire , output reg [149:0] u_core,
                output [1:0] wrapper_0, output open);
      always @(posedge clk) begin u_core <= serial_i ^ \wire ; assert (u_core != 5); $display(u_core); end
      assign wrapper_0 = {1'b1, serial_i[0]};
    endmodule"""

    figures = measured(tmp_path, verilog, device)

    assert (figures.luts, figures.ffs) == (150, 150)
    assert figures.fmax_mhz > 100


@BOTH
def test_the_data_enable_and_input_of_a_pad_are_each_timed(device, tmp_path):
    verilog = """
    module top (input clk, input [23:0] a, b, inout [1:0] bus, inout only_read, output floating, output reg [2:0] q);
      assign bus = a < b ? a[1:0] : 2'bz;
      assign floating = a[2] ? b[2] : 1'bz;
      always @(posedge clk) q <= {only_read, bus};
    endmodule"""

    figures = measured(tmp_path, verilog, device)

    assert figures.ffs == 3
    # The comparison drives only the enable, and is the only logic.
    assert figures.luts >= 12
    assert sum(step.kind == "logic" for step in figures.critical_path) > 2


@BOTH
def test_each_clock_is_reported_and_the_first_ranks(device, tmp_path):
    workspace, top = elaborated(tmp_path, TWO_CLOCKS, ("quick", "slow"), DOMAINS)
    order = synthesised(workspace, top, device)
    workspace.write({"design/my clocks.sdc": "create_clock -period 2.5 [get_ports slow]\nset_false_path -to z\n"})
    order = order.model_copy(update={"constraints": ("design/my clocks.sdc",), "target_mhz": 50})

    figures = OpenFlow().run(workspace, order)

    quick, slow = figures.clocks
    assert (quick.name, quick.period_ns, slow.name, slow.period_ns) == ("quick", 20, "slow", 2.5)
    assert figures.fmax_mhz == quick.fmax_mhz > 2 * slow.fmax_mhz
    assert quick.wns_ns > 0 > slow.wns_ns == pytest.approx(2.5 - 1000 / slow.fmax_mhz, abs=0.01)
    assert sorted(round(clock["constraint"]) for clock in report(workspace)["fmax"].values()) == [50, 400]
    assert not any("y[" in step.name for step in figures.critical_path)
    assert "set_false_path" in said("ignored_constraint", figures)
    assert figures.other_paths_fail
    assert not any("my clocks" in command for command in workspace.commands)


def report(workspace):
    return json.loads(workspace.read("report.json"))


UNTIMED = {
    "combinational loop": "wire w = a[0] ? ~w & a[1] : a[2]; always @(posedge clk) q <= w;",
    "latch": "reg w; always @* if (a[0]) w = a[1]; always @(posedge clk) q <= w;",
    "clock of its own (half)": "reg half; always @(posedge clk) half <= ~half; always @(posedge half) q <= ^a;",
    "clock of its own": "wire gated = clk & a[0]; always @(posedge gated) q <= q + a;",
}


@pytest.mark.parametrize(
    ("reason", "device"),
    [
        *zip(UNTIMED, ["ecp5-25k", "ice40-hx8k"] * 2, strict=True),
        *(
            pytest.param(*case, marks=pytest.mark.verify)
            for case in zip(UNTIMED, ["ice40-hx8k", "ecp5-25k"] * 2, strict=True)
        ),
    ],
)
def test_what_nextpnr_cannot_time_has_an_area_and_no_fmax(reason, device, tmp_path):
    verilog = f"module top (input clk, input [2:0] a, output reg [3:0] q); {UNTIMED[reason]} endmodule"

    figures = measured(tmp_path, verilog, device)

    assert figures.luts > 0
    assert (figures.fmax_mhz, figures.clocks[0].fmax_mhz, figures.critical_path) == (None, None, [])
    assert reason in figures.fmax_note


def test_a_design_without_a_clock_is_timed_between_the_wrappers_registers(tmp_path):
    figures = measured(tmp_path, "module top (input [3:0] a, output y); assign y = ^a; endmodule", clocks=())

    assert (figures.luts, figures.ffs) == (1, 0)
    assert 100 < figures.fmax_mhz == figures.clocks[0].fmax_mhz


@pytest.mark.parametrize(("operator", "dsps"), [("*", 1), ("+", 0)])
def test_an_ultraplus_has_an_fmax_only_without_dsps(operator, dsps, tmp_path):
    verilog = f"module top (input clk, input [7:0] a, b, output [15:0] y); assign y = a {operator} b; endmodule"

    figures = measured(tmp_path, verilog, "ice40-up5k")

    assert (figures.dsps, figures.fmax_mhz is None) == (dsps, bool(dsps))
    assert ("does not time paths through the hard multipliers" in (figures.fmax_note or "")) == bool(dsps)


def test_a_register_that_holds_a_product_and_more_keeps_the_rest_on_an_ultraplus(tmp_path):
    verilog = """module top (input clk, input [15:0] a, b, c, output [31:0] y, output [15:0] z);
                   reg [47:0] q; always @(posedge clk) q <= {32'(a) * b, ~c}; assign y = q[47:16] + a, z = q;
                 endmodule"""

    figures = measured(tmp_path, verilog, "ice40-up5k")

    assert (figures.dsps, figures.ffs) == (1, 48)


@BOTH
def test_area_is_given_by_instance_and_the_path_by_the_names_of_the_rtl(device, tmp_path):
    verilog = """
    module mix #(parameter W = 1) (input [W-1:0] a, b, output [W-1:0] y); assign y = a ^ b; endmodule
    (* keep_hierarchy *) module count (input clk, output reg [47:0] total); always @(posedge clk) total <= total + 1;
    endmodule
    module pair (input [8:0] a, b, output [8:0] y);
      mix #(2) low (a[1:0], b[1:0], y[1:0]);
      mix #(7) high (a[8:2], {b[8:3], 1'b0}, y[8:2]);
    endmodule
    module top (input clk, input [8:0] a, b, output [8:0] y, output late);
      wire [47:0] ticks;
      pair both (a, b, y);
      count timer (clk, ticks);
      assign late = ticks[47];
    endmodule"""

    workspace, top = elaborated(tmp_path, verilog)
    common = {"device": find_device(device), "top": top}
    order = SynthesisOrder(files={ELABORATED: DIGEST}, hard_multipliers=True, **common)

    areas = OpenFlow().run(workspace, order.model_copy(update={"area_by_module": True, "modules_only_s": 180})).modules
    assert not workspace.products
    OpenFlow().run(workspace, order)
    figures = OpenFlow().run(workspace, PlacementOrder(files={}, seed=1, target_mhz=None, **common))

    assert (areas["both.low"].luts, areas["both.high"].luts, areas["timer"].ffs) == (2, 7, 48)
    assert figures.critical_path[0].name.startswith("ticks[")
    assert figures.critical_path[-1].name.startswith(("ticks[", "late"))
    assert not any("_LUT4" in step.name or "$" in step.name for step in figures.critical_path)


@pytest.mark.verify
def test_strategies_trade_area_against_speed(tmp_path):
    files = sources(algorithms()["csa"].core(algorithms()["csa"].with_defaults(Config(64, 2, 1))))
    figures = {}
    for strategy in toolchains()["nextpnr"].strategies:
        workspace = Workspace(tmp_path / strategy)
        workspace.write(files)
        common = {"files": dict.fromkeys(files, DIGEST), "device": find_device("ice40-hx8k"), "strategy": strategy}
        OpenFlow().run(workspace, SynthesisOrder(hard_multipliers=False, **common))
        figures[strategy] = OpenFlow().run(workspace, PlacementOrder(seed=1, target_mhz=None, **common))

    assert figures["area"].luts < 0.95 * figures["default"].luts
    assert figures["speed"].fmax_mhz > 1.1 * figures["area"].fmax_mhz


def test_a_design_with_its_own_io_cells_is_told_what_to_do(tmp_path):
    verilog = "module top (input clk, inout pin, output y); SB_IO pad (.PACKAGE_PIN(pin), .D_IN_0(y)); endmodule"

    with pytest.raises(StageError, match=r"I/O cells \(SB_IO\)") as caught:
        measured(tmp_path, verilog)

    assert caught.value.failure.kind == "source"


@pytest.mark.verify
def test_a_mode_that_misses_the_bitstream_is_a_caveat_of_the_placement(tmp_path):
    verilog = """
    module top (input clk, enable, a, b, output p);
      MULT18X18D #(.REG_OUTPUT_CLK("CLK0")) product (.CLK0(clk), .CE0(enable), .A0(a), .B0(b), .P0(p));
    endmodule"""

    figures = measured(tmp_path, verilog, "ecp5-25k")

    (message,) = (caveat.message for caveat in figures.caveats if caveat.kind == "unwritten_mode")
    assert "REG_OUTPUT_CE" in message and "product" in message
