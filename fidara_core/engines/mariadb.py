"""MariaDB. Its collations ignore case and trailing spaces, and its division keeps only four places."""

from functools import partial
from typing import Any

from fidara_core.engines import forms
from fidara_core.engines.engine import Engine, Spelling
from fidara_core.engines.offsets import zone_offset
from fidara_core.engines.patterns import as_regex
from fidara_core.engines.tokens import BACKTICKED, DOUBLE_WITH_ESCAPES, SINGLE_WITH_ESCAPES, Tokenizer

_EXACT = "CONVERT({} USING utf8mb4) COLLATE utf8mb4_nopad_bin"
_ALL_ROWS = "LIMIT 18446744073709551615"
# An app may store more places than it declares.
_FEWEST_PLACES = 9
# The decimal that a FLOAT stands for: seven digits if those give the same FLOAT again, or else eight.
_MAGNITUDE = "FLOOR(LOG10(ABS({0})))"
_FLOAT32 = f"ROUND({{0}}, 7 - {_MAGNITUDE} - (CAST(ROUND({{0}}, 6 - {_MAGNITUDE}) AS FLOAT) = {{0}}))"
# For a column that may be a FLOAT, though the app does not say so. Only a FLOAT differs from its own text.
# The first test is cheap, and spares most amounts the second. The cast keeps a DECIMAL column exact.
_MAYBE_FLOAT32 = (
    "CASE WHEN {0} <> ROUND({0}, 2) AND ABS({0}) > 0.001 AND CONCAT({0}) + 0e0 <> {0} + 0e0"
    f" THEN CAST({_FLOAT32} AS DECIMAL(19, 9)) ELSE {{0}} END"
)
# Adding to a date gives null for one such as 2026-03-00, which MariaDB lets an app store.
_IF_REAL_DAY = "CASE WHEN {0} >= '0001-01-01' THEN CAST({0} + INTERVAL 0 DAY AS %s) END"
# A number's character set is binary. Text that is no number would be taken for 0.
_IS_NUMBER = f"(CHARSET({{0}}) = 'binary' OR {{text}} REGEXP {forms.NUMBER_TEXT})"
_ISO_TIME = (
    f"CAST({forms.WITHOUT_OFFSET} AS DATETIME(6)) - INTERVAL"
    f" (CASE WHEN {{text}} REGEXP {forms.HAS_OFFSET} THEN RIGHT({{text}}, 6) ELSE '00:00' END) HOUR_MINUTE"
)


def _if_like(pattern: str, read: str) -> str:
    return f"CASE WHEN {{text}} REGEXP {pattern} THEN {read} END"


def _json_text(document: str, path: forms.JsonPath, bind: forms.Bind) -> str:
    """It may match a key only as the document spells it, so both spellings are tried."""
    text = f"CONVERT({document} USING utf8mb4)"
    found = (
        f"COALESCE({', '.join(f'JSON_EXTRACT({text}, {bind(place)})' for place in forms.json_paths(path))})"
    )
    return (
        f"CASE WHEN JSON_VALID({text}) THEN CASE JSON_TYPE({found}) WHEN 'NULL' THEN NULL"
        f" WHEN 'OBJECT' THEN {forms.NO_SCALAR} WHEN 'ARRAY' THEN {forms.NO_SCALAR}"
        f" ELSE CONVERT(JSON_UNQUOTE({found}) USING utf8mb4) END WHEN {text} <> '' THEN {forms.NO_SCALAR} END"
    )


def _decimal(operand: Any) -> str:
    """A column that the app declares as a decimal is often a DOUBLE."""
    return f"CAST({operand} AS DECIMAL(65, {max(operand.places, _FEWEST_PLACES) if operand.places else 0}))"


OPERATIONS: dict[str, Spelling | None] = {
    "to_float": "CAST({0} AS DOUBLE)",
    "exact_arithmetic": lambda left, right, sign, **_: f"({_decimal(left)} {sign} {_decimal(right)})",
    "float_arithmetic": "({0} * 1.0 {sign} {1})",
    "divide_exactly": "CAST(CAST({0} AS DECIMAL(65, 26)) / NULLIF({1}, 0) AS DOUBLE)",
    "remainder": "MOD({0}, NULLIF({1}, 0))",
    "round_float": "ROUND(CAST({0} * 1.000000000000001e0 AS DECIMAL(65, 25)), {places})",
    "truncate_exact": "TRUNCATE({0}, 0)",
    "truncate_float": "CAST(TRUNCATE({0}, 0) AS DECIMAL(65, 0))",
    "sum_exact": lambda value, over, **_: f"SUM({_decimal(value)}){over}",
    # Text. Two columns of different collations cannot be compared natively.
    "same_text": "({0:exact} = {1:exact})",
    "matches": "({0:exact} REGEXP {1})",
    "no_truth": "({0} < 0 OR {0} > 1)",
    "length": "CHAR_LENGTH({0})",
    "concat": "CONCAT({all:, })",
    "text_index": "{0}",
    "text_number": "CASE WHEN {0:exact} REGEXP {1} THEN CAST({0} AS DOUBLE) END",
    "plain_text": "CAST({0} AS CHAR)",
    "date_text": "CAST({0} AS CHAR)",
    "datetime_text": "LEFT(CAST({0} AS CHAR), 19)",
    "decimal_text": "CAST(CAST({0} AS DECIMAL(65, {0.places})) AS CHAR)",
    "trim_zeros": "TRIM(TRAILING '.' FROM TRIM(TRAILING '0' FROM {0:exact}))",
    # Dates
    **{part: f"{part.upper()}({{0}})" for part in ("year", "quarter", "month", "hour", "minute", "second")},
    "week": "WEEK({0}, 3)",
    "day": "DAYOFMONTH({0})",
    "weekday": "(WEEKDAY({0}) + 1)",
    "day_of_year": "DAYOFYEAR({0})",
    "quarter_of_months": "({0} DIV 3 + 1)",
    "midnight": "CAST({0} AS DATETIME(6))",
    "add_seconds": "({0} + INTERVAL ({1}) SECOND)",
    **dict.fromkeys(("date_add_days", "datetime_add_days"), "({0} + INTERVAL ({1} * {size}) DAY)"),
    **dict.fromkeys(("date_add_months", "datetime_add_months"), "({0} + INTERVAL ({1} * {size}) MONTH)"),
    "days_before": "({0} - INTERVAL {1} DAY)",
    "month_start_before": "({0} - INTERVAL (DAYOFMONTH({0}) - 1) DAY - INTERVAL {1} MONTH)",
    "plain_day": "(DAYOFMONTH({0}) BETWEEN 1 AND 28 AND MONTH({0}) > 0 AND YEAR({0}) > 0)",
    "days_between": "DATEDIFF({1}, {0})",
    "seconds_between": "(TIMESTAMPDIFF(MICROSECOND, {0}, {1}) / 1e6)",
    "zone_offset": zone_offset("CAST(%s AS DATETIME)"),
}

MARIADB = Engine(
    name="mariadb",
    operations=OPERATIONS,
    reads={
        **dict.fromkeys(("decimal", "number"), _MAYBE_FLOAT32),
        **dict.fromkeys(("decimal as float32", "number as float32"), f"COALESCE({_FLOAT32}, {{0}})"),
        "decimal as fixed": "{0}",
        "boolean": "CASE WHEN {0} = 0 THEN 0 WHEN {0} = 1 THEN 1 END",
        "date": _IF_REAL_DAY % "DATE",
        "datetime": _IF_REAL_DAY % "DATETIME(6)",
        "instant": "(TIMESTAMP '1970-01-01 00:00:00' + INTERVAL NULLIF(UNIX_TIMESTAMP({0}), 0) SECOND)",
        **forms.STANDARD_FORMS,
        "decimal as whole": f"CASE WHEN {_IS_NUMBER} AND {{0}} = TRUNCATE({{0}}, 0)"
        " THEN CAST({0} AS DECIMAL(60, 0)) * {smallest} END",
        **forms.unix_reads(
            f"CASE WHEN {_IS_NUMBER} AND {{0}} BETWEEN {{first}} AND {{last}} THEN CAST('1970-01-01' AS DATETIME(6))"
            " + INTERVAL ROUND(CAST({0} AS DECIMAL(30, 6)) * {tick_micros}) MICROSECOND END"
        ),
        "date as yyyymmdd": _if_like(forms.DAY_DIGITS, "CAST({text} AS DATE)"),
        "integer as bit": "CAST({0} + 0 AS DECIMAL(20, 0))",
        "integer as text": _if_like(forms.WHOLE_TEXT, "CAST(CAST({text} AS DECIMAL(20, 0)) AS SIGNED)"),
        "decimal as text": _if_like(forms.DECIMAL_TEXT, "CAST({text} AS DECIMAL(65, {scale}))"),
        "number as text": _if_like(forms.NUMBER_TEXT, "CAST({text} AS DOUBLE)"),
        "date as text": _if_like(forms.ISO_TEXT, "CAST(LEFT({text}, 10) AS DATE)"),
        **dict.fromkeys(("datetime as text", "instant as text"), _if_like(forms.ISO_TEXT, _ISO_TIME)),
    },
    json_text=_json_text,
    checked_types={"boolean", "date", "datetime"},
    params={
        "integer": "CAST({} AS SIGNED)",
        "long": "CAST({} AS SIGNED)",
        "huge": "CAST({} AS DECIMAL(65, 0))",
        "decimal": "CAST({} AS DECIMAL(65, {scale}))",
        "number": "CAST({} AS DOUBLE)",
        "date": "CAST({} AS DATE)",
        "datetime": "CAST({} AS DATETIME(6))",
    },
    types={},
    exact=_EXACT,
    mixed=_EXACT,
    pattern=partial(as_regex, start="\\A", end="\\z", flags="(?s)", atomic=True),
    tokenizer=Tokenizer(
        comment=r"(?:#|--(?=[\x00-\x20\x7f]|\Z))[^\n]*",
        quoted=[SINGLE_WITH_ESCAPES, DOUBLE_WITH_ESCAPES, BACKTICKED],
        unclosed="['\"`]",
        placeholder="@",
    ),
    fence=_ALL_ROWS,
    no_limit=_ALL_ROWS,
    quote="`",
    has_nulls_last=False,
    unmovable="REGEXP",
)
