"""Carrying out an order on a dashboard."""

import asyncio
import re
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass

from fidara_agents_builtin.watch.dashboards.chat.questions import Wanted, listed_questions, read
from fidara_agents_builtin.watch.dashboards.chat.reading import Order, read_change, unquoted
from fidara_agents_builtin.watch.dashboards.controls import ALL_TIME, offered_filters, offered_values
from fidara_agents_builtin.watch.dashboards.model import (
    COLUMNS,
    LONGEST_TITLE,
    MOST_FILTERS,
    Dashboard,
    DashboardFilter,
    Tile,
)
from fidara_agents_builtin.watch.dashboards.running import own_title
from fidara_agents_builtin.watch.dashboards.shelf import Opened, Shelf, tile_in
from fidara_agents_builtin.watch.dashboards.wording import say
from fidara_core import Context, DataError, Reply, Result, TooLarge
from fidara_core.text import fold, singular
from fidara_tools.followups import read_follow_up
from fidara_tools.planning import read_period

ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")
FILLERS = frozenset({"the", "a", "chart", "tile", "graph", "table", "card", "widget", "one", "dashboard"})
COLUMNS_SEARCHED = 8
LONGEST_VALUE = 6  # words
Edit = Callable[[Dashboard], object]
Answerer = Callable[[str], Awaitable[Result | None]]


class NotUnderstood(Exception):
    """Its text says so to the user."""


def words_of(text: str) -> set[str]:
    return {singular(word) for word in re.findall(r"\w+", fold(text))} - FILLERS


def best_match(words: str, titles: Sequence[str]) -> int | None:
    """The one title that has just these words, or else the one that has them all."""
    asked, known = words_of(words), [words_of(title) for title in titles]
    places = [place for place, each in enumerate(known) if asked == each]
    places = places or [place for place, each in enumerate(known) if asked and asked <= each]
    return places[0] if len(places) == 1 else None


async def new_tiles(
    context: Context, questions: Sequence[Wanted], answerer: Answerer | None
) -> tuple[list[tuple[Tile, Result]], list[str]]:
    """A tile for each question that gets an answer, and a sentence for each that does not."""
    made, missed = [], []
    for each in questions:
        result = None
        with suppress(DataError):
            if each.plan:
                result = await context.data.run(each.plan)
            elif answerer:
                result = await answerer(each.question)
        if result is None:
            missed.append(say("not_read", context.user.locale, question=each.question))
            continue
        recipe = context.recipe_of([result.plan]).model_copy(update={"question": each.question})
        shown = await context.compose(Reply(results=[result]), 0)
        made.append((Tile(recipe=recipe, view=each.view).sized_for(shown), result))
    return made, missed


async def change_by_words(context: Context, opened: Opened, message: str) -> tuple[Opened, str]:
    order = read_change(message)
    if order is None:
        raise NotUnderstood(say("change_not_read", context.user.locale))
    try:
        return await Changer(context, opened).carry_out([order])
    except NotUnderstood:
        # Said to a dashboard, a bare question asks for a tile.
        asked = await asyncio.to_thread(listed_questions, context, message)
        if not all(each.plan for each in asked):
            raise
        return await Changer(context, opened).carry_out([Order(action="add", text=message)])


@dataclass
class Changer:
    """`answerer` takes the questions that the direct planner's grammar does not read."""

    context: Context
    opened: Opened
    answerer: Answerer | None = None

    async def carry_out(self, orders: Sequence[Order]) -> tuple[Opened, str]:
        """All of them, or with `NotUnderstood` none. It gives the dashboard, and a sentence on what was done."""
        edits = [await self._edit(order) for order in orders]
        opened = await Shelf(self.context).change(
            self.opened.id, lambda dashboard: [edit(dashboard) for edit in edits]
        )
        key = "added" if all(order.action == "add" for order in orders) else "changed"
        return opened, say(key, self.context.user.locale, title=opened.dashboard.title)

    async def _edit(self, order: Order) -> Edit:
        text = unquoted(order.text)
        match order.action:
            case "add":
                return await self._add(order)
            case "rename" if text and not order.tile:
                return lambda dashboard: setattr(dashboard, "title", text[:LONGEST_TITLE])
            case "rename":
                return self._update(self._tile(order.tile), title=text[:LONGEST_TITLE])
            case "remove":
                tile = self._tile(order.tile)
                return lambda dashboard: dashboard.tiles.remove(self._kept(dashboard, tile))
            case "move":
                return self._move(self._tile(order.tile), text.lower())
            case "resize":
                return self._resize(self._tile(order.tile), text.lower())
            case "change":
                return await self._change(self._tile(order.tile), text)
            case "add_filter":
                with suppress(NotUnderstood):
                    return self._filter(DashboardFilter(ref=self._column(text)))
                return await self._set(text)
            case "drop_filter":
                return self._drop_filter(self._column(text) if text else None)
            case "set":
                return await self._set(text)
        raise self._unread()

    async def _add(self, order: Order) -> Edit:
        texts = order.questions or [order.text]
        questions = [
            each for text in texts for each in await asyncio.to_thread(listed_questions, self.context, text)
        ]
        made, missed = await new_tiles(self.context, questions, self.answerer)
        if missed or not made:
            raise NotUnderstood(" ".join(missed)) if missed else self._unread()
        return lambda dashboard: dashboard.add([tile for tile, _ in made])

    def _move(self, tile: Tile, where: str) -> Edit:
        others = [each for each in self.opened.dashboard.tiles if each is not tile]
        word, _, rest = where.partition(" ")
        place = self.opened.dashboard.tiles.index(tile)
        if word in ("before", "above", "after", "below") and (other := self._tile(rest)) is not tile:
            place = others.index(other) + (word in ("after", "below"))
        elif word in ("up", "down"):
            place = max(0, place - 1) if word == "up" else place + 1
        elif re.search(r"bottom|end|last", where):
            place = len(others)
        elif re.search(r"top|start|beginning|front|first", where):
            place = 0
        else:
            raise self._unread()
        return lambda dashboard: dashboard.move(self._kept(dashboard, tile), place)

    def _resize(self, tile: Tile, size: str) -> Edit:
        steps = {
            "wider": (3, 0),
            "narrower": (-3, 0),
            "taller": (0, 2),
            "shorter": (0, -2),
            "smaller": (-3, -1),
        }
        steps |= {"bigger": (3, 1), "larger": (3, 1), "full": (COLUMNS, 0), "half": (6 - tile.width, 0)}
        if not (step := steps.get(re.split(r"[ -]", size)[0])):
            raise self._unread()
        width, height = min(max(tile.width + step[0], 3), COLUMNS), min(max(tile.height + step[1], 2), 12)
        return self._update(tile, width=width, height=height)

    async def _change(self, tile: Tile, text: str) -> Edit:
        """As a follow-up to the tile's answer would. The recipe keeps the access that its values were read with."""
        context, recipe = self.context, tile.recipe
        for words in dict.fromkeys(
            (text, re.sub(r"^(?:into|to|an?) (?:an? )?", "as a ", text), text.partition(" ")[2])
        ):
            for plan in recipe.plans:
                asked = await read_follow_up(
                    words, plan, context.data, today=context.today, locale=context.user.locale
                )
                if not asked or len(asked.plans) != 1 or asked.is_new:
                    continue
                changed = recipe.model_copy(update={"plans": list(asked.plans)})
                if (reply := await context.replay(changed)).status != "success":
                    raise NotUnderstood(reply.text)
                shown = await context.compose(reply, 0)
                charts = shown.component.charts
                view = next(iter(charts), "chart") if asked.view == "chart" else asked.view
                if view not in (None, "table", *charts):
                    raise NotUnderstood(say("view_unsuited", context.user.locale))
                size = tile if plan == asked.plans[0] else Tile(recipe=changed).sized_for(shown)
                return self._update(
                    tile, recipe=changed, view=view or tile.view, width=size.width, height=size.height
                )
        raise self._unread()

    async def _set(self, text: str) -> Edit:
        """A period, or a value that just one of the dashboard's columns holds."""
        context, catalogue = self.context, self.context.data.catalogue
        tries = (read_period(words, catalogue, context.user.locale) for words in (text, f"in {text}"))
        period = ALL_TIME if fold(text) in ("all time", "all dates") else next(filter(None, tries), None)
        if period is not None:
            return lambda dashboard: setattr(dashboard.controls, "period", period)
        text, found = re.sub(r"^the ", "", text, flags=re.I), []
        columns = offered_filters(self.opened.dashboard, catalogue)
        if len(text.split()) > LONGEST_VALUE or ((plan := read(context, text)) and plan.steps[-1].measures):
            raise self._unread()
        for column in columns[:COLUMNS_SEARCHED]:
            name = re.escape(column.label.split()[-1])
            value = re.sub(rf"^{name} | {name}$", "", text, flags=re.I)
            options = await offered_values(context, column.value, value)
            if same := [each.value for each in options if fold(each.label) == fold(value)]:
                found.append(DashboardFilter(ref=column.value, values=same))
        if len(found) != 1:
            raise self._unread()
        return self._filter(found[0])

    def _filter(self, chosen: DashboardFilter) -> Edit:
        def edit(dashboard: Dashboard) -> None:
            filters = {each.ref: each for each in (*dashboard.controls.filters, chosen)}
            if len(filters) > MOST_FILTERS:
                raise TooLarge(say("too_many_filters", self.context.user.locale, limit=MOST_FILTERS))
            dashboard.controls.filters = [*filters.values()]

        return edit

    def _drop_filter(self, ref: str | None) -> Edit:
        def edit(dashboard: Dashboard) -> None:
            dashboard.controls.filters = [
                each for each in dashboard.controls.filters if ref and each.ref != ref
            ]

        return edit

    def _column(self, words: str) -> str:
        columns = offered_filters(self.opened.dashboard, self.context.data.catalogue)
        if (place := best_match(words, [each.label for each in columns])) is None:
            raise NotUnderstood(say("no_filter", self.context.user.locale))
        return columns[place].value

    def _tile(self, words: str) -> Tile:
        tiles, asked = self.opened.dashboard.tiles, words_of(words)
        places = {"last": len(tiles) - 1} | {name: place for place, name in enumerate(ORDINALS)}
        only = re.sub(r"(?<=\d)(?:st|nd|rd|th)$", "", next(iter(asked))) if len(asked) == 1 else ""
        place = int(only) - 1 if only.isdecimal() else places.get(only)
        if place is None:
            place = best_match(words, [own_title(self.context, tile) for tile in tiles])
        if place is None:
            place = best_match(
                words, [f"{own_title(self.context, tile)} {tile.recipe.question}" for tile in tiles]
            )
        if place is None or not 0 <= place < len(tiles):
            raise NotUnderstood(say("which_tile", self.context.user.locale, words=words))
        return tiles[place]

    def _kept(self, dashboard: Dashboard, tile: Tile) -> Tile:
        return tile_in(dashboard, tile.id, self.context.user.locale)

    def _update(self, tile: Tile, **fields: object) -> Edit:
        def edit(dashboard: Dashboard) -> None:
            kept = self._kept(dashboard, tile)
            for name, value in {**fields, "revision": kept.revision + 1}.items():
                setattr(kept, name, value)

        return edit

    def _unread(self) -> NotUnderstood:
        return NotUnderstood(say("change_not_read", self.context.user.locale))
