"""Multipliers behind memories, buses and glue. The same engine is inside each, and takes 17 clocks."""

import subprocess

import pytest

from montbench.jobs.basics.problems import InvalidInputError
from montbench.jobs.designs.interface import read_interface
from montbench.jobs.stages.elaborate import ADAPTER, ELABORATED
from montbench.workers.runtime.workspace import StageError
from support.multipliers import elaboration, simulated
from support.protocols import GLUE, INTERFACES, protocol_sweep


def failure(folder, sweep, edit=None):
    with pytest.raises(StageError) as caught:
        simulated(folder, "protocols", sweep, edit)
    return caught.value.failure


@pytest.mark.parametrize(
    ("top", "cycles", "load_cycles", "outside"),
    [
        # Six writes of three clocks. The command takes a clock longer than a port would, and so does the answer.
        ("axi", 19, 18, []),
        # Eight clocks to fetch the operands, one to see the end, and two to store the result.
        ("master", 28, 0, ["x", "y", "p"]),
        pytest.param("strobed", 17, 6, [], marks=pytest.mark.verify),
        pytest.param("wishbone", 19, 17, [], marks=pytest.mark.verify),
        pytest.param("shared", 17, 6, [], marks=pytest.mark.verify),
        pytest.param("once", 17, 0, ["x", "y", "p"], marks=pytest.mark.verify),
        pytest.param("gated", 17, 0, ["x", "y", "p"], marks=pytest.mark.verify),
    ],
)
def test_each_protocol_is_verified_and_counted(tmp_path, top, cycles, load_cycles, outside):
    figures = simulated(tmp_path, "protocols", protocol_sweep(top))
    assert (figures.cycles, figures.load_cycles, figures.held_outside) == (cycles, load_cycles, outside)


@pytest.mark.verify
@pytest.mark.parametrize("top", ["axi", "master", "shared"])
def test_a_fault_behind_a_protocol_is_found(tmp_path, top):
    found = failure(tmp_path, protocol_sweep(top), ("protocols.v", "sum >= m ?", "sum[15:0] >= m ?"))
    assert found.kind == "wrong_result"


@pytest.mark.parametrize("top", ["strobed", "wishbone", "axi", "master", "shared"])
def test_the_adapter_is_clean_verilog(tmp_path, top):
    workspace, _, found = elaboration(tmp_path, "protocols", protocol_sweep(top))
    ports = ", ".join(f"{port.direction} wire [{port.width - 1}:0] {port.name}" for port in found.ports)
    box = f"/* verilator lint_off UNUSED */ /* verilator lint_off UNDRIVEN */ module mb_design ({ports}); endmodule\n"
    (tmp_path / "all.v").write_text(workspace.read(ADAPTER) + box)
    lint = ["verilator", "--lint-only", "-Wall", "-Wno-DECLFILENAME", "--top-module", "mb_core", "all.v"]
    done = subprocess.run(lint, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr


def test_glue_drives_the_design_and_is_not_part_of_it(tmp_path):
    alone = elaboration(tmp_path / "alone", "protocols", protocol_sweep("gray", x="code"))[0]

    figures = simulated(tmp_path / "glued", "protocols", protocol_sweep("gray", GLUE))

    assert figures.cycles == 17
    assert (tmp_path / "glued" / ELABORATED).read_text() == alone.read(ELABORATED)


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        ((".TAG(1)", ".TAG(2)"), "glue.v:2: the glue gives gray TAG = 2, but it is measured with 1."),
        (("gray #(.TAG(1)) u_gray", "grey u_gray"), "the module grey is in none of the glue's sources"),
        ((".clk(clk)", ".clk(!clk)"), "encoder must give clk one of its own ports as the clock"),
    ],
)
def test_glue_that_would_verify_another_circuit_is_refused(tmp_path, edit, message):
    assert message in failure(tmp_path, protocol_sweep("gray", GLUE), ("glue.v", *edit)).message


@pytest.mark.parametrize(
    ("bus", "message"),
    [
        ({"holds": {"x": 0, "y": 1, "p": 4, "z": 6}}, "has no room for its 16 bits"),
        ({"ports": {"acknowledge": "wb_ack_o"}}, "is no signal of a wishbone bus"),
        ({"kind": "axi4-lite"}, "matches no input of the design; name its port there"),
    ],
)
def test_a_bus_that_does_not_fit_the_design_is_refused(tmp_path, bus, message):
    found = failure(tmp_path, protocol_sweep("wishbone", bus=INTERFACES["wishbone"]["bus"] | bus))
    assert found.kind == "source" and message in found.message


@pytest.mark.parametrize(
    ("top", "changes", "message"),
    [
        ("master", {"x": "din"}, "a memory or the bus holds this, so it has no port"),
        ("master", {"memories": [{"address": "address", "holds": {"x": 0}}]}, "so it needs `read`"),
        ("wishbone", {"latency": 3}, "this does not go with `bus`"),
        ("once", {"reset": None}, "this needs `reset`"),
        ("shared", {"serial": ["x", "y"]}, "is no serial operand"),
    ],
)
def test_fields_that_do_not_go_together(top, changes, message):
    with pytest.raises(InvalidInputError, match=message):
        read_interface("design.interface", protocol_sweep(top, **changes)["design"]["interface"])


@pytest.mark.parametrize("top", INTERFACES)
def test_an_interface_can_be_submitted_again_as_a_job_shows_it(top):
    interface = read_interface("design.interface", protocol_sweep(top)["design"]["interface"])
    assert read_interface("design.interface", interface.model_dump(mode="json")) == interface
