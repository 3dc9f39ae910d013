"""Rewords a question form by form. A field's name says what may stand in it."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from fidara_core import Messages
from fidara_core.catalogue import Catalogue
from fidara_core.text import capitalised, language_of, plural, singular, without_marks

say = Messages(Path(__file__).with_name("wording"))

LONGEST_QUESTION = 200
_UNITS = ("week", "month", "quarter", "year")
_YEARS = [str(year) for year in range(1990, 2100)]
_SMALL_TALK = ("help", "health", "health_month", "health_quarter", "health_year")
_FORMS = {
    "whole": (*_SMALL_TALK, "how_many", "list", "trend", "why", "when"),
    "question": ("by", "top", "by_month", "growth", "filtered"),
    "figure": ("number", "total", "average", "lowest", "highest", "median"),
    "label": ("owned",),
    "period": (
        "year_of_months",
        "in_year",
        *(f"{which}_{unit}" for which in ("last", "this") for unit in _UNITS),
    ),
    "rows": ("filtered",),
}
# Where no form fits, a field may hold what this other kind does.
_OTHERWISE = {"whole": "question", "question": "figure", "figure": "label"}


def in_language(questions: Iterable[str], catalogue: Catalogue, locale: str) -> list[str]:
    """English questions in the user's language. One that could not be put back into English is left out."""
    if language_of(locale) == "en":
        return list(questions)
    there, back = _rewordings(catalogue, locale)
    pairs = ((question, there(question)) for question in questions)
    return [said for english, said in pairs if said and _stems(back(said) or "") == _stems(english)]


def in_english(question: str, catalogue: Catalogue, locale: str | None) -> str:
    """A question that is worded as the chat would offer it, in English. Any other stays as it is."""
    if not locale or language_of(locale) == "en":
        return question
    return _rewordings(catalogue, locale)[1](question) or question


def _stems(question: str) -> list[str]:
    return [singular(word) for word in re.findall(r"\w+", question.lower())]


@dataclass(frozen=True)
class _Rewording:
    """One direction. `forms` are by kind: each is a key, and its source text split at the fields."""

    forms: Mapping[str, list[tuple[str, list[str]]]]
    target: str
    labels: Mapping[str, Mapping[str, str]]

    def __call__(self, question: str) -> str | None:
        text = _plain(question)
        found = next(self._as("whole", text), None) if len(text) <= LONGEST_QUESTION else None
        return found and capitalised(found)

    def _as(self, kind: str, text: str) -> Iterator[str]:
        if label := self.labels.get(kind, {}).get(text):
            yield label
        for key, parts in self.forms.get(kind, ()):
            yield from (say(key, self.target, **fields) for fields in self._fields(parts, text))
        if kind in _OTHERWISE:
            yield from self._as(_OTHERWISE[kind], text)

    def _fields(self, parts: list[str], text: str) -> Iterator[dict[str, str]]:
        """Each way in which a text fits `parts`: fixed words, then a field and fixed words in turn."""
        if len(parts) == 1 or not text.startswith(parts[0]):
            yield from [{}] if parts == [text] else []
            return
        text, field, rest = text.removeprefix(parts[0]), parts[1], parts[2:]
        for end in range(1, len(text) + 1) if rest != [""] else [len(text)]:
            if text.startswith(rest[0], end):
                for words in self._as(field, text[:end]):
                    yield from ({field: words} | more for more in self._fields(rest, text[end:]))
                    break


@lru_cache(maxsize=32)
def _rewordings(catalogue: Catalogue, locale: str) -> tuple[_Rewording, _Rewording]:
    """From English, and back to it."""
    tables = catalogue.tables.values()
    columns = [column.label for table in tables for column in table.columns.values()]
    rows = [table.label for table in tables]
    labels = {
        "column": columns,
        "filter": [each.label for table in tables for each in table.filters.values()],
        "label": [*columns, *rows, *(metric.label for metric in catalogue.metrics.values())],
        "table": rows,
        "rows": rows,
        "records": rows,
        "year": _YEARS,
    }
    there = {
        kind: {form: each for each in some for form in _inflected(each)} for kind, some in labels.items()
    }
    back = {
        kind: {each.lower(): (plural if kind in ("rows", "records") else str)(each.lower()) for each in some}
        for kind, some in labels.items()
    }
    return _Rewording(_forms("en"), locale, there), _Rewording(_forms(locale), "en", back)


def _inflected(label: str) -> tuple[str, ...]:
    return label.lower(), singular(label.lower()), plural(label.lower())


def _forms(locale: str) -> dict[str, list[tuple[str, list[str]]]]:
    fields = {name: f"{{{name}}}" for name in (*_FORMS, "column", "filter", "table", "records", "year")}
    return {
        kind: [(key, re.split(r"\{(\w+)\}", _plain(say(key, locale, **fields)))) for key in keys]
        for kind, keys in _FORMS.items()
    }


def _plain(text: str) -> str:
    return " ".join(without_marks(text).lower().split())
