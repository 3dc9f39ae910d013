"""What is completed outside English: the questions that the chat could offer, in the user's language."""

from collections.abc import Iterator
from functools import lru_cache

from fidara_core.catalogue import Catalogue
from fidara_core.text import fold
from fidara_tools.offered import in_language
from fidara_tools.suggestions.topics import breakdowns, many, of_metric

MOST_SUBJECTS = 20
MOST_BREAKDOWNS = 6
PERIODS = ("last month", "last quarter", "this year", "last year")


def offered_from(typed: str, catalogue: Catalogue, locale: str) -> list[str]:
    """Those that begin with what is typed."""
    start = fold(typed).lstrip("¿")
    return [
        each for each in _offered(catalogue, locale) if fold(each).lstrip("¿\u200f\u200e").startswith(start)
    ]


@lru_cache(maxsize=32)
def _offered(catalogue: Catalogue, locale: str) -> list[str]:
    plain = list(_questions(catalogue))
    dated = [f"{question} {period}" for question in plain for period in PERIODS]
    tables = [many(table.label) for table in list(catalogue.tables.values())[:MOST_SUBJECTS]]
    lists = [form.format(rows) for form in ("how many {} are there?", "list the {}") for rows in tables]
    return in_language([*plain, *lists, *dated], catalogue, locale)


def _questions(catalogue: Catalogue) -> Iterator[str]:
    names = list(dict.fromkeys([*catalogue.key_metrics, *catalogue.metrics]))[:MOST_SUBJECTS]
    for topic in (of_metric(catalogue.metrics[name], catalogue) for name in names):
        yield from (topic.words, f"{topic.words} by month")
        for each in breakdowns(topic, catalogue)[:MOST_BREAKDOWNS]:
            yield f"{topic.words} by {each.words}"
            if each.record:
                yield f"top 5 {many(each.words)} by {topic.words}"
