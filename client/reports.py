"""Exports, published figures and the papers' claims."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..jobs.api.claims import ClaimCheck
from ..jobs.literature.published import Added, Published
from .calls import Calls, filter_query

TABLES, FIGURES, DATA = ("md", "tex", "bib", "html"), ("svg", "png", "pdf"), ("csv", "json")
# The formats on which each option of a report has an effect. The others refuse it.
FORMATS_OF = {
    "sort": (*TABLES, *FIGURES, *DATA),
    "run_time": (*TABLES, *FIGURES, *DATA),
    "top": (*TABLES, *DATA),
    **dict.fromkeys(("bold", "literature", "source"), TABLES),
    "chart": FIGURES,
    "against": (*FIGURES, "html"),
    "standalone": ("tex",),
}


class Reports(Calls):
    def report(self, format: str, **query: Any) -> Iterator[bytes]:
        """The file that `GET /report` gives for these filters and options, in pieces as it comes."""
        with self._connection.stream("GET", "/report", params=filter_query(query) | {"format": format}) as response:
            yield from response.iter_bytes()

    def published(self) -> list[Published]:
        return list(self._all(Published, "/published"))

    def add_published(self, csv_file: str | Path, *, replace: bool = False) -> Added:
        """A row replaces an earlier one of the same design. With `replace`, the file replaces all of its sources'."""
        params = {"replace": True} if replace else {}
        return self._one(Added, "POST", "/published", content=Path(csv_file).read_bytes(), params=params)

    def remove_published(self, source: str) -> None:
        self._connection.request("DELETE", "/published", params={"source": source})

    def claims(self, *, device: str = "") -> list[ClaimCheck]:
        return list(self._all(ClaimCheck, "/claims", {"device": device}))
