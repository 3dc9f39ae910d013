"""Changes to a workbook, made in its own XML so that all else in it survives, with real formulas."""
