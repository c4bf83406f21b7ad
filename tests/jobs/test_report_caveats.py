"""What a vendor's tool qualifies is a caveat, and a timing summary is read with any of its options."""

import re
from dataclasses import replace

import pytest

from montbench.jobs.basics.problems import InvalidInputError
from montbench.jobs.vendors import placement, read_run
from montbench.jobs.vendors.outcomes import core_outcome
from support import vendor_reports as made
from support.vendor_reports import RUNS, files_of

ARTIX, CYCLONE = RUNS["vivado"][1], RUNS["quartus"][1]
TIMING = made.vivado_timing(ARTIX)
CHECKS = "Timing Summary Report\n"
RULE = "-------+-------------+---------------+\n"
DATA_SHEET = f"""{"-" * 96}
| Data sheet
| ----------
{"-" * 96}

Setup between Clocks

{RULE}Source | Destination |  Src:Rise     |
Clock  | Clock       | Dest:Rise(ns) |
{RULE}clk    | clk         |         4.750 |
{RULE}


"""


def edited(files, *pairs):
    for old, new in pairs:
        assert any(old.encode() in content for content in files.values()), old
        files = {name: content.replace(old.encode(), new.encode()) for name, content in files.items()}
    return files


def read(files, clock=None, instance=None):
    return placement(read_run(files), clock, instance)


def said(figures):
    return [f"{caveat.kind}: {caveat.message}" for caveat in figures.caveats]


def kinds(figures):
    return [caveat.kind for caveat in figures.caveats]


def with_timing(text, options=""):
    return files_of("vivado") | {"timing.rpt": text.replace("_summary -file", f"_summary {options} -file").encode()}


@pytest.mark.parametrize("tool", RUNS)
def test_a_run_that_only_misses_its_period_has_no_caveat(tool):
    for slack in (0.25, -0.25):
        figures = read(files_of(tool, slack_ns=slack))
        assert (figures.caveats, figures.other_paths_fail) == ([], False)


@pytest.mark.parametrize("tool", RUNS)
def test_a_failing_check_beside_the_clocks_own_setup_is_a_caveat(tool):
    clock = "TS_clk" if "ise" in tool else "clk"
    for change, words in (({"hold_ns": -0.2}, "hold on"), ({"other_clocks": ("bus",), "slack_ns": -1}, "bus")):
        figures = read(files_of(tool, **change), clock)
        assert figures.other_paths_fail
        assert kinds(figures) == ["timing_failed"] and words in said(figures)[0]


@pytest.mark.parametrize("tool", ["vivado", "quartus"])
def test_a_failing_pulse_width_both_caps_and_fails(tool):
    figures = read(files_of(tool, limit_ns=8))
    assert (figures.fmax_mhz, figures.other_paths_fail, kinds(figures)) == (125, True, ["timing_failed", "capped"])


def test_a_failing_path_may_start_on_no_clock():
    heading = "From Clock  To Clock  WNS(ns)\n----------  --------  -------\n"
    figures = read(with_timing(TIMING.replace(f"\n{heading}", f"\n{heading}{'':12}clk        -1.000\n")))
    assert said(figures) == ["timing_failed: The tool reports that timing is not met: setup to clk."]


def test_a_verdict_that_no_table_explains_still_counts():
    verdicts = "All user specified timing constraints are met", "Timing constraints are not met"
    assert read(edited(files_of("vivado"), verdicts)).other_paths_fail


def test_quartus_paths_between_clocks_are_not_in_its_fmax():
    panels = {
        "Setup Transfers": [
            ("From Clock", "To Clock", "RR Paths"),
            *(("clk", "clk", 90), ("bus", "clk", 8), ("pixel", "clk", "false path")),
        ],
        "Slow 1200mV 0C Model Setup: 'clk'": [("Slack", "Launch Clock", "Latch Clock"), ("-3.000", "bus", "clk")],
    }
    figures = read(made.quartus(CYCLONE, timing_panels=panels))

    assert (figures.fmax_mhz, figures.other_paths_fail) == (210.53, True)
    assert "setup from bus to clk" in said(figures)[0] and "other clocks (bus)" in said(figures)[1]
    # Without the paths, a slack that the Fmax does not explain tells it.
    assert read(edited(files_of("quartus"), (" 0.250", " -0.250"))).other_paths_fail


def test_quartus_missing_its_own_default_period_is_no_failure():
    derived = "Info (332105): create_clock -period 1.000 -name clk clk\nInfo: Quartus Prime Timing"
    figures = read(edited(files_of("quartus", period_ns=1, slack_ns=-3), ("Info: Quartus Prime Timing", derived)))
    assert (figures.fmax_mhz, figures.other_paths_fail, kinds(figures)) == (250, False, ["tool_warning"])


def test_ise_constraints_other_than_periods_may_fail():
    block = (
        'Timing constraint: TS_cross = MAXDELAY FROM TIMEGRP "a" TO TIMEGRP "b" 1 ns;\n\n 2 timing errors detected.\n'
    )
    figures = read(edited(files_of("ise"), ("All constraints were met.", f"{block}1 constraint not met.")))
    assert figures.other_paths_fail and "TS_cross" in said(figures)[0]


@pytest.mark.parametrize(
    ("tool", "old", "new", "kind", "words"),
    [
        ("vivado", CHECKS, " There are 4 register/latch pins with no clock driven by x\n", "untimed_paths", "clock"),
        ("vivado", CHECKS, " There is 1 pin that is not constrained for maximum delay.\n", "untimed_paths", "endpoint"),
        ("vivado", CHECKS, " There are 2 combinational loops in the design.\n", "untimed_paths", "loops"),
        ("vivado", CHECKS, " There are 9 input ports with no input delay specified.\n", "untimed_paths", "ports"),
        ("vivado", "| Design State", "| Speed File : -1  ADVANCE 1.0\n| Design State", "tool_warning", "ADVANCE"),
        ("ise", "PRODUCTION", "PRELIMINARY", "tool_warning", "PRELIMINARY"),
        ("ise", "All constraints", "INFO:Timing:2752 - To get\nAll constraints", "untimed_paths", "ports"),
        ("ise", "Slack (hold", "Slack: 0.250ns (period - min period limit)\nSlack (hold", "capped", "switching"),
        ("quartus", "; Total PLLs", "; Timing Models ; Preliminary ;\n; Total PLLs", "tool_warning", "Preliminary"),
        ("quartus", "; Total PLLs", "; Total virtual pins ; 408 ;\n; Total PLLs", "area_includes", "408"),
        ("quartus", "Info: Quartus", "Warning (332125): Found a loop\nInfo: Quartus", "untimed_paths", "loops"),
        (
            "quartus",
            "Info: Quartus",
            "Warning (332174): Ignored filter\nInfo: Quartus",
            "ignored_constraint",
            "ignored",
        ),
    ],
)
def test_what_the_tool_qualifies_is_a_caveat(tool, old, new, kind, words):
    figures = read(edited(files_of(tool), (old, new)))
    assert (figures.fmax_mhz, kinds(figures)) == (210.53, [kind])
    assert words in said(figures)[0]


def test_one_caveat_displaces_no_other_and_a_workers_run_has_them_too():
    open_ends = " There are 4 register/latch pins with no clock\n There is 1 port with no output delay specified.\n"
    files = edited(
        files_of("vivado", other_clocks=("bus",), slack_ns=-0.25, limit_ns=8),
        (CHECKS, open_ends),
        ("| Block RAM Tile", "| URAM | 2 | 0 | 9 |\n| Block RAM Tile"),
    )

    imported = read(files, "clk")
    ours = core_outcome(read_run(files), top="top", part=ARTIX.part, clock="clk", period_ns=5, hard_multipliers=True)

    assert kinds(imported) == ["timing_failed", "capped", "untimed_paths", "untimed_paths"]
    # The wrapper's registers time the ports of the core.
    assert ours.caveats == imported.caveats[:3]
    assert (ours.other_paths_fail, ours.unweighted, ours.brams) == (True, {"URAM": 2}, 2.5)


def test_virtual_pins_are_no_part_of_the_area():
    files = edited(files_of("quartus-alms"), ("; M10K blocks", "; [d] Due to virtual I/Os ; 15 ;\n; M10K blocks"))
    assert (read(files).slices, kinds(read(files))) == (115, ["tool_warning"])
    assert (read(files, None, "u_core").slices, read(files, None, "u_core").caveats) == (110, [])


def test_a_slack_that_is_all_rounding_gives_no_fmax():
    figures = read(files_of("vivado", period_ns=140_000_000.596, slack_ns=139_999_984))
    assert figures.fmax_mhz is None and "rounding" in figures.fmax_note
    assert read(files_of("vivado", period_ns=1000, slack_ns=995)).fmax_mhz == 200


def test_counts_from_synthesis_say_so():
    figures = read({"area.rpt": made.vivado_utilization(ARTIX, None, "Synthesized").encode()})
    assert "synthesis alone" in said(figures)[0]


@pytest.mark.parametrize(
    ("slack", "requirement", "fmax", "kind"),
    [(1, 2.5, 250, "lower_bound"), (-0.5, 2.5, 166.67, "capped"), (-1, 10, 166.67, "lower_bound")],
)
def test_a_worst_path_of_half_a_period_or_of_several(slack, requirement, fmax, kind):
    text = made.vivado_timing(replace(ARTIX, slack_ns=slack))
    figures = read(with_timing(text.replace("Requirement:            5.000", f"Requirement: {requirement}")))
    assert (figures.fmax_mhz, kinds(figures)) == (fmax, [kind])


def test_a_half_cycle_path_may_set_fmax_without_having_the_worst_slack():
    second = "Slack (VIOLATED) : -0.500ns\n  Requirement: 2.500ns\n\nMin Delay Paths"
    text = made.vivado_timing(replace(ARTIX, slack_ns=-0.6)).replace("Min Delay Paths", second)
    assert read(with_timing(text)).fmax_mhz == 166.67


WITHOUT_DETAILS = TIMING[: TIMING.index(f"{'-' * 96}\n| Timing Details")]
WITHOUT_PATHS = re.sub(r"Max Delay Paths.*(?=Pulse Width Checks)", "Setup : Worst Slack 0.250ns\n", TIMING, flags=re.S)
IN_ROWS = TIMING[: TIMING.index("Slack (MET)")] + "Endpoint  Slack(ns)\nu_core/b_q/D  0.250\n\n\n"


@pytest.mark.parametrize(
    ("options", "text", "caveats"),
    [
        ("-datasheet -max_paths 10", TIMING + DATA_SHEET, []),
        ("-datasheet", TIMING + DATA_SHEET + f"Bus\n\n{RULE}Pad |\n{RULE}q[0] |\n{RULE}Bus Skew: 0.1 ns\n\n", []),
        ("-datasheet -no_detailed_paths", WITHOUT_DETAILS + DATA_SHEET, []),
        ("-no_detailed_paths", WITHOUT_DETAILS, []),
        ("-slack_lesser_than 0", WITHOUT_PATHS, []),
        ("-path_type end", IN_ROWS, []),
        ("-delay_type min_max -report_unconstrained -input_pins", TIMING, []),
        ("-delay_type max", re.sub(r"Min Delay Paths\n.*\n.*\n", "", TIMING), ["untimed_paths"]),
        ("-cells [get_cells u_core]", TIMING, ["untimed_paths"]),
        ("-significant_digits 2", TIMING, ["tool_warning"]),
        ("-no_header", f"{'-' * 96}\n| Timer Settings\n" + TIMING.partition(CHECKS)[2], ["tool_warning"]),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 60 else "",
)
def test_a_timing_summary_is_whole_with_any_option_and_not_when_it_is_cut(options, text, caveats):
    figures = read(with_timing(text, options))

    assert (figures.fmax_mhz, kinds(figures)) == (210.53, caveats)
    for cut in (len(text) // 2, text.rstrip().rindex("\n") + 1 if "Bus" not in text else len(text) - 60):
        with pytest.raises(InvalidInputError, match=r"timing\.rpt is truncated"):
            read(with_timing(text[:cut], options))


def test_a_data_sheet_that_is_cut_anywhere_is_refused():
    for line in re.finditer("^", DATA_SHEET.rstrip(), re.MULTILINE):
        with pytest.raises(InvalidInputError, match="data sheet"):
            read(with_timing(TIMING + DATA_SHEET[: line.start()], "-datasheet"))


def test_reports_of_setup_and_of_hold_complete_each_other():
    hold = with_timing(made.vivado_timing(replace(ARTIX, hold_ns=-0.2)), "-hold")
    assert "hold checks only" in read(hold).fmax_note

    figures = read(with_timing(TIMING, "-setup") | {"hold.rpt": hold["timing.rpt"]})
    assert (figures.fmax_mhz, figures.other_paths_fail) == (None, True)


def test_without_details_a_minimum_period_that_may_bind_is_a_caveat():
    text = made.vivado_timing(replace(ARTIX, slack_ns=3, limit_ns=2.9))
    figures = read(with_timing(text[: text.index(f"{'-' * 96}\n| Timing Details")], "-no_detailed_paths"))
    assert (figures.fmax_mhz, kinds(figures)) == (500, ["tool_warning"])
