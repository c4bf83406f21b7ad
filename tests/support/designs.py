"""Users' designs for tests, and the front end run on them."""

import subprocess
from pathlib import Path

import pytest

from montbench.client.local_designs import with_local_files
from montbench.jobs.designs.design import FOLDER, Git, read_design
from montbench.jobs.stages.elaborate import ELABORATED, ElaborationOrder
from montbench.workers.runtime.tools import yowasp
from montbench.workers.runtime.workspace import StageError, fresh_workspace
from montbench.workers.stages.elaborate import stage as elaboration

EXAMPLES = Path(__file__).parents[1] / "data/designs"


def write_files(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())


def elaborated(folder, files=None, params=None, for_vendor=False, trusted=False, log=lambda _: None, **block):
    """The figures and the RTLIL of a design in a folder. By default its top is `top` and its sources all its RTL."""
    write_files(folder, files or {})
    sources = [name for name in files or () if name.endswith((".v", ".sv", ".vhd"))]
    local = with_local_files({"design": {"top": "top", "sources": sources} | block, "params": params or {}}, folder)
    design = read_design("design", local.document["design"])
    design = design.but(git=Git(url="file:///listed")) if trusted else design
    order = ElaborationOrder(files={}, design=design, params=params or {}, contract=None, for_vendor=for_vendor)
    with fresh_workspace(log=log) as workspace:
        write_files(workspace.folder / FOLDER, {path: local.contents[digest] for path, digest in design.files.items()})
        figures = elaboration.elaborate(workspace, order)
        assert workspace.products == [ELABORATED]
        return figures, workspace.read(ELABORATED)


def refusal(folder, files=None, **options):
    """The message of a design that the front end refuses."""
    with pytest.raises(StageError) as caught:
        elaborated(folder, files, **options)
    assert caught.value.failure.kind == "source"
    return caught.value.failure.message


def simulated(rtlil, bench):
    """The lines that a Verilog test bench prints, around the elaborated design, in Icarus."""
    with fresh_workspace() as workspace:
        workspace.write({ELABORATED: rtlil, "bench.v": bench})
        script = f"read_rtlil {ELABORATED}; memory_collect; write_verilog design.v"
        assert not yowasp("yosys").run(workspace, ["-q", "-p", script], "log"), workspace.read("log")
        subprocess.run(["iverilog", "-g2012", "bench.v", "design.v"], cwd=workspace.folder, check=True)
        run = subprocess.run(["vvp", "-n", "a.out"], cwd=workspace.folder, check=True, capture_output=True, text=True)
        return [line for line in run.stdout.splitlines() if "$finish" not in line]


def output_of(rtlil, width=32):
    """The value of `q` after a few clocks, for a design whose ports are `clk` and `q`."""
    bench = f"""module bench; reg clk = 0; wire [{width - 1}:0] q; mb_design dut (.clk(clk), .q(q));
        initial begin repeat (8) #1 clk = !clk; $display("%h", q); end endmodule"""
    return int(simulated(rtlil, bench)[0], 16)
