"""Artifacts, each in a Zstandard file that is named by the SHA-256 of its content."""

import hashlib
import re
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from functools import partial
from typing import IO

import zstandard

from ...jobs.basics.problems import invalid
from .stores import Store, StoredFile

_KEY = re.compile(r"[0-9a-f]{2}/([0-9a-f]{64})(\.zst)?")
_LEVEL = 6
_PIECE = 2**20
_LONGEST_FRAME_HEADER = 18


class LostFileError(Exception):
    """The store does not have the content that a digest names."""

    def __init__(self, digest: str, state: str) -> None:
        super().__init__(f"The stored file {digest} is {state}.")
        self.digest, self.state = digest, state


@dataclass(frozen=True)
class Blob:
    """Content that has been checked, and that may be read once."""

    size: int
    pieces: Iterator[bytes]


def digest_in(file: StoredFile) -> str | None:
    """None for a file that is not an artifact."""
    return match[1] if (match := _KEY.fullmatch(file.key)) else None


def keys_of(digest: str) -> tuple[str, str]:
    """Where it is written, and where release 0.1.0 kept it uncompressed."""
    return f"{digest[:2]}/{digest}.zst", f"{digest[:2]}/{digest}"


class BlobStore:
    def __init__(self, store: Store) -> None:
        self.store = store

    def put(self, digest: str, content: IO[bytes], size: int) -> None:
        """Stores it, in place of any damaged copy. Nothing is stored unless the digest is right."""
        checksum = hashlib.sha256()
        with self.store.creating(keys_of(digest)[0]) as file:
            packer = zstandard.ZstdCompressor(_LEVEL).compressobj(size)
            while piece := content.read(_PIECE):
                checksum.update(piece)
                file.write(packer.compress(piece))
            if checksum.hexdigest() != digest:
                raise invalid("digest", digest, "is not the SHA-256 of the content", checksum.hexdigest())
            file.write(packer.flush())

    def size(self, digest: str) -> int | None:
        """The size of its content, if it is there."""
        packed, plain = keys_of(digest)
        with suppress(FileNotFoundError, zstandard.ZstdError):
            return zstandard.frame_content_size(self.store.first_bytes(packed, _LONGEST_FRAME_HEADER))
        return file.size if (file := self.store.find(plain)) else None

    def read(self, digest: str) -> Blob:
        """Raises `LostFileError` before it gives a single byte of a file that is damaged."""
        with ExitStack() as stack:
            file, packed = self._open(digest)
            stack.enter_context(file)
            checksum, size, first = hashlib.sha256(), 0, b""
            with suppress(zstandard.ZstdError):
                for piece in _content(file, packed):
                    checksum.update(piece)
                    size, first = size + len(piece), first or piece
            if checksum.hexdigest() != digest:
                raise LostFileError(digest, "damaged")
            if size == len(first):
                return Blob(size, iter([first]))
            return Blob(size, _closing(stack.pop_all(), _content(file, packed)))

    def state_of(self, digest: str) -> str | None:
        """`missing` or `damaged`, or None for a file that is whole."""
        try:
            self.read(digest)
        except LostFileError as error:
            return error.state
        return None

    def files(self) -> Iterator[tuple[str, StoredFile]]:
        return ((digest, file) for file in self.store.files() if (digest := digest_in(file)))

    def _open(self, digest: str) -> tuple[IO[bytes], bool]:
        for key in keys_of(digest):
            with suppress(FileNotFoundError):
                return self.store.open(key), key.endswith(".zst")
        raise LostFileError(digest, "missing")


def _content(file: IO[bytes], packed: bool) -> Iterator[bytes]:
    file.seek(0)
    source = zstandard.ZstdDecompressor().stream_reader(file, closefd=False) if packed else file
    yield from iter(partial(source.read, _PIECE), b"")


def _closing(stack: ExitStack, pieces: Iterator[bytes]) -> Iterator[bytes]:
    with stack:
        yield from pieces
