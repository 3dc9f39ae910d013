"""The sentence that heads an answer. Code writes it, and it claims only what the rows show."""

import re

from fidara_core.api.result import Result, Row, as_number
from fidara_core.data.unseen.sentences import qualified
from fidara_core.ir.outline import ResultColumn
from fidara_core.ir.references import made_from_measures
from fidara_core.text import singular
from fidara_core.text.messages import say
from fidara_core.text.values import count_in_words, in_words
from fidara_core.turn.components import MOST_STATS, figures, group_keys

# A figure is "in" one of these, and "for" anything else.
PLACES = frozenset(
    {"area", "city", "continent", "country", "county", "province", "region", "state", "territory"}
)
_AFTER_THE_NOUN = re.compile(
    r" (\(|(of|in|by|per|to|from|for|on|with|at|\w+ed|sold|paid|due|outstanding)\b).*"
)


def summarise(result: Result, locale: str) -> str:
    matches = [
        say("matched", locale, typed=match.typed, matched=match.matched.rstrip("."))
        for match in result.matches
        if match.typed.casefold() != match.matched.casefold()
    ]
    if result.snapshot_date:
        day = in_words(result.snapshot_date, ResultColumn(name="", label="", type="date"), locale)
        matches.append(say("snapshot_date", locale, day=day))
    return " ".join([qualified(_headline(result, locale), result, locale), *matches, *result.notes])


def cell_in_words(result: Result, row: Row, column: ResultColumn, locale: str) -> str:
    """One cell of a result as a sentence gives it, with its unit."""
    unit = next(iter(result.units(column, row)))
    return in_words(row[result.columns.index(column)], column, locale, unit)


def _headline(result: Result, locale: str) -> str:
    count = count_in_words(len(result.rows), locale)
    keys, measures = group_keys(result), figures(result)
    if not result.complete:
        return say("first_rows", locale, count=count)
    if not result.rows:
        return say("nothing", locale)
    if len(result.rows) == 1:
        return _one_row(result, keys, measures, locale)
    return (_extreme(result, keys, measures, locale) if keys and measures else None) or say(
        "rows", locale, count=count
    )


def _one_row(result: Result, keys: list[ResultColumn], measures: list[ResultColumn], locale: str) -> str:
    [row] = result.rows
    if keys and measures and row[result.columns.index(measures[0])] is not None:
        return _about_group("group_figure", result, row, keys, measures[0], locale)
    shown = [column for column in result.columns if column.role != "key"]
    if len(shown) > MOST_STATS:
        return say("one_row", locale)
    return " ".join(
        say(
            "no_figure" if row[result.columns.index(column)] is None else "figure",
            locale,
            label=_capital(column.label),
            value=cell_in_words(result, row, column, locale).rstrip("."),
        )
        for column in shown
    )


def _extreme(
    result: Result, keys: list[ResultColumn], measures: list[ResultColumn], locale: str
) -> str | None:
    *earlier, last = result.plan.steps
    ranked = next(
        (each for each in measures if last.order and last.order[0].ref in (each.ref, each.name)), None
    )
    figure = ranked or measures[0]
    values = [as_number(cell) for cell in result.cells(figure)]
    known = [value for value in values if value is not None]
    if not known or len(result.units(figure)) > 1:
        return None
    end = "lowest" if ranked and not last.order[0].desc else "highest"
    best = min(known) if end == "lowest" else max(known)
    row = result.rows[values.index(best)]
    if values.count(best) > 1:
        value = cell_in_words(result, row, figure, locale)
        sentence = say(f"{end}_tied", locale, value=value, **_subject(figure, locale))
    else:
        sentence = _about_group(end, result, row, keys, figure, locale)
    # A higher figure may be among the groups that a limit or a test of the figures left out.
    groups_left_out = (
        last.offset
        or (last.limit is not None and not ranked)
        or any(step.limit is not None or step.offset for step in earlier)
        or (earlier and last.where and not last.measures)
        or any(
            condition.ref in made_from_measures(step)
            for step in result.plan.steps
            for condition in step.where
        )
    )
    return say("among_shown", locale, sentence=sentence) if groups_left_out else sentence


def _about_group(
    claim: str, result: Result, row: Row, keys: list[ResultColumn], figure: ResultColumn, locale: str
) -> str:
    names = [_key_in_words(result, row, key, locale) for key in keys]
    place = keys[0].label.casefold().removesuffix(" name").rpartition(" ")[2] in PLACES
    link = "on" if keys[0].grain == "day" else "in" if place or keys[0].role == "time" else "for"
    return say(
        claim,
        locale,
        **_subject(figure, locale),
        link=say(f"link_{link}", locale),
        group=", ".join(names),
        value=cell_in_words(result, row, figure, locale),
    )


def _key_in_words(result: Result, row: Row, key: ResultColumn, locale: str) -> str:
    """A bare number or a Yes says nothing without its column's label."""
    parts = [key, *(column for column in result.columns if column.name == key.surname)]
    known = [column for column in parts if row[result.columns.index(column)] is not None]
    text = " ".join(cell_in_words(result, row, column, locale) for column in known or [key])
    text = text if key.type in ("string", "date", "datetime") else f"{key.label} {text}"
    is_part = str(row[result.columns.index(key)]) in key.partial
    return say("part_period", locale, period=text) if is_part else text


def _subject(figure: ResultColumn, locale: str) -> dict[str, str]:
    """The verb agrees with the word before any preposition: "number of orders was", "open orders were"."""
    noun = _AFTER_THE_NOUN.sub("", figure.label.casefold())
    plural = singular(noun) != noun
    return {"label": _capital(figure.label), "was": say("were" if plural else "was", locale)}


def _capital(label: str) -> str:
    return label[:1].upper() + label[1:]
