"""Jobs that run at a set time, in their user's own scope, while that user is not signed in."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal, Protocol

from fidara_core.api.agent import Reply


@dataclass(frozen=True)
class Timer:
    """A call of `agent`'s `on_time` at the moment `at`. With None, it is paused.

    `key` names it among this plug-in's timers for this user, and `value` is the plug-in's own JSON.
    Periods are worked out in `timezone`, by default the user's. The core fills in `stop_url`, a page that
    pauses the timer with no sign-in, where `FIDARA_PUBLIC_URL` is set.
    """

    key: str
    agent: str
    at: datetime | None
    value: Any = None
    timezone: str | None = None
    stop_url: str | None = None


@dataclass(frozen=True)
class Due:
    """A timer whose time has come, or that was run `by_hand`.

    `email` is the address that the app has just given for the user. With a `fault`, the app has turned the user
    down or could not be asked, and no data can be read. `message_id` is the id that a reply will have.
    """

    timer: Timer
    message_id: str
    by_hand: bool = False
    email: str | None = None
    fault: Literal["refused", "unreachable"] | None = None


@dataclass(frozen=True)
class Done:
    """What a timer's run leaves behind. It is stored whole or not at all, and at most once for each due time.

    The timer ends unless it is among `timers`, which are set. A `note` is JSON that is kept as a `TimerRun`, and
    must hold nothing from rows. With it, a `reply` is stored as the answer to `question` in a chat of its own.
    The run joins the history of the timer whose key is `about`, by default its own.
    """

    timers: Sequence[Timer] = ()
    note: Any = None
    question: str = ""
    reply: Reply | None = None
    about: str | None = None


@dataclass(frozen=True)
class TimerRun:
    """A past run of the timer `key`. Where it left a reply, `id` is that message's and its chat's."""

    id: str
    key: str
    at: datetime
    note: Any
    has_reply: bool


class Timers(Protocol):
    """This plug-in's timers for this user."""

    async def available(self) -> bool:
        """Whether the app can be asked about a user who is not signed in."""

    async def set(self, timer: Timer) -> None:
        """Add or replace a timer. Raises `Invalid` unless timers are available."""

    async def get(self, key: str) -> Timer | None: ...

    async def all(self, prefix: str = "") -> Sequence[Timer]:
        """Those whose keys start with the prefix, the oldest first."""

    async def of_everyone(self, prefix: str = "") -> Sequence[Timer]:
        """The same for all users of the tenant. Raises `Forbidden` unless this one is an admin."""

    async def move(self, key: str, at: datetime | None) -> None:
        """Change only its time. As with `set` and `cancel`, a run that is under way is dropped."""

    async def cancel(self, key: str) -> None: ...

    async def run_now(self, key: str) -> Done:
        """Run it as the clock would. It counts as a turn. Raises `Conflict` while it is running."""

    async def runs(self, key: str | None = None, *, replies: bool = False) -> Sequence[TimerRun]:
        """The latest 100 runs of one timer or of all, the newest first. With `replies`, only those that left one."""
