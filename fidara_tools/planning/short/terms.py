"""A short query with its names looked up in the catalogue."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from difflib import get_close_matches

from fidara_core import NotInCatalogue, PlanError
from fidara_core.catalogue import Catalogue, Column, Table
from fidara_core.ir import Arg, Scalar
from fidara_tools.planning.references import visible_columns
from fidara_tools.planning.short.form import AGGREGATES, DATE_PARTS, OPS, ShortQuery, ShortTest

_CALL = re.compile(rf"({'|'.join((*AGGREGATES, *DATE_PARTS))})\(\s*(distinct )?(.*?)\)?", re.IGNORECASE)
_OTHER_SPELLINGS = {
    **dict.fromkeys(("==", "eq", "in", "is"), "="),
    **dict.fromkeys(("<>", "neq", "not in", "is not"), "!="),
    "gt": ">",
    "gte": ">=",
    "lt": "<",
    "lte": "<=",
}


@dataclass(frozen=True)
class Term:
    """A column, a function of one, or a metric. With no `column`, it stands for the table's rows."""

    table: Table = field(compare=False)
    ref: str
    column: Column | None = field(default=None, compare=False)
    fn: str = ""

    @classmethod
    def of(cls, table: Table, column: Column | None = None, fn: str = "") -> "Term":
        return cls(table, f"{table.name}.{column.name if column else '*'}", column, fn)

    def __str__(self) -> str:
        return f"{self.fn}({self.ref})" if self.fn not in ("", "metric") else self.ref

    @property
    def is_figure(self) -> bool:
        return self.fn in (*AGGREGATES, "metric")

    @property
    def is_key(self) -> bool:
        keys = {*self.table.primary_key, *(name for key in self.table.foreign_keys for name in key.columns)}
        return bool(self.column and self.column.name in keys and not self.fn)

    @property
    def type(self) -> str:
        return self.column.type if self.column and self.fn in ("", "min", "max", *DATE_PARTS) else "number"


@dataclass(frozen=True)
class Test:
    """Several `values` are alternatives, or the ends of a range. None at all means empty."""

    term: Term
    op: str
    values: tuple[Scalar | Term | Arg, ...]

    @property
    def wants_rows(self) -> bool | None:
        """True where it only asks that some row exists, and false where it asks that none does."""
        if not self.term.fn.startswith("count") or len(self.values) != 1:
            return None
        said = self.op, self.values[0]
        if said in ((">", 0), (">=", 1), ("!=", 0)):
            return True
        return False if said in (("=", 0), ("<", 1), ("<=", 0)) else None


@dataclass
class Query:
    """Every clause of `where` must hold, and a clause holds if any of its tests does. `order` marks descents."""

    select: list[Term]
    where: list[list[Test]]
    order: list[tuple[Term, bool]]
    limit: int | None
    distinct: bool

    @property
    def tests(self) -> list[Test]:
        return [test for clause in self.where for test in clause]

    @property
    def shown(self) -> list[Term]:
        return [*self.select, *(term for term, _ in self.order)]

    @property
    def terms(self) -> list[Term]:
        compared = [value for test in self.tests for value in test.values if isinstance(value, Term)]
        return [*self.shown, *(test.term for test in self.tests), *compared]


def read_query(written: ShortQuery, catalogue: Catalogue) -> Query:
    where: list[list[Test]] = []
    for before, item in zip([None, *written.where], written.where, strict=False):
        if isinstance(item, ShortTest):
            if before != "or" or not where:
                where.append([])
            where[-1].append(_test(item, catalogue))
    select = list(dict.fromkeys(read_term(text, catalogue) for text in written.select))
    order = [(read_term(sort.term, catalogue), sort.direction == "desc") for sort in written.order_by]
    return Query(select, where, order, written.limit, written.distinct)


def read_term(text: str, catalogue: Catalogue) -> Term:
    call = _CALL.fullmatch(text := text.strip())
    fn, ref = (call[1].lower(), call[3]) if call else ("", text)
    if call and call[2]:
        if fn != "count":
            raise PlanError(f"{text} is not a term.")
        fn = "count_distinct"
    ref = ref.removesuffix(")") if ref.count(")") > ref.count("(") else ref
    if metric := fn in ("", "sum") and _spelt(catalogue.metrics, ref):
        return Term(catalogue.tables[catalogue.metrics[metric].table], metric, fn="metric")
    owner, _, name = ref.partition(".")
    if table_name := _spelt(catalogue.tables, owner):
        table = catalogue.tables[table_name]
        if name in ("", "*") and (not fn or fn.startswith("count")):
            return Term.of(table, fn="count" if fn else "")
        if column := _spelt(table.columns, name):
            return Term.of(table, table.columns[column], fn)
        if named := _spelt(table.filters, name):
            return Term.of(table, Column(named, "boolean", table.filters[named].label), fn)
    known = [f"{t.name}.{c.name}" for t in catalogue.tables.values() for c in visible_columns(t)]
    nearest = ", ".join(get_close_matches(ref[:80], known, cutoff=0))
    raise NotInCatalogue(f"There is no column {ref}. The nearest are {nearest}.")


def _test(written: ShortTest, catalogue: Catalogue) -> Test:
    op = _OTHER_SPELLINGS.get(written.op.lower(), written.op.lower())
    if op not in OPS:
        raise PlanError(f"An op is one of: {', '.join(OPS)}.")
    term, value = read_term(written.term, catalogue), written.value
    if isinstance(value, dict):
        return Test(term, op, (Arg(user=value.get("user", "id")),))
    values = [] if value is None else value if isinstance(value, list) else [value]
    return Test(term, op, tuple(_value(each, catalogue) for each in values))


def _value(value: Scalar, catalogue: Catalogue) -> Scalar | Term:
    if isinstance(value, str) and "." in value:
        with suppress(NotInCatalogue):
            return read_term(value, catalogue)
    return value


def _spelt(names: Iterable[str], name: str) -> str | None:
    alike = [known for known in names if known.casefold() == name.casefold()]
    return name if name in alike else next(iter(alike), None)
