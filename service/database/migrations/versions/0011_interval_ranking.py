"""The ATP by interval gets a column and an index, since the page of the primes ranks many groups by it."""

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"


def upgrade() -> None:
    op.add_column("results", sa.Column("atp_interval", sa.Double()))
    results = sa.table("results", sa.column("metrics", sa.JSON()), sa.column("atp_interval", sa.Double()))
    op.execute(results.update().values(atp_interval=results.c.metrics["atp_interval"].as_float()))
    op.create_index("ix_results_interval_ranking", "results", ["latest", "group_key", "atp_interval", "algorithm"])
