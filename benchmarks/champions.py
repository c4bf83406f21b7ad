"""Runs the suite `champions`, and prints each core's ATP against that of swift and against the floor.

    .venv/bin/python benchmarks/champions.py

It uses the results in MONTBENCH_HOME, or those of MONTBENCH_SERVER. With none, it takes about an hour on two cores.
"""

import os

from montbench.cli.sweep_files import read_sweep
from montbench.cli.sweep_runs import submit_and_wait
from montbench.cli.wiring import connected
from montbench.dashboards.labels import caveats_on
from montbench.jobs.api.answers import Job
from montbench.jobs.api.tables import figure_text
from montbench.jobs.catalogue.devices import find_device
from montbench.jobs.metrics.floor import atp_floor

OURS = "swift"
FIGURES = ("slices", "dsps", "fmax_mhz", "cycles", "latency_us", "atp")


def row(job: Job, ours: Job) -> str:
    spec, atp = job.spec, job.metrics.atp
    setting = " ".join(spec.title().split()[2:-2])
    if not (atp and ours.metrics.atp and spec.n_bits):
        return f"| {spec.n_bits} | `{spec.name}` | {setting} | {job.failure and job.failure.kind} |"
    cells = [
        *(spec.n_bits, f"`{spec.name}`", setting),
        *(figure_text(name, getattr(job.metrics, name)) + "†" * bool(caveats_on(job, name)) for name in FIGURES),
        " to ".join(figure_text("atp", end) for end in job.ranges["atp"]),
        f"{atp / ours.metrics.atp:.2f}",
        f"{atp / (atp_floor(find_device(spec.device), spec.n_bits) or 0):.2f}",
    ]
    return f"| {' | '.join(map(str, cells))} |"


def main() -> None:
    with connected(os.environ.get("MONTBENCH_SERVER"), workers=None) as session:
        jobs = submit_and_wait(session, read_sweep("champions")).jobs
    ours = {job.spec.n_bits: job for job in jobs if job.spec.name == OURS}
    print("| Bits | Core | Setting | Slices | DSPs | MHz | Cycles | µs | ATP | Over seeds | / `swift` | / floor |")
    print("|--:|---|---|--:|--:|--:|--:|--:|--:|---|--:|--:|")
    for job in sorted(jobs, key=lambda job: (job.spec.n_bits, job.metrics.atp or 0)):
        print(row(job, ours[job.spec.n_bits]))
    for job in jobs:
        for caveat in job.caveats:
            print(f"\n† {job.spec.name} at {job.spec.n_bits} bits: {caveat.message}")


if __name__ == "__main__":
    main()
