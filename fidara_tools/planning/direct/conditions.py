"""The grammar of conditions."""

from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal

from fidara_core.ir import Period
from fidara_tools.planning.direct.defined_words import is_due_date
from fidara_tools.planning.direct.periods import ages, during
from fidara_tools.planning.direct.phrases import (
    figure,
    known_values,
    my_thing,
    number,
    places,
    tables_named,
    thing,
    value,
    values,
)
from fidara_tools.planning.direct.syntax import (
    THE_AMOUNT,
    THE_PRICE,
    Called,
    During,
    Either,
    Filter,
    Item,
    Lasting,
    Mine,
    Name,
    OneOf,
    Place,
    Related,
    Team,
    Test,
    Threshold,
    Value,
)
from fidara_tools.planning.direct.text import Text
from fidara_tools.planning.direct.words import is_a, parts, stems

Filters = Iterator[tuple[Filter, int]]
Tests = Iterator[tuple[Test, int]]
Bounds = Iterator[tuple[str, tuple[Value, ...], int]]


def condition(text: Text, at: int) -> Filters:
    """One condition with the words that bring it in, or several joined by "or"."""
    for first, after in _introduced(text, at):
        yield from _alternatives(text, first, after)


def continued(text: Text, at: int) -> Filters:
    """A condition after "and", which may lean on an earlier "with"."""
    for first, after in _possession(text, at):
        yield from _alternatives(text, first, after)


def _alternatives(text: Text, first: Filter, at: int) -> Filters:
    yield first, at
    for start in text.past("or", at):
        for rest, end in (*condition(text, start), *continued(text, start)):
            yield Either((first, *(rest.choices if isinstance(rest, Either) else (rest,)))), end


def _introduced(text: Text, at: int) -> Filters:
    for start in text.maybe("relative", at):
        for after in text.past("with", start) + text.past("has", start):
            yield from _possession(text, after)
        for after in text.past("has_not", start):
            yield from _lack(text, after)
        for negated, after in _copulas(text, start):
            yield from state(text, after, negated)
            for linked in text.past("linked", after):
                found = _lack(text, linked) if negated else _possession(text, linked)
                yield from ((each, end) for each, end in found if isinstance(each, Related | Threshold))
    for start in text.past("except", at):
        excepted: list[tuple[OneOf | Place | Related, int]] = [*known(text, start), *_place(text, start)]
        excepted += _belonging(text, start)
        yield from ((replace(found, negated=True), end) for found, end in excepted)


def _copulas(text: Text, at: int) -> Iterator[tuple[bool, int]]:
    for linked in text.maybe("copula", at):
        for after in text.maybe("now", linked):
            yield False, after
            yield from ((True, end) for end in text.past("not", after))
    yield from ((True, end) for end in text.past("negative_copula", at))
    for after in (end for start in text.maybe("now", at) for end in text.past("did_not", start)):
        yield from ((True, end) for end in text.maybe("been", after))
    for after in text.past("does", at):
        yield from ((False, end) for end in text.past("been", after))


def owners(text: Text, at: int) -> Filters:
    """Whose rows they are: "Acme", "customer Acme", "my customers", "my team", "Sam's team"."""
    yield from known(text, at)
    yield from _belonging(text, at, plain=True)
    yield from teams(text, at)


def teams(text: Text, at: int) -> Iterator[tuple[Team, int]]:
    yield from ((Team(), end) for end in text.past("my_team", at))
    for name, after in text.names(at):
        if name.is_typed:
            yield from ((Team(name), end) for end in text.past("team", after))


def known(text: Text, at: int) -> Iterator[tuple[OneOf, int]]:
    """Known values, with or without the name of their column."""
    for start in (*text.maybe("the", at), *text.past("article", at)):
        for names, end in known_values(text, start):
            yield OneOf(names), end
            # "the West region" names the value's own column as well.
            for name, last in text.names(end):
                if all(each.is_typed and each.terms[0].table in tables_named(name) for each in names):
                    if not name.plural or names[1:]:
                        yield OneOf(names), last
                    continue
                columns = {(term.table, term.columns) for term in name.of_kind("column")}
                kept = [
                    [term for term in each.terms if (term.table, term.columns) in columns] for each in names
                ]
                if all(kept):
                    yield OneOf(tuple(Name(tuple(terms)) for terms in kept)), last


def _place(text: Text, at: int, said: str = "in") -> Iterator[tuple[Place, int]]:
    for found, end in places(text, at):
        yield Place(found, said), end


def _belonging(text: Text, at: int, *, plain: bool = False) -> Iterator[tuple[Related, int]]:
    for start in text.maybe("determiner", at):
        for item, end in (*thing(text, start, plain=plain), *my_thing(text, start)):
            if item.name.of_kind("record"):
                yield Related(item), end
        for found, after in values(text, start, plain=False):
            for name, end in text.names(after):
                if name.of_kind("record") and not text.names(start) and found[0].number is None:
                    yield Related(Item(name, filters=(Called(found),))), end


def state(text: Text, at: int, negated: bool) -> Filters:
    """What a row can be: open, in Spain, for customer Acme, older than 30, shipped last week."""
    states: list[tuple[OneOf | Place | Related | Test, int]] = [*_measured(text, at)]
    events = [(name, end) for name, end in text.names(at) if name.of_kind("event") and not name.owner]
    # "Shipped last week" and "not shipped" are about the date, even where a status is also called shipped.
    happened = [(name, end) for name, end in events if negated or text.past("heading", end)]
    if not happened and not any(any(during(text, end)) for _, end in events):
        states += known(text, at)
    states += [
        (Test(Name(tuple(name.of_kind("event"))), "not_null"), end)
        for name, end in happened
        if not (any(during(text, end)) or _leads_to_a_name(text, name, end) or _is_set_ahead(name))
    ]
    for name, end in events if negated else ():
        if is_due_date(name) and not any(during(text, end)):
            yield During(Period(unit="day"), "gte", Name(tuple(name.of_kind("event"))), is_coming=True), end
    for said, start in text.means("place", at):
        states += _place(text, start, said)
    for start in text.past("belongs", at):
        # "By sales rep" groups, even where some column also has the value "Sales rep".
        if not text.past("group", at) or not any(_is_a_group(name) for name, _ in text.names(start)):
            states += known(text, start)
        states += _column_and_value(text, start)
        states += _belonging(text, start, plain=text.word(at) in ("for", "from"))
    for start in text.past("means", at):
        states += known(text, start)
    for op, after in text.means("text_test", at):
        names = Name(text.lexicon.terms.get("".join(next(iter(parts()["record_name"]))), ()))
        if (
            names.terms
            and after < len(text.tokens)
            and (text.tokens[after].quoted or len(text.word(after)) == 1)
        ):
            states += [(Test(names, op, (Value(text.typed(after, after + 1)),)), after + 1)] * (
                len(text.tokens) == after + 1
            )
    for start in text.past("tied", at):
        states += [(each, end) for each, end in known(text, start) if each.names[0].is_typed]
        if not text.past("with", at) + text.past("has", at):
            states += [(each, end) for each, end in _belonging(text, start) if each.item.filters]
    for each, end in states:
        yield replace(each, negated=negated), end
    if not negated:
        yield from _dated(text, at)
        yield from _lasting(text, at)
        for start in text.past("missing", at):
            yield from _lack(text, start)
        for start in text.past("belongs", at):
            yield from teams(text, start)
        for start in text.past("reports_to", at):
            yield from ((Team(name), end) for name, end in text.names(start) if name.is_typed)
            yield from ((Team(), end) for end in text.past("me", start))
        yield from ((Mine(), end) for end in text.past("of_mine", at))
        for start in text.past("tied", at):
            yield from ((Mine(), end) for end in text.past("me", start))
        for start in text.past("called", at):
            yield from ((Called(typed), end) for typed, end in values(text, start, plain=True))


def _is_set_ahead(verb: Name) -> bool:
    """What is "not due" or "not expired" has such a date all the same. It only lies ahead."""
    return any(is_a("set_ahead", word) for term in verb.of_kind("event") for word in stems(term.columns[0]))


def _leads_to_a_name(text: Text, verb: Name, at: int) -> bool:
    """In "total invoiced to Acme" the word is a figure, and no condition that the rows have a date."""
    return bool(verb.of_kind("metric") and text.past("heading", at))


def _is_a_group(name: Name) -> bool:
    valued = {term.table for term in name.of_kind("value")}
    return bool(name.of_kind("record")) or any(term.table in valued for term in name.of_kind("column"))


def _columns(text: Text, at: int) -> list[tuple[Name, int]]:
    return [
        (name, end) for name, end in text.names(at) if name.of_kind("column") and not name.of_kind("record")
    ]


def _column_and_value(text: Text, at: int) -> Tests:
    """After a preposition: "tier 2", "the city of Lyon", "the Rhone district"."""
    for start in text.maybe("the", at):
        for name, after in _columns(text, start):
            # In "by country 2024" the number is a period.
            if text.past("group", at - 1) and any(during(text, after)):
                continue
            for middle in text.maybe("of_whole", after):
                yield from (
                    (Test(name, "eq", typed), end) for typed, end in values(text, middle, plain=False)
                )
        for typed, after in values(text, start, plain=False):
            if typed[0].number is None and not text.names(start):
                yield from ((Test(name, "eq", typed), end) for name, end in _columns(text, after))


def _measured(text: Text, at: int) -> Tests:
    """Comparisons that name their column last or not at all: "older than 30", "over 100", "above age 20"."""
    for meaning, start in text.means("comparative_of", at):
        op, *about = meaning.split()
        for typed, end in values(text, start, plain=False):
            yield Test(None, op, typed, about=tuple(about)), end
        for end in text.past("the_average", start):
            yield Test(None, op, about=tuple(about), average=True), end
    for start in () if text.names(at) else text.past("priced", at):
        for op, bounds, end in (
            *bounds_said(text, start),
            *(("eq", (n,), end) for n, end in number(text, start)),
        ):
            yield Test(None, op, bounds, about=THE_PRICE), end
    for op, bounds, end in bounds_said(text, at):
        if op != "eq" and not (op == "between" and any(during(text, at))):
            yield Test(None, op, bounds, about=THE_AMOUNT), end
            # "More than 30 days overdue", where a column is called "days overdue".
            if text.past("several", end):
                yield from ((Test(name, op, bounds), last) for name, last in _columns(text, end))
    for _, after in known_values(text, at):
        for start in text.past("belongs", after):
            for op, bounds, end in bounds_said(text, start):
                if terms := text.lexicon.terms.get(
                    "".join(stems(f"{text.word(end)} {text.typed(at, after)}"))
                ):
                    yield from ((Test(Name(terms), op, bounds), last) for last in text.past("several", end))
    for start in (end for on in text.maybe("belongs", at) for end in text.past("net_terms", on)):
        if term := text.lexicon.first(["payment_terms_days"], "column"):
            yield from ((Test(term, "eq", (days,)), end) for days, end in number(text, start))
    # "On 60 day terms", where the column is in days.
    for count, after in (found for start in text.maybe("belongs", at) for found in number(text, start)):
        for unit, middle in text.means("unit", after):
            for name, end in _columns(text, middle):
                if all(stems(term.columns[0])[-1:] == (unit,) for term in name.of_kind("column")):
                    yield Test(name, "eq", (count,)), end
    for op, start in text.means("compare", at):
        for name, middle in text.names(start):
            yield from ((Test(name, op, (bound,)), end) for bound, end in number(text, middle))
        for middle in text.past("the_average", start):
            yield from ((Test(name, op, average=True), end) for name, end in text.names(middle))


def _lasting(text: Text, at: int) -> Filters:
    for op, start in text.means("lasting", at):
        one = [(Decimal(1), start + 1)] if start + 1 in text.past("any", start) else []
        for count, middle in (*one, *text.numbers(start)):
            yield from ((Lasting(op, count * int(unit)), end) for unit, end in text.means("duration", middle))


def _dated(text: Text, at: int) -> Filters:
    for start in text.maybe("happened", at):
        yield from during(text, start)
    yield from ((During(period, "lt"), end) for period, end in ages(text, at))
    for verb in text.maybe("coming", at):
        for name, start in text.names(verb):
            if name.of_kind("event"):
                for when, end in during(text, start):
                    yield replace(when, date=name, is_coming=verb > at), end


def _lack(text: Text, at: int) -> Filters:
    for start in text.maybe("any", at):
        for item, end in thing(text, start):
            yield _presence(item, negated=True), end


def _presence(item: Item, *, negated: bool) -> Filter:
    if item.name.of_kind("record") or item.name.of_kind("metric") or item.filters:
        return Related(item, having=True, negated=negated)
    return Test(item.name, "not_null", negated=negated)


def _possession(text: Text, at: int) -> Filters:
    """What a row can have: no orders, an email, at least 3 lines, a total above 20."""
    for start in text.past("none", at) + text.past("missing", at):
        yield from _lack(text, start)
    for start in (*text.maybe("any", at), *text.past("the", at)):
        for item, end in thing(text, start):
            if (not text.past("the", at) or item.filters) and not any(bounds_said(text, end)):
                yield _presence(item, negated=False), end
    for op, bounds, after in (*bounds_said(text, at), *(("eq", (n,), end) for n, end in number(text, at))):
        for start in text.maybe("distinct", after):
            for item, end in thing(text, start):
                if item.name.of_kind("record") or start > after:
                    if not any(True for last in text.past("any", at) if last == after):
                        yield Threshold(replace(item, fn="count", distinct=start > after), op, bounds), end
                elif not item.filters:
                    yield _compared(item, op, bounds), end
    for start in text.maybe("text_noun", at):
        for typed, after in value(text, start, plain=start > at):
            for middle in text.past("within", after) if typed.number is None else ():
                yield from ((Test(name, "contains", (typed,)), end) for name, end in text.names(middle))
    for start in text.maybe("determiner", at):
        for item, after in figure(text, start):
            yield from _predicate(text, item, after)
        for op, middle in text.means("comparative", start):
            for name, after in text.names(middle):
                for than in text.past("than", after):
                    yield from ((_compared(Item(name), op, (n,)), end) for n, end in number(text, than))


def _compared(item: Item, op: str, bounds: tuple[Value, ...]) -> Filter:
    if item.fn or item.filters or item.name.of_kind("metric"):
        return Threshold(item, op, bounds)
    return Test(item.name, op, bounds)


def bounds_said(text: Text, at: int) -> Bounds:
    for op, start in text.means("compare", at):
        for bound, end in number(text, start):
            yield op, (bound,), end
    for bound, after in number(text, at):
        for op, end in text.means("or_beyond", after):
            yield op, (bound,), end
    for start in text.past("between", at):
        for low, middle in number(text, start):
            for after in text.past("range_and", middle):
                for high, end in number(text, after):
                    yield "between", (low, high), end


def _predicate(text: Text, item: Item, at: int) -> Filters:
    """What is said of a column or a figure."""
    for linked in text.maybe("relative", at):
        for negated, after in _copulas(text, linked):
            for start in text.maybe("equal_to", after):
                for op, bounds, end in bounds_said(text, start):
                    if not negated:
                        yield _compared(item, op, bounds), end
            if not (item.fn or item.filters or item.distinct):
                for test, end in _column_tests(text, item, after):
                    yield replace(test, negated=test.negated != negated), end
                if not negated:
                    yield from ((replace(when, date=item.name), end) for when, end in during(text, after))


def _column_tests(text: Text, item: Item, at: int) -> Tests:
    name = item.name
    for start in text.maybe("equal_to", at):
        yield from ((Test(name, "eq", typed), end) for typed, end in values(text, start, plain=True))
    for start in text.past("unequal", at):
        yield from ((Test(name, "eq", typed, True), end) for typed, end in values(text, start, plain=True))
    for end in text.past("empty", at):
        yield Test(name, "not_null", negated=True), end
    for op, after in text.means("text_test", at):
        for start in text.maybe("text_noun", after):
            yield from ((Test(name, op, (typed,)), end) for typed, end in value(text, start, plain=True))
    for op, start in text.means("compare", at):
        for after in text.past("the_average", start):
            yield Test(name, op, average=True), after
            for again, end in text.names(after):
                if again.terms == name.terms:
                    yield Test(name, op, average=True), end
