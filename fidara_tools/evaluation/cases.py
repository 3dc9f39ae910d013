"""Reads a folder of cases."""

import json
from collections.abc import Sequence
from datetime import date, datetime
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from fidara_core import StartupError
from fidara_core.text import YamlError, parse_yaml
from fidara_tools.evaluation.dates import fill_dates

Value = str | bool | int | float | date | datetime | None
Match = Literal["rows", "ordered", "figures", "text"]


class Exchange(BaseModel):
    """A message or a choice, and what should come of it. With nothing expected, any answer does."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    question: str | None = None
    choose: str | None = None
    sql: str | None = None
    rows: list[list[Value]] | None = None
    expect: Literal["ask", "refusal", "no_answer"] | None = None
    match: Match = "rows"
    blank_is_zero: bool = False

    @model_validator(mode="before")
    @classmethod
    def _short_rows(cls, data: Any) -> Any:
        """`rows: 42` is one value, and `rows: [a, b]` one column."""
        if not isinstance(data, dict) or data.get("rows") is None:
            return data
        rows = data["rows"] if isinstance(data["rows"], list) else [data["rows"]]
        return data | {"rows": [row if isinstance(row, list) else [row] for row in rows]}

    @model_validator(mode="after")
    def _one_of_each(self) -> Self:
        if bool(self.question) == bool(self.choose):
            raise ValueError("give either question or choose")
        if self.expectations > 1:
            raise ValueError("give only one of sql, rows and expect")
        if self.rows and (len({len(row) for row in self.rows}) > 1 or not self.rows[0]):
            raise ValueError("all rows must have the same number of values, one or more")
        return self

    @property
    def expectations(self) -> int:
        return sum(given is not None for given in (self.sql, self.rows, self.expect))


class Case(Exchange):
    """One conversation. `plan` is a stored plan that gives its last answer."""

    name: str
    user: str = "admin"
    plan: dict[str, Any] | None = None
    then: list[Exchange] = []

    @model_validator(mode="after")
    def _is_checked(self) -> Self:
        if not self.question:
            raise ValueError("a case starts with a question")
        if not self.exchanges[-1].expectations:
            raise ValueError("the last message needs sql, rows or expect")
        return self

    @property
    def exchanges(self) -> list[Exchange]:
        return [self, *self.then]

    def plan_on(self, today: date) -> Any:
        return json.loads(fill_dates(json.dumps(self.plan, default=str), today))


def load_cases(place: Path, only: Sequence[str] = ()) -> list[Case]:
    """Each is named `file/name`. A case with no name takes its question's."""
    if not place.exists():
        raise StartupError(f"There is no folder {place}.")
    files = sorted([*place.glob("*.yaml"), *place.glob("*.yml")]) if place.is_dir() else [place]
    cases = [case for path in files for case in _read(path)]
    if not cases:
        raise StartupError(f"{place} holds no cases. They go in .yaml files.")
    chosen = [c for c in cases if not only or any(text.casefold() in c.name.casefold() for text in only)]
    if not chosen:
        raise StartupError(f"No case's name holds {' or '.join(only)}.")
    return chosen


def _read(path: Path) -> list[Case]:
    try:
        entries = parse_yaml(path.read_bytes()) or []
    except OSError as error:
        raise StartupError(f"{path} cannot be read: {error.strerror}.") from None
    except YamlError as error:
        place = f" at line {error.line}" if error.line else ""
        raise StartupError(f"{path} is not valid YAML{place}: {error}.") from None
    if not isinstance(entries, list) or not all(isinstance(entry, dict) for entry in entries):
        raise StartupError(f"{path} must be a list of cases, each starting with a dash: `- question: ...`")
    cases = []
    for number, entry in enumerate(entries, 1):
        try:
            name = f"{path.stem}/{entry.get('name') or entry.get('question')}"
            cases.append(Case.model_validate(entry | {"name": name}))
        except ValidationError as error:
            fault = error.errors()[0]
            problem = "unknown key" if fault["type"] == "extra_forbidden" else fault["msg"]
            parts = (f"{path}, case {number}", ".".join(map(str, fault["loc"])), problem)
            raise StartupError(": ".join(filter(None, parts)).replace("Value error, ", "")) from None
    return cases
