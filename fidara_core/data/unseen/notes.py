"""Tells a result how the user's access narrows it."""

from collections.abc import Awaitable, Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import replace

from fidara_core.api.result import Cell, Result, Row, Unseen
from fidara_core.catalogue.access import Access
from fidara_core.catalogue.model import Rule
from fidara_core.data.unseen.limits import (
    Fact,
    Limit,
    Readable,
    Term,
    admits,
    facts_of,
    is_split_by,
    limits_of,
)
from fidara_core.data.unseen.peers import lacks_peers
from fidara_core.data.unseen.sentences import say
from fidara_core.data.unseen.tracing import Effect, Trace, Tracer, Value
from fidara_core.emit.prune import prune
from fidara_core.ir.caveats import Divisor
from fidara_core.ir.checks import Bound
from fidara_core.ir.outline import ResultColumn
from fidara_core.ir.plan import Plan
from fidara_core.ir.relations import Select
from fidara_core.text.phrases import listed, many


async def with_access_notes(
    result: Result,
    bound: Bound,
    settled: Plan,
    access: Access,
    has_rows: Callable[[Select], Awaitable[bool]],
    locale: str,
    *,
    sheets: Collection[str],
    opaque: bool,
    limited: Collection[str] = (),
    of_one: Collection[Divisor] = (),
) -> Result:
    """The result with `access_notes` and `unseen`. `settled` is the plan that ran, with its names matched.

    An `opaque` source may or may not hide rows. It gets a note only where hidden rows could make a row untrue,
    and for the `limited` tables, of which a part was refused or left out. `of_one` are the averages of one group.
    """
    if not opaque and not scope_notes(access, bound.outline.tables, locale):
        return result
    trace, values = traced(bound, settled, access, sheets, opaque=opaque)
    if opaque:
        trace.missing, values = set(), [Value()] * len(values)
    cells = _Cells(access, result.columns, values, trace)
    misleading = set(trace.false if result.rows else cells.row_limits)
    rows, notes = list(result.rows), dict.fromkeys(result.notes)
    columns, emptied = list(result.columns), list[str]()
    for place, value in enumerate(values):
        label = columns[place].label
        alone = any(
            each.column == columns[place].name and is_split_by(access, limit.source, each.keys)
            for each in of_one
            for limit, _ in value.doubts
        ) or (
            not settled.verbatim
            and cells.may_stand_alone(result.rows, place)
            and await lacks_peers(bound, place, access, has_rows)
        )
        for limit, effect in value.doubts:
            side = many(access.catalogue.tables[limit.table].label, locale)
            for at, row in enumerate(result.rows):
                if (effect < Effect.DERIVED and row[place]) or cells.is_passed(limit, row):
                    continue
                misleading.add(limit)
                derived = effect >= Effect.DERIVED and value.combines_totals and not settled.verbatim
                empty = derived and cells.is_of_nothing(row, place)
                if effect is Effect.AGAINST_SHEET:
                    empty, notes[say("differences_left_empty", locale)] = True, None
                elif not (alone or settled.verbatim) and value.is_total and cells.is_outside(limit, row):
                    empty, notes[say("outside_left_empty", locale)] = True, None
                elif effect is Effect.ONE_SIDED and row[place] and not alone:
                    notes[say("one_sided", locale, label=label, rows=side)] = None
                if empty:
                    rows[at] = (*rows[at][:place], None, *rows[at][place + 1 :])
        if alone:
            rows = [(*row[:place], None, *row[place + 1 :]) for row in rows]
            emptied.append(label)
            columns[place] = columns[place].model_copy(update={"label": say("unknown", locale, label=label)})
    lone = (
        say("no_field", locale, labels=listed([f"“{each}”" for each in emptied], locale)) if emptied else ""
    )
    # A limit that can only blank a cell needs no note unless it did, which `misleading` has.
    totals = (limit for value in values for limit, effect in value.doubts if effect > Effect.BLANK)
    tables = sorted({limit.table for limit in (*cells.row_limits, *misleading, *totals)} | {*limited})
    if not tables:
        return result
    named = sorted({limit.table for limit in misleading}) or tables
    words = tuple(many(access.catalogue.tables[table].label, locale) for table in named)
    absent = sorted(_sought(settled, {limit.table for limit in misleading}))
    sought = tuple(many(access.catalogue.tables[table].label, locale) for table in absent)
    return replace(
        result,
        columns=tuple(columns),
        rows=rows,
        notes=(lone, *notes) if lone else tuple(notes),
        access_notes=tuple(dict.fromkeys(_note(access, table, locale) for table in tables)),
        unseen=Unseen(
            words, bool(misleading), (lambda *_: False) if limited else cells.is_whole, lone, sought
        ),
    )


def _sought(plan: Plan, doubted: set[str]) -> set[str]:
    """Those of the `doubted` tables in which the last step looks for no rows."""
    last, steps = plan.steps[-1], {step.name: step for step in plan.steps[:-1]}
    figures = {measure.name for step in plan.steps for measure in step.measures}
    tests = (test for test in last.where if test.ref.rpartition(".")[2] in figures)
    if any(c.op == "is_null" or (c.op in ("eq", "lte") and c.args[0].value == 0) for c in tests):
        return doubted
    read = [join.table for join in last.join if join.kind == "has_no"]
    for name in read:
        if step := steps.pop(name, None):
            read += [step.from_, *(join.table for join in step.join)]
    # Of a chain such as an order's invoices and their credit notes, the first to be named is what was asked about.
    return set([name for name in read if name in doubted][:1])


def traced(
    bound: Bound, plan: Plan, access: Access, sheets: Collection[str] = (), *, opaque: bool = False
) -> tuple[Trace, list[Value]]:
    """What is known of a bound plan's rows, and of each of its columns."""
    read_values = {str(arg.value) for arg in plan.args() if arg.from_rows}
    fields = [output.field for output in bound.outputs]
    trace = Tracer(access, sheets, read_values, opaque).trace(prune(bound.relation, fields), is_result=True)
    return trace, [trace.values[each] for each in fields]


def scope_notes(access: Access, tables: Iterable[str], locale: str) -> list[str]:
    """The notes of those of these tables that the user's access narrows."""
    return [_note(access, table, locale) for table in tables if any(limits_of(access, table, ()))]


def _note(access: Access, table: str, locale: str) -> str:
    """A table that is scoped only through its parent borrows the parent's words."""
    scope = access.tables[table]
    while scope.via and not scope.note:
        if not scope.whole and (scope.row_filter or set(scope.rules) - {scope.tenant_rule}):
            break
        scope = access.tables[scope.via.table]
    if scope.note:
        return say("scope_note", locale, note=scope.note)
    return say("scope_unworded", locale, rows=many(access.catalogue.tables[table].label, locale))


class _Cells:
    """A check of a result's rows: the keys in a row can show that a `Limit` hides nothing behind it."""

    def __init__(
        self, access: Access, columns: Sequence[ResultColumn], values: Sequence[Value], trace: Trace
    ) -> None:
        self._access, self._columns, self._values = access, columns, values
        self.row_limits = trace.missing | trace.false
        self._false = trace.false
        # A rank's own limits have no proofs left, but those of the figure that it goes by do.
        self._behind = {limit for value in trace.values.values() for limit, _ in value.doubts}

    def is_passed(self, limit: Limit, row: Row | Mapping[int, Cell]) -> bool:
        cells = row.items() if isinstance(row, Mapping) else enumerate(row)
        known = [(place, cell) for place, cell in cells if cell is not None]
        return any(
            all(any(self._proves(place, cell, *part) for place, cell in known) for part in proof)
            for proof in limit.proofs
        )

    def is_of_nothing(self, row: Row, place: int) -> bool:
        """Whether a cell is a zero beside totals that are all empty, as an unseen budget less unseen sales is."""
        is_figure = self._columns[place].role == "measure"
        return row[place] == 0 and is_figure and all(cell is None for cell in self._totals(row))

    def is_outside(self, limit: Limit, row: Row) -> bool:
        """Whether the row's own key fails the scope's rule, as another manager's region does. Its zero is no figure."""
        proofs = (proof for each in self._behind if each.table == limit.table for proof in each.proofs)
        return any(
            isinstance(fact, Rule)
            and fact.op == "in"
            and cell is not None
            and term in value.terms
            and not admits(fact, cell)
            for proof in proofs
            for term, fact in proof
            for cell, value in zip(row, self._values, strict=True)
        ) and not any(self._totals(row, limit.table))

    def may_stand_alone(self, rows: Sequence[Row], place: int) -> bool:
        """Whether a column may be a rank or a share in a field of one. Rows that differ in it show that it is not."""
        limits = [limit for limit, effect in self._values[place].doubts if effect >= Effect.DERIVED]
        limits += self._false if self._values[place].is_total else ()
        doubted = any(not self.is_passed(limit, row) for limit in limits for row in rows)
        return doubted and len({row[place] for row in rows if row[place] and any(self._totals(row))}) < 2

    def _totals(self, row: Row, table: str | None = None) -> list[Cell]:
        """A row's plain sums and counts. With `table`, only those that its scope narrows."""
        return [
            cell
            for cell, column, value in zip(row, self._columns, self._values, strict=True)
            if column.role == "measure"
            and all(effect < Effect.DERIVED for _, effect in value.doubts)
            and table in (None, *(limit.table for limit, _ in value.doubts))
        ]

    def is_whole(self, column: str, key: Mapping[str, Cell]) -> bool:
        places = {each.name: place for place, each in enumerate(self._columns)}
        limits = self.row_limits | {limit for limit, _ in self._values[places[column]].doubts}
        return all(self.is_passed(limit, {places[name]: key[name] for name in key}) for limit in limits)

    def _proves(self, place: int, cell: Cell, term: Term, fact: Fact) -> bool:
        if term not in self._values[place].terms:
            return False
        table, _, column = (self._columns[place].source or "").rpartition(".")
        own = facts_of(self._access, table, column) if table in self._access.tables else frozenset()
        return fact in own if isinstance(fact, Readable) else admits(fact, cell)
