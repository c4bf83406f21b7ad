"""How a user's multiplier's cycles are counted and its interval is found. Each count is worked out from the RTL."""

import pytest

from montbench.jobs.basics.documents import load_document
from montbench.jobs.metrics.derivation import Unknown, derive
from montbench.workers.runtime.workspace import StageError
from support.multipliers import MULTIPLIERS, elaborated, simulated, sweep_of

verify = pytest.mark.verify

KYBER = {"modulus": "0xd01", "r_exponent": 0, "x": "a", "y": "b", "z": "z"}
HANDSHAKES = {
    "latency": {"in_valid": "go", "latency": "IN + MID + OUT"},
    "done": {"start": "go", "done": "ok"},
    "valid": {"in_valid": "go", "out_valid": "ok"},
}


def kind(top, params=None, **interface):
    return {"design": {"top": top, "sources": ["kinds.v"], "interface": KYBER | interface}, "params": params or {}}


def barrett(registers, **interface):
    return sweep_of("kyber", **interface) | {"params": {"REGS": registers}}


def said(figures):
    assert all(caveat.kind == "cycle_count" for caveat in figures.caveats)
    return " ".join(caveat.message for caveat in figures.caveats)


@pytest.mark.parametrize(
    ("registers", "cycles", "remark"),
    [(0, 1, "without a register"), (1, 2, "logic behind the last register"), (2, 2, "")],
)
def test_an_output_register_changes_neither_the_cycles_nor_the_interval(tmp_path, registers, cycles, remark):
    figures = simulated(tmp_path, "kyber", barrett(registers))
    assert (figures.cycles, figures.fewest_cycles, figures.interval) == (cycles, cycles, 1)
    assert not figures.includes_loading
    assert len(figures.caveats) == bool(remark)
    assert remark in said(figures)


@pytest.mark.parametrize(
    ("handshake", "first", "last"),
    [
        pytest.param(handshake, first, last, marks=() if (handshake, first, last) == ("done", 0, 0) else verify)
        for handshake in HANDSHAKES
        for first in (0, 1)
        for last in (0, 1)
    ],
)
def test_two_stages_of_logic_are_two_cycles_whatever_surrounds_them(tmp_path, handshake, first, last):
    sweep = kind("staged", {"IN": first, "MID": 1, "OUT": last}, **HANDSHAKES[handshake])
    figures = simulated(tmp_path, "kyber", sweep)
    assert (figures.cycles, figures.interval) == (2, 1)


@verify
@pytest.mark.parametrize(("first", "last"), [(0, 0), (0, 1), (1, 0)])
def test_one_stage_of_logic_is_one_cycle(tmp_path, first, last):
    sweep = kind("staged", {"IN": first, "MID": 0, "OUT": last}, **HANDSHAKES["valid"])
    figures = simulated(tmp_path, "kyber", sweep)
    assert (figures.cycles, figures.interval) == (1, 1)


def test_a_design_without_a_clock_is_asked_for_a_latency_of_0(tmp_path):
    with pytest.raises(StageError, match=r"clockless has no clock.*`latency: 0`"):
        elaborated(tmp_path, "kyber", kind("clockless", latency=1))


@verify
def test_a_latency_of_0_does_not_hide_a_register(tmp_path):
    with pytest.raises(StageError, match="is `latency` exactly"):
        simulated(tmp_path, "kyber", barrett(1, latency=0))


@verify
def test_a_latency_that_is_too_high_is_pointed_out(tmp_path):
    figures = simulated(tmp_path, "kyber", barrett(2, latency=5))
    assert "`latency` may be too high" in said(figures)


@verify
def test_falling_edges_do_not_save_a_cycle(tmp_path):
    figures = simulated(tmp_path, "kyber", kind("falling", **HANDSHAKES["valid"]))
    assert figures.cycles == 2
    assert "falling edge" in said(figures)


@verify
@pytest.mark.parametrize("last", [0, 1])
def test_a_result_that_is_reduced_word_by_word(tmp_path, last):
    figures = simulated(tmp_path, "kyber", kind("nibbles", {"OUT": last}, serial=["z"], **HANDSHAKES["valid"]))
    # One clock multiplies, and each of three reduces a word.
    assert (figures.cycles, figures.interval, figures.includes_loading) == (4, 3, False)
    assert "include unloading the result" in said(figures)


def test_cycles_that_include_loading_say_so(tmp_path):
    figures = simulated(tmp_path, "kyber", load_document((MULTIPLIERS / "kyber/loading.yaml").read_bytes()))
    # Three more words follow the one that comes with start. The next product may load while this one is reduced.
    assert (figures.cycles, figures.interval, figures.includes_loading) == (4, 4, True)
    assert "include loading the operands" in said(figures)


def test_an_interval_is_found_below_one_that_does_not_work(tmp_path):
    figures = simulated(tmp_path, "kyber", kind("shared", in_valid="go", latency=7))
    assert (figures.cycles, figures.interval) == (8, 4)


@verify
@pytest.mark.parametrize(
    ("sweep", "interval"),
    [
        pytest.param(kind("hazard", latency=2), 2, id="a rare hazard"),
        pytest.param(kind("resting", **HANDSHAKES["done"]), 5, id="a rest after done"),
        pytest.param(kind("queued", **HANDSHAKES["valid"]), 3, id="a hidden queue"),
        pytest.param(kind("staged", {"IN": 0, "MID": 1, "OUT": 400}, **HANDSHAKES["latency"]), 1, id="a deep pipeline"),
        pytest.param(kind("uneven", interval=3, **HANDSHAKES["valid"]), 3, id="stated, with uneven products"),
        pytest.param(kind("shared", in_valid="go", latency=7, interval=5), 5, id="stated, and longer than need be"),
    ],
)
def test_intervals(tmp_path, sweep, interval):
    figures = simulated(tmp_path, "kyber", sweep)
    assert (figures.interval, figures.interval_unknown) == (interval, None)


@verify
def test_a_stated_interval_is_checked(tmp_path):
    with pytest.raises(StageError, match="when products followed each other") as caught:
        simulated(tmp_path, "kyber", kind("shared", in_valid="go", latency=7, interval=6))
    assert caught.value.failure.kind == "wrong_result"
    assert (tmp_path / "waveform.vcd").stat().st_size


@pytest.mark.parametrize(
    "sweep",
    [
        pytest.param(kind("uneven", **HANDSHAKES["valid"]), id="uneven"),
        pytest.param(kind("staged", {"IN": 0, "MID": 1, "OUT": 1100}, **HANDSHAKES["valid"]), id="deep", marks=verify),
    ],
)
def test_an_interval_that_no_trial_can_settle_is_null_with_a_hint(tmp_path, sweep):
    metrics, unknown = derive(simulated(tmp_path, "kyber", sweep).readings(), absent=Unknown("It was not placed."))
    assert metrics.cycles
    assert metrics.interval is None
    assert "state `interval`" in unknown["interval"]
