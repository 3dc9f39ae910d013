"""An app behind a REST API: its tokens, and the first pages of each table as each user."""

from collections.abc import Sequence

from fidara_core.api.source import Tables
from fidara_core.catalogue.overlay import Overlay
from fidara_core.catalogue.reader import read_catalogue
from fidara_core.errors import AppUnavailable, BadCatalogue, NotAvailable, QueryFailed, Unauthorized
from fidara_core.user import Caller
from fidara_tools.openapi import OVER_BUDGET, OVER_ROW_CAP, ApiTable, OpenApiSource
from fidara_web.commands.check.gates import bad_tokens
from fidara_web.commands.check.overlay import check_overlay
from fidara_web.commands.check.report import Report, counted
from fidara_web.commands.check.webhooks import verified
from fidara_web.commands.check.wire import user_name

REQUESTS_PER_TABLE = 12
CORRECTIONS = "in the FIDARA_OPENAPI_CORRECTIONS file"


async def check_api(report: Report, source: OpenApiSource, overlay: Overlay, tokens: Sequence[str]) -> None:
    api = source.api
    report.passed("document", f"{counted(len(api.tables), 'table')}, {len(api.skipped)} operations skipped")
    if not (callers := await verified(report, source, tokens)):
        return
    await _check_bad_tokens(report, source, callers[0].token)
    seen, accesses, before = [], [], report.fault_count
    for caller in callers:
        try:
            raw = await source.catalogue(caller)
            accesses.append(read_catalogue(raw, tenant=caller.user.tenant, overlay=overlay))
        except (AppUnavailable, BadCatalogue, QueryFailed, Unauthorized) as error:
            report.fault("catalogue", str(error), "Correct the overlay.")
        tables = source.tables_for(caller, REQUESTS_PER_TABLE)
        rows = {
            name: await _check_table(report, source, caller, tables, api.tables[name])
            for name in sorted(api.tables)
        }
        seen.append((user_name(caller), rows))
    report.passed_since(
        before, "tables", "the first pages of each fit the document, and no filter or page size loses rows"
    )
    check_overlay(report, overlay, accesses)
    report.side_by_side(seen)


async def _check_bad_tokens(report: Report, source: OpenApiSource, token: str) -> None:
    mend = "Set FIDARA_OPENAPI_ME_PATH to an operation that answers 401 to a bad token."
    for kind, bad in bad_tokens(token).items():
        try:
            await source.verify(bad)
        except Unauthorized:
            continue
        except AppUnavailable as error:
            return report.fault("bad token", f"{kind} token looks like an outage: {error}", mend)
        return report.fault("bad token", f"{kind} token was accepted", mend)
    return report.passed("bad token", "a made-up and an altered one are refused")


async def _check_table(
    report: Report, source: OpenApiSource, caller: Caller, tables: Tables, table: ApiTable
) -> str:
    """What the user sees of it."""
    try:
        given = await tables.read(table.name, list(table.columns), (), part=True)
        losses = await source.audit(caller, table, given, REQUESTS_PER_TABLE)
        if not given.cut:
            # As a calculation reads it, which refuses numbers that pass for text. The lists are cached.
            await tables.read(table.name, list(table.columns), (), part=False)
    except (NotAvailable, Unauthorized):
        return "not available"
    except QueryFailed as error:
        report.fault(table.name, str(error), f"Give the column's true type {CORRECTIONS}.")
        return "unreadable"
    except AppUnavailable as error:
        report.fault(table.name, str(error), f"Correct or skip {table.path} {CORRECTIONS}.")
        return "unreadable"
    for loss in losses:
        report.fault(table.name, loss, f"Set that filter to false, or give the paging, {CORRECTIONS}.")
    for name in sorted(given.unreadable):
        found = f"The API gave a value for {table.name}.{name} that is no {table.columns[name].type}."
        report.fault(table.name, found, f"Give the column's true type {CORRECTIONS}.")
    if given.cut not in (None, OVER_BUDGET, OVER_ROW_CAP):
        mend = f"No figure is worked out from it: give its paging or key {CORRECTIONS}."
        report.warn(table.name, f"it cannot be read whole, since {given.cut}", mend)
    return counted(len(given.rows), "row") + (" or more" if given.cut else "")
