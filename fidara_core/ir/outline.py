"""What a valid plan will give, known before it runs."""

from dataclasses import dataclass
from typing import Literal

from pydantic import BaseModel, ConfigDict

from fidara_core.ir.plan import PeriodUnit, ValueType


class ResultColumn(BaseModel):
    """One column of a result.

    `role`: `time` and `dimension` are group keys, `measure` is a figure per group, `detail` is a column of a
    list, and `key` is a record's id, added only to keep namesakes apart. `ref` names the column within the last
    step of the plan, and `source` is the `table.column` that it shows, if any. `unit` is fixed; `unit_column`
    names the result column that holds each row's. A `percent` is a fraction: 0.25 is 25%. `additive` says that
    adding the rows gives a right total. A column that `compares` with an earlier period names the figure it is `of`.
    `labels` give the words for an enum's stored values. A first name's `surname` is the column that completes it.
    `partial` holds the first day, as ISO text, of each period in the column that is still running or is cut short.
    In a column of years' numbers, it holds the number as text.
    """

    model_config = ConfigDict(frozen=True)

    name: str
    label: str
    type: ValueType
    role: Literal["time", "dimension", "measure", "detail", "key"] = "detail"
    ref: str | None = None
    source: str | None = None
    grain: PeriodUnit | None = None
    scale: int | None = None
    unit: str | None = None
    unit_column: str | None = None
    percent: bool = False
    additive: bool = False
    compares: Literal["previous", "change", "growth"] | None = None
    of: str | None = None
    labels: dict[str, str] = {}
    surname: str | None = None
    partial: tuple[str, ...] = ()


class AppliedDefault(BaseModel):
    """A business default that shaped a result. Adding `lift` to each step's lifts removes it; None means required."""

    model_config = ConfigDict(frozen=True)

    note: str
    lift: str | None


class AppliedFilter(BaseModel):
    """A named filter that a result uses, such as "Overdue", with what it means."""

    model_config = ConfigDict(frozen=True)

    label: str
    meaning: str


@dataclass(frozen=True)
class Outline:
    """A description of a plan's result. `joins` and `aggregates` say whether any step does so; it reads `tables`."""

    columns: tuple[ResultColumn, ...]
    reading: str
    defaults: tuple[AppliedDefault, ...]
    tables: frozenset[str]
    joins: bool
    aggregates: bool
    filters: tuple[AppliedFilter, ...] = ()
