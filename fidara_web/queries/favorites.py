"""A user's favorites. Each keeps an answer's recipe, and none of its rows."""

from typing import Any

from sqlalchemy import Row, select

from fidara_core.api.recipe import Recipe
from fidara_core.api.rejections import NotFound
from fidara_core.store.database import Store
from fidara_core.store.tables import favorites, in_tenant, newest_first, owned, owner_of
from fidara_core.user import User
from fidara_web.wording import say


async def add(store: Store, user: User, message_id: str, title: str | None, recipe: Recipe) -> Row[Any]:
    """A favorite takes the id of the user's own message. It replaces one that runs the same, under its title."""
    twins = [row for row in await made_by(store, user) if recipe.runs_same(Recipe.model_validate(row.recipe))]
    title = title or (twins[0].title if twins else recipe.question)
    values = {"id": message_id, "title": title, "recipe": recipe.to_json(), **owner_of(user)}
    [row] = await store.all(store.upsert(favorites, values).returning(favorites))
    if others := [twin.id for twin in twins if twin.id != message_id]:
        await store.change(favorites.delete().where(owned(favorites, user), favorites.c.id.in_(others)))
    return row


async def rename(store: Store, user: User, id: str, title: str) -> Row[Any]:
    change = favorites.update().where(owned(favorites, user, id=id)).values(title=title)
    return await store.one(change.returning(favorites), NotFound(say("no_favorite", user.locale)))


async def made_by(store: Store, user: User) -> list[Row[Any]]:
    return await store.all(newest_first(favorites).where(owned(favorites, user)))


async def recipes_of_tenant(store: Store, admin: User) -> list[Recipe]:
    """Everyone's, the oldest first."""
    query = select(favorites.c.recipe).where(in_tenant(favorites, admin)).order_by(favorites.c.created_at)
    return [Recipe.model_validate(row.recipe) for row in await store.all(query)]


async def recipe(store: Store, user: User, id: str) -> Recipe:
    query = select(favorites.c.recipe).where(owned(favorites, user, id=id))
    return Recipe.model_validate((await store.one(query, NotFound(say("no_favorite", user.locale)))).recipe)


async def remove(store: Store, user: User, id: str) -> None:
    if not await store.change(favorites.delete().where(owned(favorites, user, id=id))):
        raise NotFound(say("no_favorite", user.locale))
