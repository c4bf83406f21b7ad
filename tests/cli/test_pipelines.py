"""The generated pipelines in each command, with the real tools."""

import json
import os
import shutil
import subprocess

import pytest

from support.command import montbench
from support.multipliers import MULTIPLIERS

verify = pytest.mark.verify


def jobs_of(folder, sweep, *command):
    (folder / "sweep.json").write_text(json.dumps(sweep))
    arguments = (*(command or ["run"]), folder / "sweep.json", "--format", "json")
    return json.loads(montbench(*arguments, home=folder / "home").stdout)


def levels(job):
    return [check["level"] for check in job["checks"] if check["passed"]]


@pytest.mark.verify
def test_the_carry_chains_of_an_ecp5_give_a_right_netlist(tmp_path):
    sweep = {"algorithm": "kred", "modulus": "kyber", "version": 3, "device": "ecp5-25k"}
    [job] = jobs_of(tmp_path, sweep | {"seeds": 1, "proof_budget_s": 0})

    metrics = job["metrics"]
    assert levels(job) == ["rtl", "netlist"]
    assert (metrics["cycles"], metrics["interval"], metrics["dsps"]) == (job["spec"]["params"]["stages"], 1, 0)
    assert metrics["atp_interval"] == pytest.approx(metrics["slices"] / metrics["fmax_mhz"] / 1000, rel=1e-4)
    assert {caveat["kind"] for caveat in job["caveats"]} <= {"capped"}


@verify
@pytest.mark.parametrize(
    "sweep",
    [
        {"algorithm": "plantard", "modulus": "dilithium", "device": "ecp5-25k"},
        {"algorithm": "barrett", "modulus": "dilithium", "device": "ice40-hx8k", "params": {"operation": "reduction"}},
    ],
    ids=lambda sweep: sweep["device"],
)
def test_a_board_gives_the_results_and_cycles_of_the_simulation(tmp_path, sweep):
    [job] = jobs_of(tmp_path, sweep | {"seeds": 1, "board": "virtual"})

    assert (job["assurance"], "board" in levels(job)) == ("proved", True)
    assert [check["cycles"] for check in job["checks"] if check["level"] == "board"] == [job["metrics"]["cycles"]]


@verify
def test_a_signed_reducer_passes_on_a_board(tmp_path):
    shutil.copy(MULTIPLIERS / "primes/signed_reducer.v", tmp_path)
    interface = {"modulus": "dilithium", "r_exponent": 32, "x": "a", "z": "z", "latency": 1}
    design = {"top": "m", "sources": ["signed_reducer.v"], "interface": interface | {"signed": True, "input_bits": 54}}
    [job] = jobs_of(tmp_path, {"design": design, "seeds": 1, "board": "virtual", "device": "ecp5-25k"})

    assert (job["assurance"], "board" in levels(job)) == ("proved", True)


@verify
def test_tune_finds_a_winner_for_each_prime(tmp_path):
    sweep = {"algorithm": "montgomery", "modulus": ["kyber", "0xf01"], "version": [1, 3], "device": "ecp5-25k"}
    winners = jobs_of(tmp_path, sweep | {"seeds": 1, "proof_budget_s": 0}, "tune", "--objective", "atp_interval")

    assert [(job["spec"]["modulus"], job["spec"]["version"]) for job in winners] == [("kyber", 3), ("0xf01", 3)]


@verify
def test_a_vendor_runs_one_and_its_export_is_imported(lab):
    vivado = lab.install("vivado")
    sweep = {
        "algorithm": "solinas",
        "modulus": "dilithium",
        "k": 17,
        "device": "xc7a35t",
        "target_mhz": 100,
        "seeds": 1,
    }
    settings = {"home": lab.folder / "home", "vivado": vivado.folder}
    montbench("export", lab.sweep_file(sweep), "-o", lab.folder / "out", **settings)
    path = os.pathsep.join([str(vivado.bin), os.environ["PATH"]])
    subprocess.run(["sh", lab.folder / "out/run.sh"], env={"PATH": path}, check=True, capture_output=True)

    for command in (("run", lab.sweep_file(sweep)), ("import", lab.folder / "out")):
        [job] = json.loads(montbench(*command, "--format", "json", **settings).stdout)
        assert (job["assurance"], job["metrics"]["interval"]) == ("proved", 1)
        assert job["metrics"]["atp_interval"]


def test_rtl_writes_one_with_its_promise(tmp_path):
    options = ("--algorithm", "plantard", "--modulus", "ML-KEM", "--version", 3, "--param", "stages=4")
    montbench("rtl", *options, "--top", "modmul", "-o", tmp_path / "rtl", home=tmp_path / "home")

    assert sorted(path.name for path in (tmp_path / "rtl").iterdir()) == ["mb_add.v", "modmul.v"]
    text = (tmp_path / "rtl/modmul.v").read_text()
    assert text.startswith("// z_o = -x_i*y_i/R mod p, and is below p. R = 2^26.")
    assert "after 4 rising edge(s)" in text and "module modmul (" in text


@verify
def test_simulate_takes_its_operands_without_the_modulus(tmp_path):
    (tmp_path / "vectors.json").write_text('[{"x": "d00", "y": "2"}]')
    options = (
        "--algorithm",
        "barrett",
        "--modulus",
        "kyber",
        "--version",
        3,
        "--param",
        "stages=4",
        "--format",
        "json",
    )
    printed = montbench("simulate", tmp_path / "vectors.json", *options, home=tmp_path / "home").stdout

    assert json.loads(printed) == {"r_exponent": 0, "results": [{"z": "cff", "cycles": 4}]}
