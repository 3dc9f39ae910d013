"""Printing expressions. Every value leaves as a bound parameter."""

import re
from collections.abc import Mapping
from datetime import date, datetime, timedelta
from decimal import Decimal

from fidara_core.engines.engine import Engine, ParamStyle
from fidara_core.errors import PlanError
from fidara_core.ir.expressions import TEXT, Call, Const, Expr, Field, Over, Pattern, Sort, Type
from fidara_core.ir.plan import Scalar

LONGEST_SQL = 2_000_000
# Until the statement is whole, a parameter is its number between two NULs, which no name or filter can hold.
MARK = re.compile("\0([0-9]+)\0")


def storage_kind(type: Type) -> str:
    """A quotient is held as any other float is."""
    return "number" if type.numeric and not type.exact else type.kind


class Parameters:
    """The values of one statement's bound parameters."""

    def __init__(self) -> None:
        self.values: list[Scalar] = []

    def mark(self, value: Scalar) -> str:
        self.values.append(value)
        return f"\0{len(self.values) - 1}\0"

    def bind(self, sql: str, style: ParamStyle) -> tuple[str, list[Scalar]]:
        """Each place gets a parameter of its own, in the order of the text."""
        bound: list[Scalar] = []

        def placeholder(mark: re.Match[str]) -> str:
            bound.append(self.values[int(mark[1])])
            return {"qmark": "?", "format": "%s"}.get(style) or f"${len(bound)}"

        return MARK.sub(placeholder, sql.replace("%", "%%") if style == "format" else sql), bound


class Terms:
    """A printer of expressions over the `columns` that one select can see."""

    def __init__(self, engine: Engine, parameters: Parameters, columns: Mapping[Field, str]) -> None:
        self.engine, self.parameters, self.columns = engine, parameters, columns

    def value(self, expr: Expr) -> str:
        match expr:
            case Field():
                return self.columns[expr]
            case Const():
                return self._constant(expr)
            case Pattern():
                return self._constant(Const(self.engine.pattern(expr.parts), TEXT))
        return f"CASE WHEN {self._call(expr)} THEN 1 ELSE 0 END" if expr.sql.predicate else self._call(expr)

    def test(self, expr: Expr) -> str:
        return (
            self._call(expr)
            if isinstance(expr, Call) and expr.sql.predicate
            else f"({self.value(expr)} <> 0)"
        )

    def form(self, expr: Expr, form: str) -> str:
        if form == "test":
            return self.test(expr)
        if form == "bare" and isinstance(expr, Const) and expr.value is not None:
            plain = expr.value
            return self.parameters.mark(
                plain if isinstance(plain, int) and abs(plain) < 2**53 else str(plain)
            )
        if form in ("exact", "mixed") and expr.type == TEXT:
            return (
                f"({(self.engine.exact if form == 'exact' else self.engine.mixed).format(self.value(expr))})"
            )
        return self.value(expr)

    def keys(self, expr: Expr) -> list[str]:
        """What to group or partition by. Text stays in its own collation too, so that it can still be sorted."""
        return [self.value(expr), self.form(expr, "exact")] if expr.type == TEXT else [self.value(expr)]

    def order(self, sorts: tuple[Sort, ...], *, by_range: bool = False) -> str:
        keys = []
        for place, sort in enumerate(sorts):
            if _is_constant(sort.by) or any(sort.by is earlier.by for earlier in sorts[:place]):
                continue
            value, direction = self.value(sort.by), " DESC" if sort.desc else ""
            if isinstance(sort.by, Field) and sort.by.raw:
                keys.append(value + direction)  # In the order of its index, wherever that has its nulls.
            elif self.engine.has_nulls_last:
                keys.append(f"{value}{direction} NULLS LAST")
            else:
                keys += [f"{value} IS NULL"] * (not by_range) + [value + direction]
            if sort.by.type == TEXT and not self.engine.has_nulls_last:
                # Text that the collation finds equal must still fall in one order.
                keys.append(self.form(sort.by, "exact") + direction)
        return f"ORDER BY {', '.join(dict.fromkeys(keys))}" if keys else ""

    def _call(self, call: Call) -> str:
        spelling = call.sql.spelling(self.engine)
        assert spelling is not None
        write = spelling.format if isinstance(spelling, str) else spelling
        operands = _Operands(_Operand(self, arg) for arg in call.args)
        sql = write(*operands, all=operands, over=self._over(call.over), **call.options)
        if len(sql) > LONGEST_SQL:
            raise PlanError("An expression is too large. Work part of it out in an earlier step.")
        return sql

    def _over(self, over: Over | None) -> str:
        if over is None:
            return ""
        keys = [key for expr in over.partition if not _is_constant(expr) for key in self.keys(expr)]
        partition = f"PARTITION BY {', '.join(keys)}" if keys else ""
        order = self.order(over.order, by_range=over.frame.startswith("RANGE"))
        return f" OVER ({' '.join(filter(None, (partition, order, over.frame)))})"

    def _constant(self, constant: Const) -> str:
        engine, value, type = self.engine, constant.value, constant.type
        if value is None:
            name = engine.types.get(storage_kind(type))
            return f"CAST(NULL AS {name})" if name else "NULL"
        kind, plain = storage_kind(type), value
        if isinstance(value, datetime):
            plain = value.isoformat(" ", engine.time_precision)
        elif isinstance(value, int | float | Decimal):
            kind, plain = self._number(Decimal(str(value)), type)
        mark = self.parameters.mark(str(plain) if isinstance(plain, date | Decimal) else plain)
        parts = {name: self.parameters.mark(part) for name, part in _parts(value).items()}
        return engine.params.get(kind, "{}").format(mark, scale=type.places, **parts)

    def _number(self, number: Decimal, type: Type) -> tuple[str, Scalar]:
        top, bottom = number.as_integer_ratio()
        if type.places and not self.engine.scaled:
            return "decimal", f"{number:f}"
        # A whole number goes as one even beside floats, since ids are often declared as `number`.
        if type.numeric and not type.exact and (bottom > 1 or abs(top) >= 2**63):
            return "number", float(number) if self.engine.scaled else repr(float(number))
        whole = top * 10**type.places // bottom
        return (
            ("integer", whole)
            if abs(whole) < 2**53
            else ("long" if abs(whole) < 2**63 else "huge", str(whole))
        )


class _Operand:
    """An argument in a template. It is printed in the form that follows its colon, each time it stands there."""

    def __init__(self, terms: Terms, expr: Expr) -> None:
        self.terms, self.expr = terms, expr
        self.places, self.factor = expr.type.places, 10**expr.type.places

    def __format__(self, form: str) -> str:
        return self.terms.form(self.expr, form)


class _Operands(list[_Operand]):
    """All of a template's arguments: `{all:, }` prints them with commas between."""

    def __format__(self, separator: str) -> str:
        return separator.join(map(format, self))


def _parts(value: object) -> dict[str, int]:
    if not isinstance(value, date):
        return {}
    time = (
        value - datetime.combine(value, datetime.min.time()) if isinstance(value, datetime) else timedelta()
    )
    return {
        "year": value.year,
        "month": value.month,
        "day": value.day,
        "micros": time // timedelta.resolution,
    }


def _is_constant(expr: Expr) -> bool:
    """In ORDER BY, a bare number would be taken for a column's position."""
    return isinstance(expr, Const) or (isinstance(expr, Call) and not expr.args and not expr.over)
