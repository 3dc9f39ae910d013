"""From words to plans with no model: a list of questions, or a subject such as "sales"."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any, cast

from fidara_agents_builtin.watch.dashboards.chat.reading import pieces_of
from fidara_agents_builtin.watch.dashboards.model import MOST_TILES, View
from fidara_agents_builtin.watch.dashboards.wording import say
from fidara_core import Context
from fidara_core.catalogue import Metric, Table
from fidara_core.ir import Plan
from fidara_core.text import fold, language_of, plural, read_yaml, singular
from fidara_tools.planning import read_question
from fidara_tools.suggestions import Topic, breakdowns

FIGURES = 4
MOST_JOINED = 4
LATELY = "over the last 12 months"
_CHART = r"(?:an? )?(?P<view>bar|line|area|pie|scatter|(?=table))? ?(?:chart|graph|table)"
_VIEWS = (rf"{_CHART} (?:of|for|with|showing) (?P<question>.+)", rf"(?P<question>.+) (?:as|in) {_CHART}")


@dataclass(frozen=True)
class Wanted:
    """One question, with its plan if code could read it."""

    question: str
    plan: Plan | None
    view: View | None = None


def read(context: Context, question: str, locale: str | None = None) -> Plan | None:
    catalogue = context.data.catalogue
    return read_question(question, catalogue, today=context.today, locale=locale or context.user.locale)


def wanted(context: Context, words: str) -> Wanted:
    for pattern in _VIEWS:
        if found := re.fullmatch(pattern, words, re.I):
            view = "table" if found["view"] == "" else found["view"] and found["view"].lower()
            return Wanted(found["question"], read(context, found["question"]), cast(View | None, view))
    return Wanted(words, read(context, words))


def listed_questions(context: Context, text: str) -> list[Wanted]:
    found: list[Wanted] = []
    for pieces in pieces_of(text):
        while pieces and len(found) <= MOST_TILES:
            one, pieces = _first_question(context, pieces)
            found.append(one)
    return found


def _first_question(context: Context, pieces: list[str]) -> tuple[Wanted, list[str]]:
    """The most pieces that read as one, as in "revenue and margin by region". A figure after a breakdown is new."""
    best, rest = wanted(context, pieces[0]), pieces[2:]
    for end in range(3, min(len(pieces), 2 * MOST_JOINED) + 1, 2):
        following = wanted(context, pieces[end - 1]).plan
        if best.plan and best.plan.steps[-1].group and following and following.steps[-1].measures:
            break
        if (joined := wanted(context, "".join(pieces[:end]))).plan:
            best, rest = joined, pieces[end + 1 :]
    return best, rest


def about(context: Context, subject: str, *, lately: bool = True) -> list[Wanted]:
    """A subject's figures, its trend, and its main breakdowns. It is empty if the catalogue has no such thing."""
    figures = _figures(context, subject)
    if not figures:
        return []
    periods = (LATELY, "") if lately else ("",)

    def first(questions: Iterable[str], count: int = 1, *, compared: bool = False) -> list[Wanted]:
        endings = [f"{LATELY} compared to the previous period"] * (compared and lately) + [*periods]
        tries = (_readable(context, (f"{each} {end}" for end in endings)) for each in islice(questions, 8))
        return list(islice(filter(None, tries), count))

    def views(figure: str, table: Table) -> list[Wanted]:
        among = breakdowns(Topic(figure, table), context.data.catalogue)
        return [
            *first([f"{figure} by month"]),
            *first((f"{figure} by {each.words}" for each in among if not each.record), 2),
            *first((f"top 5 {plural(each.words)} by {figure}" for each in among if each.record), 2),
        ]

    (main, table), *others = figures
    charts = views(main, table)
    for figure, its_table in others[:2]:
        charts += views(figure, its_table)[: max(0, 5 - len(charts))]
    tiles = [*first((figure for figure, _ in figures), FIGURES, compared=True), *charts]
    return list({str(each.plan): each for each in tiles}.values())


def subject_in_language(context: Context, subject: str) -> str:
    """A subject that was typed in English, in the user's language if it is a department, a metric or a table."""
    catalogue, locale, words = context.data.catalogue, context.user.locale, fold(subject).strip()
    words = words.removesuffix(" dashboard")
    if language_of(locale) == "en":
        return subject
    if words in _english()["named_departments"]:
        return say(f"department_{words}", locale)
    things: list[Metric | Table] = [*catalogue.metrics.values(), *catalogue.tables.values()]
    return next((each.label for each in things if _is_called(each, words)), subject)


def _is_called(thing: Metric | Table, words: str) -> bool:
    names = (thing.name.replace("_", " "), *thing.synonyms)
    return singular(words) in (singular(fold(name)) for name in names)


def _readable(context: Context, wordings: Iterable[str]) -> Wanted | None:
    plans = ((words.strip(), read(context, words, "en")) for words in wordings)
    return next((Wanted(words, plan) for words, plan in plans if plan), None)


def _figures(context: Context, subject: str) -> list[tuple[str, Table]]:
    """The subject's own figure first. Then come a count, and the metrics of its table and of that table's parts."""
    catalogue = context.data.catalogue
    found: dict[str, tuple[str, Table]] = {}
    for words in _senses(context, subject):
        one = _readable(context, (words, f"number of {words}", f"total {words}"))
        if one and one.plan and not one.plan.steps[-1].measures:
            one = _readable(context, [f"number of {words}"])
        if one and one.plan and (step := one.plan.steps[-1]).from_ in catalogue.tables and not step.group:
            found.setdefault(str(one.plan), (one.question, catalogue.tables[step.from_]))
    figures = list(found.values())
    # The other figures of "sales in the West" would not be those of the West.
    if not figures or ((first := read(context, figures[0][0], "en")) and first.conditions()):
        return figures[:1]
    table = figures[0][1]
    whole = catalogue.tables.get(table.part_of.table, table) if table.part_of else table
    family = [
        each.name for each in catalogue.tables.values() if each.part_of and each.part_of.table == whole.name
    ]
    metrics = [each for each in catalogue.metrics.values() if each.table in (whole.name, *family)]
    # A figure that is made from others, such as a margin or an average, tells more than one more sum.
    metrics.sort(key=lambda each: (each.name not in catalogue.key_metrics, len(each.measures) < 2))
    more = [(f"number of {plural(whole.label.lower())}", whole)]
    for words, holder in more + [(each.label.lower(), catalogue.tables[each.table]) for each in metrics]:
        if plan := read(context, words, "en"):
            found.setdefault(str(plan), (words, holder))
    return list(found.values())


def _senses(context: Context, subject: str) -> Iterator[str]:
    catalogue, english = context.data.catalogue, _english()
    words = " ".join(word for word in subject.split() if fold(word) not in english["empty_words"])
    if words:
        yield from (words, *english["departments"].get(fold(words), ()))
        return
    names = catalogue.key_metrics or list(catalogue.metrics)
    yield from (catalogue.metrics[name].label for name in names[:1] if name in catalogue.metrics)
    dated = [each for each in catalogue.tables.values() if each.primary_date and not each.part_of]
    yield from (each.label for each in dated[: 0 if names else 1])


@cache
def _english() -> dict[str, Any]:
    return dict(read_yaml(Path(__file__).with_name("english.yaml"), as_text=True))
