"""Jobs that run at a set time, and their past runs."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_table(
        "timers",
        *(sa.Column(name, sa.Text, primary_key=True) for name in ("tenant", "owner", "plugin", "key")),
        sa.Column("token", sa.Text, nullable=False),
        sa.Column("agent", sa.Text, nullable=False),
        sa.Column("due_at", sa.DateTime),
        sa.Column("timezone", sa.Text, nullable=False),
        sa.Column("attempts", sa.Integer, nullable=False),
        sa.Column("lease", sa.Text, nullable=False),
        sa.Column("leased_until", sa.DateTime, nullable=False),
        sa.Column("created_at", sa.DateTime, nullable=False),
        sa.Column("caller", sa.JSON, nullable=False),
        sa.Column("value", sa.JSON, nullable=False),
    )
    op.create_index("timers_by_token", "timers", ["token"], unique=True)
    op.create_index("timers_by_time", "timers", ["due_at"])
    op.create_table(
        "timer_runs",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("plugin", sa.Text, nullable=False),
        sa.Column("key", sa.Text, nullable=False),
        sa.Column("message_id", sa.Text, sa.ForeignKey("messages.id", ondelete="CASCADE")),
        sa.Column("note", sa.JSON, nullable=False),
        sa.Column("ran_at", sa.DateTime, nullable=False),
        sa.Column("created_at", sa.DateTime, nullable=False),
        sa.Column("tenant", sa.Text, nullable=False),
        sa.Column("owner", sa.Text, nullable=False),
    )
    op.create_index("timer_runs_by_owner", "timer_runs", ["tenant", "owner"])
    op.create_index("timer_runs_by_message", "timer_runs", ["message_id"])
