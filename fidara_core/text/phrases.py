"""Labels and lists within a sentence, as the language of the wording has them."""

from collections.abc import Sequence
from typing import Literal

from babel.lists import format_list

from fidara_core.text.locales import babel_locale
from fidara_core.text.messages import say
from fidara_core.text.translations import PSEUDO, is_english, language_of
from fidara_core.text.words import plural, singular

ITEMS_SHOWN = 8
# Parts a reading into its title and its details.
SEPARATOR = " · "
# English has no comma before "and", and the pseudo-locale no plain word.
_LISTS_AS = {"en": "en_GB", PSEUDO: "el"}


def listed(
    items: Sequence[str],
    locale: str,
    style: Literal["standard", "or"] = "standard",
    *,
    most: int = ITEMS_SHOWN,
) -> str:
    """Such as "a, b and c". A list of more than `most` ends with how many more there are."""
    if len(items) < 2:
        return "".join(items)
    if len(items) > most:
        items = [*items[: most - 1], say("more_items", locale, count=len(items) - most + 1)]
    language = language_of(locale)
    return format_list(items, style, babel_locale(_LISTS_AS.get(language, language)))


def lowered(label: str, locale: str) -> str:
    """A label for the middle of a sentence. An acronym keeps its capitals, and so does any label outside English."""
    if label[1:2].isupper() or not is_english(locale):
        return label
    return label[:1].lower() + label[1:]


def capitalised(words: str) -> str:
    """Words for the start of a sentence."""
    return words[:1].upper() + words[1:]


def many(label: str, locale: str) -> str:
    """A table's label as a word for its rows. Only an English plural can be worked out."""
    return lowered(plural(label), locale) if is_english(locale) else label


def one(label: str, locale: str) -> str:
    """A table's label as a word for one of its rows. Only an English singular can be worked out."""
    return singular(label) if is_english(locale) else label


def title_of(reading: str) -> str:
    """A reading without its details: "Revenue by region"."""
    return reading.partition(SEPARATOR)[0]


def details_of(reading: str) -> list[str]:
    """What follows a reading's title: its period, conditions, ranking and defaults."""
    return reading.split(SEPARATOR)[1:]
