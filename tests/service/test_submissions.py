"""Submitting, cancelling and retrying, over HTTP."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from montbench.client import ApiError
from montbench.jobs.stages.outcomes import Failure
from support.site import JOB


def test_a_sweep_is_accepted_as_curl_sends_it(site):
    body = b"name: two\r\nalgorithm: iddmm\r\ndevice: [ecp5-25k, ice40-hx8k]\r\nversion: [1, 2]\r\n"

    answer = site.http.post(
        "/api/v1/sweeps", content=body, headers={"Content-Type": "application/x-www-form-urlencoded"}
    )

    sweep = answer.json()
    assert (answer.status_code, sweep["status"], len(sweep["jobs"]), len(sweep["skipped"])) == (202, "queued", 3, 1)
    assert site.http.get(answer.headers["Location"]).json() == sweep
    assert set(sweep["jobs"][0]["unknown"]) == {
        name for name, value in sweep["jobs"][0]["metrics"].items() if value is None
    }


def test_bad_input_gives_a_problem_document_and_queues_nothing(site):
    answer = site.http.post("/api/v1/sweeps", json={"matrix": [JOB, JOB | {"version": [4, 5]}]})

    problem = answer.json()
    assert (answer.status_code, answer.headers["Content-Type"]) == (422, "application/problem+json")
    assert [problem[name] for name in ("field", "value", "allowed", "suggestion")] == ["version", 5, "1, 2, 3, 4", 4]
    assert list(site.client.jobs()) == list(site.client.sweeps()) == []


def test_a_design_that_plainly_cannot_fit_is_answered_without_a_worker(site):
    sweep = site.client.submit_sweep({"algorithm": "llmonpro", "n_bits": 1024, "version": 2})

    (job,) = sweep.jobs
    assert (sweep.status, job.status, job.failure.kind) == ("succeeded", "failed", "does_not_fit")
    assert job.failure.details["needs"]["dsps"] > job.failure.details["has"]["dsps"] == 156
    assert "and ecp5-85k has 156" in job.failure.message
    assert site.client.stages(job.id) == []


def test_a_repeated_key_returns_the_first_submission_even_at_the_same_moment(site):
    with ThreadPoolExecutor(6) as pool:
        sweeps = list(pool.map(lambda _: site.client.submit_sweep(JOB | {"k": [4, 8]}, idempotency_key="a"), range(6)))

    assert len({sweep.id for sweep in sweeps}) == 1
    assert len(list(site.client.jobs())) == 2
    with pytest.raises(ApiError, match="different submission"):
        site.client.submit_sweep(JOB, idempotency_key="a")
    assert site.client_for("other").submit_sweep(JOB, idempotency_key="a").id != sweeps[0].id


def test_cancel_keeps_what_is_finished_and_retry_goes_on_from_it(site):
    hand = site.hand()
    sweep = site.client.submit_sweep(JOB | {"k": [4, 8, 16]})
    hand.do(5)
    held = hand.claim()

    cancelled = site.client.cancel_sweep(sweep.id)

    assert [job.status for job in cancelled.jobs] == ["succeeded", "cancelled", "cancelled"]
    assert (cancelled.status, hand.claim()) == ("cancelled", None)
    with pytest.raises(ApiError, match="no longer holds"):
        hand.finish(held)

    site.client.retry_sweep(sweep.id)

    after_simulation = ["synthesise", "resimulate", "place"]
    assert [lease.order.stage for lease in hand.do()] == [*after_simulation, "simulate", *after_simulation]
    assert site.client.sweep(sweep.id).status == "succeeded"


def test_a_failed_job_can_be_retried_and_one_with_its_answer_cannot(site):
    hand = site.hand()
    sweep = site.client.submit_sweep(JOB)
    hand.finish(hand.claim(), failure=Failure(kind="timeout", message="Too slow."))
    assert site.client.sweep(sweep.id).status == "failed"

    job = site.client.retry_job(sweep.jobs[0].id)
    hand.do()

    assert (job.status, job.failure, site.client.job(job.id).status) == ("queued", None, "succeeded")
    for action in (site.client.retry_job, site.client.cancel_job):
        with pytest.raises(ApiError) as caught:
            action(job.id)
        assert caught.value.status == 409
