"""Reads the page, finds the place by its words or with the model, and says where it is."""

import re
from collections.abc import Sequence

from fidara_agents_builtin.guide.matching import Found, Wish, by_words, read_wish
from fidara_agents_builtin.guide.picking import by_model
from fidara_agents_builtin.guide.wording import say
from fidara_core import Agent, HandOver, Place, Reply, Turn

LAST_SHOWN = "last"
_SCREEN_WORD = re.compile(r"\b(?:page|screen|tab|menu|button|settings?)\b", re.IGNORECASE)
_ASKS_FOR_DATA = re.compile(
    r"\s*(?:which|who|how (?:many|much)|list|count|top|total|average)\b", re.IGNORECASE
)


class Guide(Agent):
    name = "guide"
    capabilities = frozenset({"page", "model"})
    route = (
        "Where or how to do something in the app's own screens (which menu, page, button or setting), "
        "or a request to be taken to a screen. Never a question about the data."
    )

    async def shortcut(self, turn: Turn) -> Reply | None:
        """Only a message that opens like a question for directions makes it look at the page."""
        wish = read_wish(turn.question)
        if wish.opening is None or (turn.model and wish.opening == "doubtful"):
            return None
        found = await _without_a_model(turn, wish, await turn.page.read() or ())
        if found.sure or (not turn.model and wish.opening == "plain"):
            return await self.run(turn)
        return None

    async def fits(self, turn: Turn) -> bool | None:
        if _asks_the_way(turn.question):
            return None
        return None if turn.page.enabled and not _ASKS_FOR_DATA.match(turn.question) else False

    async def run(self, turn: Turn) -> Reply:
        places = await turn.page.read()
        if places is None and not _asks_the_way(turn.question):
            raise HandOver
        if places is None:
            key = "left" if turn.page.was_left else "no_script" if turn.page.enabled else "off"
            again = [turn.question] if turn.page.was_left else []
            return Reply(say(key, turn.user.locale), status="unsure", suggestions=again)
        wish = read_wish(turn.question)
        found = await _without_a_model(turn, wish, places)
        # A heading or a menu item can be a record's name, so the page counts as data.
        if places and not found.sure and turn.model and turn.model.sees_data:
            found = await by_model(turn.model, turn.question, wish, places) or found
        if found.places:
            await turn.state.put(LAST_SHOWN, found.places[0].model_dump(mode="json"))
        return _reply(turn, wish, found)


def _asks_the_way(message: str) -> bool:
    return bool(read_wish(message).opening or _SCREEN_WORD.search(message))


async def _without_a_model(turn: Turn, wish: Wish, places: Sequence[Place]) -> Found:
    if wish.words or not wish.to_go:
        return by_words(wish, places)
    last = await turn.state.get(LAST_SHOWN)  # "Take me there."
    there = [place for place in places if place.model_dump(mode="json") == last]
    return Found(there[:1], sure=bool(there))


def _reply(turn: Turn, wish: Wish, found: Found) -> Reply:
    """The wording is fixed, so nothing on a page can put words in the chat's mouth, or have a thing pressed."""
    if not found.places:
        return Reply(say("nowhere", turn.user.locale), status="unsure")
    first = found.places[0]
    press = wish.to_go and found.sure and len(found.places) == 1 and first.pressable
    turn.page.point(found.places, press=press)
    if not found.sure:
        key = "closest"
    elif len(found.places) > 1:
        key = "several"
    elif wish.to_go and first.kind in ("menu", "button"):
        key = "going" if press else "yours_to_press"
    else:
        key = f"found_{first.kind}"
    text = say(key, turn.user.locale, place=" › ".join([*first.trail, first.label]))
    # The place may be one screen further on, where the same question will find it.
    return Reply(text, suggestions=[] if found.sure else [turn.question])
