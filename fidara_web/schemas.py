"""The bodies and queries of the HTTP API. A tool's routes keep their models beside the tool."""

from datetime import datetime
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, model_validator

from fidara_core.api.answer import Answer, ConversationSummary, Exchange, WireCell
from fidara_core.api.roles import SwitchIcon
from fidara_core.turn.history import THREAD_MESSAGES

MAX_PAGE_ROWS = 1000
MAX_SQL_CHARACTERS = 50_000
LANGUAGE_TAG = r"^[A-Za-z]{2,3}(-[A-Za-z]{4})?(-([A-Za-z]{2}|[0-9]{3}))?$"

Id = Annotated[str, StringConstraints(min_length=1, max_length=100)]
Title = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)]
Zone = Annotated[str, StringConstraints(max_length=64)]
Index = Annotated[int, Field(ge=0, le=10**9)]
Rating = Literal["up", "down"]
PlanJson = dict[str, Any]


class Incoming(BaseModel):
    """What a client sends. A misspelt key is refused, since ignoring it would change the meaning."""

    model_config = ConfigDict(extra="forbid")


class Problem(BaseModel):
    code: str
    message: str


class ErrorReply(BaseModel):
    error: Problem


class Health(BaseModel):
    status: Literal["ok"] = "ok"


class PageConfig(BaseModel):
    """What the chat screen knows before any token is verified."""

    product_name: str
    accent: str
    frame_ancestors: list[str]


class Preferences(Incoming):
    """A null `locale` or `timezone` follows the app's."""

    theme: Literal["system", "light", "dark"] = "system"
    locale: Annotated[str, StringConstraints(max_length=35, pattern=LANGUAGE_TAG)] | None = None
    timezone: Zone | None = None


class FileTaker(BaseModel):
    """An agent that takes files. Among its `extensions`, `*` stands for any file that no agent lists."""

    agent: str
    label: str
    extensions: list[str]
    sheet_panel: bool


class AgentSwitch(BaseModel):
    """A switch beside the message box. While it is on, a message is sent with this `agent`."""

    agent: str
    label: str
    hint: str
    placeholder: str
    icon: SwitchIcon
    reads_files: bool


class Me(BaseModel):
    """The user, and what the screen is to draw for them.

    `locale` and `timezone` are those in force, preferences applied. `research` says that one of the `switches`
    starts a background job.
    """

    user_id: str
    display_name: str
    role: str
    is_admin: bool
    locale: str
    timezone: str
    model_set: bool
    file_takers: list[FileTaker]
    switches: list[AgentSwitch]
    research: bool
    public_shares: bool
    plugins: list[str]
    product_name: str
    accent: str
    app_url: str | None
    max_message_characters: int
    preferences: Preferences


class ChatRequest(Incoming):
    message: str | None = None
    choice: Id | None = None
    conversation_id: Id | None = None
    timezone: Zone | None = None
    file_ids: list[Id] = Field([], max_length=10)
    agent: Id | None = None

    @model_validator(mode="after")
    def _message_or_choice(self) -> Self:
        if bool((self.message or "").strip()) == (self.choice is not None):
            raise ValueError("send either a message or a choice")
        return self


class PageEvent(BaseModel):
    probe: str


class StepEvent(BaseModel):
    text: str
    conversation_id: str
    message_id: str


class MessageAnswer(Answer):
    """The answer to a message of a conversation. Unlike that to a plan run by itself, it always has both ids."""

    conversation_id: str
    message_id: str

    @classmethod
    def of(cls, answer: Answer) -> "MessageAnswer":
        return cls.model_construct(**dict(answer))


class Message(BaseModel):
    """A question and its answer. A `pending` one has no answer yet; a `withheld` one has lost its rows."""

    id: str
    conversation_id: str
    question: str
    created_at: datetime
    state: Literal["pending", "done", "withheld"]
    answer: MessageAnswer | None
    feedback: Rating | None = None

    @classmethod
    def of(cls, exchange: Exchange) -> Self:
        answer = exchange.answer
        return cls(
            id=exchange.message_id,
            conversation_id=exchange.conversation_id,
            question=exchange.question,
            created_at=exchange.created_at,
            state="pending" if answer is None else "withheld" if answer.withheld else "done",
            answer=MessageAnswer.of(answer) if answer else None,
            feedback=exchange.rating,
        )


class Conversation(ConversationSummary):
    """A page of a chat. If it `has_earlier` messages, ask for those `before` its first one."""

    messages: list[Message]
    has_earlier: bool


class ThreadQuery(Incoming):
    before: Id | None = None
    limit: int = Field(THREAD_MESSAGES, ge=1, le=200)


class ListQuery(Incoming):
    offset: Index = 0
    limit: int = Field(100, ge=1, le=200)


class ConversationQuery(ListQuery):
    q: Annotated[str, StringConstraints(max_length=200)] = ""


class ConversationList(BaseModel):
    conversations: list[ConversationSummary]


class Rename(Incoming):
    title: Title


class PartQuery(Incoming):
    part: Index = 0


class RowsQuery(PartQuery):
    offset: Index = 0
    limit: int = Field(100, ge=1, le=MAX_PAGE_ROWS)
    sort: str | None = None
    desc: bool = False


class Rows(BaseModel):
    """A page of rows. Large cells make it shorter than was asked, so go on from `next_offset` until that is null."""

    next_offset: int | None
    rows: list[list[WireCell]]
    row_count: int


class PlanReply(BaseModel):
    plan: PlanJson


class RunRequest(Incoming):
    conversation_id: Id | None = None
    timezone: Zone | None = None


class RerunRequest(Incoming):
    timezone: Zone | None = None


class DrillRequest(RerunRequest):
    """`row` counts in the order that `sort` and `desc` give, as when paging."""

    row: Index
    part: Index = 0
    sort: str | None = None
    desc: bool = False


class EditRequest(RerunRequest):
    change: dict[str, Any] = Field(
        description="The chip's `kind` and `id`, its new `values`, and a filter's `op`."
    )


class WhyRequest(RerunRequest):
    """With no `row`, it is about the figure of all rows. `column` names the figure, if there are several."""

    row: Index | None = None
    part: Index = 0
    column: str | None = None
    sort: str | None = None
    desc: bool = False


class LiftRequest(RerunRequest):
    lift: Annotated[str, StringConstraints(min_length=1, max_length=500)]
    part: Index = 0


class FeedbackRequest(Incoming):
    rating: Rating | None
    comment: Annotated[str, StringConstraints(max_length=2000)] = ""


class FavoriteRequest(Incoming):
    message_id: Id
    title: Title | None = None


class FavoriteRename(Incoming):
    title: Title


class Favorite(BaseModel):
    id: str
    title: str
    message_id: str
    created_at: datetime


class FavoriteList(BaseModel):
    favorites: list[Favorite]


class ShareRequest(Incoming):
    """One of the two."""

    message_id: Id | None = None
    dashboard_id: Id | None = None


class Share(BaseModel):
    token: str
    question: str
    created_at: datetime


class ShareList(BaseModel):
    shares: list[Share]


class RunPlanRequest(Incoming):
    plan: PlanJson
    timezone: Zone | None = None


class EraseRequest(Incoming):
    user_id: Annotated[str, StringConstraints(min_length=1, max_length=1000)] | None = None
    whole_tenant: bool = Field(False, strict=True)

    @model_validator(mode="after")
    def _one_subject(self) -> Self:
        if self.whole_tenant == (self.user_id is not None):
            raise ValueError("send either a user_id, or whole_tenant as true")
        return self


class Erased(BaseModel):
    """How many rows of each table were touched."""

    rows: dict[str, int]
