"""A sheet's table together with its XML: what every change to a table works on."""

from dataclasses import dataclass

from fidara_agents_builtin.records.formulas.markup import Element, add, child, escaped
from fidara_agents_builtin.records.formulas.package import Package
from fidara_agents_builtin.records.formulas.references import area, bounds
from fidara_agents_builtin.records.formulas.worksheet import Worksheet
from fidara_agents_builtin.records.sheets.reading import Sheet, SheetColumn
from fidara_core import PlanError

DECIMALS = "#,##0.00"
PERCENT = "0.0%"


def position_of(sheet: Sheet, name: str) -> int:
    """Raises `PlanError`, in words for the model that named the column."""
    if (position := sheet.find(name)) is None:
        known = ", ".join(column.name for column in sheet.columns)
        raise PlanError(f"The sheet has no column {name!r}. Its columns are: {known}.")
    return position


def format_for(unit: str | None) -> str | None:
    """The number format that shows a unit which was typed beside the number."""
    if unit is None or unit == "%":
        return unit and "0.0#%"
    return f'{DECIMALS} "{unit}"' if unit[-1].isalnum() else f'"{unit}"{DECIMALS}'


@dataclass
class Editor:
    """`table` is the sheet as it was read, and does not follow the changes."""

    package: Package
    table: Sheet
    locale: str

    @property
    def xml(self) -> Worksheet:
        return self.package.sheet(self.table.worksheet)

    @property
    def rows(self) -> list[int]:
        return self.table.layout.rows

    def column(self, name: str) -> SheetColumn:
        return self.table.columns[position_of(self.table, name)]

    def excel_table(self) -> Element | None:
        """The range that the user has formatted as a table, if it is this one."""
        parts = self.package.parts_of(self.xml, "table")
        return next(
            (part for part in parts if bounds(part.get("ref", "A1"))[0] == self.table.layout.header), None
        )

    def new_column(self, name: str) -> int:
        """The first free column right of the table, in the look of its neighbour. Gives its place."""
        xml, layout = self.xml, self.table.layout
        last = self.table.columns[-1].place
        rows = [*([] if layout.header is None else [layout.header]), *layout.rows, *layout.totals]
        spanned = [
            right for top, _, bottom, right in xml.merged() if top <= max(rows) and bottom >= min(rows)
        ]
        place = max([last, *spanned]) + 1
        while not all(xml.is_blank(row, place) for row in rows):
            place += 1
        for row in rows:
            if style := xml.style(row, last):
                xml.set_style(row, place, xml.styles.changed(style, number_format="General"))
        if layout.header is not None:
            xml.write(layout.header, place, name)
            self._extend_ranges(layout.header, place, name)
        xml.widen(place, max(len(name), 11))
        return place

    def store_as_values(self, column: SheetColumn) -> int:
        """A sum passes over numbers that are stored as text. Gives how many there were."""
        position, count = self.table.columns.index(column), 0
        for row, cells in zip(self.rows, self.table.rows, strict=True):
            line, value = self.table.grid.rows[row], cells[position]
            is_text = isinstance(line[column.place], str) and not self.xml.has_formula(row, column.place)
            if is_text and value is not None and not isinstance(value, str):
                self.xml.write(row, column.place, value, format_for(column.unit) or "General")
                count += 1
        return count

    def _extend_ranges(self, header: int, place: int, name: str) -> None:
        def reaches(holder: Element | None) -> bool:
            if holder is None:
                return False
            top, left, bottom, right = bounds(holder.get("ref", "A1"))
            if adjoins := (top, right + 1) == (header, place):
                holder.set("ref", area(top, left, bottom, place))
            return adjoins

        reaches(self.xml.root.find("{*}autoFilter"))
        if (table := self.excel_table()) is not None and reaches(table):
            reaches(table.find("{*}autoFilter"))
            columns = child(table, "tableColumns")
            number = max(int(each.get("id", "0")) for each in columns) + 1
            add(columns, "tableColumn", id=str(number), name=escaped(name))
            columns.set("count", str(len(columns)))
