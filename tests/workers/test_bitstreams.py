"""Bitstreams by the open flow, and what the vendors' tools are given for theirs."""

import copy
import json
import subprocess

import pytest
import serial

from montbench.hdl.sources import library
from montbench.jobs.catalogue.boards import boards
from montbench.jobs.catalogue.devices import find_device
from montbench.jobs.stages.synthesise import NETLIST
from montbench.workers.runtime.workspace import StageError, Workspace
from montbench.workers.stages.board.bench import Bench
from montbench.workers.stages.board.clocking import line_speed, plan_clock
from montbench.workers.stages.board.harness import BOARD_TOP
from montbench.workers.stages.board.virtual import netlist
from montbench.workers.stages.board.virtual.board import compile_chip, powered
from montbench.workers.stages.board.virtual.ecp5_config import configure
from montbench.workers.stages.simulate.stage import simulate
from montbench.workers.toolchains.open import steps
from montbench.workers.toolchains.open.bitstream import OpenBitstreams
from support import multipliers
from support.boards import BAUD, BREAKOUT, SMALL, bitstream_order, board_order, build_for, built, checked_on
from support.servers import program

OPEN = [name for name, board in boards().items() if "nextpnr" in find_device(board.device).toolchains]
VENDOR = [name for name in boards() if name not in OPEN]


def clock(board, target=None, routed=None):
    kind = boards()[board]
    return plan_clock(kind, find_device(kind.device), target, routed)


@pytest.mark.parametrize("board", [BREAKOUT, "ulx3s", "arty-a7-35", "de2-115", "vcu118"])
@pytest.mark.parametrize("target", [7, 33.3, 100, 181])
def test_the_clock_is_near_the_target_and_never_above_it(board, target):
    kind, plan = boards()[board], clock(board, target)
    setting = plan.setting
    ratio = setting.multiply / setting.divide / setting.output if setting else 1

    assert 0.97 * target <= plan.mhz <= target
    assert plan.mhz == pytest.approx(kind.clock.mhz * ratio / 2**plan.halvings)
    baud, divisor = line_speed(kind, plan.mhz)
    assert (baud <= kind.uart.baud, plan.mhz * 1e6 / divisor) == (True, pytest.approx(baud, rel=0.015))


def test_the_ice40_pll_is_set_as_icepll_sets_it():
    said = subprocess.run(
        [program("icepll"), "-i", "12", "-o", "48"], capture_output=True, text=True, check=True
    ).stdout
    top = build_for(bitstream_order(target_mhz=48)[0], "none").files[f"{BOARD_TOP}.v"]

    settings = [line.split()[:2] for line in said.splitlines() if line.startswith(("DIV", "FILTER"))]
    assert len(settings) == 4
    for name, value in settings:
        assert any(f".{name.rstrip(':')}({width}'d{value})" in top for width in (3, 4, 7))


def test_without_a_target_the_oscillator_is_used_unless_the_core_is_too_slow_for_it():
    assert [clock("arty-a7-35", routed=mhz).mhz for mhz in (200, 100, None)] == [100, 70, 25]
    assert [clock(BREAKOUT, routed=mhz).mhz for mhz in (200, 10, None)] == [12, 6, 12]
    assert clock("ulx3s", routed=80).setting is None


def test_a_clock_that_the_pll_cannot_make_is_refused():
    with pytest.raises(StageError, match="oscillator of 100 MHz, and its PLL cannot make 2 MHz"):
        clock("arty-a7-35", 2)


def test_the_identity_follows_all_that_decides_the_bitstream_and_not_where_it_runs():
    def identity(tools="one", **changes):
        return build_for(bitstream_order(**changes)[0], tools).figures.identity

    others = [identity(tools="two"), identity(target_mhz=20), identity(job=SMALL | {"k": 8}), identity(board="ulx3s")]

    assert identity(virtual=False) == identity()
    assert len({identity(), *others}) == 5


@pytest.mark.parametrize("board", VENDOR)
def test_a_vendors_tool_gets_a_top_that_links_and_constraints_that_are_tcl(board, tmp_path):
    kind, workspace = boards()[board], Workspace(tmp_path)
    order, files = bitstream_order(board, target_mhz=80)
    build = build_for(order, "none")
    workspace.write(files | build.files)
    # Yosys's declarations of the makers' cells are the only check here on the names of ports and parameters.
    cells = ["+/intel/common/altpll_bb.v"] if board == "de2-115" else ["+/xilinx/cells_sim.v", "+/xilinx/cells_xtra.v"]
    read = [
        f"read_verilog -defer -DNO_CLEARBOX {' '.join([*cells, *files, *build.sources])}",
        f"hierarchy -check -top {build.top}",
    ]
    steps.run_yosys(workspace, read)

    script = "proc unknown args {puts $args; lindex $args end}\n" + "".join(map(workspace.read, build.constraints))
    said = subprocess.run([program("tclsh")], input=script, capture_output=True, text=True, check=True)
    places = {"clk_i": kind.clock.pin, "rx_i": kind.uart.rx, "tx_o": kind.uart.tx}
    places |= {"clk_n_i": kind.clock.negative_pin} if kind.clock.negative_pin else {}
    assert said.stderr == ""
    for port, pin in places.items():
        assert any(f"PIN {pin} " in line.replace("_", " ") and line.endswith(port) for line in said.stdout.splitlines())
    assert f"-period {1000 / kind.clock.mhz:.3f} clk_i" in said.stdout


def test_a_bitstream_that_misses_timing_is_not_handed_on(tmp_path):
    order, files = bitstream_order(job=SMALL | {"n_bits": 16}, target_mhz=270)
    (workspace := Workspace(tmp_path)).write(files)

    with pytest.raises(StageError, match=r"misses timing at 270 MHz: it reaches 1\d\d\.\d MHz") as raised:
        OpenBitstreams().run(workspace, order)

    assert raised.value.failure.kind == "tool"
    assert not list(tmp_path.glob("bitstream.*"))


@pytest.mark.verify
@pytest.mark.parametrize(
    ("board", "target"),
    [*((name, None) for name in OPEN), (BREAKOUT, 9), ("icebreaker", 20), ("ulx3s-25f", 55), ("ulx3s-12f", 2)],
)
def test_every_open_board_gets_a_bitstream_whose_circuit_passes(board, target, tmp_path):
    hard = {} if board == BREAKOUT else {"version": 4, "k": 16, "n_bits": 128}
    build = built(tmp_path, board, SMALL | hard, target_mhz=target)
    (bitstream,) = tmp_path.glob("bitstream.*")

    result = checked_on(Bench(), build.copied_to(tmp_path / "check"), build.order, "virtual-1")

    preamble = b"\x7e\xaa\x99\x7e" if bitstream.suffix == ".bin" else b"\xff\xff\xbd\xb3"
    assert preamble in bitstream.read_bytes()[:200]
    assert build.order.bitstream.clock_mhz == pytest.approx(target or boards()[board].clock.mhz, rel=0.03)
    assert (result.ran == "bitstream", result.cycles) == (board == BREAKOUT, build.order.simulation.cycles)
    assert ("does not time paths through the multipliers" in (result.note or "")) == (board == "icebreaker")


@pytest.mark.verify
@pytest.mark.parametrize(("name", "board"), [("wide", BREAKOUT), ("stream", "ulx3s-25f")])
def test_a_users_multiplier_passes_on_a_board_with_the_cycles_of_its_simulation(name, board, tmp_path):
    workspace, simulated = multipliers.elaborated(tmp_path, name, multipliers.sweep_of(name))
    simulation = simulate(workspace, simulated)
    order = bitstream_order(board, files=simulated.files, contract=simulated.contract)[0]
    bitstream = OpenBitstreams().run(workspace, order)

    result = checked_on(Bench(), workspace, board_order(workspace, order, bitstream, simulation, 200), "virtual-1")

    assert (result.vectors > 200, result.cycles) == (True, simulation.cycles)


MEMORIES = """
module memory #(parameter WIDTH = 1, ADDR = 14) (input clk, input [63:0] noise, output [35:0] out);
  (* ram_style = "block", no_rw_check *) reg [WIDTH-1:0] words [0:(1<<ADDR)-1];
  reg [WIDTH-1:0] read;
  integer i;
  initial for (i = 0; i < 64; i = i + 1) words[i] = i * 36'h9e3779b17;
  // Few enough addresses that words are read back, but with every address bit in use.
  wire [ADDR-1:0] from = {3{noise[5:0]}} & {{12{noise[6]}}, 6'h3f}, to = {3{noise[12:7]}} & {{12{noise[13]}}, 6'h3f};
  always @(posedge clk) begin
    if (noise[14] && noise[15] && from != to) words[to] <= noise[63:28];
    if (noise[16]) read <= words[from];
  end
  reg seen = 0;
  always @(posedge clk) seen <= seen || noise[16];
  assign out = seen ? read : 0;
endmodule

module chip (input clk_i, input rx_i, output tx_o);
  reg [63:0] noise = 64'h0123456789abcdef;
  reg [35:0] sum = 0;
  reg on = 0, start = 0;
  wire [35:0] a, b, c, d, e, f;
  wire busy;
  memory #(36, 9) ma (clk_i, noise, a);  memory #(18, 10) mb (clk_i, noise, b);  memory #(9, 11) mc (clk_i, noise, c);
  memory #(4, 12) md (clk_i, noise, d);  memory #(2, 13) me (clk_i, noise, e);  memory #(1, 14) mf (clk_i, noise, f);
  wire signed [35:0] product = $signed(noise[17:0]) * $signed(noise[40:23]);
  wire [63:0] first = noise ^ noise << 13, second = first ^ first >> 7;
  reg [3:0] calm = 0, fallen = 0, cleared = 0, few [0:15];
  integer i;
  initial for (i = 0; i < 16; i = i + 1) few[i] = i;
  always @(negedge clk_i) fallen <= noise[3:0];
  always @(posedge clk_i, posedge fallen[0]) if (fallen[0]) cleared <= 0; else if (on) cleared <= noise[7:4];
  wire [1:0] little;
`ifdef MB_ECP5
  MULT18X18D #(.REG_OUTPUT_CLK("CLK0"), .REG_OUTPUT_CE("CE3"), .REG_OUTPUT_RST("RST3"), .RESETMODE("ASYNC")) block (
    .CLK0(clk_i), .CE3(noise[20]), .RST3(fallen[1]), .A0(noise[21]), .A1(noise[22]), .B0(noise[23]),
    .P0(little[0]), .P1(little[1])
  );
`else
  reg [1:0] held = 0;
  always @(posedge clk_i, posedge fallen[1]) if (fallen[1]) held <= 0;
    else if (noise[20]) held <= noise[22:21] * noise[23];
  assign little = held;
`endif
  always @(posedge clk_i) if (on) few[noise[11:8]] <= fallen;
  always @(posedge clk_i) begin
    calm <= {calm, 1'b1};
    on <= on || (calm[3] && !rx_i);
    start <= on && !busy && !start;
    if (on) noise <= second ^ second << 17;
    if (on) sum <= {sum[34:0], sum[35]} + (a ^ b ^ c ^ d ^ e ^ f ^ product ^ cleared ^ little ^ few[noise[15:12]]);
  end
  mb_harness_uart_tx #(25) out (clk_i, !calm[3], start, sum[7:0], busy, tx_o);
endmodule
"""


@pytest.mark.verify
def test_the_models_of_ecp5_blocks_do_what_the_rtl_does_in_every_shape(tmp_path):
    workspace = Workspace(tmp_path)
    workspace.write({"chip.v": MEMORIES + library()["mb_harness_uart_tx"]})
    order = bitstream_order("ulx3s-25f")[0]
    steps.run_yosys(workspace, [*steps.synthesis_script(["chip.v"], "chip", order.device), f"write_json {NETLIST}"])
    steps.place_and_route(workspace, order.device, ["--textcfg", "config.txt"])
    module = json.loads(workspace.read(NETLIST))["modules"]["chip"]
    (routed,) = json.loads(workspace.read(steps.ROUTED))["modules"].values()
    compile_chip(workspace)

    def heard(circuit):
        workspace.write({"circuit.txt": circuit})
        with powered(workspace, BAUD) as line, serial.Serial(line.port, line.baud, timeout=120) as port:
            port.write(b"\0")
            return port.read(100)

    rtl = heard(netlist.circuit_of(workspace, order, "read_verilog chip.v", netlist.harness_ports(order.board)))
    cells = [cell for cell in module["cells"].values() if cell["type"] == "DP16KD"]
    assert {int(cell["parameters"]["DATA_WIDTH_A"], 2) for cell in cells} == {1, 2, 4, 9, 18, 36}
    assert len(set(rtl)) > 60

    def from_netlist(config=None):
        own = copy.deepcopy(module)
        if config:
            configure(own, routed, config)
        workspace.write({netlist.BOARD_NETLIST: json.dumps(own)})
        return heard(netlist.from_netlist(workspace, order))

    config = workspace.read("config.txt")
    assert from_netlist() == rtl
    assert from_netlist(config) == rtl
    changes = {"REGMODE_B NOREG": "REGMODE_B OUTREG", "CLKMUX INV": "CLKMUX CLK", "RESETMODE ASYNC": "RESETMODE SYNC"}
    for written, other in changes.items():
        assert from_netlist(config.replace(written, other)) != rtl
