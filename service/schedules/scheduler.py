"""Fires the slots that are due. Every API process runs this, and each slot still fires once."""

import logging
from uuid import uuid4

from sqlalchemy import select
from sqlalchemy.orm import Session

from ...jobs.api.notices import RUN_NOT_STARTED
from ...jobs.basics.problems import InvalidInputError
from ..context import Service
from ..database.connection import now
from ..errors import ServiceError
from ..notifications.outbox import notify
from ..submissions.intake import Submission
from .firing import add_run, prepare
from .following import follow_runs
from .slots import local_time, next_slot
from .tables import RunRow, ScheduleRow

_log = logging.getLogger(__name__)

# Less than this is the jitter of a clock, and not a clock that was set back.
_JITTER_S = 60


def tend_schedules(service: Service) -> None:
    fire_due(service)
    follow_runs(service)


def plan_next(session: Session, schedule: ScheduleRow, paused: bool = False) -> None:
    """Sets the next slot from now on. Those that have passed are left behind, so downtime gives one catch-up."""
    schedule.stamp, schedule.planned_at = uuid4().hex, now(session)
    schedule.next_at = None if paused else next_slot(schedule.cron, schedule.timezone, now(session))
    schedule.problem = schedule.failing_since = schedule.tried_at = None


def fire_due(service: Service) -> None:
    with service.database.read() as session:
        at = now(session)
        due = (ScheduleRow.next_at <= at) | (ScheduleRow.planned_at > at + _JITTER_S)
        schedules = session.scalars(select(ScheduleRow).where(ScheduleRow.next_at.is_not(None), due)).all()
    for schedule in schedules:
        if schedule.tried_at is None or abs(at - schedule.tried_at) >= service.settings.retry_s:
            _fire(service, schedule, _prepared(service, schedule) if (schedule.next_at or 0) <= at else None)


def _prepared(service: Service, schedule: ScheduleRow) -> Submission | str:
    try:
        return prepare(service, schedule)
    except (InvalidInputError, ServiceError) as error:
        return str(error)
    except Exception:
        _log.exception("A schedule could not be prepared.", extra={"schedule": schedule.name})
        return "The service met an error, which is in its log."


def _fire(service: Service, seen: ScheduleRow, outcome: Submission | str | None) -> None:
    """Claims the slot and stores its jobs in one transaction. Without an outcome, the clock has been set back."""
    with service.database.write() as session:
        schedule = session.get(ScheduleRow, seen.name, with_for_update=True)
        if schedule is None or schedule.stamp != seen.stamp or (slot := schedule.next_at) is None:
            return
        at, patience_s = now(session), 60 * schedule.start_within_minutes
        fired = session.scalar(select(RunRow.serial).where(RunRow.schedule == seen.name, RunRow.slot == slot))
        if outcome is not None and not fired:
            first_try = schedule.failing_since or at
            if isinstance(outcome, str) and at - first_try < patience_s:
                schedule.problem, schedule.failing_since, schedule.tried_at = outcome, first_try, at
                return
            run = add_run(session, service, schedule.name, slot, outcome)
            if run.problem or first_try - slot > patience_s:
                _report(session, schedule, slot, run)
        plan_next(session, schedule)
    service.wakeups.ring()


def _report(session: Session, schedule: ScheduleRow, slot: float, run: RunRow) -> None:
    due = f"It was due at {local_time(slot, schedule.timezone)}."
    reason = run.problem or f"No service was running then. One catch-up has now begun, as sweep {run.sweep_id}."
    data = {"schedule": schedule.name, "sweep": run.sweep_id, "reason": reason}
    subject = f"{schedule.name} did not start{'' if run.problem else ' on time'}"
    notify(session, RUN_NOT_STARTED, subject, [due, reason], data)
