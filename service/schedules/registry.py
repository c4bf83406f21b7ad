"""Makes, changes and shows schedules."""

from typing import Any

from pydantic import BaseModel, ConfigDict, Field
from sqlalchemy import select
from sqlalchemy.orm import Session

from ...jobs.api.schedules import NOT_STARTED, Schedule, ScheduledRun
from ...jobs.basics import values
from ...jobs.basics.names import Word
from ...jobs.basics.problems import InvalidInputError, Problem
from ..browsing.queries import get_sweep
from ..context import Service
from ..database.connection import now, serialise
from ..database.tables import moment
from ..errors import ConflictError, existing
from ..submissions.keys import made_with
from .firing import add_run, prepare, submitter_of
from .scheduler import plan_next
from .slots import read_cron, read_timezone
from .tables import RunRow, ScheduleRow


class ScheduleRequest(BaseModel):
    model_config = ConfigDict(
        extra="forbid",
        json_schema_extra={
            "examples": [{"name": "nightly", "cron": "30 2 * * *", "timezone": "Europe/Berlin", "suite": "nightly"}]
        },
    )

    name: Word
    cron: str = Field(max_length=200)
    timezone: str = Field(default="UTC", max_length=200)
    suite: str | None = Field(default=None, description="Either this or `sweep`.")
    sweep: dict[str, Any] | None = None
    branch: str | None = Field(default=None, description="Designs are taken from its head at each run.")
    start_within_minutes: int = Field(default=60, ge=1, le=10_080, description="A later start is reported.")
    replace: bool = Field(default=False, description="Change the schedule of this name, and keep its runs.")


def save(service: Service, wanted: ScheduleRequest, caller: str) -> None:
    if (wanted.suite is None) == (wanted.sweep is None):
        raise InvalidInputError(Problem(field="suite", message="A schedule needs either `suite` or `sweep`."))
    fields = wanted.model_dump(include={"name", "sweep", "start_within_minutes"}) | {
        "cron": read_cron(wanted.cron),
        "timezone": read_timezone(wanted.timezone),
        "suite": None if wanted.suite is None else values.text("suite", wanted.suite).lower(),
        "branch": values.text("branch", wanted.branch) if wanted.branch else None,
    }
    # What cannot be submitted is refused now, and not found out in the night.
    prepare(service, ScheduleRow(**fields, created_by=caller))
    with service.database.write() as session:
        serialise(session, "schedules")
        earlier = session.get(ScheduleRow, wanted.name, with_for_update=True)
        if earlier and not wanted.replace:
            raise ConflictError(f"There is a schedule {wanted.name} already. To change it, replace it.")
        schedule = earlier or ScheduleRow(created_by=caller, created_at=now(session))
        schedule.changed_by = caller if earlier else None
        for name, value in fields.items():
            setattr(schedule, name, value)
        plan_next(session, schedule, paused=earlier is not None and earlier.next_at is None)
        session.add(schedule)


def find(session: Session, name: str, lock: bool = False) -> ScheduleRow:
    return existing(session.get(ScheduleRow, name, with_for_update=lock), f"schedule {name}")


def set_paused(service: Service, name: str, paused: bool) -> None:
    with service.database.write() as session:
        schedule = find(session, name, lock=True)
        if paused != (schedule.next_at is None):
            plan_next(session, schedule, paused)


def run_now(service: Service, name: str, caller: str, key: str | None = None) -> ScheduledRun:
    """With the `key` of a run that this caller has asked for before, it is that run."""
    # All runs of a schedule have one submitter, whoever asks for them.
    key = key and f"{caller} {key}"
    with service.database.read() as session:
        schedule, run = find(session, name), _run_with(session, name, key)
    if run is None:
        submission = prepare(service, schedule, caller)
        with service.database.write() as session:
            find(session, name, lock=True)
            # The same request may have come twice at once.
            run = _run_with(session, name, key) or add_run(session, service, name, None, submission, key)
        service.wakeups.ring()
    return run_view(service, run)


def _run_with(session: Session, name: str, key: str | None) -> RunRow | None:
    sweep_id = made_with(session, submitter_of(name), key) if key else None
    if sweep_id is None:
        return None
    run = session.scalar(select(RunRow).where(RunRow.sweep_id == sweep_id))
    if run is None:
        raise ConflictError(f"This Idempotency-Key was used for the sweep {sweep_id}, of an earlier schedule {name}.")
    return run


def run_view(service: Service, run: RunRow) -> ScheduledRun:
    sweep = get_sweep(service, run.sweep_id, with_jobs=False) if run.sweep_id else None
    return ScheduledRun(
        slot=moment(run.slot) if run.slot else None,
        created_at=moment(run.created_at),
        status=sweep.status if sweep else NOT_STARTED,
        sweep=run.sweep_id,
        commit=run.commit,
        problem=run.problem,
        verdict=sweep and sweep.verdict,
    )


def schedule_view(service: Service, session: Session, row: ScheduleRow) -> Schedule:
    last = session.scalar(select(RunRow).where(RunRow.schedule == row.name).order_by(RunRow.serial.desc()).limit(1))
    derived = {
        "paused": row.next_at is None,
        "next_at": row.next_at and moment(row.next_at),
        "created_at": moment(row.created_at),
        "last_run": last and run_view(service, last),
    }
    return Schedule(**{name: getattr(row, name) for name in Schedule.model_fields if name not in derived}, **derived)


def schedule_views(service: Service, session: Session) -> list[Schedule]:
    rows = session.scalars(select(ScheduleRow).order_by(ScheduleRow.name)).all()
    return [schedule_view(service, session, row) for row in rows]
