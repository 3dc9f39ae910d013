"""Numbers as people write them."""

import re
import unicodedata
from dataclasses import dataclass
from decimal import Decimal
from functools import cache
from typing import Literal

Mark = Literal[".", ","]
# A spreadsheet keeps no more, so a longer run of digits is a code.
MOST_DIGITS = 15
_SIGNS = r"(?:US|CA|AU|NZ|HK|MX|[ACRS])?[$€£¥₹₽₩₪₫₺₴฿₦₱]"
_UNITS = (
    "kg g mg t lb lbs oz km m cm mm mi ft in l ml m2 m3 h hrs hours min days pcs pc ea units kwh kw "
    "kr kr. zł kč ft fr. руб руб. р. 円 元 °c °f"
)
_PLAIN = re.compile(r"-?(?:0|[1-9][0-9]{0,14})")
_NUMBER = re.compile(
    rf"(?P<lead>[-+(]?) ?(?P<before>{_SIGNS}|[A-Z]{{3}} )? ?(?P<sign>[-(]?) ?"
    r"(?P<digits>[.,]?[0-9](?:[0-9.,' ]*[0-9])?)(?P<power>[eE][-+][0-9]{1,2}|(?<=[.,][0-9])[eE][0-9]{1,2})?"
    rf"(?P<close>\)?) ?(?P<after>%|{_SIGNS}|(?<= )[^\s0-9()-][^\s()-]{{0,4}})? ?(?P<trail>[-)]?)"
)
_GROUPED = {
    mark: re.compile(
        rf"(?P<whole>[0-9]*|[1-9][0-9]{{0,2}}(?:(?P<by>[{group}' ])[0-9]{{3}})(?:(?P=by)[0-9]{{3}})*"
        rf"|[1-9][0-9]?(?:[{group}][0-9]{{2}})+[{group}][0-9]{{3}})(?:[{mark}](?P<part>[0-9]+))?"
    )
    for mark, group in ((".", ","), (",", "."))
}
# What a program leaves when it prints 99.9 as 99.90000000000001.
_FLOAT_NOISE = re.compile(r"(?:0{6}|9{6})\d{1,2}$")
_MARKS: tuple[Mark, Mark] = (".", ",")
_TYPOGRAPHY = str.maketrans("−–’", "--'")


@dataclass(frozen=True, slots=True)
class Written:
    """The number under each decimal mark that it can be read with. `is_code` if reading it would lose digits."""

    readings: dict[Mark, int | Decimal]
    unit: str = ""
    is_code: bool = False


@cache
def _units() -> frozenset[str]:
    from babel.numbers import list_currencies

    return frozenset({*_UNITS.split(), *list_currencies()})


def is_unit(text: str) -> bool:
    return text == "%" or bool(re.fullmatch(_SIGNS, text)) or not _units().isdisjoint((text, text.lower()))


def read_number(text: str) -> Written | None:
    if _PLAIN.fullmatch(text):
        return Written(dict.fromkeys(_MARKS, int(text)))
    found = len(text) < 50 and _NUMBER.fullmatch(unicodedata.normalize("NFKC", text).translate(_TYPOGRAPHY))
    if not found or (found["before"] and found["after"]):
        return None
    unit = (found["before"] or found["after"] or "").strip()
    signs = found["lead"] + found["sign"] + found["close"] + found["trail"]
    if signs not in ("", "+", "-", "()") or (unit and not is_unit(unit)):
        return None
    digits, readings = found["digits"], {}
    for mark in _MARKS:
        if parts := _GROUPED[mark].fullmatch(digits):
            whole = re.sub(r"\D", "", parts["whole"])
            number = Decimal(
                f"{'-' * (signs in ('-', '()'))}{whole or 0}.{parts['part'] or ''}{found['power'] or ''}"
            )
            number = number.scaleb(-2) if unit == "%" else number
            if _FLOAT_NOISE.search(parts["part"] or "") and len(number.as_tuple().digits) > MOST_DIGITS:
                number = Decimal(f"{number:.{MOST_DIGITS}g}").normalize() + 0
            readings[mark] = number if parts["part"] or number != int(number) else int(number)
    is_phone = signs == "+" and len(digits) > 8 and digits.replace(" ", "").isdigit()
    is_code = is_phone or bool(re.match("0[0-9]", digits)) or (digits.isdigit() and len(digits) > MOST_DIGITS)
    return Written(readings, unit, is_code) if readings else None


def from_float(number: float) -> int | Decimal:
    """As a spreadsheet shows it: 0.1 + 0.2 is 0.3."""
    return (
        int(number) if number.is_integer() and abs(number) < 2**63 else Decimal(f"{number:.{MOST_DIGITS}g}")
    )
