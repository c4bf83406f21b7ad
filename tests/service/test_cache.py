"""What is taken from the cache, and what must never be."""

import pytest

from montbench.jobs.stages.outcomes import Failure
from montbench.service.queue import orders
from support.site import JOB


def stages_run(site, hand, **fields):
    site.client.submit_job(JOB | fields)
    return [lease.title.partition(":")[0] for lease in hand.do(99)]


def test_the_same_sweep_is_complete_in_the_answer_to_its_submission(site):
    first = site.client.submit_sweep(JOB | {"k": [8, 16]})
    site.hand().do()

    again = site.client.submit_sweep(JOB | {"k": [8, 16]})

    assert again.status == "succeeded"
    for new, old in zip(again.jobs, site.client.sweep(first.id).jobs, strict=True):
        assert (new.cached, old.cached, new.metrics) == (True, False, old.metrics)
        assert site.client.artifacts(new.id) == site.client.artifacts(old.id)


def test_only_the_stages_whose_inputs_changed_run_again(site, monkeypatch):
    hand = site.hand()
    everything = ["simulate", "synthesise", "resimulate", "place-1"]

    assert stages_run(site, hand) == everything
    assert stages_run(site, hand, priority=3) == []
    assert stages_run(site, hand, branch="main") == ["itemise"]
    assert stages_run(site, hand, area_by_module=True) == []
    assert stages_run(site, hand, seeds=2) == ["place-2"]
    assert stages_run(site, hand, modulus="p256") == ["simulate", "resimulate"]
    assert stages_run(site, hand, target_mhz=80) == ["place-1"]
    assert stages_run(site, hand, device="ecp5-25k") == ["synthesise", "place-1"]
    assert stages_run(site, hand, params={"arch": 1}) == everything
    assert stages_run(site, hand, fresh=True) == everything
    hand.api.sign_off(hand.id)
    hand = site.hand(version="9.9")
    assert stages_run(site, hand) == ["synthesise", "place-1"]
    monkeypatch.setattr(orders, "METHOD", orders.METHOD + 1)
    assert stages_run(site, hand) == everything


def test_a_job_without_area_by_module_takes_the_synthesis_of_one_with_it(sqlite_site):
    hand = sqlite_site.hand()

    assert stages_run(sqlite_site, hand, area_by_module=True)[1:3] == ["synthesise", "itemise"]
    assert stages_run(sqlite_site, hand) == []


def test_a_job_keeps_its_figures_when_its_area_by_module_fails(sqlite_site):
    hand, job = sqlite_site.hand(), sqlite_site.client.submit_job(JOB | {"area_by_module": True})
    hand.do(2)

    hand.finish(hand.claim(), failure=Failure(kind="tool", message="No."))
    hand.do()

    done = sqlite_site.client.job(job.id)
    assert (done.status, done.metrics.fmax_mhz, done.caveats) == ("succeeded", 101, [])


def test_equal_jobs_that_were_queued_together_run_once(site):
    jobs = [site.client.submit_job(JOB) for _ in range(3)]

    assert len(site.hand().do()) == 4
    assert [site.client.job(job.id).cached for job in jobs] == [False, True, True]


@pytest.mark.parametrize(
    ("kind", "cached"),
    [
        ("wrong_result", True),
        ("does_not_fit", True),
        *((kind, False) for kind in ("timeout", "licence", "tool", "infrastructure")),
    ],
)
def test_only_failures_that_follow_from_the_inputs_are_cached(open_site, kind, cached):
    site = open_site(max_faults=1)
    hand = site.hand()
    first = site.client.submit_job(JOB)
    hand.finish(hand.claim(), failure=Failure(kind=kind, message="No."))

    assert site.client.job(first.id).failure.kind == kind
    assert site.client.submit_job(JOB).status == ("failed" if cached else "queued")
