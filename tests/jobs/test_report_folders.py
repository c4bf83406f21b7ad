"""Finding the run to import in a folder as people leave it."""

from dataclasses import replace
from datetime import timedelta

import pytest

from montbench.jobs.basics.problems import InvalidInputError
from montbench.jobs.vendors import choose_run, placement, runs
from support import vendor_reports as made
from support.vendor_reports import RUNS, files_of, inside
from support.vendor_reports.run import encoded

ARTIX, CYCLONE, SPARTAN = (RUNS[tool][1] for tool in ("vivado", "quartus", "ise"))
NEXT_DAY = "# Start of session at: Wed Mar  6 09:00:00 2024\n"
SYNTAX_ERROR = "ERROR: [Synth 8-2715] syntax error near ) [a.v:3]\n"
# What the first and the second run of these tests give.
FIRST, SECOND = (307, 210.53), (507, 250)


def second(run, **changes):
    return replace(run, luts=500, slack_ns=1, date=run.date + timedelta(minutes=30), **changes)


def figures(files, name=None):
    found = placement(choose_run(files, name).run, None)
    return found.luts, found.fmax_mhz


def refusal(files, name=None):
    with pytest.raises(InvalidInputError) as caught:
        figures(files, name)
    return caught.value.problems[0]


def synthesis(run, minutes=0):
    return made.vivado_utilization(replace(run, luts=999), None, "Synthesized", minutes).encode()


def implementation(run):
    texts = {
        "top_utilization_placed.rpt": made.vivado_utilization(run, None, "Fully Placed"),
        "top_timing_placed.rpt": made.vivado_timing(replace(run, slack_ns=2), "Fully Placed", 2),
        "top_timing_summary_routed.rpt": made.vivado_timing(run),
        "top_route_status.rpt": made.vivado_route_status(run),
    }
    return encoded(texts)


def project():
    return inside("p.runs/impl_1", implementation(ARTIX)) | {
        "p.runs/synth_1/top_utilization_synth.rpt": synthesis(ARTIX),
        "p.runs/pll_synth_1/pll_utilization_synth.rpt": synthesis(replace(ARTIX, top="pll")),
        "vivado.log": b"ERROR: [Common 17-165] Too many positional options\n",
    }


def test_a_project_gives_its_routed_run_and_says_so():
    chosen = choose_run(project())

    assert figures(project()) == FIRST
    assert (chosen.name, chosen.caveats) == ("impl_1", ())
    assert all(name.startswith("p.runs/impl_1/") for name in chosen.run.files)
    assert all(words in chosen.note for words in ("Took the run impl_1", "synth_1", "an IP core", "vivado.log"))
    assert figures(project(), "synth_1") == (1006, None)
    assert choose_run(files_of("vivado")).note is None


@pytest.mark.parametrize(
    "clutter",
    [
        {"p.runs/synth_2/old_utilization_synth.rpt": synthesis(replace(ARTIX, top="old", part="xc7z010clg400-1"))},
        {"p.runs/impl_1/old_synth.rpt": synthesis(replace(ARTIX, version="2018.3"))},
        {"p.runs/ram_synth_1/ram_utilization_synth.rpt": synthesis(replace(ARTIX, top="ram"))[:700]},
        {".Xil/realtime/dupFiles.rpt": b"", "p.runs/impl_1/top_power.rpt": b""},
        {"p.runs/impl_2/runme.log": (NEXT_DAY + "ERROR: [Place 30-640] Place Check\n").encode()},
        {"p.runs/impl_2/top_utilization_placed.rpt": made.vivado_utilization(second(ARTIX), None, "Placed").encode()},
        {"vivado.log": (NEXT_DAY + "Command: synth_design -top bench\n" + SYNTAX_ERROR).encode()},
        {"vivado.log": (NEXT_DAY + "ERROR: [VRFC 10-2989] 'clk_tb' is not declared\n").encode()},
        {"vivado.log": (NEXT_DAY + "ERROR: [XSIM 43-3322] Static elaboration: top module not found\n").encode()},
        {"p.sim/sim_1/behav/elaborate.log": (NEXT_DAY + SYNTAX_ERROR).encode()},
        {"mine/utilization.rpt": made.vivado_utilization(second(ARTIX)).encode()},
        made.quartus_synthesis(CYCLONE),
    ],
    ids=lambda clutter: next(iter(clutter)),
)
def test_what_else_lies_in_the_folder_changes_no_figure(clutter):
    assert figures(project() | clutter) == FIRST


def renamed(files, prefix):
    return {f"{prefix}{name}": content for name, content in files.items()}


@pytest.mark.parametrize(
    ("one", "other", "names"),
    [
        (project(), inside("p.runs/impl_2", implementation(second(ARTIX))), ["impl_1", "impl_2"]),
        (
            inside("a/impl_1", made.vivado(ARTIX)),
            inside("b/impl_1", made.vivado(second(ARTIX))),
            ["a/impl_1", "b/impl_1"],
        ),
        (renamed(implementation(ARTIX), "k8_"), renamed(implementation(second(ARTIX)), "k9_"), ["k8_top", "k9_top"]),
        (made.quartus(CYCLONE, "fast"), made.quartus(second(CYCLONE), "top"), ["fast", "top"]),
        (inside("new", made.quartus(CYCLONE)), inside("old", made.quartus(second(CYCLONE))), ["new", "old"]),
        (made.ise(SPARTAN, "cpu"), made.ise(second(SPARTAN), "top"), ["cpu", "top"]),
        (inside("run1", made.ise(SPARTAN)), inside("run2", made.ise(second(SPARTAN))), ["run1", "run2"]),
        (inside("amd", made.vivado(ARTIX)), inside("intel", made.quartus(second(CYCLONE), "rev")), ["amd", "rev"]),
    ],
)
def test_several_routed_runs_are_listed_and_each_can_be_named(one, other, names):
    files = one | other

    problem = refusal(files)

    assert (problem.field, problem.allowed) == ("run", ", ".join(names))
    assert "--run" in problem.message and "507 LUTs" in problem.message
    assert [figures(files, name) for name in names] == [FIRST, SECOND]
    assert set(choose_run(files, names[1]).run.files) <= set(other)
    assert refusal(files, names[0] + "x").suggestion == names[0]


def test_a_run_may_be_named_by_its_path():
    files = project() | inside("p.runs/impl_2", implementation(second(ARTIX)))
    assert {figures(files, name) for name in ("p.runs/impl_2", "./p.runs/impl_2/", "p.runs\\impl_2")} == {SECOND}
    assert "fits several" in refusal(files, "top").message


def test_the_counts_of_one_run_never_get_the_timing_of_another():
    area, timing = made.vivado_utilization(ARTIX).encode(), made.vivado_timing(second(ARTIX)).encode()
    assert refusal({"a/utilization.rpt": area, "b/timing.rpt": timing}).field == "run"

    later_area = made.vivado_utilization(second(ARTIX)).encode()
    assert figures(renamed(implementation(ARTIX), "k8_") | {"k9_utilization.rpt": later_area}) == FIRST

    stale = {"p.runs/impl_1/top_timing_summary_routed.rpt": made.vivado_timing(ARTIX, minutes=1).encode()}
    assert "stale" in refusal(project() | stale).message


@pytest.mark.parametrize("tool", ["quartus", "ise"])
def test_a_timing_report_that_is_left_over_gives_no_fmax(tool):
    old = {name: text for name, text in files_of(tool).items() if ".sta." in name or name.endswith(".twr")}
    tomorrow = RUNS[tool][1].date + timedelta(days=1)
    files = files_of(tool, luts=500, date=tomorrow) | old

    assert "stale" in refusal(files).message
    assert figures(files, "top") == (507, None)


def test_the_reports_of_one_run_may_lie_in_several_folders():
    area, timing = made.vivado_utilization(ARTIX, None, "Fully Placed").encode(), made.vivado_timing(ARTIX).encode()
    assert figures({"reports/post_place/area.rpt": area, "reports/post_route/timing.rpt": timing}) == FIRST

    again = project() | inside("reports", files_of("vivado"))
    assert placement(choose_run(again).run, None, "u_core").luts == 300


def test_a_damaged_run_is_refused_and_keeps_no_other_from_being_named():
    files = project() | inside("p.runs/impl_2", implementation(second(ARTIX)))
    name = "p.runs/impl_2/top_timing_summary_routed.rpt"
    for cut in (0, 40, 3000):
        damaged = files | {name: files[name][:cut]}
        assert refusal(damaged).allowed == "impl_1, impl_2"
        assert figures(damaged, "impl_1") == FIRST
        assert "truncated" in refusal(damaged, "impl_2").message


@pytest.mark.parametrize(
    "files",
    [
        project() | {"p.runs/synth_1/top_utilization_synth.rpt": synthesis(ARTIX, 600)},
        made.quartus(CYCLONE) | made.quartus_synthesis(CYCLONE, minutes=600),
    ],
)
def test_a_run_that_is_older_than_its_designs_synthesis_says_so(files):
    [caveat] = choose_run(files).caveats
    assert figures(files) == FIRST
    assert "older sources" in caveat.message


def test_a_run_that_a_later_failed_build_left_behind_is_taken_only_by_name():
    files = project() | {"vivado.log": (NEXT_DAY + SYNTAX_ERROR).encode()}

    assert all(words in refusal(files).message for words in ("stale", "a.v:3", "--run impl_1"))
    assert figures(files, "impl_1") == FIRST
    assert "later build failed" in choose_run(files, "impl_1").caveats[0].message


def test_a_failed_revision_neither_hides_a_good_one_nor_loses_its_cause():
    files = made.quartus(CYCLONE) | made.quartus(second(CYCLONE, failed=True), "big")
    assert figures(files) == FIRST
    assert choose_run(files, "big").run.failure.kind == "does_not_fit"


def test_without_a_routed_run_the_furthest_says_why():
    unrouted = {name: text for name, text in project().items() if "rout" not in name and name != "vivado.log"}
    assert "shows that the design was routed" in refusal(unrouted).message

    synthesised = {name: text for name, text in unrouted.items() if "impl" not in name}
    assert figures(synthesised | {"vivado.log": b"ERROR: [VRFC 10-2989] 'clk_tb' is not declared\n"}) == (1006, None)
    failed = synthesised | {"p.runs/impl_1/runme.log": b"ERROR: [Place 30-640] Place Check\n"}
    assert choose_run(failed).run.failure.kind == "does_not_fit"


def test_there_is_a_limit_to_the_number_of_reports(monkeypatch):
    monkeypatch.setattr(runs, "MOST_REPORTS", 4)
    assert "more than 4 reports" in refusal(files_of("vivado")).message
