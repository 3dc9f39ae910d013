"""What an entry of the catalogue means. Formulas are worded as an answer's reading words them."""

from collections.abc import Iterable, Sequence
from typing import TypeVar

from fidara_agents_builtin.help.glossary import Entry
from fidara_agents_builtin.help.wording import say
from fidara_core import Context, PlanError
from fidara_core.catalogue import Column, Filter, Metric, Table
from fidara_core.ir import Arg, Condition, Expression, Measure, Outline, Plan, Step
from fidara_core.text import capitalised, details_of, listed, lowered, many, title_of

MOST_LISTED = 24
Part = TypeVar("Part", Measure, Expression)


def definition(entry: Entry, context: Context) -> str:
    """A heading, and a line for each thing that is known of the entry."""
    thing, table, locale = entry.thing, entry.table, context.user.locale
    if isinstance(thing, Metric):
        label, meaning, lines = thing.label, thing.description, _of_metric(thing, context)
    elif isinstance(thing, Table):
        label, meaning, lines = thing.label, thing.description, _of_table(thing, context)
    else:
        label = say("of_table", locale, label=thing.label, rows=many(table.label, locale))
        meaning = _filter_meaning(thing, table, context) if isinstance(thing, Filter) else thing.note
        lines = _of_column(thing, locale) if isinstance(thing, Column) else []
    if not (meaning or any(lines)):
        meaning = say("undescribed", locale)
    if meaning:
        heading = say("defined", locale, label=label, meaning=meaning.rstrip("."))
    else:
        heading = lines.pop(0) if lines[0].startswith(label) else label  # A formula names its metric.
    return with_points(heading, [*lines, labelled("also_called", thing.synonyms, locale)])


def with_points(heading: str, lines: Iterable[str]) -> str:
    return "\n".join([heading, *(f"• {capitalised(line)}" for line in dict.fromkeys(lines) if line)])


def labelled(key: str, items: Sequence[str], locale: str) -> str:
    """A line such as "Figures: revenue and margin", or nothing where there are no items."""
    words = [lowered(item, locale) for item in dict.fromkeys(items)]
    return say(key, locale, items=listed(words, locale, most=MOST_LISTED)) if words else ""


def formula(metric: Metric, context: Context) -> list[str]:
    """How a metric is worked out, then the conditions and business defaults that pick its rows."""
    step = Step(
        name="formula",
        from_=metric.table,
        measures=[_named(each, metric) for each in metric.measures],
        derive=[_named(each, metric) for each in metric.derive],
        where=list(metric.where),
        select=[metric.result],
    )
    outline = _outline(step, context)
    if outline is None:
        return []
    title, details, locale = title_of(outline.reading), details_of(outline.reading), context.user.locale
    if title.casefold() == metric.label.casefold():
        return details
    return [say("formula", locale, label=metric.label, words=lowered(title, locale)), *details]


def _named(part: Part, metric: Metric) -> Part:
    return part.model_copy(update={"label": metric.label}) if part.name == metric.result else part


def _of_metric(metric: Metric, context: Context) -> list[str]:
    lines, locale = formula(metric, context), context.user.locale
    owner, _, name = (metric.date or "").rpartition(".")
    table = context.data.catalogue.tables.get(owner or metric.table)
    if table and name in table.columns:
        lines.append(say("dated_by", locale, date=lowered(table.columns[name].label, locale)))
    return lines


def _of_table(table: Table, context: Context) -> list[str]:
    locale, metrics = context.user.locale, context.data.catalogue.metrics.values()
    outline = _outline(Step(name="rows", from_=table.name), context)
    return [
        labelled("figures", [each.label for each in metrics if each.table == table.name], locale),
        labelled("filters", [each.label for each in table.filters.values()], locale),
        labelled("columns", [each.label for each in table.columns.values() if not each.hidden], locale),
        *(default.note for default in (outline.defaults if outline else ())),
    ]


def _of_column(column: Column, locale: str) -> list[str]:
    return [
        labelled("values", [each.label for each in column.values.options] if column.values else [], locale),
        say("unit", locale, unit=column.unit) if column.unit else "",
        say(f"balance_{column.balance}", locale) if column.balance else "",
    ]


def _filter_meaning(named: Filter, table: Table, context: Context) -> str:
    count = Measure(name="count", fn="count", args=[Arg(ref=table.name)])
    test = Condition(ref=f"{table.name}.{named.name}", op="is_true")
    outline = _outline(Step(name="rows", from_=table.name, where=[test], measures=[count]), context)
    meanings = (each.meaning for each in (outline.filters if outline else ()) if each.label == named.label)
    return named.description or next(meanings, "")


def _outline(step: Step, context: Context) -> Outline | None:
    """Nothing is run. The step is `verbatim` because it is the admin's own definition."""
    try:
        return context.data.check(Plan(steps=[step], verbatim=True))
    except PlanError:
        return None
