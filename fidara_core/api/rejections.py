"""Requests that are turned down. Each has an HTTP status, a code, and a text that is fit for the user."""

from typing import ClassVar

from fidara_core.errors import FidaraError


class Rejected(FidaraError):
    status: ClassVar[int]
    code: ClassVar[str]


class Forbidden(Rejected):
    status, code = 403, "forbidden"


class NotFound(Rejected):
    """Also what another user's object looks like."""

    status, code = 404, "not_found"


class Withheld(Rejected):
    """Stored rows that were fetched with an access that the user no longer has."""

    status, code = 409, "access_changed"


class Conflict(Rejected):
    """What was asked no longer fits the state of things, as with an approval that is spent."""

    status, code = 409, "conflict"


class TooLarge(Rejected):
    status, code = 413, "too_large"


class Invalid(Rejected):
    status, code = 422, "invalid"


class RateLimited(Rejected):
    status, code = 429, "rate_limited"

    def __init__(self, text: str, retry_after: int) -> None:
        super().__init__(text)
        self.retry_after = retry_after
