"""Headers and the catalogue's names as sets of words, so that "E-Mail" meets `email` and "Rep" meets `sales_rep_id`."""

import re
from collections.abc import Iterable
from importlib.resources import files

from fidara_core.catalogue import Column, Metric, Table
from fidara_core.text import fold, parse_yaml, singular

Words = frozenset[str]
ENGLISH: dict[str, dict[str, list[str]]] = parse_yaml(
    files(__package__).joinpath("english.yaml").read_bytes(), as_text=True
)
_USUAL = {word: usual for usual, others in ENGLISH["same"].items() for word in others}


def words_of(text: str) -> Words:
    text = fold(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text))
    words = map(singular, re.findall(r"[^\W_]+", re.sub(r"\be[- ]mail", "email", text).replace("#", " no ")))
    return frozenset(_USUAL.get(word, word) for word in words)


def names_of(thing: Table | Column | Metric) -> set[Words]:
    return set(filter(None, map(words_of, (thing.name, thing.label, *thing.synonyms))))


def any_of(names: Iterable[Words]) -> Words:
    return frozenset[str]().union(*names)


def names_a_record(header: str, table: Table) -> bool:
    """Whether a header is the table's own word, as "Client" and "Client name" are for customers."""
    return bool({words_of(header), words_of(header) - {"name"}} & names_of(table))


def names_a_column(header: str, table: Table, column: Column) -> bool:
    """Whether a header is the column's word, with or without the table's: "City" or "Customer city"."""
    words, own = words_of(header), names_of(column)
    return words in own or any(words == name | owner for name in own for owner in names_of(table))


FILLER = any_of(map(words_of, ENGLISH["filler"]["words"]))
