"""Users' multipliers, from their folders to an ATP, with the real tools."""

import json
import shutil

import pytest

from support.command import montbench
from support.designs import write_files
from support.multipliers import MULTIPLIERS
from support.protocols import GLUE, protocol_sweep


def run(tmp_path, name, more=""):
    sweep = (MULTIPLIERS / name / "montbench.yaml").read_text()
    assert len(sweep.splitlines()) < 20
    for source in (MULTIPLIERS / name).iterdir():
        (tmp_path / source.name).write_text(sweep + more if source.suffix == ".yaml" else source.read_text())
    (job,) = json.loads(
        montbench("run", tmp_path / "montbench.yaml", "--format", "json", home=tmp_path / ".home").stdout
    )
    assert job["verified"]
    metrics = job["metrics"]
    assert metrics["atp"] == pytest.approx(metrics["sec"] * metrics["cycles"] / metrics["fmax_mhz"] / 1000, rel=1e-4)
    return job


def check_of(job, level):
    return next(check for check in job["checks"] if check["level"] == level)


def test_wide_ports_reach_an_atp_without_the_adapter_in_their_area(tmp_path):
    job = run(tmp_path, "wide")
    # a, b, the result and the sum; the counter; busy and done.
    assert job["metrics"]["ffs"] == 3 * 64 + 65 + 7 + 2
    assert (job["spec"]["n_bits"], job["core"]["holds_operands"], job["core"]["held_outside"]) == (64, False, ["p"])


@pytest.mark.verify
def test_an_output_register_does_not_change_the_latency_and_a_board_counts_the_same(tmp_path):
    sweep = (MULTIPLIERS / "kyber/montbench.yaml").read_text() + "\nboard: virtual\ndevice: ecp5-25k\n"
    (tmp_path / "montbench.yaml").write_text(sweep)
    shutil.copy(MULTIPLIERS / "kyber/barrett.v", tmp_path)
    jobs = json.loads(montbench("run", tmp_path / "montbench.yaml", "--format", "json", home=tmp_path / ".home").stdout)
    jobs.sort(key=lambda job: job["spec"]["params"]["REGS"])
    assert [job["metrics"]["cycles"] for job in jobs] == [check_of(job, "board")["cycles"] for job in jobs] == [1, 2, 2]
    assert all(job["verified"] and job["metrics"]["atp"] for job in jobs)
    assert jobs[1]["metrics"]["latency_us"] == pytest.approx(jobs[2]["metrics"]["latency_us"], rel=0.15)


@pytest.mark.verify
def test_the_footnote_of_a_table_says_that_cycles_include_loading(tmp_path):
    shutil.copytree(MULTIPLIERS / "kyber", tmp_path, dirs_exist_ok=True)
    montbench("run", tmp_path / "loading.yaml", home=tmp_path / ".home")
    table = montbench("report", "name=loads_in_cycles", "--format", "tex", home=tmp_path / ".home").stdout
    assert "The cycles include loading the operands" in table
    assert "without loading" not in table


@pytest.mark.verify
@pytest.mark.parametrize(("name", "cycles"), [("wide", 65), ("stream", 24), ("fixed", 384)])
def test_each_style_reaches_an_atp_and_passes_on_a_virtual_board(tmp_path, name, cycles):
    job = run(tmp_path, name, "board: virtual\n")
    board, netlist = check_of(job, "board"), check_of(job, "netlist")
    assert netlist["passed"]
    assert (board["passed"], board["cycles"], job["metrics"]["cycles"]) == (True, cycles, cycles)


def only_job(sweep, home):
    (job,) = json.loads(montbench("run", sweep, "--format", "json", home=home).stdout)
    return job


@pytest.mark.parametrize("name", ["with-model", pytest.param("sweep", marks=pytest.mark.verify)])
def test_a_model_serves_verification_and_is_not_in_the_area(tmp_path, name):
    job = only_job(MULTIPLIERS / f"dsp48/{name}.yaml", tmp_path)
    assert (job["metrics"]["luts"], job["metrics"]["dsps"], job["verified"]) == (23, 3, True)


@pytest.mark.verify
@pytest.mark.parametrize(("top", "block", "cycles"), [("axi", None, 19), ("master", None, 28), ("gray", GLUE, 17)])
def test_each_protocol_passes_as_a_netlist_and_on_a_virtual_board(tmp_path, top, block, cycles):
    folder = shutil.copytree(MULTIPLIERS / "protocols", tmp_path / "rtl")
    (folder / "sweep.json").write_text(
        json.dumps(protocol_sweep(top, block) | {"board": "virtual", "seeds": 1, "proof_budget_s": 0})
    )

    job = only_job(folder / "sweep.json", tmp_path)

    board, netlist = check_of(job, "board"), check_of(job, "netlist")
    assert (netlist["passed"], board["passed"], board["cycles"], job["metrics"]["cycles"]) == (
        True,
        True,
        cycles,
        cycles,
    )


CORE = """CAPI=2:
name: ::count:1
filesets: {rtl: {files: [count.v], file_type: verilogSource}}
parameters: {W: {datatype: int, paramtype: vlogparam, default: 12}}
targets: {default: {filesets: [rtl], toplevel: count, parameters: [W]}}
"""


@pytest.mark.parametrize("block", ["{filelist: count.f}", pytest.param("{core: count.core}", marks=pytest.mark.verify)])
def test_a_project_file_takes_the_place_of_the_sources(tmp_path, block):
    counter = (
        "module count #(parameter W = 4) (input c, output reg [W-1:0] q); always @(posedge c) q <= q + 1; endmodule"
    )
    files = {"count.v": counter, "count.f": "count.v -GW=12 --top count", "count.core": CORE}
    write_files(tmp_path, files | {"sweep.yaml": f"design: {block}\ntoolchain: yosys"})

    assert only_job(tmp_path / "sweep.yaml", tmp_path / ".home")["metrics"]["ffs"] == 12
