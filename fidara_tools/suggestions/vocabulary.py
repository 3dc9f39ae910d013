"""The phrases that a half-typed word can become: the catalogue's own, and those that shape a question."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import takewhile
from typing import Literal

from fidara_core.catalogue import Catalogue, Table
from fidara_core.text import fold
from fidara_tools.suggestions.topics import many, one, spoken

Kind = Literal["metric", "rows", "record", "column", "quality", "opening", "period", "word", "change"]

PERIODS = (
    *("last month", "last quarter", "last year", "this year", "this month", "this quarter", "last week"),
    *(
        "year to date",
        "in the last 30 days",
        "over the last 12 months",
        "vs last year",
        "vs the month before",
    ),
)
GRAINS = ("month", "quarter", "year", "week", "day")
# How a question can start, and what comes next.
OPENINGS = {
    "how many": "rows",
    "top 5": "ranking",
    "top 10": "ranking",
    "bottom 5": "ranking",
    "list the": "rows",
    "show me": "either",
    "what is our": "figure",
    "who are our best": "people",
    "best": "records",
    "worst": "records",
    "latest": "rows",
    "my": "either",
    "monthly": "figure",
    "total": "figure",
    "number of": "rows",
}
WORDS = ("by", "with no", "growth by month")
CHANGES = ("only", "without", "as a pie chart", "as a bar chart", "as a table", "all time", "show them")


@dataclass(frozen=True, order=True)
class Phrase:
    """`key` is the phrase without case or accents. A lower `rank` is offered sooner."""

    key: str
    rank: float
    words: str
    kind: Kind
    table: str = ""


def phrases_starting(typed: str, catalogue: Catalogue) -> Iterator[Phrase]:
    phrases, key = _phrases(catalogue), fold(typed)
    start = bisect_left(phrases, key, key=lambda each: each.key)
    return takewhile(lambda each: each.key.startswith(key), phrases[start:])


@lru_cache(maxsize=32)
def _phrases(catalogue: Catalogue) -> list[Phrase]:
    found: set[Phrase] = set()
    fixed: dict[Kind, tuple[str, ...]] = {
        "period": PERIODS,
        "column": GRAINS,
        "opening": tuple(OPENINGS),
        "word": WORDS,
        "change": CHANGES,
    }
    for kind, some in fixed.items():
        found |= {Phrase(words, 1 + place / 100, words, kind) for place, words in enumerate(some)}
    for metric in catalogue.metrics.values():
        ranks = dict.fromkeys(metric.synonyms, 4) | {
            metric.label: int(metric.name not in catalogue.key_metrics)
        }
        found |= {
            Phrase(fold(name), rank, spoken(name), "metric", metric.table) for name, rank in ranks.items()
        }
    for table in catalogue.tables.values():
        found |= {Phrase(fold(words), rank, words, kind, table.name) for rank, words, kind in _entries(table)}
    return sorted(found)


def _entries(table: Table) -> Iterator[tuple[int, str, Kind]]:
    for name, rank in (dict.fromkeys(table.synonyms, 4) | {table.label: 1}).items():
        yield from ((rank, many(name), "rows"), (rank, one(name), "record"))
    yield from ((1, spoken(each.label), "quality") for each in table.filters.values())
    linked = {name for key in table.foreign_keys for name in key.columns}
    for column in (each for each in table.columns.values() if not each.hidden):
        if column.name in linked:
            yield 2, spoken(column.label).removesuffix(" ID"), "record"
        elif column.type == "string":
            yield from ((2, spoken(name), "column") for name in (column.label, *column.synonyms))
        elif column.type in ("decimal", "number"):
            yield from ((3, spoken(name), "metric") for name in (column.label, *column.synonyms))
        yield from (
            (3, spoken(each.label), "quality") for each in (column.values.options if column.values else ())
        )
