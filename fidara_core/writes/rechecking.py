"""Checking a file again after it was mended. Rows that have not changed keep their status."""

from collections import Counter
from collections.abc import Mapping, Sequence

from fidara_core.api.proposal import Form
from fidara_core.session.session import Session
from fidara_core.store import proposals, write_rows
from fidara_core.store.held_row import EDITABLE, HeldRow, digest_of
from fidara_core.writes import vetting


async def carry_over(
    session: Session, form: Form, rows: Sequence[HeldRow], source: str
) -> dict[int, HeldRow]:
    """Revoke the file's last proposal, and repeat what the user did on its card: edits, skips and accepted repeats.

    Returns, by row number, the old rows whose dry runs still stand. None do if the whole file is as it was,
    since a check is then asked for only to hear from the app again.
    """
    store, user = session.services.store, session.user
    await proposals.revoke_source(store, user, source, "replaced")
    last = next(iter(await proposals.latest(store, user, 1, source=source)), None)
    if (
        not last
        or last.note == "discarded"
        or (last.form, last.fingerprint) != (form, await session.fingerprint())
    ):
        return {}
    before, access = _by_content(await write_rows.read(store, last.id)), await session.access()
    now = _by_content(rows)
    kept = [(row, before[key]) for key, row in now.items() if key in before and before[key].state in EDITABLE]
    for row, old in kept:
        if old.proposed is not None:
            vetting.edit(
                form, row, dict.fromkeys(row.set.keys() - old.set.keys()) | old.set, rows, access, user
            )
        if old.state == "skipped" and not old.merged:
            row.mark("skipped", old.message)
        elif old.state == "ready":
            row.earlier, row.turn = old.earlier, old.turn
    if now.keys() == before.keys() or last.expires_at <= session.services.clock():
        return {}
    return {
        row.number: old
        for row, old in kept
        if old.state == "ready" or (old.state == "invalid" and old.from_app)
    }


def untested(rows: Sequence[HeldRow], verdicts: Mapping[int, HeldRow]) -> list[HeldRow]:
    """Give rows the verdicts of their earlier dry runs, and return those that have none."""
    for row in rows:
        if row.state == "ready" and (old := verdicts.get(row.number)):
            row.verified = old.verified
            if old.state == "invalid":
                row.mark("invalid", old.message, old.field, from_app=True)
    return [row for row in rows if row.number not in verdicts]


def _by_content(rows: Sequence[HeldRow]) -> dict[tuple[str, int], HeldRow]:
    """Rows by what the file gave them, since their numbers change when it is sorted. Equal ones are counted."""
    seen: Counter[str] = Counter()
    found = {}
    for row in rows:
        content = digest_of(row.target, row.set if row.proposed is None else row.proposed)
        found[content, seen[content]] = row
        seen[content] += 1
    return found
