"""The whole draft, for the app and the model that the settings name."""

import asyncio
from datetime import UTC, datetime
from pathlib import Path

from fidara_core.api.data import Data
from fidara_core.catalogue.overlay import load_overlay
from fidara_core.catalogue.reader import read_catalogue
from fidara_core.connections import Sources, model_client, open_source
from fidara_core.data.path import ScopedData
from fidara_core.errors import DataError, StartupError
from fidara_core.ir.overlay_trials import overlay_faults
from fidara_core.settings import Settings
from fidara_web.commands.draft.dbt import read_project, take_project
from fidara_web.commands.draft.document import Draft
from fidara_web.commands.draft.probes import Sample, sample_of
from fidara_web.commands.draft.tables import guess_tables
from fidara_web.commands.draft.wording import reword

TABLES_AT_ONCE = 4


async def write_draft(
    settings: Settings, sources: Sources, token: str, *, with_values: bool = False, dbt: Path | None = None
) -> Draft:
    """It goes by the app's catalogue alone, whatever overlay is in use."""
    draft, now = Draft(), datetime.now(UTC)
    project = dbt and read_project(dbt, draft)
    source = await open_source(settings, sources)
    try:
        caller = await source.verify(token)
        raw = await source.catalogue(caller)
        access = read_catalogue(raw, tenant=caller.user.tenant)
        samples = await _samples(draft, ScopedData(source, caller, access, row_cap=settings.row_cap, now=now))
    finally:
        await source.close()
    if client := model_client(settings):
        try:
            await reword(draft, list(access.catalogue.tables.values()), client)
        finally:
            await client.close()
    guess_tables(draft, samples, with_values=with_values)
    if project:
        take_project(draft, project, access.catalogue)
    _drop_what_fails(draft, raw, caller.user.tenant, now.replace(tzinfo=None))
    return draft


async def _samples(draft: Draft, data: Data) -> list[Sample]:
    slots = asyncio.Semaphore(TABLES_AT_ONCE)

    async def sample(name: str) -> Sample:
        async with slots:
            try:
                return await sample_of(data, data.catalogue.tables[name])
            except DataError:
                draft.notes.append(f"The rows of {name} could not be read, so it is judged by names alone.")
                return Sample(data.catalogue.tables[name])

    return await asyncio.gather(*map(sample, data.catalogue.tables))


def _drop_what_fails(draft: Draft, raw: bytes, tenant: str | None, now: datetime) -> None:
    """Leaves an overlay that loads and passes the check once all its guesses are accepted."""

    def drop(path: tuple[str, ...], reason: str) -> None:
        del draft.guesses[path]
        draft.notes.append(f"Skipped {'.'.join(path)}: {reason}")

    for path, guess in list(draft.guesses.items()):
        if path[0] == "metrics":
            try:
                load_overlay([Draft({path: guess}).overlay()])
            except StartupError:
                drop(path, "its name or its SQL cannot be read.")
    while True:
        access = read_catalogue(raw, tenant=tenant, overlay=load_overlay([draft.overlay()]))
        failed = {
            path: fault.message
            for fault in overlay_faults(access, now)
            for path in draft.guesses
            if f"{fault.place}.".replace("[", ".").startswith(f"{'.'.join(path)}.")
        }
        if not failed:
            return
        for path, reason in failed.items():
            drop(path, reason)
