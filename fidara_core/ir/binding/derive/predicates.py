"""Binds conditions to predicates, and records what each picks: a period, a unit, or rows that a default excludes.

A period becomes a range of days. A looser range on the stored column lets the engine use its index.

Before:
    {from: orders, select: [id], where: [{ref: day, op: lt, period: {unit: year, year: 2025}}]}

After:
    SELECT id WHERE stored day < '2025-01-03' AND day < '2025-01-01'
      orders(id, stored day, day)
"""

from collections.abc import Sequence
from dataclasses import replace

from fidara_core.errors import PlanError
from fidara_core.ir.binding.derive.resolver import Resolver
from fidara_core.ir.binding.model import words
from fidara_core.ir.binding.model.grains import determined_by
from fidara_core.ir.binding.model.state import NamedUse, Selection
from fidara_core.ir.binding.model.values import CalendarPeriod, DateRange, Pinned, Rank, Value, grains_of
from fidara_core.ir.binding.sources.defaults import SEARCHES
from fidara_core.ir.binding.sources.trees import in_subtree
from fidara_core.ir.expressions import BOOLEAN, DATE, Const, Expr
from fidara_core.ir.functions import FUNCTIONS, Function, find_function
from fidara_core.ir.functions.coercion import read_as
from fidara_core.ir.functions.logic import NOT_NULL, all_of, day_span, whole_day, within
from fidara_core.ir.lookup import choices
from fidara_core.ir.periods import Span, period_bounds, period_words, span_words
from fidara_core.ir.plan import Condition, Period

PERIOD_OPS = ("in_period", "eq", "gte", "lte", "lt", "gt")
EQUALITIES = ("eq", "in", "neq", "not_in")
NEGATIONS = {"neq": "eq", "not_in": "in", "not_named": "named", "not_contains": "contains"}
# The selection that each of these ops amounts to: an op, and values to use in place of its arguments.
PICKS = {"eq": ("in", None), "is_true": ("in", (1,)), "is_false": ("in", (0,))}


def bind_conditions(resolver: Resolver, conditions: Sequence[Condition]) -> list[Value]:
    """One predicate for each condition. Conditions that share an `any` label are joined by OR."""
    sets: dict[str | int, list[Value]] = {}
    for index, condition in enumerate(conditions):
        sets.setdefault(condition.any or index, []).append(_condition(resolver, condition))
    return [
        predicates[0] if len(predicates) == 1 else resolver.call(FUNCTIONS["or"], predicates)
        for predicates in sets.values()
    ]


def _condition(resolver: Resolver, condition: Condition) -> Value:
    function = find_function(condition.op, "test")
    subject = resolver.value(condition.ref)
    if function.name in ("named", "not_named"):
        if subject.origin is None:
            raise PlanError(
                f"`named` tests a table's own column, which {condition.ref!r} is not. Use eq or contains."
            )
        source = subject.origin.source
        alias = source.alias if source.rows.step is resolver.step else None
        resolver.binder.named[id(condition)] = NamedUse(condition, source.table, subject.origin.column, alias)
    args = list(map(resolver.argument, condition.args))
    plain = all(isinstance(arg.expr, Const) for arg in args)
    if not (condition.below or (plain and _names_a_branch(resolver, function, subject))):
        value = bind_predicate(resolver, function, [subject, *args], condition.period)
        return (
            _of_real_rows(subject, value)
            if function.name in NEGATIONS and not resolver.context.verbatim
            else value
        )
    if not (subject.direct_origin and plain):
        raise PlanError(f"`below` tests a table's own column against plain values. See {condition.ref!r}.")
    positive = FUNCTIONS[NEGATIONS.get(function.name, function.name)]
    inside = in_subtree(
        subject, lambda top: bind_predicate(resolver, positive, [top, *args], condition.period)
    )
    return inside if positive is function else resolver.call(FUNCTIONS["not"], [inside])


def _of_real_rows(subject: Value, negation: Value) -> Value:
    """Makes a negation false where a left join found no row.

    Otherwise a customer with no orders would count as having one that "is not shipped".
    """
    source = subject.direct_origin.source if subject.direct_origin else None
    if source is None or source.labels_only or not source.grain.optional:
        return negation
    grains = source.rows.grains()
    if source.grain in determined_by(grains[:1], grains):
        return negation
    return replace(negation, expr=all_of([negation.expr, NOT_NULL(BOOLEAN, source.grain.present)]))


def _names_a_branch(resolver: Resolver, function: Function, subject: Value) -> bool:
    """Whether the condition names a category, and so means its subcategories too.

    That is assumed only of a tree whose key says "parent". A manager's sales do not include the team's.
    """
    origin = subject.direct_origin
    if resolver.context.verbatim or function.name not in (*EQUALITIES, "named", "not_named") or not origin:
        return False
    source, table = origin.source, origin.source.table
    filed = [o.table for o in resolver.binder.sources if o.rows is source.rows and o.table is not table]
    return (
        table.is_tree
        and origin.column.name in table.name_columns
        and any(key.table == table.name for other in filed for key in other.foreign_keys)
    )


def bind_predicate(resolver: Resolver, function: Function, args: list[Value], period: Period | None) -> Value:
    if not args:
        raise PlanError(f"{function.name} needs something to test.")
    subject, *others = args
    if period or function.name == "in_period":
        return _in_period(resolver, function.name, subject, period)
    days = [whole_day(resolver.context, subject.expr, other.expr) for other in others]
    if function.name in PERIOD_OPS and len(days) == 1 and days[0]:
        span = day_span(function.name, days[0])
        return _in_span(resolver, subject, span, span_words(span, words.locale()))
    if function.name == "between" and len(days) == 2 and days[0] and days[1]:
        span = Span(days[0].start, days[1].end)
        return _in_span(resolver, subject, span, span_words(span, words.locale()))
    dated = subject.kind.year_of if isinstance(subject.kind, CalendarPeriod) else None
    if (
        dated
        and not resolver.context.verbatim
        and (years := _years(resolver, function.name, subject, others))
    ):
        spoken = words.call_words(function.name, [arg.words for arg in args])
        return replace(_in_span(resolver, dated, years, ""), words=spoken)
    if function.name in EQUALITIES:
        args = _with_labels(resolver, subject, others)
    value = resolver.call(function, args)
    if (
        isinstance(subject.kind, Rank)
        and function.name in ("eq", "lte")
        and isinstance(top := others[0].expr, Const)
    ):
        by = subject.kind.by
        spoken = (
            words.top_words(by, top.value)
            if function.name == "lte" or top.value == 1
            else words.say("place", place=top.value, order=words.order_words([by]))
        )
        value = replace(value, words=words.per(spoken, subject.kind.within))
    if function.name == "is_false" and any(each.label == subject.label for each in resolver.binder.filters):
        name = words.lowered(subject.label)
        before, _, after = subject.words.rpartition(name)
        value = replace(value, words=before + words.say("filter_not", filter=name) + after)
    inner = () if function.name in ("not", "is_false") else value.selections
    own = _selections(resolver, function.name, subject, others)
    one_text = own and own[0].op == "in" and len(own[0].values) == 1 and isinstance(own[0].values[0], str)
    return replace(
        value,
        selections=(*inner, *own),
        kind=Pinned(subject.expr, str(own[0].values[0])) if one_text else None,
        snapshot=next((arg.snapshot for arg in args if arg.snapshot), None),
    )


def _in_period(resolver: Resolver, op: str, subject: Value, period: Period | None) -> Value:
    if period is None or op not in PERIOD_OPS:
        raise PlanError(
            f"A `period` goes with one of these ops, and in_period needs one: {choices(PERIOD_OPS)}."
        )
    if not subject.expr.type.temporal:
        raise PlanError(f"A period needs a date, but {subject.words} is a {subject.expr.type.kind}.")
    today, calendar = resolver.context.today, resolver.context.calendar
    bounds = period_bounds(period, today, calendar)
    span = day_span(op, bounds)
    if op in ("in_period", "eq"):
        spoken = period_words(period, today, calendar, words.locale())
    elif bounds.start and bounds.end and not period.rolling:
        spoken = words.say(f"period_{op}", days=span_words(bounds, words.locale()))
    else:
        spoken = span_words(span, words.locale())
    return _in_span(resolver, subject, span, spoken)


def _years(resolver: Resolver, op: str, subject: Value, others: list[Value]) -> Span | None:
    """The span of days that a condition on a year's number allows."""
    years = [other.expr.value for other in others if isinstance(other.expr, Const)]
    if len(years) != len(others) or len(years) != (2 if op == "between" else int(op in PERIOD_OPS)):
        return None
    spans = [
        period_bounds(
            Period(unit=subject.period, year=year), resolver.context.today, resolver.context.calendar
        )
        for year in years
        if isinstance(year, int) and 1000 < year < 9000
    ]
    return day_span(op, Span(spans[0].start, spans[-1].end)) if spans and len(spans) == len(years) else None


def _in_span(resolver: Resolver, subject: Value, span: Span, spoken: str) -> Value:
    dates, shift = subject.dates, resolver.shift
    if subject.period and subject.expr.type == DATE:
        span = span.of_periods_starting_in_it(subject.period, resolver.context.calendar)
    read = span
    if shift and shift.kind == "history" and dates & shift.dates:
        read = Span(None, span.end)
    elif shift and subject.unmoved:
        # Moving the bounds back, rather than the column on, keeps its index usable.
        span = read = span.moved(shift.unit, -shift.count)
    expr = within(resolver.context, subject.actual().expr, read)
    if subject.origin:
        subject.origin.source.spans.append((subject.origin.column.name, span))
    elif subject.period:
        for source in (source for source in resolver.binder.sources if source.grain in subject.grains):
            source.spans += [(name, span) for table, name in dates if table == source.table.name]
    bounds = [("gte", span.start), ("lt", span.end)]
    selections = [
        Selection(subject.origin.source, subject.origin.column.name, op, (day,))
        for op, day in bounds
        if day and subject.origin
    ]
    return Value(
        expr,
        words.call_words("in_period", [subject.words, spoken]),
        grains=grains_of([subject]),
        layer=subject.layer,
        selections=tuple(selections),
        kind=DateRange(subject, span),
    )


def _with_labels(resolver: Resolver, subject: Value, others: list[Value]) -> list[Value]:
    """An equality's arguments, checked against the column's options and worded as people know them."""
    origin = subject.origin
    if origin is None:
        return [subject, *others]
    if others and all(other.label and isinstance(other.expr, Const) for other in others):
        table = origin.source.table
        if origin.column.name in table.primary_key:
            subject = replace(subject, words=words.lowered(words.row_words(table)))
        return [subject, *others]
    options = origin.column.values.options if origin.column.values else ()
    labels = {str(option.value): option.label for option in options}
    spoken = []
    for other in others:
        plain = other.expr.value if isinstance(other.expr, Const) and subject.expr.type != BOOLEAN else None
        if labels and plain is not None and str(plain) not in labels and not resolver.context.verbatim:
            raise PlanError(
                f"{origin.column.name} has no value {str(plain)!r}. Its values: {choices(labels, str(plain))}."
            )
        spoken.append(replace(other, words=labels[str(plain)]) if str(plain) in labels else other)
    return [subject, *spoken]


def _selections(resolver: Resolver, op: str, subject: Value, others: list[Value]) -> list[Selection]:
    plain: list[Expr] = [other.expr for other in others]
    if subject.origin is None or not all(isinstance(expr, Const) for expr in plain):
        return []
    kind = "string" if op in SEARCHES else subject.expr.type.kind
    values = tuple(read_as(expr, kind, resolver.context).value for expr in plain if isinstance(expr, Const))
    if subject.expr.type == BOOLEAN and op in ("neq", "not") and None not in values:
        op, values = "in", (int(not (values or (1,))[0]),)
    if op in ("neq", "not", "and", "or") or (op.startswith("not_") and op != "not_null") or None in values:
        return []
    source, column = subject.origin.source, subject.origin.column.name
    if op == "between":
        return [Selection(source, column, "gte", values[:1]), Selection(source, column, "lte", values[1:])]
    op, fixed = PICKS.get(op, (op, None))
    if op == "in" and not (fixed or values):
        return []
    return [Selection(source, column, op, fixed or values)]
