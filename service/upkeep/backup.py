"""Backups: one ZIP file with every table as JSON lines and every artifact. Either database restores from either.

Tables are read from the database and not from the code, so a backup of an older schema restores, and is then migrated.
"""

import base64
import io
import json
import os
import zipfile
import zlib
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from sqlalchemy import JSON, LargeBinary, MetaData, Table, event, func, select
from sqlalchemy.orm import Session

from ...jobs.basics.problems import InvalidInputError, invalid
from ..context import Service
from ..database.migrate import check_known, migrate, revision_of
from ..database.tables import ArtifactRow
from ..errors import ConflictError
from ..results import shared
from ..results.tables import CollectionRow
from ..storage.blobs import LostFileError
from .fsck import forget

FORMAT = 1

_MANIFEST = "montbench-backup.json"
# Workers announce themselves again, the schema's revision is in the manifest, and a restored database is a new one.
_LEFT_OUT = ("alembic_version", "workers", "identity", "reserve")
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, InvalidInputError)


@dataclass(frozen=True)
class Summary:
    jobs: int
    artifacts: int
    # The artifacts that the database names and that were left out, each as `missing` or `damaged`.
    lost: dict[str, str]


def back_up(service: Service, path: Path) -> Summary:
    """A consistent copy, which may be taken while the service runs. The file appears whole or not at all."""
    partial = path.with_name(f"{path.name}.{os.getpid()}.partial")
    try:
        with partial.open("xb") as file:
            partial.chmod(0o600)
            with service.database.read() as session, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
                summary = _write(service, session, archive)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
    return summary


def restore(service: Service, path: Path) -> Summary:
    """Fills an empty database, in one transaction. A bad artifact is left out; a bad table stops it all."""
    try:
        with zipfile.ZipFile(path) as archive, service.database.write() as session:
            manifest = _read_tables(service, session, archive)
            owner = service.binding.owner_for(session, restoring=True)
            named = set(session.scalars(select(ArtifactRow.digest).distinct()))
            lost = _read_artifacts(service, archive, named)
            forget(session, service, lost)
    except (*_DAMAGE, KeyError, ValueError) as error:
        raise invalid("backup", path.name, f"is not a whole montbench backup ({error}); nothing was restored") from None
    service.binding.bind(owner)
    return Summary(manifest["rows"]["jobs"], len(named) - len(lost), lost)


def _tables(session: Session) -> list[Table]:
    metadata = MetaData()

    @event.listens_for(metadata, "column_reflect")
    def keep_null(_inspector: object, _table: object, column: dict[str, Any]) -> None:
        if isinstance(column["type"], JSON):
            column["type"] = JSON(none_as_null=True)

    metadata.reflect(session.connection())
    return metadata.sorted_tables


def _write(service: Service, session: Session, archive: zipfile.ZipFile) -> Summary:
    if revision_of(session) is None:
        raise ConflictError(f"There is nothing to back up in {service.database.description}. Is MONTBENCH_HOME right?")
    counts: dict[str, int] = {}
    digests: set[str] = set()
    for table in (table for table in _tables(session) if table.name not in _LEFT_OUT):
        counts[table.name] = 0
        query = select(table).order_by(*table.primary_key).execution_options(yield_per=1000)
        with archive.open(f"tables/{table.name}.jsonl", "w", force_zip64=True) as file:
            for row in session.execute(query).mappings():
                file.write(json.dumps(dict(row), default=_base64).encode() + b"\n")
                counts[table.name] += 1
                if table.name == "artifacts":
                    digests.add(row["digest"])
    lost: dict[str, str] = {}
    for digest in sorted(digests):
        try:
            blob = service.blobs.read(digest)
        except LostFileError as error:
            lost[digest] = error.state
            continue
        with archive.open(f"artifacts/{digest}", "w", force_zip64=True) as file:
            file.writelines(blob.pieces)
    stored = len(digests) - len(lost)
    manifest = {"format": FORMAT, "schema": revision_of(session), "rows": counts, "artifacts": stored}
    archive.writestr(_MANIFEST, json.dumps(manifest))
    return Summary(counts["jobs"], stored, lost)


def _base64(content: bytes) -> str:
    return base64.b64encode(content).decode()


def _read_tables(service: Service, session: Session, archive: zipfile.ZipFile) -> dict[str, Any]:
    """Fills and migrates the database, and returns the backup's manifest."""
    manifest = json.loads(archive.read(_MANIFEST))
    if manifest["format"] != FORMAT:
        raise ConflictError(
            f"The backup has format {manifest['format']}, and this montbench reads {FORMAT}. Upgrade it."
        )
    check_known(manifest["schema"], "The backup")
    _empty(session, service)
    migrate(session, manifest["schema"])
    for table in (table for table in _tables(session) if table.name not in _LEFT_OUT):
        if _fill(session, table, archive) != manifest["rows"][table.name]:
            raise zipfile.BadZipFile(f"rows of {table.name} are missing")
    migrate(session)
    return manifest


def _read_artifacts(service: Service, archive: zipfile.ZipFile, digests: set[str]) -> dict[str, str]:
    """Stores them, and returns what is wrong with those that neither the backup nor the store has whole."""
    lost: dict[str, str] = {}
    for digest in sorted(digests):
        try:
            member = archive.getinfo(f"artifacts/{digest}")
            with archive.open(member) as source:
                service.blobs.put(digest, source, member.file_size)
        except (KeyError, *_DAMAGE) as error:
            if service.blobs.state_of(digest):
                lost[digest] = "missing" if isinstance(error, KeyError) else "damaged"
    return lost


def _empty(session: Session, service: Service) -> None:
    """Drops the schema of a database that a service has opened but never used."""
    check_known(revision_of(session))
    tables = _tables(session)
    ours = revision_of(session) is not None
    if ours and any(table.name == CollectionRow.__tablename__ for table in tables):
        # Every service adds the reference results by itself.
        shared.remove(session, None)
    for table in tables:
        if not ours or (table.name not in _LEFT_OUT and session.scalar(select(func.count()).select_from(table))):
            raise ConflictError(
                f"The database {service.database.description} is not empty: it has the table {table.name} in use. "
                "Nothing was changed. Restore into a new MONTBENCH_HOME or a new database."
            )
    for table in reversed(tables):
        table.drop(session.connection())


def _fill(session: Session, table: Table, archive: zipfile.ZipFile) -> int:
    count = 0
    binary = [column.name for column in table.columns if isinstance(column.type, LargeBinary)]
    with io.TextIOWrapper(archive.open(f"tables/{table.name}.jsonl"), encoding="utf-8") as lines:
        while rows := [json.loads(line) for line in islice(lines, 1000)]:
            session.execute(
                table.insert(),
                [row | {n: base64.b64decode(row[n]) for n in binary if row[n] is not None} for row in rows],
            )
            count += len(rows)
    # Rows that bring their own numbers do not move PostgreSQL's counters.
    if session.get_bind().dialect.name == "postgresql" and (serial := table.autoincrement_column) is not None:
        session.execute(select(func.setval(func.pg_get_serial_sequence(table.name, serial.name), func.max(serial))))
    return count
