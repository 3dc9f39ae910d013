"""Keeps a filled workbook live after it was downloaded and attached again.

The workbook holds only the id and version of the stored file that it came from, under a hidden name. The fills stay in
the store, where only that file's owner can read them, so the workbook gives anyone else nothing but its cells.
"""

import asyncio
import re
from dataclasses import replace

from fidara_agents_builtin.records.formulas.package import Package
from fidara_agents_builtin.records.sheets.picks import copy_picks
from fidara_agents_builtin.records.sheets.reading import is_xlsx
from fidara_core import Context, FileContent, NotFound, TooLarge

DEFINED_NAME = "Fidara_origin"
_ORIGIN = re.compile(r'"(\w{1,64}) ([1-9][0-9]{0,8})"', re.ASCII)


def write_origin(package: Package, file_id: str, version: int) -> None:
    package.define_hidden_name(DEFINED_NAME, f'"{file_id} {version}"')


def origin_of(content: bytes) -> tuple[str, int] | None:
    """The file id and the version that a workbook names, if any. Blocks."""
    try:
        names = Package(content).defined_names() if is_xlsx(content) else []
    except TooLarge:
        return None
    texts = (each.text or "" for each in names if each.get("name") == DEFINED_NAME)
    found = _ORIGIN.fullmatch(next(texts, ""))
    return found and (found[1], int(found[2]))


async def with_inherited_fills(context: Context, stored: FileContent, *, to_refresh: bool) -> FileContent:
    """An upload, with the fills of the user's own file that it was downloaded from.

    Fills from before a change of access name records that the user may no longer read, so only a refresh gets them.
    """
    if stored.facts or not (origin := await asyncio.to_thread(origin_of, stored.content)):
        return stored
    try:
        source = await context.files.read(*origin, to_refresh=True)
    except NotFound:
        return stored
    if source.outdated and not to_refresh:
        return stored
    await copy_picks(context, source.link.file_id, stored.link.file_id)
    return replace(stored, facts=source.facts, outdated=source.outdated)
