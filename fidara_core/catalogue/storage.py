"""How a database holds a column's values, where that is not as the column's type: cents, unix times, JSON keys."""

from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from fractions import Fraction
from typing import Literal

StoredForm = Literal[
    "hundredths", "thousandths", "unix_seconds", "unix_millis", "yyyymmdd", "text", "float32", "y_n",
    "interval", "bit",
]  # fmt: skip
# The types that each form can hold.
FORM_TYPES: dict[StoredForm, tuple[str, ...]] = {
    "hundredths": ("decimal", "number"),
    "thousandths": ("decimal", "number"),
    "unix_seconds": ("datetime", "date"),
    "unix_millis": ("datetime", "date"),
    "yyyymmdd": ("date",),
    "text": ("integer", "decimal", "number", "date", "datetime", "boolean"),
    "float32": ("number", "decimal"),
    "y_n": ("boolean",),
    "interval": ("number",),
    "bit": ("integer",),
}
PLACES = {"hundredths": 2, "thousandths": 3}
TICKS_PER_SECOND = {"unix_seconds": 1, "unix_millis": 1000}


@dataclass(frozen=True)
class JsonKey:
    """A place in a JSON column: the keys, and positions in lists, that lead to one value."""

    column: str
    path: tuple[str | int, ...]


def as_number(form: str, value: Decimal | float | date) -> Fraction:
    """A real value in a form that stores it as a number: 19.99 as 1999 hundredths. A time is taken to be in UTC."""
    if not isinstance(value, date):
        return Fraction(Decimal(str(value)).scaleb(PLACES[form]))
    if form == "yyyymmdd":
        return Fraction(value.year * 10_000 + value.month * 100 + value.day)
    moment = value if isinstance(value, datetime) else datetime.combine(value, time())
    micros = (moment - datetime(1970, 1, 1)) // timedelta(microseconds=1)
    return Fraction(micros * TICKS_PER_SECOND[form], 10**6)
