"""The silicon's limits on the clock: the catalogue's figures, and which of them a placed design is held to."""

import json

import pytest

from montbench.jobs.catalogue.boards import boards
from montbench.jobs.catalogue.devices import find_device
from montbench.jobs.metrics.floor import atp_floor, floor_limit
from montbench.workers.runtime.tools import open_tool
from montbench.workers.runtime.workspace import Workspace
from montbench.workers.stages.board.clocking import plan_clock
from montbench.workers.toolchains.open.families import FAMILIES
from montbench.workers.toolchains.open.limits import limits_in_use
from support.command import montbench

# From ECP5/timing/speed_*/cells.json in prjtrellis-db, in picoseconds: the delay of a multiplier without registers,
# and the shortest clock pulse of a block RAM in its normal mode and when it reads before it writes.
TRELLIS = {6: (3927, 2359, 3235), 7: (3497, 1967, 2581), 8: (3066, 1842, 2335)}


def limits_of(part):
    return {limit.block: limit.mhz for limit in find_device(part).limits}


def cell(kind, **parameters):
    return {"type": kind, "parameters": parameters}


@pytest.mark.parametrize("part", ["LFE5U-85F-8BG381", "LFE5UM-45F-8BG554I", "LFE5UM5G-25F-8MG285C"])
def test_the_fastest_ecp5_has_the_data_sheets_limits(part):
    device = find_device(part)

    assert limits_of(part) == {
        "clock_tree": 370,
        "multiplier": 225,
        "block_ram": 272,
        "block_ram_read_before_write": 214,
    }
    assert (device.max_mhz, device.dsp_mhz) == (370, 225)
    assert all("FPGA-DS-02012" in limit.source and not limit.estimate for limit in device.limits)


@pytest.mark.parametrize(("grade", "clock_tree"), [(6, 257), (7, 303)])
def test_the_slower_ecp5_grades_follow_from_prjtrellis(grade, clock_tree):
    part, (delay, pulse, slow_pulse) = f"LFE5U-25F-{grade}BG256", TRELLIS[grade]

    assert limits_of(part) == {
        "clock_tree": clock_tree,
        "multiplier": round(225 * TRELLIS[8][0] / delay),
        "block_ram": round(1e6 / (2 * pulse)),
        "block_ram_read_before_write": round(1e6 / (2 * slow_pulse)),
    }
    assert [limit.block for limit in find_device(part).limits if limit.estimate] == ["multiplier"]


@pytest.mark.parametrize(
    ("part", "grade"),
    [
        ("ecp5-12k", 6),
        ("LFE5U-85F-6BG756I", 6),
        ("lfe5u-25f-7tg144c", 7),
        ("LFE5UM-85F-7BG756C", 7),
        ("LFE5U-45F-8CABGA381", 8),
        ("LFE5UM5G-85F-8BG756C", 8),
    ],
)
def test_each_spelling_has_the_limits_of_the_grade_that_nextpnr_is_given(part, grade):
    device = find_device(part)

    assert [limit.grade for limit in device.limits] == [f"ECP5 speed grade {grade}"] * 4
    assert FAMILIES["ecp5"].device_options(device)[-2:] == ["--speed", str(grade)]


@pytest.mark.parametrize(
    "part",
    [
        "iCE40LP384-SG32",
        "iCE40LP1K-SWG16TR",
        *(
            pytest.param(part, marks=pytest.mark.verify)
            for part in ("ecp5-25k", "ecp5-45k", "ecp5-85k", "LFE5UM5G-85F-8BG381C", "ice40-hx8k", "ice40-up5k")
        ),
    ],
)
def test_nextpnr_takes_the_part_and_has_its_capacity(tmp_path, part):
    device, workspace = find_device(part), Workspace(tmp_path)
    family = FAMILIES[device.family]
    workspace.write({"empty.json": json.dumps({"modules": {"top": {"attributes": {"top": "1"}}}})})
    arguments = [*family.device_options(device), "--json", "empty.json", "--report", "report.json", "--pack-only"]

    assert open_tool(f"nextpnr-{device.family}").run(workspace, arguments, "console.log") == 0

    totals = json.loads(workspace.read("report.json"))["utilization"]
    offered = {resource: totals.get(cell, {}).get("available", 0) for cell, resource in family.utilisation.items()}
    assert offered == device.capacity.model_dump(include=set(offered))


def test_the_floor_follows_the_grade_and_says_when_it_is_an_estimate():
    fast, slow = find_device("LFE5U-85F-8BG381"), find_device("ecp5-85k")

    # 465 products of 18 bits, each worth 230 slices for one clock.
    assert atp_floor(fast, 256) == pytest.approx(465 * 230 / 225_000)
    assert (floor_limit(fast).estimate, floor_limit(slow).estimate) == (False, True)
    assert "an estimate: " in floor_limit(slow).sentence and "speed grade 6" in floor_limit(slow).sentence
    assert floor_limit(find_device("ice40-up5k")) is atp_floor(find_device("ice40-up5k"), 256) is None


@pytest.mark.parametrize(
    ("part", "cells", "expected"),
    [
        ("ecp5-25k", [], [257]),
        ("ecp5-25k", [cell("MULT18X18D", REG_OUTPUT_CLK="NONE")], [176, 257]),
        ("ecp5-25k", [cell("MULT18X18D"), cell("MULT18X18D", REG_INPUTB_CLK="CLK1")], [176, 257]),
        ("ecp5-25k", [cell("MULT18X18D", REG_OUTPUT_CLK="CLK0"), cell("DP16KD")], [176, 212, 257]),
        ("ecp5-25k", [cell("DP16KD", WRITEMODE_A="WRITETHROUGH")], [212, 257]),
        ("ecp5-25k", [cell("DP16KD", WRITEMODE_B="READBEFOREWRITE")], [155, 212, 257]),
        ("ice40-hx8k", [cell("ICESTORM_RAM")], [275, 403]),
        ("ice40-lp4k", [cell("ICESTORM_RAM")], [240, 275]),
        ("ice40-up5k", [cell("ICESTORM_RAM"), cell("ICESTORM_SPRAM")], [70, 150, 185]),
        ("ice40-up5k", [cell("ICESTORM_DSP", TOP_8x8_MULT_REG="0")], [50, 185]),
    ],
)
def test_only_the_blocks_and_modes_in_use_limit_the_clock(part, cells, expected):
    assert [limit.mhz for limit in limits_in_use(find_device(part), cells)] == expected


@pytest.mark.parametrize("name", ["ulx3s", "ice40-hx8k-breakout", "icebreaker"])
def test_a_board_is_not_clocked_above_its_clock_network(name):
    board = boards()[name]
    device = find_device(board.device)

    assert 0.9 * device.max_mhz < plan_clock(board, device, target_mhz=500, routed_mhz=None).mhz <= device.max_mhz


@pytest.mark.verify
def test_a_multiplier_without_registers_caps_only_the_clock_that_takes_its_product(tmp_path):
    (tmp_path / "top.v").write_text("""
    module top (input clk, other, input [2:0] a, b, input c, output reg [5:0] p, output reg q);
      reg [2:0] x, y;
      always @(posedge clk) begin x <= a; y <= b; p <= x * y; end
      always @(posedge other) q <= q ^ c;
    endmodule""")
    (tmp_path / "sweep.yaml").write_text(
        "{design: {top: top, sources: [top.v], clock: clk}, device: LFE5UM5G-25F-8BG381C, seeds: 3}"
    )

    (job,) = json.loads(montbench("run", tmp_path / "sweep.yaml", "--format", "json", home=tmp_path / "home").stdout)

    fastest = {}
    for clock in (clock for run in job["runs"] for clock in run["clocks"]):
        fastest[clock["name"]] = max(clock["fmax_mhz"], fastest.get(clock["name"], 0))
    assert (job["metrics"]["dsps"], fastest) == (1, {"clk": 225, "other": 370})
