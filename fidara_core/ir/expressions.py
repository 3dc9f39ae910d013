"""The typed expressions that a plan is bound to, and that the emitter prints."""

from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass, field, replace
from datetime import date, datetime
from decimal import Decimal
from functools import lru_cache
from typing import Literal

from fidara_core.catalogue.model import Column
from fidara_core.engines.engine import Engine, Spelling
from fidara_core.engines.patterns import PatternParts
from fidara_core.ir.plan import ValueType
from fidara_core.text import NUMERIC


@dataclass(frozen=True)
class Type:
    """An expression's type.

    A decimal with no `scale` is a quotient, held as the nearest float. A datetime is wall-clock time in `zone`.
    """

    kind: ValueType | Literal["null"]
    scale: int | None = None
    zone: str | None = None

    @property
    def numeric(self) -> bool:
        return self.kind in NUMERIC

    @property
    def exact(self) -> bool:
        return self.numeric and self.scale is not None

    @property
    def temporal(self) -> bool:
        return self.kind in ("date", "datetime")

    @property
    def places(self) -> int:
        return self.scale or 0


TEXT, BOOLEAN, DATE, NULL = Type("string"), Type("boolean"), Type("date"), Type("null")
INTEGER, NUMBER, QUOTIENT = Type("integer", 0), Type("number"), Type("decimal")


def column_type(column: Column, stored_zone: str | None) -> Type:
    if column.type == "datetime":
        return Type("datetime", zone="UTC" if column.instant else stored_zone)
    return Type(column.type, {"integer": 0, "decimal": column.scale}.get(column.type))


@dataclass(frozen=True, eq=False)
class Sql:
    """An operation, with its template in standard SQL. An engine that differs lists it by `name` in its own file.

    With no `standard`, it is left to the local engine wherever the app's engine does not list it.

    In a template, `{0}` is an argument as a value (a truth is 1 or 0), `{0:test}` as a condition, and
    `{0:exact}` as text that compares byte for byte. `{0.places}` are its decimal places, and `{0.factor}` is ten
    to that power. `{all:, }` is every argument, with ", " between. `{over}` is a window. Any other name is an
    option of the call.
    """

    standard: str | None = None
    _: KW_ONLY
    name: str = ""
    predicate: bool = False
    aggregate: bool = False
    # No value can make it fail, so it may run on a row that the scope has not passed. Every predicate is safe.
    safe: bool = False
    # Marks the predicates that can be passed as a filter to a source that has no SQL.
    means: Literal["and", "or", "in", "true", "false"] | None = None

    def __call__(self, type: Type, *args: "Expr", **options: object) -> "Call":
        return Call(self, args, type, options=options)

    def spelling(self, engine: Engine) -> Spelling | None:
        """None if this engine leaves it to the local one."""
        return engine.operations.get(self.name, self.standard)


@dataclass(frozen=True, eq=False)
class Field:
    """A column of some relation, known by identity alone: only the printer names it.

    `stored` is the same column as the table holds it, which its index can serve; that one is `raw`,
    and has a `form` if it holds something other than the value, such as `hundredths` or `json`.
    `dates` are the (table, column) pairs that it is, or is worked out from.
    """

    type: Type
    stored: "Field | None" = None
    dates: frozenset[tuple[str, str]] = frozenset()
    raw: bool = False
    form: str | None = None


def stored_field(column: Column, type: Type) -> Field:
    """A new field for a column of this type, as its table holds it."""
    if not column.is_encoded:
        return Field(type, raw=True)
    form = "json" if column.json else column.stored
    return Field(TEXT if form in ("json", "text", "y_n") else NUMBER, raw=True, form=form)


def plainly_stored(expr: "Expr") -> Field | None:
    """The column as its table holds it, if `expr` is a column and the table holds its very values."""
    return expr.stored if isinstance(expr, Field) and expr.stored and not expr.stored.form else None


def stored_keys(left: "Expr", right: "Expr") -> tuple[Field, Field] | None:
    """The two sides of a declared key as they are stored, unless they are stored in ways that cannot meet."""
    if not (isinstance(left, Field) and isinstance(right, Field) and left.stored and right.stored):
        return None
    forms = {left.stored.form, right.stored.form}
    # A day such as 20260131 may refer to a key that is declared as a plain number.
    alike = len(forms) == 1 or left.type.numeric != right.type.numeric
    return (left.stored, right.stored) if alike and "json" not in forms else None


Constant = str | int | Decimal | float | date | datetime | None
"""A Python value that can stand as a constant."""


@dataclass(frozen=True)
class Const:
    """A bound parameter."""

    value: Constant
    type: Type


@dataclass(frozen=True)
class Pattern:
    """A text pattern: a bound parameter that each engine spells in its own way."""

    parts: PatternParts
    type: Type = TEXT


@dataclass(frozen=True)
class Sort:
    """A sort key."""

    by: "Expr"
    desc: bool = False


@dataclass(frozen=True)
class Over:
    """A window's OVER clause."""

    partition: tuple["Expr", ...] = ()
    order: tuple[Sort, ...] = ()
    frame: str = ""


@dataclass(frozen=True, eq=False)
class Call:
    """An operation on its arguments. `options` are written into the SQL, so they never hold anyone's text."""

    sql: Sql
    args: tuple["Expr", ...]
    type: Type
    over: Over | None = None
    options: Mapping[str, object] = field(default_factory=dict)
    size: int = field(init=False)

    def __post_init__(self) -> None:
        object.__setattr__(
            self, "size", 1 + sum(arg.size if isinstance(arg, Call) else 1 for arg in self.args)
        )


Expr = Field | Const | Pattern | Call


def walk(*exprs: Expr) -> list[Expr]:
    """These and all that is within them."""
    nodes = list(exprs)
    for node in nodes:
        if type(node) is Call:
            nodes += node.args
            if node.over:
                nodes += [*node.over.partition, *(sort.by for sort in node.over.order)]
    return nodes


def fields_of(*exprs: Expr) -> list[Field]:
    return list({node: None for node in walk(*exprs) if type(node) is Field})


def operations(*exprs: Expr) -> list[Sql]:
    return [node.sql for node in walk(*exprs) if type(node) is Call]


def has_window(*exprs: Expr) -> bool:
    return any(type(node) is Call and node.over for node in walk(*exprs))


def rewrite(expr: Expr, change: Callable[[Expr], Expr | None]) -> Expr:
    """Replace each outermost node for which `change` gives something."""
    if (changed := change(expr)) is not None:
        return changed
    if isinstance(expr, Call):
        return replace(expr, args=tuple(rewrite(arg, change) for arg in expr.args))
    return expr


def dates_in(*exprs: Expr) -> frozenset[tuple[str, str]]:
    """The date columns that these are worked out from."""
    return frozenset(date for field in fields_of(*exprs) for date in field.dates)


def field_for(expr: Expr) -> Field:
    """A new column to hold this expression."""
    return Field(expr.type, dates=dates_in(expr))


@lru_cache(maxsize=64)
def whole(number: int) -> Call:
    """A whole number that is part of an operation's shape rather than anyone's value."""
    return Sql(f"({number:d})" if number < 0 else f"{number:d}", safe=True)(INTEGER)
