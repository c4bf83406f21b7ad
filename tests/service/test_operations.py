"""Health, metrics, retention, migrations and a full disk."""

import errno
import os

import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from prometheus_client.parser import text_string_to_metric_families
from sqlalchemy import event, text, update

from montbench.client import UnavailableError
from montbench.service.database.migrate import NewerSchemaError
from montbench.service.database.tables import Base, JobRow
from montbench.service.removals.retention import prune
from support.site import JOB


def age(site, days):
    with site.service.database.write() as session:
        session.execute(update(JobRow).values(finished_at=JobRow.finished_at - days * 86_400))
    for path in site.service.settings.home.glob("artifacts/??/*"):
        os.utime(path, (0, 0))


def test_health_and_metrics(site):
    site.client.submit_sweep(JOB | {"k": [4, 8, 16]})
    site.client.submit_job(JOB | {"labels": {"site": "moon"}})
    hand = site.hand()
    hand.do(4)
    hand.finish(hand.claim(), failure={"kind": "infrastructure", "message": "It fell over."})
    hand.claim()
    site.http.get("/api/v1/jobs/none")

    families = text_string_to_metric_families(site.http.get("/metrics").text)

    samples = {(sample.name, *sample.labels.values()): sample.value for family in families for sample in family.samples}
    assert {
        ("montbench_jobs", "succeeded"): 1,
        ("montbench_jobs", "queued"): 2,
        ("montbench_tasks_queued", "cxxrtl"): 2,
        ("montbench_tasks_running", "nextpnr"): 1,
        ("montbench_tasks_unserved",): 1,
        ("montbench_workers", "online"): 1,
        ("montbench_worker_faults_total", hand.id, "hand"): 1,
        ("montbench_requests_total", "submit_sweep", "202"): 1,
        ("montbench_requests_total", "get_job", "404"): 1,
        ("montbench_request_seconds_count", "finish_task"): 5,
    }.items() <= samples.items()
    assert samples["montbench_database_bytes",] > 100_000
    assert site.http.get("/healthz").json()["status"] == "ok"


def test_retention_drops_old_files_and_never_a_result(site):
    site.worker()
    old, reused = site.run_sweep(k=[4, 8]).jobs
    age(site, days=40)
    site.run(k=8)

    pruned = prune(site.service, days=30)

    assert pruned.files == 1
    assert site.client.job(old.id).model_dump(exclude={"finished_at"}) == old.model_dump(exclude={"finished_at"})
    assert {artifact.name.partition("/")[0] for artifact in site.client.artifacts(old.id)} == {"sources"}
    assert site.client.logs(old.id) == []
    assert site.client.artifact(reused.id, "synthesise/netlist.json")
    assert site.http.get(f"/jobs/{old.id}").status_code == 200
    # A new seed needs the netlist, which is made again.
    more = site.run(k=4, seeds=2)
    assert [stage.cached for stage in site.client.stages(more.id)] == [True, False, True, True, False]


def test_retention_spares_the_files_of_unfinished_jobs_and_fresh_uploads(site):
    hand = site.hand()
    site.client.submit_job(JOB)
    hand.do(2)
    age(site, days=40)
    hand.upload("about to be named")

    assert prune(site.service, days=0).files == 0
    assert len(list(site.service.blobs.files())) == 2


def test_a_nearly_full_disk_stops_new_work_and_loses_none(site):
    hand = site.hand()
    job = site.client.submit_job(JOB)
    running = hand.claim()

    site.service.settings.min_free_mb = 2**40

    hand.finish(running)
    for answer in (site.http.post("/api/v1/jobs", json=JOB), site.http.get("/healthz")):
        assert (answer.status_code, "disk is nearly full" in answer.json()["detail"]) == (507, True)
    with pytest.raises(UnavailableError, match="nearly full"):
        hand.claim()
    assert "nearly full" in site.client.job(job.id).waiting

    site.service.settings.min_free_mb = 0

    assert len(hand.do()) == 3


def test_an_upload_onto_a_full_disk_leaves_nothing(sqlite_site, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "fsync", full)

    with pytest.raises(UnavailableError, match="disk is full"):
        sqlite_site.hand().upload("netlist")
    assert list(sqlite_site.service.blobs.store.files()) == []


def test_a_full_sqlite_file_refuses_a_sweep_whole(sqlite_site):
    engine = sqlite_site.service.database.engine
    event.listen(engine, "checkout", lambda connection, *_: connection.execute("PRAGMA max_page_count = 1"))

    answer = sqlite_site.http.post("/api/v1/sweeps", json=JOB | {"n_bits": list(range(16, 200))})

    assert (answer.status_code, "disk is full" in answer.json()["detail"]) == (507, True)
    assert list(sqlite_site.client.jobs()) == list(sqlite_site.client.sweeps()) == []


def test_the_migrations_build_the_tables_that_the_code_has(site):
    with site.service.database.read() as session:
        assert compare_metadata(MigrationContext.configure(session.connection()), Base.metadata) == []


def test_a_newer_schema_stops_the_service(open_site):
    site = open_site()
    with site.service.database.write() as session:
        session.execute(text("UPDATE alembic_version SET version_num = '9999'"))

    assert site.http.get("/healthz").status_code == 503
    with pytest.raises(NewerSchemaError, match=r"schema 9999, which is newer.*Upgrade montbench"):
        open_site()
