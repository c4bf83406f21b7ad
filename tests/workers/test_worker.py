"""The run loop against a real service: cancelling, draining, limits and failures."""

import sys
import threading
import time

import psutil
import pytest

from montbench.client import ApiError
from montbench.client.connection import Connection
from montbench.workers.runtime.options import WorkerOptions
from montbench.workers.runtime.worker import Worker
from montbench.workers.runtime.workspace import LicenceBusyError, StageError, Tool
from support import quick
from support.selection import mainly_on
from support.servers import alive, eventually
from support.site import JOB


def long_placement(workspace, lease):
    if lease.order.stage == "place":
        quick.sleep(workspace, 600)


def running_tools():
    """The sleeps that this process's workers have started."""

    def sleeps():
        return [
            child for child in psutil.Process().children(recursive=True) if alive(child) and child.name() == "sleep"
        ]

    return eventually(lambda: _unless_gone(sleeps))


def _unless_gone(look):
    try:
        return look()
    except psutil.NoSuchProcess:
        return None


@mainly_on("sqlite")
def test_logs_are_live_and_cancel_kills_the_tool(site):
    site.worker(long_placement)
    job = site.client.submit_job(JOB)
    (tool,) = running_tools()
    eventually(lambda: "working\n" in "".join(chunk.text for chunk in site.client.logs(job.id)))

    assert site.client.cancel_job(job.id).status == "cancelled"

    eventually(lambda: not alive(tool))
    assert site.client.job(job.id).metrics.slices is None


def test_a_worker_that_stops_kills_its_tool_and_hands_the_task_back(site):
    with Worker(site.connection(), WorkerOptions(slots=1), quick.QuickToolkit(long_placement)) as worker:
        worker.start()
        job = site.client.submit_job(JOB)
        (tool,) = running_tools()

    assert not alive(tool)
    assert site.client.workers() == []
    assert site.hand().claim().attempt == 2
    assert site.client.job(job.id).status == "running"


def test_a_drained_worker_finishes_its_tasks_and_takes_no_other(site):
    started, release = threading.Barrier(3), threading.Event()
    worker = site.worker(lambda *_: (started.wait(60), release.wait(60), None)[-1], slots=3)
    job = site.client.submit_job(JOB)
    started.wait(60)

    assert site.client.drain_worker(worker.id).status == "draining"
    release.set()
    worker.wait()

    assert {stage.name: stage.status for stage in site.client.stages(job.id)} == {
        "simulate": "succeeded",
        "synthesise": "succeeded",
        "resimulate": "queued",
        "place-1": "queued",
    }


def test_whoever_waits_for_a_worker_is_woken_when_its_last_task_ends(sqlite_site):
    started, release = threading.Event(), threading.Event()
    worker = sqlite_site.worker(lambda *_: (started.set(), release.wait(60), None)[-1])
    assert not worker.wait_until_idle(600)
    sqlite_site.client.submit_job(JOB)
    assert started.wait(60)
    threading.Timer(0.1, release.set).start()

    assert worker.wait_until_idle(600)
    assert release.is_set()


@pytest.mark.parametrize(("limits", "most"), [({}, 3), ({"nextpnr": 1}, 1)])
def test_slots_and_tool_limits_bound_what_runs_at_once(open_site, limits, most):
    site = open_site(tool_limits=limits)
    running, peaks, reached = [], [], threading.Event()

    def behave(workspace, lease):
        if lease.order.stage == "place":
            running.append(lease.task)
            peaks.append(len(running))
            if len(running) >= most:
                reached.set()
            reached.wait(60)
            time.sleep(0.05)
            running.remove(lease.task)

    site.worker(behave, slots=3)

    assert site.run(seeds=8).status == "succeeded"
    assert max(peaks) == most


def test_a_seed_that_never_finishes_does_not_cost_the_others(open_site):
    site = open_site(time_limit_s=1)
    site.worker(lambda workspace, lease: quick.sleep(workspace, 600) if getattr(lease.order, "seed", 0) == 2 else None)

    job = site.run(seeds=3)

    assert [(run.status, run.failure and run.failure.kind) for run in job.runs] == [
        ("succeeded", None),
        ("failed", "timeout"),
        ("succeeded", None),
    ]
    assert (job.status, job.metrics.fmax_mhz) == ("succeeded", 102)


def test_a_busy_licence_means_waiting_and_not_failure(open_site):
    site = open_site(licence_wait_s=0.01, max_faults=1, lease_s=3)

    def behave(workspace, lease):
        if lease.order.stage == "synthesise" and lease.attempt <= 3:
            raise LicenceBusyError

    site.worker(behave)
    job = site.run()

    assert job.status == "succeeded"
    assert [stage.attempts for stage in site.client.stages(job.id)] == [1, 4, 1, 1]


def test_faults_of_infrastructure_are_retried_a_bounded_number_of_times(open_site):
    site = open_site(max_faults=3, lease_s=3)

    def behave(workspace, lease):
        raise StageError("infrastructure", "The disk fell off.")

    site.worker(behave)
    job = site.run()

    assert (job.status, job.failure.kind) == ("failed", "infrastructure")
    assert job.failure.message == "The disk fell off. Gave up after 3 faults."
    assert site.client.stages(job.id)[0].attempts == 3


def test_a_task_that_outgrows_its_memory_fails_where_no_worker_has_more(sqlite_site):
    hog = Tool("hog", (sys.executable, "-c", "import time; a = b'x' * 2**27; time.sleep(60)"))
    sqlite_site.worker(lambda workspace, _: workspace.run(hog, [], "log"), slots=2, memory_mb=100)

    job = sqlite_site.run()

    assert job.failure.kind == "infrastructure"
    assert "more than the 50 MB" in job.failure.message


def test_a_crash_in_our_own_code_fails_the_job_and_spares_the_worker(sqlite_site):
    sqlite_site.worker(lambda _, lease: 1 / 0 if "k=8" in lease.title else None)

    sweep = sqlite_site.run_sweep(k=[8, 16])

    assert [job.failure and job.failure.kind for job in sweep.jobs] == ["tool", None]


def test_an_artifact_over_the_limit_is_left_out_and_the_figures_are_kept(open_site):
    site = open_site(max_artifact_mb=1, max_log_mb=0.5)

    def behave(workspace, lease):
        workspace.write({"huge.log": "x" * 2**21, "small.log": "x"})
        workspace.keep("huge.log", "small.log")
        workspace.log("\0" + "y" * 2**20)

    site.worker(behave)
    job = site.run()

    names = {artifact.name for artifact in site.client.artifacts(job.id)}
    log = "".join(chunk.text for chunk in site.client.logs(job.id) if chunk.stage == "simulate")
    assert job.status == "succeeded"
    assert "place-1/small.log" in names
    assert "place-1/huge.log" not in names
    assert log.endswith("cut at 0.5 MB. The artifacts have all of it.\n")
    assert len(log) < 2**19 + 100


@mainly_on("sqlite")
def test_a_worker_whose_token_is_revoked_stops(open_site):
    site = open_site(require_tokens=True, lease_s=1)
    connection = Connection(site.url, site.client.create_token("lab", "worker").secret)

    with Worker(connection, WorkerOptions(slots=1), quick.QuickToolkit()) as worker:
        worker.start()
        site.client.revoke_token("lab")
        with pytest.raises(ApiError, match="revoked"):
            worker.wait()
