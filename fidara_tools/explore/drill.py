"""Drill-down: from a plan that groups rows to one that lists the records behind one group."""

from collections.abc import Iterator, Sequence
from datetime import date, timedelta

from fidara_core import Data, PlanError
from fidara_core.catalogue import Catalogue, Column, ForeignKey, Table
from fidara_core.ir import (
    FUNCTIONS,
    Arg,
    Condition,
    Measure,
    Order,
    Period,
    PeriodUnit,
    Plan,
    ResultColumn,
    Step,
    find_table,
    made_from_measures,
    move,
    needed_derives,
    parent_path,
    refs_of,
)


def drill_down(plan: Plan, columns: Sequence[ResultColumn], row: Sequence[Arg], data: Data) -> Plan:
    """Raises `PlanError` where no list would be the right one."""
    place = _grouping_step(plan)
    step, cells = plan.steps[place], {column.name: cell for column, cell in zip(columns, row, strict=True)}
    if place < len(plan.steps) - 1:
        cells = {_last_part(column.ref or ""): cells[column.name] for column in columns}
        columns = data.check(plan.model_copy(update={"steps": plan.steps[: place + 1]})).columns
    keys = [column for column in columns if column.role in ("time", "dimension", "key")]
    shown = {_last_part(key.ref) for key in keys if key.ref and key.name in cells}
    if any(not key.ref or key.name not in cells for key in keys) or not shown.issuperset(
        map(_last_part, step.group)
    ):
        raise PlanError("The result does not show every key of its groups.")

    alias, table, counted = _measured(step, data.catalogue)
    where = [*_row_conditions(step), *counted, *(_pick(step, key, cells[key.name]) for key in keys)]
    own = alias == (step.as_ or step.from_)
    if not own and table.primary_key:
        where.append(Condition(ref=f"{alias}.{table.primary_key[0]}", op="not_null"))
    repeats = bool(step.join) or not own
    joined = [condition for join in step.join for condition in join.where]
    used = [ref for condition in (*where, *joined) for ref in refs_of(condition)]
    derive = needed_derives(
        step, [*used, *(side for join in step.join for on in join.on for side in (on.left, on.right))]
    )
    if (repeats and not table.primary_key) or any(FUNCTIONS[each.fn].kind == "window" for each in derive):
        raise PlanError("The records cannot be told apart, or a window would see fewer of them.")
    # A second mention of the owner's table, under a join of the plan's own, could mean other rows.
    plain = own and not step.join
    context = _context(table, data.catalogue) if plain else []
    columns_shown = _columns(alias, table, context, data.catalogue if plain else None)
    day = f"{alias}.{table.primary_date}" if table.primary_date in table.columns else None
    day = day or next((ref for ref in context if ref == _owners_date(table, data.catalogue)), None)
    listing = Step(
        name=step.name,
        from_=step.from_,
        as_=step.as_,
        join=step.join,
        derive=derive,
        where=where,
        select=columns_shown if context or derive or not own else [],
        distinct=repeats,
        order=[Order(ref=day, desc=True)] if day else [],
        lift=step.lift,
        balances_now=True,  # Records are listed as they stand today.
    )
    totals = [f"{alias}.{name}" for name, column in table.columns.items() if _is_amount(column)]
    return plan.model_copy(update={"steps": [*plan.steps[:place], listing], "totals": totals})


def _is_amount(column: Column) -> bool:
    return column.additive and not column.mixed_units and bool(column.unit or column.unit_column)


def _owners_date(table: Table, catalogue: Catalogue) -> str | None:
    owner = catalogue.tables.get(table.part_of.table) if table.part_of else None
    return f"{owner.name}.{owner.primary_date}" if owner and owner.primary_date in owner.columns else None


def _context(table: Table, catalogue: Catalogue) -> list[str]:
    """A line says little without its document's date and the names on it, such as the customer's."""
    if not (table.part_of and table.part_of.table in catalogue.tables):
        return []
    owner = catalogue.tables[table.part_of.table]
    names = [ref for key in owner.foreign_keys for ref in _names(table, key, catalogue, steps=2)]
    day = None if table.primary_date else _owners_date(table, catalogue)
    return [*filter(None, [day]), *names]


def _names(table: Table, key: ForeignKey, catalogue: Catalogue, steps: int = 1) -> list[str]:
    """The name of the record that a key leads to, if that key ends the only shortest way there."""
    path = parent_path(catalogue, table.name, key.table) if key.table != table.name else None
    if not path or len(path) != steps or path[-1] != key:
        return []
    return [f"{key.table}.{name}" for name in catalogue.tables[key.table].name_columns]


def _columns(alias: str, table: Table, context: list[str], catalogue: Catalogue | None) -> list[str]:
    """With a catalogue, a parent's name stands in for its id. A line's amounts come early, to be in sight."""
    named = {
        key.columns[0]: names
        for key in table.foreign_keys
        if catalogue and len(key.columns) == 1 and (names := _names(table, key, catalogue))
    }
    own = [ref for name in table.listed_columns for ref in named.get(name, [f"{alias}.{name}"])]
    amounts = [
        f"{alias}.{name}" for name in table.listed_columns if context and _is_amount(table.columns[name])
    ]
    return list(dict.fromkeys([*context, *amounts, *own]))


def _grouping_step(plan: Plan) -> int:
    """Later steps that only rank, filter or compare the groups are passed over."""
    places = {step.name: place for place, step in enumerate(plan.steps)}
    place = len(plan.steps) - 1
    while not (step := plan.steps[place]).combine:
        if step.measures:
            return place
        if step.join or step.group or places.get(step.from_, place) >= place:
            break
        place = places[step.from_]
    raise PlanError("No one step groups the rows.")


def _row_conditions(step: Step) -> list[Condition]:
    grouped = made_from_measures(step)
    late = [condition for condition in step.where if grouped.intersection(refs_of(condition))]
    early = [condition for condition in step.where if condition not in late]
    if {condition.any for condition in late if condition.any} & {condition.any for condition in early}:
        raise PlanError("One OR group tests both rows and groups.")
    return early


def _measured(step: Step, catalogue: Catalogue) -> tuple[str, Table, list[Condition]]:
    """The one table whose rows the measures take, and the conditions that all of them put on those rows."""
    found = [each for measure in step.measures for each in _sources(measure, step, catalogue)]
    if step.group and not step.select:
        # Behind a row of actual against budget are the records of the actual figure, which that row shows whole.
        budgets = {name for name, table in catalogue.tables.items() if table.may_be_budget}
        found = [each for each in found if each[0] not in budgets] or found
    alias, where = found[0]
    if any(other != alias for other, _ in found):
        raise PlanError("The figures come from several tables.")
    tables = {step.as_ or step.from_: step.from_} | {join.as_ or join.table: join.table for join in step.join}
    table = find_table(catalogue, tables.get(alias, alias))
    if table is None or any(column.balance == "snapshot" for column in table.columns.values()):
        raise PlanError("The figure is not made of all the rows of a table.")
    return alias, table, where if all(other == where for _, other in found) else []


def _sources(measure: Measure, step: Step, catalogue: Catalogue) -> list[tuple[str, list[Condition]]]:
    own = [_regrouped(condition, "measure") for condition in measure.where]
    if measure.metric is None:
        return [(_table_of(measure, step, catalogue), own)]
    return [(table, [*own, *where]) for table, where in _metric_sources(measure.metric, catalogue)]


def _metric_sources(name: str, catalogue: Catalogue) -> Iterator[tuple[str, list[Condition]]]:
    metric = catalogue.metrics.get(name)
    if metric is None:
        raise PlanError("The metric is not named as the catalogue spells it.")
    columns = catalogue.tables[metric.table].columns
    for measure in metric.measures:
        where = [
            _regrouped(each, name).model_copy(
                update={"ref": f"{metric.table}.{each.ref}"} if each.ref in columns else {}
            )
            for each in (*metric.where, *measure.where)
        ]
        inner = _metric_sources(measure.metric, catalogue) if measure.metric else [(metric.table, [])]
        yield from ((table, [*where, *more]) for table, more in inner)


def _table_of(measure: Measure, step: Step, catalogue: Catalogue) -> str:
    tables = {step.as_ or step.from_: step.from_}
    tables |= {join.as_ or join.table: join.table for join in step.join if join.kind not in ("has", "has_no")}
    derived = needed_derives(step, refs_of(measure))
    refs = {*refs_of(measure), *(ref for each in derived for ref in refs_of(each))} - {
        each.name for each in derived
    }

    def holder(ref: str) -> str:
        if "." in ref or ref in tables:
            return ref.rpartition(".")[0] or ref
        holders = (
            alias
            for alias, name in tables.items()
            if name in catalogue.tables and ref in catalogue.tables[name].columns
        )
        return next(holders, ref)

    aliases = {holder(ref) for ref in refs} or set(tables)
    if measure.per or len(aliases) != 1:
        raise PlanError("The figure is not made of the rows of one table.")
    return aliases.pop()


def _regrouped(condition: Condition, origin: str) -> Condition:
    """OR groups from different lists must not merge when the lists do."""
    return condition.model_copy(update={"any": f"{origin} {condition.any}"}) if condition.any else condition


def _pick(step: Step, key: ResultColumn, cell: Arg) -> Condition:
    """The condition that keeps the rows of the group whose `key` is this cell."""
    ref = key.ref or key.name
    if cell.value is None:
        return Condition(ref=ref, op="is_null")
    # Beside the number of a week, the binder adds the week's first day under that name with "_starting".
    starts = {e.name if e.fn.startswith("start_of_") else f"{e.name}_starting": e for e in step.derive}
    start = starts.get(ref)
    if (
        start
        and start.args[0].ref
        and key.grain
        and key.type in ("date", "datetime")
        and (first := _day(cell))
    ):
        # Beside a period the cell tests nothing, but it marks the plan as holding something from rows.
        return Condition(ref=start.args[0].ref, op="in_period", args=[cell], period=_period(first, key.grain))
    return Condition(ref=ref, op="eq", args=[cell])


def _day(cell: Arg) -> date | None:
    try:
        return date.fromisoformat(str(cell.value).partition("T")[0])
    except ValueError:
        return None


def _period(first: date, grain: PeriodUnit) -> Period:
    if grain == "year":
        return Period(unit="year", year=first.year)
    if grain == "quarter":
        return Period(unit="quarter", year=first.year, number=(first.month + 2) // 3)
    if grain == "month":
        return Period(unit="month", year=first.year, number=first.month)
    last = first if grain == "day" else move(first, grain, 1) - timedelta(days=1)
    return Period(start=first.isoformat(), end=last.isoformat())


def _last_part(ref: str) -> str:
    return ref.rpartition(".")[2]
