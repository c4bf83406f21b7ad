"""Leases, fencing and the order of claims."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import event, update

from montbench.client import ApiError
from montbench.jobs.api.protocol import Claim, Heartbeat
from montbench.jobs.stages.outcomes import METHOD
from montbench.jobs.stages.synthesise import Synthesis
from montbench.service.database.tables import JobRow, TaskRow
from montbench.service.fleet import registry
from montbench.service.queue import reconciler
from support import quick
from support.selection import mainly_on
from support.servers import eventually
from support.site import JOB


def k_of(lease):
    return int(lease.title.partition("k=")[2].split()[0])


def test_a_job_goes_through_its_stages_with_one_synthesis_for_all_seeds(site):
    job = site.client.submit_job(JOB | {"seeds": 3})

    leases = site.hand().do(9)

    assert [lease.title.partition(":")[0] for lease in leases] == [
        "simulate",
        "synthesise",
        "resimulate",
        "place-1",
        "place-2",
        "place-3",
    ]
    job = site.client.job(job.id)
    assert (job.status, job.metrics.slices, job.ranges["fmax_mhz"]) == ("succeeded", 220, (101, 103))


def test_claims_at_the_same_moment_never_share_a_task(site):
    site.client.submit_sweep(JOB | {"n_bits": list(range(16, 36)), "seeds": 2})

    with ThreadPoolExecutor(6) as pool:
        done = [lease for leases in pool.map(lambda _: site.hand().do(), range(6)) for lease in leases]
    done += site.hand().do()

    assert len(done) == len({lease.task for lease in done}) == 100
    assert {job.status for job in site.client.jobs()} == {"succeeded"}


def test_claim_heartbeat_and_finish_may_each_be_sent_twice(site):
    hand = site.hand()
    job = site.client.submit_sweep(JOB | {"k": [4, 8]}).jobs[0]

    lease = hand.claim(key="once")
    assert hand.claim(key="once") == lease
    for offset, text in ((0, "ab"), (0, "ab"), (0, "abcd"), (4, "e")):
        hand.api.heartbeat(lease.task, Heartbeat(attempt=1, log_offset=offset, log=text))
    hand.finish(lease)
    hand.finish(lease)

    assert "".join(chunk.text for chunk in site.client.logs(job.id)) == "abcde"
    assert [stage.name for stage in site.client.stages(job.id)] == ["simulate", "synthesise"]


def test_an_expired_lease_goes_to_another_worker_and_the_first_is_fenced(open_site):
    site = open_site(lease_s=1.5)
    frozen, other = site.hand(), site.hand()
    job = site.client.submit_job(JOB)
    stale = frozen.claim()

    # The synthesis is offered first, since it does not wait for the simulation.
    fresh = eventually(lambda: (lease := other.claim()) and lease.order.stage == "simulate" and lease)

    assert (fresh.task, fresh.attempt) == (stale.task, 2)
    for write in (lambda: frozen.finish(stale), lambda: frozen.api.heartbeat(stale.task, Heartbeat(attempt=1))):
        with pytest.raises(ApiError, match="no longer holds"):
            write()
    assert "fell silent" in site.client.logs(job.id)[0].text


def test_no_lease_expires_for_one_period_after_a_start_or_a_gap(site, monkeypatch):
    job = site.client.submit_job(JOB)
    site.hand().claim()
    tender = reconciler.Reconciler(site.service)
    real_now, ahead = reconciler.now, [0]
    monkeypatch.setattr(reconciler, "now", lambda session: real_now(session) + ahead[0])

    def status_at(*offsets):
        for ahead[0] in offsets:
            tender.tick()
        return site.client.stages(job.id)[0].status

    # The lease of 30 s has long run out at each of these.
    assert status_at(100, 110, 120) == "running"
    assert status_at(200, 210, 220) == "running"
    assert status_at(231) == "queued"


def test_figures_of_another_stage_or_without_their_netlist_are_refused(site):
    hand = site.hand()
    site.client.submit_job(JOB)
    lease = hand.claim()

    with pytest.raises(ApiError, match="those of simulate"):
        hand.finish(lease, figures=Synthesis(cells={}))
    hand.finish(lease)
    lease = hand.claim()
    with pytest.raises(ApiError, match="a later stage needs it"):
        hand.finish(lease, figures=quick.figures(lease))
    with pytest.raises(ApiError, match="has not been uploaded"):
        hand.finish(
            lease, figures=quick.figures(lease), artifacts={"netlist.json": "0" * 64}, products=["netlist.json"]
        )


def test_a_file_must_match_its_digest(sqlite_site):
    assert sqlite_site.http.put(f"/api/v1/files/{'0' * 64}", content=b"x").status_code == 422
    assert sqlite_site.http.get(f"/api/v1/files/{'0' * 64}").status_code == 404
    assert list(sqlite_site.service.blobs.store.incoming.iterdir()) == []


@pytest.mark.parametrize("info", [{"protocol": 0}, {"method": 99}])
def test_a_worker_of_another_protocol_or_method_is_refused(sqlite_site, info):
    with pytest.raises(ApiError, match="Install the same montbench"):
        sqlite_site.hand(**info)


def test_a_worker_gets_no_more_work_once_the_service_has_a_new_method(sqlite_site, monkeypatch):
    hand = sqlite_site.hand()
    sqlite_site.client.submit_job(JOB)
    monkeypatch.setattr(registry, "METHOD", METHOD + 1)

    with pytest.raises(ApiError, match="Install the same montbench"):
        hand.api.claim(hand.id, Claim(key="a"))


def test_a_higher_priority_goes_first(site):
    for k, priority in ((4, -1), (8, 0), (16, 5)):
        site.client.submit_job(JOB | {"k": k, "priority": priority})

    assert [k_of(lease) for lease in site.hand().do()] == [16] * 4 + [8] * 4 + [4] * 4


@pytest.mark.verify
def test_a_sweep_of_5000_jobs_does_not_block_another_submitters_check(site):
    hand = site.hand()
    site.client_for("research").submit_sweep(JOB | {"n_bits": list(range(16, 2516)), "k": [8, 16]}, jobs=False)
    hand.do(40)

    check = site.client_for("ci").submit_sweep(JOB | {"k": [2, 4]})
    ours = [k_of(lease) < 8 for lease in hand.do(20)]

    assert site.client.sweep(check.id).status == "succeeded"
    # Neither waits for the other.
    assert sum(ours) == 8
    assert not all(ours[:8])


@mainly_on("postgresql")
def test_a_claim_reads_the_queue_only_through_indexes(site):
    """So its cost does not grow with the queue. `benchmarks/queue_rate.py` measures that."""
    site.client.submit_sweep(JOB | {"n_bits": list(range(16, 2016))}, jobs=False)
    hand, engine, statements = site.hand(), site.service.database.engine, []
    sqlite = engine.dialect.name == "sqlite"
    if not sqlite:
        with engine.begin() as connection:
            connection.exec_driver_sql("ANALYZE")

    def record(connection, cursor, statement, parameters, context, many):
        statements.append((statement, parameters))

    event.listen(engine, "before_cursor_execute", record)
    hand.do(3)
    event.remove(engine, "before_cursor_execute", record)

    with engine.connect() as connection:
        plans = "\n".join(
            row[-1]
            for statement, parameters in statements
            if statement.startswith("SELECT") and "tasks" in statement
            for row in connection.exec_driver_sql(f"EXPLAIN {'QUERY PLAN ' * sqlite}{statement}", parameters)
        )
    assert "ix_tasks_claim_order" in plans
    assert not [scan for scan in ("SCAN tasks", "SCAN jobs", "Seq Scan on tasks", "Seq Scan on jobs") if scan in plans]


def test_an_unfinished_job_of_an_earlier_method_starts_again(site):
    job = site.client.submit_job(JOB)
    site.hand().do(2)
    with site.service.database.write() as session:
        session.execute(update(JobRow).values(method=METHOD - 1))
        session.execute(update(TaskRow).values(cache_key=None))

    reconciler.Reconciler(site.service).tick()

    job = site.client.job(job.id)
    assert (job.method, job.stage) == (METHOD, "simulate")
