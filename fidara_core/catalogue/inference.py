"""What a catalogue leaves unsaid but its names make plain: labels, a record's name and date, and rates."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache

from fidara_core.catalogue.model import Column
from fidara_core.text import capitalised, singular

_HUMP = re.compile(r"(?<=[a-zß-öø-ÿ])(?=[A-ZÀ-Þ])|(?<=[A-Z0-9])(?=[A-Z][a-z]{2})")
_ACRONYMS = {"id", "url", "sku", "vat", "iban", "isbn", "uuid", "gdp", "gnp", "iso", "ip"}
_FIRST_NAMES = {"firstname", "givenname", "forename", "fname", "namefirst"}
_LAST_NAMES = {"lastname", "familyname", "surname", "lname", "namelast"}
# "<word> name" is not what the record itself is called.
_OTHER_NAMES = {"first", "last", "middle", "given", "family", "maiden", "nick", "file", "contact", "parent"}
_OWN_NAMES = {"full", "display", "legal", "company", "business", "user", *_OTHER_NAMES}
# Dates that say when a row was touched, or when something ends, rather than when it happened.
_SIDE_DATES = re.compile(
    r"\b(last|next|updat|modif|chang|edit|write|sync|delet|archiv|cancel|birth|born|dob\b|death|due\b"
    r"|expir|end\b|ended|until|to\b|deadline|clos|terminat|left\b)"
)
# Anywhere in a name, these make it a percentage or a figure for each one of something.
_RATE_ANYWHERE = re.compile(
    r"\b(percent|percentage|pct|perc|ratio|avg|average|median|per (unit|item|each|capita|hour|kg))\b"
    r"|\bunit ?(price|cost|value|amount)\b|\b(price|cost) (unit|each|per)\b"
)
# These do so as its last word, or before a currency: `tax_rate` and `price_usd`, but not `rate_changes`.
_RATE_AT_END = re.compile(
    r"(\brate|price|\bscore|\brating|\bmsrp|\bprobability)( in)?( (usd|eur|gbp|chf|cents|base|net|gross|ht|ttc))?$"
)
_STORAGE_WORD = re.compile(
    r"( in)? (cents?|pence|pennies|minor( units)?|mills|milli|(unix|epoch)( \w+)?|ms|millis|ts|yyyymmdd|yn)$",
    re.I,
)
_LINE_TOTAL = re.compile(r"total|\b(extended|ext|line|sum|amount)\b")


def split_words(name: str) -> list[str]:
    """`InvoiceLine_id` gives Invoice, Line and id."""
    spaced = "".join(c if unicodedata.category(c)[0] in "LNM" else " " for c in name)
    return _HUMP.sub(" ", spaced).split()


@lru_cache(maxsize=8192)
def plain_words(name: str) -> tuple[str, ...]:
    """The words of a table's or column's name, in lower case."""
    return tuple(word.casefold() for word in split_words(name))


@lru_cache(maxsize=8192)
def plain_label(name: str) -> str:
    """`unit_price` and `UnitPrice` give "Unit price". A name that is already words is kept."""
    if " " in name.strip() and "_" not in name:
        return capitalised(name)
    words = [
        word.upper() if word.lower() in _ACRONYMS or (word.isupper() and not name.isupper()) else word.lower()
        for word in split_words(name)
    ]
    label = " ".join(words) or name
    return capitalised(label)


def column_label(name: str, stored: str | None) -> str:
    """Without a last word that tells how it is stored: `total_cents` reads 19.99, so it is "Total"."""
    label = plain_label(name)
    return _STORAGE_WORD.sub("", label) if stored not in (None, "float32", "interval", "bit") else label


def person_name_columns(columns: Mapping[str, Column]) -> tuple[str, ...]:
    """The first-name and last-name columns, if there is exactly one of each."""
    texts = {name: "".join(plain_words(name)) for name, column in columns.items() if column.type == "string"}
    first = [name for name, joined in texts.items() if joined in _FIRST_NAMES]
    last = [name for name, joined in texts.items() if joined in _LAST_NAMES]
    return (*first, *last) if len(first) == len(last) == 1 else ()


def infer_name_columns(table: str, columns: Mapping[str, Column], links: Iterable[str]) -> tuple[str, ...]:
    """`links` are the foreign-key columns, which name another record and not this one."""
    linked = set(links)
    texts = [name for name, column in columns.items() if column.type == "string" and name not in linked]
    nouns = _nouns(table)

    def called(*names: str) -> Callable[[tuple[str, ...]], bool]:
        return lambda words: "".join(words) in names

    def own(*endings: str) -> Callable[[tuple[str, ...]], bool]:
        return called(*(noun + ending for noun in nouns for ending in endings))

    def some_name(words: tuple[str, ...]) -> bool:
        return words[-1:] == ("name",) and not _OTHER_NAMES.intersection(words)

    named = _only(texts, [called("name"), own("name"), called("fullname", "displayname")])
    if not named and (person := person_name_columns(columns)):
        return person
    titles = [called("title"), own("title", ""), called("companyname", "label", "subject", "username")]
    named = named or _only(texts, titles)
    # In a table that points at others, "product_name" is as likely a copy of a parent's name.
    named = named or (None if linked else _only(texts, [some_name]))
    named = named or _only(texts, [own("number", "no"), called("number")])
    return (named,) if named else ()


def names_another_thing(table: str, column: str) -> bool:
    """As `product_name` does in `sales`, where many rows have each name."""
    *owner, last = plain_words(column) or ("",)
    own = "".join(plain_words(table))
    return last == "name" and bool(owner) and not any(w in _OWN_NAMES or w[:3] in own for w in owner)


@lru_cache(maxsize=8192)
def infer_additive(column: str) -> bool:
    """False where the name is that of a rate, a percentage, a price or a score. `total_price` adds up."""
    spaced = " ".join(plain_words(column))
    if _RATE_ANYWHERE.search(spaced):
        return False
    return not _RATE_AT_END.search(spaced) or bool(_LINE_TOTAL.search(spaced))


def infer_primary_date(table: str, columns: Mapping[str, Column]) -> str | None:
    """The column that most likely dates a table's rows, going by the names."""
    dates = [
        name
        for name, column in columns.items()
        if column.type in ("date", "datetime") and not _SIDE_DATES.search(" ".join(plain_words(name)))
    ]
    endings = ("", "d", "ed")
    own = {noun + ending for noun in _nouns(table) for ending in endings}

    def rest(words: tuple[str, ...]) -> str:
        return "".join(word for word in words if word not in ("date", "time", "datetime", "at", "on", "of"))

    tests: list[Callable[[tuple[str, ...]], bool]] = [
        lambda words: rest(words).removesuffix("date") in own,
        lambda words: rest(words) in ("", "posting", "posted", "transaction"),
        lambda words: True,
    ]
    return _only(dates, tests)


def _nouns(table: str) -> set[str]:
    """What one row may be called: `sales_orders` gives salesorder and order, among others."""
    *lead, last = plain_words(table) or ("",)
    return {start + noun for start in ("", "".join(lead)) for noun in (last, singular(last))}


def _only(names: Sequence[str], tests: Sequence[Callable[[tuple[str, ...]], bool]]) -> str | None:
    """The one name that passes the first test that any name passes."""
    for test in tests:
        if passed := [name for name in names if test(plain_words(name))]:
            return passed[0] if len(passed) == 1 else None
    return None
