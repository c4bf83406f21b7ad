"""Uploading the files of designs."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from ..jobs.basics.digests import content_digest
from ..jobs.basics.documents import load_document
from ..jobs.designs.reading import MOST_FILES
from .calls import Calls, Document, path_of
from .local_designs import with_local_files


class Designs(Calls):
    def upload_designs(self, sweep: Document, folder: str | Path = ".") -> dict[str, Any]:
        """Uploads the files of the designs, whose paths start from `folder`, and returns what to submit."""
        text = sweep.encode() if isinstance(sweep, str) else sweep
        local = with_local_files(load_document(text) if isinstance(text, bytes) else text, Path(folder))
        self.upload_sources(local.contents.values())
        return local.document

    def upload_sources(self, contents: Iterable[bytes]) -> int:
        """Sends those that the service does not have yet, and returns their number."""
        files = {content_digest(content): content for content in contents}
        digests, sent = list(files), 0
        for start in range(0, len(digests), MOST_FILES):
            asked = digests[start : start + MOST_FILES]
            for digest in self._connection.request("POST", "/sources/missing", json=asked).json():
                self._connection.request("PUT", path_of("sources", digest), content=files[digest])
                sent += 1
        return sent

    def delete_source(self, sha256: str) -> None:
        """Deletes an upload that nothing uses."""
        self._connection.request("DELETE", path_of("sources", sha256))
