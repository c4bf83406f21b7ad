"""What the charts of results draw, and their printed figures."""

from itertools import combinations
from xml.etree import ElementTree

import pytest

from montbench.dashboards.charts.placing import SIZES, text_width
from montbench.dashboards.charts.results import against, area_against_time
from montbench.dashboards.exports.figures import COLUMN, drawn, figure
from montbench.service.results.tables import FIRST_SHARED, ResultRow

CAPPED = [{"kind": "capped", "message": "The multipliers set the clock."}]
LONG = "montgomery_multiplier_with_a_very_long_name_from_the_second_revision_of_our_paper_v2"


def row(serial, name="iddmm", k=16, version=4, slices=200, settings=(), **fields):
    algorithm = name if name in ("iddmm", "swift") else None
    stages = {"stages": 1} if name == "iddmm" and version in (3, 4) else {}
    metrics = {"slices": slices, "dsps": 3, "fmax_mhz": 100.0, "sec": slices, "latency_us": 2.0, "atp": slices / 500}
    facts = {"device": "ecp5-85k", "n_bits": 256, "operation": "product", "assurance": "proved", "ranges": {}}
    return ResultRow(
        **facts | fields,
        **{"serial": serial, "id": f"j{serial}", "name": name, "algorithm": algorithm, "sec": slices},
        **{"k": algorithm and k, "version": algorithm and version},
        settings=stages | dict(settings),
        metrics=metrics,
    )


def iddmm():
    grid = [(k, version) for k in (4, 8, 16, 32) for version in (1, 2, 3, 4)]
    rows = [
        row(serial, k=k, version=version, slices=50 * k + 300 * version) for serial, (k, version) in enumerate(grid)
    ]
    return [*rows, row(99, k=18, settings={"stages": 2})]


def lines_of(chart):
    points = chart["data"]["values"]
    return sorted(sorted(p["at"] for p in points if p["line"] == line) for line in {p["line"] for p in points})


def legend_of(chart):
    return [entry["text"] for entry in chart["usermeta"]["legend"]]


def labels_of(chart, layout):
    placed = (value for layer in chart["layer"] for value in layer.get("data", {}).get("values", ()))
    return {value["text"] for value in placed if value.get("layout") == layout}


def test_the_versions_of_one_design_differ_and_another_setting_stands_alone():
    chart = against(iddmm(), "slices", "k")
    legend = chart["usermeta"]["legend"]

    assert legend_of(chart) == ["v1", "v2", "v3", "v4", "v4 stages=2"]
    assert (len({one["colour"] for one in legend}), len({one["shape"] for one in legend})) == (4, 5)
    assert lines_of(chart) == [*[[4, 8, 16, 32]] * 4, [18]]
    for layout in range(len(SIZES)):
        assert labels_of(chart, layout) == set(legend_of(chart))


def test_lines_through_the_versions_are_whole_although_only_some_have_a_parameter():
    rows = [*iddmm(), row(100, k=16, settings={"stages": 2})]
    only_deeper = [
        row(version, version=version, settings={"stages": 2} if version > 2 else {}) for version in (1, 3, 4)
    ]

    assert lines_of(against(rows, "slices", "version")) == [*[[1, 2, 3, 4]] * 4, [4], [4]]
    assert lines_of(against(only_deeper, "slices", "version")) == [[1, 3, 4]]


def test_colour_follows_the_design_or_else_the_parameter_that_varies():
    grid = [(depth, style) for depth in (1, 2, 4) for style in ("ripple", "tree")]
    own = [row(n, "mine", settings={"DEPTH": depth, "STYLE": style}) for n, (depth, style) in enumerate(grid)]

    assert legend_of(against(own, "slices", "params.DEPTH")) == ["STYLE=ripple", "STYLE=tree"]
    assert lines_of(against(own, "slices", "params.STYLE")) == [["ripple", "tree"]] * 3
    assert legend_of(against([*own, *iddmm()], "slices", "fmax_mhz")) == ["iddmm", "mine"]
    assert "6 results are not drawn" in " ".join(against([*own, *iddmm()], "slices", "k")["usermeta"]["notes"])


def test_a_parameter_that_was_added_later_has_its_default_on_the_axis():
    rows = [row(1, "swift"), row(2, "swift", settings={"port": "digit"})]

    assert lines_of(against(rows, "slices", "params.port")) == [["chunk", "digit"]]


def test_a_line_never_joins_another_labs_result_or_two_at_one_place():
    rows = [row(1, k=8), row(2, k=16), row(FIRST_SHARED + 1, k=32, lab="Graz"), row(3, k=16)]

    assert lines_of(against(rows, "slices", "k")) == [[8, 16], [16], [32]]


def test_results_from_elsewhere_are_hollow_unless_all_are_and_a_note_says_so():
    shipped = [row(FIRST_SHARED + k, k=k, reference=True) for k in (8, 16)]
    alone, mixed = (against(rows, "slices", "k") for rows in (shipped, [*shipped, row(1, k=32)]))

    assert [[point["fill"] for point in chart["data"]["values"]] for chart in (alone, mixed)] == [[1, 1], [0, 0, 1]]
    assert alone["usermeta"]["notes"][0].startswith("All are reference results")
    assert mixed["usermeta"]["notes"][0].startswith("Hollow marks are reference results")


def test_a_dagger_marks_only_the_figures_that_a_caveat_bears_on():
    rows = [row(1, k=8, caveats=CAPPED), row(2, k=16, assurance="tested"), row(3, k=32)]
    clock, area = (against(rows, metric, "k") for metric in ("fmax_mhz", "slices"))

    assert [point["qualified"] for point in clock["data"]["values"]] == [True, False, False]
    assert (clock["usermeta"]["caveats"], area["usermeta"]["caveats"]) == (["\u2020 clock capped: iddmm"], [])
    assert "Tested on vectors, not proved: iddmm k=16 v4. The others are proved" in area["usermeta"]["notes"][0]


def test_equal_results_stand_apart_in_the_plane():
    rows = [row(version, version=version) for version in (1, 2, 3, 4)]

    for chart in (area_against_time(rows, [], "atp"), against(rows, "slices", "dsps")):
        for one, other in combinations(chart["data"]["values"], 2):
            assert all(abs(a - b) >= 7 for a, b in zip(one["shift"], other["shift"], strict=True))


@pytest.fixture(scope="module")
def printed():
    """The lines of text of two figures."""
    named = [row(1, LONG), row(FIRST_SHARED + 1, slices=900, reference=True, caveats=CAPPED), row(2, "<b>&'\"")]
    charts = [against(iddmm(), "slices", "k"), area_against_time(named, [], "atp")]
    files = drawn([figure(chart, ["256-bit products", "measured"], "svg") for chart in charts])
    return [list(ElementTree.fromstring(svg).itertext()) for svg in files]


def test_a_figure_labels_its_lines_and_names_its_design(printed):
    assert [printed[0].count(text) for text in ("v1", "v2", "v3", "v4", "v4 stages=2")] == [2] * 5
    assert {"iddmm: 256-bit products", "All are proved for every operand."} <= set(printed[0])


def test_a_figure_has_a_long_name_whole_and_says_what_is_hollow_or_capped(printed):
    text = "".join(printed[1])

    assert LONG in text and "<b>&'\"" in printed[1]
    assert max(text_width(line, 6) for line in printed[1]) < COLUMN
    assert "Hollow marks are reference results" in text and "clock capped: iddmm" in text
