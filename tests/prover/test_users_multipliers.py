"""Users' multipliers are proved through their `interface:`, and need no other hint."""

import pytest

from support.multipliers import sweep_of
from support.proofs import proof_of_design


@pytest.mark.parametrize("name", ["wide", "stream", pytest.param("fixed", marks=pytest.mark.verify)])
def test_it_is_proved(tmp_path, name):
    proof = proof_of_design(tmp_path, name, sweep_of(name))
    assert (proof.method, proof.reason, proof.constant_time) == ("algebra", None, True)
