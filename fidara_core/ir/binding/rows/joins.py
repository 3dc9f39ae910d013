"""Binds a step's joins, and records which of them can repeat a row.

Before:
    {from: customers, select: [name], join: [{table: orders, kind: has}]}

After:
    SELECT name INNER ON stored id = stored customer_id WHERE a IS NOT NULL
      customers(name, stored id)
      SELECT 1 AS a, stored customer_id GROUP BY stored customer_id
        SELECT stored customer_id
          orders(stored customer_id)
"""

from collections.abc import Sequence
from dataclasses import replace

from fidara_core.catalogue.inference import plain_label
from fidara_core.catalogue.paths import parent_paths
from fidara_core.errors import PlanError
from fidara_core.ir.binding.derive.layers import WindowLayers
from fidara_core.ir.binding.derive.predicates import bind_conditions
from fidara_core.ir.binding.model import words
from fidara_core.ir.binding.model.grains import keyed_by
from fidara_core.ir.binding.model.state import Binder, TableUse
from fidara_core.ir.binding.model.values import Value, exprs_of, grains_of, words_of
from fidara_core.ir.binding.model.violations import assert_none, violations_of
from fidara_core.ir.binding.rows.joined import BoundJoin, joined
from fidara_core.ir.binding.rows.matches import Match, Pair, find_match
from fidara_core.ir.binding.rows.rows import Rows, Translate, rows_of
from fidara_core.ir.binding.sources.earlier_steps import Environment, StepSource
from fidara_core.ir.binding.sources.paths import Path
from fidara_core.ir.binding.sources.tables import Source, TableSource, same_key
from fidara_core.ir.expressions import (
    BOOLEAN,
    INTEGER,
    Call,
    Expr,
    Field,
    Over,
    Sort,
    dates_in,
    stored_keys,
    whole,
)
from fidara_core.ir.functions import FUNCTIONS, apply
from fidara_core.ir.functions.coercion import unify
from fidara_core.ir.functions.dates import date_of
from fidara_core.ir.functions.logic import EQUAL, IS_NULL, NOT_NULL, TRUE, any_of, compare, equal
from fidara_core.ir.plan import Join, Step
from fidara_core.ir.relations import Relation, Select
from fidara_core.text import plural


def bind_rows(
    env: Environment, step: Step, layers: WindowLayers | None = None, translate: Translate | None = None
) -> Rows:
    """Binds a step's `from` and its joins. The caller then applies its conditions, with `Rows.restrict`."""
    rows = Rows(env, step, layers, translate)
    for join in step.join:
        bind_join(rows, join)
    for predicate in rows.in_joins():
        if predicate.date_range:
            rows.note_date(predicate.date_range.date)
    return rows


def bind_join(rows: Rows, join: Join) -> None:
    rows.binder.joins = True
    before = list(dict.fromkeys(rows.sources.values()))
    source = rows.add_source(join.table, join.as_)
    match = find_match(rows, join, before, source)
    rows.followed.append((join, match.path))
    rows.read |= grains_of(pair.left for pair in match.pairs)
    rows.linked_dates += [dates_in(pair.left.expr, pair.right.expr) for pair in match.pairs]
    if match.path:
        _note_chosen_key(rows, match.path, named=bool(join.via))
    if join.kind in ("left", "inner") and not rows.context.verbatim and _is_rate_of_exact_day(match, source):
        raise PlanError(
            f"{join.table} may have no row for a given day, which would drop that day's amounts. "
            'Join it with "kind": "latest", and "op": "gte" between the dates.'
        )
    if match.up and isinstance(source, TableSource) and join.kind in ("left", "inner") and not join.where:
        _look_up(rows, join, source, match.up)
        return
    if isinstance(source, TableSource) and any(other.grain.table is source.table for other in before):
        source.kin = _kin(join, match)
    own = [rows.record(predicate) for predicate in bind_conditions(rows.resolver_from(source), join.where)]
    _assert_join_filter_sound(rows, source, own)
    if join.kind in ("has", "has_no"):
        rows.only_tested.append(rows.sources.pop(source.alias))
        _has(rows, join, source, match, own)
        return
    _note_determinants(rows, source, match)
    if isinstance(source, TableSource):
        source.labels_only = bool(match.up) or join.kind == "latest"
    rows.join_predicates += [(join.kind, predicate) for predicate in own]
    if own and join.kind == "left":
        rows.read -= set(source.grains())
        rows.binder.filtered_joins.append((join, rows, source.alias))
    if own:
        rows.binder.notes[words.say("only_joined", rows=source.spoken, conditions=words_of(own))] = None
    for grain in source.grains() + (rows.grains() if join.kind == "full" else []):
        grain.optional |= join.kind in ("left", "full", "latest")
    if join.kind == "latest":
        _latest(rows, source, match, own)
        return
    on = (*(_compared(rows, pair) for pair in match.pairs), *exprs_of(own))
    kind, earlier = "inner" if join.kind == "cross" else join.kind, tuple[Expr, ...]()
    if kind == "full":
        # Applied after a full join, the earlier joins' predicates would drop the rows that only this table has.
        earlier = exprs_of(rows.predicates)
        rows.predicates = [replace(predicate, expr=TRUE) for predicate in rows.predicates]
    rows.joins.append(BoundJoin(kind, source.relation, on, source, earlier))


def refuse_unused_join_filters(binder: Binder) -> None:
    """Refuses a left join that has a `where` but whose columns are never read.

    A left join keeps every row, so it does nothing. The planner must have meant it as a filter.
    """
    joins = [(join, rows_of(rows).sources[alias]) for join, rows, alias in binder.filtered_joins]
    read = [join for join, source in joins if not rows_of(source.rows).read.isdisjoint(source.grains())]
    for join, source in () if binder.context.verbatim else joins:
        if all(join is not other for other in read):
            raise PlanError(
                f"Step {source.rows.step.name!r}: the `where` of the left join to {source.alias} filters nothing, "
                'since every row is kept and none of its columns is used. Join it as "has" or "has_no".'
            )


def _assert_join_filter_sound(rows: Rows, source: Source, predicates: Sequence[Value]) -> None:
    own = [predicate for predicate in predicates if predicate.grains <= set(source.grains())]
    sound = tuple(predicate.expr for predicate in own if not predicate.violations)
    one_row_steps = [join for join in rows.joins if join.kind == "lookup"]

    def candidates() -> Relation:
        return Select(joined(source.relation(), one_row_steps, ()), where=sound)

    assert_none(rows.binder, violations_of(own), candidates)


def _note_chosen_key(rows: Rows, path: Path, *, named: bool) -> None:
    """If several keys lead to the joined table, adds a note that says which was followed, unless that is obvious."""
    catalogue, holder, parent = rows.binder.catalogue, path.start, path.keys[-1].table
    for key in path.keys:
        rivals = [other.table for other in holder.foreign_keys if other != key]
        if key.table in rivals or (named and any(parent_paths(catalogue, name, parent) for name in rivals)):
            subject = words.rows_words(catalogue.tables[parent])
            role = words.lowered(words.role(holder.columns[key.columns[0]]))
            if plural(role).casefold() != subject.casefold():
                rows.binder.notes[words.say("matched_by", rows=subject, role=role)] = None
        holder = catalogue.tables[key.table]


def _is_rate_of_exact_day(match: Match, source: Source) -> bool:
    """Whether this looks up an exchange rate by a row's currency and its exact date."""

    def unit_columns(of: TableUse) -> set[str]:
        return {column.unit_column for column in of.table.columns.values() if column.unit_column}

    if match.up or not isinstance(source, TableSource) or unit_columns(source):
        return False
    origins = [pair.left.origin for pair in match.equalities if pair.left.origin]
    by_currency = any(origin.column.name in unit_columns(origin.source) for origin in origins)
    return by_currency and any(pair.right.expr.type.temporal for pair in match.equalities)


def _has_words(rows: Rows, join: Join, source: Source) -> str:
    """A row has "invoices (overdue)", but it is among "revenue by customer (top 5 by revenue)"."""
    if not isinstance(source, StepSource):
        return words.say(join.kind, rows=source.spoken)
    if not source.step.grouped:
        return words.say(join.kind, rows=source.reading.in_full)
    key = "combine_intersect" if join.kind == "has" else "combine_except"
    among = words.say(key, step=source.reading.in_full)
    # In a list of orders, it is their customers that are among the top five.
    is_of_others = source.spoken not in (rows.first.spoken, words.say("any_rows"))
    return words.say("filter_of", owner=source.spoken, filter=among) if is_of_others else among


def _kin(join: Join, match: Match) -> str:
    """What a table that is joined to itself is called: by the key that leads to it, or by an alias that is a word."""
    key = match.pairs[0].left.origin if len(match.pairs) == 1 else None
    if key and any(each.columns == (key.column.name,) for each in key.source.table.foreign_keys):
        return words.role(key.column)
    alias = join.as_ or ""
    return plain_label(alias) if len(alias) > 3 and alias[-1].isalpha() else ""


def _look_up(rows: Rows, join: Join, stand_in: TableSource, path: Path) -> None:
    """A plain join to a parent is the same lookup that naming one of its columns makes."""
    holder, link = path.last_link()
    parent = holder.parent(link)
    parent.alias = parent.grain.name = stand_in.alias
    rows.sources[stand_in.alias] = parent
    rows.binder.sources.remove(stand_in)
    if join.kind == "inner":
        key = parent.field(link.key.references[0])
        rows.predicates.append(Value(NOT_NULL(BOOLEAN, key.stored or key), ""))


def _compared(rows: Rows, pair: Pair) -> Expr:
    if pair.declared:
        return same_key(rows.context, pair.left.expr, pair.right.expr)
    predicate = apply(FUNCTIONS[pair.op], [pair.left.expr, pair.right.expr], rows.context)
    if pair.op != "neq":
        return predicate
    present = [NOT_NULL(BOOLEAN, side.expr) for side in (pair.left, pair.right)]
    return apply(FUNCTIONS["and"], [predicate, *present], rows.context)


def _note_determinants(rows: Rows, source: Source, match: Match) -> None:
    lefts, rights = [pair.left for pair in match.equalities], [pair.right for pair in match.equalities]
    for grain in source.grains():
        grain.joined_on.update(value.expr for value in lefts)
    for grains, own, others in ((source.grains(), rights, lefts), (rows.grains(), lefts, rights)):
        for grain in keyed_by({value.expr for value in own}, grains):
            grain.determinants.append(grains_of(others))
    for pair in match.equalities:
        # The target of a declared key is unique, even where it is not the primary key.
        for target, holder in ((pair.right, pair.left), (pair.left, pair.right)):
            if pair.declared and _is_target(target, holder):
                next(iter(target.grains)).determinants.append(holder.grains)


def _is_target(target: Value, holder: Value) -> bool:
    if not (target.direct_origin and holder.origin):
        return False
    table, column = target.direct_origin.name
    return any(
        (key.columns, key.table, key.references) == ((holder.origin.column.name,), table, (column,))
        for key in holder.origin.source.table.foreign_keys
    )


def _has(rows: Rows, join: Join, source: Source, match: Match, own: list[Value]) -> None:
    """Binds `has` and `has_no` as a join to the table's distinct keys. The emitter may find a quicker way."""
    inside = set(source.grains())
    if len(match.equalities) < len(match.pairs) or not all(value.grains <= inside for value in own):
        raise PlanError(
            f"A {join.kind} join takes only equalities in `on`, and tests only its own table in `where`."
        )
    found, keys, on = Field(INTEGER), {}, []
    collated = all(pair.declared and stored_keys(pair.left.expr, pair.right.expr) for pair in match.pairs)
    for pair in match.pairs:
        sides = [pair.left.expr, pair.right.expr]
        left, right = (collated and stored_keys(*sides)) or unify(rows.context, sides)
        key = Field(right.type, raw=collated)
        keys[key] = right
        on.append(EQUAL(BOOLEAN, left, key) if collated else equal(rows.context, left, key))

    def relation() -> Relation:
        matching = Select(source.relation(), keys, where=exprs_of(own))
        if not keys:
            return Select(matching, {found: whole(1)}, limit=1)
        return Select(matching, {found: whole(1)}, group=tuple(keys), collated=collated)

    rows.joins.append(BoundJoin("inner" if join.kind == "has" else "left", relation, tuple(on)))
    spoken = words.with_asides(_has_words(rows, join, source), [each.words for each in own])
    predicate = (NOT_NULL if join.kind == "has" else IS_NULL)(BOOLEAN, found)
    children = frozenset(source.grains()) if own and join.kind == "has" and not match.up else frozenset()
    rows.predicates.append(Value(predicate, spoken, grains=children))


def _latest(rows: Rows, source: Source, match: Match, own: list[Value]) -> None:
    """Binds a `latest` join. Each row of the joined table is valid from its own date until that of the next."""
    dated = [pair for pair in match.pairs if pair.op != "eq"]
    if (
        len(dated) != 1
        or dated[0].op not in ("gte", "gt")
        or not all(t.grains <= set(source.grains()) for t in own)
    ):
        raise PlanError(
            'A latest join needs, in `on`, one {"left": the row\'s date, "op": "gte", "right": the joined table\'s '
            "date} beside any equalities, and tests only its own table in `where`."
        )
    context, op = rows.context, dated[0].op
    day, start = dated[0].left.expr, dated[0].right.expr
    if day.type.temporal and day.type.kind != start.type.kind:
        day, start = date_of(context, day), date_of(context, start)
    order = (Sort(dated[0].right.expr), *map(Sort, _tie_breakers(source)))
    following = apply(FUNCTIONS["lead"], [start], context)
    assert isinstance(following, Call)
    until = Field(start.type)
    window = replace(following, over=Over(tuple(pair.right.expr for pair in match.equalities), order))

    def relation() -> Relation:
        return Select(source.relation(), {until: window}, where=exprs_of(own))

    still = any_of([IS_NULL(BOOLEAN, until), compare(context, day, until, op="lt" if op == "gte" else "lte")])
    on = (*(_compared(rows, pair) for pair in match.equalities), compare(context, day, start, op=op), still)
    source.grain.determinants.append(grains_of(pair.left for pair in match.pairs))
    source.grain.latest = True
    rows.joins.append(BoundJoin("left", relation, on, source))
    rows.binder.notes[words.say("latest_joined", rows=source.spoken, date=dated[0].left.words)] = None


def _tie_breakers(source: Source) -> Sequence[Expr]:
    """Of two rows with one date, the same must win on every run and engine."""
    if source.grain.keys:
        return source.grain.identity
    if isinstance(source, TableSource):
        return [source.field(name) for name in source.table.own_columns]
    return [source.value(name).actual().expr for name in source.names()]
