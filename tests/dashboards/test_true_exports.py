"""Every caption, gain and option of an export is true of its rows, in each format."""

import csv
import html
import io
import json
import re
import subprocess
from types import SimpleNamespace

import pytest

from montbench.client import ApiError
from montbench.dashboards.exports import groups, pictures
from montbench.service.results import shared
from montbench.service.results.tables import CollectionRow
from support import quick
from support.command import montbench
from support.made_up import DESIGN, source
from support.servers import program
from support.site import Site

TABLES = pytest.mark.parametrize("kind", ["tex", "md", "html"])
# By what a job's title holds. Every job has the same clock and cycles, so its ATP follows its slices.
SLICES = {"mine": 1000, "rival": 800, "cios": 600, "k=8": 500, "k=16": 400, "k=32": 200}
PUBLISHED = """source,n_bits,device,stage,logic_elements,period_ns,sec,latency_us,atp,note
müller2024,256,LFE5U-85F,post-route,,,4000,2,,95% confidence interval; CHECKED twice
by-name,256,Lattice\u00a0ECP5 \u2013 85k,,,,,,10,
small-part,256,LFE5U-25F,,,,,,10,
intel,256,Cyclone IV,,4321,6.25,,,,
other-unit,256,ECP5,,,,4000,2,8000,
"""


def behave(_, lease):
    figures, stage = quick.figures(lease), lease.order.stage
    if stage == "simulate":
        return figures.model_copy(update={"cycles": 100, "fewest_cycles": 100, "interval": 100})
    if stage == "place":
        slices = next(count for word, count in SLICES.items() if word in lease.title)
        return figures.model_copy(update={"slices": slices, "dsps": 0, "brams": 0, "fmax_mhz": 100})
    return None


def run_design(site, folder, name):
    (folder / "top.v").write_text(source(name))
    interface = {"n_bits": 256, "x": "a", "y": "b", "p": "m", "z": "z", "start": "go", "done": "done"}
    job = site.client.upload_designs({"design": DESIGN | {"name": name, "interface": interface}, "seeds": 1}, folder)
    return site.client.wait(site.client.submit_job(job), timeout=60)


def from_elsewhere(site, lab, jobs):
    with site.service.database.write() as session:
        shared.add(session, CollectionRow(id=lab or "shipped", lab=lab, made_with="1", added_at=0), jobs)


def copy_of(job, id, **spec):
    return job.model_copy(update={"id": id, "spec": job.spec.model_copy(update=spec)})


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    folder = tmp_path_factory.mktemp("exports")
    with Site(home=folder / "home") as site:
        site.worker(behave, slots=2)
        cores = site.run_sweep(matrix=[{"k": [8, 16, 32]}, {"algorithm": "cios"}, {"k": 16, "device": "ecp5-25k"}]).jobs
        mine, rival = (run_design(site, folder, name) for name in ("mine", "rival"))
        site.http.post("/api/v1/published", content=PUBLISHED).raise_for_status()
        best = cores[2]
        wide = [copy_of(best, f"wide-{n_bits}", n_bits=n_bits) for n_bits in (512, 1024, 2048)]
        from_elsewhere(site, None, [*(copy_of(cores[0], f"k{k}", k=k) for k in (2, 4)), *wide])
        theirs = rival.model_copy(update={"runs": best.runs, "metrics": best.metrics})
        from_elsewhere(site, "Lab B", [copy_of(theirs, "theirs"), copy_of(theirs, "alone", device="ecp5-45k")])
        group = re.search(r"/compare\?group=(\w+)", site.http.get(f"/jobs/{mine.id}").text)[1]
        yield SimpleNamespace(site=site, mine=mine, rival=rival, group=group)


@pytest.fixture(autouse=True)
def _undrawn(monkeypatch):
    """Drawing takes seconds, and `test_exports.py` does it. Here a figure is its specification."""
    monkeypatch.setattr(pictures, "drawn", lambda calls: [json.dumps(call).encode() for call in calls])


def report(stored, kind, **query):
    return b"".join(stored.site.client.report(kind, **query)).decode()


def table(stored, kind, **query):
    """The text without its markup, the names in bold, and each row's cells."""
    text = report(stored, kind, **query)
    if kind == "tex":
        bold = re.findall(r"\\textbf\{(\w+)", text)
        text = re.sub(r"\\text(?:bf|superscript)|[${}]", "", re.sub(r"\\textsuperscript\{[a-z,]+\}(?!~)", "", text))
        rows = [line.removesuffix(r" \\").split(" & ") for line in text.splitlines() if " & " in line]
    elif kind == "md":
        bold, text = re.findall(r"\*\*(\w+)", text), re.sub(r"[\\*]", "", text)
        rows = [line[2:-2].split(" | ")[:-1] for line in text.splitlines() if line.startswith("| ")]
    else:
        text = text.partition("<main>")[2]
        bold = re.findall(r'class="bold".*?<b>(\w+)', text, re.S)
        lines = [re.findall(r"<td.*?</td>", re.sub("<sup>.*?</sup>", "", row), re.S) for row in text.split("<tr")]
        rows = [[html.unescape(re.sub("<.*?>", "", cell)).strip() for cell in line] for line in lines if len(line) > 1]
        text = html.unescape(re.sub("<.*?>", "", text))
    return SimpleNamespace(text=" ".join(text.split()), bold=bold, rows=rows)


def row_of(found, start):
    (row,) = (row for row in found.rows if row[0].startswith(start))
    return row


@TABLES
def test_ones_own_design_is_in_bold_from_below_the_cut(stored, kind):
    found = table(stored, kind, group=stored.group, own=True, top=1)

    assert found.bold == ["rival"]
    assert row_of(found, "iddmm")[-1] == "-300.0"
    assert "The best of 6 results by ATP, and rival, which has rank 5." in found.text
    assert "The base is rival" in found.text


@TABLES
def test_the_bold_row_is_chosen_by_name_or_by_id(stored, kind):
    for choice in ("mine", stored.mine.id):
        found = table(stored, kind, group=stored.group, own=True, bold=choice)
        assert (found.bold, row_of(found, "rival")[-1]) == (["mine"], "-25.0")
    with pytest.raises(ApiError, match=r"bold: 'mien' is neither .* Did you mean 'mine'"):
        report(stored, kind, bold="mien")
    with pytest.raises(ApiError, match="whose result the filters leave out"):
        report(stored, kind, bold=stored.mine.id, algorithm="iddmm")


@TABLES
def test_a_caption_says_how_its_rows_were_chosen(stored, kind):
    by_name = table(stored, kind, group=stored.group, own=True, sort="name", top=5)
    worst = table(stored, kind, group=stored.group, own=True, algorithm="iddmm", sort="-atp", top=2)
    unknown = table(stored, kind, group=stored.group, own=True, algorithm="iddmm", sort="power_mw", top=2)

    names = [name for row in by_name.rows for name in re.findall("^(cios|iddmm|mine|rival)", row[0])]
    assert names == ["cios", "iddmm", "iddmm", "iddmm", "rival"]
    assert "The 5 best of 6 results by ATP." in by_name.text
    assert "The 2 worst of 3 results by ATP" in worst.text and "Only results with" in worst.text
    assert "best of 3" not in unknown.text and "none of which has a figure for Power" in unknown.text


@TABLES
def test_published_rows_keep_their_figures_and_their_gain_names_its_base(stored, kind):
    found = table(stored, kind, n_bits=256, own=True, literature=True, bold=["mine", "iddmm"], name=["mine", "iddmm"])
    muller = r"m\"uller2024" if kind == "tex" else "müller2024"
    one_base = table(stored, kind, device="ecp5-85k", bold="mine", source=["müller2024", "by-name", "other-unit"])

    assert [row_of(one_base, name)[-1] for name in (muller, "by-name")] == ["87.5", "90.0"]
    assert row_of(one_base, "other-unit")[-1] in ("--", "-", "\u2013") and "It has no gain" in one_base.text
    # Of two parts of its family, a row is held against that which it names.
    assert [row_of(found, name)[-1] for name in (muller, "small-part")] == ["97.5", "96.0"]
    assert "in bold among the 256-bit products on ecp5-25k" in found.text
    assert {"4321", "6.25"} <= set(row_of(found, "intel"))
    assert "interval between" not in one_base.text and "disagree" not in one_base.text
    assert "Montgomery multipliers" not in found.text


def test_the_latex_prints_a_users_words_and_cites_their_key(stored, tmp_path):
    document = report(stored, "tex", device="ecp5-85k", source=["müller2024", "by-name"], standalone=True)
    (tmp_path / "paper.tex").write_text(document)
    for name, *arguments in (("pdflatex", "-halt-on-error", "paper"), ("pdftotext", "paper.pdf", "-")):
        text = subprocess.check_output([program(name), *arguments], cwd=tmp_path, text=True, errors="replace")

    assert r"\cite{müller2024}" in document
    assert "Lattice ECP5 \u2013 85k" in text and "As published, after routing" in text and "U+" not in text


@pytest.mark.parametrize("kind", ["csv", "json"])
def test_csv_and_json_obey_sort_and_top(stored, kind):
    def slices(**query):
        text = report(stored, kind, device="ecp5-85k", **query)
        rows = csv.DictReader(io.StringIO(text)) if kind == "csv" else (job["metrics"] for job in json.loads(text))
        return [int(row["slices"]) for row in rows]

    assert slices(sort="slices") == slices(sort="-slices")[::-1] == sorted(SLICES.values())
    assert slices(top=2) == [200, 400]
    assert slices(top=2, reference=True, n_bits=256) == [500, 500]
    for top in (2, 20):
        assert len(slices(chart="pareto", top=top, literature=False, standalone=False, against="")) == 6


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("format=md&source=li2032", "Did you mean 'li2023'?"),
        ("format=csv&sort=apt", "Did you mean 'atp'?"),
        ("format=csv&source=li2032", "Did you mean 'li2023'?"),
    ],
)
def test_a_mistyped_option_is_refused(stored, query, message):
    answer = stored.site.http.get(f"/api/v1/report?{query}")

    assert (answer.status_code, message in answer.json()["detail"]) == (422, True), answer.text


@pytest.mark.parametrize(
    ("query", "idle", "message"),
    [
        ("format=csv", "source=li2023", "source has no effect on csv"),
        ("format=csv", "literature=true", "literature has no effect on csv"),
        ("format=json", "bold=mine", "bold has no effect on json"),
        ("format=svg", "top=3", "top has no effect on svg"),
        ("format=svg", "against=k", "against has no effect on the Pareto chart"),
        ("format=svg&chart=atp&against=n_bits", "run_time=true", "run_time has no effect on this chart"),
        ("format=md", "chart=atp", "chart has no effect on md"),
        ("format=md", "standalone=true", "standalone has no effect on md"),
        ("format=md&top=2", "top=1", "top has several values"),
        ("format=md", "page=2", "page has no effect on a report"),
    ],
)
def test_an_option_without_effect_gives_the_same_file_and_a_warning(stored, query, idle, message):
    path = f"/api/v1/report?id={stored.site.client.results()[0].id}&{idle}&{query}"

    answer, plain = (stored.site.http.get(url).raise_for_status() for url in (path, path.replace(f"&{idle}", "")))

    assert (answer.text, answer.headers["content-disposition"]) == (plain.text, plain.headers["content-disposition"])
    assert message in answer.headers["montbench-warning"]
    assert "montbench-warning" not in plain.headers


def test_the_command_obeys_an_option_that_is_written_as_a_filter(stored):
    asked = ("report", "device=ecp5-85k", "top=2", "--format", "csv")

    assert len(montbench(*asked, server=stored.site.url).stdout.splitlines()) == 3


def test_a_script_of_the_first_release_may_give_the_same_options_for_every_format(stored, tmp_path):
    asked = ("report", "device=ecp5-85k", "--top", "2", "--literature", "--chart", "atp", "-o")

    data, table = (montbench(*asked, tmp_path / name, server=stored.site.url) for name in ("all.csv", "best.tex"))

    assert len((tmp_path / "all.csv").read_text().splitlines()) == 1 + len(SLICES)
    assert all(f"{name} has no effect on csv" in data.stderr for name in ("--top", "literature", "chart"))
    assert table.stderr.count("has no effect") == 1


def test_each_link_of_the_comparison_page_works_and_has_a_name_of_its_own(stored):
    view = f"/api/v1/report?group={stored.group}&sort=luts&against=k&literature=true&run_time=true&bold=rival"
    charts = [f"pdf&chart={chart}" for chart in ("pareto", "slices", "dsps", "fmax_mhz", "atp")]
    kinds = [*charts, "csv", "json", "md", "html", "tex", "tex&standalone=true", "tex&own=true", "bib"]
    answers = [stored.site.http.get(f"{view}&format={kind}") for kind in kinds]
    names = [answer.raise_for_status().headers["content-disposition"].split('"')[1] for answer in answers]

    assert len(set(names)) == len(kinds)
    assert not any("montbench-warning" in answer.headers for answer in answers)
    assert names[3].startswith("montbench-fmax_mhz-against-k-256-bit-products-on-ecp5-85k-")


@TABLES
def test_results_from_elsewhere_join_ones_own_groups_and_are_not_ours(stored, kind):
    found = table(stored, kind, device="ecp5-85k")

    assert "512-bit" not in found.text and "3 more groups are left out" in found.text
    assert len([row for row in found.rows if row[0].startswith("iddmm")]) == 5
    assert found.text.count("ships with montbench") == 1 and "bundle of Lab B" in found.text
    # The lab's design has the same name, and a quarter of the area.
    assert (found.bold, row_of(found, "cios")[-1]) == (["rival"], "-33.3")
    assert not re.search(r"\b[Oo]urs\b", found.text)
    assert table(stored, kind, device="ecp5-45k").bold == []


def test_where_only_references_match_they_are_given(stored, monkeypatch):
    assert report(stored, "md", reference=True).count("## ") == 4
    assert "One of 4 groups of results that match." in report(stored, "svg", reference=True)
    assert "256-bit products on ecp5-85k" in report(stored, "svg", device="ecp5-85k")
    assert json.loads(report(stored, "json", n_bits=512)) == []

    monkeypatch.setattr(groups, "MOST_GROUPS", 3)
    monkeypatch.setattr(groups, "_FEW", 2)
    assert "These are 2 of 4 groups of results." in report(stored, "tex", reference=True)
