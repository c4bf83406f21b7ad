"""A service in this process, with a client, and with workers that run by themselves or step by step."""

import math
import tempfile
from contextlib import ExitStack
from pathlib import Path
from uuid import uuid4

import httpx

from montbench.client import Client
from montbench.client.connection import Connection
from montbench.client.worker import WorkerClient
from montbench.dashboards import ROUTERS
from montbench.jobs.api.protocol import PROTOCOL, Claim, Outcome, WorkerInfo
from montbench.jobs.stages.outcomes import METHOD
from montbench.service.server import running_service
from montbench.service.settings import Settings
from montbench.service.storage.blobs import keys_of
from montbench.workers.runtime.options import WorkerOptions
from montbench.workers.runtime.worker import Worker

from . import quick

# Most tests of the queue count its tasks, and have no need of one more.
JOB = {"algorithm": "iddmm", "seeds": 1, "proof_budget_s": 0}


class Site(ExitStack):
    def __init__(self, **settings):
        super().__init__()
        self.service, self.url = self.enter_context(running_service(Settings(**settings), "127.0.0.1", 0, ROUTERS))
        self.client = self.enter_context(Client(self.url, self.service.own_token))
        # Sends no token.
        self.http = self.enter_context(httpx.Client(base_url=self.url, trust_env=False, verify=False, timeout=60))

    def connection(self):
        connection = Connection(self.url, self.service.own_token)
        self.callback(connection.close)
        return connection

    def client_for(self, name, role="submit"):
        return self.enter_context(Client(self.url, self.client.create_token(name, role).secret))

    def worker(self, behave=None, toolkit=None, **options):
        options = WorkerOptions(**{"slots": 1, "memory_mb": 8000} | options)
        worker = self.enter_context(Worker(self.connection(), options, toolkit or quick.QuickToolkit(behave)))
        worker.start()
        return worker

    def hand(self, version="0.0.quick", **info):
        return Hand(self.connection(), version, info)

    def run(self, **fields):
        return self.client.wait(self.client.submit_job(JOB | fields), timeout=300)

    def run_sweep(self, **fields):
        return self.client.wait(self.client.submit_sweep(JOB | fields), timeout=300)


class Hand:
    """A worker whose every message the test sends itself."""

    def __init__(self, connection, version, info):
        self.id, self.api = uuid4().hex, WorkerClient(connection)
        defaults = {"name": "hand", "protocol": PROTOCOL, "method": METHOD, "slots": 1, "memory_mb": 1000}
        self.info = WorkerInfo(**defaults | {"identities": quick.identities(version)} | info)
        self.announce()

    def announce(self):
        self.api.announce(self.id, self.info)

    def claim(self, key=None):
        self.announce()
        return self.api.claim(self.id, Claim(key=key or uuid4().hex)).lease

    def finish(self, lease, **outcome):
        if not outcome:
            outcome = {"figures": quick.figures(lease)}
            if product := quick.PRODUCTS.get(lease.order.stage):
                outcome |= {"artifacts": {product: self.upload(quick.made_from(lease))}, "products": [product]}
        self.api.finish(lease.task, Outcome(attempt=lease.attempt, **outcome))

    def upload(self, text):
        with tempfile.TemporaryDirectory() as folder:
            (path := Path(folder) / "file").write_text(text)
            return self.api.upload(path)

    def do(self, count=math.inf):
        """Claims and finishes every task that it can get, or up to this many, and returns their leases."""
        leases = []
        while len(leases) < count and (lease := self.claim()):
            self.finish(lease)
            leases.append(lease)
        return leases


def spoil(site, digest):
    """Flips one bit of a stored artifact."""
    store, key = site.service.blobs.store, keys_of(digest)[0]
    with store.open(key) as file:
        content = bytearray(file.read())
    content[-8] ^= 1
    with store.creating(key) as file:
        file.write(content)


def digest_of_artifact(site, job, name="synthesise/netlist.json"):
    return next(artifact.sha256 for artifact in site.client.artifacts(job.id) if artifact.name == name)
