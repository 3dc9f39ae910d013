"""The agent that makes a dashboard, answers several questions at once, and changes a dashboard."""

import asyncio
import re
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import pairwise

from fidara_agents_builtin.watch.asking import asking
from fidara_agents_builtin.watch.dashboards.chat.by_model import ask_model
from fidara_agents_builtin.watch.dashboards.chat.changes import (
    Changer,
    NotUnderstood,
    best_match,
    new_tiles,
    words_of,
)
from fidara_agents_builtin.watch.dashboards.chat.questions import (
    Wanted,
    about,
    listed_questions,
    subject_in_language,
    wanted,
)
from fidara_agents_builtin.watch.dashboards.chat.reading import (
    LONGEST_MESSAGE,
    SAYS_WHAT_TO_SHOW,
    Order,
    pieces_of,
    plain,
    read_change,
    read_order,
)
from fidara_agents_builtin.watch.dashboards.controls import in_force
from fidara_agents_builtin.watch.dashboards.model import COLUMNS, LONGEST_TITLE, MOST_TILES, Dashboard, Tile
from fidara_agents_builtin.watch.dashboards.pinning import tiles_of
from fidara_agents_builtin.watch.dashboards.running import as_reply, default_title, own_title, run_tiles
from fidara_agents_builtin.watch.dashboards.shelf import CURRENT, Opened, Shelf
from fidara_agents_builtin.watch.dashboards.wording import say
from fidara_core import Agent, Caption, HandOver, NotFound, Reply, Result, Turn
from fidara_core.ir import Plan
from fidara_core.text import capitalised
from fidara_tools.planning import Builder, answer, answer_directly, is_plain_question, read_period

ABOUT_A_RECORD = re.compile(
    r"(?:please )?(?:add|delete|remove) (?:an?|new) (?!.*\b(?:chart|graph|table|tile|filter))", re.I
)
# Where the user has none of that name, it may be a page of the app.
OPEN_THE = re.compile(r"(?:open|show|refresh|run)(?: me)? the ((?:[^ ]+ ){1,4})dashboard", re.I)
ABOUT_A_TILE = re.compile(r"\b(?:tile|filter|widget)s?\b", re.I)


class Dashboards(Agent):
    name = "dashboards"
    capabilities = frozenset({"read", "model"})
    route = (
        "Asks for a dashboard or for several separate charts at once, or to pin an answer, or to change a dashboard "
        "(its tiles, period or filters). Not for one chart, nor for where a page of the app is."
    )

    def recognises(self, message: str, locale: str) -> bool:
        return read_order(message) is not None

    async def fits(self, turn: Turn) -> bool | None:
        return False if is_plain_question(turn.question, turn.data.catalogue) else None

    async def shortcut(self, turn: Turn) -> Reply | None:
        """A dashboard by its name, a change to the one that the chat has just shown, or a list of plain questions."""
        if (named := OPEN_THE.fullmatch(plain(turn.question))) and (opened := await _at_hand(turn, named[1])):
            return await _show(turn, opened)
        order = None if turn.previous or ABOUT_A_RECORD.match(turn.question) else read_change(turn.question)
        if order and (card := await turn.last_card() or {}).get("kind") == "dashboard":
            try:
                return await _change(turn, await Shelf(turn).open(card["id"]), [order], by_code=True)
            except (NotUnderstood, NotFound) as error:
                if not turn.model and ABOUT_A_TILE.search(turn.question):
                    return Reply(str(error), status="unsure")
        pieces = pieces_of(plain(turn.question)) if len(turn.question) <= LONGEST_MESSAGE else []
        if sum(map(len, pieces)) > 1 and (questions := await asyncio.to_thread(_plain_list, turn)):
            return await _several(turn, questions)
        return None

    async def run(self, turn: Turn) -> Reply:
        # A rewritten message may quote rows, and what is read here is kept for colleagues to see.
        message, locale = turn.recipe_of([]).question, turn.user.locale
        problem = None
        if order := read_order(message):
            try:
                return await _carry_out(turn, [order])
            except NotUnderstood as error:
                problem = error
        try:
            if turn.model and (
                orders := await ask_model(turn.model, message, turn.data.catalogue, await _titles(turn))
            ):
                return await _carry_out(turn, orders, by_model=True)
        except NotUnderstood as error:
            problem = error
        if problem is None and turn.model:
            raise HandOver
        return Reply(str(problem or say("change_not_read", locale)), status="unsure")


async def _carry_out(turn: Turn, orders: list[Order], *, by_model: bool = False) -> Reply:
    order, locale = orders[0], turn.user.locale
    match order.action:
        case "list":
            return Reply(say("your_dashboards", locale), card={"kind": "dashboards"})
        case "delete":
            return Reply(say("delete_by_hand", locale), card={"kind": "dashboards"})
        case "several":
            return await _several(turn, await _questions(turn, order, by_model))
        case "make":
            return await _make(turn, order, by_model)
        case "pin":
            return await _pin(turn, order)
    opened = await _at_hand(turn, order.dashboard)
    if opened is None:
        raise NotUnderstood(say("which_dashboard", locale))
    return await (_show(turn, opened) if order.action == "open" else _change(turn, opened, orders))


async def _questions(turn: Turn, order: Order, by_model: bool) -> list[Wanted]:
    if by_model:
        return [await asyncio.to_thread(wanted, turn, each) for each in order.questions[:MOST_TILES]]
    questions = await asyncio.to_thread(listed_questions, turn, "\n".join(order.questions))
    # Where a piece cannot be read, the list may have been cut in the wrong places.
    if turn.model and not all(each.plan for each in questions):
        raise NotUnderstood(say("what_about", turn.user.locale))
    return questions


def _plain_list(turn: Turn) -> list[Wanted]:
    """Whole questions, each with a breakdown. A period or name at one end alone might be meant for all."""
    text = plain(turn.question)
    questions = listed_questions(turn, text)
    plans = [each.plan for each in questions if each.plan]
    if not 1 < len(plans) == len(questions):
        return []
    if SAYS_WHAT_TO_SHOW.search(text):
        return []
    if len(pieces_of(text)) == len(plans):
        return [] if any(_may_share_a_period(*pair) for pair in pairwise(plans)) else questions
    narrowed = {any(each.op != "not_null" for each in plan.conditions()) for plan in plans}
    groups = {tuple(plan.steps[-1].group) for plan in plans}
    return questions if len(narrowed) == 1 and len(groups) > 1 and all(groups) else []


def _may_share_a_period(first: Plan, second: Plan) -> bool:
    """In "Revenue in May? Revenue per rep, please" the second is about May too."""
    dated = [any(each.period for each in plan.conditions()) for plan in (first, second)]
    return dated == [True, False] and first.steps[-1].measures == second.steps[-1].measures


async def _several(turn: Turn, questions: list[Wanted]) -> Reply:
    made, missed = await new_tiles(turn, questions[:MOST_TILES], partial(_answer, turn))
    if not made:
        raise NotUnderstood(" ".join(missed) or say("what_about", turn.user.locale))
    return _reply(say("several", turn.user.locale, count=len(made)), made, missed)


async def _make(turn: Turn, order: Order, by_model: bool) -> Reply:
    locale, subject, period = turn.user.locale, order.text, None
    if not by_model and len(rest := order.questions) == 1:
        tries = (read_period(words, turn.data.catalogue, locale) for words in (rest[0], f"in {rest[0]}"))
        period = next(filter(None, tries), None)
        # "A dashboard for sales" names a subject, as "a sales dashboard" does.
        alone = not (period or subject) and sum(map(len, pieces_of(rest[0]))) == 1
        suggested = await asyncio.to_thread(about, turn, rest[0]) if alone else []
        if period or suggested:
            subject, order = subject if period else rest[0], order.model_copy(update={"questions": []})
    if order.questions:
        made, missed = await new_tiles(
            turn, (await _questions(turn, order, by_model))[:MOST_TILES], partial(_answer, turn)
        )
    else:
        made, missed = await _about(turn, subject), []
    if not made:
        raise NotUnderstood(" ".join([*missed, say("what_about", locale)]))
    title = order.dashboard or (
        capitalised(say("about", locale, topic=subject_in_language(turn, subject)))
        if subject
        else say("untitled", locale)
    )
    dashboard = Dashboard(title=title[:LONGEST_TITLE], tiles=_laid_out([tile for tile, _ in made]))
    dashboard.controls.period = period
    opened, text = await Shelf(turn).add(dashboard), say("made", locale, title=dashboard.title)
    if period:
        return await _show(turn, opened, text)
    return replace(_reply(text, made, missed), card={"kind": "dashboard", "id": opened.id})


async def _about(turn: Turn, subject: str) -> list[tuple[Tile, Result]]:
    """The last twelve months, unless the rows are all older."""
    for lately in (True, False):
        made, _ = await new_tiles(turn, await asyncio.to_thread(about, turn, subject, lately=lately), None)
        if not made or any(row[0] for row in made[0][1].rows):
            break
    # A breakdown into one group only repeats a figure.
    return [
        (tile, result) for tile, result in made if len(result.rows) > 1 or not result.plan.steps[-1].group
    ]


def _laid_out(tiles: list[Tile]) -> list[Tile]:
    """Each row's tiles are widened to fill it. Of an odd number of charts, the first has a row to itself."""
    halves = [tile for tile in tiles if tile.width == COLUMNS // 2 and tile.height > 2]
    if len(halves) % 2:
        halves[0].width = COLUMNS
    rows: list[list[Tile]] = []
    for tile in tiles:
        if (
            not rows
            or tile.height != rows[-1][0].height
            or sum(each.width for each in (*rows[-1], tile)) > COLUMNS
        ):
            rows.append([])
        rows[-1].append(tile)
    for row in rows:
        for tile in row:
            tile.width = COLUMNS // len(row)
    return tiles


def _reply(text: str, made: list[tuple[Tile, Result]], missed: list[str]) -> Reply:
    captions = [Caption(default_title(result), tile.view) for tile, result in made]
    return Reply(text, [result for _, result in made], note=" ".join(missed), captions=captions)


async def _pin(turn: Turn, order: Order) -> Reply:
    locale, shelf = turn.user.locale, Shelf(turn)
    if not (message_id := await turn.last_replayable()):
        return Reply(say("nothing_to_pin", locale), status="unsure")
    tiles = await tiles_of(turn, message_id)
    opened = None if order.text else await _at_hand(turn, order.dashboard)
    if opened and (opened.can_edit or words_of(order.dashboard)):
        opened = await shelf.use(await shelf.change(opened.id, lambda dashboard: dashboard.add(tiles)))
        return await _show(turn, opened, say("added", locale, title=opened.dashboard.title))
    title = capitalised(order.dashboard) if words_of(order.dashboard) else say("untitled", locale)
    opened = await shelf.add(Dashboard(title=title[:LONGEST_TITLE], tiles=tiles))
    return await _show(turn, opened, say("made", locale, title=opened.dashboard.title))


async def _change(turn: Turn, opened: Opened, orders: list[Order], *, by_code: bool = False) -> Reply:
    if not opened.can_edit:
        key = "admins_only" if opened.origin == "published" else "not_yours"
        raise NotUnderstood(say(key, turn.user.locale))
    changer = Changer(turn, opened, None if by_code else partial(_answer, turn))
    return await _show(turn, *await changer.carry_out(orders))


async def _show(turn: Turn, opened: Opened, text: str = "") -> Reply:
    await Shelf(turn).use(opened)
    return as_reply(turn, opened, await run_tiles(turn, opened, await in_force(turn, opened, None)), text)


async def _at_hand(turn: Turn, name: str) -> Opened | None:
    """The one that is named, or else this chat's, or else the one that the user last used."""
    if words_of(name):
        found = await Shelf(turn).all()
        for words in (name, subject_in_language(turn, name)):
            place = best_match(words, [each.dashboard.title for each in found])
            if place is not None:
                return found[place]
    card = await turn.last_card() or {}
    with suppress(NotFound):
        opened = await Shelf(turn).open(
            (card.get("kind") == "dashboard" and card["id"]) or await turn.state.get(CURRENT) or ""
        )
        return opened if words_of(name) <= words_of(opened.dashboard.title) else None
    return None


async def _titles(turn: Turn) -> list[str]:
    opened = await _at_hand(turn, "")
    return [own_title(turn, tile) for tile in opened.dashboard.tiles] if opened and opened.can_edit else []


async def _answer(turn: Turn, question: str) -> Result | None:
    """Names are looked up, and then the model is asked. A question that needs a choice gets no tile."""
    part = asking(turn, question)
    outcome = await answer_directly(part)
    if outcome is None and turn.model:
        outcome = await answer(part, turn.model, Builder(part, turn.model))
    whole = isinstance(outcome, Reply) and outcome.status == "success" and not outcome.note
    return next(iter(outcome.results), None) if whole and isinstance(outcome, Reply) else None
