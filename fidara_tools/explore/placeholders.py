"""Fills a model's sentence with figures from a result, so that the model never types one."""

import re
from decimal import Decimal

from fidara_core import Cell, Result, Row, as_number, count_in_words
from fidara_core.ir import ResultColumn
from fidara_tools.quoting import (
    AMOUNT_WORDS,
    Quoted,
    quote,
    quote_cell,
    quote_difference,
    with_true_directions,
)

PLACEHOLDER = re.compile(r"\{([^{}]*)\}")
WORD = re.compile(r"\w+")
NUMBER_WORDS = WORD.findall(
    "zero two three four five six seven eight nine ten eleven twelve twenty thirty forty fifty sixty seventy "
    "eighty ninety hundred thousand million billion dozen half twice double triple percent"
)
SHARE = ResultColumn(name="share", label="Share", type="decimal", role="measure", percent=True)


def fill(text: str, result: Result, question: str, locale: str) -> str | None:
    """None where the text states a figure of its own, asks for one that these rows cannot rightly give,
    or says "rose" of a fall.
    """
    own = PLACEHOLDER.sub(" ", text)
    stated = {
        word for word in WORD.findall(own.casefold()) if word in NUMBER_WORDS or any(map(str.isnumeric, word))
    }
    stated.update(WORD.findall(" ".join(re.findall(rf"\b(?:{AMOUNT_WORDS})\b", own.casefold()))))
    if (
        not result.complete
        or not PLACEHOLDER.search(text)
        or stated.difference(WORD.findall(question.casefold()))
        or set(own) & set("{}")
    ):
        return None
    # Splitting leaves the model's own words at the even places, and the placeholders between them.
    pieces = PLACEHOLDER.split(_without_surnames(text, result))
    try:
        return with_true_directions(
            [
                _figure(piece.strip().split("."), result, locale) if place % 2 else piece
                for place, piece in enumerate(pieces)
            ]
        )
    except (LookupError, ValueError, ArithmeticError):
        return None


def _without_surnames(text: str, result: Result) -> str:
    """A first name is filled in with its surname, so the surname's own placeholder after it would repeat it."""
    for column in result.columns:
        if column.surname:
            first, last = re.escape(column.name), re.escape(column.surname)
            text = re.sub(rf"(\{{([^{{}}]+\.){first}\}}) \{{\2{last}\}}", r"\1", text)
    return text


def _figure(path: list[str], result: Result, locale: str) -> Quoted:
    columns = {column.name: column for column in result.columns}
    match path:
        case ["count"]:
            return Quoted(count_in_words(len(result.rows), locale))
        case ["sum", name]:
            return quote(_sum(result, columns[name]), columns[name], locale, _unit(result, columns[name]))
        case ["max" | "min" as end, name]:
            return _cell(result, _extremes(result, columns[name], end)[0], columns[name], locale)
        case ["max" | "min" as end, name, shown]:
            cells = [
                _cell(result, row, columns[shown], locale) for row in _extremes(result, columns[name], end)
            ]
            return cells[0] if len(cells) == 1 else Quoted(", ".join(cell.text for cell in cells))
        case ["difference", name, first, second]:
            lead = _amount(result, columns[name], first) - _amount(result, columns[name], second)
            sides = [(result, _row(result, number)) for number in (first, second)]
            return quote_difference(lead, columns[name], locale, _unit(result, columns[name]), *sides)
        case ["share", name, number]:
            return quote(_amount(result, columns[name], number) / _sum(result, columns[name]), SHARE, locale)
        case [number, name]:
            return _cell(result, _row(result, number), columns[name], locale)
    raise LookupError(path)


def _cell(result: Result, row: Row, column: ResultColumn, locale: str) -> Quoted:
    if column.surname is None:
        return quote_cell(result, row, column, locale)
    names = [column, *(each for each in result.columns if each.name == column.surname)]
    known = [each for each in names if row[result.columns.index(each)]] or [column]
    return Quoted(" ".join(quote_cell(result, row, each, locale).text for each in known))


def _row(result: Result, number: str) -> Row:
    if int(number) < 1:
        raise LookupError(number)
    return result.rows[int(number) - 1]


def _amount(result: Result, column: ResultColumn, number: str) -> Decimal:
    return Decimal(str(as_number(_row(result, number)[result.columns.index(column)])))


def _unit(result: Result, column: ResultColumn) -> Cell:
    [unit] = result.units(column)
    return unit


def _sum(result: Result, column: ResultColumn) -> Decimal:
    _unit(result, column)
    if not column.additive:
        raise ValueError(f"Adding {column.name} gives no right total.")
    return Decimal(str(result.total(column)))


def _extremes(result: Result, column: ResultColumn, end: str) -> list[Row]:
    """Every row that ties for the end."""
    _unit(result, column)
    values = [as_number(cell) for cell in result.cells(column)]
    best = (max if end == "max" else min)(value for value in values if value is not None)
    return [row for row, value in zip(result.rows, values, strict=True) if value == best]
