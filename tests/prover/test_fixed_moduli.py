"""Faults that vectors miss, and the right circuits beside them. Each wrong case is checked here on big integers."""

import pytest

from montbench.workers.runtime.workspace import StageError
from support.multipliers import sweep_of
from support.proofs import pipeline, proof_of_design

verify = pytest.mark.verify

# The modulus and the exponent of R.
PRIMES = {
    "dilithium": (8380417, 0),
    "babybear": (15 * 2**27 + 1, 32),
    "barrett50": (2**50 - 27, 0),
    "mersenne61": (2**61 - 1, 0),
    "goldilocks": (2**64 - 2**32 + 1, 0),
}


def proof_of_rare(folder, top, **params):
    return proof_of_design(folder, "rare", pipeline(top, "rare.v", *PRIMES[top], **params), x=0, y=0)


def assert_really_wrong(error, p, r_exponent):
    assert error.failure.kind == "wrong_result"
    x, y, got = (int(error.failure.details[name], 16) for name in ("x", "y", "got"))
    assert max(x, y) < p
    assert got != x * y * pow(2, -r_exponent, p) % p


@pytest.mark.parametrize(
    ("top", "params"),
    [
        pytest.param("dilithium", {}, marks=verify),
        ("babybear", {}),
        pytest.param("barrett50", {}, marks=verify),
        pytest.param("mersenne61", {}, marks=verify),
        pytest.param("goldilocks", {}, marks=verify),
        ("goldilocks", {"TILED": 1}),
    ],
)
def test_the_right_circuit_is_proved(tmp_path, top, params):
    proof = proof_of_rare(tmp_path, top, **params)
    assert (proof.assurance, proof.reason, proof.constant_time) == ("proved", None, True)


@pytest.mark.parametrize(
    ("top", "params"),
    [
        ("dilithium", {"FAULT": 1}),
        *(pytest.param(top, {"FAULT": 1}, marks=verify) for top in ("babybear", "barrett50", "mersenne61")),
        *(
            pytest.param("goldilocks", {"FAULT": fault, "TILED": tiled}, marks=verify)
            for fault in (1, 2, 3)
            for tiled in (0, 1)
        ),
    ],
    ids=str,
)
def test_a_fault_of_one_product_in_four_billion_is_found(tmp_path, top, params):
    with pytest.raises(StageError) as caught:
        proof_of_rare(tmp_path, top, **params)
    assert_really_wrong(caught.value, *PRIMES[top])


def test_every_pair_of_kyber_is_tried(tmp_path):
    proof = proof_of_design(tmp_path, "kyber", sweep_of("kyber") | {"params": {"REGS": 2}}, x=0, y=0)
    assert (proof.assurance, proof.cases) == ("exhaustive", 3329**2)


def test_the_kyber_design_that_passed_its_vectors_is_wrong(tmp_path):
    with pytest.raises(StageError) as caught:
        proof_of_design(tmp_path, "kyber", pipeline("m", "false_pass.v", 3329), x=0, y=0)
    assert_really_wrong(caught.value, 3329, 0)
