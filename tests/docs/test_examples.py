"""Runs the manual's commands, page by page, in a shell. The workers' figures are made up, so that it takes seconds."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from montbench.client.connection import Connection
from montbench.jobs.api.protocol import Identity
from montbench.jobs.catalogue.boards import AttachedBoard
from montbench.jobs.vendors.archives import pack
from montbench.workers.runtime.tools import digest_of
from support import vendor_reports
from support.command import montbench
from support.made_up import DESIGN, MadeUpToolkit, source
from support.manual import PAGES, blocks, shell_lines
from support.quick import QuickToolkit
from support.repositories import Repo
from support.servers import environment
from support.showcase import with_a_regression
from support.site import JOB, Hand, Site

OWN_ADDRESS = re.compile(r"(http://127.0.0.1|localhost):8000")
# These pages are about a machine without a service.
LOCAL = ("deployment.md", "vendor-tools.md")
SLOW = (*LOCAL, "regressions.md")
WITH_REFERENCES = ("references.md", "dashboards.md", "exports.md")
RTL = source().replace("top;", "top (input clk, output reg q); always @(posedge clk) q <= !q;")
XPR = """<Project><FileSets><FileSet Name="sources_1"><File Path="$PPRDIR/../top.v"/></FileSet></FileSets></Project>"""


def is_run(line):
    """Not what needs another host or serves for ever. `test_references.py` still checks its options."""
    ours = line.startswith(("montbench ", "echo ", "sh runs/")) or (
        line.startswith("curl ") and OWN_ADDRESS.search(line)
    )
    return ours and not re.search(r"://|\bserve\b| channel ", OWN_ADDRESS.sub("", line))


RUN = {page: lines for page in PAGES if (lines := list(filter(is_run, shell_lines(page))))}


class Toolkit(MadeUpToolkit):
    def __init__(self):
        super().__init__("2.0")
        self.boards = [AttachedBoard(id="virtual-1", board=None)]
        self.identities.append(Identity(toolchain="yosys", digest=digest_of(["y"]), tools={}, families=["ecp5"]))

    def run(self, workspace, lease):
        return (QuickToolkit if lease.order.stage in ("build", "check") else MadeUpToolkit).run(self, workspace, lease)


@pytest.fixture
def reader(tmp_path, request):
    """A service, and a checkout with the files that the pages take for granted."""
    references = any(page in request.node.name for page in WITH_REFERENCES)
    with Site(home=tmp_path / "service", repositories=(tmp_path / "core").as_uri(), references=references) as site:
        yield site, Repo(tmp_path / "core")


def prepare(page, site, repo):
    """Returns what stands for each placeholder."""
    known = {"localhost:8000": site.url, "http://127.0.0.1:8000": site.url, " [--bad HEAD]": ""}
    if page == "regressions.md":
        known["ID"] = with_a_regression(site, repo.folder, "my-core").id
        repo.git("tag", "v1.2", "HEAD~1")
    if page == "workers.md":
        site.client.submit_job(JOB)
        Hand(Connection(site.url, site.client.create_token("lab-1", "worker").secret), "1.0", {}).do()
    site.worker(toolkit=Toolkit(), slots=2)
    known.setdefault("ID", site.run_sweep(k=[8, 16]).id)
    if page in (*LOCAL, "storage.md"):
        montbench("token", "create", "ada", "--role", "read", home=repo.folder.with_name("home"))
    reports = vendor_reports.vivado(run := vendor_reports.Run("xc7a35tcpg236-1"))
    reports["core_utilization.rpt"] = vendor_reports.vivado_utilization(run, cells="u_mult").encode()
    reports = vendor_reports.inside("core.runs/impl_2", reports)
    (repo.folder / "build.zip").write_bytes(pack(reports))
    files = {f"build/{name}": content.decode() for name, content in reports.items()}
    files |= {"ours.csv": "source,n_bits,slices\nours,256,900\n"}
    files |= {"my-core/top.v": RTL} if page == "own-design.md" else {}
    files |= {"vivado/core.xpr": XPR} if page == "projects.md" else {}
    files["sweep.yaml"] = json.dumps(JOB | ({"device": "xc7a35t", "target_mhz": 100} if page in LOCAL else {}))
    if page != "README.md":
        files["montbench.yaml"] = json.dumps({"design": DESIGN | ({"git": repo.url} if page != "ci.md" else {})})
    if page == "regressions.md":
        repo.write(files)
    else:
        repo.commit(files | {"top.v": RTL})
        repo.commit({"top.v": RTL + "// A comment\n"})
    return known


@pytest.mark.parametrize(
    "page", [pytest.param(page, marks=pytest.mark.verify) if page in SLOW else page for page in RUN]
)
def test_the_commands_of_a_page_succeed(page, reader, lab, tmp_path):
    site, repo = reader
    known = prepare(page, site, repo)
    path = [Path(sys.executable).parent, lab.install("vivado").bin, os.environ["PATH"]]

    for index, line in enumerate(RUN[page]):
        for placeholder, value in known.items():
            line = re.sub(rf"{re.escape(placeholder)}(?!\w)", value, line)
        home = {"home": tmp_path / (f"new-{index}" if " restore " in line else "home")}
        env = environment(
            **home | ({} if page in LOCAL else {"server": site.url}), vivado=os.environ["MONTBENCH_VIVADO"]
        )
        env["PATH"] = os.pathsep.join(map(str, path))
        shell = ["bash", "-o", "pipefail", "-c", line.replace("curl ", "curl --noproxy '*' --fail-with-body ")]
        run = subprocess.run(shell, cwd=repo.folder, env=env, capture_output=True, text=True, timeout=600)
        assert run.returncode == 0, f"{line}\n{run.stdout}{run.stderr}"


def test_the_python_example(reader, capsys):
    site, _ = reader
    site.worker()
    (example,) = blocks("api.md", "python")
    names = {}

    exec(example.replace("http://127.0.0.1:8000", site.url), names)

    assert float(capsys.readouterr().out) == names["frame"]["atp"].min()


def test_a_console_example_prints_what_it_shows(tmp_path):
    ((*commands, shown),) = (block.splitlines() for block in blocks("commands.md", "console"))
    env = environment(home=tmp_path) | {"PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])}

    printed = subprocess.check_output("\n".join(line[2:] for line in commands), shell=True, cwd=tmp_path, env=env)

    assert json.loads(printed) == json.loads(shown)
