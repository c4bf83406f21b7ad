"""Reads the request for a check, and stores it together with its sweep and that of the merge base."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from pydantic import BaseModel, ConfigDict, Field
from sqlalchemy import select

from ...jobs.api.verdicts import MOST_COMMITS, Commit
from ...jobs.basics import values
from ...jobs.basics.problems import InvalidInputError, invalid
from ...jobs.designs.design import Git
from ...jobs.spec.job import JobSpec
from ...jobs.spec.sweep import SweepPlan, expand_sweep
from ..context import Service
from ..database.tables import JobRow
from ..errors import ConflictError
from ..settings import Percent, Seeds
from ..sources.repository import Repository
from ..submissions.intake import Submission, prepare, store
from .nightly import add_check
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


@dataclass(frozen=True)
class _Bases:
    submission: Submission | None = None
    problem: str | None = None


def submit_check(service: Service, wanted: CheckRequest, submitter: str, key: str | None) -> str:
    baseline = None if wanted.baseline is None else values.text("baseline", wanted.baseline)
    plan = expand_sweep(wanted.sweep, service.settings.max_sweep_points)
    candidate = prepare(service, _following(plan, baseline), submitter)
    if wanted.series:
        candidate = replace(candidate, jobs=[job for job in candidate.jobs if job.series_key in wanted.series])
        if not candidate.jobs:
            raise invalid("series", wanted.series[0], "is not in this sweep")
    _check_names(candidate.jobs)
    bases = _bases(service, wanted, baseline, plan, candidate)
    with service.database.write() as session:
        sweep_id = store(session, service, candidate, True, key)
        if sweep_id != candidate.jobs[0].sweep_id:
            if earlier := session.scalar(select(CheckRow.id).where(CheckRow.sweep_id == sweep_id)):
                return earlier
            raise ConflictError(f"The Idempotency-Key {key} was used for the sweep {sweep_id}, which is no check.")
        base = bases.submission
        check = add_check(
            session,
            sweep_id,
            baseline=baseline,
            added_sweeps=[store(session, service, base, True)] if base else [],
            bases={job.series_key: job.id for job in base.jobs} if base else {},
            problem=bases.problem,
            commits=[commit.model_dump() for commit in wanted.commits],
            rules=wanted.model_dump(include={"smallest_change", "max_seeds"}, exclude_none=True),
            budgets=plan.budgets or {},
        )
    service.wakeups.ring()
    return check.id


def _git_of(spec: JobSpec) -> Git | None:
    return spec.design and spec.design.git


def _at(spec: JobSpec, ref: str) -> JobSpec:
    assert spec.design and spec.design.git
    git = spec.design.git.model_copy(update={"ref": ref, "commit": None})
    return spec.model_copy(update={"design": spec.design.but(git=git)})


def _following(plan: SweepPlan, baseline: str | None) -> SweepPlan:
    """A design from git is taken at what is being checked, unless it is pinned to something other than the baseline."""

    def follows(git: Git | None) -> bool:
        return git is not None and (plan.auxiliary or (not git.commit and git.ref in ("HEAD", baseline)))

    ref = plan.commit or plan.branch
    return plan.with_jobs([_at(spec, ref) if ref and follows(_git_of(spec)) else spec for spec in plan.jobs])


def _check_names(jobs: Sequence[JobRow]) -> None:
    sources: dict[tuple[str, str | None], object] = {}
    for job in jobs:
        own = job.source_hash, (job.spec["design"] or {}).get("top")
        if sources.setdefault((job.series_key, job.branch), own) != own:
            raise invalid("design.name", job.design, "names two different designs, whose histories would be mixed")


def _bases(
    service: Service, wanted: CheckRequest, baseline: str | None, plan: SweepPlan, candidate: Submission
) -> _Bases:
    """The jobs at the merge base. Built-in cores have none, since the service has them only as they are now."""
    try:
        if wanted.base is not None:
            base = _following(expand_sweep(wanted.base, service.settings.max_sweep_points), baseline)
        else:
            base = SweepPlan(jobs=_at_merge_base(service, _following(plan, baseline), baseline))
        specs = [spec.model_copy(update={"board": None}) for spec in base.jobs if spec.design]
        options = {"name": f"Merge base of {plan.name or 'a check'}", "branch": baseline, "priority": plan.priority}
        submission = prepare(
            service, SweepPlan(jobs=specs, commit=base.commit, auxiliary=True, **options), candidate.submitter
        )
    except InvalidInputError as error:
        return _Bases(problem=f"The merge base cannot be built. {error}")
    series = {job.series_key for job in candidate.jobs}
    jobs = {job.series_key: job for job in reversed(submission.jobs) if job.series_key in series}
    return _Bases(replace(submission, jobs=[*reversed(jobs.values())]) if jobs else None)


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

    found = [(spec, merge_base(git.url, git.commit or git.ref)) for spec in plan.jobs if (git := _git_of(spec))]
    return [_at(spec, commit) for spec, commit in found if commit]
