"""What one user may see, with the overlay merged in.

Nothing here is secret from that user or from the model: it holds no scope and no mention of a denied
column. Those are in `access.py`, which only the scoped path reads.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from fidara_core.catalogue.nodes import Condition, Expression, Measure, Scalar, ValueType
from fidara_core.catalogue.storage import JsonKey, StoredForm

_BY_PERIOD = re.compile(r"(?<![a-z])(budget|target|quota|forecast|goal|plan)s?(?![a-z])| (month|period)$")

RuleOp = Literal["eq", "neq", "in", "not_in", "lt", "lte", "gt", "gte", "is_null", "not_null"]
"""A comparison that a scope or a business default may make."""


@dataclass(frozen=True)
class Option:
    """One declared value of a column, with the label that people know it by."""

    value: Scalar
    label: str


@dataclass(frozen=True)
class Domain:
    """The values that a column may hold."""

    kind: Literal["enum", "text", "number", "date", "boolean", "reference"]
    options: tuple[Option, ...] = ()
    max_length: int | None = None
    min: float | None = None
    max: float | None = None


@dataclass(frozen=True)
class Rollup:
    """Figures over the rows of a child `table`, for each record that `path` leads up to.

    A formula refers to them as the columns of `alias`.
    """

    alias: str
    table: str
    path: tuple["ForeignKey", ...]
    measures: tuple[Measure, ...]
    derive: tuple[Expression, ...] = ()


@dataclass(frozen=True)
class Formula:
    """How a computed column or a named filter is worked out, as pieces of a step that reads its table.

    A column is the ref `result`. A filter holds where all of `where` does.
    """

    result: str = ""
    derive: tuple[Expression, ...] = ()
    where: tuple[Condition, ...] = ()
    rollups: tuple[Rollup, ...] = ()


@dataclass(frozen=True)
class Filter:
    """A word for some of a table's rows, such as "overdue". A plan tests it as it does a boolean column.

    Said with a period, as in "new customers in March", it means that the column `date` is in that period.
    """

    name: str
    label: str
    formula: Formula
    description: str = ""
    synonyms: tuple[str, ...] = ()
    date: str | None = None


@dataclass(frozen=True)
class Column:
    """A column that the user may read.

    `unit` is fixed (`EUR`); `unit_column` holds one per row (`currency`, or a parent's `orders.currency`).
    `mixed_units` says that each row has a unit that this user cannot read, so only `base` may be added up.
    A price, rate or score is not `additive`: its sum means nothing.
    A `hidden` column is left out of lists and prompts. One with a `formula` is computed, and not in the database.
    If that `reads_children`, it costs a pass over another table, so a list shows it only when asked.
    """

    name: str
    type: ValueType
    label: str
    note: str = ""
    synonyms: tuple[str, ...] = ()
    values: Domain | None = None
    scale: int = 6
    instant: bool = False
    unit: str | None = None
    unit_column: str | None = None
    base: str | None = None
    balance: Literal["current", "snapshot"] | None = None
    mixed_units: bool = False
    stored: StoredForm | None = None
    additive: bool = True
    hidden: bool = False
    formula: Formula | None = None
    reads_children: bool = False
    json: JsonKey | None = None
    # Facts that only make queries cheaper. They are left out of the catalogue's fingerprint, and so of its repr.
    precision: int | None = field(default=None, repr=False)
    indexed: bool = field(default=False, repr=False)
    unique: bool = field(default=False, repr=False)

    @property
    def is_encoded(self) -> bool:
        """Whether the table holds something other than the value, such as cents or a JSON document."""
        return bool(self.json) or self.stored not in (None, "float32")


@dataclass(frozen=True)
class ForeignKey:
    """A foreign key: its own table's `columns` refer to the unique columns `references` of `table`."""

    columns: tuple[str, ...]
    table: str
    references: tuple[str, ...]


@dataclass(frozen=True)
class Rule:
    """A test of one column. `values` is empty for the null tests, and may be long for `in` and `not_in`."""

    column: str
    op: RuleOp
    values: tuple[Scalar, ...] = ()
    type: ValueType | None = None


@dataclass(frozen=True)
class Default:
    """A business default: rows that fail `rule` are left out unless a plan lifts it."""

    rule: Rule
    required: bool = False
    note: str = ""
    same_fact_as: tuple[str, ...] = ()


@dataclass(frozen=True)
class Table:
    """A table that the user may read.

    `name_columns` make up a record's name: the display column, or a first and a last name.
    A `broken_default` is the kind of a default that is misspelt. No answer is given where it would have applied.
    """

    name: str
    label: str
    columns: Mapping[str, Column]
    schema: str | None = None
    description: str = ""
    synonyms: tuple[str, ...] = ()
    primary_key: tuple[str, ...] = ()
    foreign_keys: tuple[ForeignKey, ...] = ()
    name_columns: tuple[str, ...] = ()
    primary_date: str | None = None
    part_of: ForeignKey | None = None
    defaults: tuple[Default, ...] = ()
    owner: str | None = None
    filters: Mapping[str, Filter] = field(default_factory=dict)
    broken_default: Literal["optional", "required"] | None = None

    @property
    def own_columns(self) -> list[str]:
        """The names of the columns that the app itself has."""
        return [name for name, column in self.columns.items() if not column.formula]

    @property
    def listed_columns(self) -> list[str]:
        """The names of the columns that a list of its records shows."""
        return [name for name, column in self.columns.items() if not (column.hidden or column.reads_children)]

    @property
    def lifts(self) -> list[str]:
        """What a step puts in `lift` to go without all of the table's own optional defaults."""
        return [f"{self.name}.{default.rule.column}" for default in self.defaults if not default.required]

    @property
    def is_tree(self) -> bool:
        """Whether each record names a parent in this same table, as a category does. A manager is no parent."""
        upward = [key.columns for key in self.foreign_keys if key.table == self.name]
        return [len(columns) == 1 and "parent" in columns[0].lower() for columns in upward] == [True]

    @property
    def may_be_budget(self) -> bool:
        """Whether its names and its one date suggest figures by period, as a budget or a target has."""
        # A second date would be the end of a line's own span, and a balance is no amount for a period.
        dates = [column.name for column in self.columns.values() if column.type == "date"]
        names = " ".join([self.name, self.label, *self.synonyms, self.primary_date or ""])
        return (
            dates == [self.primary_date]
            and not any(column.balance for column in self.columns.values())
            and bool(_BY_PERIOD.search(names.casefold()))
        )


@dataclass(frozen=True)
class Metric:
    """A named figure, as a piece of a step that reads `table`: `result` names one of its measures or derives.

    A measure may itself be another metric, on any table. `where` limits every measure, and `date` is the
    ref that periods apply to.
    """

    name: str
    label: str
    table: str
    result: str
    measures: tuple[Measure, ...]
    derive: tuple[Expression, ...] = ()
    where: tuple[Condition, ...] = ()
    date: str | None = None
    description: str = ""
    synonyms: tuple[str, ...] = ()
    percent: bool = False
    unit: str | None = None


@dataclass(frozen=True)
class Calendar:
    """The business's weeks and fiscal years. `week_start` counts from Monday, which is 0."""

    week_start: int = 0
    fiscal_start_month: int = 1
    fiscal_named_by: Literal["end", "start"] = "end"


@dataclass(frozen=True)
class Action:
    """A write that the app offers: creating or updating one record of `table`."""

    name: str
    verb: Literal["create", "update"]
    table: str
    fields: tuple[str, ...]
    required: tuple[str, ...] = ()
    target_key: str | None = None
    description: str = ""


@dataclass(frozen=True, eq=False)
class Catalogue:
    """The tables, metrics and actions that one user may use.

    It is equal only to itself, so it can key a cache. `fingerprint` is a digest of its content, which has no scope.
    The first of the `key_metrics` is what "best" and "top" rank by.
    """

    tables: Mapping[str, Table]
    metrics: Mapping[str, Metric] = field(default_factory=dict)
    calendar: Calendar = Calendar()
    app_prompt: str = ""
    restricted: tuple[str, ...] = ()
    actions: tuple[Action, ...] = ()
    fingerprint: str = ""
    key_metrics: tuple[str, ...] = ()
