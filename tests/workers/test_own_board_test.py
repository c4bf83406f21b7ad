"""A trusted design's own top, pins and test command."""

import shutil
import sys

import pytest

from montbench.jobs.basics.digests import content_digest
from montbench.jobs.catalogue.boards import COMMAND_CANNOT_RUN
from montbench.jobs.designs.design import FOLDER, BoardTest, Design, Git
from montbench.workers.runtime.workspace import StageError, Workspace
from montbench.workers.stages.board.bench import Bench
from montbench.workers.stages.board.link import Line
from montbench.workers.stages.board.own_test import run_own_test
from montbench.workers.stages.board.virtual import netlist
from montbench.workers.toolchains.open.bitstream import OpenBitstreams
from support.boards import bitstream_order, board_order, checked_on
from support.data import ROOT

DATA = ROOT / "tests/data/board_test"
FILES = {path.name: content_digest(path.read_bytes()) for path in DATA.glob("*.*")}


def design(*command, **changes):
    test = BoardTest(top="on_board", pins="pins.pcf", command=command, files=("talk.py",))
    fields = {"sources": ("counter.v",), "board_test": test, "git": Git(url="file:///listed"), "files": FILES}
    return Design(name="counter", top="counter", **fields | changes)


@pytest.fixture(scope="module")
def build(tmp_path_factory):
    workspace = Workspace(tmp_path_factory.mktemp("own"))
    shutil.copytree(DATA, workspace.folder / FOLDER)
    order = bitstream_order(design=design("true"), params={"STEP": 5}, contract=None, files={})[0]
    return workspace, board_order(workspace, order, OpenBitstreams().run(workspace, order))


@pytest.mark.parametrize("ran", ["netlist", pytest.param("bitstream", marks=pytest.mark.verify)])
def test_its_command_talks_to_its_top_which_has_the_jobs_parameters_and_identity(build, ran, monkeypatch):
    workspace, order = build
    monkeypatch.setattr(netlist, "has_unpackers", lambda: ran == "bitstream")
    order = order.model_copy(update={"design": design(sys.executable, "talk.py", "5")})

    result = checked_on(Bench(), workspace, order, "virtual-1")

    assert (result.ran, result.vectors, result.cycles) == (ran, None, None)
    assert "own top and test command" in result.note
    assert workspace.read("board-test.log") == "The counter advanced by 5.\n"


@pytest.mark.parametrize(
    ("script", "kind", "said"),
    [
        ("echo 3 is not 5; exit 1", "wrong_result", "failed, with status 1: 3 is not 5"),
        ("echo no answer; exit 75", "infrastructure", "could not use the board: no answer"),
        ('rm "$MONTBENCH_PORT"; exit 1', "infrastructure", "could not use the board"),
    ],
)
def test_its_exit_status_says_who_is_at_fault(build, tmp_path, script, kind, said):
    (workspace := Workspace(tmp_path)).write({f"{FOLDER}/run.sh": f"#!/bin/sh\n{script}\n", "tty": ""})
    order = build[1].model_copy(update={"design": design("./run.sh", files={"run.sh": "0" * 64})})

    with pytest.raises(StageError, match=said) as raised:
        run_own_test(workspace, order, Line(str(tmp_path / "tty"), 9600, 1, 1, 1), virtual=False)

    assert raised.value.failure.kind == kind


def failure_of(build, folder, own, script=""):
    (workspace := Workspace(folder)).write({f"{FOLDER}/check.py": script, "tty": ""})
    line = Line(str(folder / "tty"), 9600, 1, 1, 1)
    with pytest.raises(StageError) as raised:
        run_own_test(workspace, build[1].model_copy(update={"design": own}), line, virtual=False)
    return raised.value.failure


PYTHON = (sys.executable, "check.py")


@pytest.mark.parametrize(
    ("command", "script", "cause"),
    [
        ((sys.executable, "-S", "check.py"), "import serial", "No module named 'serial'"),
        (PYTHON, "from serial import Cereal", "cannot import name 'Cereal'"),
        (PYTHON, "print 'passed'", "SyntaxError"),
        (PYTHON, "import subprocess; subprocess.run(['no-such-program'])", "no-such-program"),
        ((sys.executable, "-m", "unittest", "check"), "import no_such_module", "Failed to import"),
        ((sys.executable, "elsewhere.py"), "", "elsewhere.py"),
        (("no-such-program",), "", "no-such-program"),
        (("sh", "check.py"), "no-such-program", "not found"),
        (("bash", "check.py"), '[ "$(no-such-program)" = 5 ] || { echo not 5; exit 1; }', "command not found"),
        (("sh", "check.py"), "/dev/null", "Permission denied"),
        (("perl", "check.py"), "use No::Such::Module;", "No/Such/Module.pm"),
        (("tclsh", "check.py"), "package require no_such_package", "no_such_package"),
    ],
)
def test_a_command_that_cannot_run_blames_neither_the_design_nor_the_board(build, tmp_path, command, script, cause):
    failure = failure_of(build, tmp_path, design(*command), script)

    assert (failure.kind, failure.details) == ("infrastructure", {COMMAND_CANNOT_RUN: True})
    assert cause in failure.message


@pytest.mark.parametrize(
    "script",
    [
        "raise SystemExit(1)",
        "assert 3 == 5",
        "import struct; struct.unpack('I', b'ab')",
        "print('ImportError: no gmpy2, so this is slow', flush=True); raise SystemExit('3 is not 5')",
        "try: import no_such_module\nexcept ImportError: assert 3 == 5",
    ],
)
def test_a_test_that_runs_and_fails_is_a_wrong_result(build, tmp_path, script):
    assert failure_of(build, tmp_path, design(*PYTHON), script).kind == "wrong_result"


def test_a_port_that_does_not_open_is_the_boards_fault(build, tmp_path):
    script = "import os, serial; serial.Serial(os.environ['MONTBENCH_PORT'])"

    failure = failure_of(build, tmp_path, design(*PYTHON), script)

    assert (failure.kind, failure.details) == ("infrastructure", {})


def test_the_command_of_an_untrusted_design_is_not_run(build, tmp_path):
    failure = failure_of(build, tmp_path, design("touch", "ran", git=None))

    assert (failure.kind, (tmp_path / FOLDER / "ran").exists()) == ("source", False)
