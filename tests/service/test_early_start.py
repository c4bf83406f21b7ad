"""Synthesis and placement start while the RTL is still simulated, and count only once it has passed."""

import pytest

from montbench.client import ApiError
from montbench.jobs.stages.outcomes import Failure
from support.site import JOB

WRONG = Failure(kind="wrong_result", message="The product is wrong.")
TOO_LARGE = Failure(kind="does_not_fit", message="It needs more LUTs.")


def names(leases):
    return [lease.title.partition(":")[0] for lease in leases]


def simulating(site, **fields):
    """A job, a worker, and the lease of the job's simulation."""
    hand, job = site.hand(), site.client.submit_job(JOB | fields)
    return job, hand, hand.claim()


def test_a_job_is_placed_during_its_simulation_and_shows_nothing_until_every_check_has_ended(site):
    job, hand, simulation = simulating(site, seeds=2, proof_budget_s=60)

    def shown():
        seen = site.client.job(job.id)
        figures = [*seen.metrics.model_dump().values(), *(run.metrics or run.clocks for run in seen.runs)]
        return any(figures) or bool(list(site.client.results())) or "adder" in site.http.get(f"/jobs/{job.id}").text

    assert names(hand.do()) == ["synthesise", "place-1", "place-2"]
    assert not shown()
    hand.finish(simulation)
    checks = [hand.claim(), hand.claim()]
    assert names(checks) == ["prove", "resimulate"]
    for check in checks:
        assert not shown()
        hand.finish(check)

    assert shown()
    assert site.client.job(job.id).metrics.fmax_mhz == 101.5


@pytest.mark.parametrize("failure", [WRONG, Failure(kind="timeout", message="Too slow.")], ids=lambda one: one.kind)
def test_a_failed_simulation_withdraws_all_that_was_started(sqlite_site, failure):
    client = sqlite_site.client
    job, hand, simulation = simulating(sqlite_site, seeds=3)
    hand.do(2)
    running = hand.claim()

    hand.finish(simulation, failure=failure)

    failed = client.job(job.id)
    assert (failed.failure, failed.runs, failed.tools) == (failure, [], {"yosys": "0.0.quick"})
    assert [stage.name for stage in client.stages(job.id)] == ["simulate"]
    assert {artifact.name.partition("/")[0] for artifact in client.artifacts(job.id)} == {"sources"}
    assert (list(client.results()), hand.claim()) == ([], None)
    with pytest.raises(ApiError, match="no longer holds"):
        hand.finish(running)

    client.retry_job(job.id)
    again = [] if failure is WRONG else ["simulate", "resimulate", "place-2", "place-3"]
    assert names(hand.do()) == again


@pytest.mark.parametrize("verdict", [WRONG, None])
def test_a_synthesis_that_fails_first_waits_for_the_verdict(sqlite_site, verdict):
    job, hand, simulation = simulating(sqlite_site)
    hand.finish(hand.claim(), failure=TOO_LARGE)
    assert (sqlite_site.client.job(job.id).status, hand.claim()) == ("running", None)

    hand.finish(simulation, **({"failure": verdict} if verdict else {}))

    assert sqlite_site.client.job(job.id).failure == (verdict or TOO_LARGE)


def test_a_vendors_tool_waits_for_the_simulation(sqlite_site):
    job, _, _ = simulating(sqlite_site, device="xc7a100t", toolchain="vivado")

    assert [stage.name for stage in sqlite_site.client.stages(job.id)] == ["simulate"]
