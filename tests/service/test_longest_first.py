"""Within a sweep the longest job goes first, and nothing else about the order of claims changes."""

from montbench.jobs.api.protocol import Outcome
from support import quick
from support.site import JOB

# Version 3 builds its multipliers of LUTs, and version 4 of DSPs.
SWEEP = JOB | {"k": [8, 16], "version": [3, 4]}


def started(leases):
    """The settings of the jobs, such as "k=8 v3", in the order of their simulations."""
    return [" ".join(lease.title.split()[3:5]) for lease in leases if lease.order.stage == "simulate"]


def test_the_largest_core_goes_first_and_the_jobs_are_listed_as_they_were_given(sqlite_site):
    sweep = sqlite_site.client.submit_sweep(SWEEP)

    assert started(sqlite_site.hand().do())[:2] == ["k=16 v3", "k=8 v3"]
    assert [(job.spec.k, job.spec.version) for job in sweep.jobs] == [(8, 3), (8, 4), (16, 3), (16, 4)]


def test_the_time_that_a_series_took_before_outweighs_its_size(site):
    hand = site.hand()
    site.client.submit_job(JOB | {"k": 8, "version": 4})
    hand.do(3)
    place = hand.claim()
    hand.api.finish(place.task, Outcome(attempt=place.attempt, figures=quick.figures(place), seconds=600))

    site.client.submit_sweep(JOB | {"matrix": [{"k": 16, "version": 3}, {"k": 8, "version": 4}], "fresh": True})

    assert started(hand.do(5)) == ["k=8 v4", "k=16 v3"]


def test_size_overtakes_no_priority_no_earlier_sweep_and_no_other_submitter(sqlite_site):
    ours, theirs = sqlite_site.client_for("ours"), sqlite_site.client_for("theirs")
    ours.submit_sweep(JOB | {"k": [2, 4], "version": 4})
    ours.submit_sweep(JOB | {"k": 32, "version": 3})
    theirs.submit_sweep(JOB | {"k": [8, 16], "version": 3})
    theirs.submit_sweep(JOB | {"k": 6, "version": 4, "priority": 1})

    order = started(sqlite_site.hand().do())

    assert order[0] == "k=6 v4"
    assert [set(order[1:3]), set(order[3:5]), order[5]] == [{"k=2 v4", "k=16 v3"}, {"k=4 v4", "k=8 v3"}, "k=32 v3"]
