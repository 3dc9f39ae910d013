"""Numbers and words of a question that explain something, and so ask for no condition."""

import re

from fidara_core.catalogue import Column
from fidara_tools.planning.words import holds, names_of, words

_ASIDES = re.compile(
    # A legend: "0 stands for no, 1 for yes".
    r"\b[01] ?(?:stands for|means|denotes|represents|indicates)\b|\b[01] ?(?:=|is|for) ?(?:yes|no|true|false)\b"
    # A scale: "4 out of 10", "on a scale of 1 to 10".
    r"|\bout of (?:5|10|100)\b(?! [a-z]+s\b)|\bscale (?:of|from) \d+ ?(?:to|-) ?\d+",
    re.IGNORECASE,
)
# "Still active today" and "how old are they today" are about the present, and name no day.
_THE_PRESENT = re.compile(
    r"\b(?:still|currently|active|employed|in stock|on hand|worth|how old|exists?)\b[^.?,]{0,30}?\b(today)\b",
    re.IGNORECASE,
)
_NUMBERED = re.compile(r"\b([^\W\d]+) ([1-5])\b")
_ROMAN = ("i", "ii", "iii", "iv", "v")


def without_asides(question: str, used: list[Column]) -> str:
    """`used` are the plan's columns, one of which may have a number in its name, as "Title 1" or "Title I" has."""
    texts = [words(text) for column in used for text in (*names_of(column), column.note)]

    def unnumbered(match: re.Match[str]) -> str:
        spellings = (words(f"{match[1]} {number}") for number in (match[2], _ROMAN[int(match[2]) - 1]))
        return match[1] if any(holds(text, each) for each in spellings for text in texts) else match[0]

    question = _THE_PRESENT.sub(lambda match: match[0].removesuffix(match[1]), question)
    return _NUMBERED.sub(unnumbered, _ASIDES.sub(" ", question))
