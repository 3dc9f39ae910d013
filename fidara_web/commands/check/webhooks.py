"""An app behind webhooks, from the secret to the tenants. What rests on a failed check is left out."""

from collections.abc import Sequence
from itertools import combinations

import aiohttp

from fidara_core.api.source import KnowsUsers, Source
from fidara_core.catalogue.overlay import Overlay
from fidara_core.catalogue.reader import read_catalogue
from fidara_core.errors import AppUnavailable, BadCatalogue, Unauthorized
from fidara_core.settings import Settings
from fidara_core.user import Caller
from fidara_web.commands.check.absent_users import check_user
from fidara_web.commands.check.actions import check_actions
from fidara_web.commands.check.binding import can_query, check_binding, check_row_limit
from fidara_web.commands.check.declarations import check_declarations, check_forgotten_scopes
from fidara_web.commands.check.gates import check_bad_tokens, check_query_errors, check_secret
from fidara_web.commands.check.overlay import check_overlay
from fidara_web.commands.check.report import Report, counted
from fidara_web.commands.check.tables import check_tables, is_scoped
from fidara_web.commands.check.tenants import check_tenants
from fidara_web.commands.check.wire import Subject, Wire, user_name


async def check_webhooks(
    report: Report, source: Source, settings: Settings, overlay: Overlay, tokens: Sequence[str]
) -> None:
    async with aiohttp.ClientSession(
        timeout=aiohttp.ClientTimeout(total=settings.webhook_timeout),
        connector=aiohttp.TCPConnector(force_close=True),
        cookie_jar=aiohttp.DummyCookieJar(),
    ) as session:
        wire = Wire(session, settings.app_url or "", settings.webhook_secret)
        if not (callers := await verified(report, source, tokens)):
            return
        subjects = [s for caller in callers if (s := await _subject(report, source, wire, caller, overlay))]
        check_overlay(report, overlay, [subject.access for subject in subjects])
        writes = any(subject.access.catalogue.actions for subject in subjects)
        await check_secret(report, wire, callers[0], writes=writes)
        await check_bad_tokens(report, wire, callers[0].token)
        for subject in subjects:
            if subject.access.schedules and isinstance(source, KnowsUsers):
                await check_user(report, source, subject)
        if subjects and await can_query(report, subjects[0]):
            await check_query_errors(report, subjects[0])
            if await check_binding(report, subjects[0]):
                await check_row_limit(report, subjects[0], settings.row_cap)
                await _check_data(report, subjects)


async def verified(report: Report, source: Source, tokens: Sequence[str]) -> list[Caller]:
    callers: list[Caller] = []
    for number, token in enumerate(tokens, 1):
        try:
            caller = await source.verify(token)
        except Unauthorized:
            mend = "Give a current token, and see that the app answers it with the user's id and no error."
            report.fault(f"token {number}", "the app did not accept it", mend)
            continue
        except AppUnavailable as error:
            report.fault("verify", str(error), "See that the app is up, and answers as the guide shows.")
            break
        user = caller.user
        report.passed(f"token {number}", f"{user_name(caller)}, id {user.id}, role {user.role or 'none'}")
        if any((user.id, user.tenant) == (other.user.id, other.user.tenant) for other in callers):
            mend = "If they are two people's, give each person an id of their own."
            report.warn(f"token {number}", "it names the same user as an earlier token", mend)
        callers.append(caller)
    return callers


async def _subject(
    report: Report, source: Source, wire: Wire, caller: Caller, overlay: Overlay
) -> Subject | None:
    try:
        raws = [await source.catalogue(caller) for _ in range(2)]
        access, again = (read_catalogue(raw, tenant=caller.user.tenant, overlay=overlay) for raw in raws)
    except (AppUnavailable, BadCatalogue) as error:
        report.fault("catalogue", str(error), "Correct that: until then all of it is refused.")
        return None
    if access.fingerprint != again.fingerprint:
        what = "its scope differs from one call to the next, so every stored answer would be withheld"
        report.fault("catalogue", what, "Leave the time, and whatever else varies, out of it.")
    else:
        report.passed("catalogue", f"{counted(len(access.tables), 'table')} for {user_name(caller)}")
    check_declarations(report, raws[0])
    check_forgotten_scopes(report, raws[0], access)
    return Subject(wire, caller, access)


async def _check_data(report: Report, subjects: Sequence[Subject]) -> None:
    counts = []
    for subject in subjects:
        counts.append(await check_tables(report, subject))
        await check_actions(report, subject)
    read = list(zip(subjects, counts, strict=True))
    for (one, ours), (other, theirs) in combinations(read, 2):
        if one.caller.user.tenant != other.caller.user.tenant:
            await check_tenants(
                report, one, other, [name for name in ours if ours[name] and theirs.get(name)]
            )
    report.side_by_side([(user_name(subject.caller), _seen(subject, rows)) for subject, rows in read])


def _seen(subject: Subject, rows: dict[str, int]) -> dict[str, str]:
    return {
        name: f"{counted(rows[name], 'row')}, {counted(len(table.own_columns), 'column')}"
        + (", scoped" if is_scoped(subject.access.tables[name]) else "")
        if name in rows
        else "unreadable"
        for name, table in subject.access.catalogue.tables.items()
    }
