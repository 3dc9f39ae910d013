"""The store's tables. A change here needs a migration; a test holds the two together."""

import secrets
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    ColumnElement,
    DateTime,
    Dialect,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Select,
    Table,
    Text,
    TypeDecorator,
    and_,
    bindparam,
)

from fidara_core.text.surrogates import text_without_half_pairs
from fidara_core.user import User

metadata = MetaData()


class AnyText(TypeDecorator[str]):
    """Text as users send it: PostgreSQL refuses a NUL, and both drivers refuse half a surrogate pair."""

    impl = Text
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: Dialect) -> str | None:
        return value and text_without_half_pairs(value.replace("\0", "\ufffd"))


class Instant(TypeDecorator[datetime]):
    """An aware datetime, kept in UTC."""

    impl = DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.astimezone(UTC).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.replace(tzinfo=UTC)


def new_id() -> str:
    return secrets.token_hex(16)


def now() -> datetime:
    return datetime.now(UTC)


def tenant_of(user: User) -> str:
    return user.tenant or ""


def owner_of(user: User) -> dict[str, str]:
    """The values that make a new row this user's."""
    return {"tenant": tenant_of(user), "owner": user.id}


def in_tenant(table: Table, user: User, **equal: Any) -> ColumnElement[bool]:
    """Finds the rows of this user's tenant whose columns have the values in `equal`."""
    return and_(table.c.tenant == tenant_of(user), *(table.c[name] == value for name, value in equal.items()))


def owned(table: Table, user: User, **equal: Any) -> ColumnElement[bool]:
    """The same for the user's own rows, such as `owned(files, user, id=file_id)`."""
    return in_tenant(table, user, owner=user.id, **equal)


def newest_first(table: Table) -> Select[Any]:
    return table.select().order_by(table.c.created_at.desc())


def matching(table: Table, *columns: str) -> ColumnElement[bool]:
    """For a statement that is built once: each column equals the parameter that `given` makes of its name."""
    return and_(*(table.c[name] == bindparam(f"given_{name}") for name in columns))


def given(**values: Any) -> dict[str, Any]:
    """An update would take a parameter with a column's own name for that column's new value."""
    return {f"given_{name}": value for name, value in values.items()}


def _key(name: str) -> Column[Any]:
    return Column(name, AnyText, primary_key=True)


def _text(name: str) -> Column[Any]:
    return Column(name, AnyText, nullable=False)


def _json(name: str, *, nullable: bool = False) -> Column[Any]:
    return Column(name, JSON(none_as_null=nullable), nullable=nullable)


def _time(name: str = "created_at") -> Column[Any]:
    return Column(name, Instant, nullable=False, default=now)


def _message_key() -> Column[Any]:
    return Column("message_id", AnyText, ForeignKey("messages.id", ondelete="CASCADE"), primary_key=True)


def _owned_table(name: str, *columns: Column[Any] | Index) -> Table:
    owner = _text("tenant"), _text("owner"), Index(f"{name}_by_owner", "tenant", "owner")
    return Table(name, metadata, *columns, *owner)


conversations = _owned_table(
    "conversations", _key("id"), _text("title"), _text("searchable"), _time(), _time("updated_at")
)

# One row for a message and its answer, which is null until the turn ends. `fingerprint` is the access that
# the answer was read with, if it holds anything from the app. `quotes_rows` marks a question that does too.
# `standalone` is the question as rewritten, and `cache_key` its place in the plan cache.
messages = _owned_table(
    "messages",
    _key("id"),
    Column("conversation_id", AnyText, ForeignKey("conversations.id", ondelete="CASCADE"), nullable=False),
    _text("question"),
    _text("searchable"),
    Column("quotes_rows", Boolean, nullable=False),
    Column("standalone", AnyText),
    _json("answer", nullable=True),
    _json("plans", nullable=True),
    _json("recipe", nullable=True),
    Column("fingerprint", AnyText),
    Column("cache_key", AnyText),
    _time(),
    _time("deadline"),
    Index("messages_by_conversation", "conversation_id", "created_at"),
)

# The rows after the first page, which is in the answer: see `StoredPage`. `size` is that of `content`, which
# stands last because SQLite reads a row's columns in order.
row_pages = Table(
    "row_pages",
    metadata,
    _message_key(),
    Column("part", Integer, primary_key=True),
    Column("start", Integer, primary_key=True),
    _text("tenant"),
    _text("owner"),
    Column("row_count", Integer, nullable=False),
    Column("size", Integer, nullable=False),
    _text("digest"),
    Column("timezone", AnyText),
    Column("content", LargeBinary),
    Index("row_pages_by_owner", "tenant", "owner", "size"),
)

asks = _owned_table("asks", _message_key(), _json("ask"))

# `rating` is up or down.
feedback = _owned_table("feedback", _message_key(), _text("rating"), _text("comment"), _time())

# What admins may see of a turn that failed or got a thumbs-down: nothing from rows.
# `reason` is the answer's status, or thumbs_down.
failed_questions = _owned_table(
    "failed_questions",
    _message_key(),
    _text("question"),
    _text("reason"),
    _text("comment"),
    _time(),
)

favorites = _owned_table("favorites", _key("id"), _text("title"), _json("recipe"), _time())

shares = _owned_table("shares", _key("token"), _text("message_id"), _json("recipe"), _time())

preferences = Table("preferences", metadata, _key("tenant"), _key("owner"), _json("value"))

# An empty owner stands for the whole tenant.
plugin_state = Table(
    "plugin_state", metadata, _key("tenant"), _key("owner"), _key("plugin"), _key("key"), _json("value")
)

turn_counts = Table(
    "turn_counts",
    metadata,
    _key("tenant"),
    _key("owner"),
    Column("minute", BigInteger, nullable=False),
    Column("turns", Integer, nullable=False),
)

plan_cache = Table(
    "plan_cache",
    metadata,
    _key("tenant"),
    _key("key"),
    _json("plan"),
    _time("used_at"),
    Index("plan_cache_by_use", "tenant", "used_at"),
)

# `id` is the digest of the question, and `owner` the admin who saved it.
verified_questions = Table(
    "verified_questions",
    metadata,
    _key("tenant"),
    _key("id"),
    _text("owner"),
    _text("question"),
    _json("plan"),
    _time(),
)

metrics = Table(
    "metrics", metadata, _key("tenant"), _key("name"), _text("owner"), _json("definition"), _time()
)

# A job has a row until it ends. `caller` holds no token and no context. `fingerprint` is the access that its
# checkpoints and steps were read with.
jobs = _owned_table(
    "jobs",
    _message_key(),
    _text("conversation_id"),
    _text("agent"),
    _text("question"),
    _json("request"),
    _json("caller"),
    _text("fingerprint"),
    Column("steps", JSON, nullable=False, default=dict),
    Column("model_calls", Integer, nullable=False, default=0),
    Column("attempts", Integer, nullable=False, default=0),
    Column("lease", AnyText, nullable=False, default=""),
    _time("leased_until"),
    _time(),
)

checkpoints = _owned_table(
    "checkpoints",
    Column("message_id", AnyText, ForeignKey("jobs.message_id", ondelete="CASCADE"), primary_key=True),
    _key("key"),
    _json("value"),
)

# `digest` is that of the link's token.
public_links = _owned_table(
    "public_links",
    _key("digest"),
    Column("message_id", AnyText, ForeignKey("messages.id", ondelete="CASCADE"), nullable=False),
    _text("page"),
    _json("caller"),
    _text("fingerprint"),
    _time("expires_at"),
    Index("public_links_by_message", "message_id"),
)

# `form` is the action as it was declared. `alive_until` and `stopping` belong to the run that applies it.
# `resumption` is what another process needs to go on with an import whose own has died.
# An approved proposal is the audit trail, so it outlives its chat.
proposals = _owned_table(
    "proposals",
    _key("id"),
    _json("form"),
    _text("title"),
    _text("subject"),
    _text("source"),
    Column("row_count", Integer, nullable=False),
    _text("fingerprint"),
    _text("timezone"),
    Column("approval_id", AnyText),
    _time("expires_at"),
    Column("verified", Boolean, nullable=False),
    _text("state"),
    _text("note"),
    Column("successor", AnyText),
    Column("undoes", AnyText),
    Column("amendment", AnyText),
    Column("alive_until", Instant),
    Column("stopping", Boolean, nullable=False, default=False),
    _time(),
    _json("resumption", nullable=True),
    Index("proposals_by_lease", "alive_until"),
)

proposal_rows = Table(
    "proposal_rows",
    metadata,
    Column("proposal_id", AnyText, ForeignKey("proposals.id", ondelete="CASCADE"), primary_key=True),
    Column("number", Integer, primary_key=True),
    _text("state"),
    Column("earlier", AnyText),
    Column("record_id", AnyText),
    Column("origin", AnyText),
    _json("body"),
    _text("tenant"),
    _text("owner"),
    Index("proposal_rows_by_record", "record_id"),
    Index("proposal_rows_by_origin", "origin"),
)

write_approvals = _owned_table(
    "write_approvals",
    _key("id"),
    Column("proposal_id", AnyText, ForeignKey("proposals.id", ondelete="CASCADE"), nullable=False),
    Column("approved_at", Instant),
    Column("user_name", AnyText),
    Column("role", AnyText),
    _time(),
    Index("write_approvals_by_proposal", "proposal_id"),
)

# One row for each real write, never changed or removed. Its key is what makes a write happen once.
write_claims = Table(
    "write_claims",
    metadata,
    _key("tenant"),
    _key("owner"),
    _key("digest"),
    Column("turn", Integer, primary_key=True),
    _text("proposal_id"),
    Column("number", Integer, nullable=False),
    _time(),
)

files = _owned_table("files", _key("id"), _time())


def _file_key() -> Column[Any]:
    return Column("file_id", AnyText, ForeignKey("files.id", ondelete="CASCADE"), primary_key=True)


# `fingerprint` is the access that the app's data was read with, in a version or a note that holds any.
file_versions = _owned_table(
    "file_versions",
    _file_key(),
    Column("number", Integer, primary_key=True),
    _text("name"),
    _text("note"),
    Column("size", BigInteger, nullable=False),
    Column("fingerprint", AnyText),
    _time(),
    _json("facts", nullable=True),
    Column("content", LargeBinary, nullable=False),
)

file_notes = _owned_table(
    "file_notes", _file_key(), _key("key"), _json("value"), Column("fingerprint", AnyText)
)

chat_files = _owned_table(
    "chat_files",
    _file_key(),
    Column("conversation_id", AnyText, ForeignKey("conversations.id", ondelete="CASCADE"), primary_key=True),
    _time("named_at"),
    Index("chat_files_by_conversation", "conversation_id"),
)

# One row for each turn, job or request that read rows. It outlives the chat, whose message id is its `turn`.
audit_trail = _owned_table(
    "audit_trail",
    _key("id"),
    _text("turn"),
    _text("role"),
    _text("via"),
    _json("plans"),
    _time(),
    Index("audit_trail_by_time", "created_at"),
)

# A timer with no `due_at` is paused. `token` lets anyone pause it, and nothing else. `caller` holds no token.
timers = Table(
    "timers",
    metadata,
    _key("tenant"),
    _key("owner"),
    _key("plugin"),
    _key("key"),
    _text("token"),
    _text("agent"),
    Column("due_at", Instant),
    _text("timezone"),
    Column("attempts", Integer, nullable=False),
    _text("lease"),
    _time("leased_until"),
    _time(),
    _json("caller"),
    _json("value"),
    Index("timers_by_token", "token", unique=True),
    Index("timers_by_time", "due_at"),
)

# A run outlives its timer. One that left a reply has that message's id, and goes with it.
timer_runs = _owned_table(
    "timer_runs",
    _key("id"),
    _text("plugin"),
    _text("key"),
    Column("message_id", AnyText, ForeignKey("messages.id", ondelete="CASCADE")),
    _json("note"),
    _time("ran_at"),
    _time(),
    Index("timer_runs_by_message", "message_id"),
)
