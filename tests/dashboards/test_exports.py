import csv
import io
import json
import re
import struct
import subprocess
from xml.etree import ElementTree

import pytest
from sqlalchemy import select

from montbench.client import ApiError
from montbench.dashboards.charts.results import against
from montbench.dashboards.exports.blocks import Block
from montbench.dashboards.exports.quoted import quote
from montbench.dashboards.exports.tex_text import escaped
from montbench.jobs.literature.published import shipped
from montbench.service.results.rankings import Group
from montbench.service.results.tables import ResultRow
from support.command import montbench
from support.servers import program
from support.showcase import HOSTILE
from support.site import JOB


def report(full, format, **query):
    return b"".join(full.site.client.report(format, **query))


def run(folder, name, *arguments):
    done = subprocess.run([program(name), *arguments], cwd=folder, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stdout[-3000:]
    return done.stdout


def test_csv_and_json_hold_every_result(full):
    results = full.site.client.results()
    rows = list(csv.DictReader(io.StringIO(report(full, "csv").decode())))

    assert json.loads(report(full, "json")) == [job.model_dump(mode="json") for job in results]
    assert [row["id"] for row in rows] == [job.id for job in results]
    assert {row["params.arch"] for row in rows} == {"", "2"}
    assert HOSTILE in {row["design"] for row in rows}
    assert json.loads(report(full, "json", k=2, algorithm="iddmm")) == []


def test_markdown_keeps_groups_apart_and_text_as_text(full):
    text = report(full, "md", n_bits=256, top=2, literature=True).decode()

    assert re.findall("^## (.*)", text, re.M) == [
        *("256-bit products on ecp5-85k", "256-bit exponentiations on ecp5-85k", "Published figures")
    ]
    assert r"| **\<b\>=1+1 \& 50%\_x** |" in text
    assert "The 2 best of 8 results by ATP." in text


def test_the_latex_compiles_with_its_citations(full, tmp_path):
    (tmp_path / "paper.tex").write_bytes(report(full, "tex", literature=True, standalone=True, top=3))
    for step in ("pdflatex", "bibtex", "pdflatex", "pdflatex"):
        log = run(tmp_path, step, *(["paper"] if step == "bibtex" else ["-halt-on-error", "-no-shell-escape", "paper"]))
    text = run(tmp_path, "pdftotext", "-layout", "paper.pdf", "-")

    # The added row has no entry until its owner writes one.
    assert set(re.findall("Citation `(.*?)'", log)) == {"b-1+1-50-_x"}
    assert "<b>=1+1 & 50%" in text
    for words in (
        "speed grade 6",
        "Estimated from the LUTs",
        "not the interval",
        "registers for p",
        "Pipeline Interleaving",
    ):
        assert words in " ".join(text.split())
    second = min(job.metrics.atp for job in full.sweep.jobs if job.spec.n_bits == 256)
    assert f" {100 * (1 - full.own.metrics.atp / second):.1f}" in text


def test_a_gain_over_a_published_row_needs_the_same_family(full):
    (published,) = [row for row in shipped() if row.work == "Wu2022" and row.n_bits == 256]

    def gain(device):
        best = ResultRow(device=device, n_bits=256, operation="product", origin="measured", tools="vivado", method=1)
        return quote(published, [Block(Group("key", 1, 1, best), [full.own], full.own)]).gain

    assert gain("ecp5-85k") is None
    assert gain("xc7v585t").percent == pytest.approx(100 * (1 - full.own.metrics.atp / 0.336))


@pytest.mark.parametrize("kind", ["tex", "md"])
def test_published_rows_of_one_paper_can_be_told_apart(full, kind):
    table = report(full, kind, n_bits=256, source="mcivor2004").decode()

    assert len(set(re.findall(r"\b(?:SOS|CIOS|FIOS) k=\d+", table))) == 9


def test_any_text_can_go_into_latex(tmp_path):
    text = escaped("".join(map(chr, range(32, 127))) + " Škobić \u0131 日本 \\input{x} ^^5c")
    body = (
        rf"\documentclass{{article}}\begin{{document}}\begin{{tabular}}{{l}}a\\ {text}\end{{tabular}}\end{{document}}"
    )
    (tmp_path / "text.tex").write_text(body)

    run(tmp_path, "pdflatex", "-halt-on-error", "-no-shell-escape", "text")

    assert "{[}U+65E5{]}" in text


def test_figures_are_one_column_wide(full, tmp_path):
    svg = ElementTree.fromstring(report(full, "svg", group=full.group))
    png = report(full, "png", group=full.group, chart="atp")
    (tmp_path / "figure.pdf").write_bytes(report(full, "pdf", algorithm="iddmm", chart="slices", against="n_bits"))

    assert svg.get("width") == "252"
    assert HOSTILE in svg.itertext()
    assert struct.unpack(">I", png[16:20]) == (3.5 * 600,)
    assert "1024" in run(tmp_path, "pdftotext", "figure.pdf", "-")
    with pytest.raises(ApiError, match=f"Choose one: .*group={full.group}"):
        report(full, "svg")
    with pytest.raises(ApiError, match="None of these results has an ATP"):
        report(full, "svg", origin="imported")


def test_the_floor_is_on_the_atp_charts_of_products(full):
    def texts(**query):
        return [text for text in ElementTree.fromstring(report(full, "svg", **query)).itertext() if "Floor" in text]

    # 230 (2s² + s) / 176,000, for 15 and 57 digits.
    assert texts(group=full.group) == ["Floor: ATP 0.6077, estimated"]
    assert texts(n_bits=1024) == ["Floor: ATP 8.566, estimated"]
    assert texts(group=full.group, chart="atp") == ["Floor"]
    assert texts(group=full.group, chart="slices") == texts(algorithm="rsa") == []


def test_the_command(full, tmp_path):
    table = tmp_path / "table.tex"
    montbench("report", "n_bits=1024", "--literature", "-o", table, server=full.site.url)
    written = table.read_text()
    refusal = montbench("report", "n_bits=512", "-o", table, server=full.site.url, status=2)

    bibliography = (tmp_path / "table-montbench.bib").read_text()
    assert set(re.findall(r"\\cite{(.*?)}", written)) == set(re.findall(r"@\w+{(.*),", bibliography))
    assert "No result matches" in refusal.stderr
    assert table.read_text() == written
    assert sorted(path.name for path in tmp_path.iterdir()) == ["table-montbench.bib", "table.tex"]


def test_a_line_does_not_join_a_parameters_unstored_default_to_its_other_value(sqlite_site):
    points = [{"k": [16, 17]}, {"k": 18, "params": {"port": "digit"}}]
    sweep = {name: value for name, value in JOB.items() if name != "k"}
    sqlite_site.client.submit_sweep(sweep | {"algorithm": "swift", "n_bits": 64, "version": 4, "matrix": points})
    sqlite_site.hand().do(999)

    with sqlite_site.service.database.read() as session:
        chart = against(session.scalars(select(ResultRow)).all(), "slices", "k")

    line = {point["at"]: point["line"] for point in chart["data"]["values"]}
    assert line[16] == line[17] != line[18]
