"""`montbench export`, the folders that it writes, and `doctor`'s view of the vendors' tools."""

import json
import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

from montbench.jobs.basics.digests import content_digest
from montbench.jobs.catalogue.devices import find_device
from montbench.jobs.vendors import read_run
from montbench.jobs.vendors.manifest import MANIFEST, Manifest, job_wrapper_name
from montbench.jobs.vendors.outcomes import core_outcome
from support.command import montbench
from support.repositories import Repo
from support.stand_ins import PARTS, PROGRAMS
from support.vendors import CORE

COUNTER = {"rtl/top.v": "module top (input clk, output reg [3:0] q); always @(posedge clk) q <= q + 1; endmodule\n"}
DESIGN = {"design": {"top": "top", "sources": ["rtl/*.v"]}, "device": "ep4ce22", "target_mhz": 100, "seeds": 1}


def exported(lab, source, **settings):
    folder = lab.folder / "out"
    montbench("export", source, "-o", folder, home=lab.folder / "home", **settings)
    return folder, {
        path.parent: Manifest.model_validate_json(path.read_text()) for path in folder.glob(f"*/{MANIFEST}")
    }


def launch(script, *stand_ins, arguments=(), **variables):
    path = os.pathsep.join([*(str(one.bin) for one in stand_ins), os.environ["PATH"]])
    command = ["sh", script, *arguments]
    return subprocess.run(command, env={"PATH": path, **variables}, cwd="/", capture_output=True, text=True)


def outcome_of(folder, manifest, run):
    reports = read_run({path.name: path.read_bytes() for path in (folder / run.folder).iterdir() if path.is_file()})
    part = find_device(manifest.spec.device).part
    return core_outcome(
        reports, top=manifest.top, part=part, clock=manifest.clock, period_ns=run.period_ns, hard_multipliers=True
    )


def test_a_sweep_runs_with_nothing_but_the_tools(lab):
    stand_ins = [lab.install(tool) for tool in PROGRAMS]
    sweep = CORE | {"device": [*PARTS.values(), "ice40-hx8k"], "search_runs": 2}
    folder, manifests = exported(lab, lab.sweep_file(sweep))

    first, second = (launch(folder / "run.sh", *stand_ins, arguments=["2"]) for _ in range(2))

    assert (first.returncode, second.returncode) == (0, 0), first.stdout + first.stderr
    assert [len(one.notes) for one in stand_ins] == [2, 2, 2]
    assert sorted(manifest.spec.toolchain for manifest in manifests.values()) == sorted(PROGRAMS)
    for job, manifest in manifests.items():
        assert manifest.top == job_wrapper_name(manifest.spec, manifest.files)
        assert {path.name: content_digest(path.read_bytes()) for path in (job / "design").iterdir()} == manifest.files
        assert [outcome_of(job, manifest, run).luts for run in manifest.runs] == [300, 300]


def test_a_worker_and_an_export_run_the_same_scripts(lab):
    lab.install("vivado")
    _, manifests = exported(lab, lab.sweep_file(CORE | {"device": "xc7a35t", "target_mhz": 125, "seeds": 1}))

    lab.run(lab.core("vivado"), period_ns=8)

    [(job, manifest)] = manifests.items()
    for name in ("run.tcl", "wrapper.v", "clocks.xdc"):
        assert (job / manifest.runs[0].folder / name).read_text() == lab.workspace.read(f"run/{name}")


def test_a_failed_run_leaves_no_earlier_report_and_stops_no_other(lab):
    stand_in = lab.install("quartus")
    folder, manifests = exported(lab, lab.sweep_file(CORE | {"device": "ep4ce22", "target_mhz": 100, "seeds": 3}))
    [(job, manifest)] = manifests.items()
    runs = [job / run.folder for run in manifest.runs]
    assert launch(runs[0] / "run.sh").stderr == "quartus_sh is not on PATH.\n"
    assert launch(runs[0] / "run.sh", stand_in).returncode == 0
    stand_in.behave(error="Error (292027): Specified license does not contain information required", errors=2)

    assert launch(runs[0] / "run.sh", stand_in).returncode == 1
    assert outcome_of(job, manifest, manifest.runs[0]).kind == "licence"
    assert launch(folder / "run.sh", stand_in).returncode == 1
    assert [(run / "top.sta.rpt").exists() for run in runs] == [False, True, True]


def test_each_slurm_task_takes_its_own_run_and_the_batch_files_name_the_same_commands(lab):
    stand_in = lab.install("ise")
    folder, _ = exported(lab, lab.sweep_file(CORE | {"device": "xc5vlx50", "target_mhz": 100, "seeds": 3}))
    runs = (folder / "runs.txt").read_text().split()

    task = launch(folder / "slurm.sh", stand_in, SLURM_SUBMIT_DIR=str(folder), SLURM_ARRAY_TASK_ID="2")

    assert "#SBATCH --array=1-3\n" in (folder / "slurm.sh").read_text()
    assert task.stdout == f"{runs[1]}: done\n"
    assert [note["map"]["-t"] for note in stand_in.notes] == [["2"]]
    called = re.findall(r"call (\S+)\\run.bat", (folder / "run.bat").read_text())
    assert [path.replace("\\", "/") for path in called] == runs
    batch, shell = ((folder / runs[0] / name).read_bytes().decode() for name in ("run.bat", "run.sh"))
    commands = re.findall(r"^(.*) < /dev/null", shell, re.MULTILINE)
    assert [shlex.split(line) for line in re.findall(r"\r\ncall (.*) >>", batch)] == [*map(shlex.split, commands)]
    assert len(commands) == 5


def test_a_stored_design_is_exported_by_the_id_of_its_sweep_or_job(lab, sqlite_site):
    client, stand_in = sqlite_site.client, lab.install("quartus")
    sweep = client.submit_sweep(client.upload_designs(DESIGN, lab.sweep_file(DESIGN, COUNTER).parent))
    settings = {"server": sqlite_site.url, "token": sqlite_site.service.own_token}

    folder, manifests = exported(lab, sweep.id, **settings)
    table = montbench("export", sweep.jobs[0].id, "-o", lab.folder / "one", "--format", "json", **settings).stdout
    unknown = montbench("export", "a" * 16, "-o", lab.folder / "none", status=2, **settings).stderr

    [(job, manifest)] = manifests.items()
    assert manifest.source_hash == sweep.jobs[0].source.hash
    assert [row["folder"] for row in json.loads(table)] == [job.name]
    assert launch(folder / "run.sh", stand_in).returncode == 0
    assert "no such sweep or job" in unknown


def test_a_design_from_git_is_exported_at_its_commit(lab, tmp_path):
    commit = (repo := Repo(tmp_path / "repo")).commit(COUNTER)
    sweep = DESIGN | {"design": DESIGN["design"] | {"git": repo.url}}

    _, manifests = exported(lab, lab.sweep_file(sweep), repositories=repo.url)

    [(job, manifest)] = manifests.items()
    assert manifest.spec.design.git.commit == commit
    assert (job / "design/rtl/top.v").read_text() == COUNTER["rtl/top.v"]


@pytest.mark.parametrize(
    ("sweep", "present", "words"),
    [(CORE, [], "has no job for a vendor's tool"), (CORE | {"device": "xc7a35t"}, ["notes.txt"], "is there already")],
)
def test_what_cannot_be_exported_is_refused(lab, sweep, present, words):
    file, output = lab.sweep_file(sweep, {f"out/{name}": "" for name in present}), lab.folder / "project/out"

    assert words in montbench("export", file, "-o", output, status=2).stderr
    assert [path.name for path in output.glob("*")] == present


def test_doctor_lists_the_optional_tools(lab):
    settings = {"home": lab.folder / "home", "quartus": lab.install("quartus").folder, "ise": lab.folder}

    rows = json.loads(montbench("doctor", "--format", "json", status=3, **settings).stdout)

    found = {row["item"]: row for row in rows}
    assert [found[tool]["status"] for tool in PROGRAMS] == ["optional", "ok", "missing"]
    assert found["quartus"]["detail"].startswith("22.1std.2")


def test_the_self_test_passes_a_sound_tool_and_shows_what_is_wrong_with_another(lab):
    settings = {"quartus": lab.install("quartus").folder, "vivado": lab.install("vivado", dsps=0).folder}

    sound = montbench("doctor", "--self-test", "--device", "10m50", "--format", "json", **settings).stdout
    both = json.loads(montbench("doctor", "--self-test", "--format", "json", status=1, **settings).stdout)
    none = montbench("doctor", "--self-test", status=3).stderr

    assert [row["status"] for row in json.loads(sound)] == ["ok"] * 3
    [failed] = [row for row in both if row["status"] != "ok"]
    assert (len(both), failed["item"]) == (6, "vivado: a core with DSPs")
    kept = Path(re.search(r"logs are in (.*)\.$", failed["detail"])[1])
    assert (kept / "run/vivado.console.log").exists()
    shutil.rmtree(kept)
    assert "There is no vendor tool to test" in none
