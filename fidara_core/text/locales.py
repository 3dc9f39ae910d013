"""A user's language tag, as Babel knows it."""

from contextlib import suppress
from functools import lru_cache

from babel import Locale, UnknownLocaleError

from fidara_core.text.words import fold


@lru_cache(maxsize=256)
def babel_locale(tag: str) -> Locale:
    """The Babel locale for a language tag.

    An unknown region gives the language alone, and an unknown language English.
    """
    name = tag.replace("-", "_")
    for candidate in (name, name.partition("_")[0]):
        with suppress(ValueError, UnknownLocaleError):
            return Locale.parse(candidate)
    return Locale("en")


def english_country(name: str, tag: str) -> str | None:
    """ "Germany" for "Deutschland" in a German locale. None for any other name, and where both are the same."""
    return _countries(babel_locale(tag).language).get(fold(name))


@lru_cache(maxsize=32)
def _countries(language: str) -> dict[str, str]:
    own, english = Locale(language).territories, Locale("en").territories
    return {fold(name): english[code] for code, name in own.items() if english.get(code, name) != name}
