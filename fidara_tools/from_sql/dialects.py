"""Where each database's SQL means something other than the core's `Dialect` does."""

from collections.abc import Callable, Mapping
from functools import partial, wraps

from sqlglot import exp

from fidara_core.catalogue.sql import (
    FALSE,
    MIRRORED,
    Dialect,
    Term,
    Truth,
    as_number,
    as_text,
    as_whole,
    call,
    cannot,
    comparable,
    constant,
    is_null_value,
    part,
    retyped,
    strictly,
    test,
    unified,
    week_of_year,
)
from fidara_tools.from_sql.sqlite_dates import SQLITE_DATES

Function = Callable[..., Term]
_CORE = Dialect.functions
_ZERO = constant(0)
_TEXT = exp.DataType.build("text")
# The functions of numbers, each with the places of its numeric arguments.
_NUMERIC_PLACES = {
    **dict.fromkeys(("+", "-", "*", "/", "%", "mod"), (0, 1)),
    **dict.fromkeys(("abs", "sign", "floor", "ceil", "ceiling", "sqrt", "ln", "exp"), (0,)),
    **dict.fromkeys(("round", "trunc", "truncate"), (0,)),
    "subdate": (1,),
}


def _divide_whole_numbers(left: Term, right: Term) -> Term:
    """7 / 2 is 3, and 7.0 / 2 is 3.5."""
    numbers = [as_number(left), as_number(right)]
    quotient = _CORE["/"](*numbers)
    return as_whole(quotient) if {number.type for number in numbers} - {None} == {"integer"} else quotient


def _to_float(name: str) -> Function:
    return lambda value: call(name, "number", as_number(value))


def _null_if_any_is(name: str) -> Function:
    def build(first: Term, second: Term, *more: Term) -> Term:
        return strictly(_CORE[name](first, second, *more), *unified([first, second, *more]))

    return build


def _mysql_substring(text: Term, start: Term, length: Term | None = None) -> Term:
    """A negative start counts from the end, as in a plan, and a start of 0 gives nothing."""
    start, length = as_whole(start), length and as_whole(length)
    if length and isinstance(length.value, int) and length.value < 0:
        raise cannot("a substring of negative length")
    if not (isinstance(start.value, int) and start.value > 0):
        length = call("case", "integer", test("eq", start, 0), 0, length or _CORE["length"](text))
    return call("substring", "string", as_text(text), start, *([length] if length else []))


def _mysql_right(text: Term, count: Term) -> Term:
    count = as_whole(count)
    skipped = call("greatest", "integer", call("subtract", "integer", _CORE["length"](text), count), 0)
    return call("substring", "string", as_text(text), call("add", "integer", skipped, 1), count)


def _sqlite_round(value: Term, places: Term = _ZERO) -> Term:
    return _CORE["round"](value, _ZERO if isinstance(places.value, int) and places.value < 0 else places)


def _with_places(target: exp.DataType, places: int) -> exp.DataType:
    """The type, or so many places if it is a DECIMAL that states none."""
    is_bare = target.is_type("decimal") and not target.expressions
    return exp.DataType.build(f"decimal(38, {places})") if is_bare else target


_SUBSTRINGS = ("substr", "substring", "mid")


class PostgreSQL(Dialect):
    """PostgreSQL's SQL."""

    functions: Mapping[str, Function] = {
        **_CORE,
        **dict.fromkeys(_SUBSTRINGS, partial(_CORE["substring"], wraps=False)),
        "/": _divide_whole_numbers,
        "floor": _to_float("floor"),
        **dict.fromkeys(("ceil", "ceiling"), _to_float("ceil")),
    }

    def extract(self, unit: str, value: Term) -> Term:
        return retyped(part(value, unit), "decimal")


class DuckDB(Dialect):
    """DuckDB's SQL."""

    name = "duckdb"
    default_schema = "main"
    like_escape = None

    def cast(self, value: Term, target: exp.DataType) -> Term:
        is_text = target.is_type(*exp.DataType.TEXT_TYPES)  # The 3 of VARCHAR(3) cuts nothing off.
        return super().cast(value, _TEXT if is_text else _with_places(target, 3))


class LooselyTyped(Dialect):
    """What SQLite and MySQL share: text that is no number counts as 0, and true and false are 1 and 0."""

    like_ignores_case = True
    functions: Mapping[str, Function] = {
        **_CORE,
        **{name: _null_if_any_is(name) for name in ("least", "min", "greatest", "max")},
    }

    def function(self, name: str) -> Function | None:
        build, places = super().function(name), _NUMERIC_PLACES.get(name)
        if build is None or places is None:
            return build

        @wraps(build)
        def of_numbers(*args: Term) -> Term:
            return build(*(self.number(arg) if place in places else arg for place, arg in enumerate(args)))

        return of_numbers

    def number(self, value: Term) -> Term:
        number = as_number(value)
        may_fail = value.type == "string" and number.is_call("to_number")
        return strictly(call("coalesce", "number", number, 0), value) if may_fail else number

    def cast(self, value: Term, target: exp.DataType) -> Term:
        return super().cast(as_text(value) if target.is_type(*exp.DataType.TEXT_TYPES) else value, target)


class MySQL(LooselyTyped):
    """The SQL of MySQL and MariaDB."""

    name = "mysql"
    default_schema = ""
    spread_of_population = True
    functions: Mapping[str, Function] = {
        **LooselyTyped.functions,
        **dict.fromkeys(_SUBSTRINGS, _mysql_substring),
        "//": _CORE["div"],
        "log": lambda first, value=None: _CORE["log"](first, value) if value else _CORE["ln"](first),
        "concat": _CORE["||"],
        "left": lambda text, count: call("substring", "string", as_text(text), 1, as_whole(count)),
        "right": _mysql_right,
        "dayofweek": lambda value: call("add", "integer", part(value, "dow"), 1),
        "weekday": lambda value: call("subtract", "integer", part(value, "isodow"), 1),
    }

    def extract(self, unit: str, value: Term) -> Term:
        return week_of_year(value, "dow") if unit == "week" else part(value, unit)

    def cast(self, value: Term, target: exp.DataType) -> Term:
        return super().cast(value, _with_places(target, 0))


class SQLite(LooselyTyped):
    """SQLite's SQL, in which dates are text."""

    name = "sqlite"
    default_schema = "main"
    like_escape = None
    functions: Mapping[str, Function] = {
        **LooselyTyped.functions,
        **SQLITE_DATES,
        "/": _divide_whole_numbers,
        "%": lambda left, right: _CORE["%"](as_whole(left), as_whole(right)),
        "round": _sqlite_round,
        "printf": partial(_CORE["printf"], skip_nulls=True),
    }

    def compare(self, op: str, left: Term, right: Term) -> Truth:
        if is_null_value(left) or is_null_value(right):
            return super().compare(op, left, right)
        if left.kind == "value" and right.kind != "value":
            return self.compare(MIRRORED[op], right, left)
        if left.kind == "column" and left.type == "string" and right.kind == "value":
            right = as_text(right)
        left, right = comparable(left, right)
        if {left.type, right.type} != {"date", "datetime"}:
            return super().compare(op, left, right)
        # Their text is compared, in which a day comes before its own midnight and never equals it.
        if op in ("eq", "neq"):
            never = Truth.unless_null(FALSE, left, right)
            return never if op == "eq" else never.negated()
        shifted = {"lte": "lt", "gt": "gte"} if left.type == "datetime" else {"lt": "lte", "gte": "gt"}
        return super().compare(shifted.get(op, op), left, right)

    def cast(self, value: Term, target: exp.DataType) -> Term:
        if target.is_type(*exp.DataType.TEXT_TYPES):
            return as_text(value)
        if target.is_type("boolean") or not target.is_type(*exp.DataType.NUMERIC_TYPES):
            return super().cast(value, target)
        # A date's text starts with its year, and a cast reads no further.
        number = part(value, "year") if value.type in ("date", "datetime") else self.number(value)
        if target.is_type(*exp.DataType.INTEGER_TYPES):
            return as_whole(number)
        return number if target.is_type("decimal") else super().cast(number, target)
