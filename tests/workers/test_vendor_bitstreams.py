"""Bitstreams through Vivado and Quartus."""

import pytest

from montbench.jobs.basics.digests import content_digest
from montbench.jobs.catalogue.boards import boards
from montbench.jobs.catalogue.devices import find_device
from montbench.jobs.designs.design import BoardTest, Design, Git
from montbench.jobs.stages.build import BitstreamOrder
from montbench.jobs.stages.elaborate import ADAPTER
from montbench.workers.exporting.export import vendor_toolchains
from montbench.workers.runtime.workspace import StageError
from montbench.workers.stages.elaborate.adapter import write_adapter
from support.multipliers import MULTIPLIERS, sweep_of

BOARDS = {"vivado": "arty-a7-35", "quartus": "de2-115"}
each_builder = pytest.mark.parametrize("tool", BOARDS)


def built(lab, board, files, **fields):
    device = find_device(boards()[board].device)
    order = BitstreamOrder(
        **{"design": None, "contract": None, "target_mhz": None, "routed_mhz": 150} | fields,
        files={name: content_digest(content) for name, content in files.items()},
        device=device,
        board=boards()[board],
        virtual=False,
    )
    return vendor_toolchains()[device.toolchains[0]].run(lab.new_workspace(files), order)


def core_built(lab, board, **fields):
    job = lab.core("vivado")
    return built(lab, board, job.contents, contract=job.spec.contract(), **fields)


@pytest.mark.parametrize(
    ("tool", "board", "target_mhz", "bitstream"),
    [
        ("vivado", "arty-a7-35", None, "bitstream.bit"),
        ("vivado", "vcu118", 250, "bitstream.bit"),
        ("quartus", "de2-115", 75, "bitstream.rbf"),
    ],
)
def test_a_core_is_built_inside_the_harness(lab, tool, board, target_mhz, bitstream):
    lab.install(tool)

    figures = core_built(lab, board, target_mhz=target_mhz)

    assert figures.clock_mhz == (target_mhz or boards()[board].clock.mhz)
    assert lab.workspace.products == [bitstream]
    assert lab.workspace.read(bitstream) == "bitstream of mb_board"


@each_builder
@pytest.mark.parametrize("fault", [{"slack_ns": -0.1}, {"hold_ns": -0.1}, {"limit_ns": 30}])
def test_a_bitstream_that_misses_timing_is_not_handed_on(lab, tool, fault):
    lab.install(tool, reports=fault)

    with pytest.raises(StageError, match="misses timing"):
        core_built(lab, BOARDS[tool])
    assert lab.workspace.products == []


def test_a_users_multiplier_is_built_from_its_own_sources(lab):
    sweep = sweep_of("wide")
    own = {path.name: path.read_bytes() for path in (MULTIPLIERS / "wide").glob("*.v")}
    job = lab.design("vivado", own, sweep.get("params"), **sweep["design"])
    design, contract, params = job.spec.design, job.spec.contract(), job.spec.params
    files = job.in_folder | {ADAPTER: write_adapter(design.interface, contract, params, job.top).encode()}
    # Without a PLL, the stand-in has every module, and so checks the whole hierarchy.
    lab.install("vivado")

    built(lab, "arty-a7-35", files, design=design, contract=contract, params=params, top=job.top)

    assert lab.workspace.read("bitstream.bit") == "bitstream of mb_board"


@each_builder
def test_a_designs_own_top_gets_its_parameters_pins_and_identity(lab, tool):
    clock = b"create_clock -period 20 [get_ports clk]\n"
    top = b"""module blink #(parameter N = 1) (input clk, output led);
  initial $display("%0d %h", N, `MONTBENCH_IDENTITY);
endmodule"""
    files = {
        "blink.v": top,
        "my pins.xdc": clock,
        "t.sdc": clock,
        "my pins.qsf": b"set_location_assignment PIN_Y2 -to clk",
    }
    pins = "my pins.xdc" if tool == "vivado" else "my pins.qsf"
    test = BoardTest(top="blink", pins=pins, command=("true",), files=("t.sdc",))
    design = Design(name="blink", top="blink", sources=("blink.v",), board_test=test, git=Git(url="file:///listed"))
    stand_in = lab.install(tool)

    figures = built(lab, BOARDS[tool], {f"design/{n}": c for n, c in files.items()}, design=design, params={"N": 7})

    assert stand_in.notes[0]["printed"] == f"7 {figures.identity}\n"
    assert len([call for call in stand_in.notes[0]["constraints"] if call[0] == "create_clock"]) == 1
