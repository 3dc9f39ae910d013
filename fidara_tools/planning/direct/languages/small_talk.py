"""Greetings, thanks, "help", "why?" and "what does it mean" in other languages. `talk/de.yaml` explains the lists."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

from fidara_core.text import fallbacks, read_yaml
from fidara_tools.planning.direct.languages.word_list import TOKEN, alternatives, plain, unvowelled

LONGEST_MESSAGE = 160
_FEWEST_WORDS = {"{words}": 1, "{rest}": 0}
Phrase = tuple[str, ...]
Places = dict[str, tuple[int, int]]


def talk_in_english(message: str, locale: str | None) -> str:
    """Small talk or a "why" in the user's language, in English around the words that it is about.

    Any other message stays as it is.
    """
    if len(message) > LONGEST_MESSAGE:
        return message
    courtesies, forms = _talk(fallbacks(locale or "en")[1])
    text = unvowelled(message)
    tokens = _tokens(text)
    words = tuple(plain(token[0]) for token in tokens)
    for start, end in _cores(words, courtesies):
        for phrase, english in forms:
            if (places := _fit(phrase, words[:end], start)) is not None:
                typed = {
                    field: text[tokens[at].start() : tokens[stop - 1].end()]
                    for field, (at, stop) in places.items()
                    if at < stop
                }
                return english.format(**{"rest": ""} | typed).strip()
    return message


def _tokens(text: str) -> list[re.Match[str]]:
    return [token for token in TOKEN.finditer(text) if token[0] not in "¿¡?!.,;:؟،…"]


def _cores(words: Phrase, courtesies: Sequence[Phrase]) -> Iterator[tuple[int, int]]:
    """Where the message may start and end. A courtesy is cut off first, so that it is not taken into a field."""
    starts = [len(each) for each in courtesies if words[: len(each)] == each]
    ends = [len(words) - len(each) for each in courtesies if words[-len(each) :] == each]
    return ((start, end) for start in (*starts, 0) for end in (*ends, len(words)) if start < end)


def _fit(phrase: Phrase, words: Phrase, at: int) -> Places | None:
    """The place of each field, if the phrase accounts for all the words from here."""
    if not phrase:
        return {} if at == len(words) else None
    first, rest = phrase[0], phrase[1:]
    if first not in _FEWEST_WORDS:
        return _fit(rest, words, at + 1) if words[at : at + 1] == (first,) else None
    for end in range(at + _FEWEST_WORDS[first], len(words) + 1):
        if (places := _fit(rest, words, end)) is not None:
            return {first[1:-1]: (at, end)} | places
    return None


@cache
def _talk(language: str) -> tuple[list[Phrase], list[tuple[Phrase, str]]]:
    """A language's courtesies, and each of its phrases with the English."""
    path = next((each for each in Path(__file__).with_name("talk").iterdir() if each.stem == language), None)
    if path is None:
        return [], []
    document = read_yaml(path, as_text=True)
    forms = [(each, english) for english, entry in document["messages"].items() for each in _phrases(entry)]
    return _phrases(document["courtesies"]), forms


def _phrases(entry: str) -> list[Phrase]:
    return [tuple(plain(token[0]) for token in _tokens(each)) for each in alternatives(entry)]
