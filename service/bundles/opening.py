"""Stores another lab's bundle, so that its results are shown as theirs."""

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from ...jobs.api.answers import Job
from ...jobs.api.bundles import OpenedBundle
from ...jobs.basics import values
from ...jobs.basics.digests import content_digest, json_digest
from ...jobs.basics.problems import invalid, refused
from ...jobs.bundles.files import read_bundle
from ..context import Service
from ..database.connection import now, serialise
from ..database.tables import moment
from ..errors import ConflictError
from ..results import shared
from ..results.tables import CollectionRow, SharedResultRow

MOST_LABS = 100
LONGEST_LAB = 40


def opened_bundles(session: Session) -> list[OpenedBundle]:
    size = select(func.count()).where(SharedResultRow.collection == CollectionRow.id).scalar_subquery()
    rows = session.execute(
        select(CollectionRow, size).where(CollectionRow.lab.is_not(None)).order_by(CollectionRow.lab)
    )
    return [_view(row, count) for row, count in rows]


def open_bundle(service: Service, content: bytes, lab: str, added_by: str) -> OpenedBundle:
    """It takes the place of the bundle that this lab had."""
    lab = values.text("lab", lab)
    if len(lab) > LONGEST_LAB:
        raise invalid("lab", lab, "is too long to stand beside each result", f"{LONGEST_LAB} characters")
    service.check_disk()
    manifest, key = read_bundle(content).manifest, json_digest([lab, content_digest(content)])
    # Reference results in a bundle are montbench's, and not the lab's.
    jobs = [_as_stored(job, key, index) for index, job in enumerate(manifest.results) if not job.reference]
    if not jobs:
        raise refused("bundle", "The bundle has only reference results, which the lab did not measure.")
    with service.database.write() as session:
        serialise(session, "results")
        if len([other for other in opened_bundles(session) if other.lab != lab]) >= MOST_LABS:
            raise ConflictError(f"The bundles of {MOST_LABS} labs are open, which is the most. Remove one.")
        row = CollectionRow(id=key, lab=lab, made_with=manifest.montbench, added_by=added_by, added_at=now(session))
        shared.add(session, row, jobs)
        return _view(row, len(jobs))


def _as_stored(job: Job, collection: str, index: int) -> Job:
    """With an id of its own, and nothing that would lead to a job, a branch or a check of this service."""
    source = job.source.model_copy(update={"branch": None})
    blank = {"sweep": None, "verdict": None, "pooled_from": [], "stage": None, "waiting": None, "submitter": ""}
    return job.model_copy(update=blank | {"id": "b" + json_digest([collection, index])[:15], "source": source})


def _view(row: CollectionRow, count: int) -> OpenedBundle:
    named = {"lab": row.lab or "", "added_by": row.added_by or ""}
    return OpenedBundle(**named, results=count, made_with=row.made_with, added_at=moment(row.added_at))
