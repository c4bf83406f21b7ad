"""The built-in cores are proved as docs/proofs.md says, and not once a fault is put into them."""

import pytest

from montbench.hdl.catalogue import algorithms, evidence
from montbench.hdl.evidence import Edit
from montbench.workers.runtime.workspace import StageError
from support.cores import label
from support.proofs import CORES_AT_256_BITS, core_of, proof_of_core

verify = pytest.mark.verify

IDDMM = [("iddmm", 16, version, {"arch": arch}) for arch in (1, 2) for version in (1, 2, 3, 4)]
RETIMED = [
    *(("iddmm", k, 4, {"arch": 3, "stages": stages}) for k, stages in ((18, 2), (24, 5), (36, 6))),
    ("iddmm", 20, 3, {"arch": 3, "stages": 9}),
    *(("csa", k, 1, {"retimed": True}) for k in (1, 2)),
    ("cios", 36, 4, {"tile": 18, "storage": "lut"}),
    *((name, 36, 4, {"tile": 18, "storage": "lut", "ripple": "word"}) for name in ("sos", "fios")),
]
SWIFT = [("swift", 18, version, {}) for version in (3, 4)]


def assert_proved(proof):
    assert (proof.method, proof.reason, proof.constant_time) == ("algebra", None, True)


@pytest.mark.parametrize(
    ("name", "n_bits", "k", "version", "params"),
    [
        ("iddmm", 64, 8, 3, {"arch": 1, "stages": 2}),
        ("swift", 256, 18, 4, {}),
        ("chrp", 61, 6, 4, {"w": 7}),
        ("fios", 48, 16, 4, {}),
        ("csa", 33, 2, 1, {}),
        ("r2mm", 33, 1, 1, {}),
        ("redmonpro", 64, 16, 2, {}),
        ("iddmm", 100, 20, 4, {"arch": 3, "stages": 4, "port": "digit"}),
        *(pytest.param(name, 256, *rest, marks=verify) for name, *rest in RETIMED),
        *(pytest.param(name, bits, *rest, marks=verify) for name, *rest in IDDMM + SWIFT for bits in (256, 1024)),
    ],
    ids=str,
)
def test_it_is_proved(tmp_path, name, n_bits, k, version, params):
    assert_proved(proof_of_core(tmp_path, core_of(name, n_bits, k, version, **params), budget_s=600))


@verify
@pytest.mark.parametrize("name", CORES_AT_256_BITS)
def test_every_core_at_256_bits(tmp_path, name):
    core, is_proved = CORES_AT_256_BITS[name]
    proof = proof_of_core(tmp_path, core, budget_s=300)
    assert (proof.assurance, proof.reason is None) == (("proved", True) if is_proved else ("tested", False))


FAULTS = [
    pytest.param(name, erratum.fault, id=f"{label(name, erratum.fault.caught_at)}-{index}")
    for name in algorithms()
    for index, erratum in enumerate(evidence(name).errata)
    if erratum.fault and erratum.fault.edits and name != "rsa"
]


@verify
@pytest.mark.parametrize(("name", "fault"), FAULTS)
def test_the_errors_of_the_papers_are_not_proved(tmp_path, name, fault):
    try:
        assert proof_of_core(tmp_path, algorithms()[name].core(fault.caught_at), fault.edits).method is None
    except StageError as error:
        assert error.failure.kind == "wrong_result"


@pytest.mark.parametrize(
    "edit",
    [
        # The carry is lost when one sum has one value.
        Edit("mb_iddmm_datapath.v", "c_q <= carry2 ?", "c_q <= carry2 && s != 32'hdeadbeef ?"),
        # A carry that should pass through 24 ones stops there.
        pytest.param(
            Edit(
                "mb_iddmm_datapath.v",
                "sum = {1'b0, s} + {1'b0, t} + {ZERO, c_q};",
                "pair = s + t, sum = {pair[32:24], 24'd0 + pair[23:0] + c_q};",
            ),
            marks=verify,
        ),
    ],
    ids=["one value", "long carry"],
)
def test_operands_are_aimed_at_a_rare_fault_of_a_run_time_modulus(tmp_path, edit):
    with pytest.raises(StageError) as caught:
        proof_of_core(tmp_path, core_of("iddmm", 64, 16, 4), [edit])
    p, x, y, got = (int(caught.value.failure.details[name], 16) for name in ("p", "x", "y", "got"))
    assert max(x, y) < p and (got * 2**64 - x * y) % p


def test_a_wrong_table_in_a_multiplier_of_luts_is_not_taken_for_a_product(tmp_path):
    edit = Edit("mb_mul_lut.v", "64'h9630_6420_3210_0000", "64'h8630_6420_3210_0000")
    proof = proof_of_core(tmp_path, core_of("iddmm", 16, 4, 1), [edit])
    assert (proof.method, proof.reason) == (None, "A multiplier of 2 by 2 bits in LUTs could not be shown to be one.")


def test_a_spent_budget_is_named(tmp_path):
    proof = proof_of_core(tmp_path, core_of("swift", 2048, 18, 4), budget_s=1)
    assert (proof.assurance, proof.reason) == ("tested", "The budget of 1 s ran out; `proof_budget_s` raises it.")
