"""Turning a statement's records into rows. A value that cannot be read costs its own cell, and is noted."""

import asyncio
from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any

from fidara_core.api.result import Cell, Row
from fidara_core.data.cells import cell_reader, quotient
from fidara_core.emit.printer import Statement
from fidara_core.errors import QueryFailed
from fidara_core.ir.checks import Bound, Output
from fidara_core.ir.expressions import Field
from fidara_core.ir.zones import rezone
from fidara_core.text.messages import say

# Reading more cells than this is worth a hop to a thread.
MANY_CELLS = 2000
Records = Sequence[Mapping[str, Any]]


class RowReader:
    """A reader of all the statements behind one result, which remembers the columns that it could not read."""

    def __init__(self) -> None:
        self.unreadable: set[str] = set()
        # The tables of which an API refused the user a part.
        self.limited: set[str] = set()
        self._labels: dict[Field, str] = {}

    def name_columns(self, bound: Bound) -> None:
        """A computed value has no column of a table, so a note names it as the result does."""
        shown = zip(bound.outputs, bound.outline.columns, strict=False)
        self._labels |= {output.field: column.label for output, column in shown}

    def notes(self, locale: str) -> tuple[str, ...]:
        return tuple(
            say("unreadable_column", locale, label=label) if label else say("unreadable_values", locale)
            for label in sorted(self.unreadable)
        )

    async def read(
        self, records: Records, statement: Statement, outputs: Sequence[Output], zone: str | None = None
    ) -> list[Row]:
        """Datetimes are moved to `zone`, if one is given."""
        try:
            if len(records) * len(outputs) < MANY_CELLS:
                return self._rows(records, statement, outputs, zone)
            return await asyncio.to_thread(self._rows, records, statement, outputs, zone)
        except KeyError:
            raise QueryFailed("The app returned rows that lack some of the query's columns.") from None

    def _rows(
        self, records: Records, statement: Statement, outputs: Sequence[Output], zone: str | None
    ) -> list[Row]:
        def cells(field: Field, output: Output, *, computed: bool) -> list[Cell]:
            read = cell_reader(field.type, scaled=statement.scaled and not field.raw, computed=computed)
            name, found = statement.columns[field], []
            for value in (record[name] for record in records):
                try:
                    cell = read(value)
                except (KeyError, ValueError, ArithmeticError):
                    cell = None
                if cell is None and value is not None:
                    self.unreadable.add(statement.labels.get(field) or self._labels.get(output.field, ""))
                found.append(rezone(cell, field.type.zone, zone) if isinstance(cell, datetime) else cell)
            return found

        def column(output: Output) -> list[Cell]:
            if output.quotient:
                return list(map(quotient, *(cells(side, output, computed=True) for side in output.quotient)))
            return cells(output.field, output, computed=output.computed)

        for flag, label in statement.flags.items():
            if any(record[statement.columns[flag]] not in (None, 0, "0") for record in records):
                self.unreadable.add(label)
        return list(zip(*map(column, outputs), strict=True)) if outputs else [()] * len(records)
