"""Queues more seeds of a stored job. Its sources are kept for good, so any baseline can be measured again."""

from collections.abc import Mapping

from sqlalchemy import select
from sqlalchemy.orm import Session

from ...jobs.api.answers import QUEUED
from ...jobs.spec.sweep import SweepPlan
from ...jobs.stages.figures import METHOD
from ..context import Service
from ..database.connection import now
from ..database.tables import JobRow
from ..queue.stages import RUN_STAGES
from ..submissions.intake import Submission, new_id, store
from .scales import Want
from .tables import CheckRow

# The sources and the contract are copied, and not made anew: a built-in core may have changed since.
_KEPT = (
    *("algorithm", "design", "device", "toolchain", "n_bits", "k", "version", "params", "modulus", "target_mhz"),
    *("strategy", "contract", "vectors", "sources", "source_hash", "branch", "commit", "dirty", "origin"),
    *("fmax_method", "series_key"),
)


def queue_reruns(session: Session, service: Service, check: CheckRow, wants: Mapping[str, Want]) -> None:
    first = session.scalars(select(JobRow).where(JobRow.sweep_id == check.sweep_id).limit(1)).one()
    plan = SweepPlan([], [], name=f"More seeds for check {check.id}", auxiliary=True, priority=first.priority)
    submission = Submission(plan, first.submitter, [_rerun(want) for want in wants.values()])
    check.added_sweeps = [*check.added_sweeps, store(session, service, submission, as_sweep=True)]
    check.asked = check.asked | {key: [*check.asked.get(key, ()), *want.seeds] for key, want in wants.items()}
    check.added_at = now(session)


def _rerun(want: Want) -> JobRow:
    job, like = want.job, want.like
    pins = next((task.identity["tools"] for task in like.tasks_of("synthesise", *RUN_STAGES) if task.identity), {})
    seeds = {"seeds": len(want.seeds), "first_seed": want.seeds.start}
    effort = {name: like.spec[name] for name in ("labels", "search_runs")}
    return JobRow(
        **{name: getattr(job, name) for name in _KEPT},
        id=new_id(),
        status=QUEUED,
        spec=job.spec | seeds | effort | {"board": None, "tools": pins},
        seeds=len(want.seeds),
        imported=False,
        method=METHOD,
        fresh=False,
        auxiliary=True,
        submitter=like.submitter,
        priority=like.priority,
        round=0,
        tasks=[],
    )
