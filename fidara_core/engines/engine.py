"""What an engine's file must say."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from typing import Literal

from fidara_core.engines.forms import Bind, JsonPath
from fidara_core.engines.patterns import PatternParts
from fidara_core.engines.tokens import Tokenizer

ParamStyle = Literal["dollar", "qmark", "format"]
# A template (see `ir.expressions.Sql`), or a function of the same operands and options that gives the SQL.
Spelling = str | Callable[..., str]
# In place of a spelling: the work is left to the local engine.
LOCAL = None


@dataclass(frozen=True, kw_only=True)
class Engine:
    """A database engine: how it spells SQL, and what it gets wrong unless told otherwise."""

    name: str
    # Each operation, by its name, that this engine does not spell in the standard way.
    operations: Mapping[str, Spelling | None]
    # By type: brings the column `{0}`, however it is stored, to the one form that operations expect.
    # A key such as "number as float32" serves a column that the app says is `stored` so.
    # "decimal as fixed" serves one that has a `precision`.
    reads: Mapping[str, str]
    # Of a JSON column and a path in it: the value there, as text. No document can make it fail.
    json_text: Callable[[str, JsonPath, Bind], str]
    # The types whose read gives null for a value that does not fit, such as NaN.
    checked_types: Collection[str]
    # By type: the cast around a parameter, which lets a driver bind a plain JSON value.
    # A `long` integer is past 2^53, and a `huge` one past 2^63.
    # A date may be bound in parts instead: its `year`, `month` and `day`, and the `micros` since midnight.
    params: Mapping[str, str]
    # By type: its name in SQL, where a null must be given a type.
    types: Mapping[str, str]
    # Makes the text `{}` compare byte for byte.
    exact: str
    # Lets the text `{}` meet text of another collation.
    mixed: str = "{}"
    # Spells a pattern for the operation `matches`.
    pattern: Callable[[PatternParts], str]
    # Splits an app's row filter as this engine would.
    tokenizer: Tokenizer
    # Ends a select so that the optimiser moves no condition into it.
    fence: str
    # What stands before an OFFSET that has no limit.
    no_limit: str = ""
    quote: str = '"'
    param_style: ParamStyle = "qmark"
    # Whether a decimal is held as a whole number of its smallest places: 19.99 as 1999.
    scaled: bool = False
    has_nulls_last: bool = True
    time_precision: Literal["milliseconds", "microseconds"] = "microseconds"
    # A select nested deeper than this is named in WITH instead. Some engines allow only 64 such names.
    deepest_nesting: int = 20
    # A grouping is fenced if it holds this operator, which the optimiser fails on when it moves an OR through.
    unmovable: str = ""
    # How it best finds the rows that have no match: a left join stops at the first, or DISTINCT skips the rest.
    stops_at_first_match: bool = True
    # Whether it takes any grouping to be small, and so scans an unindexed table anew for each of its groups.
    expects_few_groups: bool = False
    # Whether NOT EXISTS reads the other table once, rather than once for each row.
    hashes_anti_joins: bool = False
    # Whether a grouping may give a column that it does not group by. Text then needs only its exact key.
    has_bare_columns: bool = False


STANDARD_TYPES = {
    "string": "TEXT",
    "integer": "BIGINT",
    "boolean": "INTEGER",
    "decimal": "NUMERIC",
    "number": "NUMERIC",
    "date": "DATE",
    "datetime": "TIMESTAMP",
}

# For every `scaled` engine.
SCALED_OPERATIONS: dict[str, Spelling] = {
    "to_float": lambda value, **_: f"(CAST({value} AS DOUBLE){f' / 1e{value.places}' * bool(value.places)})",
    "float_arithmetic": "((CAST({0} AS DOUBLE) / 1e{0.places}) {sign} (CAST({1} AS DOUBLE) / 1e{1.places}))",
    "divide_exactly": "(CAST({0} AS DOUBLE) / NULLIF({1}, 0))",
    "remainder": "({0} % NULLIF({1}, 0))",
    "datetime_text": "SUBSTR(CAST({0} AS TEXT), 1, 19)",
    # A scaled bound cannot be compared with the column as it is stored.
    "decimal_near": "(1 = 1)",
}


def casts(types: Mapping[str, str], operand: str = "{}") -> dict[str, str]:
    return {kind: f"CAST({operand} AS {name})" for kind, name in types.items()}
