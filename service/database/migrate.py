"""Brings the schema up to date. Every change to a `tables.py` needs a revision in `migrations/versions`."""

from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy.orm import Session

from ..errors import ServiceError
from .connection import serialise


class NewerSchemaError(ServiceError):
    pass


def alembic_config(session: Session | None = None) -> Config:
    config = Config(attributes={"connection": session and session.connection()})
    config.set_main_option("script_location", str(Path(__file__).with_name("migrations")).replace("%", "%%"))
    return config


def revision_of(session: Session) -> str | None:
    return MigrationContext.configure(session.connection()).get_current_revision()


def check_known(revision: str | None, what: str = "The database") -> None:
    known = [script.revision for script in ScriptDirectory.from_config(alembic_config()).walk_revisions()]
    if revision is not None and revision not in known:
        raise NewerSchemaError(
            f"{what} has schema {revision}, which is newer than this montbench knows ({known[0]}). "
            "Nothing was changed. Upgrade montbench."
        )


def migrate(session: Session, revision: str = "head") -> None:
    """Upgrades the schema, all or nothing, in the caller's transaction. Processes that start together take turns."""
    serialise(session, "migrate")
    check_known(revision_of(session))
    command.upgrade(alembic_config(session), revision)
