"""Changes that need nothing from the app: the operations, and a cell that the user types."""

from collections.abc import Callable, Mapping, Sequence

from babel.dates import get_date_format
from babel.numbers import get_decimal_symbol

from fidara_agents_builtin.records.formulas.calculation import Place
from fidara_agents_builtin.records.formulas.columns import add_column, rename, set_format
from fidara_agents_builtin.records.formulas.editor import Editor, format_for
from fidara_agents_builtin.records.formulas.filters import set_filter
from fidara_agents_builtin.records.formulas.operation import Operation
from fidara_agents_builtin.records.formulas.ordering import sort
from fidara_agents_builtin.records.formulas.package import Package
from fidara_agents_builtin.records.formulas.references import address
from fidara_agents_builtin.records.formulas.safeguard import unchanged_results
from fidara_agents_builtin.records.formulas.totals import subtotals, total_row
from fidara_agents_builtin.records.sheets.book import Book
from fidara_agents_builtin.records.sheets.fill.unseen import mark_unseen_rows
from fidara_agents_builtin.records.sheets.reading import Sheet, SheetColumn
from fidara_agents_builtin.records.sheets.reading.dates import read_date
from fidara_agents_builtin.records.sheets.reading.numbers import read_number
from fidara_agents_builtin.records.sheets.wording import counted, say
from fidara_core import Cell, Invalid, PlanError, babel_locale

MOST_OPERATIONS = 12
# Each takes the words in which its numbers must occur, and says what it did.
OPERATIONS: Mapping[str, Callable[[Editor, Operation, str], str]] = {
    "add_column": add_column,
    "total_row": total_row,
    "subtotals": subtotals,
    "sort": sort,
    "filter": set_filter,
    "rename": rename,
    "format": set_format,
}


def reshaped(
    book: Book, sheet: str | None, operations: Sequence[Operation], request: str
) -> tuple[Book, list[str]]:
    """Blocks. The sheet is read again after each operation, so the next sees what it made."""
    if not 0 < len(operations) <= MOST_OPERATIONS:
        raise PlanError(f"Give from 1 to {MOST_OPERATIONS} operations.")
    position = book.sheets.index(book.settled(sheet))
    book, done = book.editable(), []
    name = book.sheets[position].name
    for operation in operations:
        editor = book.editor(table := book.sheet(name))
        before = set(editor.package.sheet_paths)
        said = " ".join([request, *(column.name for column in table.columns)])
        if operation.op == "add_column" and (
            unseen := mark_unseen_rows(book.facts.fills, table, operation.formula)
        ):
            done += [
                add_column(editor, operation, said, unseen),
                counted("formulas_unseen", len(unseen), book.locale),
            ]
        else:
            done.append(OPERATIONS[operation.op](editor, operation, said))
        for fill in book.facts.fills:
            if fill.sheet == table.name and operation.op == "rename":
                fill.rename(editor.column(operation.column).name, " ".join(operation.name.split()))
        if book.facts.fills:
            book.facts.copies += sorted(set(editor.package.sheet_paths) - before)
        book = _saved(book, editor, operation)
    return book, done


def _saved(book: Book, editor: Editor, operation: Operation) -> Book:
    """The changed book. Raises `Invalid` if the change has reached beyond its table."""
    # What reads a filtered table, or a column that was there to be filled, is meant to follow it.
    is_followed = operation.op == "filter" or (operation.op == "add_column" and not editor.touched)
    unchanged: set[Place] = set()
    if not is_followed:
        before = Package(book.content, book.locale)
        unchanged = unchanged_results(
            before, editor, [" ".join(operation.name.split())] * (operation.op == "rename")
        )
        unchanged = set() if before.awaits_calculation() else unchanged
    changed = book.saved(editor.package, inputs_changed=is_followed, unchanged=unchanged)
    if _outline(changed, editor.table) != _outline(book, editor.table):
        raise Invalid(say("runs_into_neighbour", book.locale))
    return changed


def _outline(book: Book, table: Sheet) -> list[object]:
    """How the table's worksheet is read: the rows of each of its tables, and the columns of the others."""
    tables = (each for each in book.sheets if each.worksheet == table.worksheet)
    return [(each.layout.rows, each.name == table.name or each.layout.names) for each in tables]


def with_typed_cell(book: Book, sheet: str | None, row: int, name: str, text: str) -> tuple[Book, str]:
    """Blocks. `row` is the spreadsheet's own number for it."""
    position = book.sheets.index(book.settled(sheet))
    book = book.editable()
    editor = book.editor(book.sheets[position])
    column = editor.column(name)
    if row - 1 not in editor.rows:
        raise Invalid(say("no_such_row", book.locale, row=row))
    if editor.xml.has_formula(row - 1, column.place):
        raise Invalid(say("cell_has_formula", book.locale))
    is_empty = all(cells[editor.table.columns.index(column)] is None for cells in editor.table.rows)
    editor.xml.write(
        row - 1, column.place, _typed(text.strip(), column, is_empty, book.locale), format_for(column.unit)
    )
    note = say("typed_cell", book.locale, cell=address(row - 1, column.place))
    return book.saved(editor.package, inputs_changed=True), note


def _typed(text: str, column: SheetColumn, is_empty: bool, locale: str) -> Cell:
    """Read as the user's locale has it, where it could be read in two ways."""
    if (column.is_number or is_empty) and (written := read_number(text)) and not written.is_code:
        mark = get_decimal_symbol(babel_locale(locale))
        return written.readings.get("," if mark == "," else ".", next(iter(written.readings.values())))
    if (column.type in ("date", "datetime") or is_empty) and (dates := read_date(text)):
        month_first = get_date_format("short", babel_locale(locale)).pattern.startswith("M")
        return dates.get("mdy" if month_first else "dmy", next(iter(dates.values())))
    if column.type == "boolean" and text.lower() in ("true", "false"):
        return text.lower() == "true"
    return text or None
