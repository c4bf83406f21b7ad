"""Keeps the table of results in step with the jobs."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from sqlalchemy import bindparam, delete, event, insert, select, update
from sqlalchemy.orm import Session

from ...jobs.api.answers import Job
from ...jobs.stages.state import Document
from ..database.connection import batches, serialise
from ..database.tables import JOBS, JobRow
from . import disproofs, keys, lines, shared
from .columns import derivation_of, description, figures
from .job_view import as_measured
from .pools import Pools
from .tables import ResultRow

_COPIED = [column.name for column in ResultRow.__table__.columns if column.name in JobRow.__table__.columns]
_ADD = insert(ResultRow)
_DROP = delete(ResultRow).where(ResultRow.serial.in_(bindparam("serials")))
_CHANGE = update(ResultRow).where(ResultRow.serial == bindparam("row"))
_POOLED = select(ResultRow.serial, ResultRow.pool_key, ResultRow.pool_state).where(
    ResultRow.pool_key.in_(bindparam("keys", expanding=True))
)


@dataclass
class _Changes:
    """What a transaction has done to jobs, and what must be judged again for it."""

    jobs: set[JobRow] = field(default_factory=set)
    retracted: set[int] = field(default_factory=set)
    pools: set[str | None] = field(default_factory=set)
    circuits: set[str] = field(default_factory=set)
    to_judge: set[lines.Line] = field(default_factory=set)


def _changes(session: Session) -> _Changes:
    return session.info.setdefault("results", _Changes())


def touch(session: Session, job: JobRow) -> None:
    """Has the results brought up to date at the commit. Call it after a job has finished, and before it restarts."""
    _changes(session).jobs.add(job)
    _changes(session).pools.add(job.pool_key)


def retract(session: Session, job: JobRow) -> None:
    """Has whatever this job showed to be wrong forgotten at the commit."""
    _changes(session).retracted.add(job.serial)


def forget(session: Session, serials: Sequence[int]) -> None:
    """Takes jobs that are about to be deleted out of the results. The others are judged again at the commit."""
    serialise(session, "results")
    changes = _changes(session)
    changes.circuits |= disproofs.drop(session, serials)
    for batch in batches(serials):
        session.connection().execute(_DROP, {"serials": batch})
        query = select(JobRow.series_key, JobRow.branch, JobRow.pool_key).where(JobRow.serial.in_(batch))
        for series, branch, pool in session.execute(query):
            changes.to_judge.add((series, branch))
            changes.pools.add(pool)


@event.listens_for(Session, "before_commit")
def _settle_changes(session: Session) -> None:
    if changes := session.info.pop("results", None):
        session.flush()
        lines.mark(session, _store(session, changes))


def derive_again(session: Session) -> None:
    """Brings the rows up to this release, which may have other keys, other weights for a part, or other metrics."""
    stale = set(_give_keys(session))
    for device, derivation in session.execute(select(ResultRow.device, ResultRow.derivation).distinct()).all():
        if derivation != derivation_of(device):
            alike = (ResultRow.device == device, ResultRow.derivation == derivation)
            stale.update(session.scalars(select(ResultRow.serial).where(*alike)))
    changed: set[lines.Line] = set()
    for batch in batches(sorted(stale)):
        jobs = session.scalars(JOBS.where(JobRow.serial.in_(batch))).all()
        changed |= _store(session, _Changes(jobs=set(jobs)))
        shared.derive_again(session, batch)
    lines.mark(session, changed)


def _give_keys(session: Session) -> Sequence[int]:
    """Gives the jobs of an earlier release their keys, and returns their serials."""
    serials = session.scalars(select(JobRow.serial).where(JobRow.circuit_key.is_(None))).all()
    for batch in batches(serials):
        for job in session.scalars(JOBS.where(JobRow.serial.in_(batch))).all():
            keys.identify(job)
            if job.finished_at is not None:
                keys.key_figures(job)
        session.flush()
    return serials


def _store(session: Session, changes: _Changes) -> set[lines.Line]:
    """Writes the rows and the evidence of the jobs that have changed, and returns the lines to judge again."""
    shown = [job for job in changes.jobs if job.result_key]
    pools = Pools(session, [job.pool_key for job in shown])
    rows = [_summary(job, view, pools) for job, view in zip(shown, _measured(shown, pools), strict=True)]
    # This is the last lock of its transaction, so nothing that holds it waits for another. No job is changed below.
    serialise(session, "results")
    for batch in batches([job.serial for job in changes.jobs]):
        session.connection().execute(_DROP, {"serials": batch})
    if rows:
        session.connection().execute(_ADD, rows)
    _pool_again(session, changes.pools)
    circuits = changes.circuits | disproofs.drop(session, changes.retracted) | disproofs.record(session, changes.jobs)
    own = {(job.series_key, job.branch) for job in changes.jobs if not job.auxiliary}
    return changes.to_judge | own | lines.lines_with(session, circuits)


def _pool_again(session: Session, pool_keys: Collection[str | None]) -> None:
    """Derives the figures of each row whose pool has gained or lost seeds, also through another transaction."""
    pools = Pools(session, pool_keys)
    states = {key: pools.state(key) for key in pool_keys}
    found = (session.connection().execute(_POOLED, {"keys": batch}) for batch in batches(sorted(filter(None, states))))
    for batch in batches([serial for rows in found for serial, key, state in rows if state != states[key]]):
        jobs = session.scalars(JOBS.where(JobRow.serial.in_(batch))).all()
        pairs = zip(jobs, _measured(jobs, pools), strict=True)
        session.connection().execute(_CHANGE, [{"row": job.serial} | _figures(job, view, pools) for job, view in pairs])


def _measured(jobs: Sequence[JobRow], pools: Pools) -> list[Job]:
    return [as_measured(job, pool=pool) for job, pool in zip(jobs, pools.of_results(jobs), strict=True)]


def _summary(row: JobRow, job: Job, pools: Pools) -> Document:
    """The job's row. Whether it stands is left to `lines.mark`."""
    copied = {name: getattr(row, name) for name in _COPIED}
    return {**copied, **description(job, row.fixed_modulus), **_figures(row, job, pools), "latest": False}


def _figures(row: JobRow, job: Job, pools: Pools) -> Document:
    return figures(job) | {"pool_state": pools.state(row.pool_key)}
