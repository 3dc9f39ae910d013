"""The grammar of questions about a budget: "did we hit budget", "which months did the West miss it"."""

from collections.abc import Iterator

from fidara_core.ir import Period
from fidara_tools.periods import period_unit
from fidara_tools.planning.direct.sentence_parts import (
    asked_of,
    key_figure,
    maybe_during,
    says_when,
)
from fidara_tools.planning.direct.syntax import (
    During,
    Gap,
    Group,
    Item,
    Parts,
    Sense,
    Throughout,
)
from fidara_tools.planning.direct.text import Text
from fidara_tools.planning.direct.verbs import (
    Readings,
)
from fidara_tools.planning.direct.words import parts


def plan_figures(text: Text, at: int) -> Iterator[tuple[Item, int]]:
    """The budget, by any word for it."""
    budget = text.lexicon.first(("_".join(noun) for noun in parts()["plan_figure"]), "metric")
    for start in (*text.maybe("determiner", at), *text.past("mine", at)):
        for name, end in text.names(start):
            if budget and budget.terms[0] in name.terms:
                yield Item(budget), end


def gaps(text: Text, op: str = "") -> list[Parts]:
    """A budget also covers months to come, so the user is asked for a period if they gave none."""
    if says_when(text):
        return [(Gap(op),)]
    calendar = text.lexicon.catalogue.calendar
    periods = {
        f"last_{unit}": Period(unit=period_unit(unit, calendar), offset=-1)
        for unit in ("month", "quarter", "year")
    }
    periods["year_to_date"] = Period(unit=period_unit("year", calendar), to_date=True)
    return [(Gap(op), Throughout(During(period)), Sense(key=key)) for key, period in periods.items()]


def on_plan(text: Text, at: int) -> Readings:
    starts = [(after, "reached") for after in text.past("on_plan", at) + text.past("variance", at)]
    for start, ending in [*starts, (at, "variance")]:
        for budget, after in plan_figures(text, start):
            for end in text.past(ending, after) + [after] * (start > at):
                yield from (
                    ((actual, budget, *gap), end) for actual in key_figure(text) for gap in gaps(text)
                )
            # "What percent of budget did the West hit"
            for doer, verb in asked_of(text, after) if start > at else ():
                for end in text.past("achieved", verb) if doer else ():
                    yield from (
                        ((i, budget, *gap, *doer), end) for i in key_figure(text) for gap in gaps(text)
                    )


def met_plan(text: Text, at: int) -> Readings:
    """As in "did the West hit budget"."""
    for doer, verb in asked_of(text, at) if text.past("does", at) else ():
        for start in text.past("achieved", verb) if doer else ():
            for budget, end in plan_figures(text, start):
                yield from (((i, budget, *gap, *doer), end) for i in key_figure(text) for gap in gaps(text))


def periods_off_plan(text: Text, at: int) -> Readings:
    """As in "which months last year did the West miss budget"."""
    openers = [each for start in text.maybe("in", at) for each in text.means("opener", start)]
    for after in (end for kind, end in openers if kind == "which"):
        for unit, middle in text.means("unit", after):
            by = Group(grain=period_unit(unit, text.lexicon.catalogue.calendar))
            for when, verb in maybe_during(text, middle):
                for doer, start in asked_of(text, verb):
                    for op, last in text.means("side_of_plan", start):
                        for budget, end in plan_figures(text, last):
                            yield from (
                                ((i, budget, Gap(op), by, *when, *doer), end) for i in key_figure(text)
                            )
