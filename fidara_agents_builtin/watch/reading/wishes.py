"""Everyday English that asks for a schedule or an alert, read with no model."""

import re
from collections.abc import Iterator
from decimal import Decimal
from typing import Any, Literal

from pydantic import BaseModel, ValidationError

from fidara_agents_builtin.watch.reading.cadences import DAY, Cadence, read_cadence
from fidara_agents_builtin.watch.schedule import Threshold, When
from fidara_core import typed_figures

LONGEST_MESSAGE = 300
LONGEST_CADENCE = 14  # words
THIS = (
    r"(?:it|(?:this|that|these|those|the same|the)(?: (?:one|report|answer|chart|table|list|results?|figures?|"
    r"numbers?|total|count|value|amount|query|question|dashboard))?|them|the above)"
)
# Every message comes here, and most have none of these.
_WORTH_READING = re.compile(
    r"send|mail|deliver|schedul|subscri|alert|notif|warn|ping|message|tell|know|every|each|days\b|ly\b|once",
    re.I,
)
_POLITE = re.compile(
    r"^(?:(?:please|ok(?:ay)?|great|thanks|now|also|and|(?:can|could|would|will) you|"
    r"i(?: want|'d like| would like| need) you to)[,.!]? )+|,? (?:please|thanks|thank you|from now on)$",
    re.I,
)
_SEND = r"(?:send|e-?mail|mail|deliver)"
_BY_MAIL = r"(?: (?:by|via|as an?) e-?mail| (?:in|to) my (?:inbox|e-?mail))?"
_SENDING = (
    rf"{_SEND} me(?: an e-?mail (?:with|of)| a (?:report|copy) (?:of|on))? (?P<what>.+?){_BY_MAIL}",
    rf"{_SEND} (?P<what>.+) to (?:me|myself){_BY_MAIL}",
    rf"subscribe(?: me)? to (?P<what>{THIS})",
    rf"(?:{_SEND}|schedule|run|repeat|(?:can|could) i (?:get|have)|i(?: want|'d like| would like| need)"
    rf"(?: to (?:get|receive|see))?) (?P<what>{THIS})(?: (?:sent|e-?mailed)(?: to me)?| to (?:run|be sent)| for)?"
    + _BY_MAIL,
)
_REPEATS = re.compile(
    rf"\b(?:every|each|daily|weekly|monthly|hourly|quarterly|fortnightly|twice|{DAY})\b", re.I
)
_TO_OTHERS = re.compile(rf"{_SEND} {THIS} to (?!me\b(?! and)|myself\b|my (?:inbox|e-?mail)\b)\S.*", re.I)
_MANAGING = re.compile(
    r"(?:(?:show|list|open|manage|pause|stop|cancel|delete|what are)(?: me)?(?: all)?(?: of)? )?my "
    r"(?:scheduled (?:reports|e-?mails|answers)|alerts and schedules|schedules and alerts)|"
    r"(?:stop|pause|cancel) (?:th(?:e|is|ese|ose)|my) (?:e-?mails?|alerts?)|"
    r"stop (?:e-?mailing|alerting|notifying) me\b.*|stop sending me (?:this|that|these)\b.*|unsubscribe(?: me)?",
    re.I,
)
_ALERTING = re.compile(
    r"(?:(?P<asks>tell me|let me know)|(?:alert|notify|warn|ping|e-?mail|message) me|"
    r"send me an? (?:alert|e-?mail|notification|warning)|(?:set(?: up)?|create|add) an alert(?: for)?)"
    r" (?P<word>if|when|whenever|as soon as|once|about|of) (?P<rest>.+)",
    re.I,
)
_DOWN = r"drops?|falls?|dips?|sinks?|decreases?|declines?|(?:goes|go|is|are) down"
_UP = r"rises?|climbs?|grows?|increases?|jumps?|(?:goes|go|is|are) up"
_MOVES = rf"(?:ever )?(?:{_DOWN}|{_UP}|goes|go|gets?|becomes?|is|are)(?: ever)?"
_SCALE = r"(?: ?(?:k|m|mn|bn|thousand|million|billion|lakhs?|crores?))?"
_ABOVE = "above|over|more than|higher than|greater than|past|>"
_NUMBER = rf"(?P<number>-?[$€£₹]? ?\d[\d.,' ]*?{_SCALE}|zero)(?P<percent> ?%| per ?cent)?"
_COMPARISONS = (
    ("lte", rf"{_MOVES} (?:at most|at or below|<=) ?{_NUMBER}"),
    ("gte", rf"{_MOVES} (?:at least|at or above|>=) ?{_NUMBER}"),
    ("lt", rf"(?:{_MOVES} )?(?:below|under|less than|lower than|fewer than|<) ?{_NUMBER}"),
    ("gt", rf"(?:(?:{_MOVES} )?(?:{_ABOVE})|exceeds?|passes|tops) ?{_NUMBER}"),
    ("lte", rf"(?:{_DOWN}) to {_NUMBER}(?: or (?:less|below|lower|fewer))?"),
    ("gte", rf"(?:(?:{_UP}) to|reach(?:es)?|hits?) {_NUMBER}(?: or (?:more|above|higher))?"),
    ("eq", rf"(?:is|are|equals?) (?:exactly )?{_NUMBER}"),
)  # fmt: skip
_CHANGE = re.compile(
    rf"(?P<what>.+?) (?:(?P<lt>{_DOWN})|(?P<gt>{_UP})|changes?|moves?)"
    r"(?: by)?(?P<more> more than| over)?(?: at least)? "
    rf"{_NUMBER}(?: or more)?"
    r"(?: (?:on|from|against|vs\.?|compared (?:to|with)) the (?:(?:previous|prior) period|period before))?",
    re.I,
)
_NEW = re.compile(
    r"(?:there(?: are| is|'s) |we (?:get|have) |(?:it|this) (?:has|gets) )?(?:an? |any )?new (?P<what>.+?)"
    r"(?: (?:appears?|arrives?|comes? in|shows? up|(?:is|are) (?:added|created)))?"
    r"(?: here| (?:in|on|to) (?:it|this|(?:this|the) list))?"
    r"|(?:there is |there's )?(?:anything|something) new(?: (?:appears|arrives|comes in|shows up))?",
    re.I,
)
# What stands before a comparison is no plain figure if it is negated, past, lasting, or one of several records.
_NO_FIGURE = re.compile(
    r"\b(?:by|no|never|and|or|was|were|been|did|stays?|remains?)$|n't\b|\bnot\b|^(?:an?|any|there|we|i)\b",
    re.I,
)
_ANY_ROWS = re.compile(r"(?:row|one|record|result|item|line)s?|entry|entries", re.I)

_ADVERB = "(hourly|daily|weekly|monthly|quarterly)"
_TELL = "(?:alert|notify|warn|ping|e-?mail|tell) me|let me know"
# Other ways to say what the patterns above read.
_REWRITES = (
    (rf"^((?:if|when|whenever) .+?),? (?:then )?(?:please )?({_TELL})$", r"\2 \1"),
    (r"^(alert|notify) (if|when)\b", r"\1 me \2"),
    (r"^(alert|notify) me (?:on|to)\b", r"\1 me of"),
    (r"\b(it|that)'s\b", r"\1 is"),
    (r"\b(if|when|whenever) there (?:are|is) (?=(?:more|fewer|less) than \S+$)", r"\1 it is "),
    (r"\b(?:goes|turns|is) negative$", "goes below 0"),
    (rf"^(?:give me|remind me (?:of|about)|keep me (?:updated|posted) on) (?={THIS} )", "send me "),
    (
        rf"^(?:set up|create|send me) an? {_ADVERB} (?:e-?mail|report) (?:for|of|with) ({THIS})\b",
        r"send me \2 \1",
    ),
    (rf"^make ({THIS}) an? {_ADVERB} (?:e-?mail|report)\b", r"send me \1 \2"),
    (r"\ba (?:summary|copy) of (?=this\b|that\b|it\b)", ""),
)


class Wish(BaseModel):
    """What a message asks for. No `question` means the last answer. Unless it is `whole`, a part was not read."""

    kind: Literal["schedule", "alert", "manage", "for_others"]
    question: str | None = None
    cron: str | None = None
    timezone: str | None = None
    when: When | None = None
    whole: bool = True


def read_wish(message: str, locale: str) -> Wish | None:
    if len(message) > LONGEST_MESSAGE or not _WORTH_READING.search(message):
        return None
    text = _POLITE.sub("", " ".join(message.replace("’", "'").split()).rstrip(".!?"))
    for pattern, plain in _REWRITES:
        text = re.sub(pattern, plain, text, flags=re.I)
    if _MANAGING.fullmatch(text):
        return Wish(kind="manage")
    if _TO_OTHERS.fullmatch(text) and _REPEATS.search(text):
        return Wish(kind="for_others")
    for rest, cadence in _splits(text):
        if wish := _alert(rest, locale) or _schedule(rest, cadence):
            return wish.model_copy(update=vars(cadence))
    return _alert(text, locale) or _in_part(text)


def _splits(text: str) -> Iterator[tuple[str, Cadence]]:
    """Each way to take a cadence off the end or the start, the longest first."""
    words = text.split()
    for size in range(min(len(words) - 1, LONGEST_CADENCE), 0, -1):
        for when, others in ((words[-size:], words[:-size]), (words[:size], words[size:])):
            if cadence := read_cadence(" ".join(when)):
                rest = re.sub(r"[,.;]? (?:and )?check(?:ed|ing)?(?: it)?$", "", " ".join(others), flags=re.I)
                yield _POLITE.sub("", rest.strip(" ,")), cadence


def _schedule(text: str, cadence: Cadence) -> Wish | None:
    for pattern in _SENDING:
        if sent := re.fullmatch(pattern, text, re.I):
            what = sent["what"]
            if re.fullmatch(THIS, what, re.I):
                return Wish(kind="schedule")
            # "Sales for every month" is a question, and in "this every other Monday" some of the cadence is left.
            if not (re.search(r"\b(?:for|of|in|by|per|on|from|and)$", what, re.I) or _half_read(what)):
                return Wish(kind="schedule", question=what)
    return None


def _half_read(what: str) -> bool:
    pronoun = re.match(r"(?:it|this|that|these)\b(?! (?:week|month|quarter|year))", what, re.I)
    return bool(
        pronoun
        or re.search(r"\b(?:every|except|until|twice|if|when|at \d+|(?:who|that|which) \w+$)\b", what, re.I)
    )


def _alert(text: str, locale: str) -> Wish | None:
    if not (asked := _ALERTING.fullmatch(text)):
        return None
    rest, word = asked["rest"], asked["word"].lower()
    # "Tell me if revenue is above 5,000" and "tell me about new orders" are questions.
    if asked["asks"] and (
        word in ("about", "of") or (word == "if" and re.search(r"\b(?:is|are|have)\b|'s\b", rest))
    ):
        return None
    if (change := _CHANGE.fullmatch(rest)) and change["percent"]:
        op = "lt" if change["lt"] else "gt" if change["gt"] else "beyond"
        exact = op if change["more"] or op == "beyond" else f"{op}e"
        return _threshold(change, locale, op=exact, of="change", sign=-1 if op == "lt" else 1)
    for op, pattern in _COMPARISONS:
        test = re.fullmatch(rf"(?P<what>.+?) {pattern}", rest, re.I)
        if test and not (asked["asks"] and test["what"].lower().endswith("ed")):
            # "Falls more than 500" is a change, and "reaches zero" a fall.
            if re.search(rf"\b(?:{_DOWN}) (?:more than|over)|\b(?:{_UP}) (?:more|less) than", rest, re.I):
                return None
            falls_to_zero = test["number"].lower() in ("0", "zero") and re.search(r"\b(?:reach|hit)", rest)
            return _threshold(test, locale, op="lte" if falls_to_zero else op, percent=bool(test["percent"]))
    if (new := _NEW.fullmatch(rest)) and not (asked["asks"] and re.search(r"\b(?:was|were|\w+ed)\b", rest)):
        what = None if not new["what"] or _ANY_ROWS.fullmatch(new["what"]) else new["what"]
        return Wish(kind="alert", question=what, when="new_rows")
    return None


def _threshold(match: re.Match[str], locale: str, sign: int = 1, **fields: Any) -> Wish | None:
    question = None if re.fullmatch(THIS, match["what"], re.I) else match["what"]
    if question and (_half_read(question) or _NO_FIGURE.search(question)):
        return None
    typed = match["number"].lower().replace("zero", "0")
    figures = typed_figures(typed, locale)
    if len(figures) != 1 or not isinstance(value := figures[0].values[0], Decimal):
        return None
    try:
        when = Threshold(value=Decimal(f"{value * (-sign if typed.startswith('-') else sign):f}"), **fields)
    except ValidationError:
        return None
    return Wish(kind="alert", question=question, when=when)


def _in_part(text: str) -> Wish | None:
    """A message that plainly asks for one, though not all of it can be read."""
    if re.match(r"(?:alert|notify|warn) me\b|(?:set(?: up)?|create|add) an alert\b", text, re.I):
        return Wish(kind="alert", whole=False)
    if re.fullmatch(rf"(?:schedule|subscribe(?: me)? to) {THIS}", text, re.I):
        return Wish(kind="schedule")
    about_this = re.match(
        rf"(?:{_SEND}(?: me)?|schedule) (?:it|this|that)\b(?! (?:week|month|quarter|year))", text, re.I
    )
    return Wish(kind="schedule", whole=False) if about_this and _REPEATS.search(text) else None
