"""The grammar of questions that open in a way of their own: "how much did Acme spend", "who owes us the most"."""

from collections.abc import Iterator
from dataclasses import replace

from fidara_tools.planning.direct.budget_sentences import met_plan, on_plan, periods_off_plan
from fidara_tools.planning.direct.conditions import Filters, known, state, teams
from fidara_tools.planning.direct.defined_words import is_due_date, is_lateness
from fidara_tools.planning.direct.periods import during
from fidara_tools.planning.direct.phrases import (
    figure,
    known_values,
    tables_named,
    thing,
)
from fidara_tools.planning.direct.record_sentences import (
    anyone_who_is,
    anything_that_is,
    contents,
    event_nouns,
    in_stock,
    is_it,
    what_happened,
    what_we_buy,
    where_is,
)
from fidara_tools.planning.direct.sentence_parts import (
    asked_of,
    key_figure,
    maybe_during,
    my_or_the,
    says_when,
)
from fidara_tools.planning.direct.syntax import (
    Against,
    During,
    Group,
    Item,
    Name,
    OneOf,
    Parts,
    Portion,
    Rank,
    Test,
    Throughout,
    record_name,
)
from fidara_tools.planning.direct.text import Text
from fidara_tools.planning.direct.verbs import (
    Readings,
    are_owners,
    counting_verbs,
    doers,
    figure_verbs,
    objects,
    past_forms,
    record_verbs,
    sense_of,
)
from fidara_tools.planning.direct.words import is_a, stems


def sentences(text: Text, at: int) -> Readings:
    """The opening of a question. Clauses may follow, as they do after any other."""
    for rule in (
        _how_much,
        _how_many,
        _what_did,
        _when,
        _who,
        is_it,
        _has_it,
        _how_is,
        on_plan,
        met_plan,
        _portion,
        contents,
        event_nouns,
        anyone_who_is,
        anything_that_is,
        what_happened,
        where_is,
        what_we_buy,
        in_stock,
        periods_off_plan,
    ):
        yield from rule(text, at)


def _how_much(text: Text, at: int) -> Readings:
    for after in text.past("how_much", at):
        for start in text.maybe("cash", after):
            for end in text.past("came_in", start):
                yield from ((parts, end) for parts in _what_came_in(text, as_cash=start > after))
            for doer, verb in asked_of(text, start):
                for item, middle in figure_verbs(text, verb):
                    yield from (((item, *doer, *whose), end) for whose, end in objects(text, middle))
                for middle in text.past("have", verb) if doer else ():
                    yield from (((item, *doer), end) for item, end in _metrics_in(text, middle))
        for middle in (end for aux in text.past("does", after) for end in text.past("we", aux)):
            yield from (found for item in key_figure(text) for found in _moved(text, item, middle))
        for start in (end for aux in text.past("does", after) for end in text.maybe("determiner", aux)):
            for item, middle in figure(text, start):
                yield from _moved(text, item, middle)
        for names, middle in (
            found for start in text.past("in", after) for found in known_values(text, start)
        ):
            for doer, verb in asked_of(text, middle):
                yield from (
                    ((i, Throughout(OneOf(names)), *doer), end) for i, end in figure_verbs(text, verb)
                )
        for names, middle in known_values(text, after):
            what = Throughout(OneOf(names))
            sold = [
                ((i, what, *doer), end)
                for doer, verb in asked_of(text, middle)
                for i, end in figure_verbs(text, verb)
            ]
            # "How much cable did we sell" is a quantity, but that of a whole category is money.
            is_goods = text.lexicon.goods and names[0].terms[0].table in tables_named(text.lexicon.goods)
            yield from sold if sold and not is_goods else _how_many_of(text, middle, (what,))
        # "How much is coming due in May" or "over 30 days late" is what is owed on those invoices.
        if owed := text.lexicon.first(["receivable"], "metric"):
            for start in text.past("copula", after) if text.word(after) == "is" else ():
                for when, end in state(text, start, False):
                    is_due = isinstance(when, During) and when.date and is_due_date(when.date)
                    if is_due or (isinstance(when, Test) and is_lateness(when)):
                        yield (Item(owed), when), end


def _what_came_in(text: Text, *, as_cash: bool) -> list[Parts]:
    """The "money" that came in may be what was sold or what was paid."""
    paid = as_cash and text.lexicon.first(["collection", "payments_received"], "metric")
    if not paid:
        return [(item,) for item in key_figure(text)]
    return [(item, sense_of(text, item)) for item in (*key_figure(text), Item(paid))]


def _metrics_in(text: Text, at: int) -> Iterator[tuple[Item, int]]:
    """The figure of "in stock" or "in sales"."""
    for start in text.maybe("in", at):
        yield from ((Item(name), end) for name, end in text.names(start) if name.of_kind("metric"))


def _how_many(text: Text, at: int) -> Readings:
    for after in text.past("count", at):
        # "How many units of X", "how many X", "how many times was X rented"
        nouns = [(name, end) for name, end in text.names(after) if name.of_kind("metric")]
        for noun, start in [*((None, end) for end in text.maybe("pieces", after)), *nouns]:
            if noun:
                yield from _how_many_of(text, start, (), noun)
            for middle in (end for of in text.maybe("of", start) for end in text.maybe("the", of)):
                for names, end in known_values(text, middle):
                    # Of customers, "how many of them ordered" counts no units.
                    if names[0].is_typed and (noun or text.lexicon.describes_goods(names[0].terms[0].table)):
                        yield from _how_many_of(text, end, (Throughout(OneOf(names)),), noun)
        for start in text.past("times", after):
            for doer, verb in asked_of(text, start):
                yield from (((replace(i, fn="count"), *doer), end) for i, end in record_verbs(text, verb))


def _how_many_of(text: Text, at: int, what: Parts, noun: Name | None = None) -> Readings:
    for doer, verb in asked_of(text, at):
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
            for doer, verb in asked_of(text, start) if text.past("does", start) else ():
                items = list(figure_verbs(text, verb)) or list(counting_verbs(text, verb))
                for item, middle in items if doer or text.past("we", verb - 1) else ():
                    # "What did I sell in May" wants the amount, and "what do I sell to Acme" the goods.
                    goods = (
                        start > after or text.past("most_of", middle) or not _only_sells(text, verb, middle)
                    )
                    # "What did Acme buy in total" wants the amount too.
                    later = range(middle, len(text.tokens))
                    goods = goods and (start > after or not any(text.past("in_all", at) for at in later))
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
            placed = [end for verb in text.past("have", middle) for end in text.past("possessive", verb)]
            latest = [each for s in (middle, *placed) for each in text.means("superlative", s)]
            latest = [(meaning, end) for meaning, end in latest if meaning.endswith("@date")]
            said = [(m, middle) for start in range(at, after) for m, _ in text.means("superlative", start)]
            for meaning, start in latest or said:
                rank = Rank(None, meaning.startswith("desc"), ("@date",))
                things = [
                    found
                    for s in (*text.maybe("has", start), *text.past("have", start))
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
            for name, end in (found for last in text.maybe("the", start) for found in text.names(last)):
                if role and name.is_typed:
                    yield (Item(replace(role, plural=False)), OneOf((name,))), end
        for end in text.past("longest_serving", after):
            yield from (((*people, Rank(None, False, ("@date",))), end) for people in _people(text))
        for start in text.past("reports_to", after):
            for name, _ in text.names(start):
                yield from [((Item(record_name(name.terms[0].table, plural=True)),), after)] * name.is_typed
            yield from ((people, after) for people in _people(text) if text.past("me", start))
        for linked in text.maybe("copula", after):
            for start in text.past("on_team", linked):
                yield from team_members(text, start)


def _people(text: Text) -> list[Parts]:
    owner = text.lexicon.owner
    return [(Item(record_name(table, plural=True)),) for table in (tables_named(owner) if owner else ())]


def team_members(text: Text, at: int) -> Readings:
    for team, end in teams(text, at):
        yield from (((*people, team), end) for people in _people(text))


def _has_it(text: Text, at: int) -> Readings:
    """The rows answer "does Acme have any open invoices"."""
    for after in text.past("does", at):
        for doer, middle in doers(text, after):
            for verb in (end for ever in text.maybe("been", middle) for end in text.past("have", ever)):
                for names, last in (
                    found for s in text.maybe("any", verb) for found in known_values(text, s)
                ):
                    for start in text.past("in", last):
                        yield from (((i, OneOf(names), *doer), end) for i, end in _metrics_in(text, start))
                for start in text.maybe("any", verb) if doer else ():
                    for item, end in thing(text, start):
                        if item.name.plural or (start > verb and _happens(item)):
                            yield (replace(item, name=replace(item.name, plural=True)), *doer), end
            yield from (((item, *doer), end) for item, end in _done_to_one(text, middle) if doer)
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


def _happens(item: Item) -> bool:
    return any(is_a("event_record", *stems(table)[-1:]) for table in tables_named(item.name))


def _done_to_one(text: Text, at: int) -> Iterator[tuple[Item, int]]:
    """The cancelled orders of "ever cancelled an order"."""
    for verb in text.maybe("been", at):
        for past in (name for name in past_forms(text, verb) if name.of_kind("value")):
            for start in text.past("any", verb + 1):
                for name, end in text.names(start):
                    if any(term.table in tables_named(name) for term in past.of_kind("value")):
                        yield Item(replace(name, plural=True), filters=(OneOf((past,)),)), end


def _moved(text: Text, item: Item, at: int) -> Readings:
    counted = replace(item, fn="count") if item.name.of_kind("record") and not item.fn else item
    for end in () if text.past("grainly", at) else text.past("moved", at):
        # "From 2024 to 2025" names the earlier period itself.
        for start in text.past("range_from", end):
            for first, middle in during(text, start):
                for later, last in (
                    found for to in text.past("range_to", middle) for found in during(text, to)
                ):
                    yield (counted, later, Against(first.period)), last
        yield from [] if text.past("range_from", end) else [((counted, Against()), end)]


def _how_is(text: Text, at: int) -> Readings:
    """The figure of "how did Sam do last year" or "how are sales"."""
    for after in text.past("how_is", at):
        for doer, middle in doers(text, after):
            for end in text.past("doing", middle) if doer else ():
                course = () if says_when(text) else (Group(grain="month"),)
                # "How did my reps do" asks about each of them.
                people = [
                    name for name, _ in text.names(middle - 1) if name.plural and are_owners(text, name)
                ]
                course = (Group(people[0]),) if people else course
                yield from (((item, *course, *doer), end) for item in key_figure(text))
        for whose, start in my_or_the(text, after):
            for item, middle in figure(text, start):
                if item.name.of_kind("metric"):
                    yield from (((item, *whose), end) for end in text.maybe("doing", middle))
                    yield from (((*moved, *whose), end) for moved, end in _moved(text, item, middle))


def _portion(text: Text, at: int) -> Readings:
    """As in "what percentage of revenue last year came from the web"."""
    for after in text.past("portion", at):
        for whose, noun in my_or_the(text, after):
            for early, start in maybe_during(text, noun):
                for item, middle in thing(text, start):
                    whole = replace(item, fn="count") if item.name.of_kind("record") else item
                    for when, verb in maybe_during(text, middle):
                        for last in text.past("copula", verb) + text.past("comes_from", verb):
                            for part, end in _parts_of_a_whole(text, last):
                                share = Portion(part, text.typed(last, end))
                                yield (whole, *early, *when, share, *whose), end


def _parts_of_a_whole(text: Text, at: int) -> Filters:
    """In "what percent were cancelled in May", May is the period of the whole, and not only of the part."""
    found = [*state(text, at, False), *known(text, at)]
    return (each for each in dict.fromkeys(found) if not (isinstance(each[0], During) and each[0].date))
