"""Runs the suite `champions`, and prints each core's ATP against that of swift and against the floor.

    .venv/bin/python benchmarks/champions.py

It uses the results in MONTBENCH_HOME, or those of MONTBENCH_SERVER. With none, it takes about an hour on two cores.
"""

import os
from collections.abc import Iterator, Sequence

from montbench.cli.sweep_files import read_sweep
from montbench.cli.sweep_runs import submit_and_wait
from montbench.cli.wiring import connected
from montbench.dashboards.labels import caveats_on
from montbench.jobs.api.answers import Job
from montbench.jobs.api.tables import figure_text
from montbench.jobs.catalogue.devices import find_device
from montbench.jobs.metrics.floor import atp_floor

OURS = "swift"
FIGURES = ("slices", "dsps", "fmax_mhz", "cycles", "atp", "atp_io")
# By width: the most that our ATP may be over the floor, and the least that a rival's may be over ours.
FLOOR_AIMS = {256: 1.5, 1024: 1.4, 4096: 1.15}
RIVAL_AIMS = {("atp", 256): 2.2, ("atp", 1024): 3.5, ("atp_io", 256): 1.8}


def best(jobs: Sequence[Job], metric: str, n_bits: int | None, ours: bool) -> float:
    chosen = (job for job in jobs if job.spec.n_bits == n_bits and (job.spec.name == OURS) == ours)
    return min(figure for job in chosen if (figure := getattr(job.metrics, metric)))


def floor_of(job: Job) -> float:
    floor = job.spec.n_bits and atp_floor(find_device(job.spec.device), job.spec.n_bits)
    assert floor, "The suite's part must have a floor."
    return floor


def row(job: Job, jobs: Sequence[Job]) -> str:
    spec, atp = job.spec, job.metrics.atp
    cells = [spec.n_bits, f"`{spec.name}`", " ".join(spec.title().split()[2:-2])]
    if atp:
        cells += [
            *(figure_text(name, getattr(job.metrics, name)) + "†" * bool(caveats_on(job, name)) for name in FIGURES),
            " to ".join(figure_text("atp", end) for end in job.ranges["atp"]) if spec.seeds > 1 else "",
            spec.seeds,
            f"{atp / best(jobs, 'atp', spec.n_bits, ours=True):.2f}",
            f"{atp / floor_of(job):.2f}",
        ]
    else:
        cells.append(job.failure and job.failure.kind)
    return f"| {' | '.join(map(str, cells))} |"


def ratios(jobs: Sequence[Job]) -> Iterator[str]:
    floors = {job.spec.n_bits: floor_of(job) for job in jobs}
    for n_bits, aim in FLOOR_AIMS.items():
        ratio = best(jobs, "atp", n_bits, ours=True) / floors[n_bits]
        yield f"| Our ATP over the floor | {n_bits} | {ratio:.2f} | at most {aim} |"
    for (metric, n_bits), aim in RIVAL_AIMS.items():
        ratio = best(jobs, metric, n_bits, ours=False) / best(jobs, metric, n_bits, ours=True)
        yield f"| The best rival's `{metric}` over ours | {n_bits} | {ratio:.2f} | at least {aim} |"


def report(jobs: Sequence[Job]) -> None:
    print("| Ratio | Bits | Measured | Aim |\n|---|--:|--:|---|", *ratios(jobs), sep="\n", end="\n\n")
    print("| Bits | Core | Setting | Slices | DSPs | MHz | Cycles | ATP | `atp_io` |", end=" ")
    print("ATP over seeds | Seeds | / `swift` | / floor |\n|--:|---|---|--:|--:|--:|--:|--:|--:|---|--:|--:|--:|")
    for job in sorted(jobs, key=lambda job: (job.spec.n_bits, job.metrics.atp or 0)):
        print(row(job, jobs))
    for job in jobs:
        for caveat in job.caveats:
            print(f"\n† {job.spec.name} at {job.spec.n_bits} bits: {caveat.message}")


def main() -> None:
    with connected(os.environ.get("MONTBENCH_SERVER"), workers=None) as session:
        report(submit_and_wait(session, read_sweep("champions")).jobs)


if __name__ == "__main__":
    main()
