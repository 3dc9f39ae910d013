"""The languages that Fidara ships: one gettext catalogue each, read when a user first needs it."""

import re
from functools import cache, lru_cache
from pathlib import Path
from string import ascii_letters

from fidara_core.text.locales import babel_locale

# One text, or a text for each plural category.
Text = str | dict[str, str]
# An entry's context and its English, which is a pair where it has plural forms.
Source = tuple[str, str | tuple[str, ...]]

FOLDER = Path(__file__).parents[1] / "languages"
# English with every letter accented, so that text which no catalogue holds stands out.
PSEUDO = "en-xa"
_ACCENTED = str.maketrans(ascii_letters, "åƀçðéƒĝĥîĵķļɱñöþǫŕšţûṽŵẋýžÅƁÇÐÉƑĜĤÎĴĶĻṀÑÖÞǪŔŠŢÛṼŴẊÝŽ")
# Only English guesses these words from a label. Translators get the sentence with one of them filled in.
_ENGLISH_GRAMMAR = {"{was}": "was", "{link}": "for"}


def fallbacks(locale: str) -> tuple[str, str]:
    """The tags to look under: "pt_BR" gives "pt-br" and "pt"."""
    tag = locale.lower().replace("_", "-")
    return tag, tag.partition("-")[0]


@cache
def shipped() -> dict[str, Path]:
    """Each language's catalogue, by its tag in lower case."""
    return {fallbacks(path.stem)[0]: path for path in sorted(FOLDER.glob("*.po"))}


@lru_cache(maxsize=256)
def language_of(locale: str) -> str:
    """The tag of the language in which a user of this locale is answered."""
    return next((tag for tag in fallbacks(locale) if tag == PSEUDO or tag in shipped()), "en")


@lru_cache(maxsize=256)
def is_english(locale: str) -> bool:
    """Whether this user's labels may be taken to be English, and so be put in the plural or in lower case."""
    tag, language = fallbacks(locale)
    return language == "en" and tag != PSEUDO


def direction_of(locale: str) -> str:
    """How the language in which this user is answered is written: "ltr" or "rtl"."""
    return babel_locale(language_of(locale)).text_direction


def language_request(locale: str, what: str = "whatever the user will read") -> list[str]:
    """A line for a prompt that names the user's language, or none where that is English."""
    known = babel_locale(locale)
    return [] if known.language == "en" else [f"Write {what} in {known.english_name}."]


def plural_categories(language: str) -> list[str]:
    """A language's CLDR plural categories, in the order of a catalogue's plural forms."""
    used = babel_locale(language).plural_form.tags
    return [*(name for name in ("zero", "one", "two", "few", "many") if name in used), "other"]


def source_of(english: Text) -> str | tuple[str, ...]:
    """An English text as a catalogue quotes it."""
    if isinstance(english, dict):
        return english.get("one", english["other"]), english["other"]
    for field, word in _ENGLISH_GRAMMAR.items():
        english = english.replace(field, word)
    return english


def translated(context: str, english: Text, language: str) -> Text | None:
    """The translation of a text. There is none once its English has changed."""
    source = source_of(english)
    if language == PSEUDO:
        if isinstance(source, str):
            return _accented(source)
        return {"one": _accented(source[0]), "other": _accented(source[1])}
    return _catalogue(language).get((context, source)) if language in shipped() else None


def _accented(text: str) -> str:
    return re.sub(r"(\{[^}]*\})|[^{]+", lambda part: part[1] or part[0].translate(_ACCENTED), text)


@cache
def _catalogue(language: str) -> dict[Source, Text]:
    from babel.messages.pofile import read_po  # an English server never needs it

    with shipped()[language].open("rb") as file:
        entries = [entry for entry in read_po(file) if entry.context and not entry.fuzzy]
    texts: dict[Source, Text] = {}
    categories = plural_categories(language)
    for entry in entries:
        if isinstance(entry.id, str) and isinstance(entry.string, str):
            texts[str(entry.context), entry.id] = entry.string
        elif entry.string and all(entry.string):
            forms = dict(zip(categories, entry.string, strict=False))
            texts[str(entry.context), tuple(entry.id)] = forms | {"other": entry.string[-1]}
    return texts
