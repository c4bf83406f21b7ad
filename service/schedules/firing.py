"""Turns a schedule into a sweep, and stores that with the record of its run."""

from dataclasses import replace

from sqlalchemy.orm import Session

from ...jobs.basics.documents import load_document
from ...jobs.basics.problems import invalid, not_one_of
from ...jobs.spec.job import JobSpec
from ...jobs.spec.sweep import expand_sweep
from ...jobs.suites import suites
from ..access.branches import check_new_jobs
from ..access.quotas import check_quota
from ..context import Service
from ..database.connection import now
from ..regressions.intake import add_check
from ..sources.gathering import at_revision
from ..submissions import intake
from .tables import RunRow, ScheduleRow


def prepare(service: Service, schedule: ScheduleRow, asked_by: str | None = None) -> intake.Submission:
    """The jobs of the schedule's next run. It resolves the head of the branch, so it may be slow."""
    document = schedule.sweep
    if schedule.suite:
        if schedule.suite not in suites():
            raise not_one_of("suite", schedule.suite, list(suites()), "is not known")
        document = load_document(suites()[schedule.suite].read_bytes())
    plan = expand_sweep(document, service.settings.max_sweep_points)
    if branch := schedule.branch:
        plan = plan.model_copy(update={"branch": branch, "jobs": [_at_head(spec, branch) for spec in plan.jobs]})
    # A regression shows it, with or without a branch.
    jobs = [spec.model_copy(update={"area_by_module": spec.capabilities.places}) for spec in plan.jobs]
    plan = plan.model_copy(update={"name": schedule.name, "jobs": jobs, "auxiliary": False})
    payer = asked_by or schedule.changed_by or schedule.created_by
    with service.database.read() as session:
        check_quota(session, payer, plan.priority, len(plan.jobs))
    submission = replace(intake.prepare(service, plan, submitter_of(schedule.name)), charged_to=payer)
    with service.database.read() as session:
        check_new_jobs(session, service.settings, payer, submission.jobs)
    return submission


def submitter_of(schedule: str) -> str:
    return f"schedule:{schedule}"


def _at_head(spec: JobSpec, branch: str) -> JobSpec:
    if not spec.design:
        return spec
    if not spec.design.git:
        reason = f"cannot be followed, since the design {spec.design.name} has no `git` to take it from"
        raise invalid("branch", branch, reason)
    return at_revision(spec, branch)


def add_run(
    session: Session,
    service: Service,
    name: str,
    slot: float | None,
    outcome: intake.Submission | str,
    key: str | None = None,
) -> RunRow:
    """Stores a run with its sweep and its check. An `outcome` that is a text says why there is no sweep."""
    run = RunRow(schedule=name, slot=slot, created_at=now(session), followed=False, stall_reported=False)
    if isinstance(outcome, str):
        run.problem = outcome
    else:
        run.sweep_id = sweep_id = intake.store(session, service, outcome, as_sweep=True, key=key)
        run.followed = True
        run.commit = next((job.commit for job in outcome.jobs if job.commit), None)
        add_check(session, sweep_id, schedule=name)
    session.add(run)
    return run
