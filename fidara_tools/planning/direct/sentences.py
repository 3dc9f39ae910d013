"""The grammar of questions that open in a way of their own: "how much did Acme spend", "who owes us the most"."""

from collections.abc import Iterator
from dataclasses import replace

from fidara_core.ir import Period
from fidara_tools.periods import period_unit
from fidara_tools.planning.direct.conditions import Filters, known, state, teams
from fidara_tools.planning.direct.defined_words import is_due_date
from fidara_tools.planning.direct.periods import during
from fidara_tools.planning.direct.phrases import (
    figure,
    known_values,
    my_thing,
    named_record,
    one_record,
    tables_named,
    thing,
)
from fidara_tools.planning.direct.syntax import (
    Against,
    During,
    Gap,
    Group,
    Item,
    Mine,
    Name,
    OneOf,
    Parts,
    Portion,
    Rank,
    Related,
    Sense,
    Subject,
    Test,
    Throughout,
    record_name,
)
from fidara_tools.planning.direct.text import Text
from fidara_tools.planning.direct.verbs import (
    Readings,
    counting_verbs,
    doers,
    figure_verbs,
    objects,
    past_forms,
    record_verbs,
)
from fidara_tools.planning.direct.words import is_a, parts, stems


def sentences(text: Text, at: int) -> Readings:
    """The opening of a question. Clauses may follow, as they do after any other."""
    for rule in (
        _how_much,
        _how_many,
        _what_did,
        _when,
        _who,
        _is_it,
        _has_it,
        _how_is,
        _on_plan,
        _portion,
        _contents,
        _events,
        _anyone,
        _anything,
        _what_happened,
        _where_is,
        _in_stock,
        _periods_off_plan,
    ):
        yield from rule(text, at)


def key_figure(text: Text) -> list[Item]:
    """The figure that is meant where none is named, if the overlay has one."""
    return [Item(text.lexicon.metric(name)) for name in text.lexicon.catalogue.key_metrics[:1]]


def _asked_of(text: Text, at: int) -> Readings:
    """Between the question word and its verb: "did Acme", "do we still", "was"."""
    for start in text.maybe("does", at):
        for doer, after in (((), start), *doers(text, start)):
            yield from (
                (doer, end)
                for end in (
                    *text.maybe("now", after),
                    *text.past("been", after),
                    *text.past("habitually", after),
                )
            )


def _how_much(text: Text, at: int) -> Readings:
    for after in text.past("how_much", at):
        for start in text.maybe("cash", after):
            yield from (((item,), end) for end in text.past("came_in", start) for item in key_figure(text))
            for doer, verb in _asked_of(text, start):
                for item, middle in figure_verbs(text, verb):
                    yield from (((item, *doer, *whose), end) for whose, end in objects(text, middle))
                for middle in text.past("have", verb) if doer else ():
                    yield from (((item, *doer), end) for item, end in _metrics_in(text, middle))
        for start in (end for aux in text.past("does", after) for end in text.maybe("determiner", aux)):
            for item, middle in figure(text, start):
                yield from _moved(text, item, middle)
        for names, middle in known_values(text, after):
            yield from _how_many_of(text, middle, (Throughout(OneOf(names)),))
        # "How much is coming due in May" is what is owed on those invoices.
        if owed := text.lexicon.first(["receivable"], "metric"):
            for start in text.past("copula", after):
                for when, end in state(text, start, False):
                    if isinstance(when, During) and when.date and is_due_date(when.date):
                        yield (Item(owed), when), end


def _metrics_in(text: Text, at: int) -> Iterator[tuple[Item, int]]:
    """The figure of "in stock" or "in sales"."""
    for start in text.maybe("in", at):
        yield from ((Item(name), end) for name, end in text.names(start) if name.of_kind("metric"))


def _how_many(text: Text, at: int) -> Readings:
    for after in text.past("count", at):
        # "How many units of X", "how many X", "how many times was X rented"
        nouns = [(name, end) for name, end in text.names(after) if name.of_kind("metric")]
        for noun, start in [(None, after), *nouns]:
            if noun:
                yield from _how_many_of(text, start, (), noun)
            for middle in (end for of in text.maybe("of", start) for end in text.maybe("the", of)):
                for names, end in known_values(text, middle):
                    if names[0].is_typed:
                        yield from _how_many_of(text, end, (Throughout(OneOf(names)),), noun)
        for start in text.past("times", after):
            for doer, verb in _asked_of(text, start):
                yield from (((replace(i, fn="count"), *doer), end) for i, end in record_verbs(text, verb))


def _how_many_of(text: Text, at: int, what: Parts, noun: Name | None = None) -> Readings:
    for doer, verb in _asked_of(text, at):
        for item, end in counting_verbs(text, verb):
            if noun is None or item.name.terms[0] in noun.terms:
                yield (item, *what, *doer), end
        # "How many drills do we have" are those in stock.
        stock = text.lexicon.first(["stock"], "metric")
        for end in text.past("stocked", at) if what and stock and not doer and verb == at else ():
            yield from [((Item(stock), *what), end)] if stock and not any(_metrics_in(text, end)) else []
        for start in (*text.maybe("have", verb), *text.past("filler", verb)) if what else ():
            for item, end in _metrics_in(text, start):
                if text.past("in", start) or not text.past("units_verb", start):
                    yield (item, *what, *doer), end


def _what_did(text: Text, at: int) -> Readings:
    """The goods that someone bought, each with its figure."""
    for kind, after in text.means("opener", at):
        for things, start in [(text.lexicon.goods, after), *text.names(after)] if kind == "which" else ():
            for doer, verb in _asked_of(text, start) if text.past("does", start) else ():
                items = list(figure_verbs(text, verb)) or list(counting_verbs(text, verb))
                for item, middle in items if doer or text.past("we", verb - 1) else ():
                    # "What did I sell in May" wants the amount, and "what do I sell to Acme" the goods.
                    goods = (
                        start > after or text.past("most_of", middle) or not _only_sells(text, verb, middle)
                    )
                    if things and things.of_kind("record") and text.past("record_verb", verb) and goods:
                        if not (start == after and _only_pays(text, verb)):
                            for whose, last in objects(text, middle):
                                ends = text.maybe("most_of", last)
                                yield from (((item, Group(things), *doer, *whose), end) for end in ends)
                    elif start == after:
                        yield from (((item, *doer, *whose), end) for whose, end in objects(text, middle))


def _only_sells(text: Text, verb: int, after: int) -> bool:
    ours = any(meaning.startswith("us") for meaning, _ in text.means("figure_verb", verb))
    return ours and not text.past("verb_ending", after)


def _only_pays(text: Text, verb: int) -> bool:
    return bool(text.past("figure_verb", verb)) and not text.past("units_verb", verb)


def _when(text: Text, at: int) -> Readings:
    """The record of "when did Acme last order" shows its date."""
    for after in text.past("when_asked", at):
        for doer, middle in (*doers(text, after), *(((), end) for end in text.past("determiner", after))):
            latest = [(m, end) for m, end in text.means("superlative", middle) if m.endswith("@date")]
            said = [(m, middle) for start in range(at, after) for m, _ in text.means("superlative", start)]
            for meaning, start in latest or said:
                rank = Rank(None, meaning.startswith("desc"), ("@date",))
                things = [
                    found
                    for s in text.maybe("has", start)
                    for a in text.maybe("any", s)
                    for found in thing(text, a)
                ]
                for item, end in list(record_verbs(text, start)) or things:
                    once = replace(item, name=replace(item.name, plural=False))
                    yield from (
                        ((rank, once, *doer), last)
                        for last in (*text.maybe("us", end), *text.past("anything", end))
                    )


def _who(text: Text, at: int) -> Readings:
    """Customers buy and owe, and those who look after them sell."""
    party, owner = text.lexicon.party, text.lexicon.owner
    for after in text.past("who", at):
        later = range(after, len(text.tokens))
        sides = {
            meaning.split()[0] for start in later for meaning, _ in text.means("figure_verb", start)[-1:]
        }
        names = [name for start in later for name, _ in text.names(start)]
        of_party = party is not None and any(tables_named(name) == tables_named(party) for name in names)
        has = [] if text.past("role_verb", after) else text.past("has", after) + text.past("has_not", after)
        if owner and (
            of_party if has and not sides else sides == {"us"} and not any(n.of_kind("record") for n in names)
        ):
            yield (Item(owner),), after
        elif party and not of_party:
            rents = not sides and any(text.past("record_verb", start) for start in later)
            owed = text.lexicon.first(["receivable"], "metric")
            owes = owed and any(t.table == owed.terms[0].table for n in names for t in n.of_kind("metric"))
            if "them" in sides or rents or (has and (owes or any(n.of_kind("record") for n in names))):
                yield (Item(party),), after
        for nouns, start in text.means("role_verb", after):
            role = owner if nouns == "@owner" else text.lexicon.first(nouns.split(), "record")
            for name, end in text.names(start):
                if role and name.is_typed:
                    yield (Item(replace(role, plural=False)), OneOf((name,))), end
        for start in text.past("reports_to", after):
            for name, _ in text.names(start):
                yield from [((Item(record_name(name.terms[0].table, plural=True)),), after)] * name.is_typed
            yield from ((people, after) for people in _people(text) if text.past("me", start))
        for linked in text.past("copula", after):
            for start in text.past("on_team", linked):
                yield from team_members(text, start)


def _people(text: Text) -> list[Parts]:
    owner = text.lexicon.owner
    return [(Item(record_name(table, plural=True)),) for table in (tables_named(owner) if owner else ())]


def team_members(text: Text, at: int) -> Readings:
    for team, end in teams(text, at):
        yield from (((*people, team), end) for people in _people(text))


def _is_it(text: Text, at: int) -> Readings:
    """The record itself answers "has order 12 shipped", "did it get paid" and "when is invoice 7 due"."""
    for after in text.past("does", at) + text.past("when_asked", at):
        for record, middle in one_record(text, after):
            for start in (middle, *(end for p in ("been", "now", "have") for end in text.past(p, middle))):
                said = [*text.names(start), *((name, start + 1) for name in past_forms(text, start))]
                for name, end in said:
                    own = [term for term in name.terms if term.table in tables_named(record.name)]
                    if any(term.kind in ("value", "event") for term in own):
                        yield (record,), end


def _has_it(text: Text, at: int) -> Readings:
    """The rows answer "does Acme have any open invoices"."""
    for after in text.past("does", at):
        for doer, middle in doers(text, after):
            for verb in text.past("have", middle):
                for names, last in (
                    found for s in text.maybe("any", verb) for found in known_values(text, s)
                ):
                    for start in text.past("in", last):
                        yield from (((i, OneOf(names), *doer), end) for i, end in _metrics_in(text, start))
                for start in text.maybe("any", verb) if doer else ():
                    yield from (((item, *doer), end) for item, end in thing(text, start) if item.name.plural)
            for start in text.past("in", middle) if doer else ():
                yield from (((item, *doer), end) for item, end in _metrics_in(text, start))
            settles = any(text.past("settling", place) for place in (middle, middle + 1))
            if not (text.past("record_verb", middle) or settles):
                for item, verb in figure_verbs(text, middle):
                    for whose, last in objects(text, verb):
                        yield from (((item, *doer, *whose), end) for end in text.maybe("anything", last))
        for start in text.maybe("determiner", after):
            for item, middle in figure(text, start):
                yield from _moved(text, item, middle)


def _moved(text: Text, item: Item, at: int) -> Readings:
    counted = replace(item, fn="count") if item.name.of_kind("record") and not item.fn else item
    yield from (((counted, Against()), end) for end in text.past("moved", at) if not text.past("grainly", at))


def _my_or_the(text: Text, at: int) -> Readings:
    yield from (((Throughout(Mine()),), end) for end in text.past("mine", at))
    yield from (((), end) for end in text.maybe("determiner", at))


def _how_is(text: Text, at: int) -> Readings:
    """The figure of "how did Sam do last year" or "how are sales"."""
    for after in text.past("how_is", at):
        for doer, middle in doers(text, after):
            for end in text.past("doing", middle) if doer else ():
                course = () if says_when(text) else (Group(grain="month"),)
                yield from (((item, *course, *doer), end) for item in key_figure(text))
        for whose, start in _my_or_the(text, after):
            for item, middle in figure(text, start):
                if item.name.of_kind("metric"):
                    yield from (((item, *whose), end) for end in text.maybe("doing", middle))
                    yield from (((*moved, *whose), end) for moved, end in _moved(text, item, middle))


def plan_figures(text: Text, at: int) -> Iterator[tuple[Item, int]]:
    """The budget, by any word for it."""
    budget = text.lexicon.first(("_".join(noun) for noun in parts()["plan_figure"]), "metric")
    for start in (*text.maybe("determiner", at), *text.past("mine", at)):
        for name, end in text.names(start):
            if budget and budget.terms[0] in name.terms:
                yield Item(budget), end


def says_when(text: Text) -> bool:
    places = range(len(text.tokens))
    return any(any(during(text, at)) or text.past("grain", at) or text.past("grainly", at) for at in places)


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


def _on_plan(text: Text, at: int) -> Readings:
    starts = [(after, "reached") for after in text.past("on_plan", at) + text.past("variance", at)]
    for start, ending in [*starts, (at, "variance")]:
        for budget, after in plan_figures(text, start):
            for end in text.past(ending, after) + [after] * (start > at):
                yield from (
                    ((actual, budget, *gap), end) for actual in key_figure(text) for gap in gaps(text)
                )
            # "What percent of budget did the West hit"
            for doer, verb in _asked_of(text, after) if start > at else ():
                for end in text.past("achieved", verb) if doer else ():
                    yield from (
                        ((i, budget, *gap, *doer), end) for i in key_figure(text) for gap in gaps(text)
                    )


def _portion(text: Text, at: int) -> Readings:
    """As in "what percentage of revenue last year came from the web"."""
    for after in text.past("portion", at):
        for whose, noun in _my_or_the(text, after):
            for early, start in _maybe_during(text, noun):
                for item, middle in thing(text, start):
                    whole = replace(item, fn="count") if item.name.of_kind("record") else item
                    for when, verb in _maybe_during(text, middle):
                        for last in text.past("copula", verb) + text.past("comes_from", verb):
                            for part, end in _parts_of_a_whole(text, last):
                                share = Portion(part, text.typed(last, end))
                                yield (whole, *early, *when, share, *whose), end


def _parts_of_a_whole(text: Text, at: int) -> Filters:
    """In "what percent were cancelled in May", May is the period of the whole, and not only of the part."""
    found = [*state(text, at, False), *known(text, at)]
    return (each for each in dict.fromkeys(found) if not (isinstance(each[0], During) and each[0].date))


def _maybe_during(text: Text, at: int) -> Readings:
    yield (), at
    yield from (((when,), end) for when, end in during(text, at))


def _contents(text: Text, at: int) -> Readings:
    """The lines of "what is on order 1042"."""
    tables = text.lexicon.catalogue.tables
    for after in text.past("contents", at):
        for item, end in (*thing(text, after), *named_record(text, after)):
            owners = {name: link.target for name in tables if (link := text.lexicon.routes.owner(name))}
            lines = [name for name, owner in owners.items() if owner in tables_named(item.name)]
            if item.filters and len(lines) == 1 and not item.name.plural:
                yield (Item(record_name(lines[0], plural=True)), Related(item)), end


def _events(text: Text, at: int) -> Readings:
    """ "Cancellations" are the orders that were cancelled, and their "rate" is their share of all."""
    leads: list[tuple[str | None, Parts, int]] = [(None, (), at)]
    leads += [(None, (), end) for end in text.past("opener", at)]
    leads += [("count", (), end) for end in text.past("count", at)]
    for after in text.past("does", at):
        leads += [(None, who, end) for who, verb in doers(text, after) for end in text.past("have", verb)]
    for fn, doer, after in leads:
        for whose, start in _my_or_the(text, after):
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


def _anyone(text: Text, at: int) -> Readings:
    """In "is anyone overdue" they are customers."""
    party = text.lexicon.party
    for after in text.maybe("copula", at):
        for start in text.past("anyone", after):
            for each, end in state(text, start, False):
                if party and isinstance(each, OneOf | Test):
                    yield (Item(party), each), end


def _anything(text: Text, at: int) -> Readings:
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


def _what_happened(text: Text, at: int) -> Readings:
    """ "What shipped today" are the one kind of record that has such a date."""
    leads = [end for kind, end in text.means("opener", at) if kind == "which"] + text.past("anything", at)
    for start in (end for after in leads for end in (*text.maybe("does", after), *text.past("have", after))):
        for verb, after in text.names(start):
            tables = {term.table for term in verb.of_kind("event")}
            if len(tables) == 1 and not text.past("figure_verb", start):
                rows = Item(record_name(tables.pop(), plural=True))
                yield from (((rows, replace(when, date=verb)), end) for when, end in during(text, after))


def _where_is(text: Text, at: int) -> Readings:
    """The place that "which city does Ann live in" and "how many countries are our customers from" ask for."""
    leads = [(None, end) for kind, end in text.means("opener", at) if kind == "which"]
    for fn, after in (*leads, *(("count", end) for end in text.past("count", at))):
        for place, verb in text.names(after):
            for start in (end for aux in text.past("does", verb) for end in text.maybe("determiner", aux)):
                for rows, last in (*named_record(text, start), *thing(text, start), *my_thing(text, start)):
                    if rows.name.of_kind("record") and is_a("place_column", *stems(text.word(after))):
                        asked = Item(place, fn, distinct=rows.name.plural)
                        yield from (((asked, Subject(rows)), end) for end in text.past("located", last))


def _in_stock(text: Text, at: int) -> Readings:
    """ "Do we have the Acme drill" asks how many are in stock."""
    stock, goods = text.lexicon.first(["stock"], "metric"), text.lexicon.goods
    for after in text.past("stocked", at) if stock and goods else ():
        for start in text.maybe("determiner", after):
            for names, end in known_values(text, start):
                if stock and goods and names[0].is_typed and names[0].terms[0].table in tables_named(goods):
                    yield (Item(stock), OneOf(names)), end


def _periods_off_plan(text: Text, at: int) -> Readings:
    """As in "which months last year did the West miss budget"."""
    openers = [each for start in text.maybe("in", at) for each in text.means("opener", start)]
    for after in (end for kind, end in openers if kind == "which"):
        for unit, middle in text.means("unit", after):
            by = Group(grain=period_unit(unit, text.lexicon.catalogue.calendar))
            for when, verb in _maybe_during(text, middle):
                for doer, start in _asked_of(text, verb):
                    for op, last in text.means("side_of_plan", start):
                        for budget, end in plan_figures(text, last):
                            yield from (
                                ((i, budget, Gap(op), by, *when, *doer), end) for i in key_figure(text)
                            )
