"""The plan: what a planner writes, and all that it can write.

It is flat, with no recursion and no unions of objects, so that every provider accepts its schema.
It keeps what the user said ("last month", a typed name, "me"); the clock, the stored names and the
user are applied on each run.

A *ref* names a column (`orders.total`, or `total` where only one table has it), or a derived value or
measure of the same step. A column of a parent table may be named without joining that table.
A column of an earlier one-row step (`overall.mean`) is a plain value.
"""

# ruff: noqa: RUF012 (these are pydantic models, which copy their defaults)
from typing import Any, Literal

from pydantic import (
    Field,
)

from fidara_core.catalogue.nodes import (
    Arg,
    Condition,
    Expression,
    Frame,
    Measure,
    Node,
    Order,
    Period,
    PeriodUnit,
    Scalar,
    ValueType,
)

# The nodes that metrics share are defined with the catalogue, and are as much a part of the plan.
__all__ = [
    "Arg",
    "Combine",
    "Condition",
    "Expression",
    "Frame",
    "Join",
    "Measure",
    "Node",
    "On",
    "Order",
    "Period",
    "PeriodUnit",
    "Plan",
    "Scalar",
    "Step",
    "ValueType",
]


class On(Node):
    """One condition of a join, which compares a value of each side."""

    left: str
    op: Literal["eq", "neq", "lt", "lte", "gt", "gte"] = "eq"
    right: str


class Join(Node):
    """Adds a table or an earlier step, along the declared key unless `on` names the columns.

    `left` keeps rows with no match. `has` and `has_no` only filter, and add no columns. `latest` takes the
    one row whose date, in the single `on` that is not `eq`, is the latest on or before the other side's.
    `via` names the key column where two keys compete. `where` limits the rows that can match.
    """

    table: str
    as_: str | None = Field(None, alias="as")
    kind: Literal["left", "inner", "full", "cross", "has", "has_no", "latest"] = "left"
    via: str | None = None
    on: list[On] = []
    where: list[Condition] = []


class Combine(Node):
    """A set operation with an earlier step. Columns pair up by position."""

    op: Literal["union", "union_all", "intersect", "except"]
    step: str


class Step(Node):
    """One query of a plan.

    Reads a table or an earlier step.

    Each condition in `where` applies as early as it can: to rows, then to groups, then after windows.
    Without `select`, a grouped step gives its keys, its measures and what it derives from them, and any other
    step gives the columns of `from` and what it derives. A column is named by the last part of its ref, or
    `table_column` where that would repeat a name. `combine` follows `distinct`, and precedes `order`.

    `lift` names business defaults (`orders.status`) to leave off. `fill` names a group key that is the start of
    a period, and adds the periods that have no rows. `balances_now` confirms that today's balances are meant
    although the step picks or groups its rows by past dates.
    """

    name: str
    from_: str = Field(alias="from")
    as_: str | None = Field(None, alias="as")
    join: list[Join] = []
    derive: list[Expression] = []
    where: list[Condition] = []
    group: list[str] = []
    measures: list[Measure] = []
    select: list[str] = []
    distinct: bool = False
    combine: list[Combine] = []
    order: list[Order] = []
    limit: int | None = Field(None, ge=0, le=10**9)
    offset: int = Field(0, ge=0, le=10**9)
    lift: list[str] = []
    fill: str | None = None
    balances_now: bool = False

    @property
    def own_names(self) -> list[str]:
        return [expression.name for expression in self.derive] + [measure.name for measure in self.measures]


class Plan(Node):
    """A query as a list of steps.

    The last step is the result.

    `verbatim` marks a plan read from an admin's SQL. It is grouped as written, and needs none of the
    confirmations that are asked of a planner. No planner may set it.

    `totals` marks the list of records behind a figure, and holds the refs of the columns to add up under it.
    """

    version: Literal[1] = 1
    steps: list[Step] = Field(min_length=1)
    verbatim: bool = False
    totals: list[str] | None = None

    def to_json(self) -> dict[str, Any]:
        return {"version": self.version, **super().to_json()}

    def conditions(self) -> list[Condition]:
        """Every condition, wherever it stands."""
        holders: list[Step | Join | Measure] = []
        for step in self.steps:
            holders += [step, *step.join, *step.measures]
        return [condition for holder in holders for condition in holder.where]

    def args(self) -> list[Arg]:
        """Every argument, wherever it stands."""
        holders: list[Condition | Expression | Measure] = [*self.conditions()]
        for step in self.steps:
            holders += [*step.derive, *step.measures]
        return [arg for holder in holders for arg in holder.args]

    @property
    def holds_row_values(self) -> bool:
        return any(arg.from_rows for arg in self.args())
