"""Real processes, ended with SIGKILL."""

import subprocess
import sys
import threading
import time
from contextlib import ExitStack

import pytest

from montbench.client import Client
from montbench.client.connection import Connection
from montbench.workers.runtime.options import WorkerOptions
from montbench.workers.runtime.worker import Worker
from support.data import ROOT
from support.quick import QuickToolkit
from support.servers import Api, Postgres, environment
from support.site import JOB, Site

LEASE_S = 3


@pytest.mark.parametrize("victim", ["api", pytest.param("database", marks=pytest.mark.verify)])
def test_a_healthy_run_survives_an_outage_longer_than_its_lease(tmp_path, victim):
    started, release, runs = threading.Event(), threading.Event(), []

    def behave(workspace, lease):
        runs.append(lease.order.stage)
        started.set()
        release.wait(300)

    with ExitStack() as stack:
        postgres = stack.enter_context(Postgres())
        env = environment(home=tmp_path, database_url=postgres.new_database(), lease_s=LEASE_S)
        api = stack.enter_context(Api(tmp_path / "api.log", env))
        client = stack.enter_context(Client(api.url))
        stack.enter_context(Worker(Connection(api.url), WorkerOptions(slots=2), QuickToolkit(behave))).start()
        stack.callback(release.set)
        job = client.submit_job(JOB)
        assert started.wait(60)

        server = api if victim == "api" else postgres
        server.kill()
        time.sleep(1.5 * LEASE_S)
        server.start()
        time.sleep(2 * LEASE_S)
        release.set()

        assert client.wait(job, timeout=120).status == "succeeded"
        assert sorted(runs) == ["place", "resimulate", "simulate", "synthesise"]


def test_two_api_processes_share_one_queue(postgres, tmp_path):
    settings = {"home": tmp_path, "database_url": postgres.new_database()}
    with Site(**settings) as one, Site(**settings) as other:
        one.worker()
        other.worker()

        sweep = one.run_sweep(n_bits=list(range(16, 26)), seeds=2)

        assert sweep.counts["succeeded"] == 10
        assert {stage.attempts for job in sweep.jobs for stage in other.client.stages(job.id)} == {1}


@pytest.mark.verify
def test_a_short_fault_trial():
    command = [sys.executable, ROOT / "benchmarks/fault_trial.py", "--jobs", "100", "--real", "1", "--rounds", "1"]

    trial = subprocess.run(command, env=environment(), capture_output=True, text=True)

    assert trial.returncode == 0, trial.stdout + trial.stderr
    assert "faults 6," in trial.stdout
    assert "succeeded 100," in trial.stdout
