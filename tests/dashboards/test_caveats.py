"""Wherever a figure shows, so do all of its caveats."""

import json
from types import SimpleNamespace

import pytest

from montbench.jobs.basics.caveats import Caveat
from support import quick
from support.command import montbench
from support.made_up import DESIGN, MadeUpToolkit, source
from support.repositories import Repo
from support.site import JOB, Site

CAVEATS = [
    Caveat(kind="capped", message="The multipliers set the clock."),
    Caveat(kind="untimed_paths", message="Some paths between <clocks> were not timed."),
]
LABELS = ["clock capped", "untimed paths"]
MESSAGES = ["The multipliers set the clock.", "were not timed."]
LOADING = Caveat(kind="cycle_count", message="Its cycles include loading.")


def qualified(_, lease):
    if lease.order.stage == "place":
        return quick.figures(lease).model_copy(update={"caveats": CAVEATS})
    if lease.order.stage == "simulate" and "k=32" in lease.title:
        return quick.figures(lease).model_copy(update={"includes_loading": True, "caveats": [LOADING]})
    return None


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    with Site(home=tmp_path_factory.mktemp("caveats")) as site:
        site.worker(qualified)
        sweep = site.run_sweep(k=[8, 16, 32])
        (series, *_) = site.client.series()
        yield SimpleNamespace(site=site, job=sweep.jobs[0].id, sweep=sweep.id, series=series.series)


def has_all(text, wanted):
    return [words for words in wanted if words not in text] == []


@pytest.mark.parametrize(
    "path",
    [
        *("/", "/compare", "/jobs", "/jobs/{job}", "/sweeps/{sweep}", "/trends", "/trends/{series}", "/literature"),
        "/claims/iddmm-time",
        *(f"/api/v1/report?format={format}" for format in ("md", "tex", "html", "csv", "json")),
    ],
)
def test_a_page_or_a_table_has_every_message(stored, path):
    text = stored.site.http.get(path.format(**vars(stored))).raise_for_status().text

    assert has_all(text, MESSAGES)
    assert "<clocks>" not in text or path.endswith(("csv", "json"))


@pytest.mark.parametrize("chart", ["pareto", "fmax_mhz"])
def test_a_figure_names_them(stored, chart):
    text = stored.site.http.get(f"/api/v1/report?format=svg&chart={chart}").text

    assert has_all(text, [f"{label}: iddmm" for label in LABELS])


def test_the_footnote_on_cycles_says_whether_they_include_loading(stored):
    plain, loading = (stored.site.http.get(f"/api/v1/report?format=tex&k={k}").text for k in (8, 32))

    assert "without loading or unloading" in plain and LOADING.message not in plain
    assert "without loading or unloading" not in loading and LOADING.message in loading


def test_the_terminal_names_them_in_each_row_and_gives_each_once(stored):
    table = montbench("run", "-", "--server", stored.site.url, stdin=json.dumps(JOB | {"k": [8, 16]})).stdout

    assert table.count("clock capped [1], untimed paths [2]") == 2
    assert [table.count(message) for message in MESSAGES] == [1, 1]


def test_the_reports_of_a_check_have_those_of_both_sides(tmp_path):
    repo = Repo(tmp_path / "repo")
    sweep = json.dumps({"design": DESIGN | {"git": repo.url}, "branch": "main"})
    summary, junit = tmp_path / "summary.md", tmp_path / "junit.xml"
    with Site(home=tmp_path / "home", repositories=repo.url) as site:
        site.worker(toolkit=MadeUpToolkit())
        for mhz, caveat in zip((100, 70), CAVEATS, strict=True):
            repo.commit({"top.v": source(mhz=mhz, caveats=[caveat.model_dump()])})
            options = ("--server", site.url, "--allow-new", "--markdown", summary, "--junit", junit)
            table = montbench("check", "-", *options, stdin=sweep, status=int(mhz < 100)).stdout
        (regression,) = site.client.regressions()
        page = site.http.get(f"/regressions/{regression.id}").text

    for text in (table, summary.read_text(), junit.read_text(), page):
        assert has_all(text, [*LABELS, *MESSAGES])
