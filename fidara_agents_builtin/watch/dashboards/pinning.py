"""From an answer to tiles."""

from contextlib import suppress
from typing import cast, get_args

from fidara_agents_builtin.watch.dashboards.model import Tile, View
from fidara_agents_builtin.watch.dashboards.wording import say
from fidara_core import Component, Conflict, Context, NotFound, Part, Withheld


async def tiles_of(context: Context, message_id: str, only: int | None = None) -> list[Tile]:
    """One for each of the answer's plans, or for its call of a tool. Raises `NotFound` or `Invalid`."""
    recipe = await context.recipe(message_id)
    tiles = [Tile(recipe=recipe.model_copy(update={"plans": [plan]})) for plan in recipe.plans]
    tiles = tiles or [Tile(recipe=recipe)]
    parts: list[Part] = []
    with suppress(Withheld, Conflict):  # Its plans can still be run, and take the usual size.
        answer = (await context.answer(message_id)).answer
        parts = answer.parts or [answer]
    for tile, part in zip(tiles, parts, strict=False):
        tile.sized_for(part).view = _view(part.component)
    if only is not None and only >= len(tiles):
        raise NotFound(say("no_part", context.user.locale))
    return tiles if only is None else [tiles[only]]


def _view(component: Component) -> View | None:
    """A chart or a table that the user asked for stays so."""
    first = component.kind if component.kind == "table" else next(iter(component.charts), None)
    return cast(View, first) if component.charts and first in get_args(View) else None
