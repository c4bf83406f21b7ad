"""The Compose file: Compose accepts it, and its commands and settings work as plain processes on loopback."""

import json
import re
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import httpx
import pytest

from montbench.client import Client
from montbench.service.settings import Settings
from support.data import ROOT
from support.servers import Api, Postgres, Process, Redis, environment, eventually, free_port, program

WORKERS = ("worker", "worker-vendor", "worker-board")


def compose_config(env_file):
    command = [program("docker-compose"), "-f", ROOT / "docker-compose.yml", "--env-file", env_file, "--profile", "*"]
    # A variable of the shell would win over the file's.
    env = {name: value for name, value in environment().items() if not name.startswith("MONTBENCH_")}
    return subprocess.run([*command, "config", "--format", "json"], env=env, capture_output=True, text=True)


@pytest.fixture
def services(tmp_path):
    subprocess.run(["sh", ROOT / "docker/new-env.sh"], cwd=tmp_path, check=True)
    config = compose_config(tmp_path / ".env")
    assert (config.returncode, config.stderr) == (0, "")
    return json.loads(config.stdout)["services"]


def test_there_is_no_default_secret(tmp_path):
    subprocess.run(["sh", ROOT / "docker/new-env.sh"], cwd=tmp_path, check=True)
    lines = (tmp_path / ".env").read_text().splitlines()

    assert len(lines) == 4
    for missing in lines:
        (tmp_path / "partial.env").write_text("\n".join(line for line in lines if line != missing))
        assert missing.partition("=")[0] in compose_config(tmp_path / "partial.env").stderr
    assert subprocess.run(["sh", ROOT / "docker/new-env.sh"], cwd=tmp_path, capture_output=True).returncode == 1


def test_services_are_checked_unprivileged_and_only_the_api_is_published(services):
    assert set(services) == {"api", "postgres", "redis", *WORKERS}
    assert re.findall(r"^USER (\w+)", (ROOT / "docker/Dockerfile").read_text(), re.MULTILINE) == ["montbench"]
    for name, service in services.items():
        assert service["healthcheck"]["test"][0] == "CMD"
        assert service.get("user", "montbench" if "build" in service else "root") != "root"
        assert [port["host_ip"] for port in service.get("ports", [])] == (["127.0.0.1"] if name == "api" else [])
        assert name == "api" or "MONTBENCH_DATABASE_URL" not in service["environment"]
    assert services["api"]["volumes"][0]["target"] == services["api"]["environment"]["MONTBENCH_HOME"]


def test_every_setting_in_the_env_file_reaches_the_api(tmp_path):
    subprocess.run(["sh", ROOT / "docker/new-env.sh"], cwd=tmp_path, check=True)
    fixed = ("home", "database_url", "broker_url", "require_tokens", "log_format")
    given = {f"MONTBENCH_{name.upper()}": f"my-{name}" for name in Settings.model_fields if name not in fixed}
    with (tmp_path / ".env").open("a") as file:
        file.writelines(f"{name}={value}\n" for name, value in given.items())

    api = json.loads(compose_config(tmp_path / ".env").stdout)["services"]["api"]

    assert given.items() <= api["environment"].items()


def test_memory_and_logs_are_bounded_and_a_vendors_tool_gets_what_it_needs(services):
    assert all(service["logging"]["options"]["max-size"] for service in services.values())
    assert all(int(services[name]["mem_limit"]) for name in ("api", *WORKERS))
    vendor = services["worker-vendor"]
    assert 0.8 * int(vendor["mem_limit"]) / int(vendor["command"][-1]) >= 4 * 2**30


@pytest.mark.verify
def test_its_commands_and_settings_run_a_job(services, tmp_path):
    with ExitStack() as stack:
        database = services["postgres"]["environment"]
        postgres = stack.enter_context(Postgres(database["POSTGRES_USER"], database["POSTGRES_PASSWORD"]))
        postgres.new_database(database["POSTGRES_DB"])
        ports = {"5432": postgres.port, "6379": free_port(), "8000": free_port()}

        def here(text):
            """Only host names, ports and the volume's path differ from the containers."""
            text = re.sub(r"\b(postgres|redis|api)(?=:\d)|0\.0\.0\.0", "127.0.0.1", text)
            return re.sub(r"\b(5432|6379|8000)\b", lambda port: str(ports[port[0]]), text).replace(
                "/data", str(tmp_path)
            )

        def command(words):
            ours = Path(sys.executable).with_name(words[0])
            return [ours if ours.exists() else program(words[0]), *map(here, words[1:])]

        def env(name):
            return environment() | {key: here(value) for key, value in services[name]["environment"].items() if value}

        stack.enter_context(Redis(tmp_path, command(services["redis"]["command"]), ports["6379"]))
        api = stack.enter_context(
            Api(tmp_path / "api.log", env("api"), command(services["api"]["command"]), ports["8000"])
        )
        (tmp_path / "boards.yaml").write_text("virtual: 1\n")
        for name in WORKERS:
            stack.enter_context(Process(command(services[name]["command"]), tmp_path / f"{name}.log", env=env(name)))
        client = stack.enter_context(Client(api.url, env("api")["MONTBENCH_ADMIN_TOKEN"]))
        eventually(lambda: len(client.workers()) == len(WORKERS), seconds=120)

        small = {"algorithm": "csa", "n_bits": 16, "seeds": 1, "proof_budget_s": 0}
        job = client.submit_job(small | {"labels": {"tools": "vendor"}})

        assert client.wait(job, timeout=300).status == "succeeded"
        assert {stage.worker for stage in client.stages(job.id)} == {"vendor"}
        assert httpx.get(f"{api.url}/api/v1/jobs", trust_env=False).status_code == 401
        assert httpx.get(f"{api.url}/healthz", trust_env=False).json() == {
            "status": "ok",
            "database": "postgresql",
            "broker": "ok",
        }
        for name in ("api", "postgres", "redis", "worker"):
            check = subprocess.run(
                command(services[name]["healthcheck"]["test"][1:]), env=env(name), capture_output=True
            )
            assert check.returncode == 0, check
        events = [json.loads(line) for line in api.output().splitlines()]
        steps = [event["event"] for event in events if event.get("job") == job.id]
        in_turn, side_by_side = ["claimed", "succeeded"] * 2, ["claimed"] * 2 + ["succeeded"] * 2
        # Only the netlist's check and the placement may overlap.
        assert steps in (in_turn + in_turn, in_turn + side_by_side)
