"""Finds fan-out: a join to a child table repeats the parent's rows, which would multiply the parent's amounts.

So each measure is given a grain, the table whose rows it counts once. If the joins repeat those, `passes.py`
first groups them by that table's key. A sum that no grain makes right is refused here.

Before:
    {from: orders, join: [{table: lines, kind: inner}], measures: [{name: sales, fn: sum, args: [{ref: total}]}]}

After:
    SELECT SUM(a)
      SELECT MAX(total) AS a GROUP BY id
        SELECT id, total INNER ON stored id = stored order_id
          orders(id, total, stored id)
          lines(stored order_id)
"""

from collections.abc import Sequence

from fidara_core.catalogue.paths import parent_paths
from fidara_core.errors import PlanError
from fidara_core.ir.binding.groups.grouping import Grouping, RowSet
from fidara_core.ir.binding.model.grains import Grain, determined_by, repeated
from fidara_core.ir.binding.model.values import Value, grains_of
from fidara_core.ir.binding.rows.rows import Rows
from fidara_core.ir.expressions import Expr, Field
from fidara_core.ir.functions import Function
from fidara_core.ir.plan import Measure

# Repeating a row changes none of these.
UNAFFECTED_BY_DUPLICATES = ("min", "max", "count_distinct")


def measured_grain(rows: Rows, function: Function, measure: Measure, args: Sequence[Value]) -> Grain | None:
    """The table whose rows the measure counts once each. None means the joined rows as they are."""
    every = rows.grains()
    if measure.per == "*":
        return None
    grains = set(grains_of(args))
    if measure.per:
        source = rows.qualified(measure.per)
        if source is None or not grains <= determined_by([source.grain], every):
            raise PlanError(
                f"`per` must name a table with one value of {measure.name!r} in each row, or be '*'."
            )
        return source.grain
    if not grains:
        if not rows.context.verbatim and repeated([rows.first.grain], every):
            names = " or ".join(rows.sources)
            raise PlanError(
                f"Say whose rows {measure.name!r} counts, by giving a table as its argument: {names}."
            )
        return None
    finest = [grain for grain in every if grain in grains and grains <= determined_by([grain], every)]
    finest = finest or [grain for grain in every if grains <= determined_by([grain], every)]
    if not finest and function.name not in UNAFFECTED_BY_DUPLICATES:
        names = " and ".join(sorted(grain.name for grain in grains))
        raise PlanError(
            f"{measure.name!r} mixes {names}, and each can have many rows for a row of the other. "
            "Aggregate each in a measure of its own, and derive the result from those."
        )
    return finest[0] if finest else None


def identity_of(rows: Rows, grain: Grain, args: Sequence[Value]) -> tuple[Expr, ...]:
    """The columns that tell apart the rows which a measure counts once.

    Where an outer join found no row, the key is null, yet an expression such as `coalesce` still has a value. The
    keys of the tables that this one determines are then added, so that such rows do not all merge into one.
    """
    has_value_without_row = grain.optional and not all(isinstance(arg.expr, Field) for arg in args)
    every = rows.grains()
    grains = (
        [other for other in every if other in determined_by([grain], every)]
        if has_value_without_row
        else [grain]
    )
    return tuple(field for member in grains for field in member.identity)


def in_many_groups(rowset: RowSet, grain: Grain | None) -> bool:
    """Whether one record of the grain can fall in several groups."""
    return grain is not None and not grains_of(rowset.keys.values()) <= determined_by(
        [grain], rowset.rows.grains()
    )


def overlapping_keys(
    grouping: Grouping, rowset: RowSet, function: Function, args: Sequence[Value], grain: Grain | None
) -> tuple[Value, ...]:
    """The group keys that can put one record in several groups. Adding those groups counts it twice."""
    every = rowset.rows.grains()
    if function.name == "count_distinct":
        origin, own = args[0].origin, frozenset({args[0].expr})
        grain = next((grain for grain in every if own in grain.keys), None)
        is_foreign_key = origin and any(
            key.columns == (origin.column.name,) for key in origin.source.table.foreign_keys
        )
        if not (grain or is_foreign_key):
            return ()
    elif function.name not in ("sum", "count") or grain is None:
        return ()
    fixed_by_grain = determined_by([grain], every) if grain else set()
    return tuple(
        key.value
        for key in grouping.keys
        if not (
            key.implied
            or rowset.keys[key.field].grains <= fixed_by_grain
            or any(rowset.keys[key.field].expr is a.expr for a in args)
        )
    )


def refuse_double_counting(rowset: RowSet, measure: Measure, term: Value, grain: Grain | None) -> None:
    """Refuses a sum in which one amount would be counted for more than one row or group.

    A measure's `whole` confirms that a parent's full amount is meant, and a `verbatim` plan is an admin's own SQL.
    """
    rows, every = rowset.rows, rowset.rows.grains()
    if measure.whole or rows.context.verbatim:
        return
    # In "order total less payment", summed over payments, the order's total would count once for each payment.
    for owner in sorted(term.amount.totals_of, key=lambda owner: owner.name):
        if not determined_by([owner], every).issuperset([grain] if grain else every):
            raise PlanError(
                f"{measure.name!r} would take an amount of {owner.name} again for each row joined to it. Sum each "
                'table\'s amounts in a measure of its own, and derive the result. If that is meant, set "whole": true.'
            )
    # Adding an earlier step's overlapping groups is safe only while each stays apart: grouped by, or held to one value.
    kept = {*(key.actual().expr for key in rowset.keys.values()), *rows.pinned}
    if merged := [key for key in term.measure.overlaps if key.expr not in kept]:
        raise PlanError(
            f"One record can be in {term.words} for more than one {merged[0].words}, so adding those counts it twice. "
            'Measure the total from the table itself. If that is meant, set "whole": true.'
        )


def check_split_by_child(rowset: RowSet, grain: Grain, measure: Measure, predicates: Sequence[Value]) -> bool:
    """Whether a parent's amount is grouped or filtered by its child's column, as order totals by product.

    Each product would get the whole order's total. If the child has amounts of its own, that is refused unless the
    measure says `whole`.
    """
    rows, parent, every = rowset.rows, grain.table, rowset.rows.grains()
    own = determined_by([grain], every)
    others_used = grains_of([*rowset.keys.values(), *rows.all_predicates(), *predicates]) - own
    if parent is None or not others_used:
        return False
    if measure.whole or rows.context.verbatim:
        return True
    catalogue = rows.binder.catalogue
    joined_on_the_way = {
        other for other in every if not others_used.isdisjoint(determined_by([other], every))
    }
    for child in sorted((others_used | joined_on_the_way) - own, key=lambda other: other.name):
        if (
            child.table
            and child.table is not parent
            and parent_paths(catalogue, child.table.name, parent.name)
        ):
            keys = {
                *child.table.primary_key,
                *(name for key in child.table.foreign_keys for name in key.columns),
            }
            amounts = [
                c.name
                for c in child.table.columns.values()
                if c.type in ("decimal", "number") and c.name not in keys
            ]
            if amounts or child.table.part_of:
                raise PlanError(
                    f"{measure.name!r} adds up whole {parent.name}, but the step groups or filters by their "
                    f"{child.table.name}. For the part that belongs to those, use the amounts of {child.table.name} "
                    f"({', '.join(amounts) or 'none'}). "
                    f'If whole {parent.name} are really meant, set "whole": true on the measure.'
                )
    return True
