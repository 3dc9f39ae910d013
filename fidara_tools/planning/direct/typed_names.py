"""Which words of a question may be names from the data, and which columns could hold them. It reads no data."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

from fidara_core.catalogue import Table
from fidara_tools.planning.direct.grammar import parse, parse_loosely
from fidara_tools.planning.direct.meanings import Field, Meanings, last_word
from fidara_tools.planning.direct.periods import during
from fidara_tools.planning.direct.syntax import Ambiguous, Name, Term, Unreadable
from fidara_tools.planning.direct.text import Span, Text
from fidara_tools.planning.direct.unknown import unknown_places
from fidara_tools.planning.direct.words import grammar_words, is_a

LONGEST_NAME = 7
MOST_NAMES = 4
MOST_TRIED = 24
MOST_COVERS = 3
MOST_HOMES = 16
MOST_TABLES = 6


@dataclass(frozen=True)
class Home:
    """Columns in which a name may be found. One that `is_record` names a record, and not a kind or a place."""

    table: str
    columns: tuple[str, ...]
    label: str
    is_record: bool
    part: str = ""
    """The words that several of the names hold, where the typed name is their plural."""
    form: str = ""
    """The form in which the name was found, where it was typed with another ending."""

    def term(self, typed: str) -> Term:
        if self.part:
            return Term(
                "value", self.table, self.columns, value=self.part, loose=True, is_typed=True, is_part=True
            )
        name = self.form or typed
        return Term("value", self.table, self.columns, value=name, loose=not self.is_record, is_typed=True)


def is_marked(text: Text, span: Span) -> bool:
    """Whether quotes, a capital or a digit show that it is a name."""
    token = text.tokens[span[0]]
    return token.quoted or _has_capital(text, span[0]) or any(map(str.isdigit, text.typed(*span)))


def stands_as_a_name(text: Text, span: Span) -> bool:
    """Whether it is surely no adjective, as "express" may be in "express orders", and no group after "by"."""
    start, end = span
    if is_marked(text, span) or end > start + 1 or text.word(start).endswith("'s"):
        return True
    if text.past("versus", end) or start in text.past("versus", start - 1):
        return True
    if start and is_a("group", text.word(start - 1)):
        return False
    # In "acme open orders" and "acme phone" it can only say whose they are.
    return all(
        not name.of_kind("metric") and not name.of_kind("record") and not name.owner
        for name, _ in text.names(end)
    )


def _has_capital(text: Text, at: int) -> bool:
    return not text.opens_a_sentence(at) and text.capitals_mark_names and text.tokens[at].typed[0].isupper()


def covers(text: Text) -> list[list[Span]]:
    """Ways to take all the unknown words as names that leave a question which the grammar reads, likeliest first."""
    unknown = set(unknown_places(text, names=False))
    for at, token in enumerate(text.tokens):
        plain = (
            text.names(at) or text.past("i", at) or any(any(during(text, s)) for s in (at - 1, at) if s >= 0)
        )
        inside = any(end > at for start in range(at) for _, end in text.names(start))
        if token.quoted or (_has_capital(text, at) and not plain and not inside):
            unknown.add(at)
    tried = islice(_covers(text, sorted(unknown), 0), MOST_TRIED) if unknown else ()
    return list(
        islice((each for each in tried if len(each) <= MOST_NAMES and _reads(text, each)), MOST_COVERS)
    )


def _covers(text: Text, unknown: list[int], free: int) -> Iterator[list[Span]]:
    if not unknown:
        yield []
        return
    for start, end in _spans(text, unknown, free):
        rest = [at for at in unknown if at >= end]
        yield from ([(start, end), *others] for others in _covers(text, rest, end))


def _spans(text: Text, unknown: list[int], free: int) -> list[Span]:
    """The runs of words around the first unknown one. A name may hold words that have other uses."""
    first = unknown[0]
    if text.tokens[first].quoted:
        return [(first, first + 1)]

    def may_end(at: int) -> bool:
        word = text.word(at)
        return (
            at in unknown
            or _has_capital(text, at)
            or word == "'"
            or (word[:1].isalnum() and word not in grammar_words())
        )

    def doubts(span: Span) -> tuple[int, int]:
        small = [at for at in range(*span) if at not in unknown and text.tokens[at].typed.islower()]
        small = [at for at in small if not text.past("name_inner", at)]
        return len(small) + (span[0] == 0 and first > 0), span[0] - span[1]

    spans = []
    for start in range(max(free, first - 2), first + 1):
        for end in range(first + 1, min(start + LONGEST_NAME, len(text.tokens)) + 1):
            cuts_a_name = end in unknown and end - 1 in unknown and not text.word(end - 1).endswith("'s")
            inner = all(may_end(at) or text.past("name_glue", at) for at in range(start, end))
            owns = any(text.word(at).endswith("'s") for at in range(start, end - 1))
            small = [at for at in range(start, end) if not _has_capital(text, at)]
            is_phrase = any(any(during(text, at)) for at in small if at > start) or (
                start in small and start not in unknown and text.past("command", start)
            )
            is_phrase = is_phrase or any(text.past("i", at) for at in range(start, end - 1))
            is_phrase = is_phrase or (end == start + 1 and is_a("not_a_name", text.word(start)))
            if (
                inner
                and not is_phrase
                and may_end(start)
                and may_end(end - 1)
                and not cuts_a_name
                and doubts((start, end))[0] <= 1 + owns
            ):
                spans.append((start, end))
    return sorted(spans, key=doubts)


def _reads(text: Text, spans: list[Span]) -> bool:
    """Whether the words would make a question, were these the names of records of some table that it mentions."""
    tables = dict.fromkeys([*_mentioned(text), *islice(text.lexicon.catalogue.tables, 1)])
    for place, table in enumerate(islice(tables, MOST_TABLES)):
        found = {span: Name((Home(table, (), "", True).term(text.typed(*span)),)) for span in spans}
        with suppress(Unreadable, Ambiguous):
            named = Text(text.question, text.lexicon, text.tag, found)
            # To the loose grammar a name is a name, whatever its table.
            if parse(named) or (place == 0 and parse_loosely(named)):
                return True
    return False


def _mentioned(text: Text) -> list[str]:
    names = [name for at in range(len(text.tokens)) for name, _ in text.names(at)]
    names += filter(
        None, (text.lexicon.party, text.lexicon.goods, text.lexicon.first(["supplier"], "record"))
    )
    terms = [term for name in names for term in name.terms if term.kind in ("record", "metric")]
    terms += [term for name in names for term in name.terms]
    metrics = text.lexicon.catalogue.metrics
    keys = [metrics[name].table for name in text.lexicon.catalogue.key_metrics[:1]]
    return list(dict.fromkeys([*(term.key.table if term.key else term.table for term in terms), *keys]))


def homes(text: Text, typed: str) -> list[Home]:
    """Where to look for a name: in the tables that the question mentions, then those above them, then the rest."""
    meanings, tables = Meanings(text.lexicon), text.lexicon.catalogue.tables
    distance: dict[str, int] = {}
    for mentioned in _mentioned(text)[:4]:
        for name, routes in meanings.routes.ancestors(mentioned).items():
            distance[name] = min(len(routes[0]), distance.get(name, len(routes[0])))
    nearest = sorted(tables.values(), key=lambda table: distance.get(table.name, len(tables)))
    has_digit = any(map(str.isdigit, typed))
    return list(
        islice((home for table in nearest for home in _homes_in(table, meanings, has_digit)), MOST_HOMES)
    )


def _homes_in(table: Table, meanings: Meanings, has_digit: bool) -> Iterator[Home]:
    keys = {column for key in table.foreign_keys for column in key.columns}
    for column in table.columns.values():
        if column.type != "string" or column.hidden or column.formula or column.name in keys:
            continue
        word = last_word(column)
        is_code = is_a("record_number", word) or is_a("record_code", word)
        if (column.values and column.values.options) or (is_code and not has_digit):
            continue
        if column.name in table.name_columns[-1:]:
            yield Home(table.name, table.name_columns, table.label, True)
        elif is_a("record_code", word):
            yield Home(table.name, (column.name,), column.label, True)
        elif meanings.is_kind(Field((), table.name, (column.name,))):
            yield Home(table.name, (column.name,), column.label, False)
