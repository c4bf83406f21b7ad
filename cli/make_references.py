"""Measures the points of `service/references/points.yaml`, and writes the results that ship with montbench.

It uses the service of MONTBENCH_SERVER, or else an embedded one. Stages that are cached there do not run again.
"""

import os
import sys
from collections.abc import Iterable

from ..jobs.api.answers import Job
from ..jobs.basics.digests import json_digest
from ..service.references.installing import FILE
from ..service.references.points import reference_sweeps
from ..service.results.keys import series_key
from .sweep_runs import explain, wait_for
from .wiring import connected


def point_of(job: Job) -> str:
    return series_key(job.spec, job.origin, job.fmax_method)


def as_reference(job: Job) -> Job:
    """Without what only says where and when it ran, so that equal measurements give an equal file."""
    day = job.created_at.replace(hour=0, minute=0, second=0, microsecond=0)
    own = {"id": json_digest(["reference", point_of(job)])[:16], "reference": True, "submitter": "montbench"}
    blank = {"sweep": None, "cached": False, "priority": 0, "created_at": day, "finished_at": day}
    return job.model_copy(update=own | blank)


def write(jobs: Iterable[Job]) -> int:
    """Of two suites that have the same point, the one with more seeds gives it."""
    chosen: dict[str, Job] = {}
    for job in jobs:
        earlier = chosen.setdefault(point_of(job), job)
        if job.spec.seeds > earlier.spec.seeds:
            chosen[point_of(job)] = job
    lines = (as_reference(job).model_dump_json(exclude_defaults=True) + "\n" for job in chosen.values())
    FILE.write_text("".join(lines), encoding="utf-8")
    return len(chosen)


def main() -> None:
    with connected(os.environ.get("MONTBENCH_SERVER"), workers=None) as session:
        submitted = [session.client.submit_sweep(sweep, jobs=False) for sweep in reference_sweeps().values()]
        jobs = [job for sweep in submitted for job in wait_for(session, sweep).jobs]
    if failed := [job for job in jobs if job.status != "succeeded" or job.withdrawn]:
        explain(failed, [])
        sys.exit(f"{len(failed)} of {len(jobs)} points have no figures, so {FILE} is unchanged.")
    print(f"Wrote {write(jobs)} results to {FILE}.")


if __name__ == "__main__":
    main()
