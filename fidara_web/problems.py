"""Every failure of a request, turned into one shape and a status."""

import logging
from http import HTTPStatus

from aiohttp import hdrs, web
from aiohttp.typedefs import Handler
from pydantic import BaseModel

from fidara_core.api.rejections import RateLimited, Rejected
from fidara_core.errors import (
    AppBusy,
    AppUnavailable,
    BadCatalogue,
    DataError,
    FidaraError,
    PlanError,
    Unauthorized,
)
from fidara_core.turn.failures import explain
from fidara_web.schemas import ErrorReply, Problem
from fidara_web.wording import locale_of, say

MAX_BODY_BYTES = 2**20
log = logging.getLogger(__name__)

_PROTOCOL_PROBLEMS = {404: "not_found", 405: "method_not_allowed", 413: "too_large"}


class BadRequest(Rejected):
    status, code = 400, "bad_request"


class Explained(Exception):
    """A refusal whose body has more to say than its `error`."""

    def __init__(self, status: int, body: BaseModel) -> None:
        super().__init__(status)
        self.status, self.body = status, body


@web.middleware
async def as_problems(request: web.Request, handler: Handler) -> web.StreamResponse:
    try:
        return await handler(request)
    except web.HTTPError as error:
        code = _PROTOCOL_PROBLEMS.get(error.status)
        known = (
            (code, say(code, locale_of(request)))
            if code
            else (HTTPStatus(error.status).name.lower(), error.reason)
        )
        allowed = {"Allow": error.headers[hdrs.ALLOW]} if hdrs.ALLOW in error.headers else {}
        return problem(error.status, *known, headers=allowed)
    except (web.RequestPayloadError, ConnectionError):
        return problem(400, "bad_request", say("unreadable", locale_of(request)))
    except Explained as error:
        return web.json_response(text=error.body.model_dump_json(), status=error.status)
    except FidaraError as error:
        return _explained(error, locale_of(request))
    except Exception:
        log.exception("A request failed.")
        return problem(500, "internal", say("internal", locale_of(request)))


def _explained(error: FidaraError, locale: str) -> web.Response:
    match error:
        case Rejected():
            wait = {"Retry-After": str(error.retry_after)} if isinstance(error, RateLimited) else {}
            return problem(error.status, error.code, str(error), headers=wait)
        case Unauthorized():
            message = say("unauthorized", locale)
            return problem(401, "unauthorized", message, headers={"WWW-Authenticate": "Bearer"})
        case PlanError():
            return problem(422, "invalid", str(error))
        case DataError():
            return problem(422, "invalid", explain(error, locale).text)
        case AppBusy():
            return problem(503, "app_unavailable", explain(error, locale).text)
        case AppUnavailable():  # The chat's wording says that the message is kept, and here none was.
            return problem(503, "app_unavailable", say("app_unavailable", locale))
        case BadCatalogue():
            return problem(503, "app_unavailable", explain(error, locale).text)
        case _:
            return problem(503, "unavailable", explain(error, locale).text)


def problem(status: int, code: str, message: str, headers: dict[str, str] | None = None) -> web.Response:
    body = ErrorReply(error=Problem(code=code, message=message))
    return web.json_response(text=body.model_dump_json(), status=status, headers=headers)
