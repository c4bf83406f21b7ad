"""What is particular to swift: which settings go together, its ports, and its single multiplier on real tools."""

import pytest

from montbench.jobs.basics.problems import InvalidInputError
from montbench.jobs.spec.effort import FEWEST_VECTORS
from montbench.jobs.spec.sweep import expand_sweep
from montbench.workers.stages.board.bench import Bench
from montbench.workers.stages.simulate.vectors import verification_script
from support.boards import BREAKOUT, built, checked_on
from support.cores import compiled
from support.proofs import core_of


def spec_of(**fields):
    (spec,) = expand_sweep({"algorithm": "swift", **fields}).jobs
    return spec


@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        ({"params": {"multipliers": 3}}, "1 or an even number"),
        ({"params": {"multipliers": 8}}, "more than 6 multipliers"),
        ({"k": 33, "params": {"multipliers": 2}}, "more than 32 bits need multipliers=1"),
        ({"k": 33, "params": {"port": "digit"}}, "digits of up to 32 bits"),
        ({"k": 18, "params": {"mapping": "dsp48"}}, "needs k=17"),
        ({"k": 17, "params": {"mapping": "dsp48", "multipliers": 1}}, "two multipliers or more"),
    ],
)
def test_settings_that_do_not_go_together_are_refused(fields, reason):
    with pytest.raises(InvalidInputError, match=reason):
        spec_of(**fields)


def test_only_a_digit_that_is_too_wide_for_the_array_has_one_multiplier_by_default():
    assert [spec_of(k=k).params for k in (18, 32, 33)] == [{"multipliers": 4}, {"multipliers": 2}, {"multipliers": 1}]


@pytest.mark.parametrize("k", [8, 18, 32])
def test_both_forms_promise_the_same(k):
    array, paired = (vars(core_of("swift", 256, k, multipliers=count).contract) for count in (2, 1))
    assert {name for name in array if array[name] != paired[name]} == {"expected_cycles"}


@pytest.mark.verify
@pytest.mark.parametrize("multipliers", [1, 4])
@pytest.mark.parametrize("k", [18, 22, 32])
def test_the_word_port_moves_a_word_in_every_clock_or_two(k, multipliers, tmp_path):
    core = core_of("swift", 256, k, multipliers=multipliers, port="digit")
    figures = compiled(core, tmp_path).verify(verification_script(core.contract, FEWEST_VECTORS), waveform=False)

    assert figures.load_cycles <= 2 * 2 * core.contract.operand_words
    assert figures.unload_cycles <= 2 * core.contract.result_words


@pytest.mark.verify
@pytest.mark.parametrize(
    ("board", "k", "version", "port"),
    [
        ("ulx3s-25f", 22, 3, "digit"),
        ("ulx3s-25f", 13, 3, "chunk"),
        ("ulx3s-25f", 53, 4, "chunk"),
        (BREAKOUT, 8, 3, "digit"),
    ],
)
def test_the_single_multiplier_passes_as_configured_for_a_chip(board, k, version, port, tmp_path):
    """On an ECP5 this runs the tables of its carry chains, which the plain Verilog does not have."""
    job = {"algorithm": "swift", "n_bits": 100, "k": k, "version": version, "params": {"multipliers": 1, "port": port}}
    build = built(tmp_path, board, job)

    result = checked_on(Bench(), build.copied_to(tmp_path / "check"), build.order, "virtual-1")

    assert result.cycles == build.order.simulation.cycles == spec_of(**job).contract().expected_cycles
