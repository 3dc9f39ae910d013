"""Gives an engine quicker ways to the same result, where it has them.

Reading a value with all its checks can cost more than the rest of a query. These shortcuts settle the usual values
from the column as it is stored, and leave the others to the full read.

Before:
    SELECT SUM(pay)
      people(pay)

After:
    SELECT SUM_COLUMN(pay, stored pay)
      people(pay, stored pay)
"""

from collections.abc import Container
from dataclasses import replace
from datetime import date, datetime, time, timedelta
from functools import partial
from itertools import product

from fidara_core.emit.prune import flattened
from fidara_core.engines import Engine
from fidara_core.ir.expressions import (
    BOOLEAN,
    DATE,
    Call,
    Const,
    Expr,
    Field,
    Sort,
    Sql,
    fields_of,
    operations,
    plainly_stored,
    rewrite,
    walk,
    whole,
)
from fidara_core.ir.functions.aggregates import SUM_EXACT, SUM_FLOAT
from fidara_core.ir.functions.dates import DATE_OF
from fidara_core.ir.functions.logic import IS_NULL, NOT, NOT_NULL, ORDERINGS, RECHECK, TRUE, all_of, any_of
from fidara_core.ir.periods import DAY
from fidara_core.ir.relations import Joined, Scan, Select, outputs

# Of a column and the same as it is stored.
SUM_COLUMN = Sql(name="sum_column", aggregate=True, safe=True)
SUM_FLOAT_COLUMN = Sql(name="sum_float_column", aggregate=True, safe=True)
_OF_COLUMN = {SUM_EXACT: SUM_COLUMN, SUM_FLOAT: SUM_FLOAT_COLUMN}
# True only for a stored value that is a real date, and begins with its day.
PLAIN_DAY = Sql("(1 = 0)", name="plain_day", predicate=True)
STORED_DAY = Sql(name="stored_day")
# A test that nearly every row passes, and that is best left until the others have had their turn.
TESTED_LAST = Sql("{0:test}", name="tested_last", predicate=True)
# No zone, and no offset that is stored with a time, moves it further than this.
_WIDEST_OFFSET = timedelta(hours=16)
_ENDS = ORDERINGS["gte"], ORDERINGS["lt"]


def take_shortcuts(select: Select, engine: Engine) -> Select:
    if select.group is not None and isinstance(rows := select.source, Select):
        sums = {field: _sum_of_column(expr, rows, engine) for field, expr in select.defines.items()}
        summed = [each.args[0] for each in sums.values() if isinstance(each, Call) and each.sql is SUM_EXACT]
        # Any other sum names its value three times, and behind a fence that is worked out only once.
        computed = any(isinstance(expr, Call) for field, expr in rows.defines.items() if field in summed)
        if computed and SUM_COLUMN.spelling(engine):
            rows = replace(rows, fenced=True)
        select = replace(select, source=rows, defines=sums)
    if any(sql in (RECHECK, DATE_OF, IS_NULL) for sql in operations(*select.where, *select.defines.values())):
        visible = {
            field for below in select.inputs for field in outputs(below) if STORED_DAY.spelling(engine)
        }
        quicker = partial(rewrite, change=lambda expr: _well_within(expr) or _as_stored(expr, visible))
        defines = {field: quicker(expr) for field, expr in select.defines.items()}
        select = replace(select, defines=defines, where=tuple(map(quicker, select.where)))
    return _by_first_match(select, engine) if select.joins else select


def _sum_of_column(expr: Expr, rows: Select, engine: Engine) -> Expr:
    match expr:
        case Call(args=(Field() as value,), over=None) if quick := _OF_COLUMN.get(expr.sql):
            stored = plainly_stored(rows.defines.get(value, value)) if quick.spelling(engine) else None
            if stored and stored in outputs(rows):
                return quick(expr.type, value, stored)
    return expr


def _as_stored(expr: Expr, visible: Container[Field]) -> Expr | None:
    """A date's day, or whether it is missing."""
    if not (isinstance(expr, Call) and expr.sql in (DATE_OF, IS_NULL) and expr.args[0].type.temporal):
        return None
    stored = plainly_stored(expr.args[0])
    if not (stored and stored in visible):
        return None
    if expr.sql is DATE_OF:
        return STORED_DAY(DATE, stored)
    return all_of([NOT(BOOLEAN, PLAIN_DAY(BOOLEAN, stored)), expr])


def _well_within(test: Expr) -> Expr | None:
    """Whatever its zone, a date is in a period or not by its stored day alone, unless that day is next to an end."""
    match test:
        case Call(args=(*near, Call(args=(Call() as exact,)) as last)) if (
            last.sql is RECHECK and test.sql.means == "and"
        ):
            bounds = exact.args if exact.sql.means == "and" else (exact,)
        case _:
            return None
    outer, inner = [], []
    for bound in bounds:
        match bound:
            case Call(args=(column, Const(date() as end))) if bound.sql in _ENDS and 1 < end.year < 9999:
                if not (stored := plainly_stored(column)) or fields_of(*near) != [stored]:
                    return None
                moment = end if isinstance(end, datetime) else datetime.combine(end, time.min)
                days = (moment - _WIDEST_OFFSET).date(), (moment + _WIDEST_OFFSET).date() + DAY
                wide, narrow = days if bound.sql is _ENDS[0] else days[::-1]
                outer.append(bound.sql(BOOLEAN, stored, Const(wide, DATE)))
                inner.append(bound.sql(BOOLEAN, stored, Const(narrow, DATE)))
            case _:
                return None
    either = any_of([all_of([*inner, PLAIN_DAY(BOOLEAN, *fields_of(*near))]), exact])
    return all_of([*outer, RECHECK(BOOLEAN, TESTED_LAST(BOOLEAN, either))])


def _by_first_match(select: Select, engine: Engine) -> Select:
    """To find whether a row has a match, the other table need not be read beyond the first."""
    joins, where, defines = list(select.joins), list(select.where), dict(select.defines)
    for (place, join), (at, test) in product(enumerate(select.joins), enumerate(select.where)):
        match join.relation, test:
            case Select(source=Select() as keyed, collated=True, group=(key, *_)) as keys, Call(
                args=(Field() as found,)
            ) if found in keys.defines and test.sql in (IS_NULL, NOT_NULL):
                if select.group is not None or walk(*select.expressions()).count(found) > 1:
                    continue
                on = tuple(rewrite(each, keyed.defines.get) for each in join.on)  # type: ignore[arg-type]
                if not engine.stops_at_first_match and test.sql is IS_NULL and _is_found_by_key(keyed):
                    joins[place], where[at] = Joined(replace(keyed, defines={}), on, "anti"), TRUE
                elif not engine.stops_at_first_match:
                    ordered = replace(keys, defines={}, order=(Sort(key),), fenced=True)
                    joins[place], where[at] = replace(join, relation=ordered), test.sql(BOOLEAN, key)
                elif test.sql is IS_NULL:
                    joins[place] = Joined(replace(keyed, defines={}), on)
                    where[at] = IS_NULL(BOOLEAN, keyed.defines[key])
                else:
                    continue
                defines[found] = Const(None, found.type) if test.sql is IS_NULL else whole(1)
    return replace(select, defines=defines, joins=tuple(joins), where=tuple(where))


def _is_found_by_key(keyed: Select) -> bool:
    """Whether an index leads from a key to its rows, and no period offers a better one."""
    rows = flattened(keyed)
    if not (isinstance(rows.source, Scan) and all(isinstance(part, Scan) for part in rows.inputs)):
        return False
    reads = [rows.source.reads.get(key) for key in fields_of(*keyed.defines.values()) if key.type.numeric]
    by_period = any(field.type.temporal for field in fields_of(*rows.where))
    return not by_period and any(read and read.column.indexed for read in reads) and len(keyed.defines) == 1
