import re
import shlex

import pytest

from montbench.jobs.basics.documents import load_document
from montbench.jobs.suites import suites
from support import quick
from support.showcase import ShapedToolkit


def statuses(site, **query):
    return {check.claim: check for check in site.client.claims(**query)}


@pytest.mark.parametrize(
    ("two_bits_mhz", "status", "holds"),
    [(80, "holds", True), (120, "does_not_hold", False), (99, "not_measured", None)],
)
def test_a_claim_holds_only_beyond_placement_noise(sqlite_site, two_bits_mhz, status, holds):
    def behave(_, lease):
        if lease.order.stage == "place":
            return quick.figures(lease).model_copy(update={"fmax_mhz": two_bits_mhz if "k=2" in lease.title else 100})
        return None

    sqlite_site.worker(behave)
    sweep = sqlite_site.run_sweep(algorithm="csa", k=[1, 2], params={"merge": 1})
    # Neither another part nor a setting that is not the paper's is held against these.
    others = [{"k": 2, "device": "ecp5-25k", "params": {"merge": 1}}, {"k": [1, 2], "params": {"merge": 4}}]
    sqlite_site.run_sweep(algorithm="csa", matrix=others)

    check = statuses(sqlite_site)["csa-clock"]
    (evidence,) = check.evidence
    assert (check.status, check.device, evidence.holds) == (status, "ecp5-85k", holds)
    assert (evidence.value, evidence.jobs) == (pytest.approx(100 / two_bits_mhz, abs=1e-3), [j.id for j in sweep.jobs])
    assert (
        evidence.figures
        == f"csa (256 bits, version 1, merge=1): k=1 clocks at 100.0 MHz, and k=2 clocks at {two_bits_mhz}.0 MHz."
    )
    assert (check.to_run is not None) == (status == "not_measured")
    elsewhere = statuses(sqlite_site, device="ecp5-25k")["csa-clock"]
    assert elsewhere.status == "not_measured"
    for command in filter(None, [check.to_run, elsewhere.to_run]):
        sqlite_site.client.wait(sqlite_site.client.submit_sweep(shlex.split(command)[1]), timeout=60)
    assert statuses(sqlite_site, device="ecp5-25k")["csa-clock"].evidence


def test_the_suite_gives_evidence_on_every_claim_that_an_open_part_can_hold(sqlite_site):
    site = sqlite_site
    assert {check.status for check in site.client.claims()} == {"not_measured"}
    site.worker(toolkit=ShapedToolkit(), slots=2)
    sweep = load_document(suites()["claims"].read_bytes()) | {"seeds": 1}
    assert site.client.wait(site.client.submit_sweep(sweep), timeout=300).counts["failed"] == 0

    checks = statuses(site)
    assert {name for name, check in checks.items() if not check.evidence} == {
        *("interleaved-atp", "llmonpro-delay", "llmonpro-latency", "llmonpro-luts", "llmonpro-ozturk")
    }
    assert "needs that part" in checks["interleaved-atp"].reason
    assert [item.value for item in checks["llmonpro-wiring"].evidence] == [0.6]
    assert checks["llmonpro-delay"].to_run == "montbench run san2021"
    for item in (item for check in checks.values() for item in check.evidence):
        assert not re.search(r"True|False|None|1000000|[{}]", f"{item.test} {item.at} {item.figures}")
