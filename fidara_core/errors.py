"""Every error that Fidara raises on purpose.

FidaraError
├── StartupError        a setting, overlay or plug-in that stops the start
├── Unauthorized        verify did not accept the token
├── AppUnavailable      a webhook could not be reached, or its reply could not be read
│   └── NotSent         no connection was made, so the app cannot have acted
│       └── AppBusy     the call waited too long for its turn
├── BadCatalogue        the catalogue is malformed, so all of it is refused
├── StoreUnavailable    Fidara's own store is down, or full
├── HandOver            an agent cannot act on a message, so the default agent gets it
├── ModelError          the model gave nothing usable
│   └── BadReply        it answered, but not in the shape asked for
└── DataError           a plan gave no rows
    ├── PlanError       it is not valid; the text is written for its author
    │   └── NotInCatalogue   it names a table or column that this user lacks
    │       └── UnknownName   SQL does so, and the error carries the name
    ├── NotAvailable    an API refuses this user a table; no other plan is tried
    ├── QueryFailed     the app could not run it; the app's own text is never carried
    ├── TooManyRows     a calculation would rest on a cut result
    │   └── CutFetch     an API did not give all of a table
    ├── MissingData     rows that a figure depends on are absent, such as a day's exchange rate
    ├── NoMatch         no record has a typed name
    └── SeveralMatches  a typed name fits several records; it carries plans, so it is in api/result.py
"""

import re
from itertools import takewhile

_STEP_PREFIX = re.compile(r"^(Step '[^']*': )+")
_PLAN_VOCABULARY = re.compile(
    r"`|\b(steps?|plans?|measures?|derived?|args|joins?)\b|\bto_[a-z]+|funnel_", re.I
)


class FidaraError(Exception):
    """The base of every error that Fidara raises on purpose."""


class StartupError(FidaraError):
    """A fault in a setting, overlay or plug-in that stops the start."""


class Unauthorized(FidaraError):
    """The app did not accept the user's token."""


class AppUnavailable(FidaraError):
    """The app could not be reached, or its reply could not be read."""


class NotSent(AppUnavailable):
    pass


class AppBusy(NotSent):
    pass


class BadCatalogue(FidaraError):
    """The app's catalogue is malformed, so all of it is refused.

    The text names the fault for the operator's log. It may name a denied column, so no user sees it.
    """


class HandOver(FidaraError):
    """Raised by an agent's `run` that cannot act on the message. The default agent then gets it."""


class ModelError(FidaraError):
    """The model gave nothing usable."""


class BadReply(ModelError):
    """The model answered, but not in the shape that was asked for."""


class DataError(FidaraError):
    """The base of the errors that keep a plan from giving a result."""


class PlanError(DataError):
    """A plan is not valid. The text is written for its author."""

    def in_plain_words(self) -> str:
        """The text, up to where it speaks of the plan's parts: for someone who filled in a form. It may be empty."""
        sentences = re.split(r"(?<=\.) (?=[A-Z`])", _STEP_PREFIX.sub("", str(self)))
        return " ".join(takewhile(lambda sentence: not _PLAN_VOCABULARY.search(sentence), sentences))


class NotInCatalogue(PlanError):
    """A plan names a table or column that this user lacks."""


class UnknownName(NotInCatalogue):
    """SQL names a `table` that this user lacks, or a `column`. `table` is empty where SQL left it out."""

    def __init__(self, message: str, table: str = "", column: str | None = None) -> None:
        super().__init__(message)
        self.table, self.column = table, column


class NotAvailable(DataError):
    """The app's API refuses this user a table. No other plan is tried."""


class QueryFailed(DataError):
    """The app could not run a query. The app's own text is never carried."""


class TooManyRows(DataError):
    """A calculation needs more than `limit` rows, so it would rest on a cut result."""

    def __init__(self, limit: int) -> None:
        super().__init__(f"The calculation needs more than {limit} rows.")
        self.limit = limit


class CutFetch(TooManyRows):
    def __init__(self, table: str, rows: int) -> None:
        super().__init__(rows)
        self.args = (f"The app did not give all the rows of {table}.",)


class MissingData(DataError):
    """Rows that a figure depends on are absent, such as a day's exchange rate. The text is fit for the user."""


class NoMatch(DataError):
    """No record has a typed name. `access_notes` say how the user's access narrowed the search, if it did."""

    def __init__(self, typed: str, label: str, access_notes: tuple[str, ...] = ()) -> None:
        super().__init__(f"No {label} matches {typed!r}.")
        self.typed, self.label, self.access_notes = typed, label, access_notes

    def anew(self) -> "NoMatch":
        """An equal error that is another object, to raise at a later point."""
        return NoMatch(self.typed, self.label, self.access_notes)


class StoreUnavailable(FidaraError):
    pass
