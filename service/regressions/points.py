"""A point is all that is known of one design with one version of the tools: each seed of every such job, once."""

from collections.abc import Collection
from dataclasses import dataclass

from sqlalchemy import Select, case, func, select
from sqlalchemy.orm import Session, selectinload

from ...jobs.api.answers import Source
from ...jobs.api.verdicts import AREA, CONDITIONS, CYCLES, FMAX
from ...jobs.basics.digests import json_digest
from ...jobs.metrics.derivation import Number
from ..database.tables import JobRow
from ..queue.stages import has_figures, measuring_tools
from ..results.job_view import job_view

JOBS = select(JobRow).options(selectinload(JobRow.tasks))
ANSWERED = ~JobRow.auxiliary & (JobRow.result_key.is_not(None) | JobRow.failure_kind.in_(CONDITIONS.values()))


@dataclass(frozen=True)
class Point:
    job: JobRow
    # A metric that is unknown is left out.
    samples: dict[str, list[Number]]
    # Those that failed too.
    seeds: frozenset[int]

    @property
    def netlist(self) -> object:
        synthesis = self.job.task_of("synthesise")
        constraints = (self.job.spec["design"] or {}).get("constraints", ())
        made = synthesis and synthesis.products
        return (made, [self.job.sources[path] for path in constraints]) if made else subject(self.job)


def subject(job: JobRow) -> str:
    """Equal for jobs that give the tools the same thing to measure."""
    design = job.spec["design"] or {}
    shape = [design.get(name) for name in ("top", "sources", "include_dirs", "constraints", "scripts", "interface")]
    # A run that was imported without its sources is like no other.
    return json_digest([job.series_key, job.source_hash, shape, None if job.sources else job.id])


def source_of(job: JobRow) -> Source:
    return Source(hash=job.source_hash, branch=job.branch, commit=job.commit, dirty=job.dirty)


def has_answer(job: JobRow) -> bool:
    """It says something of the design, and not only of a tool or a machine."""
    return job.finished_at is not None and (has_figures(job) or job.failure_kind in CONDITIONS.values())


def setup_of(job: JobRow) -> dict[str, object]:
    """All that moves the figures and is not the design's doing."""
    effort = {"search_runs": job.spec["search_runs"]} if job.spec["search_runs"] else {}
    return {**measuring_tools(job), "method": job.method, **effort}


def tool_change(before: JobRow, after: JobRow) -> str | None:
    """Only the tools that both have used can differ: a job that failed early never met the later ones."""
    old, new = setup_of(before), setup_of(after)
    return (
        ", ".join(f"{name} {old[name]} to {new[name]}" for name in old if old[name] != new.get(name, old[name])) or None
    )


def point_of(session: Session, job: JobRow, like: JobRow) -> Point | None:
    """The design of `job` as the tools of `like` have measured it, if they have."""
    # Night after night an unchanged design gives equal jobs, of which one is enough.
    equal = (JobRow.result_key, JobRow.failure_kind, JobRow.seeds, JobRow.spec["first_seed"].as_integer())
    distinct = (
        select(func.max(JobRow.serial))
        .where(JobRow.series_key == job.series_key, JobRow.source_hash == job.source_hash, JobRow.method == like.method)
        .group_by(*equal, case((JobRow.auxiliary, JobRow.serial)))
    )
    others = session.scalars(JOBS.where(JobRow.serial.in_(distinct.correlate(None))).order_by(JobRow.serial.desc()))
    wanted = subject(job)
    alike = [row for row in (job, like, *others) if subject(row) == wanted and has_answer(row)]
    alike = [row for row in alike if not tool_change(row, like)]
    return _pooled(alike[0], alike) if alike else None


def _pooled(job: JobRow, alike: Collection[JobRow]) -> Point:
    samples: dict[str, list[Number]] = {}
    if (simulation := job.task_of("simulate")) and simulation.figures:
        samples["correct"] = [1]
    if not has_figures(job):
        samples.update((name, [0]) for name, kind in CONDITIONS.items() if job.failure_kind == kind)
        return Point(job, samples, frozenset())
    tried: set[int] = set()
    own = job_view(job, lambda _: None)
    by_seed = {}
    for row in filter(has_figures, alike):
        seeds = range(row.spec["first_seed"], row.spec["first_seed"] + row.seeds)
        if not tried.issuperset(seeds):
            tried.update(seeds)
            runs = (own if row is job else job_view(row, lambda _: None)).runs
            by_seed = {run.seed: run.metrics for run in runs if run.counted and run.metrics} | by_seed
    samples.update(builds=[1], fits=[1])
    for name in (FMAX, *AREA, *CYCLES):
        each = [own.metrics] if name in CYCLES or not by_seed else [by_seed[seed] for seed in sorted(by_seed)]
        if getattr(own.metrics, name) is not None:
            samples[name] = [value for metrics in each if (value := getattr(metrics, name)) is not None]
    return Point(job, samples, frozenset(tried))


def history_serials(series: str, branch: str | None) -> Select[int]:
    """The job with which each commit first appeared, for each version of the tools. Without a commit, every job."""
    same = (JobRow.commit, JobRow.dirty, JobRow.source_hash, JobRow.result_key, JobRow.failure_kind)
    return (
        select(func.min(JobRow.serial))
        .where(JobRow.series_key == series, JobRow.branch == branch, ANSWERED)
        .group_by(*same, case((JobRow.commit.is_(None), JobRow.serial)))
        .correlate(None)
    )


def results_before(job: JobRow, branch: str | None) -> Select[JobRow]:
    """What a branch had for this job's series when it was submitted, newest first. Uncommitted work is no baseline."""
    earlier = JobRow.serial.in_(history_serials(job.series_key, branch)) & (JobRow.serial < job.serial)
    return JOBS.where(earlier, ~JobRow.dirty).order_by(JobRow.serial.desc())
