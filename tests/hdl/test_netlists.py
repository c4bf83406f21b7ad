"""The cores on the ECP5 virtual board, whose blocks have the settings that nextpnr wrote for the bitstream."""

import json

import pytest

from montbench.hdl.catalogue import algorithms
from montbench.hdl.sources import library
from montbench.jobs.stages.synthesise import NETLIST
from montbench.workers.runtime.workspace import StageError
from montbench.workers.stages.board.bench import Bench
from montbench.workers.stages.board.harness import BOARD_TOP
from montbench.workers.stages.board.virtual.netlist import BOARD_NETLIST
from montbench.workers.toolchains.open.steps import ROUTED
from support.boards import BREAKOUT, built, checked_on
from support.cores import ON_PORT_LIST, needs_of
from support.data import ROOT

ECP5 = "ulx3s-25f"
# The two files in which release 0.1.0 held q with the enable of a multiplier's output register.
OLD_IDDMM = {path.name: path.read_text() for path in (ROOT / "tests/data/iddmm-0.1.0").glob("*.v")}


def small_job(name):
    """In the core's highest version, which has hard multipliers if any has."""
    algorithm = algorithms()[name]
    k = min(algorithm.k, key=lambda k: abs(k - 8))
    return {**needs_of(name), "n_bits": max(32, 4 * k), "k": k, "version": max(algorithm.versions)}


def checked(build, folder):
    result = checked_on(Bench(), build.copied_to(folder), build.order, "virtual-1")
    assert result.cycles == build.order.simulation.cycles
    return result


def failure_of(build, folder):
    with pytest.raises(StageError) as raised:
        checked(build, folder)
    return raised.value.failure


def test_the_iddmm_of_release_0_1_0_fails(tmp_path):
    build = built(tmp_path, ECP5, small_job("iddmm"), replaced=OLD_IDDMM)

    assert "does not write REG_OUTPUT_CE" in build.order.bitstream.note
    assert failure_of(build, tmp_path / "check").kind == "wrong_result"


@pytest.mark.verify
def test_a_live_signal_on_ce3_fails_although_the_netlist_is_right(tmp_path):
    swapped = library()["mb_mul_reg"].replace("CE0", "CE_").replace("CE3", "CE0").replace("CE_", "CE3")
    build = built(tmp_path, ECP5, small_job("swift"), replaced={"mb_mul_reg.v": swapped})

    assert "on CE3" in build.order.bitstream.note
    assert failure_of(build, tmp_path / "configured").kind == "wrong_result"

    build.workspace.write({BOARD_NETLIST: json.dumps(json.loads(build.workspace.read(NETLIST))["modules"][BOARD_TOP])})
    assert checked(build, tmp_path / "as-synthesised").ran == "netlist"


@pytest.mark.parametrize(
    "name",
    [name if name == "iddmm" else pytest.param(name, marks=pytest.mark.verify) for name in ON_PORT_LIST],
)
def test_every_core_passes(name, tmp_path):
    result = checked(built(tmp_path, ECP5, small_job(name)), tmp_path / "check")

    assert (result.ran, "nextpnr" in result.note) == ("netlist", False)


@pytest.mark.verify
def test_swift_passes_where_its_multipliers_share_blocks(tmp_path):
    build = built(tmp_path, ECP5, {"algorithm": "swift", "n_bits": 1024, "params": {"multipliers": 10}})
    (routed,) = json.loads(build.workspace.read(ROUTED))["modules"].values()
    high = routed["netnames"]["$PACKER_VCC_NET"]["bits"]
    blocks = [cell for cell in routed["cells"].values() if cell["type"] == "MULT18X18D"]

    assert "remapped to CE1" in build.workspace.read("nextpnr.log")
    assert [block["connections"]["CE3"] for block in blocks] == [high] * 10
    assert checked(build, tmp_path / "check").ran == "netlist"


@pytest.mark.verify
def test_swift_passes_as_a_bitstream_on_a_part_without_lut_ram_or_multipliers(tmp_path):
    build = built(tmp_path, BREAKOUT, {"algorithm": "swift", "n_bits": 104, "k": 8, "version": 3})

    assert checked(build, tmp_path / "check").ran == "bitstream"
