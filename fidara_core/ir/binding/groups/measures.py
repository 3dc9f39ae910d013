"""Binds one aggregate: over which rows, each counted how often, and in what unit."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from fidara_core.errors import PlanError
from fidara_core.ir.binding.groups.fan_out import (
    UNAFFECTED_BY_DUPLICATES,
    check_split_by_child,
    identity_of,
    in_many_groups,
    measured_grain,
    overlapping_keys,
    refuse_double_counting,
)
from fidara_core.ir.binding.groups.grouping import Grouping, Pass, RowSet
from fidara_core.ir.binding.groups.snapshots import latest_date, snapshot_of_groups, snapshot_to_sum
from fidara_core.ir.binding.model import units, words
from fidara_core.ir.binding.model.blanks import without_blanks
from fidara_core.ir.binding.model.grains import Grain, repeated
from fidara_core.ir.binding.model.namesakes import keys_of_names
from fidara_core.ir.binding.model.state import SnapshotUse, any_row
from fidara_core.ir.binding.model.values import (
    Amount,
    CalendarPeriod,
    MeasureTraits,
    Unit,
    Value,
    Violation,
    exprs_of,
)
from fidara_core.ir.binding.model.violations import assert_none, by_message, violations_of
from fidara_core.ir.binding.rows.rows import RowResolver, Rows
from fidara_core.ir.binding.sources.defaults import default_predicates
from fidara_core.ir.binding.sources.tables import Source
from fidara_core.ir.expressions import BOOLEAN, Call, Const, Expr, Field, field_for, rewrite, whole
from fidara_core.ir.functions import Function, apply, find_function
from fidara_core.ir.functions.aggregates import COUNT, COUNT_DISTINCT, COUNT_ROWS, MAX
from fidara_core.ir.functions.logic import all_of, only_if
from fidara_core.ir.plan import Measure


def aggregate_of(measure: Measure) -> Function:
    if measure.fn is None:
        raise PlanError(f"The measure {measure.name!r} needs `fn` or `metric`.")
    return find_function(
        "count_distinct" if measure.fn == "count" and measure.distinct else measure.fn, "aggregate"
    )


def arguments(resolver: RowResolver, measure: Measure) -> list[Value]:
    """A count may name a table in place of a column, and a metric's bare count is of its own table."""
    if measure.fn in ("count", "count_distinct") and len(measure.args) <= 1:
        ref = measure.args[0].ref if measure.args else None
        source = resolver.home if not measure.args else _named_source(resolver, ref or "")
        if source:
            resolver.rows.read.add(source.grain)
            return [Value(source.grain.present, source.spoken, grains=frozenset({source.grain}))]
    args = [resolver.argument(arg).actual_date() for arg in measure.args]
    if len(args) == 1 and aggregate_of(measure).name == "count_distinct" and not resolver.context.verbatim:
        args = [_record_named(resolver, args[0])]
    if args and not resolver.from_sql:
        if measure.fn == "sum" and not measure.sum_anyway:
            _refuse_sum_of_rates(args[0])
        args[0] = without_blanks(resolver.context, args[0])
    counts = measure.fn in ("count", "count_distinct")
    return args if counts or resolver.context.verbatim else [arg.or_zero() for arg in args]


def _note_rows_with_no_value(rows: Rows, value: Value) -> None:
    """The average days to ship leaves out the orders that are still waiting, which are the slowest."""
    origin = value.origin
    if origin and origin.column.formula and not origin.column.additive:
        whose, label = words.rows_words(origin.source.table), words.lowered(origin.column.label)
        rows.binder.notes[words.say("not_averaged", rows=whose, label=label)] = None


def _refuse_sum_of_rates(value: Value) -> None:
    if value.amount.rate or value.amount.percent:
        raise PlanError(
            f"{value.words} is a price, rate or score, so its sum means nothing. Add up the amount that it "
            "gives (such as price times quantity), or take its average. Only if each row's value is an amount "
            'in itself, or the user asked for this very sum, set "sum_anyway": true on the measure.'
        )


def _record_named(resolver: RowResolver, name: Value) -> Value:
    """A distinct count of names counts the records' keys instead, so that two customers with one name are two."""
    if name.origin is None or name.origin.source.grain is resolver.rows.first.grain:
        return name
    keys = keys_of_names(resolver.binder.catalogue, [name], resolver.keys)
    return replace(keys[0], words=name.words) if len(keys) == 1 else name


def _named_source(resolver: RowResolver, ref: str) -> Source | None:
    rows = resolver.rows
    if ref in rows.sources:
        return rows.sources[ref]
    if ref in resolver.derives or any(source.find(ref) for source in rows.sources.values()):
        return None
    return rows.qualified(ref, resolver.home)


def bind_measure(
    grouping: Grouping,
    rowset: RowSet,
    measure: Measure,
    args: list[Value],
    predicates: list[Value],
    about: Expr | None = None,
) -> Value:
    """Adds the aggregate to a pass of the row set. It lists only the groups with a row that passes `about`."""
    rows, function = rowset.rows, aggregate_of(measure)
    if not args and (function.name != "count" or measure.distinct):
        raise PlanError(f"The measure {measure.name!r} needs the column that it is taken of, in args.")
    if len(args) == 1 and any(args[0].expr is grain.present for grain in args[0].grains):
        function = find_function("count", "aggregate")
    if function.name in ("avg", "median"):
        _note_rows_with_no_value(rows, args[0])
    in_base = None
    if function.units != "none":
        converted = [units.in_base(arg) for arg in args]
        args = [_in_one_unit(grouping, rowset, arg) for arg in args]
        by_unit = function.units == "same" and args[0].unit and args[0].unit.varies
        if by_unit and converted[0].unit and not converted[0].unit.varies:
            # Totals in different currencies can be ranked or added later only in the base unit, so compute that too.
            in_base = bind_measure(grouping, rowset, measure, converted, predicates, about)
    grain = measured_grain(rows, function, measure, args)
    fans_out = grain is not None and repeated([grain], rows.grains())
    whole_parents = (
        function.name == "sum"
        and grain is not None
        and check_split_by_child(rowset, grain, measure, predicates)
    )
    if function.name == "sum":
        refuse_double_counting(rowset, measure, args[0], grain)
    defaults = _defaults_of_parent(rows, grain)
    keeping = [*exprs_of(predicates), *defaults]

    counts_all_rows = function.name == "count" and not keeping and not fans_out and _always_present(args)
    operands: list[Expr] = [] if counts_all_rows else [arg.expr for arg in args] or [whole(1)]
    by_value = measure.distinct and function.name not in UNAFFECTED_BY_DUPLICATES
    snapshot = snapshot_to_sum(rowset, args[0], predicates) if function.name == "sum" and args else None
    identity = None
    if keeping:
        operands = [
            operand if index and isinstance(operand, Const) else only_if(all_of(keeping), operand)
            for index, operand in enumerate(operands)
        ]
    if by_value:
        identity = tuple(operands[:1])
    elif fans_out and grain and function.name not in UNAFFECTED_BY_DUPLICATES:
        identity = identity_of(rows, grain, args)
    pass_ = rowset.pass_for(identity, snapshot)
    pass_.wanted.append(about)

    def as_input(index: int, operand: Expr) -> Expr:
        if index and isinstance(operand, Const) and function.name in ("percentile", "list"):
            return operand
        field = field_for(operand)
        pass_.inputs[field] = operand
        return field

    def as_aggregate(node: Expr) -> Expr | None:
        if not (isinstance(node, Call) and node.sql.aggregate):
            return None
        field = field_for(node)
        pass_.aggregates[field] = node
        if node.sql in (COUNT, COUNT_ROWS, COUNT_DISTINCT):
            grouping.counts.add(field)
        elif function.name == "sum" and not snapshot:
            grouping.sums.add(field)
        return field

    inputs = [as_input(index, operand) for index, operand in enumerate(operands)]
    expr = rewrite(apply(function, inputs, rows.context), as_aggregate)
    of = args[0].amount if function.units == "same" else Amount()
    adds = function.name in ("sum", "count") and not by_value
    left = snapshot_of_groups(grouping, rowset, snapshot) if snapshot else None
    if snapshot and snapshot.table and not left and not rows.shift:
        rows.binder.snapshots.append(SnapshotUse(partial(latest_date, rowset, snapshot)))
    sound = [*(predicate.expr for predicate in predicates if not predicate.violations), *defaults]
    return Value(
        expr,
        _spoken(rows, function, args, predicates, grain if whole_parents else None, bool(snapshot)),
        role="measure",
        amount=Amount(of.unit, in_base, of.percent, rate=of.rate and function.name != "sum"),
        measure=MeasureTraits(
            additive=adds
            and not (left or any(map(units.is_percentage, args)) or in_many_groups(rowset, grain)),
            zero_if_empty=adds and not snapshot,
            is_count=function.name == "count",
            overlaps=overlapping_keys(grouping, rowset, function, args, grain),
            row_probes=(lambda: any_row(rows.relation(), *keeping),),
        ),
        kind=CalendarPeriod(args[0].period) if function.name in ("min", "max") and args[0].period else None,
        snapshot=left,
        violations=_violations_in_groups(rows, pass_, violations_of([*args, *predicates]), sound),
    )


def _violations_in_groups(
    rows: Rows, pass_: Pass, violations: Sequence[Violation], among: Sequence[Expr]
) -> tuple[Violation, ...]:
    """A group has a violation if one of its rows has. The same pass finds that out, which saves a query."""
    violations = [Violation(all_of([*among, p]), message) for message, p in by_message(violations).items()]
    if rows.shift and rows.shift.kind == "history":
        # These rows make up an opening balance. Their groups are dropped, so a flag on them would be lost.
        assert_none(rows.binder, violations, rows.relation)
        return ()
    found = []
    for violation in violations:
        in_row, in_group = Field(BOOLEAN), Field(BOOLEAN)
        pass_.inputs[in_row], pass_.aggregates[in_group] = violation.predicate, MAX(BOOLEAN, in_row)
        found.append(replace(violation, predicate=in_group))
    return tuple(found)


def _always_present(args: Sequence[Value]) -> bool:
    return all(
        arg.expr is grain.present and not grain.optional for arg in args for grain in arg.grains
    ) and all(arg.grains for arg in args)


def _in_one_unit(grouping: Grouping, rowset: RowSet, value: Value) -> Value:
    if not (value.unit and value.unit.varies):
        return value
    per_row = value.unit.per_row
    key = per_row and grouping.key_for(rowset, per_row.expr)
    if value.amount.base and not key:
        # The base unit may vary too, as each company's own currency does.
        return _in_one_unit(grouping, rowset, units.in_base(value))
    if per_row is None or per_row.origin is None:
        raise PlanError(
            f"{value.words} is in units that differ by row and cannot be read, so it cannot be added up."
        )
    return value.in_unit(Unit(per_row=(key or grouping.unit_key(rowset, per_row)).value))


def _defaults_of_parent(rows: Rows, grain: Grain | None) -> list[Expr]:
    """A parent that is only looked up keeps all its rows. Once it is measured, its defaults must apply."""
    source = next((source for source in rows.binder.sources if source.grain is grain), None)
    return (
        default_predicates(source, optional=True)
        if source and source.labels_only and source.rows is rows
        else []
    )


def _spoken(
    rows: Rows,
    function: Function,
    args: Sequence[Value],
    predicates: Sequence[Value],
    whole_of: Grain | None,
    last: bool,
) -> str:
    counted = [arg.words for arg in args] or [
        rows.first.spoken if len(rows.sources) == 1 else words.say("any_rows")
    ]
    origin = args[0].origin if args and function.name in ("count", "count_distinct") else None
    if origin and origin.source.table.primary_key == (origin.column.name,):
        counted = [words.rows_words(origin.source.table)]
    spoken = words.call_words(function.name, counted)
    asides = [each.words for each in predicates]
    if whole_of and whole_of.table:
        asides.append(words.say("of_whole", rows=words.rows_words(whole_of.table)))
    if last:
        asides.append(words.say("at_last_date"))
    return words.with_asides(spoken, asides)
