"""Cancelling and retrying, of one job or of all those in a sweep."""

from collections.abc import Sequence

from sqlalchemy import ColumnElement, select
from sqlalchemy.orm import Session, selectinload

from ...jobs.stages.state import CANCELLED, FAILED
from ..context import Service
from ..database.tables import JobRow
from ..fleet.registry import online_workers
from ..queue.pipeline import advance, cancel_tasks, finish_job, restart
from ..queue.turns import next_turn


def cancel(service: Service, which: ColumnElement[bool]) -> None:
    """Cancels those of these jobs that are unfinished. The others keep their results."""
    with service.database.write() as session:
        for job in _locked(session, which & JobRow.finished_at.is_(None)):
            cancel_tasks(session, job)
            finish_job(session, job, CANCELLED)


def retry(service: Service, which: ColumnElement[bool]) -> None:
    """Queues failed and cancelled jobs again, at the back of their submitter's share. Finished stages are cached."""
    service.check_disk()
    with service.database.write() as session:
        # A job that does not fit has its answer.
        broken = (JobRow.status == FAILED) & (JobRow.failure_kind != "does_not_fit")
        if jobs := _locked(session, which & (broken | (JobRow.status == CANCELLED))):
            for turn, job in enumerate(jobs, next_turn(session, jobs[0].submitter, jobs[0].priority)):
                job.turn = turn
                restart(session, job)
            advance(session, jobs, online_workers(session, service.settings))
    service.wakeups.ring()


def _locked(session: Session, which: ColumnElement[bool]) -> Sequence[JobRow]:
    query = select(JobRow).where(which).order_by(JobRow.serial).options(selectinload(JobRow.tasks))
    return session.scalars(query.with_for_update(key_share=True)).all()
