"""How an answer was made, so that it can be made again with no model."""

from typing import Any

from pydantic import BaseModel

from fidara_core.ir.plan import Plan


class ToolCall(BaseModel):
    """A tool's name, with the arguments that it was called with."""

    tool: str
    arguments: dict[str, Any]


class Recipe(BaseModel):
    """All that a favorite or a share keeps: the plans or the tool call, and no row.

    Values in the plans may have come from rows, so a recipe never leaves the server; `question` holds none.
    `fingerprint` is the access under which those values were read. `file_ids` are the files that the plans
    read, which only their owner can open. `borrows_period` says that a period may have come from rows too.
    """

    question: str
    agent: str | None = None
    plans: list[Plan] = []
    call: ToolCall | None = None
    fingerprint: str | None = None
    file_ids: list[str] = []
    borrows_period: bool = False

    @property
    def holds_row_values(self) -> bool:
        return self.borrows_period or any(plan.holds_row_values for plan in self.plans)

    def runs_same(self, other: "Recipe") -> bool:
        """Whether both do the same, however they were asked for."""
        ours, theirs = (
            each.model_dump(exclude={"question", "agent", "fingerprint"}) for each in (self, other)
        )
        return ours == theirs

    def to_json(self) -> dict[str, Any]:
        return self.model_dump(mode="json", exclude_defaults=True)
