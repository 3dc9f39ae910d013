"""A database with its users: all that the webhooks and the host page need."""

import hmac
import logging
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path

from sqlalchemy import URL

from fidara_sandbox.access import Access
from fidara_sandbox.catalogue import catalogues
from fidara_sandbox.engines import Database, open_database, shown
from fidara_sandbox.errors import SandboxError
from fidara_sandbox.reflection import Entry, reflect
from fidara_sandbox.tokens import issue_tokens
from fidara_sandbox.writes import Action, Writer

TIME_LIMIT = 20.0
log = logging.getLogger(__name__)


def same_secret(given: str, expected: str) -> bool:
    """Compares in constant time."""
    return hmac.compare_digest(given.encode(errors="replace"), expected.encode(errors="replace"))


@dataclass(frozen=True)
class Account:
    login: str
    id: str
    name: str
    role: str
    title: str
    locale: str | None
    timezone: str | None
    token: str
    catalogue: Entry
    email: str | None = None


@dataclass(frozen=True)
class Sandbox:
    """`accounts` are keyed by the user's id."""

    name: str
    database: Database
    accounts: Mapping[str, Account]
    writer: Writer | None = None

    def owner_of(self, token: str) -> Account | None:
        return next(
            (account for account in self.accounts.values() if same_secret(token, account.token)), None
        )


@asynccontextmanager
async def open_sandbox(
    url: URL,
    access: Access,
    folder: Path,
    time_limit: float = TIME_LIMIT,
    actions: Mapping[str, Action] | None = None,
) -> AsyncIterator[Sandbox]:
    """With no `actions`, nothing can be written, whatever the roles say."""
    # The limit is meant for users' queries. A busy server can take longer to describe its tables.
    reader = open_database(url, max(time_limit, TIME_LIMIT))
    try:
        tables = await reader.inspect(
            lambda connection: reflect(connection, access.schema_, access.table_names())
        )
    finally:
        await reader.close()
    if not any(table.columns for table in tables.values()):
        raise SandboxError(f"{shown(url)} has no tables.")
    facts = {"db_type": reader.db_type, "param_style": reader.param_style, "schedules": True}
    by_login = catalogues(access, tables, facts)
    if left_out := [f"{table.name}.{name}" for table in tables.values() for name in table.left_out()]:
        log.warning("These columns are left out, since Fidara cannot use their type: %s", ", ".join(left_out))
    tokens = issue_tokens(folder, access)
    accounts = [
        Account(
            login=login,
            id=str(access.id_of(login)),
            name=user.name or login,
            role=user.role,
            title=user.title or user.role,
            locale=user.locale,
            timezone=user.timezone,
            email=user.email,
            token=tokens[login],
            catalogue=by_login[login] | (_declared(access, user.role, actions) if actions else {}),
        )
        for login, user in access.users.items()
    ]
    has_instants = any(
        column.get("instant") for table in tables.values() for column in table.columns.values()
    )
    database = open_database(url, time_limit, access.timezone if has_instants else None)
    writer = Writer(open_database(url, time_limit, writable=True), actions) if actions else None
    try:
        await database.inspect(lambda _: None)  # a zone that the server lacks stops the start
        yield Sandbox(
            access.name or Path(str(url.database)).stem, database, {a.id: a for a in accounts}, writer
        )
    finally:
        await database.close()
        if writer:
            await writer.database.close()


def _declared(access: Access, role: str, actions: Mapping[str, Action]) -> Entry:
    granted = access.roles[role]
    for name in granted.actions:
        if name not in actions or not (granted.all_tables or actions[name].table in granted.tables):
            raise SandboxError(f"roles.{role}.actions: {name} is not an action on one of the role's tables.")
    return {"actions": [actions[name].declared(name) for name in granted.actions]}
