"""The commands beside `run` and `serve`."""

import json

import pytest

from montbench.workers.runtime.tools import yowasp
from montbench.workers.runtime.workspace import Workspace
from support.command import montbench
from support.data import paper_vectors
from support.selection import mainly_on
from support.site import JOB

VECTORS = {entry["id"]: entry for entry in paper_vectors()["vectors"]}


def simulate(tmp_path, vectors, *options, status=0):
    (path := tmp_path / "vectors.json").write_text(json.dumps(vectors), encoding="utf-8-sig")
    return montbench("simulate", path, *options, "--format", "json", status=status)


def test_simulate_gives_the_unreduced_result_of_the_paper(tmp_path):
    vector = VECTORS["morales2015-1024"]
    options = ["--algorithm", "iddmm", "--n-bits", 1024, "--k", 32, "--version", 4, "--param", "arch=1"]

    answer = json.loads(simulate(tmp_path, [vector, vector | {"x": "0X00"}], *options).stdout)

    results = [{"z": vector["expected"].lstrip("0"), "cycles": 32 * 35 + 1}, {"z": "0", "cycles": 32 * 35 + 1}]
    assert answer == {"r_exponent": 1024, "results": results}


def test_simulate_exponentiates_with_rsa(tmp_path):
    answer = json.loads(
        simulate(tmp_path, [{"p": "f", "x": "e", "y": "5"}], "--algorithm", "rsa", "--n-bits", 4).stdout
    )

    assert answer["results"][0]["z"] == "e"


@pytest.mark.parametrize(
    ("vectors", "message"),
    [
        ([{"p": "10", "x": "1", "y": "1"}], "vectors[0].p: '0x10' is even"),
        ([{"p": "1ffff", "x": "1", "y": "1"}], "has 17 bits"),
        ([{"p": "b", "x": "b", "y": "1"}], "vectors[0].x: 'b' is too large for this core. Allowed: below p"),
        ([{"p": "b", "x": 10, "y": "1"}], "vectors[0].x: 10 is not hex"),
        ([{"p": "b", "x": "1"}], "vectors[0].y is missing"),
        ({"p": "b"}, "is not a list of vectors"),
    ],
)
def test_simulate_refuses_what_the_core_does_not_take(tmp_path, vectors, message):
    assert message in simulate(tmp_path, vectors, "--algorithm", "iddmm", "--n-bits", 16, status=2).stderr


@pytest.mark.parametrize("version", [1, 2, 3, 4])
def test_exported_rtl_takes_dsps_only_in_versions_2_and_4(tmp_path, version):
    montbench("rtl", "--algorithm", "iddmm", "--k", 8, "--version", version, "--top", "my_core", "-o", tmp_path)
    workspace = Workspace(tmp_path)
    script = "synth_ecp5 -top my_core; tee -o cells.json stat -json"

    assert (
        yowasp("yosys").run(workspace, ["-q", "-p", script, *(path.name for path in tmp_path.glob("*.v"))], "log") == 0
    )

    cells = json.loads(workspace.read("cells.json"))["design"]["num_cells_by_type"]
    assert cells.get("MULT18X18D", 0) == (3 if version in (2, 4) else 0)


def test_rtl_does_not_overwrite_other_work(tmp_path):
    (tmp_path / "mb_ram.v").write_text("mine")

    assert "differs" in montbench("rtl", "--algorithm", "iddmm", "-o", tmp_path, status=2).stderr
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_doctor_says_what_is_there_and_what_is_not(tmp_path):
    found = json.loads(montbench("doctor", "--format", "json", home=tmp_path).stdout)
    broken = montbench("doctor", home=tmp_path, nextpnr_ecp5="true", status=3).stdout

    assert {row["item"] for row in found if row["status"] == "ok"} >= {"yosys", "C++ compiler", "database"}
    assert "which is not nextpnr-ecp5" in broken


@mainly_on("postgresql")
def test_operating_a_service(open_site, storage, tmp_path):
    site = open_site(require_tokens=True)
    token = montbench("token", "create", "ops", "--role", "admin", **storage).stdout.strip()
    remote = {"server": site.url, "token": token}
    sweep = site.client.submit_sweep(JOB | {"k": [4, 8]})
    site.hand(name="lab-1").do(4)

    assert "cancelled" in montbench("cancel", sweep.id, **remote).stdout
    assert "queued" in montbench("retry", sweep.jobs[1].id, **remote).stdout
    montbench("drain", "lab-1", **remote)
    assert "draining" in montbench("workers", **remote).stdout
    assert "2 jobs and 1 artifacts" in montbench("backup", tmp_path / "backup.zip", **storage).stdout
    assert "Restored 2 jobs" in montbench("restore", tmp_path / "backup.zip", home=tmp_path / "new").stdout
    assert "Dropped 0 files" in montbench("prune", "--days", 30, **storage).stdout
    montbench("token", "revoke", "ops", **remote)
    assert "revoked" in montbench("token", "list", status=3, **remote).stderr
