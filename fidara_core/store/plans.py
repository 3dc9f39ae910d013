"""Plans kept by question, for a whole tenant: those that an admin verified, and the cache."""

import hashlib
import unicodedata
from collections.abc import Sequence
from typing import Any

from sqlalchemy import select
from sqlalchemy.ext.asyncio import AsyncConnection

from fidara_core.api.recipe import Recipe
from fidara_core.api.rejections import Invalid
from fidara_core.ir.plan import Plan
from fidara_core.store.database import Store
from fidara_core.store.tables import (
    feedback,
    given,
    in_tenant,
    matching,
    messages,
    newest_first,
    now,
    owned,
    owner_of,
    plan_cache,
    tenant_of,
    verified_questions,
)
from fidara_core.text.messages import say
from fidara_core.user import User

MOST_APPROVED = 200
_USE = plan_cache.update().where(matching(plan_cache, "tenant", "key"))
_KEPT = select(
    select(verified_questions.c.plan).where(matching(verified_questions, "tenant", "id")).scalar_subquery(),
    select(plan_cache.c.plan).where(matching(plan_cache, "tenant", "key")).scalar_subquery(),
)


def _digest(*texts: str) -> str:
    return hashlib.sha256(ascii(texts).encode()).hexdigest()


def _tidy(question: str) -> str:
    return " ".join(unicodedata.normalize("NFC", question).split()).rstrip("?!. ")


def question_id(question: str) -> str:
    return _digest(_tidy(question).casefold())


def cache_key(question: str, user: User, catalogue_fingerprint: str) -> str:
    """Case counts after the first letter, since a plan may copy a code. The locale decides what 1.500 is."""
    text = _tidy(question)
    return _digest(text[:1].lower() + text[1:], user.locale, catalogue_fingerprint)


async def kept(store: Store, user: User, question: str, key: str) -> tuple[Plan | None, Plan | None]:
    """The question's verified plan and the plan that is cached under the key, in one look-up."""
    asked = given(tenant=tenant_of(user), id=question_id(question), key=key)
    [found] = await store.look_up(_KEPT, asked)
    verified, in_cache = (None if plan is None else _plan(plan) for plan in found)
    return verified, in_cache


async def note_use(connection: AsyncConnection, user: User, key: str) -> None:
    await connection.execute(_USE, given(tenant=tenant_of(user), key=key) | {"used_at": now()})


async def cached(store: Store, user: User, keys: Sequence[str]) -> dict[str, Plan]:
    rows = await store.all(plan_cache.select().where(in_tenant(plan_cache, user), plan_cache.c.key.in_(keys)))
    return {row.key: _plan(row.plan) for row in rows}


async def cache(
    store: Store, user: User, key: str, plan: Plan, size: int, shape: tuple[str, Plan] | None = None
) -> None:
    """Past `size` plans in the tenant, those unused for longest go. A plan names the key of its `shape`."""
    ours = in_tenant(plan_cache, user)
    surplus = select(plan_cache.c.key).where(ours).order_by(plan_cache.c.used_at.desc()).offset(size)
    entries = {shape[0]: shape[1].to_json()} if shape else {}
    entries[key] = plan.to_json() | ({"shape": shape[0]} if shape else {})
    rows = (
        {"tenant": tenant_of(user), "key": own, "plan": each, "used_at": now()}
        for own, each in entries.items()
    )
    first, *others = (store.upsert(plan_cache, row) for row in rows)
    await store.change(first, *others, plan_cache.delete().where(ours, plan_cache.c.key.in_(surplus)))


async def evict(store: Store, user: User, key: str) -> None:
    """Its shape goes too, or that would give the same plan again."""
    row = await store.first(plan_cache.select().where(in_tenant(plan_cache, user, key=key)))
    keys = [key, row.plan.get("shape", key) if row else key]
    await store.change(plan_cache.delete().where(in_tenant(plan_cache, user), plan_cache.c.key.in_(keys)))


async def approved(store: Store, user: User) -> list[tuple[str, Plan]]:
    """The tenant's verified questions, then the user's own thumbed-up answers of one plan."""
    verified = newest_first(verified_questions).where(in_tenant(verified_questions, user))
    liked = (
        select(messages.c.recipe)
        .join(feedback, feedback.c.message_id == messages.c.id)
        .where(owned(messages, user), owned(feedback, user, rating="up"))
        .order_by(feedback.c.created_at.desc())
    )
    found = [(row.question, _plan(row.plan)) for row in await store.all(verified.limit(MOST_APPROVED))]
    recipes = [
        Recipe.model_validate(row.recipe) for row in await store.all(liked.limit(MOST_APPROVED)) if row.recipe
    ]
    return found + [(r.question, r.plans[0]) for r in recipes if len(r.plans) == 1 and not r.holds_row_values]


def _plan(stored: dict[str, Any]) -> Plan:
    return Plan.model_validate({key: value for key, value in stored.items() if key != "shape"})


async def verify(store: Store, admin: User, question: str, plan: Plan) -> str:
    """Tie a question to a plan, in place of any earlier one. Gives its id."""
    if plan.holds_row_values:
        raise Invalid(say("verified_holds_rows", admin.locale))
    entry_id = question_id(question)
    entry = {"id": entry_id, "question": question, "plan": plan.to_json(), "created_at": now()}
    await store.change(store.upsert(verified_questions, entry | owner_of(admin)))
    return entry_id
