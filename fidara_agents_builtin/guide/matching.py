"""What a message asks for, and the places that its words name."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from fidara_core import Place
from fidara_core.text import fold, singular

MOST_SHOWN = 3
KINDS = ("menu", "button", "field", "heading")

_POLITE = r"(?:(?:please|ok|okay|yes|now|then|just|bitte|(?:can|could|would) you)[ ,]+)*"
_GO = (
    r"(?:take|bring|send|get) me|(?:go|jump|head|navigate|switch)(?: back)? to"
    r"|bring mich|geh(?:e)? (?:zu|zum|zur)|emm[eè]ne-moi|va (?:à|aux?|sur)|ll[eé]vame|ve a|ir a"
)
_OPEN = r"open|öffne|ouvre|abre"
_WHERE = r"where (?:do|can|should|would|could) (?:i|we|you)|where to|wo (?:kann|finde) ich"
# "Where are our customers?" and "open orders" may well be about the data.
_DOUBTFUL = r"where(?:'s|’s| is| are)|wo (?:ist|sind)|how (?:do|can) (?:i|we)|how to|wie kann ich"
_OPENING = re.compile(
    rf"{_POLITE}(?:(?P<go>{_GO})|(?P<open>{_OPEN})|(?P<where>{_WHERE})|{_DOUBTFUL})\b", re.IGNORECASE
)
_A_SCREEN = re.compile(r"\b(?:page|screen|tab|menu|settings)\W*$", re.IGNORECASE)
_FILLER = """a an the my our your me i we to of for in on at go find see view get look open change edit manage
    please page screen tab menu section button field list app here there up back
    zu zum zur den die das der ein eine einen meine mein seite"""
_ALIKE = {"create": "new", "add": "new", "make": "new", "log": "sign", "preference": "setting"}


@dataclass(frozen=True)
class Wish:
    """Only the message's opening words can make `to_go` true, so nothing on the page has a say in it."""

    words: frozenset[str]
    opening: Literal["plain", "doubtful"] | None
    to_go: bool


@dataclass(frozen=True)
class Found:
    """Places that are not `sure` are only the closest."""

    places: Sequence[Place] = ()
    sure: bool = False


def read_wish(message: str) -> Wish:
    opening = _OPENING.match(message)
    if not opening:
        return Wish(_words(message), None, to_go=False)
    words, to_go = _words(message[opening.end() :]), bool(opening["go"] or opening["open"])
    if opening["open"]:
        return Wish(words, "plain" if _A_SCREEN.search(message) else None, to_go)
    return Wish(words, "plain" if opening["go"] or opening["where"] else "doubtful", to_go)


def by_words(wish: Wish, places: Sequence[Place]) -> Found:
    """Sure of a place if the wish has all the words of its name, and no word that is not in its path."""
    named = [each for each in places if set() < _words(each.label) <= wish.words <= _path_words(each)]
    if named:
        best = min(KINDS.index(each.kind) for each in named)
        return Found(distinct(each for each in named if each.kind == KINDS[best]), sure=True)
    near = [each for each in ranked(wish, places) if (wish.words - {"new"}) & _words(each.label)]
    shared = [len(wish.words & _path_words(each)) for each in near]
    return Found(distinct(each for each, count in zip(near, shared, strict=True) if count == shared[0]))


def ranked(wish: Wish, places: Sequence[Place]) -> list[Place]:
    def distance(place: Place) -> tuple[int, int, int]:
        shared = wish.words & _path_words(place)
        return -len(shared), KINDS.index(place.kind), len(_words(place.label) - shared) if shared else 0

    return sorted(places, key=distance)


def distinct(places: Iterable[Place]) -> list[Place]:
    """Two links to one address are one place."""
    first: dict[object, Place] = {}
    for place in places:
        first.setdefault(place.address or place, place)
    return list(first.values())[:MOST_SHOWN]


def _path_words(place: Place) -> frozenset[str]:
    return _words(" ".join([*place.trail, place.label]))


def _words(text: str) -> frozenset[str]:
    """Without accents, plurals, and the counts that menus show beside their items."""
    plain = re.sub(r"\b(log|sign)(in|out)\b", r"\1 \2", fold(text))
    said = set(re.findall(r"[^\W\d_]+", plain)) - set(_FILLER.split())
    return frozenset(_ALIKE.get(word, word) for word in map(singular, said))
