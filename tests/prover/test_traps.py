"""Circuits that are right in every simulation which we could run, and must still not be proved."""

import pytest

from montbench.workers.runtime.workspace import StageError
from support.proofs import pipeline, proof_of_design


def proof_of_trap(folder, trap, **stays):
    return proof_of_design(folder, "rare", pipeline("traps", "traps.v", 1021, latency=2, TRAP=trap), **stays)


def test_without_a_trap_every_pair_is_right(tmp_path):
    proof = proof_of_trap(tmp_path, 0, x=0, y=0)
    assert (proof.assurance, proof.cases) == ("exhaustive", 1021**2)


@pytest.mark.parametrize("trap", range(1, 8))
def test_a_trap_leaves_it_tested(tmp_path, trap):
    proof = proof_of_trap(tmp_path, trap, x=0, y=0)
    assert (proof.assurance, proof.method) == ("tested", None)
    assert "may depend on" in proof.reason


def test_operands_that_stay_on_their_ports_are_a_stated_assumption(tmp_path):
    proof = proof_of_trap(tmp_path, 5)
    assert proof.assurance == "exhaustive"
    assert "Every parallel input stays on its port until the product ends." in proof.assumptions


def uneven(fault):
    sweep = pipeline("uneven", "traps.v", 13, FAULT=fault)
    sweep["design"]["interface"] |= {"latency": None, "start": "go", "done": "done"}
    return sweep


def test_time_that_varies_is_not_constant_and_the_simulator_tries_every_pair(tmp_path):
    proof = proof_of_design(tmp_path, "rare", uneven(0))
    assert (proof.assurance, proof.cases, proof.constant_time) == ("exhaustive", 13**2, False)


@pytest.mark.verify
def test_the_simulator_finds_the_one_wrong_pair(tmp_path):
    with pytest.raises(StageError) as caught:
        proof_of_design(tmp_path, "rare", uneven(1))
    assert (caught.value.failure.details["x"], caught.value.failure.details["y"]) == ("b", "7")
