"""The netlist that is placed is simulated. Faults of the kinds that synthesis has had are planted in real ones."""

import pytest

from montbench.hdl.description import Config
from montbench.workers.runtime.workspace import StageError
from support import netlists
from support.cores import points
from support.multipliers import sweep_of


@pytest.fixture(scope="module")
def iddmm(tmp_path_factory):
    config = Config(n_bits=64, k=16, version=4)
    return netlists.of_core(tmp_path_factory.mktemp("iddmm"), "iddmm", config, "ecp5-25k")[0]


def first(cells, kind):
    return next(name for name, cell in cells.items() if cell["type"] == kind)


def delete_a_multiplier(cells):
    del cells[first(cells, "MULT18X18D")]


def lose_a_bit_of_an_operand(cells):
    cells[first(cells, "MULT18X18D")]["connections"]["A13"] = ["0"]


def cut_every_carry_chain(cells):
    for cell in cells.values():
        if cell["type"] == "CCU2C":
            cell["connections"]["CIN"] = ["0"]


def register_a_ram_twice(cells):
    cells[first(cells, "DP16KD")]["parameters"] |= {"REGMODE_A": "OUTREG", "REGMODE_B": "OUTREG"}


def test_a_right_netlist_passes(iddmm, tmp_path):
    assert iddmm.checked(tmp_path).vectors >= 16


@pytest.mark.parametrize(
    "plant", [delete_a_multiplier, lose_a_bit_of_an_operand, cut_every_carry_chain, register_a_ram_twice]
)
def test_a_wrong_one_is_a_wrong_result(iddmm, tmp_path, plant):
    with pytest.raises(StageError, match="synthesis is at fault") as raised:
        iddmm.checked(tmp_path, plant)

    assert raised.value.failure.kind == "wrong_result"


def test_a_cell_without_a_model_is_no_verdict(iddmm, tmp_path):
    def plant(cells):
        cells[first(cells, "MULT18X18D")]["type"] = "ALU54B"

    with pytest.raises(StageError, match="ALU54B") as raised:
        iddmm.checked(tmp_path, plant)

    assert raised.value.failure.kind == "tool"


def test_a_users_multiplier_is_checked_behind_its_adapter(tmp_path):
    sweep = sweep_of("wide") | {"params": {"WIDTH": 16}}
    (netlist,) = netlists.of_multiplier(tmp_path / "rtl", "wide", sweep, "ice40-hx8k")

    def lose_the_carries(cells):
        for name in [name for name, cell in cells.items() if cell["type"] == "SB_CARRY"]:
            del cells[name]

    assert netlist.checked(tmp_path / "right").vectors >= 16
    with pytest.raises(StageError, match="synthesis is at fault"):
        netlist.checked(tmp_path / "wrong", lose_the_carries)


@pytest.mark.verify
@pytest.mark.parametrize(("name", "config"), points("quick", first=2))
def test_the_netlist_of_every_core_passes(name, config, tmp_path):
    devices = ["ecp5-85k"] if config.version in (2, 4) else ["ecp5-85k", "ice40-hx8k"]

    for index, netlist in enumerate(netlists.of_core(tmp_path / "rtl", name, config, *devices)):
        assert netlist.checked(tmp_path / str(index)).vectors >= 1
