"""The checks on a proposed row before it is shown: its values, the user's scope, likely repeats and a dry run."""

import asyncio
from collections import Counter
from collections.abc import Callable, Collection, Sequence

from fidara_core.api.proposal import Change, Earlier, Form, Values
from fidara_core.api.rejections import Invalid
from fidara_core.catalogue.access import Access
from fidara_core.errors import AppUnavailable
from fidara_core.session.session import Session
from fidara_core.store import write_rows
from fidara_core.store.held_row import MAY_BE_SAVED, HeldRow, digest_of
from fidara_core.store.tables import new_id
from fidara_core.user import User
from fidara_core.writes.duplicates import find_twins
from fidara_core.writes.forms import as_key, checked, same, say, storable
from fidara_core.writes.records import Records
from fidara_core.writes.sending import WrongUser, outgoing, send

LONGEST_REF = 200
Progress = Callable[[int, int], None]


def rows_of(form: Form, changes: Sequence[Change], access: Access, user: User) -> list[HeldRow]:
    """A row for each change, after the checks that read no data. Raises `Invalid` for a field that the action lacks."""
    _require_fields(form, {name for change in changes for name in change.set}, user.locale)
    rows = [_row(number, change, form, access, user) for number, change in enumerate(changes)]
    identify(form, _ready(rows), (), access, user.timezone)
    origins: Counter[str] = Counter()
    for row, change in zip(rows, changes, strict=True):
        if form.verb == "create" and change.origin:
            row.origin = digest_of(form.table, change.origin, origins[change.origin])
            origins[change.origin] += 1
    targets = set()
    for row in _ready(rows) if form.verb == "update" else ():
        if row.target in targets:
            row.mark("invalid", say("same_target", user.locale))
        targets.add(row.target)
    return rows


def identify(
    form: Form, rows: Sequence[HeldRow], others: Sequence[HeldRow], access: Access, zone: str
) -> None:
    """Give each row its digest. Identical rows are numbered, so that no two rows of a proposal share one."""
    numbers = {row.number for row in rows}
    taken = {row.digest for row in others if row.number not in numbers}
    seen: Counter[str] = Counter()
    for row in rows:
        if row.state in (
            "invalid",
            "skipped",
        ):  # Its values may be unfit, and an edit will bring it back here.
            continue
        change = digest_of(form.table, form.verb, row.target, outgoing(form, row.set, access, zone))
        while digest_of(change, seen[change]) in taken:
            seen[change] += 1
        row.occurrence, row.digest = seen[change], digest_of(change, seen[change])
        seen[change] += 1


def edit(
    form: Form, row: HeldRow, values: Values, rows: Sequence[HeldRow], access: Access, user: User
) -> None:
    """Put values over a row's own, with the checks that read no data. A repeat that was accepted no longer is."""
    _require_fields(form, values.keys(), user.locale)
    edited = _row(row.number, Change(row.set | values, row.target), form, access, user)
    row.proposed = row.set if row.proposed is None else row.proposed
    row.set, row.earlier, row.twin, row.merged = edited.set, None, None, False
    row.mark(edited.state, edited.message, edited.field)
    rivals = (each for each in rows if each is not row and each.state in ("ready", *MAY_BE_SAVED))
    if form.verb == "update" and any(each.target == row.target for each in rivals):
        row.mark("invalid", say("same_target", user.locale))
    identify(form, _ready([row]), rows, access, user.timezone)


def _require_fields(form: Form, names: Collection[str], locale: str) -> None:
    allowed = [field.name for field in form.fields]
    if unknown := sorted(set(names).difference(allowed)):
        raise Invalid(
            say("no_field", locale, name=storable(unknown[0], LONGEST_REF), fields=", ".join(allowed))
        )


def _row(number: int, change: Change, form: Form, access: Access, user: User) -> HeldRow:
    values, fault = checked(form, change.set, user.timezone, user.locale)
    row = HeldRow(number=number, ref=storable(change.ref, LONGEST_REF), state="ready", set=values)
    if form.verb == "update":
        key = access.catalogue.tables[form.table].columns[str(form.target_key)]
        row.target = as_key(key.type, change.target)
    if form.verb == "update" and row.target is None:
        row.mark("invalid", say("needs_target" if change.target is None else "no_target", user.locale))
    elif form.verb == "create" and change.target is not None:
        row.mark("invalid", say("takes_no_target", user.locale))
    elif fault:
        row.mark("invalid", fault[1], fault[0])
    elif not values:
        row.mark("invalid", say("no_changes", user.locale))
    return row


def _ready(rows: Sequence[HeldRow]) -> list[HeldRow]:
    return [row for row in rows if row.state == "ready"]


async def place_in_scope(
    records: Records, form: Form, rows: Sequence[HeldRow], locale: str
) -> dict[str, Values]:
    """Mark a ready row invalid if the user cannot see the record that it changes, or one that it refers to.

    Returns the present values of the records to be changed, by key.
    """
    targets = await records.targets(form, [row.target for row in rows])
    names = await records.referred(form, [*(row.set for row in rows), *targets.values()])
    for row in rows:
        record = targets.get(str(row.target)) if row.target is not None else None
        for name, known in names.items():
            keys = (str(values[name]) for values in (row.set, record or {}) if values.get(name) is not None)
            row.labels[name] = row.labels.get(name, {}) | {key: known[key] for key in keys if key in known}
        if row.state != "ready":
            continue
        if form.verb == "update" and record is None:
            row.mark("invalid", say("no_target", locale))
            continue
        for field in form.fields:
            key = row.set.get(field.name)
            if field.kind == "reference" and key is not None and str(key) not in names[field.name]:
                row.mark("invalid", say("not_key", locale, label=field.label), field.name)
    return targets


def differences(form: Form, expected: Values, record: Values) -> Values:
    """The fields in which the record differs from `expected`, with the record's values."""
    types = {field.name: field.type for field in form.fields}
    return {
        name: record[name]
        for name, value in expected.items()
        if name in record and not same(types.get(name, "string"), value, record[name])
    }


async def look_up(session: Session, form: Form, rows: Sequence[HeldRow]) -> None:
    """Fill in what each row's record holds now."""
    records, locale = await Records.of(session), session.user.locale
    targets = await place_in_scope(records, form, rows, locale)
    for row in rows:
        row.old, row.now = targets.get(str(row.target), {}) if row.target is not None else {}, {}
        row.name = records.name(form.table, row.old or row.set) or (f"#{row.target}" if row.old else "")
        if row.state == "ready" and row.old and not differences(form, row.set, row.old):
            row.mark("unchanged", say("unchanged", locale))


async def point_out_repeats(
    session: Session,
    form: Form,
    rows: Sequence[HeldRow],
    allowed: Collection[Earlier],
    *,
    alone: bool,
    hold_twins: bool = True,
) -> None:
    """Hold back each row that may repeat an earlier write, unless the user has accepted that.

    They accept whole kinds of repeat through `allowed`, and a row that they accepted before stays accepted.
    A proposal's only row (`alone`) gets just a warning, since the user cannot miss it on the card. It is
    still held back if the earlier write was ever in doubt, if it looks like an edit of an imported row, or
    with `hold_twins` if it has a twin.
    """
    rows, records = _ready(rows), await Records.of(session)
    sent = await write_rows.sent_before(session.services.store, session.user, [row.digest for row in rows])
    same_origin = await write_rows.sent_from(session.services.store, session.user, rows)
    twins = await find_twins(records, form, rows)
    for row in rows:
        sends = sent.get(row.digest, [])
        accepted = row.earlier if row.turn == len(sends) else None
        # A row that the app turned down may have been edited since, and saved with other values.
        saved_before = (each for each in reversed(sends) if each.row.state in MAY_BE_SAVED)
        last = next(
            (each for each in saved_before if each.row.digest == row.digest), same_origin.get(row.origin)
        )
        was, row.twin = row.twin, twins.get(row.number)
        if (
            was and row.twin and row.twin.row is None
        ):  # A row that has been saved since is still the same twin.
            row.twin.row, row.twin.ref = was.row, was.ref
        row.turn, row.idempotency_key, row.earlier, row.earlier_at = len(sends), new_id(), None, None
        if last and last.row.state != "written":
            row.earlier, row.earlier_at = "in_doubt", last.at
            if form.verb == "create" and last.row.state != "disputed" and last.row.digest == row.digest:
                # If the first one does land, an app that remembers keys still makes one record.
                row.idempotency_key = last.row.idempotency_key
        elif last and form.verb == "create":
            row.earlier, row.earlier_at = "written", last.at
        elif row.edit:
            saved: Earlier = "edited" if row.edit.changed else "written"
            row.earlier, row.earlier_at = saved if row.edit.record_id else "in_doubt", row.edit.at
        elif row.twin:
            row.earlier = "exists" if row.twin.row is None else "same_batch"
        elif row.occurrence and not row.line:
            row.earlier = "same_batch"
        if row.earlier:
            warn_only = alone and row.earlier in ("written", "exists") and not (last and last.row.doubted)
            warn_only &= not (row.twin and hold_twins)
            may_send = warn_only or row.earlier in allowed or row.earlier == accepted
            row.mark("ready" if may_send else "repeat", say(f"repeat_{row.earlier}", session.user.locale))


async def dry_run(
    session: Session, form: Form, rows: Sequence[HeldRow], progress: Progress | None = None
) -> None:
    """Have the app validate each ready row without saving it.

    Raises `Invalid` if the app acts as another user, and `AppUnavailable`.
    """
    ready, done = [row for row in _ready(rows) if not row.untried], 0
    waiting = iter(ready)

    async def work() -> None:
        nonlocal done
        for row in waiting:
            try:
                verdict = await send(session, form, row, dry_run=True)
            except AppUnavailable:
                if len(ready) == 1:
                    raise
                # A dry run saves nothing, so it is safe to retry, and one lost reply need not fail a whole import.
                verdict = await send(session, form, row, dry_run=True)
            row.verified, done = verdict.verified, done + 1
            if not verdict.ok:
                verdict.reject(row, session.user.locale, dry_run=True)
            if progress:
                progress(done, len(ready))

    workers = [asyncio.create_task(work()) for _ in range(session.services.settings.write_concurrency)]
    try:
        await asyncio.gather(*workers)
    except WrongUser as error:
        raise Invalid(str(error)) from None
    finally:
        for worker in workers:
            worker.cancel()
