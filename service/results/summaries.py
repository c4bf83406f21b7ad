"""Keeps the table of results in step with the jobs."""

from collections.abc import Collection
from functools import partial

from sqlalchemy import delete, func, insert, select, update
from sqlalchemy.orm import Session, aliased, selectinload

from ...jobs.api.tables import tool_versions
from ...jobs.basics.digests import json_digest
from ...jobs.catalogue.devices import known_device
from ..database.connection import batches, before_commit, serialise
from ..database.tables import Document, JobRow
from .job_view import job_view
from .tables import ResultRow

_COPIED = [column.name for column in ResultRow.__table__.columns if column.name in JobRow.__table__.columns]
_METRICS = ("luts", "ffs", "slices", "dsps", "brams", "fmax_mhz", "cycles", "interval", "latency_us", "throughput_mbps")


def touch(session: Session, job: JobRow) -> None:
    """Call this when a job gains or loses its `result_key`."""
    if "touched" not in session.info:
        session.info["touched"] = set()
        before_commit(session, partial(_summarise, session, session.info["touched"]))
    session.info["touched"].add(job)


def reweigh(session: Session) -> None:
    """A release may change a part's weights, and with them every SEC and ATP on it."""
    for device, weights in session.execute(select(ResultRow.device, ResultRow.weights).distinct()).all():
        if weights != _weights(device):
            stale = select(ResultRow.serial).where(ResultRow.device == device, ResultRow.weights == weights)
            for batch in batches(session.scalars(stale).all()):
                jobs = select(JobRow).where(JobRow.serial.in_(batch)).options(selectinload(JobRow.tasks))
                _summarise(session, session.scalars(jobs).all())


def _summarise(session: Session, jobs: Collection[JobRow]) -> None:
    session.flush()
    rows = [summary(job) for job in jobs if job.result_key]
    # This is the last lock of its transaction, so nothing that holds it waits for another.
    serialise(session, "results")
    keys = {row["result_key"] for row in rows}
    for batch in batches([job.serial for job in jobs]):
        gone = delete(ResultRow).where(ResultRow.serial.in_(batch)).returning(ResultRow.result_key)
        keys.update(session.connection().scalars(gone))
    if rows:
        session.connection().execute(insert(ResultRow), rows)
    other = aliased(ResultRow)
    is_last = (
        ResultRow.serial
        == select(func.max(other.serial)).where(other.result_key == ResultRow.result_key).scalar_subquery()
    )
    for batch in batches(sorted(keys)):
        changed = update(ResultRow).where(ResultRow.result_key.in_(batch), ResultRow.latest != is_last)
        session.connection().execute(changed.values(latest=is_last))


def summary(row: JobRow) -> Document:
    job = job_view(row, lambda _: None)
    # GHDL only reads the sources, so a VHDL design ranks with those in Verilog.
    tools = tool_versions({name: version for name, version in job.tools.items() if name != "ghdl"})
    facts = {name: job.core and getattr(job.core, name) for name in ("operation", "output_bound", "chains")}
    flow = [row.device, row.toolchain, tools, row.origin, row.fmax_method, row.method]
    return {
        **{name: getattr(row, name) for name in _COPIED},
        **job.metrics.model_dump(include={*_METRICS, "sec", "atp"}),
        **facts,
        "latest": True,
        "group_key": json_digest([flow, row.n_bits, facts["operation"]])[:12],
        "flow_key": json_digest(flow)[:12],
        "weights": _weights(row.device),
        "name": job.spec.name,
        "tools": tools,
        "settings": job.spec.params,
        "ranges": job.ranges,
        "caveats": [caveat.model_dump() for caveat in job.caveats] or None,
    }


def _weights(name: str) -> str:
    device = known_device(name)
    return f"{device.w_dsp} {device.w_bram}" if device else ""
