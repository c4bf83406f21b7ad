"""How fast one API process feeds many workers from PostgreSQL, and whether a claim costs more when the queue is long.

    PYTHONPATH=tests .venv/bin/python benchmarks/queue_rate.py

The jobs take no time, so the service is the limit. Everything runs on loopback in processes of its own.
"""

import argparse
import contextlib
import multiprocessing
import statistics
import tempfile
import time
from multiprocessing.synchronize import Event
from pathlib import Path

import psutil

from montbench.client import Client
from montbench.client.connection import Connection
from montbench.jobs.stages.state import SUCCEEDED, UNFINISHED
from montbench.workers.runtime.options import WorkerOptions
from montbench.workers.runtime.worker import Worker
from support.quick import QuickToolkit
from support.servers import Api, Postgres, environment
from support.site import Hand

STAGES = 4
PROCESSES = 5


def sweep_of(jobs: int) -> dict[str, object]:
    """Distinct designs, so that nothing comes from the cache."""
    return {"algorithm": "iddmm", "seeds": 1, "n_bits": list(range(16, 16 + jobs // 10)), "k": list(range(8, 18))}


def claim_ms(hand: Hand) -> float:
    """The median of claims that are each handed back, which leaves the queue as it was."""
    times = []
    for _ in range(100):
        started = time.perf_counter()
        lease = hand.claim()
        times.append(time.perf_counter() - started)
        hand.finish(lease, log="")
    return 1000 * statistics.median(times)


def run_workers(url: str, count: int, stop: Event) -> None:
    with contextlib.ExitStack() as stack:
        for _ in range(count):
            stack.enter_context(Worker(Connection(url), WorkerOptions(slots=1), QuickToolkit())).start()
        stop.wait(7200)


def cpu_seconds(pid: int) -> float:
    root = psutil.Process(pid)
    return sum(sum(process.cpu_times()[:4]) for process in (root, *root.children()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--jobs", type=int, default=10_000)
    parser.add_argument("--workers", type=int, default=50)
    arguments = parser.parse_args()
    with contextlib.ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="montbench-rate-")))
        postgres = stack.enter_context(Postgres(durable=True))
        api = stack.enter_context(
            Api(folder / "api.log", environment(home=folder, database_url=postgres.new_database()))
        )
        client = stack.enter_context(Client(api.url))
        hand = Hand(Connection(api.url), "0.0.quick", {})

        small = client.submit_sweep(sweep_of(100))
        short_ms = claim_ms(hand)
        client.cancel_sweep(small.id)
        started = time.monotonic()
        sweep = client.submit_sweep(sweep_of(arguments.jobs), jobs=False)
        print(f"Submitting {arguments.jobs} jobs: {time.monotonic() - started:.1f} s")
        long_ms = claim_ms(hand)
        print(
            f"A claim with {arguments.jobs} queued, against one with 100: {long_ms / short_ms:.2f} ({long_ms:.1f} ms)"
        )

        context = multiprocessing.get_context("spawn")
        stop = context.Event()
        for index in range(PROCESSES):
            count = len(range(index, arguments.workers, PROCESSES))
            (process := context.Process(target=run_workers, args=[api.url, count, stop])).start()
            stack.callback(process.join)
        stack.callback(stop.set)
        started = time.monotonic()
        before = [cpu_seconds(server.process.pid) for server in (api, postgres)]
        marks = [(started, 0)]
        while sweep.status in UNFINISHED and time.monotonic() - started < 7200:
            time.sleep(2)
            sweep = client.sweep(sweep.id, jobs=False)
            if sweep.counts[SUCCEEDED] >= len(marks) * arguments.jobs / 4:
                marks.append((time.monotonic(), sweep.counts[SUCCEEDED]))
                (began, done), (ended, now_done) = marks[-2:]
                print(f"  quarter {len(marks) - 1}: {(now_done - done) / (ended - began):.1f} jobs/s", flush=True)
        seconds, tasks = time.monotonic() - started, STAGES * sweep.counts[SUCCEEDED]
        print(f"{arguments.workers} workers: {sweep.counts} in {seconds:.0f} s, {tasks / seconds:.1f} tasks/s")
        for name, server, earlier in zip(("API", "PostgreSQL"), (api, postgres), before, strict=True):
            print(f"{name}: {1000 * (cpu_seconds(server.process.pid) - earlier) / tasks:.1f} ms of CPU per task")


if __name__ == "__main__":
    main()
