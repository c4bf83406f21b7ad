"""Follows each tutorial in one shell with the real tools, and expects the output that it shows."""

import os
import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from support.data import ROOT
from support.manual import PAGES, blocks
from support.servers import environment, eventually, free_port

END = "-- the command has ended with"
# The tutorials say to repeat these until they show what is expected.
REPEATED = ("montbench workers", "montbench schedule runs")
GIT_USER = {f"GIT_{role}_{field}": "test" for role in ("AUTHOR", "COMMITTER") for field in ("NAME", "EMAIL")}


def steps(page):
    """Each command, with the output that is shown for it."""
    text = "".join(blocks(page, "console")).replace("8001", str(free_port()))
    return [step.partition("\n")[::2] for step in re.split(r"^\$ ", text, flags=re.MULTILINE)[1:]]


def shows(printed, shown):
    """Whether it has the shown text, but for white space. `…` stands for anything."""
    printed, *pieces = ("".join(text.split()) for text in (printed, *shown.split("…")))
    return re.fullmatch(".*".join(map(re.escape, pieces)), printed) is not None


@pytest.fixture
def shell(tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "clone/examples")
    env = environment(home=tmp_path / "home", references=True) | GIT_USER
    env = {name: value for name, value in env.items() if not name.startswith(("CI", "GITHUB_", "GITLAB_"))}
    env["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), env["PATH"]])
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(
        ["bash"], cwd=tmp_path / "clone", env=env, text=True, start_new_session=True, **pipes
    ) as bash:

        def run(command):
            # The status is handed on, for a tutorial that prints it.
            bash.stdin.write(f'{command}\nstatus=$?; echo; echo "{END} $status"; (exit $status)\n')
            bash.stdin.flush()
            lines = []
            while not (line := bash.stdout.readline()).startswith(END):
                assert line, "".join(lines)
                lines.append(line)
            return "".join(lines)

        yield run
        os.killpg(bash.pid, signal.SIGTERM)


@pytest.mark.verify
@pytest.mark.parametrize("page", [page for page in PAGES if page.startswith("tutorial-")])
def test_a_tutorial_prints_what_it_shows(page, shell):
    for command, shown in steps(page):
        if command.startswith(REPEATED):
            eventually(lambda command=command, shown=shown: shows(shell(command), shown), seconds=600, pause=2)
        else:
            printed = shell(command)
            assert shows(printed, shown), f"$ {command}\n{printed}"


def test_shown_output_must_be_whole_but_for_what_is_left_out():
    assert shows("a  1\nb 2\nc 3\n", "a 1\n…\nc 3\n")
    assert not shows("a 1\nb 2\nc 4\n", "a 1\n…\nc 3\n")
    assert not shows("an error\n", "")
