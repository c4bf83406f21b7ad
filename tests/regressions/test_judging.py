"""The verdict on a series, from plain state and samples, with no database."""

from dataclasses import replace

from montbench.jobs.api.answers import Job, Source
from montbench.jobs.api.verdicts import Cause, Side
from montbench.jobs.metrics.registry import Metrics
from montbench.jobs.spec.sweep import expand_job
from montbench.service.regressions.judging.decision import Rules
from montbench.service.regressions.judging.series import judge_series
from montbench.service.regressions.judging.state import JobFacts, KnownRegression, Point, SeriesState

SPEC = expand_job({"algorithm": "iddmm"}).jobs[0]
SHOWN = Job.model_construct(spec=SPEC, status="succeeded", failure=None, metrics=Metrics(), unknown={}, caveats=[])


def facts(serial):
    name = f"job{serial}"
    return JobFacts(name, serial, name, {"method": 2}, Source(hash=name), 3, False, True, True, "succeeded")


FIRST, SECOND, THIRD = map(facts, (1, 2, 3))


def judged(job, samples, **state):
    """`samples` has each job's own, by metric."""

    def points(design, _):
        seeds = range(1, 1 + len(samples[design].get("fmax_mhz", ())))
        return Point(design.id, samples[design], frozenset(seeds), circuit=design.id)

    return judge_series(SeriesState("check", "series", job, SHOWN, Rules(), **{"in_history": True} | state), points)


def test_the_same_state_and_samples_give_the_same_judgement():
    samples = {FIRST: {"luts": [100]}, SECOND: {"luts": [110]}}

    once, again = (judged(SECOND, samples, last_result=FIRST) for _ in range(2))

    assert once == again
    (loss,) = once.outcomes["luts"].opened
    assert (once.verdict.verdict, loss.before, loss.mark, loss.finding.change_percent) == (
        "regressed",
        FIRST,
        FIRST,
        10,
    )
    assert once.outcomes["luts"].mark is SECOND


def test_small_losses_add_up_against_the_mark():
    samples = {FIRST: {"luts": [1000]}, SECOND: {"luts": [1020]}, THIRD: {"luts": [1040]}}

    (finding,) = judged(THIRD, samples, latest={"luts": SECOND}, marks={"luts": FIRST}).verdict.findings

    assert (finding.verdict, finding.drift, finding.before, finding.after) == ("regressed", True, 1000, 1040)


def test_an_open_regression_stays_until_half_of_it_is_back_and_an_accepted_one_passes():
    samples = {FIRST: {"cycles": [100]}, SECOND: {"cycles": [120]}, THIRD: {"cycles": [120]}}
    finding = judged(SECOND, samples, last_result=FIRST).verdict.findings[0]
    cause = Cause(before=None, after=Side(job=SECOND.id, source=SECOND.source), commits=[])
    known = KnownRegression("old", True, finding, cause, FIRST, SECOND, mark=FIRST)
    state = {"latest": {"cycles": SECOND}, "marks": {"cycles": SECOND}}

    still = judged(THIRD, samples, regressions=[known], **state)
    mended = judged(THIRD, samples | {THIRD: {"cycles": [100]}}, regressions=[known], **state)
    accepted = judged(THIRD, samples, regressions=[replace(known, acceptance="Fine.")], **state)

    assert (still.verdict.findings[0].regression, still.outcomes["cycles"].opened) == ("old", [])
    assert (mended.outcomes["cycles"].fixed, mended.outcomes["cycles"].mark) == (["old"], FIRST)
    assert (still.verdict.passed, mended.verdict.passed, accepted.verdict.passed) == (False, True, True)


def test_it_asks_for_the_seeds_that_it_lacks():
    samples = {FIRST: {"fmax_mhz": [100, 101, 99]}, SECOND: {"fmax_mhz": [90, 91, 89]}}

    requests = judged(SECOND, samples, merge_base=FIRST, in_history=False).requests

    assert [(request.job, request.like, request.seeds) for request in requests.values()] == [
        (FIRST, SECOND, range(4, 11))
    ]


def test_a_cancelled_baseline_is_not_told_as_a_cancelled_job():
    cancelled = replace(FIRST, has_answer=False, status="cancelled")

    verdict = judged(SECOND, {cancelled: {}, SECOND: {"luts": [100]}}, merge_base=cancelled, in_history=False).verdict

    assert (verdict.verdict, verdict.failure) == ("inconclusive", None)
    assert verdict.note == "The baseline has no figures to compare with. Its job was cancelled."
