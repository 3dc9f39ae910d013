"""The grammar of questions that records answer: "has order 12 shipped", "anything pending", "what shipped today"."""

from dataclasses import replace

from fidara_tools.planning.direct.conditions import state
from fidara_tools.planning.direct.periods import during
from fidara_tools.planning.direct.phrases import (
    known_values,
    my_thing,
    named_record,
    one_record,
    tables_named,
    thing,
)
from fidara_tools.planning.direct.sentence_parts import my_or_the, says_when
from fidara_tools.planning.direct.syntax import (
    Item,
    Name,
    OneOf,
    Parts,
    Portion,
    Related,
    Subject,
    Test,
    Turn,
    record_name,
)
from fidara_tools.planning.direct.text import Text
from fidara_tools.planning.direct.verbs import (
    Readings,
    doers,
    past_forms,
)
from fidara_tools.planning.direct.words import is_a, parts, stems


def is_it(text: Text, at: int) -> Readings:
    """The record itself answers "has order 12 shipped", "did it get paid" and "when is invoice 7 due"."""
    for after in text.past("does", at) + text.past("when_asked", at):
        for record, middle in one_record(text, after):
            for start in (middle, *(end for p in ("been", "now", "have") for end in text.past(p, middle))):
                said = [*text.names(start), *((name, start + 1) for name in past_forms(text, start))]
                for name, end in said:
                    own = [term for term in name.terms if term.table in tables_named(record.name)]
                    if any(term.kind in ("value", "event") for term in own):
                        yield (record,), end


def contents(text: Text, at: int) -> Readings:
    """The lines of "what is on order 1042"."""
    tables = text.lexicon.catalogue.tables
    for after in text.past("contents", at):
        for item, end in (*thing(text, after), *named_record(text, after)):
            owners = {name: link.target for name in tables if (link := text.lexicon.routes.owner(name))}
            lines = [name for name, owner in owners.items() if owner in tables_named(item.name)]
            if item.filters and len(lines) == 1 and not item.name.plural:
                yield (Item(record_name(lines[0], plural=True)), Related(item)), end


def event_nouns(text: Text, at: int) -> Readings:
    """ "Cancellations" are the orders that were cancelled, and their "rate" is their share of all."""
    leads: list[tuple[str | None, Parts, int]] = [(None, (), at)]
    leads += [(None, (), end) for end in text.past("opener", at)]
    leads += [("count", (), end) for end in text.past("count", at)]
    for after in text.past("does", at):
        leads += [(None, who, end) for who, verb in doers(text, after) for end in text.past("have", verb)]
    for fn, doer, after in leads:
        for whose, start in my_or_the(text, after):
            for noun, past in parts()["participle"]:
                verb = Name(text.lexicon.terms.get(past, ()))
                tables = {term.table for term in verb.of_kind("value")}
                if stems(text.word(start)) != (noun,) or len(tables) != 1 or not verb.of_kind("event"):
                    continue
                rows, happened = Item(record_name(tables.pop(), plural=True), fn), OneOf((verb,))
                if text.word(start) != noun:
                    yield (rows, happened, *doer, *whose), start + 1
                for end in () if fn else text.past("rate", start + 1):
                    share = Portion(happened, past.capitalize())
                    yield (replace(rows, fn="count"), share, *doer, *whose), end


def anyone_who_is(text: Text, at: int) -> Readings:
    """In "is anyone overdue" they are customers."""
    party = text.lexicon.party
    for after in text.maybe("copula", at):
        for start in text.past("anyone", after):
            for each, end in state(text, start, False):
                if party and isinstance(each, OneOf | Test):
                    yield (Item(party), each), end


def anything_that_is(text: Text, at: int) -> Readings:
    """In "anything pending" they are the one kind of record that can be so."""
    for after in text.maybe("copula", at):
        for start in (end for there in text.maybe("glue", after) for end in text.past("anything", there)):
            for names, end in (
                found for now in text.maybe("now", start) for found in known_values(text, now)
            ):
                tables = {term.table for term in names[0].of_kind("value")}
                events = [table for table in tables if is_a("event_record", *stems(table)[-1:])] or [*tables]
                if len(events) == 1 and not names[0].is_typed:
                    yield (Item(record_name(events[0], plural=True)), OneOf(names)), end


def what_happened(text: Text, at: int) -> Readings:
    """ "What shipped today" are the one kind of record that has such a date."""
    leads = [end for kind, end in text.means("opener", at) if kind == "which"] + text.past("anything", at)
    for start in (end for after in leads for end in (*text.maybe("does", after), *text.past("have", after))):
        for verb, after in text.names(start):
            tables = {term.table for term in verb.of_kind("event")}
            if len(tables) == 1 and not (verb.owner or text.past("figure_verb", start)):
                rows = Item(record_name(tables.pop(), plural=True))
                dated = list(during(text, after))
                yield from (((rows, replace(when, date=verb)), end) for when, end in dated)
                if says_when(text) and not dated:  # The period follows other words.
                    yield (rows, Test(Name(tuple(verb.of_kind("event"))), "not_null"), Turn()), after


def where_is(text: Text, at: int) -> Readings:
    """The place that "which city does Ann live in" and "how many countries are our customers from" ask for."""
    leads = [(None, end) for kind, end in text.means("opener", at) if kind == "which"]
    for fn, after in (*leads, *(("count", end) for end in text.past("count", at))):
        for place, verb in text.names(after):
            for start in (end for aux in text.past("does", verb) for end in text.maybe("determiner", aux)):
                for rows, last in (*named_record(text, start), *thing(text, start), *my_thing(text, start)):
                    is_column = (
                        bool(place.of_kind("column")) and rows.filters and not (fn or rows.name.plural)
                    )
                    if rows.name.of_kind("record") and (
                        is_column or is_a("place_column", *stems(text.word(after)))
                    ):
                        asked = Item(place, fn, distinct=rows.name.plural)
                        yield from (((asked, Subject(rows)), end) for end in text.past("located", last))


def in_stock(text: Text, at: int) -> Readings:
    """ "Do we have the Acme drill" asks how many are in stock."""
    stock, goods = text.lexicon.first(["stock"], "metric"), text.lexicon.goods
    for after in text.past("stocked", at) if stock and goods else ():
        for start in text.maybe("determiner", after):
            for names, end in known_values(text, start):
                if stock and goods and names[0].is_typed and names[0].terms[0].table in tables_named(goods):
                    yield (Item(stock), OneOf(names)), end


def what_we_buy(text: Text, at: int) -> Readings:
    """A supplier's goods."""
    goods, supplier = text.lexicon.goods, text.lexicon.first(["supplier", "vendor"], "record")
    for after in (end for kind, end in text.means("opener", at) if kind == "which"):
        for start in text.past("bought_from", after):
            for names, end in known_values(text, start):
                if goods and supplier and names[0].terms[0].table in tables_named(supplier):
                    yield (Item(goods), OneOf(names)), end
