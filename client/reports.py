"""Exports, published figures and the papers' claims."""

import logging
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..jobs.api.claims import ClaimCheck
from ..jobs.literature.published import Added, Published
from .calls import Calls, filter_query

_log = logging.getLogger(__name__)

WARNING_HEADER = "Montbench-Warning"
TABLES, FIGURES, DATA = ("md", "tex", "bib", "html"), ("svg", "png", "pdf"), ("csv", "json")
# The formats on which each option of a report has an effect.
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
        """The file that `GET /report` gives for these filters and options, in pieces as it comes.

        An option that has no effect on the format is logged as a warning.
        """
        with self._connection.stream("GET", "/report", params=filter_query(query) | {"format": format}) as response:
            if warning := response.headers.get(WARNING_HEADER):
                _log.warning(warning)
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
