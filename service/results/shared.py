"""Results that were measured elsewhere. They are ranked with those measured here, and have no job."""

from collections.abc import Sequence

from sqlalchemy import ColumnElement, delete, func, insert, select
from sqlalchemy.orm import Session, aliased

from ...jobs.api.answers import Job
from ...jobs.api.recounting import recounted
from ...jobs.catalogue.moduli import modulus_value
from ...jobs.stages.state import Document
from ..database.connection import batches, serialise
from ..database.tables import DisproofRow, JobRow, searchable
from .columns import description, figures
from .keys import FILTERED_FIELDS, series_key
from .tables import FIRST_SHARED, CollectionRow, ResultRow, SharedResultRow

_OWN, _SHIPPED = aliased(ResultRow), aliased(ResultRow)
_RUN_HERE = select(_OWN.serial).where(
    _OWN.series_key == _SHIPPED.series_key,
    _OWN.group_key == _SHIPPED.group_key,
    _OWN.serial < FIRST_SHARED,
    _OWN.latest,
)
_FOUND_WRONG = (
    select(SharedResultRow.serial)
    .join(JobRow, JobRow.source_hash == SharedResultRow.source_hash)
    .join(DisproofRow, DisproofRow.job_serial == JobRow.serial)
    .correlate(None)
)
# A reference result gives way to a run of the same point with the same tools, and to a job that found its core wrong.
_REPLACED = select(_SHIPPED.serial).where(
    _SHIPPED.serial > FIRST_SHARED,
    _SHIPPED.reference,
    _RUN_HERE.correlate(_SHIPPED).exists() | _SHIPPED.serial.in_(_FOUND_WRONG),
)
# One list for the whole query. A subquery for each row makes PostgreSQL compile the query, which takes half a second.
NOT_REPLACED: ColumnElement[bool] = ResultRow.serial.not_in(_REPLACED.correlate(None))


def add(session: Session, collection: CollectionRow, jobs: Sequence[Job]) -> None:
    """Stores a collection in the place of that which its lab had. Its figures are derived from its raw counts."""
    remove(session, collection.lab)
    session.add(collection)
    first = (session.scalar(select(func.max(SharedResultRow.serial))) or FIRST_SHARED) + 1
    marks = {"reference": collection.lab is None, "lab": collection.lab}
    marked = dict(enumerate((recounted(job).model_copy(update=marks) for job in jobs), first))
    session.flush()
    stored = [
        {"serial": serial, "id": job.id, "source_hash": job.source.hash, "job": job.model_dump(mode="json")}
        for serial, job in marked.items()
    ]
    session.connection().execute(insert(SharedResultRow).values(collection=collection.id), stored)
    session.connection().execute(insert(ResultRow), [_row(serial, job) for serial, job in marked.items()])


def remove(session: Session, lab: str | None) -> int:
    """Removes a lab's collection, or with None the reference results, and returns how many results that had."""
    serialise(session, "results")
    collection = select(CollectionRow.id).where(CollectionRow.lab == lab)
    theirs = SharedResultRow.collection.in_(collection)
    session.execute(delete(ResultRow).where(ResultRow.serial.in_(select(SharedResultRow.serial).where(theirs))))
    removed = session.connection().execute(delete(SharedResultRow).where(theirs)).rowcount
    session.execute(delete(CollectionRow).where(CollectionRow.lab == lab))
    return removed


def jobs_by_serial(session: Session, serials: Sequence[int]) -> dict[int, Job]:
    query = select(SharedResultRow.serial, SharedResultRow.job)
    wanted = [serial for serial in serials if serial > FIRST_SHARED]
    found = (session.execute(query.where(SharedResultRow.serial.in_(batch))) for batch in batches(wanted))
    return {serial: Job.model_validate(job) for rows in found for serial, job in rows}


def find(session: Session, job_id: str) -> tuple[Job, ResultRow] | None:
    row = session.scalar(select(SharedResultRow).where(SharedResultRow.id == job_id))
    return row and (Job.model_validate(row.job), session.get_one(ResultRow, row.serial))


def derive_again(session: Session, serials: Sequence[int]) -> None:
    """Brings those of these results that are shared up to this release's weights and metrics."""
    for serial, stored in jobs_by_serial(session, serials).items():
        job = recounted(stored)
        session.get_one(SharedResultRow, serial).job = job.model_dump(mode="json")
        session.execute(delete(ResultRow).where(ResultRow.serial == serial))
        session.execute(insert(ResultRow), [_row(serial, job)])


def _row(serial: int, job: Job) -> Document:
    spec = job.spec
    fixed_modulus = hex(modulus_value(job.core.modulus)) if job.core and job.core.modulus else None
    return {
        **spec.model_dump(include=FILTERED_FIELDS),
        **job.model_dump(include={"id", "reference", "lab", "status", "submitter", "origin", "fmax_method", "method"}),
        **job.source.model_dump(include={"branch", "commit", "dirty"}),
        **description(job, fixed_modulus),
        **figures(job),
        "serial": serial,
        "series_key": series_key(spec, job.origin, job.fmax_method),
        "result_key": job.id,
        "latest": True,
        "design": spec.design and spec.design.name,
        "params": searchable(spec.params),
        "fixed_modulus": fixed_modulus,
    }
