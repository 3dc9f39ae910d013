"""What is worth asking about in a catalogue: its figures, and what each can be broken down by."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from fidara_core.catalogue import Catalogue, Column, Metric, Table
from fidara_core.text import singular
from fidara_tools.planning.direct.lexicon import lexicon_of
from fidara_tools.planning.direct.meanings import is_amount, last_word
from fidara_tools.planning.direct.routes import Route
from fidara_tools.planning.direct.words import is_a, plural

TABLES_CONSIDERED = 6
AGGREGATES = {"sum": "total", "avg": "average", "min": "lowest", "max": "highest", "median": "median"}


@dataclass(frozen=True)
class Topic:
    """A figure as a question would say it, and the table whose rows it measures."""

    words: str
    table: Table
    # The columns that a metric's own conditions settle, as `table.column`.
    settled: frozenset[str] = frozenset()


@dataclass(frozen=True)
class Breakdown:
    """`source` is the `table.column` that it groups by. A `record` is one of many, so it suits a top five."""

    words: str
    source: str
    record: bool = False


def spoken(label: str) -> str:
    """A label in mid-sentence. Acronyms keep their capitals."""
    return " ".join(word if word[1:].isupper() else word.lower() for word in label.split())


def one(label: str) -> str:
    *lead, last = spoken(label).split() or [""]
    return " ".join([*lead, singular(last)])


def many(label: str) -> str:
    return plural(spoken(label))


def of_metric(metric: Metric, catalogue: Catalogue) -> Topic:
    refs = (each.ref if "." in each.ref else f"{metric.table}.{each.ref}" for each in metric.where)
    return Topic(spoken(metric.label), catalogue.tables[metric.table], frozenset(refs))


def of_count(table: Table) -> Topic:
    return Topic(f"number of {many(table.label)}", table)


def _qualified(table: Table, column: Column) -> str:
    """A column's label, after its record's unless it names that already."""
    name, record = spoken(column.label), one(table.label)
    return name if set(record.split()) & set(name.split()) else f"{record} {name}"


def of_column(fn: str, table: Table, column: Column) -> Topic:
    name = _qualified(table, column)
    return Topic(name if fn == "sum" and "total" in name else f"{AGGREGATES[fn]} {name}", table)


def amounts(table: Table) -> list[Topic]:
    return [of_column("sum", table, column) for column in table.columns.values() if is_amount(column)][:1]


def main_tables(catalogue: Catalogue) -> list[Table]:
    """Dated tables with money in them first, then those that most others point to."""
    pointed_at = Counter(key.table for table in catalogue.tables.values() for key in table.foreign_keys)

    def weight(table: Table) -> int:
        dated = bool(table.primary_date)
        money = any(is_amount(column) for column in table.columns.values())
        plain_record = len(table.primary_key) == 1 and not table.part_of
        return 3 * dated + 3 * (dated and money) + 2 * plain_record + min(pointed_at[table.name], 3)

    # Nobody asks about addresses for their own sake.
    tables = [
        table for table in catalogue.tables.values() if "address" not in (one(table.label), one(table.name))
    ]
    return sorted(tables, key=weight, reverse=True)[:TABLES_CONSIDERED]


def breakdowns(topic: Topic, catalogue: Catalogue) -> list[Breakdown]:
    """Kinds and records at or above a figure's table, the most telling first."""
    routes = lexicon_of(catalogue).routes
    own = ((), (routes.owner(topic.table.name),))
    found = [
        (score + len(route), breakdown)
        for name, (route, *rivals) in routes.ancestors(topic.table.name).items()
        if not rivals
        for score, breakdown in (
            *_by_record(route, catalogue),
            *(_by_kind(catalogue.tables[name], own=route in own) if len(route) <= 2 else ()),
        )
        if breakdown.source not in topic.settled
    ]
    return [breakdown for _, breakdown in sorted(found, key=lambda each: each[0])]


def _by_record(route: Route, catalogue: Catalogue) -> Iterator[tuple[float, Breakdown]]:
    if not route:
        return
    link, tables = route[-1], catalogue.tables
    table = tables[link.target]
    noun = singular(table.label.lower().rpartition(" ")[2])
    if not table.name_columns or _is_a("plain_record", table):
        return
    source, words = f"{table.name}.{table.name_columns[0]}", one(table.label)
    # "Staff by number of customers" would hide that these are the managers of the customers' stores.
    role = spoken(tables[link.child].columns[link.key.columns[0]].label).removesuffix(" ID")
    if role != words and noun in role.split() and len(role.split()) > len(words.split()):
        words = role
    # A list of kinds that belongs to another, as cities do to countries, is too long to show whole.
    parents = [tables[key.table] for key in table.foreign_keys if key.table != table.name]
    if _is_list_of_kinds(table) and not any(map(_is_list_of_kinds, parents)):
        yield -4 if _is_a("place_column", table) else -2, Breakdown(words, source)
    else:
        yield -2 * _is_a("ranked_record", table), Breakdown(words, source, record=True)


def _is_a(part: str, table: Table) -> bool:
    """The label may be in another language, so the table's name counts too."""
    nouns = (table.label.lower().rpartition(" ")[2], table.name.lower().rpartition("_")[2])
    return any(is_a(part, singular(noun)) for noun in nouns)


def _is_list_of_kinds(table: Table) -> bool:
    """Such a table, as of regions, holds little more than a name."""
    return len(table.own_columns) - len(table.foreign_keys) <= 3


def _by_kind(table: Table, *, own: bool) -> Iterator[tuple[float, Breakdown]]:
    """`own` says that this is the figure's table, or the one that it is part of."""
    linked = {column for key in table.foreign_keys for column in key.columns}
    for column in table.columns.values():
        if column.name in (*linked, *table.name_columns, *table.primary_key) or column.type != "string":
            continue
        if column.hidden:
            continue
        listed = column.values is not None and column.values.kind == "enum"
        if column.values and {str(option.value).lower() for option in column.values.options} == {"yes", "no"}:
            continue
        if (listed or is_a("kind", last_word(column))) and last_word(column) != "currency":
            # "Products by country" would hide that it is the supplier's country.
            words = spoken(column.label) if own else _qualified(table, column)
            yield 0.5 if listed else 1, Breakdown(words, f"{table.name}.{column.name}")
