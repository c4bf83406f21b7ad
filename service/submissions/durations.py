"""Guesses how long jobs will take, so that a sweep ends on its shortest and no core waits long for the last.

The guesses decide only the order within one submission.
"""

import math
from collections.abc import Sequence

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from ...jobs.catalogue.capacity import least_needed
from ...jobs.catalogue.devices import find_device
from ...jobs.spec.job import JobSpec
from ..database.connection import batches
from ..database.tables import JobRow, TaskRow

# Fitted to the placements of `quickstart`. Yosys takes about three times the least number of LUTs.
_START_S, _LUT_S, _FF_S, _DSP_S = 3, 0.02, 0.005, 0.1


def guessed_seconds(spec: JobSpec) -> float:
    """For one placement, from what the core's structure needs. Nothing is known of a user's design."""
    if spec.design:
        return math.inf
    needed = least_needed(spec.core().demand, spec.hard_multipliers, find_device(spec.device))
    return _START_S + _LUT_S * needed.luts + _FF_S * needed.ffs + _DSP_S * needed.dsps


def longest_first(session: Session, jobs: Sequence[JobRow], guesses: dict[str, float]) -> list[JobRow]:
    """By the times of their series, and else by `guesses`, which go by the job's id. Of equals, the wider is first."""
    timed = _earlier_seconds(session, sorted({job.series_key for job in jobs})) if len(jobs) > 1 else {}
    return sorted(jobs, key=lambda job: (-(timed.get(job.series_key) or guesses.get(job.id, 0)), -(job.n_bits or 0)))


def _earlier_seconds(session: Session, series: Sequence[str]) -> dict[str, float | None]:
    """The longest task of the latest result of each series that has one."""
    seconds: dict[str, float | None] = {}
    for batch in batches(series):
        results = (JobRow.series_key.in_(batch), JobRow.result_key.is_not(None))
        latest = select(func.max(JobRow.serial)).where(*results).group_by(JobRow.series_key).correlate(None)
        longest = select(JobRow.series_key, func.max(TaskRow.seconds)).join(JobRow.tasks)
        seconds.update(session.execute(longest.where(JobRow.serial.in_(latest)).group_by(JobRow.series_key)).all())
    return seconds
