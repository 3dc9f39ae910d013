"""The grammar of ranks: "top 5 customers", "the best month", "with the most orders"."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from fidara_core.text import singular
from fidara_tools.planning.direct.contrasts import movers
from fidara_tools.planning.direct.periods import during, period_unit
from fidara_tools.planning.direct.phrases import (
    figure,
    named_record,
    rows_of_a_kind,
    tables_named,
    thing,
)
from fidara_tools.planning.direct.syntax import (
    Group,
    Item,
    Mine,
    Parts,
    Rank,
    Throughout,
    Top,
)
from fidara_tools.planning.direct.text import Text
from fidara_tools.planning.direct.verbs import Readings, figure_verbs, sense_of
from fidara_tools.planning.direct.words import is_a, stems


def ranked(text: Text, at: int) -> Iterator[tuple[Parts, Item, int]]:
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
            rank = _superlative(meaning)
            leads.append(((*top, rank), after))
            leads += [((*top, Top(count), rank), end) for count, end in text.whole_numbers(after)]
        for meaning, after in text.means("quality", start):
            leads += [((*top, *rank), after) for rank in _qualities(text, meaning, _of_goods(text, [after]))]
        leads += [((*top, *mover), after) for mover, after in movers(text, start)]
        for direction, after in text.means("most", start):
            for name, end in text.names(after):
                if (
                    name.of_kind("metric")
                    and not name.of_kind("value")
                    and any(rows.of_kind("record") for rows, _ in text.names(end))
                ):
                    leads.append(((*top, Rank(Item(name), direction == "desc")), end))
        for meaning, end in text.means("ranked_noun", start):
            noun, quality = meaning.split(" ", 1)
            # "Who are the top sellers" asks for people.
            if (quality.endswith(" top") and not top) or (
                text.said_before("who", at) and is_a("sold_record", noun)
            ):
                continue
            if things := text.lexicon.first([noun], "record"):
                yield from (((*top, *rank), Item(things), end) for rank in _qualities(text, quality, True))
    for parts, start in leads:
        kinds = [*rows_of_a_kind(text, start), *_goods(text, start)]
        for item, end in (*thing(text, start), *(kinds if parts else ())):
            yield parts, item, end
        # "Which three of my customers"
        for after in text.past("determiner", start) if parts and text.past("of_whole", start) else ():
            yield from ((parts, item, end) for item, end in thing(text, after) if item.name.plural)
        for after in text.past("mine", start) if text.past("of_whole", start) else ():
            yield from (((*parts, Throughout(Mine())), item, end) for item, end in thing(text, after))


def _goods(text: Text, at: int) -> Iterator[tuple[Item, int]]:
    """In "the cheapest angle grinder" the name stands for all the goods of that kind."""
    goods = tables_named(text.lexicon.goods) if text.lexicon.goods else set()
    for item, end in named_record(text, at):
        if tables_named(item.name) == goods:
            word = text.word(end - 1)
            yield replace(item, name=replace(item.name, plural=singular(word) != word)), end


def best_periods(text: Text, at: int) -> Readings:
    """Such as "top 3 months", "worst week" or "best sales month"."""
    for start in text.past("busiest", at):
        for unit, after in text.means("unit", start):
            top = Top(None if text.past("several", after - 1) else 1, True)
            best = (top, Group(grain=period_unit(unit, text)))
            for rows, end in (found for last in text.past("belongs", after) for found in thing(text, last)):
                yield from [((*best, Rank(replace(rows, fn="count"))), end)] * rows.name.plural
    numbered = [(count, each) for count, start in text.whole_numbers(at) for each in text.means("top", start)]
    for first, (direction, after) in (*((None, each) for each in text.means("top", at)), *numbered):
        for count, middle in [(first, after), *(() if first else text.whole_numbers(after))]:
            metrics = [((Rank(Item(n)),), end) for n, end in text.names(middle) if n.of_kind("metric")]
            for rank, start in [((), middle), *metrics]:
                for unit, end in text.means("unit", start):
                    many = count or (None if text.past("several", end - 1) else 1)
                    best = (Top(many, direction == "desc"), Group(grain=period_unit(unit, text)))
                    yield (*best, *rank), end
                    tails = [
                        last for ever in text.maybe("filler", end) for last in text.past("belongs", ever)
                    ]
                    for last in tails if not text.past("rank_by", end) else ():
                        for name, stop in text.names(last):
                            yield from [((*best, Rank(Item(name))), stop)] * bool(name.of_kind("metric"))


def _superlative(meaning: str) -> Rank:
    direction, *about = meaning.split()
    return Rank(None, direction == "desc", tuple(about))


def _of_goods(text: Text, places: Iterable[int]) -> bool:
    goods = tables_named(text.lexicon.goods) if text.lexicon.goods else set()
    return any(tables_named(name) & goods for at in places for name, _ in text.names(at))


def _qualities(text: Text, meaning: str, of_goods: bool) -> Iterator[Parts]:
    """The rank that "most profitable" stands for. Only goods can be "best selling" in a second sense."""
    direction, nouns = meaning.split(" ", 1)
    for sense in nouns.split("/")[: None if of_goods else 1]:
        if name := text.lexicon.first(sense.split(), "metric", "record"):
            item = Item(name, "count" if name.of_kind("record") else None)
            yield Rank(item, direction == "desc"), sense_of(text, item)


def ranks(text: Text, at: int) -> Readings:
    ranks_them = any(kind == "rank" for start in range(at) for kind, _ in text.means("opener", start))
    for after in text.past("rank_by", at) + [at + 1] * (ranks_them and text.word(at) == "on"):
        for start in text.maybe("determiner", after):
            yield from (((Rank(item),), end) for item, end in figure(text, start))
            for verb in text.maybe("total", start):
                if text.word(verb).endswith("ing") and not text.names(verb):  # "By total spending"
                    yield from (((Rank(item),), end) for item, end in figure_verbs(text, verb))
            for when, middle in during(text, start):
                yield from (((Rank(item), when), end) for item, end in figure(text, middle))
    for linked in text.maybe("relative", at):
        yield from (((Top(1, way == "desc"),), end) for way, end in text.means("does_best", linked))
        for start in (end for after in text.past("copula", linked) for end in text.maybe("the", after)):
            for meaning, end in text.means("quality", start):
                yield from ((rank, end) for rank in _qualities(text, meaning, _of_goods(text, range(at))))
            for meaning, end in text.means("superlative", start):
                yield (_superlative(meaning),), end
        verbs = text.past("with", linked) + text.past("has", linked)
        for start in text.past("does", linked):
            verbs += [end for we in text.past("we", start) for end in text.past("have", we)]
        verbs += [end for start in text.past("copula", linked) for end in text.past("in", start)]
        verbs += [end for start in text.maybe("copula", linked) for end in text.past("linked", start)]
        for after in verbs:
            for start in text.maybe("the", after):
                yield from _most(text, start)
                # "Had the best December"
                for direction, middle in text.means("most", start) if text.past("judging", start) else ():
                    yield from (
                        ((Top(1, direction == "desc"), when), end) for when, end in during(text, middle)
                    )
                for middle in text.maybe("top", start):
                    for count, last in text.whole_numbers(middle):
                        yield from (((Top(count), *rank), end) for rank, end in _most(text, last))


def _most(text: Text, at: int) -> Readings:
    counts = text.past("most_many", at)
    for direction, after in (*text.means("most", at), *text.means("longest", at)):
        for start in text.maybe("amount_of", after):
            for item, end in figure(text, start):
                # The best price or lead time may be the lowest.
                if text.past("judging", at) and not _is_good(text, item):
                    continue
                if item.fn is None and (item.distinct or (counts and item.name.of_kind("record"))):
                    item = replace(item, fn="count")
                yield (Rank(item, direction == "desc"),), end


def _is_good(text: Text, item: Item) -> bool:
    """Whether more of this figure is better."""
    metrics = [text.lexicon.catalogue.metrics[str(term.value)] for term in item.name.of_kind("metric")]
    return any(is_a("good_figure", word) for metric in metrics for word in stems(metric.label)[:1])
