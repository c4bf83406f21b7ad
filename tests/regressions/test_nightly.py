"""A branch against its own history: steps, drift, reporting once, accepting and mending."""

from montbench.client import Client
from montbench.service.context import Service
from montbench.service.settings import Settings
from montbench.service.upkeep.backup import back_up, restore
from support.made_up import MadeUpToolkit
from support.receivers import webhook
from support.selection import mainly_on
from support.servers import eventually
from support.site import Site


def nights(bench, *designs):
    verdicts = []
    for figures in designs:
        bench.commit(**figures)
        verdicts.append(bench.night().verdicts[0].verdict)
    return verdicts


def states(bench):
    return [(item.finding.metric, item.status) for item in bench.client.regressions()][::-1]


@mainly_on("postgresql")
def test_a_loss_is_reported_once_with_its_cause(any_bench):
    bench = any_bench
    with webhook() as receiver:
        bench.client.create_channel("hook", "webhook", receiver.url, events=["regression"])
        good = bench.commit()
        first = bench.night()
        between = [bench.commit("Rename", name="b"), bench.commit("Drop a register", mhz=80)]
        later = [bench.night(), bench.night()]
        bench.commit(mhz=80, name="c")
        later.append(bench.night())
        eventually(lambda: receiver.posts)
        assert len(bench.client.deliveries("hook")) == 1

    (regression,) = bench.client.regressions(status="open", branch="main")
    assert (first.outcome, [check.outcome for check in later]) == ("no_baseline", ["failed"] * 3)
    assert {f.regression for check in later for f in check.verdicts[0].findings} == {regression.id, None}
    assert (regression.cause.before.source.commit, [c.id for c in regression.cause.commits]) == (good, between)
    notice = receiver.posts[0].json
    assert notice["subject"] == "1 regression in night"
    assert all(words in notice["text"] for words in (regression.id, "Drop a register", "operand_q to sum_80_q"))
    history = list(bench.client.history(regression.series, "main"))[::-1]
    assert [(point.verdict, point.regressions) for point in history] == [
        *(("new", []), ("regressed", [regression.id]), ("regressed", []))
    ]
    assert len(history[0].fmax_samples) == 10
    assert [(series.branch, series.open_regressions) for series in bench.client.series(design="core")] == [("main", 1)]


def test_slow_drift_is_caught_against_the_accepted_level(bench):
    steps = [{"mhz": 100 - 1.2 * night, "luts": 300 + 4 * night, "noise": 0.1} for night in range(7)]

    assert nights(bench, *steps[:4]) == ["new", "unchanged", "unchanged", "regressed"]
    for regression in bench.client.regressions():
        assert (regression.finding.drift, len(regression.cause.commits)) == (True, 3)
        bench.client.accept_regression(regression.id, "Features cost")
    assert nights(bench, *steps[4:]) == ["unchanged", "unchanged", "regressed"]
    assert states(bench) == [("fmax_mhz", "accepted"), ("luts", "accepted"), ("fmax_mhz", "open"), ("luts", "open")]


def test_a_further_loss_is_news_and_each_is_closed_when_it_is_mended(bench):
    nights(bench, {}, {"mhz": 90}, {"mhz": 80})
    assert states(bench) == [("fmax_mhz", "open")] * 2

    assert nights(bench, {"mhz": 90, "name": "b"}) == ["regressed"]
    assert states(bench) == [("fmax_mhz", "open"), ("fmax_mhz", "fixed")]

    assert nights(bench, {"name": "c"}, {"name": "d"}, {"mhz": 90}) == ["improved", "unchanged", "regressed"]
    assert states(bench) == [("fmax_mhz", "fixed"), ("fmax_mhz", "fixed"), ("fmax_mhz", "open")]


def test_a_gain_raises_the_level(bench):
    steps = ({"mhz": mhz, "noise": 0.1} for mhz in (100, 120, 117.5, 115))

    assert nights(bench, *steps) == ["new", "improved", "unchanged", "regressed"]


def test_a_broken_night_hides_no_loss(bench):
    broken = {"fails": "does_not_fit"}

    assert nights(bench, {}, broken, broken | {"name": "b"}, {"mhz": 90}) == ["new", *["regressed"] * 3]
    assert states(bench) == [("fits", "fixed"), ("fmax_mhz", "open")]


def test_new_tools_are_a_step_in_the_history_and_no_regression(bench):
    nights(bench, {})
    bench.use(MadeUpToolkit("2.0", speed=0.8))
    (verdict,) = bench.night().verdicts

    assert (verdict.verdict, nights(bench, {"name": "b"}), states(bench)) == ("unchanged", ["unchanged"], [])
    assert "By that alone: fmax 100" in verdict.tool_change or "By that alone: fmax 99" in verdict.tool_change
    changes = [point.tool_change for point in bench.client.history(verdict.series, "main")]
    paged = bench.site.http.get(f"/api/v1/series/{verdict.series}/history?branch=main&limit=2").json()
    assert changes == [None, "nextpnr 1.0 to 2.0", None] == [*(item["tool_change"] for item in paged["items"]), None]


def test_an_old_pipeline_that_runs_again_is_no_regression_and_no_baseline(bench):
    for commit, mhz in (("a", 100), ("b", 100.5), ("c", 120)):
        bench.check("main", commit, mhz=mhz)

    assert (bench.check("main", "b", mhz=100.5).outcome, states(bench)) == ("passed", [])
    assert bench.check("work", "d", mhz=110).verdicts[0].baseline.commit == "c"


def test_a_backup_keeps_verdicts_regressions_and_levels(bench, postgres, tmp_path):
    nights(bench, {}, {"mhz": 90})
    settings = {"home": tmp_path / "new", "database_url": postgres.new_database(), "repositories": bench.repo.url}
    back_up(bench.site.service, tmp_path / "backup.zip")
    restore(service := Service(Settings(**settings)), tmp_path / "backup.zip")
    service.database.close()

    def everything(client: Client):
        return list(client.regressions()), [client.check(check.id) for check in client.checks()]

    with Site(**settings) as site:
        assert everything(site.client) == everything(bench.client)
        restored = type(bench)(site, bench.repo)
        assert (nights(restored, {"mhz": 90, "name": "b"}), states(restored)) == (["regressed"], [("fmax_mhz", "open")])
