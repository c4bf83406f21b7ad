"""Limits per token, and the audit log."""

import json

import pytest

from montbench.client import ApiError, Client
from support.command import montbench
from support.site import JOB


def limited(site, **limits):
    return site.enter_context(Client(site.url, site.client.create_token("ada", "submit", **limits).secret))


def refusal(call, *arguments, **options):
    with pytest.raises(ApiError) as caught:
        call(*arguments, **options)
    return caught.value.status, str(caught.value)


def test_a_top_priority_holds_for_sweeps_checks_and_schedules(sqlite_site):
    ada, urgent = limited(sqlite_site, top_priority=5), JOB | {"priority": 6}
    expected = (403, "The priority is 6, and the token ada may use at most 5.")

    assert refusal(ada.submit_sweep, urgent) == refusal(ada.submit_check, urgent) == expected
    assert refusal(ada.create_schedule, "night", "0 2 * * *", sweep=urgent) == expected
    assert ada.submit_job(JOB | {"priority": 5}).status == "queued"
    assert sqlite_site.client_for("bob").submit_job(JOB | {"priority": 100}).status == "queued"


def test_unfinished_jobs_are_limited_also_through_retries_and_schedules(site):
    ada = limited(site, max_unfinished=3)
    ada.create_schedule("night", "0 2 1 1 *", sweep=JOB)
    first = ada.submit_sweep(JOB | {"k": [4, 8]}, idempotency_key="first")

    expected = "The token ada may have 3 unfinished jobs. It has 2, and this would add 2."
    assert refusal(ada.submit_sweep, JOB | {"k": [2, 16]}) == (429, expected)
    assert ada.submit_sweep(JOB | {"k": [4, 8]}, idempotency_key="first").id == first.id
    ada.run_schedule("night")
    assert refusal(ada.run_schedule, "night")[0] == refusal(ada.submit_job, JOB)[0] == 429
    ada.cancel_sweep(first.id)
    ada.submit_job(JOB)
    assert refusal(ada.retry_sweep, first.id)[0] == 429
    assert len(list(ada.jobs())) == 4


def test_jobs_per_day_and_uploads_are_limited_until_the_limit_is_lifted(site):
    ada = limited(site, max_per_day=1, max_upload_mb=1)
    ada.cancel_job(ada.submit_job(JOB).id)
    ada.upload_sources([b"a" * 700_000])

    assert "1 jobs from the last 24 hours" in refusal(ada.submit_job, JOB)[1]
    assert "may have 1 MB of uploads" in refusal(ada.upload_sources, [b"b" * 700_000])[1]
    assert site.client.limit_token("ada", max_per_day=None).limits.max_upload_mb == 1
    assert ada.submit_job(JOB).status == "queued"


def test_the_audit_log_has_each_change_and_refusal_and_no_secret(site):
    secret = site.client.create_token("ada", "submit").secret
    ada = site.enter_context(Client(site.url, secret))
    job = ada.submit_job(JOB)
    site.hand().do()
    ada.results()
    refusal(ada.revoke_token, "ada")
    ada.delete_job(job.id)

    entries = [(entry.token, entry.action, entry.subject, entry.status) for entry in site.client.audit()]

    assert entries[::-1] == [
        ("cli", "POST /api/v1/tokens", '{"name":"ada","role":"submit"}', 201),
        ("ada", "POST /api/v1/jobs", f"/api/v1/jobs/{job.id}", 202),
        ("ada", "DELETE /api/v1/tokens/ada", None, 403),
        ("ada", f"DELETE /api/v1/jobs/{job.id}?force=false", None, 200),
    ]
    assert {entry.address for entry in site.client.audit()} == {"127.0.0.1"}
    assert refusal(list, ada.audit())[0] == 403


def test_the_commands(tmp_path):
    montbench("token", "create", "ci", "--role", "submit", "--top-priority", "-5", "--max-per-day", "9", home=tmp_path)
    changed = montbench("token", "limit", "ci", "--max-per-day", "none", "--max-unfinished", "50", home=tmp_path)
    montbench("prune", "--uploads", home=tmp_path)

    assert "has top_priority=-5 max_unfinished=50." in changed.stderr
    entries = json.loads(montbench("audit", "--last", 2, "--format", "json", home=tmp_path).stdout)
    assert [entry["action"] for entry in entries] == ["prune", "PATCH /api/v1/tokens/ci/limits"]


def test_no_schedule_and_no_deletion_leads_round_a_limit(sqlite_site):
    ada, admin = limited(sqlite_site, max_unfinished=1, max_per_day=2), sqlite_site.client
    admin.create_schedule("theirs", "0 2 1 1 *", sweep=JOB)
    ada.create_schedule("own", "0 2 1 1 *", sweep=JOB)
    run = ada.run_schedule("own")
    ada.delete_schedule("own")

    assert refusal(ada.submit_job, JOB)[0] == refusal(ada.run_schedule, "theirs")[0] == 429
    ada.cancel_sweep(run.sweep)
    job = ada.submit_job(JOB)
    assert refusal(ada.retry_sweep, run.sweep)[0] == 429
    ada.cancel_job(job.id)
    ada.delete_job(job.id)
    assert "2 jobs from the last 24 hours" in refusal(ada.submit_job, JOB)[1]
    assert admin.run_schedule("theirs").sweep
