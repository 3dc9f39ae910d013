"""Finds a vocabulary's phrases among the words of a text. Grammars are made of these look-ups.

A rule of a grammar takes a position and yields each way to read on from it, with the position that follows.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, TypeVar

Phrase = tuple[str, ...]
Meaning = TypeVar("Meaning")
LONGEST_PHRASE = 6


class Vocabulary:
    """Parts of speech, each with its phrases and what they mean.

    A document gives a part as `part: phrase | phrase`, or as `part: {meaning: phrase | phrase}`.
    """

    def __init__(self, *documents: Mapping[str, Any]) -> None:
        self.parts: dict[str, dict[Phrase, str]] = {}
        for document in documents:
            for part, entry in document.items():
                self.parts.setdefault(part, {}).update(
                    (tuple(phrase.split()), meaning)
                    for meaning, phrases in (entry if isinstance(entry, dict) else {"": entry}).items()
                    for phrase in phrases.split("|")
                )
        # Nearly every look-up fails, and the first word tells most of them at once.
        self.first_words = {
            part: frozenset(word for phrase in phrases for word in phrase[:1])
            for part, phrases in self.parts.items()
        }


class Words:
    """A text as its words in lower case, with the vocabulary in which they are looked up."""

    def __init__(self, words: Sequence[str], vocabulary: Vocabulary) -> None:
        self._words, self._vocabulary = tuple(words), vocabulary

    def word(self, at: int) -> str:
        return self._words[at] if at < len(self._words) else ""

    def means(self, part: str, at: int) -> list[tuple[str, int]]:
        """What each phrase of this part that starts here means."""
        if at >= len(self._words) or self._words[at] not in self._vocabulary.first_words[part]:
            return []
        phrases = self._vocabulary.parts[part]
        ends = range(at + 1, min(at + LONGEST_PHRASE, len(self._words)) + 1)
        return [(phrases[self._words[at:end]], end) for end in ends if self._words[at:end] in phrases]

    def past(self, part: str, at: int) -> list[int]:
        return [end for _, end in self.means(part, at)]

    def maybe(self, part: str, at: int) -> list[int]:
        return [at, *self.past(part, at)]

    def whole_numbers(self, at: int) -> Iterator[tuple[int, int]]:
        word = self.word(at)
        if word.isascii() and word.isdigit() and len(word) <= 4 and word[0] != "0":
            yield int(word), at + 1
        for number, end in self.means("numeral", at):
            yield int(number), end

    def scan(
        self, rule: Callable[[int], Iterator[tuple[Meaning, int]]]
    ) -> Iterator[tuple[Meaning, int, int]]:
        """What a rule reads anywhere in the text, with its start and end. The longest reading wins."""
        at = 0
        while at < len(self._words):
            if longest := max(rule(at), key=lambda reading: reading[1], default=None):
                yield longest[0], at, longest[1]
            at = longest[1] if longest else at + 1
