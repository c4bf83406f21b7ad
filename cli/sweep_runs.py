"""Submits a sweep, follows it to its end, and says what its table does not show."""

import contextlib
from collections.abc import Sequence

from ..client import ApiError, UnavailableError
from ..client.local_designs import LocalSweep
from ..jobs.api.answers import Job, Sweep
from ..jobs.spec.sweep import Skipped
from ..jobs.stages.outcomes import Check
from ..jobs.stages.state import UNFINISHED
from .output import note, note_moduli
from .progress import follow
from .wiring import Session


def submit_and_wait(session: Session, local: LocalSweep, serving: bool = False) -> Sweep:
    client = session.client
    client.upload_sources(local.contents.values())
    return wait_for(session, client.submit_sweep(local.document, jobs=False), serving)


def wait_for(session: Session, sweep: Sweep, serving: bool = False) -> Sweep:
    client = session.client
    try:
        count = sum(sweep.counts.values())
        watch = f" Follow it at {client.url}/sweeps/{sweep.id}" if serving else ""
        note(f"Sweep {sweep.id}: {count} job{'' if count == 1 else 's'}.{watch}")
        for warning in sweep.warnings:
            note(warning.message)
        if sweep.status in UNFINISHED or serving:
            session.start_worker(note)
        follow(client, sweep, alone=session.worker is not None and not serving, worker=session.worker)
    except BaseException as error:
        # A remote sweep outlives a lost connection. One that only this process would have run does not.
        if isinstance(error, KeyboardInterrupt) or session.worker:
            with contextlib.suppress(ApiError, UnavailableError):
                client.cancel_sweep(sweep.id, jobs=False)
                note("The sweep is cancelled. Run the command again to go on from what was finished.")
        raise
    return client.sweep(sweep.id)


def explain(jobs: Sequence[Job], skipped: Sequence[Skipped]) -> None:
    if reasons := list(dict.fromkeys(item.reason for item in skipped)):
        note(f"Combinations skipped: {len(skipped)}.\n" + "\n".join(f"  {reason}" for reason in reasons))
    note_moduli(job.spec for job in jobs if job.failure)
    for job in jobs:
        which = f"{job.spec.title()} (job {job.id})"
        if job.failure:
            note(f"{which}: {job.failure.kind}. {job.failure.message}")
        else:
            for run in job.runs:
                if remark := run.failure.message if run.failure else run.note:
                    note(f"{which}, seed {run.seed}: {remark}")
        for check in job.checks:
            if check.level == "board" and check.passed:
                note(f"{which} {_passed_on_board(check)}")
        if job.target_met is False:
            note(f"{which} misses {job.spec.target_text()}.")


def _passed_on_board(check: Check) -> str:
    where = f"the {'virtual' if check.virtual else 'physical'} board {check.board} at {check.clock_mhz:g} MHz"
    counts = f": {check.vectors} products, the longest of {check.cycles} cycles" if check.vectors else ""
    return f"passed as a {check.ran} on {where}{counts}. {check.note or ''}".rstrip()
