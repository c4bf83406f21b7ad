"""Keeps the table of results in step with the jobs."""

from collections.abc import Collection, Sequence
from functools import lru_cache

from sqlalchemy import bindparam, delete, event, func, insert, select, update
from sqlalchemy.orm import Session, aliased

from ...jobs.api.tables import tool_versions
from ...jobs.basics.digests import json_digest
from ...jobs.catalogue.devices import known_device
from ...jobs.metrics.derivation import derive, weights_of
from ...jobs.metrics.registry import METRICS
from ...jobs.stages.state import Document
from ..database.connection import batches, serialise
from ..database.tables import JOBS, JobRow
from .job_view import job_view
from .tables import ResultRow

_COPIED = [column.name for column in ResultRow.__table__.columns if column.name in JobRow.__table__.columns]
_ADD = insert(ResultRow)
_DROP = delete(ResultRow).where(ResultRow.serial.in_(bindparam("serials"))).returning(ResultRow.result_key)
_OTHER = aliased(ResultRow)
_LAST = select(func.max(_OTHER.serial)).where(_OTHER.result_key == ResultRow.result_key).scalar_subquery()
_MARK_LATEST = (
    update(ResultRow)
    .where(ResultRow.result_key.in_(bindparam("keys")), ResultRow.latest != (ResultRow.serial == _LAST))
    .values(latest=ResultRow.serial == _LAST)
)


def touch(session: Session, job: JobRow) -> None:
    """Has the job's row brought up to date at the commit. Call it when a job gains or loses its `result_key`."""
    session.info.setdefault("touched", set()).add(job)


@event.listens_for(Session, "before_commit")
def _summarise_touched(session: Session) -> None:
    if jobs := session.info.pop("touched", None):
        _summarise(session, jobs)


def derive_again(session: Session) -> None:
    """Brings the rows up to this release, which may have other weights for a part, or other metrics."""
    for device, derivation in session.execute(select(ResultRow.device, ResultRow.derivation).distinct()).all():
        if derivation != _derivation(device):
            stale = select(ResultRow.serial).where(ResultRow.device == device, ResultRow.derivation == derivation)
            for batch in batches(session.scalars(stale).all()):
                _summarise(session, session.scalars(JOBS.where(JobRow.serial.in_(batch))).all())


def _summarise(session: Session, jobs: Collection[JobRow]) -> None:
    session.flush()
    replace_rows(session, [job.serial for job in jobs], [summary(job) for job in jobs if job.result_key])


def replace_rows(session: Session, serials: Sequence[int], rows: Sequence[Document]) -> None:
    """Drops the rows of these jobs, adds those given, and marks the latest of each configuration anew."""
    # This is the last lock of its transaction, so nothing that holds it waits for another.
    serialise(session, "results")
    keys = {row["result_key"] for row in rows}
    for batch in batches(serials):
        keys.update(session.connection().scalars(_DROP, {"serials": batch}))
    if rows:
        session.connection().execute(_ADD, list(rows))
    for batch in batches(sorted(keys)):
        session.connection().execute(_MARK_LATEST, {"keys": batch})


def summary(row: JobRow) -> Document:
    job = job_view(row)
    # GHDL only reads the sources, so a VHDL design ranks with those in Verilog.
    tools = tool_versions({name: version for name, version in job.tools.items() if name != "ghdl"})
    facts = {name: job.core and getattr(job.core, name) for name in ("operation", "output_bound", "chains")}
    flow = [row.device, row.toolchain, tools, row.origin, row.fmax_method, row.method]
    return {
        **{name: getattr(row, name) for name in _COPIED},
        **job.metrics.model_dump(include={"latency_us", "sec", "atp"}),
        "metrics": job.metrics.model_dump(exclude_none=True),
        **facts,
        "assurance": job.assurance,
        "latest": True,
        "group_key": json_digest([flow, row.n_bits, facts["operation"]])[:12],
        "flow_key": json_digest(flow)[:12],
        "derivation": _derivation(row.device),
        "name": job.spec.name,
        "tools": tools,
        "settings": job.spec.params,
        "ranges": job.ranges,
        "caveats": [caveat.model_dump() for caveat in job.caveats] or None,
    }


@lru_cache(maxsize=1024)
def _derivation(device: str) -> str:
    """A digest of the metrics of some made-up seeds on this part, which changes with any weight, name or formula."""
    measured = [name for name, metric in METRICS.items() if not metric.formula]
    seeds = [{name: 101 + 7 * index + seed**3 for index, name in enumerate(measured)} for seed in range(3)]
    metrics, _ = derive({"n_bits": 256, **weights_of(known_device(device))}, seeds)
    return json_digest(metrics.model_dump())[:12]
