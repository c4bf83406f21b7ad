"""Artifacts are compressed, checked when read, and made again when they are lost, in a folder and in S3 alike."""

import json
import random

import pytest
import zstandard
from sqlalchemy import select, update

from montbench.client import ApiError, UnavailableError
from montbench.jobs.basics.digests import content_digest
from montbench.service.database.tables import LogRow, SourceRow
from montbench.service.errors import ServiceError
from montbench.service.removals.retention import prune
from montbench.service.storage.binding import ForeignFolderError
from montbench.service.storage.blobs import keys_of
from support.command import montbench
from support.site import JOB, Site, digest_of_artifact, spoil

NETLIST = "synthesise/netlist.json"


@pytest.fixture(params=["folder", "s3"])
def settings(request, tmp_path):
    return {"home": tmp_path / "home"} | (
        {"artifact_url": request.getfixturevalue("bucket")} if request.param == "s3" else {}
    )


@pytest.fixture
def site(settings):
    with Site(**settings, lease_s=3) as site:
        yield site


def remove(site, digest):
    site.service.blobs.store.delete(keys_of(digest)[0])


def keeping(contents):
    def behave(workspace, lease):
        if lease.order.stage == "place":
            workspace.write(contents)
            workspace.keep(*contents)
            workspace.log("a line of the log\n" * 5000)

    return behave


@pytest.mark.parametrize("settings", ["s3", pytest.param("folder", marks=pytest.mark.verify)], indirect=True)
def test_files_and_logs_are_compressed_and_come_back_as_they_were(site):
    contents = {"empty.txt": b"", "long.log": b"a line\n" * 500_000, "noise.bin": random.Random(1).randbytes(7_000_000)}
    site.worker(keeping(contents))

    job = site.run()

    sizes = {artifact.name: artifact.size for artifact in site.client.artifacts(job.id)}
    for name, content in contents.items():
        assert (site.client.artifact(job.id, f"place-1/{name}"), sizes[f"place-1/{name}"]) == (content, len(content))
    with site.service.blobs.store.open(keys_of(content_digest(contents["long.log"]))[0]) as file:
        stored = file.read()
    assert len(stored) < 5000 and zstandard.decompress(stored) == contents["long.log"]
    assert "".join(chunk.text for chunk in site.client.logs(job.id)).count("a line of the log\n") == 5000
    with site.service.database.read() as session:
        assert sum(len(row.text) + len(row.packed or b"") for row in session.scalars(select(LogRow))) < 2000


@pytest.mark.parametrize("harm", [spoil, remove])
def test_a_lost_netlist_is_synthesised_again_and_costs_no_retry(site, harm):
    first = site.client.submit_job(JOB)
    site.hand().do()
    harm(site, digest_of_artifact(site, first))
    site.worker(slots=2)

    more = site.run(seeds=4)

    stages = site.client.stages(more.id)
    assert [run.status for run in more.runs] == ["succeeded"] * 4
    assert [stage.name for stage in stages if not stage.cached] == ["synthesise", "place-2", "place-3", "place-4"]
    assert {worker.faults for worker in site.client.workers()} == {0}
    assert site.client.artifact(first.id, NETLIST)


def test_a_damaged_artifact_is_never_sent(site):
    site.worker()
    job = site.run()
    spoil(site, digest_of_artifact(site, job))

    with pytest.raises(ApiError, match="is damaged") as refusal:
        site.client.artifact(job.id, NETLIST)

    assert refusal.value.status == 410
    assert site.http.get(f"/jobs/{job.id}").status_code == 200


def test_a_store_that_spoils_every_copy_fails_the_job_in_the_end(sqlite_site):
    job, hand = sqlite_site.client.submit_job(JOB), sqlite_site.hand()
    syntheses = 0
    while lease := hand.claim():
        if lease.order.stage in ("simulate", "synthesise"):
            syntheses += lease.order.stage == "synthesise"
            hand.finish(lease)
        else:
            spoil(sqlite_site, digest := lease.order.files["netlist.json"])
            assert sqlite_site.http.get(f"/api/v1/files/{digest}").status_code == 404

    assert syntheses == 5
    assert "keeps losing a file" in sqlite_site.client.job(job.id).failure.message


@pytest.mark.parametrize("settings", ["folder", pytest.param("s3", marks=pytest.mark.verify)], indirect=True)
def test_fsck_names_what_is_bad_and_repair_drops_it_from_the_cache(site, settings):
    site.worker()
    damaged, missing, whole = site.run_sweep(k=[4, 8, 16]).jobs
    assert "none missing or damaged" in montbench("fsck", **settings).stderr
    spoil(site, digest_of_artifact(site, damaged))
    remove(site, digest_of_artifact(site, missing))

    faults = json.loads(montbench("fsck", "--format", "json", **settings, status=1).stdout)
    assert {(fault["state"], fault["job"], fault["name"]) for fault in faults} == {
        ("damaged", damaged.id, NETLIST),
        ("missing", missing.id, NETLIST),
    }
    assert site.client.submit_job(JOB | {"k": 4}).cached
    montbench("fsck", "--repair", **settings)

    assert json.loads(montbench("fsck", "--format", "json", **settings).stdout) == []
    assert [site.run(k=k).cached for k in (4, 8, 16)] == [False, False, True]
    assert site.client.job(whole.id) == whole and site.client.job(damaged.id).metrics == damaged.metrics


def test_a_damaged_source_is_named_and_can_be_stored_again(sqlite_site, tmp_path):
    sqlite_site.worker()
    job = sqlite_site.run()
    digest = digest_of_artifact(sqlite_site, job, "sources/mb_core.v")
    with sqlite_site.service.database.write() as session:
        session.execute(update(SourceRow).where(SourceRow.digest == digest).values(content=b"module other;"))

    with pytest.raises(ApiError, match="is damaged"):
        sqlite_site.client.artifact(job.id, "sources/mb_core.v")
    assert digest[:8] in montbench("fsck", "--repair", "--format", "csv", home=tmp_path / "home").stdout

    assert sqlite_site.run(fresh=True).status == "succeeded"
    assert content_digest(sqlite_site.client.artifact(job.id, "sources/mb_core.v")) == digest


def test_pruning_and_deleting_free_the_store(site):
    site.worker()
    one, _ = site.run_sweep(k=[4, 8]).jobs

    assert site.client.delete_job(one.id).files == 1
    assert prune(site.service, days=0).files == 1
    assert list(site.service.blobs.files()) == []


def test_two_replicas_on_s3_share_no_disk(bucket, postgres, tmp_path):
    shared = {"artifact_url": bucket, "database_url": postgres.new_database()}
    with Site(home=tmp_path / "one", **shared) as one, Site(home=tmp_path / "two", **shared) as two:
        job = one.client.submit_job(JOB)
        one.hand().do(2)
        two.worker()

        assert one.client.wait(job, timeout=60).status == "succeeded"
        assert one.client.artifact(job.id, NETLIST) == two.client.artifact(job.id, NETLIST)
        with pytest.raises(ForeignFolderError, match="belong to the database"):
            Site(home=tmp_path / "three", artifact_url=bucket)
    assert list(tmp_path.glob("*/artifacts")) == []


def test_a_backup_moves_artifacts_into_s3(sqlite_site, bucket, tmp_path):
    sqlite_site.worker()
    job = sqlite_site.run()
    with pytest.raises(ForeignFolderError, match="are not in s3://"):
        Site(home=tmp_path / "home", artifact_url=bucket)

    montbench("backup", tmp_path / "backup.zip", home=tmp_path / "home")
    montbench("restore", tmp_path / "backup.zip", home=tmp_path / "new", artifact_url=bucket)

    with Site(home=tmp_path / "new", artifact_url=bucket) as site:
        assert site.client.artifact(job.id, NETLIST) == sqlite_site.client.artifact(job.id, NETLIST)


def test_a_bucket_that_refuses_is_named_and_no_file_is_given_up(bucket, tmp_path, monkeypatch):
    with Site(home=tmp_path, artifact_url=bucket) as site:
        site.worker()
        job = site.run()
        monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "wrong")
        with pytest.raises(ServiceError, match=f"The bucket {bucket} cannot be used"):
            Site(home=tmp_path, artifact_url=bucket)

        # As when a mount is away, or the bucket has been emptied.
        site.service.blobs.store.delete("database.json")
        remove(site, digest_of_artifact(site, job))
        with pytest.raises(UnavailableError):
            site.client.artifact(job.id, NETLIST)
        assert site.http.get("/healthz").status_code == 503
        assert site.client.submit_job(JOB).cached


def test_retries_do_not_count_as_losses_of_a_file(sqlite_site):
    job = sqlite_site.client.submit_job(JOB)
    sqlite_site.hand().do(2)
    for _ in range(6):
        sqlite_site.client.cancel_job(job.id)
        sqlite_site.client.retry_job(job.id)
    spoil(sqlite_site, digest_of_artifact(sqlite_site, job))
    sqlite_site.worker()

    assert sqlite_site.client.wait(job, timeout=60).status == "succeeded"
