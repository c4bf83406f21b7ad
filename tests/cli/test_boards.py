"""`montbench boards`, and a job with a board from the command line."""

import json
import subprocess
import sys

import psutil
import pytest

from montbench.jobs.catalogue.boards import AttachedBoard, boards
from montbench.workers.runtime.workspace import StageError
from support import quick
from support.command import montbench
from support.data import ROOT
from support.repositories import Repo
from support.servers import MONTBENCH, alive, environment, eventually
from support.site import Site

JOB = {"algorithm": "iddmm", "n_bits": 32, "k": 4, "device": "ice40-hx8k", "seeds": 1, "board": "virtual"}


def test_a_job_on_a_virtual_board_passes_through_the_bitstream_at_its_target(tmp_path):
    run = montbench("run", "-", "--format", "json", stdin=json.dumps(JOB | {"target_mhz": 40}), home=tmp_path)

    (job,) = json.loads(run.stdout)
    check = job["checks"][1]
    assert (check["passed"], check["virtual"], check["ran"], check["clock_mhz"]) == (True, True, "bitstream", 39.75)
    assert check["cycles"] == job["metrics"]["cycles"]
    assert "passed as a bitstream on the virtual board" in run.stderr


def test_boards_are_listed_and_a_test_sets_one_aside_and_brings_it_back(sqlite_site):
    broken = {"B"}

    def behave(_, lease):
        if lease.board in broken:
            raise StageError("infrastructure", "The board is silent.")

    attached = [AttachedBoard(id=name, board=boards()["ulx3s"]) for name in "AB"]
    toolkit = quick.QuickToolkit(behave, boards=[*attached, AttachedBoard(id="virtual-1", board=None)])
    sqlite_site.worker(toolkit=toolkit, name="lab")

    def run(*arguments, status=0):
        reach = {"server": sqlite_site.url, "token": sqlite_site.service.own_token}
        return json.loads(montbench("boards", "--format", "json", *arguments, status=status, **reach).stdout)

    tested = [(row["id"], row["passed"], row["detail"]) for row in run("--test", status=1)]
    assert tested == [("lab:A", True, None), ("lab:B", False, "The board is silent.")]
    assert [row["status"] for row in run()] == ["free", "set_aside", "free"]
    broken.clear()
    assert [row["id"] for row in run("--test", "B")] == ["lab:B"]
    assert sqlite_site.client.boards()[1].status == "free"


def test_without_a_server_the_boards_of_this_machine_are_listed(tmp_path):
    (file := tmp_path / "boards.yaml").write_text(f"boards: [{{board: ulx3s, port: {tmp_path}/tty}}]\nvirtual: 1")

    rows = json.loads(montbench("boards", "--boards", file, "--format", "json", home=tmp_path).stdout)

    assert [(row["name"], row["port"]) for row in rows] == [("ulx3s", "not plugged in"), ("virtual", None)]


def test_a_bad_file_is_bad_input(tmp_path):
    (file := tmp_path / "boards.yaml").write_text("boards: [{board: arty, serial: A}]")

    assert "Did you mean 'arty-a7-35'?" in montbench("boards", status=2, home=tmp_path, boards=file).stderr


@pytest.mark.verify
def test_a_trusted_design_is_checked_by_its_own_command(tmp_path):
    repo = Repo(tmp_path / "repo")
    repo.commit({path.name: path.read_text() for path in (ROOT / "tests/data/board_test").glob("*.*")})
    test = {"top": "on_board", "pins": "pins.pcf", "command": [sys.executable, "talk.py", "5"], "files": ["talk.py"]}
    design = {"top": "counter", "sources": ["counter.v"], "git": repo.url, "board_test": test}
    sweep = {"design": design, "params": {"STEP": [5, 6]}, "device": "ice40-hx8k", "seeds": 1, "board": "virtual"}

    settings = {"home": tmp_path / "home", "repositories": repo.url}
    run = montbench("run", "-", "--format", "json", stdin=json.dumps(sweep), status=1, **settings)

    right, wrong = json.loads(run.stdout)
    assert (right["status"], right["checks"][0]["passed"]) == ("succeeded", True)
    assert (wrong["failure"]["kind"], "advanced by 6" in wrong["failure"]["message"]) == ("wrong_result", True)


@pytest.mark.verify
def test_the_virtual_board_dies_with_a_killed_worker_and_another_worker_checks_again(tmp_path):
    with Site(home=tmp_path, lease_s=10) as site:

        def worker(name):
            command = [*MONTBENCH, "worker", "--server", site.url, "--name", name, "--slots", "1"]
            process = subprocess.Popen(command, env=environment(token=site.service.own_token))
            site.callback(process.wait)
            site.callback(process.kill)
            return psutil.Process(process.pid)

        def chips(process):
            return [child for child in process.children(recursive=True) if alive(child) and _name(child) == "chip"]

        first = worker("first")
        job = site.client.submit_job(JOB)
        (chip,) = eventually(lambda: chips(first), seconds=1800, pause=0.1)
        first.kill()
        eventually(lambda: not alive(chip))
        worker("second")

        job = site.client.wait(job, timeout=1800)
        assert (job.status, job.checks[1].board) == ("succeeded", "second:virtual-1")
        assert site.client.stages(job.id)[-1].attempts == 2


def _name(process):
    try:
        return process.name()
    except psutil.NoSuchProcess:
        return None
