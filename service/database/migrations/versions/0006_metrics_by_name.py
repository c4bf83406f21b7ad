"""Each result's metrics in one column, so that a new metric needs no migration."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    # All of these are derived from the jobs' tasks, which stay as they are.
    for name in ("luts", "ffs", "slices", "dsps", "brams", "fmax_mhz", "cycles", "interval", "throughput_mbps"):
        op.drop_column("results", name)
    op.add_column("results", sa.Column("metrics", sa.JSON(), nullable=False, server_default="{}"))
    # What it holds is no derivation of this release, so the service derives every result again when it starts.
    op.alter_column("results", "weights", new_column_name="derivation")
