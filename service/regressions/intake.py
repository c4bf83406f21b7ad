"""Reads the request for a check, and stores it together with its sweep and that of the merge base."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import Any

from pydantic import BaseModel, ConfigDict, Field
from sqlalchemy import select
from sqlalchemy.orm import Session

from ...jobs.api.verdicts import MOST_COMMITS, Commit
from ...jobs.basics import values
from ...jobs.basics.problems import InvalidInputError, invalid
from ...jobs.designs.design import Git
from ...jobs.spec.job import JobSpec
from ...jobs.spec.sweep import SweepPlan, expand_sweep
from ...jobs.stages.state import RUNNING
from ..context import Service
from ..database.connection import now
from ..database.tables import JobRow
from ..errors import ConflictError
from ..settings import Percent, Seeds
from ..sources.gathering import at_revision, git_of
from ..sources.repository import Repository
from ..submissions.intake import Submission, new_id, prepare, store
from .tables import CheckRow

_EXAMPLE: dict[str, Any] = {"sweep": {"algorithm": "iddmm", "branch": "faster-adder"}, "baseline": "main"}


class CheckRequest(BaseModel):
    model_config = ConfigDict(extra="forbid", json_schema_extra={"examples": [_EXAMPLE]})

    sweep: dict[str, Any] = Field(description="As for `/sweeps`. With `auxiliary`, no regression is recorded.")
    baseline: str | None = Field(default=None, description="The branch to compare with; by default the sweep's own.")
    base: dict[str, Any] | None = Field(
        default=None, description="The sweep as it was at the merge base. For designs from git the service finds that."
    )
    commits: list[Commit] = Field(
        default=[], max_length=MOST_COMMITS, description="Oldest first, from the baseline's own on."
    )
    series: list[str] = Field(default=[], description="Run only these series of the sweep.")
    smallest_change: Percent | None = Field(default=None, description="In percent.")
    max_seeds: Seeds | None = None


def submit_check(service: Service, wanted: CheckRequest, submitter: str, key: str | None) -> str:
    baseline = None if wanted.baseline is None else values.text("baseline", wanted.baseline)
    plan = _at_checked_revision(expand_sweep(wanted.sweep, service.settings.max_sweep_points), baseline)
    candidate = prepare(service, plan, submitter)
    if wanted.series:
        candidate = replace(candidate, jobs=[job for job in candidate.jobs if job.series_key in wanted.series])
        if not candidate.jobs:
            raise invalid("series", wanted.series[0], "is not in this sweep")
    _check_names(candidate.jobs)
    base, problem = _bases(service, wanted, baseline, candidate)
    if base and _has_a_series_on_two_branches(candidate.jobs):
        raise invalid("baseline", baseline, "cannot serve several branches of one design; check each by itself")
    with service.database.write() as session:
        sweep_id = store(session, service, candidate, True, key)
        if sweep_id != candidate.jobs[0].sweep_id:
            if earlier := session.scalar(select(CheckRow.id).where(CheckRow.sweep_id == sweep_id)):
                return earlier
            raise ConflictError(f"The Idempotency-Key {key} was used for the sweep {sweep_id}, which is no check.")
        check = add_check(
            session,
            sweep_id,
            baseline=baseline,
            added_sweeps=[store(session, service, base, True)] if base else [],
            bases={job.series_key: job.id for job in base.jobs} if base else {},
            problem=problem,
            commits=[commit.model_dump() for commit in wanted.commits],
            rules=wanted.model_dump(include={"smallest_change", "max_seeds"}, exclude_none=True),
            budgets=plan.budgets or {},
            min_assurance=plan.min_assurance,
        )
    service.wakeups.ring()
    return check.id


def add_check(session: Session, sweep_id: str, **fields: Any) -> CheckRow:
    """Has a sweep judged once it has run. Call it in the transaction that stores the sweep, after that."""
    empty = {"bases": {}, "commits": [], "rules": {}, "budgets": {}, "added_sweeps": [], "asked": {}}
    row = CheckRow(id=new_id(), status=RUNNING, sweep_id=sweep_id, created_at=now(session), **empty | fields)
    session.add(row)
    return row


def _at_checked_revision(plan: SweepPlan, baseline: str | None) -> SweepPlan:
    """A design from git is taken at what is being checked, unless it is pinned to something other than the baseline."""

    def follows(git: Git | None) -> bool:
        return git is not None and (plan.auxiliary or (not git.commit and git.ref in ("HEAD", baseline)))

    ref = plan.commit or plan.branch
    return plan.with_jobs([at_revision(spec, ref) if ref and follows(git_of(spec)) else spec for spec in plan.jobs])


def _has_a_series_on_two_branches(jobs: Sequence[JobRow]) -> bool:
    return len({(job.series_key, job.branch) for job in jobs}) > len({job.series_key for job in jobs})


def _check_names(jobs: Sequence[JobRow]) -> None:
    sources: dict[tuple[str, str | None], object] = {}
    for job in jobs:
        own = job.source_hash, (job.spec["design"] or {}).get("top")
        if sources.setdefault((job.series_key, job.branch), own) != own:
            raise invalid("design.name", job.design, "names two different designs, whose histories would be mixed")


def _bases(
    service: Service, wanted: CheckRequest, baseline: str | None, candidate: Submission
) -> tuple[Submission | None, str | None]:
    """The jobs at the merge base, or why it cannot be built. The service has built-in cores only as they are now."""
    plan = candidate.plan
    try:
        if wanted.base is not None:
            base = _at_checked_revision(expand_sweep(wanted.base, service.settings.max_sweep_points), baseline)
        else:
            base = SweepPlan(jobs=_at_merge_base(service, plan, baseline))
        specs = [spec.model_copy(update={"board": None}) for spec in base.jobs if spec.design]
        options = {"name": f"Merge base of {plan.name or 'a check'}", "branch": baseline, "priority": plan.priority}
        submission = prepare(
            service, SweepPlan(jobs=specs, commit=base.commit, auxiliary=True, **options), candidate.submitter
        )
    except InvalidInputError as error:
        return None, f"The merge base cannot be built. {error}"
    series = {job.series_key for job in candidate.jobs}
    jobs = {job.series_key: job for job in reversed(submission.jobs) if job.series_key in series}
    return (replace(submission, jobs=[*reversed(jobs.values())]) if jobs else None), None


def _at_merge_base(service: Service, plan: SweepPlan, baseline: str | None) -> list[JobSpec]:
    if baseline is None:
        return []

    @cache
    def merge_base(url: str, ref: str) -> str | None:
        repository = Repository(service.settings, url)
        name, head = repository.resolve(ref)
        if (plan.branch or name) == baseline:
            return None
        return repository.merge_base(head, repository.resolve(baseline)[1])

    found = [(spec, merge_base(git.url, git.commit or git.ref)) for spec in plan.jobs if (git := git_of(spec))]
    return [at_revision(spec, commit) for spec, commit in found if commit]
