"""Finds the figures that a model typed itself."""

import re
from collections.abc import Iterable

from fidara_tools.quoting import AMOUNT_WORDS

_SMALL = dict(
    zip(
        ("two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"),
        range(2, 13),
        strict=True,
    )
)
_WORDS = (
    rf"{'|'.join(_SMALL)}|zero|(?:thir|four|fif|six|seven|eigh|nine)teen|(?:twen|thir|for|fif|six|seven|eigh|nine)ty"
    r"|(?:hundred|thousand|million|billion|dozen)s?|per ?cent|twice|half|halved|(?:doubl|tripl|quadrupl)(?:e|ed|ing)"
    r"|\w+fold|(?:a|one)[ -](?:third|quarter|fifth|tenth)(?! (?:year|quarter|month|earlier|later))|thirds|fifths"
    rf"|{AMOUNT_WORDS}"
)
_FIGURE = re.compile(
    rf"\d+(?:[.,\u00a0\u202f']\d+)*(?:\s?%|[^\W\d_]{{1,2}}\b(?a:(?<=\w)))?|[¼-¾⅐-⅞]|\b(?:{_WORDS})\b", re.I
)
# Names of periods, and words that only look like figures.
_NO_FIGURE = re.compile(
    r"\b(?:[QH][1-4]|(?:first|second) half|two (?:years|periods)|(?:un|mani|scaf)fold"
    r"|(?:erste|zweite)n? hälfte|(?:première|seconde|deuxième) moitié|(?:primei?ra|segunda) (?:mitad|metade))\b",
    re.I,
)


def figures_in(*texts: str) -> list[str]:
    """Each in one spelling, so that "five" is 5 and "12 %" is 12%."""
    found = (each.lower() for text in texts for each in _FIGURE.findall(_NO_FIGURE.sub(" ", text)))
    return [str(_SMALL.get(each, re.sub(r"\s%", "%", each))) for each in found]


def split_at_figures(text: str) -> list[str]:
    """The text in pieces, with its figures at the odd places."""
    return re.split(f"({_FIGURE.pattern})", text, flags=re.I)


def without_figures(text: str, allowed: Iterable[str]) -> str:
    """For a title, which cannot be dropped as a sentence can."""
    known = set(allowed)
    periods = [found.span() for found in _NO_FIGURE.finditer(text)]

    def kept(found: re.Match[str]) -> str:
        in_period = any(start <= found.start() < end for start, end in periods)
        return found[0] if in_period or known.issuperset(figures_in(found[0])) else "…"

    return _FIGURE.sub(kept, text)
