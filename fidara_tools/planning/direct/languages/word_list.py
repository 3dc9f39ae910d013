"""One language's word list. `de.yaml` explains its entries."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from importlib.resources import files
from typing import Any

from fidara_core.text import fold, parse_yaml
from fidara_tools.periods import month_numbers

TOKEN = re.compile(
    r"""["“„«]\s*(?P<quoted>[^"“”«»]+?)\s*["“”»]
      | [\w.+-]+@[\w-]+(?:\.[\w-]+)+
      | (?<![\w.,])(?P<number>-?(?:\d{1,3}(?:[ \u00a0\u202f]\d{3})+(?:,\d+)?|\d+(?:[.,/'’-]\d+)*))(?=[kKM]?(?!\w))
      | (?i:[cdjlmnst]|qu|jusqu)['’]
      | \{\w+\} | \w+(?:[-'’&]\w+)* | [<>!]= | \S""",
    re.VERBOSE,
)
_ENGLISH_MONTHS = {number: name for name, number in month_numbers("en", short=False).items()}


def plain(word: str) -> str:
    """Without case or accents, except that French "à" is no "a"."""
    return "à" if word.lower() == "à" else fold(word).replace("’", "'")


def unvowelled(text: str) -> str:
    """Without Arabic's vowel marks, at which a word would be cut in two."""
    return re.sub("[\u064b-\u0652\u0670]", "", text)


def words_of(phrase: str) -> tuple[str, ...]:
    return tuple(plain(token[0]) for token in TOKEN.finditer(phrase))


class WordList:
    def __init__(self, language: str, document: Mapping[str, Any]) -> None:
        self.capitalises_nouns = document.get("capitalises_nouns") == "true"
        self.doubtful = frozenset(alternatives(document["doubtful"]))
        self.name_glue = frozenset(map(plain, alternatives(document["name_glue"])))
        self.genitive = frozenset(alternatives(document.get("genitive", "")))
        self.plural_endings = _endings(document["plural_endings"])
        self.adjective_endings = _endings(document["adjective_endings"])
        self.prefixes = {
            plain(prefix): english
            for english, prefixes in document.get("prefixes", {}).items()
            for prefix in alternatives(prefixes)
        }
        self.after_noun = frozenset(document.get("after_noun", {}))
        self.months = {
            plain(name): _ENGLISH_MONTHS[number]
            for name, number in month_numbers(language, short=False).items()
        }
        self._numerals = {
            plain(word): number
            for number, words in document["numerals"].items()
            for word in alternatives(words)
        }
        entries = [
            ("", document["filler"]),
            *document["words"].items(),
            *document.get("after_noun", {}).items(),
        ]
        entries += [("{n}", "{n}"), ("{month}", "{month}")]
        self._by_first: dict[str, list[tuple[tuple[str, ...], str]]] = defaultdict(list)
        for english, phrases in entries:
            for phrase in map(words_of, alternatives(phrases)):
                self._by_first[phrase[0]].append((phrase, english))

    def english(self, words: Sequence[str], at: int) -> tuple[str, int] | None:
        """The English of the longest phrase that starts here, and its end."""
        firsts = (words[at], "{n}", "{month}")
        found = [
            (english.format(**fields), at + len(phrase))
            for first in firsts
            for phrase, english in self._by_first.get(first, ())
            if (fields := self._fields(phrase, words[at : at + len(phrase)])) is not None
        ]
        return max(found, key=lambda each: each[1], default=None)

    def _fields(self, phrase: Sequence[str], words: Sequence[str]) -> dict[str, str] | None:
        if len(words) < len(phrase):
            return None
        fields = {}
        for wanted, word in zip(phrase, words, strict=True):
            if wanted == "{n}" and (number := word if word.isdecimal() else self._numerals.get(word)):
                fields["n"] = number
            elif wanted == "{month}" and word in self.months:
                fields["month"] = self.months[word]
            elif wanted != word:
                return None
        return fields


@cache
def word_lists() -> dict[str, Any]:
    """The file of each language that has one."""
    return {each.name[:-5]: each for each in files(__package__).iterdir() if each.name.endswith(".yaml")}


@cache
def word_list(language: str) -> WordList:
    return WordList(language, parse_yaml(word_lists()[language].read_bytes(), as_text=True))


def alternatives(entry: str) -> Iterator[str]:
    """The phrases of an entry, with each choice in brackets made: "letzte(s/n) jahr" gives two."""
    for phrase in entry.split("|"):
        if choice := re.search(r"\(([^()]*)\)", phrase):
            for each in choice[1].split("/"):
                yield from alternatives(phrase[: choice.start()] + each + phrase[choice.end() :])
        else:
            yield " ".join(phrase.split())


def _endings(entry: str) -> list[tuple[str, str]]:
    """Each ending, and what a label has in its place."""
    return [(typed, label) for typed, _, label in (each.partition(">") for each in alternatives(entry))]
