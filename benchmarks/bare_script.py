"""Records the tools that montbench starts for a sweep, and runs them again from a bare `xargs` script.

The script has each program with its very arguments and settings. Whatever montbench writes for a tool is there before
its clock starts: scripts, vectors, and the circuit that the netlist's check interprets. It reads no output either. Only
afterwards is every file that a tool wrote, its log aside, held to that of the recording.
"""

import os
import resource
import shlex
import subprocess
import time
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple
from unittest.mock import patch

from montbench.cli.sweep_runs import wait_for
from montbench.cli.wiring import embedded
from montbench.jobs.api.protocol import Lease
from montbench.jobs.basics.digests import content_digest
from montbench.jobs.stages.outcomes import Figures
from montbench.jobs.stages.synthesise import NETLIST
from montbench.workers.runtime.workspace import Tool, Workspace
from montbench.workers.toolkit import Toolkit

CORES = 2
# Each is one `xargs`. The second needs the netlists of the first.
PHASES = (("simulate", "synthesise"), ("prove", "resimulate", "place"))
EVERYTHING, UNVERIFIED = (*PHASES[0], *PHASES[1]), ("synthesise", "place")
# What shows that a stage did its work.
EVIDENCE = {
    "simulate": "trace.txt",
    "synthesise": NETLIST,
    "prove": "outcome.json",
    "resimulate": "trace.txt",
    "place": "report.json",
}


class Usage(NamedTuple):
    """Of one run, in seconds. `own_cpu` is that of montbench's process, and `tools_cpu` that of all that it starts."""

    wall: float
    tools_cpu: float
    own_cpu: float = 0

    @property
    def idle(self) -> float:
        return CORES * self.wall - self.tools_cpu - self.own_cpu


@dataclass
class Recording:
    """One task."""

    job: str
    name: str
    # As the job's stages list them, and as they were started.
    shown: list[str] = field(default_factory=list)
    commands: list[str] = field(default_factory=list)
    # The files that montbench wrote, and the digests of those that the tools did.
    given: dict[str, bytes] = field(default_factory=dict)
    made: dict[str, str] = field(default_factory=dict)

    @property
    def stage(self) -> str:
        return self.name.partition("-")[0]

    def note(self, command: str, before: dict[str, bytes], after: dict[str, bytes]) -> None:
        self.commands.append(command)
        for name, content in before.items():
            if self.made.get(name) != content_digest(content):
                assert self.given.setdefault(name, content) == content, f"{self.name} writes {name} twice."
        self.made |= {name: content_digest(content) for name, content in after.items() if before.get(name) != content}


def record(sweep: dict[str, Any], home: Path) -> list[Recording]:
    """Runs the sweep in this process. The tasks are in the order of its jobs, as somebody would write a script."""
    by_folder: dict[Path, Recording] = {}
    run_stage, run_tool = Toolkit.run, Workspace.run

    def stage(toolkit: Toolkit, workspace: Workspace, lease: Lease) -> Figures:
        name, _, job = lease.title.partition(": ")
        by_folder[workspace.folder] = Recording(job, name, workspace.commands)
        return run_stage(toolkit, workspace, lease)

    def tool(workspace: Workspace, tool: Tool, arguments: Sequence[str], output: str) -> int:
        before = _files(workspace.folder)
        status = run_tool(workspace, tool, arguments, output)
        if task := by_folder.get(workspace.folder):
            settings = [f"{name}={shlex.quote(value)}" for name, value in tool.environment.items()]
            words = shlex.join(word.replace(str(workspace.folder), ".") for word in (*tool.command, *arguments))
            task.note(" ".join([*settings, words, f"> {output} 2>&1"]), before, _files(workspace.folder))
        return status

    with (
        patch.dict(os.environ, MONTBENCH_HOME=str(home)),
        patch.object(Toolkit, "run", stage),
        patch.object(Workspace, "run", tool),
        embedded(CORES) as session,
    ):
        done = wait_for(session, session.client.submit_sweep(sweep, jobs=False))
    for job in done.jobs:
        assert {"rtl", "netlist", "proof"} <= {check.level for check in job.checks if check.passed}, job.checks
    jobs = [job.spec.title() for job in done.jobs]
    return sorted(by_folder.values(), key=lambda task: (jobs.index(task.job), EVERYTHING.index(task.stage), task.name))


def replay(recording: Sequence[Recording], stages: Collection[str], root: Path) -> Usage:
    """Times the script for these stages, and checks that it did what montbench did."""
    jobs = list(dict.fromkeys(task.job for task in recording))
    tasks = {Path(str(jobs.index(task.job)), task.name): task for task in recording if task.stage in stages}
    phases = [[_prepared(task, root, at) for at, task in tasks.items() if task.stage in phase] for phase in PHASES]
    xargs, settings = ["xargs", "-0r", f"-P{CORES}", "-n1", "sh", "-c"], os.environ | {"LC_ALL": "C"}
    started, cpu = time.perf_counter(), _cpu_of_children()
    for lines in phases:
        subprocess.run(xargs, input="\0".join(lines), text=True, cwd=root, env=settings, check=True)
    usage = Usage(time.perf_counter() - started, _cpu_of_children() - cpu)
    for folder, task in tasks.items():
        assert EVIDENCE[task.stage] in task.made, f"{task.name} of {task.job} left no {EVIDENCE[task.stage]}."
        files = _files(root / folder)
        other = [name for name, digest in task.made.items() if content_digest(files.get(name, b"")) != digest]
        assert not other, f"In {task.name} of {task.job}, the script wrote another {', '.join(other)}."
    return usage


def _prepared(task: Recording, root: Path, folder: Path) -> str:
    """Writes the task's inputs, and returns its line of the script. A placement takes the script's own netlist."""
    (root / folder).mkdir(parents=True)
    for name, content in task.given.items():
        if name != NETLIST:
            (root / folder / name).write_bytes(content)
    link = [f"ln ../synthesise/{NETLIST} ."] if task.stage == "place" else []
    return " && ".join([f"cd {folder}", *link, *task.commands])


def _files(folder: Path) -> dict[str, bytes]:
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file() and path.suffix != ".log"}


def _cpu_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
