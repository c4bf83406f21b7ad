"""Writes and reads a bundle's ZIP file, in memory: no path in one ever reaches a disk."""

import io
import zipfile
import zlib
from dataclasses import dataclass
from datetime import datetime
from pathlib import PurePosixPath

from pydantic import BaseModel, Field, ValidationError

from ..api.answers import Job
from ..basics.digests import content_digest, json_digest
from ..basics.names import Digest, RelativePath, Word
from ..basics.problems import InvalidInputError, refused
from ..basics.text import as_text
from ..vendors.archives import pack
from .validation import check_result

FORMAT = 1
MANIFEST = "bundle.json"
MOST_RESULTS = 500
# Of the ZIP file, of all that is read from it, and of its manifest.
MOST_MB, MOST_UNPACKED_MB, MOST_MANIFEST_MB = 64, 256, 32
MOST_ENTRIES = 50_000

_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, NotImplementedError, OSError, ValueError)
_README = """\
This bundle holds {count} of montbench {version}, with their sources, settings and tool versions.
To measure them again and compare every figure, install that version of montbench and run:

    montbench reproduce THIS-FILE.zip

{manifest} has the figures. The sources of each result are in the folder that is named beside it:

{listing}
"""


class _Format(BaseModel):
    format: int


class Manifest(_Format):
    montbench: Word = Field(description="The version that made the bundle.")
    made_at: datetime
    results: list[Job] = Field(min_length=1, max_length=MOST_RESULTS)
    # For each result's `source.hash`, the digest of each of its files.
    sources: dict[Digest, dict[RelativePath, Digest]]


@dataclass(frozen=True)
class Bundle:
    manifest: Manifest
    # The sources, by digest.
    contents: dict[str, bytes]

    def files_of(self, job: Job) -> dict[str, bytes]:
        return {path: self.contents[digest] for path, digest in self.manifest.sources[job.source.hash].items()}


def write_bundle(bundle: Bundle) -> bytes:
    manifest = bundle.manifest
    listing = (f"    {_folder(job.source.hash)}  {job.spec.title()}" for job in manifest.results)
    count = f"{len(manifest.results)} result{'s' if len(manifest.results) > 1 else ''}"
    readme = _README.format(count=count, version=manifest.montbench, manifest=MANIFEST, listing="\n".join(listing))
    files = {"README.txt": readme.encode(), MANIFEST: manifest.model_dump_json(indent=1).encode()}
    files |= {name: bundle.contents[digest] for name, digest in _source_names(manifest).items()}
    _check_sizes([len(content) for content in files.values()], len(files[MANIFEST]))
    content = pack(files)
    check_packed_size(len(content))
    return content


def read_bundle(content: bytes) -> Bundle:
    """The bundle, also if it was unpacked and packed again inside a folder. Each source must match its digest."""
    check_packed_size(len(content))
    # Zipfile reads its whole directory at once.
    if content.count(b"PK\x01\x02") > 2 * MOST_ENTRIES:
        raise _refusal(f"It has more than {MOST_ENTRIES} files.")
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            return _read(archive)
    except InvalidInputError:
        raise
    except _DAMAGE as error:
        raise _refusal(f"It is no ZIP file, or is damaged, cut short or encrypted: {error}.") from None


def check_packed_size(size: int) -> None:
    if size > MOST_MB << 20:
        raise _refusal(f"It is larger than {MOST_MB} MB.")


def _read(archive: zipfile.ZipFile) -> Bundle:
    members = {member.filename.replace("\\", "/"): member for member in archive.infolist()}
    manifests = [name for name in members if PurePosixPath(name).name == MANIFEST]
    if not manifests:
        raise _refusal(f"It has no {MANIFEST}. `montbench bundle` makes a bundle.")
    # A design may have a file of that name too, further down.
    manifest_name = min(manifests, key=lambda name: name.count("/"))
    root = manifest_name.removesuffix(MANIFEST)
    _check_sizes([member.file_size for member in members.values()], members[manifest_name].file_size)

    def read(name: str) -> bytes:
        if (member := members.get(root + name)) is None:
            raise _refusal(f"It lacks {name}.")
        # Only for these does zipfile bound what one read gives.
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise _refusal(f"{name} is packed in an unusual way. Pack the bundle as a plain ZIP file.")
        with archive.open(member) as file:
            return file.read(member.file_size + 1)

    manifest = _manifest(as_text(read(MANIFEST)))
    contents = {}
    for name, digest in _source_names(manifest).items():
        contents[digest] = read(name)
        if content_digest(contents[digest]) != digest:
            raise _refusal(f"{name} is not the file that was measured. It was edited, or its line ends were changed.")
    return Bundle(manifest, contents)


def _manifest(text: str) -> Manifest:
    try:
        if (format := _Format.model_validate_json(text).format) != FORMAT:
            raise _refusal(f"It has format {format}, and this montbench reads format {FORMAT}. Upgrade montbench.")
        manifest = Manifest.model_validate_json(text)
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"]))[:200]
        raise _refusal(f"{MANIFEST} is not valid{f' at {place}' if place else ''}: {first['msg']}.") from None
    whole = {key for key, files in manifest.sources.items() if json_digest(files) == key}
    for number, job in enumerate(manifest.results, 1):
        try:
            check_result(job)
        except InvalidInputError as error:
            raise _refusal(f"Result {number}, made with montbench {manifest.montbench}: {error}") from None
        design = job.spec.design
        if job.source.hash not in whole or (design and design.files != manifest.sources[job.source.hash]):
            raise _refusal(f"The list of sources of result {number} is not the one that was measured.")
    return manifest


def _folder(source_hash: str) -> str:
    return f"sources/{source_hash[:12]}"


def _source_names(manifest: Manifest) -> dict[str, str]:
    """The digest of each source, by its name in the ZIP file."""
    return {
        f"{_folder(key)}/{path}": digest for key, files in manifest.sources.items() for path, digest in files.items()
    }


def _check_sizes(sizes: list[int], manifest_size: int) -> None:
    if len(sizes) > MOST_ENTRIES:
        raise _refusal(f"It has more than {MOST_ENTRIES} files.")
    if sum(sizes) > MOST_UNPACKED_MB << 20:
        raise _refusal(f"Its files come to more than {MOST_UNPACKED_MB} MB.")
    if manifest_size > MOST_MANIFEST_MB << 20:
        raise _refusal(f"Its {MANIFEST} is larger than {MOST_MANIFEST_MB} MB.")


def _refusal(reason: str) -> InvalidInputError:
    return refused("bundle", f"The bundle is refused. {reason}")
