"""Code reads a period better than a model turns it into days: "in 2023" is often written as its first day."""

import re

from fidara_core.catalogue import Calendar
from fidara_tools.planning.coverage import mentioned_periods
from fidara_tools.planning.short.terms import Query, Term, Test

_OPS = {"in": "=", "for": "=", "during": "=", "since": ">=", "before": "<", "after": ">", "until": "<="}
_LEAD = re.compile(rf"\b({'|'.join(_OPS)}) (?:the )?(?:year )?$", re.IGNORECASE)
_RELATIVE = re.compile(r"(?:last|this|next) |yesterday", re.IGNORECASE)
# The period is then only a part of what is said: "as of last month", "since March 5", "in 2023 or later".
_BOUND = re.compile(r"\b(?:of|from|to|till|by|than|through|between|and|the) $", re.IGNORECASE)
_GOES_ON = re.compile(r"\W*(?:\d|(?:to|through|until|or|and|on\w*|so far|but|except|up)\b)", re.IGNORECASE)
_ISO = re.compile(r"\d{4}-\d\d(-\d\d([T ].*)?)?")


def put_period_as_typed(query: Query, question: str, calendar: Calendar) -> None:
    """Days that the model worked out give way to the question's one period."""
    periods = list(mentioned_periods(question, calendar))
    dated = [clause for clause in query.where if any(map(_is_worked_out, clause))]
    if len(periods) != 1 or len({test.term.ref for clause in dated for test in clause}) != 1:
        return
    [(_, start, end)] = periods
    before, text, first = question[:start], question[start:end], dated[0][0]
    lead = _LEAD.search(before)
    is_whole = lead or (_RELATIVE.match(text) and not _BOUND.search(before))
    if is_whole and not _GOES_ON.match(question, end) and first.op != "!=":
        term = Term.of(first.term.table, first.term.column)
        query.where = [clause for clause in query.where if clause not in dated]
        query.where.append([Test(term, _OPS[lead[1].lower()] if lead else "=", (text,))])


def _is_worked_out(test: Test) -> bool:
    is_date = test.term.type in ("date", "datetime") and not test.term.is_figure
    return is_date and any(isinstance(value, str) and _ISO.fullmatch(value) for value in test.values)
