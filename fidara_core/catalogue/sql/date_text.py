"""Dates written as text: strftime, DATE_FORMAT and to_char."""

import re
from collections.abc import Callable, Mapping

from fidara_core.catalogue.sql.dates import part, week_of_year
from fidara_core.catalogue.sql.scalars import Scalar
from fidara_core.catalogue.sql.terms import Term, call, cannot, constant, test
from fidara_core.catalogue.sql.types import (
    TEXT_PLACES,
    as_datetime,
    as_moment,
    as_text,
    as_whole,
    strictly,
    text_of,
)

MONTHS = "January February March April May June July August September October November December".split()  # noqa: SIM905
WEEKDAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday".split()  # noqa: SIM905
_ISO_LAYOUT = ["year", "-", "month", "-", "day", " ", "hour", ":", "minute", ":", "second"]

# A code stands for pieces of the ISO layout, or for a way to work out its text.
Code = str | Callable[[Term], Term]


def _digits(number: Callable[[Term], Term] | str, width: int = 0) -> Callable[[Term], Term]:
    def build(value: Term) -> Term:
        found = part(value, number) if isinstance(number, str) else number(value)
        return (
            call("substring", "string", as_text(call("add", "integer", found, 10**width)), 2)
            if width
            else as_text(found)
        )

    return build


def _words(unit: str, names: list[str], spell: Callable[[str], str] = str) -> Callable[[Term], Term]:
    def build(value: Term) -> Term:
        branches = [(test("eq", part(value, unit), i), spell(name)) for i, name in enumerate(names, 1)]
        return call("case", "string", *(item for branch in branches for item in branch))

    return build


def _short(name: str) -> str:
    return name[:3]


_SHORT_YEAR = _digits(lambda value: call("modulo", "integer", part(value, "year"), 100), 2)
_PERCENT: dict[str, Code] = {
    "%Y": "year", "%m": "month", "%d": "day", "%H": "hour", "%S": "second", "%T": "hour|:|minute|:|second", "%%": "%",
    "%y": _SHORT_YEAR, "%j": _digits("doy", 3), "%w": _digits("dow"),
    "%U": _digits(lambda value: week_of_year(value, "dow"), 2),
    "%a": _words("isodow", WEEKDAYS, _short), "%b": _words("month", MONTHS, _short),
}  # fmt: skip
STRFTIME: dict[str, Code] = _PERCENT | {
    "%M": "minute", "%F": "year|-|month|-|day", "%R": "hour|:|minute", "%u": _digits("isodow"),
    "%V": _digits("week", 2), "%G": _digits("isoyear"), "%W": _digits(lambda value: week_of_year(value, "isodow"), 2),
    "%s": _digits(lambda value: as_whole(part(value, "epoch"))),
    "%A": _words("isodow", WEEKDAYS), "%B": _words("month", MONTHS),
}  # fmt: skip
DATE_FORMAT: dict[str, Code] = _PERCENT | {
    "%i": "minute", "%s": "second", "%c": _digits("month"), "%e": _digits("day"), "%k": _digits("hour"),
    "%v": _digits("week", 2), "%x": _digits("isoyear"), "%M": _words("month", MONTHS), "%W": _words("isodow", WEEKDAYS),
}  # fmt: skip
_TO_CHAR_DIGITS: dict[str, Code] = {
    "YYYY": "year", "MM": "month", "DD": "day", "HH24": "hour", "MI": "minute", "SS": "second", "YY": _SHORT_YEAR,
    "DDD": _digits("doy", 3), "IYYY": _digits("isoyear"), "IW": _digits("week", 2), "ID": _digits("isodow"),
    "Q": _digits("quarter"),
}  # fmt: skip
TO_CHAR: dict[str, Code] = {
    **_TO_CHAR_DIGITS, **{code.lower(): meaning for code, meaning in _TO_CHAR_DIGITS.items()},
    "Mon": _words("month", MONTHS, _short), "Dy": _words("isodow", WEEKDAYS, _short),
    "FMMonth": _words("month", MONTHS), "FMDay": _words("isodow", WEEKDAYS),
    "Month": _words("month", MONTHS, lambda name: name.ljust(9)),
    "Day": _words("isodow", WEEKDAYS, lambda name: name.ljust(9)),
}  # fmt: skip


def formatted(value: Term, layout: Term, codes: Mapping[str, Code] = STRFTIME) -> Term:
    """A date as text, in a layout whose `codes` are strftime's by default."""
    text = text_of(layout)
    if not text or len(text) > 100:
        raise cannot("a date's layout that is not a short plain text")
    value = as_moment(value)
    other = '"[^"]*"|[A-Za-z]+' if codes is TO_CHAR else "%.?"
    pieces: list[Code] = []
    for token in re.findall("|".join([*sorted(codes, key=len, reverse=True), other, "."]), text, re.DOTALL):
        if codes is TO_CHAR and token.startswith('"'):
            pieces += token.strip('"')
        elif token not in codes and re.fullmatch(other, token):
            raise cannot(f"the code {token} in a date's layout")
        else:
            code = codes.get(token, token)
            pieces += code.split("|") if isinstance(code, str) and len(code) > 1 else [code]
    texts = _texts(value, pieces)
    return (
        strictly(call("concat", "string", *texts), value) if len(texts) > 1 or text_of(texts[0]) else texts[0]
    )


def _texts(value: Term, pieces: list[Code]) -> list[Term]:
    """A run of pieces that stand together in the ISO layout is one cut of the date's own text."""
    texts = []
    while pieces:
        piece, run = pieces[0], 1
        if not isinstance(piece, str):
            texts.append(piece(value))
        elif piece in TEXT_PLACES:
            following = _ISO_LAYOUT[_ISO_LAYOUT.index(piece) :]
            run = max(n for n in range(1, len(following) + 1, 2) if pieces[:n] == following[:n])
            start, end = TEXT_PLACES[piece][0], sum(TEXT_PLACES[following[run - 1]])
            iso_text = as_text(as_datetime(value) if end > 11 else value)
            texts.append(call("substring", "string", iso_text, start, end - start))
        else:
            texts.append(constant(piece))
        pieces = pieces[run:]
    return texts


FORMATTERS: dict[str, Scalar] = {
    "strftime": lambda a, b: formatted(*((b, a) if "%" in (text_of(a) or "") else (a, b)), STRFTIME),
    "date_format": lambda value, layout: formatted(value, layout, DATE_FORMAT),
    "to_char": lambda value, layout: formatted(value, layout, TO_CHAR),
    "monthname": _words("month", MONTHS),
    "dayname": _words("isodow", WEEKDAYS),
}
