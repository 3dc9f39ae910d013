"""What a row of the function table is."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, datetime
from typing import Literal

from fidara_core.catalogue.model import Calendar
from fidara_core.ir.expressions import Expr, Sql, Type
from fidara_core.ir.plan import PeriodUnit


@dataclass(frozen=True)
class Context:
    """The settings that an expression depends on. `now` is wall-clock time in the user's `zone`."""

    now: datetime
    zone: str
    calendar: Calendar
    verbatim: bool = False

    @property
    def today(self) -> date:
        return self.now.date()


Build = Callable[..., Expr]


@dataclass(frozen=True)
class Function:
    """A function that a plan can call: one row of the function table.

    `params` lists kinds of argument: `number`, `text`, `date` (or datetime), `test` (true or false), `any`, or `whole`
    for a whole number given as a value. `?` marks an optional one, and `...` one that may repeat.

    `build` takes the context and the checked arguments; the binder itself works out functions that have none.
    `units` says what becomes of the arguments' currency or unit.
    """

    name: str
    kind: Literal["scalar", "test", "aggregate", "window", "period"]
    params: str
    summary: str
    build: Build | None = None
    units: Literal["same", "product", "quotient", "compared", "none"] = "none"
    grain: PeriodUnit | None = None
    percent: bool = False


def gives(type: Type, sql: Sql) -> Build:
    """Makes the `build` of a function that is one piece of SQL."""
    return lambda _, *args: sql(type, *args)


def repeated(template: str, separator: str, count: int, start: int = 0) -> str:
    """`template` once for each argument, with `#` standing for its number."""
    return separator.join(template.replace("#", str(index)) for index in range(start, start + count))
