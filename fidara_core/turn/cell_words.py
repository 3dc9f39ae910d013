"""A result's cells and groups, as a sentence names them."""

import re

from fidara_core.api.result import Result, Row
from fidara_core.ir.outline import ResultColumn
from fidara_core.text import capitalised, singular
from fidara_core.text.messages import say
from fidara_core.text.values import in_words

# A figure is "in" one of these, and "for" anything else.
PLACES = frozenset(
    {"area", "city", "continent", "country", "county", "province", "region", "state", "territory"}
)
_AFTER_THE_NOUN = re.compile(
    r" (\(|(of|in|by|per|to|from|for|on|with|at|\w+ed|sold|paid|due|outstanding)\b).*"
)


def cell_in_words(result: Result, row: Row, column: ResultColumn, locale: str) -> str:
    """One cell of a result as a sentence gives it, with its unit."""
    unit = next(iter(result.units(column, row)))
    return in_words(row[result.columns.index(column)], column, locale, unit)


def about_group(
    claim: str, result: Result, row: Row, keys: list[ResultColumn], figure: ResultColumn, locale: str
) -> str:
    names = [key_in_words(result, row, key, locale) for key in keys]
    return say(
        claim,
        locale,
        **subject(figure),
        link=link_word(keys[0]),
        group=", ".join(names),
        value=cell_in_words(result, row, figure, locale),
    )


def key_in_words(result: Result, row: Row, key: ResultColumn, locale: str) -> str:
    """A bare number or a Yes says nothing without its column's label."""
    parts = [key, *(column for column in result.columns if column.name == key.surname)]
    known = [column for column in parts if row[result.columns.index(column)] is not None]
    text = " ".join(cell_in_words(result, row, column, locale) for column in known or [key])
    text = text if key.type in ("string", "date", "datetime") else f"{key.label} {text}"
    is_part = str(row[result.columns.index(key)]) in key.partial
    return say("part_period", locale, period=text) if is_part else text


def subject(figure: ResultColumn) -> dict[str, str]:
    """The English verb agrees with the word before any preposition: "number of orders was", "open orders were"."""
    noun = _AFTER_THE_NOUN.sub("", figure.label.casefold())
    plural = singular(noun) != noun
    return {"label": capitalised(figure.label), "was": "were" if plural else "was"}


def link_word(key: ResultColumn) -> str:
    """The preposition of the English sentence. Other languages have one wording for any group."""
    place = key.label.casefold().removesuffix(" name").rpartition(" ")[2] in PLACES
    return "on" if key.grain == "day" else "in" if place or key.role == "time" else "for"
