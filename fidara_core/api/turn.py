"""All that an agent or a tool is handed. It holds no token, no scope value and no webhook client."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Any, Protocol, TypeVar

from pydantic import BaseModel

from fidara_core.api.agent import Reply
from fidara_core.api.answer import Answer
from fidara_core.api.data import Data
from fidara_core.api.files import Files
from fidara_core.api.jobs import Jobs
from fidara_core.api.page import Page
from fidara_core.api.proposal import Proposer
from fidara_core.api.recipe import Recipe, ToolCall
from fidara_core.api.result import Result
from fidara_core.api.timers import Timers
from fidara_core.ir.plan import Plan
from fidara_core.user import User

Shape = TypeVar("Shape", bound=BaseModel)


@dataclass(frozen=True)
class Prompt:
    """What one call sends to the model.

    `instructions` never change, so that providers can cache them. `parts` follow, the steadiest first.
    """

    step: str
    instructions: str
    parts: Sequence[str]


class Model(Protocol):
    """The language model. Every call is counted against the turn."""

    @property
    def context_tokens(self) -> int:
        """The largest prompt allowed."""

    @property
    def sees_data(self) -> bool:
        """Whether rows and cells may be put in a prompt."""

    async def ask(self, prompt: Prompt, shape: type[Shape], *, fast: bool = False) -> Shape:
        """One call. Raises `BadReply`, whose text says what was wrong with it, or `ModelError`."""


class State(Protocol):
    """JSON kept by key, for one plug-in and one owner."""

    async def get(self, key: str) -> Any: ...

    async def put(self, key: str, value: Any) -> None: ...

    async def delete(self, key: str) -> None: ...

    async def items(self, prefix: str | tuple[str, ...] = "") -> Mapping[str, Any]:
        """The values whose keys start with the prefix, or with any of several, in the keys' order."""

    async def update(self, key: str, change: Callable[[Any], Any]) -> Any:
        """Replace a value with what `change` makes of it, with no other writer in between.

        It gives the new value, or None where the key has none.
        """

    async def of_anyone(self, key: str) -> Any:
        """The value that anyone in the tenant keeps under this key. The plug-in must decide who may see it."""


class Links(Protocol):
    """The links that users give their colleagues."""

    async def recipe(self, token: str) -> Recipe:
        """What a link of this tenant runs. Raises `NotFound`."""

    async def revoke(self, call: ToolCall) -> None:
        """End this user's links that run this call. For an admin, it ends everyone's in the tenant."""


class Plans(Protocol):
    """Plans kept for this turn's question: an admin's verified one first, then the cache."""

    async def find(self) -> Plan | None: ...

    async def keep(self, plan: Plan, shape: tuple[str, Plan] | None = None) -> None:
        """Cache a plan. The core declines where it or the question may hold something from rows.

        `shape` is the question and the plan with stand-ins for their values, for `find_shape`.
        """

    async def find_shape(self, wordings: Sequence[str]) -> tuple[str, Plan] | None:
        """The first of these wordings that a shape is cached under, with its unchecked plan."""

    async def approved(self) -> Sequence["Earlier"]:
        """The latest verified questions, and answers that this user gave a thumbs-up. Their plans are unchecked."""


@dataclass(frozen=True)
class Earlier:
    """An earlier answer of this chat, with its plan.

    With `passed_over`, a message has come since that got no answer.
    """

    question: str
    reading: str
    plan: Plan
    message_id: str = ""
    passed_over: bool = False


@dataclass(frozen=True)
class StoredAnswer:
    """One of the user's answers. `results` hold every row, as typed cells, one for each part."""

    question: str
    answer: Answer
    results: Sequence[Result]


@dataclass(frozen=True)
class Offer:
    """A call of `tool` that users can ask for by its `title`, such as a funnel that an admin has defined."""

    tool: str
    title: str
    description: str = ""
    arguments: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Site:
    """What the chat is called, its colour, and the address of the app that it sits in."""

    name: str
    accent: str
    app_url: str | None


class Tools(Protocol):
    """The tools that are open to agents, and need no capability beyond the calling agent's."""

    def describe(self) -> Mapping[str, str]:
        """Each tool's name and description."""

    async def offers(self) -> Sequence[Offer]: ...

    async def shortcut(self) -> Reply | None:
        """The reply of the first tool that recognises this turn's question, with no model."""

    async def call(self, name: str, arguments: Mapping[str, Any]) -> Any: ...


class Context(Protocol):
    """What a tool is handed. Using a handle whose capability was not declared raises an error."""

    @property
    def user(self) -> User: ...

    @property
    def is_admin(self) -> bool: ...

    @property
    def today(self) -> date:
        """In the user's zone."""

    @property
    def now(self) -> datetime:
        """By the clock that periods and timers go by."""

    @property
    def site(self) -> Site: ...

    @property
    def timers(self) -> Timers:
        """Needs `jobs`."""

    @property
    def data(self) -> Data:
        """Needs `read`."""

    @property
    def model(self) -> Model | None:
        """Needs `model`. None where no model is set."""

    @property
    def propose(self) -> Proposer:
        """Needs `propose`."""

    @property
    def page(self) -> Page:
        """Needs `page`."""

    @property
    def state(self) -> State:
        """This plug-in's, for this user."""

    @property
    def tenant_state(self) -> State:
        """This plug-in's, for all users of the tenant."""

    @property
    def links(self) -> Links:
        """Needs `read`."""

    @property
    def files(self) -> Files:
        """Needs `files`."""

    def settings(self, section: type[Shape]) -> Shape:
        """A settings section that a plug-in registered."""

    async def answer(self, message_id: str) -> StoredAnswer:
        """Needs `read`. Raises `NotFound`, or `Withheld` where the user's access has changed since."""

    async def recipe(self, message_id: str) -> Recipe:
        """Needs `read`. How to make one of the user's answers again. Raises `NotFound` or `Invalid`."""

    async def replay(self, recipe: Recipe) -> Reply:
        """Needs `read`. Run a recipe in this user's scope, whoever made it. A failure is the reply's status."""

    def recipe_of(self, plans: Sequence[Plan]) -> Recipe:
        """Needs `read`. A recipe for plans as they ran here, fit for other users. Raises `Invalid` if none is."""

    async def compose(self, reply: Reply, rows: int) -> Answer:
        """Needs `read`. The answer that a reply would give, with so many rows of each result. It is not stored."""


class Turn(Context, Protocol):
    """What an agent is handed."""

    @property
    def question(self) -> str:
        """The message, rewritten to stand alone where it leaned on earlier ones."""

    @property
    def earlier(self) -> Earlier | None:
        """The answer that this message asks to change, if it does."""

    @property
    def previous(self) -> Earlier | None:
        """The chat's latest answer, while no model has said whether this message is about it.

        It is None in a new chat, and where that answer is not the result of one plan that the user may still run.
        """

    def build_on_previous(self) -> None:
        """Say that the reply is made from `previous`, before running a plan. `earlier` is then that answer."""

    @property
    def plans(self) -> Plans:
        """Needs `read`."""

    @property
    def tools(self) -> Tools: ...

    @property
    def jobs(self) -> Jobs:
        """Needs `jobs`."""

    async def last_replayable(self) -> str | None:
        """The id of this chat's latest message that has a recipe: what "this" means."""

    async def last_card(self) -> dict[str, Any] | None:
        """The `card` of this chat's latest answer that has a card or a result."""

    def shows_model(self, cells: Iterable[object]) -> None:
        """Say which cells go into a prompt. A plan's values that come from them are then kept from other users."""

    @property
    def prepared(self) -> Any: ...

    @property
    def step(self) -> Callable[[str], None]:
        """Tell the user what is being done."""
