"""Rules that supply the figure which a question implies: a sum, a number of records, an average or a variance."""

from dataclasses import replace

from babel.numbers import is_currency

from fidara_tools.planning.direct.defined_words import is_lateness
from fidara_tools.planning.direct.doubts import lasts
from fidara_tools.planning.direct.figures import (
    are_actual_and_budget,
    figures_of,
    is_metric,
    only_figure,
    unit_of,
)
from fidara_tools.planning.direct.meanings import Meanings, is_amount
from fidara_tools.planning.direct.phrases import tables_named
from fidara_tools.planning.direct.question import Question, is_figure
from fidara_tools.planning.direct.syntax import (
    THE_AMOUNT,
    During,
    Gap,
    Group,
    Item,
    Name,
    Rank,
    Term,
    Test,
    Unreadable,
)
from fidara_tools.planning.direct.words import is_a, stems


def is_rows(item: Item) -> bool:
    return not is_figure(item) and not item.name.owner and bool(item.name.of_kind("record"))


def totalled(question: Question, meanings: Meanings) -> Question:
    """ "Payment totals by method" are sums of their amount. Of other records, a total may be their number."""
    first = next(iter(question.items), None)
    if question.opener != "amount" or not first or not is_rows(first) or question.subject:
        return question
    sums = figures_of(replace(first, fn="sum"), meanings) if first.name.plural or question.groups else []
    if [figure.fn for figure in sums] == ["sum"]:
        return replace(question, items=[replace(first, fn="sum"), *question.items[1:]])
    if question.groups:
        raise Unreadable
    return question


def in_money(question: Question, meanings: Meanings) -> Question:
    """Records "in dollars" are the sum of their amount. A figure that is named must be in that currency already."""
    money, items, rank = question.money, question.items, question.rank
    if not money:
        return question
    if not items or (question.mover and question.mover.by != "change"):
        raise Unreadable
    # "What percent of orders were cancelled, by value"
    if question.portion and items[0].fn == "count":
        items = [replace(items[0], fn=None), *items[1:]]
    first, keys = items[0], meanings.catalogue.key_metrics
    figures = [*filter(is_figure, items), *([rank.figure] if rank and rank.figure else [])]
    if not figures and is_rows(first) and (amount := _amount_of(first, meanings)):
        # What late invoices are worth may be their amount, or what is left of it.
        if any(isinstance(each, Test) and is_lateness(each) for each in question.filters):
            raise Unreadable
        if question.top or rank:
            if rank and rank.about != THE_AMOUNT:
                raise Unreadable
            question = replace(question, rank=rank or Rank(None, None, THE_AMOUNT))
        else:
            question = replace(question, items=[amount, *items[1:]])
        figures = [amount]
    elif not figures and question.top and keys and not rank:
        figures = [Item(meanings.lexicon.metric(keys[0]))]
    units = {unit_of(only_figure(each, meanings), meanings) for each in figures}
    wanted = [("any", unit) if unit and is_currency(unit) else ("none",) for unit in units]
    if not wanted or any(money.currency not in each for each in wanted):
        raise Unreadable
    return question


def with_their_worth(question: Question, meanings: Meanings) -> Question:
    """Both figures are of the same rows, so the conditions that stand by the noun hold for both."""
    if not question.with_worth:
        return question
    rows = replace(question.items[0], filters=())
    if not (amount := _amount_of(rows, meanings)) or question.subject or question.compares:
        raise Unreadable
    return replace(question, items=[rows, amount], filters=[*question.items[0].filters, *question.filters])


def _amount_of(rows: Item, meanings: Meanings) -> Item | None:
    """The sum of the one amount that such records have."""
    table = meanings.catalogue.tables[meanings.only_table(rows.name)]
    columns = table.columns.values()
    amounts = {each.name for each in columns if is_amount(each)} - {each.base for each in columns}
    if len(amounts) != 1 or not (table.primary_date and not lasts(table, meanings.catalogue)):
        return None
    return Item(Name((Term("column", table.name, tuple(amounts)),)), "sum", filters=rows.filters)


def counted_rows(question: Question, meanings: Meanings) -> Question:
    """Beside a figure or in a comparison, "orders" are their number. "Payments by month" gives number and sum."""
    items = question.items
    if question.subject or question.rank or question.top or question.opener in ("list", "which"):
        return question
    beside = any(map(is_figure, items)) and bool(question.groups or question.filters)
    counted: list[Item] = []
    for item in items:
        tables = [term.table for term in item.name.of_kind("record") if not term.key]
        happens = len(tables) == 1 and is_a("event_record", *stems(tables[0])[-1:])
        money = len(tables) == 1 and is_a("money_record", *stems(tables[0])[-1:])
        has_sum = money or (len(tables) == 1 and happens and is_a("money_record", *stems(tables[0])[:1]))
        if not (is_rows(item) and item.name.plural):
            counted.append(item)
        elif (
            has_sum and len(items) == 1 and question.groups and figures_of(replace(item, fn="sum"), meanings)
        ):
            if any(group.said == "each" and not group.grain for group in question.groups):
                return question
            both = [replace(item, fn=fn, filters=()) for fn in ("sum", "count")]
            return replace(question, items=both, filters=[*item.filters, *question.filters])
        elif not money and ((happens and beside) or question.against):
            counted.append(replace(item, fn="count"))
        else:
            counted.append(item)
    return replace(question, items=counted)


def amounts_summed(question: Question, meanings: Meanings) -> Question:
    """In "total and number of orders by month" the amount is a figure too, and no label."""
    if not (any(group.grain for group in question.groups) and any(map(is_figure, question.items))):
        return question
    items = [
        item if is_figure(item) or not figures_of(item, meanings) else replace(item, fn="sum")
        for item in question.items
    ]
    return replace(question, items=items)


def per_event(question: Question, meanings: Meanings) -> Question:
    """ "Revenue per order" is one average, although "revenue per region" is a figure for each."""
    match question.items, question.groups:
        case [item], [Group(name=Name() as name, grain=None, said="per")] if is_metric(item):
            happens = any(is_a("event_record", *stems(table)[-1:]) for table in tables_named(name))
            if happens and only_figure(item, meanings).adds_up:
                return replace(question, items=[replace(item, fn="avg")])
    return question


def beside_its_budget(question: Question, meanings: Meanings) -> Question:
    """Whoever asks for "revenue and budget" compares them, so both must cover the same months."""
    items, is_dated = question.items, any(isinstance(each, During) for each in question.filters)
    if (
        len(items) != 2
        or not all(map(is_metric, items))
        or question.compares
        or question.trend
        or not is_dated
    ):
        return question
    figures = [only_figure(item, meanings) for item in items]
    return replace(question, gap=Gap()) if are_actual_and_budget(figures, meanings) else question
