"""Cancelling and retrying, of one job or of all those in a sweep."""

from sqlalchemy import ColumnElement

from ...jobs.stages.state import CANCELLED, FAILED
from ..access.quotas import check_quota
from ..context import Service
from ..database.tables import JobRow
from ..fleet.registry import online_workers
from ..queue.pipeline import advance, cancel_tasks, finish_job, locked_jobs, restart
from ..queue.turns import next_turn


def cancel(service: Service, which: ColumnElement[bool]) -> None:
    """Cancels those of these jobs that are unfinished. The others keep their results."""
    with service.database.write() as session:
        for job in locked_jobs(session, which & JobRow.finished_at.is_(None)):
            cancel_tasks(session, job)
            finish_job(session, job, CANCELLED)


def retry(service: Service, which: ColumnElement[bool]) -> None:
    """Queues failed and cancelled jobs again, at the back of their submitter's share. Finished stages are cached."""
    service.check_disk()
    with service.database.write() as session:
        # A job that does not fit has its answer.
        broken = (JobRow.status == FAILED) & (JobRow.failure_kind != "does_not_fit")
        if jobs := locked_jobs(session, which & (broken | (JobRow.status == CANCELLED))):
            check_quota(session, jobs[0].charged_to or jobs[0].submitter, jobs[0].priority, len(jobs), new=False)
            for turn, job in enumerate(jobs, next_turn(session, jobs[0].submitter, jobs[0].priority)):
                job.turn = turn
                restart(session, job)
            advance(session, jobs, online_workers(session, service.settings))
    service.wakeups.ring()
