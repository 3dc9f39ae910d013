"""The grammar of the small phrases: typed values, things and figures."""

import unicodedata
from collections.abc import Iterator
from dataclasses import replace

from fidara_tools.planning.direct.periods import during
from fidara_tools.planning.direct.places import kind_of_place
from fidara_tools.planning.direct.syntax import Called, Item, Mine, Name, OneOf, Term, Value, record_name
from fidara_tools.planning.direct.text import Text
from fidara_tools.planning.direct.words import grammar_words, is_a

LONGEST_PLAIN_NAME = 3

Values = Iterator[tuple[tuple[Value, ...], int]]
Items = Iterator[tuple[Item, int]]


def number(text: Text, at: int) -> Iterator[tuple[Value, int]]:
    sign = text.word(at)
    currency = sign if len(sign) == 1 and unicodedata.category(sign) == "Sc" else ""
    start = at + len(currency)
    for amount, end in text.numbers(start):
        yield Value(text.tokens[start].typed, amount, currency), end
        signs = [("%", last) for last in text.past("percent", end)] + text.means("currency_word", end)
        for sign, last in () if currency else signs:
            yield Value(text.tokens[start].typed, amount, sign), last


def _typed(text: Text, at: int, end: int) -> tuple[Value, int]:
    return Value(" ".join(token.typed for token in text.tokens[at:end])), end


def _marked_name(text: Text, at: int) -> Iterator[tuple[Value, int]]:
    """A name that its quotes, capitals or digits set apart from the words around it."""
    if at < len(text.tokens) and text.tokens[at].quoted:
        if text.tokens[at].typed:
            yield _typed(text, at, at + 1)
        return
    end = at
    while text.word(end) and not any(during(text, end)) and not text.past("i", end):
        typed = text.tokens[end].typed
        capital = typed[0].isupper() and text.capitals_mark_names
        code = "@" in typed[1:] or (typed[0].isalpha() and any(map(str.isdigit, typed)))
        if not (capital or code or (end > at and typed == "&")) or text.word(end).endswith("'s"):
            break
        end += 1
    if end > at + 1 or (end > at and text.word(at) not in grammar_words()):
        yield _typed(text, at, end)


def _plain_name(text: Text, at: int) -> Iterator[tuple[Value, int]]:
    """A few words that mean nothing else. One that looks like a verb or an adverb may be a condition."""
    end = at
    while (word := text.word(end))[:1].isalpha() and word not in grammar_words() and not text.names(end):
        if word.endswith("'s") or (end > at and word.endswith(("ly", "ed", "est", "ing"))):
            return
        end += 1
    if at < end <= at + LONGEST_PLAIN_NAME:
        yield _typed(text, at, end)


def value(text: Text, at: int, *, plain: bool) -> Iterator[tuple[Value, int]]:
    """`plain` admits a name in small letters, where the words before it show that a name follows."""
    if found := [(name, end) for name, end in text.names(at) if name.is_typed]:
        yield from ((Value(str(name.terms[0].value)), end) for name, end in found)
        return
    yield from number(text, at)
    if marked := list(_marked_name(text, at)):
        yield from marked
    elif plain:
        yield from _plain_name(text, at)
        yield from (_typed(text, at, end) for name, end in text.names(at) if name.of_kind("value"))


def values(text: Text, at: int, *, plain: bool) -> Values:
    """One value, or "A, B or C"."""
    for start in text.maybe("either", at):
        for first, after in value(text, start, plain=plain):
            yield (first,), after
            for rest, end in _more_values(text, after, plain):
                yield (first, *rest), end


def _more_values(text: Text, at: int, plain: bool) -> Values:
    for start in text.past("or", at):
        yield from values(text, start, plain=plain)
    if text.word(at) == ",":
        yield from ((rest, end) for rest, end in values(text, at + 1, plain=plain) if rest[1:])


def places(text: Text, at: int) -> Values:
    for start in text.maybe("the", at):
        # "For us" names no country.
        if (same := text.means("same_name", start)) and (start > at or text.word(start) != "us"):
            yield from (((Value(stored),), end) for stored, end in same)
            continue
        if any(name.of_kind("value") or name.of_kind("record") for name, _ in text.names(start)):
            continue
        marked = list(values(text, start, plain=False))
        for found, end in values(text, start, plain=True):
            if any(last == end for _, last in text.names(start)):
                continue
            if any(is_a("not_a_name", place.text.lower()) for place in found):
                continue
            known = all(kind_of_place(place.text) for place in found)
            if (known or (found, end) in marked) and all(place.number is None for place in found):
                yield found, end


def known_values(text: Text, at: int) -> Iterator[tuple[tuple[Name, ...], int]]:
    for name, after in text.names(at):
        if name.of_kind("value") and not name.owner:
            yield (name,), after
            for start in text.past("or", after):
                for rest, end in known_values(text, start):
                    yield (name, *rest), end


def thing(text: Text, at: int, *, plain: bool = False) -> Items:
    """A name with what clings to it: "open orders", "customer Acme", "the West region"."""
    for name, after in text.names(at):
        if name.is_typed:
            continue
        yield Item(name), after
        # A name from the data says for itself what it is.
        if any(each.is_typed for each, _ in text.names(after)):
            yield from _typed_records(text, after, name)
        elif name.of_kind("record") and not name.plural and not any(during(text, after)):
            for found, end in values(text, after, plain=plain):
                yield Item(name, filters=(Called(found),)), end
    for names, after in known_values(text, at):
        for item, end in thing(text, after):
            yield replace(item, filters=(OneOf(names), *item.filters)), end


def tables_named(name: Name) -> set[str]:
    """The tables whose records a name can mean, directly or by their role."""
    return {term.key.table if term.key else term.table for term in name.of_kind("record")}


def _typed_records(text: Text, at: int, noun: Name) -> Items:
    for name, end in text.names(at):
        if name.terms[0].table in tables_named(noun) and not noun.plural:
            yield Item(noun, filters=(OneOf((name,)),)), end


def named_record(text: Text, at: int) -> Items:
    """A record by its name alone: "Pioneer Machine"."""
    for name, end in text.names(at):
        term = name.terms[0]
        if term.is_typed and (term.is_part or not term.loose):
            yield Item(record_name(term.table, plural=term.is_part), filters=(OneOf((name,)),)), end


def one_record(text: Text, at: int) -> Items:
    """ "Order 12", or its number alone."""
    found = (*named_record(text, at), *thing(text, at))
    return ((item, end) for item, end in found if item.filters and not item.name.plural)


def my_thing(text: Text, at: int) -> Items:
    for start in text.past("mine", at):
        for item, end in (*thing(text, start), *rows_of_a_kind(text, start)):
            yield replace(item, filters=(Mine(), *item.filters)), end


def rows_of_a_kind(text: Text, at: int) -> Items:
    """A value that stands for the records which have it: "credit notes", "prospects"."""
    tables = text.lexicon.catalogue.tables
    for name, end in text.names(at):
        # A filter of several words, such as "low stock", needs no noun either.
        several = name.plural or (end > at + 1 and all(term.is_filter for term in name.terms))
        if several and not name.owner and all(term.kind == "value" or term.loose for term in name.terms):
            holders = (term.table for term in name.of_kind("value") if not tables[term.table].part_of)
            records = {Term("record", table) for table in holders}
            if len(records) == 1:
                yield Item(Name(tuple(records), plural=True), filters=(OneOf((name,)),)), end


def owned(text: Text, at: int) -> Iterator[tuple[Name, int]]:
    """A column before its record: "type of account"."""
    for name, after in text.names(at):
        for start in text.maybe("the", after + 1) if text.past("of_whole", after) and not name.owner else ():
            for owner, end in text.names(start):
                if owner.of_kind("record") and not owner.plural:
                    yield replace(name, owner=owner), end


def maybe_distinct(text: Text, at: int) -> Items:
    for start in text.maybe("distinct", at):
        for item, end in thing(text, start):
            yield replace(item, distinct=start > at), end


def figure(text: Text, at: int) -> Items:
    """A count, an aggregate, or a name alone."""
    # A metric called "average order value" is not the average of "order value".
    metrics = [(name, end) for name, end in text.names(at) if name.of_kind("metric") and not name.owner]
    if metrics and metrics[0][1] > at + 1:
        yield from ((Item(name), end) for name, end in metrics)
        return
    for after in text.past("count", at):
        for start in text.maybe("determiner", after):
            for item, end in (
                *maybe_distinct(text, start),
                *rows_of_a_kind(text, start),
                *my_thing(text, start),
            ):
                # "How many unpaid invoices" is the metric of that name, if it is a count.
                yield item if _names_a_count(text, item) else replace(item, fn="count"), end
    for fn, after in text.means("aggregate", at):
        for start in (*text.maybe("determiner", after), *(text.past("count", after) if fn == "avg" else ())):
            for item, end in (*thing(text, start), *my_thing(text, start)):
                if not is_a("by_time", text.word(at)) or _names_dates(text, item):
                    yield replace(item, fn=fn), end
    # In "total invoiced" the first word is no column.
    totalled = [name for end in text.past("aggregate", at) for name, _ in text.names(end)]
    if any(name.of_kind("metric") for name in totalled) and all(end == at + 1 for _, end in text.names(at)):
        return
    for item, after in maybe_distinct(text, at):
        if not text.past("count", at) or after > max(text.past("count", at)):
            yield item, after
        for end in text.past("count_after", after):
            yield replace(item, fn="count"), end


def _names_dates(text: Text, item: Item) -> bool:
    tables = text.lexicon.catalogue.tables
    return all("date" in tables[t.table].columns[t.columns[0]].type for t in item.name.of_kind("column"))


def _names_a_count(text: Text, item: Item) -> bool:
    metrics = [text.lexicon.catalogue.metrics[str(term.value)] for term in item.name.of_kind("metric")]
    counts = [[measure.fn for measure in metric.measures] == ["count"] for metric in metrics]
    return counts == [True] and not (item.name.owner or item.distinct or item.name.of_kind("record"))


def figures(text: Text, at: int) -> Iterator[tuple[tuple[Item, ...], int]]:
    """One figure, or several of one column: "lowest, highest and average price"."""
    for item, end in figure(text, at):
        yield (item,), end
    for fn, after in text.means("aggregate", at):
        for joined in separators(text, after):
            for start in text.maybe("the", joined):
                for items, end in figures(text, start):
                    if is_a("aggregate", text.word(start)) and items[0].fn not in (None, "count"):
                        yield (replace(items[0], fn=fn), *items), end


def separators(text: Text, at: int) -> list[int]:
    return text.past("and", at) + ([at + 1] if text.word(at) == "," else [])
