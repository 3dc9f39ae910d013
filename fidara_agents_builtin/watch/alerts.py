"""Whether an alert fires: when its figure crosses the threshold, or its list has new rows."""

import operator
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from hashlib import blake2b

from fidara_agents_builtin.watch.schedule import Memory, Schedule, Threshold, When
from fidara_agents_builtin.watch.wording import say
from fidara_core import (
    Context,
    Invalid,
    PlanError,
    Recipe,
    Reply,
    Result,
    as_number,
    count_in_words,
    in_words,
    is_code,
    is_percentage,
)
from fidara_core.catalogue import Catalogue
from fidara_core.ir import Arg, Expression, ResultColumn
from fidara_core.text import NUMERIC

MOST_ROWS = 5000
# An alert that has fired is armed again once its figure is back by this part of the threshold, or has been
# back for so many checks in a row. One that hovers therefore fires once.
CLEAR_MARGIN = Decimal("0.01")
CALM_CHECKS = 3
TESTS = {
    **{op: getattr(operator, op) for op in ("lt", "gt", "eq")},
    "lte": operator.le,
    "gte": operator.ge,
    "neq": operator.ne,
    "beyond": lambda figure, limit: abs(figure) > limit,
}
CHANGES = {"lt": "falls", "lte": "falls_at_least", "gt": "rises", "gte": "rises_at_least", "beyond": "beyond"}
PERCENT = ResultColumn(name="change", label="", type="decimal", unit="%")


class CannotCheck(Exception):
    """Its argument is the key of the reason in the wording."""


def figure_of(results: Sequence[Result]) -> ResultColumn | None:
    """The answer's figure, if it has just one. Its comparisons with an earlier period do not count."""
    if len(results) != 1 or len(results[0].rows) != 1:
        return None
    numbers = [each for each in results[0].columns if each.type in NUMERIC]
    figures = [
        each
        for each in numbers
        if each.role in ("measure", "detail") and not (each.compares or is_code(each))
    ]
    return figures[0] if len(figures) == 1 else None


def is_list(results: Sequence[Result]) -> bool:
    if len(results) != 1 or not results[0].complete or len(results[0].rows) > MOST_ROWS:
        return False
    return any(column.role != "measure" for column in results[0].columns)


def with_comparison(context: Context, recipe: Recipe, results: Sequence[Result]) -> Recipe | None:
    """The recipe with its figure's growth on the period before. None if the plan has no period to go by."""
    figure = figure_of(results)
    if figure is None or len(recipe.plans) != 1:
        return None
    plan = recipe.plans[0]
    last = plan.steps[-1]
    dates = {each.ref for each in last.where if each.period and each.op == "in_period"}
    if len(dates) != 1 or any(each.against != "previous" for each in last.derive):
        return None
    missing = [fn for fn in ("previous", "growth") if _comparing(results[0], figure, fn) is None]
    labels = {fn: say(f"column_{fn}", context.user.locale) for fn in missing}
    added = [
        Expression(
            name=f"{figure.name}_{fn}", label=labels[fn], fn=fn, args=[Arg(ref=figure.ref)], along=min(dates)
        )
        for fn in missing
    ]
    select = last.select and [*last.select, *(each.name for each in added)]
    step = last.model_copy(update={"derive": [*last.derive, *added], "select": select})
    plan = plan.model_copy(update={"steps": [*plan.steps[:-1], step]})
    try:
        context.data.check(plan)
    except PlanError:
        return None
    return recipe.model_copy(update={"plans": [plan]})


def arm(context: Context, schedule: Schedule, results: Sequence[Result]) -> None:
    """Fit a new alert to the answer that it was set on. Raises `Invalid` if it does not fit."""
    when, locale, recipe = schedule.when, context.user.locale, schedule.subject.recipe
    if not isinstance(when, Threshold):
        if not is_list(results):
            raise Invalid(say("needs_a_list", locale, limit=count_in_words(MOST_ROWS, locale)))
        schedule.memory = Memory(seen=sorted(set(_digests(results[0], context.data.catalogue))))
        schedule.condition = say("when_new_rows", locale)
        return
    if not (recipe and (figure := figure_of(results))):
        raise Invalid(say("needs_one_figure", locale))
    if when.of == "change":
        schedule.subject.recipe = with_comparison(context, recipe, results)
        if schedule.subject.recipe is None:
            raise Invalid(say("needs_a_period", locale))
        size = _exactly(abs(when.value), PERCENT, locale)
        schedule.condition = say(f"change_{CHANGES[when.op]}", locale, value=size)
        return
    if when.percent and not is_percentage(figure):
        raise Invalid(say("not_a_percentage", locale))
    schedule.memory = Memory(unit=_unit(results[0], figure))
    limit = _exactly(_limit(when, figure), figure, locale, schedule.memory.unit)
    schedule.condition = say(f"figure_{when.op}", locale, value=limit)


def check(context: Context, schedule: Schedule, when: When, reply: Reply) -> Reply | None:
    """What to send, if the alert fires. It updates the schedule's memory. Raises `CannotCheck`."""
    if not isinstance(when, Threshold):
        return _new_rows(context, schedule.memory, reply)
    memory, figure = schedule.memory, figure_of(reply.results)
    if figure is None:
        raise CannotCheck("no_figure")
    result, limit = reply.results[0], _limit(when, figure)
    value = _change(result, figure) if when.of == "change" else _value(result, figure, memory.unit)
    if TESTS[when.op](value, limit):
        crossed, memory.fired, memory.calm_checks = not memory.fired, True, 0
        return replace(reply, note=f"{reply.note} {schedule.condition}".strip()) if crossed else None
    margin = abs(limit) * CLEAR_MARGIN if when.op not in ("eq", "neq") else Decimal(0)
    if figure.type == "integer" and when.of == "figure":
        margin = Decimal(int(margin))
    memory.calm_checks = min(memory.calm_checks + 1, CALM_CHECKS)
    distance = abs((abs(value) if when.op == "beyond" else value) - limit)
    if distance >= margin or memory.calm_checks == CALM_CHECKS:
        memory.fired = False
    return None


def _limit(when: Threshold, figure: ResultColumn) -> Decimal:
    """In the terms of the cell that it is compared with."""
    return when.value / 100 if when.of == "change" or (when.percent and figure.percent) else when.value


def _exactly(value: Decimal, column: ResultColumn, locale: str, unit: str | None = None) -> str:
    """A threshold keeps places that its column would round away."""
    places = max(0, -int(value.normalize().as_tuple().exponent))
    exact = (
        column.model_copy(update={"type": "decimal", "scale": places, "role": "detail"}) if places else column
    )
    return in_words(value, exact, locale, unit or column.unit)


def _unit(result: Result, figure: ResultColumn) -> str | None:
    unit = result.units(figure).pop()
    return unit if isinstance(unit, str) else None


def _value(result: Result, figure: ResultColumn, unit: str | None) -> Decimal:
    [cell] = result.cells(figure)
    if cell is None and figure.additive and not result.notes:  # A total of no rows
        return Decimal(0)
    if (number := as_number(cell)) is None or (unit and _unit(result, figure) != unit):
        raise CannotCheck("no_figure")
    return Decimal(str(number))


def _comparing(result: Result, figure: ResultColumn, kind: str) -> ResultColumn | None:
    return next((each for each in result.columns if (each.compares, each.of) == (kind, figure.name)), None)


def _change(result: Result, figure: ResultColumn) -> Decimal:
    previous = _comparing(result, figure, "previous")
    if not (before := previous and as_number(result.cells(previous)[0])):
        raise CannotCheck("no_earlier_figure")
    return (_value(result, figure, None) - Decimal(str(before))) / abs(Decimal(str(before)))


def _new_rows(context: Context, memory: Memory, reply: Reply) -> Reply | None:
    if not is_list(reply.results):
        raise CannotCheck("list_too_long")
    result, locale, seen = reply.results[0], context.user.locale, set(memory.seen)
    digests = _digests(result, context.data.catalogue)
    memory.seen = sorted(set(digests))
    if not (new := [row for row, digest in zip(result.rows, digests, strict=True) if digest not in seen]):
        return None
    counts = {"count": count_in_words(len(new), locale), "total": count_in_words(len(result.rows), locale)}
    text = say("new_rows", locale, **counts)
    return Reply(text, [replace(result, rows=new)])


def _digests(result: Result, catalogue: Catalogue) -> list[str]:
    """One for each row, made of what identifies it, so that a row whose figures change is not new.

    Rows that look the same are numbered, so that one more of them is new.
    """
    columns, step = result.columns, result.plan.steps[-1]
    places = [place for place, each in enumerate(columns) if each.role in ("key", "dimension", "time")]
    if not (step.group and places):
        table, sources = catalogue.tables.get(step.from_), [each.source for each in columns]
        key = [f"{table.name}.{name}" for name in table.primary_key] if table else []
        shown = key and all(name in sources for name in key)
        places = [sources.index(name) for name in key] if shown else list(range(len(columns)))
    counts: dict[str, int] = {}
    digests = []
    for row in result.rows:
        cells = (row[place] for place in places)
        text = repr([str(cell.normalize() if isinstance(cell, Decimal) else cell) for cell in cells])
        counts[text] = counts.get(text, 0) + 1
        digests.append(blake2b(f"{text}{counts[text]}".encode(), digest_size=8).hexdigest())
    return digests
