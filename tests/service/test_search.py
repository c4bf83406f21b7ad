"""The search for fmax, and fixed targets, on the vendors' toolchains."""

import random
from itertools import pairwise

import pytest

from montbench.client import ApiError
from montbench.jobs.api.protocol import Identity
from montbench.jobs.stages.fmax_search import Trial, ladder, next_targets, period_for
from montbench.jobs.stages.outcomes import Failure
from montbench.jobs.stages.placements import Placement
from montbench.workers.exporting.export import vendor_toolchains
from montbench.workers.runtime.tools import digest_of
from support import quick
from support.site import Site
from support.stand_ins import PARTS
from support.vendors import CORE, each_tool

VIVADO = Identity(toolchain="vivado", digest=digest_of(["vivado"]), tools={"vivado": "2023.2"}, families=["artix7"])
JOB = CORE | {"device": "xc7a35t"}


def searched(reached, most_runs=9, typical_mhz=150):
    """The waves of a search, on a tool whose result follows from its target."""
    waves = []
    while targets := next_targets([trial for wave in waves for trial in wave], most_runs, typical_mhz):
        waves.append([Trial(period_for(mhz, 1, "vivado"), reached(mhz)) for mhz in targets])
    return waves


def tool_with_limit(limit_mhz, noise=lambda: 1):
    """It only just meets an easy target, and gives up on one that is out of reach."""
    return lambda mhz: noise() * (min(1.04 * mhz, limit_mhz) if mhz < 1.25 * limit_mhz else 0.85 * limit_mhz)


def best_of(waves):
    return max(trial.fmax_mhz or 0 for wave in waves for trial in wave)


@pytest.mark.parametrize("limit_mhz", [20, 60, 100, 150, 240, 400, 580])
def test_the_limit_is_found_far_from_where_the_search_starts(limit_mhz):
    assert best_of(searched(tool_with_limit(limit_mhz))) >= 0.98 * limit_mhz


def test_a_miss_does_not_rule_out_shorter_periods():
    def reached(mhz):
        return 1.01 * mhz if mhz < 155 or 165 < mhz < 200 else 140

    waves = searched(reached, most_runs=12)

    missed = [1000 / trial.period_ns for wave in waves for trial in wave if trial.fmax_mhz == 140]
    assert min(missed) < 165 < 185 < best_of(waves)


@pytest.mark.parametrize("most_runs", [1, 2, 4, 9, 50])
def test_runs_are_capped_distinct_and_made_in_waves(most_runs):
    noise = random.Random(1)

    waves = searched(tool_with_limit(200, lambda: noise.uniform(0.93, 1)), most_runs)

    periods = [trial.period_ns for wave in waves for trial in wave]
    assert min(most_runs, 15) <= len(periods) == len(set(periods)) <= most_runs
    assert len(waves[0]) == min(3, most_runs)


def test_a_search_without_any_result_stops():
    assert len(searched(lambda _: None)) == 1


def test_a_ladder_has_even_steps_around_what_is_typical():
    steps = ladder(9, 100)

    assert (steps[0], steps[4], steps[-1]) == pytest.approx((40, 100, 250))
    assert [b / a for a, b in pairwise(steps)] == pytest.approx([1.257] * 8, abs=0.001)


def test_a_wave_is_offered_at_once_and_the_fastest_run_counts(site):
    job = site.client.submit_job(JOB | {"search_runs": 5, "proof_budget_s": 0})
    hand = site.hand(identities=[*quick.identities(), VIVADO])
    hand.do(1)
    outcomes = iter([(160, 11), None, (140, 12), (171, 13), (165, 14)])

    waves = []
    while wave := list(iter(hand.claim, None)):
        waves.append([lease.order.period_ns for lease in wave])
        for lease, found in zip(wave, outcomes, strict=False):
            counts = {"luts": 1, "ffs": 1, "dsps": 0, "brams": 0}
            figures = found and Placement(**counts, fmax_mhz=found[0], slices=found[1])
            hand.finish(lease, figures=figures, failure=None if found else Failure(kind="timeout", message="Slow."))

    job = site.client.job(job.id)
    assert [len(wave) for wave in waves] == [3, 2]
    assert all(160 < 1000 / period < 180 for period in waves[1])
    assert (job.status, job.fmax_method, job.metrics.fmax_mhz, job.metrics.slices) == (
        "succeeded",
        "search_best",
        171,
        13,
    )
    assert [run.counted for run in job.runs] == [False, False, False, True, False]


class VendorToolkit(quick.QuickToolkit):
    """The real driver, and made-up figures from the other stages."""

    def __init__(self, tool):
        driver = vendor_toolchains()[tool]
        super().__init__(lambda workspace, lease: lease.toolchain == tool and driver.run(workspace, lease.order))
        self.identities += driver.identities()


@each_tool
def test_a_fixed_target_is_run_once_for_each_seed(sqlite_site, lab, tool):
    stand_in = lab.install(tool)
    sqlite_site.worker(toolkit=VendorToolkit(tool))

    job = sqlite_site.run(**CORE, device=PARTS[tool], target_mhz=220, seeds=2)
    again = sqlite_site.run(**CORE, device=PARTS[tool], target_mhz=220, seeds=2)

    assert (job.status, job.fmax_method, job.target_met) == ("succeeded", "fixed_target", False)
    assert [run.period_ns for run in job.runs] == [4.545, 4.544 if tool == "vivado" else 4.545]
    assert ("1 ps tighter" in (job.runs[1].note or "")) == (tool == "vivado")
    assert job.metrics.fmax_mhz == pytest.approx(200, abs=0.3)
    assert job.metrics.atp
    assert list(job.tools) == [tool]
    assert again.cached
    assert len(stand_in.notes) == 2


def test_a_search_through_the_driver_waits_for_a_licence_and_finds_the_limit(tmp_path, lab):
    busy = "ERROR: [Common 17-345] A valid license was not found. Licensed number of users already reached."
    lab.install("vivado", best_ns=3.2, error=busy, errors=1)
    with Site(home=tmp_path / "home", licence_wait_s=0.05) as site:
        site.worker(toolkit=VendorToolkit("vivado"), slots=2)
        job = site.run(**JOB, search_runs=6)
        logs = site.client.logs(job.id)

    assert [run.status for run in job.runs] == ["succeeded"] * 6
    assert job.metrics.fmax_mhz == 312.5
    assert any("Waiting for a licence" in chunk.text for chunk in logs)


def test_a_design_that_does_not_fit_ends_the_search(sqlite_site, lab):
    lab.install("vivado", error="ERROR: [Place 30-640] This design requires more cells than are available")
    sqlite_site.worker(toolkit=VendorToolkit("vivado"))

    job = sqlite_site.run(**JOB)

    assert (job.failure.kind, len(job.runs), job.metrics.fmax_mhz) == ("does_not_fit", 3, None)


def test_vivados_seeds_cannot_eat_the_period(sqlite_site):
    with pytest.raises(ApiError, match="first_seed"):
        sqlite_site.client.submit_job(JOB | {"first_seed": 900, "target_mhz": 1500})
