"""Takes each check from round to round, and to its verdicts. Every API process runs this; they do not clash.

A round is weighed without any lock. It is stored only if no other process has stored it, or a verdict, meanwhile.
"""

import logging
from collections.abc import Sequence
from dataclasses import replace

from sqlalchemy import ColumnElement, exc, func, select, update
from sqlalchemy.orm import Session

from ...jobs.api.notices import REGRESSION, RUN_FAILED
from ...jobs.api.verdict_text import cause_lines, caveat_lines, finding_text
from ...jobs.api.verdicts import FIXED, OPEN
from ...jobs.stages.state import CANCELLED, FAILED, RUNNING, SUCCEEDED
from ..context import Service
from ..database.connection import batches, now, serialise
from ..database.tables import JOBS, JobRow, TaskRow
from ..notifications.outbox import notify
from ..submissions import control
from .judging.comparison import SeedRequest
from .judging.series import Judgement
from .queries import VERDICTS_LOCK, regression_view, rules_of
from .reruns import queue_reruns
from .series import Conclusion, StoredSeries, on_own_branch
from .tables import CheckRow, RegressionRow, VerdictRow

_log = logging.getLogger(__name__)

# Between two looks at the checks that are running.
PAUSE_S = 0.25
# The seeds that a check adds are tied to its tools' versions, which no worker may have any more.
_PATIENCE_S = 24 * 3600
_ANY_RUNNING = select(CheckRow.serial).where(CheckRow.status == RUNNING).limit(1)


def judge_checks(service: Service) -> None:
    # Mostly there is none, and this takes less of the tools' time than a session does.
    if not service.database.one_row(_ANY_RUNNING, {}):
        return
    with service.database.read() as session:
        running = session.scalars(select(CheckRow).where(CheckRow.status == RUNNING).order_by(CheckRow.serial)).all()
        ready = [check.serial for check in running if not _unfinished(session, jobs_of(check))]
        stuck = [check.serial for check in running if _is_stuck(session, check)]
    for serial in stuck:
        end_check(service, serial, FAILED, "No worker has taken the seeds that it needs for a whole day.")
    for serial in ready:
        try:
            _judge(service, serial)
        except (exc.OperationalError, exc.InterfaceError, exc.TimeoutError):
            raise
        except Exception:
            _log.exception("A check cannot be judged.")
            end_check(service, serial, FAILED, "The service met an error, which is in its log.")


def jobs_of(check: CheckRow) -> ColumnElement[bool]:
    return JobRow.sweep_id.in_([check.sweep_id, *check.added_sweeps])


def end_check(service: Service, serial: int, status: str, problem: str | None = None, stamp: object = None) -> None:
    """Stops a check that is still running, and cancels its jobs. With a `stamp`, only if nothing has happened since."""
    with service.database.write() as session:
        serialise(session, VERDICTS_LOCK)
        check = session.get_one(CheckRow, serial)
        if check.status == RUNNING and stamp in (None, _stamp(session, check)):
            check.status, check.problem, check.finished_at, check.commits = status, problem, now(session), []
            if problem and check.schedule:
                subject = f"The run of {check.schedule} could not be checked for regressions"
                notify(session, RUN_FAILED, subject, [problem], {"check": check.id, "schedule": check.schedule})
    if check.status == status:
        control.cancel(service, jobs_of(check))


def _unfinished(session: Session, which: ColumnElement[bool]) -> bool:
    return session.scalar(select(JobRow.serial).where(which, JobRow.finished_at.is_(None)).limit(1)) is not None


def _is_stuck(session: Session, check: CheckRow) -> bool:
    long_ago = now(session) - _PATIENCE_S
    if not check.added_at or check.added_at > long_ago or not _unfinished(session, jobs_of(check)):
        return False
    last_progress = session.scalar(select(func.max(TaskRow.finished_at)).join(TaskRow.job).where(jobs_of(check)))
    return (last_progress or 0) < long_ago


def _stamp(session: Session, check: CheckRow) -> object:
    """Changes whenever something is stored that a round depends on."""
    judged = select(func.count()).where(CheckRow.status == SUCCEEDED)
    closed = select(func.count()).where(RegressionRow.status != OPEN)
    # A retry makes a succeeded check a running one, so their number alone could come back to where it was.
    last_judged = select(func.max(CheckRow.finished_at)).where(CheckRow.status == SUCCEEDED)
    retries = select(func.sum(JobRow.round)).where(jobs_of(check))
    return check.status, len(check.added_sweeps), *map(session.scalar, (judged, last_judged, closed, retries))


def _judge(service: Service, serial: int) -> None:
    """One round of a check whose jobs have all ended: it queues more seeds, or stores the verdicts."""
    with service.database.read() as session:
        check = session.get_one(CheckRow, serial)
        if check.status != RUNNING or _unfinished(session, jobs_of(check)):
            return
        stamp = _stamp(session, check)
        jobs = session.scalars(JOBS.where(JobRow.sweep_id == check.sweep_id).order_by(JobRow.serial)).all()
        dropped = select(JobRow.serial).where(JobRow.sweep_id.in_(check.added_sweeps), JobRow.status == CANCELLED)
        if all(job.status == CANCELLED for job in jobs) or session.scalar(dropped.limit(1)):
            end_check(service, serial, CANCELLED, stamp=stamp)
            return
        jobs = _one_per_series(jobs)
        # On its own branch a series is compared with its last result, and again with its mark.
        comparisons = sum(2 if on_own_branch(check, job) else 1 for job in jobs)
        rules = replace(rules_of(service.settings, check), comparisons=comparisons)
        # After a retry, the series that were not run again keep their verdicts.
        judged = set(session.scalars(select(VerdictRow.job_serial).where(VerdictRow.check_id == check.id)))
        series = [
            StoredSeries(session, service.settings, check, job, rules) for job in jobs if job.serial not in judged
        ]
        judgements = [one.judge() for one in series]
        requests = _largest_requests(judgements)
        conclusions = [] if requests else list(map(StoredSeries.conclusion, series, judgements))
    with service.database.write() as session:
        serialise(session, VERDICTS_LOCK)
        check = session.get_one(CheckRow, serial)
        if _stamp(session, check) != stamp or _rest_on_deleted_jobs(session, conclusions):
            return
        if requests:
            queue_reruns(session, service, check, requests)
        else:
            _conclude(session, check, conclusions)
            check.rules = check.rules | {"smallest_change": rules.smallest_change}
    service.wakeups.ring()


def _rest_on_deleted_jobs(session: Session, conclusions: Sequence[Conclusion]) -> bool:
    """A job that a verdict was weighed against may have been deleted since it was read."""
    levels = [one.level for one in conclusions if one.level]
    named = {job for level in levels for job in (*level.marks.values(), *level.latest.values())}
    named |= {job for one in conclusions for row in one.opened for job in (row.before_job, row.mark_job) if job}
    return any(
        session.scalar(select(func.count()).where(JobRow.id.in_(ids))) != len(ids) for ids in batches(sorted(named))
    )


def _largest_requests(judgements: Sequence[Judgement]) -> dict[str, SeedRequest]:
    """The largest request for each design and setup, since series of several branches may ask for the same."""
    every = [pair for judgement in judgements for pair in judgement.requests.items()]
    return dict(sorted(every, key=lambda pair: len(pair[1].seeds)))


def _one_per_series(jobs: Sequence[JobRow]) -> list[JobRow]:
    """The job that stands for each series: its first, unless one with other seeds, modulus or board has failed."""
    chosen: dict[tuple[str, str | None], JobRow] = {}
    for job in jobs:
        first = chosen.setdefault(key := (job.series_key, job.branch), job)
        if (first.status == SUCCEEDED and job.status != SUCCEEDED) or job.failure_kind == "wrong_result":
            chosen[key] = job
    return list(chosen.values())


def _conclude(session: Session, check: CheckRow, conclusions: Sequence[Conclusion]) -> None:
    """Stores the rows of each series, and tells of the regressions that are new in a branch's history."""
    check.status, check.finished_at, check.commits, check.asked = SUCCEEDED, now(session), [], {}
    fixed = RegressionRow.id.in_([regression_id for one in conclusions for regression_id in one.fixed])
    session.execute(update(RegressionRow).where(fixed).values(status=FIXED, closed_at=now(session)))
    news: list[RegressionRow] = []
    for one in conclusions:
        for row in (one.verdict, *one.opened):
            session.merge(row)
        # Whoever proposes a change hears of its regressions from the pipeline.
        if one.level:
            session.merge(one.level)
            news += one.opened
    if news:
        _announce(session, check, news)


def _announce(session: Session, check: CheckRow, rows: Sequence[RegressionRow]) -> None:
    regressions = [regression_view(session, row) for row in rows]
    lines: list[str] = []
    for item in regressions:
        lines.append(f"{item.title}: {finding_text(item.finding)} (regression {item.id})")
        lines += [*filter(None, [item.finding.note]), *cause_lines(item.cause, 5)]
        lines += caveat_lines(item.cause.before.caveats if item.cause.before else [], item.cause.after.caveats)
    place = f"in {check.schedule}" if check.schedule else f"on {rows[0].branch or 'a run without a branch'}"
    subject = f"{len(rows)} regression{'s' if len(rows) > 1 else ''} {place}"
    listed = [item.model_dump(mode="json") for item in regressions]
    notify(session, REGRESSION, subject, lines, {"check": check.id, "schedule": check.schedule, "regressions": listed})
