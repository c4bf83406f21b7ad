"""Results that were measured elsewhere: those that ship with montbench, and other labs' bundles."""

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"

_SERIAL = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    with op.batch_alter_table("results") as results:
        results.drop_constraint("fk_results_serial", type_="foreignkey")
        results.add_column(sa.Column("reference", sa.Boolean(), nullable=False, server_default=sa.false()))
        results.add_column(sa.Column("lab", sa.Text()))
    op.create_table(
        "collections",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("lab", sa.Text()),
        sa.Column("made_with", sa.Text(), nullable=False),
        sa.Column("added_by", sa.Text()),
        sa.Column("added_at", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_collections"),
        sa.UniqueConstraint("lab", name="uq_collections_lab"),
    )
    op.create_table(
        "shared_results",
        sa.Column("serial", _SERIAL, nullable=False, autoincrement=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("collection", sa.Text(), nullable=False),
        sa.Column("source_hash", sa.Text(), nullable=False),
        sa.Column("job", sa.JSON(none_as_null=True), nullable=False),
        sa.PrimaryKeyConstraint("serial", name="pk_shared_results"),
        sa.UniqueConstraint("id", name="uq_shared_results_id"),
        sa.ForeignKeyConstraint(["collection"], ["collections.id"], name="fk_shared_results_collection"),
    )
    op.create_index("ix_shared_results_collection", "shared_results", ["collection"])
