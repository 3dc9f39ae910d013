"""The grammar of a whole question: an opener, what is asked for, then clauses in any order."""

from collections.abc import Iterator
from dataclasses import replace

from fidara_tools.planning.direct.conditions import condition, continued
from fidara_tools.planning.direct.periods import during, period_unit
from fidara_tools.planning.direct.phrases import (
    figure,
    figures,
    maybe_distinct,
    owned,
    rows_of_a_kind,
    separators,
    thing,
)
from fidara_tools.planning.direct.syntax import (
    Ambiguous,
    Filter,
    Group,
    Item,
    Opener,
    Parts,
    Rank,
    Sort,
    Subject,
    Top,
    Trend,
    Turn,
)
from fidara_tools.planning.direct.text import Text

Readings = Iterator[tuple[Parts, int]]


def parse(text: Text) -> list[Parts]:
    """Every reading that accounts for every word."""
    if any(_commands(text, start) for start in text.maybe("polite", 0)):
        return []
    tails = _Tails(text)
    readings = []
    for front, after in _fronts(text):
        for kind, start in [("", after), *text.means("opener", after)]:
            for head, end in _head(text, start):
                # "What is a credit note?" asks what the word means.
                defines = kind == "what" and not front and text.word(start) not in ("the", "our", "all")
                for tail in tails.at(end):
                    if tail or head[1:] or not defines:
                        readings.append((Opener(kind), *head, *tail, *_turned(front)))
    return list(dict.fromkeys(readings))


def _commands(text: Text, at: int) -> bool:
    """A verb may also be a catalogue's word: "email of Acme" asks, but "email customers" does not."""
    if not text.past("command", at):
        return False
    is_noun = text.word(at + 1) in ("of", "and", ",") or any(
        end > at + 1 for name, end in text.names(at) if not name.owner
    )
    # In "draft invoices" it is a state.
    is_state = any(
        name.of_kind("value") and any(rows.plural and rows.of_kind("record") for rows, _ in text.names(end))
        for name, end in text.names(at)
    )
    return not (is_noun or is_state)


def _turned(front: Parts) -> Parts:
    return (Turn(), *front) if front else ()


def _fronts(text: Text) -> Readings:
    """What may come before the question: "please", "for each region,", "in 2023,"."""
    for start in text.maybe("polite", 0):
        yield (), start
    for parts, after in (*_groups(text, 0), *(((when,), end) for when, end in during(text, 0))):
        if text.word(after) == ",":
            yield parts, after + 1
        elif text.past("opener", after) or text.past("count", after) or not isinstance(parts[0], Group):
            yield parts, after


def _head(text: Text, at: int) -> Readings:
    for start in text.maybe("determiner", at):
        yield from _asked(text, start)
        for parts, item, end in _ranked(text, start):
            # "Latest orders" are several, as "top customers" are.
            several = item.name.plural and not any(isinstance(part, Top) for part in parts)
            yield (*[Top(None)] * several, *parts, item), end
        yield from (((item,), end) for item, end in rows_of_a_kind(text, start))
        for direction, after in text.means("commonest", start):
            for item, end in thing(text, after):
                yield (item, Rank(None, direction == "desc")), end
        for grain, after in text.means("grainly", start):
            for parts, end in _asked(text, after):
                # "Average monthly sales" and "monthly average sales" are both said of a mean of months.
                if not any(isinstance(part, Item) and part.fn == "avg" for part in parts):
                    yield (*parts, Group(grain=period_unit(grain, text))), end
        for direction, after in text.means("top", start):
            for count, middle in text.whole_numbers(after):
                for unit, end in text.means("unit", middle):
                    yield (Top(count, direction == "desc"), Group(grain=period_unit(unit, text))), end
        for unit, after in text.means("grain", start):
            if text.past("has", after) or text.past("with", after):
                yield (Group(grain=period_unit(unit, text)),), after


def _asked(text: Text, at: int) -> Readings:
    yield from figures(text, at)
    for kind in ("share", "growth", "running"):
        for start in text.past(kind, at):
            yield from (((item, Trend(kind)), end) for item, end in figure(text, start))
    for item, after in figure(text, at):
        for kind in ("share", "growth"):
            yield from (((item, Trend(kind)), end) for end in text.past(f"{kind}_after", after))


def _ranked(text: Text, at: int) -> Iterator[tuple[Parts, Item, int]]:
    """Things with a number or a superlative: "top 5 customers", "the 3 newest orders", "latest 3 orders"."""
    tops: list[tuple[Parts, int]] = [((), at)]
    tops += [((Top(count),), end) for count, end in text.whole_numbers(at) if count < 1800]
    for direction, after in text.means("top", at):
        counts: list[tuple[int | None, int]] = [(None, after), *text.whole_numbers(after)]
        tops += [((Top(count, direction == "desc"),), end) for count, end in counts]
    for count, after in text.whole_numbers(at):
        tops += [((Top(count, direction == "desc"),), end) for direction, end in text.means("top", after)]
    leads = tops[1:]
    for top, start in tops:
        for meaning, after in text.means("superlative", start):
            direction, *about = meaning.split()
            rank = Rank(None, direction == "desc", tuple(about))
            leads.append(((*top, rank), after))
            leads += [((*top, Top(count), rank), end) for count, end in text.whole_numbers(after)]
    for parts, start in leads:
        for item, end in thing(text, start):
            yield parts, item, end


class _Tails:
    """The readings of the rest of the question from each position, each worked out once."""

    MOST = 64

    def __init__(self, text: Text) -> None:
        self.text = text
        self.known: dict[int, list[Parts]] = {}

    def at(self, at: int) -> list[Parts]:
        if at not in self.known:
            found: dict[Parts, None] = {}
            if at == len(self.text.tokens):
                found[()] = None
            for parts, end in dict.fromkeys(_clause(self.text, at)):
                found |= {(*parts, *rest): None for rest in self.at(end)}
                if len(found) > self.MOST:
                    raise Ambiguous
            self.known[at] = list(found)
        return self.known[at]


def _clause(text: Text, at: int) -> Readings:
    for end in text.past("ending", at):
        if all(token.word in (".", "?", "!") for token in text.tokens[end:]):
            yield (), end
    for start in text.maybe("pause", at):
        yield from _groups(text, start)
        yield from _sorts(text, start)
        yield from (((), end) for end in text.past("filler", start))
    yield from _subjects(text, at)
    yield from _ranks(text, at)
    for start in (at, at + 1) if text.word(at) == "," else (at,):
        verb = start > at or any(text.past(part, at) for part in ("copula", "has", "has_not"))
        yield from _filters(condition(text, start), Turn() if verb else None)
    for start in text.past("and", at):
        yield from _filters(condition(text, start), Turn(continues=True))
        yield from _filters(continued(text, start), Turn(continues=True))
        yield from _sorts(text, start)
    more = separators(text, at) if text.word(at) != "but" else []
    more += [end for after in text.past("pause", at) for end in text.past("opener", after)]
    for after in more:
        for start in text.maybe("determiner", after):
            yield from figures(text, start)


def _filters(found: Iterator[tuple[Filter, int]], turn: Turn | None) -> Readings:
    for each, end in found:
        yield ((turn, each) if turn else (each,)), end


def _subjects(text: Text, at: int) -> Readings:
    for after in text.past("of", at):
        for start in text.maybe("determiner", after):
            for item, end in maybe_distinct(text, start):
                yield (Subject(item),), end
            for parts, item, end in _ranked(text, start):
                yield (Subject(item), *parts), end


def _groups(text: Text, at: int) -> Readings:
    for grain, end in text.means("grainly", at):
        yield (Group(grain=period_unit(grain, text)),), end
    for end in text.past("each_filler", at):
        yield (Group(said="each"),), end
    for after in text.past("does_each", at):
        for name, middle in text.names(after):
            yield from (((Group(name, said="each"),), end) for end in text.past("have", middle))
    for linked in text.maybe("copula", at):
        for kind, after in text.means("group", linked):
            yield from _group_keys(text, after, kind)


def _group_keys(text: Text, at: int, said: str) -> Readings:
    keys = [(Group(name, said=said), end) for name, end in (*text.names(at), *owned(text, at))]
    keys += [(Group(None, period_unit(grain, text), said), end) for grain, end in text.means("grain", at)]
    for name, middle in text.names(at):
        if name.of_kind("event") or name.of_kind("record"):
            keys += [
                (Group(name, period_unit(grain, text)), end)
                for grain, end in text.means("grain", middle)
                if grain != "day"
            ]
    for key, after in keys:
        yield (key,), after
        for start in separators(text, after):
            yield from (((key, *rest), end) for rest, end in _group_keys(text, start, said))


def _ranks(text: Text, at: int) -> Readings:
    for after in text.past("rank_by", at):
        for start in text.maybe("determiner", after):
            yield from (((Rank(item),), end) for item, end in figure(text, start))
    for linked in text.maybe("relative", at):
        verbs = text.past("with", linked) + text.past("has", linked)
        verbs += [end for start in text.maybe("copula", linked) for end in text.past("linked", start)]
        for after in verbs:
            for start in text.maybe("the", after):
                yield from _most(text, start)
                for middle in (start, start + 1) if text.word(start) == "top" else (start,):
                    for count, last in text.whole_numbers(middle):
                        yield from (((Top(count), *rank), end) for rank, end in _most(text, last))


def _most(text: Text, at: int) -> Readings:
    counts = text.word(at) in ("most", "fewest", "least")
    for direction, after in text.means("most", at):
        for start in text.maybe("amount_of", after):
            for item, end in figure(text, start):
                if item.fn is None and (item.distinct or (counts and item.name.of_kind("record"))):
                    item = replace(item, fn="count")
                yield (Rank(item, direction == "desc"),), end


def _directions(text: Text, at: int) -> Iterator[tuple[Sort, int]]:
    for start in text.maybe("in", at):
        for direction, end in text.means("direction", start):
            yield Sort(None, direction.startswith("desc"), direction.endswith("name")), end


def _sorts(text: Text, at: int) -> Readings:
    starts: list[tuple[Sort, int]] = []
    for after in text.past("sort", at):
        starts += [(Sort(None), after), *_directions(text, after)]
    for after in text.maybe("sorted", at):
        for direction, end in _directions(text, after):
            yield (direction,), end
            starts += [(direction, start) for start in text.past("order_of", end)]
    for sort, after in starts:
        for start in text.maybe("determiner", after):
            for item, end in figure(text, start):
                yield (replace(sort, figure=item),), end
            for name, end in owned(text, start):
                yield (replace(sort, figure=Item(name)),), end
