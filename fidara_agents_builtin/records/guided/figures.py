"""The figures that a fill can take: those that some words name, and those to offer where none do."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from fidara_agents_builtin.records.guided.words import (
    FILLER,
    any_of,
    names_a_column,
    names_a_record,
    names_of,
    words_of,
)
from fidara_agents_builtin.records.sheets.fill.periods import as_period
from fidara_agents_builtin.records.sheets.fill.plan import FillPlan, Key, Target
from fidara_agents_builtin.records.sheets.fill.query import date_of, table_of
from fidara_agents_builtin.records.tasks import say
from fidara_core import Context, PlanError
from fidara_core.catalogue import Table
from fidara_core.ir import Arg, Measure, Plan, Span, Step, parent_path, period_bounds
from fidara_core.text import many, title_of
from fidara_tools.planning import read_question

MOST_OFFERED = 12
# Stands in a target until its columns are known.
UNPLACED = [""]


@dataclass(frozen=True)
class Figures:
    """The app's figures for the records that `keys` name."""

    context: Context
    keys: Sequence[Key]

    def read(self, text: str) -> Target | None:
        """The figure that the text names, with its period and conditions, if every word is accounted for."""
        catalogue, context = self.context.data.catalogue, self.context
        plan = read_question(text, catalogue, today=context.today, locale=context.user.locale)
        if plan is None or len(plan.steps) > 1 or len((step := plan.steps[0]).measures) != 1:
            return None
        [measure] = step.measures
        args = [arg.ref for arg in measure.args]
        extras = step.to_json().keys() - {"name", "from", "where", "measures", "group", "order"}
        extras |= measure.to_json().keys() - {"name", "label", "metric", "fn", "args", "where"}
        if extras or len(args) > 1 or not set(step.group) <= {key.ref for key in self.keys}:
            return None
        where = [*step.where, *measure.where]
        during = next((each for each in where if each.period), None)
        if during and (during.any or during.op not in ("in_period", "gte")):
            return None
        period = during and during.period
        if during and period and during.op == "gte":  # "since March"
            period = as_period(Span(period_bounds(period, context.today, catalogue.calendar).start))
        target = Target(
            columns=UNPLACED,
            table=step.from_,
            metric=measure.metric,
            fn=measure.fn,
            ref=next(iter(args), None),
            where=[each for each in where if each is not during],
            date=during and during.ref,
            period=period,
        )
        return target if self.label(target) else None

    def own_value(self, header: str) -> Target | None:
        """The column of the row's own record that a header names, such as its "City"."""
        if len(self.keys) != 1:
            return None
        name, _, key = self.keys[0].ref.rpartition(".")
        table = self.context.data.catalogue.tables[name]
        if key not in (*table.name_columns, *table.primary_key):
            return None
        tables = self.context.data.catalogue.tables
        named = {c.name for c in table.columns.values() if names_a_column(header, table, c)}
        named |= {key.columns[0] for key in table.foreign_keys if names_a_record(header, tables[key.table])}
        refs = [ref for column in named if (ref := self._shown(table, column))]
        return Target(columns=UNPLACED, ref=refs[0]) if len(refs) == 1 else None

    def offered(self, hint: str) -> dict[str, Target]:
        """By label. Those that share words with the hint come first, then the catalogue's metrics."""
        words, offered = words_of(hint) - FILLER, dict[str, Target]()
        for _, target in sorted(self._candidates(), key=lambda each: -len(words & each[0])):
            if len(offered) < MOST_OFFERED and (label := self.label(target)):
                offered.setdefault(label, target)
        return offered

    def label(self, target: Target) -> str | None:
        """What the figure is called, or None if the records have no such figure."""
        args = [] if target.metric else [Arg(ref=target.ref)]
        measure = Measure(name="figure", metric=target.metric, fn=target.fn, args=args, where=target.where)
        table = self._table(target)
        step = Step(name="fill", from_=table, group=[key.ref for key in self.keys], measures=[measure])
        try:
            self.context.data.check(Plan(steps=[step]))
        except PlanError:
            return None
        catalogue, locale = self.context.data.catalogue, self.context.user.locale
        if not self._reaches(table):
            return None
        if target.metric:
            return catalogue.metrics[target.metric].label
        owner, _, name = str(target.ref).partition(".")
        if target.fn == "sum" and name:
            column = catalogue.tables[owner].columns[name]
            return say(
                "sum_of", locale, column=column.label, records=many(catalogue.tables[owner].label, locale)
            )
        if target.fn == "count" and not name:
            return say("number_of", locale, records=many(catalogue.tables[owner].label, locale))
        return title_of(self.context.data.check(Plan(steps=[step.model_copy(update={"group": []})])).reading)

    def takes_period(self, target: Target) -> bool:
        """Whether the figure has a date for a period to apply to."""
        try:
            return target.is_figure and bool(
                date_of(target, self._table(target), self.context.data.catalogue)
            )
        except PlanError:
            return False

    def _table(self, target: Target) -> str:
        return table_of(target, FillPlan(keys=list(self.keys), targets=[target]), self.context.data.catalogue)

    def _reaches(self, table: str) -> bool:
        """Whether each of a table's rows belongs to one record of each key, so that none counts twice."""
        owners = {key.ref.rpartition(".")[0] for key in self.keys} - {table}
        return all(parent_path(self.context.data.catalogue, table, owner) for owner in owners)

    def _candidates(self) -> Iterator[tuple[frozenset[str], Target]]:
        catalogue = self.context.data.catalogue
        for metric in catalogue.metrics.values():
            yield any_of(names_of(metric)), Target(columns=UNPLACED, metric=metric.name)
        for table in catalogue.tables.values():
            if not self._reaches(table.name):
                continue
            for column in table.columns.values():
                if column.type in ("decimal", "number") and column.additive:
                    yield (
                        any_of(names_of(column)),
                        Target(columns=UNPLACED, fn="sum", ref=f"{table.name}.{column.name}"),
                    )
            yield any_of(names_of(table)), Target(columns=UNPLACED, fn="count", ref=table.name)

    def _shown(self, table: Table, column: str) -> str | None:
        """A reference is filled in by its record's name, not its id."""
        key = next((each for each in table.foreign_keys if each.columns == (column,)), None)
        if key is None:
            return f"{table.name}.{column}"
        names = self.context.data.catalogue.tables[key.table].name_columns
        is_only = key.table != table.name and parent_path(self.context.data.catalogue, table.name, key.table)
        return f"{key.table}.{names[0]}" if len(names) == 1 and is_only else None
