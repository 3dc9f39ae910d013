"""Puts a question into English piece by piece. A word is never dropped or guessed: the question is passed instead."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, lru_cache

from fidara_core.text import fallbacks
from fidara_tools.planning.direct.languages.labels import Label, labels_of
from fidara_tools.planning.direct.languages.pieces import Piece, pieces_of
from fidara_tools.planning.direct.languages.word_list import (
    WordList,
    unvowelled,
    word_list,
    word_lists,
    words_of,
)
from fidara_tools.planning.direct.lexicon import Lexicon
from fidara_tools.planning.direct.syntax import Unreadable
from fidara_tools.planning.direct.words import grammar_parts, is_a, parts, stems

# After these, a word in small letters may be a name.
_BEFORE_A_NAME = frozenset(("only", "without", "excluding", "for", "of", "in", "from", "and", "or", "vs"))
# After these stands a noun, which in German has a capital as a name has.
_BEFORE_A_NOUN = re.compile(r"(?:by|per|each|many|number of|which|top|top \d+|most|fewest|highest|lowest)$")
_OF_TIME = ("day", "month", "unit", "quarter", "half", "to_date")


class UnknownWords(Unreadable):
    """The question is in a language with a word list, which lacks these `words`."""

    def __init__(self, words: list[str]) -> None:
        self.words = words


def translated(question: str, lexicon: Lexicon, locale: str | None) -> str:
    """A question in the user's language, in English with the catalogue's own labels. Any other stays as it is."""
    language = fallbacks(locale or "en")[1]
    if language not in word_lists():
        return unvowelled(question)
    return _translated(question, lexicon, word_list(language))


@lru_cache(maxsize=256)
def _translated(question: str, lexicon: Lexicon, language: WordList) -> str:
    typed = pieces_of(question, language, labels_of(lexicon, language))
    pieces = list(_with_for(typed))
    if _has_english(typed) or (pieces == typed and not _is_foreign(typed, lexicon)):
        return question
    pieces = list(_without_filler(pieces, language))
    if unknown := list(_unknown(pieces)):
        raise UnknownWords(list(dict.fromkeys(unknown)))
    return _written(_in_english_order(pieces, lexicon, language))


def _with_for(pieces: list[Piece]) -> Iterator[Piece]:
    """ "Umsatz Region West" has left out its "für"."""
    for before, piece, after in zip([None, *pieces], pieces, [*pieces[1:], None], strict=False):
        follows_a_subject = before and (_is_noun(before) or _is_of_time(before))
        is_a_kind = piece.label and any(term.kind in ("record", "column") for term in piece.label.terms)
        if follows_a_subject and is_a_kind and _is_noun(piece) and after and after.kind == "name":
            yield Piece("word", "", "for", piece.start, piece.start)
        yield piece


def _is_noun(piece: Piece) -> bool:
    return piece.label is not None and not piece.label.is_adjective


def _has_english(pieces: list[Piece]) -> bool:
    """Whether it has a word that only English has."""
    return any(
        _is_english(piece)
        for piece in pieces
        if piece.kind == "unknown" or (piece.kind == "name" and piece.start == 0)
    )


def _is_foreign(pieces: list[Piece], lexicon: Lexicon) -> bool:
    """Whether it has a word that English lacks."""
    return any(
        not _is_english(piece)
        if piece.kind in ("word", "doubtful")
        else piece.label and _is_foreign_label(piece.typed, piece.label, lexicon)
        for piece in pieces
    )


def _is_english(piece: Piece) -> bool:
    return set(words_of(piece.typed)) <= _english_words()


def _is_foreign_label(typed: str, label: Label, lexicon: Lexicon) -> bool:
    """Whether it has an ending that English lacks, or is the translation of a stored word."""
    stored = [term.value for term in label.terms if term.kind == "value" and isinstance(term.value, str)]
    return "".join(stems(typed)) not in lexicon.terms or any(stems(each) != stems(typed) for each in stored)


@cache
def _english_words() -> frozenset[str]:
    """Without the "de" that a name may hold."""
    return frozenset(word for part in grammar_parts() for phrase in parts()[part] for word in phrase) - {"de"}


def _without_filler(pieces: list[Piece], language: WordList) -> Iterator[Piece]:
    for at, piece in enumerate(pieces):
        is_between_labels = 0 < at < len(pieces) - 1 and pieces[at - 1].label and pieces[at + 1].label
        if piece.english or piece.kind != "word":
            yield piece
        elif is_between_labels and piece.typed in language.genitive:
            yield replace(piece, english="of")


def _unknown(pieces: list[Piece]) -> Iterator[str]:
    may_be_a_name = wants_a_noun = False
    for piece in pieces:
        misplaced = {"doubtful": True, "unknown": not may_be_a_name, "name": wants_a_noun}
        if misplaced.get(piece.kind):
            yield piece.typed
        elif piece.kind != "unknown":
            is_record = bool(piece.label and piece.label.is_record and piece.english == piece.label.text)
            may_be_a_name = is_record or (piece.kind == "word" and piece.english in _BEFORE_A_NAME)
            wants_a_noun = piece.kind == "word" and bool(_BEFORE_A_NOUN.search(piece.english))


def _in_english_order(pieces: list[Piece], lexicon: Lexicon, language: WordList) -> list[Piece]:
    """Adjectives go before their nouns: "factures impayées" are unpaid invoices."""
    is_dated = any(map(_is_of_time, pieces))
    done: list[Piece] = []
    for piece in pieces:
        before = done[-1].label if done else None
        is_adjective = piece.label.is_adjective if piece.label else piece.english in language.after_noun
        if is_dated and (event := _as_event(piece, done, lexicon)):
            done.insert(event[0], event[1])
        elif is_adjective and piece.kind != "name" and before and _agrees(piece, done[-1]):
            done.insert(len(done) - 1, piece)
        elif piece.kind == "name" and before:  # "vom Kunden Müller" is no plural
            done[-1:] = [replace(done[-1], english=before.text), piece]
        else:
            done.append(piece)
    return done


def _agrees(adjective: Piece, noun: Piece) -> bool:
    return noun.label is not None and (
        noun.label.is_record if adjective.label else not noun.label.is_adjective
    )


def _as_event(piece: Piece, earlier: list[Piece], lexicon: Lexicon) -> tuple[int, Piece] | None:
    """ "Commandes expédiées en mars" go by the day of shipping, and not by their status and their own date.

    It gives the verb and its place. Where a table has several dates and none has that verb, the question is passed.
    """
    values = [term for term in piece.label.terms if term.kind == "value"] if piece.label else []
    for at, noun in reversed(list(enumerate(earlier))):
        tables = {term.table for term in noun.label.terms if term.kind == "record"} if noun.label else ()
        for term in (each for each in values if each.table in tables and not each.is_filter):
            verb, table = str(term.value), lexicon.catalogue.tables[term.table]
            events = lexicon.terms.get("".join(stems(verb)), ())
            if any(each.kind == "event" and each.table == table.name for each in events):
                return at + 1, replace(piece, kind="word", english=verb, label=None)
            if sum(column.type in ("date", "datetime") for column in table.columns.values()) > 1:
                raise Unreadable
    return None


def _is_of_time(piece: Piece) -> bool:
    if piece.kind == "sign":
        return sum(map(str.isdigit, piece.typed)) >= 4
    return piece.kind == "word" and any(
        is_a(part, word) for word in piece.english.split() for part in _OF_TIME
    )


def _written(pieces: list[Piece]) -> str:
    """A name is quoted, so that the grammar takes none of its words for English."""
    return " ".join(f'"{each.english}"' if each.kind == "name" else each.english for each in pieces)
