"""What a budget covers: its periods and, within each, its regions, products or other parts."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from itertools import combinations, pairwise
from math import gcd
from statistics import median_high

from fidara_core.api.result import Row
from fidara_core.catalogue.model import Catalogue, Table
from fidara_core.ir.lookup import parent_path
from fidara_core.ir.periods import Span, move
from fidara_core.ir.plan import Plan

MOST_PARTS = 3


def lines_by(table: Table, columns: Sequence[str] = ()) -> Plan:
    """Counts the budget's lines by their date and these columns."""
    step = {
        "name": "lines",
        "from": table.name,
        "group": [f"{table.name}.{name}" for name in (table.primary_date, *columns)],
        "measures": [{"name": "number of lines", "fn": "count"}],
    }
    return Plan.model_validate({"steps": [step]})


def periods_of(rows: Sequence[Row]) -> list[Span]:
    """In order. Empty unless the dates are the starts of months, quarters or years."""
    days = sorted(row[0] for row in rows if isinstance(row[0], date) and row[0].year < 9000)
    if len(days) < 2 or any(day.day != 1 for day in days):
        return []
    months = gcd(12, *((b.year - a.year) * 12 + b.month - a.month for a, b in pairwise(days)))
    return [Span(day, move(day, "month", months if months % 3 == 0 else 1)) for day in days]


def overlap(one: Span, other: Span) -> bool:
    both = one & other
    return (both.start or date.min) < (both.end or date.max)


def gaps_in(periods: Sequence[Span], span: Span) -> list[Span]:
    between = (Span(a.end, b.start) for a, b in pairwise(periods))
    holes = [Span(None, periods[0].start), *between, Span(periods[-1].end, None)]
    return [hole & span for hole in holes if overlap(hole, span)]


def thin_periods(rows: Sequence[Row], periods: Sequence[Span], span: Span) -> list[Span]:
    """The periods with fewer lines than the rest of the span has."""
    counts = {row[0]: int(str(row[-1])) for row in rows}
    asked = [each for each in periods if each & span == each]
    usual = median_high([counts[each.start] for each in asked] or [0])
    return [each for each in asked if counts[each.start] < usual]


def possible_parts(table: Table) -> list[str]:
    """The columns that a budget may be split by: those of its key, or else its parents and its plain texts."""
    if table.primary_date in table.primary_key:
        return [name for name in table.primary_key if name != table.primary_date]
    parents = [key.columns[0] for key in table.foreign_keys if len(key.columns) == 1]
    texts = [name for name in table.own_columns if table.columns[name].type == "string"]
    others = {*table.primary_key, *table.name_columns, *(c.unit_column for c in table.columns.values())}
    return [name for name in dict.fromkeys([*parents, *texts]) if name not in others]


@dataclass(frozen=True)
class Part:
    """Something that a budget is split by, as the actual figures reach it: its `ref`, and those of its name."""

    ref: str
    label: str
    names: tuple[str, ...] = ()


@dataclass(frozen=True)
class Split:
    """The values of the `parts` that have a line, by each period's first day. It is `whole` if it has every part."""

    parts: list[Part]
    budgeted: dict[date, set[Row]]
    whole: bool

    def has(self, period: date, values: Row) -> bool:
        """A line that names no region is for all of them."""
        lines = self.budgeted.get(period, set())
        return values in lines or any(None in line for line in lines)


def split_of(table: Table, rows: Sequence[Row], actual: str, catalogue: Catalogue) -> Split:
    """`rows` are the budget's lines by its `possible_parts`, and `actual` is the table that is set against it."""
    columns = dict(enumerate(possible_parts(table), 1))
    places = list(columns) if table.primary_date in table.primary_key else _telling_apart(rows, list(columns))
    reached = {at: part for at in places or () if (part := _part(table, columns[at], actual, catalogue))}
    budgeted = defaultdict(set)
    for row in rows:
        if isinstance(row[0], date):
            budgeted[row[0]].add(tuple(row[at] for at in reached))
    return Split(list(reached.values()), budgeted, places == list(reached))


def _telling_apart(rows: Sequence[Row], places: list[int]) -> list[int] | None:
    """The fewest columns that tell each period's lines apart. Who entered a line is then not among them."""
    for size in range(MOST_PARTS + 1):
        for some in combinations(places, size):
            counts = Counter[Row]()
            for row in rows:
                counts[tuple(row[at] for at in (0, *some))] += int(str(row[-1]))
            if set(counts.values()) == {1}:
                return list(some)
    return None


def _part(table: Table, column: str, actual: str, catalogue: Catalogue) -> Part | None:
    if key := next((key for key in table.foreign_keys if key.columns == (column,)), None):
        parent = catalogue.tables[key.table]
        if parent_path(catalogue, actual, parent.name) is None:
            return None
        names = tuple(f"{parent.name}.{name}" for name in parent.name_columns)
        return Part(f"{parent.name}.{key.references[0]}", parent.label, names)
    holders = [
        (len(path), other.name)
        for other in catalogue.tables.values()
        if column in other.columns
        and other.columns[column].type == table.columns[column].type
        and (path := parent_path(catalogue, actual, other.name)) is not None
    ]
    return Part(f"{min(holders)[1]}.{column}", table.columns[column].label) if holders else None
