"""At a width where every operand can be tried, no wrong mutant is proved."""

import pytest

from support.mutants import CORES, DESIGNS, SEEDS, judge


def test_a_few_mutants_of_one_core(tmp_path):
    counts = judge(tmp_path, "iddmm, architecture 1", seed=1, count=20)
    assert counts["wrong"] > 5 and counts["right and proved"] > 0
    assert counts["wrong and proved"] == 0


@pytest.mark.verify
@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("subject", [*CORES, *DESIGNS])
def test_no_wrong_mutant_is_proved(tmp_path, subject, seed):
    counts = judge(tmp_path, subject, seed)
    assert counts["wrong"] > counts["mutants"] / 3
    assert counts["wrong and proved"] == 0
