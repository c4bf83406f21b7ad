"""The image, built and run by buildah. That needs root, but no Docker engine and no registry."""

import os
import shutil
import signal
import subprocess
from contextlib import ExitStack

import httpx
import pytest
import yaml

from montbench.client import Client
from support.data import ROOT
from support.servers import Api, Process, Redis, eventually, free_port

pytestmark = [
    pytest.mark.verify,
    pytest.mark.skipif(os.geteuid() != 0, reason="building the image without an engine needs root"),
]

ISOLATION = ["--isolation", "chroot"]
LIMITS = ["--ulimit", "nofile=4096:4096", "--ulimit", "nproc=4096:4096"]
TOKEN = "a-token-for-this-test-alone"


@pytest.fixture
def buildah(tmp_path):
    """The command, with a store of its own. The base is a plain Debian, since a registry may be out of reach."""
    command = ["buildah", "--root", tmp_path / "store", "--runroot", tmp_path / "run"]

    def run(*arguments):
        done = subprocess.run([*command, *arguments], capture_output=True, text=True)
        assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
        return done.stdout.strip()

    packages = "--include=python3-venv,python-is-python3,ca-certificates"
    subprocess.run(["mmdebstrap", "--quiet", "--variant=apt", packages, "bookworm", tmp_path / "base.tar"], check=True)
    run("add", empty := run("from", "scratch"), tmp_path / "base.tar", "/")
    run("commit", "--rm", empty, "base")
    authority = ["--secret", f"id=ca,src={os.environ['PIP_CERT']}"] if os.environ.get("PIP_CERT") else []
    build = ["build", *ISOLATION, *LIMITS, "--pull-never", "--build-arg", "BASE=localhost/base", *authority]
    run(*build, "-f", ROOT / "docker/Dockerfile", "-t", "montbench", ROOT)
    run.command = command
    yield run
    run("rm", "--all")
    run("rmi", "--all", "--force")
    shutil.rmtree(tmp_path / "store", ignore_errors=True)


def test_as_its_own_user_it_serves_the_pages_and_runs_verilog_vhdl_and_a_virtual_board(buildah, tmp_path):
    services = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]

    def container(command, **settings):
        variables = [f"--env=MONTBENCH_{name.upper()}={value}" for name, value in settings.items()]
        return [
            *buildah.command,
            "run",
            *ISOLATION,
            *variables,
            buildah("from", *LIMITS, "--pull-never", "montbench"),
            "--",
            *command,
        ]

    assert subprocess.run(container(["id", "-un"]), capture_output=True, text=True).stdout == "montbench\n"
    with ExitStack() as stack:
        broker, port = stack.enter_context(Redis(tmp_path)).url, free_port()
        serve = [{"0.0.0.0": "127.0.0.1", "8000": port}.get(word, word) for word in services["api"]["command"]]
        settings = {"broker_url": broker, "admin_token": TOKEN, "require_tokens": "true", "anonymous_read": "true"}
        api = stack.enter_context(Api(tmp_path / "api.log", None, container(serve, **settings), port))
        working = container(services["worker"]["command"], broker_url=broker, server=api.url, token=TOKEN)
        worker = stack.enter_context(Process(working, tmp_path / "worker.log"))
        for process in (api, worker):
            stack.callback(
                lambda process=process: [inner.send_signal(signal.SIGKILL) for inner in process.descendants()]
            )
        client = stack.enter_context(Client(api.url, TOKEN))
        eventually(lambda: worker._running() and client.workers(), seconds=600, pause=1)

        jobs = [
            client.submit_job(
                {"algorithm": "csa", "n_bits": 16, "seeds": 1, "device": "ice40-hx8k", "board": "virtual"}
            )
        ]
        for name in ("kyber", "fixed"):
            folder = ROOT / "tests/data/multipliers" / name
            sweep = yaml.safe_load((folder / "montbench.yaml").read_text()) | {"seeds": 1}
            jobs += client.submit_sweep(client.upload_designs(sweep, folder)).jobs[:1]
        board, verilog, vhdl = (client.wait(job, timeout=1800) for job in jobs)

        for job in (board, verilog, vhdl):
            assert job.status == "succeeded" and job.verified and job.metrics.atp, job.failure
        assert "ghdl" in vhdl.tools
        assert [(check.passed, check.ran) for check in board.checks if check.level == "board"] == [(True, "bitstream")]
        pages = ("/", "/compare", "/fleet", f"/jobs/{vhdl.id}", "/static/vega.js", "/docs")
        for page in (*pages, f"/api/v1/report?format=png&id={board.id}"):
            httpx.get(api.url + page, trust_env=False, timeout=120).raise_for_status()
