"""A question that differs from a cached one only in a name, numbers or periods reuses its plan.

Each such part gives way to a stand-in, in the question and in the plan alike. "Top 5 products for Acme last month"
is cached as "Top <900001> products for <name> <period 3>", so a shape holds none of those values.
"""

import asyncio
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from fidara_core import PlanError, Turn
from fidara_core.catalogue import Calendar, Catalogue
from fidara_core.ir import Expression, Measure, Period, Plan
from fidara_tools.planning.coverage import left_out, mentioned_periods
from fidara_tools.planning.learning.swapping import Value, swapped
from fidara_tools.planning.references import columns_of
from fidara_tools.planning.words import word_set

NAME = "<name>"
MOST_WORDS = 30
MOST_WORDS_IN_A_NAME = 4
YEARS = range(1900, 2200)
# 0 and 1 stay as they are, since a plan has them for other reasons too. So do 1.500 and 10%.
_NUMBER = re.compile(r"(?<![\w.,:/-])(?:[2-9]|[1-9]\d{1,8})(?![\w%:/-]|[.,]\d)")
_WORD = re.compile(r"""[^\s"“”,?!]+(?<![.])""")


@dataclass(frozen=True)
class _Part:
    start: int
    end: int
    value: Value


def shape_of(question: str, plan: Plan, catalogue: Catalogue) -> tuple[str, Plan] | None:
    """The question and the plan with stand-ins. None unless each part stands in exactly one place of the plan."""
    parts = _figures(question, catalogue.calendar)
    for name, _, _ in _names(plan, catalogue):
        if len(found := list(re.finditer(rf"(?<!\w){re.escape(name)}(?!\w)", question, re.IGNORECASE))) == 1:
            parts = _with_name(parts, _Part(*found[0].span(), name))
            break
    wording, stand_ins = _worded(question, parts)
    if not parts or len(stand_ins) < len(parts):
        return None
    general, places = swapped(plan, stand_ins)
    # A column called "sales_2023" would keep that heading for another year.
    own: list[Expression | Measure] = [each for step in plan.steps for each in step.derive]
    own += [each for step in plan.steps for each in step.measures]
    headings = word_set(text for each in own for text in (each.name, each.label or ""))
    in_headings = not headings.isdisjoint(word_set(question[part.start : part.end] for part in parts))
    return None if in_headings or any(places[value] != 1 for value in stand_ins) else (wording, general)


async def plan_of_same_shape(turn: Turn) -> Plan | None:
    """The checked plan of a cached question that differs from this one only in a name, numbers or periods."""
    question, catalogue = turn.question, turn.data.catalogue
    readings = dict(_worded(question, parts) for parts in _readings(question, catalogue.calendar))
    if not (found := await turn.plans.find_shape(list(readings))):
        return None
    wording, general = found
    values = {stand_in: value for value, stand_in in readings[wording].items()}
    plan, _ = swapped(general, values)
    try:
        outline = await asyncio.to_thread(turn.data.check, plan)
    except PlanError:
        return None
    fits = not left_out(turn, plan, outline) and await _is_stored(turn, general, values.get(NAME))
    return plan if fits else None


async def _is_stored(turn: Turn, general: Plan, name: Value | None) -> bool:
    """Any words could stand where the name did, so they count as one only if a row has exactly them."""
    for typed, table, column in _names(general, turn.data.catalogue):
        if typed == NAME:
            lookup = await turn.data.match(table, column, [str(name)])
            return any(each.kind == "exact" for each in lookup.found.values())
    return name is None


def _names(plan: Plan, catalogue: Catalogue) -> Iterator[tuple[str, str, str]]:
    """Each typed name that is looked up in a text column, with that table and column."""
    for step in plan.steps:
        for condition in (*step.where, *(each for join in step.join for each in join.where)):
            if condition.op in ("named", "not_named") and len(condition.args) == 1:
                for table, column in columns_of(condition.ref, step, catalogue):
                    if column.type == "string" and isinstance(name := condition.args[0].value, str):
                        yield name, table.name, column.name


def _figures(question: str, calendar: Calendar) -> list[_Part]:
    """A bare year counts as a number, since a column may hold it as one."""
    periods = [
        _Part(start, end, period)
        for period, start, end in mentioned_periods(question, calendar)
        if not (period.unit == "year" and period.year)
    ]
    numbers = [_Part(*match.span(), int(match[0])) for match in _NUMBER.finditer(question)]
    parts: list[_Part] = []
    for part in (*periods, *numbers):
        parts += [] if any(_overlap(part, earlier) for earlier in parts) else [part]
    return parts


def _readings(question: str, calendar: Calendar) -> Iterator[list[_Part]]:
    """Its figures alone, and with each short run of words as a name. Two parts of one value cannot be told apart."""
    figures, words = _figures(question, calendar), list(_WORD.finditer(question))
    if len(words) > MOST_WORDS or len({part.value for part in figures}) < len(figures):
        return
    if figures:
        yield figures
    for place, first in enumerate(words):
        for last in words[place : place + MOST_WORDS_IN_A_NAME]:
            yield _with_name(figures, _Part(first.start(), last.end(), question[first.start() : last.end()]))


def _with_name(parts: Sequence[_Part], name: _Part) -> list[_Part]:
    return [name, *(part for part in parts if not _overlap(part, name))]


def _overlap(one: _Part, other: _Part) -> bool:
    return one.start < other.end and other.start < one.end


def _worded(question: str, parts: Sequence[_Part]) -> tuple[str, dict[Value, Value]]:
    """The question with stand-ins, and the stand-in of each value."""
    wording, position, stand_ins = "", 0, {}
    for number, part in enumerate(sorted(parts, key=lambda part: part.start), 1):
        stand_in: Value = NAME
        if isinstance(part.value, Period):
            stand_in = Period(start=f"<period {number}>")
        elif isinstance(part.value, int):
            stand_in = (1700 if part.value in YEARS else 900_000) + number
        text = stand_in.start if isinstance(stand_in, Period) else stand_in
        wording += f"{question[position : part.start]}<{str(text).strip('<>')}>"
        position, stand_ins[part.value] = part.end, stand_in
    return wording + question[position:], stand_ins
