"""How much room the database takes, whether it has more, and how to get some back."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from sqlalchemy import exc, select, text

from ..errors import is_disk_full
from .connection import Database, serialise
from .tables import RESERVE

# Enough for SQLite to open its log and to delete some rows.
_SQLITE_RESERVE = 2**18


class Room:
    def __init__(self, database: Database) -> None:
        self._database = database
        # As `probe` last found it.
        self.postgresql_is_full = False

    def size_bytes(self) -> int:
        pages = "SELECT page_count * page_size FROM pragma_page_count(), pragma_page_size()"
        query = pages if self._database.is_sqlite else "SELECT pg_database_size(current_database())"
        with self._database.read() as session:
            return session.execute(text(query)).scalar_one()

    def probe(self) -> None:
        """PostgreSQL cannot be asked for its free space. So it is made to write a temporary file of a megabyte."""
        if self._database.is_sqlite:
            return
        try:
            with self._database.read() as session:
                session.execute(text("SET LOCAL work_mem = '64kB'"))
                session.execute(text("SELECT count(*) FROM unnest(array_fill(repeat('x', 1000), ARRAY[1000]))"))
            self.postgresql_is_full = False
        except exc.DBAPIError as error:
            self.postgresql_is_full = is_disk_full(error)
            if not self.postgresql_is_full:
                raise

    def keep_reserve(self) -> None:
        """Sets some room aside, if there is any. Even deleting takes room."""
        if self._database.is_sqlite:
            with suppress(OSError):
                if not self._file.exists() and shutil.disk_usage(self._file.parent).free > 4 * _SQLITE_RESERVE:
                    self._file.write_bytes(bytes(_SQLITE_RESERVE))
            return
        with unless_full(), self._database.write() as session:
            serialise(session, "reserve")
            if not session.scalar(select(RESERVE).limit(1)):
                session.execute(text("INSERT INTO reserve SELECT repeat('x', 400) FROM generate_series(1, 5000)"))

    def spend_reserve(self) -> None:
        """Gives that room up, if the disk is full."""
        if self._database.is_sqlite:
            with suppress(OSError):
                if shutil.disk_usage(self._file.parent).free < _SQLITE_RESERVE:
                    self._file.unlink()
            return
        self.probe()
        if self.postgresql_is_full:
            with unless_full(), self._database.write() as session:
                session.execute(text("TRUNCATE reserve"))

    def reclaim(self, *tables: str) -> None:
        """Makes the room of deleted rows usable at once. SQLite does that by itself."""
        if not self._database.is_sqlite:
            self.spend_reserve()
            with self._database.engine.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
                for table in tables:
                    with unless_full():
                        connection.execute(text(f"VACUUM {table}"))

    @property
    def _file(self) -> Path:
        return Path(f"{self._database.engine.url.database}-reserve")


@contextmanager
def unless_full() -> Iterator[None]:
    """For a write that can be done without."""
    try:
        yield
    except exc.DBAPIError as error:
        if not is_disk_full(error):
            raise
