"""Each erratum that gives wrong results: its counterexample holds, and the vectors of a job reject it."""

from dataclasses import replace

import pytest

from montbench.hdl.catalogue import algorithms, evidence
from montbench.hdl.description import Config
from montbench.hdl.operations import operation_of
from montbench.jobs.spec.effort import MOST_VECTORS, vector_count
from montbench.workers.runtime.workspace import StageError
from montbench.workers.stages.simulate.script import Script
from montbench.workers.stages.simulate.vectors import verification_script
from support.cores import compiled

FAULTS = [
    pytest.param(name, erratum.fault, id=f"{name}-{number}")
    for name in algorithms()
    for number, erratum in enumerate(evidence(name).errata, 1)
    if erratum.fault
]


@pytest.mark.parametrize(("name", "fault"), FAULTS)
def test_counterexample_gives_the_stated_wrong_result(name, fault, tmp_path):
    example = fault.example
    config = algorithms()[name].with_defaults(example.config)
    core = algorithms()[name].core(config)
    if fault.model:
        got = fault.model(config, example.p, example.x, example.y)
    else:
        script = Script(core.contract)
        script.product(example.p, example.x, example.y)
        got = compiled(core, tmp_path, fault.edits).run(script).products[0].result

    assert got == example.faulty
    assert (got - operation_of(core.contract).expected(core.contract, example.p, example.x, example.y)) % example.p


@pytest.mark.verify
@pytest.mark.parametrize(("name", "fault"), FAULTS)
def test_the_vectors_of_a_job_catch_it(name, fault, tmp_path):
    config = algorithms()[name].with_defaults(fault.caught_at)
    core = algorithms()[name].core(config)
    script = verification_script(core.contract, vector_count(core, config.hard))

    if fault.model:
        assert any(
            (fault.model(config, case.p, case.x, case.y) - case.expected) % case.p
            for case in script.products
            if case.read
        )
    else:
        with pytest.raises(StageError, match="wrong residue") as caught:
            compiled(core, tmp_path, fault.edits).verify(script, waveform=False)
        assert caught.value.failure.kind == "wrong_result"


@pytest.mark.verify
def test_the_vectors_catch_llmonpro_squaring_with_r_of_n_bits(tmp_path):
    """Each single product is right, so this erratum shows only in a chain: one with a full-size modulus."""
    core = algorithms()["llmonpro"].core(Config(128, 16, 2, {"chainable": False}))
    as_published = replace(core.contract, chain_bits=128)
    simulator = compiled(core, tmp_path)

    assert simulator.verify(verification_script(core.contract, MOST_VECTORS)).cycles == 1
    with pytest.raises(StageError, match="The result has"):
        simulator.verify(verification_script(as_published, MOST_VECTORS), waveform=False)
