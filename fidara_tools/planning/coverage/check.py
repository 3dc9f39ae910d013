"""Sets a question against its plan."""

from datetime import date, timedelta
from decimal import Decimal

from fidara_core import Figure, PlanError, Turn, typed_figures
from fidara_core.catalogue import Catalogue
from fidara_core.ir import Outline, Plan
from fidara_core.text import full_year
from fidara_tools.planning.coverage.asides import without_asides
from fidara_tools.planning.coverage.contents import DAY, Contents
from fidara_tools.planning.coverage.languages import spelt_figures
from fidara_tools.planning.coverage.money import missing_currencies
from fidara_tools.planning.coverage.periods import days_at_edges, missing_periods, named_months
from fidara_tools.planning.coverage.values import missing_values
from fidara_tools.planning.references import column_names_in, last_part
from fidara_tools.planning.words import names_of, word_set

# Far enough to be another day, week, month, quarter and year.
ANOTHER_DAY = timedelta(days=500)
ARITHMETIC = frozenset(map(Decimal, (0, 1, 100)))


def left_out(turn: Turn, plan: Plan, outline: Outline) -> list[str]:
    """The numbers, periods and declared values of the question that the plan does not use."""
    unused = _unused(turn, plan, outline, turn.today)
    if unused and turn.earlier:  # a change may name what it takes away
        never_used = _unused(turn, turn.earlier.plan, outline, turn.today)
        return [text for text in unused if text in never_used]
    return unused


def is_timeless(turn: Turn, plan: Plan, outline: Outline) -> bool:
    """Whether the plan would be as right on another day, and for a user of another locale.

    The builder is told both, and the cache's key holds neither.
    """
    question, catalogue = turn.question, turn.data.catalogue
    typed = typed_figures(question, turn.user.locale)
    if any(typed_figures(question, tag) != typed for tag in ("en-US", "en-GB", "de")):
        return False
    try:
        if _unused(turn, plan, outline, turn.today + ANOTHER_DAY):
            return False
    except PlanError:  # week 53
        return False
    stated = {
        value for figure in typed + typed_figures(catalogue.app_prompt, "en") for value in figure.values
    }
    stated |= {Decimal(month) for _, month in named_months(question, turn.user.locale)}
    stated |= {Decimal(word) for word in word_set([question]) if word.isdecimal()}
    years = {Decimal(v.year if isinstance(v, date) else full_year(str(int(v)))) for v in stated}
    contents = Contents(plan, turn.today, catalogue.calendar)
    for day in contents.days:
        if day not in stated and (abs(day - turn.today) <= DAY or not {Decimal(day.year)} & years):
            return False
    if any(period.year and Decimal(period.year) not in years for period in contents.periods):
        return False
    if any(period.number and Decimal(period.number) not in stated for period in contents.periods):
        return False
    # Any other number that the question lacks may have been worked out from today, as an age is.
    return contents.literals <= stated | ARITHMETIC | _declared_numbers(plan, outline, catalogue)


def _unused(turn: Turn, plan: Plan, outline: Outline, today: date) -> list[str]:
    locale, catalogue, names = turn.user.locale, turn.data.catalogue, column_names_in(plan)
    tables = filter(None, map(catalogue.tables.get, outline.tables))
    used = [
        column for table in tables for column in table.columns.values() if column.name.casefold() in names
    ]
    question = without_asides(turn.question, used)
    contents = Contents(plan, today, catalogue.calendar)
    declared = _declared_numbers(plan, outline, catalogue)
    figures = (*typed_figures(question, locale), *spelt_figures(question, locale))
    unused = [figure.text for figure in figures if not _is_held(figure, declared, contents)]
    for day in days_at_edges(question, locale, contents):
        if day in unused:
            unused.remove(day)
    is_now = _reads_current_balance(plan, catalogue, outline) and not contents.periods
    unused += missing_periods(question, locale, contents, is_now=is_now)
    unused += missing_values(question, plan, outline, catalogue)
    unused += missing_currencies(question, plan, outline, catalogue)
    return list(dict.fromkeys(unused))


def _reads_current_balance(plan: Plan, catalogue: Catalogue, outline: Outline) -> bool:
    """What is owed, in stock or overdue is as of today with no period at all."""
    metrics = (catalogue.metrics.get(m.metric or "") for step in plan.steps for m in step.measures)
    args = [arg for metric in metrics if metric for measure in metric.measures for arg in measure.args]
    used = column_names_in(plan) | {last_part(arg.ref) for arg in args if arg.ref}
    tables = filter(None, map(catalogue.tables.get, outline.tables))
    return bool(outline.filters) or any(
        c.balance and c.name.casefold() in used for table in tables for c in table.columns.values()
    )


def _is_held(figure: Figure, declared: set[Decimal], contents: Contents) -> bool:
    held = declared | (contents.numbers | contents.edge_days() if figure.of_time else contents.counts)
    # Text that is only a number is an exact decimal, and must be read as one: "1.500" is not 1500.
    within_text = any(figure.text in text and not _is_decimal(text) for text in contents.texts)
    return within_text or not held.isdisjoint(figure.values)


def _is_decimal(text: str) -> bool:
    return text.removeprefix("-").replace(".", "", 1).isdecimal()


def _declared_numbers(plan: Plan, outline: Outline, catalogue: Catalogue) -> set[Decimal]:
    """Those in the names of what the plan uses: `address_line_2`, or the value "Net 30"."""
    used, values = column_names_in(plan), [arg.value for arg in plan.args()]
    texts: list[str] = []
    for table in filter(None, map(catalogue.tables.get, outline.tables)):
        texts += names_of(table)
        for column in table.columns.values():
            if column.name.casefold() in used:
                options = column.values.options if column.values else ()
                texts += [*names_of(column), *(f"{o.value} {o.label}" for o in options if o.value in values)]
    texts += [text for each in outline.filters for text in (each.label, each.meaning)]
    for step in plan.steps:
        metrics = filter(None, (catalogue.metrics.get(measure.metric or "") for measure in step.measures))
        texts += [name for metric in metrics for name in names_of(metric)]
    return {Decimal(word) for word in word_set(texts) if word.isdecimal()}
