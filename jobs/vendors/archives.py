"""Takes what an import needs from a zip or tar archive, in memory: no path in one ever reaches a disk."""

import io
import lzma
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from pathlib import PurePosixPath
from typing import IO

from ..basics.problems import InvalidInputError
from ..designs.design import FOLDER
from ..designs.selection import MOST_FILE_MB
from . import HEAD_BYTES, worth_reading
from .common.text import refusal
from .manifest import MANIFEST

# A file's path, and how to open it.
Entry = tuple[str, Callable[[], IO[bytes]]]

MOST_MB = 1024
_MOST_ENTRIES = 200_000
# A tar archive is decompressed whole, wanted or not.
_MOST_SKIPPED_MB = 20 * MOST_MB
_DAMAGE = (
    zipfile.BadZipFile,
    tarfile.TarError,
    zlib.error,
    lzma.LZMAError,
    EOFError,
    OSError,
    RuntimeError,
    ValueError,
)


def wanted_files(entries: Iterable[Entry]) -> dict[str, bytes]:
    """Reports, logs, and the manifest and sources of an export. Checkpoints and bitstreams are passed over."""
    files: dict[str, bytes] = {}
    # Whether these are sources shows only once every manifest has been seen.
    maybe: dict[str, bytes] = {}
    room = MOST_MB << 20
    for count, (name, opener) in enumerate(entries):
        path = PurePosixPath(name.replace("\\", "/").encode(errors="replace").decode().lstrip("/"))
        if count >= _MOST_ENTRIES:
            raise refusal(f"There are more than {_MOST_ENTRIES} files. Give only the folder of the run.")
        if "__MACOSX" in path.parts or path.name.startswith("._"):
            continue
        with opener() as file:
            head = file.read(HEAD_BYTES)
            if path.name == MANIFEST or worth_reading(path.name, head):
                files[str(path)] = content = head + file.read(room + 1)
            elif FOLDER in path.parts[:-1]:
                maybe[str(path)] = content = head + file.read(MOST_FILE_MB << 20)
            else:
                continue
        if (room := room - len(content)) < 0:
            raise refusal(f"The reports, logs and sources come to more than {MOST_MB} MB.")
    roots = tuple(f"{name.removesuffix(MANIFEST)}{FOLDER}/" for name in files if name.endswith(MANIFEST))
    return files | {name: content for name, content in maybe.items() if name.startswith(roots)}


def unpack(archive: IO[bytes]) -> dict[str, bytes] | None:
    """The wanted files of an archive, or None if it is not one. Links and devices are passed over."""
    head = archive.read(512)
    archive.seek(0)
    try:
        if head.startswith(b"PK"):
            with zipfile.ZipFile(archive) as folder:
                members = (member for member in folder.infolist() if not member.is_dir())
                return wanted_files((member.filename, partial(folder.open, member)) for member in members)
        if head.startswith((b"\x1f\x8b", b"BZh", b"\xfd7zXZ")) or head[257:262] == b"ustar":
            with tarfile.open(fileobj=archive) as tape:
                return wanted_files(_members(tape))
    except InvalidInputError:
        raise
    except _DAMAGE as error:
        raise refusal(f"The archive is damaged, cut short or encrypted: {error}.") from None
    return None


def _members(tape: tarfile.TarFile) -> Iterator[Entry]:
    for member in tape:
        if member.offset_data + member.size > _MOST_SKIPPED_MB << 20:
            raise refusal(f"The archive unpacks to more than {_MOST_SKIPPED_MB} MB.")
        if member.isfile() and (file := tape.extractfile(member)):
            yield member.name, lambda file=file: file


def pack(files: Mapping[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()
