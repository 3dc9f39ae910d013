"""An import's mapping: one for the whole file, checked against the action that the app declared."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import compress
from typing import Literal

from pydantic import Field

from fidara_agents_builtin.records.formulas.editor import position_of
from fidara_agents_builtin.records.sheets.reading import Sheet
from fidara_agents_builtin.records.sheets.reading.numbers import read_number
from fidara_agents_builtin.records.sheets.wording import say
from fidara_core import Form, FormField, Invalid, PlanError
from fidara_core.catalogue import Catalogue
from fidara_core.ir import Node, Scalar

_PLAIN_NUMBER = re.compile(r"-?[0-9]{1,18}(\.[0-9]{1,12})?")


class Translation(Node):
    text: str
    value: Scalar


class Mapped(Node):
    """A field gets a `column` or a `constant`.

    `by` is the column of the app's in which a reference is looked up, where that is not its name. `values` turn the
    file's words into a field's options, or into a number ("Net 30").
    `times_100` is for a field that holds 15 where the file has 15%.
    """

    field: str
    column: str | None = None
    constant: Scalar | None = None
    by: str | None = None
    values: list[Translation] = Field([])
    times_100: bool = False


class ImportPlan(Node):
    """The mapping of a sheet's columns to one action's fields.

    For an update, `target_column` names each row's record, by its name or `target_by` another column. `rows` is the
    user's answer to whether hidden rows are meant too.
    """

    action: str
    fields: list[Mapped] = Field([])
    target_column: str | None = None
    target_by: str | None = None
    rows: Literal["all", "shown"] | None = None


def rows_meant(sheet: Sheet, plan: ImportPlan, locale: str) -> Sheet:
    """The sheet with only the rows to import. Raises `Invalid` if it hides some and the plan does not say."""
    if not sheet.hidden or plan.rows == "all":
        return sheet
    if plan.rows is None:
        raise Invalid(say("rows_not_chosen", locale))
    shown = [row not in sheet.hidden for row in sheet.layout.rows]
    layout = replace(sheet.layout, rows=[*compress(sheet.layout.rows, shown)])
    return replace(sheet, layout=layout, rows=[*compress(sheet.rows, shown)])


def checked(
    plan: ImportPlan, forms: Sequence[Form], sheet: Sheet, catalogue: Catalogue, *, is_parent: bool = False
) -> tuple[ImportPlan, Form]:
    """The plan in the sheet's own spelling, and its action. Raises `PlanError`."""
    form = next((each for each in forms if each.action == plan.action), None)
    if form is None:
        raise PlanError(f"There is no action {plan.action!r}.")
    fields = {field.name: field for field in form.fields}
    names = [each.field for each in plan.fields]
    if unknown := [name for name in names if name not in fields]:
        raise PlanError(f"{form.action} has no field {unknown[0]!r}. Its fields are: {', '.join(fields)}.")
    reads_sheet = any(each.column or plan.target_column for each in plan.fields)
    if len(set(names)) < len(names) or not (reads_sheet or is_parent):
        raise PlanError("Map at least one column, and each field only once.")
    if (form.verb == "update") != bool(plan.target_column):
        raise PlanError("An update needs a `target_column`, and a create takes none.")
    _check_lookup(plan.target_by, form.table, catalogue)
    for each in plan.fields:
        _check_field(each, fields[each.field], catalogue)

    def spelt(name: str | None) -> str | None:
        return name and sheet.columns[position_of(sheet, name)].name

    mapped = [each.model_copy(update={"column": spelt(each.column)}) for each in plan.fields]
    return plan.model_copy(update={"fields": mapped, "target_column": spelt(plan.target_column)}), form


def _check_field(mapped: Mapped, field: FormField, catalogue: Catalogue) -> None:
    if (mapped.column is None) == (mapped.constant is None):
        raise PlanError(f"The field {field.name} takes either a `column` or a `constant`.")
    if mapped.values and field.kind not in ("enum", "boolean", "number"):
        raise PlanError(f"`values` are only for options, true and false, or numbers, not for {field.name}.")
    for each in mapped.values if field.kind == "number" else ():
        if read_number(each.text) or not _PLAIN_NUMBER.fullmatch(str(each.value)):
            raise PlanError(f"`values` for {field.name} turn words into plain numbers, and change no number.")
    if mapped.by and field.table is None:
        raise PlanError(f"`by` is only for a reference, which {field.name} is not.")
    _check_lookup(mapped.by, field.table or "", catalogue)


def _check_lookup(column: str | None, table: str, catalogue: Catalogue) -> None:
    if column and column not in catalogue.tables[table].columns:
        raise PlanError(f"The table {table} has no column {column!r} to look records up by.")
