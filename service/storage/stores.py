"""The two places that can hold artifacts: a folder, and an S3 bucket."""

import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import IO, Any, Protocol
from uuid import uuid4

from ..errors import ServiceError, first_line

_IN_MEMORY = 4 * 2**20


@dataclass(frozen=True)
class StoredFile:
    key: str
    size: int
    written_at: float


class Store(Protocol):
    """Files by key. Reading one that is not there raises `FileNotFoundError`."""

    place: str

    def open(self, key: str) -> IO[bytes]: ...

    def first_bytes(self, key: str, count: int) -> bytes: ...

    def find(self, key: str) -> StoredFile | None: ...

    def creating(self, key: str) -> AbstractContextManager[IO[bytes]]:
        """The file appears whole when the block ends well, and else not at all."""
        ...

    def delete(self, key: str) -> None: ...

    def files(self) -> Iterator[StoredFile]:
        """Those one folder down."""
        ...


class Folder:
    def __init__(self, root: Path) -> None:
        self._root, self.place = root, str(root)
        self.incoming = root / "incoming"
        self.incoming.mkdir(parents=True, exist_ok=True)

    def open(self, key: str) -> IO[bytes]:
        return (self._root / key).open("rb")

    def first_bytes(self, key: str, count: int) -> bytes:
        with self.open(key) as file:
            return file.read(count)

    def find(self, key: str) -> StoredFile | None:
        try:
            status = (self._root / key).stat()
        except FileNotFoundError:
            return None
        return StoredFile(key, status.st_size, status.st_mtime)

    @contextmanager
    def creating(self, key: str) -> Iterator[IO[bytes]]:
        partial, path = self.incoming / uuid4().hex, self._root / key
        try:
            with partial.open("wb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            path.parent.mkdir(exist_ok=True)
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)

    def delete(self, key: str) -> None:
        (self._root / key).unlink(missing_ok=True)

    def files(self) -> Iterator[StoredFile]:
        return filter(None, (self.find(path.relative_to(self._root).as_posix()) for path in self._root.glob("*/*")))


class Bucket:
    """It takes its endpoint, region and credentials from the usual AWS_ variables."""

    def __init__(self, url: str) -> None:
        from obstore.store import S3Store

        self.place = url
        with self._errors():
            # A worker repeats its own request, so ours need not hold a thread for long.
            retries: Any = {"max_retries": 3, "retry_timeout": timedelta(seconds=20)}
            # Only an endpoint that was given as http:// is ever reached without TLS.
            options: Any = {"timeout": "10 min", "allow_http": True}
            self._bucket = S3Store.from_url(url, retry_config=retries, client_options=options)

    def open(self, key: str) -> IO[bytes]:
        file = SpooledTemporaryFile(_IN_MEMORY)  # noqa: SIM115
        with self._errors():
            for piece in self._bucket.get(key):
                file.write(piece)
        file.seek(0)
        return file

    def first_bytes(self, key: str, count: int) -> bytes:
        with self._errors():
            return bytes(self._bucket.get_range(key, start=0, length=count))

    def find(self, key: str) -> StoredFile | None:
        with suppress(FileNotFoundError), self._errors():
            found = self._bucket.head(key)
            return StoredFile(key, found["size"], found["last_modified"].timestamp())

    @contextmanager
    def creating(self, key: str) -> Iterator[IO[bytes]]:
        with SpooledTemporaryFile(_IN_MEMORY) as file:
            yield file
            file.seek(0)
            with self._errors(FileNotFoundError):
                self._bucket.put(key, file)

    def delete(self, key: str) -> None:
        with suppress(FileNotFoundError), self._errors():
            self._bucket.delete(key)

    def files(self) -> Iterator[StoredFile]:
        with self._errors(FileNotFoundError):
            for found in (item for page in self._bucket.list() for item in page if item["path"].count("/") == 1):
                yield StoredFile(found["path"], found["size"], found["last_modified"].timestamp())

    @contextmanager
    def _errors(self, *also: type[Exception]) -> Iterator[None]:
        from obstore.exceptions import BaseError

        try:
            yield
        except (BaseError, PermissionError, *also) as error:
            raise ServiceError(f"The bucket {self.place} cannot be used: {first_line(error)[:500]}") from None
