"""Native tools that handle an uploaded design reach only their task's folder, and cannot fill the disk."""

import os
import socket
import sys

import pytest

from montbench.workers.runtime import confinement
from montbench.workers.runtime.workspace import StageError, Tool, Workspace
from montbench.workers.toolchains.vendor.installation import Installation
from support.data import ROOT
from support.designs import refusal
from support.site import JOB

SH = Tool("sh", ("sh",))
needs_landlock = pytest.mark.skipif(confinement.landlock_version() < 6, reason="this kernel's Landlock is too old")


@pytest.fixture
def task(tmp_path):
    (tmp_path / "task").mkdir()
    (tmp_path / "secret").write_text("a token")
    return Workspace(tmp_path / "task", untrusted=True)


@needs_landlock
@pytest.mark.parametrize("attack", ["cat ../secret", "echo x > ../planted", "rm ../secret", "kill -0 $PPID", "ls ~/.."])
def test_only_a_confined_tool_is_kept_from_the_rest_of_the_machine(task, attack):
    assert task.run(SH, ["-c", attack], "log") != 0
    assert task.run(SH, ["-c", "mkdir d && echo ok > d/a && mv d/a b && cat b"], "log") == 0

    task.untrusted = False
    assert task.run(SH, ["-c", attack], "log") == 0


@needs_landlock
def test_only_a_vendors_tool_reaches_the_network_and_none_reads_our_environment(task, tmp_path):
    (release := tmp_path / "opt/vendor/2024/bin").mkdir(parents=True)
    (release / "tool").write_text(f'#!/bin/sh\nexec {sys.executable} -S -c "$1"\n')
    (release / "tool").chmod(0o755)
    (release.parents[1] / "data").write_text("its own")
    vendors, other = Installation(release).tool("tool", {}), Tool("tool", (str(release / "tool"),))
    with socket.create_server(("127.0.0.1", 0)) as licences:
        connect = f"import socket; socket.create_connection({licences.getsockname()})"

        assert (task.run(vendors, [connect], "log"), task.run(other, [connect], "log")) == (0, 1)
    assert task.run(vendors, [f"open({str(release.parents[1] / 'data')!r}); open('/proc/cpuinfo')"], "log") == 0
    for path in ("'../secret'", "f'/proc/{__import__(\"os\").getppid()}/environ'"):
        assert task.run(vendors, [f"open({path}).read()"], "log") == 1 and "PermissionError" in task.read("log")


@needs_landlock
@pytest.mark.parametrize("setting", [confinement.MAY_READ, confinement.SWITCH])
def test_an_operator_can_widen_it_or_turn_it_off(task, monkeypatch, setting):
    monkeypatch.setenv(setting, "false" if setting == confinement.SWITCH else str(task.folder.parent))

    assert task.run(SH, ["-c", "cat ../secret"], "log") == 0


def test_the_worker_follows_no_link_that_a_tool_leaves(task):
    task.run(SH, ["-c", "ln -s ../secret report"], "log")

    for use in (task.read, lambda name: task.write({name: ""}), lambda name: task.run(SH, ["-c", ":"], name)):
        with pytest.raises(StageError, match="leads out of"):
            use("report")
    assert (task.folder.parent / "secret").read_text() == "a token"


@pytest.mark.parametrize(
    "filler", ["cat /dev/zero > one", "for n in $(seq 99); do head -c 500000 /dev/zero > $n; sleep 0.1; done"]
)
def test_a_task_that_outgrows_its_disk_fails_at_once(sqlite_site, filler):
    sqlite_site.worker(lambda workspace, _: workspace.run(SH, ["-c", filler], "log"), disk_mb=2)

    job = sqlite_site.run()

    assert "more than the 2 MB of disk" in job.failure.message
    assert sqlite_site.client.stages(job.id)[0].attempts == 1


def test_only_the_tasks_of_an_uploaded_design_are_untrusted(sqlite_site):
    sqlite_site.client.submit_job(JOB)
    of_core = sqlite_site.hand().do()
    sweep = {"design": {"top": "fifo", "sources": ["fifo.sv"]}, "seeds": 1}
    sqlite_site.client.submit_job(sqlite_site.client.upload_designs(sweep, ROOT / "tests/data/designs/fifo"))
    of_upload = sqlite_site.hand().do()

    assert ({lease.untrusted for lease in of_core}, {lease.untrusted for lease in of_upload}) == ({False}, {True})


@pytest.mark.parametrize(("bits", "message"), [(2_000_000, "more than 1048576 bits"), (200_000, "400000 port bits")])
def test_a_vast_port_is_refused_before_its_netlist_is_worked_on(tmp_path, bits, message):
    wide = f"module top (input [{bits - 1}:0] a, output [{bits - 1}:0] q); assign q = a; endmodule"

    assert message in refusal(tmp_path, {"top.v": wide})


def test_the_worker_opens_no_pipe_that_a_tool_leaves(tmp_path):
    os.mkfifo(tmp_path / "report")

    with pytest.raises(StageError, match="is not a plain file"):
        Workspace(tmp_path, untrusted=True).read("report")
