"""Rows are compressed, a page is bounded in bytes, and an import can be resumed."""

import hashlib
import json
import zlib
from collections.abc import Iterable, Iterator
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

PAGE_ROWS = 1000
PAGE_BYTES = 256 * 2**10
messages = sa.table("messages", *map(sa.column, ("id", "tenant", "owner")), sa.column("answer", sa.JSON))
old_pages = sa.table("pages", *map(sa.column, ("message_id", "part", "number", "rows", "tenant", "owner")))


def upgrade() -> None:
    op.add_column("proposals", sa.Column("resumption", sa.JSON))
    op.create_index("proposals_by_lease", "proposals", ["alive_until"])
    row_pages = op.create_table(
        "row_pages",
        sa.Column("message_id", sa.Text, sa.ForeignKey("messages.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("part", sa.Integer, primary_key=True),
        sa.Column("start", sa.Integer, primary_key=True),
        sa.Column("tenant", sa.Text, nullable=False),
        sa.Column("owner", sa.Text, nullable=False),
        sa.Column("row_count", sa.Integer, nullable=False),
        sa.Column("size", sa.Integer, nullable=False),
        sa.Column("digest", sa.Text, nullable=False),
        sa.Column("timezone", sa.Text),
        sa.Column("content", sa.LargeBinary),
    )
    op.create_index("row_pages_by_owner", "row_pages", ["tenant", "owner", "size"])
    _move_pages(row_pages)
    op.drop_table("pages")
    _trim_first_pages(row_pages)


def _move_pages(row_pages: sa.Table) -> None:
    """One at a time, since together they may not fit in memory."""
    store, old = op.get_bind(), old_pages.c
    for key in store.execute(sa.select(old.message_id, old.part, old.number, old.tenant, old.owner)).all():
        this = sa.select(old.rows).filter_by(message_id=key.message_id, part=key.part, number=key.number)
        about = {"message_id": key.message_id, "part": key.part, "tenant": key.tenant, "owner": key.owner}
        _insert(row_pages, about, key.number * PAGE_ROWS, _cut(json.loads(store.execute(this).scalar_one())))


def _trim_first_pages(row_pages: sa.Table) -> None:
    """Of a first page that is too large, the rest becomes later pages."""
    store, text = op.get_bind(), sa.cast(messages.c.answer, sa.Text)
    large = sa.select(messages.c.id, messages.c.tenant, messages.c.owner).where(
        sa.func.length(text) > PAGE_BYTES
    )
    for message in store.execute(large).all():
        this = messages.c.id == message.id
        answer = json.loads(store.execute(sa.select(text).where(this)).scalar_one())
        for place, part in enumerate(answer["parts"] or [answer]):
            part["rows"], *later = list(_cut(part["rows"])) or [[]]
            about = {
                "message_id": message.id,
                "part": place,
                "tenant": message.tenant,
                "owner": message.owner,
            }
            _insert(row_pages, about, len(part["rows"]), later)
        store.execute(messages.update().where(this).values(answer=answer))


def _cut(rows: list[Any]) -> Iterator[list[Any]]:
    start = size = 0
    for place, row in enumerate(rows):
        size += (row_size := len(json.dumps(row)))
        if size > PAGE_BYTES and place > start:
            yield rows[start:place]
            start, size = place, row_size
    if rows:
        yield rows[start:]


def _insert(row_pages: sa.Table, about: dict[str, Any], start: int, pages: Iterable[list[Any]]) -> None:
    for rows in pages:
        text = json.dumps(rows, separators=(",", ":")).encode()
        content, digest = zlib.compress(text), hashlib.sha256(text).hexdigest()
        page = {
            "start": start,
            "row_count": len(rows),
            "size": len(content),
            "digest": digest,
            "content": content,
        }
        op.get_bind().execute(row_pages.insert(), about | page)
        start += len(rows)
