"""A route as data. Mounting, the checks on a request and the OpenAPI document all derive from it."""

import codecs
import inspect
import re
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any, Self, TypeVar, get_type_hints

from aiohttp import hdrs, web
from pydantic import BaseModel, ValidationError
from pydantic_core import from_json

from fidara_core.api.rejections import Invalid
from fidara_core.errors import Unauthorized
from fidara_core.runtime import Fidara
from fidara_core.session.session import Session
from fidara_core.text import without_half_pairs
from fidara_core.text.bad_input import first_fault
from fidara_web.problems import BadRequest
from fidara_web.queries import preferences
from fidara_web.schemas import Preferences
from fidara_web.wording import USER_LOCALE, say

PREFIX = "/api/fidara"

Shape = TypeVar("Shape", bound=BaseModel)
Declared = TypeVar("Declared", bound=Callable[..., Awaitable[Any]])


@dataclass(frozen=True)
class Call:
    """A request whose token the app has accepted."""

    request: web.Request
    fidara: Fidara
    session: Session
    preferences: Preferences

    @classmethod
    async def verified(cls, request: web.Request, fidara: Fidara) -> Self:
        scheme, _, token = request.headers.get(hdrs.AUTHORIZATION, "").partition(" ")
        if scheme.lower() != "bearer" or not token.strip() or not token.isprintable():
            raise Unauthorized
        session = await fidara.visit(token.strip())
        chosen = Preferences.model_validate(await preferences.read(fidara.store, session.user))
        session.prefer(locale=chosen.locale, timezone=chosen.timezone)
        request[USER_LOCALE] = session.user.locale
        return cls(request, fidara, session, chosen)

    @property
    def locale(self) -> str:
        return self.session.user.locale

    def use_timezone(self, name: str | None) -> None:
        """The browser's zone, which gives way to a preference."""
        if not self.preferences.timezone:
            self.session.use_timezone(name)

    async def json(self) -> dict[str, Any]:
        raw = (await self.request.read()).removeprefix(codecs.BOM_UTF8)
        try:
            body = from_json(without_half_pairs(raw.strip()) or b"{}", allow_inf_nan=False)
        except ValueError as error:
            raise BadRequest(say("not_json", self.locale, fault=error)) from None
        if not isinstance(body, dict):
            raise BadRequest(say("not_an_object", self.locale))
        return body


@dataclass(frozen=True)
class Route:
    """One method and path of the API.

    `handle` gives JSON, a model, a `File`, None for 204, or a response of its own whose type is `media_type`.
    """

    method: str
    path: str
    handle: Callable[[Call], Awaitable[Any]]
    summary: str
    body: type[BaseModel] | None = None
    query: type[BaseModel] | None = None
    reply: type[BaseModel] | None = None
    media_type: str | None = None
    takes_file: bool = False

    @property
    def is_admin(self) -> bool:
        """Decided by the path, so that no route under /admin can forget to ask."""
        return self.path.split("/")[1] == "admin"


def path_names(path: str) -> list[str]:
    return re.findall(r"\{(\w+)\}", path)


def path_shape(path: str) -> str:
    """Without the names of its fields, since `/messages/{id}` and `/messages/{mid}` fit the same requests."""
    return re.sub(r"\{(?:[^{}]|\{[^{}]*\})*\}", "{}", path)


class Routes(list[Route]):
    def add(self, method: str, path: str, media_type: str | None = None) -> Callable[[Declared], Declared]:
        """Declare a handler. It takes the call, the path's `{names}`, and a `body` or `query` if it has one.

        Their annotations check the request, and its docstring is the route's summary.
        """

        def declare(handler: Declared) -> Declared:
            hints = get_type_hints(handler)
            body, query = hints.get("body"), hints.get("query")

            async def handle(call: Call) -> Any:
                arguments: dict[str, Any] = dict(call.request.match_info)
                if body:
                    arguments["body"] = checked(body, await call.json(), call.locale)
                if query:
                    arguments["query"] = checked(query, dict(call.request.query), call.locale)
                return await handler(call, **arguments)

            reply = hints["return"] if issubclass(hints["return"], BaseModel) else None
            self.append(
                Route(method, path, handle, inspect.getdoc(handler) or "", body, query, reply, media_type)
            )
            return handler

        return declare


def checked(shape: type[Shape], values: dict[str, Any], locale: str = "en") -> Shape:
    try:
        return shape.model_validate(values)
    except ValidationError as error:
        raise Invalid(first_fault(error, locale)) from None
