"""The plan: what a planner writes, and all that it can write.

It is flat, with no recursion and no unions of objects, so that every provider accepts its schema.
It keeps what the user said ("last month", a typed name, "me"); the clock, the stored names and the
user are applied on each run.

A *ref* names a column (`orders.total`, or `total` where only one table has it), or a derived value or
measure of the same step. A column of a parent table may be named without joining that table.
A column of an earlier one-row step (`overall.mean`) is a plain value.
"""

from typing import Any, Literal

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    StrictBool,
    StrictFloat,
    StrictInt,
    StrictStr,
    model_validator,
)

Scalar = StrictBool | StrictInt | StrictFloat | StrictStr
ValueType = Literal["string", "integer", "decimal", "number", "boolean", "date", "datetime"]
PeriodUnit = Literal["day", "week", "month", "quarter", "year", "fiscal_quarter", "fiscal_year"]


class Node(BaseModel):
    model_config = ConfigDict(
        extra="forbid", frozen=True, validate_by_name=True, serialize_by_alias=True, allow_inf_nan=False
    )

    @model_validator(mode="before")
    @classmethod
    def _null_is_absent(cls, data: Any) -> Any:
        return {k: v for k, v in data.items() if v is not None} if isinstance(data, dict) else data

    def to_json(self) -> dict[str, Any]:
        return self.model_dump(mode="json", exclude_defaults=True)


class Period(Node):
    """A run of whole days in the user's zone.

    Relative: `unit` and `offset` (0 is this one, -1 the last); `count` units end with that one. With
    `rolling`, they end today instead. Named: `unit`, `year` and `number` (month 3, quarter 2, ISO week 14);
    with no year it is the latest that has begun, moved by `offset` years. Absolute: `start` and `end`,
    ISO dates, both included, either one open. `to_date` stops at today's place in the last unit.
    """

    unit: PeriodUnit | None = None
    offset: int = 0
    count: int = 1
    rolling: bool = False
    to_date: bool = False
    year: int | None = None
    number: int | None = None
    start: str | None = None
    end: str | None = None


class Arg(Node):
    """One of: a ref; a value; a period (as a value, its last day); the asking user. Empty is null.

    A value takes the type of what it meets, so dates and exact decimals may be text; `type` forces one.
    `from_rows` marks a value that came from data rather than from the user: such a plan is never cached.
    `label` is how the reading words a value, such as the name of the record that a key stands for.
    """

    ref: str | None = None
    value: Scalar | None = None
    label: str | None = None
    type: ValueType | None = None
    period: Period | None = None
    user: Literal["id", "name"] | None = None
    from_rows: bool = False


class Condition(Node):
    """`op(ref, *args)`, where `op` is any function that gives true or false.

    With `period`, the ops are `in_period`, `gte` (since its start), `lte` (up to its end), `lt` and `gt`.
    Conditions of one list are ANDed, but those with the same `any` label are ORed first.
    `below` also admits every descendant of a matching row, in a table that refers to itself.
    """

    ref: str
    op: str
    args: list[Arg] = []
    period: Period | None = None
    any: str | None = None
    below: bool = False


class Order(Node):
    ref: str
    desc: bool = False


class Frame(Node):
    """The rows of a window, counted from the current one. An absent side is unbounded."""

    preceding: int | None = None
    following: int | None = None


class Expression(Node):
    """One named operation. It is worked out per row, or per group if it uses a measure.

    A window runs `within` partitions, by `order`. `along` names a date to run or compare along, and
    implies both: that order, within the other group keys. `against` picks the earlier period to compare.
    `unit` states the currency or unit that a product or quotient converts to.
    """

    name: str
    fn: str
    args: list[Arg] = []
    label: str | None = None
    period: Period | None = None
    along: str | None = None
    against: Literal["previous", "last_year"] = "previous"
    within: list[str] | None = None
    order: list[Order] = []
    frame: Frame | None = None
    unit: str | None = None


class Measure(Node):
    """An aggregate `fn` over `args`, or a `metric` of the catalogue, for the rows that meet `where`.

    It takes each row of its own table once per group, whatever else is joined. `count` of a table's name
    counts that table's rows; with no argument it counts the joined rows. `per` names another table whose
    rows are to be taken once each, or `*` for the joined rows. `whole` confirms that a parent's full amount
    is meant although its child's column groups or filters the step. `sum_anyway` confirms that a sum of prices,
    rates or percentages is meant.
    """

    name: str
    fn: str | None = None
    args: list[Arg] = []
    metric: str | None = None
    label: str | None = None
    where: list[Condition] = []
    distinct: bool = False
    per: str | None = None
    whole: bool = False
    sum_anyway: bool = False


class On(Node):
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
    """Reads a table or an earlier step.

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
    """The last step is the result.

    `verbatim` marks a plan read from an admin's SQL. It is grouped as written, and needs none of the
    confirmations that are asked of a planner. No planner may set it.
    """

    version: Literal[1] = 1
    steps: list[Step] = Field(min_length=1)
    verbatim: bool = False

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
