"""Favorites and shares. Each keeps an answer's recipe, and none of its rows."""

import secrets
from typing import Any

from sqlalchemy import Column, ColumnElement, Row, Table, delete, insert, select

from fidara_core.api.recipe import Recipe
from fidara_core.api.rejections import NotFound
from fidara_core.store.database import Store
from fidara_core.store.tables import favorites, in_tenant, owned, owner_of, shares
from fidara_core.user import User

NO_FAVORITE = "There is no such favorite."
NO_SHARE = "This link does not exist, or has been revoked."


async def add_favorite(store: Store, user: User, message_id: str, title: str, recipe: Recipe) -> Row[Any]:
    """A favorite takes the id of the user's own message, so saving one twice only renames it."""
    values = {"id": message_id, "title": title, "recipe": recipe.to_json(), **owner_of(user)}
    (row,) = await store.all(store.upsert(favorites, values).returning(favorites))
    return row


async def list_favorites(store: Store, user: User) -> list[Row[Any]]:
    return await _newest_first(store, favorites, user)


async def favorite_recipe(store: Store, user: User, id: str) -> Recipe:
    return await _recipe(store, favorites, owned(favorites, user) & (favorites.c.id == id), NO_FAVORITE)


async def remove_favorite(store: Store, user: User, id: str) -> None:
    await _remove(store, user, favorites.c.id, id, NO_FAVORITE)


async def add_share(store: Store, user: User, message_id: str, recipe: Recipe) -> Row[Any]:
    values = {"token": secrets.token_urlsafe(24), "message_id": message_id, "recipe": recipe.to_json()}
    (row,) = await store.all(insert(shares).values(values | owner_of(user)).returning(shares))
    return row


async def list_shares(store: Store, user: User) -> list[Row[Any]]:
    return await _newest_first(store, shares, user)


async def shared_recipe(store: Store, viewer: User, token: str) -> Recipe:
    """Anyone in the sharer's tenant may open a share."""
    return await _recipe(store, shares, in_tenant(shares, viewer) & (shares.c.token == token), NO_SHARE)


async def revoke_share(store: Store, user: User, token: str) -> None:
    await _remove(store, user, shares.c.token, token, NO_SHARE)


async def _newest_first(store: Store, table: Table, user: User) -> list[Row[Any]]:
    return await store.all(select(table).where(owned(table, user)).order_by(table.c.created_at.desc()))


async def _recipe(store: Store, table: Table, which: ColumnElement[bool], missing: str) -> Recipe:
    row = await store.first(select(table.c.recipe).where(which))
    if row is None:
        raise NotFound(missing)
    return Recipe.model_validate(row.recipe)


async def _remove(store: Store, user: User, key: Column[str], value: str, missing: str) -> None:
    if not await store.change(delete(key.table).where(owned(key.table, user), key == value)):
        raise NotFound(missing)
