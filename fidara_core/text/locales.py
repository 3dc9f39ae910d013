"""A user's language tag, as Babel knows it."""

from contextlib import suppress
from functools import lru_cache

from babel import Locale, UnknownLocaleError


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
