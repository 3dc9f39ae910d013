"""The phrases from which a plan's reading is made."""

import re
from collections.abc import Sequence
from datetime import date, datetime
from decimal import Decimal

from fidara_core.catalogue.inference import plain_label
from fidara_core.catalogue.model import Column, Default, Table
from fidara_core.ir.expressions import Constant
from fidara_core.ir.functions import Function
from fidara_core.ir.periods import day_words
from fidara_core.text import plural, singular

VALUES_SHOWN = 8
NAMED_PART = re.compile(r"\{[a-z]")
RULE_WORDS = {
    "eq": "is", "in": "is", "neq": "is not", "not_in": "is not", "lt": "is below", "lte": "is at most",
    "gt": "is above", "gte": "is at least", "is_null": "is empty", "not_null": "is not empty",
}  # fmt: skip


def lowered(label: str) -> str:
    """For the middle of a sentence. An acronym keeps its capitals."""
    return label if label[1:2].isupper() else label[:1].lower() + label[1:]


def capitalised(words: str) -> str:
    return words[:1].upper() + words[1:]


def rows_words(table: Table) -> str:
    return lowered(plural(table.label))


def column_label(table: Table, column: Column, *, alone: bool) -> str:
    """A column of the table that a step is about stands `alone`. Another's says whose it is."""
    owner = singular(table.label)
    if table.name_columns == (column.name,) and column.label.casefold() == "name":
        return owner
    if alone or owner.casefold() in column.label.casefold():
        return column.label
    # "Sales order" and "Order date" share a word.
    first, _, rest = column.label.partition(" ")
    return f"{owner} {rest if rest and owner.casefold().endswith(f' {first.casefold()}') else lowered(column.label)}"


def role(key: Column) -> str:
    """What a key's parent is to the row: "Sales rep ID" gives "Sales rep"."""
    return re.sub(r"\s+id$", "", key.label, flags=re.IGNORECASE)


def name_words(name: str) -> str:
    return lowered(plain_label(name))


def listed(items: Sequence[str], last: str = "and") -> str:
    if len(items) > VALUES_SHOWN:
        items = [*items[: VALUES_SHOWN - 1], f"{len(items) - VALUES_SHOWN + 1} more"]
    return f"{', '.join(items[:-1])} {last} {items[-1]}" if len(items) > 1 else "".join(items)


def value_words(value: Constant) -> str:
    if isinstance(value, datetime):
        return f"{day_words(value)} {value:%H:%M}"
    if isinstance(value, date):
        return day_words(value)
    if isinstance(value, Decimal):
        return f"{value:f}"
    return "nothing" if value is None else f"“{value}”" if isinstance(value, str) else str(value)


def call_words(function: Function, args: Sequence[str], **more: str) -> str:
    if not more and not NAMED_PART.search(function.words):
        return function.words.format(*args, "")
    cases = [f"{value} if {predicate}" for predicate, value in zip(args[::2], args[1::2], strict=False)]
    return function.words.format(
        *args,
        "",
        rest=listed(list(dict.fromkeys(args[1:])), "or") or "nothing",
        terms=" + ".join(args[1:]),
        factors=" × ".join(args[1:]),
        list=" + ".join(args),
        cases=f"({', '.join([*cases, *(f'else {last}' for last in args[-1:] if len(args) % 2)])})",
        **{"and": " and ".join(args), "or": " or ".join(args)},
        **more,
    )


def default_words(table: Table, default: Default) -> str:
    if default.note:
        return lowered(default.note).rstrip(".")
    rule, column = default.rule, table.columns[default.rule.column]
    labels = {option.value: option.label for option in column.values.options} if column.values else {}
    values = listed([str(labels.get(value, value)) for value in rule.values], "or")
    return f"only {rows_words(table)} whose {lowered(column.label)} {RULE_WORDS[rule.op]} {values}".rstrip()
