"""The links that a user has made for colleagues. The core's `store/shares.py` opens them."""

import secrets
from typing import Any

from sqlalchemy import Row, select

from fidara_core.api.recipe import Recipe
from fidara_core.api.rejections import NotFound
from fidara_core.store.database import Store
from fidara_core.store.tables import newest_first, owned, owner_of, shares
from fidara_core.text.messages import say
from fidara_core.user import User


async def add(store: Store, user: User, message_id: str, recipe: Recipe) -> Row[Any]:
    """A question has one link, however often it is shared, so that revoking it leaves none behind."""
    if twins := await _links_to(store, user, recipe):
        return twins[-1]
    values = {"token": secrets.token_urlsafe(24), "message_id": message_id, "recipe": recipe.to_json()}
    [row] = await store.all(shares.insert().values(values | owner_of(user)).returning(shares))
    return row


async def made_by(store: Store, user: User) -> list[Row[Any]]:
    return await store.all(newest_first(shares).where(owned(shares, user)))


async def revoke(store: Store, user: User, token: str) -> None:
    """With it go its twins, which two requests at once or an earlier release may have made."""
    link = await store.one(
        select(shares.c.recipe).where(owned(shares, user, token=token)),
        NotFound(say("no_share", user.locale)),
    )
    tokens = [token, *(row.token for row in await _links_to(store, user, Recipe.model_validate(link.recipe)))]
    await store.change(shares.delete().where(owned(shares, user), shares.c.token.in_(tokens)))


async def _links_to(store: Store, user: User, recipe: Recipe) -> list[Row[Any]]:
    made = [(row, Recipe.model_validate(row.recipe)) for row in await made_by(store, user)]
    same = [(row, other) for row, other in made if other.runs_same(recipe)]
    # What a call names, such as a dashboard, may have been given another title since.
    return [row for row, other in same if recipe.call or other.question == recipe.question]
