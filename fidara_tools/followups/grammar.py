"""The grammar of a follow-up: changes and cues in any order, with every word accounted for."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from itertools import groupby

from fidara_tools.followups.clauses import changes
from fidara_tools.followups.syntax import (
    Change,
    Count,
    Cue,
    Earlier,
    Named,
    Reading,
    Show,
    Where,
    Wish,
)
from fidara_tools.followups.words import Message
from fidara_tools.planning.direct.syntax import Item, Unreadable

MODES = ("only", "instead", "also", "split", "without", "former", "versus")
MOST_CHANGES = 5
MOST_READINGS = 400

Parts = tuple[Cue | Change, ...]


def readings(message: Message) -> list[list[Reading]]:
    """The ways to read a message, in tiers. The first has the fewest changes, and takes the fewest words for names."""

    @cache
    def rest(at: int) -> list[Parts]:
        if at == message.length:
            return [()]
        found = {(*parts, *tail): None for parts, end in _pieces(message, at) for tail in rest(end)}
        short = [each for each in found if sum(not isinstance(part, Cue) for part in each) <= MOST_CHANGES]
        if len(short) > MOST_READINGS:
            raise Unreadable
        return short

    # An opening "who" asks for people, whichever rule took the word.
    opening = tuple(Cue(kind) for kind, _ in message.means("cue", 0) if kind == "who")
    found = sorted(dict.fromkeys(filter(None, (_with_modes(opening + each) for each in rest(0)))), key=_cost)
    return [list(tier) for _, tier in groupby(found, key=_cost)]


def _cost(reading: Reading) -> tuple[bool, int, int, bool]:
    names = [wish.change for wish in reading.wishes if isinstance(wish.change, Named)]
    length = sum(len(text.split()) for each in names for text in each.texts)
    # "How much of that is overdue" narrows the figure, even where another figure has that name.
    swaps = "they" in reading.cues and any(isinstance(wish.change, Show) for wish in reading.wishes)
    return bool(names), len(reading.wishes), length, swaps


def _pieces(message: Message, at: int) -> Iterator[tuple[Parts, int]]:
    found: list[tuple[Parts, int]] = [((change,), end) for change, end in changes(message, at)]
    if units := message.text.lexicon.first(["units_sold"], "metric"):
        found += [((Cue("also"), Show(Item(units))), end) for end in message.past("units_of_each", at)]
    # Of "how about" and "how", or "compare with" and "compare", only the longer is meant.
    small: list[tuple[Parts, int]] = [((Cue(kind),), end) for kind, end in message.means("cue", at)]
    small += [((Cue("also"), Cue("they")), end) for end in message.past("and_their", at)]
    small += [((Cue("they"), Cue("part")), end) for end in message.past("part_of_it", at)]
    small += [((Cue(kind, after=True),), end) for kind, end in message.means("cue_after", at)]
    small += [((), end) for end in message.past("noise", at)]
    longest = max((end for _, end in small), default=at)
    yield from dict.fromkeys([*found, *(each for each in small if each[1] == longest)])


def _with_modes(parts: Parts) -> Reading | None:
    """Gives each change the cue that stands by it. None where a cue is left over, or two contradict each other."""
    wishes: list[Wish] = []
    waiting = ""
    for part in parts:
        if not isinstance(part, Cue):
            mode = waiting or _carried(wishes[-1] if wishes else None, part)
            if mode is None:
                return None
            wishes.append(Wish(part, mode))
            waiting = ""
        elif part.after:
            if waiting or not wishes or (mode := _both(wishes[-1].mode, part.kind)) is None:
                return None
            wishes[-1] = replace(wishes[-1], mode=mode)
        elif part.kind in MODES:
            if (mode := _both(waiting, part.kind)) is None:
                return None
            waiting = mode
    if waiting == "versus" and not any(wish.mode == "versus" for wish in wishes):
        # "How does last year compare?" names the other period first, and "compare" alone names none.
        wishes = (
            [replace(wishes[0], mode="versus")] if len(wishes) == 1 else [*wishes, Wish(Earlier(), waiting)]
        )
    elif waiting:
        return None
    cues = frozenset(part.kind for part in parts if isinstance(part, Cue))
    if len(wishes) > 1 and isinstance(wishes[0].change, Count):  # "How many are resellers" counts among them.
        cues |= {"they"}
    return Reading(tuple(wishes), cues) if wishes else None


def _carried(before: Wish | None, change: Change) -> str | None:
    """The mode of a change with no cue of its own."""
    if before is None:
        return ""
    if before.mode == "without" and isinstance(change, Where | Named | Show):
        return None  # In "without Europe and web orders" the second may be left out, or be all that is kept.
    return "also" if isinstance(change, Show) and isinstance(before.change, Show) else ""


def _both(first: str, second: str) -> str | None:
    """The mode of two cues on one change, as in "just split it by month instead"."""
    if first in ("", second):
        return second
    pair = {first, second}
    if "without" in pair:
        return "without" if pair & {"only", "also"} and (first, second) != ("without", "only") else None
    for strong, weak in (("instead", "split"), ("also", "split"), ("versus", "also"), ("instead", "only")):
        if pair == {strong, weak}:
            return strong
    return {frozenset({"only", "split"}): "instead", frozenset({"only", "also"}): "only"}.get(frozenset(pair))
