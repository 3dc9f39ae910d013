"""A question as tokens, with the look-ups of names and numbers that the grammar adds to those of `Words`."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache

from babel import Locale, UnknownLocaleError
from babel.numbers import NumberFormatError, format_decimal, parse_decimal

from fidara_core.text import fold, singular
from fidara_tools.offered import in_english
from fidara_tools.periods import PeriodReader
from fidara_tools.phrases import LONGEST_PHRASE, Words
from fidara_tools.planning.direct.languages import translated
from fidara_tools.planning.direct.lexicon import Lexicon
from fidara_tools.planning.direct.places import kind_of_place
from fidara_tools.planning.direct.syntax import During, Name, Unreadable
from fidara_tools.planning.direct.words import english, grammar_words, is_a, stems

MAX_CHARACTERS = 400
MAX_TOKENS = 48
MAX_LOOKUPS = 40_000

_TOKEN = re.compile(
    r"""(?:"|``|“)(?P<double>[^"”]+?)(?:"|''|”)
      | (?<!\w)['‘](?P<single>[^'’]+)['’](?!\w)
      | (?P<plain>
            [\w.+-]+@[\w-]+(?:\.[\w-]+)+
          | (?i:fy)(?=\d)
          | (?<![\w.,])-?[0-9]+(?:[.,/\u00a0\u202f'’-][0-9]+)*(?=[kKmM]?(?!\w))
          | \w+(?:[-'’&]\w+)*
          | [<>!]= | <> | \S
        )""",
    re.VERBOSE,
)


@dataclass(frozen=True)
class Token:
    """`word` is empty for quoted text, so that no rule reads it as a word."""

    typed: str
    word: str
    start: int = 0
    end: int = 0

    @property
    def quoted(self) -> bool:
        return not self.word


def _tokens(question: str) -> Iterator[Token]:
    for match in _TOKEN.finditer(unicodedata.normalize("NFC", question)):
        typed = match["plain"]
        if typed is None:
            yield Token((match["double"] or match["single"]).strip(), "", *match.span())
        elif re.fullmatch(r"[a-z]+(-(to|over|on|by)-[a-z]+)", typed.lower()):
            yield from (Token(piece, piece.lower(), *match.span()) for piece in typed.split("-"))
        else:
            word = fold(typed).replace("’", "'") or typed
            # "Last month's revenue" is last month revenue.
            if any(is_a(part, word.removesuffix("'s")) for part in ("unit", "day", "month")):
                word = word.removesuffix("'s")
            elif is_a("day", word.removesuffix("s")):
                word = word.removesuffix("s")
            yield Token(typed, word, *match.span())


@lru_cache(maxsize=64)
def _locale(name: str | None) -> Locale | None:
    try:
        return Locale.parse((name or "en").replace("-", "_"))
    except (ValueError, UnknownLocaleError):
        return None


def _writes_dots(locale: Locale | None) -> bool:
    return "." in format_decimal(Decimal("1000000.5"), locale=locale or "en")


Span = tuple[int, int]


class Text(Words):
    """`found` gives the runs of tokens that are names from the data, each with where it was found."""

    def __init__(
        self, question: str, lexicon: Lexicon, locale: str | None, found: Mapping[Span, Name] | None = None
    ) -> None:
        if len(question) > MAX_CHARACTERS:
            raise Unreadable
        typed, question = (
            question,
            translated(in_english(question, lexicon.catalogue, locale), lexicon, locale),
        )
        self.is_translated = question != typed
        self.question, self.found = unicodedata.normalize("NFC", question), found or {}
        self.tokens = list(_tokens(question))
        if len(self.tokens) > MAX_TOKENS:
            raise Unreadable
        self.lexicon, self.locale = lexicon, _locale(locale)
        super().__init__([token.word for token in self.tokens], english())
        self.tag = locale or "en"
        self.periods = PeriodReader(self, lexicon.catalogue.calendar)
        self.known_periods: dict[int, list[tuple[During, int]]] = {}
        self._first_said: dict[str, int] = {}
        self._lookups = 0
        self._names: dict[int, list[tuple[Name, int]]] = {}
        # In Title Case or capitals, a capital letter no longer marks a name.
        self.capitals_mark_names = not any(
            token.typed[0].isupper() and (is_a("group", token.word) or is_a("belongs", token.word))
            for token in self.tokens[1:]
            if token.word
        )

    def means(self, part: str, at: int) -> list[tuple[str, int]]:
        self._lookups += 1
        if self._lookups > MAX_LOOKUPS:
            raise Unreadable
        return Words.means(self, part, at)

    def names(self, at: int) -> list[tuple[Name, int]]:
        """The longest of the catalogue's phrases that starts here, alone and as the owner of the next one."""
        if at not in self._names:
            self._names[at] = found = list(self._longest_name(at))
            for owner, middle in list(found):
                if any(term.kind == "record" for term in owner.terms):
                    found += [
                        (Name(name.terms, name.plural, owner), end)
                        for name, end in self._longest_name(middle)
                    ]
        return self._names[at]

    def typed(self, at: int, end: int) -> str:
        """These tokens as they were typed, without quotes or a possessive ending."""
        if self.tokens[at].quoted:
            return self.tokens[at].typed
        return re.sub(r"['’]s$", "", self.question[self.tokens[at].start : self.tokens[end - 1].end])

    def opens_a_sentence(self, at: int) -> bool:
        """Its capital then says nothing. A full stop may also end "Co." or an initial, so it does not count."""
        return at == 0 or self.word(at - 1) in ("?", "!")

    def said_before(self, part: str, at: int) -> bool:
        if part not in self._first_said:
            places = range(len(self.tokens))
            self._first_said[part] = next((start for start in places if self.past(part, start)), MAX_TOKENS)
        return self._first_said[part] < at

    def _longest_name(self, at: int) -> Iterator[tuple[Name, int]]:
        for (start, end), name in self.found.items():
            if start <= at < end:
                yield from [(name, end)] if start == at else []
                return
        key, longest = "", None
        for end, word in enumerate(self._words[at : at + LONGEST_PHRASE + 2], at + 1):
            word = "percent" if word == "%" else word.removesuffix("'s")
            if not word[:1].isalnum() or any(start == end - 1 for start, _ in self.found):
                break
            key += "".join(stems(word))
            # In "customers since May" the last word brings in a period, although a column is called so.
            is_dated = end > at + 1 and is_a("when", word) and self._starts_a_period(end)
            if not is_dated and (terms := self.lexicon.terms.get(key)):
                if end == at + 1 and word in grammar_words():
                    # A value such as "In" or "All" is far more likely to be the English word.
                    terms = tuple(term for term in terms if term.kind != "value")
                if singular(word) != word and any(t.kind == "column" and not t.loose for t in terms):
                    # "Emails" are addresses, although "email" is also a channel.
                    terms = tuple(term for term in terms if term.kind != "value")
                if singular(word) != word and end == at + 2 and self._averages_rows(at):
                    terms = tuple(term for term in terms if term.kind != "metric")
                if any(term.is_filter for term in terms) and self._begins_a_name(at, end):
                    terms = tuple(term for term in terms if not term.is_filter)
                if terms:
                    longest = Name(terms, plural=singular(word) != word), end
        if longest:
            yield longest

    def _averages_rows(self, at: int) -> bool:
        """The "average orders" of a customer are a number of them, although an "average order" is a value."""
        noun = self.lexicon.terms.get("".join(stems(self.word(at + 1))), ())
        return is_a("aggregate", self.word(at)) and any(term.kind == "record" for term in noun)

    def _starts_a_period(self, at: int) -> bool:
        return any(self.periods.relative(at)) or any(self.periods.named(at))

    def _begins_a_name(self, at: int, end: int) -> bool:
        """Whether these words run on into a name, as "new" does in "new york" and "New Horizons"."""
        typed = [token.typed for token in self.tokens[at : end + 1]]
        if len(typed) <= end - at or self.names(end):
            return False
        return bool(kind_of_place(" ".join(typed))) or (at > 0 and typed[0].istitle() and typed[-1].istitle())

    def numbers(self, at: int) -> Iterator[tuple[Decimal, int]]:
        for numeral, end in self.means("numeral", at):
            yield Decimal(numeral), end
        if not re.fullmatch(r"-?[0-9][0-9.,' ]{0,17}", self.word(at)):
            return
        if self.locale is None and not self.word(at).isdigit():
            return
        # French has no dot in its numbers, so "1.500" may be either.
        if re.fullmatch(r"-?[1-9][0-9]{0,2}\.[0-9]{3}", self.word(at)) and not _writes_dots(self.locale):
            return
        try:
            number = parse_decimal(self.tokens[at].typed, self.locale or "en", strict=True)
        except NumberFormatError:
            return
        yield number, at + 1
        for factor, end in self.means("magnitude", at + 1):
            yield number * int(factor), end
