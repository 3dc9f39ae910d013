"""The phrases from which a plan's reading is made, in the language of the user for whom it is bound."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import date, datetime
from decimal import Decimal
from typing import Literal, NamedTuple

from babel.numbers import get_decimal_symbol

from fidara_core.catalogue.inference import plain_label
from fidara_core.catalogue.model import Column, Default, Table
from fidara_core.ir import wording
from fidara_core.ir.expressions import Constant
from fidara_core.ir.periods import day_words
from fidara_core.text import phrases
from fidara_core.text.locales import babel_locale
from fidara_core.text.translations import is_english

# Nearly every stage words something, so `bind` sets this once rather than hand it down.
_LOCALE = ContextVar("locale", default="en")
WITH_ALTERNATIVES = ("in", "not_in", "named", "not_named", "coalesce")
WITH_ALL = ("and", "or", "least", "greatest")
# A band's value is the same in every language, so that a plan can test it. Its label is not.
_BANDS = {
    "band_current": "Current",
    "band_days": r"(?P<low>[-\d.]+)–(?P<high>[-\d.]+) days",
    "band_over_days": r"Over (?P<low>[-\d.]+) days",
    "band_under": r"Under (?P<high>[-\d.]+)",
    "band_between": r"(?P<low>[-\d.]+) to under (?P<high>[-\d.]+)",
    "band_over": r"(?P<low>[-\d.]+) and over",
}
_USUAL_NAMES = {
    **{unit: f"unit_{unit}" for unit in "day week month quarter year fiscal_quarter fiscal_year".split()},  # noqa: SIM905
    **{name: f"name_{name}" for name in ("previous", "change", "growth", "share", "running_total")},
    **{name: f"name_{name}" for name in ("rank", "variance", "attainment")},
}


@contextmanager
def spoken_in(tag: str) -> Iterator[None]:
    token = _LOCALE.set(tag)
    try:
        yield
    finally:
        _LOCALE.reset(token)


def locale() -> str:
    return _LOCALE.get()


def say(key: str, /, **fields: object) -> str:
    return wording.say(key, locale(), **fields)


def lowered(label: str) -> str:
    return phrases.lowered(label, locale())


def listed(items: Sequence[str], style: Literal["standard", "or"] = "standard") -> str:
    return phrases.listed(items, locale(), style)


def row_words(table: Table) -> str:
    return phrases.one(table.label, locale())


def rows_words(table: Table) -> str:
    return phrases.many(table.label, locale())


def with_asides(spoken: str, asides: Sequence[str]) -> str:
    """Such as "number of orders (status: open; channel: web)"."""
    return say("with_aside", words=spoken, aside="; ".join(asides)) if asides else spoken


def column_label(table: Table, column: Column, *, alone: bool, owner: str = "") -> str:
    """A column of the table that a step is about stands `alone`. Another's names its `owner`, or else its table."""
    owner = owner or row_words(table)
    if table.name_columns == (column.name,) and column.label.casefold() == "name":
        return owner
    if alone or owner.casefold() in column.label.casefold():
        return column.label
    # "Sales order" and "Order date" share a word.
    first, _, rest = column.label.partition(" ")
    shared = rest and is_english(locale()) and owner.casefold().endswith(f" {first.casefold()}")
    return phrases.capitalised(
        say("column_of", owner=owner, column=rest if shared else lowered(column.label))
    )


def role(key: Column) -> str:
    """What a key's parent is to the row: "Sales rep ID" gives "Sales rep"."""
    return re.sub(r"\s+id$", "", key.label, flags=re.IGNORECASE)


def name_words(name: str) -> str:
    """A name in a plan is English, so elsewhere the usual ones are translated."""
    key = None if is_english(locale()) else _USUAL_NAMES.get(name.rstrip("_0123456789"))
    return say(key) if key else lowered(plain_label(name))


def heading(name: str, spoken: str, fn: str | None, *, is_measure: bool = False) -> str:
    """Of a value with no label. Outside English, a name that only spells out its function gives way to its words."""
    spells_out = is_measure or (name not in _USUAL_NAMES and name.endswith(f"_{fn}"))
    return phrases.capitalised(spoken if spells_out and not is_english(locale()) else name_words(name))


def value_words(value: Constant) -> str:
    if value is None:
        return say("nothing")
    if isinstance(value, str):
        return say("text", text=value)
    if isinstance(value, datetime):
        return say("day_and_time", day=day_words(value.date(), locale()), time=f"{value:%H:%M}")
    if isinstance(value, date):
        return day_words(value, locale())
    digits = f"{value:f}" if isinstance(value, Decimal) else str(value)
    return digits.replace(".", get_decimal_symbol(babel_locale(locale()))) if "." in digits else digits


def band_words(band: str) -> str:
    for key, pattern in _BANDS.items():
        if found := re.fullmatch(pattern, band):
            return say(key, **{end: value_words(Decimal(edge)) for end, edge in found.groupdict().items()})
    return band


def call_words(function: str, args: Sequence[str], **more: str) -> str:
    first, second, third, *_ = (*args, "", "", "")
    if function in WITH_ALTERNATIVES:
        more["rest"] = listed(list(dict.fromkeys(args[1:])), "or") or say("nothing")
    elif function in WITH_ALL:
        more |= {"all": listed(args), "any": listed(args, "or")}
    elif function == "case":
        pairs = zip(args[::2], args[1::2], strict=False)
        cases = [say("case_if", value=value, condition=condition) for condition, value in pairs]
        more["cases"] = "; ".join([*cases, *([say("case_else", value=args[-1])] if len(args) % 2 else [])])
    terms, factors = " + ".join(args), " × ".join(args)
    return say(
        f"fn_{function}", first=first, second=second, third=third, terms=terms, factors=factors, **more
    )


def default_words(table: Table, default: Default) -> str:
    if default.note:
        return lowered(default.note).rstrip(".")
    return call_words(default.rule.op, _rule_words(table, default))


def lifted_words(table: Table, default: Default) -> str:
    """What now counts, with a default taken off: "order status: any, including cancelled"."""
    column, *values = _rule_words(table, default)
    excluded = values and default.rule.op in ("neq", "not_in")
    return say("lifted_including" if excluded else "lifted", column=column, values=listed(values))


def _rule_words(table: Table, default: Default) -> list[str]:
    column = table.columns[default.rule.column]
    labels = {option.value: option.label for option in column.values.options} if column.values else {}
    values = (
        say("true" if value else "false") if column.type == "boolean" else str(labels.get(value, value))
        for value in default.rule.values
    )
    return [lowered(column_label(table, column, alone=False)), *values]


class Reading(NamedTuple):
    """A step in words. Its name is the planner's own, so a later step speaks of it by these.

    `rows` says what its rows are, such as "customers", and `keys` what they are grouped by. Among the `details` are
    the `limits`, which decide the rows that it has, and what it says of its `columns` and `units`.
    """

    title: str
    rows: str
    details: list[str]
    limits: list[str]
    columns: str = ""
    units: str = ""
    keys: str = ""

    @property
    def essentials(self) -> list[str]:
        return [each for each in self.details if each not in (self.columns, self.units)]

    @property
    def in_full(self) -> str:
        """Such as "revenue by customer (order date: 2026; top 5 by revenue)"."""
        return with_asides(self.title, self.essentials)


class SortWords(NamedTuple):
    """One sort key: what it goes `by`, and which `end` comes first."""

    by: str
    end: Literal["highest", "lowest", "latest", "earliest", "a_to_z", "z_to_a"]


def order_words(keys: Sequence[SortWords]) -> str:
    first, *rest = keys
    spoken = say(f"order_{first.end}", by=first.by)
    return say("order_then", first=spoken, second=order_words(rest)) if rest else spoken


def top_words(key: SortWords, count: object) -> str:
    """Such as "top 5 by revenue", or "highest revenue" for one."""
    return say(f"top_one_{key.end}" if count == 1 else f"top_{key.end}", count=count, by=key.by)


def per(spoken: str, group: str) -> str:
    return say("within_each", words=spoken, group=group) if group else spoken
