"""What a sweep would cost, found by storing it in a transaction that is never committed."""

from collections import Counter
from contextlib import suppress

from ...jobs.api.answers import SweepPreview
from ...jobs.spec.sweep import SweepPlan
from ...jobs.stages.state import UNFINISHED
from ..context import Service
from ..database.tables import JobRow
from . import intake


class _UndoError(Exception):
    pass


def preview(service: Service, plan: SweepPlan, submitter: str) -> SweepPreview:
    submission = intake.prepare(service, plan, submitter)
    states = Counter[str]()
    with suppress(_UndoError), service.database.write() as session:
        intake.queue(session, service, submission, None)
        states.update(map(_state, submission.jobs))
        raise _UndoError
    return SweepPreview(jobs=len(plan.jobs), skipped=plan.skipped, **states)


def _state(job: JobRow) -> str:
    if job.status not in UNFINISHED:
        return "cached" if job.tasks else "too_large"
    return "partly_cached" if any(task.cached_from for task in job.tasks) else "new"
