"""Prints a relation as one SELECT. Every alias is invented here, and every column is qualified.

Before:
    SELECT team WHERE team = 'sales'
      staff(team) WHERE office = 7

After:
    SELECT q_t1.q_c2 AS q_c1
    FROM (SELECT "staff"."team" AS q_c2 FROM "staff" WHERE ( office = 7 )) AS q_t1
    WHERE (q_t1.q_c2 = ?)
    with ['sales']
"""

import dataclasses
from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import count

from fidara_core.emit.columns import read_sql
from fidara_core.emit.scope import ScopedTable
from fidara_core.emit.terms import LONGEST_SQL, Parameters, Terms
from fidara_core.engines.engine import Engine, ParamStyle
from fidara_core.errors import BadCatalogue, PlanError
from fidara_core.ir.expressions import Field, operations
from fidara_core.ir.plan import Scalar
from fidara_core.ir.relations import Branch, Descendants, Read, Relation, Select, Union, descend


@dataclass(frozen=True)
class Statement:
    """One SELECT, ready to send. `columns` gives the name under which each field comes back."""

    sql: str
    params: list[Scalar]
    columns: dict[Field, str]
    # Whether its decimals come as whole numbers of their smallest places.
    scaled: bool
    # The fields that are true where a value could not be read, each with the label of that value's column.
    flags: Mapping[Field, str] = dataclasses.field(default_factory=dict)
    # The labels of the fields that are a table's columns.
    labels: Mapping[Field, str] = dataclasses.field(default_factory=dict)


class UnscopedTable(AssertionError):
    """A table reached the printer without passing through the scope. That is a bug, and nothing is sent."""


def print_statement(
    root: Relation,
    engine: Engine,
    style: ParamStyle,
    fetched: dict[Relation, dict[Field, str]] | None = None,
) -> Statement:
    """For the local engine, `fetched` gives the columns of each part that it holds, in the order of `fetched_name`."""
    printer = _Printer(engine, _free_prefix(root), fetched or {})
    sql, columns = printer.query(root, 0)
    if printer.named:
        sql = f"WITH {'RECURSIVE ' * printer.recursive}{', '.join(printer.named)} {sql}"
    return Statement(*printer.parameters.bind(sql, style), columns, engine.scaled)


def fetched_name(index: int) -> str:
    return f"fetched_{index}"


def _free_prefix(root: Relation) -> str:
    """No alias may shadow a table that we, or a row filter, name."""
    tables = (part for part in descend(root) if isinstance(part, ScopedTable))
    taken = " ".join(f"{scoped.table.name} {scoped.row_filter}" for scoped in tables).casefold()
    prefix = "q_"
    while prefix in taken:
        prefix = f"q{prefix}"
    return prefix


class _Printer:
    """A printer of one statement, which keeps count of its aliases, parameters and WITH clauses."""

    def __init__(self, engine: Engine, prefix: str, fetched: dict[Relation, dict[Field, str]]) -> None:
        self.engine, self.prefix, self.fetched = engine, prefix, fetched
        self.parameters = Parameters()
        self.named: list[str] = []
        self.recursive = False
        self.aliases = self.length = 0
        self.numbers = count(1)

    def query(self, relation: Relation, depth: int) -> tuple[str, dict[Field, str]]:
        match relation:
            case ScopedTable():
                sql, columns = self._table(relation)
            case Select():
                columns = self._names(tuple(relation.defines))
                sql = self._select(relation, columns, depth)
            case Union():
                columns = self._names(relation.fields)
                sql = " UNION ALL ".join(self._branch(branch, columns, depth) for branch in relation.branches)
            case _:
                raise UnscopedTable(type(relation).__name__)
        if len(sql) + self.length > LONGEST_SQL:
            raise PlanError("The plan is too large. Make it simpler.")
        return sql, columns

    def _alias(self) -> str:
        self.aliases += 1
        return f"{self.prefix}t{self.aliases}"

    def _names(self, fields: tuple[Field, ...]) -> dict[Field, str]:
        """No two selects share a name. An engine that moves a condition into one may look columns up by name alone."""
        return {field: f"{self.prefix}c{next(self.numbers)}" for field in fields}

    def _input(self, relation: Relation, depth: int, visible: dict[Field, str]) -> str:
        """A relation as it stands after FROM or JOIN. Its columns are added to `visible`."""
        alias = self._alias()
        if relation in self.fetched:
            text, columns = (
                f"{fetched_name(list(self.fetched).index(relation))} AS {alias}",
                self.fetched[relation],
            )
        elif isinstance(relation, Descendants):
            text, columns = alias, self._descendants(relation, alias)
        elif depth < self.engine.deepest_nesting or isinstance(relation, ScopedTable):
            sql, columns = self.query(relation, depth + 1)
            text = f"({sql}) AS {alias}"
        else:
            sql, columns = self.query(relation, 1)
            self.named.append(f"{alias} AS ({sql})")
            self.length += len(sql)
            text = alias
        visible.update((field, f"{alias}.{name}") for field, name in columns.items())
        return text

    def _quoted(self, name: str) -> str:
        quote = self.engine.quote
        return quote + _without_marks(name).replace(quote, quote * 2) + quote

    def _text(self, text: str) -> str:
        return self.engine.params.get("string", "{}").format(self.parameters.mark(text))

    def _table(self, scoped: ScopedTable) -> tuple[str, dict[Field, str]]:
        """The table keeps its own name in here, since a row filter may use it."""
        table = self._quoted(scoped.table.name)

        def read(of: Read) -> str:
            key = of.column.json
            name = f"{table}.{self._quoted(key.column if key else of.column.name)}"
            if key:
                name = self.engine.json_text(name, key.path, self._text)
            return name if of.stored else read_sql(self.engine, scoped.table, of.column, name)

        terms = Terms(self.engine, self.parameters, {field: read(of) for field, of in scoped.reads.items()})
        columns = self._names(scoped.fields)
        listed = ", ".join(
            f"{terms.value(scoped.defines.get(field, field))} AS {name}" for field, name in columns.items()
        )
        tests = [terms.test(test) for test in scoped.tests]
        if scoped.row_filter:
            first, *rest = scoped.row_filter.split("\0")
            marks = map(self.parameters.mark, scoped.row_filter_params)
            condition = first + "".join(mark + text for mark, text in zip(marks, rest, strict=True))
            tests.append(f"(\n{condition}\n)")
        source = f"{self._quoted(scoped.table.schema)}.{table}" if scoped.table.schema else table
        return f"SELECT {listed} FROM {source}{' WHERE ' * bool(tests)}{' AND '.join(tests)}", columns

    def _select(self, select: Select, columns: dict[Field, str], depth: int) -> str:
        visible: dict[Field, str] = {}
        terms = Terms(self.engine, self.parameters, visible)
        clauses = [f"FROM {self._input(select.source, depth, visible)}"] if select.source else []
        unmatched = []
        for join in select.joins:
            joined = self._input(join.relation, depth, visible)
            on = " AND ".join(map(terms.test, join.on)) or "1 = 1"
            if join.kind == "anti":
                unmatched.append(f"NOT EXISTS (SELECT 1 FROM {joined} WHERE {on})")
            else:
                clauses.append(f"{'JOIN' if join.kind == 'inner' else 'LEFT JOIN'} {joined} ON {on}")
        if tests := [*map(terms.test, select.where), *unmatched]:
            clauses.append(f"WHERE {' AND '.join(tests)}")
        # With no aggregate to work out, an engine can skip from each key to the next.
        distinct = (
            select.collated
            and not self.engine.stops_at_first_match
            and not any(sql.aggregate for sql in operations(*select.defines.values()))
        )
        distinct = distinct and select.defines.keys() >= set(select.group or ())
        if select.group and not distinct:
            needed = slice(1) if select.collated else slice(-1 if self.engine.has_bare_columns else 0, None)
            keys = [key for field in select.group for key in terms.keys(field)[needed]]
            clauses.append(f"GROUP BY {', '.join(keys)}")
            if self.engine.unmovable and self.engine.unmovable in " ".join(clauses):
                select = replace(select, fenced=True)
        clauses += filter(None, (terms.order(select.order), self._limits(select)))
        listed = ", ".join(
            f"{terms.value(select.defines[field])} AS {name}" for field, name in columns.items()
        )
        return " ".join([f"SELECT {'DISTINCT ' * distinct}{listed}", *clauses])

    def _limits(self, select: Select) -> str:
        if select.limit is None and not select.offset:
            return self.engine.fence if select.fenced else ""
        limit = self.engine.no_limit if select.limit is None else f"LIMIT {select.limit:d}"
        return f"{limit} OFFSET {select.offset:d}".lstrip() if select.offset else limit

    def _branch(self, branch: Branch, columns: dict[Field, str], depth: int) -> str:
        return self._select(
            Select(branch.relation, dict(zip(columns, branch.values, strict=True))), columns, depth
        )

    def _descendants(self, tree: Descendants, alias: str) -> dict[Field, str]:
        """UNION drops the keys already found, so a cycle ends."""
        self.recursive = True
        columns = self._names((tree.key,))
        visible: dict[Field, str] = {}
        start, edges = self._branch(tree.start, columns, 1), self._input(tree.edges, 1, visible)
        on = f"{visible[tree.parent]} = {alias}.{columns[tree.key]}"
        self.named.append(
            f"{alias} AS ({start} UNION SELECT {visible[tree.child]} FROM {alias} JOIN {edges} ON {on})"
        )
        return columns


def _without_marks(text: str) -> str:
    if "\0" in text:
        raise BadCatalogue("A name holds a NUL character.")
    return text
