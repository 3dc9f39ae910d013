"""The grammar of comparisons: one period against another, values side by side, a figure against its budget."""

from collections.abc import Iterator

from fidara_core.ir import Period
from fidara_tools.planning.direct.budget_sentences import gaps, plan_figures
from fidara_tools.planning.direct.periods import during
from fidara_tools.planning.direct.phrases import figure
from fidara_tools.planning.direct.question import is_figure
from fidara_tools.planning.direct.sentence_parts import key_figure
from fidara_tools.planning.direct.syntax import Against, Mover, Name, Parts, Rank, Sense, Throughout, Versus
from fidara_tools.planning.direct.text import Text
from fidara_tools.planning.direct.verbs import Readings, figure_verbs, objects


def _versus(text: Text, at: int) -> list[int]:
    """After "compare", a plain "to" or "and" will do."""
    compares = any(kind == "compare" for start in range(at) for kind, _ in text.means("opener", start))
    # "Growth in 2025 over 2024"
    if text.past("over", at) and text.said_before("growth_after", at):
        return text.past("over", at)
    return text.past("versus", at) + (text.past("compared_to", at) if compares else [])


def against(text: Text, at: int) -> Iterator[tuple[Against, int]]:
    yield from ((Against(earlier="last_year"), end) for end in text.past("year_on_year", at))
    for start in _versus(text, at):
        yield from _earlier(text, start)
    for start in () if _versus(text, at) else text.past("range_and", at):
        for when, end in during(text, start):
            if when.op == "in_period" and not text.said_before("between", at):
                yield Against(when.period, both=True), end


def _earlier(text: Text, at: int) -> Iterator[tuple[Against, int]]:
    said = text.means("earlier", at)
    for meaning, after in said:
        kind, _, unit = meaning.partition(" ")
        earlier = Against(earlier="last_year") if kind == "last_year" else Against(unit=unit)
        yield from ((earlier, end) for end in text.maybe("that", after))
    for when, end in during(text, at):
        if when.op == "in_period" and all(end != after for _, after in said):
            yield Against(when.period), end
    for start in text.maybe("the", at):
        for after in text.past("same_span", start):
            years = [end for when, end in during(text, after) if _is_last_year(when.period)]
            years += [end for meaning, end in text.means("earlier", after) if meaning == "last_year"]
            yield from ((Against(earlier="last_year", unit="same"), end) for end in years)


def _is_last_year(period: Period) -> bool:
    return period in (Period(unit="year", offset=-1), Period(unit="fiscal_year", offset=-1))


def side_by_side(text: Text, at: int) -> Iterator[tuple[Versus, int]]:
    """Two values or more: "West vs East", "web, phone and email"."""
    for names, after in _values(text, at):
        if names[1:]:
            versus = Versus(names, both=not any(_versus(text, place) for place in range(at, after)))
            yield versus, after
            for noun, end in text.names(after):
                term = names[0].terms[0]
                is_column = any(
                    (t.table, t.columns) == (term.table, term.columns) for t in noun.of_kind("column")
                )
                if is_column or (
                    term.is_typed and any(t.table == term.table for t in noun.of_kind("record"))
                ):
                    yield versus, end


def _values(text: Text, at: int) -> Iterator[tuple[tuple[Name, ...], int]]:
    for start in text.maybe("the", at):
        for name, after in text.names(start):
            if name.of_kind("value") and not name.owner:
                yield (name,), after
                commas = [after + 1] if text.word(after) == "," else []
                for joined in dict.fromkeys(_versus(text, after) + text.past("range_and", after) + commas):
                    yield from (((name, *rest), end) for rest, end in _values(text, joined))


def _from_to(text: Text, at: int) -> Readings:
    """After a verb of change, "from 2024 to 2025" sets one against the other."""
    if not any(text.said_before(part, at) for part in ("mover", "went", "moved", "big_move")):
        return
    for start in text.past("range_from", at):
        for first, middle in during(text, start):
            for after in text.past("range_to", middle):
                yield from (((second, Against(first.period)), end) for second, end in during(text, after))


def _all_that_moved(text: Text, at: int) -> Readings:
    """Such as "spent less in 2025 than in 2024" and "whose sales dropped last year"."""
    figures: list[tuple[Parts, int]] = [((), at)]
    figures += [
        ((Rank(i),), end) for s in text.past("with", at) for i, end in figure(text, s) if is_figure(i)
    ]
    for rank, start in figures:
        yield from (
            ((Mover("change", op == "gt", True), *rank), end) for op, end in text.means("went", start)
        )
        yield from (((*mover, *rank), end) for mover, end in movers(text, start) if rank)
    for verb in text.maybe("does", at):
        for item, after in figure_verbs(text, verb):
            for whose, start in objects(text, after):
                for op, middle in text.means("comparative", start):
                    moved = (Mover("change", op == "gt", True), *whose)
                    for when, than in during(text, middle):
                        for last in text.past("than", than):
                            yield from (
                                ((when, *moved, Rank(item), each), end) for each, end in _earlier(text, last)
                            )


def contrasts(text: Text, at: int) -> Readings:
    """The clauses that compare."""
    yield from _from_to(text, at)
    for start in text.maybe("pause", at):
        yield from (((each,), end) for each, end in against(text, start))
        for after in (*text.maybe("belongs", start), *text.past("between", start)):
            yield from (((each,), end) for each, end in side_by_side(text, after))
    # In "phone vs web order count" the two values are what is compared.
    for start in () if at and any(side_by_side(text, at - 1)) else _versus(text, at):
        for after in text.maybe("determiner", start):
            budgets = [end for _, end in plan_figures(text, after)]
            planned = budgets or any(any(plan_figures(text, before)) for before in range(at))
            for item, end in figure(text, after):
                if item.fn or item.name.of_kind("metric"):
                    yield from (((item, *gap), end) for gap in (gaps(text) if planned else [()]))
    for linked in text.maybe("relative", at):
        for op, after in text.means("side_of_plan", linked):
            dated = [
                ((Throughout(w),), end) for s in text.maybe("determiner", after) for w, end in during(text, s)
            ]
            for when, start in [((), after), *dated]:
                for budget, end in plan_figures(text, start):
                    for gap in gaps(text, op):
                        yield from (((actual, budget, *gap, *when), end) for actual in key_figure(text))
        yield from movers(text, linked)
        yield from _all_that_moved(text, linked)
        for start in (
            end
            for has in text.past("has", linked) + text.past("with", linked)
            for end in text.maybe("the", has)
        ):
            for direction, after in text.means("big_move", start):
                mover = Mover("change", direction == "desc")
                yield (mover,), after
                for middle in text.past("in", after):
                    yield from (((mover, Rank(item)), end) for item, end in figure(text, middle))


def movers(text: Text, at: int) -> Readings:
    for meaning, end in text.means("mover", at):
        direction, *kinds = meaning.split()
        yield from (((Mover(kind, direction == "desc"), Sense(key=f"by_{kind}")), end) for kind in kinds)
