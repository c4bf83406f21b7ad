"""What counts as logic before a first register and behind a last one, in netlists that Yosys writes."""

import json

import pytest

from montbench.hdl.catalogue import algorithms
from montbench.hdl.sources import TOP, sources
from montbench.workers.runtime.tools import yowasp
from montbench.workers.runtime.workspace import Workspace
from montbench.workers.stages.simulate.depth import Paths
from support.cores import points

# r and s are registers with data, n is one with control, and ram is a memory with data.
BEHIND = {
    "r": False,
    "~{r[7:0], r[15:8]}": False,
    "n == 200 ? r : 0": False,
    "r & {16{n[0]}}": False,
    "r[15] ? s : r": False,
    "r ^ s": False,
    "{r, s} >> n": False,
    "ram[n]": False,
    "r + s": True,
    "r - 3329": True,
    "r > s ? r : s": True,
    "ram[r[7:0]]": True,
    "r ^ s ^ r >> 1 ^ s >> 1 ^ r >> 2": True,
    "n[0] ? r : a * 3": True,
}
# What the register r takes. The operand is a.
BEFORE = {
    "a": False,
    "n == 0 ? a : r * s": False,
    "r > s ? a : r": False,
    "{a[3:0], r[15:4]}": False,
    "a * a": True,
    "n == 0 ? a + s : r": True,
    "a[0] ? r + s : r": True,
    "a >= 3329 ? r : a": True,
}


def netlists(folder, files, commands):
    workspace = Workspace(folder)
    workspace.write(files)
    script = f"{commands}; proc; flatten; opt_expr -keepdc; opt_clean -purge; write_json out.json"
    assert not yowasp("yosys").run(workspace, ["-q", "-p", script], "log"), workspace.read("log")
    return json.loads(workspace.read("out.json"))["modules"]


@pytest.fixture(scope="module")
def circuits(tmp_path_factory):
    cases = [*(("a", result) for result in BEHIND), *((taken, "r") for taken in BEFORE)]
    text = "".join(
        f"""module m{number} (input clk, input [15:0] a, output [15:0] z);
          reg [15:0] r, s, ram[0:255]; reg [7:0] n;
          always @(posedge clk) begin r <= {taken}; s <= r; n <= n + 1; ram[n] <= s; end
          assign z = {result};
        endmodule\n"""
        for number, (taken, result) in enumerate(cases)
    )
    modules = netlists(tmp_path_factory.mktemp("depth"), {"all.v": text}, "read_verilog all.v")
    return {case: modules[f"m{number}"] for number, case in enumerate(cases)}


def bits(module, port):
    return module["ports"][port]["bits"]


@pytest.mark.parametrize(("result", "is_logic"), BEHIND.items())
def test_behind_the_last_register(circuits, result, is_logic):
    module = circuits["a", result]
    assert Paths(module, bits(module, "a")).has_logic_behind(bits(module, "z")) == is_logic


@pytest.mark.parametrize(("taken", "is_logic"), BEFORE.items())
def test_before_the_first_register(circuits, taken, is_logic):
    module = circuits[taken, "r"]
    assert Paths(module, bits(module, "a")).has_logic_before(bits(module, "a")) == is_logic


@pytest.mark.verify
@pytest.mark.parametrize(("name", "config"), points("quick"))
def test_no_built_in_core_has_logic_behind_its_last_register(tmp_path, name, config):
    files = sources(algorithms()[name].core(config))
    read = f"read_verilog -defer -DMB_SIMULATION {' '.join(files)}; hierarchy -top {TOP}"
    module = netlists(tmp_path, files, read)[TOP]
    assert not Paths(module, bits(module, "in_data_i")).has_logic_behind(bits(module, "out_data_o"))
