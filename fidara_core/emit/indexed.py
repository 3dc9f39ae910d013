"""Turns round a condition on a stored form, so that the column's index can serve it.

No index helps with `cents / 100 > 10`. So the same bound, in the stored form and never tighter, is put on the
column as it is stored. The first condition stays, and decides.

Before:
    SELECT bonus WHERE bonus > 10
      awards(bonus, stored bonus)

After:
    SELECT bonus WHERE stored bonus >= 1000 AND bonus > 10
      awards(bonus, stored bonus)
"""

import math
from collections.abc import Container, Sequence
from dataclasses import replace
from datetime import date, datetime
from typing import Any

from fidara_core.catalogue.storage import PLACES, TICKS_PER_SECOND, as_number
from fidara_core.ir.expressions import BOOLEAN, INTEGER, Call, Const, Expr, Field, Sql, fields_of
from fidara_core.ir.functions.coercion import ADD_PLACES
from fidara_core.ir.functions.logic import EQUAL, ORDERINGS, RECHECK, all_of, among
from fidara_core.ir.relations import Select, outputs

SECONDS_PER_DAY = 86_400
# Written as literals, which an engine reads as the column's own type: the column may hold numbers or text.
DAY_FROM = Sql("({0} >= '{day}')", name="day_digits_from", predicate=True)
DAY_UNTIL = Sql("({0} <= '{day}')", predicate=True)
LETTER = Sql("({0} IN ('{upper}', '{lower}'))", name="stored_letter", predicate=True)
# Whether a comparison gives a lower bound, and whether an upper one.
_SIDES = {EQUAL: (True, True)} | {sql: (op[0] == "g", op[0] == "l") for op, sql in ORDERINGS.items()}


def use_indexes(select: Select) -> Select:
    if not any(field.stored and field.stored.form for field in fields_of(*select.where)):
        return select
    visible = {field for below in select.inputs for field in outputs(below)}
    return replace(select, where=tuple(_turned(test, visible) for test in select.where))


def _turned(test: Expr, visible: Container[Field]) -> Expr:
    match test:
        case Call(args=parts) if test.sql.means in ("and", "or"):
            return replace(test, args=tuple(_turned(part, visible) for part in parts))
        case Call(args=(tested, *others)) if all(isinstance(other, Const) for other in others):
            values = [other.value for other in others if isinstance(other, Const)]
            sql: Sql | None = test.sql
        case _:
            tested, values, sql = test, [], None
    if isinstance(tested, Call) and tested.sql is ADD_PLACES:
        tested = tested.args[0]
    stored = tested.stored if isinstance(tested, Field) else None
    bounds = _bounds(stored, sql, values) if stored and stored in visible and None not in values else []
    return all_of([*bounds, RECHECK(BOOLEAN, test)]) if bounds else test


def _bounds(stored: Field, sql: Sql | None, values: Sequence[Any]) -> list[Expr]:
    """What the stored column must meet for a test to pass. With no `sql`, the column itself is the test."""
    form, means = stored.form or "", sql.means if sql else "true"
    if form == "y_n" and (means in ("true", "false") or (means == "in" and values in ([0], [1]))):
        letter = "Y" if means == "true" or values == [1] else "N"
        return [LETTER(BOOLEAN, stored, upper=letter, lower=letter.lower())]
    if form in PLACES and means == "in":
        return [among(stored, [Const(math.floor(as_number(form, value)), INTEGER) for value in values])]
    if sql not in _SIDES or form not in (*PLACES, *TICKS_PER_SECOND, "yyyymmdd"):
        return []
    number = as_number(form, values[0])
    if form == "yyyymmdd":
        both = [side(BOOLEAN, stored, day=f"{int(number):08d}") for side in (DAY_FROM, DAY_UNTIL)]
    else:
        # A time may be stored with a fraction that its read rounds, and a day may be that of any zone.
        is_day = isinstance(values[0], date) and not isinstance(values[0], datetime)
        margin = TICKS_PER_SECOND.get(form, 0) * (2 * SECONDS_PER_DAY if is_day else 1)
        ends = (("gte", math.floor(number) - margin), ("lte", math.ceil(number) + margin))
        both = [ORDERINGS[op](BOOLEAN, stored, Const(end, INTEGER)) for op, end in ends]
    return [bound for bound, holds in zip(both, _SIDES[sql], strict=True) if holds]
