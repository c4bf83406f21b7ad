"""Takes each check from round to round, and to its verdicts. Every API process runs this; they do not clash.

A round is weighed without any lock. It is stored only if no other process has stored it, or a verdict, meanwhile.
"""

import logging
import threading
from collections.abc import Sequence
from dataclasses import replace

from sqlalchemy import ColumnElement, exc, func, select, update
from sqlalchemy.orm import Session

from ...jobs.api.answers import CANCELLED, FAILED, RUNNING, SUCCEEDED
from ...jobs.api.notices import REGRESSION, RUN_FAILED
from ...jobs.api.verdict_text import cause_lines, caveat_lines, finding_text
from ...jobs.api.verdicts import FIXED, OPEN
from ..context import Service
from ..database.connection import now, serialise
from ..database.tables import JobRow, TaskRow
from ..errors import first_line
from ..notifications.outbox import notify
from ..submissions import control
from .causes import Causes
from .points import JOBS
from .queries import VERDICTS_LOCK, regression_view, rules_of
from .reruns import queue_reruns
from .scales import Scales
from .series import Judgement, SeriesJudge, on_own_branch
from .tables import CheckRow, RegressionRow, VerdictRow

_log = logging.getLogger(__name__)

_PAUSE_S = 0.25
# The seeds that a check adds are tied to its tools' versions, which no worker may have any more.
_PATIENCE_S = 24 * 3600


def judge_forever(service: Service, stop: threading.Event) -> None:
    failing = False
    while not stop.wait(_PAUSE_S):
        try:
            judge_checks(service)
            failing = False
        except Exception as error:
            if not failing:
                _log.warning("Checks cannot be judged: %s", first_line(error))
            failing = True


def judge_checks(service: Service) -> None:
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


def end_check(service: Service, serial: int, status: str, problem: str | None = None) -> None:
    """Stops a check that is still running, without verdicts, and cancels its jobs."""
    with service.database.write() as session:
        serialise(session, VERDICTS_LOCK)
        check = session.get_one(CheckRow, serial)
        if check.status == RUNNING:
            check.status, check.problem, check.finished_at, check.commits = status, problem, now(session), []
            if problem and check.schedule:
                subject = f"The run of {check.schedule} could not be checked for regressions"
                notify(session, RUN_FAILED, subject, [problem], {"check": check.id, "schedule": check.schedule})
    control.cancel(service, jobs_of(check))


def _unfinished(session: Session, which: ColumnElement[bool]) -> bool:
    return session.scalar(select(JobRow.serial).where(which, JobRow.finished_at.is_(None)).limit(1)) is not None


def _is_stuck(session: Session, check: CheckRow) -> bool:
    long_ago = now(session) - _PATIENCE_S
    if not check.added_at or check.added_at > long_ago or not _unfinished(session, jobs_of(check)):
        return False
    return (
        session.scalar(select(func.max(TaskRow.finished_at)).join(TaskRow.job).where(jobs_of(check))) or 0
    ) < long_ago


def _stamp(session: Session, check: CheckRow) -> object:
    """Changes whenever something is stored that a round depends on."""
    judged = select(func.count()).where(CheckRow.status == SUCCEEDED)
    closed = select(func.count()).where(RegressionRow.status != OPEN)
    return check.status, len(check.added_sweeps), session.scalar(judged), session.scalar(closed)


def _judge(service: Service, serial: int) -> None:
    with service.database.read() as session:
        check = session.get_one(CheckRow, serial)
        if check.status != RUNNING or _unfinished(session, jobs_of(check)):
            return None
        stamp = _stamp(session, check)
        jobs = session.scalars(JOBS.where(JobRow.sweep_id == check.sweep_id).order_by(JobRow.serial)).all()
        dropped = select(JobRow.serial).where(JobRow.sweep_id.in_(check.added_sweeps), JobRow.status == CANCELLED)
        if all(job.status == CANCELLED for job in jobs) or session.scalar(dropped.limit(1)):
            return end_check(service, serial, CANCELLED)
        jobs = _one_per_series(jobs)
        # On its own branch a series is compared with its last result, and again with its accepted level.
        comparisons = sum(1 + on_own_branch(check, job) for job in jobs)
        rules = replace(rules_of(service.settings, check), comparisons=comparisons)
        scales = Scales(session, rules, service.settings.max_vendor_seeds, check.asked)
        causes = Causes(session, service.settings, check)
        judgements = [SeriesJudge(session, check, job, scales, causes).judge() for job in jobs]
        with service.database.write() as writing:
            serialise(writing, VERDICTS_LOCK)
            check = writing.get_one(CheckRow, serial)
            if _stamp(writing, check) != stamp:
                return None
            if scales.wants:
                queue_reruns(writing, service, check, scales.wants)
            else:
                _conclude(writing, check, judgements)
                check.rules = check.rules | {"smallest_change": rules.smallest_change}
    service.wakeups.ring()
    return None


def _one_per_series(jobs: Sequence[JobRow]) -> list[JobRow]:
    """Jobs may differ only in their seeds, modulus or board. The first stands for them all, unless another failed."""
    chosen: dict[tuple[str, str | None], JobRow] = {}
    for job in jobs:
        first = chosen.setdefault(key := (job.series_key, job.branch), job)
        if (first.status == SUCCEEDED and job.status != SUCCEEDED) or job.failure_kind == "wrong_result":
            chosen[key] = job
    return list(chosen.values())


def _conclude(session: Session, check: CheckRow, judgements: Sequence[Judgement]) -> None:
    check.status, check.finished_at, check.commits, check.asked = SUCCEEDED, now(session), [], {}
    news: list[RegressionRow] = []
    for judgement in judgements:
        document = judgement.verdict.model_dump(mode="json")
        session.add(VerdictRow(job_serial=judgement.job_serial, check_id=check.id, document=document))
        if judgement.fixed:
            mended = update(RegressionRow).where(RegressionRow.id.in_(judgement.fixed))
            session.execute(mended.values(status=FIXED, closed_at=now(session)))
        for row in judgement.regressions:
            row.created_at = row.created_at or now(session)
            session.merge(row)
        # Whoever proposes a change hears of its regressions from the pipeline.
        if judgement.level:
            session.merge(judgement.level)
            news += judgement.regressions
    if news:
        _report(session, check, news)


def _report(session: Session, check: CheckRow, rows: Sequence[RegressionRow]) -> None:
    regressions = [regression_view(session, row) for row in rows]
    lines: list[str] = []
    for item in regressions:
        lines += [f"{item.title}: {finding_text(item.finding)} (regression {item.id})", *cause_lines(item.cause, 5)]
        lines += caveat_lines(item.cause.before.caveats if item.cause.before else [], item.cause.after.caveats)
    place = f"in {check.schedule}" if check.schedule else f"on {rows[0].branch or 'a run without a branch'}"
    subject = f"{len(rows)} regression{'s' * (len(rows) > 1)} {place}"
    listed = [item.model_dump(mode="json") for item in regressions]
    notify(session, REGRESSION, subject, lines, {"check": check.id, "schedule": check.schedule, "regressions": listed})
