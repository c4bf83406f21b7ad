"""Stores a submission, whole or not at all, and answers at once whatever needs no tool."""

import logging
import secrets
from dataclasses import asdict

from sqlalchemy.orm import Session

from ...hdl.description import Core
from ...hdl.sources import sources
from ...jobs.capacity import least_needed, shortfall
from ...jobs.devices import find_device
from ...jobs.effort import vector_count
from ...jobs.figures import METHOD, Failure
from ...jobs.spec import JobSpec
from ...jobs.sweep import SweepPlan
from ...jobs.views import FAILED, QUEUED
from ..context import Service
from ..database.connection import insert_missing, now, serialise
from ..database.tables import IdempotencyRow, JobRow, SourceRow, SweepRow, searchable
from ..digests import json_digest, text_digest
from ..errors import ConflictError
from ..fleet.registry import online_workers
from ..queue.pipeline import advance, finish_job
from ..queue.turns import next_turn

_log = logging.getLogger(__name__)

_FILTERED = {"algorithm", "device", "toolchain", "n_bits", "k", "version", "modulus", "target_mhz", "seeds"}


def submit(service: Service, plan: SweepPlan, as_sweep: bool, submitter: str, key: str | None) -> str:
    """The id of the sweep, or of the plan's one job. With the `key` of an earlier submission, it is that one's."""
    service.check_disk()
    texts: dict[str, str] = {}
    jobs = [_job(spec, plan, submitter, texts) for spec in plan.jobs]
    target = _new_id() if as_sweep else jobs[0].id
    with service.database.write() as session:
        serialise(session, f"submitter {submitter}")
        if key and (earlier := _remember(session, submitter, key, _request_digest(plan, as_sweep), target)):
            return earlier
        if as_sweep:
            skipped = [item.model_dump() for item in plan.skipped]
            session.add(
                SweepRow(id=target, name=plan.name, skipped=skipped, submitter=submitter, created_at=now(session))
            )
            session.flush()
        insert_missing(session, SourceRow, [{"digest": digest, "text": texts[digest]} for digest in sorted(texts)])
        workers = online_workers(session, service.settings)
        for turn, job in enumerate(jobs, next_turn(session, submitter, plan.priority)):
            job.turn, job.created_at, job.sweep_id = turn, now(session), target if as_sweep else None
            if job.failure:
                finish_job(session, job, FAILED, job.failure)
        session.add_all(jobs)
        advance(session, jobs, workers)
    _log.info("submitted", extra={"id": target, "jobs": len(jobs), "submitter": submitter})
    service.wakeups.ring()
    return target


def _new_id() -> str:
    # The letter keeps spreadsheets from reading an id as a number.
    return secrets.choice("abcdf") + secrets.token_hex(8)[1:]


def _job(spec: JobSpec, plan: SweepPlan, submitter: str, texts: dict[str, str]) -> JobRow:
    core = spec.core()
    files = sources(core)
    digests = {name: text_digest(text) for name, text in files.items()}
    texts.update((digests[name], text) for name, text in files.items())
    misfit = _misfit(spec, core)
    return JobRow(
        **spec.model_dump(include=_FILTERED),
        id=_new_id(),
        status=QUEUED,
        failure=misfit and misfit.model_dump(),
        spec=spec.model_dump(),
        params=searchable(spec.params),
        contract=asdict(core.contract),
        vectors=vector_count(core, spec.config().hard),
        sources=digests,
        source_hash=json_digest(digests),
        branch=plan.branch,
        commit=plan.commit,
        method=METHOD,
        fresh=plan.fresh,
        submitter=submitter,
        priority=plan.priority,
        round=0,
        tasks=[],
    )


def _misfit(spec: JobSpec, core: Core) -> Failure | None:
    device = find_device(spec.device)
    needed = least_needed(core.demand, spec.config().hard, device)
    if message := shortfall(needed, device, at_least=True):
        needs = {name: count for name, count in needed if count}
        return Failure(kind="does_not_fit", message=message, details={"needs": needs, "has": dict(device.capacity)})
    return None


def _request_digest(plan: SweepPlan, as_sweep: bool) -> str:
    specs = [spec.model_dump() for spec in plan.jobs]
    return json_digest([as_sweep, specs, plan.name, plan.branch, plan.commit, plan.fresh, plan.priority])


def _remember(session: Session, submitter: str, key: str, request_digest: str, target: str) -> str | None:
    """What this key made before, or None after noting that it now makes `target`."""
    earlier = session.get(IdempotencyRow, (submitter, key))
    if earlier is None:
        session.add(IdempotencyRow(submitter=submitter, key=key, request_digest=request_digest, target=target))
        return None
    if earlier.request_digest != request_digest:
        raise ConflictError(f"The Idempotency-Key {key} was used for a different submission, {earlier.target}.")
    return earlier.target
