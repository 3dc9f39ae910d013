"""Words in the forms in which they are compared and shown: without accents, singular or plural."""

import re
import unicodedata
from functools import lru_cache

from pluralio import pluralize, singularize

# Accents, and the optional vowel points of Hebrew and Arabic. Japanese and Indic marks make another letter, so stay.
_ACCENTS = re.compile("[\u0300-\u036f\u0591-\u05bd\u05c1\u05c2\u064b-\u0655]")
_PLAIN_LETTERS = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "þ": "th", "æ": "ae", "œ": "oe", "ı": "i"}
)
LONGEST_ACRONYM = 3
# An acronym with its plural ending (SKUs), or the last word of "Sales orders", `sales_orders` or `SalesOrders`.
_LAST_WORD = re.compile(r"(?:[A-Z]{2,}s?|[A-Z]?[^\W\dA-Z_]+)$")
# Where a business means something else than the dictionary does: `leaves` are days off, not foliage.
_PLURALS = {
    "leave": "leaves", "base": "bases", "menu": "menus", "sku": "skus", "kpi": "kpis", "api": "apis",
    "taxi": "taxis", "data": "data", "media": "media", "stock": "stock", "sms": "sms",
    "agenda": "agendas", "paper": "papers", "salesperson": "salespeople",
}  # fmt: skip
_SINGULARS = {many: one for one, many in _PLURALS.items()}


def fold(text: str) -> str:
    """Lower case and without accents, so that "Émile" and "emile" compare equal."""
    if text.isascii():
        return text.lower()
    letters = _ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold())
    return unicodedata.normalize("NFC", letters).translate(_PLAIN_LETTERS)


@lru_cache(maxsize=50_000)
def singular(name: str) -> str:
    """The name with its last word in the English singular: "Sales branches" gives "Sales branch"."""
    return _LAST_WORD.sub(lambda last: _singular(last[0]), name)


@lru_cache(maxsize=4096)
def plural(name: str) -> str:
    """The name with its last word in the English plural. A name that is plural already stays as it is."""
    return _LAST_WORD.sub(lambda last: _plural(last[0]), name)


def _singular(word: str) -> str:
    if word[1:2].isupper() and word.endswith("s"):
        return word[:-1]
    if word.lower().endswith("statuses"):  # also where the words run together: `orderstatuses`
        return word[:-2]
    return _in_case_of(word, _SINGULARS.get(word.lower()) or singularize(word.lower()))


def _plural(word: str) -> str:
    if not word[-1].isascii() or _singular(word) != word:
        return word
    if word.isupper() and len(word) <= LONGEST_ACRONYM:
        return f"{word}s"
    if word.lower().endswith("status"):
        return _in_case_of(word, f"{word}es")
    return _in_case_of(word, _PLURALS.get(word.lower()) or pluralize(word.lower()))


def _in_case_of(word: str, form: str) -> str:
    return form.upper() if word.isupper() else form.capitalize() if word[0].isupper() else form
