"""The commands that work on the store alone: `fidara audit` and `fidara erase`."""

import json
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import UTC, datetime
from typing import TYPE_CHECKING

from fidara_core.api.tool import Command
from fidara_core.settings import Settings, read_section, read_values

if TYPE_CHECKING:
    from fidara_core.store.database import Store


@asynccontextmanager
async def _store() -> AsyncIterator["Store"]:
    from fidara_core.store.database import Store

    store = await Store.open(read_section(Settings, read_values()).store_url)
    try:
        yield store
    finally:
        await store.close()


def _moment(text: str) -> datetime:
    try:
        given = datetime.fromisoformat(text)
        return given.replace(tzinfo=given.tzinfo or UTC).astimezone(UTC)
    except (ValueError, OverflowError):
        raise ArgumentTypeError("give a date such as 2025-05-14") from None


def _id(text: str) -> str:
    if not text:
        raise ArgumentTypeError("it cannot be empty")
    return text


def _audit_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--tenant", type=_id, help="only this tenant's")
    parser.add_argument("--user", type=_id, metavar="ID", help="only this user's")
    parser.add_argument(
        "--since", type=_moment, metavar="DATE", help="an ISO date or time, by default in UTC"
    )


async def _audit(arguments: Namespace) -> int:
    from fidara_web.queries.audit_log import entries

    async with _store() as store:
        async for entry in entries(store, arguments.tenant, arguments.user, arguments.since):
            print(json.dumps(entry))
    return 0


def _erase_arguments(parser: ArgumentParser) -> None:
    who = parser.add_mutually_exclusive_group(required=True)
    who.add_argument("--user", type=_id, metavar="ID", help="the user_id, as verify gives it")
    who.add_argument("--whole-tenant", action="store_true", help="every user, and all that admins defined")
    parser.add_argument("--tenant", type=_id, help="leave it out if verify gives no tenant")
    parser.add_argument("--yes", action="store_true", help="erase; without it, only count")


async def _erase(arguments: Namespace) -> int:
    from fidara_web.queries.erasure import erase

    async with _store() as store:
        touched = await erase(store, arguments.tenant or "", arguments.user, dry_run=not arguments.yes)
    for table, count in sorted(touched.items()):
        print(f"{count:>8}  {table}")
    if not touched:
        print(
            "The store holds nothing of theirs. Check --tenant, and FIDARA_DATABASE_URL or FIDARA_DATA_DIR."
        )
    else:
        print("Erased." if arguments.yes else "Nothing was erased. Add --yes to erase these rows.")
    return 0


COMMANDS = (
    Command("audit", "Print who ran which plans, as JSON lines.", _audit_arguments, _audit),
    Command("erase", "Remove a user or a tenant from the store.", _erase_arguments, _erase),
)
