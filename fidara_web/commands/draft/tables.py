"""Guesses at a table's words, its name and date, its rates, and which amount is revenue."""

import re
from collections.abc import Mapping, Sequence

from fidara_core.catalogue.inference import infer_additive, infer_primary_date, plain_label
from fidara_core.catalogue.model import Column
from fidara_core.text import NUMERIC, singular
from fidara_web.commands.draft.document import Draft
from fidara_web.commands.draft.forms import CENTS, MONEY, guess_forms, in_sql, may_be_cents
from fidara_web.commands.draft.probes import SECRET, Sample, spoken
from fidara_web.commands.draft.rows import guess_defaults, guess_filters

PERCENT = re.compile(r"\b(percent|percentage|pct)\b")
BEGUN = re.compile(r"\b(issued?|placed|ordered|creat\w+)\b")
RECORD_NAME = re.compile(r"\b(name|title|number|no|code|reference|ref|sku|email)$")
LINES = re.compile(r"(.+) (line|item|detail|line item|position)")
# The tables and then the columns that revenue may be, the likeliest first.
SALES = ("sale", "sales order", "order", "sales invoice", "invoice", "booking", "payment", "charge")
TOTALS = (
    "net total",
    "net amount",
    "total",
    "total amount",
    "grand total",
    "total price",
    "amount",
    "revenue",
)
MOST_VALUES = 12
# A sample, and its columns as they are once stored forms are read.
Read = tuple[Sample, Mapping[str, Column]]


def guess_tables(draft: Draft, samples: Sequence[Sample], *, with_values: bool) -> None:
    has_cents = any(CENTS.search(spoken(name)) for sample in samples for name in sample.table.columns)
    tables: list[Read] = []
    for sample in samples:
        _guess_names(draft, sample)
        columns = guess_forms(draft, sample, app_has_cents=has_cents)
        _guess_date(draft, sample, columns)
        guess_defaults(draft, sample)
        _guess_columns(draft, sample, columns, with_values)
        guess_filters(draft, sample, columns)
        tables.append((sample, columns))
    _guess_revenue(draft, tables)


def _one_row(name: str) -> str:
    """`tbl_order_lines` as "order line"."""
    *lead, last = re.sub(r"^(tbl|tb|t|dim|fct|fact) ", "", spoken(name)).split() or [name]
    return " ".join([*lead, singular(last)])


def _guess_names(draft: Draft, sample: Sample) -> None:
    table, place = sample.table, ("tables", sample.table.name)
    if table.label == plain_label(table.name):
        draft.guess((*place, "label"), _one_row(table.name).capitalize(), "one row of the table")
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
    if not table.part_of and (lines := LINES.fullmatch(_one_row(table.name))):
        for key in table.foreign_keys:
            if _one_row(key.table) == lines[1] and len(key.columns) == 1:
                draft.guess((*place, "part_of"), key.columns[0], f"named like the lines of {key.table}")


def _guess_date(draft: Draft, sample: Sample, columns: Mapping[str, Column]) -> None:
    table = sample.table
    created = [n for n, c in columns.items() if c.type.startswith("date") and BEGUN.search(spoken(n))]
    is_declared = table.primary_date != infer_primary_date(table.name, table.columns)
    found = table.primary_date if is_declared else infer_primary_date(table.name, columns)
    if name := found or table.primary_date or next(iter(created), None):
        evidence = f"named like the date of the row's event, and {sample.share_filled(name)}"
        draft.guess(("tables", table.name, "primary_date"), columns[name].name, evidence)


def _guess_columns(draft: Draft, sample: Sample, columns: Mapping[str, Column], with_values: bool) -> None:
    table = sample.table
    currencies = [name for name in table.columns if spoken(name) in ("currency", "currency code")]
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
            elif not infer_additive(own.name):
                draft.guess(
                    place, {"additive": False}, "named like a price or a rate, whose sum means nothing"
                )
            is_money = CENTS.search(words) or (MONEY.search(words) and not words.endswith("rate"))
            if is_money and len(currencies) == 1:
                draft.guess(place, {"unit": {"column": currencies[0]}}, "money, beside a currency column")
        elif with_values and column.type == "string" and not own.values and not own.note:
            seen = sorted(set(values))
            if 0 < len(seen) <= min(MOST_VALUES, len(values) / 3):
                note = f"Its values include {', '.join(seen)}."
                draft.guess(place, {"note": note}, f"copied from {len(values)} sampled rows")


def _guess_revenue(draft: Draft, tables: Sequence[Read]) -> None:
    """An amount that may be in cents is passed over, since a wrong guess would be out by a factor of 100."""
    found = sorted(
        (SALES.index(noun), TOTALS.index(words), sample.table.name, column.name)
        for sample, columns in tables
        if (noun := _one_row(sample.table.name)) in SALES
        for name, column in columns.items()
        if column.type in NUMERIC
        and (words := spoken(column.label).removeprefix(f"{noun} ")) in TOTALS
        and not (column.name == name and may_be_cents(column, sample))
    )
    if not found:
        draft.notes.append("No amount is plainly revenue. Define that metric yourself.")
        return
    (*_, table, amount), *others = found
    evidence = "the amount that is named most like revenue"
    evidence += f"; it could also be {', '.join(f'{t}.{c}' for *_, t, c in others)}" if others else ""
    metric = {"table": table, "sql": f"SUM({in_sql(amount)})", "synonyms": ["sales", "turnover", "income"]}
    draft.guess(("metrics", "revenue"), metric, evidence)
    draft.guess(("key_metrics",), ["revenue"], 'what "best" and "top" rank by')
