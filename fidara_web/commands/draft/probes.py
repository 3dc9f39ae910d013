"""What a table's first rows look like, read through the user's own scope."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from fidara_core.api.data import Data
from fidara_core.catalogue.inference import plain_words
from fidara_core.catalogue.model import Column, Table
from fidara_core.text import singular

SAMPLE_ROWS, COLUMNS_AT_ONCE, MOST_STATES = 500, 20, 30
# These are never read.
SECRET = re.compile(r"\b(password|passwd|pwd|secret|token|salt|api key)\b")
STATUS = re.compile(r"\b(status|state|stage)$")


def spoken(name: str) -> str:
    """`UnitPrice` as "unit price", for patterns to match."""
    return " ".join(plain_words(name))


def one_row(name: str) -> str:
    """`tbl_order_lines` as "order line"."""
    *lead, last = re.sub(r"^(tbl|tb|t|dim|fct|fact) ", "", spoken(name)).split() or [name]
    return " ".join([*lead, singular(last)])


@dataclass
class Sample:
    """Some of a table's cells, by column. `states` count all its rows by the value of each status column."""

    table: Table
    cells: dict[str, list[Any]] = field(default_factory=dict)
    states: dict[str, dict[Any, int]] = field(default_factory=dict)

    def filled(self, column: str) -> list[Any]:
        return [cell for cell in self.cells.get(column, ()) if cell is not None and str(cell).strip()]

    def share_filled(self, column: str) -> str:
        return f"filled in {len(self.filled(column))} of {len(self.cells.get(column, ()))} sampled rows"

    def columns(self) -> list[Column]:
        """All but the keys."""
        keys = {*self.table.primary_key, *(name for key in self.table.foreign_keys for name in key.columns)}
        return [column for name, column in self.table.columns.items() if name not in keys]


# A sample, and its columns as they are once stored forms are read.
Read = tuple[Sample, Mapping[str, Column]]


async def sample_of(data: Data, table: Table) -> Sample:
    """Raises `DataError`."""
    sample, names = Sample(table), [name for name in table.columns if not SECRET.search(spoken(name))]

    async def rows(columns: list[str], **step: Any) -> list[list[Any]]:
        result = await data.run(
            {"steps": [{"name": "probe", "from": table.name, "balances_now": True} | step]}
        )
        # The result may have more columns, such as the currency of an amount.
        places = {column.source or column.name: place for place, column in enumerate(result.columns)}
        return [[row[places[name]] for row in result.rows] for name in columns]

    for start in range(0, len(names), COLUMNS_AT_ONCE):
        batch = names[start : start + COLUMNS_AT_ONCE]
        refs = [f"{table.name}.{name}" for name in batch]
        sample.cells.update(zip(batch, await rows(refs, select=refs, limit=SAMPLE_ROWS), strict=True))
    for column in sample.columns():
        if STATUS.search(spoken(column.name)) and column.type == "string":
            ref, count = f"{table.name}.{column.name}", {"name": "rows_counted", "fn": "count"}
            found = await rows([ref, "rows_counted"], group=[ref], measures=[count], limit=MOST_STATES)
            sample.states[column.name] = dict(zip(*found, strict=True))
    return sample
