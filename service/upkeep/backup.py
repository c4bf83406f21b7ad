"""Backups: one ZIP file with every table as JSON lines and every artifact. Either database restores from either.

Tables are read from the database and not from the code, so a backup of an older schema restores, and is then migrated.
"""

import base64
import io
import json
import os
import re
import zipfile
import zlib
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from sqlalchemy import JSON, LargeBinary, MetaData, Table, event, func, select
from sqlalchemy.orm import Session

from ...jobs.basics.problems import InvalidInputError, invalid
from ..context import Service
from ..database.migrate import check_known, migrate, revision_of
from ..errors import ConflictError

FORMAT = 1

_MANIFEST = "montbench-backup.json"
# Workers announce themselves again, the schema's revision is in the manifest, and a restored database is a new one.
_LEFT_OUT = ("alembic_version", "workers", "identity")
_BLOB = re.compile(r"artifacts/([0-9a-f]{64})")


@dataclass(frozen=True)
class Summary:
    jobs: int
    artifacts: int
    # Artifacts that the database names, but whose files are not in MONTBENCH_HOME.
    missing: int = 0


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
    """Fills an empty database, in one transaction."""
    try:
        with zipfile.ZipFile(path) as archive, service.database.write() as session:
            manifest = _read_tables(service, session, archive)
            owner = service.binding.owner_for(session, restoring=True)
            artifacts = _read_artifacts(service, archive, manifest["artifacts"])
    except (zipfile.BadZipFile, zlib.error, KeyError, EOFError, json.JSONDecodeError, InvalidInputError) as error:
        raise invalid("backup", path.name, f"is not a whole montbench backup ({error}); nothing was restored") from None
    service.binding.bind(owner)
    return Summary(manifest["rows"]["jobs"], artifacts)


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
    stored = 0
    for digest in sorted(digests):
        with suppress(FileNotFoundError):
            archive.write(service.blobs.path(digest), f"artifacts/{digest}")
            stored += 1
    manifest = {"format": FORMAT, "schema": revision_of(session), "rows": counts, "artifacts": stored}
    archive.writestr(_MANIFEST, json.dumps(manifest))
    return Summary(counts["jobs"], stored, len(digests) - stored)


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


def _read_artifacts(service: Service, archive: zipfile.ZipFile, expected: int) -> int:
    digests = [match[1] for name in archive.namelist() if (match := _BLOB.fullmatch(name))]
    if len(digests) != expected:
        raise zipfile.BadZipFile("artifacts are missing")
    for digest in digests:
        with archive.open(f"artifacts/{digest}") as source, service.blobs.writer(digest) as write:
            while piece := source.read(2**20):
                write(piece)
    return len(digests)


def _empty(session: Session, service: Service) -> None:
    """Drops the schema of a database that a service has opened but never used."""
    check_known(revision_of(session))
    tables = _tables(session)
    ours = revision_of(session) is not None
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
            session.execute(table.insert(), [row | {n: base64.b64decode(row[n]) for n in binary} for row in rows])
            count += len(rows)
    # Rows that bring their own numbers do not move PostgreSQL's counters.
    if session.get_bind().dialect.name == "postgresql" and (serial := table.autoincrement_column) is not None:
        session.execute(select(func.setval(func.pg_get_serial_sequence(table.name, serial.name), func.max(serial))))
    return count
