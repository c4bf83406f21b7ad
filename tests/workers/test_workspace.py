"""Tools under the guard: none outlives its worker, its time or its memory."""

import shlex
import subprocess
import sys
import threading

import psutil
import pytest

from montbench.workers.runtime.workspace import StageError, StoppedError, Tool, Workspace, error_lines
from support.servers import alive, eventually

SH = Tool("sh", ("sh",))
# A grandchild in a session of its own, whose parent is gone: the kind that a process group does not reach.
ESCAPE = "(setsid sleep 600 & echo $! > pid.new; mv pid.new pid)"
GREEDY = [sys.executable, "-c", "import time; a = b'x' * 2**27; time.sleep(60)"]


def escaped(folder):
    eventually((folder / "pid").exists)
    return psutil.Process(int((folder / "pid").read_text()))


def test_output_is_logged_and_the_status_returned(tmp_path):
    seen = []
    workspace = Workspace(tmp_path, log=seen.append)

    assert workspace.run(SH, ["-c", "echo 'a b' >&2; exit 3"], "log") == 3
    assert "".join(seen[1:]) == workspace.read("log") == "a b\n"


def test_a_tools_warnings_stay_out_of_the_data_that_it_prints(tmp_path):
    seen = []
    workspace = Workspace(tmp_path, log=seen.append)

    workspace.run(SH, ["-c", "echo module; echo warning >&2; echo endmodule"], "log", data="chip.v")

    assert workspace.read("chip.v") == "module\nendmodule\n"
    assert "".join(seen[1:]) == workspace.read("log") == "warning\n"


def test_a_tool_does_not_see_the_workers_secrets(tmp_path, monkeypatch):
    monkeypatch.setenv("MONTBENCH_TOKEN", "secret")
    workspace = Workspace(tmp_path)

    workspace.run(SH, ["-c", "env"], "log")

    assert "PATH=" in workspace.read("log")
    assert "secret" not in workspace.read("log").replace(str(tmp_path), "")


def test_a_tool_has_no_input_and_dies_of_a_closed_pipe(tmp_path):
    workspace = Workspace(tmp_path)

    assert workspace.run(SH, ["-c", "cat; yes | head -1"], "log") == 0
    assert workspace.read("log") == "y\n"


def test_the_tree_dies_when_the_worker_is_killed(tmp_path):
    code = (
        "import pathlib, sys; from montbench.workers.runtime.workspace import *;"
        "Workspace(pathlib.Path()).run(Tool('sh', ('sh',)), ['-c', sys.argv[1]], 'log')"
    )
    with subprocess.Popen([sys.executable, "-c", code, f"{ESCAPE}; sleep 600"], cwd=tmp_path) as worker:
        try:
            orphan = escaped(tmp_path)
            assert alive(orphan)
        finally:
            worker.kill()

    eventually(lambda: not alive(orphan))


def test_a_stop_kills_the_tree(tmp_path):
    workspace, found = Workspace(tmp_path), []
    threading.Thread(target=lambda: (found.append(escaped(tmp_path)), workspace.stop.set())).start()

    with pytest.raises(StoppedError):
        workspace.run(SH, ["-c", f"{ESCAPE}; sleep 600"], "log")

    assert not alive(found[0])


def test_a_tool_that_ends_leaves_nothing_behind(tmp_path):
    assert Workspace(tmp_path).run(SH, ["-c", ESCAPE], "log") == 0
    assert not psutil.pid_exists(int((tmp_path / "pid").read_text()))


@pytest.mark.parametrize(
    ("limits", "command", "kind", "message"),
    [
        ({"time_limit_s": 0.3}, ["sleep", "600"], "timeout", "within 0.3 s"),
        ({"memory_mb": 50}, GREEDY, "infrastructure", "50 MB"),
        ({"memory_mb": 50}, ["sh", "-c", f"{shlex.join(GREEDY)}; true"], "infrastructure", "50 MB"),
        ({}, ["sh", "-c", "kill -9 $$"], "infrastructure", "by a signal"),
        ({}, ["no-such-program"], "infrastructure", "could not be started"),
    ],
)
def test_failures_are_sorted_into_kinds(tmp_path, limits, command, kind, message):
    with pytest.raises(StageError, match=message) as caught:
        Workspace(tmp_path, **limits).run(Tool("tool", tuple(command)), [], "log")

    assert caught.value.failure.kind == kind


@pytest.mark.parametrize(
    ("ending", "is_the_stack"),
    [
        ("Caused by:\n    wasm trap: call stack exhausted\n", True),
        ("Caused by:\n    0: memory fault at wasm address 0xffffffe4 in linear memory of size 0x14ec0000\n", True),
        ("Caused by:\n    0: memory fault at wasm address 0x2fffffe4 in linear memory of size 0x14ec0000\n", False),
    ],
)
def test_a_webassembly_tool_that_runs_out_of_stack_says_so(ending, is_the_stack):
    assert ("ran out of stack" in error_lines(f"Info: routing\n{ending}")) == is_the_stack
