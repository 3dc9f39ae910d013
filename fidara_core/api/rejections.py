"""Requests that are turned down. Each has an HTTP status, a code, and a text that is fit for the user."""

from typing import ClassVar

from fidara_core.errors import FidaraError


class Rejected(FidaraError):
    """A request that is turned down."""

    status: ClassVar[int]
    code: ClassVar[str]


class Forbidden(Rejected):
    """A request that the user's role does not allow."""

    status, code = 403, "forbidden"


class NotFound(Rejected):
    """An object that does not exist, or is another user's."""

    status, code = 404, "not_found"


class Withheld(Rejected):
    """A refusal to show stored rows that were fetched with an access that the user no longer has."""

    status, code = 409, "access_changed"


class Conflict(Rejected):
    """What was asked no longer fits the state of things, as with an approval that is spent."""

    status, code = 409, "conflict"


class RowsChanged(Conflict):
    """Rows that were not stored had to be fetched again, and the app no longer gives the same ones."""

    code = "rows_changed"


class TooLarge(Rejected):
    """A request past a limit of size."""

    status, code = 413, "too_large"


class Invalid(Rejected):
    """A request that is well formed but cannot be carried out."""

    status, code = 422, "invalid"


class RateLimited(Rejected):
    """One request too many within a minute."""

    status, code = 429, "rate_limited"

    def __init__(self, text: str, retry_after: int) -> None:
        super().__init__(text)
        self.retry_after = retry_after
