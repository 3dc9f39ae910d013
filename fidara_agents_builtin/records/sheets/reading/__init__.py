"""From a file's bytes to tables of typed cells."""

from fidara_agents_builtin.records.sheets.reading.grids import Grid, is_xlsx
from fidara_agents_builtin.records.sheets.reading.table import (
    Conventions,
    Doubt,
    Sheet,
    SheetColumn,
    read_sheets,
)

__all__ = ["Conventions", "Doubt", "Grid", "Sheet", "SheetColumn", "is_xlsx", "read_sheets"]
