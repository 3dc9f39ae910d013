"""The words for periods in each language: those of `words.yaml`, and the names of the months."""

from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

from fidara_core import babel_locale
from fidara_core.text import parse_yaml
from fidara_tools.phrases import Vocabulary

SHEET_LANGUAGES = ("en", "de", "fr", "es", "it", "pt", "nl", "sv", "da", "ru", "tr")
"""The languages in which a file's months are read. The first wins where two share a name."""
_ALSO_SHORT = {"en": {"sept": 9}, "de": {"mrz": 3, "mär": 3}}


@lru_cache(maxsize=64)
def month_numbers(*languages: str, short: bool = True) -> dict[str, int]:
    """Each month's number by its names in lower case, the `short` ones included."""
    numbers: dict[str, int] = {}
    for language in reversed(languages):
        numbers |= _ALSO_SHORT.get(language, {}) if short else {}
        for width in ("wide", "abbreviated") if short else ("wide",):
            for context in ("format", "stand-alone"):
                names = babel_locale(language).months[context][width]
                numbers |= {name.casefold().rstrip("."): number for number, name in names.items()}
    return numbers


def period_words(*languages: str) -> list[dict[str, Any]]:
    """The documents of a `Vocabulary` in which a `PeriodReader` can read these languages."""
    months = [{"month": {str(number): name}} for name, number in month_numbers(*languages).items()]
    return [*(_documents().get(language, {}) for language in languages), *months]


@cache
def vocabulary_of(*languages: str) -> Vocabulary:
    """The words for periods in these languages."""
    return Vocabulary(*period_words(*languages))


@cache
def _documents() -> Any:
    return parse_yaml(files(__package__).joinpath("words.yaml").read_bytes(), as_text=True)
