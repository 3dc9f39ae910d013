"""An answer as the API gives it and the store keeps it."""

from datetime import datetime
from typing import Any, Literal

from pydantic import BaseModel

from fidara_core.api.agent import Status
from fidara_core.api.files import FileLink
from fidara_core.api.jobs import JobView
from fidara_core.api.page import Pointer
from fidara_core.api.proposal import Proposal
from fidara_core.api.report import Report
from fidara_core.api.result import NameMatch
from fidara_core.ir.outline import AppliedDefault, AppliedFilter, ResultColumn

# Decimals, dates and integers past 2^53 travel as text.
WireCell = str | int | float | bool | None
ComponentKind = Literal[
    "text", "table", "chart", "stat", "detail", "timeline", "pivot", "heatmap", "dashboard",
    "clarification", "report", "waterfall"
]  # fmt: skip
ChartKind = Literal["bar", "line", "area", "pie", "scatter"]


class Component(BaseModel):
    """How to show the rows. Names are those of result columns.

    `x` is a chart's axis, a timeline's date, or the rows of a pivot or heatmap; `series` splits the figures
    `y` into lines, or into columns. `charts` are the kinds that suit the rows, the best first.
    `totals` holds the total of each column for which adding the rows is right. A waterfall's `y` are its
    changes and its levels. `explainable` says that one can ask why a figure changed.
    """

    kind: ComponentKind
    x: str | None = None
    series: str | None = None
    y: list[str] = []
    charts: list[ChartKind] = []
    totals: dict[str, WireCell] = {}
    drillable: bool = False
    explainable: bool = False


class AskOption(BaseModel):
    """One option of an ask, as the user sees it."""

    id: str
    label: str


class AskView(BaseModel):
    """A question to the user, with the options to click."""

    question: str
    options: list[AskOption]


class Part(BaseModel):
    """One result. `rows` is its first page."""

    title: str | None = None
    reading: str | None = None
    columns: list[ResultColumn] = []
    rows: list[list[WireCell]] = []
    row_count: int = 0
    complete: bool = True
    component: Component = Component(kind="text")
    defaults: list[AppliedDefault] = []
    filters: list[AppliedFilter] = []
    matches: list[NameMatch] = []
    notes: list[str] = []
    access_notes: list[str] = []
    as_of: datetime | None = None
    waterfall: list[dict[str, Any]] = []


class Answer(Part):
    """What a turn gives the user.

    `replayable` says that it can be re-run, saved and shared. `withheld` stands in for rows that were
    fetched with an access that the user no longer has.
    """

    conversation_id: str | None = None
    message_id: str | None = None
    agent: str | None = None
    status: Status
    text: str
    ask: AskView | None = None
    parts: list[Part] = []
    report: Report | None = None
    job: JobView | None = None
    proposal: Proposal | None = None
    pointer: Pointer | None = None
    card: dict[str, Any] | None = None
    suggestions: list[str] = []
    file: FileLink | None = None
    model_calls: int = 0
    replayable: bool = False
    withheld: bool = False


class Exchange(BaseModel):
    """A message of a chat with its answer, which is None while the turn runs."""

    message_id: str
    conversation_id: str
    question: str
    created_at: datetime
    answer: Answer | None
    rating: Literal["up", "down"] | None = None


class ConversationSummary(BaseModel):
    """A chat as the list of chats shows it."""

    id: str
    title: str
    created_at: datetime
    updated_at: datetime


class Conversation(ConversationSummary):
    """A chat with a page of its messages, the oldest first."""

    messages: list[Exchange]
    has_earlier: bool = False
