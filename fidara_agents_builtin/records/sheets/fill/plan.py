"""A fill, as a model writes it. It names columns and measures, and has no place for a result."""

from typing import Literal

from pydantic import Field

from fidara_core.ir import Condition, Node, Period


class Key(Node):
    """A column of the sheet that says which record, or which group, a row is about. `ref` is `table.column`."""

    column: str
    ref: str


class Target(Node):
    """What goes into some columns: a `metric`, an aggregate `fn` of `ref`, or else the record's own `ref`.

    `date` is what periods apply to. `period` holds where neither a column's name nor a row states one.
    """

    columns: list[str] = Field(min_length=1, max_length=200)
    table: str = ""
    metric: str | None = None
    fn: str | None = None
    ref: str | None = None
    where: list[Condition] = Field([])
    date: str | None = None
    period: Period | None = None

    @property
    def is_figure(self) -> bool:
        return bool(self.metric or self.fn)


class FillPlan(Node):
    """`grain` is how long the period is that a plain date in `period_column`, or in a header, stands for."""

    keys: list[Key] = Field([], max_length=5)
    period_column: str | None = None
    grain: Literal["day", "week", "month", "quarter", "year"] | None = None
    targets: list[Target] = Field(min_length=1, max_length=20)
    lift: list[str] = Field([])

    @property
    def columns(self) -> list[str]:
        return [name for target in self.targets for name in target.columns]

    @property
    def row_columns(self) -> list[str]:
        """The columns that say what a row is about."""
        return [*(key.column for key in self.keys), *filter(None, [self.period_column])]

    def renamed(self, old: str, new: str) -> "FillPlan":
        def name(column: str) -> str:
            return new if column.casefold() == old.casefold() else column

        return self.model_copy(
            update={
                "keys": [key.model_copy(update={"column": name(key.column)}) for key in self.keys],
                "period_column": self.period_column and name(self.period_column),
                "targets": [
                    t.model_copy(update={"columns": list(map(name, t.columns))}) for t in self.targets
                ],
            }
        )
