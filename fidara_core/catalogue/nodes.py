"""The conditions, expressions and measures that both a catalogue's metrics and a plan's steps are made of."""

from typing import Any, Literal

from pydantic import (
    BaseModel,
    ConfigDict,
    StrictBool,
    StrictFloat,
    StrictInt,
    StrictStr,
    model_validator,
)

Scalar = StrictBool | StrictInt | StrictFloat | StrictStr
"""A constant as a plan's JSON holds it."""
ValueType = Literal["string", "integer", "decimal", "number", "boolean", "date", "datetime"]
"""The type of a column or value."""
PeriodUnit = Literal["day", "week", "month", "quarter", "year", "fiscal_quarter", "fiscal_year"]
"""A unit of the calendar that a period counts in."""

MIRRORED = {"eq": "eq", "neq": "neq", "lt": "gt", "lte": "gte", "gt": "lt", "gte": "lte"}
"""Each comparison, as it reads once its sides are swapped."""


class Node(BaseModel):
    """The base of a plan's parts: immutable, and with no unknown keys."""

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
    """An argument of a function.

    One of: a ref; a value; a period (as a value, its last day); the asking user. Empty is null.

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
    """A filter on rows: `op(ref, *args)`, where `op` is any function that gives true or false.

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
    """One sort key."""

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
