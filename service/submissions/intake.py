"""Stores a submission, whole or not at all, and answers at once whatever needs no tool."""

import logging
import secrets
from dataclasses import dataclass, field

from sqlalchemy import select
from sqlalchemy.orm import Session

from ...jobs.basics.problems import invalid
from ...jobs.spec.sweep import SweepPlan
from ...jobs.stages.state import FAILED
from ..access.branches import check_new_jobs
from ..access.quotas import charge, check_quota
from ..context import Service
from ..database.connection import batches, insert_missing, now, serialise
from ..database.tables import JobRow, SourceRow, SweepRow
from ..fleet.registry import online_workers
from ..queue.pipeline import advance, finish_job
from ..queue.turns import next_turn
from ..results.keys import identify
from ..sources.gathering import gathered
from .board_names import check_board_names
from .durations import guessed_seconds, longest_first
from .keys import remember
from .new_job import job_row
from .positions import Followers, followers_of, place_commits

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Submission:
    """Jobs that are ready to be stored, once."""

    plan: SweepPlan
    submitter: str
    jobs: list[JobRow]
    # Sources that the database may lack, by digest.
    contents: dict[str, bytes] = field(default_factory=dict)
    # False for jobs that the service itself has decided on, which no token's limits hold back.
    limited: bool = True
    # The token whose limits apply, if that is not the submitter.
    charged_to: str | None = None
    followers: Followers = field(default_factory=dict)
    # How long each job may take, by its id.
    guessed_s: dict[str, float] = field(default_factory=dict)


def new_id() -> str:
    # The letter keeps spreadsheets from reading an id as a number.
    return secrets.choice("abcdf") + secrets.token_hex(8)[1:]


def prepare(service: Service, plan: SweepPlan, submitter: str) -> Submission:
    """All that needs no transaction, and may be slow: it generates the cores, and fetches designs from git."""
    service.check_disk()
    check_board_names(service, plan.jobs)
    specs, contents = gathered(service, plan.jobs)
    jobs = [job_row(new_id(), spec, plan, submitter, contents) for spec in specs]
    guessed_s = {job.id: guessed_seconds(spec) for job, spec in zip(jobs, specs, strict=True)}
    followers = followers_of(service.settings, plan.jobs, jobs)
    return Submission(plan, submitter, jobs, contents, followers=followers, guessed_s=guessed_s)


def submit(service: Service, submission: Submission, as_sweep: bool, key: str | None = None) -> str:
    """The id of the sweep, or of the plan's one job. With the `key` of an earlier submission, it is that one's."""
    # A check stores its own auxiliary jobs with `store`.
    for job in submission.jobs:
        job.trial = job.auxiliary
    with service.database.write() as session:
        target = store(session, service, submission, as_sweep, key)
    service.wakeups.ring()
    return target


def store(session: Session, service: Service, submission: Submission, as_sweep: bool, key: str | None = None) -> str:
    """`submit` within the caller's transaction, after which the caller rings `service.wakeups`."""
    plan, submitter, jobs = submission.plan, submission.submitter, submission.jobs
    target = new_id() if as_sweep else jobs[0].id
    payer = submission.charged_to or submitter
    serialise(session, f"submitter {payer}")
    if key and (earlier := remember(session, submitter, key, plan, as_sweep, target)):
        return earlier
    if submission.limited:
        check_new_jobs(session, service.settings, payer, jobs)
        check_quota(session, payer, plan.priority, len(jobs), stored=sum(job in session for job in jobs))
        charge(session, payer, len(jobs))
    if as_sweep:
        skipped = [item.model_dump() for item in plan.skipped]
        session.add(SweepRow(id=target, name=plan.name, skipped=skipped, submitter=submitter, created_at=now(session)))
        session.flush()
    queue(session, service, submission, target if as_sweep else None)
    _log.info("submitted", extra={"id": target, "jobs": len(jobs), "submitter": submitter})
    return target


def queue(session: Session, service: Service, submission: Submission, sweep_id: str | None) -> None:
    plan, submitter, jobs = submission.plan, submission.submitter, submission.jobs
    # Unused sources must not be deleted between this and the commit.
    serialise(session, "sources", shared=True)
    insert_missing(session, SourceRow, [{"digest": d, "content": c} for d, c in sorted(submission.contents.items())])
    _check_uploads_remain(session, submission)
    workers = online_workers(session, service.settings)
    place_commits(session, jobs, submission.followers)
    ordered = longest_first(session, jobs, submission.guessed_s)
    for turn, job in enumerate(ordered, next_turn(session, submitter, plan.priority)):
        identify(job)
        job.turn, job.created_at, job.sweep_id = turn, now(session), sweep_id
        job.charged_to = submission.charged_to
        if job.failure:
            finish_job(session, job, FAILED, job.failure)
    session.add_all(jobs)
    advance(session, jobs, workers)


def _check_uploads_remain(session: Session, submission: Submission) -> None:
    """One may have been deleted since `prepare` read it."""
    designs = {job.source_hash: job.sources for job in submission.jobs if job.design}
    paths = {digest: path for files in designs.values() for path, digest in files.items()}
    for batch in batches(sorted(paths.keys() - submission.contents.keys())):
        if gone := set(batch) - set(session.scalars(select(SourceRow.digest).where(SourceRow.digest.in_(batch)))):
            raise invalid("design.files", paths[min(gone)], "has been deleted from the service. Submit the job again")
