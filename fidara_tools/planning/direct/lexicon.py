"""The phrases of one catalogue, and what each can mean."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache

from fidara_core.catalogue import Catalogue, Column, Filter, Metric, Table
from fidara_core.ir import Arg
from fidara_tools.planning.direct.routes import Routes
from fidara_tools.planning.direct.syntax import Name, Term, record_name
from fidara_tools.planning.direct.words import Phrase, is_a, parts, stems

Entries = Iterator[tuple[Phrase, Term]]


class Lexicon:
    """`terms` is keyed by a phrase's stems run together, so "last name" finds `lastname` too."""

    def __init__(self, catalogue: Catalogue) -> None:
        self.catalogue, self.routes = catalogue, Routes(catalogue)
        found: dict[str, dict[Term, None]] = defaultdict(dict)
        for table in catalogue.tables.values():
            for phrase, term in _table_entries(table, catalogue):
                found["".join(phrase)][term] = None
            _add_filters(found, table)
        for metric in catalogue.metrics.values():
            for name in (metric.name, metric.label, *metric.synonyms):
                table = catalogue.tables[metric.table]
                if not (
                    _counts_a_filter(stems(name), metric, table)
                    or _define_status(found, stems(name), metric, table)
                ):
                    found["".join(stems(name))][Term("metric", metric.table, value=metric.name)] = None
        self.terms = {key: tuple(terms) for key, terms in found.items() if key and terms}
        self.party = self._only_record("party_record")
        self.goods = self._only_record("sold_record")
        owners = {
            Term("record", table.name, key=key)
            for table in catalogue.tables.values()
            for key in table.foreign_keys
            if key.columns == (table.owner,)
        }
        # The role of those whom records belong to, such as a customer's sales rep.
        self.owner = (
            Name(tuple(owners)) if len({term.key and term.key.table for term in owners}) == 1 else None
        )

    def first(self, nouns: Iterable[str], *kinds: str) -> Name | None:
        """The metric or table that the earliest of these nouns names, if it names only one."""
        for noun in nouns:
            terms = self.terms.get("".join(stems(noun)), ())
            for kind in kinds:
                if found := [term for term in terms if term.kind == kind and not term.key]:
                    return None if found[1:] else Name(tuple(found), plural=kind == "record")
        return None

    def describes_goods(self, table: str) -> bool:
        """Whether it holds the goods or a kind of them, such as their category. With no goods known, any may."""
        return not self.goods or table in self.routes.ancestors(self.goods.terms[0].table)

    def metric(self, name: str) -> Name:
        return Name((Term("metric", self.catalogue.metrics[name].table, value=name),))

    def _only_record(self, part: str) -> Name | None:
        terms = [term for noun in parts()[part] for term in self.terms.get("".join(noun), ())]
        tables = {term.table for term in terms if term.kind == "record" and not term.key}
        return record_name(tables.pop(), plural=True) if len(tables) == 1 else None


@lru_cache(maxsize=32)
def lexicon_of(catalogue: Catalogue) -> Lexicon:
    return Lexicon(catalogue)


def _add_filters(found: dict[str, dict[Term, None]], table: Table) -> None:
    """A filter called "open" says what that means on its table, whatever status has the same name."""
    for named in table.filters.values():
        for phrase in _filter_phrases(named, table):
            terms = found["".join(phrase)]
            for term in [each for each in terms if each.table == table.name and not each.is_filter]:
                if term.kind == "value" or term.loose:
                    del terms[term]
            term = Term("value", table.name, (named.name,), value=True, is_filter=True)
            terms[term] = None
            found["".join(("non", *phrase))][replace(term, value=False)] = None


def _filter_phrases(named: Filter, table: Table) -> list[Phrase]:
    """Without the table's own noun, which a question says for itself: "lapsed customers" gives "lapsed"."""
    nouns = _phrases(table)
    return [
        next((phrase[: -len(noun)] for noun in nouns if phrase[1:][-len(noun) :] == noun), phrase)
        for phrase in _phrases(named)
    ]


def _only_counts(metric: Metric, table: Table) -> bool:
    """Whether it counts the rows that pass one condition, by the table's own date."""
    measures = [(each.fn, each.args, each.where) for each in metric.measures]
    return (
        measures == [("count", [Arg(ref=table.name)], [])]
        and metric.date in (None, f"{table.name}.{table.primary_date}")
        and not metric.derive
        and len(metric.where) == 1
    )


def _counts_a_filter(name: Phrase, metric: Metric, table: Table) -> bool:
    """The words "open invoices" are left to the filter, which can list them too, if the metric only counts it."""
    if not _only_counts(metric, table) or metric.where[0].op != "is_true":
        return False
    named = table.filters.get(metric.where[0].ref.removeprefix(f"{table.name}."))
    words = _filter_phrases(named, table) if named else []
    return any(name == (*word, *noun) for word in words for noun in _phrases(table))


def _define_status(found: dict[str, dict[Term, None]], name: Phrase, metric: Metric, table: Table) -> bool:
    """A metric "open invoices" that counts some statuses says what "open" means, in lists and totals too."""
    if not _only_counts(metric, table) or metric.where[0].op not in ("eq", "in"):
        return False
    column = metric.where[0].ref.removeprefix(f"{table.name}.")
    values = tuple(arg.value for arg in metric.where[0].args if arg.value is not None)
    for noun in _phrases(table):
        terms = found["".join(name[: -len(noun)])] if name[-len(noun) :] == noun else {}
        for term in terms:
            if (term.kind, term.table, term.columns) == (
                "value",
                table.name,
                (column,),
            ) and term.value in values:
                del terms[term]
                terms[replace(term, covers=values)] = None
                return True
    return False


def _phrases(named: Table | Column | Filter) -> list[Phrase]:
    return [
        phrase for phrase in dict.fromkeys(map(stems, (named.name, named.label, *named.synonyms))) if phrase
    ]


def _table_entries(table: Table, catalogue: Catalogue) -> Entries:
    own = _phrases(table)
    own += [tuple(word for word in phrase if not is_a("table_affix", word)) for phrase in own]
    for phrase in own:
        yield phrase, Term("record", table.name)
    for part, columns in (("record_name", table.name_columns), ("record_id", table.primary_key)):
        if len(columns) == 1 or (columns and part == "record_name"):
            yield from ((word, Term("column", table.name, columns, loose=True)) for word in parts()[part])
    if len(table.name_columns) > 1:
        yield from ((word, Term("column", table.name, table.name_columns)) for word in parts()["full_name"])
    keys = {key.columns[0]: key for key in table.foreign_keys if len(key.columns) == 1}
    for column in table.columns.values():
        phrases = _phrases(column)
        # `account_name` of `accounts` is also just "name".
        phrases += [
            phrase[len(prefix) :] for phrase in phrases for prefix in own if phrase[: len(prefix)] == prefix
        ]
        for phrase in filter(None, phrases):
            if key := keys.get(column.name):
                role = phrase[:-1] if is_a("key_suffix", phrase[-1]) else phrase
                if role != phrase or column.type != "string" or role in _phrases(catalogue.tables[key.table]):
                    yield role, Term("record", table.name, key=key)
                if role == phrase and column.type != "string" and not is_a("vague", phrase[-1]):
                    continue
            if not column.hidden:
                yield from _column_entries(table, column, phrase)
        for option in column.values.options if column.values else ():
            for name in (option.label, option.value):
                if isinstance(name, str) and re.search(r"[^\W\d]{2}", name):
                    yield stems(name), Term("value", table.name, (column.name,), value=option.value)


def _column_entries(table: Table, column: Column, phrase: Phrase) -> Entries:
    columns = (column.name,)
    yield phrase, Term("column", table.name, columns)
    for other, word in parts()["stand_in"].items():
        if phrase == stems(word):
            yield other, Term("column", table.name, columns, loose=True)
    if len(phrase) == 2 and column.type in ("date", "datetime"):
        yield (phrase[1], "of", phrase[0]), Term("column", table.name, columns)
    if phrase[1:] and is_a("unit_suffix", phrase[-1]) and not is_a("money", phrase[-2]):
        yield phrase[:-1], Term("column", table.name, columns, loose=True)
    for start in range(1, len(phrase)):
        tail = phrase[start:]
        if is_a("preposition", phrase[start - 1]):
            break
        if not is_a("money", tail[-1]) and (tail[1:] or not is_a("vague", tail[0])):
            yield tail, Term("column", table.name, columns, loose=True)
    if column.type in ("date", "datetime"):
        match [word for word in phrase if not is_a("date_suffix", word)]:
            case [verb]:
                regular = (verb, verb + "d", verb + "ed", verb + verb[-1] + "ed")
                pasts = [past for past in regular if past.endswith("ed")]
                pasts += [past for word, past in parts()["participle"] if word == verb]
                yield from (((past,), Term("event", table.name, columns)) for past in pasts)
        if column.name == table.primary_date and any(is_a("beginning", word) for word in phrase):
            yield from (
                (stems(" ".join(verb)), Term("event", table.name, columns)) for verb in parts()["began"]
            )
    if column.type == "boolean":
        quality = phrase[1:] if is_a("flag_prefix", phrase[0]) else phrase
        yield quality, Term("value", table.name, columns, value=True)
        for prefix in parts()["flag_negation"] if quality else ():
            yield prefix + quality, Term("value", table.name, columns, value=False)
