import json
import random
from datetime import timedelta

import pytest

from montbench.jobs.basics.problems import InvalidInputError
from montbench.jobs.vendors import failure_in, placement, read_run
from support import vendor_reports as made
from support.data import REAL_REPORTS
from support.report_sets import each_origin, needs_real, report_sets
from support.vendor_reports import RUNS, files_of, inside

each_tool = pytest.mark.parametrize("tool", RUNS)


def refused(files, *words):
    with pytest.raises(InvalidInputError) as caught:
        placement(read_run(files), None)
    assert all(word in str(caught.value) for word in words), caught.value


@each_tool
def test_the_core_is_counted_apart_from_its_wrapper(tool):
    run, given = read_run(files_of(tool)), RUNS[tool][1]
    for figures, wanted in ((placement(run, None, "u_core"), given), (placement(run, None), given.whole)):
        assert {name: getattr(figures, name) for name in made.WRAPPER} == {
            name: getattr(wanted, name) for name in made.WRAPPER
        }
        assert (figures.fmax_mhz, figures.fmax_note, figures.unknown) == (210.53, None, {})
    [clock] = placement(run, None).clocks
    assert (clock.period_ns, clock.wns_ns, clock.hold_slack_ns) == (5.0, 0.25, 0.1)
    assert (run.design, run.part, run.timing_met) == ("top", given.part, True)
    with pytest.raises(InvalidInputError, match="Did you mean 'u_core'"):
        placement(run, None, "ucore")


@each_origin
def test_whole_runs_give_their_expected_values(origin):
    for name, (files, expected) in report_sets(origin).items():
        got, clocks = read_run(files).model_dump(mode="json"), expected.pop("clocks")
        assert {key: got[key] for key in expected} == expected, name
        assert [{key: clock[key] for key in clocks[0]} for clock in got["clocks"]] == clocks, name


@needs_real
def test_real_reports_give_an_fmax_only_where_it_is_the_designs():
    wanted = {
        "quartus-max10-restricted": (250.0, "Restricted Fmax"),
        "quartus-cyclone5-dsp": (None, "JTAG"),
        "quartus-cyclone4-summaries-only": (None, "JTAG"),
        "vivado-artix-failing": (85.72, "no constrained clock"),
        "vivado-synth-only": (None, "only synthesised"),
        "vivado-vu9p-slr": (None, "no timing report"),
        "vivado-zynq-unconstrained-na": (None, "No clock was constrained"),
    }
    sets = report_sets("real")
    for name, (fmax_mhz, remark) in wanted.items():
        figures = placement(read_run(sets[name][0]), None)
        said = " ".join([figures.fmax_note or "", *(caveat.message for caveat in figures.caveats)])
        assert figures.fmax_mhz == fmax_mhz and remark in said, name


@each_origin
def test_a_truncated_report_gives_an_error_or_the_same_figures(origin):
    chance = random.Random(5)
    for label, (files, _) in report_sets(origin).items():
        whole = read_run(files)
        for name, content in files.items():
            ends = [at + 1 for at, byte in enumerate(content) if byte == 10]
            cuts = [0, 9, *ends[:3], *ends[-8:], *chance.sample(ends, 5), *chance.sample(range(len(content)), 3)]
            for cut in cuts:
                try:
                    got = read_run(files | {name: content[:cut]})
                except InvalidInputError as error:
                    assert name in str(error), (label, name, cut)
                else:
                    assert got == whole, (label, name, cut)
            refused(files | {name: content[: len(content) // 2]}, name, "truncated")


@each_tool
@pytest.mark.parametrize("change", ["top", "part", "version", "date"])
def test_a_timing_report_of_another_run_is_refused(tool, change):
    run = RUNS[tool][1]
    other = {"top": "other", "part": run.part[:-1] + "9", "version": "2012.1", "date": run.date - timedelta(days=2)}
    timing = (".twr", ".sta.rpt", ".sta.summary", "timing.rpt")
    files = {name: text for name, text in files_of(tool).items() if not name.endswith(timing)}
    strays = {name: text for name, text in files_of(tool, **{change: other[change]}).items() if name.endswith(timing)}
    refused(files | strays, "different runs")


@each_tool
def test_two_whole_runs_are_refused(tool):
    later = files_of(tool, luts=301, date=RUNS[tool][1].date + timedelta(hours=1))
    refused(inside("a", files_of(tool)) | inside("b", later), "different runs", "a/", "b/")


def test_reports_of_two_tools_or_of_none_are_refused():
    refused(files_of("vivado") | files_of("ise"), "different tools")
    refused({}, "no report of a vendor's tool")
    refused({"notes.txt": b"Error: none", "top.bit": bytes(range(256))}, "notes.txt")


def test_reports_that_a_later_failed_run_left_in_place_are_refused():
    log = b"# Start of session at: Wed Mar  6 09:00:00 2024\nERROR: [Synth 8-2715] syntax error near ) [a.v:3]\n"
    refused(files_of("vivado") | {"vivado.log": log}, "stale", "a.v:3")
    assert read_run(files_of("vivado") | {"vivado.log": log.replace(b"Mar  6", b"Mar  4")}).status == "ok"


@pytest.mark.parametrize(
    ("tool", "change", "kind"),
    [
        ("vivado", {"unrouted": 4}, "tool"),
        ("quartus", {"failed": True}, "does_not_fit"),
        ("ise", {"failed": True}, "does_not_fit"),
        ("ise", {"unrouted": 4}, "tool"),
    ],
)
def test_a_failed_run_gives_no_figures(tool, change, kind):
    files = files_of(tool, **change)
    run = read_run(files)
    assert (run.status, run.failure.kind) == ("failed", kind)
    refused(files, "The run failed")


@each_tool
def test_fmax_is_capped_by_the_clocks_own_limit_and_void_with_a_hold_violation(tool):
    assert placement(read_run(files_of(tool, slack_ns=3.5, limit_ns=2.5)), None).fmax_mhz == 400
    broken = placement(read_run(files_of(tool, hold_ns=-0.2)), None)
    assert broken.fmax_mhz is None and "hold" in broken.fmax_note


@pytest.mark.parametrize("cause", ["tmin", "max I/O toggle rate"])
def test_a_cap_by_the_clock_pin_is_told_from_the_designs_own(cause):
    files = files_of("quartus", slack_ns=3, limit_ns=4)
    files = {name: content.replace(b"tmin", cause.encode()) for name, content in files.items()}

    figures = placement(read_run(files), None)

    assert figures.fmax_mhz == 250
    assert "alone gives 500 MHz" in figures.fmax_note
    [caveat] = figures.caveats
    assert (caveat.kind, "the clock pin's" in caveat.message) == ("capped", cause != "tmin")


def test_a_half_cycle_path_counts_twice():
    files = files_of("vivado", slack_ns=-0.5)
    files["timing.rpt"] = files["timing.rpt"].replace(
        b"Requirement:            5.000", b"Requirement:            2.500"
    )
    assert placement(read_run(files), None).fmax_mhz == 166.67


@each_tool
def test_one_of_several_clocks_must_be_named(tool):
    files = files_of(tool, other_clocks=("bus",))
    refused(files, "several clocks", "clk", "bus")
    run = read_run(files)
    assert placement(run, run.clocks[1].name).fmax_mhz == 210.53
    with pytest.raises(InvalidInputError, match="is not a clock of this run"):
        placement(run, "other")


def test_the_critical_path_adds_up():
    path = placement(read_run(files_of("vivado")), None).critical_path
    assert [step.kind for step in path] == ["clock-to-output", "routing", "logic", "setup"]
    assert sum(step.delay_ns for step in path) == pytest.approx(4.75)


@each_tool
def test_names_line_ends_and_encodings_do_not_matter(tool):
    files, wanted = files_of(tool), placement(read_run(files_of(tool)), None, "u_core")
    for encoding in ("latin-1", "utf-8-sig", "utf-16"):
        renamed = {
            f"out/{index}": content.decode().replace("\n", "\r\n").encode(encoding)
            for index, content in enumerate(files.values())
        }
        assert placement(read_run(renamed), None, "u_core") == wanted


@each_tool
@pytest.mark.parametrize(("old", "new"), [("\n", "  \n"), ("\n", "\r"), ("\n", "\x1b[0m\n"), (" ", "\xa0")])
def test_what_editors_and_terminals_add_does_not_matter(tool, old, new):
    saved = {name: content.decode().replace(old, new).encode() for name, content in files_of(tool).items()}
    assert read_run(saved) == read_run(files_of(tool))


def test_a_run_of_quartus_pro_may_end_with_design_rules_and_lack_the_version_of_its_synthesis():
    files = {name: text.replace(b"Lite Edition", b"Pro Edition") for name, text in files_of("quartus-alms").items()}
    rule, last = "+" + "-" * 24 + "+\n", b"Timing Analyzer Messages\n"
    report = files["top.sta.rpt"].replace(last, last + b" 99. ABC-12345 - Some Rule\n")
    files["top.sta.rpt"] = report + f"Status:\t\tPASS\n{rule}; ABC-12345 - Some Rule ;\n{rule}\n\n".encode()
    files["top.syn.summary"] = b"Synthesis Status : Successful - Mon Jan  1 09:00:00 2001\nRevision Name : top\n"

    assert placement(read_run(files), None).fmax_mhz == 210.53
    refused(files | {"top.sta.rpt": report}, "truncated", "ABC-12345")


def test_the_summary_of_the_classic_timing_analyzer_is_passed_over():
    files = {name: content for name, content in files_of("quartus").items() if ".fit." in name}
    rule = "-" * 86
    files["top.tan.summary"] = f"{rule}\nTiming Analyzer Summary\n{rule}\n\nType : Worst-case tco\n\n{rule}\n".encode()

    figures = placement(read_run(files), None)

    assert (figures.luts, figures.fmax_mhz) == (RUNS["quartus"][1].whole.luts, None)


def test_a_vivado_timing_report_may_end_with_an_unconstrained_path():
    files = files_of("vivado")
    [name] = (name for name in files if "timing" in name)
    heading = b"\nPath Group:  (none)\nFrom Clock:  \n  To Clock:  clk\n\n\nMin Delay Paths\n"
    cut = files[name] + heading + b"Slack:   inf\n\n    SLICE_X0Y0   FDRE     r  some_reg/C\n\n"

    assert placement(read_run(files | {name: cut + b"\n\n"}), None).fmax_mhz == 210.53
    refused(files | {name: cut}, name, "truncated")


def test_a_synthesis_with_black_boxes_gives_no_counts():
    report = made.vivado_utilization(RUNS["vivado"][1]).replace("Routed", "Synthesized")
    table = "+---+---+\n| Ref Name | Used |\n+---+---+\n"
    empty = f"{report}\n9. Black Boxes\n--------------\n\n{table}"
    files = {"synth.rpt": f"{empty}| some_ip | 1 |\n+---+---+\n".encode()}

    assert placement(read_run({"synth.rpt": empty.encode()}), None).luts
    assert read_run(files).luts is None
    refused(files, "synth.rpt", "black boxes", "some_ip")


def test_a_decimal_comma_is_read():
    files = {name: text.replace(b"| 2.5 ", b"| 2,5 ") for name, text in files_of("vivado").items()}
    assert b"2,5" in files["utilization.rpt"] and read_run(files).brams == 2.5


@pytest.mark.parametrize(
    ("log", "kind", "code"),
    [
        ("ERROR: [Synth 8-439] module 'license' not found [top.v:4]", "source", "Synth 8-439"),
        ("ERROR: [Common 17-69] Command failed: Part 'xc9' not found", "unknown_part", "Common 17-69"),
        ("ERROR: [Place 30-640] Place Check : This design requires more DSPs", "does_not_fit", "Place 30-640"),
        (
            "ERROR: [Synth 8-5833] Design has more instantiated block-RAMs than device capacity",
            "does_not_fit",
            "Synth 8-5833",
        ),
        (
            "ERROR: [Synth 8-5834] Design needs 3496 RAMB18 which is more than device capacity of 100",
            "does_not_fit",
            "Synth 8-5834",
        ),
        ("ERROR: [Synth 8-9999] Resources of type URAM have been overutilized.", "does_not_fit", "Synth 8-9999"),
        ("ERROR: [Synth 8-439] module 'overutilized' not found [top.v:4]", "source", "Synth 8-439"),
        ("ERROR:Xst:1336 - (*) More than 100% of Device resources are used", "does_not_fit", "Xst:1336"),
        ("ERROR: [Route 35-2] Design is not legally routed.", "tool", "Route 35-2"),
        ("Error (10170): Verilog HDL syntax error at a.v(3) near text", "source", "10170"),
        ("Error (292027): Specified license does not contain information required", "licence", "292027"),
        ("Error (125095): Part name EP9 is invalid", "unknown_part", "125095"),
        ('ERROR:HDLCompiler:806 - "a.v" Line 3: Syntax error near "end".', "source", "HDLCompiler:806"),
        ("ERROR:Security:9 - No 'ISE' feature was available for part 'xc5vlx110'.", "licence", "Security:9"),
        (
            'ERROR:Pack:2310 - Too many comps of type "DSP48E" found to fit\n   this device.',
            "does_not_fit",
            "Pack:2310",
        ),
    ],
)
def test_a_log_gives_its_kind_of_failure(log, kind, code):
    failure = failure_in(f"INFO: starting\n{log}\n")
    assert (failure.kind, failure.code, failure.licence_busy) == (kind, code, False)
    assert failure.message.endswith(log.split()[-1])


def test_a_busy_licence_is_told_from_a_missing_one_and_from_a_warning():
    warning = "WARNING: [Common 17-348] Failed to get the license. Licensed number of users already reached.\n"
    assert failure_in(warning) is None
    assert failure_in(warning + "ERROR: [Common 17-345] A valid license was not found\n").licence_busy


@needs_real
def test_real_logs_give_their_kinds():
    index = REAL_REPORTS / "failure-logs/index.json"
    for entry in json.loads(index.read_text()):
        run = read_run({"run.log": index.with_name(entry["file"]).read_bytes()})
        assert (run.tool, run.status, run.luts) == (entry["tool"], "failed", None)
        assert (run.failure.kind, run.failure.code) == (entry["failure"], entry["first_error"])


def test_a_vivado_log_stays_vivados_beside_an_error_of_one_of_ises_programs():
    failure = failure_in("ERROR:NetListWriters:12 - no netlist\nERROR: [Synth 8-439] module 'ram' not found\n")
    assert (failure.tool, failure.kind) == ("vivado", "source")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
def test_a_report_with_only_a_byte_order_mark_is_truncated(encoding):
    refused(files_of("vivado") | {"late_timing.rpt": "\ufeff".encode(encoding)}, "late_timing.rpt is truncated")
