"""A tenant's definitions of one kind: keeping them, their earlier versions, and finding the one asked for."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from contextvars import ContextVar
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import Any, Generic, Literal, TypeVar, get_args

from fidara_core import (
    Conflict,
    Context,
    DataError,
    Http,
    Invalid,
    Messages,
    NotFound,
    Offer,
    PlanError,
    Tool,
)
from fidara_core.ir import Plan
from fidara_tools.definitions.names import words_after, words_of
from fidara_tools.definitions.shapes import Definition, EarlierDefinition, EarlierDefinitions, Named, Saving
from fidara_tools.planning.direct import read_question

MAX_PER_TENANT = 100
VERSIONS_KEPT = 20

Noun = Literal["funnel", "prediction"]
Run = Callable[..., Awaitable[Any]]
Kind = TypeVar("Kind", bound=Definition)
say = Messages(Path(__file__).with_name("wording"))
_read_by: ContextVar[tuple[object, Mapping[str, Any]]] = ContextVar("definitions", default=(None, {}))


async def _every_kind(context: Context) -> Mapping[str, Any]:
    """Each turn asks every shelf in a row, and is a task of its own, so the shelves share one look-up."""
    reader, stored = _read_by.get()
    if reader != (this_turn := (asyncio.current_task(), context.user)):
        stored = await context.tenant_state.items(tuple(f"{noun}:" for noun in get_args(Noun)))
        _read_by.set((this_turn, stored))
    return stored


@dataclass(frozen=True)
class Shelf(Generic[Kind]):
    """The definitions of one kind. `noun` names the kind and its tool; any of `cues` asks for the kind."""

    noun: Noun
    cues: frozenset[str]
    shape: type[Kind]
    plan: Callable[[Context, Kind], Plan]

    async def usable(self, context: Context) -> list[Kind]:
        """One that rests on something this user lacks is not so much as named to them, even to an admin."""
        stored = self._own(await context.tenant_state.items(f"{self.noun}:"))
        return (
            await asyncio.to_thread(lambda: [each for each in stored if self._holds(context, each)])
            if stored
            else []
        )

    async def get(self, context: Context, name: str) -> Kind:
        stored = await context.tenant_state.get(self._key(name))
        if stored is None:
            raise NotFound(self._say(context, "not_found"))
        return self.shape.model_validate(stored)

    async def put(self, context: Context, request: Saving) -> Kind:
        """A definition is kept only if it holds against its author's catalogue."""
        tell = partial(self._say, context)
        value = request.model_dump(mode="json", exclude={"new", "confirm"})
        definition, key = self.shape.model_validate(value), self._key(request.name)
        try:
            context.data.check(self.plan(context, definition))
        except PlanError as error:
            raise Invalid(tell("unworkable", reason=error.in_plain_words()).strip()) from None
        stored = await context.tenant_state.items(f"{self.noun}:")
        if len(stored.keys() - {key}) >= MAX_PER_TENANT:
            raise Invalid(tell("too_many", limit=MAX_PER_TENANT))
        if key in stored:
            before = self.shape.model_validate(stored[key])
            if not request.confirm and not self._holds(context, before):
                raise Conflict(tell("taken_unseen"))
            # "Order-to-cash" is asked for in the same words as "Order to cash", so only one can exist.
            if not request.confirm and (request.new or before.name != definition.name):
                raise Conflict(tell("taken", name=before.name))
            if before != definition:
                await self._keep_version(context, before, deleted=False)
        await context.tenant_state.put(key, value)
        return definition

    async def offers(self, context: Context) -> list[Offer]:
        return [
            Offer(
                self.noun, self._say(context, "offer", name=each.name), each.description, {"name": each.name}
            )
            for each in await self.usable(context)
        ]

    async def asked_for(self, context: Context, question: str) -> list[tuple[Kind, list[str]]]:
        """Each definition that the question names, the closest first, with the words left after it."""
        words = words_of(question)
        found = [
            (each, rest)
            for each in self._own(await _every_kind(context))
            for rest in words_after(each.name, words, self.cues)
            if self._holds(context, each)
        ]
        if found and self.cues.isdisjoint(words) and _is_plain_question(context, question):
            return []
        return sorted(found, key=lambda pair: (len(pair[1]), len({*words} ^ {*words_of(pair[0].name)})))

    def admin_tools(self, listing: Run, saving: Run) -> list[Tool]:
        """The routes under /admin. The two functions come from outside, for the sake of their annotations."""
        noun, path = self.noun, f"/admin/{self.noun}s"
        tool = partial(Tool, capabilities=frozenset({"read"}), admin_only=True)

        async def removing(context: Context, which: Named) -> None:
            await self._keep_version(context, await self.get(context, which.name), deleted=True)
            await context.tenant_state.delete(self._key(which.name))

        async def versions(context: Context) -> EarlierDefinitions:
            kept = await context.tenant_state.items(f"version:{noun}:")
            return await asyncio.to_thread(self._restorable, context, kept)

        return [
            tool(f"list_{noun}s", f"The tenant's {noun}s.", listing, http=Http("GET", path)),
            tool(
                f"save_{noun}", f"Create or replace a {noun}.", saving, http=Http("PUT", f"{path}/{{name}}")
            ),
            tool(f"delete_{noun}", f"Delete a {noun}.", removing, http=Http("DELETE", f"{path}/{{name}}")),
            tool(
                f"{noun}_versions",
                f"The {noun}s that were replaced or deleted, newest first.",
                versions,
                http=Http("GET", f"/admin/versions/{noun}s"),
            ),
        ]

    async def _keep_version(self, context: Context, definition: Kind, *, deleted: bool) -> None:
        state, prefix, now = context.tenant_state, f"version:{self._key(definition.name)}:", datetime.now(UTC)
        body = definition.model_dump(mode="json", exclude={"name"})
        version = EarlierDefinition(name=definition.name, definition=body, ended_at=now, deleted=deleted)
        await state.put(prefix + now.isoformat(), version.model_dump(mode="json"))
        for key in list(await state.items(prefix))[:-VERSIONS_KEPT]:
            await state.delete(key)

    def _restorable(self, context: Context, kept: Mapping[str, Any]) -> EarlierDefinitions:
        versions = [
            each
            for each in map(EarlierDefinition.model_validate, kept.values())
            if self._holds(context, self.shape.model_validate(each.definition | {"name": each.name}))
        ]
        return EarlierDefinitions(versions=sorted(versions, key=lambda each: each.ended_at, reverse=True))

    def _own(self, stored: Mapping[str, Any]) -> list[Kind]:
        return [self.shape.model_validate(stored[key]) for key in stored if key.startswith(f"{self.noun}:")]

    def _holds(self, context: Context, definition: Kind) -> bool:
        try:
            context.data.check(self.plan(context, definition))
        except DataError:
            return False
        return True

    def _key(self, name: str) -> str:
        return f"{self.noun}:{' '.join(words_of(name))}"

    def _say(self, context: Context, key: str, **fields: object) -> str:
        return say(f"{key}_{self.noun}", context.user.locale, **fields)


def _is_plain_question(context: Context, question: str) -> bool:
    """A forecast called "Revenue" must not take over the plain question about revenue.

    "Revenue outlook" is no such question, though it can be read as the revenue of a customer named Outlook.
    """
    plan = read_question(question, context.data.catalogue, today=context.today, locale=context.user.locale)
    return plan is not None and all(each.op != "named" for step in plan.steps for each in step.where)
