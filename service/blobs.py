"""Artifacts on disk, each in a file named by its SHA-256."""

import hashlib
import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from uuid import uuid4

from ..jobs.basics.problems import invalid


class BlobStore:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.incoming = root / "incoming"
        self.incoming.mkdir(parents=True, exist_ok=True)

    def path(self, digest: str) -> Path:
        return self.root / digest[:2] / digest

    def size(self, digest: str) -> int | None:
        try:
            return self.path(digest).stat().st_size
        except FileNotFoundError:
            return None

    def files(self) -> Iterator[Path]:
        return self.root.glob("??/*")

    def free_mb(self) -> float:
        return shutil.disk_usage(self.root).free / 2**20

    @contextmanager
    def writer(self, digest: str) -> Iterator[Callable[[bytes], None]]:
        """Yields a function that takes the content in pieces. The blob appears whole and checked, or not at all."""
        partial = self.incoming / uuid4().hex
        checksum = hashlib.sha256()
        try:
            with partial.open("wb") as file:

                def write(piece: bytes) -> None:
                    checksum.update(piece)
                    file.write(piece)

                yield write
                if checksum.hexdigest() != digest:
                    raise invalid("digest", digest, "is not the SHA-256 of the content", checksum.hexdigest())
                file.flush()
                os.fsync(file.fileno())
            self.path(digest).parent.mkdir(exist_ok=True)
            partial.replace(self.path(digest))
        finally:
            partial.unlink(missing_ok=True)
