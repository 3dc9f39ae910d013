"""Guesses at a table's words, its name and date, and its rates and currencies."""

import re
from collections.abc import Mapping, Sequence

from fidara_core.catalogue.inference import infer_additive, infer_primary_date, plain_label
from fidara_core.catalogue.model import Column, Table
from fidara_core.text import NUMERIC
from fidara_web.commands.draft.document import Draft
from fidara_web.commands.draft.forms import CENTS, guess_forms, is_money
from fidara_web.commands.draft.probes import SECRET, Read, Sample, one_row, spoken
from fidara_web.commands.draft.revenue import guess_revenue, whole_of
from fidara_web.commands.draft.rows import guess_defaults, guess_filters

PERCENT = re.compile(r"\b(percent|percentage|pct)\b")
BEGUN = re.compile(r"\b(issued?|placed|ordered|creat\w+)\b")
RECORD_NAME = re.compile(r"\b(name|title|number|no|code|reference|ref|sku|email)$")
LINES = re.compile(r"(.+) (line|item|detail|line item|position)")
CURRENCY = ("currency", "currency code")
MOST_VALUES = 12


def guess_tables(draft: Draft, samples: Sequence[Sample], *, with_values: bool) -> None:
    has_cents = any(CENTS.search(spoken(name)) for sample in samples for name in sample.table.columns)
    tables: list[Read] = []
    by_name = {sample.table.name: sample.table for sample in samples}
    for sample in samples:
        _guess_names(draft, sample)
        columns = guess_forms(draft, sample, app_has_cents=has_cents)
        _guess_date(draft, sample, columns)
        guess_defaults(draft, sample)
        _guess_columns(draft, sample, columns, _currency(draft, sample.table, by_name), with_values)
        guess_filters(draft, sample, columns)
        tables.append((sample, columns))
    guess_revenue(draft, tables)
    amounts = [
        column for table in by_name.values() for name, column in table.columns.items() if is_money(name)
    ]
    has_currency = any(_currency(draft, table, by_name) for table in by_name.values())
    if amounts and not has_currency and not any(column.unit or column.unit_column for column in amounts):
        draft.notes.append("No amount has a currency. Give each a unit, such as `unit: USD`.")


def _currency(draft: Draft, table: Table, tables: Mapping[str, Table]) -> str | None:
    """The column that holds the currency of a row's amounts. A line's is that of its order."""
    found = [name for name in table.columns if spoken(name) in CURRENCY]
    if not found and (whole := tables.get(whole_of(draft, table) or "")):
        found = [f"{whole.name}.{name}" for name in whole.columns if spoken(name) in CURRENCY]
    return found[0] if len(found) == 1 else None


def _guess_names(draft: Draft, sample: Sample) -> None:
    table, place = sample.table, ("tables", sample.table.name)
    if table.label == plain_label(table.name) and not draft.guessed(*place, "label"):
        draft.guess((*place, "label"), one_row(table.name).capitalize(), "one row of the table")
    names = table.name_columns or [
        column.name
        for column in sample.columns()
        if column.type == "string" and RECORD_NAME.search(spoken(column.name))
        if 1 < len(set(sample.filled(column.name))) == len(sample.cells.get(column.name, ()))
    ]
    if len(names) == 1:
        values = sample.filled(names[0])
        evidence = f"named like a record's name; {len(set(values))} of {len(values)} sampled values differ"
        draft.guess((*place, "display_column"), names[0], evidence)
    if not table.part_of and (lines := LINES.fullmatch(one_row(table.name))):
        for key in table.foreign_keys:
            if one_row(key.table) == lines[1] and len(key.columns) == 1:
                draft.guess((*place, "part_of"), key.columns[0], f"named like the lines of {key.table}")


def _guess_date(draft: Draft, sample: Sample, columns: Mapping[str, Column]) -> None:
    table = sample.table
    created = [n for n, c in columns.items() if c.type.startswith("date") and BEGUN.search(spoken(n))]
    is_declared = table.primary_date != infer_primary_date(table.name, table.columns)
    found = table.primary_date if is_declared else infer_primary_date(table.name, columns)
    if name := found or table.primary_date or next(iter(created), None):
        evidence = f"named like the date of the row's event, and {sample.share_filled(name)}"
        draft.guess(("tables", table.name, "primary_date"), columns[name].name, evidence)


def _guess_columns(
    draft: Draft, sample: Sample, columns: Mapping[str, Column], currency: str | None, with_values: bool
) -> None:
    table = sample.table
    for own in sample.columns():
        column, words, values = columns[own.name], spoken(own.name), sample.filled(own.name)
        place = ("tables", table.name, "columns" if column is own else "computed", column.name)
        if SECRET.search(words):
            draft.guess(place, {"hidden": True}, "named like a secret")
            draft.notes.append(
                f"{table.name}.{own.name} is named like a secret. Hiding is not security: deny it."
            )
        elif column.type in NUMERIC and not (own.unit or own.unit_column):
            if PERCENT.search(words) and values and 1 < max(values) <= 100:
                draft.guess(
                    place, {"unit": "%"}, "named like a percentage, and no sampled value is above 100"
                )
            elif not (infer_additive(own.name) and infer_additive(draft.column_label(table.name, own.name))):
                draft.guess(
                    place, {"additive": False}, "named like a price or a rate, whose sum means nothing"
                )
            if currency and is_money(own.name):
                draft.guess(place, {"unit": {"column": currency}}, "money, beside a currency column")
        elif with_values and column.type == "string" and not own.values and not own.note:
            seen = sorted(set(values))
            if 0 < len(seen) <= min(MOST_VALUES, len(values) / 3):
                note = f"Its values include {', '.join(seen)}."
                draft.guess(place, {"note": note}, f"copied from {len(values)} sampled rows")
