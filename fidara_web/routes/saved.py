"""Favorites and colleague links. The core runs each in the scope of whoever opens it."""

from typing import Any

from sqlalchemy import Row

from fidara_core.api.recipe import Recipe
from fidara_core.api.rejections import Invalid
from fidara_core.store.shares import recipe as shared_recipe
from fidara_core.turn import history
from fidara_web.queries import favorites, shares
from fidara_web.routing import Call, Routes
from fidara_web.schemas import (
    Favorite,
    FavoriteList,
    FavoriteRename,
    FavoriteRequest,
    MessageAnswer,
    RunRequest,
    Share,
    ShareList,
    ShareRequest,
)

routes = Routes()


@routes.add("POST", "/favorites")
async def add_favorite(call: Call, body: FavoriteRequest) -> Favorite:
    """Keep an answer's question and plan, to run again."""
    recipe = await history.recipe(call.session, body.message_id)
    return _favorite(
        await favorites.add(call.fidara.store, call.session.user, body.message_id, body.title, recipe)
    )


@routes.add("GET", "/favorites")
async def list_favorites(call: Call) -> FavoriteList:
    """The user's favorites, newest first."""
    rows = await favorites.made_by(call.fidara.store, call.session.user)
    return FavoriteList(favorites=[_favorite(row) for row in rows])


@routes.add("POST", "/favorites/{id}/run")
async def run_favorite(call: Call, id: str, body: RunRequest) -> MessageAnswer:
    """Run a favorite on today's data."""
    return await _run(call, await favorites.recipe(call.fidara.store, call.session.user, id), body)


@routes.add("PATCH", "/favorites/{id}")
async def rename_favorite(call: Call, id: str, body: FavoriteRename) -> Favorite:
    """Give a favorite another title."""
    return _favorite(await favorites.rename(call.fidara.store, call.session.user, id, body.title))


@routes.add("DELETE", "/favorites/{id}")
async def remove_favorite(call: Call, id: str) -> None:
    """Remove a favorite."""
    await favorites.remove(call.fidara.store, call.session.user, id)


@routes.add("POST", "/shares")
async def add_share(call: Call, body: ShareRequest) -> Share:
    """Make a link to an answer's plan or to a dashboard. It holds no rows. Asking again gives the same link."""
    if bool(body.message_id) == bool(body.dashboard_id):
        raise Invalid("Give either a message_id or a dashboard_id.")
    if body.message_id:
        recipe = await history.recipe(call.session, body.message_id)
    else:
        given = await call.fidara.call_tool(call.session, "share_dashboard", {"id": body.dashboard_id})
        recipe = Recipe.model_validate(given)
    return _share(await shares.add(call.fidara.store, call.session.user, body.message_id or "", recipe))


@routes.add("GET", "/shares")
async def list_shares(call: Call) -> ShareList:
    """The links that the user has made, newest first."""
    return ShareList(
        shares=[_share(row) for row in await shares.made_by(call.fidara.store, call.session.user)]
    )


@routes.add("POST", "/shares/{token}/open")
async def open_share(call: Call, token: str, body: RunRequest) -> MessageAnswer:
    """Run a colleague's link in the viewer's own scope."""
    return await _run(call, await shared_recipe(call.fidara.store, call.session.user, token), body)


@routes.add("DELETE", "/shares/{token}")
async def revoke_share(call: Call, token: str) -> None:
    """Stop one of the user's links from working."""
    await shares.revoke(call.fidara.store, call.session.user, token)


async def _run(call: Call, recipe: Recipe, body: RunRequest) -> MessageAnswer:
    call.use_timezone(body.timezone)
    return MessageAnswer.of(await call.fidara.replay(call.session, recipe, body.conversation_id))


def _favorite(row: Row[Any]) -> Favorite:
    return Favorite(id=row.id, title=row.title, message_id=row.id, created_at=row.created_at)


def _share(row: Row[Any]) -> Share:
    return Share(token=row.token, question=row.recipe["question"], created_at=row.created_at)
