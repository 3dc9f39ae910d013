"""A question's words, to be looked up among the periods and numerals of English and of the user's language."""

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import lru_cache
from typing import Any

from fidara_core import Figure
from fidara_core.text import fallbacks, fold, in_latin_digits
from fidara_tools.periods import period_words
from fidara_tools.phrases import Vocabulary, Words

_WORD = re.compile(r"fy(?=\d)|[\w\u064b-\u0655]+|[^\w\s-]", re.I)
_WITH_TRIMESTERS = ("fr", "es", "pt")
# A numeral beside one of these is a part of a larger number.
_LARGER = re.compile(r"-|\s(?:cents?|mil\w*|tausend|hundert|[ye] \w+|عشر|الاف|ملايين)\b")
SMALLEST_SPELT = 3


def unaccented(text: str) -> str:
    """In lower case and without accents, with each letter in its place."""
    return "".join(fold(letter)[:1] or letter for letter in in_latin_digits(text)).replace("’", "'")


def words_in(question: str, tag: str) -> tuple[list[re.Match[str]], Words]:
    language, tokens = fallbacks(tag)[1], list(_WORD.finditer(question))
    words = [unaccented(fold(token[0])) for token in tokens]
    if language in _WITH_TRIMESTERS:
        words = [re.sub("^t(?=[1-4]$)", "q", word) for word in words]
    return tokens, Words(words, _vocabulary("en", "de", language))


def spelt_figures(question: str, tag: str) -> Iterator[Figure]:
    """Numbers in the words of the user's language. Two is as often a way of speaking, and so is left out."""
    language = fallbacks(tag)[1]
    numerals = _vocabulary(language).parts.get("numeral", {}) if language != "en" else {}
    plain = unaccented(question)
    for token in _WORD.finditer(question):
        number = int(numerals.get((fold(token[0]),), 0))
        is_part = _LARGER.match(plain, token.end()) or plain[: token.start()].endswith(("-", " y ", " e "))
        if number >= SMALLEST_SPELT and not is_part:
            yield Figure(token[0], (Decimal(number),))


@lru_cache(maxsize=64)
def _vocabulary(*languages: str) -> Vocabulary:
    return Vocabulary(*map(_folded, period_words(*languages)))


def _folded(entry: Any) -> Any:
    return {key: _folded(each) for key, each in entry.items()} if isinstance(entry, dict) else fold(entry)
