"""The grammar of verbs. A verb stands for a figure ("owe") or for the records that it leaves behind ("rent")."""

from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal

from fidara_tools.planning.direct.conditions import bounds_said, owners
from fidara_tools.planning.direct.periods import during
from fidara_tools.planning.direct.phrases import known_values, tables_named
from fidara_tools.planning.direct.syntax import (
    Group,
    Item,
    Mine,
    Name,
    OneOf,
    Parts,
    Rank,
    Related,
    Sense,
    Team,
    Threshold,
    Throughout,
    Turn,
    Value,
    record_name,
)
from fidara_tools.planning.direct.text import Text
from fidara_tools.planning.direct.words import stems

Readings = Iterator[tuple[Parts, int]]
Items = Iterator[tuple[Item, int]]


def doers(text: Text, at: int) -> Readings:
    """Who does it: "we", "I", "Acme", "each rep"."""
    yield from (((), end) for end in text.past("we", at))
    yield from (((Throughout(Mine()),), end) for end in text.past("i", at))
    yield from (((Throughout(each),), end) for each, end in owners(text, at))
    for start in text.maybe("determiner", at):
        yield from (((), end) for name, end in text.names(start) if name.plural and _is_party(text, name))
    for start in text.past("each", at):
        yield from (((Group(name, said="each"),), end) for name, end in text.names(start))
    yield from each_of_mine(text, at)


def each_of_mine(text: Text, at: int) -> Readings:
    """ "Each of my reps" are the user's team, and "each of my customers" those that belong to the user."""
    for start in text.past("each_of_mine", at):
        for name, end in text.names(start):
            if name.plural and name.of_kind("record") and not name.owner:
                whose = Team() if are_owners(text, name) else Mine()
                yield (Group(replace(name, plural=False), said="each"), Throughout(whose)), end


def are_owners(text: Text, name: Name) -> bool:
    """Whether it is the role of those whom records belong to, as "reps" is."""
    return text.lexicon.owner is not None and text.lexicon.owner.terms[0] in name.terms


def _is_party(text: Text, name: Name) -> bool:
    party = text.lexicon.party
    return party is not None and tables_named(name) == tables_named(party)


def objects(text: Text, at: int) -> Readings:
    """What may follow a verb and add little: "us", "from me"."""
    yield from (((), end) for end in text.maybe("us", at))
    yield from (((Throughout(Mine()),), end) for end in text.past("me", at))


def _follows(text: Text, at: int, things: Name | None) -> bool:
    """Whether such things were named before this word, by their noun or by one's own name."""
    tables = tables_named(things) if things else set()
    named = [name for start in range(at) for name, _ in text.names(start)]
    return any(tables & ({name.terms[0].table} if name.is_typed else tables_named(name)) for name in named)


def _by_us(text: Text, at: int) -> bool:
    return any(at in text.past(part, start) for part in ("we", "i") for start in range(at))


def _fits(text: Text, at: int, side: str) -> bool:
    """What customers spend is our revenue, but what we spend is not. What a person makes may be their pay."""
    if text.past("earning", at) or (side == "we" and text.word(at + 1) == "us"):
        return True
    if side == "them":
        return not _by_us(text, at) and (
            _follows(text, at, text.lexicon.party) or text.said_before("who", at)
        )
    if side == "we":
        by_person = text.said_before("i", at) or text.said_before("who", at)
        return not by_person and (_by_us(text, at) or _follows(text, at, text.lexicon.goods))
    return not _follows(text, at, text.lexicon.party) or _by_us(text, at)


def figure_verbs(text: Text, at: int) -> Items:
    for meaning, end in text.means("figure_verb", at):
        side, *nouns = meaning.split()
        if (
            _fits(text, at, side)
            and not wants_units(text, at)
            and (name := text.lexicon.first(nouns, "metric", "record"))
        ):
            yield Item(name, "sum" if name.of_kind("record") else None), end


def wants_units(text: Text, at: int) -> bool:
    """Whether the verb here counts things, and the question goes on to say "in units"."""
    later = range(at + 1, len(text.tokens))
    return bool(text.past("units_verb", at)) and any(text.past("in_units", start) for start in later)


def _is_theirs(text: Text, at: int) -> bool:
    return any(meaning.startswith("them") for meaning, _ in text.means("figure_verb", at))


def record_verbs(text: Text, at: int) -> Items:
    for nouns, end in text.means("record_verb", at):
        name = text.lexicon.first(nouns.split(), "record", "metric")
        if name and not (_by_us(text, at) and _is_theirs(text, at)):
            yield Item(record_name(name.terms[0].table, plural=True)), end


def counting_verbs(text: Text, at: int) -> Items:
    """How many things were sold or rented: their units, or the records where a verb has no figure of its own."""
    for nouns, end in text.means("units_verb", at):
        name = text.lexicon.first(nouns.split(), "metric")
        if name and not (_by_us(text, at) and _is_theirs(text, at)):
            yield Item(name), end
    if not text.past("figure_verb", at):
        yield from ((replace(item, fn="count"), end) for item, end in record_verbs(text, at))


def past_forms(text: Text, at: int) -> Iterator[Name]:
    """The catalogue's "shipped" or "cancelled", for "ship" or "cancel"."""
    word = text.word(at)
    for past in (word, f"{word}d", f"{word}ed", f"{word}{word[-1:]}ed"):
        if past.endswith("ed") and (terms := text.lexicon.terms.get("".join(stems(past)))):
            yield Name(terms)


def _is_more_than_having(text: Text, at: int) -> bool:
    """To "add" an order is to have one, but to add a customer has a date of its own."""
    return not text.past("have", at) or (
        bool(text.past("adding", at)) and _follows(text, at, text.lexicon.party)
    )


def inverted(text: Text, at: int) -> Readings:
    """After the things that are asked for: "did Acme place", "do I have", "did we ship last week"."""
    for start in text.maybe("does", at):
        for doer, middle in doers(text, start):
            # With no "did", only a plain verb shows that a clause has begun: "notes my customers got".
            if start == at and not (_by_us(text, middle) or (doer and text.past("have", middle))):
                continue
            for after in text.maybe("now", middle) + text.past("been", middle):
                for verb in text.past("have", after):
                    yield doer, verb
                    # "The discount I gave Acme"
                    given = [(names, end) for names, end in known_values(text, verb) if names[0].is_typed]
                    yield from (((*doer, OneOf(names)), end) for names, end in given)
                for past in past_forms(text, after) if _is_more_than_having(text, after) else ():
                    dated = list(during(text, after + 1)) if past.of_kind("event") else []
                    yield from (((*doer, replace(when, date=past)), end) for when, end in dated)
                    if past.of_kind("value") and not past.of_kind("event"):
                        yield (*doer, OneOf((past,))), after + 1


def verb_clauses(text: Text, at: int) -> Readings:
    """What the things did: "owe us the most", "spent over 500", "have not ordered"."""
    for linked in text.maybe("relative", at):
        for start in dict.fromkeys(end for aux in text.maybe("does", linked) for end in _adverbs(text, aux)):
            yield from _done(text, start, negated=False)
            yield from _measured(text, start)
        # "Customers who did over 50k" did it in sales.
        for start in text.past("did", linked) if _follows(text, at, text.lexicon.party) else ():
            for op, bounds, end in bounds_said(text, start):
                if (sales := text.lexicon.first(["sales", "revenue"], "metric")) and not text.names(end):
                    yield (Threshold(Item(sales), op, bounds),), end
        for start in dict.fromkeys(end for no in text.past("did_not", linked) for end in _adverbs(text, no)):
            yield from _done(text, start, negated=True)
        # "Customers I have not sold to"
        for doer, after in doers(text, linked):
            for negated, start in [(False, after), *((True, end) for end in text.past("did_not", after))]:
                for done, middle in _done(text, start, negated=negated) if _by_us(text, after) else ():
                    yield from (((*done, *doer), end) for end in text.maybe("verb_ending", middle))


def _adverbs(text: Text, at: int) -> list[int]:
    return [at, *(end for part in ("been", "now", "only") for end in text.past(part, at))]


def _done(text: Text, at: int, *, negated: bool) -> Readings:
    word = next((name for name, _ in text.names(at)), None)
    for item, after in record_verbs(text, at):
        # In "customer order" and "last order" it is a noun.
        if word and word.of_kind("record") and not (negated or text.said_before("does", at)):
            continue
        if negated and text.past("settling", at) and not any(during(text, after)):
            continue
        starts = text.maybe("any", after)
        things = [((OneOf(n),), end) for s in starts for n, end in known_values(text, s) if n[0].is_typed]
        for what, middle in (*things, *(((), end) for end in text.maybe("anything", after))):
            for whose, end in objects(text, middle):
                done = Related(replace(item, filters=what), having=True, negated=negated, verb=word)
                yield (done, *whose), end
                for twice, last in () if negated else _in_two_periods(text, end, done):
                    yield (*twice, *whose), last
    if not (negated or text.past("record_verb", at)) and _is_theirs(text, at):
        for item, after in figure_verbs(text, at):
            for whose, middle in objects(text, after):
                some = Threshold(item, "gt", (Value("0", Decimal(0)),))
                yield from (
                    ((some, *whose), end)
                    for end in text.maybe("anything", middle)
                    if not any(bounds_said(text, end))
                )


def _in_two_periods(text: Text, at: int, done: Related) -> Readings:
    """ "Ordered in 2024 but not in 2025", and "in both 2024 and 2025"."""
    both = [end for start in text.maybe("in", at) for end in text.past("both", start)]
    for after in text.past("formerly", at):
        for second, end in (found for start in text.past("but_not", after) for found in during(text, start)):
            lately = replace(done.item, filters=(*done.item.filters, second))
            yield (done, Turn(), replace(done, item=lately, negated=True)), end
    for opening in both or [at]:
        for first, after in during(text, opening):
            for start in text.past("range_and" if both else "but_not", after):
                for second, end in during(text, start):
                    one, other = (
                        replace(done.item, filters=(*done.item.filters, p)) for p in (first, second)
                    )
                    yield (replace(done, item=one), Turn(), replace(done, item=other, negated=not both)), end


def _measured(text: Text, at: int) -> Readings:
    sums, counts = list(figure_verbs(text, at)), list(counting_verbs(text, at))
    times = [(replace(item, fn="count"), end) for item, end in record_verbs(text, at)]
    for kind, items in (("sum", sums), ("count", counts), ("times", times)):
        for item, after in items:
            for whose, start in objects(text, after):
                for count, end in text.means("once", start) if kind == "times" else ():
                    yield (Threshold(item, "eq", (Value(count, Decimal(count)),)), *whose), end
                for op, bounds, middle in bounds_said(text, start):
                    if kind == "sum" or not bounds[0].currency:
                        for end in _nouns_of(text, middle, kind, item):
                            yield (Threshold(item, op, bounds), *whose), end
                for direction, middle in (m for s in text.maybe("the", start) for m in text.means("most", s)):
                    rank = Rank(item, direction == "desc")
                    # Of goods, "sold the most" may be money or units.
                    goods = _follows(text, at, text.lexicon.goods) or text.past("of_whole", middle)
                    both = bool(counts and sums and goods)
                    if kind != "times" and (both or not sums):
                        yield (rank, *whose, sense_of(text, item)), middle
                    for end in _nouns_of(text, middle, kind, item):
                        if not (both and end == middle):
                            yield from (((rank, *whose, *more), last) for more, last in objects(text, end))


def _nouns_of(text: Text, at: int, kind: str, item: Item) -> list[int]:
    """Past the noun that says which figure of a verb is meant: "money", "units", "films" or "times"."""
    if kind != "count":
        return text.maybe("cash", at) if kind == "sum" else text.past("often", at)
    goods = tables_named(text.lexicon.goods) if text.lexicon.goods and item.fn else set()
    return [
        end for name, end in text.names(at) if item.name.terms[0] in name.terms or goods & tables_named(name)
    ]


def sense_of(text: Text, item: Item) -> Sense:
    catalogue, term = text.lexicon.catalogue, item.name.terms[0]
    return Sense(
        catalogue.metrics[str(term.value)].label if term.value else catalogue.tables[term.table].label
    )
