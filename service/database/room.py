"""How much room the database takes, whether it has more, and how to get some back."""

import shutil
from contextlib import suppress
from pathlib import Path

from sqlalchemy import exc, text

from ..errors import is_disk_full
from .connection import Database

# Enough for SQLite to open its log and to delete some rows.
_RESERVE_BYTES = 2**18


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

    def tend_reserve(self) -> None:
        """Keeps a file beside an SQLite database, and gives it up when the disk is full, so that the database opens."""
        if not self._database.is_sqlite:
            return
        reserve = Path(f"{self._database.engine.url.database}-reserve")
        with suppress(OSError):
            free = shutil.disk_usage(reserve.parent).free
            if free < _RESERVE_BYTES:
                reserve.unlink()
            elif free > 4 * _RESERVE_BYTES and not reserve.exists():
                reserve.write_bytes(bytes(_RESERVE_BYTES))

    def reclaim(self, *tables: str) -> None:
        """Makes the room of deleted rows usable at once. SQLite does that by itself."""
        if not self._database.is_sqlite:
            with self._database.engine.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
                for table in tables:
                    try:
                        connection.execute(text(f"VACUUM {table}"))
                    except exc.DBAPIError as error:
                        if not is_disk_full(error):
                            raise
