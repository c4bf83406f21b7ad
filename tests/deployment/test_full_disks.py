"""Disks that are really full: a worker's, the service's and PostgreSQL's."""

import random
import shutil
import subprocess
from contextlib import ExitStack

import pytest

from support.command import montbench
from support.disks import fill, on_a_full_disk, small_disk, with_own_mounts
from support.servers import MONTBENCH, QUICK_WORKER, Postgres, Process, environment, eventually
from support.site import JOB, Site


def noisy(workspace, lease):
    """Files and logs that do not compress."""
    noise = random.Random(lease.task)
    workspace.write({"noise.bin": noise.randbytes(300_000)})
    workspace.keep("noise.bin")
    workspace.log(noise.randbytes(100_000).hex())


@with_own_mounts
def test_a_worker_with_a_full_disk_stops_claiming_until_there_is_room(folder):
    disk = small_disk(folder / "scratch", 64)
    env = environment() | {"TMPDIR": str(disk)}
    with ExitStack() as stack:
        site = stack.enter_context(Site(home=folder / "home", max_faults=1, lease_s=6))
        worker = stack.enter_context(Process([*QUICK_WORKER, site.url], folder / "worker.log", env=env))
        eventually(lambda: "working" in worker.output())
        # It is in a long poll by now, so it gets a task that it cannot run.
        filler = fill(disk)
        sweep = site.client.submit_sweep(JOB | {"n_bits": list(range(16, 36))})
        eventually(lambda: [worker.status for worker in site.client.workers()] == ["failing"])
        assert "The worker's disk is full" in site.client.job(sweep.jobs[-1].id).waiting

        good = site.worker(name="good")
        assert site.client.wait(sweep, timeout=120).counts["succeeded"] == 20
        assert {stage.worker for job in sweep.jobs for stage in site.client.stages(job.id)} == {"good"}

        site.client.drain_worker(good.id)
        good.wait()
        filler.unlink()
        assert site.run().status == "succeeded"


def test_doctor_fails_on_a_full_disk(tmp_path):
    env = environment(home=tmp_path) | {"TMPDIR": str(tmp_path / "full")}
    command = on_a_full_disk(tmp_path / "full", [*MONTBENCH, "doctor", "--format", "csv"])

    doctor = subprocess.run(command, env=env, capture_output=True, text=True)

    assert doctor.returncode == 3 and "scratch folder,missing,\"The worker's disk is full" in doctor.stdout, doctor


@pytest.mark.verify
@with_own_mounts
def test_jobs_are_deleted_and_pruned_on_the_services_full_disk(folder):
    home = small_disk(folder / "home", 32)
    with Site(home=home, min_free_mb=1) as site:
        site.worker(noisy)
        first, second, third = (site.run_sweep(k=k, n_bits=[16, 17]) for k in (4, 8, 16))
        fill(home)
        assert site.http.get("/healthz").status_code == 507
        assert site.client.delete_sweep(first.id).size > 2_000_000
    fill(home)
    assert "jobs: 2" in montbench("delete", second.id, home=home).stdout
    fill(home)
    assert "Dropped 10 files" in montbench("prune", "--days", 0, home=home).stdout

    with Site(home=home, min_free_mb=1) as site:
        assert [job.id for job in site.client.results()] == [job.id for job in third.jobs][::-1]
        assert site.http.get("/healthz").status_code == 200
    montbench("fsck", home=home)


@with_own_mounts
def test_a_full_postgresql_volume_shows_and_can_be_pruned(folder):
    volume = small_disk(folder / "volume", 160)
    with Postgres(parent=volume) as postgres:
        settings = {"home": folder / "home", "database_url": postgres.new_database()}
        with Site(**settings, tick_s=0.1) as site:
            site.worker(noisy)
            sweep = site.run_sweep(n_bits=list(range(16, 26)))
            fill(volume)
            eventually(lambda: site.http.get("/healthz").status_code == 507)
            assert "database's disk is full" in site.http.post("/api/v1/jobs", json=JOB).json()["detail"]

            assert site.client.delete_job(sweep.jobs[0].id).jobs == 1
            assert "Dropped 45 files" in montbench("prune", "--days", 0, **settings).stdout

            eventually(lambda: site.http.get("/healthz").status_code == 200, seconds=20)
            # The logs took 9 MB, and 2 MB are set aside again.
            assert shutil.disk_usage(volume).free > 4 * 2**20
            assert len(site.client.results()) == 9
