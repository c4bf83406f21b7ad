"""Making bundles, and opening those of other labs."""

from pathlib import Path
from typing import Any

from ..jobs.api.bundles import OpenedBundle
from .calls import Calls, filter_query


class Bundles(Calls):
    def bundle(self, **filters: Any) -> bytes:
        """The ZIP file of the results that pass these filters, which are those of `results`."""
        return self._connection.request("GET", "/bundle", params=filter_query(filters)).content

    def bundles(self) -> list[OpenedBundle]:
        return list(self._all(OpenedBundle, "/bundles"))

    def add_bundle(self, zip_file: str | Path, lab: str) -> OpenedBundle:
        """Has its results shown as this lab's, in the place of the bundle that the lab had."""
        return self._one(OpenedBundle, "POST", "/bundles", content=Path(zip_file).read_bytes(), params={"lab": lab})

    def remove_bundle(self, lab: str) -> None:
        self._connection.request("DELETE", "/bundles", params={"lab": lab})
