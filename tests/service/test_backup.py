"""Backups, from each database into each."""

import zipfile

import pytest

from montbench.client import Client
from montbench.jobs.basics.problems import InvalidInputError
from montbench.service.context import Service
from montbench.service.errors import ServiceError
from montbench.service.settings import Settings
from montbench.service.upkeep.backup import back_up, restore
from support.command import montbench
from support.site import JOB, Site, digest_of_artifact, spoil


def restore_into(settings, path):
    service = Service(Settings(**settings))
    try:
        return restore(service, path)
    finally:
        service.database.close()


def changed_copy(folder, member, change):
    with zipfile.ZipFile(folder / "good.zip") as good, zipfile.ZipFile(folder / "bad.zip", "w") as bad:
        for name in good.namelist():
            if (data := change(good.read(name)) if name.startswith(member) else good.read(name)) is not None:
                bad.writestr(name, data)


def everything(client):
    jobs = [job.model_copy(update={"waiting": None}) for job in client.jobs()]
    files = {
        (job.id, item.name): client.artifact(job.id, item.name) for job in jobs for item in client.artifacts(job.id)
    }
    return jobs, files, list(client.sweeps()), [(client.stages(job.id), client.logs(job.id)) for job in jobs]


@pytest.mark.parametrize("target", ["sqlite", "postgresql"])
def test_a_restored_service_has_everything_and_goes_on(site, target, postgres, tmp_path):
    worker = site.worker()
    site.run_sweep(k=[4, 8], name="naïve 試験", seeds=2)
    site.client.drain_worker(worker.id)
    worker.wait()
    waiting = site.client.submit_job(JOB)
    token = site.client.create_token("ci", "submit").secret
    settings = {"home": tmp_path / "new", "database_url": postgres.new_database() if target == "postgresql" else None}

    back_up(site.service, tmp_path / "backup.zip")
    summary = restore_into(settings, tmp_path / "backup.zip")

    assert (summary.jobs, summary.artifacts) == (3, 2)
    with Site(**settings, require_tokens=True) as restored, Client(restored.url, token) as client:
        assert everything(client) == everything(site.client)
        restored.worker()
        assert client.wait(waiting, timeout=60).status == "succeeded"
        assert client.submit_job(JOB | {"k": 4}).cached


def test_restore_never_overwrites_but_takes_a_database_that_was_only_opened(open_site, storage, tmp_path):
    with Site(home=tmp_path / "source") as source:
        source.client.submit_job(JOB)
        back_up(source.service, tmp_path / "backup.zip")
    open_site().close()

    assert restore_into(storage, tmp_path / "backup.zip").jobs == 1
    with pytest.raises(ServiceError, match="is not empty"):
        restore_into(storage, tmp_path / "backup.zip")
    assert len(list(open_site().client.jobs())) == 1


@pytest.mark.parametrize(
    ("member", "change", "message"),
    [
        ("tables/tasks.jsonl", lambda data: data.partition(b"\n")[0], "not a whole montbench backup"),
        ("montbench-backup.json", lambda data: data.replace(b'ma": "0', b'ma": "9'), "newer than this montbench"),
    ],
)
def test_a_backup_with_damaged_tables_restores_nothing(sqlite_site, tmp_path, member, change, message):
    sqlite_site.client.submit_job(JOB)
    sqlite_site.hand().do(4)
    back_up(sqlite_site.service, tmp_path / "good.zip")
    changed_copy(tmp_path, member, change)

    with pytest.raises((InvalidInputError, ServiceError), match=message):
        restore_into({"home": tmp_path / "new"}, tmp_path / "bad.zip")

    assert restore_into({"home": tmp_path / "new"}, tmp_path / "good.zip").jobs == 1


def check_all_but_one_netlist(home, hit, spared):
    with Site(home=home) as restored:
        restored.worker()
        assert restored.client.job(hit.id).metrics == hit.metrics
        assert restored.client.artifact(spared.id, "synthesise/netlist.json")
        more = restored.run(k=hit.spec.k, seeds=2)
        assert more.status == "succeeded"
        assert [stage.name for stage in restored.client.stages(more.id) if not stage.cached] == [
            "synthesise",
            "place-2",
        ]


def test_a_backup_warns_of_a_flipped_bit_and_all_else_is_restored(sqlite_site, tmp_path):
    sqlite_site.worker()
    hit, spared = sqlite_site.run_sweep(k=[4, 8]).jobs
    spoil(sqlite_site, digest := digest_of_artifact(sqlite_site, hit))

    backup = montbench("backup", tmp_path / "backup.zip", home=tmp_path / "home", status=1)
    restored = montbench("restore", tmp_path / "backup.zip", home=tmp_path / "new")

    assert f"{digest} is damaged" in backup.stderr and f"{digest} is missing" in restored.stderr
    assert "Restored 2 jobs and 1 artifacts" in restored.stdout
    check_all_but_one_netlist(tmp_path / "new", hit, spared)


@pytest.mark.parametrize(("change", "state"), [(lambda data: data + b"x", "damaged"), (lambda data: None, "missing")])
def test_a_bad_artifact_in_a_backup_costs_only_itself(sqlite_site, tmp_path, change, state):
    sqlite_site.worker()
    hit, spared = sqlite_site.run_sweep(k=[4, 8]).jobs
    back_up(sqlite_site.service, tmp_path / "good.zip")
    digest = digest_of_artifact(sqlite_site, hit)
    changed_copy(tmp_path, f"artifacts/{digest}", change)

    assert restore_into({"home": tmp_path / "new"}, tmp_path / "bad.zip").lost == {digest: state}
    check_all_but_one_netlist(tmp_path / "new", hit, spared)
