"""The short form as a model writes it, and the schema that keeps a reply to one user's own names."""

import re
from collections.abc import Iterable
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from fidara_core.catalogue import Catalogue, Table
from fidara_core.ir import Scalar
from fidara_tools.planning.references import visible_columns

AGGREGATES = ("count", "count_distinct", "sum", "avg", "min", "max")
DATE_PARTS = ("day", "week", "month", "quarter", "year")
OPS = ("=", "!=", ">", ">=", "<", "<=", "between", "contains", "not contains", "starts with", "ends with")
WAYS_OUT = ("complex", "missing", "unsure")
MOST_ITEMS = 12
# Providers limit a schema's size, and bill it as part of the prompt.
LONGEST_PATTERN = 6_000
_AWKWARD = frozenset('"\\^[]-')


class _Part(BaseModel):
    # An unknown key, such as `having`, holds a part of the question that would otherwise be lost.
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class ShortTest(_Part):
    term: str
    op: str
    value: Scalar | list[Scalar] | dict[Literal["user"], Literal["id", "name"]] | None = None


class ShortSort(_Part):
    term: str
    direction: Literal["asc", "desc"] = "asc"


class ShortQuery(_Part):
    """Tests are ANDed, but the word "or" between two binds first."""

    select: list[str] = Field(min_length=1)
    where: list[ShortTest | Literal["or", "and"]] = []
    order_by: list[ShortSort] = []
    limit: int | None = Field(None, ge=1, le=10**9)
    distinct: bool = False


def short_schema(catalogue: Catalogue, tables: Iterable[Table]) -> dict[str, Any]:
    """Every object is closed and every key required, so that an endpoint can enforce it strictly."""
    term = {"$ref": "#/$defs/term"}
    scalars = [{"type": "string"}, {"type": "number"}]
    values = [*scalars, {"type": "boolean"}, {"type": "null"}, _list({"anyOf": scalars})]
    user = _object(user=_one_of(["id", "name"]))
    test = _object(term=term, op=_one_of(OPS), value={"anyOf": [*values, user]})
    query = _object(
        select=_list(term) | {"minItems": 1},
        where=_list({"anyOf": [test, _one_of(["or"])]}),
        order_by=_list(_object(term=term, direction=_one_of(["asc", "desc"]))),
        limit={"anyOf": [{"type": "integer"}, {"type": "null"}]},
        distinct={"type": "boolean"},
    )
    # Not a bare string, which a small model opens to write SQL in, and must then fill with a way out.
    reply = _object(query={"anyOf": [query, _object(cannot=_one_of(WAYS_OUT))]})
    return reply | {"$defs": {"term": {"type": "string"} | _term_pattern(catalogue, tables)}}


def _term_pattern(catalogue: Catalogue, tables: Iterable[Table]) -> dict[str, str]:
    """A pattern says each name once, where an enum would repeat it for every function."""
    columns = {t.name: [*(column.name for column in visible_columns(t)), *t.filters] for t in tables}
    by_column = "|".join(
        rf"{_any_of([table])}\.({_any_of([*names, '*'])})" for table, names in columns.items()
    )
    by_table = rf'({_any_of(columns)})\.[^"]+'
    for refs in (by_column, by_table) if columns else ():
        call = rf"(({_any_of((*AGGREGATES, *DATE_PARTS))})[(])?({refs})[)]?"
        pattern = f"^({'|'.join(filter(None, [call, _any_of(catalogue.metrics)]))})$"
        if len(pattern) <= LONGEST_PATTERN:
            return {"pattern": pattern}
    return {}


def _any_of(names: Iterable[str]) -> str:
    """Servers differ in which escapes they read, but all read a class of one character."""
    return "|".join(
        re.sub(r"[^\w ]", lambda found: "." if found[0] in _AWKWARD else f"[{found[0]}]", n) for n in names
    )


def _object(**properties: Any) -> dict[str, Any]:
    return {
        "type": "object",
        "properties": properties,
        "required": [*properties],
        "additionalProperties": False,
    }


def _list(items: dict[str, Any]) -> dict[str, Any]:
    """Bounded, since a small model may repeat an item without end."""
    return {"type": "array", "items": items, "maxItems": MOST_ITEMS}


def _one_of(texts: Iterable[str]) -> dict[str, Any]:
    return {"type": "string", "enum": [*texts]}
