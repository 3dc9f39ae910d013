"""The contract between the core and the app behind it. `fidara_core.sources` makes it public."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol, runtime_checkable

from fidara_core.api.result import Row
from fidara_core.emit.hints import Hint
from fidara_core.ir.plan import Scalar
from fidara_core.user import Caller


@dataclass(frozen=True)
class Fetched:
    """The rows of one SQL query. They are `truncated` if the app left some out."""

    rows: Sequence[Mapping[str, Any]]
    truncated: bool = False


class Source(Protocol):
    """The connection to the app: it says who a user is, what they may see, and what a query gives.

    Each method raises `AppUnavailable` when the app cannot be reached or understood.
    """

    @property
    def needs_token(self) -> bool:
        """Whether the catalogue and queries take the user's token, which a stored job does not have."""

    async def verify(self, token: str) -> Caller:
        """Raises `Unauthorized`."""

    async def catalogue(self, caller: Caller) -> bytes:
        """The catalogue's JSON, unparsed, so that an unchanged one costs only a hash."""

    async def query(self, caller: Caller, sql: str, params: Sequence[Scalar]) -> Fetched:
        """Raises `QueryFailed`. JSON numbers with a fraction arrive as `Decimal`."""

    async def close(self) -> None: ...


@dataclass(frozen=True)
class TableRows:
    """The rows read from one table. Datetimes are in UTC. `cut` says why some are missing, if any are.

    `marks` has a short digest of each row together with its record's key. Where a record says when it was last
    edited, a digest of its key and one of that revision follow, each after a dot.
    """

    rows: list[Row]
    cut: str | None
    marks: list[str]
    # The columns in which a value did not fit its type, and was given as None.
    unreadable: frozenset[str] = frozenset()
    # Whether the app refused this user a part of the table. Answers then say that access limits them.
    limited: bool = False


class Tables(Protocol):
    """One user's tables, for the length of one request."""

    async def read(
        self, name: str, columns: Sequence[str], hints: Sequence[Hint], *, part: bool
    ) -> TableRows:
        """Unless a `part` of the rows is of use, it may give up early. Raises `NotAvailable` if refused."""


@runtime_checkable
class Tabular(Protocol):
    """A source that takes no SQL. It gives tables, scoped by the app itself, and the local engine does the rest."""

    def tables_for(self, caller: Caller) -> Tables: ...


@runtime_checkable
class Writable(Protocol):
    """A source that takes writes. Any other is read-only, whatever its catalogue declares."""

    async def write(self, caller: Caller, request: Mapping[str, Any]) -> Mapping[str, Any]:
        """One call, never repeated. Raises `NotSent` only where the request cannot have reached the app."""


@runtime_checkable
class KnowsUsers(Protocol):
    """A source that can be asked about a user who is not signed in. Any other has no timers."""

    async def user(self, caller: Caller) -> tuple[Caller, str | None]:
        """The user as they are now, and their mail address. Raises `Unauthorized`."""
