"""Work inside Celery, with a real Redis: queues, their lengths, Celery's own commands, and what is killed."""

import json
import signal
import subprocess
from contextlib import ExitStack

import pytest
import redis

from support.servers import CELERY, QUICK_CELERY, Process, Redis, alive, environment, eventually
from support.site import JOB, Site


class Cluster(ExitStack):
    def __init__(self, folder):
        super().__init__()
        self.folder = folder
        self.redis = self.enter_context(Redis(folder))
        self.site = self.enter_context(Site(home=folder, broker_url=self.redis.url, lease_s=6))
        self.client = self.site.client
        self.env = environment(broker_url=self.redis.url, server=self.site.url)

    def worker(self, name, *options, place_s=0, app=QUICK_CELERY):
        command = [*app, "worker", "-l", "info", "-n", f"{name}@test", "--name", name, "--without-mingle", *options]
        env = self.env | {"QUICK_PLACE_S": str(place_s)}
        worker = self.enter_context(Process(command, self.folder / f"{name}.log", env=env))
        self.callback(worker.process.send_signal, signal.SIGQUIT)
        eventually(lambda: worker._running() and " ready." in worker.output(), seconds=300)
        return worker

    def celery(self, *arguments):
        return subprocess.run([*QUICK_CELERY, *arguments], env=self.env, capture_output=True, text=True, timeout=120)

    def length(self, queue):
        with redis.Redis.from_url(self.redis.url) as connection:
            return connection.llen(queue)

    def workers_of(self, job):
        return {stage.name: stage.worker for stage in self.client.stages(job.id)}


@pytest.fixture
def cluster(tmp_path):
    with Cluster(tmp_path) as cluster:
        yield cluster


def tools_of(worker):
    return [process for process in worker.descendants() if alive(process) and process.name() == "sleep"]


def test_a_queue_is_as_long_as_its_backlog_whatever_redis_loses(cluster):
    sweep = cluster.client.submit_sweep(JOB | {"n_bits": list(range(16, 266))})
    eventually(lambda: cluster.length("cxxrtl") == 250)

    cluster.redis.kill()
    eventually(lambda: cluster.site.http.get("/healthz").json()["broker"] == "unreachable")
    cluster.redis.start()
    eventually(lambda: cluster.length("cxxrtl") == 250)

    cluster.site.hand().do(1)
    eventually(lambda: (cluster.length("cxxrtl"), cluster.length("nextpnr")) == (249, 1))
    cluster.client.cancel_sweep(sweep.id)
    eventually(lambda: (cluster.length("cxxrtl"), cluster.length("nextpnr")) == (0, 0))
    assert cluster.site.http.get("/healthz").json()["status"] == "ok"


def test_a_worker_runs_only_the_toolchains_of_its_queues(cluster):
    cluster.worker("checks", "-Q", "cxxrtl,netlist", "--pool", "threads", "-c", "2")
    job = cluster.client.submit_job(JOB | {"seeds": 2})
    assert job.waiting == "No online worker has nextpnr."
    eventually(lambda: cluster.length("nextpnr") == 1)

    cluster.worker("places", "-Q", "nextpnr", "--pool", "solo")

    assert cluster.client.wait(job, timeout=120).status == "succeeded"
    places = dict.fromkeys(("synthesise", "place-1", "place-2"), "places")
    assert cluster.workers_of(job) == places | {"simulate": "checks", "resimulate": "checks"}


def test_a_worker_that_cannot_take_a_task_does_not_keep_it_from_one_that_can(cluster):
    cluster.worker("plain", "--pool", "threads", "-c", "4")
    cluster.worker("lab", "--pool", "threads", "-c", "1", "--label", "site=lab")

    job = cluster.site.run(labels={"site": "lab"})

    assert set(cluster.workers_of(job).values()) == {"lab"}


def test_concurrency_and_inspect_and_a_cold_shutdown(cluster):
    worker = cluster.worker("one", "-c", "2", place_s=600)
    job = cluster.client.submit_job(JOB | {"seeds": 3})
    eventually(lambda: len(tools_of(worker)) == 2 and cluster.length("nextpnr") == 1)
    tools = tools_of(worker)

    active = json.loads(cluster.celery("inspect", "active", "--json", "-t", "20", "-d", "one@test").stdout)["one@test"]
    assert [(task["name"], task["args"]) for task in active] == [("montbench.run", ["nextpnr"])] * 2
    assert [(listed.slots, listed.running) for listed in cluster.client.workers()] == [(2, 2)]

    worker.process.send_signal(signal.SIGQUIT)
    worker.process.wait(60)
    eventually(lambda: not any(map(alive, tools)))
    assert cluster.client.workers() == []
    assert "montbench_faults_total 0.0" in cluster.site.http.get("/metrics").text
    cluster.site.hand().do()
    assert cluster.client.job(job.id).status == "succeeded"


@pytest.mark.verify
def test_a_run_outlasts_redis_and_work_goes_on_when_it_is_back(cluster):
    worker = cluster.worker("one", "-c", "1", place_s=3)
    job = cluster.client.submit_job(JOB | {"seeds": 2})
    eventually(lambda: tools_of(worker))

    cluster.redis.kill()
    eventually(lambda: cluster.client.job(job.id).runs[0].status == "succeeded")
    cluster.redis.start()

    assert cluster.client.wait(job, timeout=120).status == "succeeded"
    assert {stage.attempts for stage in cluster.client.stages(job.id)} == {1}


def test_a_drained_worker_finishes_its_task_and_exits(cluster):
    worker = cluster.worker("one", "-c", "1", place_s=3)
    job = cluster.client.submit_job(JOB | {"seeds": 2})
    eventually(lambda: tools_of(worker))

    cluster.client.drain_worker(cluster.client.workers()[0].id)

    assert worker.process.wait(60) == 0
    assert [run.status for run in cluster.client.job(job.id).runs] == ["succeeded", "queued"]


def test_the_real_app_names_what_a_queue_lacks(cluster):
    def refusal(*options, **changes):
        command = [*CELERY, "-A", "montbench.workers", "worker", *options]
        run = subprocess.run(command, env=cluster.env | changes, capture_output=True, text=True, timeout=60)
        assert run.returncode == 1 and "Traceback" not in run.stderr, run.stderr
        return run.stderr

    assert "cannot serve the queue vivado. vivado is not on PATH" in refusal("-Q", "vivado")
    assert "Did you mean 'nextpnr'?" in refusal("-Q", "nextpr")
    assert "MONTBENCH_BROKER_URL is not a Redis URL" in refusal(MONTBENCH_BROKER_URL="")
