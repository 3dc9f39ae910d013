"""Checks that a model's "rose", "fell", "higher" and "lower" agree with the figures beside them.

English is read by word order. The other languages get the coarser `_check_clauses` and `_check_comparison`.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import islice

from fidara_tools.quoting import foreign

_UP = (
    r"rose|risen?|rises|rising|grew|grown?|grows|growing|growth|gain(?:s|ed|ing)?|increas(?:es?|ed|ing)"
    r"|(?:climb|jump|soar|expand|lift|boost)(?:s|ed|ing)?|surg(?:es?|ed|ing)|rais(?:es?|ed|ing)|uptick"
    r"|(?<!made )(?<!make )(?<!makes )(?<!making )(?<!ended )up(?! to\b)"
)
_DOWN = (
    r"fell|fall(?:s|en|ing)?|(?:drop|slip|dip)(?:s|ped|ping)?|(?:declin|decreas|reduc|plung|tumbl|erod)(?:es?|ed|ing)"
    r"|shrank|shrunk|shrink(?:s|ing)?|sank|sunk|slid|los(?:es?|t|ing)|loss(?:es)?|cuts?|reduction|contracted"
    r"|(?:slump|plummet)(?:s|ed|ing)?|lowered|(?<!broken )down"
)
_MORE = r"higher|more|greater|larger|bigger|above|ahead"
_LESS = r"lower|less|fewer|smaller|below|behind"
# After one of these, an earlier "rose" or "fell" is no longer about the figure.
_NEUTRAL = r"chang(?:es?|ed|ing)|mov(?:es?|ed|ing)|went|differ(?:s|ed|ence)?|gap|led|leads?|trail(?:s|ed)?"
_WORD = re.compile(rf"\b(?:(?P<up>{_UP})|(?P<down>{_DOWN})|{_NEUTRAL})\b", re.I)
_COMPARED = re.compile(rf"\b(?:(?P<up>{_MORE})|(?P<down>{_LESS}))\b", re.I)
_NOUN = re.compile(
    r" (?:(?P<up>rise|increase|gain|jump|growth|up(?! to))"
    r"|(?P<down>fall|drop|decline|decrease|loss|dip|reduction|down))\b",
    re.I,
)
_CLAUSE_END = re.compile(r"[,;:]|\b(?:while|whereas|but|although|though)\b", re.I)
_SENTENCE_END = re.compile(r"[.!?](?:\s|$)")
_AS_MUCH = re.compile(r"\bby (?:\w+ )?$", re.I)
# Stands for a value, so that a name such as "Fall River" is not read as a direction.
_VALUE = "\ufffc"


@dataclass(frozen=True)
class Quoted:
    """A value that code wrote into a model's sentence.

    A level, such as one month's revenue, has an `amount`, and a `rise` if its change is known. A change has no
    `amount`, and its `rise` is the later value less the earlier. A difference of two rows also has the
    `lead` of the first over the second, and the names of both. `unsigned` is its text without a minus.
    """

    text: str
    amount: Decimal | None = None
    rise: Decimal | None = None
    lead: Decimal | None = None
    rows: tuple[str, str] = ("", "")
    unsigned: str | None = None


def with_true_directions(pieces: Sequence[str | Quoted]) -> str:
    """The pieces as one text, or a ValueError that names the word which a figure contradicts.

    Where a word gives the direction, the figure loses its minus: "fell by -5" would read as a rise.
    """
    own = [piece if isinstance(piece, str) else _VALUE for piece in pieces]
    written = [piece if isinstance(piece, str) else piece.text for piece in pieces]
    _check_clauses("".join(own), [piece for piece in pieces if isinstance(piece, Quoted)])
    for place, piece in enumerate(pieces):
        if isinstance(piece, str):
            continue
        before, after = _SENTENCE_END.split("".join(own[:place]))[-1], "".join(own[place + 1 :])
        if piece.amount is not None:
            _check_level(piece, before, after, pieces[place + 1 :])
        elif piece.rise is not None:
            so_far = "".join(written[:place])
            if _check_comparison(piece, before, after, so_far) or _check_change(piece, before, after, so_far):
                written[place] = piece.unsigned or piece.text
    return "".join(written)


def _check_clauses(text: str, figures: Sequence[Quoted]) -> None:
    """A verb may stand anywhere in its clause, so a clause with one direction holds all its changes to that."""
    remaining = iter(figures)
    for clause in foreign.CLAUSE_END.split(text):
        quoted = list(islice(remaining, clause.count(_VALUE)))
        words = list(foreign.DIRECTION.finditer(clause))
        if len({word.lastgroup for word in words}) != 1:
            continue
        lead_ins = [foreign.LEAD_IN.search(part) for part in clause.split(_VALUE)]
        levels = {
            lead_in.lastgroup: each
            for each, lead_in in zip(quoted, lead_ins, strict=False)
            if lead_in and each.amount is not None
        }
        changes = [each.rise for each in quoted if each.amount is None]
        if start := levels.get("start"):
            end = levels.get("end", Quoted("")).amount
            changes.append(None if end is None or start.amount is None else end - start.amount)
        elif "end" in levels:
            changes.append(levels["end"].rise)
        for change in filter(None, changes):
            _check(words[0], change)


def _check_comparison(change: Quoted, before: str, after: str, written: str) -> bool:
    """Whether "higher" or "lower" gives the figure's direction, in a language besides English."""
    assert change.rise is not None
    word = foreign.COMPARED_AFTER.match(after) or _last(foreign.COMPARED_BEFORE, before)
    clause = foreign.CLAUSE_END.split(before)[-1] + foreign.CLAUSE_END.split(after)[0]
    # "A fell 5 more than B" says nothing of which is the higher.
    if word is None or foreign.DIRECTION.search(clause):
        return False
    lead_up = written if word.string is after else written[: written.rfind(word[0])]
    subject = foreign.CLAUSE_END.split(lead_up)[-1]
    for name in filter(None, change.rows):
        ahead, found, rest = subject.partition(name)
        subject = ahead + rest if found and foreign.AGAINST.search(ahead) else subject
    return _check(word, _subjects_lead(change, subject) or change.rise)


def _check_level(level: Quoted, before: str, after: str, rest: Sequence[str | Quoted]) -> None:
    """As in "fell from A to B", "fell to B from A", and "fell to B" where B's change is known."""
    lead_in = re.search(r"\b(from|to) $", before, re.I)
    if lead_in is None or level.amount is None:
        return
    starts = lead_in[1].lower() == "from"
    values = [piece for piece in rest if isinstance(piece, Quoted)]
    link = re.match(rf"[^.;]*?\b{'to' if starts else 'from'} {_VALUE}", after, re.I)
    other = values[link[0].count(_VALUE) - 1].amount if link else None
    # The second of a pair is checked with the first, and not against the next pair.
    paired = re.search(rf"\b{'to' if starts else 'from'} {_VALUE}[^,;]*$", before, re.I)
    word = _last(_WORD, _CLAUSE_END.split(before)[-1])
    if other is not None and not paired:
        _check(word, other - level.amount if starts else level.amount - other)
    elif not starts and not paired and level.rise is not None:
        _check(word, level.rise)


def _check_change(change: Quoted, before: str, after: str, written: str) -> bool:
    """Whether a word right beside the figure gives its direction."""
    assert change.rise is not None
    clause, by = _CLAUSE_END.split(before)[-1], _AS_MUCH.search(before)
    compared = _COMPARED.match(after, 1) or (_last(_COMPARED, clause) if by else None)
    word = _NOUN.match(after) or _last(_WORD, before if by else clause)
    # In "higher prices cut it by", the verb is the nearer word.
    if compared and (compared.string is after or not _WORD.search(clause, compared.end())):
        return _check(compared, _subjects_lead(change, written) or change.rise)
    # "Growth of -5%" is true as it stands.
    if word and word[0].strip().lower() == "growth" and change.unsigned not in (None, change.text):
        return False
    near = word is not None and (word.string is after or by or word.string[word.end() :] in (" ", " of "))
    return _check(word, change.rise) and bool(near)


def _subjects_lead(change: Quoted, written: str) -> Decimal | None:
    """A comparison, as in "A is 5 higher than B", is about the row that its clause names first."""
    clause = _CLAUSE_END.split(written)[-1].casefold()
    first, second = (clause.find(name.casefold()) if name else -1 for name in change.rows)
    flipped = second >= 0 and not 0 <= first <= second
    if change.lead is None or (first < 0 and second < 0):
        return None
    return -change.lead if flipped else change.lead


def _last(words: re.Pattern[str], text: str) -> re.Match[str] | None:
    return next(reversed(list(words.finditer(text))), None)


def _check(word: re.Match[str] | None, change: Decimal) -> bool:
    """Whether the word gives a direction. It is an error if that is not the direction of the change."""
    if word is None or not (word["up"] or word["down"]):
        return False
    if change < 0 if word["up"] else change > 0:
        actual = "a rise, or more" if change > 0 else "a fall, or less"
        raise ValueError(f"it says “{word[0].strip()}” of what is {actual}")
    return True
