"""One run over a proposal's ready rows. It is the only code that sends a real write.

A row is claimed in the store before it is sent, and no claim is ever given twice. Whatever then goes wrong,
the row is never ready again unless the request is known not to have left this process.
"""

import asyncio
import logging
from collections.abc import Sequence
from functools import partial

from fidara_core.api.proposal import Form, LineForm
from fidara_core.errors import AppUnavailable, FidaraError, NotSent, StoreUnavailable
from fidara_core.session.session import Session
from fidara_core.store import proposals, write_rows
from fidara_core.store.database import Store
from fidara_core.store.held_row import MAY_BE_SAVED, UNANSWERED, HeldRow
from fidara_core.store.outage import patiently
from fidara_core.store.proposals import Held
from fidara_core.writes import documents, vetting
from fidara_core.writes.duplicates import find_twins, last_alike
from fidara_core.writes.forms import checked, forms_of, say
from fidara_core.writes.records import Records
from fidara_core.writes.sending import WrongUser, send
from fidara_core.writes.settling import settle

# Updates are read in short pages, so that little time passes between the look at a record and its write.
PAGE_ROWS = {"create": 100, "update": 20}
WAIT_POLL_SECONDS = 0.2
log = logging.getLogger(__name__)


class Halt(Exception):
    """Ends a run. Its argument is the key of the note that says why."""


async def declared(session: Session, shown: Form) -> Form | None:
    """The action as the app declares it now, if it is still the same action."""
    form = forms_of((await session.access()).catalogue).get(shown.action)
    same = form and (form.verb, form.table, form.target_key) == (shown.verb, shown.table, shown.target_key)
    return form if same else None


async def declared_lines(session: Session, held: Held) -> LineForm | None:
    """The same for a document's lines."""
    form = await declared(session, held.lines) if held.lines else None
    return (
        LineForm(**dict(form), link=held.lines.link)
        if form and held.lines and form.field(held.lines.link)
        else None
    )


class Run:
    """The sending of one proposal's rows, whose approval has just been spent."""

    def __init__(self, session: Session, start: proposals.Start) -> None:
        self._session, self._held, self._ahead = session, start.held, start.ahead
        self._store, self._locale = session.services.store, session.user.locale
        # The first row goes alone, so that an app which acts as the wrong user does so once.
        self._width = 1

    async def run(self) -> None:
        note = "interrupted"
        try:
            with proposals.LEASE.renewed(self._store, self._held.running()):
                note = await self._all_pages()
        except Halt as halt:
            note = str(halt)
        except StoreUnavailable:
            log.warning("A write run ended early, as the store could not be used.")
        except FidaraError as error:
            log.warning("A write run ended early: %s", type(error).__name__)
            note = "unreachable"
        except Exception:
            log.exception("A write run failed.")
        finally:
            await patiently(lambda: proposals.finish(self._store, self._held, note))

    async def _all_pages(self) -> str:
        after, all_sent = -1, await patiently(self._hold_back_new_twins)
        while page := await patiently(partial(self._page, after)):
            form, rows = page
            await self._send_page(form, [row for row in rows if row.state == "ready"])
            all_sent &= not any(row.state in ("invalid", "changed", "repeat") for row in rows)
            after = rows[-1].number
        return "" if all_sent else "held_back"

    async def _hold_back_new_twins(self) -> bool:
        """A colleague may have added the same records since the card was made. True if there are none."""
        form = await declared(self._session, self._held.form)
        if form is None or form.verb != "create":
            return True
        rows = [
            row for row in await write_rows.read(self._store, self._held.id, ["ready"]) if not row.earlier
        ]
        for other in self._ahead:
            if (other.form.verb, other.form.table) == ("create", form.table):
                await self._wait_for(other, form, rows)
        return not await self._hold_back_twins(form, rows)

    async def _wait_for(self, other: Held, form: Form, rows: Sequence[HeldRow]) -> None:
        """Let an earlier run add its twins of these rows, since they can be found only once they are saved.

        Its rows only decide how long to wait. They may be outside this user's scope, and are never shown.
        """
        theirs = await write_rows.read(self._store, other.id, UNANSWERED)
        table = (await Records.of(self._session)).table(form.table)
        last = await asyncio.to_thread(last_alike, table, form, rows, theirs)
        while last is not None and await proposals.is_yet_to_send(self._store, other, last):
            if not await proposals.may_go_on(self._store, self._held):
                raise Halt("stopped")
            await asyncio.sleep(WAIT_POLL_SECONDS)

    async def _hold_back_twins(self, form: Form, rows: Sequence[HeldRow]) -> list[HeldRow]:
        twins = await find_twins(await Records.of(self._session), form, rows, among_rows=False)
        rows = [row for row in rows if row.number in twins]
        for row in rows:
            row.mark("repeat", say("repeat_exists", self._locale))
            row.earlier, row.twin = "exists", twins[row.number]
        await write_rows.update(self._store, self._held.id, rows, ["ready"], during=self._held)
        return rows

    async def _page(self, after: int) -> tuple[Form, list[HeldRow]] | None:
        # A document goes row by row: its lines need the parent's key, and keep their order.
        size = 1 if self._held.lines else PAGE_ROWS[self._held.form.verb]
        if not (
            rows := await write_rows.read(self._store, self._held.id, ["ready"], after=after, limit=size)
        ):
            return None
        if after >= 0:  # A long run must notice an action that is withdrawn, or a scope that narrows.
            self._session = self._session.anew()
        if (form := await declared(self._session, self._held.form)) is None:
            raise Halt("withdrawn")
        if rows[0].line:
            form = await self._link(form, rows)
        await self._look_again(form, rows)
        return form, rows

    async def _link(self, form: Form, rows: Sequence[HeldRow]) -> LineForm:
        """Give lines their parent's key, and return their form."""
        if (lines := await declared_lines(self._session, self._held)) is None:
            raise Halt("withdrawn")
        stored = await write_rows.read(self._store, self._held.id)
        parent = stored[0]
        # Lines go to a parent that is not as it was approved only after the user has seen it, and renewed them.
        linked = documents.link(form, lines, parent, rows) if parent.state == "written" else []
        if any(row.untried for row in rows):
            raise Halt("parent_unknown" if parent.state in MAY_BE_SAVED else "parent_unsaved")
        vetting.identify(lines, linked, stored, await self._session.access(), self._held.timezone)
        return lines

    async def _look_again(self, form: Form, rows: Sequence[HeldRow]) -> None:
        for row in rows:
            values, fault = checked(form, row.set, self._session.user.timezone, self._locale)
            if fault:
                row.mark("invalid", fault[1], fault[0])
            elif values != row.set:
                raise Halt("withdrawn")
        kin = await write_rows.sent_from(self._store, self._session.user, rows)
        for row in rows:
            if row.state == "ready" and row.origin in kin and row.earlier not in ("written", "in_doubt"):
                self._overtaken(row)
        records = await Records.of(self._session)
        targets = await vetting.place_in_scope(records, form, rows, self._locale)
        ready = [row for row in rows if row.state == "ready"]
        twins = {}
        if form.verb == "create":
            twins = await (await Records.of(self._session, reading_back=True)).twins(form, ready)
        # These may have been added in the app itself since the run began.
        raced = [row for row in ready if twins.get(row.number) and not row.earlier]
        await self._hold_back_twins(form, raced)
        for row in ready:
            row.twins = twins.get(row.number)
            row.now = vetting.differences(form, row.old, targets.get(str(row.target), {}))
            if row.now:
                row.mark("changed", say("changed", self._locale))
        await write_rows.update(self._store, self._held.id, rows, ["ready"], during=self._held)

    def _overtaken(self, row: HeldRow) -> None:
        row.mark("repeat", say("overtaken", self._locale))
        row.earlier = "in_doubt"

    async def _send_page(self, form: Form, rows: Sequence[HeldRow]) -> None:
        start = 0
        try:
            while wave := rows[start : start + self._width]:
                start += len(wave)
                await self._send_wave(form, wave)
        finally:
            await settle(self._session, form, self._held.id, [row for row in rows if row.confirmed == "app"])

    async def _send_wave(self, form: Form, wave: Sequence[HeldRow]) -> None:
        won = await patiently(lambda: write_rows.claim(self._store, self._session.user, self._held, wave))
        if won is None:
            raise Halt("stopped")
        lost = [row for row in wave if row.number not in won]
        for row in lost:
            self._overtaken(row)
        await write_rows.update(self._store, self._held.id, lost, ["ready"], during=self._held)
        claimed = [row for row in wave if row.number in won]
        await asyncio.gather(*(self._send(form, row) for row in claimed))
        await write_rows.update(self._store, self._held.id, claimed, ["sending", "in_doubt"])
        if any(row.misattributed for row in claimed):
            raise Halt("wrong_user")
        await settle(self._session, form, self._held.id, [row for row in claimed if row.state == "in_doubt"])
        for state, note in (("in_doubt", "unanswered"), ("ready", "unreachable")):
            if any(row.state == state for row in claimed):
                raise Halt(note)
        if any(row.ok for row in claimed):
            self._width = self._session.services.settings.write_concurrency

    async def _send(self, form: Form, row: HeldRow) -> None:
        try:
            verdict = await send(self._session, form, row, dry_run=False)
        except NotSent:
            row.turn += 1
        except AppUnavailable:
            row.mark("in_doubt", say("in_doubt", self._locale))
            row.doubted = True
        except WrongUser as error:
            row.mark("in_doubt", str(error))
            row.doubted = row.misattributed = True
        else:
            if verdict.ok:
                row.mark("written")
                row.ok, row.confirmed = True, "app"
                row.record_id = verdict.record_id or (None if row.target is None else str(row.target))
            else:
                verdict.reject(row, self._locale, dry_run=False)


class Runs:
    """Those that this process has going."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._tasks: dict[asyncio.Task[None], Held] = {}

    def begin(self, run: Run, held: Held) -> asyncio.Task[None]:
        task = asyncio.create_task(run.run())
        self._tasks[task] = held
        task.add_done_callback(self._tasks.pop)
        return task

    async def drain(self) -> None:
        tasks = dict(self._tasks)
        for held in tasks.values():
            await patiently(partial(proposals.ask_to_stop, self._store, held))
        await asyncio.gather(*tasks, return_exceptions=True)
