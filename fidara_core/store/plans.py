"""Plans kept by question, for a whole tenant: those that an admin verified, and the cache."""

import hashlib
import unicodedata

from sqlalchemy import select
from sqlalchemy.ext.asyncio import AsyncConnection

from fidara_core.api.rejections import Invalid
from fidara_core.ir.plan import Plan
from fidara_core.store.database import Store
from fidara_core.store.tables import (
    given,
    in_tenant,
    matching,
    now,
    owner_of,
    plan_cache,
    tenant_of,
    verified_questions,
)
from fidara_core.text.messages import say
from fidara_core.user import User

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
    verified, cached = (None if plan is None else Plan.model_validate(plan) for plan in found)
    return verified, cached


async def note_use(connection: AsyncConnection, user: User, key: str) -> None:
    await connection.execute(_USE, given(tenant=tenant_of(user), key=key) | {"used_at": now()})


async def cache(store: Store, user: User, key: str, plan: Plan, size: int) -> None:
    """Past `size` plans in the tenant, those unused for longest go."""
    ours = in_tenant(plan_cache, user)
    surplus = select(plan_cache.c.key).where(ours).order_by(plan_cache.c.used_at.desc()).offset(size)
    entry = {"tenant": tenant_of(user), "key": key, "plan": plan.to_json(), "used_at": now()}
    await store.change(
        store.upsert(plan_cache, entry), plan_cache.delete().where(ours, plan_cache.c.key.in_(surplus))
    )


async def evict(store: Store, user: User, key: str) -> None:
    await store.change(plan_cache.delete().where(in_tenant(plan_cache, user, key=key)))


async def verify(store: Store, admin: User, question: str, plan: Plan) -> str:
    """Tie a question to a plan, in place of any earlier one. Gives its id."""
    if plan.holds_row_values:
        raise Invalid(say("verified_holds_rows", admin.locale))
    entry_id = question_id(question)
    entry = {"id": entry_id, "question": question, "plan": plan.to_json(), "created_at": now()}
    await store.change(store.upsert(verified_questions, entry | owner_of(admin)))
    return entry_id
