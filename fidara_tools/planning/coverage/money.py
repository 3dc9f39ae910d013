"""Two slips in finance questions that leave a plan valid and its figure wrong."""

import re
from collections.abc import Iterator

from fidara_core.catalogue import Catalogue
from fidara_core.ir import Condition, Outline, Plan
from fidara_tools.planning.references import columns_of, last_part
from fidara_tools.planning.words import names_of, word_set

SIGNS = {
    "€": ("EUR",),
    "£": ("GBP",),
    "¥": ("JPY", "CNY"),
    "₹": ("INR",),
    "$": ("USD", "CAD", "AUD", "NZD", "SGD", "HKD", "MXN"),
}
_PRICED = re.compile(rf"([{''.join(SIGNS)}])\s?\d|\d\s?([{''.join(SIGNS)}])")
_ANY_DATE = {"date", "at", "on", "day", "time"}
STEM = 4


def missing_currencies(question: str, plan: Plan, outline: Outline, catalogue: Catalogue) -> Iterator[str]:
    """A sign beside a number, where amounts come in several currencies and the plan settles on another or none."""
    tables = filter(None, map(catalogue.tables.get, outline.tables))
    if not any(column.unit_column for table in tables for column in table.columns.values()):
        return
    settled = " ".join([outline.reading, *(str(arg.value).upper() for arg in plan.args())])
    for before, after in _PRICED.findall(question):
        if not any(code in settled for code in SIGNS[before or after]):
            yield before or after


def wrong_date(question: str, plan: Plan, catalogue: Catalogue) -> str | None:
    """Says so if a metric that has its own date is cut by another, which the question does not mention."""
    asked = {word[:STEM] for word in word_set([question])}
    for step in plan.steps:
        metrics = [metric for m in step.measures if (metric := catalogue.metrics.get(m.metric or ""))]
        own = {metric.date.rpartition(".")[2] for metric in metrics if metric.date}
        on_own = [c for c in step.where if last_part(c.ref) in own and (c.period or c.args) and not c.any]
        refs = [condition.ref for condition in step.where if not _narrows(condition, on_own)]
        refs += [arg.ref for expression in step.derive for arg in expression.args if arg.ref]
        for table, column in (found for ref in refs for found in columns_of(ref, step, catalogue)):
            metric = next((metric for metric in metrics if metric.date and metric.table == table.name), None)
            other = column.type in ("date", "datetime") and column.name not in {*own, table.primary_date}
            stems = {word[:STEM] for word in word_set(names_of(column)) - _ANY_DATE}
            if metric and other and asked.isdisjoint(stems):
                return f"The metric {metric.name} goes by {metric.date}, but the plan goes by {column.name}."
    return None


def _narrows(condition: Condition, on_own: list[Condition]) -> bool:
    """Beside a test of the metric's own date, another is a further filter, unless it only repeats the period."""
    repeats = condition.op == "in_period" and any(each.period == condition.period for each in on_own)
    return bool(on_own) and not repeats
