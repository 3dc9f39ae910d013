"""Whether a column's values fit the type and the stored form that it declares."""

from collections.abc import Sequence
from datetime import date
from decimal import Decimal
from typing import Any

from fidara_core.catalogue.access import Access
from fidara_core.catalogue.model import Column
from fidara_core.catalogue.storage import TICKS_PER_SECOND
from fidara_core.data.cells import cell_reader
from fidara_core.engines import ENGINES
from fidara_core.ir.expressions import column_type
from fidara_web.commands.check.report import Report, quoted

# A value as Fidara asks for it, and as it is stored: a cast can hide one that does not fit.
Cell = tuple[Any, Any]
# What apps store for "no value". Fidara reads them so, and they are no fault.
BLANKS = ("", "0", "00000000", "0000-00-00", "0000-00-00 00:00:00", "infinity", "-infinity")
# A number of this many digits in a date column is probably in this form.
FORMS_BY_DIGITS = {8: "yyyymmdd", 9: "unix_seconds", 10: "unix_seconds", 12: "unix_millis", 13: "unix_millis"}


def check_values(report: Report, name: str, column: Column, cells: Sequence[Cell], access: Access) -> None:
    kind = column_type(column, None)
    read = cell_reader(kind, scaled=ENGINES[access.engine].scaled)
    options = {str(option.value) for option in column.values.options} if column.values else set()
    filled = [(asked, stored) for asked, stored in cells if stored is not None and str(stored).strip()]
    if column.json and cells and not filled:
        return report.warn(name, f"no row has this key in {column.json.column}", "Check its json path.")
    days = []
    for asked, stored in filled:
        try:
            value = read(asked)
            if (kind.numeric or kind.temporal) and not column.is_encoded and value is not None:
                cell_reader(kind, scaled=False)(stored)
        except (KeyError, ValueError, ArithmeticError):
            return _misfit(report, name, column, stored)
        if value is None:
            if str(stored).partition(".")[0] not in BLANKS[1:] or kind.numeric:
                return _misfit(report, name, column, stored)
        elif isinstance(value, date):
            days.append((value, stored))
        elif (
            isinstance(value, Decimal)
            and column.stored in (None, "text", "float32")
            and _is_rounded(stored, value)
        ):
            what = f"{stored} has more places than its scale of {column.scale}, so it is rounded"
            return report.warn(name, what, "Raise its scale, or declare it a number.")
        elif options and column.type in ("string", "integer") and str(value) not in options:
            return report.warn(name, f"it holds {quoted(value)}, which its enum lacks", "Add the option.")
    # Seconds that are read as milliseconds, and days such as 20260131, all fall in 1970.
    if column.stored in TICKS_PER_SECOND and all(day.year == 1970 for day, _ in days):
        for _, stored in days:
            if _likely_form(column, stored):
                return _misfit(report, name, column, stored)
    return None


def _is_rounded(stored: Any, value: Decimal) -> bool:
    """The margin is for the noise of a float."""
    return abs(Decimal(str(stored)) - value) > (abs(value) + 1) / 10**9


def _likely_form(column: Column, stored: Any) -> str | None:
    digits = str(stored).partition(".")[0]
    if column.type == "boolean":
        form = "y_n" if digits.upper() in ("Y", "N") else None
    else:
        is_number = column.type in ("date", "datetime") and digits.isdecimal()
        form = FORMS_BY_DIGITS.get(len(digits)) if is_number else None
    return None if form == column.stored else form


def _misfit(report: Report, name: str, column: Column, stored: Any) -> None:
    declared = f"{column.type} stored as {column.stored}" if column.stored else column.type
    form = _likely_form(column, stored)
    mend = (
        f'Declare "stored": "{form}".' if form else "Declare the type that it has, or convert it in a view."
    )
    report.fault(name, f"it is declared {declared}, but holds {quoted(str(stored).strip('()'))}", mend)
