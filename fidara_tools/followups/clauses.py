"""The grammar of each kind of change. Conditions, figures and periods are the direct planner's phrases."""

from collections.abc import Iterator

from fidara_tools.followups.syntax import (
    Change,
    Count,
    Earlier,
    Moved,
    Named,
    Regroup,
    Rows,
    Show,
    Sort,
    Top,
    Trend,
    Unfilter,
    View,
    When,
    Where,
    Worth,
)
from fidara_tools.followups.words import Message
from fidara_tools.planning.direct.conditions import bounds_said, condition
from fidara_tools.planning.direct.defined_words import with_what_is_still_due
from fidara_tools.planning.direct.draft import DEFAULT_TOP
from fidara_tools.planning.direct.periods import during, period_unit
from fidara_tools.planning.direct.phrases import figure, known_values, owned, rows_of_a_kind, thing
from fidara_tools.planning.direct.question import Question
from fidara_tools.planning.direct.syntax import (
    During,
    Filter,
    Group,
    Item,
    Mine,
    Mover,
    Name,
    OneOf,
    Place,
    Test,
)
from fidara_tools.planning.direct.words import grammar_words

LONGEST_NAME = 7
MOST_LISTED = 6
LARGEST_TOP = 1000

Changes = Iterator[tuple[Change, int]]


def changes(message: Message, at: int) -> Changes:
    for rule in (
        _periods,
        _conditions,
        _names,
        _unfilters,
        _groups,
        _figures,
        _tops,
        _movers,
        _sorts,
        _views,
    ):
        yield from rule(message, at)


def _periods(message: Message, at: int) -> Changes:
    text = message.text
    for start in message.maybe("before_name", at):
        for after in message.maybe("whole", start):
            # After an answer for March, "the previous month" is February.
            if not message.past("earlier", after + (message.word(after) == "the")):
                yield from ((When(w.period, w.op), end) for w, end in during(text, after) if not w.closing)
        yield from ((When(None), end) for end in message.past("all_time", start))
        for after in text.maybe("the", start):
            for middle in message.past("same_period", after):
                yield from ((Earlier("year", like=True), end) for end in message.past("last_year", middle))
            for middle in message.past("earlier", after):
                yield from _earlier_units(message, middle)
            for change, middle in (*_earlier_units(message, after), *_same_of_a_year(message, after)):
                ends = [end for end in message.past("before", middle) if message.word(middle) != "ago"]
                yield from ((change, end) for end in ends)
    if message.past("last_year", at) and message.word(at) == "a":
        yield from ((Earlier("year", like=True), end) for end in message.past("last_year", at))


def _earlier_units(message: Message, at: int) -> Changes:
    text = message.text
    yield from ((Earlier(), end) for end in message.past("any_period", at))
    for unit, end in text.means("unit", at):
        if not text.past("several", end - 1):
            yield Earlier(period_unit(unit, text)), end


def _same_of_a_year(message: Message, at: int) -> Changes:
    """ "The December before" is a year earlier."""
    for part in ("month", "quarter"):
        yield from ((Earlier("year"), end) for end in message.text.past(part, at))


def _conditions(message: Message, at: int) -> Changes:
    text = message.text
    yield from ((Where((Mine(),)), end) for end in message.past("mine", at))
    # Of what is owed, "more than 90 days" is how late it is.
    late = text.lexicon.first(["days_overdue"], "column")
    for op, bounds, after in bounds_said(text, at) if late else ():
        yield from [(Where((Test(late, op, bounds),)), after + 1)] * (message.word(after) == "days")
    for each, end in _filters(message, at):
        if not isinstance(each, During):
            yield Where((each,)), end
        elif each.is_coming and each.op == "gte":  # What is "not yet due" is not paid either.
            yield Where(tuple(with_what_is_still_due(Question(filters=[each]), text.lexicon).filters)), end
        elif each.date:
            yield When(each.period, each.op, each.date), end
    for start in message.maybe("before_name", at) if message.word(at) != "by" else (at,):
        nouns = [*thing(text, start), *rows_of_a_kind(text, start)]
        for item, after in (each for each in nouns if each[0].name.of_kind("record")):
            if item.filters:
                yield Where(item.filters, item.name), after
            for each, end in _filters(message, after):
                if not isinstance(each, During):
                    yield Where((*item.filters, each), item.name), end
        for names, after in _values(message, start):
            kinds = [end for name, end in text.names(after) if _holds(name, names[0])]
            nouns_after = [(name, end) for name, end in text.names(after) if name.of_kind("record")]
            yield from ((Where((OneOf(names),)), end) for end in (after, *kinds))
            yield from ((Where((OneOf(names),), name), end) for name, end in nouns_after)
        for kind, after in text.names(start):
            yield from ((Where((OneOf(v),)), end) for v, end in _values(message, after) if _holds(kind, v[0]))


def _filters(message: Message, at: int) -> Iterator[tuple[Filter, int]]:
    """The direct planner guesses which column a name is in, but a follow-up looks. Its cues are its own too."""
    cues = [kind for kind, _ in message.means("cue", at)]
    if "also" not in cues or message.text.past("with", at):
        yield from (found for found in condition(message.text, at) if not isinstance(found[0], Place))


def _holds(column: Name, value: Name) -> bool:
    columns = {(term.table, term.columns) for term in column.of_kind("column")}
    return any((term.table, term.columns) in columns for term in value.of_kind("value"))


def _values(message: Message, at: int) -> Iterator[tuple[tuple[Name, ...], int]]:
    """Known values: "web", "web and phone"."""
    for names, after in known_values(message.text, at):
        yield names, after
        for start in message.past("list_glue", after):
            yield from (((*names, *rest), end) for rest, end in _values(message, start))


def _names(message: Message, at: int) -> Changes:
    """ "The West", "region West", "the West and East regions", "customers in Texas"."""
    text = message.text
    starts: list[tuple[Name | None, int]] = [(None, start) for start in message.maybe("before_name", at)]
    starts += [(None, end) for end in text.past("tied", at) if not message.past("cue", at)]
    for _, start in list(starts):
        for name, after in text.names(start):
            if name.of_kind("record") and name.plural:
                starts += [(None, end) for end in message.past("before_name", after)]
            if name.of_kind("record") or name.of_kind("column"):
                starts += [(name, end) for end in text.maybe("copula", after)]
    for kind, start in starts:
        for texts, after in _listed(message, start):
            yield Named(texts, kind), after
            yield from ((Named(texts, is_team=True), end) for end in text.past("team", after) if not kind)
            for name, end in text.names(after) if kind is None else ():
                if name.of_kind("record") or name.of_kind("column"):
                    yield Named(texts, name), end


def _listed(message: Message, at: int, room: int = MOST_LISTED) -> Iterator[tuple[tuple[str, ...], int]]:
    for start in message.text.maybe("the", at):
        for typed, after in _name(message, start):
            yield (typed,), after
            for more in message.past("list_glue", after) if room > 1 else ():
                yield from (((typed, *rest), end) for rest, end in _listed(message, more, room - 1))


def _name(message: Message, at: int) -> Iterator[tuple[str, int]]:
    """A few words, of which at least one means nothing to the grammar or the catalogue."""
    text, unknown = message.text, False
    if at < message.length and text.tokens[at].quoted:
        yield text.tokens[at].typed, at + 1
        return
    yield from ((stored, end) for stored, end in text.means("same_name", at))
    for place in range(at, min(at + LONGEST_NAME, message.length)):
        word = message.word(place)
        if place > at and message.past("name_glue", place):
            continue
        shaping = any(message.past(part, place) for part in ("cue", "noise", "extreme", "group", "all"))
        shaping = shaping or bool(text.past("team", place))
        if not word[:1].isalnum() or shaping or any(during(text, place)) or text.past("same_name", place):
            return
        if word in grammar_words() and not (text.tokens[place].typed.istitle() and place > 0):
            return
        unknown = unknown or not (text.names(place) or word[0].isdigit() or message.past("view", place))
        if unknown:
            yield message.typed(at, place + 1).removesuffix("'s").removesuffix("’s"), place + 1


def _unfilters(message: Message, at: int) -> Changes:
    text = message.text
    yield from ((Unfilter(), end) for end in message.past("everything", at))
    for start in message.past("all", at):
        yield from ((Unfilter(name), end) for name, end in text.names(start) if not name.of_kind("metric"))
    openers = [end for kind, end in message.means("cue", at) if kind == "without"] + message.past("no", at)
    for start in (end for after in openers for end in text.maybe("determiner", after)):
        yield from ((Unfilter(said_filter=True), end) for end in message.past("filter_noun", start))
        yield from ((Unfilter(), end) for end in message.past("limit_noun", start))
        yield from ((Regroup(()), end) for end in message.past("grouping_noun", start))
        for name, after in text.names(start):
            yield from ((Unfilter(name, said_filter=True), end) for end in message.past("filter_noun", after))
        for after in message.past("period_noun", start):
            yield from ((When(None), end) for end in message.past("filter_noun", after))


def _keys(message: Message, at: int) -> Iterator[tuple[Group, int]]:
    text = message.text
    grains = text.means("grain", at) + text.means("unit", at)
    yield from ((Group(None, period_unit(grain, text)), end) for grain, end in grains)
    names = (*text.names(at), *owned(text, at))
    yield from ((Group(name), end) for name, end in names if all(end != last for _, last in grains))


def _key_list(message: Message, at: int) -> Iterator[tuple[tuple[Group, ...], int]]:
    for key, after in _keys(message, at):
        yield (key,), after
        for joined in message.past("list_glue", after):
            for start in message.maybe("group", joined):
                yield from (((key, *rest), end) for rest, end in _key_list(message, start))


def _groups(message: Message, at: int) -> Changes:
    for start in (end for after in message.past("group", at) for end in message.text.maybe("the", after)):
        for keys, end in _key_list(message, start):
            if not any(key.name and key.name.of_kind("metric") for key in keys):
                yield Regroup(keys), end
    for grain, end in message.means("grain_alone", at):
        yield Regroup((Group(None, period_unit(grain, message.text)),)), end
    if at and any(end == at for start in range(at) for _, end in message.means("cue", start)):
        yield from ((Regroup((key,)), end) for key, end in _keys(message, at) if key.grain)
    yield from ((Regroup(()), end) for end in message.past("total", at))


def _figures(message: Message, at: int) -> Changes:
    text = message.text
    for item, end in figure(text, at):
        # "Total value" is that of the answer's own rows, whichever table has a column of that name.
        if end in message.past("worth", at) or message.past("still_owed", at):
            continue
        if item.fn or not (item.filters or item.name.of_kind("value") == [*item.name.terms]):
            yield Show(item), end
    for start in text.past("rank_by", at) + text.past("in", at):
        yield from (
            (Show(item), end) for item, end in figure(text, start) if item.fn or item.name.of_kind("metric")
        )
    if owed := text.lexicon.first(["receivable"], "metric"):
        yield from ((Show(Item(owed)), end) for end in message.past("still_owed", at))
    yield from ((Show(Item(name)), end) for name, end in _roles(message, at))
    for part, change in (("count", Count()), ("worth", Worth()), ("rows", Rows())):
        yield from ((change, end) for end in message.past(part, at))
    for start in message.maybe("as", at):
        yield from ((Trend(kind), end) for kind, end in message.means("trend", start))
    steps = [("year", end) for end in message.past("yearly_change", at)] + message.means(
        "stepwise_change", at
    )
    for unit, after in steps:
        ends = [after, *(end for kind, end in message.means("trend", after) if kind == "growth")]
        yield from ((Trend("growth", period_unit(unit, text)), end) for end in ends)


def _roles(message: Message, at: int) -> Iterator[tuple[Name, int]]:
    """The record that "whose are they", "who was that for" and "who supplies those" ask about."""
    text, lexicon = message.text, message.text.lexicon
    roles = [(lexicon.owner, end) for end in message.past("whose", at)]
    roles += [(lexicon.party, end) for end in message.past("for_whom", at)]
    for start in text.past("who", at):
        for nouns, end in text.means("role_verb", start):
            roles.append(
                (lexicon.owner if nouns == "@owner" else lexicon.first(nouns.split(), "record"), end)
            )
    return ((name, end) for name, end in roles if name)


def _tops(message: Message, at: int) -> Changes:
    text = message.text
    heads: list[tuple[int | None, str, int]] = []
    for end_of, after in message.means("extreme", at):
        counts = [] if message.past("single", after) else list(text.whole_numbers(after))
        heads += [(count, end_of, end) for count, end in [(None, after), *counts]]
    # "The next five" are not the top five.
    for number, after in () if at and message.word(at - 1) == "next" else text.whole_numbers(at):
        ends = message.means("extreme", after) + [("", after)] * (not message.past("single", at))
        heads += [(number, end_of, end) for end_of, end in ends]
    for count, end_of, after in heads:
        if (count or 0) > LARGEST_TOP:
            continue
        yield from ((Top(count or DEFAULT_TOP, end_of), end) for end in message.past("several", after))
        # In "top 3 customers in the West" the customers are what is ranked.
        things = any(name.plural and name.of_kind("record") for name, _ in text.names(after))
        if not (message.past("several", after) or (things and end_of)):
            yield Top(count, end_of), after
        for key, end in _keys(message, after) if end_of else ():
            several = bool(key.name.plural if key.name else text.past("several", end - 1))
            if not (key.name and key.name.of_kind("metric")):
                yield Top(count or (DEFAULT_TOP if several else None), end_of, key), end
    for start in message.past("which", at):
        for key, after in _keys(message, start):
            for middle in message.skipping("glue", after) if not (key.name and key.name.plural) else ():
                yield from ((Top(None, end_of, key), end) for end_of, end in message.means("extreme", middle))


def _movers(message: Message, at: int) -> Changes:
    text = message.text
    for count, after in [(None, at), *text.whole_numbers(at)]:
        for key, middle in [(None, after), *_keys(message, after)]:
            for start in text.maybe("relative", middle):
                for op, end in text.means("went", start):
                    yield Moved(Mover("change", op == "gt", True), count, key), end
                for meaning, end in text.means("mover", start):
                    direction, *kinds = meaning.split()
                    yield from ((Moved(Mover(kind, direction == "desc"), count, key), end) for kind in kinds)


def _sorts(message: Message, at: int) -> Changes:
    sorts: list[tuple[Sort, int]] = [(Sort(), at)]
    for start in message.past("sort", at):
        keys = [(Sort(key=key), end) for key, end in message.means("sort_key", start)]
        keys += [(Sort(key=kind), end) for kind, end in message.means("trend", start) if kind == "growth"]
        items = [(Sort(item), end) for item, end in figure(message.text, start)]
        sorts += [(Sort(), start), *keys, *(each for each in items if all(each[1] != end for _, end in keys))]
    for sort, after in sorts:
        if after > at:
            yield sort, after
        for start in message.text.maybe("pause", after) if after > at else (after,):
            for direction, end in message.means("direction", start):
                way, _, key = direction.partition(" ")
                yield Sort(sort.item, sort.key or key, way), end


def _views(message: Message, at: int) -> Changes:
    for start in message.maybe("as", at):
        yield from ((View(kind), end) for kind, end in message.means("view", start))
