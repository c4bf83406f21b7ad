"""Listing published figures, and adding to them."""

from typing import Annotated, Literal

from fastapi import APIRouter, Query, Response
from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from ...jobs.api.answers import Page
from ...jobs.api.tables import csv_text
from ...jobs.basics.problems import refused
from ...jobs.literature.published import COLUMNS, Added, Published, of_modulus, one_line, read_published, shipped
from ..access.roles import READ, SUBMIT, Submitter
from ..browsing.routes import CSV
from ..context import ServiceDep
from ..database.connection import batches, insert_missing, now, serialise
from ..errors import NotFoundError
from ..paging import PagingDep
from ..queue.routes import BYTES
from ..submissions.routes import Body
from .changes import Change
from .downloads import attachment
from .tables import PublishedRow

router = APIRouter(tags=["literature"])

_MOST_STORED = 20_000


def all_published(session: Session) -> list[Published]:
    rows = session.scalars(select(PublishedRow).order_by(PublishedRow.serial))
    return [*shipped(), *(Published.model_validate(row.fields | {"added_by": row.added_by}) for row in rows)]


@router.get("/published", dependencies=[READ], response_model=Page[Published], responses=CSV)
def list_published(
    service: ServiceDep,
    paging: PagingDep,
    source: str = "",
    n_bits: int = 0,
    modulus: Annotated[str, Query(description="Only the rows that are built for this one, by name or in hex.")] = "",
    format: Literal["json", "csv"] = "json",
) -> Page[Published] | Response:
    """Figures as papers print them. The CSV form has every row, and is also the form in which to add some."""
    with service.database.read() as session:
        rows = [row for row in all_published(session) if source in ("", row.source) and n_bits in (0, row.n_bits)]
    if modulus:
        rows = of_modulus(rows, modulus)
    if format == "json":
        return paging.of(rows)
    headers = attachment(["published", source, f"{n_bits}-bit" if n_bits else "", modulus], "csv")
    return Response(csv_text(COLUMNS, [row.model_dump() for row in rows]), media_type="text/csv", headers=headers)


@router.post("/published", openapi_extra={"requestBody": BYTES})
def add_published(
    service: ServiceDep,
    caller: Submitter,
    body: Body,
    replace: Annotated[bool, Query(description="Replace all the added rows of the file's sources.")] = False,
) -> Added:
    """Takes a CSV file as a spreadsheet saved it. If any row is refused, none is added.

    A row replaces one that was added earlier for the same source, design, width and part.
    """
    rows = read_published(body)
    with service.database.write() as session:
        serialise(session, "published")
        stored = all_published(session)
        change = Change.between(stored, rows, replace)
        if len(stored) + len(change.new) - len(change.replaced) > _MOST_STORED:
            raise refused("file", f"The literature holds at most {_MOST_STORED} rows. Remove a source first.")
        for batch in batches([row.id for row in change.replaced]):
            session.execute(delete(PublishedRow).where(PublishedRow.id.in_(batch)))
        stamp = {"added_by": caller.name, "created_at": now(session)}
        records = [{"id": row.id, "source": row.source, "fields": row.model_dump(), **stamp} for row in change.new]
        insert_missing(session, PublishedRow, records)
    return change.answer()


@router.delete("/published", status_code=204, dependencies=[SUBMIT])
def remove_published(service: ServiceDep, source: str) -> None:
    """Removes the added rows of one source. Those that ship with montbench stay."""
    removal = delete(PublishedRow).where(PublishedRow.source.in_([source, one_line(source)])).returning(PublishedRow.id)
    with service.database.write() as session:
        if not session.scalars(removal).all():
            raise NotFoundError(f"No row with the source {source} has been added.")
