"""What `montbench tune` finds on a grid of 60 points, and what it spends, against running the whole grid.

    PYTHONPATH=tests .venv/bin/python benchmarks/tuning.py

Tool time is the sum of the stages' own times. It takes about 12 minutes on two cores.
"""

import json
import tempfile
from collections.abc import Iterable
from pathlib import Path

from montbench.client import Client
from montbench.jobs.api.answers import Job, Stage
from support.command import montbench
from support.servers import MONTBENCH, Api, environment

GRID = {
    **{"algorithm": "iddmm", "n_bits": 256, "k": [12, 16, 17, 18, 24], "version": [2, 4]},
    "params": {"arch": [1, 2], "stages": [1, 2], "ram": ["block", "lut"]},
}


def stages(client: Client, jobs: Iterable[Job]) -> list[Stage]:
    return [stage for job in jobs for stage in client.stages(job.id)]


def main() -> None:
    with (
        tempfile.TemporaryDirectory(prefix="montbench-tuning-") as home,
        Api(Path(home, "api.log"), environment(home=home), (*MONTBENCH, "serve", "--workers", "2")) as api,
        Client(api.url) as client,
    ):
        run = montbench("tune", "-", "--format", "json", stdin=json.dumps(GRID), server=api.url)
        spent = sum(stage.seconds or 0 for stage in stages(client, list(client.jobs())) if not stage.cached)
        # What the search has run comes from the cache here, with the time that it took.
        grid = client.wait(client.submit_sweep(GRID)).jobs
        whole = sum(stage.seconds or 0 for stage in stages(client, grid))
    winner = Job.model_validate(json.loads(run.stdout)[0])
    atps = {job.spec.title(): job.metrics.atp or float("inf") for job in grid}
    best = min(atps.values())
    print(*run.stderr.splitlines()[-2:], sep="\n")
    print("The grid's best:", *(f"{atps[title]:.4g} {title}" for title in sorted(atps, key=atps.get)[:3]), sep="\n  ")
    print(f"The winner's ATP over the best of {len(grid)} points: {atps[winner.spec.title()] / best:.3f}")
    print(f"On fresh seeds: {(winner.metrics.atp or 0) / best:.3f}")
    print(f"Tool time over the grid's: {spent / whole:.2f} ({spent:.0f} s, {whole:.0f} s)")


if __name__ == "__main__":
    main()
