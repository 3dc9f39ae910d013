"""Number formats that make a real number or date read in Office as it does on the screen.

Office takes the separators and the names of months from its own language.
"""

import re
from datetime import date, datetime
from functools import lru_cache

from babel import dates

from fidara_core import NumberStyle, babel_locale
from fidara_tools.export.cells import printable

# From Unicode's date fields to Excel's.
DATE_FIELDS = {"y": "yyyy", "M": "m", "L": "m", "d": "d", "h": "h", "H": "h", "m": "m", "a": "AM/PM"}


@lru_cache(maxsize=1024)
def number_format(style: NumberStyle, locale: str) -> str:
    digits = ("#,##0" if style.grouped else "0") + ("." + "0" * style.places if style.places else "")

    def section(sign: int) -> str:
        affixes = style.affixes(sign, locale)
        if style.unit == "%":
            return digits.join("%".join(map(_literal, affix.split("%"))) for affix in affixes)
        return digits.join(map(_literal, affixes))

    above, below, zero = map(section, (1, -1, 0))
    if above != zero:
        return f"{above};{below};{zero}"
    return above if below == f'"-"{above}' else f"{above};{below}"


def date_format(day: date, grain: str | None, text: str, locale: str) -> str | None:
    """A format that shows `day` as `text`, such as `"Q1 "yyyy`. None where Excel has no such format."""
    pattern, code = _date_pattern(grain, isinstance(day, datetime), locale)
    written = dates.format_datetime(day, pattern, locale=babel_locale(locale))
    before, found, after = text.partition(written)
    return _literal(before) + code + _literal(after) if found and code else None


@lru_cache(maxsize=256)
def _date_pattern(grain: str | None, timed: bool, tag: str) -> tuple[str, str | None]:
    """The part of a date's text that Excel can write itself, as Unicode's pattern and as Excel's."""
    locale = babel_locale(tag)
    pattern = locale.datetime_skeletons["yMMMd"].pattern
    if grain == "month":
        pattern = locale.datetime_skeletons["yMMM"].pattern
    elif grain not in (None, "day", "week"):
        pattern = "y"
    elif timed and not grain:
        pattern = f"{pattern}, {dates.get_time_format('short', locale).pattern}"
    code = ""
    for kind, token in dates.tokenize_pattern(pattern):
        if isinstance(token, str):
            code += token if re.fullmatch("[:, ]+", token) else _literal(token)
        elif kind == "field" and token[0] in DATE_FIELDS:
            code += DATE_FIELDS[token[0]] * (1 if token[0] in "ya" else token[1])
        else:
            return pattern, None
    return pattern, code


def _literal(text: str) -> str:
    """A unit may be a user's text. In quotes, none of it acts as a format."""
    return '\\"'.join(
        f'"{part}"' if part else "" for part in re.sub("[\t-\r]", " ", printable(text)).split('"')
    )
