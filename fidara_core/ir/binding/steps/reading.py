"""Words a bound step as a sentence, so that its asker can see how the question was understood.

Before:
    {from: orders, group: [status], measures: [{name: sales, fn: sum, args: [{ref: total}]}]}

After:
    Sum of total by status
"""

from fidara_core.ir.binding.model import words
from fidara_core.ir.binding.model.values import words_of
from fidara_core.ir.binding.steps.body import StepBody
from fidara_core.ir.binding.steps.ordering import Ordering

COMBINING = {
    "union": "together with",
    "union_all": "followed by",
    "intersect": "that are also in",
    "except": "but for those in",
}


def reading(bound: StepBody, ordering: Ordering) -> str:
    step, source = bound.step, bound.rows.first
    table = source.grain.table
    subject = words.rows_words(table) if table else f"“{words.name_words(source.alias)}”"
    if bound.grouping:
        figures = [
            value.words for value in bound.shown.values() if value.role not in ("time", "dimension", "key")
        ]
        figures = figures or [bound.resolver.value(measure.name).words for measure in step.measures]
        keys = bound.grouping.key_words()
        spoken = (
            f"{words.listed(figures)}{f' by {keys}' if keys else ''}"
            if figures
            else f"each {keys} of {subject}"
        )
        spoken += "" if table else f" from {subject}"
    else:
        derived = [value.words for name, value in bound.shown.items() if name in bound.resolver.derives]
        spoken = f"{subject} with {words.listed(derived)}" if derived else subject
        if step.select:
            shown = words_of(bound.shown.values())
            spoken = f"{'each different ' * step.distinct}{shown} of {subject}"
    predicates = [
        predicate.words for predicate in (*bound.rows.predicates, *bound.predicates) if predicate.words
    ]
    clauses = [spoken, *([f"where {' and '.join(dict.fromkeys(predicates))}"] if predicates else [])]
    clauses += [f"{COMBINING[combine.op]} “{words.name_words(combine.step)}”" for combine in step.combine]
    if step.fill:
        clauses.append("with empty periods filled in")
    first = "" if step.limit is None else f"the {'next' if step.offset else 'first'} {step.limit}"
    clauses.append(f"{first or 'sorted'} by {ordering.words}" if ordering.words else first)
    clauses.append(f"after skipping {step.offset}" if step.offset else "")
    return ", ".join(filter(None, clauses))
