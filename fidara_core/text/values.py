"""How a value reads, in the user's locale: in a table's cell, and in a sentence.

The screen's `format/` folder holds the same rules in TypeScript. A test runs both on the same values.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date, datetime
from decimal import ROUND_HALF_UP, Context, Decimal, localcontext
from functools import lru_cache
from typing import Protocol

from babel import dates, numbers

from fidara_core.text.bidi import LTR_MARK
from fidara_core.text.locales import babel_locale
from fidara_core.text.messages import say

# Enough digits for any float, and for any sum of decimals, to be exact.
EXACT = Context(prec=400, rounding=ROUND_HALF_UP)
NUMERIC = ("integer", "decimal", "number")
"""The types of value that are numbers."""
# A longer scale is a quotient's or an unstated one, and is not meant to be read in full.
LONGEST_READABLE_SCALE = 4
_CODE_WORD = re.compile(r"(^|[\s_.])(id|key|no|nr|number|code|zip|postcode|phone|year|yr)$", re.I)
_YEAR_WORD = re.compile(r"(^|[\s_.])(year|yr)([\s_]|$)", re.I)
_is_currency = lru_cache(maxsize=256)(numbers.is_currency)


class Described(Protocol):
    """What the formatter reads of a `ResultColumn`, which belongs to a later layer."""

    @property
    def name(self) -> str: ...
    @property
    def type(self) -> str: ...
    @property
    def role(self) -> str: ...
    @property
    def source(self) -> str | None: ...
    @property
    def grain(self) -> str | None: ...
    @property
    def scale(self) -> int | None: ...
    @property
    def unit(self) -> str | None: ...
    @property
    def unit_column(self) -> str | None: ...
    @property
    def percent(self) -> bool: ...
    @property
    def additive(self) -> bool: ...
    @property
    def compares(self) -> str | None: ...
    @property
    def labels(self) -> Mapping[str, str]: ...


@dataclass(frozen=True)
class NumberStyle:
    """How one number is written. It is first multiplied by ten to the power of `shift`: 0.25 reads 25%.

    `unit` is a currency's code, "%", or words that follow a `space`. A `signed` number has a plus above zero.
    """

    places: int
    unit: str | None = None
    shift: int = 0
    signed: bool = False
    grouped: bool = True
    space: str = "\u00a0"

    def write(self, value: Decimal, locale: str) -> str:
        with localcontext(EXACT):
            rounded = round(value.scaleb(self.shift), self.places)
            pattern = _digits_pattern(locale, self.places, self.grouped)
            digits: str = pattern.apply(abs(rounded), babel_locale(locale))
        return digits.join(self.affixes((rounded > 0) - (rounded < 0), locale))

    def affixes(self, sign: int, locale: str) -> tuple[str, str]:
        """What stands before and after the digits of a number whose sign is -1, 0 or 1."""
        return _affixes(self.unit, sign if self.signed else min(sign, 0), self.space, locale)


def format_value(
    value: object, column: Described, locale: str, unit: object = None, *, in_sentence: bool = False
) -> str:
    """A value as text.

    As a table's cell shows it. `unit` is that of the value's own row.

    A sentence has the same digits, but abbreviates nothing, and needs no plus sign or zeros to line it up.
    """
    if _is_blank(value):
        return say("blank" if in_sentence or column.role in ("time", "dimension") else "no_value", locale)
    if isinstance(value, bool):
        return say("yes" if value else "no", locale)
    if label := column.labels.get(str(value)):
        return label
    if isinstance(value, date):
        return _format_date(value, column.grain, locale, in_sentence)
    if isinstance(value, int | float | Decimal) and column.type in NUMERIC:
        number = Decimal(str(value))
        return number_style(number, column, locale, unit, in_sentence=in_sentence).write(number, locale)
    return str(value)


def in_words(value: object, column: Described, locale: str, unit: object = None) -> str:
    """A value as a sentence gives it, with its unit."""
    return format_value(value, column, locale, unit, in_sentence=True)


def count_in_words(count: int, locale: str) -> str:
    """A count in figures, grouped as the locale groups them."""
    return NumberStyle(0).write(Decimal(count), locale)


def is_percentage(column: Described) -> bool:
    """Whether the column holds percentages, as fractions or on a scale of 0 to 100."""
    return column.percent or column.unit == "%"


def is_code(column: Described) -> bool:
    """Whether a number names something, as an id or a year does, and so takes no digit grouping."""
    if column.role == "key":
        return True
    if column.type not in NUMERIC or column.unit or column.unit_column or column.percent or column.scale:
        return False
    if column.role == "measure":
        return not column.additive and bool(_YEAR_WORD.search(_spaced(column.source or "")))
    if column.role != "detail" and column.type == "integer":
        return True
    names = map(_spaced, (column.name, column.source or ""))
    return any(_CODE_WORD.search(name) or _YEAR_WORD.search(name) for name in names)


def number_style(
    value: Decimal, column: Described, locale: str, unit: object = None, *, in_sentence: bool = False
) -> NumberStyle:
    """How a number of this column is written: its places, grouping and unit."""
    if is_code(column) and value == value.to_integral_value():
        return NumberStyle(0, grouped=False)
    shift, name = (2, "%") if column.percent else (0, unit if isinstance(unit, str) and unit else None)
    points = name == "%" and column.compares == "change"
    size = value.copy_abs().scaleb(shift, EXACT)
    least, most = _places(size, column, points, name if _is_currency(name) else None)
    if in_sentence and not _is_currency(name) and (name == "%" or column.scale != 2):
        least = 0
    # Zeros at the end are dropped, down to the least number of places.
    used = -int(size.quantize(Decimal(1).scaleb(-most), context=EXACT).normalize(EXACT).as_tuple().exponent)
    if points:
        name = say("percentage_points" if in_sentence else "points", locale)
    signed = column.compares in ("change", "growth") and not in_sentence
    return NumberStyle(max(least, used), name, shift, signed, space=" " if in_sentence else "\u00a0")


def _places(size: Decimal, column: Described, points: bool, currency: str | None) -> tuple[int, int]:
    """The least and the most decimal places. A small figure keeps its first digits rather than read as zero."""

    def significant(digits: int) -> tuple[int, int]:
        return 0, digits - 1 - size.adjusted()

    small = 0 < size < Decimal("0.1")
    if column.percent:
        return significant(2) if small else (2, 2) if points else (1, 1)
    if column.type == "integer":
        return 0, 0
    if column.scale is not None and column.scale <= LONGEST_READABLE_SCALE:
        scale = column.scale
        if currency and column.role == "measure" and size >= 10:  # 3% of a total has four places.
            scale = min(scale, max(2, numbers.get_currency_precision(currency)))
        return significant(3) if 0 < size < Decimal(1).scaleb(-scale) else (scale, scale)
    if small:
        return significant(3 if column.role == "measure" else 10)
    stored = column.role != "measure" and column.source
    return 2 if currency or column.type == "decimal" else 0, 10 if stored else 2


def _is_blank(value: object) -> bool:
    if isinstance(value, float | Decimal):
        return not Decimal(value).is_finite()
    return value is None or (isinstance(value, str) and not value.strip())


@lru_cache(maxsize=1024)
def _spaced(name: str) -> str:
    return re.sub(r"([a-z])([A-Z])", r"\1 \2", name)


@lru_cache(maxsize=256)
def _digits_pattern(locale: str, places: int, grouped: bool) -> numbers.NumberPattern:
    whole = babel_locale(locale).decimal_formats[None].pattern.partition(".")[0] if grouped else "0"
    return numbers.parse_pattern(f"{whole}.{'0' * places}".rstrip("."))


@lru_cache(maxsize=1024)
def _affixes(unit: str | None, sign: int, space: str, tag: str) -> tuple[str, str]:
    locale = babel_locale(tag)
    symbol, words = "", ""
    if unit == "%":
        pattern = locale.percent_formats[None]
    elif unit and _is_currency(unit):
        pattern, symbol = locale.currency_formats["standard"], numbers.get_currency_symbol(unit, locale)
    else:
        pattern, words = locale.decimal_formats[None], space + unit if unit else ""
    # A plus stands where the locale puts its minus.
    mark = (numbers.get_plus_sign_symbol if sign > 0 else numbers.get_minus_sign_symbol)(locale)
    before, after = (affix[sign != 0].replace("-", mark) for affix in (pattern.prefix, pattern.suffix))
    if before.endswith("¤") and symbol[-1].isalpha():
        before += "\u00a0"
    if after.endswith("¤") and locale.text_direction == "rtl" and re.search(r"[A-Z][$£¥€]$", symbol):
        symbol += LTR_MARK  # or "US$" would be shown as "$US"
    return before.replace("¤", symbol), after.replace("¤", symbol) + words


def _format_date(day: date, grain: str | None, tag: str, in_sentence: bool) -> str:
    locale = babel_locale(tag)
    match grain:
        case "year":
            return str(day.year)
        case "quarter":
            return say("quarter", tag, quarter=(day.month + 2) // 3, year=day.year)
        case "fiscal_year" | "fiscal_quarter":
            years, month = divmod(day.month - 1 + (11 if grain == "fiscal_year" else 2), 12)
            last = date(min(day.year + years, date.max.year), month + 1, 1)
            return dates.format_interval(date(day.year, day.month, 1), last, "yMMM", locale=locale)
        case "month":
            return dates.format_skeleton("yMMMM" if in_sentence else "yMMM", day, locale=locale)
        case "week":
            return say(
                "week_of" if in_sentence else "week",
                tag,
                day=dates.format_skeleton("yMMMd", day, locale=locale),
            )
    text = dates.format_skeleton("yMMMd", day, locale=locale)
    if grain or not isinstance(day, datetime):
        return text
    comma = "\N{ARABIC COMMA}" if locale.language == "ar" else ","
    return f"{text}{comma} {dates.format_time(day, 'short', locale=locale)}"
