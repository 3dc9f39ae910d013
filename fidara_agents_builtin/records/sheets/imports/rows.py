"""A sheet's rows as changes. Code converts every cell, and a row that it cannot convert is a problem, not a guess."""

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from pydantic import BaseModel

from fidara_agents_builtin.records.formulas.editor import position_of
from fidara_agents_builtin.records.sheets.facts import Candidate, Gap
from fidara_agents_builtin.records.sheets.fill.cells import raw_cell
from fidara_agents_builtin.records.sheets.imports.plan import ImportPlan, Mapped
from fidara_agents_builtin.records.sheets.picks import Picks, Settled, settle_names
from fidara_agents_builtin.records.sheets.reading import Sheet
from fidara_agents_builtin.records.sheets.reading.lines import label
from fidara_agents_builtin.records.sheets.wording import say
from fidara_core import Cell, Change, Context, Form, FormField

_ERRORS = frozenset({"#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!", "#SPILL!", "#CALC!"})
_TRUTHS = {
    **dict.fromkeys(["true", "yes", "y", "x", "1", "ja", "oui", "sí", "si", "✓"], True),
    **dict.fromkeys(["false", "no", "n", "0", "nein", "non"], False),
}


class Problem(BaseModel, frozen=True):
    """Why a row is not proposed. `column` is that of the cell at fault."""

    message: str
    column: str | None = None


@dataclass(frozen=True)
class Converted:
    """A change's `ref`, and a problem's key, is the spreadsheet's own number for the row."""

    changes: list[Change]
    problems: dict[int, Problem]
    gaps: list[Gap]


Value = Cell | Problem


async def convert(context: Context, sheet: Sheet, plan: ImportPlan, form: Form, picks: Picks) -> Converted:
    locale, fields = context.user.locale, {field.name: field for field in form.fields}
    gaps: list[Gap] = []

    async def keys(field: str | None, column: str, texts: Sequence[str], by: str | None) -> list[Value]:
        async def find(names: Sequence[str]) -> dict[str, tuple[str, list[Candidate]]]:
            found = await context.propose.match(form.action, field, names, by=by)
            return {
                name: (
                    match.kind,
                    [Candidate(key=str(each.key), label=each.label) for each in match.candidates],
                )
                for name, match in found.items()
            }

        # A near miss may be a record that the app lacks, so it never picks the record to overwrite.
        settled = await settle_names(column, texts, picks, find, exactly=field is None)
        gaps.extend(settled.gaps)
        return _keys(texts, column, settled, locale)

    columns: dict[str, list[Value]] = {}
    for mapped in plan.fields:
        field = fields[mapped.field]
        if field.kind == "reference":
            texts = (
                _texts(sheet, mapped.column) if mapped.column else [str(mapped.constant)] * len(sheet.rows)
            )
            columns[field.name] = await keys(field.name, mapped.column or field.label, texts, mapped.by)
        elif mapped.column:
            columns[field.name] = await asyncio.to_thread(_values, sheet, mapped, field, locale)
        else:
            columns[field.name] = [mapped.constant] * len(sheet.rows)
    targets: list[Value] = [None] * len(sheet.rows)
    if plan.target_column:
        targets = await keys(None, plan.target_column, _texts(sheet, plan.target_column), plan.target_by)
    return Converted(*await asyncio.to_thread(_changes, sheet, columns, targets), gaps)


def _changes(
    sheet: Sheet, columns: Mapping[str, list[Value]], targets: list[Value]
) -> tuple[list[Change], dict[int, Problem]]:
    """An empty cell sets nothing, so an update never clears a field."""
    changes, problems = [], {}
    for row, whole, target, *cells in zip(
        sheet.layout.rows, sheet.rows, targets, *columns.values(), strict=True
    ):
        if problem := next((each for each in (target, *cells) if isinstance(each, Problem)), None):
            problems[row + 1] = problem
        else:
            values = {name: cell for name, cell in zip(columns, cells, strict=True) if cell is not None}
            origin = "\t".join(str(cell) for cell in whole if cell is not None)
            changes.append(Change(values, target, str(row + 1), origin))
    return changes, problems


def _texts(sheet: Sheet, column: str, *, tidy: bool = True) -> list[str]:
    """As they were written: to a text field, "NA" is Namibia and "1.50" is not 1.5."""
    position = position_of(sheet, column)
    raws = (raw_cell(sheet, row, sheet.columns[position].place) for row in sheet.layout.rows)
    texts = [
        raw if isinstance(raw, str) else "" if cells[position] is None else str(cells[position])
        for raw, cells in zip(raws, sheet.rows, strict=True)
    ]
    return list(map(label, texts)) if tidy else texts


def _keys(texts: Sequence[str], column: str, settled: Settled, locale: str) -> list[Value]:
    kinds = {gap.text: gap.kind for gap in settled.gaps}
    known: dict[str, Value] = {"": None, **{text: record.key for text, record in settled.records.items()}}
    for text in set(texts) - known.keys():
        known[text] = Problem(
            message=say(f"name_{kinds.get(text, 'skipped')}", locale, text=text), column=column
        )
    return [known[text] for text in texts]


def _values(sheet: Sheet, mapped: Mapped, field: FormField, locale: str) -> list[Value]:
    name = str(mapped.column)
    position = position_of(sheet, name)
    column, translations = (
        sheet.columns[position],
        {each.text.casefold(): each.value for each in mapped.values},
    )

    def value(text: str, cell: Cell) -> Value:
        if text in _ERRORS:
            return Problem(message=say("cell_is_error", locale, text=text), column=name)
        if not text or field.kind == "text":
            return text or None
        if field.kind in ("enum", "boolean"):
            usual = _TRUTHS.get(text.casefold(), text) if field.kind == "boolean" else text
            return translations.get(text.casefold(), usual)
        if field.kind == "number" and text.casefold() in translations:
            return Decimal(str(translations[text.casefold()]))
        # In a column of text, only bare digits are sure: 1,234 has no neighbours to say what it means.
        if field.kind == "number" and column.type == "string" and text.isdecimal():
            cell = Decimal(text)
        is_number = isinstance(cell, int | Decimal) and not isinstance(cell, bool)
        if cell is not None and not (is_number if field.kind == "number" else isinstance(cell, date)):
            kind = say("kind_decimal" if field.kind == "number" else "kind_date", locale)
            return Problem(message=say("cell_is_odd", locale, text=text, kind=kind), column=name)
        return cell * 100 if mapped.times_100 and isinstance(cell, int | Decimal) else cell

    texts = _texts(sheet, name, tidy=False)
    return [value(text, cells[position]) for text, cells in zip(texts, sheet.rows, strict=True)]
