"""Whether a sweep is accepted in time that grows with its size alone, and whether the service grows while it runs.

    PYTHONPATH=tests .venv/bin/python benchmarks/large_sweep.py

The service is the default one, on SQLite and on loopback. Its worker's tools take no time.
"""

import statistics
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import psutil

from montbench.client import Client
from montbench.jobs.stages.state import SUCCEEDED, UNFINISHED
from support.servers import QUICK_WORKER, Api, Process, environment

POINTS = 10_000
SWEEP = {"algorithm": "iddmm", "seeds": 1, "k": list(range(8, 18))}


@contextmanager
def new_service() -> Iterator[tuple[Api, Client]]:
    with (
        tempfile.TemporaryDirectory(prefix="montbench-large-") as home,
        Api(Path(home, "api.log"), environment(home=home)) as api,
        Client(api.url) as client,
    ):
        # The first submission loads what all use.
        client.cancel_sweep(client.submit_sweep(SWEEP).id)
        yield api, client


def seconds_to_accept(points: int) -> float:
    """Each point is another core."""
    with new_service() as (_, client):
        started = time.perf_counter()
        client.submit_sweep(SWEEP | {"n_bits": list(range(20, 1020, 10_000 // points))}, jobs=False)
        return time.perf_counter() - started


def acceptance_ratios() -> list[float]:
    """One pair is too noisy: the small sweep takes under a second."""
    return [seconds_to_accept(POINTS) / seconds_to_accept(POINTS // 10) for _ in range(7)]


def own_mb(process: psutil.Process) -> float:
    """Without mapped files: SQLite maps the database, whose pages belong to the system's cache. Needs Linux."""
    memory = process.memory_info()
    return (memory.rss - memory.shared) / 2**20


def memory_while_running() -> list[float]:
    """In MB, after each tenth. The points share ten netlists, and each has a placement of its own."""
    with new_service() as (api, client):
        sweep = client.submit_sweep(SWEEP | {"target_mhz": list(range(1, POINTS // 10 + 1))}, jobs=False)
        # A leak could hide in the memory that the submission used and freed.
        api.stop()
        api.start()
        service, sizes = psutil.Process(api.process.pid), []
        deadline = time.monotonic() + 3600
        with Process([*QUICK_WORKER, api.url, "--slots", 2], api.log.with_name("worker.log"), env=environment()):
            while sweep.status in UNFINISHED and time.monotonic() < deadline:
                time.sleep(2)
                sweep = client.sweep(sweep.id, jobs=False)
                if sweep.counts[SUCCEEDED] >= (len(sizes) + 1) * POINTS / 10:
                    sizes.append(own_mb(service))
        assert sweep.counts[SUCCEEDED] == POINTS, sweep.counts
        return sizes


def main() -> None:
    ratios = acceptance_ratios()
    print(f"Accepting {POINTS} points, over a tenth of them: {statistics.median(ratios):.1f}")
    print("  Each pair:", *(f"{ratio:.1f}" for ratio in ratios))
    sizes = memory_while_running()
    print(f"The most memory, over that after the first tenth: {max(sizes) / sizes[0]:.3f}")
    print("  MB:", *(f"{size:.0f}" for size in sizes))


if __name__ == "__main__":
    main()
