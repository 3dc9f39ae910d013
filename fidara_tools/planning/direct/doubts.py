"""Where a catalogue's words leave a date, a sum, a unit or a status open, so that a question is passed on."""

from fidara_core.catalogue import Catalogue, Column, Metric, Table
from fidara_core.ir import Scalar, refs_of
from fidara_tools.planning.direct.words import is_a, stems


def lasts(table: Table, catalogue: Catalogue) -> bool:
    """Whether the rows are things that last, such as customers, rather than events, such as orders.

    Their date only says when they began. "Customers last quarter" may mean the new ones, those who ordered,
    or all that there were.
    """
    nouns = {word for name in (table.name, table.label) for word in stems(name)[-1:]}
    if any(is_a("lasting_record", noun) for noun in nouns):
        return True
    if any(is_a("event_record", noun) or is_a("money_record", noun) for noun in nouns):
        return False
    begun = any(is_a("beginning", word) for word in stems(table.primary_date or ""))
    return begun and any(
        other.primary_date and key.table == table.name != other.name and key != other.part_of
        for other in catalogue.tables.values()
        for key in other.foreign_keys
    )


def may_be_a_rate(column: Column) -> bool:
    """A `discount` with no unit holds money in some apps, and 0.1 or 10 in others."""
    if column.unit or column.unit_column:
        return False
    words = [word for word in stems(column.name) if word != "rate"]
    named_so = is_a("rate_or_amount", *words[-1:]) and "total" not in words
    return named_so or "%" in column.name + column.label


def is_scaled(column: Column) -> bool:
    """Whether a typed number may or may not be in the column's own millions or cents."""
    words = (*stems(column.name)[-1:], *stems(column.unit or ""))
    return any(is_a("magnitude", word) or is_a("minor_unit", word) for word in words)


def may_cover_others(column: Column, value: Scalar) -> bool:
    """To most people a part-paid invoice is "open" too, although it has a status of its own."""
    options = column.values.options if column.values else ()
    names = {option.value: (stems(option.label), stems(str(option.value))) for option in options}
    if not any(is_a("unfinished", *name) for name in names.pop(value, ())):
        return False
    return not all(any(is_a("not_under_way", *name) for name in other) for other in names.values())


def is_of_today(metric: Metric, catalogue: Catalogue) -> bool:
    """Whether a metric adds up balances as they stand now, so that no period applies to it."""
    found = _columns_of(metric, catalogue)
    return bool(found) and all(column and column.balance == "current" for column in found)


def builds_up(metric: Metric, catalogue: Catalogue) -> bool:
    """Whether a metric is of what happens over time, as revenue is, rather than a balance."""
    return bool(metric.date) and not any(each and each.balance for each in _columns_of(metric, catalogue))


def _columns_of(metric: Metric, catalogue: Catalogue) -> list[Column | None]:
    columns = catalogue.tables[metric.table].columns
    return [columns.get(ref.rpartition(".")[2]) for each in metric.measures for ref in refs_of(each)]
