"""Each action, by dry run alone, and in a form that would do no harm in an app that ignored `dry_run`."""

from typing import Any

from fidara_core.catalogue.model import Action
from fidara_core.errors import BadCatalogue, QueryFailed
from fidara_core.ir.expressions import BOOLEAN
from fidara_core.ir.functions.logic import NOT_NULL
from fidara_core.ir.relations import Select
from fidara_core.writes.forms import key_of
from fidara_web.commands.check.gates import dry_run
from fidara_web.commands.check.report import Report, counted, quoted
from fidara_web.commands.check.tables import count_rows, scan_of
from fidara_web.commands.check.wire import Subject

NO_RECORD = "0"


async def check_actions(report: Report, subject: Subject) -> None:
    actions, before = subject.access.catalogue.actions, report.fault_count
    for action in sorted(actions, key=lambda action: action.verb == "create"):
        _check_fields(report, subject, action)
        try:
            if not await _check_dry_run(report, subject, action):
                return
        except (QueryFailed, BadCatalogue) as error:
            mend = "Correct its table, target_key and fields."
            report.fault(action.name, f"its records cannot be read {quoted(error)}", mend)
    if actions:
        report.passed_since(before, "actions", f"{counted(len(actions), 'dry run')} acted as the user")


def _check_fields(report: Report, subject: Subject, action: Action) -> None:
    catalogue = subject.access.catalogue
    columns = catalogue.tables[action.table].columns
    if bare := [name for name in action.fields if name not in columns or columns[name].values is None]:
        mend = f"List each as a column of {action.table}, with its values."
        report.fault(
            action.name, f"no values are declared for {', '.join(bare)}, so writes are refused", mend
        )
    if action.verb == "update" and key_of(action, catalogue) is None:
        report.fault(action.name, f"its target_key is no column of {action.table}", "Name the record's key.")


async def _check_dry_run(report: Report, subject: Subject, action: Action) -> bool:
    """False where the app may not know dry runs, so that no more are sent."""
    body = dry_run(action.name, action.verb, {})
    if action.verb == "update":
        body |= await _unchanged_record(subject, action)
    rows = await count_rows(subject, action.table)
    reply, user = await subject.post("write", **body), subject.caller.user
    acted_as = reply.body.get("acted_as")
    if reply.status != 200:
        report.fault(action.name, f"write {reply} to a dry run", "Answer 200, with ok false for a refusal.")
    elif acted_as is None:
        report.fault(action.name, "the reply has no acted_as", "Send it in every reply, failures too.")
    elif str(acted_as) != user.id:
        mend = "Write as the user who asked, never as a service account."
        report.fault(action.name, f"acted_as is {quoted(acted_as)} for the user {user.id}", mend)
    mend = "With dry_run, validate, save nothing, and say app_rules_verified. No more actions are tried."
    if reply.body.get("ok") and action.verb == "create" and await count_rows(subject, action.table) > rows:
        report.fault(action.name, f"{action.table} gained a row during a dry run", mend)
    elif reply.body.get("ok") and reply.body.get("app_rules_verified") is None:
        report.fault(action.name, "a dry run's reply has no app_rules_verified", mend)
    else:
        return True
    return False


async def _unchanged_record(subject: Subject, action: Action) -> dict[str, Any]:
    """One of the user's records, with a text field set to what it already holds."""
    table = subject.access.catalogue.tables[action.table]
    if (key := key_of(action, subject.access.catalogue)) is None:
        return {"target": NO_RECORD}
    texts = [name for name in action.fields if name in table.columns and table.columns[name].type == "string"]
    scan = scan_of(table, [key, *texts[:1]], stored=table.columns[key].is_encoded)
    filled = tuple(NOT_NULL(BOOLEAN, field) for field in scan.reads)
    rows = await subject.select(Select(scan, where=filled), list(scan.reads))
    target, *held = rows[0] if rows else [NO_RECORD]
    return {"target": str(target), "set": dict(zip(texts, map(str, held), strict=False))}
