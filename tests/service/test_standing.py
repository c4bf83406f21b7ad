"""Which result stands: the newest commit's, over all its seeds, unless it is broken or has been shown wrong."""

import csv
import html
import io
import json
import re
import shlex
from statistics import median

import pytest

from montbench.client import ApiError
from support.commits import INTERFACE, Branch, FaultyToolkit, text_of
from support.made_up import DESIGN, source
from support.repositories import Repo
from support.site import Site


def slow(*values):
    return pytest.param(*values, marks=pytest.mark.verify)


def branch_of(site, folder):
    branch = Branch(site, folder)
    branch.toolkit = FaultyToolkit()
    branch.worker = site.worker(toolkit=branch.toolkit, name="lab")
    return branch


@pytest.fixture
def main(sqlite_site, tmp_path):
    return branch_of(sqlite_site, tmp_path)


@pytest.fixture
def any_main(site, tmp_path):
    """On each database in turn."""
    return branch_of(site, tmp_path)


def exported(main, format, **filters):
    return b"".join(main.client.report(format, **filters)).decode()


def history(main):
    (series,) = main.client.series(branch="main")
    return list(main.client.history(series.series, "main"))


@pytest.mark.parametrize(
    ("stage", "level", "fields"),
    [
        ("simulate", "rtl", {"modulus": "p256"}),
        slow("resimulate", "netlist", {"modulus": "p256"}),
        slow("prove", "proof", {"proof_budget_s": 9}),
        ("check", "board", {"board": "virtual"}),
    ],
)
def test_evidence_of_a_wrong_circuit_withdraws_its_results_before_and_after(main, stage, level, fields):
    before, other = main.run("a"), main.run("b", {"mhz": 90}, name="other")
    main.toolkit.wrong_in = stage
    wrong = main.run(None, **fields)
    main.toolkit.wrong_in = None
    after = main.run(None, device="ecp5-45k")

    assert main.standing() == [other.id]
    assert main.standing(id=before.id) == main.standing(commit="a" * 40) == []
    for job in (main.client.job(before.id), after):
        assert (job.withdrawn.job, job.withdrawn.level) == (wrong.id, level)
        assert (job.verified, job.assurance, job.answered, job.runs[0].metrics) == (False, None, False, None)
        assert set(job.metrics.model_dump().values()) == {None}
        assert [caveat.kind for caveat in job.caveats] == ["withdrawn"]
    assert "3 times 5 gave <b>16." in text_of(main.site, f"/jobs/{before.id}")
    assert f"is withdrawn, since job {wrong.id}" in text_of(main.site, "/compare")
    assert [row["id"] for row in csv.DictReader(io.StringIO(exported(main, "csv")))] == [other.id]


def test_a_wrong_circuit_is_one_of_these_sources_with_this_contract_and_these_parameters(main):
    right = main.run("a")
    main.toolkit.wrong_in = "simulate"
    for fields in ({"interface": INTERFACE | {"r_exponent": 8}}, {"interface": INTERFACE | {"x": "c"}}):
        assert main.run("a", **fields).failure.kind == "wrong_result"
    main.run("a", params={"DEPTH": 2}, fresh=True)

    assert main.standing() == [right.id]


@pytest.mark.parametrize("way", ["delete", slow("retry"), slow("withdraw")])
def test_results_come_back_when_the_evidence_goes(any_main, way):
    main, client = any_main, any_main.client
    sweep = client.wait(client.submit_sweep(main.job("a")), timeout=120)
    main.toolkit.wrong_in = "check"
    wrong = main.run(None, board="virtual")
    client.drain_worker(main.worker.id)
    main.worker.wait()
    assert "withdrawn" in text_of(main.site, f"/sweeps/{sweep.id}")
    assert "MHz" not in text_of(main.site, f"/sweeps/{sweep.id}")
    with pytest.raises(ApiError, match=f"withdrawn by job {wrong.id}"):
        client.retry_job(sweep.jobs[0].id)

    if way == "retry":
        client.cancel_job(client.retry_job(wrong.id).id)
        assert main.standing() == []
        client.retry_job(wrong.id)
        main.site.worker(toolkit=FaultyToolkit())
        client.wait(client.job(wrong.id), timeout=120)
    elif way == "delete":
        client.delete_job(wrong.id)
    else:
        client.withdraw(worker="lab", since=wrong.created_at)

    assert main.standing(branch="main") == [sweep.jobs[0].id]
    assert client.job(sweep.jobs[0].id).metrics.fmax_mhz == 100


def test_one_more_seed_joins_five_and_leaves_with_its_job(any_main):
    main, noisy = any_main, {"noise": 9}
    five = main.run("a", noisy, seeds=5)
    one = main.run("a", noisy, first_seed=7)
    main.run("a", noisy, first_seed=20, auxiliary=True)
    six = [run.metrics.fmax_mhz for run in (*five.runs, *one.runs)]

    (result,) = main.client.results()
    assert (result.id, result.pooled_from) == (five.id, [one.id])
    assert [run.seed for run in result.runs] == [1, 2, 3, 4, 5, 7]
    assert result.metrics.fmax_mhz == pytest.approx(median(six), rel=1e-5) != five.metrics.fmax_mhz
    assert result.ranges["fmax_mhz"] == (min(six), max(six))
    assert main.standing(min_fmax_mhz=result.metrics.fmax_mhz, max_slices=result.metrics.slices) == [five.id]
    assert main.client.job(five.id).metrics == five.metrics
    assert history(main)[0].fmax_samples == six

    main.client.delete_job(one.id)
    assert main.client.results(max_slices=five.metrics.slices)[0].metrics == five.metrics


def test_seeds_that_failed_stay_a_caveat_of_the_pool(main):
    figures = {"last_good_seed": 3}
    main.run("a", figures, seeds=2)
    main.run("a", figures, seeds=3, first_seed=3)

    (caveat,) = main.client.results()[0].caveats
    assert caveat.message.startswith("The figures are from 3 of 5 seeds.")


def test_uncommitted_work_stands_apart_until_a_commit_follows(main):
    committed = main.run("a")
    work = main.run("a", {"mhz": 150}, dirty=True)

    assert main.standing() == [work.id, committed.id]
    assert (main.standing(branch="main"), main.standing(dirty=True)) == ([committed.id], [work.id])
    assert "@main+uncommitted" in text_of(main.site, "/compare")
    assert "100.0" in (trends := text_of(main.site, "/trends")) and "150.0" not in trends

    main.run("a", {"fails": "source"}, dirty=True)
    assert main.standing() == [committed.id]
    assert [main.run("b", {"mhz": 150}).id] == main.standing() == main.standing(status="succeeded")


def test_running_an_old_commit_again_leaves_the_head_standing(main):
    old, head = main.run("a", {"mhz": 120}), main.run("b", {"mhz": 80})
    command = re.search('id="repeat"[^>]*>(.*?)</pre>', main.site.http.get(f"/jobs/{old.id}").text)[1]
    again = json.loads(shlex.split(html.unescape(command))[2]) | {"fresh": True}
    repeat = main.client.wait(main.client.submit_job(again), timeout=120)

    assert repeat.source == old.source
    assert main.standing() == main.standing(submitter=head.submitter) == [head.id]
    assert main.standing(commit="a" * 40) == [repeat.id]
    assert [point.job for point in history(main)] == [head.id, old.id]
    for text in (text_of(main.site, "/trends"), text_of(main.site, "/compare"), exported(main, "md")):
        assert "80.0" in text and "120.0" not in text


def test_a_repository_says_which_commit_is_newest(tmp_path):
    repo = Repo(tmp_path / "repo")
    first, second, third = (repo.commit({"top.v": source(mhz=mhz, noise=0)}) for mhz in (90, 100, 110))
    with Site(home=tmp_path / "home", repositories=repo.url) as site:
        main = branch_of(site, tmp_path)

        def after(commit):
            design = DESIGN | {"git": {"url": repo.url, "ref": "main", "commit": commit}}
            site.client.wait(site.client.submit_job({"design": design, "seeds": 1}), timeout=120)
            return [job.source.commit for job in site.client.results()]

        assert after(None) == after(second) == after(first) == [third]
        assert [point.source.commit for point in history(main)] == [third, second, first]
        (series,) = site.client.series()
        path = f"/api/v1/series/{series.series}/history?branch=main&limit=2"
        rest = site.http.get(f"{path}&cursor={site.http.get(path).json()['next']}").json()
        assert ([point["source"]["commit"] for point in rest["items"]], rest["next"]) == ([first], None)
        repo.git("reset", "--hard", second)
        assert after(None) == after(third) == [second]


def test_the_seeds_that_a_check_adds_give_one_figure_everywhere(main):
    main.run("a", {"noise": 9}, seeds=3)
    check = main.client.submit_check(main.job("b", {"noise": 9, "name": "b"}, seeds=3), max_seeds=12)
    (job,) = main.client.sweep(main.client.wait(check, timeout=120).sweep).jobs
    point, (series,) = history(main)[0], main.client.series()
    own, pooled = (f"{figure:.1f}" for figure in (job.metrics.fmax_mhz, median(point.fmax_samples)))

    assert len(point.fmax_samples) > 3 and own != pooled
    assert f"{main.client.results()[0].metrics.fmax_mhz:.1f}" == pooled
    pages = ("/", "/trends", f"/trends/{series.series}?branch=main", "/compare")
    for text in (*(text_of(main.site, path) for path in pages), exported(main, "md")):
        assert pooled in text and own not in text
    (row,) = csv.DictReader(io.StringIO(exported(main, "csv")))
    assert (f"{float(row['fmax_mhz']):.1f}", int(row["seeds_placed"])) == (pooled, len(point.fmax_samples))
    assert f"which give {pooled} MHz" in text_of(main.site, f"/jobs/{job.id}")
    assert f"{own} MHz" in text_of(main.site, f"/sweeps/{job.sweep}")


@pytest.mark.parametrize(("kind", "words"), [("source", "does not build"), slow("does_not_fit", "does not fit")])
def test_a_broken_head_shows_as_broken(main, kind, words):
    good = main.run("a", {"mhz": 123})
    main.run("b", {"fails": "tool"})
    assert main.standing() == [good.id]

    main.run("c", {"fails": kind})
    main.run("a", {"mhz": 123})

    (series,) = main.client.series()
    assert series.failure == kind
    assert main.standing() == main.standing(status="succeeded") == []
    for path in ("/", "/trends", "/compare"):
        assert words in (text := text_of(main.site, path)) and "123.0" not in text
    assert f"has no figures: {words}" in text_of(main.site, f"/trends/{series.series}?branch=main")
    with pytest.raises(ApiError, match=f"cccccccccc on main {words}"):
        exported(main, "md")
    assert [main.run("d").id] == main.standing()
