"""Fills a model's sentence with figures from a result, so that the model never types one."""

import re
from decimal import Decimal

from fidara_core.api.result import Cell, Result, Row
from fidara_core.ir.outline import ResultColumn
from fidara_core.turn.cells import as_number, count_in_words, in_words, total, units
from fidara_core.turn.components import cells_of
from fidara_core.turn.privacy.row_values import words
from fidara_core.turn.summary import cell_in_words

PLACEHOLDER = re.compile(r"\{([^{}]*)\}")
NUMBER_WORDS = words(
    "zero two three four five six seven eight nine ten eleven twelve twenty thirty forty fifty sixty seventy "
    "eighty ninety hundred thousand million billion dozen half twice double triple percent"
)
SHARE = ResultColumn(name="share", label="Share", type="decimal", role="measure", percent=True)


def fill(text: str, result: Result, question: str, locale: str) -> str | None:
    """None where the text states a figure of its own, or asks for one that these rows cannot rightly give."""
    own = PLACEHOLDER.sub(" ", text)
    stated = {word for word in words(own) if word in NUMBER_WORDS or any(map(str.isnumeric, word))}
    if (
        not result.complete
        or not PLACEHOLDER.search(text)
        or stated - words(question)
        or set(own) & set("{}")
    ):
        return None
    try:
        return PLACEHOLDER.sub(lambda found: _figure(found[1].strip().split("."), result, locale), text)
    except (LookupError, ValueError, ArithmeticError):
        return None


def _figure(path: list[str], result: Result, locale: str) -> str:
    columns = {column.name: column for column in result.columns}
    match path:
        case ["count"]:
            return count_in_words(len(result.rows), locale)
        case ["sum", name]:
            return in_words(_sum(result, columns[name]), columns[name], locale, _unit(result, columns[name]))
        case ["max" | "min" as end, name]:
            return cell_in_words(result, _extremes(result, columns[name], end)[0], columns[name], locale)
        case ["max" | "min" as end, name, shown]:
            rows = _extremes(result, columns[name], end)
            return ", ".join(cell_in_words(result, row, columns[shown], locale) for row in rows)
        case ["difference", name, first, second]:
            difference = _amount(result, columns[name], first) - _amount(result, columns[name], second)
            return in_words(difference, columns[name], locale, _unit(result, columns[name]))
        case ["share", name, number]:
            return in_words(
                _amount(result, columns[name], number) / _sum(result, columns[name]), SHARE, locale
            )
        case [number, name]:
            return cell_in_words(result, _row(result, number), columns[name], locale)
    raise LookupError(path)


def _row(result: Result, number: str) -> Row:
    if int(number) < 1:
        raise LookupError(number)
    return result.rows[int(number) - 1]


def _amount(result: Result, column: ResultColumn, number: str) -> Decimal:
    return Decimal(str(as_number(_row(result, number)[result.columns.index(column)])))


def _unit(result: Result, column: ResultColumn) -> Cell:
    [unit] = units(column, result.columns, result.rows)
    return unit


def _sum(result: Result, column: ResultColumn) -> Decimal:
    _unit(result, column)
    if not column.additive:
        raise ValueError(f"Adding {column.name} gives no right total.")
    return Decimal(str(total(cells_of(result, column))))


def _extremes(result: Result, column: ResultColumn, end: str) -> list[Row]:
    """Every row that ties for the end."""
    _unit(result, column)
    values = [as_number(cell) for cell in cells_of(result, column)]
    best = (max if end == "max" else min)(value for value in values if value is not None)
    return [row for row, value in zip(result.rows, values, strict=True) if value == best]
