"""Refuses to read a current balance as of a past date. It says how things stand today, and nothing of earlier days.

Before:
    {from: invoices, select: [due], where: [{ref: day, op: lt, period: {unit: year, year: 2025}}]}

After:
    Step 'result': invoices.due is today's balance, so it cannot show how things stood on an earlier date. Work that
    out from the dated rows that make it up, or from snapshots. Only if the question asks what is still open today,
    on rows from that time, set "balances_now": true on the step.
"""

from datetime import date

from fidara_core.errors import PlanError
from fidara_core.ir.binding.model import words
from fidara_core.ir.binding.model.state import Binder
from fidara_core.ir.binding.rows.rows import rows_of
from fidara_core.ir.binding.sources.tables import TableSource
from fidara_core.ir.periods import Span


def check_current_balances(binder: Binder) -> None:
    for source in list(binder.sources):
        assert isinstance(source, TableSource)
        used = (column for name, column in source.table.columns.items() if name in source.used)
        if balances := sorted(column.name for column in used if column.balance == "current"):
            _check(binder, source, balances[0])


def _check(binder: Binder, source: TableSource, column: str) -> None:
    today, step = binder.context.today, source.rows.step
    lineage = source.lineage()
    span, grouped = Span(), False
    for member in (*lineage, *_joined_children(source)):
        primary_date = member.table.primary_date
        for name, date_range in member.spans:
            span &= date_range if primary_date in (None, name) else Span()
        grouped |= any(primary_date in (None, name) for name in member.grouped_by)
    past = (span.end or date.max) <= today
    confirmed = any(each.balances_now for each in binder.plan.steps) or _merely_listed(binder, source)
    refusal = (
        f"Step {step.name!r}: {source.table.name}.{column} is today's balance, so it cannot show how things stood "
        "on an earlier date. Work that out from the dated rows that make it up, or from snapshots."
    )
    if any(member.aged_as_of_past_date for member in lineage):
        raise PlanError(refusal)
    if not confirmed and (
        (past and span.start is None) or ((past or grouped) and not binder.context.verbatim)
    ):
        raise PlanError(
            f"{refusal} Only if the question asks what is still open today, on rows from that time, "
            'set "balances_now": true on the step.'
        )
    if past or grouped:
        binder.notes[words.say("as_of_today", balance=source.value(column).words)] = None


def _merely_listed(binder: Binder, source: TableSource) -> bool:
    """Whether the plan only lists whole records and never names the balance. It then claims nothing about the past."""
    plan, step = binder.plan, source.rows.step
    if step is not plan.steps[-1] or step.select or step.group or step.measures:
        return False
    refs = [condition.ref for condition in plan.conditions()] + [order.ref for order in step.order]
    refs += [arg.ref for arg in plan.args() if arg.ref]
    named = (source.table.columns.get(source.find(ref.rpartition(".")[2]) or "") for ref in refs)
    return not any(column and column.balance for column in named)


def _joined_children(source: TableSource) -> list[TableSource]:
    """The joined child tables. Limiting payments to a past date does not wind their invoice's balance back."""
    return [
        other
        for other in rows_of(source.rows).sources.values()
        if isinstance(other, TableSource)
        and other.table is not source.table
        and any(key.table == source.table.name for key in other.table.foreign_keys)
    ]
