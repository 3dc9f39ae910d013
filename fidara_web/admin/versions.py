"""The earlier versions that an admin may see, which are those that their own catalogue could run."""

import asyncio
from collections.abc import Sequence

from fidara_core.session.definitions import merged_overlay
from fidara_core.session.session import Session
from fidara_web.admin.dependents import reading_of
from fidara_web.admin.drafts import subject_of
from fidara_web.admin.schemas import Version
from fidara_web.queries import curated


async def restorable(session: Session, kind: str) -> list[Version]:
    """The newest first, each with the body that saves it again."""
    kept = list(
        map(Version.model_validate, await curated.versions(session.services.store, session.user, kind))
    )
    data = await session.data()
    if kind == "verified":
        shown = await asyncio.to_thread(lambda: [v for v in kept if reading_of(v.definition["plan"], data)])
    elif kind == "wording":
        shown = [each for each in kept if subject_of(each.name, data.catalogue)]
    else:
        shown = await _usable(session, kind, kept)
    for version in shown if kind in ("filters", "wording") else ():
        # The name says what it is about, and a column's note is sent as a description.
        body = {
            key: value
            for key, value in version.definition.items()
            if key not in ("table", "column", "metric")
        }
        version.definition = {"description" if key == "note" else key: value for key, value in body.items()}
    return sorted(shown, key=lambda each: each.ended_at, reverse=True)


async def _usable(session: Session, kind: str, versions: Sequence[Version]) -> list[Version]:
    """All are tried in one catalogue, each under a name of its own."""
    named = {f"earlier_version_{number}": each for number, each in enumerate(versions)}
    definitions = {**await session.definitions(), **{(kind, n): each.definition for n, each in named.items()}}
    trial = session.with_overlay(merged_overlay(definitions, session.operators_overlay))
    catalogue = (await trial.data()).catalogue
    usable = {*catalogue.metrics, *(name for table in catalogue.tables.values() for name in table.filters)}
    return [each for name, each in named.items() if name in usable]
