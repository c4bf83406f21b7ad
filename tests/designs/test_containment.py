"""Each rule that keeps a submitted design inside its job's folder. Every file here is made by its test."""

import re
import subprocess

import pytest

from montbench.client import ApiError
from montbench.client.local_designs import with_local_files
from montbench.jobs.basics.problems import InvalidInputError
from montbench.jobs.designs import selection
from montbench.jobs.designs.design import BoardTest, Design, Git, read_design
from montbench.jobs.designs.reading import MOST_FILES
from montbench.jobs.designs.screening import check_design, vendor_refusal
from montbench.workers.runtime import confinement
from montbench.workers.runtime.tools import yowasp
from montbench.workers.runtime.workspace import fresh_workspace
from montbench.workers.stages.elaborate import stage as elaboration
from support.designs import elaborated, output_of, refusal, write_files

TOP = "module top (input clk, output reg [31:0] q);\n{}\nalways @(posedge clk) q <= {};\nendmodule\n"
VHDL = """library ieee; use ieee.std_logic_1164.all; use std.textio.all;
entity top is port (clk : in std_logic; q : out bit_vector(31 downto 0)); end;
architecture rtl of top is
  impure function first return bit_vector is
    file words : text open {mode} is "{path}"; variable row : line; variable word : bit_vector(31 downto 0);
  begin {action} return word; end;
  constant WORD : bit_vector(31 downto 0) := first;
begin q <= WORD when rising_edge(clk); end;"""
READ = {"mode": "read_mode", "action": "readline(words, row); read(row, word);"}
LISTED = Git(url="file:///listed")


@pytest.fixture
def outside(tmp_path):
    write_files(tmp_path / "outside", {"x.vh": "localparam X = 5;", "x.hex": "5", "x.txt": f"{5:032b}\n"})
    return tmp_path / "outside"


def paths_to(file):
    return [file, f"{'../' * 20}{file}"]


@pytest.mark.parametrize("suffix", ["v", "sv"])
@pytest.mark.parametrize(
    ("name", "body", "value"),
    [("x.vh", '`include "{}"', "X"), ("x.hex", 'reg [31:0] m [0:0]; initial $readmemh("{}", m);', "m[0]")],
)
def test_verilog_reads_nothing_outside(tmp_path, outside, suffix, name, body, value):
    for path in paths_to(outside / name):
        assert name in refusal(tmp_path / "core", {f"top.{suffix}": TOP.format(body.format(path), value)})


def test_vhdl_reads_nothing_outside(tmp_path, outside):
    for path in paths_to(outside / "x.txt"):
        assert "top.vhd:5: " in refusal(tmp_path / "core", {"top.vhd": VHDL.format(path=path, **READ)})
    assert output_of(elaborated(outside, {"top.vhd": VHDL.format(path="x.txt", **READ)})[1]) == 5


def test_vhdl_writes_nothing_outside(tmp_path, outside):
    for name in ("x.txt", "new.txt"):
        refusal(tmp_path / "core", {"top.vhd": VHDL.format(path=outside / name, mode="write_mode", action="")})

    assert (outside / "x.txt").read_text() == f"{5:032b}\n"
    assert not (outside / "new.txt").exists()


def test_where_ghdl_cannot_be_confined_only_trusted_vhdl_has_files(outside, monkeypatch):
    monkeypatch.setattr(confinement, "landlock_version", lambda: 0)
    text = VHDL.format(path="x.txt", **READ)

    for spelling in ("file words", "FILE -- a comment\n words", "file/**/words", "file --\n/* a */ words"):
        assert "cannot confine GHDL" in refusal(outside, {"top.vhd": text.replace("file words", spelling)})
    assert output_of(elaborated(outside, {"top.vhd": text}, trusted=True)[1]) == 5


def test_a_confined_program_reads_its_own_folder_and_nothing_else(tmp_path, outside):
    write_files(tmp_path / "job", {"own.txt": "own"})
    (tmp_path / "job/link").symlink_to(outside / "x.hex")

    def cat(path):
        reach = confinement.Reach((str(tmp_path / "job"),))
        return subprocess.run(confinement.command(reach, ("/bin/cat", path)), capture_output=True)

    assert cat(tmp_path / "job/own.txt").stdout == b"own"
    for path in (outside / "x.hex", tmp_path / "job/link", "/proc/self/environ"):
        assert b"Permission denied" in cat(path).stderr


@pytest.mark.parametrize("suffix", ["v", "sv"])
def test_nothing_of_a_designs_text_reaches_the_simulators_code(tmp_path, suffix):
    body = r"""(* note = "\nMARK_1;", ram_style = "\nMARK_2;", cxxrtl_edge = "MARK_3" *) reg [31:0] m [0:1];
        (* keep *) wire [31:0] \odd*/"name;\ = q + 1;
        (* cxxrtl_blackbox, cxxrtl_template = "MARK_4" *) \inner;{} \u;/ (.\y"; (y), .a(\odd*/"name;\ ));
        always @(posedge clk) begin m[q[0]] <= y; $display("MARK_5 %d", q); end"""
    inner = r"""(* cxxrtl_blackbox, cxxrtl_template = "MARK_6" *)
        module \inner;{} (input [31:0] a, output [31:0] \y"; );
        assign \y"; = ~a; endmodule"""
    text = '`line 1 "MARK_7" 0\n' + TOP.format("wire [31:0] y; " + body, "m[q[1]]") + inner

    rtlil = elaborated(tmp_path, {f"top.{suffix}": text})[1]
    with fresh_workspace() as workspace:
        workspace.write({"design.il": rtlil})
        assert not yowasp("yosys").run(workspace, ["-p", "read_rtlil design.il; write_cxxrtl model.cc"], "log")
        model = workspace.read("model.cc")

    assert "odd" in rtlil
    assert not re.search(r"MARK|cxxrtl_|\$print", rtlil)
    assert all(re.fullmatch(r"[\w.\[\]]+", name) for name in re.findall(r"(?<= )\\(\S+)", rtlil))
    assert not re.search(r"MARK|bb_p_", model)


@pytest.mark.parametrize(
    "body",
    [
        'initial $system("touch {}");',
        'integer f; initial f = $fopen("{}", "w");',
        'import "DPI-C" function int creat(string path, int mode); localparam R = creat("{}", 0); initial q = R;',
    ],
)
def test_verilog_runs_no_command_and_writes_no_file(tmp_path, body):
    refusal(tmp_path / "core", {"top.sv": TOP.format(body.format(tmp_path / "made"), "q + 1")})

    assert not (tmp_path / "made").exists()


@pytest.mark.parametrize("path", ["../x.v", "a/../../x.v", "/x.v", "-x.v", "a;b.v", 'a".v', "a\nb.v", "C:/x.v"])
def test_a_path_stays_inside_and_is_no_option(path):
    for block in ({"sources": [path]}, {"files": {path: "0" * 64}}, {"include_dirs": [path]}):
        with pytest.raises(InvalidInputError, match="is not allowed"):
            read_design("design", {"top": "top", "sources": ["top.v"]} | block)


def test_a_path_is_not_both_a_file_and_a_folder():
    with pytest.raises(InvalidInputError, match="both a file and a folder"):
        check_design(Design(name="core"), {"a.v": b"", "a.v/b.v": b""})


@pytest.mark.parametrize("value", ["1; shell", "a b", '"', "[exec x]", "$x", "-x", "a\nb", "`include"])
def test_a_define_is_one_plain_word(value):
    with pytest.raises(InvalidInputError, match="is not allowed"):
        read_design("design", {"top": "top", "sources": ["top.v"], "defines": {"X": value}})


def test_sizes_have_limits(tmp_path, monkeypatch):
    def upload(files):
        write_files(tmp_path, files)
        with_local_files({"design": {"top": "top", "sources": list(files)}}, tmp_path)

    with pytest.raises(InvalidInputError, match="16 MB for one file"):
        upload({"top.v": " " * (selection.MOST_FILE_MB * 2**20 + 1)})
    monkeypatch.setattr(selection, "MOST_DESIGN_MB", 1)
    with pytest.raises(InvalidInputError, match="1 MB in 2000 files"):
        upload({"top.v": " " * 2**20, "more.v": " "})
    with pytest.raises(InvalidInputError, match="at most 2000"):
        read_design("design", {"top": "top", "sources": [f"{number}.v" for number in range(MOST_FILES + 1)]})


def test_ports_and_memories_have_limits(tmp_path):
    wide = TOP.format("", "q + 1").replace("clk,", f"clk, input [{elaboration.MOST_PORT_BITS}:0] a,")
    deep = TOP.format("reg [31:0] m [0:2**24]; always @(posedge clk) m[q] <= q;", "m[q]")

    assert "port bits" in refusal(tmp_path, {"top.v": wide})
    assert "A memory has more than" in refusal(tmp_path, {"top.v": deep})


def constrained(name, text, git=None):
    check_design(Design(name="core", constraints=(name,), git=git), {name: text.encode()})


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (
            "a.xdc",
            """## Clocks
            set period 4.0; set half [expr {$period / 2}]\r
            create_clock -period $period -name sys -waveform {0 2} [get_ports clk] ;# the main one
            set_property -dict { PACKAGE_PIN E3 IOSTANDARD LVCMOS33 } [get_ports { led[0] }];
            set_property ASYNC_REG true [get_cells -hier -filter {NAME =~ "*sync_reg[*]" && IS_SEQUENTIAL}]
            set_max_delay -datapath_only -from [get_clocks a] \\
                -to [get_pins u/q_reg[3]/D] [expr 2 * ($half + 1)]""",
        ),
        (
            "a.sdc",
            "set_clock_groups -asynchronous -group {a} -group {b}\nset_false_path -to [get_registers *|meta\\[0\\]]",
        ),
        ("a.qsf", 'set_location_assignment PIN_A1 -to clk\nset_instance_assignment -name IO_STANDARD "2.5 V" -to q[0]'),
        ("a.ucf", 'NET "clk" TNM_NET = clk; # a; b\nTIMESPEC TS_clk = PERIOD "clk"\n 5 ns HIGH 50%;'),
        ("a.lpf", '// a; b\nFREQUENCY PORT "clk" 100 MHZ;\nBLOCK ASYNCPATHS;'),
        ("a.pcf", "set_io clk J3 # a\n\nset_frequency clk 50"),
    ],
)
def test_plain_constraints_are_taken_from_anybody(name, text):
    constrained(name, text)
    with pytest.raises(InvalidInputError, match=rf"{name}:{text.count(chr(10)) + 2}: the (command|statement) source"):
        constrained(name, f"{text}\nsource more.tcl;")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.xdc", "exec true"),
        ("a.xdc", "create_clock -period [exec true] clk"),
        ("a.xdc", 'create_clock -name "[exec true]" clk'),
        ("a.xdc", "create_clock -name a[exec true] clk"),
        ("a.xdc", "get_ports [list a; exec true]"),
        ("a.xdc", "get_ports a\rexec true"),
        ("a.xdc", "get_ports a;exec true"),
        ("a.xdc", "# a \\\nget_ports {\nexec true\n#}"),
        ("a.xdc", "get_ports $env(HOME)"),
        ("a.xdc", "set c exec; $c true"),
        ("a.xdc", "set auto_path here"),
        ("a.xdc", "set x {[exec true]}; get_ports [expr $x]"),
        ("a.xdc", "set x [get_ports a]; get_ports [expr $x]"),
        ("a.xdc", "get_ports [expr {[exec true]}]"),
        ("a.xdc", "get_ports a[0\\]"),
        ("a.xdc", "get_ports \xa0"),
        ("a.xdc", "get_ports {*}{a b}"),
        ("a.xdc", "get_ports \\x5bexec true\\x5d"),
        ("a.xdc", "get_ports a > list.txt"),
        ("a.xdc", "get_ports a -file list.txt"),
        ("a.xdc", "set_property STEPS.SYNTH_DESIGN.TCL.PRE x.tcl synth_1"),
        ("a.xdc", "set_property -dict {LOC A1 INIT_FILE x} [get_cells a]"),
        ("a.xdc", "set p INIT_FILE; set_property $p x [get_cells a]"),
        ("a.sdc", "proc get_ports {a} {}"),
        ("a.sdc", "get_ports a\x1a"),
        ("a.qsf", "set_global_assignment -name PRE_FLOW_SCRIPT_FILE quartus_sh:x.tcl"),
        ("a.qsf", "set_global_assignment -name FITTER_EFFORT -name SDC_FILE x.sdc"),
        ("a.qsf", 'set_instance_assignment -name SDC_STATEMENT "exec true" -to a'),
        ("a.ucf", 'INST "ram" INIT_FILE = "x.mem";'),
        ("a.lpf", 'INCLUDE "x.lpf";'),
        ("a.tcl", "create_clock -period 4 clk"),
        ("a.py", "ctx.addClock('clk', 50)"),
    ],
)
def test_other_constraints_are_taken_only_from_a_listed_repository(name, text):
    with pytest.raises(InvalidInputError, match="repository that the operator lists"):
        constrained(name, text)
    constrained(name, text, LISTED)


def test_a_board_test_runs_only_a_file_of_its_listed_repository():
    def check(*command, git=LISTED):
        test = BoardTest(top="top", pins="a.pcf", command=command)
        check_design(Design(name="core", board_test=test, git=git), {"test/talk.py": b""})

    check("python3", "./test/talk.py", "5")
    check("test/talk.py")
    for command in (["true"], ["sh", "-c", "true", "test/talk.py"], ["env", "test/talk.py"], ["python3"]):
        with pytest.raises(InvalidInputError, match="is not a file of the repository"):
            check(*command)
    with pytest.raises(InvalidInputError, match="repository that the operator lists"):
        check("test/talk.py", git=None)


@pytest.mark.parametrize("field", ["scripts", "constraints"])
def test_the_service_queues_no_uploaded_code(sqlite_site, tmp_path, field):
    write_files(tmp_path / "core", {"top.v": TOP.format("", "1"), "a.xdc": "exec true"})
    sweep = {"design": {"top": "top", "sources": ["top.v"], field: ["a.xdc"]}, "device": "xc7a35t"}

    with pytest.raises(ApiError, match="repository that the operator lists"):
        sqlite_site.client.submit_job(sqlite_site.client.upload_designs(sweep, tmp_path / "core"))


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        ({"top.v": '`ifdef VENDOR\n`include "/outside/x.vh"\n`endif'}, "top.v:2: the path /outside/x.vh"),
        ({"top.v": 'initial $readmemh("rom/../../x.hex", m);'}, "leaves the design's folder"),
        ({"top.v": "`include `NAME"}, "comes from a macro"),
        ({"top.v": '`include "a.txt"', "a.txt": '\ninitial $system("true");'}, "a.txt:2: the system task $system"),
        ({"top.v": 'initial f = $fopen("x", "w");'}, "the system task $fopen"),
        ({"top.v": "`define CALL(a) $s``a"}, "top.v:1: "),
        ({"top.v": 'import "DPI-C" function int f();'}, "foreign code"),
        ({"top.v": '// synthesis altera_attribute = "-name X"'}, "altera_attribute"),
        ({"top.v": "`pragma protect begin_protected"}, "encrypted code"),
        ({"top.v": '// a\rinitial $system("true");'}, "line break"),
        ({"top.v": "", "Vivado_init.tcl": ""}, "Vivado_init.tcl"),
        ({"top.vhd": 'file f : text open WRITE_MODE is "x";'}, "may be written"),
        ({"top.vhd": 'file f : text is "C:\\x.txt";'}, "leaves the design's folder"),
        ({"top.vhd": 'attribute foreign of f : function is "VHPIDIRECT f";'}, "foreign code"),
    ],
)
def test_a_vendors_tool_is_given_nothing_that_could_leave_the_folder(files, reason):
    design = Design(name="core", sources=(next(iter(files)),))
    contents = {name: text.encode() for name, text in files.items()}

    assert reason in vendor_refusal(design, contents, [])
    assert vendor_refusal(design.but(git=LISTED), contents, []) is None


def test_the_front_end_applies_the_rules_for_a_vendors_tool(tmp_path):
    body = 'parameter F = "";\nreg [31:0] m [0:0]; initial $readmemh("../rom/x.hex", m); // not $system\r\n'
    files = {"rtl/top.v": TOP.format(body, "m[0] + q"), "rom/x.hex": "5"}

    assert elaborated(tmp_path, files, for_vendor=True)[0].top.clocks == ("clk",)
    assert "runs unconfined" in refusal(tmp_path, files, for_vendor=True, trusted=True, params={"F": "/outside/x.hex"})
