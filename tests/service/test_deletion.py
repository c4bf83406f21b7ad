"""Deleting jobs, sweeps and uploads."""

import pytest
from sqlalchemy import func, select, update

from montbench.client import ApiError
from montbench.jobs.api.protocol import Outcome
from montbench.jobs.basics.digests import content_digest
from montbench.jobs.basics.problems import InvalidInputError
from montbench.jobs.spec.sweep import expand_job
from montbench.service.database.tables import ArtifactRow, JobRow, LogRow, SourceRow, SweepRow, TaskRow
from montbench.service.removals.uploads import prune_uploads
from montbench.service.submissions import intake
from support import quick
from support.command import montbench
from support.showcase import with_a_regression
from support.site import JOB


def refusal(call, *arguments, **options):
    with pytest.raises(ApiError) as caught:
        call(*arguments, **options)
    return caught.value.status, str(caught.value)


def test_a_deleted_sweep_leaves_nothing(site):
    site.worker()
    sweep = site.client.wait(site.client.submit_sweep(JOB | {"k": [4, 8]}, idempotency_key="once"), timeout=60)

    deleted = site.client.delete_sweep(sweep.id)

    assert (deleted.jobs, deleted.files) == (2, 2)
    with site.service.database.read() as session:
        for table in (SweepRow, JobRow, TaskRow, LogRow, ArtifactRow):
            assert session.scalar(select(func.count()).select_from(table)) == 0
    assert site.client.results() == list(site.service.blobs.files()) == []
    assert refusal(site.client.delete_sweep, sweep.id)[0] == 404
    assert site.client.submit_sweep(JOB | {"k": [4, 8]}, idempotency_key="once").id != sweep.id


def test_jobs_that_came_from_its_cache_keep_everything(site):
    site.worker()
    first, second, third = site.run(), site.run(), site.run()

    def records(job):
        files = {item.name: site.client.artifact(job.id, item.name) for item in site.client.artifacts(job.id)}
        return (
            site.client.job(job.id).metrics,
            files,
            site.client.logs(job.id),
            site.http.get(f"/jobs/{job.id}").status_code,
        )

    before = records(third)
    for job in (first, second):
        assert site.client.delete_job(job.id).files == 0
        assert records(third) == before
    assert site.client.submit_job(JOB).cached


def test_the_result_before_a_deleted_one_stands_again(site):
    site.worker()
    earlier, later = site.run(), site.run(seeds=2)

    site.client.delete_job(later.id)

    assert [job.id for job in site.client.results()] == [earlier.id]


def test_only_its_submitter_or_an_admin_deletes_and_only_what_has_finished(sqlite_site):
    ada, bob = sqlite_site.client_for("ada"), sqlite_site.client_for("bob")
    job = ada.submit_job(JOB)

    assert refusal(ada.delete_job, job.id) == (409, f"Job {job.id} has not finished. Cancel it first.")
    ada.cancel_job(job.id)
    assert refusal(bob.delete_job, job.id)[0] == refusal(ada.delete_job, job.id, force=True)[0] == 403
    assert ada.delete_job(job.id).jobs == 1


def test_a_late_report_for_a_deleted_task_is_not_taken_for_the_next(sqlite_site):
    hand = sqlite_site.hand()
    job = sqlite_site.client.submit_job(JOB)
    stale = hand.claim()
    sqlite_site.client.cancel_job(job.id)
    sqlite_site.client.delete_job(job.id)
    sqlite_site.client.submit_job(JOB | {"k": 4})
    assert hand.claim().task > stale.task

    outcome = Outcome(attempt=stale.attempt, figures=quick.figures(stale))
    assert refusal(hand.api.finish, stale.task, outcome)[0] in (404, 409)


def test_history_is_kept_unless_an_admin_insists(open_site, tmp_path):
    site = open_site(repositories={(tmp_path / "repo").as_uri(): None})
    regression = with_a_regression(site, tmp_path / "repo")
    checks = list(site.client.checks())
    after = site.client.job(regression.cause.after.job)

    assert "delete the sweep" in refusal(site.client.delete_job, after.id, force=True)[1]
    assert "rests on it" in refusal(site.client.delete_sweep, after.sweep)[1]
    site.client.delete_sweep(after.sweep, force=True)

    assert list(site.client.regressions()) == []
    assert len(list(site.client.checks())) == len(checks) - 1
    for page in ("/", "/trends", "/compare", "/fleet"):
        site.http.get(page).raise_for_status()
    for sweep in list(site.client.sweeps()):
        site.client.delete_sweep(sweep.id, force=True)
    assert list(site.client.jobs()) == []


def test_only_unused_uploads_are_deleted(site):
    used, scheduled, unused, new = (f"module top; // {name}".encode() for name in ("a", "b", "c", "d"))
    site.client.upload_sources([used, scheduled, unused])

    def sweep(content):
        return {"design": {"top": "top", "sources": ["a.v"], "files": {"a.v": content_digest(content)}}}

    site.client.submit_job(sweep(used))
    site.http.post(
        "/api/v1/schedules", json={"name": "n", "cron": "0 0 1 1 *", "sweep": sweep(scheduled)}
    ).raise_for_status()
    with site.service.database.write() as session:
        session.execute(update(SourceRow).values(uploaded_at=0))
    site.client.upload_sources([new])

    assert prune_uploads(site.service).files == 1
    assert site.client.upload_sources([used, scheduled, unused, new]) == 1
    assert refusal(site.client.delete_source, content_digest(used))[0] == 409
    assert refusal(site.client_for("bob").delete_source, content_digest(new))[0] == 403
    site.client.delete_source(content_digest(new))
    assert site.client.upload_sources([new]) == 1


def test_a_job_is_not_stored_without_an_upload_that_was_deleted_meanwhile(sqlite_site):
    sqlite_site.client.upload_sources([source := b"module top; endmodule"])
    design = {"top": "top", "sources": ["a.v"], "files": {"a.v": content_digest(source)}}
    submission = intake.prepare(sqlite_site.service, expand_job({"design": design}), "ada")
    sqlite_site.client.delete_source(content_digest(source))

    with pytest.raises(InvalidInputError, match="has been deleted"):
        intake.submit(sqlite_site.service, submission, as_sweep=False)
    assert list(sqlite_site.client.jobs()) == []


def test_the_command_deletes_a_job_or_a_sweep(sqlite_site):
    sqlite_site.worker()
    sweep = sqlite_site.run_sweep(k=[4, 8, 16])

    assert "jobs: 1," in montbench("delete", sweep.jobs[0].id, server=sqlite_site.url).stdout
    assert "jobs: 2," in montbench("delete", sweep.id, server=sqlite_site.url).stdout
    assert "neither a job nor a sweep" in montbench("delete", sweep.id, server=sqlite_site.url, status=2).stderr
