"""Runs jobs through Celery, two API replicas and S3 while faults are injected, then checks the record.

    PYTHONPATH=tests .venv/bin/python benchmarks/fault_trial.py --trials 3

Workers, a replica, Redis and PostgreSQL are killed, a worker is frozen, stored netlists are spoilt, and one worker has
a full disk throughout. Everything runs on loopback in processes of its own. It exits with 1 if a job was lost,
recorded twice, stuck or failed, or if a tool was left running.
"""

import argparse
import contextlib
import os
import random
import signal
import sys
import tempfile
import threading
import time
from collections import Counter
from pathlib import Path

import psutil
import psycopg

from montbench.client import Client, UnavailableError
from montbench.jobs.api.answers import Job
from montbench.jobs.stages.state import FAILED, SUCCEEDED, UNFINISHED
from montbench.service.storage.blobs import keys_of
from montbench.service.storage.stores import Bucket
from support.disks import on_a_full_disk
from support.servers import (
    CELERY,
    QUICK_CELERY,
    QUICK_WORKER,
    Api,
    Postgres,
    Process,
    Redis,
    Seaweed,
    alive,
    environment,
)

LEASE_S = 3
FAULTS = ("worker", "freeze", "api", "redis", "postgres", "files")
BATCH = 10


class Trial:
    def __init__(self, stack: contextlib.ExitStack, seed: int) -> None:
        self.folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="montbench-trial-")))
        self.random = random.Random(seed)
        self.postgres = stack.enter_context(Postgres(durable=True))
        self.redis = stack.enter_context(Redis(self.folder))
        self.database_url = self.postgres.new_database()
        (self.folder / "s3").mkdir()
        seaweed = stack.enter_context(Seaweed(self.folder / "s3"))
        os.environ.update(seaweed.variables)
        self.bucket = Bucket(seaweed.new_bucket())
        # A real run lasts through many of these faults, which come far faster than on any site.
        shared = {"lease_s": LEASE_S, "max_faults": 20, "broker_url": self.redis.url}
        data = {"database_url": self.database_url, "artifact_url": self.bucket.place}
        self.apis = [
            stack.enter_context(
                Api(self.folder / f"{name}.log", environment(**shared, **data, home=self.folder / name))
            )
            for name in ("one", "two")
        ]
        self.workers = [
            stack.enter_context(Process(command, self.folder / f"worker-{index}.log", env=env))
            for index, (command, env) in enumerate(self.worker_commands())
        ]
        self.client = stack.enter_context(Client(self.apis[0].url))
        self.faults = Counter[str]()
        self.accepted: list[str] = []
        self.first_seen: dict[str, Job] = {}
        self.ended = threading.Event()

    def worker_commands(self) -> list[tuple[list[str | Path], dict[str, str]]]:
        """The first has the full disk, and the last the real tools."""

        def env(api: Api, scratch: Path = self.folder) -> dict[str, str]:
            own = {"TMPDIR": str(scratch), "QUICK_PLACE_S": "0.4"}
            return environment(server=api.url, broker_url=self.redis.url) | own

        (one, two), full = self.apis, self.folder / "full"
        quick = [*QUICK_CELERY, "worker", "--name", "quick", "--label", "kind=quick", "-c", "2", "--without-mingle"]
        real = [*CELERY, "-A", "montbench.workers", "worker", "--label", "kind=real", "-c", "1", "--without-mingle"]
        return [
            (on_a_full_disk(full, [*quick, "--name", "full"]), env(two, full)),
            ([*quick, "-n", "forks"], env(one)),
            ([*quick, "-n", "threads", "--pool", "threads"], env(two)),
            ([*QUICK_WORKER, two.url, "--slots", "2", "--place-s", "0.4"], env(two)),
            ([*real, "-n", "real"], env(one)),
        ]

    def spoil_files(self) -> None:
        """Damages or removes netlists that unfinished jobs are about to need, for a few seconds."""
        query = (
            "SELECT products->>'netlist.json' FROM tasks JOIN jobs ON serial = job_serial AND tasks.round = jobs.round"
            " WHERE stage = 'synthesise' AND products IS NOT NULL AND jobs.finished_at IS NULL"
        )
        deadline, spoilt = time.monotonic() + 20, set[str]()
        with psycopg.connect(self.database_url, autocommit=True) as database:
            while len(spoilt) < 10 and time.monotonic() < deadline:
                for digest in {digest for (digest,) in database.execute(query)} - spoilt:
                    spoilt.add(digest)
                    if self.random.random() < 0.5:
                        self.bucket.delete(keys_of(digest)[0])
                        continue
                    with self.bucket.creating(keys_of(digest)[0]) as file:
                        file.write(self.random.randbytes(100))
                time.sleep(0.02)

    def submit(self, jobs: int, real: int, seconds: float) -> None:
        """In batches spread over the trial, so that faults hit submissions too."""
        sweeps = [{"n_bits": list(range(16, 16 + real)), "k": 4, "labels": {"kind": "real"}}] if real else []
        widths = range(32, 32 + jobs - real)
        sweeps += [
            {"n_bits": list(widths[at : at + BATCH]), "labels": {"kind": "quick"}}
            for at in range(0, len(widths), BATCH)
        ]
        for index, fields in enumerate(sweeps):
            while not self.ended.wait(seconds / len(sweeps)):
                with contextlib.suppress(UnavailableError):
                    sweep = {"algorithm": "iddmm", "seeds": 1, **fields}
                    self.accepted += [
                        job.id for job in self.client.submit_sweep(sweep, idempotency_key=str(index)).jobs
                    ]
                    break

    def inject(self, fault: str) -> None:
        self.faults[fault] += 1
        if fault == "files":
            self.spoil_files()
            return
        if fault == "freeze":
            victim = self.busy_worker(self.workers[1:-1])
            frozen = [psutil.Process(victim.process.pid), *victim.descendants()]
            for sent, pause_s in ((signal.SIGSTOP, 2.5 * LEASE_S), (signal.SIGCONT, 0)):
                for process in frozen:
                    with contextlib.suppress(psutil.NoSuchProcess):
                        process.send_signal(sent)
                time.sleep(pause_s)
            return
        servers = {"api": self.random.choice(self.apis), "redis": self.redis, "postgres": self.postgres}
        victim = servers.get(fault) or self.busy_worker(self.workers[1:])
        victim.kill()
        # Sometimes for less than a lease, and sometimes for more.
        time.sleep(self.random.uniform(0.1, 1.5 * LEASE_S))
        victim.start()

    def busy_worker(self, workers: list[Process]) -> Process:
        """One that is running a tool, if one turns up soon."""
        for _ in range(100):
            if busy := [worker for worker in workers if any(map(self.is_tool, worker.descendants()))]:
                return self.random.choice(busy)
            time.sleep(0.05)
        return self.random.choice(workers)

    def unfinished(self, jobs: int) -> int:
        with contextlib.suppress(UnavailableError):
            for job in self.client.jobs(limit=1000):
                if job.status not in UNFINISHED:
                    self.first_seen.setdefault(job.id, job)
        return jobs - len(self.first_seen)

    def is_tool(self, process: psutil.Process) -> bool:
        """Every tool runs in a worker's folder below the trial's."""
        with contextlib.suppress(psutil.Error):
            return alive(process) and process.cwd().startswith(f"{self.folder}/montbench-")
        return False

    def verdict(self, jobs: int) -> dict[str, int]:
        if dead := [worker for worker in self.workers if worker.process.poll() is not None]:
            sys.exit(f"A worker ended by itself:\n{dead[0].output()[-9000:]}")
        final = {job.id: job for job in self.client.jobs(limit=1000)}
        with psycopg.connect(self.database_url) as database:
            repeats, stale, on_full_disk = database.execute(
                "SELECT sum(greatest(attempt - 1, 0)), count(*) FILTER (WHERE stage = 'place' AND cached_from IS NULL"
                " AND worker_name = 'quick' AND (figures->>'ffs')::int <> attempt),"
                " count(*) FILTER (WHERE worker_name = 'full') FROM tasks"
            ).fetchall()[0]
            restarts, uneven = database.execute(
                "SELECT sum(round), count(*) FILTER (WHERE status = 'succeeded' AND (SELECT count(*) FROM tasks"
                " WHERE job_serial = serial AND tasks.round = jobs.round AND tasks.status = 'succeeded') <> 5)"
                " FROM jobs"
            ).fetchall()[0]
        changed = sum(final.get(job_id) != seen for job_id, seen in self.first_seen.items())
        done = sum(job_id in final and final[job_id].status == SUCCEEDED for job_id in set(self.accepted))
        stuck = sum(job.status in UNFINISHED for job in final.values())
        failed = sum(job.status == FAILED for job in final.values())
        return {
            "succeeded": done,
            "attempts repeated": int(repeats),
            "jobs restarted for a spoilt file": int(restarts),
            "claims on the full disk": on_full_disk,
            "failed": failed,
            "lost": jobs - done - stuck - failed,
            # A second job for one submission, other than five stages, a stale attempt's figures, or a change.
            "twice": max(0, len(final) - jobs) + uneven + stale + changed,
            "stuck": stuck,
            "tools left": sum(map(self.is_tool, psutil.process_iter())),
        }


def run_trial(seed: int, jobs: int, real: int, rounds: int) -> bool:
    started = time.monotonic()
    with contextlib.ExitStack() as stack:
        trial = Trial(stack, seed)
        stack.callback(trial.ended.set)
        threading.Thread(target=trial.submit, args=[jobs, real, 40 * rounds], daemon=True).start()
        for _ in range(rounds):
            for fault in trial.random.sample(FAULTS, len(FAULTS)):
                time.sleep(trial.random.uniform(1, 4))
                trial.inject(fault)
                trial.unfinished(jobs)
        left = trial.unfinished(jobs)
        deadline = time.monotonic() + 180 + jobs
        while (trial.unfinished(jobs) or len(trial.accepted) < jobs) and time.monotonic() < deadline:
            time.sleep(2)
        time.sleep(LEASE_S)
        verdict = trial.verdict(jobs)
        passed = not any(verdict[name] for name in ("failed", "lost", "twice", "stuck", "tools left"))
        report = {"faults": trial.faults.total(), "unfinished at the last fault": left, **verdict}
        print(
            f"trial {seed}:",
            ", ".join(f"{name} {n}" for name, n in report.items()),
            f"({time.monotonic() - started:.0f} s)",
        )
        for process in [] if passed else (*trial.apis, *trial.workers):
            print(f"--- {process.log.name}\n{process.output()[-3000:]}")
        return passed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--trials", type=int, default=1)
    parser.add_argument("--jobs", type=int, default=500)
    parser.add_argument("--real", type=int, default=2, help="how many of the jobs go through Yosys and nextpnr")
    parser.add_argument("--rounds", type=int, default=3, help="how often each of the six faults happens")
    arguments = parser.parse_args()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    results = [
        run_trial(seed, arguments.jobs, arguments.real, arguments.rounds) for seed in range(1, arguments.trials + 1)
    ]
    sys.exit(0 if all(results) else 1)


if __name__ == "__main__":
    main()
