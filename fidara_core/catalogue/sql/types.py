"""SQL's conversions, written or implied, as the plan's explicit ones."""

import re
from contextlib import suppress
from dataclasses import replace
from datetime import date, datetime, time
from decimal import Decimal

from fidara_core.catalogue.nodes import ValueType
from fidara_core.catalogue.sql.terms import (
    FALSE,
    NOW,
    RETYPED,
    TEMPORAL,
    TODAY,
    TRUE,
    Term,
    all_of,
    call,
    cannot,
    constant,
    is_null_value,
    not_null,
)
from fidara_core.errors import PlanError
from fidara_core.text import NUMERIC

_NUMERAL = re.compile(r"\s*[-+]?(\d{1,40}\.?\d{0,40}|\.\d{1,40})([eE][-+]?\d{1,2})?\s*", re.ASCII)
_ISO_MOMENT = re.compile(r"\d{4}-\d\d-\d\d([ T]\d\d:\d\d(:\d\d(\.\d+)?)?)?")
TRUTHS = {"true": TRUE, "t": TRUE, "false": FALSE, "f": FALSE}
# Where each part of a date stands in its text: the start, and the length.
TEXT_PLACES = {
    "year": (1, 4),
    "month": (6, 2),
    "day": (9, 2),
    "hour": (12, 2),
    "minute": (15, 2),
    "second": (18, 2),
}


def numeral(text: str) -> Term | None:
    if not _NUMERAL.fullmatch(text):
        return None
    return constant(Decimal(text.strip()) if re.search("[.eE]", text) else int(text))


def moment(text: str) -> Term | None:
    if _ISO_MOMENT.fullmatch(text):
        with suppress(ValueError):
            return constant(date.fromisoformat(text) if len(text) == 10 else datetime.fromisoformat(text))
    return None


def text_of(term: Term) -> str | None:
    """The text of a constant, or None for any other term."""
    return term.value if isinstance(term.value, str) else None


def retyped(term: Term, kind: ValueType) -> Term:
    """The same value, marked as having another type."""
    return term if term.type == kind else replace(call(RETYPED, kind, term), nullable=term.nullable)


def only_if(test: Term, value: Term) -> Term:
    """The value where the condition holds, and null elsewhere."""
    return value if test == TRUE else call("case", value.type, test, value)


def strictly(value: Term, *args: Term) -> Term:
    """Null where any argument is, for a function of plans that would pass over a null."""
    return only_if(all_of(*map(not_null, args)), value)


def as_text(term: Term) -> Term:
    """The term as text."""
    if term.type == "string" or is_null_value(term):
        return term
    if term.kind == "value":
        return constant(str(int(term.value) if isinstance(term.value, bool) else term.value))
    return call("to_text", "string", as_number(term) if term.type == "boolean" else term)


def as_number(term: Term) -> Term:
    """The term as a number. Text that is no number becomes null."""
    if term.type in NUMERIC or term.type is None:
        return term
    if term.type == "boolean":
        return constant(int(term.value)) if isinstance(term.value, bool) else call("add", "integer", term, 0)
    if term.type in TEMPORAL:
        raise cannot("a date as a number: count the days between two dates, or take a part of one")
    return numeral(text_of(term) or "") or number_behind(term) or call("to_number", "number", term)


def number_behind(text: Term) -> Term | None:
    """The whole number that this text only spells out, as with strftime('%Y', day)."""
    if text.is_call("to_text") and text.args[0].type == "integer":
        return text.args[0]
    if text.is_call("substring") and text.args[0].is_call("to_text"):
        day, place = text.args[0].args[0], tuple(arg.value for arg in text.args[1:])
        for part, where in TEXT_PLACES.items():
            if where == place and (day.type == "datetime" or (day.type == "date" and where[0] < 11)):
                return call(part, "integer", day)
    return None


def as_whole(term: Term) -> Term:
    """The term as an integer, without its fraction."""
    term = as_number(term)
    if isinstance(term.value, Decimal):
        return constant(int(term.value))
    return term if term.type == "integer" else call("truncate", "integer", term)


def as_moment(term: Term) -> Term:
    """A date or a datetime, whichever the value is."""
    if term.type in TEMPORAL:
        return term
    if term.type is None:
        return replace(term, type="date")
    if (text := text_of(term)) is not None:
        if found := {"now": NOW, "today": TODAY}.get(text.lower()) or moment(text.strip()):
            return found
        raise PlanError(f"{text[:40]!r} is not a date. Write it as YYYY-MM-DD, with HH:MM:SS for a time.")
    if term.type != "string":
        raise cannot("a number as a date, unless it is marked as Unix time")
    return call("to_datetime", "datetime", term)


def as_date(term: Term) -> Term:
    """The term as a date, without its time."""
    term = as_moment(term)
    if term.type == "date":
        return term
    return TODAY if term == NOW else call("to_date", "date", term)


def as_datetime(term: Term) -> Term:
    """The term as a datetime. A date becomes its midnight."""
    term = as_moment(term)
    if term.type == "datetime":
        return term
    if isinstance(term.value, date):
        return constant(datetime.combine(term.value, time()))
    return call("to_datetime", "datetime", term)


def widest(terms: list[Term]) -> ValueType | None:
    """The type that can hold the values of all these terms."""
    order: tuple[ValueType, ...] = ("string", "datetime", "date", "number", "decimal", "integer", "boolean")
    return next((kind for kind in order if any(term.type == kind for term in terms)), None)


def unified(terms: list[Term]) -> list[Term]:
    """The terms, converted to one type.

    Values that share a column, such as the branches of a CASE. Where nothing else holds them all, text does.
    """
    kinds = {term.type for term in terms if term.type and text_of(term) is None}
    if kinds and kinds <= set(TEMPORAL):
        terms = [moment(text_of(term) or "") or term for term in terms]
    elif kinds and kinds <= set(NUMERIC):
        terms = [numeral(text_of(term) or "") or term for term in terms]
    kinds = {term.type for term in terms if term.type}
    if len(kinds) > 1 and kinds <= {*NUMERIC, "boolean"}:
        terms = [as_number(term) for term in terms]
    elif len(kinds) > 1 and not kinds <= set(TEMPORAL):
        terms = [as_text(term) for term in terms]
    kind = widest(terms)
    return [replace(term, type=kind) if is_null_value(term) else term for term in terms]


def first_present(terms: list[Term]) -> Term:
    """The first of the terms that is not null, as COALESCE gives it."""
    terms = unified(terms)
    chosen = call("coalesce", widest(terms), *terms) if len(terms) > 1 else terms[0]
    return replace(chosen, nullable=all(term.nullable for term in terms))


def comparable(left: Term, right: Term) -> tuple[Term, Term]:
    """Two terms, converted so that they can be compared.

    A plain value takes the type of what it meets. Otherwise text is read as the other side's type.
    """
    if (left.type == "string") == (right.type == "string") or None in (left.type, right.type):
        if (left.type in TEMPORAL) != (right.type in TEMPORAL) and left.type and right.type:
            raise PlanError("A date cannot be compared with a number.")
        return left, right
    if left.type != "string":
        right, left = comparable(right, left)
        return left, right
    text = text_of(left)
    if right.type in TEMPORAL:
        found = moment(text) if text is not None else None
        if found or (text is None and right.type == "datetime"):
            return found or as_moment(left), right
        return left, as_text(right)
    if text is not None:
        found = numeral(text) or (TRUTHS.get(text.lower()) if right.type == "boolean" else None)
        return (found, right) if found else (left, as_text(right))
    return as_number(left), right
