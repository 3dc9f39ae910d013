"""The object that an app sets up, and that answers the webhooks."""

import asyncio
import json
from collections.abc import Callable, Mapping, Sequence
from html import escape
from importlib.resources import files
from typing import Any, Literal

from sqlalchemy import Table
from sqlalchemy.ext.asyncio import AsyncSession
from sqlalchemy.orm import Session

from . import database, tokens, writes
from .catalogue import catalogue_for
from .registry import Action, Exposed, Registry, Rows, columns_of, table_of
from .scope import target_of
from .wire import Json, secret_matches

HOOKS = ("verify", "user", "catalogue", "query", "write")
LAUNCHER = files("fidara_sqlalchemy").joinpath("launcher.js").read_text(encoding="utf-8")


class Adapter:
    """An app's connection to Fidara: its models, its users' rows, and the changes that they may make.

    `sessions()` opens a Session or an AsyncSession. `user(session, user_id)` gives the user, or None if they may
    not chat. `url` is where browsers reach Fidara. `profile(user)` may give a `role`, `display_name`, `locale`,
    `timezone` and `email`, and `translate(user, text)` puts wording in their language. `timezone` is the zone of
    stored datetimes.
    """

    def __init__(
        self,
        sessions: Callable[[], Session | AsyncSession],
        *,
        url: str,
        secret: str,
        user: Callable[[Any, str], Any],
        profile: Callable[[Any], Mapping[str, Any]] = lambda user: {},
        translate: Callable[[Any, str], str] = lambda user, text: text,
        timezone: str | None = None,
        query_seconds: float = 20,
        app_prompt: str = "",
    ) -> None:
        if len(secret) < 16:
            raise ValueError("The secret also signs tokens, so it needs at least 16 characters.")
        self._sessions, self._url, self._secret = sessions, url.rstrip("/"), secret
        self._user, self._profile, self._query_seconds = user, profile, query_seconds
        self._registry = Registry(timezone, translate, app_prompt)

    def expose(
        self,
        model: Any,
        rows: Rows | None = None,
        *,
        via: str | Sequence[str] = (),
        shared: bool = False,
        fields: Sequence[str] | None = None,
        exclude: Sequence[str] = (),
        json_keys: Mapping[str, str] | None = None,
        owner: str | None = None,
        **catalogue: Any,
    ) -> None:
        """Lets users ask about a mapped class or a table.

        `rows(user)` gives the select that the user may read, or None to hide the table. With `via`, a row is
        readable only if the records that those key columns point to are. `shared` opens it to everyone.
        `fields` and `exclude` choose the columns, and `json_keys` adds some, as in `{"prefs__weekly": "boolean"}`.
        `owner` is the column with the user's id that "my" means. Other keywords, such as `scope_note`, go into
        the table's catalogue entry.
        """
        via = (via,) if isinstance(via, str) else tuple(via)
        exposed = Exposed(model, rows, via, fields, exclude, json_keys or {}, owner, catalogue)
        name, own = exposed.table.name, exposed.columns
        if shared == bool(rows or via):
            raise ValueError(f"Say who may read {name}: give rows or via, or else shared=True.")
        if any(table.name == name for table in self._registry.exposed):
            raise ValueError(f"A table called {name} is exposed twice.")
        if taken := catalogue.keys() & {"name", "schema", "record_scope", "row_filter", "scope_via"}:
            raise ValueError(f"{name}: {taken.pop()} is derived, and cannot be given.")
        # A misspelt name must not leave a column showing.
        known = columns_of(model) if isinstance(model, Table) else model.__mapper__.attrs
        for each in (*(fields or ()), *exclude, *(key.split("__")[0] for key in exposed.json_keys)):
            if each not in known:
                raise ValueError(f"{name} has no attribute {each}.")
        for each in (*via, *filter(None, [owner]), *catalogue.get("columns", ())):
            if each not in own or (each in via and target_of(own[each]) is None):
                raise ValueError(f"{each} is not a {'foreign key' if each in via else 'column'} of {name}.")
        self._registry.exposed[exposed.table] = exposed

    def allow(
        self,
        verb: Literal["create", "update"],
        model: Any,
        fields: Sequence[str],
        function: Callable[[Any, Any, Any, dict[str, Any]], Any],
        *,
        when: Callable[[Any], bool],
        rows: Rows | None = None,
        name: str | None = None,
        description: str = "",
    ) -> None:
        """Lets the users who pass `when(user)` create or update records of an exposed class, setting only `fields`.

        `function(session, user, record, values)` makes the change, and returns the record. For a create, `record`
        is None. `rows(user)` narrows what may be updated. This adds `fidara_receipts` to the model's metadata.
        """
        table, name = table_of(model), name or f"{verb}_{model.__name__.lower()}"
        exposed = self._registry.exposed.get(table)
        if verb not in ("create", "update") or exposed is None or len(table.primary_key) != 1:
            raise ValueError(
                f"{name} needs the verb create or update, and an exposed class with one key column."
            )
        if name in self._registry.actions:
            raise ValueError(f"There are two actions called {name}. Give one another name.")
        if unknown := [each for each in fields if each not in exposed.columns or not exposed.shows(each)]:
            raise ValueError(f"{unknown[0]} is not an exposed column of {table.name}.")
        writes.receipts_in(table.metadata)
        self._registry.actions[name] = Action(name, verb, model, fields, function, when, rows, description)

    def token_for(self, user_id: object) -> str:
        """A token that lasts 15 minutes."""
        return tokens.issue(user_id, self._secret)

    def launcher(self, prefix: str = "/fidara", csrf: str = "") -> str:
        """The HTML for the chat's bubble. `csrf` is sent as X-CSRFToken when the page asks for a token."""
        data = f'data-fidara="{escape(self._url)}" data-token-url="{escape(prefix)}/token" data-csrf="{escape(csrf)}"'
        return f'<script src="{escape(prefix)}/launcher.js" {data} defer></script>'

    def answer(self, hook: str, secret: str | None, body: bytes) -> tuple[int, Json]:
        """A webhook's status and reply, where `sessions` gives a Session."""
        session = self._sessions()
        if isinstance(session, AsyncSession):
            raise TypeError("An AsyncSession needs answer_async.")
        with session:
            return self._answer(session, hook, secret, body)

    async def answer_async(self, hook: str, secret: str | None, body: bytes) -> tuple[int, Json]:
        """A webhook's status and reply. A plain Session is used in a thread."""
        session = self._sessions()
        if not isinstance(session, AsyncSession):
            return await asyncio.to_thread(self.answer, hook, secret, body)
        async with session:
            return await session.run_sync(self._answer, hook, secret, body)

    def _answer(self, session: Session, hook: str, secret: str | None, body: bytes) -> tuple[int, Json]:
        if not secret_matches(secret, self._secret):
            return 401, {"error": "The secret is wrong."}
        if hook not in HOOKS:
            return 404, {"error": "There is no such webhook."}
        try:
            request = json.loads(body)
        except ValueError:
            request = None
        if not isinstance(request, dict):
            return 400, {"error": "The body must be a JSON object."}
        return 200, self._reply(session, hook, request)

    def _reply(self, session: Session, hook: str, request: Json) -> Json:
        token = str(request.get("token"))
        user_id = tokens.user_id_in(token, self._secret) if hook == "verify" else request.get("user_id")
        user = None if user_id is None else writes.called(session, self._user, str(user_id))
        if user is None and hook == "catalogue":
            return {"db_type": database.db_type(session), "tables": []}
        if user is None:
            error = {"error": "The user is not signed in."}
            return error | {"ok": False, "acted_as": user_id} if hook == "write" else error
        if hook in ("verify", "user"):
            return {**self._profile(user), "user_id": user_id}
        if hook == "catalogue":
            return catalogue_for(session, self._registry, user)
        if hook == "query":
            return database.run(session, request, self._query_seconds, self._registry.timezone)
        return writes.perform(session, self._registry, user, request)
