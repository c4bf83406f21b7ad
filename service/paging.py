"""Paging by cursor, shared by every list."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Any, TypeVar

from fastapi import Depends, Query
from sqlalchemy import Select
from sqlalchemy.orm import InstrumentedAttribute, Session

from ..jobs.api.answers import Page

Item = TypeVar("Item")


@dataclass(frozen=True)
class Paging:
    cursor: int | None = None
    limit: int = 100

    def rows(
        self, session: Session, query: Select[Any], key: InstrumentedAttribute[int], newest_first: bool = True
    ) -> tuple[Sequence[Any], str | None]:
        """One page, and the cursor of the next. Rows that are added meanwhile do not shift the pages."""
        if self.cursor is not None:
            query = query.where(key < self.cursor if newest_first else key > self.cursor)
        rows = session.scalars(query.order_by(key.desc() if newest_first else key).limit(self.limit + 1)).all()
        return rows[: self.limit], str(getattr(rows[self.limit - 1], key.key)) if len(rows) > self.limit else None

    def of(self, items: Sequence[Item]) -> Page[Item]:
        """One page of a short list that is at hand."""
        end = (self.cursor or 0) + self.limit
        return Page(items=list(items[self.cursor or 0 : end]), next=str(end) if end < len(items) else None)


async def _paging(
    cursor: Annotated[str, Query(pattern="^[0-9]{0,18}$", description="The `next` of the page before.")] = "",
    limit: Annotated[int, Query(ge=1, le=1000)] = 100,
) -> Paging:
    return Paging(int(cursor) if cursor else None, limit)


PagingDep = Annotated[Paging, Depends(_paging)]
