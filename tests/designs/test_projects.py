import subprocess
from dataclasses import replace

import pytest

from montbench.jobs.basics.problems import InvalidInputError
from montbench.jobs.designs.projects import OutsideTreeError, Project, read_project

RTL = {
    "rtl/top.sv": "module top; adder a(); /* spare s(); */ endmodule",
    "rtl/pkg.sv": "package pkg; endpackage",
    "rtl/old.v": "module old; endmodule",
    "rtl/my fifo.vhd": "entity fifo is end;",
    "inc/defs.svh": "`define A 1",
    "lib/adder.v": 'module adder;\n`include "body.vh"\nendmodule',
    "lib/body.vh": "carry c();",
    "lib/carry.v": "module carry; endmodule",
    "lib/spare.v": "module spare; endmodule",
    "mem/rom.hex": "00",
    "syn/top.xdc": "",
    "syn/top.sdc": "",
}
FILELIST = """// Größe
+incdir+../inc+../gone +define+FAST+W=8  # two macros
-DDEPTH=4 -Wall -timescale 1ns/1ps
/* ../rtl/old.v
*/ ../rtl/pkg.sv// first
"../rtl/my fifo.vhd"
../rtl/top.sv
-y ../lib +libext+.v
--top-module top -GWIDTH=64
"""
XPR = """<?xml version="1.0" encoding="UTF-8"?>
<!-- Größe -->
<Project Version="7">
<Configuration><Option Name="Part" Val="xc7a35tcpg236-1"/></Configuration>
<FileSets>
<FileSet Name="sources_1" Type="DesignSrcs"><File Path="$PPRDIR/../lib/spare.v"/></FileSet>
<FileSet Name="fast" Type="DesignSrcs">
<File Path="$PPRDIR/../rtl/top.sv"><FileInfo><Attr Name="UsedIn" Val="synthesis"/></FileInfo></File>
<File Path="$PSRCDIR/new/a.v"/>
<File Path="$PPRDIR/../inc/defs.svh"><FileInfo><Attr Name="IsGlobalInclude" Val="1"/></FileInfo></File>
<File Path="$PPRDIR/../rtl/old.v"><FileInfo><Attr Name="UserDisabled" Val="1"/></FileInfo></File>
<File Path="$PPRDIR/../tb.v"><FileInfo><Attr Name="UsedIn" Val="simulation"/></FileInfo></File>
<File Path="$PPRDIR/../mem/rom.hex"/><File Path="$PSRCDIR/ip/pll.xci"/>
<Config><Option Name="TopModule" Val="top"/><Option Name="VerilogDir" Val="$PPRDIR/../inc"/>
<Define Name="FAST"/><Define Name="W" Val="8"/><Generic Name="SEED" Val="8&apos;h05"/></Config>
</FileSet>
<FileSet Name="timing" Type="Constrs"><File Path="$PPRDIR/top.xdc"/></FileSet>
</FileSets>
<Runs><Run Type="Ft3:Synth" SrcSet="sources_1"/>
<Run Type="Ft3:Synth" SrcSet="fast" ConstrsSet="timing" Part="xc7k70tfbv676-1" State="current"/></Runs>
</Project>
"""
QSF = """# Größe
set_global_assignment -name FAMILY "Cyclone V"
set_global_assignment -name DEVICE 5CSEBA6U23I7
set_global_assignment -name TOP_LEVEL_ENTITY top
set_global_assignment -name SYSTEMVERILOG_FILE ../rtl/top.sv
set_global_assignment -name VHDL_FILE "../rtl/my fifo.vhd" -library work
set_global_assignment -name VERILOG_FILE ../rtl/old.v -disable
set_global_assignment -name SEARCH_PATH ../lib
set_global_assignment -name HEX_FILE ../mem/rom.hex
set_global_assignment -name SDC_FILE top.sdc
set_global_assignment -name QIP_FILE ../rtl/own.qip
set_global_assignment -name QIP_FILE pll.qip
set_global_assignment -name VERILOG_MACRO "W=8"
set_parameter -name WIDTH 64
set_location_assignment PIN_A1 -to d[0]
"""
CORE = """CAPI=2:
# Größe
name: acme:ip:top:1.0
filesets:
  rtl:
    file_type: systemVerilogSource
    depend: [">=acme:ip:adder:1.0"]
    files:
      - inc/defs.svh: {is_include_file: true}
      - "fast? (rtl/pkg.sv)"
      - "!fast? (rtl/old.v)"
      - rtl/top.sv
  board:
    files:
      - syn/top.xdc: {file_type: xdc}
      - mem/rom.hex: {file_type: user, copyto: boot.hex}
generate:
  pll: {generator: make_pll}
parameters:
  WIDTH: {datatype: int, paramtype: vlogparam, default: 8}
  MODE: {datatype: str, paramtype: vlogparam, default: "007"}
  ROM: {datatype: file, paramtype: vlogparam, default: boot.hex}
  FAST: {datatype: bool, paramtype: vlogdefine}
targets:
  default: &default
    filesets: [rtl]
    toplevel: top
  synth:
    <<: *default
    filesets_append: [board]
    flags: {fast: true}
    default_tool: vivado
    tools: {vivado: {part: xc7a35tcpg236-1}}
    generate: [pll]
    parameters: [WIDTH=64, MODE, ROM, FAST=true]
"""


def library_core(name, file, more=""):
    filesets = f"filesets: {{rtl: {{file_type: verilogSource, files: [{file}]}}}}"
    return f"CAPI=2:\nname: {name}\n{filesets}\ntargets: {{default: {{filesets: [rtl]}}}}\n{more}"


PROJECTS = {
    "syn/p.f": FILELIST,
    "syn/p.xpr": XPR,
    "syn/p.srcs/new/a.v": "",
    "syn/p.qsf": QSF,
    "syn/pll.qip": 'set_global_assignment -name IP_TOOL_NAME "ALTPLL"',
    "rtl/own.qip": "set_global_assignment -name SYSTEMVERILOG_FILE [file join $::quartus(qip_path) pkg.sv]",
    "p.core": CORE,
    "lib/adder.core": library_core("acme:ip:adder:1.2", "adder.v"),
    "lib/early.core": library_core("acme:ip:adder:0.9", "spare.v"),
}


class Tree:
    def __init__(self, files):
        self.paths = files

    def read(self, path):
        content = self.paths[path]
        return content if isinstance(content, bytes) else content.encode()


def read(path, content=None, target=None, more=None):
    files = RTL | PROJECTS | (more or {}) | ({} if content is None else {path: content})
    return read_project(Tree(files), path, target)


def test_a_file_list():
    assert read("syn/p.f") == Project(
        sources=("rtl/pkg.sv", "rtl/my fifo.vhd", "rtl/top.sv", "lib/adder.v", "lib/carry.v"),
        include_dirs=("inc", "lib"),
        defines={"FAST": "", "W": "8", "DEPTH": "4"},
        top="top",
        params={"WIDTH": 64},
        remarks=(
            "These options are ignored: -Wall, -timescale, 1ns/1ps.",
            "These folders are not among the design's files, and are not searched: ../gone.",
        ),
    )


@pytest.mark.parametrize(
    ("text", "sources"),
    [
        ("rtl/top.sv", ["rtl/top.sv"]),
        ("rtl/*.sv", ["rtl/pkg.sv", "rtl/top.sv"]),
        ("-F ../lib/own.f -f lib/from_root.f", ["lib/carry.v", "rtl/old.v"]),
        ("rtl/top.sv -v lib/spare.v -v lib/adder.v", ["rtl/top.sv", "lib/adder.v"]),
        ("${ROOT}/rtl/pkg.sv $(ROOT)/rtl/top.sv $LIB/carry.v", ["rtl/pkg.sv", "rtl/top.sv", "lib/carry.v"]),
        ("-y $RTL/../lib $RTL/top.sv", ["rtl/top.sv", "lib/adder.v", "lib/carry.v"]),
    ],
)
def test_the_paths_of_a_file_list(text, sources):
    more = {"lib/own.f": "carry.v", "lib/from_root.f": "rtl/old.v"}
    assert list(read("syn/p.f", text, more=more).sources) == sources


def test_a_list_starts_from_the_folder_that_has_all_of_its_files():
    assert read("syn/p.f", "a.v rtl/old.v", more={"a.v": "", "syn/a.v": ""}).sources == ("a.v", "rtl/old.v")


def test_options_in_upper_case_are_not_taken_for_short_ones():
    project = read("p.f", "-DEFINE A=1 -INCDIR inc -DB -UB rtl/old.v")
    assert (project.defines, project.include_dirs) == ({"A": "1"}, ("inc",))


def test_a_vivado_project():
    assert read("syn/p.xpr") == Project(
        sources=("inc/defs.svh", "rtl/top.sv", "syn/p.srcs/new/a.v"),
        include_dirs=("inc", "mem"),
        defines={"FAST": "", "W": "8"},
        data=("mem/rom.hex",),
        constraints=("syn/top.xdc",),
        top="top",
        part="xc7k70tfbv676-1",
        params={"SEED": "8'h05"},
        remarks=(
            "These files are disabled, and are left out: old.v.",
            "These files are not used in synthesis, and are left out: tb.v.",
            "These IP cores, block designs, schematics or netlists are left out: pll.xci.",
        ),
    )


def test_a_quartus_project():
    assert read("syn/p.qsf") == Project(
        sources=("rtl/top.sv", "rtl/my fifo.vhd", "rtl/pkg.sv", "lib/adder.v", "lib/carry.v"),
        include_dirs=("syn", "lib", "mem"),
        defines={"W": "8"},
        data=("mem/rom.hex",),
        constraints=("syn/top.sdc",),
        top="top",
        part="5CSEBA6U23I7",
        params={"WIDTH": 64},
        remarks=(
            "These IP cores, block designs, schematics or netlists are left out: pll.qip.",
            "These assignments and commands are ignored: set_location_assignment.",
        ),
    )


def test_the_targets_of_a_core():
    assert read("p.core").sources == ("lib/adder.v", "rtl/old.v", "rtl/top.sv")
    assert read("p.core", target="synth") == Project(
        sources=("lib/adder.v", "rtl/pkg.sv", "rtl/top.sv"),
        include_dirs=("inc", "mem"),
        defines={"FAST": "1"},
        data=("inc/defs.svh", "mem/rom.hex"),
        constraints=("syn/top.xdc",),
        top="top",
        part="xc7a35tcpg236-1",
        params={"WIDTH": 64, "MODE": '"007"', "ROM": "mem/rom.hex"},
        remarks=(
            "These generators are not run, so their output is left out: pll.",
            "These files are not copied, so only a parameter can use the copy's name: boot.hex.",
        ),
    )
    with pytest.raises(InvalidInputError, match=r"Allowed: default, synth\. Did you mean 'synth'"):
        read("p.core", target="syn")


def test_a_core_runs_nothing_and_writes_nothing(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(subprocess, "Popen", None)
    provider = "provider: {name: git, repo: ./nowhere}"
    here = {"lib/adder.core": library_core("acme:ip:adder:1.2", "adder.v", provider)}
    assert read("p.core", target="synth", more=here).sources[0] == "lib/adder.v"
    with pytest.raises(InvalidInputError, match="comes from a provider, and nothing is fetched"):
        read("p.core", more={"lib/adder.core": library_core("acme:ip:adder:1.2", "far.v", provider)})
    assert not list(tmp_path.iterdir())


def test_a_choice_between_cores_is_never_left_to_chance():
    text = CORE.replace(">=acme:ip:adder:1.0", "acme:ip:sum")
    more = {
        f"lib/{n}.core": library_core(f"acme:ip:{n}", f"{n}.v", "virtual: [acme:ip:sum]") for n in ("carry", "spare")
    }
    with pytest.raises(InvalidInputError, match="could be any of acme:ip:carry, acme:ip:spare"):
        read("p.core", text, more=more)
    assert read("p.core", text + 'mapping: {"acme:ip:sum": "acme:ip:spare"}', more=more).sources[0] == "lib/spare.v"
    assert read("p.core", text.replace(':sum"', ':sum", acme:ip:carry'), more=more).sources[0] == "lib/carry.v"
    copy = {"build/x/adder.core": PROJECTS["lib/adder.core"]}
    with pytest.raises(InvalidInputError, match=r"both build/x/adder\.core and lib/adder\.core"):
        read("p.core", more=copy)
    assert read("p.core", more=copy | {"build/FUSESOC_IGNORE": ""}) == read("p.core")


@pytest.mark.parametrize("path", ["syn/p.f", "syn/p.xpr", "syn/p.qsf", "p.core"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_project_as_windows_saves_it(path, encoding):
    text = PROJECTS[path].replace("rtl/top.sv", "RTL\\Top.sv" if path != "p.core" else "RTL/Top.sv")
    saved = text.replace("\n", "\r\n").encode(encoding)
    assert replace(read(path, saved), remarks=()) == replace(read(path), remarks=())


@pytest.mark.parametrize(
    ("path", "text", "levels"),
    [
        ("syn/p.f", "../../a.v", 1),
        ("syn/p.f", "../rtl/old.v +incdir+../../../inc", 2),
        ("syn/p.xpr", XPR.replace("../rtl/top.sv", "../../../top.sv"), 2),
        ("syn/p.qsf", "source ../../common.tcl", 1),
        ("p.core", CORE.replace("rtl/top.sv", "../top.sv"), 1),
    ],
    ids=["source", "folder", "xpr", "qsf", "core"],
)
def test_a_path_out_of_the_tree_says_how_far(path, text, levels):
    with pytest.raises(OutsideTreeError) as caught:
        read(path, text)
    assert caught.value.levels == levels


REFUSALS = [
    ("p.f", "\nrtl/tpo.sv", "p.f:2: there is no file 'rtl/tpo.sv'; the nearest is 'rtl/top.sv'."),
    ("p.f", "-f p.f", "p.f:1: p.f includes itself: p.f -> p.f."),
    ("p.f", "$X/a.v", "could be any of other/a.v, syn/p.srcs/new/a.v"),
    ("p.f", "$X/top.sv $X/carry.v", "$X would be 'lib' here, but 'rtl' for other files"),
    ("p.f", "+define+W=$W", "the value of the variable in 'W=$W' is not known"),
    ("p.f", "C:\\work\\top.sv", "is an absolute path"),
    ("p.f", "rtl/my fifo.vhd", "a path with spaces needs quotes"),
    ("p.f", "rtl/old.v\n/* x", "p.f:2: a /* has no */"),
    ("p.f", "rtl/old.v -top", "-top has no value"),
    ("p.f", "rtl/old.v -top old -pvalue+old.u.W=1", "does not set a parameter of the module that -top names"),
    ("p.f", "// nothing", "p.f: it lists no Verilog, SystemVerilog or VHDL source."),
    ("p.f", "-x " * 20_001, "more than 20000 entries"),
    ("p.f", " " * (4 * 2**20 + 1), "limit of 4 MB"),
    ("p.xpr", '<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>', "p.xpr:1: a Vivado project has no DOCTYPE"),
    ("p.xpr", "<a>\n</b>", "p.xpr:2: this is not XML: mismatched tag"),
    ("p.xpr", "<a>" * 100_001, "more than 100000 tags"),
    ("p.qsf", "\nif {$x} {set_global_assignment -name VERILOG_FILE a.v}", "p.qsf:2: 'if' is not run"),
    ("p.qsf", "set_global_assignment -name VERILOG_FILE $dir/a.v", "needs Tcl to be run"),
    ("p.qsf", 'set_global_assignment -name DEVICE "a', 'p.qsf:1: the Tcl has a " without its closing'),
    ("p.qsf", "set_parameter -name W 8 -to u0", "sets a parameter below the top"),
    ("p.qsf", "source p.qsf", "includes itself"),
    ("p.core", "CAPI=1\n", "p.core:1: the first line"),
    ("p.core", "CAPI=2:\nname: a\n b: c", "at line 3"),
    ("p.core", CORE.replace("toplevel", "top_level"), "top_level"),
    ("p.core", CORE.replace("adder:1.0", "other:1.0"), "depends on acme:ip:other, which no core"),
    ("p.core", CORE.replace("adder:1.0", "adder:2.0"), "no choice of versions"),
    ("p.core", CORE.replace("(rtl/pkg.sv)", "(a? " * 30 + ")" * 30), "nested more than 4 deep"),
    ("p.core", CORE.replace("toplevel: top", "toplevel: top."), "'top.' is not an identifier"),
    ("p.core", CORE.replace("(rtl/pkg.sv)", "(a? (" + "x " * 13_000 + "))"), "more than 20000 words"),
    ("p.txt", "", "is not a project file"),
]


@pytest.mark.parametrize(("path", "text", "message"), REFUSALS, ids=[message for *_, message in REFUSALS])
def test_a_refusal_names_its_cause(path, text, message):
    with pytest.raises(InvalidInputError) as caught:
        read(path, text, more={"other/a.v": ""})
    assert message in str(caught.value)
