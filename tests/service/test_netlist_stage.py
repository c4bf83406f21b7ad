"""The check of the netlist runs beside the placements, and decides whether they count."""

from montbench.jobs.stages.outcomes import Failure
from support.made_up import DESIGN, source
from support.site import JOB

WRONG = Failure(kind="wrong_result", message="The netlist is wrong.")


def up_to_placement(site, seeds):
    """A job, a worker, and the leases of the netlist's check and of each placement, all held at once."""
    hand = site.hand()
    job = site.client.submit_job(JOB | {"seeds": seeds})
    hand.do(2)
    check, *placements = (hand.claim() for _ in range(1 + seeds))
    assert [lease.order.stage for lease in (check, *placements)] == ["resimulate", *["place"] * seeds]
    return job, hand, check, placements


def test_a_job_has_no_figures_until_its_netlist_has_passed(site):
    job, hand, check, placements = up_to_placement(site, seeds=2)
    for lease in placements:
        hand.finish(lease)

    placed = site.client.job(job.id)
    assert (placed.status, placed.metrics.fmax_mhz) == ("running", None)
    assert [run.metrics for run in placed.runs] == [None, None]

    hand.finish(check)

    done = site.client.job(job.id)
    assert (done.status, done.verified, done.metrics.fmax_mhz) == ("succeeded", True, 101.5)
    assert [(check.level, check.passed) for check in done.checks] == [("rtl", True), ("netlist", True)]


def test_a_wrong_netlist_fails_the_job_at_once_and_is_remembered(site):
    job, hand, check, placements = up_to_placement(site, seeds=2)
    hand.finish(placements[0])

    hand.finish(check, failure=WRONG)

    failed = site.client.job(job.id)
    assert (failed.status, failed.failure, failed.verified) == ("failed", WRONG, False)
    assert [(run.status, run.metrics) for run in failed.runs] == [("succeeded", None), ("cancelled", None)]
    assert [(check.level, check.passed) for check in failed.checks] == [("rtl", True), ("netlist", False)]
    assert list(site.client.results()) == []
    assert site.client.submit_job(JOB | {"seeds": 2}).failure == WRONG


def test_a_check_that_cannot_be_made_leaves_the_figures_with_a_caveat(sqlite_site):
    job, hand, check, (placement,) = up_to_placement(sqlite_site, seeds=1)

    hand.finish(check, failure=Failure(kind="tool", message="There is no model of the cell ALU54B."))
    hand.finish(placement)

    done = sqlite_site.client.job(job.id)
    (caveat,) = done.caveats
    assert (done.status, done.metrics.fmax_mhz, [check.level for check in done.checks]) == ("succeeded", 101, ["rtl"])
    assert caveat.kind == "netlist_unchecked" and "ALU54B" in caveat.message


def test_a_job_cancelled_before_the_check_has_no_figures(sqlite_site):
    job, hand, _, (placement,) = up_to_placement(sqlite_site, seeds=1)
    hand.finish(placement)

    sqlite_site.client.cancel_job(job.id)

    cancelled = sqlite_site.client.job(job.id)
    assert (cancelled.metrics.fmax_mhz, cancelled.runs[0].metrics) == (None, None)


def test_a_design_that_is_not_verified_has_no_such_check(sqlite_site, tmp_path):
    (tmp_path / "top.v").write_text(source())
    hand = sqlite_site.hand()
    sqlite_site.client.submit_job(sqlite_site.client.upload_designs({"design": DESIGN, "seeds": 1}, tmp_path))

    assert [lease.title.partition(":")[0] for lease in hand.do(9)] == ["elaborate", "synthesise", "itemise", "place-1"]
