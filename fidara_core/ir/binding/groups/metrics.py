"""Binds a step again from a metric's own table and date, so that metrics of different tables share its groups."""

from collections.abc import Callable, Iterator
from functools import partial

from fidara_core.catalogue.model import Catalogue, Metric, Table
from fidara_core.catalogue.paths import parent_paths
from fidara_core.errors import PlanError
from fidara_core.ir.binding.groups.grouping import Grouping, RowSet
from fidara_core.ir.binding.model import words
from fidara_core.ir.binding.model.state import Shift
from fidara_core.ir.binding.model.values import Value
from fidara_core.ir.binding.rows.joins import bind_rows
from fidara_core.ir.binding.rows.rows import Rows, Translate
from fidara_core.ir.binding.sources.earlier_steps import Environment
from fidara_core.ir.binding.sources.tables import TableSource
from fidara_core.ir.lookup import choices, parent_path, spelt
from fidara_core.ir.plan import Join

Dated = tuple[str, str]
Reader = Callable[[Grouping, Metric, Translate, Environment], Rows]


def find_metric(catalogue: Catalogue, name: str) -> Metric:
    if (found := spelt(catalogue.metrics, name)) is None:
        raise PlanError(f"There is no metric {name!r}. Metrics: {choices(catalogue.metrics, name)}.")
    return catalogue.metrics[found]


def primary_date(catalogue: Catalogue, table: Table) -> Dated | None:
    """A table's own date, or that of the parent that it is part of."""
    seen = set()
    while not table.primary_date and table.part_of and table.name not in seen:
        seen.add(table.name)
        table = catalogue.tables[table.part_of.table]
    return (table.name, table.primary_date) if table.primary_date else None


def date_of(catalogue: Catalogue, metric: Metric) -> Dated | None:
    table = catalogue.tables[metric.table]
    if metric.date is None:
        return primary_date(catalogue, table)
    owner, _, column = metric.date.rpartition(".")
    return (table.name, metric.date) if metric.date in table.columns else (owner, column)


def _with_parts(catalogue: Catalogue, name: str) -> Iterator[Metric]:
    metric = find_metric(catalogue, name)
    yield metric
    for measure in metric.measures:
        if measure.metric:
            yield from _with_parts(catalogue, measure.metric)


def _metrics_of(grouping: Grouping) -> Iterator[Metric]:
    for measure in grouping.step.measures:
        if measure.metric:
            yield from _with_parts(grouping.env.binder.catalogue, measure.metric)


def time_axis(grouping: Grouping) -> set[Dated]:
    """The date columns that all mean "the date" in this step. Each metric reads any of them as its own date."""
    catalogue, root = grouping.env.binder.catalogue, grouping.main.rows.first
    dates: set[Dated | None] = set()
    for metric in _metrics_of(grouping):
        dates |= {date_of(catalogue, metric), primary_date(catalogue, catalogue.tables[metric.table])}
        if isinstance(root, TableSource) and not parent_path(catalogue, metric.table, root.table.name):
            dates.add(primary_date(catalogue, root.table))
    return {date for date in dates if date}


def rowset_for(grouping: Grouping, metric: Metric, shift: Shift | None, private: object = None) -> RowSet:
    catalogue, root = grouping.env.binder.catalogue, grouping.main.rows.first
    own_date, axis = date_of(catalogue, metric), time_axis(grouping)
    at_home = isinstance(root, TableSource) and root.table.name == metric.table
    if at_home and axis <= {own_date}:
        return grouping.rowset(private, shift)
    translate, fault = partial(_translated, grouping.main.rows, own_date, axis), None
    for read in _ways_to_read(grouping.main.rows, metric):
        try:
            return grouping.rowset(
                (metric.table, own_date, private), shift, partial(read, grouping, metric, translate)
            )
        except PlanError as error:
            fault = error
    # A parent's metric can still be taken over the step's own rows, as any measure of that parent can.
    if isinstance(root, TableSource) and parent_path(catalogue, root.table.name, metric.table):
        return grouping.rowset(private, shift)
    raise PlanError(f"The metric {metric.name!r} is read from {metric.table}, and from there: {fault}")


def _ways_to_read(main: Rows, metric: Metric) -> list[Reader]:
    """The ways to bind the step for this metric, in the order to try them.

    Starting from the metric's table follows the shortest keys, so it comes last if the step's joins follow others.
    """
    catalogue, root = main.binder.catalogue, main.first
    if not isinstance(root, TableSource):
        return [_as_written]
    if not parent_paths(catalogue, metric.table, root.table.name):
        # The step may reach the metric's table across a pairing, as from categories to their films' payments.
        is_joined = any(join.table == metric.table for join, _ in main.followed)
        return [_rebased, _as_written] if is_joined else [_rebased]
    if any(join.via or join.kind not in ("left", "inner") for join, _ in main.followed):
        return [_as_written]
    ways: list[Reader] = [_rebased]
    for _, path in main.followed:
        if path is None:
            return [_as_written]
        lower = parent_path(catalogue, metric.table, path.start.name)
        upper = parent_path(catalogue, metric.table, path.keys[-1].table)
        if lower is not None and upper != (*lower, *path.keys):
            ways = [_as_written, _rebased]
    return ways


def _as_written(grouping: Grouping, metric: Metric, translate: Translate, env: Environment) -> Rows:
    """The step's own rows, joined to the metric's table unless they hold it or look it up."""
    step = grouping.step
    try:
        grouping.main.rows.qualified(metric.table)
    except PlanError:
        step = step.model_copy(
            update={"join": [*step.join, Join.model_validate({"table": metric.table, "kind": "inner"})]}
        )
    rows = bind_rows(env, step, translate=translate)
    rows.restrict(grouping.conditions)
    return rows


def _rebased(grouping: Grouping, metric: Metric, translate: Translate, env: Environment) -> Rows:
    """The rows of the metric's table, with those of the step's tables that it can look up."""
    step, main, catalogue = grouping.step, grouping.main.rows, env.binder.catalogue
    filters = _root_filters(grouping, metric)
    alias, parents, others, conditions = None, [], [], list(grouping.conditions)
    for join in (Join.model_validate({"table": step.from_, "as": step.as_}), *step.join):
        source = main.sources.get(join.as_ or spelt(main.sources, join.table) or "")
        table = (
            source.table.name if isinstance(source, TableSource) and join.kind in ("left", "inner") else None
        )
        path = parent_path(catalogue, metric.table, table) if table and not join.via else None
        if path is not None and (path or alias is None):
            conditions += join.where
            main.read.update(source.grains() if source else ())
            if path:
                kind = "inner" if source is main.first and filters else join.kind
                parents.append(
                    (len(path), Join.model_validate({"table": table, "as": join.as_, "kind": kind}))
                )
            else:
                alias = join.as_ or metric.table
        elif source is not main.first and not (
            isinstance(source, TableSource) and source.labels_only and not (join.via or join.where)
        ):
            others.append(join)
    joins = [*(join for _, join in sorted(parents, key=lambda entry: entry[0])), *others]
    rebased = step.model_copy(update={"from_": metric.table, "as_": alias, "join": joins})
    rows = bind_rows(env, rebased, translate=translate)
    if filters and isinstance(root := rows.qualified(main.first.alias), TableSource):
        root.labels_only = False
    rows.restrict(conditions)
    return rows


def _root_filters(grouping: Grouping, metric: Metric) -> bool:
    """Whether the optional defaults of the step's `from` table should also drop this metric's rows.

    They should not if the step starts from that table only because another of its metrics is read there.
    """
    catalogue, root = grouping.env.binder.catalogue, grouping.main.rows.first
    if not (isinstance(root, TableSource) and any(not default.required for default in root.table.defaults)):
        return False
    path = parent_path(catalogue, metric.table, root.table.name)
    holders = [metric.table, *(key.table for key in path or ())]
    inherited = all(
        catalogue.tables[name].part_of == key for name, key in zip(holders, path or (), strict=False)
    )
    return not inherited and all(each.table != root.table.name for each in _metrics_of(grouping))


def _translated(main: Rows, own_date: Dated | None, axis: set[Dated], rows: Rows, ref: str) -> Value:
    origin = main.column(ref).origin
    if origin is None or origin.source.rows is not main:
        return rows.column(ref)
    if origin.name in axis and own_date:
        date = rows.column(".".join(own_date), rows.first)
        if own_date[0] == origin.name[0] and own_date != origin.name:
            # The step's words name another date of the same table.
            rows.binder.notes[
                words.say("other_date", rows=words.rows_words(origin.source.table), date=date.words)
            ] = None
        return date
    table, column = origin.source.table, origin.column.name
    # The same fact may be reached under another name: through the key's target, or as the table's own currency.
    refs = [f"{origin.source.alias}.{column}"]
    refs += [f"{key.table}.{key.references[0]}" for key in table.foreign_keys if key.columns == (column,)]
    if any(other.unit_column == column for other in table.columns.values()):
        refs.append(f"{rows.first.alias}.{column}")
    if found := rows.first_column(*refs):
        return found
    raise PlanError(f"{ref!r} cannot be reached, so it cannot group or filter this metric.")
