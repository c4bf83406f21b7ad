"""The simulation stage must catch faults of the protocol and of state, and not only of arithmetic."""

from dataclasses import replace

import pytest

from montbench.hdl.catalogue import algorithms
from montbench.hdl.description import Config
from montbench.hdl.evidence import Edit
from montbench.hdl.operations.product import PRODUCT
from montbench.hdl.ports import Feedback
from montbench.jobs.catalogue.moduli import NAMED_MODULI
from montbench.jobs.spec.effort import FEWEST_VECTORS, MOST_VECTORS
from montbench.workers.runtime.workspace import StageError
from montbench.workers.stages.simulate.sample import sample_script
from montbench.workers.stages.simulate.script import Script
from montbench.workers.stages.simulate.trace import read_trace
from montbench.workers.stages.simulate.vectors import verification_script
from support.cores import compiled

CORE = algorithms()["iddmm"].core(Config(64, 16, 2))

FAULTS = {
    "ignores stalls": Edit("mb_digit_unloader.v", "(!word_ends || out_ready_i)", "1'b1"),
    "never done": Edit("mb_iddmm_control.v", "done_o        <= finish;", "done_o        <= 1'b0;"),
    "reset misses a counter": Edit(
        "mb_iddmm_control.v", ".clear_i(rst_i), .step_i(issue_o)", ".clear_i(1'b0), .step_i(issue_o)"
    ),
    "feeds back the wrong operand": Edit("mb_iddmm.v", "feed && feedback_q[1]", "feed && feedback_q[0]"),
    "samples feedback late": Edit("mb_iddmm.v", "if (start)                               feedback_q", "feedback_q"),
    "takes writes while busy": Edit("mb_iddmm.v", ".enable_i(loading)", ".enable_i(1'b1)"),
    "trusts the RAM to start at zero": Edit("mb_iddmm.v", "a_zero = first_pass ||", "a_zero = "),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_fault_is_caught(fault, tmp_path):
    simulator = compiled(CORE, tmp_path, [FAULTS[fault]])

    with pytest.raises(StageError) as caught:
        simulator.verify(verification_script(CORE.contract, MOST_VECTORS), waveform=False)

    assert caught.value.failure.kind == "wrong_result"


OVERLAP_FAULTS = {
    "has no room for a result": (" && !owed_d[1]", ""),
    "takes Y while it is copied": (" && !copying_q;", ";"),
    "takes p while it runs": ("open[SEL_P]        = !running_q[0]", "open[SEL_P]        = 1'b1"),
    "takes X before the feedback": ("= !feedback_q[0] && !feed_q[0]", "= 1'b1"),
    "feeds back the wrong product": ("ending && !running_q[1]", "ending"),
}


@pytest.mark.verify
@pytest.mark.parametrize("fault", OVERLAP_FAULTS)
def test_fault_of_an_overlapping_core_is_caught(fault, tmp_path):
    core = algorithms()["interleaved"].core(Config(128, 8, 4, {"w": 8}))
    simulator = compiled(core, tmp_path, [Edit("mb_interleaved.v", *OVERLAP_FAULTS[fault])])

    with pytest.raises(StageError) as caught:
        simulator.verify(verification_script(core.contract, MOST_VECTORS), waveform=False)

    assert caught.value.failure.kind == "wrong_result"


def test_broken_verilog_is_a_fault_of_the_source(tmp_path):
    with pytest.raises(StageError, match=r"mb_iddmm\.v") as caught:
        compiled(CORE, tmp_path, [Edit("mb_iddmm.v", "endmodule", "endmodul")])

    assert caught.value.failure.kind == "source"


@pytest.mark.parametrize("vectors", [FEWEST_VECTORS, 49, 50, 100, MOST_VECTORS])
def test_vectors_are_seeded_and_cover_the_jobs_modulus_and_both_sizes(vectors):
    contract = algorithms()["iddmm"].core(Config(521, 16, 2)).contract
    script = verification_script(contract, vectors, NAMED_MODULI["bn254"])
    moduli = {product.p for product in script.products}

    assert len(script.products) == vectors
    assert {NAMED_MODULI["bn254"], 2**521 - 1} <= moduli
    assert script.text() == verification_script(contract, vectors, NAMED_MODULI["bn254"]).text()


def test_no_operand_of_the_sample_is_above_the_bound_of_its_operation():
    contract = replace(CORE.contract, operation="exponentiation", input_bound=2, raw=False)

    assert max(product.y for product in sample_script(contract, 100, None).products) < 2**contract.n_bits


@pytest.mark.parametrize(("operands", "load_cycles"), [(("x", "y"), 6), (("x",), 3)])
def test_loading_counts_only_the_operands_that_the_operation_takes(monkeypatch, operands, load_cycles):
    monkeypatch.setattr(type(PRODUCT), "operands", operands)
    script = Script(CORE.contract)
    script.chain(13, 2, 3, Feedback.X, 2, read_all=False)
    writes = "write 0 3\n" * len(script.timed_writes)

    trace = read_trace(script, f"{writes}start 20\ndone 30\nstart 31\ndone 41\nresult 44 1\n")

    assert trace.figures().load_cycles == load_cycles


def test_a_congruent_result_is_not_enough_where_the_raw_value_is_promised():
    assert PRODUCT.fault_in(CORE.contract, 13, 17, 17) is None
    assert "is not (X*Y + Q*p) / R" in PRODUCT.fault_in(CORE.contract, 13, 17, 4)
    assert "not below 2p" in PRODUCT.fault_in(CORE.contract, 13, 17, 30)
