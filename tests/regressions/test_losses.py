"""Losses that the median fmax does not show, and what becomes of them, through the API."""

import pytest

from montbench.client import ApiError
from montbench.jobs.api.verdict_text import finding_text
from montbench.jobs.stages.prove import Proof
from montbench.workers.runtime.workspace import StageError
from support.made_up import MadeUpToolkit
from support.site import JOB


def losses(check):
    (verdict,) = check.verdicts
    return {finding.metric: finding for finding in verdict.findings if finding.verdict == "regressed"}


def states(bench):
    return [(item.finding.metric, item.status) for item in bench.client.regressions()][::-1]


class Troubled(MadeUpToolkit):
    """A design may state the kind of failure of two seeds in three. A proof needs `proof_s` of this worker."""

    proof_s = 1

    def run(self, workspace, lease):
        if lease.order.stage == "prove" and lease.order.budget_s < self.proof_s:
            return Proof(reason=f"The budget of {lease.order.budget_s} s ran out.")
        return super().run(workspace, lease)

    def _place(self, stated, seed):
        if "most_seeds" in stated and seed % 3 != 1:
            raise StageError(stated["most_seeds"], "The router gave up.")
        return super()._place(stated, seed)


def test_half_the_fmax_with_two_of_three_seeds_failing_is_two_losses(bench):
    bench.use(Troubled())
    bench.run()
    check = bench.check(mhz=50, most_seeds="tool")

    found = losses(check)
    assert (check.outcome, list(found)) == ("failed", ["fmax_mhz", "routed"])
    assert found["fmax_mhz"].change_percent == pytest.approx(-50, abs=1)
    assert finding_text(found["routed"]).startswith("seeds that route 100% to 3")


def test_lost_timing_is_reported_once_and_what_comes_back_is_held_to_the_old_level(bench):
    outcomes = [
        bench.check("main", **figures).outcome
        for figures in ({}, {"mhz": None}, {"mhz": None, "name": "b"}, {"mhz": 80})
    ]
    (regression,) = bench.client.regressions()

    assert (outcomes, regression.status) == (["no_baseline", "failed", "failed", "failed"], "open")
    assert (regression.finding.after, regression.finding.note) == (None, "The clock is not timed.")
    assert (bench.check("main", name="mended").outcome, states(bench)) == ("passed", [("fmax_mhz", "fixed")])


def test_a_small_loss_that_costs_the_target_fails(bench):
    fields = {"target_mhz": 99}
    bench.check("main", fields=fields, noise=0.1)
    check = bench.check(fields=fields, mhz=98.2, noise=0.1)

    found = losses(check)
    assert (check.outcome, list(found)) == ("failed", ["target_met"])
    assert (found["target_met"].before, found["target_met"].after) == (1, 0)


@pytest.mark.parametrize(
    ("budget_s", "needs_s", "outcome", "said"),
    [
        (60, 100, "passed", "another of the same sources was"),
        (60, 1000, "failed", "not decided with a budget of 240 s either"),
        (0, 1, "failed", "No proof was tried"),
    ],
)
def test_a_lost_proof_fails_unless_it_only_needed_more_time(bench, edit_core, budget_s, needs_s, outcome, said):
    bench.use(toolkit := Troubled())
    toolkit.proof_s = needs_s
    # The baseline's budget is ample, as on a faster worker.
    bench.site.run(branch="main", proof_budget_s=5000)
    edit_core("mb_ram.v")
    check = bench.wait(bench.client.submit_check(JOB | {"branch": "work", "proof_budget_s": budget_s}, baseline="main"))

    (finding,) = (finding for finding in check.verdicts[0].findings if finding.metric == "assurance")
    assert (check.outcome, check.verdicts[0].assurance) == (outcome, "tested")
    assert said in finding.note


def test_a_design_that_does_not_build_cannot_be_accepted_and_one_that_does_not_fit_can(bench):
    bench.run()
    broken, large = (losses(bench.check(kind, fails=kind)) for kind in ("source", "does_not_fit"))

    with pytest.raises(ApiError, match="cannot be accepted") as refusal:
        bench.client.accept_regression(broken["builds"].regression, "It is only a draft")
    bench.client.accept_regression(large["fits"].regression, "The part is to be dropped")

    assert (refusal.value.status, states(bench)) == (409, [("builds", "open"), ("fits", "accepted")])
    assert bench.check("does_not_fit", fails="does_not_fit").outcome == "passed"


def test_a_job_that_another_has_shown_wrong_does_not_pass(bench):
    bench.site.run(branch="main")
    bench.toolkit.core = {"wrong": True}
    bench.site.run(fresh=True)
    check = bench.wait(bench.client.submit_check(JOB | {"branch": "work"}, baseline="main"))

    assert (check.outcome, list(losses(check))) == ("failed", ["correct"])


def test_a_proposal_has_its_own_regressions_against_each_baseline(bench):
    bench.run("main", luts=300), bench.run("release", luts=400)

    def check(baseline, luts):
        return bench.wait(bench.client.submit_check(bench.upload({"luts": luts}, branch="work"), baseline=baseline))

    assert [check("main", 400).outcome, check("release", 400).outcome] == ["failed", "passed"]
    assert states(bench) == [("luts", "open")]
    assert check("release", 500).outcome == "failed"
    assert [(item.finding.before, item.finding.after) for item in bench.client.regressions()] == [
        (400, 500),
        (300, 400),
    ]


def test_a_series_with_a_history_needs_only_the_first_seeds(bench):
    for name in "abcd":
        placed = len(bench.toolkit.placed)
        check = bench.check("main", name=name)

    (finding,) = (finding for finding in check.verdicts[0].findings if finding.metric == "fmax_mhz")
    assert (finding.verdict, finding.seeds, len(bench.toolkit.placed) - placed) == ("unchanged", (3, 3), 3)
    assert finding.interval_percent[0] < 0 < finding.interval_percent[1] < 3
