"""Which worker gets which work, and what a job says when none can."""

import pytest

from montbench.jobs.stages.outcomes import Failure
from montbench.service.queue import route_index
from montbench.service.queue.routing import identity_for
from support import quick
from support.selection import mainly_on
from support.servers import eventually
from support.site import JOB


@pytest.mark.parametrize(
    ("fields", "unfit", "fit", "reason"),
    [
        (
            {"labels": {"site": "lab"}},
            {"labels": {"site": "office"}},
            {"labels": {"site": "lab", "a": "b"}},
            "site=lab",
        ),
        ({"tools": {"nextpnr": "0.11"}}, {"version": "0.110"}, {"version": "0.11.1"}, "nextpnr 0.11"),
        ({"device": "ecp5-25k"}, {"parts": ["ecp5-85k"]}, {"parts": ["ecp5-25k"]}, "support for ecp5-25k"),
        ({}, {"identities": quick.identities()[:1]}, {}, "has nextpnr."),
    ],
)
def test_a_job_waits_for_a_worker_that_has_what_it_asks_for(site, fields, unfit, fit, reason):
    job = site.client.submit_job(JOB | fields)
    assert job.waiting == "No worker is online."

    wrong = site.hand(**unfit)
    assert reason in site.client.job(job.id).waiting
    assert {lease.order.stage for lease in wrong.do(9)} <= {"simulate"}
    assert reason in site.client.job(job.id).waiting

    right = site.hand(**fit)
    assert site.client.job(job.id).waiting is None
    right.do(9)
    assert site.client.job(job.id).status == "succeeded"


def test_work_that_nobody_can_take_does_not_block_the_rest(site):
    site.client.submit_job(JOB | {"k": 8, "priority": 9, "labels": {"site": "moon"}})
    job = site.client.submit_job(JOB)

    site.hand().do(9)

    assert site.client.job(job.id).status == "succeeded"


def test_all_seeds_use_the_tools_that_synthesised(site):
    old, new = site.hand(version="1.0"), site.hand(version="2.0")
    job = site.client.submit_job(JOB | {"seeds": 3})
    old.do(4)

    assert new.claim() is None
    assert len(site.hand(version="1.0").do(9)) == 2
    assert site.client.job(job.id).tools == {"nextpnr": "1.0"}


@mainly_on("sqlite")
def test_a_job_whose_tools_are_gone_starts_again_with_those_that_are_there(open_site):
    site = open_site(lease_s=1.5)
    old, new = site.hand(version="1.0"), site.hand(version="2.0")
    job = site.client.submit_job(JOB | {"seeds": 2})
    eventually(lambda: old.do(1) is not None and site.client.job(job.id).stage == "place")

    eventually(lambda: new.do(9) is not None and site.client.job(job.id).status == "succeeded")

    stages = [stage for stage in site.client.stages(job.id) if "simulate" not in stage.name]
    assert [stage.tools for stage in stages] == [{"nextpnr": "2.0"}] * 3


def test_a_task_that_ran_out_of_memory_goes_to_a_worker_with_more(site):
    small, large = site.hand(memory_mb=1000), site.hand(memory_mb=8000)
    job = site.client.submit_job(JOB)

    small.finish(small.claim(), failure=Failure(kind="infrastructure", message="No room.", details={"memory_mb": 1000}))

    eventually(lambda: site.client.job(job.id).waiting is None)
    assert [lease.order.stage for lease in small.do()] == ["synthesise"]
    assert eventually(large.claim).attempt == 2


def test_a_tool_at_its_limit_waits_while_other_work_goes_on(open_site):
    site = open_site(tool_limits="nextpnr=1")
    hand = site.hand()
    sweep = site.client.submit_sweep(JOB | {"k": [4, 8]})
    hand.do(1)
    held = hand.claim()

    assert [lease.order.stage for lease in hand.do(9)] == ["simulate"]
    assert "at most 1 at a time" in site.client.job(sweep.jobs[1].id).waiting
    hand.finish(held)
    assert len(hand.do()) == 5


def test_workers_are_listed_with_what_they_have(site):
    site.hand(name="lab-1", labels={"site": "lab"}, parts=["ecp5-25k"])

    (worker,) = site.client.workers()

    assert (worker.name, worker.status, worker.labels) == ("lab-1", "online", {"site": "lab"})
    assert (worker.parts, worker.identities) == (["ecp5-25k"], quick.identities())


def test_a_claim_does_not_look_again_at_routes_that_are_for_other_workers(site, monkeypatch):
    hand = site.hand()
    site.client.submit_sweep(JOB | {"labels": [{"run": str(number)} for number in range(200)]})
    assert hand.claim() is None
    matched = []
    monkeypatch.setattr(route_index, "identity_for", lambda *given: matched.append(given) or identity_for(*given))

    assert hand.claim() is None
    site.client.submit_job(JOB)

    assert hand.claim()
    assert len(matched) == 1
