"""A catalogue as the model reads it."""

import calendar
import json
from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache

from fidara_core.catalogue import Catalogue, Column, Default, Filter, ForeignKey, Metric, Table
from fidara_tools.planning.likely_keys import likely_keys
from fidara_tools.planning.references import visible_columns
from fidara_tools.planning.words import words

OPTIONS_SHOWN = 40
NOTE_LENGTH = 400
UNDECLARED = " (likely)"
SCALED_FORMS = ("hundredths", "thousandths")


@lru_cache(maxsize=32)
def describe_all(catalogue: Catalogue) -> str:
    tables = [describe_table(t, likely=likely_keys(catalogue)[t.name]) for t in catalogue.tables.values()]
    return assemble(catalogue, tables, catalogue.metrics.values())


def assemble(catalogue: Catalogue, tables: Iterable[str], metrics: Iterable[Metric]) -> str:
    sections = ["# Tables", *tables]
    if lines := [describe_metric(metric) for metric in metrics]:
        sections += ["# Metrics", *lines]
    if key := catalogue.key_metrics:
        sections.append(f'Key metrics: {", ".join(key)}. "Best" and "top" alone rank by {key[0]}.')
    if catalogue.calendar.week_start:
        sections.append(f"Weeks start on {calendar.day_name[catalogue.calendar.week_start]}.")
    if (month := catalogue.calendar.fiscal_start_month) != 1:
        sections.append(
            f"The fiscal year starts in {calendar.month_name[month]} and is named by the year of its "
            f"{catalogue.calendar.fiscal_named_by}. Relative years and quarters, Q1 to Q4 and FY are "
            "fiscal: use fiscal_year and fiscal_quarter, unless the user says calendar. "
            "A bare year number is a calendar year."
        )
    if catalogue.restricted:
        sections.append(f"Closed to this user, so `missing`: {'; '.join(catalogue.restricted)}.")
    return "\n".join(sections)


def describe_table(
    table: Table, only: Collection[str] | None = None, likely: Sequence[ForeignKey] = ()
) -> str:
    """`only` names the columns to show, where the table is too wide to show whole."""
    facts = [clip(table.description)]
    if len(table.primary_key) > 1:
        facts.append(f"key ({', '.join(table.primary_key)})")
    facts += [
        f"({', '.join(key.columns)}) -> {key.table}({', '.join(key.references)})"
        for key in table.foreign_keys
        if len(key.columns) > 1
    ]
    if table.name_columns:
        facts.append(f"named by {' + '.join(table.name_columns)}")
    if table.primary_date:
        facts.append(f"dated by {table.primary_date}")
    if table.owner:
        facts.append(f'for "my" rows and their children, test {table.owner} eq {{"user":"id"}}, whoever asks')
    if table.part_of:
        facts.append(f"part of {table.part_of.table}")
    facts += map(_default, table.defaults)
    visible = visible_columns(table)
    columns = [column for column in visible if only is None or column.name in only]
    lines = [describe_column(table, column, likely) for column in columns]
    lines += map(_filter, table.filters.values())
    if more := len(visible) - len(columns):
        lines.append(f"({more} more columns not shown)")
    return "\n  ".join([_sentence(f"{table.name}{aliases(table)}", facts), *lines])


def describe_column(table: Table, column: Column, likely: Sequence[ForeignKey] = ()) -> str:
    head = f"{column.name}{aliases(column)} {column.type}"
    if table.primary_key == (column.name,):
        head += " key"
    for key in (*table.foreign_keys, *likely):
        if key.columns == (column.name,):
            head += f" -> {key.table}.{key.references[0]}" + UNDECLARED * (key in likely)
    facts = [
        _options(column),
        # A name or a note may still say cents.
        "already in whole units, such as 19.99: never scale it" if column.stored in SCALED_FORMS else None,
        column.unit and f"unit {column.unit}",
        column.unit_column and f"unit per row in {column.unit_column}",
        column.base and f"in base units as {column.base}",
        column.balance and f"{column.balance} balance",
        None if column.additive or column.type not in ("integer", "decimal", "number") else "not additive",
        clip(column.note),
    ]
    return _sentence(head, facts)


def describe_metric(metric: Metric) -> str:
    facts = [f"from {metric.table}", metric.date and f"dated by {metric.date}", clip(metric.description)]
    return _sentence(f"{metric.name}{aliases(metric)}", facts)


def aliases(thing: Table | Column | Filter | Metric) -> str:
    """Its other names, leaving out a label that only respells the name."""
    others = [
        name for name in (thing.label, *thing.synonyms) if not set(words(name)) <= set(words(thing.name))
    ]
    return f" ({', '.join(others)})" if others else ""


def clip(text: str, length: int = NOTE_LENGTH) -> str:
    line = " ".join(text.split())
    return line if len(line) <= length else f"{line[:length]}…"


def _options(column: Column) -> str:
    options = column.values.options if column.values else ()
    shown = [
        _json(option.value) + ("" if words(option.label) == words(str(option.value)) else f"={option.label}")
        for option in options[:OPTIONS_SHOWN]
    ]
    return f"one of {', '.join(shown)}{', …' * (len(options) > OPTIONS_SHOWN)}" if shown else ""


def _default(default: Default) -> str:
    rule = default.rule
    test = " ".join([rule.column, rule.op, *map(_json, rule.values[:OPTIONS_SHOWN])])
    note = f" ({clip(default.note)})" if default.note else ""
    return f"{'always' if default.required else 'default'}: {test}{note}"


def _filter(named: Filter) -> str:
    """A plan tests a filter as it does a boolean column, so the model needs no other instruction."""
    facts = [clip(named.description), named.date and f"with a period, test {named.date} instead"]
    return _sentence(f"{named.name}{aliases(named)} boolean", facts)


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def _sentence(head: str, facts: Iterable[str | None]) -> str:
    told = "; ".join(filter(None, facts))
    return f"{head}: {told}" if told else head
