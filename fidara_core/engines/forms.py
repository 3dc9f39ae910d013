"""What the engines share in reading stored forms: the shapes that text must have before it is cast.

A cast of other text would fail on some engines and give a wrong value on others, so each stands behind its pattern.
In these templates `{0}` is the stored value, and `{text}` is that value as text.
"""

import json
from collections.abc import Callable, Sequence

JsonPath = Sequence[str | int]
# Gives the SQL for a text that is sent as a parameter.
Bind = Callable[[str], str]
# What a JSON key holds if its document is broken, or if an object or a list stands in its place.
NO_SCALAR = "'(no JSON scalar)'"
# A scaled decimal of so many digits is small: a float holds it with room to spare.
SMALL_DIGITS = 10


def _literal(pattern: str) -> str:
    """A whole-text pattern for a template. It holds no question mark, which an app might take for a placeholder."""
    return "'^" + pattern.replace("?", "{0,1}").replace("{", "{{").replace("}", "}}") + "$'"


def _real_day(dash: str) -> str:
    days = (
        f"(0[1-9]|1[0-2]){dash}(0[1-9]|1[0-9]|2[0-8])|(0[13-9]|1[0-2]){dash}(29|30)|(0[13578]|1[02]){dash}31"
    )
    leap_year = "[1-9][0-9](0[48]|[2468][048]|[13579][26])|([2468][048]|[13579][26])00"
    return f"([1-9][0-9]{{3}}{dash}({days})|({leap_year}){dash}02{dash}29)"


_DIGITS = " *[-+]?([0-9]{1,20}([.][0-9]{0,60})?|[.][0-9]{1,60})"
_CLOCK = "([01][0-9]|2[0-3]):[0-5][0-9](:[0-5][0-9]([.][0-9]{1,9})?)?"
WHOLE_TEXT = _literal(" *[-+]?[0-9]{1,18}([.]0*)? *")
DECIMAL_TEXT = _literal(_DIGITS + "([eE](-[0-9]{1,2}|[+]?0?[0-9]))? *")
NUMBER_TEXT = _literal(_DIGITS + "([eE][-+]?[0-9]{1,2})? *")
DAY_DIGITS = _literal(_real_day(""))
ISO_TEXT = _literal(f"{_real_day('-')}([T ]{_CLOCK}(Z|[-+](0[0-9]|1[0-4]):[0-5][0-9])?)?")
HAS_OFFSET = _literal(".*[-+]..:..")
WITHOUT_OFFSET = "REGEXP_REPLACE({text}, '(Z|[-+]..:..)$', '')"

STANDARD_FORMS = {
    "string as text": f"NULLIF({{0}}, {NO_SCALAR})",
    "boolean as y_n": "CASE WHEN {text} IN ('Y', 'y') THEN 1 WHEN {text} IN ('N', 'n') THEN 0 END",
    "boolean as text": "CASE WHEN LOWER({text}) IN ('0', '0.0', 'f', 'false', 'n', 'no') THEN 0"
    " WHEN LOWER({text}) IN ('1', '1.0', 't', 'true', 'y', 'yes') THEN 1 END",
}


def unix_reads(moment: str, day_of: str = "CAST(%s AS DATE)") -> dict[str, str]:
    """The reads of a unix time, from the engine's template for it as a datetime in UTC."""
    return {"instant as unix": moment, "date as unix": day_of % moment}


def json_paths(path: JsonPath) -> list[str]:
    """The path as `$."mail"[0]`; and again with `\\u` escapes, if a document could spell its keys with them."""
    spellings = (
        "".join(
            f"[{step}]" if isinstance(step, int) else f".{json.dumps(step, ensure_ascii=escaped)}"
            for step in path
        )
        for escaped in (False, True)
    )
    return [f"${spelling}" for spelling in dict.fromkeys(spellings)]
