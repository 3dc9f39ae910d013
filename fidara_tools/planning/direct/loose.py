"""A second grammar, for a question that the first cannot read: its parts in any order, among words that add nothing.

It knows only the parts that mean the same wherever they stand. So a "not", a "most" or a "than" that no clause
accounts for still leaves the question unread.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import cache

from fidara_tools.planning.direct.conditions import known, teams
from fidara_tools.planning.direct.contrasts import side_by_side
from fidara_tools.planning.direct.figures import is_metric
from fidara_tools.planning.direct.periods import during
from fidara_tools.planning.direct.phrases import figure, rows_of_a_kind
from fidara_tools.planning.direct.question import is_figure
from fidara_tools.planning.direct.sentence_parts import key_figure
from fidara_tools.planning.direct.syntax import (
    Against,
    Ambiguous,
    During,
    Group,
    InMoney,
    Item,
    Mine,
    Name,
    OneOf,
    Opener,
    Part,
    Parts,
    Sort,
    Subject,
    Throughout,
    Top,
    Versus,
)
from fidara_tools.planning.direct.text import Text
from fidara_tools.planning.direct.verbs import Readings, figure_verbs

MOST_READINGS = 32


def loose_readings(text: Text, clause: Callable[[Text, int], Readings]) -> list[Parts]:
    """Readings with one figure or one kind of record. `clause` is the first grammar's rule for what follows that."""

    @cache
    def rest(at: int) -> list[Parts]:
        if at == len(text.tokens):
            return [()]
        found = {(*parts, *tail): None for parts, end in _pieces(text, at, clause) for tail in rest(end)}
        kept = [parts for parts in found if sum(isinstance(part, Item) for part in parts) <= 2]
        if len(kept) > MOST_READINGS:
            raise Ambiguous
        return kept

    return [whole for parts in rest(0) if (whole := _in_order(text, parts))]


def _pieces(text: Text, at: int, clause: Callable[[Text, int], Readings]) -> Readings:
    names = text.names(at)
    if not any(name.is_typed or end > at + 1 for name, end in names):
        yield from (((), end) for part in ("glue", "polite", "pause") for end in text.past(part, at))
    # "Sales to Acme" are Acme's, but "sales to March" are not those of March.
    yield from (((), end) for end in text.past("towards", at) if not any(during(text, end)))
    # "With cancelled orders" may mean only those, or those as well.
    if text.word(at) == "with" and not any(not values.names[0].is_typed for values, _ in known(text, at + 1)):
        yield (), at + 1
    yield from (((Opener("count"),), end) for end in text.past("count", at))
    yield from (((Opener("amount"),), end) for end in text.past("how_much", at))
    yield from (((Throughout(Mine()),), end) for part in ("mine", "i") for end in text.past(part, at))
    yield from (((Throughout(team),), end) for team, end in teams(text, at))
    yield from (((when,), end) for when, end in during(text, at))
    for values, end in known(text, at):
        # A verb keeps its place, since only a period that follows it is its own.
        yield (values if values.names[0].of_kind("event") else Throughout(values),), end
    for item, end in dict.fromkeys((*figure(text, at), *rows_of_a_kind(text, at))):
        # What customers spend is our revenue, but what we spend is not.
        if text.past("figure_verb", at) and not any(figure_verbs(text, at)):
            continue
        if not item.name.owner and (
            _is_rows(item) or item.name.of_kind("metric") or item.fn in ("avg", "sum")
        ):
            yield (item,), end
    for start in text.past("each", at):
        yield from (((Group(name),), end) for name, end in text.names(start) if _is_a_key(name))
    for name, after in names:  # "The segment split"
        yield from (((Group(name),), end) for end in text.past("split_after", after) if _is_a_key(name))
    yield from (((item,), end) for end in text.past("key_noun", at) for item in key_figure(text))
    yield from (((each,), end) for each, end in side_by_side(text, at) if not each.both)
    for parts, end in clause(text, at):
        if all(map(_means_the_same_anywhere, parts)):
            yield parts, end


def _means_the_same_anywhere(part: Part) -> bool:
    if isinstance(part, Against):
        return not part.both
    if isinstance(part, OneOf):
        return part.negated
    return isinstance(part, Group | Sort | Top | InMoney | During)


def _is_a_key(name: Name) -> bool:
    return not (name.plural or name.of_kind("metric")) and bool(
        name.of_kind("record") or name.of_kind("column")
    )


def _is_rows(item: Item) -> bool:
    return item.name.plural and bool(item.name.of_kind("record")) and not item.fn


def _in_order(text: Text, parts: Parts) -> Parts | None:
    """As the first grammar would give them, with the thing that is asked for first."""
    # "Accounts receivable balance" says one figure twice.
    items = [part for part in parts if isinstance(part, Item)]
    items = items[:1] if items[1:] and _are_one_metric(*items) else items
    asked = [part.kind for part in parts if isinstance(part, Opener)]
    rest: list[Part] = [part for part in parts if not isinstance(part, Item | Opener)]
    # "2025 vs 2024" names no figure, but "vs 2024" alone continues an earlier question.
    kinds = set(map(type, rest))
    if not items and (Versus in kinds or {During, Against} <= kinds):
        items = key_figure(text)
    if not items or asked[1:] or not (rest or asked or items[0].filters or is_figure(items[0])):
        return None
    item, *others = items
    # "List the unpaid invoices" wants them, and not the metric that counts them.
    if is_figure(item) and any(kind == "list" for kind, _ in text.means("opener", 0)):
        return None
    if others:
        # In "outstanding on my accounts" and "days to ship, 2024 orders" the rows only say what is measured.
        if not (is_figure(item) and _is_rows(others[0]) and _is_narrowed(parts, others[0])) or asked == [
            "count"
        ]:
            return None
        rest = _with_subject(rest, others[0], parts[parts.index(others[0]) - 1])
    elif item.fn:
        return None if asked else (Opener("show"), item, *rest)
    elif not item.name.of_kind("metric") and asked == ["count"]:
        item = replace(item, fn="count")
    elif not item.name.of_kind("metric") and asked:
        rest = rest if any(isinstance(part, InMoney) for part in rest) else [*rest, InMoney()]
    elif asked == ["count"]:
        rest.append(InMoney("none"))
    return (Opener("show"), item, *rest)


def _are_one_metric(first: Item, second: Item) -> bool:
    plain = all(is_metric(item) and not item.filters for item in (first, second))
    return plain and first.name.of_kind("metric") == second.name.of_kind("metric")


def _is_narrowed(parts: Parts, rows: Item) -> bool:
    """With nothing before it, as in "revenue customers", the noun may ask for each one's figure."""
    return bool(rows.filters) or isinstance(parts[parts.index(rows) - 1], Throughout | During)


def _with_subject(rest: list[Part], rows: Item, before: Part) -> list[Part]:
    """In "cash collected on 2025 invoices" the year is that of the invoices."""
    if not isinstance(before, During):
        return [Subject(rows), *rest]
    dated = replace(rows, filters=(before, *rows.filters))
    return [Subject(dated), *(part for part in rest if part is not before)]
