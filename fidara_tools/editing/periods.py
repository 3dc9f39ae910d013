"""Setting the period of a plan."""

import re
from datetime import date

from fidara_core.catalogue import Catalogue
from fidara_core.ir import Condition, Period, Plan, Step
from fidara_tools.editing.steps import (
    Unfit,
    figure_of,
    if_valid,
    in_full,
    is_dated,
    main_step,
    reaches,
    time_keys,
    with_step,
)
from fidara_tools.periods import PeriodReader, Words, vocabulary_of
from fidara_tools.planning.direct.figures import Figure, date_of
from fidara_tools.planning.direct.lexicon import lexicon_of
from fidara_tools.planning.direct.meanings import Field, Meanings


def period_of(plan: Plan) -> Period | None:
    """The period that a plan covers, if it has just one."""
    dated = [each for each in plan.conditions() if each.period]
    agreed = dated and all(each.op == "in_period" and each.period == dated[0].period for each in dated)
    return dated[0].period if agreed else None


def with_period(plan: Plan, period: Period | None, catalogue: Catalogue, *, today: date) -> Plan | None:
    """The plan for another period, or with None for all time. It gives None if that does not fit the plan.

    A period does not fit a plan that has two, a balance as it stands today, or a list of things that last,
    such as customers.
    """
    return if_valid(lambda: dated(plan, period, catalogue), catalogue, today)


def dated(plan: Plan, period: Period | None, catalogue: Catalogue, op: str = "in_period") -> Plan:
    _refuse_other_dates(plan, catalogue)
    old = [each for each in plan.conditions() if each.period]
    if not old:
        return (
            with_step(plan, _first_dated(main_step(plan, catalogue), period, op, catalogue))
            if period
            else plan
        )
    if any(each.any or (each.op, each.period) != (old[0].op, old[0].period) for each in old):
        raise Unfit
    # "Due before today" is a condition of its own, and not the period that the answer covers.
    if old[0].op != "in_period" and (old[1:] or old[0].period == Period(unit="day")):
        raise Unfit

    def moved(where: list[Condition]) -> dict[str, list[Condition]]:
        kept = [each for each in where if period or not each.period]
        return {"where": [Condition(ref=c.ref, op=op, period=period) if c.period else c for c in kept]}

    steps = [
        step.model_copy(
            update={
                **moved(step.where),
                "join": [each.model_copy(update=moved(each.where)) for each in step.join],
                "measures": [each.model_copy(update=moved(each.where)) for each in step.measures],
            }
        )
        for step in plan.steps
    ]
    return plan.model_copy(update={"steps": steps})


def dated_last(plan: Plan, period: Period | None, catalogue: Catalogue, op: str = "in_period") -> Plan:
    """Like `dated`, for the last step alone. The rows that earlier steps picked stay the same."""
    *held, last = plan.steps
    steps = dated(plan.model_copy(update={"steps": [last]}), period, catalogue, op).steps
    return plan.model_copy(update={"steps": [*held, *steps]})


def date_for(figures: list[Figure], catalogue: Catalogue) -> str:
    """The date that a period of these figures is about. Each metric reads another metric's date as its own."""
    meanings = Meanings(lexicon_of(catalogue))
    dates = [date_of(each, meanings, Field((), each.table)).refs[0] for each in figures]
    if len(set(dates)) > 1 and not all(each.metric for each in figures):
        raise Unfit
    return dates[0]


def own_date(step: Step, catalogue: Catalogue) -> str:
    """The date that a step already goes by, or else that of its figures."""
    used = [each.ref for each in step.where if each.period] + [e.args[0].ref or "" for e in time_keys(step)]
    refs = {in_full(ref, step, catalogue) for ref in used}
    if len(refs) > 1:
        raise Unfit
    if refs:
        return refs.pop()
    figures = [figure_of(each, step, catalogue) for each in step.measures]
    ref = date_for(figures or [Figure(step.from_, "count")], catalogue)
    if not reaches(step, ref.rpartition(".")[0], catalogue):
        raise Unfit
    return ref


def _first_dated(step: Step, period: Period, op: str, catalogue: Catalogue) -> Step:
    if step.balances_now and step.measures:
        raise Unfit
    table = catalogue.tables[step.from_]
    for each in step.where:
        # With a period, "new customers" are those who were new then.
        named = table.filters.get(each.ref.removeprefix(f"{table.name}."))
        if named and named.date and each.op == "is_true" and not each.any:
            when = Condition(ref=f"{table.name}.{named.date}", op=op, period=period)
            return step.model_copy(update={"where": [when if c is each else c for c in step.where]})
    when = Condition(ref=own_date(step, catalogue), op=op, period=period)
    return step.model_copy(update={"where": [*step.where, when]})


def _refuse_other_dates(plan: Plan, catalogue: Catalogue) -> None:
    """A date that is tested in another way, or named in a heading, would be left behind."""
    if any(arg.period for arg in plan.args()):
        raise Unfit
    for step in plan.steps:
        tests = [each for each in Plan(steps=[step]).conditions() if each.args and not each.period]
        headings = [f"{e.label or e.name}" for e in step.derive] + [m.label or m.name for m in step.measures]
        if (
            any(is_dated(each.ref, step, catalogue) and each.ref not in _measures(step) for each in tests)
            or any(each.period for each in step.derive)
            or any(_names_a_period(each, catalogue) for each in headings if each not in _unworded(step))
        ):
            raise Unfit


def _measures(step: Step) -> set[str]:
    return {each.name for each in step.measures}


def _unworded(step: Step) -> set[str]:
    """The headings that hold for any period: a metric's name, and that of a comparison."""
    compared = {each.label or each.name for each in step.derive if each.along}
    return compared | {each.metric for each in step.measures if each.metric}


def _names_a_period(heading: str, catalogue: Catalogue) -> bool:
    words = Words(re.findall(r"[^\W_]+", heading.lower()), vocabulary_of("en"))
    reader = PeriodReader(words, catalogue.calendar)
    return any(words.scan(reader.named)) or any(words.scan(reader.relative))
