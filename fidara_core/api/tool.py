"""Tools: typed async functions that say who may call them."""

import inspect
from argparse import ArgumentParser, Namespace
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, get_type_hints

from pydantic import BaseModel

from fidara_core.api.agent import Capability
from fidara_core.api.data import LocalTable
from fidara_core.api.meter import Meter
from fidara_core.api.result import Result
from fidara_core.api.turn import Context, Offer
from fidara_core.catalogue.model import Catalogue
from fidara_core.ir.plan import Plan


@dataclass(frozen=True)
class Http:
    """A route under the API's prefix, such as `/export/{message_id}.csv`.

    The path's fields, the query and a JSON body together make the tool's arguments. A route that `takes` a
    file has a multipart body instead, whose field `file` becomes the argument `file`, an `Upload`.
    An argument `browser_timezone` sets the user's zone, where neither they nor the app name one.
    """

    method: Literal["GET", "POST", "PUT", "PATCH", "DELETE"]
    path: str
    gives: Literal["json", "file"] = "json"
    takes: Literal["json", "file"] = "json"


@dataclass(frozen=True)
class File:
    """What a tool returns where its route gives a file."""

    name: str
    media_type: str
    content: bytes


@dataclass(frozen=True)
class Edited:
    """A plan after a change by hand, and the `words` that stand for that change in the chat."""

    plan: Plan
    words: str


class NoArguments(BaseModel):
    """The arguments of a tool that takes none."""


@dataclass(frozen=True)
class Tool:
    """A typed async function, and who may call it.

    `run` is `async def (context: Context, arguments: SomeModel)`; it may leave the arguments out.

    Its callers are agents (`agent`), MCP clients (`mcp`) and the user (`http`). It returns JSON, a pydantic
    model, a `File` or a `Reply`, and turns a request down by raising `Invalid` or `NotFound`. A route may also
    return a `Recipe`, which is run as the first message of a new chat.

    Two more functions help an agent to find it. `offers` lists the calls that can be asked for by name, for a
    model to pick from. `shortcut` gives the arguments that answer a question, if code alone can tell.
    `tables` reads files as tables, for `files.open_as_tables`. A `meter` sees every model call.

    The tool that sets `public_page` is called with a report's `message_id`, and returns its public link's HTML.
    The one that sets `explains` answers a click on "Why?", on the results that this function accepts. It is called
    with the result's `plan`, the figure's `column` and the keys of its `row`, by name and marked `from_rows`.
    The one that sets `edits` is called with an answer's `plan` and the user's `change`, and returns `Edited`.
    """

    name: str
    description: str
    run: Callable[..., Awaitable[Any]]
    capabilities: frozenset[Capability] = field(default_factory=frozenset)
    agent: bool = False
    mcp: bool = False
    http: Http | None = None
    admin_only: bool = False
    tables: Callable[[Context, Sequence[str]], Awaitable[Sequence[LocalTable]]] | None = None
    offers: Callable[[Context], Awaitable[Sequence[Offer]]] | None = None
    shortcut: Callable[[Context, str], Awaitable[Mapping[str, Any] | None]] | None = None
    public_page: bool = False
    explains: Callable[[Result, Catalogue], bool] | None = None
    edits: bool = False
    meter: Meter | None = None

    @cached_property
    def arguments(self) -> type[BaseModel]:
        names = list(inspect.signature(self.run).parameters)
        shape = get_type_hints(self.run).get(names[1]) if len(names) > 1 else NoArguments
        if not (isinstance(shape, type) and issubclass(shape, BaseModel)):
            raise TypeError(f"the arguments of the tool {self.name} must be annotated with a pydantic model")
        return shape

    @cached_property
    def returns(self) -> Any:
        """The return annotation, for documents that describe the tool."""
        return get_type_hints(self.run).get("return", Any)

    @property
    def callers(self) -> list[str]:
        return [name for name, may in (("agent", self.agent), ("mcp", self.mcp), ("http", self.http)) if may]


@dataclass(frozen=True)
class Command:
    """A tool whose caller is the operator: `fidara <name>`. `run` returns the exit code."""

    name: str
    description: str
    add_arguments: Callable[[ArgumentParser], None]
    run: Callable[[Namespace], Awaitable[int]]
