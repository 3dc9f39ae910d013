"""DuckDB, which is also the local engine, and so spells every operation. It would divide decimals as floats."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial

from fidara_core.engines import forms
from fidara_core.engines.engine import SCALED_OPERATIONS, STANDARD_TYPES, Spelling, casts
from fidara_core.engines.offsets import zone_offset
from fidara_core.engines.patterns import as_regex
from fidara_core.engines.postgresql import FAMILY_OPERATIONS, POSTGRESQL, if_like, on_calendar

_TYPES = STANDARD_TYPES | {"integer": "HUGEINT", "decimal": "HUGEINT", "number": "DOUBLE"}


def _list_by_year(values: Mapping[int, object], otherwise: object) -> str:
    """DuckDB would copy a CASE's operand into each of its branches."""
    listed = ", ".join(map(str, values.values()))
    return f"COALESCE(([{listed}])[GREATEST({{1}} - {min(values) - 1}, 0)], {otherwise})"


def _json_text(document: str, path: forms.JsonPath, bind: forms.Bind) -> str:
    text, place = f"CAST({document} AS TEXT)", bind(forms.json_paths(path)[0])
    return (
        f"CASE WHEN json_valid({text}) THEN CASE WHEN json_type({text}, {place}) IN ('OBJECT', 'ARRAY')"
        f" THEN {forms.NO_SCALAR} ELSE json_extract_string({text}, {place}) END"
        f" WHEN {text} <> '' THEN {forms.NO_SCALAR} END"
    )


OPERATIONS: dict[str, Spelling | None] = {
    **FAMILY_OPERATIONS,
    **SCALED_OPERATIONS,
    "add_places": "(CAST({0} AS HUGEINT) * {factor})",
    "exact_arithmetic": "(CAST({0} AS HUGEINT) {sign} {1})",
    "round_exact": "(({0} + CASE WHEN {0} < 0 THEN -{half} ELSE {half} END) // {dropped})",
    "round_float": "CAST(ROUND({0} * 1.000000000000001e0 * 1e{places}) AS HUGEINT)",
    "truncate_exact": "({0} // {0.factor})",
    "truncate_float": "CAST(TRUNC({0}) AS HUGEINT)",
    "percentile": "QUANTILE_CONT({0}, {fraction})",
    # Text
    "list": "STRING_AGG({0}, {1} ORDER BY {2})",
    "matches": "regexp_matches({0}, {1})",
    **{name: f"{name}(LOWER({{0}}), LOWER({{1}}))" for name in ("contains", "starts_with", "ends_with")},
    "like": "({0} ILIKE {1})",
    "like_exact": "({0} LIKE {1})",
    "lower": "LOWER({0})",
    "upper": "UPPER({0})",
    "trim": "TRIM({0}, ' ')",
    "text_number": "CASE WHEN regexp_matches({0}, {1}) THEN TRY_CAST({0} AS DOUBLE) END",
    "float_text": "regexp_replace(CAST({0} AS TEXT), '[.]0$', '')",
    "decimal_text": "CAST(CAST({0} AS DECIMAL(38, 0)) * {smallest} AS TEXT)",
    # Dates
    "text_date": "TRY_CAST({0} AS DATE)",
    "text_datetime": "TRY_CAST({0} AS TIMESTAMP)",
    "quarter_of_months": "({0} // 3 + 1)",
    "zone_offset": zone_offset("CAST(%s AS TIMESTAMP)", _list_by_year),
}

DUCKDB = replace(
    POSTGRESQL,
    name="duckdb",
    operations=OPERATIONS,
    reads={
        **POSTGRESQL.reads,
        **dict.fromkeys(
            ("decimal", "decimal as fixed"),
            "CAST(TRY_CAST({0} AS DECIMAL(38, {scale})) * {factor} AS HUGEINT)",
        ),
        "decimal as float32": "CAST(TRY_CAST(CAST({0} AS TEXT) AS DECIMAL(38, {scale})) * {factor} AS HUGEINT)",
        "number": "CASE WHEN isfinite({0}) THEN {0} END",
        "number as float32": "CASE WHEN isfinite({0}) THEN CAST(CAST({0} AS TEXT) AS DOUBLE) END",
        "instant": on_calendar("make_timestamp(epoch_us({0}))"),
        "decimal as whole": "CASE WHEN {0} = TRY_CAST({0} AS HUGEINT) THEN TRY_CAST({0} AS HUGEINT) END",
        **forms.unix_reads(
            "CASE WHEN {0} BETWEEN {first} AND {last}"
            " THEN make_timestamp(TRY_CAST(TRY_CAST({0} AS DECIMAL(24, 6)) * {tick_micros} AS BIGINT)) END"
        ),
        "date as yyyymmdd": if_like(forms.DAY_DIGITS, "CAST(try_strptime({text}, '%Y%m%d') AS DATE)"),
        "integer as text": if_like(forms.WHOLE_TEXT, "TRY_CAST({text} AS BIGINT)"),
        "decimal as text": if_like(
            forms.DECIMAL_TEXT, "CAST(TRY_CAST({text} AS DECIMAL(38, {scale})) * {factor} AS HUGEINT)"
        ),
    },
    json_text=_json_text,
    params=casts(_TYPES | {"long": "HUGEINT", "huge": "HUGEINT"}),
    types=_TYPES,
    pattern=partial(as_regex, flags="(?s)"),
    param_style="qmark",
    scaled=True,
)
