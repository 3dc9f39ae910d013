"""The figure that a reference such as `{R1.2.margin - R1.1.margin}` stands for, worked out by code."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from decimal import Decimal

from fidara_agents_builtin.research.findings import Finding, adds_up
from fidara_core import Cell, Result, Row, is_percentage
from fidara_core.ir import ResultColumn
from fidara_core.text import NUMERIC
from fidara_tools.quoting import Quoted, quote, quote_cell, quote_difference

_REFERENCE = re.compile(r"(abs\s+)?(.+?)(?:\s*(->|-|/)\s*(R\d+\..+))?")
_TERM = re.compile(r"(R\d+)\.(?:count|(\d{1,9}|sum)\.(.+?)(?:\.(\d{1,9})-(\d{1,9}))?)")
_COUNT = ResultColumn(name="count", label="Count", type="integer", role="measure")
_SHARE = ResultColumn(name="share", label="Share", type="decimal", role="measure", percent=True)
_GROWTH = _SHARE.model_copy(update={"compares": "growth"})


class BadReference(ValueError):
    """A fault in a sentence of the draft. Its text tells the writer what is wrong."""


@dataclass(frozen=True)
class Term:
    """A cell, a total or a count. `column` has its unit fixed. `rows` are the places that it was read from."""

    finding: Finding
    value: Cell
    column: ResultColumn
    rows: range
    single: bool = False

    @property
    def side(self) -> tuple[Result, Row]:
        return self.finding.result, self.finding.result.rows[self.rows.start]

    @property
    def amount(self) -> Decimal:
        if self.column.type not in NUMERIC or isinstance(self.value, str | None):
            raise BadReference("it does arithmetic on something that is no number")
        return Decimal(str(self.value))


@dataclass(frozen=True)
class Figure:
    """A filled-in reference, and the terms that it was worked out from."""

    quoted: Quoted
    terms: list[Term]


def figure(reference: str, findings: Mapping[str, Finding], locale: str) -> Figure:
    found = _REFERENCE.fullmatch(reference.strip())
    if found is None:
        raise BadReference("it is empty")
    unsigned, first, operation, second = found.groups()
    terms = [_term(text, findings) for text in (first, second) if text]
    quoted = _combined(operation, terms[0], terms[1], locale) if operation else _alone(terms[0], locale)
    if not unsigned:
        return Figure(quoted, terms)
    if quoted.unsigned is not None:
        return Figure(replace(quoted, text=quoted.unsigned), terms)
    # With the sign gone only the words give the direction, so they are checked as those of a change are.
    amount = terms[0].amount if quoted.amount is None else quoted.amount
    column = _SHARE if operation else terms[0].column
    text = quote(abs(amount), column, locale, column.unit).text
    return Figure(Quoted(text) if operation else Quoted(text, rise=amount), terms)


def _alone(term: Term, locale: str) -> Quoted:
    if not term.single:
        return quote(term.value, term.column, locale, term.column.unit)
    result, row = term.side
    return quote_cell(
        result, row, next(each for each in result.columns if each.name == term.column.name), locale
    )


def _combined(operation: str, one: Term, other: Term, locale: str) -> Quoted:
    if (one.column.unit, one.column.percent) != (other.column.unit, other.column.percent):
        raise BadReference("its two sides have different units")
    if operation == "/":
        if not other.amount:
            raise BadReference("it divides by zero")
        return quote(one.amount / other.amount, _SHARE, locale)
    if operation == "-":
        return _difference(one, other, locale)
    moved = _difference(other, one, locale)
    # A percentage of a percentage would be taken for the difference, so a rate moves in points.
    if is_percentage(one.column):
        return moved
    if one.amount <= 0:
        raise BadReference("growth from zero or less means nothing")
    growth = quote(other.amount / one.amount - 1, _GROWTH, locale)
    if moved.rise != other.amount - one.amount:
        raise BadReference("growth goes from the earlier figure to the later")
    return replace(moved, text=growth.text, unsigned=growth.unsigned)


def _difference(one: Term, other: Term, locale: str) -> Quoted:
    lead = one.amount - other.amount
    sides = [term.side for term in (one, other) if term.single]
    quoted = quote_difference(lead, one.column, locale, one.column.unit, *sides)
    if one.column.compares == "previous" and one.column.of == other.column.name and one.rows == other.rows:
        return replace(quoted, rise=-lead, lead=None)
    return quoted


def _term(text: str, findings: Mapping[str, Finding]) -> Term:
    found = _TERM.fullmatch(text.strip())
    if found is None or found[1] not in findings:
        raise BadReference("it names no result, or is not in one of the forms given")
    key, which, name, first, last = found.groups()
    finding, result = findings[key], findings[key].result
    if which is None:
        if not result.complete:
            raise BadReference(f"{key} is cut short")
        return Term(finding, len(result.rows), _COUNT, range(len(result.rows)))
    column = next((each for each in result.columns if each.name == name and each.role != "key"), None)
    if column is None:
        raise BadReference(f"{key} has no such column")
    start, end = (first or 1, last or len(result.rows)) if which == "sum" else (which, which)
    rows = range(int(start) - 1, int(end))
    if not 0 <= rows.start < rows.stop <= len(result.rows) or (first and which != "sum"):
        raise BadReference(f"{key} has no such row")
    cells = [
        cell for number in rows if (cell := result.rows[number][result.columns.index(column)]) is not None
    ]
    if not cells:
        raise BadReference("that cell is empty")
    in_unit = _in_one_unit(result, column, rows)
    if which != "sum":
        return Term(finding, cells[0], in_unit, rows, single=True)
    if not adds_up(column, result):
        raise BadReference("that column does not add up")
    if finding.limited and not first:
        raise BadReference(
            f"{key} holds only some records. Give a range of rows, and say that it is of those"
        )
    return Term(finding, sum((Decimal(str(cell)) for cell in cells), Decimal(0)), in_unit, rows)


def _in_one_unit(result: Result, column: ResultColumn, rows: range) -> ResultColumn:
    if column.unit_column is None:
        return column
    places = [place for place, each in enumerate(result.columns) if each.name == column.unit_column]
    units = {result.rows[number][place] for number in rows for place in places}
    if len(units) != 1:
        raise BadReference("those rows are not in one known currency or unit")
    [unit] = units
    return column.model_copy(update={"unit": unit and str(unit), "unit_column": None})
