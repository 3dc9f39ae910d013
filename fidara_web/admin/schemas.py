"""The bodies and replies of the admin's routes."""

from datetime import datetime
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, Field, StringConstraints, model_validator

from fidara_core.api.agent import Status
from fidara_core.catalogue.nodes import ValueType
from fidara_web.schemas import MAX_SQL_CHARACTERS, Id, Incoming, PlanJson, Rating, Title, Zone

Sql = Annotated[str, StringConstraints(min_length=1, max_length=MAX_SQL_CHARACTERS)]
QuestionText = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=500)]
StoredKind = Literal["metrics", "filters", "wording", "verified"]


class ColumnView(BaseModel):
    name: str
    label: str
    type: ValueType
    note: str
    synonyms: list[str]
    references: str | None
    hidden: bool
    computed: bool


class KeyView(BaseModel):
    """A column, of a table or of one of its parents, that says which record of the table `of` a row belongs to."""

    ref: str
    of: str
    label: str


class NamedView(BaseModel):
    """A metric or a named filter."""

    name: str
    label: str
    table: str
    description: str
    synonyms: list[str]


class TableView(BaseModel):
    name: str
    label: str
    description: str
    synonyms: list[str]
    primary_date: str | None
    defaults: list[str]
    columns: list[ColumnView]
    filters: list[NamedView]
    keys: list[KeyView]


class FaultView(BaseModel):
    """A part of the overlay, or a definition, that cannot be used."""

    place: str
    message: str


class CatalogueView(BaseModel):
    tables: list[TableView]
    metrics: list[NamedView]
    restricted: list[str]
    faults: list[FaultView]


class Confirmation(Incoming):
    """`confirm` accepts what a 409 warned of."""

    confirm: bool = False


class Intent(Confirmation):
    """With `new`, replacing a definition of the same name needs confirming too."""

    new: bool = False


class Wording(Incoming):
    label: Title | None = None
    description: Annotated[str, StringConstraints(max_length=2000)] = ""
    synonyms: list[Title] = Field([], max_length=50)


class MetricFields(Wording):
    table: str
    sql: Sql
    where: Annotated[str, StringConstraints(max_length=MAX_SQL_CHARACTERS)] | None = None
    date: str | None = None
    percent: bool = False
    unit: Title | None = None


class MetricRequest(MetricFields, Intent):
    pass


class AdminMetric(MetricFields):
    name: str


class MetricList(BaseModel):
    metrics: list[AdminMetric]


class FilterFields(Wording):
    sql: Sql
    date: str | None = None


class FilterRequest(FilterFields, Intent):
    pass


class AdminFilter(FilterFields):
    """`name` starts with the table's, as in invoices.overdue."""

    name: str
    table: str


class FilterList(BaseModel):
    filters: list[AdminFilter]


class WordingRequest(Wording, Intent):
    """What is left out or empty goes back to what the app and the overlay file say."""

    hidden: bool | None = None


class VerifiedRequest(Intent):
    """Ties a question to a plan: the one given, or that of one of the admin's own answers."""

    question: QuestionText
    message_id: Id | None = None
    plan: PlanJson | None = None

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        if (self.message_id is None) == (self.plan is None):
            raise ValueError("send either a message_id or a plan")
        return self


class VerifiedQuestion(BaseModel):
    """`reading` is null where the plan does not fit this admin's catalogue."""

    id: str
    question: str
    reading: str | None
    created_at: datetime


class VerifiedList(BaseModel):
    questions: list[VerifiedQuestion]


class DefinitionQuery(Incoming):
    kind: Literal["metrics", "filters"]
    name: str


class Dependents(BaseModel):
    """Each in words, such as: the metric “margin_rate”."""

    dependents: list[str]


class Version(BaseModel):
    """A definition as it was until `ended_at`. Saving `definition` under `name` restores it."""

    name: str
    definition: dict[str, Any]
    ended_at: datetime
    deleted: bool


class VersionList(BaseModel):
    versions: list[Version]


class Draft(Incoming):
    """A definition that is not saved. `definition` is the body that would save it."""

    kind: StoredKind
    name: str = ""
    definition: dict[str, Any]


class PreviewRequest(Incoming):
    question: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=4000)]
    draft: Draft | None = None
    timezone: Zone | None = None


class FailedQuestion(BaseModel):
    """A question and its repeats, which `people` users asked `count` times. The rest is of the latest time."""

    id: str
    question: str
    status: Status | Literal["thumbs_down"]
    feedback: Rating | None
    comment: str
    comments: list[str]
    count: int
    people: int
    created_at: datetime


class FailedList(BaseModel):
    questions: list[FailedQuestion]
