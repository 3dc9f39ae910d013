"""Routes for the tools that plug-ins open to HTTP."""

from functools import partial
from typing import Any

from pydantic import BaseModel, create_model

from fidara_core.api.agent import Reply
from fidara_core.api.answer import Answer
from fidara_core.api.recipe import Recipe
from fidara_core.api.tool import Http, Tool
from fidara_core.registry import Registry
from fidara_web.queries import curated
from fidara_web.routing import Call, Route, path_names
from fidara_web.schemas import MessageAnswer
from fidara_web.uploads import read_upload


def tool_routes(registry: Registry) -> list[tuple[str, Route]]:
    """Each with the name of its plug-in."""
    return [
        (each.plugin, _route(each.item, each.item.http)) for each in registry.tools.values() if each.item.http
    ]


def _route(tool: Tool, http: Http) -> Route:
    takes_file = http.takes == "file"
    rest = None if takes_file else _outside_the_path(tool.arguments, http.path)
    has_body = http.method not in ("GET", "DELETE")
    returns = {Reply: Answer, Recipe: MessageAnswer}.get(tool.returns, tool.returns)
    media_type = "application/octet-stream" if http.gives == "file" else "application/json"
    return Route(
        http.method,
        http.path,
        partial(_call, tool.name, takes_file, tool.admin_only and http.method in ("PUT", "DELETE")),
        tool.description,
        body=rest if has_body else None,
        query=None if has_body else rest,
        reply=returns if isinstance(returns, type) and issubclass(returns, BaseModel) else None,
        media_type=None if returns is type(None) else media_type,
        takes_file=takes_file,
    )


def _outside_the_path(arguments: type[BaseModel], path: str) -> type[BaseModel] | None:
    """For the OpenAPI document. The core checks the arguments as a whole."""
    fields: dict[str, Any] = {
        name: (field.annotation, field)
        for name, field in arguments.model_fields.items()
        if name not in path_names(path)
    }
    return create_model(f"{arguments.__name__}Request", **fields) if fields else None


async def _call(name: str, takes_file: bool, redefines: bool, call: Call) -> Any:
    if takes_file:
        await call.fidara.count_as_turn(call.session)
    body = {"file": await read_upload(call.request)} if takes_file else await call.json()
    arguments = {**call.request.query, **body, **call.request.match_info}
    if isinstance(zone := arguments.get("browser_timezone"), str):
        call.use_timezone(zone)
    reply = await call.fidara.call_tool(call.session, name, arguments)
    if redefines:  # A plan that was cached for a question would win over a funnel that now has that name.
        await curated.forget_cached_plans(call.fidara.store, call.session.user)
    return reply
