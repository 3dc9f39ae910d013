"""What the user has answered so far, and the question that is put next."""

from collections.abc import Mapping
from typing import Any, Literal

from pydantic import BaseModel

from fidara_agents_builtin.records.sheets.fill.plan import Target
from fidara_core import Ask, Choice, FidaraError
from fidara_core.ir import Period, Scalar

Job = Literal["import", "fill", "compare", "total", "refresh"]
Split = Literal["month", "quarter", "year"]


class When(BaseModel):
    """A period, or with None all time. `split` gives each month, quarter or year of it a column."""

    period: Period | None = None
    split: Split | None = None


class Answers(BaseModel):
    """The user's picks for one job on one file. The job starts afresh from them after each pick.

    `columns` and `constants` are by an action's field. `keys` and `figures` are by the sheet's column, and None
    leaves it out. `place` is the first of the columns to fill or compare, where there was a choice.
    """

    file_id: str
    request: str = ""
    job: Job | None = None
    sheet: str | None = None
    action: str | None = None
    columns: dict[str, str] = {}
    constants: dict[str, Scalar] = {}
    keys: dict[str, str | None] = {}
    figures: dict[str, Target | None] = {}
    place: str | None = None
    when: When | None = None

    def with_pick(self, pick: Mapping[str, Any]) -> "Answers":
        known = self.model_dump(mode="json")
        for name, value in pick.items():
            known[name] = (
                known[name] | value if name in ("columns", "constants", "keys", "figures") else value
            )
        return Answers.model_validate(known)


class OpenQuestion(FidaraError):
    """Raised where a job cannot go on without the user. `options` maps labels to what each adds to the answers."""

    def __init__(self, question: str, options: Mapping[str, Mapping[str, Any]]) -> None:
        super().__init__(question)
        self.question, self.options = question, options

    def as_ask(self, answers: Answers) -> Ask:
        choices = [Choice(label, pick) for label, pick in self.options.items()]
        return Ask(self.question, choices, {"about": "guided", "answers": answers.model_dump(mode="json")})
