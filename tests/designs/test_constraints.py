"""What constraint files mean, and that every flow gets the same from them."""

import re
from dataclasses import astuple

import pytest

from montbench.jobs.catalogue.devices import find_device
from montbench.jobs.designs.constraints import refusal
from montbench.jobs.designs.design import Design
from montbench.jobs.designs.top import Port, Top
from montbench.jobs.stages.implement import ImplementationOrder
from montbench.workers.exporting.export import vendor_toolchains
from montbench.workers.runtime.workspace import StageError, write_files
from montbench.workers.toolchains.open.constraints import read_constraints
from support.stand_ins import PARTS, PROGRAMS
from support.stand_ins.common import SDC, run_tcl

PORTS = {"clk": "input", "clk_b": "input", "rst": "input", "q": "output"}
TOP = Top(
    module="top",
    ports=tuple(Port(name=name, direction=direction, width=1) for name, direction in PORTS.items()),
    clocks=("clk", "clk_b"),
)
BOTH = "create_clock -name a -period 10 [get_ports clk]\ncreate_clock -name b -period 5 [get_ports clk_b]\n"
FIRST = "create_clock -name a -period 10 -waveform {0 4} [get_ports clk]\n"
GENERATED = FIRST + "create_generated_clock -source [get_ports clk] %s [get_ports clk_b]"
GROUPS = 'NET "clk" TNM_NET = a;\nNET clk_b LOC = C9 | TNM_NET = "b";\n'
ONE_WAY, BOTH_WAYS = {("clk", "clk_b")}, {("clk", "clk_b"), ("clk_b", "clk")}


def opened(files):
    return read_constraints({f"design/{name}": text.encode() for name, text in files.items()}, TOP)


def measured(tool, files, period_ns=4.0, **fields):
    design = Design(name="top", top="top", constraints=tuple(files))
    alike = {"files": {}, "hard_multipliers": True, "seed": 1, "device": find_device(PARTS[tool])}
    order = ImplementationOrder(design=design, top=TOP, period_ns=period_ns, **alike | fields)
    return vendor_toolchains()[tool].measurement(order, {name: text.encode() for name, text in files.items()}, 1)


def calls_of(tool, files, folder, period_ns=4.0):
    """What tclsh makes of the constraint files that the run's script reads, in their order."""
    written = measured(tool, files, period_ns).script.files
    write_files(folder / "run", written)
    write_files(folder / "design", {name: text.encode() for name, text in files.items()})
    paths = re.findall(r"(?:read_xdc \[list|SDC_FILE) ([\w./]+)", written["run.tcl"].decode())
    commands = SDC | dict.fromkeys(("derive_pll_clocks", "derive_clock_uncertainty"), "0")
    return [call for path in paths for call in run_tcl(str(folder / "run" / path), commands)]


def clocks_in(calls):
    """By port: the name, the period and the edges. No port may have two."""
    clocks = {}
    for given in (given for name, given in calls if name == "create_clock"):
        period = float(given["-period"][0])
        edges = map(float, given["-waveform"][0].split()) if "-waveform" in given else (0, period / 2)
        assert given[""][0] not in clocks
        clocks[given[""][0]] = (given["-name"][0], period, *edges)
    return clocks


def said(found, kind="ignored_constraint"):
    return " ".join(caveat.message for caveat in found.caveats if caveat.kind == kind)


# A file, and the period, the rising edge and the falling edge that it gives each port.
CLOCKS = [
    ("a.xdc", "create_clock -period 10 [get_ports clk]", {"clk": (10, 0, 5)}),
    ("a.xdc", "\ufeffcreate_clock -add -period 8.0 -waveform {0 2} [get_ports { clk }];# é\r\n", {"clk": (8, 0, 2)}),
    ("a.xdc", "create_clock -quiet -per 8 -wave {2 4} [get_ports -quiet clk]", {"clk": (8, 2, 4)}),
    ("a.xdc", "set P 8; set port clk\ncreate_clock -period $P [get_ports $port]", {"clk": (8, 0, 4)}),
    ("a.xdc", "set P 8\ncreate_clock -period $P -waveform [list 0 [expr $P / 4]] clk", {"clk": (8, 0, 2)}),
    ("a.xdc", "set c [get_nets clk]\nset made [create_clock -period [expr 25 / 2 - 2] $c]", {"clk": (10, 0, 5)}),
    ("a.xdc", "create_clock -period 8 [get_ports -filter {NAME =~ *_b}]", {"clk_b": (8, 0, 4)}),
    ("a.sdc", "create_clock [get_ports clk*] -period 20.000ns", {"clk": (20, 0, 10), "clk_b": (20, 0, 10)}),
    ("a.sdc", 'create_clock -name {a b} \\\n  -period "50 MHz" clk_b', {"clk_b": (20, 0, 10)}),
    ("a.sdc", "# create_clock -period 1 clk\ncreate_clock -period 20 -name clk clk_b", {"clk_b": (20, 0, 10)}),
    ("a.sdc", "set_time_format -unit ps\ncreate_clock -period 8000 clk", {"clk": (8, 0, 4)}),
    ("a.sdc", "create_clock -period 8 clk\ncreate_clock -period 10 clk", {"clk": (10, 0, 5)}),
    ("a.sdc", "create_clock -period 8 clk\ncreate_clock -add -name b -period 10 clk", {"clk": (8, 0, 4)}),
    ("a.lpf", 'LOCATE COMP "clk" SITE "G2"; FREQUENCY PORT "clk" 25 MHZ;', {"clk": (40, 0, 20)}),
    ("a.lpf", 'FREQUENCY 40 MHz\nPERIOD PORT "clk_b" 20 NS HIGH 5 NS;', {"clk": (25, 0, 12.5), "clk_b": (20, 0, 5)}),
    ("a.pcf", "set_io clk 35\nset_frequency clk 12.5 # MHz", {"clk": (80, 0, 40)}),
    ("a.ucf", 'NET "clk" LOC = C9 | PERIOD = 20.0ns HIGH 40%;', {"clk": (20, 0, 8)}),
    ("a.ucf", "TIMESPEC TS_a = PERIOD a 100000 kHz LOW 2 ns;\n" + GROUPS, {"clk": (10, 2, 10)}),
]


@pytest.mark.parametrize(("name", "text", "expected"), CLOCKS)
def test_every_flow_gets_the_same_clocks(tmp_path, name, text, expected):
    assert refusal(name, text.encode()) is None
    assert {port: astuple(waveform) for port, waveform in opened({name: text}).clocks.items()} == expected

    # The clock that ranks gets the run's 4 ns in the same shape, and so does one that is left open.
    ranking = expected.get("clk", (4, 0, 2))
    in_run = {"clk_b": (4, 0, 2)} | expected | {"clk": tuple(time * 4 / ranking[0] for time in ranking)}
    for tool in ("vivado", "quartus"):
        clocks = clocks_in(calls_of(tool, {name: text}, tmp_path / tool))
        assert {port: clock[1:] for port, clock in clocks.items()} == in_run
        assert measured(tool, {name: text}).clock == clocks["clk"][0] != clocks["clk_b"][0]
    for port, waveform in opened(
        {"b.ucf": measured("ise", {name: text}).script.files["clocks.ucf"].decode()}
    ).clocks.items():
        period, rise, fall = in_run.pop(port)
        assert (waveform.period_ns, waveform.duty) == pytest.approx((period, (fall - rise) / period))
    assert not in_run


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("a.sdc", GENERATED % "-divide_by 2", (20, 0, 10)),
        ("a.sdc", GENERATED % "-multiply_by 2 -duty_cycle 20", (5, 0, 1)),
        ("a.sdc", GENERATED % "-divide_by 1 -invert", (10, 4, 10)),
        ("a.sdc", GENERATED % "-edges {2 3 6} -master_clock a", (20, 4, 10)),
        ("a.sdc", GENERATED % "-divide_by 2 -phase 90", (20, 5, 15)),
        ("a.ucf", GROUPS + "TIMESPEC TS_b = PERIOD b TS_a * 2 PHASE + 1 ns; TIMESPEC TS_a = PERIOD a 10;", (20, 1, 11)),
        ("a.ucf", GROUPS + "TIMESPEC TS_a = PERIOD a 100 MHz; TIMESPEC TS_b = PERIOD b TS_a * 2;", (5, 0, 2.5)),
    ],
)
def test_a_generated_clock_follows_its_master(name, text, expected):
    found = opened({name: text})

    assert astuple(found.clocks["clk_b"]) == expected
    assert astuple(found.timing.waveforms(5)["clk_b"]) == tuple(time / 2 for time in expected)
    assert found.timing.related("clk", "clk_b")
    assert not found.caveats


def test_a_vendors_tool_generates_a_clock_from_the_runs_period(tmp_path):
    calls = calls_of("vivado", {"a.xdc": GENERATED % "-divide_by 2"}, tmp_path)
    derived = (
        GROUPS + "TIMESPEC TS_a = PERIOD a 100 MHz HIGH 40% INPUT_JITTER 50 ps;\nTIMESPEC TS_b = PERIOD b TS_a * 2;"
    )

    assert clocks_in(calls) == {"clk": ("a", 4, 0, 1.6)}
    assert dict(calls)["create_generated_clock"]["-divide_by"] == ["2"]
    written = measured("ise", {"a.ucf": derived}).script.files["clocks.ucf"].decode()
    assert written.strip() == derived.replace("100 MHz", "250.000 MHz")


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("a.sdc", BOTH, set()),
        ("a.sdc", BOTH + "set_clock_groups -async -group a -group [get_clocks b]", BOTH_WAYS),
        ("a.sdc", BOTH + "set_clock_groups -asynchronous -group {b}", BOTH_WAYS),
        ("a.sdc", BOTH + "set_clock_groups -asynchronous -group {a b}", set()),
        ("a.sdc", BOTH + "set_clock_groups -asynchronous -group a -group clk_b", set()),
        ("a.xdc", BOTH + "set_clock_groups -asynchronous -group [get_clocks -of [get_ports clk]] -group b", BOTH_WAYS),
        ("a.xdc", BOTH + "set_false_path -from [get_clocks a] -to [get_clocks b]", ONE_WAY),
        ("a.xdc", BOTH + "set_false_path -hold -from [get_clocks a] -to [get_clocks b]", set()),
        ("a.xdc", BOTH + "set_false_path -from a -through [get_pins u_core/x] -to b", set()),
        ("a.xdc", GENERATED % "" + "\nset_clock_groups -async -group [get_clocks -include_generated_clocks a]", set()),
        ("a.ucf", GROUPS + 'TIMESPEC TS_x = FROM "a" TO b TIG;', ONE_WAY),
        ("a.lpf", 'BLOCK PATH FROM CLKNET "clk" TO CLKNET "clk_b";', ONE_WAY),
    ],
)
def test_paths_between_clocks_are_untimed_as_declared(name, text, expected):
    assert opened({name: text}).timing.untimed == expected
    for tool in PROGRAMS:
        asked = "between clk and clk_b are not timed, as the constraints ask"
        assert (asked in said(measured(tool, {name: text}), "untimed_paths")) == bool(expected)


def test_a_tool_gets_the_groups_of_a_file_for_another(tmp_path):
    files = {"a.xdc": BOTH + "set_false_path -from [get_clocks a] -to [get_clocks b]\nset_multicycle_path 2"}

    assert ("set_false_path", {"": [], "-from": ["a"], "-to": ["b"]}) in calls_of("quartus", files, tmp_path)
    assert "Quartus is not given these exceptions" in said(measured("quartus", files))
    assert "set_multicycle_path at a.xdc:4" in said(measured("vivado", files), "untimed_paths")
    assert "ISE relates two clocks only" in said(measured("ise", files), "untimed_paths")


def test_a_tools_own_file_holds_against_the_others(tmp_path):
    files = {"a.xdc": "create_clock -add -period 8 clk_b", "b.sdc": "create_clock -period 6 clk_b"}

    assert clocks_in(calls_of("vivado", files, tmp_path / "vivado"))["clk_b"][1] == 8
    assert clocks_in(calls_of("quartus", files, tmp_path / "quartus"))["clk_b"][1] == 6
    assert "clk_b at a.xdc:1" in said(opened(files))
    assert "c.lpf:1: " in said(measured("vivado", files | {"c.lpf": "FREQUENCY fast;"}))


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("a.xdc", "set_multicycle_path 2 -to [get_cells u_core/r]", "too low: set_multicycle_path at a.xdc:3"),
        ("a.xdc", "set_false_path -from [get_ports rst]", "of the wrapper, whatever these say of it: set_false_path"),
        ("a.sdc", "set_input_delay -clock a 2 [all_inputs]", "set_input_delay at a.sdc:3"),
        ("a.sdc", "set_clock_uncertainty 0.2 a", "not given these constraints: set_clock_uncertainty at a.sdc:3"),
        ("a.sdc", "create_clock -period 100 altera_reserved_tck", "create_clock on 'altera_reserved_tck' at a.sdc:3"),
        ("a.sdc", "create_clock -period 4 [get_pins pll/out]", "create_clock at a.sdc:3"),
        ("a.sdc", "set_clock_groups -asynchronous -group a -group typo", "a clock that is not declared at a.sdc:3"),
        ("a.xdc", "set_property -dict {IOSTANDARD LVTTL RAM_STYLE block} [get_cells m]", ": RAM_STYLE at a.xdc:3."),
        ("a.sdc", "source other.sdc\nexec touch made", "source at a.sdc:3, exec at a.sdc:4"),
        ("a.sdc", "create_clock -period 4 [get_ports -regexp c.*]", "cannot follow these"),
        ("a.sdc", "create_clock -period 4 -waveforem {0 2} clk", "create_clock -waveforem at a.sdc:3"),
    ],
)
def test_what_the_open_flow_leaves_out_is_a_caveat(name, text, expected):
    found = opened({name: BOTH + text})

    assert expected in said(found)
    assert [waveform.period_ns for waveform in found.clocks.values()] == [10, 5]


def test_pins_and_boilerplate_are_no_caveat():
    files = {
        "a.xdc": FIRST + "set_property -dict { PACKAGE_PIN E3 IOSTANDARD LVCMOS33 } [get_ports { q[0] }];",
        "b.sdc": "set_time_format -unit ns -decimal_places 3\nderive_pll_clocks\nderive_clock_uncertainty",
        "c.qsf": 'set_location_assignment PIN_A1 -to q[0]\nset_instance_assignment -name IO_STANDARD "2.5 V" -to q',
        "d.lpf": 'BLOCK RESETPATHS;\nLOCATE COMP "q" SITE "B2";\nIOBUF PORT "q" IO_TYPE=LVCMOS33;',
        "e.ucf": 'NET "q<0>" LOC = "F12" | IOSTANDARD = LVTTL | SLEW = SLOW;',
    }

    assert not opened(files).caveats
    assert not said(measured("vivado", files, period_ns=9.999))


def test_what_a_vendor_flow_changes_or_cannot_apply_is_a_caveat():
    cells = {"a.xdc": BOTH + "set_false_path -to [get_cells sync_reg]\nset_max_delay 2 -to [get_cells -hier other]"}
    settings = {"a.qsf": "set_global_assignment -name OPTIMIZATION_TECHNIQUE AREA"}

    found = said(measured("vivado", cells))
    assert "clk gets the job's period in place of the one at a.xdc:1, with the same duty cycle" in found
    assert "The period of clk_b stays" in found
    assert "will not find: set_false_path at a.xdc:3." in found
    assert "each gets a clock of its own" in said(measured("vivado", {"a.xdc": CLOCKS[7][1]}), "rewritten_source")
    assert "OPTIMIZATION_TECHNIQUE at a.qsf:1" in said(measured("quartus", settings, strategy="speed"))
    assert not said(measured("quartus", settings))
    offset = measured("ise", {"a.ucf": "OFFSET = IN 2 ns BEFORE clk;"})
    assert "OFFSET at a.ucf:1" in said(offset)
    assert b"OFFSET" not in offset.script.files["clocks.ucf"]


def test_the_tcl_of_a_listed_repository_is_followed(tmp_path):
    text = """set fast 1
        if {$fast} {set p 5} else {set p 50}
        foreach port {clk clk_b} {
            create_clock -name c_$port -period $p -waveform "0 [expr {$p / 5.0}]" [get_ports $port]
        }"""
    doubtful = "if {[info exists ::env(X)]} {\n create_clock -period 8 clk\n}"

    assert [astuple(waveform) for waveform in opened({"a.tcl": text}).clocks.values()] == [(5, 0, 1)] * 2
    clocks = clocks_in(calls_of("quartus", {"a.sdc": text}, tmp_path))
    assert clocks == {"clk": ("c_clk", 4, 0, 0.8), "clk_b": ("c_clk_b", 5, 0, 1)}
    assert "if at a.xdc:2, foreach at a.xdc:3" in said(measured("vivado", {"a.xdc": text}))
    assert opened({"a.sdc": doubtful}).clocks["clk"].period_ns == 8
    assert "if at a.sdc:1" in said(opened({"a.sdc": doubtful}))


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.sdc", "create_clock -period 0 clk", "between 1 kHz and 10 GHz"),
        ("a.sdc", "create_clock -period 2,5 clk", "plain number, and not '2,5'"),
        ("a.sdc", "create_clock clk", "needs a -period"),
        ("a.sdc", "create_clock -period 4 -waveform {0 5} clk", "falls at 5 ns"),
        ("a.sdc", "create_clock -period 4 -waveform {0 1 2 3} clk", "has 4 edges"),
        ("a.sdc", "create_clock -period 4 [get_ports {clk]", "a { without its }"),
        ("a.sdc", "\0", "saved as UTF-16"),
        ("a.ucf", "NET clk PERIOD = 10 ns HIGH 100%;", "falls at 10 ns"),
    ],
)
def test_a_clock_that_cannot_be_is_refused_by_every_flow(name, text, message):
    tool = "ise" if name.endswith(".ucf") else "quartus"
    for flow in (opened, lambda files: measured(tool, files)):
        with pytest.raises(StageError, match=f"^{name}:2: .*{message}"):
            flow({name: f"\n{text}"})


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.sdc", "create_clock -period 10 [get_ports clock]", "'clock', which is no clock .* clk, clk_b"),
        ("a.sdc", "create_clock -period [exec date] [get_ports clk]", "plain number"),
        ("a.sdc", "create_clock -period $period [get_ports clk]", "plain number"),
        ("a.lpf", 'FREQUENCY PORT "clk" 2,5 MHZ;', "plain number"),
        ("a.pcf", "set_frequency clk fast", "plain number"),
    ],
)
def test_a_clock_that_only_a_tool_could_place_stops_the_open_flow(name, text, message):
    with pytest.raises(StageError, match=f"^{name}:2: .*{message}"):
        opened({name: f"\n{text}"})
    assert f"{name}:2" in said(measured("vivado", {name: f"\n{text}"}))
