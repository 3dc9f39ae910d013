"""Which stored names a typed one may mean, and whether one of them is clear enough to take unasked.

Only letters can settle a name. Sound and initials merely earn a place among those that are offered.
"""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import jellyfish
from rapidfuzz import fuzz, process
from rapidfuzz.distance import OSA

from fidara_core.data.names.spelling import Spelling, spell

MAX_OFFERED = 5
_SHORTLIST = 30
_OFFER_FROM = 0.55
_OFFER_WITHIN = 0.3
# A rival that is fewer than this many slips further away makes a match unclear.
_LEAD = 2
# In a code, or in a script where one sign is a word, a single character makes another name.
_CODE = re.compile(r"[\d+#\u3040-\u9fff\uac00-\ud7af]")
_ROMAN = re.compile(r"[ivx]+")


@dataclass(frozen=True)
class Verdict:
    """The stored `names` that a typed one may mean, best first, and how well they fit.

    `exact`: they differ from the typed name only by case or spacing. `clear`: they are one name, at most `slips`
    typing mistakes away. `shared`: each holds all that was typed. `unclear`: they are similar, if any.
    """

    kind: Literal["exact", "clear", "shared", "unclear"]
    names: tuple[str, ...]
    slips: int = 0


class NameList:
    """An index of stored names for fuzzy search. With `by_part`, whole words such as a surname are enough."""

    def __init__(self, names: Sequence[str], *, by_part: bool) -> None:
        self._by_part = by_part
        self._written: dict[str, list[str]] = {}
        self._spellings: list[Spelling] = []
        for name in sorted(set(names)):
            spelling = spell(name)
            if spelling.literal not in self._written:
                self._spellings.append(spelling)
            self._written.setdefault(spelling.literal, []).append(name)
        self._joined = [spelling.joined for spelling in self._spellings]
        self._ordered = [spelling.ordered for spelling in self._spellings]
        self._sounds = [jellyfish.metaphone(joined) for joined in self._joined]
        self._uses = Counter(word for spelling in self._spellings for word in set(spelling.words))

    def judge(self, text: str) -> Verdict:
        typed = spell(text)
        if typed.literal in self._written:
            return Verdict("exact", tuple(self._written[typed.literal]))
        if not typed.words:
            return Verdict("unclear", ())
        words = set(typed.words)
        holders = [stored for stored in self._spellings if words.issubset(stored.words)]
        near = list(dict.fromkeys([*self._shortlist(typed), *holders[:_SHORTLIST]]))
        slips = {stored: _slips(typed, stored) for stored in near}
        if clear := self._clear_match(typed, slips, holders):
            return Verdict("clear", self._names([clear]), 0 if clear in holders else slips[clear])
        if len(holders) > MAX_OFFERED:
            return Verdict("shared", self._names(sorted(holders, key=lambda stored: len(stored.joined))))
        scores = {stored: self._likeness(typed, stored) for stored in near}
        floor = max(_OFFER_FROM, max(scores.values(), default=0) - _OFFER_WITHIN)
        offered = [stored for stored in near if scores[stored] >= floor or stored in holders]
        offered.sort(key=lambda stored: (slips[stored] > 0, stored not in holders, -scores[stored]))
        return Verdict("unclear", self._names(offered[:MAX_OFFERED]))

    def _names(self, spellings: Sequence[Spelling]) -> tuple[str, ...]:
        return tuple(name for spelling in spellings for name in self._written[spelling.literal])

    def _shortlist(self, typed: Spelling) -> list[Spelling]:
        sound = jellyfish.metaphone(typed.joined)
        places = [
            place
            for query, choices, scorer in (
                (typed.joined, self._joined, fuzz.ratio),
                (typed.ordered, self._ordered, fuzz.ratio),
                (typed.ordered, self._ordered, fuzz.token_set_ratio),
            )
            for _, _, place in process.extract(query, choices, scorer=scorer, limit=_SHORTLIST)
        ]
        places += [place for place, other in enumerate(self._sounds) if sound and other == sound][:_SHORTLIST]
        shortened = [stored for stored in self._spellings if _is_short_for(typed, stored)]
        return [*(self._spellings[place] for place in places), *shortened[:_SHORTLIST]]

    def _clear_match(
        self, typed: Spelling, slips: dict[Spelling, int], holders: Sequence[Spelling]
    ) -> Spelling | None:
        if same := [stored for stored in slips if slips[stored] == 0]:
            fitting = [stored for stored in same if _agree(typed, stored)]
            fitting = [stored for stored in fitting if typed.legal and stored.legal == typed.legal] or fitting
            return fitting[0] if len(fitting) == 1 else None
        if holders:
            only = holders[0]
            rivals = len(holders) > 1 or any(slips[stored] < _LEAD for stored in slips if stored != only)
            spelt_out = all(len(word) > 2 for word in typed.words)
            return only if self._by_part and spelt_out and not rivals and _agree(typed, only) else None
        ranked = sorted(slips, key=slips.__getitem__)
        if not ranked or (len(ranked) > 1 and slips[ranked[1]] - slips[ranked[0]] < _LEAD):
            return None
        best = ranked[0]
        # Mended, the typed words may be just a part of several names, as "Green" is.
        is_part = sum(set(best.words).issubset(stored.words) for stored in self._spellings) > 1
        # A word that other names have too is more likely meant than mistyped.
        is_meant = any(self._uses[word] for word in typed.words if word not in best.words)
        return (
            None if is_part or is_meant or not (_agree(typed, best) and _is_mistyped(typed, best)) else best
        )

    def _likeness(self, typed: Spelling, stored: Spelling) -> float:
        """From 0 to 1. Rare words count for more than words that many names have."""
        letters = (
            max(fuzz.ratio(typed.joined, stored.joined), fuzz.ratio(typed.ordered, stored.ordered)) / 100
        )
        words = 0.6 * self._found(typed.words, stored.words) + 0.4 * self._found(stored.words, typed.words)
        sound = jellyfish.metaphone(typed.joined)
        sounds_alike = len(sound) > 1 and sound == jellyfish.metaphone(stored.joined)
        floor = 0.7 + 0.1 * letters if sounds_alike or _is_short_for(typed, stored) else 0.0
        return max(floor, 0.3 * letters + 0.7 * words, 2 * letters - 1)

    def _found(self, words: Sequence[str], among: Sequence[str]) -> float:
        """The weighted share of `words` that have a counterpart."""
        weights = [1 + math.log((len(self._spellings) + 1) / max(self._uses[word], 1)) for word in words]
        found = [max((_word_likeness(word, other) for other in among), default=0) for word in words]
        return sum(w * f for w, f in zip(weights, found, strict=True)) / (sum(weights) or 1)


def is_same_name(one: Spelling, other: Spelling) -> bool:
    """Whether two names differ only by case, marks, word order, a missing legal form or a typing slip."""
    slips = _slips(one, other)
    return slips <= 2 and _agree(one, other) and (slips == 0 or _is_mistyped(one, other))


def _word_likeness(word: str, other: str) -> float:
    likeness = fuzz.ratio(word, other) / 100
    if min(len(word), len(other)) > 1 and (word in other if not word.isascii() else other.startswith(word)):
        return max(likeness, 0.8)
    return likeness if likeness >= 0.6 else 0.0


def _slips(typed: Spelling, stored: Spelling) -> int:
    """Letters added, dropped, changed or swapped, whatever the spacing and the order of the words."""
    return min(
        OSA.distance(typed.joined, stored.joined),
        OSA.distance(typed.ordered, stored.ordered),
        OSA.distance("".join(reversed(typed.words)), stored.joined),
    )


def _agree(typed: Spelling, stored: Spelling) -> bool:
    """Another number or another legal form is another record, however alike the rest is."""
    forms_differ = typed.legal and stored.legal and not typed.legal & stored.legal
    return not forms_differ and typed.numbers == stored.numbers


def _is_mistyped(typed: Spelling, stored: Spelling) -> bool:
    """Whether the difference is small for the name, and for each word that it falls in."""
    length, slips = min(len(typed.joined), len(stored.joined)), _slips(typed, stored)
    unshared = set(typed.words) ^ set(stored.words)
    if length < 5 or slips > (1 if length < 9 else 2) or any(_CODE.search(word) for word in unshared):
        return False
    if len(typed.words) != len(stored.words):
        return slips == 1 and all(len(word) > 2 for word in unshared)
    orders = (typed.words, typed.words[::-1])
    return any(all(map(_is_mistyped_word, order, stored.words)) for order in orders)


def _is_mistyped_word(word: str, other: str) -> bool:
    short, long = sorted((word, other), key=len)
    slips = OSA.distance(word, other)
    if slips == 0:
        return True
    # People seldom slip on a first letter: Seth is not Beth, nor "unapproved" "approved".
    if word[0] != other[0] and word[:2] != other[1::-1]:
        return False
    # Nor is "Plan A" "Plan AB", or "Henry VII" "Henry VIII".
    if len(short) < 3 or len(long) < 4 or _ROMAN.fullmatch(long):
        return False
    return slips <= (1 if len(short) < 8 else 2)


def _is_short_for(typed: Spelling, stored: Spelling) -> bool:
    """IBM is short for International Business Machines, and "J Smi" for John Smith."""
    if len(stored.words) < 2:
        return False
    if len(typed.words) == len(stored.words):
        return all(map(str.startswith, stored.words, typed.words))
    return len(typed.joined) == len(stored.words) and all(map(str.startswith, stored.words, typed.joined))
