"""The questions that need an admin's review, with their repeats grouped."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from typing import Any

from sqlalchemy import Row, select

from fidara_core.api.rejections import NotFound
from fidara_core.store.database import Store
from fidara_core.store.plans import question_id
from fidara_core.store.state import StoredState
from fidara_core.store.tables import failed_questions, in_tenant, now
from fidara_core.user import User
from fidara_web.admin.schemas import FailedQuestion
from fidara_web.admin.words import say
from fidara_web.queries.ratings import THUMBS_DOWN

FAILURES_READ = 10_000
COMMENTS_SHOWN = 5


async def to_review(store: Store, admin: User) -> list[FailedQuestion]:
    """The most asked first, and then the newest. A dismissed question returns when it next fails."""
    dismissed = await _dismissals(store, admin).items()
    groups = []
    for id, rows in (await _failures(store, admin)).items():
        if id in dismissed:
            rows = [row for row in rows if row.created_at > datetime.fromisoformat(dismissed[id])]
        if rows:
            groups.append(_grouped(id, rows))
    return sorted(groups, key=lambda group: -group.count)


async def dismiss(store: Store, admin: User, id: str) -> None:
    if id not in await _failures(store, admin):
        raise NotFound(say("no_question", admin.locale))
    await _dismissals(store, admin).put(id, now().isoformat())


async def bring_back(store: Store, admin: User, id: str) -> None:
    if await _dismissals(store, admin).get(id) is None:
        raise NotFound(say("no_question", admin.locale))
    await _dismissals(store, admin).delete(id)


def _dismissals(store: Store, admin: User) -> StoredState:
    return StoredState(store, "=dismissed", admin, whole_tenant=True)


async def _failures(store: Store, admin: User) -> dict[str, list[Row[Any]]]:
    """An error is an outage or a fault of ours. No definition mends it, so it is the operator's, in the log."""
    table = failed_questions
    query = select(table).where(in_tenant(table, admin), table.c.reason != "error")
    grouped = defaultdict(list)
    for row in await store.all(query.order_by(table.c.created_at.desc()).limit(FAILURES_READ)):
        grouped[question_id(row.question)].append(row)
    return grouped


def _grouped(id: str, rows: Sequence[Row[Any]]) -> FailedQuestion:
    comments = list(dict.fromkeys(row.comment for row in rows if row.comment))[:COMMENTS_SHOWN]
    return FailedQuestion(
        id=id,
        question=rows[0].question,
        status=rows[0].reason,
        feedback="down" if any(row.reason == THUMBS_DOWN for row in rows) else None,
        comment=next(iter(comments), ""),
        comments=comments,
        count=len(rows),
        people=len({row.owner for row in rows}),
        created_at=rows[0].created_at,
    )
