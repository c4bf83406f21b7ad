"""Repairs what dead or silent workers leave behind. Every API process runs one; they do not clash."""

import logging

from sqlalchemy import ColumnElement, select, update

from ...jobs.stages.outcomes import METHOD, Failure
from ...jobs.stages.state import QUEUED, RUNNING
from ..context import Service
from ..database.connection import now
from ..database.tables import DELAYED, JobRow, TaskRow, WorkerRow
from ..fleet.health import LONGEST_REST_LEASES
from ..fleet.registry import online_workers
from .endings import fault
from .locking import lock_task
from .pipeline import advance, restart
from .route_index import index_of, is_queued
from .routing import why_unserved

_log = logging.getLogger(__name__)

# A job whose tools have been gone for this many lease periods starts again with the tools that there are.
_STRANDED_LEASES = 5


class Reconciler:
    def __init__(self, service: Service) -> None:
        self._service = service
        self._lease_s = service.settings.lease_s
        self._last_tick: float | None = None
        self._healthy_since = 0.0
        self._stranded_since: dict[str, float] = {}

    def tick(self) -> None:
        try:
            self._tend()
        except Exception:
            self._last_tick = None
            raise

    def _tend(self) -> None:
        with self._service.database.read() as session:
            time = now(session)
            due = session.scalars(select(TaskRow.id).where(TaskRow.due_at <= time)).all()
        if self._last_tick is None:
            self._restart(JobRow.method < METHOD)
        if self._last_tick is None or time < self._last_tick:
            self._follow_clock_back()
        # After a start, an error or a gap in our own ticks, workers could not renew their leases. They get one period.
        if self._last_tick is None or not 0 <= time - self._last_tick <= self._lease_s / 2:
            self._healthy_since = time
        self._last_tick = time
        settled = time - self._healthy_since > self._lease_s
        for task_id in due:
            self._release(task_id, expire_before=time + self._lease_s / 6 if settled else 0)
        if settled:
            self._restart_stranded(time)

    def _follow_clock_back(self) -> None:
        """After the database's clock has been set back, brings every time that it had given near to the new one."""
        self._stranded_since.clear()
        with self._service.database.write() as session:
            time, settings = now(session), self._service.settings
            longest_pause_s = max(settings.licence_wait_s, self._lease_s / 30 * 2 ** min(settings.max_faults, 30))
            for status, wait_s in ((RUNNING, self._lease_s), (DELAYED, longest_pause_s)):
                late = select(TaskRow.id).where(TaskRow.status == status, TaskRow.due_at > time + wait_s)
                moved = update(TaskRow).where(TaskRow.id.in_(late.with_for_update(skip_locked=True)))
                session.execute(moved.values(due_at=time + self._lease_s))
        with self._service.database.write() as session:
            time = now(session)
            session.execute(update(WorkerRow).where(WorkerRow.last_seen > time).values(last_seen=time))
            too_long = WorkerRow.resting_until > time + LONGEST_REST_LEASES * self._lease_s
            session.execute(update(WorkerRow).where(too_long).values(resting_until=time))

    def _release(self, task_id: int, expire_before: float) -> None:
        """Queues a delayed task, or ends a lease. If our write waited past `expire_before`, so did the heartbeats."""
        with self._service.database.write() as session:
            task = lock_task(session, task_id)
            if task.due_at is None or task.due_at > now(session):
                return
            if task.status == DELAYED:
                task.status, task.due_at, task.note = QUEUED, None, None
            elif task.status == RUNNING and now(session) < expire_before:
                message = f"The worker {task.worker_name} fell silent for more than {self._lease_s:g} s."
                fault(
                    session,
                    task,
                    Failure(kind="infrastructure", message=message),
                    self._service.settings,
                    reported=False,
                )
            else:
                return
        self._service.wakeups.ring()

    def _restart_stranded(self, time: float) -> None:
        """Restarts jobs whose netlist was made by tools that no worker has any more, as after an upgrade."""
        with self._service.database.read() as session:
            pinned = {key: route for key, route in index_of(self._service).waiting(session).items() if route.identity}
            workers = online_workers(session, self._service.settings) if pinned else []
        self._stranded_since = {
            key: self._stranded_since.get(key, time)
            for key, route in pinned.items()
            if why_unserved(route, workers) and not why_unserved(route.but(identity=None), workers)
        }
        for key, since in self._stranded_since.items():
            if time - since > _STRANDED_LEASES * self._lease_s:
                self._restart(
                    JobRow.serial.in_(select(TaskRow.job_serial).where(TaskRow.route_key == key, is_queued()))
                )

    def _restart(self, which: ColumnElement[bool]) -> None:
        with self._service.database.write() as session:
            query = select(JobRow).where(which, JobRow.finished_at.is_(None)).order_by(JobRow.serial)
            jobs = session.scalars(query.with_for_update(skip_locked=True, key_share=True)).all()
            for job in jobs:
                _log.info("restarted with the present tools", extra={"job": job.id})
                restart(session, job)
            advance(session, jobs, [])
        if jobs:
            self._service.wakeups.ring()
