"""How long each page and list takes with 100,000 results stored, and how much memory a full export needs.

    PYTHONPATH=tests .venv/bin/python benchmarks/page_times.py [--postgresql]

500 made-up results in 10 groups go through the real service, and are then copied onto 199 more branches, so that all
count as current and each group has 10,000. One series has 60 commits. The service runs on loopback, in its own process.
"""

import argparse
import contextlib
import statistics
import tempfile
from pathlib import Path
from typing import Any

import httpx
import psutil
from sqlalchemy import Table, insert, literal, select, text

from montbench.service.database.tables import Base
from support.servers import Api, Postgres, environment
from support.showcase import ShapedToolkit
from support.site import JOB, Site

CONFIGURATIONS = {"k": list(range(8, 33)), "version": [2, 4]}
GROUPS = {"n_bits": [128, 256, 384, 512, 1024], "device": ["ecp5-45k", "ecp5-85k"]}
COMMITS, REPEATS = 60, 5
# Far enough apart for the serial numbers of one copy.
STRIDE = 10_000


def fill(site: Site, results: int) -> tuple[str, str]:
    """Returns a sweep and one of its jobs."""
    site.worker(toolkit=ShapedToolkit(), slots=2)
    sweep = site.client.wait(site.client.submit_sweep(JOB | CONFIGURATIONS | GROUPS | {"seeds": 3}))
    with site.service.database.write() as session:
        for copy in range(1, results // len(sweep.jobs)):
            for name in ("jobs", "tasks", "results"):
                session.execute(copied(Base.metadata.tables[name], copy))
    for commit in range(COMMITS):
        site.run(k=16, version=4, seeds=3, branch="nightly", commit=f"{commit:040x}")
    if not site.service.database.is_sqlite:
        # As PostgreSQL would have done by itself while so many rows came in.
        with site.service.database.engine.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
            connection.execute(text("VACUUM ANALYZE"))
    return sweep.id, sweep.jobs[0].id


def copied(table: Table, copy: int) -> Any:
    key = table.c.id if table.name == "tasks" else table.c.serial
    changes: dict[str, Any] = {key.name: key + copy * STRIDE}
    if table.name == "tasks":
        changes |= {
            "job_serial": table.c.job_serial + copy * STRIDE,
            "cache_key": literal(None, table.c.cache_key.type),
        }
    else:
        changes |= {name: table.c[name] + f"-{copy}" for name in ("id", "result_key")}
        changes |= {"branch": literal(f"b{copy}"), "sweep_id": literal(None, table.c.sweep_id.type)}
    columns = [changes.get(column.name, column) for column in table.columns]
    return insert(table).from_select(table.columns.keys(), select(*columns).where(key < STRIDE))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--results", type=int, default=100_000)
    parser.add_argument("--postgresql", action="store_true")
    parser.add_argument("--no-export", action="store_true")
    arguments = parser.parse_args()
    with contextlib.ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        settings: dict[str, Any] = {"home": folder / "home"}
        if arguments.postgresql:
            settings["database_url"] = stack.enter_context(Postgres()).new_database()
        with Site(**settings, references=False) as site:
            sweep, job = fill(site, arguments.results)
            series = next(iter(site.client.series(branch="nightly"))).series
        api = stack.enter_context(Api(folder / "api.log", environment(**settings, references=True)))
        http = stack.enter_context(httpx.Client(base_url=api.url, trust_env=False, timeout=3600))
        service = psutil.Process(api.process.pid)
        time_pages(http, service, sweep, job, series)
        if not arguments.no_export:
            export(http, service)


def time_pages(http: httpx.Client, service: psutil.Process, sweep: str, job: str, series: str) -> None:
    pages = [
        *("/", "/primes", "/compare", "/compare?max_dsps=4&sort=latency_us&version=4&page=20"),
        "/compare?against=n_bits",
        *("/trends", f"/trends/{series}?branch=nightly", "/literature", "/claims", "/claims/iddmm-time", "/fleet"),
        *("/sweeps", f"/sweeps/{sweep}", "/jobs", "/jobs?status=failed", f"/jobs/{job}"),
    ]
    lists = ["results", "results?algorithm=cios", "jobs", "jobs?algorithm=cios", "jobs?commit=none", "sweeps", "series"]
    lists += ["regressions", "published", "claims", "workers"]
    print(f"In ms: the median of {REPEATS} answers, and the mean CPU time of the service for one.")
    for path in (*pages, *(f"/api/v1/{name}" for name in lists)):
        http.get(path).raise_for_status()
        before = sum(service.cpu_times()[:2])
        wall_s = statistics.median(http.get(path).elapsed.total_seconds() for _ in range(REPEATS))
        cpu_s = (sum(service.cpu_times()[:2]) - before) / REPEATS
        print(f"{1000 * wall_s:6.0f} {1000 * cpu_s:6.0f}  {path}", flush=True)


def export(http: httpx.Client, service: psutil.Process) -> None:
    memory, lines = [], 0
    with http.stream("GET", "/api/v1/report?format=csv") as response:
        for chunk in response.iter_bytes():
            lines += chunk.count(b"\n")
            # Without the pages of the SQLite file, which are mapped from the system's cache.
            used = service.memory_info()
            memory.append((used.rss - getattr(used, "shared", 0)) / 2**20)
    early, peak = max(memory[: len(memory) // 10]), max(memory)
    print(f"CSV of {lines - 1} rows: {early:.0f} MB after a tenth, {peak:.0f} MB at most, {peak / early:.2f} times")


if __name__ == "__main__":
    main()
