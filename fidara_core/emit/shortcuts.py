"""Gives an engine quicker ways to the same result, where it has them.

Reading a value with all its checks can cost more than the rest of a query. These shortcuts settle the usual values
from the column as it is stored, and leave the others to the full read.

Before:
    SELECT SUM(days)
      SELECT days
        leave(days)

After:
    SELECT SUM_COLUMN(days, stored days)
      SELECT days, stored days
        leave(days, stored days)
"""

from collections.abc import Container
from dataclasses import replace
from datetime import date, datetime
from functools import partial

from fidara_core.engines import Engine
from fidara_core.ir.expressions import BOOLEAN, DATE, Call, Const, Expr, Field, Sql, plainly_stored, rewrite
from fidara_core.ir.functions.aggregates import SUM_EXACT
from fidara_core.ir.functions.dates import DATE_OF
from fidara_core.ir.functions.logic import IS_NULL, ORDERINGS, RECHECK, all_of, any_of
from fidara_core.ir.periods import DAY
from fidara_core.ir.relations import Joined, Select, outputs

# Of a column and the same as it is stored.
SUM_COLUMN = Sql(name="sum_column", aggregate=True, safe=True)
# True only for a stored value that is a real date, and begins with its day.
PLAIN_DAY = Sql(name="plain_day", predicate=True)
STORED_DAY = Sql(name="stored_day")
# No zone, and no offset that is stored with a time, moves it further than this.
_INWARDS = {ORDERINGS["gte"]: 3 * DAY, ORDERINGS["lt"]: -2 * DAY}


def take_shortcuts(select: Select, engine: Engine) -> Select:
    if SUM_COLUMN.spelling(engine) and select.group is not None and isinstance(select.source, Select):
        sums = {field: _sum_of_column(expr, select.source) for field, expr in select.defines.items()}
        select = replace(select, defines=sums)
    if PLAIN_DAY.spelling(engine):
        visible = {field for below in select.inputs for field in outputs(below)}
        quicker = partial(rewrite, change=lambda expr: _well_within(expr) or _day_as_stored(expr, visible))
        defines = {field: quicker(expr) for field, expr in select.defines.items()}
        select = replace(select, defines=defines, where=tuple(map(quicker, select.where)))
    return _without_distinct(select) if engine.stops_at_first_match else select


def _sum_of_column(expr: Expr, rows: Select) -> Expr:
    match expr:
        case Call(args=(Field() as value,), over=None) if expr.sql is SUM_EXACT:
            stored = plainly_stored(rows.defines.get(value, value))
            if stored and stored in outputs(rows):
                return SUM_COLUMN(expr.type, value, stored)
    return expr


def _day_as_stored(expr: Expr, visible: Container[Field]) -> Expr | None:
    stored = plainly_stored(expr.args[0]) if isinstance(expr, Call) and expr.sql is DATE_OF else None
    return STORED_DAY(DATE, stored) if stored and stored in visible else None


def _well_within(test: Expr) -> Expr | None:
    """A date that is days away from each end of a period is in it, whatever its zone."""
    if not (isinstance(test, Call) and test.sql is RECHECK and isinstance(exact := test.args[0], Call)):
        return None
    inner, stored = [], None
    for bound in exact.args if exact.sql.means == "and" else (exact,):
        match bound:
            case Call(args=(column, Const(date() as end))) if bound.sql in _INWARDS and 1 < end.year < 9999:
                day = end.date() if isinstance(end, datetime) else end
                if (stored := plainly_stored(column)) is None:
                    return test
                inner.append(bound.sql(BOOLEAN, stored, Const(day + _INWARDS[bound.sql], DATE)))
            case _:
                return test
    return any_of([all_of([*inner, PLAIN_DAY(BOOLEAN, stored)]), exact]) if stored else test


def _without_distinct(select: Select) -> Select:
    """To find the rows that have no match, the other table's keys need not be made distinct first."""
    joins, where = list(select.joins), list(select.where)
    for place, join in enumerate(joins):
        match join.relation:
            case Select(source=Select(source=rows) as keyed, collated=True, group=(key, *_)) if rows:
                for at, test in enumerate(where):
                    if (
                        isinstance(test, Call)
                        and test.sql is IS_NULL
                        and test.args[0] in join.relation.defines
                    ):
                        on = tuple(rewrite(each, keyed.defines.get) for each in join.on)  # type: ignore[arg-type]
                        joins[place] = Joined(Select(rows, where=keyed.where), on)
                        where[at] = IS_NULL(BOOLEAN, keyed.defines[key])
    return replace(select, joins=tuple(joins), where=tuple(where))
