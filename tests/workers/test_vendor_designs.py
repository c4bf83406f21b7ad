"""Users' designs through the vendors' toolchains: languages, files, parameters, clocks and constraints."""

import re
import subprocess
from dataclasses import replace

import pytest

from montbench.jobs.designs.design import Git, read_design
from montbench.jobs.designs.top import Port, Top
from montbench.workers.exporting.export import vendor_toolchains
from montbench.workers.toolchains.vendor.project import rtl_of
from montbench.workers.toolchains.vendor.wrapper import Style, VendorWrapper
from support.stand_ins import PARTS, PROGRAMS, quartus
from support.vendors import each_tool

VERILOG = {
    "my rtl [1]/top $1.v": """`include "width.vh"
module top #(parameter W = 1, parameter BIG = 0, parameter NAME = "", parameter FAST = 0, parameter MASK = 0) (
  input clk, input [W-1:0] a, output reg [`WIDTH-1:0] q
);
  reg [7:0] rom [0:3];
  initial $readmemh("rom.hex", rom);
  always @(posedge clk) q <= rom[a[1:0]] + `STEP + `FLAG;
`ifdef __ICARUS__
  initial #1 $display("%0d %0h %0s %0d %0h %0d %0h", W, BIG, NAME, FAST, MASK, `STEP, rom[2]);
`endif
endmodule
""",
    "inc lude/width.vh": "`define WIDTH 8\n",
    "my rtl [1]/rom.hex": "01\n02\n5a\n04\n",
}
TWO_CLOCKS = {
    "top.v": """module top (input fast, input slow, input [3:0] a, input b, output reg [3:0] x, output reg y);
  always @(posedge fast) x <= x + a;
  always @(posedge slow) y <= y ^ b;
endmodule
""",
}
OWN_CONSTRAINTS = {
    "a b.xdc": "create_clock -add -name sys -period 20.00 -waveform {0 10} [get_ports { fast }];\n"
    "create_clock -period 40 [get_ports slow]\nset_input_delay -clock sys 3 [get_ports {a[*]}]\n",
    "a b.sdc": 'create_clock -name {sys} -period "20 ns" [get_ports {fast}]\ncreate_clock -period 40 slow\n',
    "a b.qsf": "set_global_assignment -name OPTIMIZATION_TECHNIQUE AREA\n",
    "a b.ucf": 'NET "fast" TNM_NET = f;\nTIMESPEC TS_sys = PERIOD "f" 50 MHz HIGH 50%;\n'
    "NET slow TNM_NET = s; # the other\nTIMESPEC TS_slow = PERIOD s 40 ns;\n",
}
VHDL = {
    "pkg.vhd": "package sizes is constant LANES : integer := 2; end;\n",
    "top.vhd": """library ieee, mine; use ieee.std_logic_1164.all; use mine.sizes.all;
entity top is generic (W : integer := 1; INVERT : boolean := false);
  port (clk : in std_logic; input : in std_logic_vector(W*LANES-1 downto 0);
        output : out std_logic_vector(W*LANES-1 downto 0));
end;
architecture rtl of top is begin
  process (clk) begin if rising_edge(clk) then output <= not input when INVERT else input; end if; end process;
end;
""",
}


def for_tool(job, tool, **design):
    spec = {"toolchain": tool, "device": PARTS[tool], "design": job.spec.design.but(**design)}
    return replace(job, spec=job.spec.model_copy(update=spec))


def test_includes_defines_parameters_and_memories_reach_every_tool(lab):
    params = {"W": 4, "BIG": hex(2**70 + 5), "NAME": "left", "FAST": True, "MASK": "8'hf0"}
    job = lab.design("vivado", VERILOG, params, include_dirs=["inc lude"], defines=["STEP=3", "FLAG"])

    for tool in PROGRAMS:
        stand_in = lab.install(tool)
        assert lab.run(for_tool(job, tool)).luts == 300
        assert stand_in.notes[0]["printed"] == "4 400000000000000005 left 1 f0 3 5a\n"

    lost = replace(job, contents={path: text for path, text in job.contents.items() if "rom" not in path})
    assert lab.failure(lost).kind == "source"


def test_systemverilog_is_read_as_such_or_refused(lab):
    text = "module top (input logic clk, a, output logic q); always_ff @(posedge clk) q <= a; endmodule\n"
    job = lab.design("vivado", {"top.sv": text})
    for tool in PROGRAMS:
        lab.install(tool)

    assert [lab.run(for_tool(job, tool)).luts for tool in ("vivado", "quartus")] == [300, 300]
    assert "ISE does not read SystemVerilog" in lab.failure(for_tool(job, "ise")).message


def test_vhdl_gets_its_library_and_generics(lab):
    job = lab.design("vivado", VHDL, {"W": 3, "INVERT": True})

    for tool, true in (("vivado", "1'b1"), ("quartus", '"TRUE"'), ("ise", "1'b1")):
        lab.install(tool)
        assert lab.run(for_tool(job, tool)).luts == 300
        assert f"top #(.INVERT({true}), .W(3)) u_core" in lab.workspace.read("run/wrapper.v")


def test_vhdl_gets_the_standard_that_it_was_read_under(lab):
    """`context` became a reserved word in 2008."""
    text = """entity top is port (clk, a : in bit; q : out bit); end;
    architecture rtl of top is signal context : bit; begin
      process (clk) begin if clk'event and clk = '1' then context <= a; q <= context; end if; end process;
    end;"""
    job = lab.design("vivado", {"top.vhd": text})

    for tool in ("vivado", "quartus"):
        lab.install(tool)
        assert lab.run(for_tool(job, tool)).luts == 300
        as_2008 = replace(job, top=job.top.model_copy(update={"vhdl_standard": "2008"}))
        assert lab.failure(for_tool(as_2008, tool)).kind == "source"


def test_every_clock_is_timed_and_the_named_one_ranks(lab):
    job = lab.design("vivado", TWO_CLOCKS | OWN_CONSTRAINTS, clock="fast", constraints=list(OWN_CONSTRAINTS))

    for tool in PROGRAMS:
        stand_in, prefix = lab.install(tool), "TS_" * (tool == "ise")
        figures = lab.run(for_tool(job, tool, constraints=()))
        said = " ".join(caveat.message for caveat in lab.run(for_tool(job, tool)).caveats)
        assert "fast gets the job's period in place of the one at a b." in said
        open_ended, constrained = stand_in.notes
        assert [clock.name for clock in figures.clocks] == [f"{prefix}fast", f"{prefix}slow"]
        assert set(open_ended["clocks"].values()) == {8}
        assert constrained["clocks"] == {f"{prefix}sys": 8, f"{prefix}slow": 40}
        if tool != "ise":
            assert "set_clock_groups" in dict(open_ended["constraints"])
            assert ["set_false_path", {"": [], "-from": ["a[*] b"]}] in constrained["constraints"]
        if tool == "quartus":
            assert constrained["settings"]["OPTIMIZATION_TECHNIQUE"] == ["AREA"]
            order = [name for name, _ in constrained["constraints"]]
            assert "create_clock" not in order[order.index("derive_pll_clocks") :]


def test_a_clock_that_the_design_redefines_unseen_gives_no_figures(lab):
    hidden = {"top.xdc": b"create_clock -name fast -period 20 [get_ports [string tolower FAST]]\n"}
    job = lab.design("vivado", TWO_CLOCKS, clock="fast")
    lab.install("vivado")

    failure = lab.failure(for_tool(replace(job, contents=job.contents | hidden), "vivado", constraints=["top.xdc"]))

    assert "redefines that clock" in failure.message


def test_trusted_scripts_and_ip_are_given_to_the_tool(lab):
    job = lab.design("vivado", TWO_CLOCKS, clock="fast")
    extra = {"ip/a b.xci": b"", "ip/core.ip": b"", "ip/core.ngc": b"", "set [up].tcl": b"set_parameter -name A 1\n"}
    job = for_tool(replace(job, contents=job.contents | extra), "vivado", git=Git(url="file:///listed"))
    vivado, pro, ise = lab.install("vivado"), lab.install("quartus", version=quartus.PRO), lab.install("ise")

    lab.run(for_tool(job, "vivado", scripts=["ip/a b.xci"]))
    lab.run(for_tool(job, "quartus", scripts=["ip/core.ip", "set [up].tcl"]))
    lab.run(for_tool(job, "ise", scripts=["ip/core.ngc"]))

    assert {"read_ip", "generate_target", "synth_ip"} < set(dict(vivado.notes[0]["calls"]))
    assert pro.notes[0]["tools"][:2] == ["ipg", "syn"]
    assert "set_parameter" in dict(pro.notes[0]["calls"])
    assert ise.notes[0]["ngdbuild"]["-sd"] == ["design/ip"]
    assert "is not run" in lab.failure(for_tool(job, "ise", scripts=["set [up].tcl"])).message


def test_the_wrapper_puts_one_register_on_each_side_of_each_port(tmp_path):
    shape = (("a", "input", 3, "c1"), ("b", "input", 1, "c1"), ("x", "output", 4, "c1"), ("c1", "input", 1, None))
    shape += (("d", "input", 2, "c2"), ("y", "output", 2, "c2"), ("c2", "input", 1, None))
    ports = tuple(Port(name=name, direction=way, width=width, clock=clock) for name, way, width, clock in shape)
    wrapper = VendorWrapper(Top(module="top", ports=ports, clocks=("c1", "c2")), Style("")).text("w", {}).splitlines()
    (tmp_path / "t.v").write_text(
        "\n".join(wrapper)
        + """
module top (input [2:0] a, input b, c1, c2, input [1:0] d, output [3:0] x, output [1:0] y);
  assign {x, y} = {a, b, ~d};
endmodule
module t;
  reg c1 = 0, c2 = 0; wire [3:0] x; wire [1:0] y;
  w u (.a(3'b110), .b(1'b1), .d(2'b01), .c1(c1), .c2(c2), .x(x), .y(y));
  initial begin
    repeat (2) begin #1 c1 = 1; #1 c1 = 0; $display("%b %b", x, y); end
    repeat (2) begin #1 c2 = 1; #1 c2 = 0; $display("%b %b", x, y); end
  end
endmodule"""
    )

    subprocess.run(["iverilog", "-o", "t", "t.v"], cwd=tmp_path, check=True)

    printed = subprocess.check_output(["vvp", "t"], cwd=tmp_path, text=True)
    assert printed.splitlines() == ["xxxx xx", "1101 xx", "1101 xx", "1101 10"]


@pytest.mark.parametrize("serial", [False, True])
def test_the_wrapper_takes_the_edge_of_each_port(tmp_path, serial):
    """Every register on the way from `a` to `x` takes the falling edge, and those of `b` and `y` the rising one."""
    shape = (("a", "input", True), ("x", "output", True), ("b", "input", False), ("y", "output", False))
    ports = [Port(name=name, direction=way, width=1, clock="clk", falling=falling) for name, way, falling in shape]
    top = Top(module="top", ports=(*ports, Port(name="clk", direction="input", width=1)), clocks=("clk",))
    (tmp_path / "t.v").write_text(
        VendorWrapper(top, Style("", serial=serial)).text("w", {})
        + f"""
module top (input a, b, clk, output x, y); assign {{x, y}} = {{a, b}}; endmodule
module t;
  reg clk;
  w u (.clk(clk), {".mb_serial_i(1'b1)" if serial else ".a(1'b1), .b(1'b1)"});
  initial repeat (4) begin
    #1 clk = clk !== 1;
    #1 $display("%b%b %b%b", u.u_core.a, u.mb_1_out_q, u.u_core.b, u.mb_3_out_q);
  end
endmodule"""
    )

    subprocess.run(["iverilog", "-o", "t", "t.v"], cwd=tmp_path, check=True)

    printed = subprocess.check_output(["vvp", "t"], cwd=tmp_path, text=True)
    assert printed.splitlines() == ["xx 1x", "1x 1x", "1x 11", "11 11"]


@pytest.mark.parametrize(("part", "initialises"), [("10m50", True), ("10M08SCE144C8G", False), ("ep4ce22", False)])
def test_a_max_10_with_flash_may_initialise_its_block_ram(lab, part, initialises):
    job = lab.core("quartus", device=part)

    script = vendor_toolchains()["quartus"].measurement(job.order(1, 5), job.contents, 1).script.files["run.tcl"]

    assert (b'INTERNAL_FLASH_UPDATE_MODE "SINGLE IMAGE WITH ERAM"' in script) == initialises


def test_an_ise_without_the_new_parser_is_not_asked_for_it(lab):
    stand_in = lab.install("ise", version="10.1.03")

    figures = lab.run(lab.core("ise"))

    assert "-use_new_parser" not in stand_in.notes[0]["xst"]
    assert "rewritten_source" in {caveat.kind for caveat in figures.caveats}


@each_tool
def test_the_wrapper_of_a_core_is_clean_under_lint(lab, tool):
    job = lab.core(tool)
    made = vendor_toolchains()[tool].measurement(job.order(1, 5), job.contents, 1)
    buffer = b"module BUFG (input I, output O); assign O = I; endmodule\n"
    files = {**job.contents, f"{made.top}.v": made.script.files["wrapper.v"], "BUFG.v": buffer}

    command = ["verilator", "--lint-only", "-Wall", "--top-module", made.top, *files]
    lint = subprocess.run(command, cwd=lab.new_workspace(files).folder, capture_output=True, text=True)

    assert (lint.returncode, lint.stderr) == (0, "")


@pytest.mark.parametrize(
    ("part", "block", "lut"), [("ep4ce22", "M9K", "logic"), ("5csema5", "M10K", "MLAB"), ("10cx220", "M20K", "MLAB")]
)
def test_quartus_is_told_the_kind_of_each_ram_in_its_own_words(lab, tmp_path, part, block, lut):
    """Quartus ignores `ram_style`. The values are those of its `ramstyle` attribute for each family."""
    job = lab.core("quartus", device=part)
    script = vendor_toolchains()["quartus"].measurement(job.order(1, 5), job.contents, 1).script.files["run.tcl"]
    macros = re.findall(r'VERILOG_MACRO "?([\w=]+)', script.decode())
    [source] = [text for path, text in job.contents.items() if path.endswith("mb_ram.v")]
    (tmp_path / "ram.v").write_bytes(source)

    command = ["iverilog", "-E", "-o", "read.v", *(f"-D{macro}" for macro in macros), "ram.v"]
    subprocess.run(command, cwd=tmp_path, check=True)

    styles = dict(re.findall(r': (gen_\w+)\s+\(\* ramstyle = "(\w+)', (tmp_path / "read.v").read_text()))
    assert styles["gen_block"] == block
    assert styles["gen_flip_flops" if lut == "logic" else "gen_luts"] == lut


def test_what_a_library_takes_from_work_goes_into_that_library():
    files = {
        "top.vhd": b"library cells, maths; use cells.one.all; use maths.two.all; entity top is end;",
        "one.vhd": b"use work.base.all; package one is end;",
        "two.vhd": b"package two is end;",
        "base.vhd": b"package base is end;",
    }

    libraries = rtl_of(read_design("design", {"top": "top", "sources": list(files)}), files).libraries

    named = {path.rpartition("/")[2]: library for path, library in libraries.items()}
    assert named == {"one.vhd": "cells", "base.vhd": "cells", "two.vhd": "maths"}
