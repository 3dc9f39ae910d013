"""The one way from a plan to rows. Every read takes it: answers, name candidates, suggestions and plug-ins."""

import asyncio
from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from datetime import datetime
from functools import cache, partial
from typing import Any, Self
from zoneinfo import ZoneInfo

from fidara_core.api.data import LocalTable, Lookup
from fidara_core.api.result import Cell, NameMatch, Result, Row, SeveralMatches
from fidara_core.api.source import Source, Tabular
from fidara_core.catalogue.access import Access
from fidara_core.catalogue.model import Catalogue
from fidara_core.data.basis import basis_of
from fidara_core.data.budgets import Found, align_with_budget
from fidara_core.data.caveats import CheckedRun
from fidara_core.data.extent import Extent
from fidara_core.data.held import rows_for, with_local_tables
from fidara_core.data.leading import has_enough, leading_rows
from fidara_core.data.local import run_locally
from fidara_core.data.names import match_names
from fidara_core.data.names.bulk import match_many
from fidara_core.data.ownership import settle_mine
from fidara_core.data.plan_log import PlanLog
from fidara_core.data.rows import Records, RowReader
from fidara_core.data.unseen import among_the_seen, scope_notes, with_access_notes
from fidara_core.emit import TableRead, emit
from fidara_core.emit.printer import Statement
from fidara_core.errors import CutFetch, MissingData, NoMatch, TooManyRows
from fidara_core.ir.caveats import RowFacts
from fidara_core.ir.checks import Bound, Output, bind, parse_plan
from fidara_core.ir.outline import Outline
from fidara_core.ir.plan import Plan
from fidara_core.ir.relations import Select
from fidara_core.text.phrases import SEPARATOR
from fidara_core.trail import note_run, span
from fidara_core.user import Caller


class ScopedData:
    """One user's access to data: it checks plans, and runs them within that user's scope.

    With `all_local` the app only fetches whole tables, and the local engine does all other work. If the source is an
    API, `through` is used in its place, so that a `ReadLog` can record each read.
    """

    def __init__(
        self,
        source: Source,
        caller: Caller,
        access: Access,
        *,
        row_cap: int,
        now: datetime,
        all_local: bool = False,
        through: Tabular | None = None,
        log: PlanLog | None = None,
    ) -> None:
        self._log = log
        self._held: dict[str, LocalTable] = {}
        self._last_bound: tuple[Plan, Bound] | None = None
        self._source, self._caller, self._access = source, caller, access
        self._row_cap, self._all_local = min(row_cap, access.max_rows or row_cap), all_local
        self._now = now.astimezone(ZoneInfo(caller.user.timezone))
        self._tables = (through or source).tables_for(caller) if isinstance(source, Tabular) else None

    @property
    def catalogue(self) -> Catalogue:
        return self._access.catalogue

    def with_tables(self, tables: Sequence[LocalTable]) -> Self:
        joined = copy(self)
        joined._access = with_local_tables(self._access, tables)
        joined._last_bound = None
        joined._held = self._held | {local.table.name: local for local in tables}
        return joined

    def check(self, plan: Plan | dict[str, Any]) -> Outline:
        return self._bind(parse_plan(plan)).outline

    async def run(self, plan: Plan | dict[str, Any]) -> Result:
        plan = parse_plan(plan)
        settled, bound = plan, self._bind(plan)
        matches: tuple[NameMatch, ...] = ()
        if bound.named:
            settled, matches = await self._match_names(plan, bound)
            bound = self._bind(settled)
        locale, reading, tables = self._caller.user.locale, bound.outline.reading, bound.outline.tables
        own, mine = await settle_mine(settled, tables, self._access, self._finds_any, locale)
        if mine:
            bound = self._bind(own)
            reading = SEPARATOR.join([bound.outline.reading, *mine])
        aligned = await align_with_budget(own, tables, self._access, self._look_up, self._now.date(), locale)
        final, unranked = await among_the_seen(
            aligned.plan, tables, self._access, self._bind, self._finds_any, locale
        )
        again, facts = partial(self._bind_with, final), RowFacts(budgets=aligned.budgets)
        if final is not own or aligned.budgets:
            bound = again(facts)
        reader = RowReader()
        checked = CheckedRun(
            again, partial(self._result_rows, reader), self._has_rows, self._row_cap, self._now.date(), locale
        )
        checked.facts, checked.planned_ahead, checked.unplanned = facts, aligned.only_budget, aligned.gaps
        checked.narrowed = bool(scope_notes(self._access, tables, locale))
        checked.extent = None if self._tables else cache(partial(Extent, rows_of=self._look_up))
        bound, rows, complete = await checked.run(bound)
        note_run(plan.to_json(), len(rows))
        outline = bound.outline
        if not complete and any(column.role == "measure" for column in outline.columns):
            raise TooManyRows(len(rows))
        basis = await basis_of(bound, rows, self._value, self._has_rows, locale)
        notes = [
            *mine,
            *aligned.notes,
            *unranked.values(),
            *checked.notes,
            *basis.notes,
            *reader.notes(locale),
        ]
        result = Result(
            plan,
            outline.columns,
            rows,
            complete,
            reading if mine or final is not own else outline.reading,
            self._now,
            outline.defaults,
            matches,
            basis.snapshot_date,
            tuple(dict.fromkeys(notes)),
            filters=outline.filters,
            unmatched=tuple(basis.unmatched),
        )
        if self._log:
            await self._log.record(self, self._access, settled, outline, result, self._held)
        locale, opaque = self._caller.user.locale, self._tables is not None
        return await with_access_notes(
            result,
            bound,
            settled,
            self._access,
            self._has_rows,
            locale,
            sheets=self._held,
            opaque=opaque,
            limited={*reader.limited, *unranked},
            of_one=basis.of_one,
        )

    async def _result_rows(self, reader: RowReader, bound: Bound) -> tuple[list[Row], bool]:
        for query, message in bound.assertions.items():
            if await self._has_rows(query):
                raise MissingData(message)
        reader.name_columns(bound)
        read = partial(self._rows, outputs=(*bound.outputs, *bound.violations), listing=True, reader=reader)
        with span("plan"):
            if narrowed := await self._narrowed(bound):
                rows, complete = await read(narrowed)
            if not (narrowed and has_enough(narrowed, rows)):
                rows, complete = await read(bound.relation)
        return bound.checked_rows(rows), complete

    async def _narrowed(self, bound: Bound) -> Select | None:
        """The query over only the rows that an index has first, if those are all that it needs."""
        leading = None if self._tables or self._all_local else leading_rows(bound)
        if leading is None or leading.count > self._row_cap:
            return None
        value = Output(leading.by, None, computed=False)
        rows, _ = await self._rows(leading.guess(), [value], zone=leading.by.type.zone)
        return leading.up_to(rows[-1][0]) if len(rows) == leading.count and (None,) not in rows else None

    async def _look_up(self, plan: Plan) -> Found:
        bound = self._bind(plan)
        return Found(bound.outline.columns, *await self._rows(bound.relation, bound.outputs))

    async def _finds_any(self, plan: Plan) -> bool:
        return bool((await self._look_up(plan)).rows)

    async def _has_rows(self, relation: Select) -> bool:
        return bool((await self._rows(relation, ()))[0])

    async def _match_names(self, plan: Plan, bound: Bound) -> tuple[Plan, tuple[NameMatch, ...]]:
        cut: list[CutFetch] = []
        notes: dict[str, None] = {}

        async def read(search: Plan) -> Result:
            try:
                result = await self.run(search)
            except CutFetch as error:
                cut.append(error)
                raise
            if self._tables and not result.complete:
                cut.append(CutFetch(search.steps[0].from_, len(result.rows)))
            notes.update(dict.fromkeys(result.access_notes))
            return result

        try:
            matched = await match_names(plan, bound.named, self.catalogue, self._caller.user, read)
        except (NoMatch, SeveralMatches) as error:
            if isinstance(error, NoMatch):
                error.access_notes = tuple(notes)
            if not cut:
                raise
        # The name, or a namesake, may be among the rows that an API did not give.
        if cut:
            raise cut[0]
        return matched

    async def _value(self, relation: Select) -> Cell:
        rows, _ = await self._rows(
            relation, [Output(field, None, computed=True) for field in relation.defines]
        )
        return rows[0][0]

    async def match(self, table: str, column: str, texts: Sequence[str]) -> Lookup:
        return await match_many(table, column, texts, self.catalogue, self.run)

    def _bind(self, plan: Plan) -> Bound:
        """A plan is often checked and then run, so the last one is remembered."""
        last = self._last_bound
        if last is None or last[0] is not plan:
            self._last_bound = last = plan, self._bind_with(plan, RowFacts())
        return last[1]

    def _bind_with(self, plan: Plan, facts: RowFacts) -> Bound:
        now, user = self._now.replace(tzinfo=None), self._caller.user
        return bind(plan, self.catalogue, now=now, user=user, access=self._access, facts=facts)

    async def _rows(
        self,
        relation: Select,
        outputs: Sequence[Output],
        *,
        listing: bool = False,
        reader: RowReader | None = None,
        zone: str | None = None,
    ) -> tuple[list[Row], bool]:
        """The rows, and whether they are all there are. Only a `listing` may rest on a part of a table."""
        wanted = list(
            dict.fromkeys(field for output in outputs for field in output.quotient or (output.field,))
        )
        program = emit(
            relation,
            wanted,
            self._access,
            most_rows=self._row_cap + 1,
            held=self._access.tables if self._tables else self._held,
            all_local=self._all_local or self._tables is not None,
        )
        reader = reader or RowReader()
        for probe in program.probes if listing else ():
            await reader.read((await self._fetch(probe))[0], probe, ())
        if program.local is None:
            assert isinstance(program.fetches[0], Statement)
            statement = program.fetches[0]
            records, complete = await self._fetch(statement, relation.limit)
        else:
            statement = program.local
            parts = [
                (fetch.columns, *await self._fetch_part(fetch, listing, reader)) for fetch in program.fetches
            ]
            records = await asyncio.to_thread(run_locally, statement, [part[:2] for part in parts])
            whole = all(part[2] for part in parts) or len(records) == relation.limit
            complete = whole and len(records) <= self._row_cap
        zone = zone or self._caller.user.timezone
        return await reader.read(records[: self._row_cap], statement, outputs, zone), complete

    async def _fetch(self, statement: Statement, limit: int | None = None) -> tuple[Records, bool]:
        with span("query"):
            fetched = await self._source.query(self._caller, statement.sql, statement.params)
        count = len(fetched.rows)
        # An app that caps its results may do so silently, so one that is exactly full may be cut.
        cut = fetched.truncated or count > self._row_cap or count == self._access.max_rows
        return fetched.rows, not cut or (count == limit and count <= self._row_cap)

    async def _fetch_part(
        self, read: Statement | TableRead, listing: bool, reader: RowReader
    ) -> tuple[list[Row], bool]:
        """The rows for the local engine, and whether they are all."""
        if self._tables is None or isinstance(read, Statement) or read.scan.table in self._held:
            return await self._fetch_whole(read, reader), True
        table, part = self.catalogue.tables[read.scan.table], listing and read.listed
        columns = {each.column.name: each.column for each in read.scan.reads.values()}
        given = await self._tables.read(table.name, list(columns), read.hints, part=part)
        if given.cut and not part:
            raise CutFetch(table.name, len(given.rows))
        if given.limited:
            reader.limited.add(table.name)
        reader.unreadable.update(columns[name].label for name in given.unreadable)
        local = LocalTable(replace(table, columns=columns), given.rows)
        return await asyncio.to_thread(rows_for, read, local, "UTC"), not given.cut

    async def _fetch_whole(self, statement: Statement | TableRead, reader: RowReader) -> list[Row]:
        if isinstance(statement, TableRead):
            local = self._held[statement.scan.table]
            return await asyncio.to_thread(rows_for, statement, local, self._caller.user.timezone)
        records, complete = await self._fetch(statement)
        if not complete:
            raise TooManyRows(min(len(records), self._row_cap))
        outputs = [Output(field, None, computed=False) for field in statement.columns]
        return await reader.read(records, statement, outputs)
