"""Connections and transactions, with the same guarantees on SQLite and PostgreSQL."""

import threading
import zlib
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any, TypeVar

from sqlalchemy import (
    URL,
    Connection,
    Double,
    Engine,
    Executable,
    Row,
    create_engine,
    event,
    exc,
    make_url,
    select,
    text,
)
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.orm import Session
from sqlalchemy.sql.functions import FunctionElement

from ...jobs.basics.problems import InvalidInputError, Problem
from ..settings import Settings
from .tables import Base

Item = TypeVar("Item")

# Below both databases' limits on the parameters of one statement.
_BATCH = 2000


class Database:
    def __init__(self, settings: Settings) -> None:
        url = _url(settings)
        self.is_sqlite = url.get_backend_name() == "sqlite"
        self.engine = _sqlite_engine(url) if self.is_sqlite else _postgresql_engine(url)
        self.description = url.render_as_string(hide_password=True)
        self._reader = self.engine.execution_options(
            **({"reading": True} if self.is_sqlite else {"isolation_level": "REPEATABLE READ"})
        )
        self._single = self._reader if self.is_sqlite else self.engine.execution_options(isolation_level="AUTOCOMMIT")
        # SQLite's own wait for its lock polls and is unfair, so this process's writers queue here first.
        self._writer: AbstractContextManager[Any] = threading.Lock() if self.is_sqlite else nullcontext()

    @contextmanager
    def read(self) -> Iterator[Session]:
        """One consistent view of the data."""
        with Session(self._reader) as session:
            yield session

    @contextmanager
    def write(self) -> Iterator[Session]:
        """One transaction. Lock a job before changing it or its tasks, and several jobs in the order of `serial`."""
        with self._writer, Session(self.engine, expire_on_commit=False) as session, session.begin():
            yield session

    def one_row(self, query: Executable, values: dict[str, Any]) -> Row[Any] | None:
        """For a query that many requests make: it needs no session and no transaction."""
        with self._single.connect() as connection:
            return connection.execute(query, values).first()

    def close(self) -> None:
        self.engine.dispose()


class Clock(FunctionElement[float]):
    """The database's time as a column, for a query that would otherwise be followed by `now`."""

    type = Double()
    inherit_cache = True


@compiles(Clock, "sqlite")
def _sqlite_clock(*_: Any, **__: Any) -> str:
    return "(julianday('now') - 2440587.5) * 86400"


@compiles(Clock, "postgresql")
def _postgresql_clock(*_: Any, **__: Any) -> str:
    return "date_part('epoch', clock_timestamp())"


_NOW = select(Clock())
_LOCK, _SHARE = text("SELECT pg_advisory_xact_lock(:name)"), text("SELECT pg_advisory_xact_lock_shared(:name)")


def now(session: Session) -> float:
    """The database's clock, read once per transaction."""
    if "now" not in session.info:
        session.info["now"] = session.connection().execute(_NOW).scalar_one()
    return session.info["now"]


def serialise(session: Session, name: str, shared: bool = False) -> None:
    """Waits until no other transaction holds this name, unless both share it. On SQLite, writers already take turns."""
    if not on_sqlite(session):
        session.execute(_SHARE if shared else _LOCK, {"name": zlib.crc32(name.encode())})


def insert_missing(session: Session, table: type[Base], rows: list[dict[str, Any]]) -> None:
    """Inserts the rows whose key is not there yet."""
    if rows:
        insert = sqlite.insert if on_sqlite(session) else postgresql.insert
        session.connection().execute(insert(table).on_conflict_do_nothing(), rows)


def batches(items: Sequence[Item]) -> Iterator[Sequence[Item]]:
    return (items[start : start + _BATCH] for start in range(0, len(items), _BATCH))


def on_sqlite(session: Session) -> bool:
    return session.get_bind().dialect.name == "sqlite"


def _url(settings: Settings) -> URL:
    if settings.database_url is None:
        return URL.create("sqlite", database=str(settings.home / "montbench.sqlite"))
    try:
        url = make_url(settings.database_url.get_secret_value())
    except (exc.ArgumentError, ValueError):
        url = None
    if url and url.get_backend_name() in ("postgres", "postgresql"):
        return url.set(drivername="postgresql+psycopg")
    if url and url.drivername == "sqlite" and url.database not in (None, "", ":memory:"):
        return url
    # The value may hold a password, so it is not repeated.
    allowed = "postgresql://USER:PASSWORD@HOST/DATABASE, or sqlite:///FILE"
    message = f"MONTBENCH_DATABASE_URL is not a URL that montbench can use. Allowed: {allowed}."
    raise InvalidInputError(Problem(field="MONTBENCH_DATABASE_URL", message=message, allowed=allowed))


def _postgresql_engine(url: URL) -> Engine:
    # The time-outs turn a server that has vanished into an error, where TCP alone would wait for many minutes.
    options = {"connect_timeout": 10, "keepalives_idle": 30, "tcp_user_timeout": 60_000, "client_encoding": "utf8"}
    connect_args = {name: value for name, value in options.items() if name not in url.query}
    # No ping comes before each request. The reconciler meets a server's restart within a second, which renews the pool.
    return create_engine(url, pool_size=10, max_overflow=10, connect_args=connect_args)


def _sqlite_engine(url: URL) -> Engine:
    engine = create_engine(url, pool_size=10, max_overflow=50, connect_args={"timeout": 60, "isolation_level": None})

    @event.listens_for(engine, "connect")
    def configure(connection: Any, _: object) -> None:
        connection.execute("PRAGMA journal_mode = WAL")
        connection.execute("PRAGMA foreign_keys = ON")
        # Reading through the system's cache, which all connections share, halves the time of a long scan.
        connection.execute(f"PRAGMA mmap_size = {1 << 30}")

    @event.listens_for(engine, "begin")
    def begin(connection: Connection) -> None:
        # A transaction that reads first and takes the write lock later fails at once if another has written since.
        connection.exec_driver_sql("BEGIN" if connection.get_execution_options().get("reading") else "BEGIN IMMEDIATE")

    return engine
