"""Links that let a colleague run an answer's recipe again. A link holds no rows, and opens only in its tenant."""

import secrets
from typing import Any

from sqlalchemy import Row, select

from fidara_core.api.recipe import Recipe
from fidara_core.api.rejections import NotFound
from fidara_core.store.database import Store
from fidara_core.store.tables import in_tenant, newest_first, owned, owner_of, shares
from fidara_core.user import User

NO_SHARE = "This link does not exist, or has been revoked."


async def add(store: Store, user: User, message_id: str, recipe: Recipe) -> Row[Any]:
    values = {"token": secrets.token_urlsafe(24), "message_id": message_id, "recipe": recipe.to_json()}
    [row] = await store.all(shares.insert().values(values | owner_of(user)).returning(shares))
    return row


async def made_by(store: Store, user: User) -> list[Row[Any]]:
    return await store.all(newest_first(shares).where(owned(shares, user)))


async def recipe(store: Store, viewer: User, token: str) -> Recipe:
    query = select(shares.c.recipe).where(in_tenant(shares, viewer, token=token))
    return Recipe.model_validate((await store.one(query, NotFound(NO_SHARE))).recipe)


async def revoke(store: Store, user: User, token: str) -> None:
    if not await store.change(shares.delete().where(owned(shares, user, token=token))):
        raise NotFound(NO_SHARE)
