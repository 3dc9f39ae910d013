"""Asks which amount is meant, where a money word could be any of several and nothing says which."""

import re
from dataclasses import dataclass

from fidara_core.catalogue import Catalogue, Column, Table
from fidara_core.ir import Plan
from fidara_tools.planning.references import columns_of, refs_in
from fidara_tools.planning.words import names_of, word_set

_VAGUE = re.compile(
    r"\b(revenues?|sales|turnover|takings|income|earnings"
    r"|umsatz|umsätze|erlöse?|ingresos|ventas|ventes|omzet)\b",
    re.IGNORECASE,
)
_WHOLE_AMOUNT = frozenset(("total", "subtotal", "amount", "net", "gross", "netto", "brutto", "betrag"))
# Words that make an amount a part, a cost or a count, so that nobody would call it revenue.
_OTHER_AMOUNT = word_set(
    [
        "tax taxes vat discount cost fee freight shipping tip commission refund margin profit due paid",
        "outstanding",
        "residual balance rounding advance weight qty quantity count unit rate percent hours items",
    ]
)
_INCLUSION = frozenset(
    ("incl", "including", "excl", "excluding", "with", "without", "before", "after", "ex", "inc")
)


@dataclass(frozen=True)
class AmountChoice:
    """The amounts that a vague `word` could mean. `plans` pairs each one's label with the plan that uses it."""

    word: str
    plans: list[tuple[str, Plan]]


def ambiguous_amount(
    question: str, plan: Plan, catalogue: Catalogue, earlier: Plan | None = None
) -> AmountChoice | None:
    """An amount that the `earlier` answer used is settled."""
    vague = _VAGUE.search(question)
    if not vague or _is_defined(word_set([vague[0]]), catalogue):
        return None
    asked = word_set([question]) - {"total", "amount"}  # "total revenue" names no column
    summed = [
        (arg.ref, table, column)
        for step in plan.steps
        for measure in step.measures
        if measure.fn in ("sum", "avg")
        for arg in measure.args
        if arg.ref and not (earlier and arg.ref in refs_in(earlier))
        for table, column in columns_of(arg.ref, step, catalogue)
    ]
    for ref, table, column in summed:
        amounts = _amounts(table)
        if column not in amounts or len(amounts) < 2:
            continue
        own = [word_set(names_of(amount)) for amount in amounts]
        if asked & (set.union(*own) - set.intersection(*own) - word_set(names_of(table))):
            continue  # the question has a word that tells them apart
        prefix = ref[: -len(column.name)]
        return AmountChoice(vague[0], [(a.label, _swapped(plan, ref, prefix + a.name)) for a in amounts])
    return None


def _is_defined(word: set[str], catalogue: Catalogue) -> bool:
    texts = [
        catalogue.app_prompt,
        *(name for metric in catalogue.metrics.values() for name in names_of(metric)),
    ]
    for table in catalogue.tables.values():
        texts += [text for column in _amounts(table) for text in (*names_of(column), column.note)]
    return word <= word_set(texts)


def _amounts(table: Table) -> list[Column]:
    """A column's copy in the base currency is the same amount, not another."""
    copies = {column.base for column in table.columns.values()}
    return [
        column
        for column in table.columns.values()
        if column.type in ("decimal", "number")
        and not (column.balance or column.hidden)
        and column.name not in copies
        and (named := word_set(names_of(column))) & _WHOLE_AMOUNT
        and (not named & _OTHER_AMOUNT or named & _INCLUSION)
    ]


def _swapped(plan: Plan, old: str, new: str) -> Plan:
    document = plan.to_json()
    for step in document["steps"]:
        for measure in step.get("measures", []):
            for arg in measure.get("args", []):
                if arg.get("ref") == old:
                    arg["ref"] = new
    return Plan.model_validate(document)
