"""`montbench init`, and the sweeps that it writes."""

import shutil

import pytest
import yaml

from montbench.cli.discovery import discover
from montbench.cli.sweep_files import read_sweep
from montbench.jobs.basics.problems import InvalidInputError
from montbench.jobs.catalogue.devices import find_device
from montbench.jobs.spec.sweep import expand_sweep
from support.command import montbench
from support.designs import EXAMPLES, write_files

COUNTER = """module count #(parameter W = 4) (input clk, output reg [W-1:0] q);
  always @(posedge clk) q <= q + `STEP;
endmodule"""
QUARTUS = """set_global_assignment -name DEVICE 5CSEMA5F31C6
set_global_assignment -name VERILOG_FILE ../rtl/count.v
set_global_assignment -name VERILOG_MACRO "STEP=3"
set_parameter -name W 12
"""


def specs_of(path):
    return expand_sweep(read_sweep(str(path)).document).jobs


def test_a_folder_of_rtl_gets_a_sweep_that_is_never_overwritten_unasked(tmp_path):
    folder = shutil.copytree(EXAMPLES / "cpu", tmp_path / "my cpu")
    write_files(folder, {"tb/cpu_tb.v": "module cpu_tb; cpu dut (); endmodule"})
    sweep = folder / "montbench.yaml"

    assert montbench("init", folder, "--device", "ice40-hx8k").stdout == f"{sweep}\n"

    assert yaml.safe_load(sweep.read_text())["design"] == {
        "top": "cpu",
        "clock": "clk",
        "sources": ["rtl/cpu.v", "rtl/alu.v"],
        "include_dirs": ["firmware", "include"],
        "data": ["firmware/fibonacci.hex"],
    }
    sweep.write_text(edited := sweep.read_text().replace("# params:", "params:").replace("#   ", "  "))
    (spec,) = specs_of(sweep)
    assert (spec.device, spec.params) == ("ice40-hx8k", {"WIDTH": 32, "PROGRAM": "fibonacci.hex"})
    assert "--force" in montbench("init", folder, status=2).stderr
    assert sweep.read_text() == edited


def test_the_clock_that_ranks_can_be_chosen_and_paths_start_from_the_file(tmp_path):
    folder, sweep = shutil.copytree(EXAMPLES / "fifo", tmp_path / "rtl"), tmp_path / "bench/fifo.yaml"

    montbench("init", folder, "--clock", "write_clk", "-o", sweep)

    assert "clock: write_clk  # this one ranks; also reported: read_clk" in sweep.read_text()
    assert specs_of(sweep)[0].design.sources == ("rtl/fifo.sv",)


@pytest.mark.parametrize(
    ("name", "text", "device"),
    [
        ("core.f", "+define+STEP=3\n-GW=12\n--top count\n../rtl/count.v\n", "ecp5-85k"),
        ("count.qsf", QUARTUS, "5CSEMA5F31C6"),
    ],
)
def test_a_project_file_gives_the_sources_the_macros_the_parameters_and_the_part(tmp_path, name, text, device):
    write_files(tmp_path, {"rtl/count.v": COUNTER, "rtl/old.v": COUNTER, f"build/{name}": text})

    montbench("init", tmp_path / "build" / name)

    (spec,) = specs_of(tmp_path / "build/montbench.yaml")
    assert (spec.design.sources, spec.design.defines, spec.params) == (("rtl/count.v",), {"STEP": "3"}, {"W": 12})
    assert spec.device == find_device(device).name


def test_a_design_that_cannot_be_read_still_gets_its_file(tmp_path):
    write_files(tmp_path, {"top.v": "module top (input clk, output q);\nassign q = ;\nendmodule"})

    assert "top.v:2: " in montbench("init", tmp_path, status=1).stderr
    assert specs_of(tmp_path / "montbench.yaml")[0].design.top == "top"


def test_packages_and_macros_come_first_and_unused_files_stay_out(tmp_path):
    files = {
        "a.sv": 'module a import z::*; (input c); `include "h.svh"\n b #(`N) u (c); /* gone g (); */ endmodule',
        "b.sv": "module b #(N = 1) (input c); `CELL u (c); endmodule",
        "cells.v": "module plain_cell (input c); endmodule",
        "config.v": "`define N 2\n",
        "gone.v": "module gone (input c); endmodule",
        "inc/h.svh": "`define CELL plain_cell\n",
        "sim/b.sv": "module b (input c); endmodule",
        "y.sv": "package y; endpackage",
        "z.sv": "package z; import y::*; endpackage",
    }
    write_files(tmp_path, files)

    found = discover(tmp_path)

    assert found.design.sources == ("config.v", "y.sv", "z.sv", "a.sv", "b.sv", "cells.v")
    assert found.design.include_dirs == ("inc",)
    assert "gone" in found.other_tops


def test_vhdl_is_ordered_from_its_packages_up_to_its_top(tmp_path):
    files = {
        "a.vhd": "use work.P.all; entity A is generic (N, M : natural := 4); port (c : in bit); end;",
        "a_rtl.vhd": "architecture rtl of a is begin u : entity work.b(rtl) port map (c); end;",
        "b.vhd": "entity b is port (c : in bit); end; architecture rtl of B is begin end;",
        "p.vhd": "package p is end;",
        "p_body.vhd": "package body p is end;",
    }
    write_files(tmp_path, files)

    found = discover(tmp_path)

    assert found.design.sources == ("p.vhd", "p_body.vhd", "a.vhd", "b.vhd", "a_rtl.vhd")
    assert {name: parameter.default for name, parameter in found.top.parameters.items()} == {"N": "4", "M": "4"}


def test_a_wrong_folder_or_top_is_named(tmp_path):
    with pytest.raises(InvalidInputError, match="is not a folder"):
        discover(tmp_path / "gone")
    with pytest.raises(InvalidInputError, match="holds no module"):
        discover(tmp_path)
    with pytest.raises(InvalidInputError, match=r"Allowed: alu, cpu\. Did you mean 'cpu'"):
        discover(EXAMPLES / "cpu", "cpus")
