"""Real PostgreSQL, Redis, S3 and montbench processes on free loopback ports. Each is ended by its own process id."""

import contextlib
import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from uuid import uuid4

import httpx
import psutil
import psycopg

from .data import ROOT

MONTBENCH = [sys.executable, "-m", "montbench.cli"]
CELERY = [sys.executable, "-m", "celery"]
QUICK_CELERY = [*CELERY, "-A", "support.quick_celery"]
QUICK_WORKER = [sys.executable, "-m", "support.quick"]


def free_port():
    """Below the range that the kernel gives to outgoing connections, so that it is still free after a restart."""
    while True:
        port = 20_000 + uuid4().int % 12_000
        with socket.socket() as probe, contextlib.suppress(OSError):
            probe.bind(("127.0.0.1", port))
            return port


def eventually(condition, seconds=60, pause=0.05):
    """The first true value of `condition`. The limit only ends a test that would hang."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"nothing came of {condition} in {seconds} s"
        time.sleep(pause)
    return value


def program(name):
    path = shutil.which(name, path=os.pathsep.join([str(ROOT / ".tools/bin"), *os.get_exec_path()]))
    assert path, f"{name} is missing; `make dev` gets it"
    return path


def environment(**settings):
    """This process's environment without any montbench setting of the developer's, and with these."""
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("MONTBENCH_")}
    given = {f"MONTBENCH_{name.upper()}": str(value) for name, value in ({"references": False} | settings).items()}
    paths = filter(None, [str(ROOT / "tests"), os.environ.get("PYTHONPATH")])
    return inherited | given | {"PYTHONPATH": os.pathsep.join(paths)}


def alive(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


class Process:
    """A program that can be killed and started again, with its output in one file."""

    def __init__(self, command, log, **options):
        self.command, self.log, self.options = list(map(str, command)), Path(log), options
        self.process = None

    def __enter__(self):
        try:
            return self.start()
        except BaseException:
            self.stop()
            raise

    def __exit__(self, *_):
        self.stop()

    def start(self):
        with self.log.open("ab") as log:
            self.process = subprocess.Popen(
                self.command, stdout=log, stderr=log, stdin=subprocess.DEVNULL, **self.options
            )
        eventually(lambda: self._running() and self.ready())
        return self

    def ready(self):
        return True

    def _running(self):
        assert self.process.poll() is None, f"{self.command} ended:\n{self.output()}"
        return True

    def output(self):
        return self.log.read_text(errors="replace")

    def descendants(self):
        return psutil.Process(self.process.pid).children(recursive=True)

    def kill(self):
        self.process.kill()
        self.process.wait()

    def stop(self):
        if self.process and self.process.poll() is None:
            self.process.send_signal(signal.SIGCONT)
            self.process.send_signal(signal.SIGINT)
            try:
                self.process.wait(30)
            except subprocess.TimeoutExpired:
                self.kill()


class Api(Process):
    def __init__(self, log, env, command=(*MONTBENCH, "serve", "--workers", "0"), port=None):
        self.port = port or free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        super().__init__([*command, *([] if port else ["--port", self.port])], log, env=env)

    def ready(self):
        with contextlib.suppress(httpx.TransportError):
            return httpx.get(f"{self.url}/healthz", trust_env=False, verify=False).is_success


class Redis(Process):
    def __init__(self, folder, command=None, port=None):
        self.port = port or free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"
        options = command[1:] if command else ["--port", self.port, "--save", ""]
        super().__init__([program("redis-server"), *options, "--bind", "127.0.0.1"], folder / "redis.log", cwd=folder)

    def ready(self):
        with contextlib.suppress(OSError), socket.create_connection(("127.0.0.1", self.port)):
            return True


class Seaweed(Process):
    """SeaweedFS, which speaks S3. It keeps to loopback, and reports to nobody."""

    def __init__(self, folder):
        ports = {name: free_port() for name in ("master", "volume", "filer", "s3")}
        self.endpoint = f"http://127.0.0.1:{ports['s3']}"
        keys = {"accessKey": "montbench", "secretKey": "for-tests"}
        identity = {"name": "tests", "credentials": [keys], "actions": ["Admin", "Read", "Write", "List"]}
        (folder / "s3.json").write_text(json.dumps({"identities": [identity]}))
        self.variables = {
            "AWS_ENDPOINT_URL": self.endpoint,
            "AWS_ACCESS_KEY_ID": keys["accessKey"],
            "AWS_SECRET_ACCESS_KEY": keys["secretKey"],
        }
        options = ["-ip=127.0.0.1", "-ip.bind=127.0.0.1", f"-dir={folder}", "-s3", "-s3.config=s3.json"]
        options += ["-master.telemetry=false", "-volume.max=200", "-master.volumeSizeLimitMB=64", "-s3.port.iceberg=0"]
        for name, port in ports.items():
            options += [f"-{name}.port={port}", f"-{name}.port.grpc={free_port()}"]
        self._filer = f"http://127.0.0.1:{ports['filer']}"
        super().__init__([program("weed"), "server", *options], folder / "weed.log", cwd=folder)

    def ready(self):
        with contextlib.suppress(httpx.TransportError):
            return httpx.get(f"{self.endpoint}/healthz", trust_env=False).is_success

    def stop(self):
        # It takes ten seconds to end in order, and holds nothing worth keeping.
        if self.process:
            self.kill()

    def new_bucket(self):
        name = f"test-{uuid4().hex}"
        httpx.post(f"{self._filer}/buckets/{name}/", trust_env=False).raise_for_status()
        return f"s3://{name}/artifacts"


class Postgres(Process):
    def __init__(self, user="montbench", password="for-tests", durable=False, parent=None):
        self.port = free_port()
        self.server_url = f"postgresql://{user}:{password}@127.0.0.1:{self.port}"
        self.folder = Path(tempfile.mkdtemp(prefix="montbench-postgres-", dir=parent))
        (self.folder / "password").write_text(password)
        # PostgreSQL refuses to run as root.
        options = {"cwd": self.folder} | ({"user": "nobody"} if os.geteuid() == 0 else {})
        if "user" in options:
            for path in (self.folder, self.folder / "password"):
                shutil.chown(path, "nobody")
        initdb = [
            "-D",
            "data",
            "-U",
            user,
            "--pwfile=password",
            "-A",
            "scram-sha-256",
            "-E",
            "UTF8",
            "--no-locale",
            "-N",
        ]
        subprocess.run([Path(program("initdb")).resolve(), *initdb], check=True, stdout=subprocess.DEVNULL, **options)
        settings = ["-h", "127.0.0.1", "-p", self.port, "-k", "", "-c", f"fsync={'on' if durable else 'off'}"]
        super().__init__([Path(program("postgres")).resolve(), "-D", "data", *settings], self.folder / "log", **options)

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self.folder)

    def ready(self):
        with contextlib.suppress(psycopg.OperationalError), psycopg.connect(f"{self.server_url}/postgres"):
            return True

    def kill(self):
        """The server and all its backends, as when its machine loses power."""
        self.process.send_signal(signal.SIGSTOP)
        backends = self.descendants()
        for backend in backends:
            with contextlib.suppress(psutil.NoSuchProcess):
                backend.kill()
        super().kill()
        eventually(lambda: not any(map(alive, backends)))

    def new_database(self, name=None, like="template1"):
        """`like` is the name or the URL of a database to copy."""
        name = name or f"test_{uuid4().hex}"
        with psycopg.connect(f"{self.server_url}/postgres", autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name} TEMPLATE {like.rpartition('/')[2]}")
        return f"{self.server_url}/{name}"
