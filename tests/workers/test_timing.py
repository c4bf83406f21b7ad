"""Clock edges, duty cycles and crossings on the open flow, held against the figures of the real nextpnr."""

import json
from itertools import pairwise
from pathlib import Path

import pytest

from montbench.jobs.catalogue.devices import find_device
from montbench.jobs.designs.top import Edge, Top
from montbench.jobs.stages.place import PlacementOrder
from montbench.workers.toolchains.open.analysis import Analysis
from montbench.workers.toolchains.open.clocking import Clocking
from montbench.workers.toolchains.open.constraints import read_constraints
from montbench.workers.toolchains.open.families import FAMILIES
from montbench.workers.toolchains.open.reports import breaks_hold
from montbench.workers.toolchains.open.routed import RoutedNetlist
from montbench.workers.toolchains.open.sdf import read_delays
from support.command import montbench
from support.timing import ECP5, HX8K, built, said

CASES = Path(__file__).parents[1] / "data/timing"
verify = pytest.mark.verify
BOTH = pytest.mark.parametrize("device", [HX8K, pytest.param(ECP5, marks=verify)])


def case(path):
    return (CASES / path).read_text()


def reported_ns(design, launch="", capture=""):
    """The delay of the slowest path in nextpnr's report between clock events whose names have these parts."""
    paths = (path for path in design.report["critical_paths"] if "<async>" not in (path["from"], path["to"]))
    wanted = (path["path"] for path in paths if launch in path["from"] and capture in path["to"])
    return max(sum(step["delay"] for step in steps) for steps in wanted)


def path_ns(figures):
    return sum(step.delay_ns for step in figures.critical_path)


# Carry chains, a product, block RAM, LUT RAM, resets and enables.
MIXED = """
module top (input clk, rst, we, input [7:0] a, b, output reg [15:0] p, output reg [7:0] r, output [3:0] l);
  (* no_rw_check, ram_style = "block" *) reg [7:0] big [0:255];
  reg [3:0] few [0:15];
  reg [7:0] w;
  always @(posedge clk) begin
    if (we) begin big[a] <= b; few[a[3:0]] <= b; end
    w <= big[b]; r <= rst ? 0 : w + r; p <= w[3:0] * a;
  end
  assign l = few[r[3:0]];
endmodule"""


@pytest.mark.parametrize(("device", "seeds"), [(ECP5, 1), (HX8K, 1), pytest.param("LFE5U-25F-8BG256", 4, marks=verify)])
def test_our_analysis_finds_the_path_that_nextpnr_reports(device, seeds, tmp_path):
    design, family = built(tmp_path, MIXED, device), FAMILIES[find_device(device).family]
    for seed in range(1, seeds + 1):
        figures = design.placed(seed=seed)
        (routed,) = json.loads(design.workspace.read("routed.json"))["modules"].values()
        delays = read_delays(design.workspace.read("delays.sdf"))

        (path,) = Analysis(delays, RoutedNetlist(routed, design.order.top, family), family).slowest_paths()

        (clock,) = design.report["fmax"].values()
        assert path.delay_ns == pytest.approx(1000 / clock["achieved"], abs=0.001)
        assert sum(step["delay"] for step in path.steps) == pytest.approx(path.delay_ns)
        assert figures.fmax_mhz == round(clock["achieved"], 2)
        assert design.elaboration.caveats + design.synthesis.caveats + figures.caveats == []


def test_an_adder_is_as_fast_on_the_falling_edge_as_on_the_rising_one(tmp_path):
    rise, fall = (built(tmp_path / top, case("falling-edge-halved/adders.v"), top=top) for top in ("rise", "fall"))

    rising, falling = rise.placed(), fall.placed()

    assert falling.fmax_mhz == pytest.approx(rising.fmax_mhz, rel=0.02)
    assert falling.fmax_mhz == pytest.approx(1000 / reported_ns(fall, "negedge", "negedge"), abs=0.1)
    assert (falling.luts, falling.ffs, falling.caveats) == (rising.luts, rising.ffs, [])


@verify
def test_an_ecp5_has_wrapper_registers_on_the_falling_edge_too(tmp_path):
    fall = built(tmp_path, case("falling-edge-halved/adders.v"), ECP5, top="fall")

    figures = fall.placed()

    assert path_ns(figures) == pytest.approx(reported_ns(fall, "negedge", "negedge"), abs=0.01)
    assert figures.ffs == 32


@BOTH
def test_a_port_that_reaches_both_edges_has_a_whole_period_to_each(device, tmp_path):
    verilog = """module top (input clk, input [47:0] a, output reg [3:0] x, output reg [47:0] y);
        always @(posedge clk) x <= a[3:0]; always @(negedge clk) y <= a + {a[0], a[47:1]}; endmodule"""
    design = built(tmp_path, verilog, device)

    figures = design.placed()

    # nextpnr gives the same path half a period.
    assert figures.fmax_mhz == pytest.approx(1000 / reported_ns(design, "posedge", "negedge"), rel=0.02)
    assert "share a port (a)" in said("untimed_paths", design.elaboration)


@pytest.fixture(scope="module")
def half(tmp_path_factory):
    return built(tmp_path_factory.mktemp("half"), case("duty-cycle/half.v"), top="half")


def test_a_path_between_opposite_edges_has_half_a_period(half):
    figures = half.placed()

    (clock,) = half.report["fmax"].values()
    assert figures.fmax_mhz == pytest.approx(clock["achieved"], abs=0.01)
    assert path_ns(figures) == pytest.approx(500 / figures.fmax_mhz, rel=0.01)


def test_a_short_high_phase_is_all_that_such_a_path_has(half):
    figures = half.placed(case("duty-cycle/clock.sdc"))

    adder_ns = reported_ns(half, "posedge", "negedge")
    assert figures.clocks[0].wns_ns == pytest.approx(4 - adder_ns, abs=0.002)
    assert figures.fmax_mhz == pytest.approx(250 / adder_ns, abs=0.02)
    assert (figures.clocks[0].wns_ns, figures.fmax_mhz) == pytest.approx((-2.35, 39), rel=0.1)
    assert "clk misses its period of 16 ns" in said("timing_failed", figures)


def test_a_short_low_phase_shows_the_path_that_nextpnr_does_not_report(half):
    figures = half.placed("create_clock -period 16 -waveform {0 15} [get_ports clk]")

    assert figures.critical_path[0].name.startswith("m[")
    assert figures.clocks[0].wns_ns == pytest.approx(1 - path_ns(figures), abs=0.005)
    assert figures.clocks[0].wns_ns < 0 < 15 - reported_ns(half)


@pytest.fixture(scope="module")
def crossing(tmp_path_factory):
    return built(tmp_path_factory.mktemp("crossing"), case("between-clocks/twoclk.v"), top="twoclk", clock="clk")


def test_a_path_between_declared_clocks_is_held_to_their_closest_edges(crossing):
    figures = crossing.placed("create_clock -period 10 clk\ncreate_clock -period 5 clk2x")

    product_ns = reported_ns(crossing, "port_0", "port_1")
    assert figures.clocks[1].wns_ns == pytest.approx(5 - product_ns, abs=0.002)
    assert figures.other_paths_fail
    assert "from clk to clk2x takes longer than the 5 ns" in said("timing_failed", figures)


def test_a_crossing_that_passes_still_qualifies_a_higher_fmax(crossing):
    figures = crossing.placed("create_clock -period 40 clk\ncreate_clock -period 20 clk2x")

    assert (figures.other_paths_fail, said("timing_failed", figures)) == (False, "")
    assert "fmax leaves out the paths between clk and clk2x" in said("untimed_paths", figures)


def test_clocks_that_are_declared_asynchronous_fail_nothing(crossing):
    sdc = "create_clock -period 10 clk\ncreate_clock -period 5 clk2x\n"

    figures = crossing.placed(sdc + "set_clock_groups -asynchronous -group clk -group clk2x")

    assert not figures.other_paths_fail
    assert all(clock.wns_ns > 0 for clock in figures.clocks)
    assert "as the constraints ask" in said("untimed_paths", figures)
    assert said("ignored_constraint", figures) == ""


def test_a_crossing_that_nothing_declares_is_said_beside_the_other_caveats(crossing):
    figures = crossing.placed("create_clock -period 10 clk\nset_multicycle_path 2 -to [get_cells m*]")

    assert [caveat.kind for caveat in figures.caveats] == ["capped", "untimed_paths", "ignored_constraint"]
    assert "nothing says how the clocks are related" in said("untimed_paths", figures)
    assert "set_multicycle_path" in said("ignored_constraint", figures)
    assert not figures.other_paths_fail


def test_a_target_is_not_met_while_a_crossing_fails(tmp_path):
    run = montbench("run", CASES / "between-clocks/sweep.yaml", "--format", "json", home=tmp_path)

    (job,) = json.loads(run.stdout)
    assert job["metrics"]["fmax_mhz"] > 200
    assert job["target_met"] is False
    assert any("from clk to clk2x takes longer than the 2.5 ns" in caveat["message"] for caveat in job["caveats"])


@pytest.mark.parametrize(
    ("second", "falling", "target_mhz", "expected_ns"),
    [
        ("create_clock -period 10", False, None, 10),
        ("create_clock -period 10", True, None, 5),
        ("create_clock -period 20", False, None, 10),
        ("create_clock -period 15", False, None, 5),
        ("create_clock -period 3.333", False, None, 10 / 3),
        ("create_clock -period 3.333", True, None, 1.6665),
        ("create_clock -period 7.3", False, None, 0.1),
        ("create_clock -period 10 -waveform {2.5 7.5}", False, None, 2.5),
        ("create_clock -period 5", False, 80, 6.25),
        ("create_generated_clock -source [get_ports a] -divide_by 2", False, None, 10),
        ("create_generated_clock -source [get_ports a] -multiply_by 2", False, 80, 6.25),
    ],
)
def test_the_time_from_a_clock_of_10_ns_to_another(second, falling, target_mhz, expected_ns):
    top = Top(module="top", ports=(), clocks=("a", "b"))
    order = PlacementOrder(files={}, device=find_device(HX8K), seed=1, target_mhz=target_mhz, top=top)
    sdc = f"create_clock -period 10 [get_ports a]\n{second} [get_ports b]\n"
    clocking = Clocking(order, read_constraints({"design/clocks.sdc": sdc.encode()}, top))

    assert clocking.spacing_ns(Edge("a"), Edge("b", falling)) == pytest.approx(expected_ns)
    assert clocking.keep_their_ratio("a", "b") == (not target_mhz or "generated" in second)


def test_a_path_within_the_wrapper_sets_no_figure(tmp_path):
    verilog = "module top (input clk, input [199:0] a, output reg y); always @(posedge clk) y <= a[0]; endmodule"
    design = built(tmp_path, verilog, ECP5)

    figures = design.placed()

    reported = design.report["critical_paths"][0]["path"]
    assert all(step["to"]["cell"].startswith("wrapper_") for step in reported)
    assert "y" in (figures.critical_path[0].name, figures.critical_path[-1].name)
    assert path_ns(figures) < reported_ns(design)


def test_wires_alone_have_no_fmax(tmp_path):
    figures = built(tmp_path, "module top (input clk, input [7:0] a, output [7:0] y); assign y = a; endmodule").placed()

    assert (figures.luts, figures.fmax_mhz, figures.caveats) == (0, None, [])
    assert "No path of the design" in figures.fmax_note


def test_the_smallest_ecp5_design_is_capped(tmp_path):
    figures = built(tmp_path, case("ecp5-uncapped/tiny.v"), ECP5, top="tiny").placed()

    assert figures.fmax_mhz == 257
    assert "capped at 257 MHz" in figures.fmax_note
    assert "the clock network" in said("capped", figures)


def with_multiplier(parameters, controls):
    buses = (("A", "a", 8), ("B", "b", 8), ("P", "p", 16))
    pins = ", ".join(f".{pin}{bit}({net}[{bit}])" for pin, net, width in buses for bit in range(width))
    return f"""module top (input clk, fast, s, input [7:0] a, b, output [15:0] p, output reg t, u);
        MULT18X18D #({parameters}) block ({pins}, {controls});
        always @(posedge clk) t <= !t; always @(posedge fast) u <= !u; endmodule"""


def test_a_block_caps_only_its_own_clock(tmp_path):
    verilog = with_multiplier('.REG_OUTPUT_CLK("CLK0")', ".CLK0(clk)")

    figures = built(tmp_path, verilog, ECP5, clock="fast").placed("create_clock -period 4 fast")

    assert figures.fmax_mhz == 257
    assert figures.clocks[1].fmax_mhz <= 176


@verify
@pytest.mark.parametrize(
    ("parameters", "controls", "kind", "words"),
    [
        ("", ".SIGNEDA(s)", "untimed_paths", "SIGNEDA"),
        ('.REG_PIPELINE_CLK("CLK0")', ".CLK0(clk)", "lower_bound", "middle register"),
    ],
)
def test_what_nextpnr_does_not_model_in_a_multiplier_is_said(parameters, controls, kind, words, tmp_path):
    figures = built(tmp_path, with_multiplier(parameters, controls), ECP5, clock="clk").placed()

    assert words in said(kind, figures)


@verify
def test_a_multiplier_that_nextpnr_times_against_the_wrong_clock_leaves_no_fmax(tmp_path):
    figures = built(tmp_path, with_multiplier('.REG_OUTPUT_CLK("CLK1")', ".CLK1(clk)"), ECP5, clock="clk").placed()

    assert figures.fmax_mhz is None
    assert "CLK0" in figures.fmax_note


def buffered(body):
    """`c1` is the clock behind one global buffer, and `c3` behind three."""
    stages = pairwise(("clk", "c1", "c2", "c3"))
    pins = (f".USER_SIGNAL_TO_GLOBAL_BUFFER({a}), .GLOBAL_BUFFER_OUTPUT({b})" for a, b in stages)
    buffers = "".join(f"SB_GB buffer{number} ({both});" for number, both in enumerate(pins))
    return f"module top (input clk, input [31:0] a, output reg [31:0] y); wire c1, c2, c3; {buffers} {body} endmodule"


def test_a_clock_behind_the_designs_own_buffer_has_its_port_paths_timed(tmp_path):
    design = built(tmp_path, buffered("always @(posedge c1) y <= a + {a[0], a[31:1]};"))

    figures = design.placed()

    assert figures.fmax_mhz == pytest.approx(1000 / reported_ns(design, "port_0", "u_core"), rel=0.01)


@pytest.mark.parametrize(("capture", "own"), [("c1", True), pytest.param("c3", False, marks=verify)])
def test_only_the_designs_own_hold_violations_count(capture, own, tmp_path):
    # nextpnr crashes on two such clocks unless one has a path of its own.
    body = f"reg r; always @(posedge c3) r <= r ^ a[0]; always @(posedge {capture}) y <= r;"
    design = built(tmp_path, buffered(body))

    figures = design.placed()

    log = design.workspace.read("nextpnr.log")
    assert "Hold/min time violation" in log
    assert breaks_hold(log) == own
    assert figures.fmax_mhz is None
