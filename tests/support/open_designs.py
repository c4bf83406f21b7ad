"""A design as the front end hands it on, made with Yosys alone so that a test can choose its clocks."""

import json

from montbench.jobs.designs.top import Port, Top
from montbench.jobs.stages.elaborate import ELABORATED, ELABORATED_TOP
from montbench.workers.runtime.workspace import Workspace
from montbench.workers.toolchains.open.steps import run_yosys

DIGEST = "0" * 64


def elaborated(folder, verilog, clocks=("clk",), domains=None):
    """A workspace with what the front end hands on, and the design's top."""
    workspace = Workspace(folder)
    workspace.write({"top.v": verilog})
    script = ["read_verilog -sv top.v", "hierarchy -top top", "proc", f"rename top {ELABORATED_TOP}"]
    run_yosys(workspace, [*script, f"write_rtlil {ELABORATED}", "write_json ports.json"])
    clock_of = dict.fromkeys(clocks) | (domains or {})
    ports = [
        Port(name=name, direction=port["direction"], width=len(port["bits"]), clock=clock_of.get(name, first))
        for name, port in json.loads(workspace.read("ports.json"))["modules"][ELABORATED_TOP]["ports"].items()
        for first in [next(iter(clocks), None)]
    ]
    return workspace, Top(module=ELABORATED_TOP, ports=ports, clocks=clocks)
