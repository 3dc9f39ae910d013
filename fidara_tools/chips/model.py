"""What the chips' routes take and give, and what each kind of chip works on."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from fidara_core import Data
from fidara_tools.editing.steps import MISFITS
from fidara_tools.followups.subject import Subject

Kind = Literal["period", "group", "filter", "top"]
MOST_VALUES = 50


class Chip(BaseModel):
    """One part of an answer's plan. `picks` says how a filter is changed: by its values, or by a number."""

    kind: Kind
    id: str = ""
    label: str
    changeable: bool = False
    removable: bool = False
    picks: Literal["one", "several", "number"] = "one"


class ChipOption(BaseModel):
    """What a chip can be set to. Where a filter is being added, it is a field, and `picks` is how that is set."""

    value: str
    label: str
    chosen: bool = False
    picks: Literal["one", "several", "number"] = "one"


class ChipOptions(BaseModel):
    """`more` says that a search would find others. `op` is how the filter now tests its chosen values."""

    options: list[ChipOption]
    more: bool = False
    op: str = "in"


class Change(BaseModel):
    """Sets the chip `id` to `values`. With no values it removes the chip."""

    kind: Kind
    id: str = Field("", max_length=300, description="A chip, a field to filter by, or nothing to add a chip.")
    values: list[Annotated[str, Field(max_length=500)]] = Field([], max_length=MOST_VALUES)
    op: Literal["in", "not_in", "gt", "gte", "lt", "lte"] = "in"


@dataclass(frozen=True)
class Editing:
    """One answer's plan, and the user who is changing it."""

    subject: Subject
    data: Data
    locale: str

    def fits(self, change: Callable[..., Subject], *arguments: object) -> bool:
        """Whether a change gives a valid plan. It reads no data."""
        try:
            self.data.check(change(self.subject, *arguments).plan)
        except MISFITS:
            return False
        return True
