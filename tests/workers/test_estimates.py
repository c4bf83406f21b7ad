"""`toolchain: yosys`, with the real Yosys."""

import json

import pytest

from montbench.hdl.sources import sources
from montbench.jobs.catalogue.devices import devices, families_of, find_device
from montbench.jobs.spec.sweep import expand_job
from montbench.jobs.stages.elaborate import ELABORATED
from montbench.jobs.stages.placements import estimate
from montbench.jobs.stages.synthesise import SynthesisOrder
from montbench.workers.runtime.workspace import StageError, Workspace
from montbench.workers.toolchains.open.estimator import Estimator
from montbench.workers.toolchains.open.families import FAMILIES
from montbench.workers.toolchains.open.targets import target_for
from support.command import montbench
from support.open_designs import DIGEST, elaborated

verify = pytest.mark.verify
# One 16 x 16 multiplier, one RAM of 4 kbit, and five exclusive ORs with a flip-flop each.
KNOWN = """
module top (input clk, we, input [15:0] a, b, input [7:0] to, from, output [31:0] p, output reg [15:0] word,
            output reg [4:0] q);
  (* no_rw_check, ram_style = "block" *) reg [15:0] words [0:255];
  assign p = a * b;
  always @(posedge clk) begin if (we) words[to] <= a; word <= words[from]; q <= a[4:0] ^ b[4:0]; end
endmodule"""


def of_core(folder, **job):
    (spec,) = expand_job({"toolchain": "yosys", **job}).jobs
    workspace = Workspace(folder)
    workspace.write(files := sources(spec.core()))
    fields = {"device": find_device(spec.device), "hard_multipliers": spec.hard_multipliers}
    return Estimator().run(workspace, SynthesisOrder(files=dict.fromkeys(files, DIGEST), **fields)).cells


def of_design(folder, verilog, device):
    workspace, top = elaborated(folder, verilog)
    order = SynthesisOrder(files={ELABORATED: DIGEST}, device=device, hard_multipliers=True, top=top)
    return Estimator().run(workspace, order).cells


def test_every_family_that_offers_yosys_has_a_mapping():
    assert all(
        target_for(find_device("xc7a35t").model_copy(update={"family": name})) or name in FAMILIES
        for name in families_of("yosys")
    )
    assert set(families_of("nextpnr")) == set(FAMILIES)


@pytest.mark.parametrize(
    ("device", "dsps", "brams"),
    [
        ("ep4ce115", 2, 1),
        ("5csema5", 1, 1),
        *(
            pytest.param(*case, marks=verify)
            for case in [
                *((name, 1, 1) for name in ("xc3s500e", "xc3s200-ft256-4", "xc2vp50", "ecp5-25k", "ice40-up5k")),
                *((name, 1, 0.5) for name in ("xc5vlx50", "xc6vlx240t-ff1156-1", "xc6slx75", "xc7a35t")),
                *((name, 1, 0.5) for name in ("xcku040-ffva1156-2-e", "xcvu9p")),
            ]
        ),
    ],
)
def test_counts_of_a_known_circuit_are_in_the_units_of_the_family(device, dsps, brams, tmp_path):
    cells = of_design(tmp_path, KNOWN, find_device(device))

    assert (cells.dsps, cells.brams) == (dsps, brams)
    assert cells.luts >= 5
    assert cells.ffs >= 5


def test_a_narrow_multiplier_takes_one_nine_bit_element(tmp_path):
    verilog = "module top (input clk, input [7:0] a, b, output [15:0] p); assign p = a * b; endmodule"

    assert of_design(tmp_path, verilog, devices()["10m50"]).dsps == 1


@verify
@pytest.mark.parametrize(("device", "luts"), [("xc7a35t", 4), ("xc3s500e", 12)])
def test_luts_that_hold_memory_are_counted(device, luts, tmp_path):
    verilog = """module top (input clk, input [3:0] to, from, input [5:0] d, output [5:0] q);
                   reg [5:0] words [0:15]; always @(posedge clk) words[to] <= d; assign q = words[from]; endmodule"""

    assert of_design(tmp_path, verilog, find_device(device)).luts == luts


@pytest.mark.parametrize("version", [1, 3])
@pytest.mark.parametrize(
    "device", ["ep4ce115", *(pytest.param(name, marks=verify) for name in ("5csema5", "xc3s500e", "xc7v585t"))]
)
def test_lut_versions_take_no_dsp(device, version, tmp_path):
    cells = of_core(tmp_path, algorithm="iddmm", n_bits=64, k=8, version=version, device=device)

    assert (cells.dsps, cells.luts > 200) == (0, True)


@verify
@pytest.mark.parametrize(("n_bits", "dsps"), [(256, 8), (512, 13), (1024, 24), (2048, 45)])
def test_the_interleaved_pipeline_takes_the_published_dsps(n_bits, dsps, tmp_path):
    job = {"algorithm": "interleaved", "n_bits": n_bits, "k": 16, "params": {"w": 24}, "device": "xc7v585t"}

    assert of_core(tmp_path, **job).dsps == dsps


def test_a_design_that_yosys_cannot_map_whole_has_no_counts(tmp_path):
    verilog = "module top (input clk, input [3:0] a, b, output [7:0] p); assign p = a ** b; endmodule"
    workspace, top = elaborated(tmp_path, verilog)
    order = SynthesisOrder(files={ELABORATED: DIGEST}, device=devices()["10m50"], hard_multipliers=True, top=top)

    figures = estimate(Estimator().run(workspace, order))

    assert (figures.luts, figures.dsps) == (None, None)
    assert "it left $pow" in figures.unknown["luts"]


def test_an_estimate_beyond_the_part_does_not_fit(tmp_path):
    verilog = "module top (input clk, input [71:0] a, b, output [143:0] p); assign p = a * b; endmodule"

    with pytest.raises(StageError, match=r"32 DSPs, and ep4ce6 has 30\. That is Yosys's count"):
        of_design(tmp_path, verilog, devices()["ep4ce6"])


def test_a_job_is_labelled_estimated_and_has_no_fmax_or_slices(tmp_path):
    job = {"algorithm": "iddmm", "n_bits": 64, "device": "XC7K410T-2FFG900C", "toolchain": "yosys"}

    run = montbench("run", "-", "--format", "json", home=tmp_path, stdin=json.dumps(job))

    (result,) = json.loads(run.stdout)
    metrics = result["metrics"]
    assert (result["status"], result["origin"]) == ("succeeded", "estimated")
    assert (result["spec"]["device"], metrics["dsps"], metrics["brams"]) == ("xc7k410tffg900-2", 3, 2)
    assert [metrics[name] for name in ("fmax_mhz", "slices", "atp")] == [None] * 3
    assert "nothing was timed" in result["unknown"]["fmax_mhz"]
