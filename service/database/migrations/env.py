"""Alembic runs this file. The connection comes from `migrate.alembic_config`."""

from alembic import context

context.configure(connection=context.config.attributes["connection"])
context.run_migrations()
