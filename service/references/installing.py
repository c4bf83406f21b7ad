"""Keeps the reference results in the database equal to those in this release's file."""

from importlib.metadata import version
from pathlib import Path

from sqlalchemy import select
from sqlalchemy.orm import Session

from ...jobs.api.answers import Job
from ...jobs.basics.digests import content_digest
from ..database.connection import now
from ..results import shared
from ..results.tables import CollectionRow

# One job to a line. `make references` writes it.
FILE = Path(__file__).with_name("results.jsonl")


def reference_jobs() -> list[Job]:
    return [Job.model_validate_json(line) for line in FILE.read_bytes().splitlines()]


def install(session: Session, wanted: bool) -> None:
    """Adds, replaces or removes them. Where nothing has changed, it reads one row."""
    present = session.scalar(select(CollectionRow.id).where(CollectionRow.lab.is_(None)))
    digest = content_digest(FILE.read_bytes()) if wanted else None
    if digest == present:
        return
    if digest is None:
        shared.remove(session, None)
    else:
        collection = CollectionRow(id=digest, lab=None, made_with=version("montbench"), added_at=now(session))
        shared.add(session, collection, reference_jobs())
