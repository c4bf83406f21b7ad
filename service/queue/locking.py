"""Locks and loads a task with its job. Every request of a worker does, so the queries are built only once."""

from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session
from sqlalchemy.orm.attributes import set_committed_value

from ..database.connection import Clock
from ..database.tables import JobRow, TaskRow
from ..errors import existing

_OWNER = select(TaskRow.job_serial).where(TaskRow.id == bindparam("task")).scalar_subquery()
_LOCK_JOB = select(JobRow).where(JobRow.serial == _OWNER).with_for_update(key_share=True)
_TASKS = select(TaskRow, Clock()).where(TaskRow.job_serial == bindparam("job")).order_by(TaskRow.id)


def lock_task(session: Session, task_id: int) -> TaskRow:
    """Locks its job, as whoever changes a task must."""
    job = existing(session.scalar(_LOCK_JOB, {"task": task_id}), f"task {task_id}")
    load_tasks(session, job)
    return next(task for task in job.tasks if task.id == task_id)


def load_tasks(session: Session, job: JobRow) -> None:
    rows = session.execute(_TASKS, {"job": job.serial}).all()
    set_committed_value(job, "tasks", [task for task, _ in rows])
    for task, time in rows:
        set_committed_value(task, "job", job)
        session.info.setdefault("now", time)
