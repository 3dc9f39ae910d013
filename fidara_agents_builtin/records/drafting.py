"""The one model call that says what to do with a file, whatever its size."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, Field, SkipValidation

from fidara_agents_builtin.records.formulas.operation import Operation
from fidara_agents_builtin.records.sheets.fill.plan import FillPlan, Key
from fidara_agents_builtin.records.sheets.imports.plan import ImportPlan
from fidara_agents_builtin.records.sheets.tables import NamedSheet, column_names
from fidara_core import Form, FormField, Model, Turn
from fidara_core.ir import Step
from fidara_tools.planning import Builder, FailedAttempt, ModelReply, instructions

SAMPLES, MOST_DISTINCT, SAMPLE_LENGTH = 3, 8, 30
ROWS_SAMPLED = 2000
MOST_COLUMNS = 60


class Alias(BaseModel):
    column: str
    text: str
    name: str


class Dictated(BaseModel, coerce_numbers_to_str=True):
    """A cell's new `text`. Its row is given by number, or by words to `find` in it."""

    row: int | None = None
    find: str = ""
    column: str
    text: str = Field(max_length=1000)


class Task(ModelReply):
    outcome: Literal[
        "change", "edit", "import", "compare", "answer", "refresh", "undo", "describe", "missing", "unsure"
    ]
    sheet: str = ""
    fill: FillPlan | None = None
    per_period: bool = False
    operations: list[Operation] = Field([])
    cells: list[Dictated] = Field([])
    not_done: list[str] = Field([])
    mapping: ImportPlan | None = None
    parent: ImportPlan | None = None
    names: list[Alias] = Field([])
    links: list[Key] = Field([])
    steps: SkipValidation[list[Step]] = Field([])


class Drafter(Builder):
    """A builder that is also shown the sheets and the actions. `history` says what was done to the files before."""

    def __init__(
        self,
        turn: Turn,
        model: Model,
        sheets: Sequence[NamedSheet],
        forms: Sequence[Form],
        history: Sequence[str],
    ) -> None:
        super().__init__(turn, model)
        self._asked = model
        # Only the file in hand is sampled, so that the others leave room for the app's tables.
        described = [_sheet(turn, each, model.sees_data and each.book is sheets[0].book) for each in sheets]
        actions = list(map(_action, forms)) or ["None: nothing can be imported."]
        self.request = "\n".join(
            ["# Actions", *actions, "# Sheets, the latest file first", *described, *history, self.request]
        )

    async def task(self, failures: list[FailedAttempt]) -> Task:
        head = instructions("records", Path(__file__).parent)
        return await self._asked.ask(await self.prompt("records", head, failures), Task)


def _sheet(turn: Turn, named: NamedSheet, with_cells: bool) -> str:
    sheet = named.sheet
    titles = " / ".join(dict.fromkeys(filter(None, [sheet.caption, sheet.layout.title])))
    title = f", titled {_quoted(titles[:200])}" if with_cells and titles else ""
    turn.shows_model([title and titles])
    head = f"{named.table}: file {_quoted(named.book.link.name)}, sheet {_quoted(sheet.name)}{title}"
    lines = [f"{head}, {len(sheet.rows)} rows{', has a total row' * bool(sheet.layout.totals)}"]
    for position, (column, name) in enumerate(
        zip(sheet.columns[:MOST_COLUMNS], column_names(sheet), strict=False)
    ):
        cells = [row[position] for row in sheet.rows[:ROWS_SAMPLED] if row[position] is not None]
        values = list(dict.fromkeys(str(cell)[:SAMPLE_LENGTH] for cell in cells))
        is_listed = column.type == "string" and len(values) <= MOST_DISTINCT
        facts = [column.type if cells else "empty", column.unit]
        facts.append("some empty" if 0 < len(cells) < min(len(sheet.rows), ROWS_SAMPLED) else None)
        facts.append(f"in a plan {_quoted(name)}" if name != column.name else None)
        if with_cells and values:
            shown = values if is_listed else values[:SAMPLES]
            turn.shows_model(shown)
            facts.append(f"{'holds' if is_listed else 'like'} {_quoted(shown)}")
        lines.append(f"{_quoted(column.name[:100])} {', '.join(filter(None, facts))}")
    return "\n  ".join(lines)


def _action(form: Form) -> str:
    return f"{form.action}: {form.verb}s {form.table}; fields {', '.join(map(_field, form.fields))}"


def _field(field: FormField) -> str:
    """Its type and its options are among the tables."""
    facts = ["required" * field.required, "" if field.max is None else f"up to {field.max:g}"]
    return f"{field.name} ({', '.join(filter(None, facts))})" if any(facts) else field.name


def _quoted(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
