"""Takes what an import needs from a zip or tar archive, in memory: no path in one ever reaches a disk."""

import bz2
import copy
import gzip
import io
import lzma
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import PurePosixPath
from typing import IO, Any, cast

from ..basics.problems import InvalidInputError
from ..designs.design import FOLDER
from ..designs.selection import MOST_FILE_MB
from . import HEAD_BYTES, worth_reading
from .common.text import refusal
from .manifest import MANIFEST

MOST_MB = 1024
MOST_ENTRIES = 200_000
# An archive may unpack to this many times its size, and this much more.
MOST_RATIO, SPARE_MB = 200, 64
# A tar archive is decompressed whole, wanted or not.
_MOST_SKIPPED_MB = 20 * MOST_MB
# Zipfile puts no bound on what one read of LZMA gives, so reads are small.
_PIECE = 4096
_BZIP2_BLOCK = 900_000
_LONGEST_TAR_HEADER = 2**20
_DECOMPRESSORS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ": lzma.open,
}
# A MemoryError comes of a header that asks for a vast dictionary.
_DAMAGE = (
    *(zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError),
    *(EOFError, OSError, RuntimeError, ValueError, IndexError, OverflowError, MemoryError),
)


@dataclass(frozen=True)
class Entry:
    """A file of an archive or a folder. No more than `size` is ever read of it."""

    name: str
    size: int
    open: Callable[[], IO[bytes]]

    def read(self, most: int) -> bytes:
        with self.open() as file:
            starts = range(0, min(most, self.size), _PIECE)
            content = io.BytesIO()
            content.writelines(file.read(min(_PIECE, most - start)) for start in starts)
            # A checksum is compared only when a read meets the end.
            if file.read(1) and self.size < most:
                raise ValueError(f"{self.name} is longer than its stated size")
            return content.getvalue()


def wanted_files(entries: Iterable[Entry], most_mb: int = MOST_MB) -> dict[str, bytes]:
    """Reports, logs, and the manifest and sources of an export. Checkpoints and bitstreams are passed over.

    Their sizes are added up before any is read.
    """
    wanted: dict[str, Entry] = {}
    # Whether these are sources shows only once every manifest has been seen.
    maybe: dict[str, Entry] = {}
    size = 0
    for count, entry in enumerate(entries):
        path = PurePosixPath(entry.name.replace("\\", "/").encode(errors="replace").decode().lstrip("/"))
        _check_count(count + 1)
        if "__MACOSX" in path.parts or path.name.startswith("._"):
            continue
        # A name that comes again takes its later place, so that the files are read in the archive's order.
        wanted.pop(str(path), None)
        maybe.pop(str(path), None)
        if path.name == MANIFEST or worth_reading(path.name, entry.read(HEAD_BYTES)):
            wanted[str(path)] = entry
        elif FOLDER in path.parts[:-1] and entry.size <= MOST_FILE_MB << 20:
            maybe[str(path)] = entry
        else:
            continue
        size += entry.size
        if size > most_mb << 20:
            raise _too_large("The reports, logs and sources come to", most_mb, MOST_MB)
    roots = tuple(f"{name.removesuffix(MANIFEST)}{FOLDER}/" for name in wanted if name.endswith(MANIFEST))
    sources = {name: entry for name, entry in maybe.items() if name.startswith(roots)}
    # Reports first and sources then, so that a compressed tar archive is wound back only twice.
    return {name: entry.read(entry.size) for name, entry in (wanted | sources).items()}


def unpack(archive: IO[bytes]) -> dict[str, bytes] | None:
    """The wanted files of an archive, or None if it is not one. Links and devices are passed over."""
    head = archive.read(512)
    most_mb = SPARE_MB + (MOST_RATIO * archive.seek(0, io.SEEK_END) >> 20)
    archive.seek(0)
    decompress = next((opener for mark, opener in _DECOMPRESSORS.items() if head.startswith(mark)), None)
    try:
        if head.startswith(b"PK"):
            return _from_zip(archive, min(most_mb, MOST_MB))
        if decompress or head[257:262] == b"ustar":
            return _from_tar(decompress(archive) if decompress else archive, most_mb)
    except InvalidInputError:
        raise
    except _DAMAGE as error:
        raise refusal(f"The archive is damaged, cut short or encrypted: {error}.") from None
    return None


def _from_zip(archive: IO[bytes], most_mb: int) -> dict[str, bytes]:
    # Zipfile reads its whole directory at once, whatever number of entries that claims to have.
    _check_count(sum(piece.count(b"PK\x01\x02") for piece in iter(partial(archive.read, 2**20), b"")))
    with zipfile.ZipFile(archive) as folder:
        members = [member for member in folder.infolist() if not member.filename.endswith("/")]
        # To see how a file begins, bzip2 unpacks a whole block of it.
        blocks = (member for member in members if member.compress_type == zipfile.ZIP_BZIP2)
        if sum(m.file_size if m.file_size < HEAD_BYTES else _BZIP2_BLOCK for m in blocks) > most_mb << 20:
            raise refusal(
                "The archive has too many files that are packed with bzip2. Pack it as a plain zip or as tar."
            )
        entries = (Entry(member.filename, member.file_size, partial(_open, folder, member)) for member in members)
        return wanted_files(entries, most_mb)


def _open(folder: zipfile.ZipFile, member: zipfile.ZipInfo) -> IO[bytes]:
    if member.compress_type != zipfile.ZIP_BZIP2:
        return folder.open(member)
    # Zipfile would turn a kilobyte of bzip2 into gigabytes in one step. The stream has its own checksums.
    packed = copy.copy(member)
    packed.compress_type, packed.file_size = zipfile.ZIP_STORED, member.compress_size
    del packed.CRC
    return cast("IO[bytes]", bz2.open(folder.open(packed)))


class _Tape:
    """A tar archive's bytes, within limits. Tarfile would read a header of any size, and skip any distance."""

    def __init__(self, file: IO[bytes], most_mb: int) -> None:
        self._file, self._most_mb = file, min(most_mb, _MOST_SKIPPED_MB)
        self.tell, self.seekable = file.tell, file.seekable

    def read(self, size: int) -> bytes:
        if not 0 <= size <= _LONGEST_TAR_HEADER:
            raise tarfile.HeaderError("a header is too long")
        self.check(self.tell())
        return self._file.read(size)

    def seek(self, place: int) -> int:
        self.check(place)
        return self._file.seek(place)

    def check(self, place: int) -> None:
        if place > self._most_mb << 20:
            raise _too_large("The archive unpacks to", self._most_mb, _MOST_SKIPPED_MB)


def _from_tar(file: IO[bytes], most_mb: int) -> dict[str, bytes]:
    tape = _Tape(file, most_mb)
    with tarfile.TarFile(fileobj=cast("IO[bytes]", tape)) as archive:
        return wanted_files(_tar_entries(archive, tape), min(most_mb, MOST_MB))


def _tar_entries(archive: tarfile.TarFile, tape: _Tape) -> Iterator[Entry]:
    for count, member in enumerate(archive):
        _check_count(count + 1)
        tape.check(member.offset_data + member.size)
        if member.size < 0:
            raise tarfile.HeaderError("a file has a negative size")
        if member.isfile():
            yield Entry(member.name, member.size, partial(tarfile.ExFileObject, archive, member))
    # The checksum of a compressed archive comes after its last file.
    while tape.read(_LONGEST_TAR_HEADER):
        pass


def _check_count(count: int) -> None:
    if count > MOST_ENTRIES:
        raise refusal(f"There are more than {MOST_ENTRIES} files. Give only the folder of the run.")


def _too_large(what: str, most_mb: int, ceiling_mb: int) -> InvalidInputError:
    why = f", which is {MOST_RATIO} times the archive's size and {SPARE_MB} MB" if most_mb < ceiling_mb else ""
    return refusal(f"{what} more than {most_mb} MB{why}. Give only the folder of the run.")


def pack(files: Mapping[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()
