"""A schedule as it is kept, in the value of its timer, and what each of its runs notes."""

from datetime import datetime
from decimal import Decimal
from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from fidara_core import Recipe, Timer

AGENT = "watch"
KEY = "schedule/"
Outcome = Literal["delivered", "quiet", "failed", "refused", "mailed", "not_mailed", "no_address"]


class Threshold(BaseModel):
    """A test of an answer's one figure, or `of` its change against the period before.

    A change is in percent: `lt` -20 is a fall of more than 20%, and `beyond` 20 is as much either way.
    With `percent`, so is the threshold of a figure that is a percentage.
    """

    model_config = ConfigDict(extra="forbid")

    op: Literal["lt", "lte", "gt", "gte", "eq", "neq", "beyond"]
    value: Decimal = Field(max_digits=30, decimal_places=12)
    of: Literal["figure", "change"] = "figure"
    percent: bool = False

    @model_validator(mode="after")
    def _fits(self) -> Self:
        if self.of == "figure" and self.op == "beyond":
            raise ValueError("only a change can be beyond a value")
        if self.of == "change" and (
            self.op in ("eq", "neq") or (self.value > 0 if self.op in ("lt", "lte") else self.value < 0)
        ):
            raise ValueError("a fall is lt a negative value, and a rise is gt a positive one")
        return self


When = Threshold | Literal["new_rows"]


class Subject(BaseModel):
    """What is run: an answer's recipe, or a dashboard as it is at that time."""

    title: str
    recipe: Recipe | None = None
    dashboard_id: str | None = None


class Memory(BaseModel):
    """What an alert knows of its earlier checks. `seen` has a digest of each row, and never a value."""

    fired: bool = False
    calm_checks: int = 0
    seen: list[str] = []
    unit: str | None = None


class Schedule(BaseModel):
    """`condition` is `when` in words. `retries` counts the failed tries of the run that is due."""

    id: str
    subject: Subject
    cron: str
    timezone: str
    when: When | None = None
    condition: str = ""
    memory: Memory = Memory()
    failing: bool = False
    retries: int = 0

    def timer(self, at: datetime | None) -> Timer:
        return Timer(KEY + self.id, AGENT, at, self.model_dump(mode="json", by_alias=True), self.timezone)


class Note(BaseModel):
    """One line of a schedule's history. It holds nothing from rows."""

    outcome: Outcome
    title: str = ""
    is_alert: bool = False
    by_hand: bool = False
