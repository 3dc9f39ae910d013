"""Finds the first rows of a ranking, or a column's highest or lowest value, by the column's index.

An index cannot sort by a value that is read with checks, with its nulls last and its ties broken. So a first query
takes the leading rows as the index has them, and the real one keeps to the values up to the last of those. That
bound is only a guess: if the real query then gives too few rows, it is sent again without it.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime
from decimal import Decimal

from fidara_core.api.result import Cell, Row
from fidara_core.catalogue.model import Calendar
from fidara_core.ir.checks import Bound
from fidara_core.ir.expressions import BOOLEAN, Call, Const, Field, Sort
from fidara_core.ir.functions import Context
from fidara_core.ir.functions.aggregates import MAX, MIN
from fidara_core.ir.functions.logic import NOT_NULL, compare
from fidara_core.ir.relations import Relation, Scan, Select, descend, is_rowwise, outputs


@dataclass(frozen=True)
class Leading:
    """A query that needs only the first `count` of some `rows`, by a column. `above` is the rest of it, top first."""

    above: tuple[Select, ...]
    rows: Relation
    by: Field
    stored: Field
    desc: bool
    count: int

    def guess(self) -> Select:
        present = (NOT_NULL(BOOLEAN, self.stored),)
        return Select(self.rows, where=present, order=(Sort(self.stored, self.desc),), limit=self.count)

    def up_to(self, last: Cell) -> Select | None:
        """The query over just the rows that reach `last`, which is in the column's own zone."""
        if not isinstance(last, int | float | Decimal | date):
            return None
        context = Context(datetime.min, self.by.type.zone or "UTC", Calendar(), verbatim=True)
        reaches = compare(context, self.by, Const(last, self.by.type), op="gte" if self.desc else "lte")
        query = Select(self.rows, where=(reaches,))
        for select in reversed(self.above):
            query = replace(select, source=query)
        return query


def leading_rows(bound: Bound) -> Leading | None:
    top = bound.relation
    above, rows = _down_to_rows(top)
    if top.limit and top.order and top.group is None and not (top.where or top.joins):
        sort, count = top.order[0], top.limit + top.offset
    elif isinstance(rows, Select) and (extreme := _extreme(rows, bound)):
        inner, rows = _down_to_rows(rows)
        above, sort, count = above + inner, extreme, 1
    else:
        return None
    by = sort.by
    if not (isinstance(by, Field) and by.stored and (by.type.numeric or by.type.temporal)):
        return None
    reads = (part.reads.get(by) for part in descend(rows) if isinstance(part, Scan))
    indexed = any(read and read.column.indexed for read in reads) and by.stored.form not in ("text", "json")
    # Groups and windows are worked out from every row, so nothing would be saved on them.
    plain = not isinstance(rows, Select) or is_rowwise(rows)
    if not (indexed and plain and {by, by.stored} <= outputs(rows)):
        return None
    return Leading(above, rows, by, by.stored, sort.desc, count)


def has_enough(narrowed: Select, rows: Sequence[Row]) -> bool:
    """Whether the rows beyond the bound would have added nothing."""
    return len(rows) == (narrowed.limit or 1) and any(cell is not None for cell in rows[0])


def _down_to_rows(top: Select) -> tuple[tuple[Select, ...], Relation]:
    """`top` and the selects below it that only compute columns, and then what those read."""
    above = [top]
    while isinstance(part := above[-1].source, Select) and part.source:
        if part.where or part.joins or not is_rowwise(part):
            break
        above.append(part)
    return tuple(above), part or top


def _extreme(grouped: Select, bound: Bound) -> Sort | None:
    """The order whose first value is the whole result, if it is."""
    shown = [output.field for output in bound.outputs]
    if grouped.group != () or list(grouped.defines) != shown or len(shown) != 1 or bound.violations:
        return None
    match grouped.defines[shown[0]], grouped.source:
        case Call(args=(Field() as value,)) as call, Select() as rows if call.sql in (MIN, MAX):
            return Sort(rows.defines.get(value, value), call.sql is MAX)
    return None
