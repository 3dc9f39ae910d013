"""Everyday English about dashboards, read with no model."""

import re
from collections.abc import Sequence
from typing import Literal

from pydantic import BaseModel

LONGEST_MESSAGE = 600
Action = Literal[
    "make", "several", "open", "list", "delete", "add", "pin", "remove", "rename", "move", "resize", "change",
    "add_filter", "drop_filter", "set",
]  # fmt: skip


class Order(BaseModel):
    """One thing to do.

    `dashboard` and `tile` are the words that name them, and are empty for the one at hand. `text` is the subject
    of a new dashboard, a new title, a place, a size, a filter, or the change to a tile or to the controls.
    """

    action: Action
    dashboard: str = ""
    tile: str = ""
    text: str = ""
    questions: list[str] = []


_POLITE = re.compile(
    r"^(?:(?:please|ok(?:ay)?|great|thanks|now|also|and|then|(?:can|could|would|will) you|let's)[,.!]? )+"
    r"|,? (?:please|thanks|thank you|instead|too|as well)$",
    re.I,
)
_GIVE = (
    r"(?:(?:make|create|build|give|show|set up|put together|generate|prepare|draw|get|plot)(?: me| us)?|"
    r"i(?: want|'d like| would like| need)(?: to see)?|(?:can|could) i (?:get|have|see))"
)
_BOARD = r"(?:(?:the|my|our|this|that) )?(?P<dashboard>dashboard [\"“].+?[\"”]|(?:[^ ]+ ){0,4}?dashboard)"
_ON_BOARD = rf"(?: (?:on|in|from|to|of|for|off) {_BOARD})?"
_KINDS = r"(?:charts?|tiles?|graphs?|tables?|cards?|widgets?|one)"
_THIS = rf"(?:this|that|it|these|them)(?: (?:answers?|{_KINDS}))?"
_MAKING = re.compile(
    rf"(?:{_GIVE} )?(?:an? |(?=new ))(?:new |quick |simple )?(?P<topic>(?:[\w&/'-]+ ){{0,4}}?)dashboard"
    r"(?: (?:called|named|titled) (?P<title>[\"“].+?[\"”]|.+?))?"
    r"(?:(?::| with| showing| that shows| of| for| about| on) (?P<rest>.+))?",
    re.I | re.S,
)
_SEVERAL = re.compile(
    rf"(?:{_GIVE} )?(?:two|three|four|five|six|[2-9]|these|some|a few) (?:charts|graphs|tables)"
    r"(?::| of| for| showing|,)? (.+)",
    re.I | re.S,
)
_WHOLE: tuple[tuple[Action, str], ...] = (
    ("list", r"(?:(?:show|list|open|what are)(?: me)?(?: all)?(?: of)? )?my dashboards"),
    ("open", r"(?:(?:open|show|refresh|run)(?: me)? )?my (?P<dashboard>(?:[^ ]+ ){0,4}?dashboard)"),
    ("pin", rf"(?:pin|add|put|save) {_THIS} (?:to|on|onto|in|as) (?:an? (?P<text>new )?)?{_BOARD}"),
    ("pin", rf"pin {_THIS}"),
    ("pin", rf"(?:make|turn) {_THIS} (?:into )?(?P<text>a) dashboard"),
    ("delete", r"(?:delete|remove) (?:the|my|this) (?:(?!from |off )[^ ]+ ){0,3}dashboard"),
)  # fmt: skip
_PLACE = (
    r"to the (?:top|start|beginning|front|bottom|end)|first|last|up|down|(?:before|after|above|below) .+?"
)
_SIZE = r"wider|narrower|taller|shorter|bigger|larger|smaller|(?:full|half)[ -]width"
_SETTING = rf"(?:filter|limit|set|change|switch|show) (?:it|this|everything|the period|{_BOARD})"
_NARROWING = r"(?:only|just|filter (?:to|by|on)|(?:what|how) about|show(?: only)?|same for|for)"
_CHANGES: tuple[tuple[Action, str], ...] = (
    ("rename", rf"(?:rename (?:it|this|{_BOARD}) (?:to|as)|call (?:it|this|the dashboard)) (?P<text>.+)"),
    ("rename", rf"rename (?P<tile>.+?){_ON_BOARD} (?:to|as) (?P<text>.+)"),
    ("add_filter", rf"add an? filter (?:for|on|by) (?P<text>.+?){_ON_BOARD}"),
    ("add_filter", rf"add an? (?P<text>.+?) filter{_ON_BOARD}"),
    ("add_filter", rf"filter (?:(?:it|this|{_BOARD}) )?by (?P<text>.+)"),
    ("drop_filter", rf"(?:remove|drop|clear|reset|delete) (?:the |all )*(?P<text>.*?) ?filters?{_ON_BOARD}"),
    ("move", rf"(?:move|put) (?P<tile>.+?) (?P<text>{_PLACE}){_ON_BOARD}"),
    ("add", rf"(?:add|put|include|pin) (?:an? {_KINDS} (?:of|for|with|showing) )?(?P<text>.+?){_ON_BOARD}"),
    ("remove", rf"(?:remove|delete|drop|unpin|take off|get rid of) (?P<tile>.+?){_ON_BOARD}"),
    ("resize", rf"make (?P<tile>.+?) (?P<text>{_SIZE}){_ON_BOARD}"),
    ("set", rf"{_SETTING} (?:to|by|for|on) (?P<text>.+)"),
    ("change", rf"(?:show|make|turn|change|switch) (?P<tile>.+?) (?P<text>(?:as|into|to|an?) .+?){_ON_BOARD}"),
    ("change", rf"(?:in|on|for) (?P<tile>the .+? {_KINDS}|tile \d+)[,:]? (?P<text>.+?){_ON_BOARD}"),
    ("set", rf"(?:{_NARROWING} )?(?P<text>.+?)(?: only)?"),
)  # fmt: skip
_STRONG_BREAK = re.compile(r"\s*(?:;|\n|\?\s|(?:^|\s)\d[.)]\s)\s*(?:(?:[-*•]|\d[.)]|and)\s+)?", re.I)
# In "Who are the top 2 reps? Return the name and revenue", the second sentence is part of the first.
SAYS_WHAT_TO_SHOW = re.compile(
    r"\? (?:return|list|give|show|include)(?: me)? (?:the|their|its)\b[^?;]*$", re.I
)
_WEAK_BREAK = re.compile(r"(,? and |, |,? plus )", re.I)


def plain(message: str) -> str:
    lines = (" ".join(line.split()) for line in message[: LONGEST_MESSAGE + 1].replace("’", "'").splitlines())
    return _POLITE.sub("", "\n".join(filter(None, lines)).rstrip(".!? "))


def unquoted(text: str) -> str:
    return text.strip().strip("\"“”'")


def read_order(message: str) -> Order | None:
    """A message that names a dashboard, or several charts, and so needs no dashboard at hand."""
    if len(message) > LONGEST_MESSAGE or not re.search(r"dashboard|pin|charts|graphs|tables", message, re.I):
        return None
    text = plain(message)
    if several := _SEVERAL.fullmatch(text):
        return Order(action="several", questions=[several[1]])
    if order := _first(_WHOLE, text):
        return order
    if making := _MAKING.fullmatch(text) or _MAKING.fullmatch(
        re.sub(r"^(?=(?:\w+ )?dashboard)(?!open|the|show)", "a ", text, flags=re.I)
    ):
        topic, title, rest = making["topic"].strip(), unquoted(making["title"] or ""), making["rest"]
        return Order(action="make", dashboard=title, text=topic, questions=[rest] if rest else [])
    order = read_change(message)
    return order if order and order.dashboard else None


def read_change(message: str) -> Order | None:
    """A change to the dashboard at hand. Words that fit no other pattern are taken for a period or a value."""
    if len(message) > LONGEST_MESSAGE:
        return None
    text = plain(message).replace("\n", "; ")
    return _first(_CHANGES, text)


def pieces_of(text: str) -> list[list[str]]:
    """A list of questions. Each item is cut at its commas and "and"s, which stay between the pieces."""
    items = (re.sub(r"^[-*•] ", "", item).strip(" ,.?") for item in _STRONG_BREAK.split(text))
    return [_WEAK_BREAK.split(item) for item in items if item]


def _first(patterns: Sequence[tuple[Action, str]], text: str) -> Order | None:
    for action, pattern in patterns:
        if found := re.fullmatch(pattern, text, re.I):
            return Order(
                action=action, **{name: words.strip() for name, words in found.groupdict("").items()}
            )
    return None
