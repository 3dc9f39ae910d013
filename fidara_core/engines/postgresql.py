"""PostgreSQL. It keeps close to standard SQL, and works with floats as exact decimals."""

from fidara_core.engines import forms
from fidara_core.engines.engine import STANDARD_TYPES, Engine, casts
from fidara_core.engines.offsets import zone_offset
from fidara_core.engines.patterns import as_regex
from fidara_core.engines.tokens import DOUBLE_QUOTED, LETTER, SINGLE_QUOTED, SINGLE_WITH_ESCAPES, Tokenizer

# A string that goes on after a line break keeps the escapes of its first part.
_LINE_BREAK = r"[ \t\f]*+(?:--[^\n\r]*+)?[\n\r](?:[ \t\f\v\n\r]|--[^\n\r]*+)*+"
_E_STRING = rf"[eE]{SINGLE_WITH_ESCAPES}(?:{_LINE_BREAK}{SINGLE_WITH_ESCAPES})*+"
_DOLLAR_QUOTED = rf"(?P<tag>\$(?:[{LETTER}][{LETTER}0-9]*+)?\$).*?(?P=tag)"
_PARTS = {"quarter": "QUARTER", "week": "WEEK", "weekday": "ISODOW", "day_of_year": "DOY"}
# With no spread on one side there is no correlation, whatever rounding leaves behind.
_VARIES = "MIN(CASE WHEN {1} IS NOT NULL THEN {0} END) < MAX(CASE WHEN {1} IS NOT NULL THEN {0} END)"
# A real cannot hold 2^24 + 1, nor a double 2^53 + 1. The planner settles these tests, while pg_typeof runs on each row.
_IS_REAL = f"CASE WHEN FALSE THEN {{0}} ELSE {2**24 + 1} END = {2**24}"
_IS_DOUBLE = f"CASE WHEN FALSE THEN {{1}} ELSE {2**53 + 1} END = {2**53} AND NOT {_IS_REAL.format('{1}')}"
# A real's own text is the shortest decimal that it stands for. A cast would give 19.9899997, or only six digits.
_AS_WRITTEN = "CAST(CAST({0} AS TEXT) AS NUMERIC)"
# For a column that may be money or text, which a CASE cannot mix with a number.
_IF_REAL = f"CASE WHEN pg_typeof({{0}}) = CAST('real' AS regtype) THEN {_AS_WRITTEN}"
# A double's cast to NUMERIC is slow. One that is a whole number of millionths gives the same by way of an integer.
_IN_MILLIONTHS = (
    f"CASE WHEN {_IS_DOUBLE} AND ABS({{1}}) < 1e9 THEN ROUND({{1}} * 1e6) / 1e6 = {{1}} ELSE FALSE END"
)
_QUICK_SUM = f"SUM(CAST({{1}} * 1e6 AS BIGINT)) FILTER (WHERE {_IN_MILLIONTHS}) * 0.000001"
_OTHER_SUM = f"SUM(CAST({{0}} AS NUMERIC)) FILTER (WHERE NOT {_IN_MILLIONTHS})"
_ISO_TIME = (
    f"CAST({forms.WITHOUT_OFFSET} AS TIMESTAMP) - CAST(CASE WHEN {{text}} ~ {forms.HAS_OFFSET}"
    " THEN LTRIM(RIGHT({text}, 6), '+') ELSE '00:00' END AS INTERVAL)"
)
# A JSON string that PostgreSQL can turn into text: it has no NUL, and no half of a surrogate pair.
_JSON_STRING = (
    r'"([^"\\\x01-\x1f]|\\["\\/bfnrt]|\\u(?!0000|[dD][89a-fA-F])[0-9a-fA-F]{4}'
    r'|\\u[dD][89abAB][0-9a-fA-F]{2}\\u[dD][c-fC-F][0-9a-fA-F]{2})*"'
)
_JSON_SCALAR = "true|false|null|-?(0|[1-9][0-9]*)([.][0-9]+)?([eE][-+]?[0-9]+)?"
_JSON_FLAT = "[[]([0K](,[0K])*|)[]]|[{](K[:][0K](,K[:][0K])*|)[}]"
DEEPEST_JSON_TEXT = 12
_DATE = "MAKE_DATE(CAST({year} AS INTEGER), CAST({month} AS INTEGER), CAST({day} AS INTEGER))"


def _is_json(text: str, bind: forms.Bind) -> str:
    """Before version 16 it cannot try a cast, and a failed one would tell of a row that the user may not see.

    So strings become K, other scalars 0, and then each innermost list or object 0 too. Valid JSON ends as one 0.
    """
    steps = [(bind(_JSON_STRING), "K"), (bind(_JSON_SCALAR), "0"), (bind("[ \t\n\r]+"), "")]
    text = f"REPLACE({text}, 'K', 'X')"
    for pattern, shorter in steps + [(f"'{_JSON_FLAT}'", "0")] * DEEPEST_JSON_TEXT:
        text = f"REGEXP_REPLACE({text}, {pattern}, '{shorter}', 'g')"
    return f"{text} = '0'"


def _json_text(document: str, path: forms.JsonPath, bind: forms.Bind) -> str:
    """The column may be jsonb, json or text. A json column is valid, but may hold an escape that cannot be read."""
    place = f"ARRAY[{', '.join(bind(str(step)) for step in path)}]"
    text = f'CAST({document} AS TEXT) COLLATE "C"'

    def value(kind: str) -> str:
        parsed = f"CAST({document} AS {kind})"
        is_container = f"{kind}_typeof({parsed} #> {place}) IN ('object', 'array')"
        return f"CASE WHEN {is_container} THEN {forms.NO_SCALAR} ELSE {parsed} #>> {place} END"

    has_odd_escape = f"{text} ~ {bind('[uU](0000|[dD][89a-fA-F])')}"
    return (
        f"CASE WHEN pg_typeof({document}) = CAST('jsonb' AS regtype) THEN {value('jsonb')}"
        f" WHEN (pg_typeof({document}) = CAST('json' AS regtype) AND NOT {has_odd_escape})"
        f" OR {_is_json(text, bind)} THEN {value('json')}"
        f" WHEN {text} NOT IN ('', 'null') THEN {forms.NO_SCALAR} END"
    )


def _earlier(months: object) -> str:
    return "" if f"{months}" == "0" else f" - {months} * INTERVAL '1 month'"


def if_like(pattern: str, read: str) -> str:
    return f"CASE WHEN {{text}} ~ {pattern} THEN {read} END"


def on_calendar(time: str) -> str:
    """Null for 'infinity', and for any other year than 1 to 9999."""
    return f"CASE WHEN {time} >= DATE '0001-01-01' AND {time} < DATE '10000-01-01' THEN {time} END"


# These serve the engines that follow PostgreSQL's dialect too.
FAMILY_OPERATIONS = {
    "correlation": f"CASE WHEN {_VARIES} AND {_VARIES.format('{1}', '{0}')} THEN CORR({{0}}, {{1}}) END",
    **{
        name: f"CAST(FLOOR(EXTRACT({part} FROM CAST({{0}} AS TIMESTAMP))) AS INTEGER)"
        for name, part in _PARTS.items()
    },
    "add_seconds": "({0} + CAST({1} AS BIGINT) * INTERVAL '1 second')",
    "date_add_days": "CAST({0} + CAST(({1} * {size}) AS INTEGER) * INTERVAL '1 day' AS DATE)",
    "date_add_months": "CAST({0} + CAST(({1} * {size}) AS INTEGER) * INTERVAL '1 month' AS DATE)",
    "datetime_add_days": "CAST({0} + CAST(({1} * {size}) AS INTEGER) * INTERVAL '1 day' AS TIMESTAMP)",
    "datetime_add_months": "CAST({0} + CAST(({1} * {size}) AS INTEGER) * INTERVAL '1 month' AS TIMESTAMP)",
    "days_before": "({0} - {1})",
    "plain_day": "({0} BETWEEN DATE '0002-01-01' AND DATE '9999-01-01')",
    # An enum would refuse a letter that it lacks.
    "stored_letter": "(CAST({0} AS TEXT) IN ('{upper}', '{lower}'))",
    "month_start_before": "CAST(date_trunc('month', CAST({0} AS TIMESTAMP)) - {1} * INTERVAL '1 month' AS DATE)",
    "days_between": "({1} - {0})",
    "seconds_between": "CAST(EXTRACT(EPOCH FROM {1} - {0}) AS DOUBLE PRECISION)",
}

POSTGRESQL = Engine(
    name="postgresql",
    operations={
        **FAMILY_OPERATIONS,
        # The planner has no statistics for a checked read. Spelt so, it expects the test to pass nearly every row.
        "recheck": "(NULLIF({0:test}, FALSE) IS NOT NULL)",
        "no_decimal": "(CAST({0} AS NUMERIC) > 1e300 OR CAST({0} AS NUMERIC) < -1e300)",
        "odd_fixed": "(CAST({0} AS NUMERIC) = 'NaN')",
        "decimal_near": "(CAST({0} AS NUMERIC) {sign} {1})",
        "month_start_before": lambda day, months, **_: (
            f"CAST(date_trunc('month', CAST({day} AS TIMESTAMP)){_earlier(months)} AS DATE)"
        ),
        "abs_exact": "ABS(CAST({0} AS NUMERIC))",
        "drop_float_error": "{0}",
        "sum_float": "SUM(CAST({0} AS NUMERIC)){over}",
        "sum_float_column": f"COALESCE({_QUICK_SUM} + {_OTHER_SUM}, {_QUICK_SUM}, {_OTHER_SUM})",
        "percentile": "PERCENTILE_CONT({fraction}) WITHIN GROUP (ORDER BY {0})",
        "matches": "({0:exact} ~ {1})",
        "position": "STRPOS({0:exact}, {1:exact})",
        "text_number": "CASE WHEN {0:exact} ~ {1} THEN CAST({0} AS DOUBLE PRECISION) END",
        "date_text": "TO_CHAR({0}, 'YYYY-MM-DD')",
        "datetime_text": "TO_CHAR({0}, 'YYYY-MM-DD HH24:MI:SS')",
        "zone_offset": zone_offset("CAST(%s AS TIMESTAMP)"),
    },
    reads={
        "string": "CAST({0} AS TEXT)",
        # NaN and infinity are the only numbers that do not give zero when multiplied by it.
        "decimal": f"CASE WHEN CAST({{0}} AS NUMERIC) * 0 = 0 THEN {_IF_REAL} ELSE CAST({{0}} AS NUMERIC) END END",
        # A NUMERIC with a precision cannot hold infinity.
        "decimal as fixed": "NULLIF(CAST({0} AS NUMERIC), 'NaN')",
        # Adding zero widens a real, so that the CASE as a whole does not become one.
        "number": f"CASE WHEN {{0}} * 0 = 0 THEN CASE WHEN {_IS_REAL} THEN {_AS_WRITTEN} ELSE {{0}} + 0 END END",
        "boolean": "CASE CAST({0} AS INTEGER) WHEN 0 THEN 0 WHEN 1 THEN 1 END",
        "date": on_calendar("CAST({0} AS DATE)"),
        "datetime": on_calendar("CAST({0} AS TIMESTAMP)"),
        "instant": on_calendar("({0} AT TIME ZONE 'UTC')"),
        **forms.STANDARD_FORMS,
        "decimal as whole": "CASE WHEN MOD(CAST({0} + 0 AS NUMERIC), 1) = 0"
        " THEN TRUNC(CAST({0} + 0 AS NUMERIC)) * {smallest} END",
        **forms.unix_reads(
            "CASE WHEN {0} BETWEEN {first} AND {last}"
            " THEN TO_TIMESTAMP(CAST({0} AS DOUBLE PRECISION) / {ticks}) AT TIME ZONE 'UTC' END"
        ),
        "date as yyyymmdd": if_like(forms.DAY_DIGITS, "CAST({text} AS DATE)"),
        "number as interval": "CAST(EXTRACT(EPOCH FROM {0}) AS DOUBLE PRECISION)",
        "integer as bit": "CAST({0} AS BIGINT)",
        "integer as text": if_like(forms.WHOLE_TEXT, "CAST(CAST({text} AS NUMERIC) AS BIGINT)"),
        "decimal as text": if_like(forms.DECIMAL_TEXT, "ROUND(CAST({text} AS NUMERIC), {scale})"),
        "number as text": if_like(forms.NUMBER_TEXT, "CAST({text} AS DOUBLE PRECISION)"),
        "date as text": if_like(forms.ISO_TEXT, "CAST(LEFT({text}, 10) AS DATE)"),
        **dict.fromkeys(("datetime as text", "instant as text"), if_like(forms.ISO_TEXT, _ISO_TIME)),
    },
    json_text=_json_text,
    checked_types={"decimal", "number", "boolean", "date", "datetime"},
    # A driver that asks the server for a parameter's type would refuse text for a number or a date.
    params=casts(STANDARD_TYPES | {"long": "BIGINT", "huge": "NUMERIC"}, "CAST({} AS TEXT)")
    | casts({kind: STANDARD_TYPES[kind] for kind in ("string", "integer", "boolean")})
    # Text would be turned into a date again for each row, since that rests on the session's settings.
    | {"date": _DATE, "datetime": f"({_DATE} + CAST({{micros}} AS BIGINT) * INTERVAL '1 microsecond')"},
    types=STANDARD_TYPES,
    exact='CAST({} AS TEXT) COLLATE "C"',
    pattern=as_regex,
    tokenizer=Tokenizer(
        comment=r"--[^\n\r]*",
        quoted=[_E_STRING, SINGLE_QUOTED, DOUBLE_QUOTED, _DOLLAR_QUOTED],
        unclosed=r"[eE]?'|\"",
        placeholder=r"(?<![<@])@\w",
        comments_nest=True,
    ),
    fence="OFFSET 0",
    param_style="dollar",
    hashes_anti_joins=True,
)
