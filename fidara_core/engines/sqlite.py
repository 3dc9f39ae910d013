"""SQLite. It has no exact decimals and no dates: we scale the former to whole numbers, and keep the latter as text."""

from typing import Any

from fidara_core.engines import forms
from fidara_core.engines.engine import LOCAL, SCALED_OPERATIONS, Engine, Spelling, casts
from fidara_core.engines.offsets import zone_offset
from fidara_core.engines.patterns import as_glob
from fidara_core.engines.tokens import BACKTICKED, DOUBLE_QUOTED, SINGLE_QUOTED, Tokenizer

# Text sorts above all numbers. The casts make a number that is stored as text compare as that number.
_FINITE = "{0} BETWEEN CAST(-1.79e308 AS REAL) AND CAST(1.79e308 AS REAL)"
_FITS_INTEGER = "{0} BETWEEN CAST(-9e18 AS REAL) AND CAST(9e18 AS REAL)"
# Its date functions let 30 February through, until something is added to it.
_ON_CALENDAR = "date(SUBSTR({0}, 1, 10), '+0 days') = SUBSTR({0}, 1, 10)"
_REAL_DAY = f"SUBSTR({{0}}, 9, 2) < '29' OR {_ON_CALENDAR}"
_DATE = f"CASE WHEN {_REAL_DAY} THEN date({{0}}) END"
# Printing a fraction of a second takes five times as long as all the rest.
_DATETIME = (
    f"CASE WHEN {_REAL_DAY} THEN CASE WHEN {{0}} LIKE '____-__-_____:__:__' THEN datetime({{0}}) || '.000'"
    " ELSE strftime('%Y-%m-%d %H:%M:%f', {0}) END END"
)
_PLAIN_DAY = (
    f"((SUBSTR({{0}}, 8, 3) BETWEEN '-01' AND '-28' OR {_ON_CALENDAR}) AND julianday({{0}}) IS NOT NULL)"
)
# Such a number can be scaled in one step, and 900 million of them added up.
_SMALL = "{0} BETWEEN CAST(-1e{digits} AS REAL) AND CAST(1e{digits} AS REAL)"
_SCALED = "CAST(ROUND({0} * {factor}) AS INTEGER)"
_ADD_DAYS = "date({0}, ({1} * {size}) || ' days')"
# A day that the new month lacks would spill into the next.
_ADD_MONTHS = (
    "MIN(date({0}, ({1} * {size}) || ' months'), "
    "date({0}, 'start of month', (({1} * {size}) + 1) || ' months', '-1 day'))"
)
_HIGH = "CAST({0} / 1000000000 AS INTEGER)"
_ROUNDED = "ROUND({0} * 1.000000000000001e0 * 1e{places})"
_TO_WHOLE = "CAST(CAST({0} AS NUMERIC) AS INTEGER)"
_WHOLE = f"CASE WHEN {{0}} = {_TO_WHOLE} THEN {_TO_WHOLE} END"
_DASHED = "SUBSTR({0}, 1, 4) || '-' || SUBSTR({0}, 5, 2) || '-' || SUBSTR({0}, 7)"
# Its date functions would also read a bare number, or a time with no day.
_STARTS_WITH_DAY = f"{{0}} GLOB '[1-9]*' AND {_ON_CALENDAR}"
_PARTS = {
    "year": "%Y",
    "month": "%m",
    "day": "%d",
    "day_of_year": "%j",
    "hour": "%H",
    "minute": "%M",
    "second": "%S",
}


def _sum_column(value: Any, stored: Any, **_: object) -> str:
    """As `sum_exact`, but only the numbers that are not small are read in full and halved."""
    small = _SMALL.format(stored, digits=forms.SMALL_DIGITS - value.places)
    scaled = (
        _SCALED.format(stored, factor=value.factor) if value.expr.type.kind == "decimal" else f"{stored} + 0"
    )
    high = _HIGH.format(value)
    return (
        f"(SUM(CASE WHEN {small} THEN {scaled} ELSE {value} - {high} * 1000000000 END)"
        f" + COALESCE(SUM({high}) FILTER (WHERE NOT {small}), 0) * 1000000000)"
    )


OPERATIONS: dict[str, Spelling | None] = {
    **SCALED_OPERATIONS,
    "add_places": "({0} * {factor})",
    "exact_arithmetic": "({0} {sign} {1})",
    "round_exact": "(({0} + CASE WHEN {0} < 0 THEN -{half} ELSE {half} END) / {dropped})",
    "round_float": f"CASE WHEN ABS({{0}}) < 9e{{digits}} THEN CAST({_ROUNDED} AS INTEGER) ELSE {_ROUNDED} END",
    "truncate_exact": "({0} / {0.factor})",
    # A cast, which % makes too, would clip a number that is too large for an integer.
    "truncate_float": "CASE WHEN ABS({0}) < 9e18 THEN CAST({0} AS INTEGER) ELSE {0} END",
    "remainder": "CASE WHEN MAX(ABS({0}), ABS({1})) <= 9223372036854775807 THEN {0} % NULLIF({1}, 0) END",
    "least": "MIN({all:, })",
    "greatest": "MAX({all:, })",
    # In two halves, since SUM fails past 2^63 where other arithmetic turns to floats.
    "sum_exact": f"(SUM({_HIGH}){{over}} * 1000000000 + SUM({{0}} - {_HIGH} * 1000000000){{over}})",
    # What is stored may have more places than it is read with.
    "decimal_near": "({0} {sign} CAST({1} {outwards} 1 AS REAL))",
    "sum_column": _sum_column,
    # As `sum_float`, but each value is checked once, and most have nothing below their millionths.
    "sum_float_column": f"(SUM(ROUND({{1}} * 1e6)) FILTER (WHERE {_FINITE.format('{1}')}) / 1e6"
    " + TOTAL({0} - ROUND({0} * 1e6) / 1e6) FILTER (WHERE {1} <> ROUND({1} * 1e6) / 1e6))",
    **dict.fromkeys(("odd_number", "odd_fixed"), f"(NOT {_FINITE})"),
    "no_truth": "({0} < 0 OR {0} > 1 OR ({0} > 0 AND {0} < 1))",
    "odd_date": f"({{0}} IS NOT NULL AND NOT {_PLAIN_DAY} AND {{1}} IS NULL)",
    "plain_day": _PLAIN_DAY,
    # It begins with the tests that an index can answer, and ends with those that are subqueries.
    "tested_last": "EXISTS (SELECT 1 WHERE {0:test})",
    "stored_day": _DATE,
    # It is often built without these.
    **dict.fromkeys(("power", "sqrt", "ln", "exp", "stddev", "variance"), LOCAL),
    # Text
    "matches": "({0} GLOB {1})",
    "text_number": "CASE WHEN TRIM({0}) GLOB '[-+0-9.]*' AND {0} GLOB '*[0-9]*' AND {0} NOT GLOB '*.*.*' "
    "AND SUBSTR(TRIM({0}), 2) NOT GLOB '*[^0-9.]*' THEN CAST({0} AS REAL) END",
    "decimal_text": "CASE WHEN {0} IS NOT NULL THEN printf('%.{0.places}f', {0} / 1e{0.places}) END",
    # Dates
    **{name: f"CAST(strftime('{code}', {{0}}) AS INTEGER)" for name, code in _PARTS.items()},
    "quarter": "((strftime('%m', {0}) + 2) / 3)",
    "week": "((strftime('%j', {0}, '-3 days', 'weekday 4') - 1) / 7 + 1)",
    "weekday": "((strftime('%w', {0}) + 6) % 7 + 1)",
    "date_of": "date({0})",
    "midnight": "({0} || ' 00:00:00.000')",
    "add_seconds": "strftime('%Y-%m-%d %H:%M:%f', {0}, ({1}) || ' seconds')",
    "date_add_days": _ADD_DAYS,
    "date_add_months": _ADD_MONTHS,
    "datetime_add_days": f"({_ADD_DAYS} || SUBSTR({{0}}, 11))",
    "datetime_add_months": f"({_ADD_MONTHS} || SUBSTR({{0}}, 11))",
    "days_before": "date({0}, -{1} || ' days')",
    "month_start_before": lambda day, months, **_: (
        f"(SUBSTR({day}, 1, 8) || '01')"
        if f"{months}" == "0"
        else f"date({day}, 'start of month', -{months} || ' months')"
    ),
    "days_between": "CAST(julianday({1}) - julianday({0}) AS INTEGER)",
    "seconds_between": "ROUND((julianday({1}) - julianday({0})) * 86400, 3)",
    "zone_offset": zone_offset("%s"),
    # In a column with no declared type, every number sorts below any text.
    "day_digits_from": "({0} >= {day})",
}


def _json_text(document: str, path: forms.JsonPath, bind: forms.Bind) -> str:
    """It matches a key as the document spells it, so both spellings are tried."""

    def at(place: str) -> str:
        value = f"json_extract({document}, {place})"
        # Half a surrogate pair comes out as bytes that a driver fails on. Only GLOB takes them for U+FFFD.
        is_half = f"{value} GLOB char(42, 65533, 42) AND INSTR({value}, char(65533)) = 0"
        return (
            f"CASE json_type({document}, {place}) WHEN 'true' THEN 'true' WHEN 'false' THEN 'false'"
            f" WHEN 'object' THEN {forms.NO_SCALAR} WHEN 'array' THEN {forms.NO_SCALAR}"
            f" ELSE CASE WHEN {is_half} THEN {forms.NO_SCALAR} ELSE {value} END END"
        )

    first, *escaped = (at(bind(place)) for place in forms.json_paths(path))
    found = f"COALESCE({first}, {escaped[0]})" if escaped else first
    return (
        f"CAST(CASE WHEN typeof({document}) = 'text' AND json_valid({document}) THEN {found}"
        f" WHEN {document} <> '' THEN {forms.NO_SCALAR} END AS TEXT)"
    )


SQLITE = Engine(
    name="sqlite",
    operations=OPERATIONS,
    reads={
        # The whole part is scaled apart, so that a large amount turns to a float instead of being clipped.
        "decimal": f"CASE WHEN {_SMALL} THEN {_SCALED} WHEN {_FITS_INTEGER} THEN CAST({{0}} AS INTEGER) * {{factor}}"
        " + CAST(ROUND(({0} - CAST({0} AS INTEGER)) * {factor}) AS INTEGER)"
        f" WHEN {_FINITE} THEN {{0}} * {{factor}}.0 END",
        **dict.fromkeys(("integer", "number"), f"CASE WHEN {_FINITE} THEN {{0}} + 0 END"),
        "boolean": forms.STANDARD_FORMS["boolean as text"].replace("{text}", "{0}"),
        "date": _DATE,
        "datetime": _DATETIME,
        "instant": _DATETIME,
        **forms.STANDARD_FORMS,
        **dict.fromkeys(("decimal as whole", "integer as text"), _WHOLE),
        **forms.unix_reads(
            "CASE WHEN {0} BETWEEN CAST({first} AS INTEGER) AND CAST({last} AS INTEGER)"
            " THEN strftime('%Y-%m-%d %H:%M:%f', {0} / {ticks}.0, 'unixepoch') END",
            "date(%s)",
        ),
        "date as yyyymmdd": f"CASE WHEN {{0}} GLOB '[1-9]*' AND date({_DASHED}, '+0 days') = {_DASHED}"
        f" THEN {_DASHED} END",
        "date as text": f"CASE WHEN {_STARTS_WITH_DAY} AND date({{0}}) IS NOT NULL THEN SUBSTR({{0}}, 1, 10) END",
        **dict.fromkeys(
            ("datetime as text", "instant as text"),
            f"CASE WHEN {_STARTS_WITH_DAY} THEN strftime('%Y-%m-%d %H:%M:%f', {{0}}) END",
        ),
    },
    json_text=_json_text,
    checked_types={"integer", "decimal", "number", "boolean", "date", "datetime"},
    params=casts({"integer": "INTEGER", "long": "INTEGER", "huge": "REAL", "number": "REAL"}),
    types={},
    exact="CAST({} AS TEXT) COLLATE BINARY",
    pattern=as_glob,
    tokenizer=Tokenizer(
        comment=r"--[^\n]*",
        quoted=[SINGLE_QUOTED, DOUBLE_QUOTED, BACKTICKED, r"\[[^\]]*+\]"],
        unclosed=r"['\"`\[]",
        placeholder="[@#:]",
    ),
    fence="LIMIT -1 OFFSET 0",
    no_limit="LIMIT -1",
    scaled=True,
    stops_at_first_match=False,
    expects_few_groups=True,
    has_bare_columns=True,
    time_precision="milliseconds",
    deepest_nesting=0,  # Its parser has little room, and expressions need all of it.
)
