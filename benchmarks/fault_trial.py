"""Runs jobs while workers, the API, Redis and PostgreSQL are killed and a worker is frozen, then checks the record.

    PYTHONPATH=tests .venv/bin/python benchmarks/fault_trial.py --trials 5

Everything runs on loopback in processes of its own. It exits with 1 if a job was lost, recorded twice or stuck, or if
a tool was left running.
"""

import argparse
import contextlib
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
from montbench.jobs.stages.state import SUCCEEDED, UNFINISHED
from support.servers import MONTBENCH, QUICK_WORKER, Api, Postgres, Process, Redis, alive, environment

LEASE_S = 3
TASKS_PER_JOB = 4
FAULTS = ("worker", "freeze", "api", "redis", "postgres")
BATCH = 10


class Trial:
    def __init__(self, stack: contextlib.ExitStack, seed: int) -> None:
        self.folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="montbench-trial-")))
        self.random = random.Random(seed)
        self.postgres = stack.enter_context(Postgres(durable=True))
        self.redis = stack.enter_context(Redis(self.folder))
        self.database_url = self.postgres.new_database()
        # A real run lasts through many of these faults, which come far faster than on any site.
        shared = {"home": self.folder, "lease_s": LEASE_S, "max_faults": 20}
        celery = environment(**shared, broker_url=self.redis.url) | {"TMPDIR": str(self.folder)}
        polling = environment(**shared) | {"TMPDIR": str(self.folder)}
        self.api = stack.enter_context(
            Api(self.folder / "api.log", celery | environment(database_url=self.database_url))
        )
        quick = [*QUICK_WORKER, self.api.url, "--slots", "2", "--place-s", "0.4"]
        real = [*MONTBENCH, "worker", "--server", self.api.url, "--slots", "1", "--label", "kind=real"]
        self.workers = [
            stack.enter_context(Process(command, self.folder / f"worker-{index}.log", env=env))
            for index, (command, env) in enumerate([(quick, celery), (quick, celery), (quick, polling), (real, celery)])
        ]
        self.client = stack.enter_context(Client(self.api.url))
        self.faults = Counter[str]()
        self.accepted: list[str] = []
        self.first_seen: dict[str, Job] = {}
        self.ended = threading.Event()

    def submit(self, jobs: int, real: int) -> None:
        """In batches spread over the trial, so that faults hit submissions too."""
        sweeps = [{"n_bits": list(range(16, 16 + real)), "k": 4, "labels": {"kind": "real"}}] if real else []
        widths = range(32, 32 + jobs - real)
        sweeps += [
            {"n_bits": list(widths[at : at + BATCH]), "labels": {"kind": "quick"}}
            for at in range(0, len(widths), BATCH)
        ]
        for index, fields in enumerate(sweeps):
            while not self.ended.wait(1):
                with contextlib.suppress(UnavailableError):
                    sweep = {"algorithm": "iddmm", "seeds": 1, **fields}
                    self.accepted += [
                        job.id for job in self.client.submit_sweep(sweep, idempotency_key=str(index)).jobs
                    ]
                    break

    def inject(self, fault: str) -> None:
        self.faults[fault] += 1
        if fault == "freeze":
            victim = self.busy_worker(self.workers[:-1])
            victim.process.send_signal(signal.SIGSTOP)
            time.sleep(2.5 * LEASE_S)
            victim.process.send_signal(signal.SIGCONT)
            return
        servers = {"api": self.api, "redis": self.redis, "postgres": self.postgres}
        victim = servers.get(fault) or self.busy_worker(self.workers)
        victim.kill()
        # Sometimes for less than a lease, and sometimes for more.
        time.sleep(self.random.uniform(0.1, 1.5 * LEASE_S))
        victim.start()

    def busy_worker(self, workers: list[Process]) -> Process:
        """One that is running a tool, if one turns up soon."""
        for _ in range(100):
            if busy := [worker for worker in workers if worker.descendants()]:
                return self.random.choice(busy)
            time.sleep(0.05)
        return self.random.choice(workers)

    def unfinished(self, jobs: int) -> int:
        with contextlib.suppress(UnavailableError):
            for job in self.client.jobs(limit=1000):
                if job.status not in UNFINISHED:
                    self.first_seen.setdefault(job.id, job)
        return jobs - len(self.first_seen)

    def tools_left(self) -> int:
        """Every tool runs in a folder below the trial's."""
        processes = psutil.process_iter(["cwd"])
        return sum(alive(item) and (item.info["cwd"] or "").startswith(f"{self.folder}/") for item in processes)

    def verdict(self, jobs: int) -> dict[str, int]:
        if dead := [worker for worker in self.workers if worker.process.poll() is not None]:
            sys.exit(f"A worker ended by itself:\n{dead[0].output()[-3000:]}")
        final = {job.id: job for job in self.client.jobs(limit=1000)}
        with psycopg.connect(self.database_url) as database:
            tasks, repeats, stale = database.execute(
                "SELECT count(*), sum(greatest(attempt - 1, 0)), count(*) FILTER (WHERE stage = 'place'"
                " AND worker_name = 'quick' AND (figures->>'ffs')::int <> attempt) FROM tasks"
            ).fetchall()[0]
        changed = sum(final.get(job_id) != seen for job_id, seen in self.first_seen.items())
        done = sum(job_id in final and final[job_id].status == SUCCEEDED for job_id in set(self.accepted))
        stuck = sum(job.status in UNFINISHED for job in final.values())
        return {
            "succeeded": done,
            "attempts repeated": int(repeats),
            "lost": jobs - done - stuck,
            # A second job for one submission, a second task for one stage, a stale attempt's figures, or a change.
            "twice": max(0, len(final) - jobs) + max(0, tasks - TASKS_PER_JOB * jobs) + stale + changed,
            "stuck": stuck,
            "tools left": self.tools_left(),
        }


def run_trial(seed: int, jobs: int, real: int, rounds: int) -> bool:
    started = time.monotonic()
    with contextlib.ExitStack() as stack:
        trial = Trial(stack, seed)
        stack.callback(trial.ended.set)
        threading.Thread(target=trial.submit, args=[jobs, real], daemon=True).start()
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
        passed = not any(verdict[name] for name in ("lost", "twice", "stuck", "tools left"))
        report = {"faults": trial.faults.total(), "unfinished at the last fault": left, **verdict}
        print(
            f"trial {seed}:",
            ", ".join(f"{name} {n}" for name, n in report.items()),
            f"({time.monotonic() - started:.0f} s)",
        )
        for process in [] if passed else (trial.api, *trial.workers):
            print(f"--- {process.log.name}\n{process.output()[-3000:]}")
        return passed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--trials", type=int, default=1)
    parser.add_argument("--jobs", type=int, default=500)
    parser.add_argument("--real", type=int, default=2, help="how many of the jobs go through Yosys and nextpnr")
    parser.add_argument("--rounds", type=int, default=3, help="how often each of the five faults happens")
    arguments = parser.parse_args()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    results = [
        run_trial(seed, arguments.jobs, arguments.real, arguments.rounds) for seed in range(1, arguments.trials + 1)
    ]
    sys.exit(0 if all(results) else 1)


if __name__ == "__main__":
    main()
