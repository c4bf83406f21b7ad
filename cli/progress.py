"""Follows a sweep on standard error: a live bar on a terminal, and a line per change anywhere else."""

import math
import time
from itertools import islice

from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

from ..client import Client, UnavailableError
from ..jobs.api.answers import ALL_SET_ASIDE, NO_WORKER, Job, Sweep
from ..jobs.stages.state import QUEUED, RUNNING, UNFINISHED
from ..workers.runtime.worker import Worker
from .output import note, notes

_SHOWN = 50
_NEARLY_DONE = 2
# The most time between two looks at the jobs themselves, which cost several times what the counts do.
_LISTING_S = 5
# After this long in the queue, a sweep would seem to hang.
_SILENT_S = 10
# How long the service may be away, as in an upgrade, before we stop waiting for it.
PATIENCE_S = 300


class NoWorkerError(UnavailableError):
    """This machine lacks what the jobs need, and no other worker is going to turn up."""


def follow(client: Client, sweep: Sweep, alone: bool, worker: Worker | None = None) -> None:
    """Returns when the sweep has finished.

    `worker` is the one in this process, and `alone` says that no other is going to turn up.
    """
    total = sum(sweep.counts.values())
    columns = (BarColumn(), MofNCompleteColumn(), TimeElapsedColumn(), TextColumn("{task.description}", markup=False))
    said: set[str] = set()
    started = reached = changed = time.monotonic()
    listed, left = -math.inf, total
    with Progress(*columns, console=notes, transient=True, disable=not notes.is_terminal) as progress:
        bar = progress.add_task("", total=total)
        while sweep.status in UNFINISHED:
            # Each look takes time from the tools on this machine, so they are frequent only when the end may be near.
            now = time.monotonic()
            pause_s = min(2, 0.1 + (now - started) / 10)
            if worker and worker.wait_until_idle(pause_s):
                changed = time.monotonic()
            else:
                time.sleep(min(2, 0.1 + (now - changed) / 100) if left <= _NEARLY_DONE else pause_s)
            try:
                sweep = client.sweep(sweep.id, jobs=False)
                due = sweep.status in UNFINISHED and now - listed > min(_LISTING_S, (now - started) / 2)
                jobs = _unfinished(client, sweep) if due else None
            except UnavailableError as error:
                if time.monotonic() - reached > PATIENCE_S:
                    raise UnavailableError(f"{error} Sweep {sweep.id} is still on the service.") from None
                _say_once(f"Waiting for the service: {error}", said)
                continue
            reached = time.monotonic()
            unfinished = sweep.counts[QUEUED] + sweep.counts[RUNNING]
            if unfinished != left:
                left, changed = unfinished, reached
            progress.update(bar, completed=total - left)
            if jobs is None:
                continue
            listed = now
            active = [f"{job.stage} {job.spec.title()}" for job in jobs if job.status == RUNNING and not job.waiting]
            progress.update(bar, description=active[-1] if active else "")
            if not notes.is_terminal:
                for line in reversed(active):
                    _say_once(line, said, prefix=f"[{total - left}/{total}] ")
            if now - started > _SILENT_S and left == total and not any(job.waiting for job in jobs) and not active:
                _say_once("Waiting: the workers are busy with other jobs.", said)
            for job in jobs:
                if job.waiting:
                    _say_once(f"Waiting: {job.waiting}", said)
            if alone and jobs and len(jobs) == left and all(map(_unserved, jobs)):
                command = "boards" if jobs[0].stage == "check" or "a board" in str(jobs[0].waiting) else "doctor"
                raise NoWorkerError(f"{jobs[0].waiting} `montbench {command}` says what this machine has.")


def _unfinished(client: Client, sweep: Sweep) -> list[Job]:
    """Some of the running jobs, then some of the queued ones."""
    running = list(islice(client.jobs(sweep=sweep.id, status=RUNNING, limit=_SHOWN), _SHOWN))
    room = _SHOWN - len(running)
    return running + list(islice(client.jobs(sweep=sweep.id, status=QUEUED, limit=_SHOWN), room))


def _unserved(job: Job) -> bool:
    # A job that has lost the tools of its netlist is restarted by the service, so it is only a matter of time.
    return job.stage not in ("place", "itemise") and (job.waiting or "").startswith((NO_WORKER, ALL_SET_ASIDE))


def _say_once(line: str, said: set[str], prefix: str = "") -> None:
    if line not in said:
        said.add(line)
        note(prefix + line)
