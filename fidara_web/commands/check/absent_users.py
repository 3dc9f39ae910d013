"""The user webhook, of an app whose catalogue allows schedules."""

from dataclasses import replace

from fidara_core.api.source import KnowsUsers
from fidara_core.data.webhooks import about
from fidara_core.errors import AppUnavailable, Unauthorized
from fidara_web.commands.check.report import Report
from fidara_web.commands.check.wire import Subject, user_name

NOBODY = "987654321"


async def check_user(report: Report, source: KnowsUsers, subject: Subject) -> None:
    before, signed_in = report.fault_count, subject.caller
    try:
        caller, email = await source.user(signed_in)
    except (AppUnavailable, Unauthorized):
        what = f"it does not confirm {user_name(signed_in)}"
        report.fault("user", what, "Answer it as verify does, or take schedules out of the catalogue.")
        return
    pairs = [(getattr(caller.user, key), getattr(signed_in.user, key)) for key in ("id", "role", "tenant")]
    if any(ours != theirs for ours, theirs in [*pairs, (caller.context, signed_in.context)]):
        what = (
            "its id, role, tenant or context is not verify's, so what a schedule delivers could not be opened"
        )
        report.fault("user", what, "Give the same as verify.")
    unknown = await subject.post("user", user_id=NOBODY)
    if unknown.status != 200 or (unknown.body.get("error") is None and unknown.body.get("user_id")):
        report.fault(
            "user", "it does not refuse a made-up id", "Answer 200 with an error, as for a removed user."
        )
    if (await replace(subject.wire, secret="wrong").post("user", about(signed_in))).body.get("user_id"):
        report.fault("user", "it answers with a wrong secret", "Answer 401.")
    report.passed_since(before, "user", f"{user_name(signed_in)}, with {'a' if email else 'no'} mail address")
