"""Reading the values that an app or the local engine returns, however its driver spells them."""

from collections.abc import Callable
from datetime import UTC, date, datetime
from decimal import ROUND_HALF_UP, Context, Decimal
from typing import Any

from fidara_core.api.result import Cell
from fidara_core.ir.expressions import Type

WIDE = Context(prec=100, rounding=ROUND_HALF_UP)
# What a float holds for certain. Past these digits, a computed one is noise.
FLOAT_DIGITS = Context(prec=15)
QUOTIENT_PLACES, QUOTIENT_DIGITS = 12, 16
USUAL_PLACES, MOST_PLACES_PADDED = 2, 4
# An engine clips a sum or a product at its widest decimal, so a computed one this large has overflowed.
OVERFLOW = Decimal("1e38")
TRUTHS = {"0": False, "false": False, "f": False, "1": True, "true": True, "t": True}


def cell_reader(type: Type, *, scaled: bool, computed: bool = False) -> Callable[[Any], Cell]:
    """`scaled` says that an exact decimal comes as a whole number of its smallest places."""
    read: Callable[[Any], Cell]
    if type.kind == "decimal":
        read = _inexact if type.scale is None else _exact(type.scale, scaled, computed)
    elif type.kind == "number":
        read = _computed_number if computed else _number
    else:
        read = READERS[type.kind]
    return lambda value: None if value is None else read(value)


def quotient(top: Cell, bottom: Cell) -> Decimal | None:
    if not isinstance(top, int | Decimal) or not isinstance(bottom, int | Decimal) or not bottom:
        return None
    exact = WIDE.divide(Decimal(top), Decimal(bottom))
    return _trimmed(_to_places(exact, max(QUOTIENT_PLACES, QUOTIENT_DIGITS - exact.adjusted() - 1)), 0)


def _to_places(number: Decimal, places: int) -> Decimal:
    return WIDE.plus(number.quantize(Decimal(1).scaleb(-places), context=WIDE))


def _trimmed(number: Decimal, fewest_places: int) -> Decimal:
    exponent = number.normalize(WIDE).as_tuple().exponent
    return _to_places(number, max(fewest_places, -int(exponent)))


def _exact(scale: int, scaled: bool, computed: bool) -> Callable[[Any], Decimal | None]:
    def read(value: Any) -> Decimal | None:
        number = Decimal(str(value)).scaleb(-scale if scaled else 0, WIDE)
        if not number.is_finite() or (computed and abs(number) >= OVERFLOW):
            return None
        number = _to_places(number, scale)
        return number if scale <= MOST_PLACES_PADDED else _trimmed(number, USUAL_PLACES)

    return read


def _inexact(value: Any) -> Decimal | None:
    number = Decimal(str(value))
    return _trimmed(FLOAT_DIGITS.plus(number), 0) if number.is_finite() else None


def _number(value: Any) -> int | float | None:
    """Whole numbers stay whole, since ids are often declared as `number`."""
    if value == "" or not (number := Decimal(str(value))).is_finite():
        return None
    return int(number) if number == number.to_integral_value() and abs(number) < 2**64 else float(number)


def _computed_number(value: Any) -> int | float | None:
    number = _number(value)
    return _number(FLOAT_DIGITS.plus(Decimal(number))) if isinstance(number, float) else number


def _integer(value: Any) -> int | float | None:
    """SQLite lets an integer column hold anything, and a fraction must not be cut off unseen."""
    if type(value) is int:
        return value
    return int(number) if value != "" and (number := Decimal(str(value))) == int(number) else _number(value)


def _datetime(value: Any) -> datetime | None:
    text = str(value)
    if text.startswith(("0000", "infinity", "-infinity")):
        return None
    moment = datetime.fromisoformat(text)
    return moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment


def _date(value: Any) -> date | None:
    moment = _datetime(str(value)[:10])
    return moment and moment.date()


READERS: dict[str, Callable[[Any], Cell]] = {
    "string": str,
    "null": str,
    "integer": _integer,
    "boolean": lambda value: TRUTHS[str(value).lower()],
    "date": _date,
    "datetime": _datetime,
}
