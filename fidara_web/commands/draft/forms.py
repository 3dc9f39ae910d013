"""Guesses at columns that hold cents, unix times and the like, and the computed columns that read them."""

import re
from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Any

from fidara_core.catalogue.inference import column_label
from fidara_core.catalogue.model import Column
from fidara_core.catalogue.nodes import ValueType
from fidara_core.text import NUMERIC
from fidara_web.commands.draft.document import CATALOGUE_KEY, Draft
from fidara_web.commands.draft.probes import Sample, spoken

CENTS = re.compile(r"\b(cents?|pence|pennies)$")
MONEY = re.compile(
    r"\b(amount|amt|price|cost|total|subtotal|balance|fee|salary|revenue|charge|tax|freight|rate|paid|refund)$"
)
TIME = re.compile(r"\b(at|on|date|day|time|timestamp|ts|unix|epoch|ms|since|until|due|\w+ed|update|login)\b")
# From 1980 to 2100.
UNIX_SECONDS = (315_532_800, 4_102_444_800)
DAY_DIGITS = re.compile(r"(19|20)\d\d(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])")
# Of the column `{0}`. Apps store 0 for a time that has not come.
READS = {
    "hundredths": "ROUND({0} / 100.0, 2)",
    "unix_seconds": "to_timestamp(NULLIF({0}, 0))",
    "unix_millis": "to_timestamp(FLOOR(NULLIF({0}, 0) / 1000.0))",
    "yyyymmdd": "make_date(FLOOR(NULLIF({0}, 0) / 10000.0), FLOOR({0} / 100.0) % 100, {0} % 100)",
    "text": "CAST(NULLIF(TRIM({0}), '') AS DOUBLE)",
}


@dataclass(frozen=True)
class Form:
    """A guess at how a column is stored."""

    stored: str
    type: ValueType
    evidence: str


def in_sql(name: str) -> str:
    """A single word is quoted too, since it may be one of SQL's own, such as `order` or `end`."""
    is_plain = re.fullmatch(r"[a-z]+(_[a-z0-9]+)+", name) and not name.startswith(("current_", "session_"))
    return name if is_plain else '"' + name.replace('"', '""') + '"'


def guess_forms(draft: Draft, sample: Sample, *, app_has_cents: bool) -> dict[str, Column]:
    """The table's columns by their own names, each as it is once these guesses are accepted."""
    table, columns = sample.table, dict(sample.table.columns)
    for column in sample.columns():
        name, form = column.name, None if column.stored else _form_of(column, sample, app_has_cents)
        if form is None:
            if may_be_cents(column, sample):
                draft.notes.append(f"{table.name}.{name} holds only whole numbers. Are they cents?")
            continue
        declared = {"type": form.type, "stored": form.stored}
        draft.guess((CATALOGUE_KEY, "tables", table.name, "columns", name), declared, form.evidence)
        if form.stored in READS:
            real, label = _name_once_read(name, table.columns), column_label(column.label, form.stored)
            worded = draft.column_label(table.name, name) or label
            computed: dict[str, Any] = {"sql": READS[form.stored].format(in_sql(name)), "label": worded}
            computed |= {"unit": column.unit} if column.unit and not CENTS.search(column.unit) else {}
            draft.guess(("tables", table.name, "computed", real), computed, form.evidence)
            hidden = {"hidden": True, "label": f"{worded} as stored"}
            draft.guess(("tables", table.name, "columns", name), hidden, f"{real} takes its place")
            columns[name] = replace(column, name=real, type=form.type, label=label)
    return columns


def _name_once_read(name: str, names: Collection[str]) -> str:
    """`total_cents` gives `real_total`. A model that plans a query would take `real_total_cents` for cents."""
    stems = {each: re.sub(r"(?i)(?:_in)?[_ ]?(?:cents?|pence|pennies)$", "", each) for each in names}
    is_free = CENTS.search(spoken(name)) and list(stems.values()).count(stems[name]) == 1
    return re.sub(r"\W", "_", f"real_{stems[name] if is_free and stems[name] else name}")


def is_money(name: str) -> bool:
    words = spoken(name)
    return bool(CENTS.search(words) or (MONEY.search(words) and not words.endswith("rate")))


def may_be_cents(column: Column, sample: Sample) -> bool:
    """Whether it is named like money, and holds whole numbers that are large enough."""
    values = _whole_numbers(column, sample)
    return not column.stored and bool(MONEY.search(spoken(column.name))) and any(abs(v) >= 99 for v in values)


def _whole_numbers(column: Column, sample: Sample) -> list[int]:
    """Empty unless all the values are whole."""
    values = sample.filled(column.name) if column.type in NUMERIC else []
    return [int(value) for value in values] if all(value == int(value) for value in values) else []


def _form_of(column: Column, sample: Sample, app_has_cents: bool) -> Form | None:
    words, filled = spoken(column.name), sample.filled(column.name)
    numbers = [number for number in _whole_numbers(column, sample) if number]
    all_sampled = f"all {len(numbers or filled)} sampled values"
    if CENTS.search(words) and (numbers or column.type == "integer"):
        return Form("hundredths", "decimal", "its name says so, and it holds whole numbers")
    if may_be_cents(column, sample):
        like_prices = sum(abs(number) % 100 in (49, 95, 98, 99) for number in numbers)
        if like_prices >= max(3, 0.3 * len(numbers)):
            ends = f"{like_prices} of {len(numbers)} sampled values are whole and end as a price's cents do"
            return Form("hundredths", "decimal", f"named like money; {ends}")
        if app_has_cents and column.type == "integer" and not words.endswith(("total", "rate")):
            return Form("hundredths", "decimal", "named like money and whole, and other columns hold cents")
    if numbers and TIME.search(words):
        for form, ticks in (("unix_seconds", 1), ("unix_millis", 1000)):
            if all(UNIX_SECONDS[0] <= number / ticks < UNIX_SECONDS[1] for number in numbers):
                return Form(
                    form, "datetime", f"named like a time; as unix times, {all_sampled} are plausible"
                )
        if all(DAY_DIGITS.fullmatch(str(number)) for number in numbers):
            return Form("yyyymmdd", "date", f"named like a date; {all_sampled} are days in eight digits")
    if column.type == "string" and filled:
        if {text.upper() for text in filled} <= {"Y", "N"}:
            return Form("y_n", "boolean", f"{all_sampled} are a yes or a no in one letter")
        if MONEY.search(words) and all(re.fullmatch(r"-?\d+(\.\d+)?", text.strip()) for text in filled):
            return Form("text", "decimal", f"named like money; {all_sampled} are numbers in text")
    return None
