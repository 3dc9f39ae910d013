"""Marks of where a table begins, for when a new column has filled the gap between it and its neighbour.

The two would otherwise be read as one. A mark is a hidden defined name, so it moves when rows or columns are inserted.
"""

from itertools import count

from fidara_agents_builtin.records.formulas.package import Package
from fidara_agents_builtin.records.formulas.references import Corner, Reference, references

PREFIX = "Fidara.TableEdge"


def mark_edge(package: Package, sheet: str, rows: range, column: int) -> None:
    taken = {each.get("name") for each in package.defined_names()}
    name = next(name for number in count(1) if (name := f"{PREFIX}{number}") not in taken)
    corners = tuple(Corner(row, column, fixed_row=True, fixed_column=True) for row in (rows[0], rows[-1]))
    package.define_hidden_name(name, str(Reference(sheet, corners)))


def edges_of(package: Package, sheet: str) -> list[tuple[range, int]]:
    marks = (each.text or "" for each in package.defined_names() if each.get("name", "").startswith(PREFIX))
    return [(to.rows, to.columns.start) for mark in marks for to in references(mark) if to.sheet == sheet]
