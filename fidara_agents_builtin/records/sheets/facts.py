"""What is kept with a version of a file: its fills, and where each filled cell came from."""

from datetime import datetime
from typing import Any, Literal

from pydantic import BaseModel

from fidara_agents_builtin.records.sheets.fill.plan import FillPlan

FilledCells = dict[str, dict[str, tuple[str, str]]]


class Candidate(BaseModel):
    key: str
    label: str


class Gap(BaseModel):
    """A name in the sheet that is not plainly one record's. One that is `probable` was taken to mean its candidate."""

    column: str
    text: str
    kind: Literal["probable", "several", "none"]
    candidates: list[Candidate] = []
    rows: int = 0


class Query(BaseModel):
    reading: str
    plan: dict[str, Any]
    access_notes: list[str] = []

    @property
    def described(self) -> str:
        return ". ".join([self.reading, " ".join(self.access_notes)]) if self.access_notes else self.reading


class KeptFill(BaseModel):
    """Cells are known by what their row says it is about, not by their place, so they survive a sort or an edit.

    `cells` holds, by row and column, the value that was written and its period. `records` names each row's record.
    `changed` holds the earlier values of those that the last refresh changed, and `unfilled` the key of the
    message on why a row was left empty. `partial` lists, by column, the rows whose figure the user's access narrows.
    """

    sheet: str
    plan: FillPlan
    as_of: datetime | None = None
    queries: dict[str, Query] = {}
    cells: FilledCells = {}
    records: dict[str, str] = {}
    changed: dict[str, dict[str, str]] = {}
    unfilled: dict[str, str] = {}
    partial: dict[str, list[str]] = {}
    gaps: list[Gap] = []

    def rename(self, old: str, new: str) -> None:
        self.plan = self.plan.renamed(old, new)
        by_column: list[dict[str, Any]] = [
            self.queries,
            self.partial,
            *self.cells.values(),
            *self.changed.values(),
        ]
        for each in by_column:
            if old in each:
                each[new] = each.pop(old)
        for gap in self.gaps:
            gap.column = new if gap.column == old else gap.column


class Facts(BaseModel):
    """`copies` are the sheets that were made from filled ones.

    `was_binary` says that the file was converted from an xls or xlsb, whose hidden rows it shows like the rest.
    """

    fills: list[KeptFill] = []
    sources_sheet: str | None = None
    copies: list[str] = []
    was_binary: bool = False
