"""Workers that keep failing, tokens that act for another's workers, withdrawn reports, and a clock that is set back."""

import time
from datetime import UTC, datetime

import pytest
from sqlalchemy import event, update

from montbench.client import ApiError
from montbench.client.connection import Connection
from montbench.jobs.api.protocol import Claim, Heartbeat, Outcome
from montbench.service.database.tables import WorkerRow
from montbench.workers.runtime.workspace import StageError
from montbench.workers.toolkit import Toolkit
from support import quick
from support.command import montbench
from support.servers import eventually
from support.site import JOB, Hand

FAULT = {"failure": {"kind": "infrastructure", "message": "Yosys was ended by a signal."}}


def statuses(site):
    """Under a short lease, wait for them: after one pause of this process, a worker is offline until it announces."""
    return {worker.name: worker.status for worker in site.client.workers()}


def hand_with_token(site, name):
    return Hand(Connection(site.url, site.client.create_token(name, "worker").secret), "0.0.quick", {"name": name})


def test_a_worker_that_keeps_failing_is_set_aside_and_costs_no_job_a_retry(open_site):
    site = open_site(max_faults=1)
    bad, good = site.hand(name="bad"), site.hand(name="good")
    sweep = site.client.submit_sweep(JOB | {"n_bits": list(range(16, 36))})

    tried = []
    while lease := bad.claim():
        tried.append(lease.task)
        bad.finish(lease, **FAULT)
    good.do()

    assert len(tried) == len(set(tried)) == 3
    assert site.client.sweep(sweep.id).counts["succeeded"] == 20
    (listed,) = (worker for worker in site.client.workers() if worker.name == "bad")
    assert (listed.status, listed.faults) == ("failing", 3)
    assert listed.problem == "3 faults in a row; the last: Yosys was ended by a signal."
    assert "ended by a signal" in site.http.get("/fleet").text


def failing_worker_left_alone(site, **sweep):
    """Fails three tasks of the sweep while another worker could try them. The other then signs off."""
    bad, good = site.hand(name="bad"), site.hand(name="good")
    site.client.submit_sweep(JOB | sweep)
    for _ in range(3):
        good.announce()
        bad.finish(bad.claim(), **FAULT)
    good.api.sign_off(good.id)
    return bad


def test_it_gets_one_task_after_a_rest_and_is_back_when_that_succeeds(site):
    bad = failing_worker_left_alone(site, n_bits=list(range(16, 22)))
    job = site.client.submit_job(JOB)
    assert job.waiting.startswith("Every worker for it is failing. bad: 3 faults in a row")
    assert bad.claim() is None

    with site.service.database.write() as session:
        session.execute(update(WorkerRow).values(resting_until=WorkerRow.resting_until - site.service.settings.lease_s))
    trial = bad.claim()
    assert bad.claim() is None
    bad.finish(trial)

    assert statuses(site) == {"bad": "online"}
    eventually(lambda: bad.do() and {job.status for job in site.client.jobs()} == {"succeeded"})


def test_a_design_that_breaks_every_worker_fails_and_leaves_the_fleet_in_service(open_site):
    site = open_site(lease_s=3, max_faults=2)

    def behave(workspace, lease):
        if "k=4" in lease.title:
            raise StageError("infrastructure", "Yosys was ended by a signal.")

    for name in ("one", "two"):
        site.worker(behave, name=name)

    sweep = site.run_sweep(k=[4, 8], n_bits=list(range(16, 22)))

    assert {(job.spec.k, job.status) for job in sweep.jobs} == {(4, "failed"), (8, "succeeded")}
    eventually(lambda: statuses(site) == {"one": "online", "two": "online"})


def test_a_job_says_what_its_worker_lacks(sqlite_site, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr("importlib.util.find_spec", lambda _: None)
    sqlite_site.worker(toolkit=Toolkit(), name="bare")

    waiting = sqlite_site.client.submit_job(JOB).waiting

    assert waiting.startswith("No online worker has cxxrtl. On bare: Simulation needs a C++ compiler. Install g++")


def test_a_token_acts_only_for_its_own_workers(site):
    own, other = hand_with_token(site, "own"), hand_with_token(site, "other")
    job = site.client.submit_job(JOB)
    lease = own.claim()
    outcome = Outcome(attempt=lease.attempt, figures=quick.figures(lease))

    for call in (
        lambda: other.api.finish(lease.task, outcome),
        lambda: other.api.heartbeat(lease.task, Heartbeat(attempt=lease.attempt)),
        lambda: other.api.sign_off(own.id),
        lambda: other.api.announce(own.id, other.info),
        lambda: other.api.claim(own.id, Claim(key="stolen")),
    ):
        with pytest.raises(ApiError, match="belongs to another token") as refusal:
            call()
        assert refusal.value.status == 403

    own.finish(lease)
    assert site.client.stages(job.id)[0].worker == "own"
    assert {worker.name: worker.token for worker in site.client.workers()} == {"own": "own", "other": "other"}
    assert [entry.status for entry in site.client.audit(token="other")] == [403] * 5


@pytest.mark.parametrize("whose", [{"token": "stolen"}, {"worker": "stolen"}])
def test_withdrawn_reports_leave_the_results_and_the_cache(site, whose):
    stolen, honest = hand_with_token(site, "stolen"), hand_with_token(site, "honest")
    untouched, tainted = (site.client.submit_job(JOB | {"k": k}) for k in (4, 8))
    honest.do(7)
    stolen.do()
    copied, running = site.client.submit_job(JOB | {"k": 8}), site.client.submit_job(JOB | {"k": 16})
    held = stolen.claim()
    assert copied.cached
    site.client.revoke_token("stolen")

    withdrawn = site.client.withdraw(**whose)

    assert (withdrawn.tasks, withdrawn.jobs) == (1, 3)
    assert [job.id for job in site.client.results()] == [untouched.id]
    assert site.client.job(copied.id).metrics.atp is None
    assert len(honest.do()) == 1 + 4
    for job in (tainted, copied, running):
        assert {stage.worker for stage in site.client.stages(job.id)} == {"honest"}
    assert site.http.post(f"/api/v1/tasks/{held.task}/heartbeat", json={"attempt": held.attempt}).status_code == 409


def test_a_withdrawal_can_spare_earlier_reports_and_names_what_it_cannot_find(sqlite_site):
    hand = sqlite_site.hand()
    early = sqlite_site.client.submit_job(JOB)
    hand.do()
    time.sleep(0.01)
    since = datetime.now(UTC)
    sqlite_site.client.submit_job(JOB | {"k": 4})
    hand.do()

    assert sqlite_site.client.withdraw(worker="hand", since=since).jobs == 1
    assert [job.id for job in sqlite_site.client.results()] == [early.id]
    assert "No stored stage" in montbench("withdraw", "--worker", "hnad", server=sqlite_site.url, status=2).stderr
    assert "queued again: 1" in montbench("withdraw", "--worker", "hand", server=sqlite_site.url).stdout


def test_a_lease_expires_although_the_clock_was_set_back(open_site):
    site = open_site(lease_s=1)
    job = site.client.submit_job(JOB)
    assert site.hand(name="killed").claim()
    time.sleep(0.5)

    @event.listens_for(site.service.database.engine, "before_cursor_execute", retval=True)
    def an_hour_back(_connection, _cursor, statement, parameters, *_):
        earlier = statement.replace("clock_timestamp()", "clock_timestamp() - interval '1 hour'")
        return earlier.replace("julianday('now')", "julianday('now', '-1 hour')"), parameters

    site.worker(name="other")

    assert site.client.wait(job, timeout=60).status == "succeeded"
    eventually(lambda: statuses(site) == {"killed": "offline", "other": "online"})


def test_a_failing_worker_that_is_left_alone_tries_its_own_tasks_again(open_site):
    site = open_site(lease_s=2)
    bad = failing_worker_left_alone(site, k=[4, 8, 16])

    bad.finish(eventually(bad.claim))
    bad.do()

    assert {job.status for job in site.client.jobs()} == {"succeeded"}


def test_a_cancelled_job_loses_withdrawn_figures_and_stays_cancelled(sqlite_site):
    job = sqlite_site.client.submit_job(JOB | {"seeds": 2})
    sqlite_site.hand().do(4)
    assert sqlite_site.client.cancel_job(job.id).runs[0].metrics.fmax_mhz

    assert sqlite_site.client.withdraw(worker="hand").jobs == 0

    after = sqlite_site.client.job(job.id)
    assert after.status == "cancelled" and not any(run.metrics for run in after.runs)
