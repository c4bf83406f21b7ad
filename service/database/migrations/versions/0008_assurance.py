"""The assurance of each result, and the least that a check asks for."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.add_column("results", sa.Column("assurance", sa.Text()))
    # Every earlier result of a multiplier has passed its vectors, and no other has an operation.
    op.execute("UPDATE results SET assurance = 'tested' WHERE operation IS NOT NULL")
    op.add_column("checks", sa.Column("min_assurance", sa.Text()))
