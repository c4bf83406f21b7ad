"""The open flow, with the real Yosys and nextpnr."""

import json
import shlex

import pytest

from montbench.hdl.catalogue import algorithms
from montbench.hdl.description import Config
from montbench.hdl.ports import PORTS
from montbench.hdl.sources import library, sources
from montbench.jobs.catalogue.capacity import least_needed
from montbench.jobs.catalogue.devices import Resources, find_device
from montbench.jobs.stages.place import PlacementOrder
from montbench.jobs.stages.synthesise import SynthesisOrder
from montbench.workers.runtime.tools import yowasp
from montbench.workers.runtime.workspace import StageError, Workspace
from montbench.workers.toolchains.open.flow import OpenFlow
from support.cores import points

DIGEST = "0" * 64


def iddmm(k, version):
    return sources(algorithms()["iddmm"].core(Config(64, k, version)))


def core_of(body):
    """Any logic, on the common port list."""
    ports = ", ".join(
        f"{'input' if port.is_input else 'output'} wire [{port.width - 1}:0] {port.name}" for port in PORTS
    )
    idle = "assign {in_ready_o, ready_o, done_o, out_valid_o} = 0;"
    return {"mb_core.v": f"module mb_core ({ports});\n{idle}\n{body}\nendmodule\n"}


def synthesised(folder, files, device, flow=None, hard=True):
    folder.mkdir(exist_ok=True)
    workspace = Workspace(folder)
    workspace.write(files)
    order = SynthesisOrder(files=dict.fromkeys(files, DIGEST), device=device, hard_multipliers=hard)
    return workspace, (flow or OpenFlow()).synthesise(workspace, order).cells


def placed(folder, files, device, flow=None):
    workspace, _ = synthesised(folder, files, device, flow)
    return OpenFlow().place(workspace, PlacementOrder(files={}, device=device, seed=1, target_mhz=None))


@pytest.mark.parametrize("device", ["ecp5-25k", pytest.param("ice40-hx8k", marks=pytest.mark.verify)])
def test_more_wrapper_registers_change_no_count_of_the_core(device, tmp_path):
    one, three = (
        placed(tmp_path / str(n), iddmm(4, 3), find_device(device), OpenFlow(wrapper_depth=n)) for n in (1, 3)
    )

    assert (one.luts, one.ffs, one.dsps, one.brams) == (three.luts, three.ffs, 0, 4)
    assert one.ffs == synthesised(tmp_path / "alone", iddmm(4, 3), find_device(device))[1].ffs
    assert sum(step.delay_ns for step in one.critical_path) == pytest.approx(1000 / one.fmax_mhz, rel=0.01)


@pytest.mark.parametrize("device", ["ecp5-12k", "ice40-hx8k", "LFE5UM5G-25F-8BG381C"])
def test_counts_of_a_known_circuit_and_its_port_paths_are_timed(device, tmp_path):
    # Eight LUTs and eight flip-flops. Only the wrapper's registers give it a path to time.
    body = "reg [7:0] q; always @(posedge clk_i) q <= in_data_i[7:0] ^ in_data_i[15:8]; assign out_data_o = q;"

    figures = placed(tmp_path, core_of(body), find_device(device))

    assert (figures.luts, figures.ffs, figures.dsps, figures.brams) == (8, 8, 0, 0)
    assert 4 <= figures.slices <= 16
    plan = json.loads((tmp_path / "floorplan.json").read_text())
    assert sum(cells for _, _, kind, cells in plan["tiles"] if kind == "logic") == (8 if "ice40" in device else 16)
    assert len(plan["path"]) >= 2
    assert all(0 <= x < plan["width"] and 0 <= y < plan["height"] for x, y, *_ in plan["tiles"] + plan["path"])
    if device == "ice40-hx8k":
        assert (figures.slices, figures.fmax_mhz) == (8, 275)
        assert "clock network" in figures.caveats[0].message
    else:
        assert figures.fmax_mhz > 100


def test_the_untimed_path_inside_a_multiplier_caps_fmax(tmp_path):
    pins = [f".{port}{bit}(in_data_i[{(bit + at) % 32}])" for port, at in (("A", 0), ("B", 14)) for bit in range(18)]
    pins += [f".P{bit}(out_data_o[{bit}])" for bit in range(32)]
    clocks = ", ".join(f'.REG_{register}_CLK("CLK0")' for register in ("INPUTA", "INPUTB", "OUTPUT"))
    body = f"MULT18X18D #({clocks}) u (.CLK0(clk_i), .CE0(1'b1), .RST0(1'b0), {', '.join(pins)});"

    figures = placed(tmp_path, core_of(body), find_device("ecp5-25k"))

    assert (figures.dsps, figures.fmax_mhz) == (1, 176)
    assert "capped at 176 MHz" in figures.fmax_note
    assert any(caveat.kind == "capped" and "an estimate" in caveat.message for caveat in figures.caveats)


def test_a_design_that_nextpnr_finds_too_large_does_not_fit(tmp_path):
    # Synthesis counts LUTs and flip-flops apart, and each fits. Here they cannot share logic cells.
    body = """reg [7659:0] q; always @(posedge clk_i) q <= {q, start_i};
              assign out_data_o = q[7659:7628] ^ in_data_i;"""

    with pytest.raises(StageError, match=r"needs 7\d\d\d LUTs, and ice40-hx8k has 7680") as caught:
        placed(tmp_path, core_of(body), find_device("ice40-hx8k"))

    assert caught.value.failure.kind == "does_not_fit"


def test_a_design_that_synthesis_finds_too_large_does_not_fit(tmp_path):
    device = find_device("ecp5-12k").model_copy(update={"capacity": Resources(luts=9999, ffs=9999, dsps=2, brams=4)})

    with pytest.raises(StageError, match="needs 3 DSPs, and ecp5-12k has 2") as caught:
        synthesised(tmp_path, iddmm(8, 2), device)

    assert caught.value.failure.details["has"]["dsps"] == 2


def test_a_lut_version_that_takes_a_dsp_gives_no_figures(tmp_path):
    with pytest.raises(StageError, match="must use no DSP"):
        synthesised(tmp_path, iddmm(8, 2), find_device("ecp5-25k"), hard=False)


@pytest.mark.parametrize(("name", "config"), points("quick", first=1) + points("quick", pytest.mark.verify, skip=1))
def test_default_synthesis_takes_dsps_by_version_and_at_least_the_stated_demand(name, config, tmp_path):
    core = algorithms()[name].core(config)
    workspace = Workspace(tmp_path)
    workspace.write(files := sources(core))
    script = f"read_verilog {' '.join(files)}; synth_ecp5 -top mb_core -run :map_luts; tee -o cells.json stat -json"

    assert yowasp("yosys").run(workspace, ["-q", "-p", script], "log") == 0

    cells = json.loads(workspace.read("cells.json"))["design"]["num_cells_by_type"]
    least = least_needed(core.demand, config.hard, find_device("ecp5-85k"))
    assert ("MULT18X18D" in cells) == config.hard
    assert cells.get("MULT18X18D", 0) >= least.dsps
    assert cells["TRELLIS_FF"] >= least.ffs


@pytest.mark.parametrize("pin", ["a_i", "b_en_i", "p_o"])
def test_paths_to_and_from_the_registers_of_a_multiplier_are_timed(pin, tmp_path):
    # A carry chain of 192 bits at one pin, and nothing at the others.
    wires = {"a_i": "in_data_i[17:0]", "b_en_i": "start_i", "p_o": "out_data_o"}
    wires[pin] = {"a_i": "{in_data_i[16:0], slow}", "b_en_i": "slow", "p_o": "product"}[pin]
    body = f"""reg [191:0] long_q; always @(posedge clk_i) long_q <= {{long_q, in_data_i}};
        wire [31:0] product; wire [192:0] sum = long_q + {"product" if pin == "p_o" else "long_q[15:0]"};
        wire slow = sum[192]; {"assign out_data_o = slow;" if pin == "p_o" else ""}
        mb_mul_reg #(.P(32), .HOLD_B(1)) u (.clk_i(clk_i), .b_i(in_data_i[31:14]),
          {", ".join(f".{name}({wire})" for name, wire in wires.items())});"""
    cells = {f"{name}.v": library()[name] for name in ("mb_mul_reg", "mb_mul", "mb_mul_lut")}

    figures = placed(tmp_path, core_of(body) | cells, find_device("ecp5-25k"))

    path = json.loads((tmp_path / "report.json").read_text())["critical_paths"][0]["path"]
    assert figures.fmax_mhz < 150
    assert "u_block" in path[0 if pin == "p_o" else -1]["to"]["cell"]


def test_an_old_nextpnr_gets_a_netlist_without_notes_on_scopes(tmp_path, monkeypatch):
    real = yowasp("nextpnr-ice40").tool
    (old := tmp_path / "nextpnr-ice40").write_text(
        '#!/bin/sh\n[ "$1" = -V ] && exec echo Version 0.4\n'
        'if grep -q \'"type": ".scopeinfo\' netlist.json; then\n'
        "  echo \"ERROR: no BELs remaining to implement cell type '\\$scopeinfo'\"; exit 1\nfi\n"
        f'YOWASP_CACHE_DIR={shlex.quote(real.environment["YOWASP_CACHE_DIR"])} exec {shlex.join(real.command)} "$@"\n'
    )
    old.chmod(0o755)
    monkeypatch.setenv("MONTBENCH_NEXTPNR_ICE40", str(old))
    device = find_device("ice40-hx1k")
    workspace, _ = synthesised(tmp_path / "work", core_of("assign out_data_o = ~in_data_i;"), device)

    figures = OpenFlow().place(workspace, PlacementOrder(files={}, device=device, seed=1, target_mhz=None))

    assert figures.luts == 32
    assert [command.split()[0] for command in workspace.commands].count("nextpnr-ice40") == 2
