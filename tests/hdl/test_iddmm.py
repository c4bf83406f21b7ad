"""IDDMM against the vectors that its paper prints, and its retimed form on the virtual board."""

import pytest

from montbench.hdl.catalogue import algorithms
from montbench.hdl.description import Config
from montbench.hdl.evidence import grid
from montbench.workers.stages.board.bench import Bench
from montbench.workers.stages.simulate.script import Script
from support.boards import built, checked_on
from support.cores import compiled, label
from support.data import paper_vectors

PUBLISHED = {entry["n_bits"]: entry for entry in paper_vectors()["vectors"] if entry["id"].startswith("morales")}
QUICK = [Config(1024, 8, 4, {"arch": 1}), Config(512, 2, 1, {"arch": 2}), Config(256, 64, 2, {"arch": 2})]
EVERY = grid(list(PUBLISHED), (2, 4, 8, 16, 32, 64), (1, 2, 3, 4), arch=(1, 2))


@pytest.mark.parametrize(
    "config",
    [
        pytest.param(config, id=label("iddmm", config), marks=() if config in QUICK else pytest.mark.verify)
        for config in EVERY
    ],
)
def test_published_vector_matches_bit_for_bit(config, tmp_path):
    vector = PUBLISHED[config.n_bits]
    core = algorithms()["iddmm"].core(config)
    script = Script(core.contract)
    script.product(*(int(vector[name], 16) for name in "pxy"))

    (seen,) = compiled(core, tmp_path).run(script).products

    n = config.n_bits // config.k
    assert seen.result == int(vector["expected"], 16)
    assert seen.cycles == (n * (n + 3) + 1 if config.pipelined else n * (n + 2))


@pytest.mark.verify
@pytest.mark.parametrize(("k", "stages"), [(18, 2), (24, 5), (36, 6)])
def test_architecture_3_holds_its_factors_in_blocks_as_nextpnr_configures_them(k, stages, tmp_path):
    job = {"algorithm": "iddmm", "n_bits": 5 * k, "k": k, "params": {"arch": 3, "stages": stages, "ram": "lut"}}
    build = built(tmp_path, "ulx3s-25f", job)

    result = checked_on(Bench(), build.copied_to(tmp_path / "check"), build.order, "virtual-1")

    assert (result.ran, "nextpnr" in result.note, result.cycles) == ("netlist", False, build.order.simulation.cycles)
