"""What a figure measures: a count, an aggregate of a column, or a metric."""

from dataclasses import dataclass, replace
from datetime import date

from fidara_core.catalogue import Metric
from fidara_core.ir import Arg, Condition, Measure, Plan, check
from fidara_tools.planning.direct.doubts import may_be_a_rate
from fidara_tools.planning.direct.draft import Draft
from fidara_tools.planning.direct.meanings import DATES, NUMBERS, Field, Meanings, is_amount, last_word
from fidara_tools.planning.direct.syntax import Ambiguous, Filter, Item, Name, Unreadable
from fidara_tools.planning.direct.words import is_a, plural, stems
from fidara_tools.planning.figure_names import figure_name

MOST_TABLES_TRIED = 24


@dataclass(frozen=True)
class Figure:
    table: str
    fn: str | None = None
    column: str | None = None
    metric: Metric | None = None
    filters: tuple[Filter, ...] = ()
    label: str | None = None

    @property
    def is_average(self) -> bool:
        if self.metric:
            return not self.metric.derive and [each.fn for each in self.metric.measures] == ["avg"]
        return self.fn in ("avg", "median")

    @property
    def is_planned(self) -> bool:
        """Whether it is a budget or a target."""
        return self.metric is not None and any(is_a("plan_figure", word) for word in stems(self.metric.label))

    @property
    def adds_up(self) -> bool:
        """Whether its groups have a total, and so each a share."""
        if self.metric and not self.metric.percent:
            return any(
                m.name == self.metric.result and m.fn in ("sum", "count") for m in self.metric.measures
            )
        return self.starts_at_zero

    @property
    def starts_at_zero(self) -> bool:
        """Whether a record with no rows has none of it, rather than no value."""
        if self.metric:
            plain = not self.metric.derive and all(m.fn in ("sum", "count") for m in self.metric.measures)
            return plain and not self.metric.percent
        return self.fn in ("sum", "count", "count_distinct")


def is_metric(item: Item) -> bool:
    return item.fn in (None, "sum") and not item.name.owner and bool(item.name.of_kind("metric"))


def tables_of(name: Name, meanings: Meanings) -> list[str]:
    """The tables that hold a column of this name."""
    terms = name.of_kind("column")
    if name.owner:
        owners = {term.key.table if term.key else term.table for term in name.owner.of_kind("record")}
        terms = [term for term in terms if term.table in owners]
    tables = list(dict.fromkeys(term.table for term in [t for t in terms if not t.loose] or terms))
    if len(tables) > MOST_TABLES_TRIED:
        raise Ambiguous
    return tables


def figures_of(item: Item, meanings: Meanings, subject: str | None = None) -> list[Figure]:
    """All that an item can measure. A column of `subject` hides those of other tables."""
    return [replace(figure, label=item.label) for figure in _figures_of(item, meanings, subject)]


def _figures_of(item: Item, meanings: Meanings, subject: str | None) -> list[Figure]:
    if is_metric(item):
        metrics = [meanings.catalogue.metrics[str(term.value)] for term in item.name.of_kind("metric")]
        return [Figure(metric.table, metric=metric, filters=item.filters) for metric in metrics]
    if item.fn == "count" and _counts_rows(item, subject):
        return [Figure(meanings.only_table(item.name), "count", filters=item.filters)]
    if (
        item.fn in ("sum", "avg", "median")
        and not item.name.of_kind("column")
        and (whole := _of_money_records(item, meanings))
    ):
        return [whole]
    if (
        item.fn == "sum"
        and not item.name.of_kind("column")
        and item.name.plural
        and _counts_rows(item, subject)
    ):
        # "Total rentals" are their number, where they have no amount.
        rows = meanings.catalogue.tables[meanings.only_table(item.name)]
        if not any(map(is_amount, rows.columns.values())):
            return [Figure(rows.name, "count", filters=item.filters)]
    own = [subject] if subject and any(term.table == subject for term in item.name.terms) else []
    roles = [term.table for term in item.name.of_kind("record") if term.key and item.distinct]
    found = []
    for table in own or tables_of(item.name, meanings) or roles[:MOST_TABLES_TRIED]:
        try:
            found.append(_of_column(item, meanings, Field((), table)))
        except Unreadable:
            continue
    return found


def _of_money_records(item: Item, meanings: Meanings) -> Figure | None:
    """In "total payments" it is their one amount."""
    tables = [meanings.catalogue.tables[term.table] for term in item.name.of_kind("record") if not term.key]
    if len(tables) != 1 or item.name.owner:
        return None
    # "The average invoice" is an amount too, but "total invoices" may be their number.
    is_typical = item.fn != "sum" and not item.name.plural
    if not (is_typical or any(is_a("money_record", word) for word in stems(tables[0].label))):
        return None
    columns = tables[0].columns.values()
    amounts = {column.name for column in columns if is_amount(column)} - {column.base for column in columns}
    return Figure(tables[0].name, item.fn, "amount", filters=item.filters) if amounts == {"amount"} else None


def _counts_rows(item: Item, subject: str | None) -> bool:
    tables = [term.table for term in item.name.of_kind("record") if not term.key]
    return bool(tables) and not item.name.owner and not (item.distinct and subject not in (None, *tables))


def _of_column(item: Item, meanings: Meanings, table: Field) -> Figure:
    field = meanings.find(item.name, table, "column", *(["record"] if item.distinct else []))
    if not field.columns and len(field.route) == 1:
        field = table.at(*field.route[0].key.columns)
    if field.route:
        raise Unreadable
    column, fn = meanings.column(field), item.fn
    if fn == "count":
        # "How many cities" can only mean different ones. "How many reviews" might mean the rows.
        if not (item.distinct or meanings.is_kind(field) or is_a("record_code", last_word(column))):
            raise Unreadable
        fn = "count_distinct"
    elif fn in ("min", "max"):
        if column.type not in NUMBERS + DATES or is_a("standing", last_word(column)):
            raise Unreadable
    elif (
        item.distinct
        or column.type not in NUMBERS
        or meanings.is_key(field)
        or (fn is None and not is_amount(column))
    ):
        raise Unreadable
    # "The highest stock value" is that of a month's total, and not that of one product in one warehouse.
    if fn in ("min", "max", "avg", "median") and (
        item.name.of_kind("metric") or column.balance == "snapshot"
    ):
        raise Unreadable
    if fn in (None, "sum") and (may_be_a_rate(column) or not column.additive):
        raise Ambiguous
    return Figure(table.table, fn or "sum", column.name, filters=item.filters)


def only_figure(item: Item, meanings: Meanings, subject: str | None = None) -> Figure:
    found = figures_of(item, meanings, subject)
    if not found:
        raise Unreadable
    if len(found) > 1:
        raise Ambiguous
    return found[0]


def date_of(figure: Figure, meanings: Meanings, at: Field) -> Field:
    """The date that a period applies to. `at` is where the figure's table stands."""
    metric = figure.metric
    if metric is None:
        return meanings.date(at)
    if metric.date:
        table, _, column = metric.date.rpartition(".")
        route = meanings.routes.up(at.table, table or at.table)
        if route is None:
            raise Unreadable
        return at.above(route).at(column)
    if not meanings.table(at).primary_date:
        for part in (meanings.catalogue.metrics[m.metric] for m in metric.measures if m.metric):
            if part.table == metric.table:
                return date_of(replace(figure, metric=part), meanings, at)
    return meanings.date(at)


def unit_of(figure: Figure, meanings: Meanings) -> str | None:
    """The one unit that a figure is in, as the binder works it out. The day makes no difference to that."""
    draft = Draft(meanings, figure.table)
    measure(draft, figure, draft.root)
    return (
        check(Plan(steps=[draft.step("figure")]), meanings.catalogue, today=date(2000, 1, 1)).columns[-1].unit
    )


def are_actual_and_budget(figures: list[Figure], meanings: Meanings) -> bool:
    """Whether these are the first key metric and its budget, in either order."""
    actual = [each.metric and each.metric.name for each in figures if not each.is_planned]
    return len(figures) == 2 and actual == list(meanings.catalogue.key_metrics[:1])


def _name_of(figure: Figure, meanings: Meanings) -> str:
    """A reading says a measure's name aloud where the result is sorted by it."""
    table = meanings.catalogue.tables[figure.table]
    label = table.columns[figure.column].label if figure.column else plural(table.label)
    return figure_name(figure.fn or "", label)


def measure(draft: Draft, figure: Figure, at: Field, where: list[Condition] | None = None) -> str:
    """Add the figure to a step, unless it is there already, and give its name."""
    draft.refs(at)
    if figure.metric:
        wanted, made = figure.metric.name, Measure(name="", metric=figure.metric.name, where=where or [])
    else:
        ref = f"{figure.table}.{figure.column}" if figure.column else figure.table
        wanted = _name_of(figure, draft.meanings)
        made = Measure(name="", fn=figure.fn, args=[Arg(ref=ref)], where=where or [])
    made = made.model_copy(update={"label": figure.label})
    for known in draft.measures:
        if known.model_copy(update={"name": ""}) == made:
            return known.name
    draft.measures.append(made.model_copy(update={"name": draft.fresh(wanted)}))
    return draft.measures[-1].name
