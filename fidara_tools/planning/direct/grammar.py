"""The grammar of a whole question: an opener, what is asked for, then clauses in any order."""

from collections.abc import Iterator
from dataclasses import replace

from fidara_tools.planning.direct.conditions import condition, continued, teams
from fidara_tools.planning.direct.contrasts import against, contrasts, side_by_side
from fidara_tools.planning.direct.loose import loose_readings
from fidara_tools.planning.direct.meanings import NUMBERS
from fidara_tools.planning.direct.non_questions import (
    asks_the_meaning,
    courtesies,
    is_no_question,
)
from fidara_tools.planning.direct.periods import during, period_unit
from fidara_tools.planning.direct.phrases import (
    figure,
    figures,
    maybe_distinct,
    my_thing,
    named_record,
    one_record,
    owned,
    rows_of_a_kind,
    separators,
    tables_named,
    thing,
)
from fidara_tools.planning.direct.ranks import best_periods, ranked, ranks
from fidara_tools.planning.direct.sentence_parts import key_figure, says_when
from fidara_tools.planning.direct.sentences import sentences, team_members
from fidara_tools.planning.direct.syntax import (
    Against,
    Ambiguous,
    Filter,
    Group,
    InMoney,
    Item,
    Mine,
    OneOf,
    Opener,
    Parts,
    Place,
    Rank,
    Related,
    Sort,
    Subject,
    Throughout,
    Top,
    Trend,
    Turn,
    Value,
    Versus,
)
from fidara_tools.planning.direct.text import Text
from fidara_tools.planning.direct.verbs import Readings, each_of_mine, inverted, verb_clauses, wants_units


def parse(text: Text) -> list[Parts]:
    """Every reading that accounts for every word."""
    if is_no_question(text):
        return []
    tails = _Tails(text)
    readings = []
    for front, after in _fronts(text):
        # "Tell me how much I sold" asks what "how much did I sell" does.
        starts = [after, *(end for kind, end in text.means("opener", after) if kind == "show")]
        for head, end in (found for start in starts for found in sentences(text, start)):
            readings += [(Opener("show"), *head, *tail, *_turned(front)) for tail in tails.at(end)]
        openers = _openers(text, after)
        # "Status of order 12" opens a question about that record, which shows its status among the rest.
        about = [(kind, start) for kind, start in openers if kind == "about" and any(one_record(text, start))]
        for kind, start in about or openers:
            for head, end in _whole_head(text, start, kind):
                # "What is a credit note?" asks what the word means.
                defines = kind == "what" and not front and not text.past("particular", start)
                defines = defines and not any(
                    name.is_typed or (name.terms[0].is_filter and last == end)
                    for name, last in text.names(start)
                )
                for tail in tails.at(end):
                    if tail or head[1:] or not defines:
                        readings.append((Opener(kind), *head, *tail, *_turned(front)))
    return list(dict.fromkeys(readings))


def parse_loosely(text: Text) -> list[Parts]:
    return [] if is_no_question(text) or asks_the_meaning(text) else loose_readings(text, _clause)


def _openers(text: Text, at: int) -> list[tuple[str, int]]:
    """One opener, or two as in "tell me which" and "show me details for"."""
    first = text.means("opener", at)
    shown = [end for kind, after in first if kind == "show" for end in text.maybe("determiner", after)]
    return list(
        dict.fromkeys([("", at), *first, *(each for end in shown for each in text.means("opener", end))])
    )


def _turned(front: Parts) -> Parts:
    return (Turn(), *front) if front else ()


def _fronts(text: Text) -> Readings:
    """What may come before the question: "please", "for each region,", "in 2023,"."""
    for start in courtesies(text):
        yield (), start
    for parts, after in (*_groups(text, 0), *(((when,), end) for when, end in during(text, 0))):
        if text.word(after) == ",":
            yield parts, after + 1
        elif text.past("opener", after) or text.past("count", after) or text.past("who", after):
            yield parts, after


def _whole_head(text: Text, at: int, opener: str) -> Readings:
    """What is asked for, with what was said ahead of it."""
    leans = any(at in text.past("leaning", before) for before in range(at))
    for start in text.maybe("determiner", at):
        for item, after in (*named_record(text, start), *thing(text, start)):
            of_a_kind = any(name.terms[0].is_part for name, _ in text.names(start))
            # "And Acme", "Acme?" and "Sam's" continue an earlier question, and ask for no record.
            is_whose = text.word(after - 1).endswith("'s") and not text.past("about_it", after)
            if leans or is_whose or (start == 0 and text.word(after) == "?"):
                continue
            if item.filters and item.name.of_kind("record") and (of_a_kind or not item.name.plural):
                yield from (((item,), end) for end in text.maybe("about_it", after))
        yield from team_members(text, start)
    if opener == "about":
        return
    yield from _head(text, at)
    for ahead, after in _ahead(text, at):
        yield from (((*head, *ahead), end) for head, end in _head(text, after))
        for more, middle in _ahead(text, after):
            yield from (((*head, *ahead, *more), end) for head, end in _head(text, middle))
        # "West vs East" names no figure.
        if any(isinstance(part, Against | Versus) for part in ahead):
            yield from (((item, *ahead), after) for item in key_figure(text))


def _ahead(text: Text, at: int) -> Readings:
    """Such as "my", "Acme's", "last month's", "the West region" or "2024 vs 2025"."""
    yield from (((Throughout(Mine()),), end) for end in text.past("mine", at))
    yield from (((Throughout(team),), end) for team, end in teams(text, at))
    for item, end in my_thing(text, at):
        if text.word(end - 1).endswith("'s"):
            yield (Throughout(Related(item)),), end
    yield from (((each,), end) for each, end in side_by_side(text, at))
    for start in text.past("each", at):
        owners = [(name, end) for name, end in text.names(start) if text.word(end - 1).endswith("'s")]
        yield from (((Group(name, said="each"),), end) for name, end in owners)
    for start in text.maybe("determiner", at):
        for name, after in text.names(start):
            if name.is_typed:
                nouns = [end for noun, end in text.names(after) if name.terms[0].table in tables_named(noun)]
                yield from (((Throughout(OneOf((name,))),), end) for end in (after, *nouns))
        for country, end in () if text.names(start) else text.means("demonym", start):
            yield (Throughout(Place((Value(country),))),), end
        for when, after in during(text, start):
            yield (Throughout(when),), after
            yield from (((Throughout(when), each), end) for each, end in against(text, after))
        yield from (((Against(earlier="last_year"),), end) for end in text.past("year_on_year", start))


def _head(text: Text, at: int) -> Readings:
    for start in text.maybe("determiner", at):
        # A name that opens the question was read as `_ahead`.
        if any(name.is_typed for name, _ in text.names(start)):
            continue
        yield from _asked(text, start)
        yield from best_periods(text, start)
        for grain, after in text.means("grainly", start):
            for end in text.past("growth_after", after):
                by = Group(grain=period_unit(grain, text))
                yield from (((item, Trend("growth"), by), end) for item in key_figure(text))
        for fn, after in text.means("aggregate", start):
            for grain, middle in text.means("grainly", after) if fn == "avg" else ():
                per = Group(None, period_unit(grain, text), "per")
                for item, end in thing(text, middle):
                    yield from [((replace(item, fn=fn), per), end)] * (not item.name.of_kind("column"))
        for item, after in thing(text, start):
            if item.name.of_kind("record"):
                yield from (
                    ((replace(item, name=replace(item.name, plural=True)),), end)
                    for end in text.past("history", after)
                )
            for end in text.past("leaderboard", after):
                yield (item, Rank(None)), end
        for parts, item, end in ranked(text, start):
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
        for unit, after in text.means("grain", start):
            if any(text.past(part, after) for part in ("has", "with", "does", "does_best")):
                yield (Group(grain=period_unit(unit, text)),), after


def _asked(text: Text, at: int) -> Readings:
    yield from figures(text, at)
    for kind in ("share", "growth", "running"):
        for start in text.past(kind, at):
            yield from (((item, Trend(kind)), end) for item, end in figure(text, start))
    for end in text.past("growth_after", at) if says_when(text) else ():
        yield from (((item, Trend("growth")), end) for item in key_figure(text) if not text.names(end))
    for start in text.past("trend", at):
        yield from (((item, Group(grain="month")), end) for item, end in figure(text, start))
    for item, after in figure(text, at):
        for kind in ("share", "growth"):
            yield from (((item, Trend(kind)), end) for end in text.past(f"{kind}_after", after))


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
        if all(
            any(text.past(part, rest) for part in ("ending", "thanks"))
            for rest in range(end, len(text.tokens))
        ):
            yield (), end
    yield from (((), end) for part in ("now", "last_words") for end in text.past(part, at))
    # "What was revenue again" repeats a question, but "who ordered again" asks for a second time.
    for end in text.past("again", at):
        if not any(text.said_before(verb, at) for verb in ("record_verb", "figure_verb", "have", "has")):
            yield (), end
    yield from (((), end) for end in text.past("so_far", at) if not says_when(text))
    yield from inverted(text, at)
    yield from verb_clauses(text, at)
    yield from contrasts(text, at)
    for start in text.maybe("pause", at):
        yield from (((Opener("count"),), end) for end in text.past("count", start) if start > at)
        yield from (
            ((Opener("count"),), end) for end in text.past("count_after", start) if not _is_counted(text, at)
        )
        yield from (((Opener("both"),), end) for end in text.past("and_its_worth", start))
        yield from (((Opener("amount"),), end) for end in text.past("total", start) if not text.names(end))
        yield from _groups(text, start)
        yield from _sorts(text, start)
        yield from (((), end) for end in text.past("filler", start))
        yield from (((InMoney(currency),), end) for currency, end in text.means("in_money", start))
        yield from _closing_top(text, start)
        for end in text.past("in_units", start):
            yield from [((), end)] * any(wants_units(text, verb) for verb in range(at))
        # A growth is shown as a percentage anyway.
        yield from (
            ((), end) for end in text.past("as_a_rate", start) if text.said_before("growth_after", start)
        )
    for role, part in ((text.lexicon.owner, "whose"), (text.lexicon.party, "for_whom")):
        for start in text.past("and", at) if role else ():
            yield from (((Item(replace(role, plural=False)),), end) for end in text.past(part, start) if role)
    yield from _subjects(text, at)
    yield from ranks(text, at)
    for start in (at, at + 1) if text.word(at) == "," else (at,):
        verb = start > at or any(text.past(part, at) for part in ("copula", "has", "has_not"))
        yield from _filters(condition(text, start), Turn() if verb else None)
    for start in text.past("and", at):
        yield from _filters(condition(text, start), Turn(continues=True))
        yield from _filters(continued(text, start), Turn(continues=True))
        yield from _sorts(text, start)
    more = separators(text, at) if not text.past("but", at) else []
    more += text.past("as_well", at) + _with_columns(text, at)
    more += [end for after in text.past("pause", at) for end in text.past("opener", after)]
    for after in more:
        for start in text.maybe("determiner", after):
            yield from figures(text, start)


def _is_counted(text: Text, at: int) -> bool:
    """In "order count" the word belongs to the noun before it."""
    return any(end == at and name.of_kind("record") for start in range(at) for name, end in text.names(start))


def _with_columns(text: Text, at: int) -> list[int]:
    """ "With prices" and "with rep and city" ask to see them, where "with emails" picks the rows that have one."""
    tables, starts = text.lexicon.catalogue.tables, []
    for start in (end for pause in text.maybe("pause", at) for end in text.past("with", pause)):
        for name, end in (found for after in text.maybe("the", start) for found in text.names(after)):
            columns = [tables[term.table].columns[term.columns[0]] for term in name.of_kind("column")]
            are_numbers = name.plural and columns and all(column.type in NUMBERS for column in columns)
            if are_numbers or any(text.names(other) for other in text.past("and", end) if not name.plural):
                starts.append(start)
    return starts


def _closing_top(text: Text, at: int) -> Readings:
    """As in "revenue by customer, top 5"."""
    for start in (end for just in text.maybe("only", at) for end in text.maybe("the", just)):
        for direction, after in text.means("top", start):
            for count, middle in text.whole_numbers(after):
                yield from (((Top(count, direction == "desc"),), end) for end in text.maybe("only", middle))


def _filters(found: Iterator[tuple[Filter, int]], turn: Turn | None) -> Readings:
    for each, end in found:
        yield ((turn, each) if turn else (each,)), end


def _subjects(text: Text, at: int) -> Readings:
    for after in text.past("of", at):
        for start in text.maybe("determiner", after):
            for item, end in (
                *maybe_distinct(text, start),
                *my_thing(text, start),
                *rows_of_a_kind(text, start),
            ):
                yield (Subject(item),), end
            for parts, item, end in ranked(text, start):
                yield (Subject(item), *parts), end


def _groups(text: Text, at: int) -> Readings:
    for grain, end in text.means("grainly", at):
        yield (Group(grain=period_unit(grain, text)),), end
    for end in text.past("each_filler", at):
        yield (Group(said="each"),), end
    for start in text.past("belongs", at):
        yield from each_of_mine(text, start)
    # "Break my sales down by month"
    breaks = [at + 1] if text.word(at) == "down" and text.said_before("opener", at) else []
    for linked in (*text.maybe("copula", at), *breaks):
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


def _directions(text: Text, at: int) -> Iterator[tuple[Sort, int]]:
    for start in text.maybe("in", at):
        for direction, end in text.means("direction", start):
            yield (
                Sort(
                    None,
                    direction.startswith("desc"),
                    direction.endswith("name"),
                    direction.endswith("@date"),
                ),
                end,
            )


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
