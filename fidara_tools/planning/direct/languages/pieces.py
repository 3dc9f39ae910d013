"""Cuts a question into pieces: phrases of the word list, the catalogue's labels, numbers and names."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

from fidara_tools.planning.direct.languages.labels import Label, Labels
from fidara_tools.planning.direct.languages.word_list import TOKEN, WordList, plain

Kind = Literal["word", "label", "sign", "name", "unknown", "doubtful"]
LONGEST_ABBREVIATION = 4


@dataclass(frozen=True)
class Piece:
    """`start` and `end` are places in the question. A `sign` is a number or a mark, the same in each language."""

    kind: Kind
    typed: str
    english: str
    start: int
    end: int
    label: Label | None = None

    @property
    def has_capital(self) -> bool:
        return self.typed[:1].isupper()


def pieces_of(question: str, language: WordList, labels: Labels) -> list[Piece]:
    question = unicodedata.normalize("NFC", question)
    return list(_with_names(list(_pieces(question, language, labels)), question, language))


def _pieces(question: str, language: WordList, labels: Labels) -> Iterator[Piece]:
    tokens = list(TOKEN.finditer(question))
    typed = [token[0] for token in tokens]
    words, at = [plain(each) for each in typed], 0

    def piece(kind: Kind, english: str, end: int, label: Label | None = None) -> Piece:
        start, stop = tokens[at].start(), tokens[end - 1].end()
        return Piece(kind, question[start:stop], english, start, stop, label)

    while at < len(tokens):
        end = at + 1
        english, listed_end = language.english(words, at) or ("", at)
        found = labels.longest(typed, at)
        if tokens[at]["quoted"]:
            yield piece("name", tokens[at]["quoted"], end)
        elif found and found.end > listed_end:
            label, end = found.label, found.end
            yield piece("label", label.in_plural if found.is_plural else label.text, end, label)
        elif listed_end <= end and typed[at].lower() in language.doubtful:
            yield piece("doubtful", "", end)
        elif listed_end > end or (listed_end == end and not tokens[at]["number"]):
            yield piece("word", english, end := listed_end)
        elif tokens[at]["number"] or not typed[at][0].isalnum():
            yield piece("sign", re.sub(r"\s", "", typed[at]), end)
        elif compound := _compound(words[at], language, labels):
            yield piece("word", compound[0], end)
            yield piece("label", compound[1].text, end, compound[1])
        else:
            yield piece("unknown", typed[at], end)
        at = end


def _compound(word: str, language: WordList, labels: Labels) -> tuple[str, Label] | None:
    """ "Gesamtumsatz" is "total" and "Umsatz"."""
    for prefix, english in language.prefixes.items():
        found = word.startswith(prefix) and word != prefix and labels.longest([word.removeprefix(prefix)], 0)
        if found and not found.label.is_record:  # a "Monatsrechnung" is a kind of invoice
            return english, found.label
    return None


def _with_names(pieces: list[Piece], question: str, language: WordList) -> Iterator[Piece]:
    """A name starts from a word that no list has. It takes in its neighbours, so that no part is translated."""
    at = 0
    while at < len(pieces):
        end = _end_of_run(pieces, at, language)
        run = pieces[at:end]
        if any(_marks_a_name(each) for each in run):
            start, stop = run[0].start, run[-1].end
            yield Piece("name", question[start:stop], question[start:stop], start, stop)
        else:
            dated = end < len(pieces) and pieces[end].typed.isdecimal()
            for each in run:
                yield (
                    replace(each, kind="doubtful") if not dated and _may_be_a_person(each, language) else each
                )
        at = end


def _marks_a_name(piece: Piece) -> bool:
    is_code = "@" in piece.typed or any(map(str.isdigit, piece.typed))
    return piece.kind == "unknown" and (is_code or piece.has_capital)


def _may_be_a_person(piece: Piece, language: WordList) -> bool:
    """Where months have no capital, "Julio" may be one."""
    return not language.capitalises_nouns and piece.has_capital and plain(piece.typed) in language.months


def _end_of_run(pieces: list[Piece], at: int, language: WordList) -> int:
    """The end of the words from here that could be one name: those with capitals, and the glue between them."""
    first = pieces[at]
    # The capital of a sentence, of an acronym or of a German noun marks no name.
    is_usual = at == 0 or bool(first.label and (language.capitalises_nouns or first.typed.isupper()))
    if first.kind == "name" or not first.has_capital or (is_usual and first.kind != "unknown"):
        return at + 1
    end = at + 1
    for place, piece in enumerate(pieces[end:], end):
        if piece.has_capital and piece.kind != "name":
            both_names = piece.kind == "unknown" and any(map(_marks_a_name, pieces[at:end]))
            if place > end and language.capitalises_nouns and not both_names:
                break
            end = place + 1
        elif place == end and _ends_an_abbreviation(piece, pieces[place - 1]):
            end += 1
        elif plain(piece.typed) not in language.name_glue:
            break
    return end


def _ends_an_abbreviation(piece: Piece, before: Piece) -> bool:
    return piece.typed == "." and piece.start == before.end and len(before.typed) <= LONGEST_ABBREVIATION
