"""The store, workers' tokens and faults, limits per token, compressed logs, and the audit log."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"

_SERIAL = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    optional = {
        "identity": {"store": sa.Text(), "store_place": sa.Text(), "last_deleted_task": _SERIAL},
        "jobs": {"charged_to": sa.Text()},
        "schedules": {"changed_by": sa.Text()},
        "tasks": {"reporter": sa.Text()},
        "logs": {"packed": sa.LargeBinary()},
        "sources": {"uploader": sa.Text(), "uploaded_at": sa.Double()},
        "tokens": {"limits": sa.JSON()},
        "workers": {"token": sa.Text(), "last_fault": sa.Text(), "resting_until": sa.Double()},
    }
    for table, columns in optional.items():
        for name, kind in columns.items():
            op.add_column(table, sa.Column(name, kind))
    for name in ("faults", "faults_in_a_row"):
        op.add_column("workers", sa.Column(name, _SERIAL, nullable=False, server_default="0"))
    op.create_index("ix_sources_uploader", "sources", ["uploader"])
    op.drop_index("ix_tasks_claim_key", "tasks")
    for column, unique in (("claim_key", True), ("cached_from", False)):
        given = sa.text(f"{column} IS NOT NULL")
        op.create_index(
            f"ix_tasks_{column}", "tasks", [column], unique=unique, sqlite_where=given, postgresql_where=given
        )
    op.create_table(
        "audit",
        sa.Column("serial", _SERIAL, nullable=False),
        sa.Column("at", sa.Double(), nullable=False),
        sa.Column("token", sa.Text(), nullable=False),
        sa.Column("address", sa.Text()),
        sa.Column("action", sa.Text(), nullable=False),
        sa.Column("subject", sa.Text()),
        sa.Column("status", _SERIAL),
        sa.PrimaryKeyConstraint("serial", name="pk_audit"),
    )
    op.create_table(
        "charges",
        sa.Column("serial", _SERIAL, nullable=False),
        sa.Column("token", sa.Text(), nullable=False),
        sa.Column("at", sa.Double(), nullable=False),
        sa.Column("jobs", _SERIAL, nullable=False),
        sa.PrimaryKeyConstraint("serial", name="pk_charges"),
    )
    op.create_index("ix_charges_token", "charges", ["token"])
    op.create_table("reserve", sa.Column("filler", sa.String(400)))
