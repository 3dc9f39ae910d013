"""Finds the catalogue's labels in a question, whatever their endings."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from fidara_core.catalogue import Catalogue
from fidara_core.text import plural
from fidara_tools.planning.direct.languages.word_list import WordList, plain, words_of
from fidara_tools.planning.direct.lexicon import Lexicon
from fidara_tools.planning.direct.syntax import Term
from fidara_tools.planning.direct.words import stems


@dataclass(frozen=True)
class Label:
    text: str
    words: tuple[str, ...]
    terms: tuple[Term, ...]

    @property
    def is_adjective(self) -> bool:
        return any(term.kind == "value" for term in self.terms)

    @property
    def in_plural(self) -> str:
        """With an English ending, which is how the grammar tells "the customers" from "the customer"."""
        many = plural(self.text)
        return many if self.is_record and stems(many) == stems(self.text) else self.text

    @property
    def is_record(self) -> bool:
        return any(term.kind == "record" for term in self.terms)


@dataclass(frozen=True)
class Found:
    label: Label
    end: int
    is_exact: bool
    is_plural: bool


class Labels:
    def __init__(self, lexicon: Lexicon, language: WordList) -> None:
        self._language = language
        self._by_first: dict[str, list[Label]] = defaultdict(list)
        for text in dict.fromkeys(_texts(lexicon.catalogue)):
            if (terms := lexicon.terms.get("".join(stems(text)))) and (words := words_of(text)):
                self._by_first[words[0]].append(Label(text.lower(), words, terms))

    def longest(self, typed: Sequence[str], at: int) -> Found | None:
        """None also where an ending leaves two labels of different things."""
        found = list(self._fitting(typed, at))
        end = max((each.end for each in found), default=at)
        found = sorted((each for each in found if each.end == end), key=lambda each: not each.is_exact)
        if not found:
            return None
        best = found[0]
        alike = [each for each in found if set(each.label.terms) & set(best.label.terms)]
        if not best.is_exact and alike != found:
            return None
        # A plural that is listed as a synonym is a plural all the same.
        return next((each for each in alike if each.is_plural), best)

    def _fitting(self, typed: Sequence[str], at: int) -> Iterator[Found]:
        language = self._language
        endings = [*language.plural_endings, *language.adjective_endings]
        for first in _bases(plain(typed[at]), endings):
            for label in self._by_first.get(first, ()):
                said = typed[at : at + len(label.words)]
                words = tuple(map(plain, said))
                # "Facturé" is no "facture", although "region" may well be "région".
                if len(words) < len(label.words) or _accents(" ".join(said)) > _accents(label.text):
                    continue
                if words == label.words:
                    yield Found(label, at + len(words), is_exact=True, is_plural=False)
                elif self._inflects(words, label, language.plural_endings):
                    yield Found(label, at + len(words), is_exact=False, is_plural=True)
                elif (label.is_adjective or words[1:]) and self._inflects(words, label, endings):
                    yield Found(label, at + len(words), is_exact=False, is_plural=False)

    def _inflects(self, words: Sequence[str], label: Label, endings: list[tuple[str, str]]) -> bool:
        """What follows an "of" keeps its ending: "número de pedidos" is no "número de pedido"."""
        is_fixed = False
        for word, wanted in zip(words, label.words, strict=True):
            if wanted not in ([word] if is_fixed else _bases(word, endings)):
                return False
            is_fixed = is_fixed or word in self._language.name_glue
        return True


@lru_cache(maxsize=32)
def labels_of(lexicon: Lexicon, language: WordList) -> Labels:
    return Labels(lexicon, language)


def _bases(word: str, endings: list[tuple[str, str]]) -> list[str]:
    others = (word.removesuffix(typed) + label for typed, label in endings if word[2:].endswith(typed))
    return list(dict.fromkeys([word, *others]))


def _accents(text: str) -> int:
    """An umlaut is none, since a plural may add it."""
    return unicodedata.normalize("NFD", text).count("\N{COMBINING ACUTE ACCENT}")


def _texts(catalogue: Catalogue) -> Iterator[str]:
    for metric in catalogue.metrics.values():
        yield from (metric.label, *metric.synonyms)
    for table in catalogue.tables.values():
        yield from (table.label, *table.synonyms)
        for named in table.filters.values():
            yield from (named.label, *named.synonyms)
        for column in table.columns.values():
            yield from (column.label, *column.synonyms)
            yield from (option.label for option in (column.values.options if column.values else ()))
